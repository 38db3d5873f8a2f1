"""What the built objects import, hold and export."""

import re
import subprocess
import unittest

from tests.cmd.commands import BUILD, ROOT

# Compilers add these by themselves: position-independent code, and distributions' hardening.
FROM_THE_COMPILER = r"_GLOBAL_OFFSET_TABLE_|\.TOC\.|__stack_chk_\w+|__mem\w+_chk|bcmp"
INSTRUMENTED = re.search("-fsanitize|--coverage|-flto", (BUILD / "settings").read_text())

FOLDERS = ["base", "solver", "family", "core", "plan", "decode", "find", "export"]
SOURCES = [source for folder in FOLDERS for source in ROOT.glob(f"src/{folder}/*.c")]
ENGINE = [BUILD / "obj/tables.o",
          *(BUILD / "obj" / source.relative_to(ROOT).with_suffix(".o") for source in SOURCES)]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def symbols(*arguments):
    return set(output_of("nm", "--format=just-symbols", *arguments).split())


def functions_of(*headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"^\w[\w *]*?\b(pfmx?_\w+|perfmonctl)\(", text, re.M))


@unittest.skipIf(INSTRUMENTED, "instrumentation adds imports, data and exports of its own")
class Objects(unittest.TestCase):
    def test_the_engine_imports_only_mem_functions_and_strlen(self):
        imports = symbols("--undefined-only", *ENGINE) - symbols("--defined-only", *ENGINE)
        self.assertIn("strlen", imports)
        allowed = rf"mem(cpy|move|set|cmp|chr)|strlen|{FROM_THE_COMPILER}"
        self.assertEqual([name for name in imports if not re.fullmatch(allowed, name)], [])

    def test_the_engine_has_no_writable_data(self):
        for path in ENGINE:
            with self.subTest(path.name):
                sections = re.findall(r"\] (\S+) +\w+ +\w+ \w+ (\w+) \w+ +([A-Z]+) ",
                                      output_of("readelf", "--wide", "--sections", path))
                self.assertTrue(sections)
                # The loader makes .data.rel.ro read-only once it has relocated it.
                self.assertEqual([name for name, size, flags in sections if "W" in flags
                                  and int(size, 16) and not name.startswith(".data.rel.ro")], [])

    def test_the_library_exports_just_its_public_functions_and_versions_them(self):
        exported = symbols("--dynamic", "--defined-only", BUILD / "libpfmx.so")
        exported = {name for name in exported if not name.startswith("PFMX_")}
        names = {name.partition("@")[0] for name in exported}
        self.assertEqual([name for name in names if f"{name}@@PFMX_0" not in exported], [])
        self.assertEqual(names - functions_of(*ROOT.glob("include/perfmon/*.h")), set())
        self.assertEqual(functions_of(ROOT / "include/perfmon/pfmx.h") - names, set())
