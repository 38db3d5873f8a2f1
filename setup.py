"""Has make build the extension module, so that the sources and the tables have one set of rules."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BUILD = Path("build/pip")


class BuildWithMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        built = BUILD / "python/pfmx/_native.abi3.so"
        # No config.mk is read or written: the checkout may be configured for another target.
        settings = {
            "CONFIG": os.devnull, "BUILD": BUILD, "PYTHON": shlex.quote(sys.executable),
            "PMUS": "all", "CC": os.environ.get("CC") or sysconfig.get_config_var("CC"),
            "CFLAGS": os.environ.get("CFLAGS", "-O2"),
        }
        subprocess.run(["make", f"-j{os.cpu_count() or 1}", built,
                        *(f"{name}={value}" for name, value in settings.items())], check=True)
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        self.copy_file(str(built), str(target))


BUILD.mkdir(parents=True, exist_ok=True)
[version] = re.findall(r'#define PFMX_VERSION "(.*)"',
                       Path("include/perfmon/pfmx.h").read_text(encoding="utf-8"))
setup(
    version=version,
    ext_modules=[Extension("pfmx._native", [], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithMake},
    options={"egg_info": {"egg_base": str(BUILD)}, "bdist_wheel": {"py_limited_api": "cp311"}},
)
