"""Installs from the tarball, the Debian package and a clone, and builds clients against each."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from itertools import product
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ["BUILD"])
VERSION = os.environ["VERSION"]
JOBS = f"-j{os.cpu_count()}"

# Skylake's event 0x24 with mask 0x3f, and Core 2's event 0x12, with the usr, int and en bits.
CLIENT_OUTPUT = f"{VERSION} 0x513f24 0x510012\n"
PFM3_OUTPUT = "3.10 0x510012 no such event\n"
DROP_IN_CLIENT = ROOT / "examples/libpfm4/attribute.c"

in_a_checkout = unittest.skipUnless((ROOT / ".git").exists(), "this is no git checkout")


def attempt(*command, cwd=None, **variables):
    """Run a command as a new user would, without the settings of the make that runs this."""
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME")}
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True,
                          env={**kept, "LC_ALL": "C.UTF-8", **variables})


def run(*command, **settings):
    result = attempt(*command, **settings)
    if result.returncode:
        raise AssertionError(f"{shlex.join(map(str, command))} exited with {result.returncode}:\n"
                             f"{result.stdout}{result.stderr}")
    return result.stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def unpack_tarball(folder):
    run("tar", "-C", folder, "-xf", BUILD / f"pfmx-{VERSION}.tar.gz")
    return folder / f"pfmx-{VERSION}"


class InScratchFolder(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.scratch))


class Installed:
    """What holds for every installation. A subclass sets prefix and libdir."""

    sysroot = ""

    def flags(self, module="pfmx"):
        return shlex.split(run("pkg-config", "--cflags", "--libs", f"{module} = {VERSION}",
                               PKG_CONFIG_LIBDIR=self.libdir / "pkgconfig",
                               PKG_CONFIG_SYSROOT_DIR=self.sysroot))

    def compile(self, name, *arguments):
        run("cc", "-o", name, *arguments, cwd=self.folder, LD_LIBRARY_PATH=self.libdir)

    def compile_caller(self, name, functions, *arguments):
        (self.folder / "main.c").write_text(
            "".join(f"int {function}(void);" for function in functions)
            + f"int main(void) {{ return {'() || '.join(functions)}(); }}\n"
        )
        self.compile(name, "main.c", "-L.", "-Wl,-rpath,$ORIGIN", *arguments)

    def output_of(self, name, **variables):
        # Each library takes "core" for Core 2.
        return run(self.folder / name, LD_LIBRARY_PATH=self.libdir, LIBPFM_FORCE_PMU="core",
                   **variables)

    def test_clients_build_through_pkg_config(self):
        headers = [f"-includeperfmon/{path.name}" for path in ROOT.glob("include/perfmon/*.h")]
        for compiler, language in ("cc", "c"), ("c++", "c++"):
            with self.subTest(language=language):
                run(compiler, "-Wall", "-Wextra", "-Werror", *headers, "-x", language,
                    HERE / "client.c", *self.flags(), "-o", self.folder / "client")
                self.assertEqual(self.output_of("client"), CLIENT_OUTPUT)
                self.assertIn("[libpfmx.so.1]", run("readelf", "-d", self.folder / "client"))

    def check_drop_in_client(self, *arguments, **variables):
        self.compile("drop_in", "-Wall", "-Wextra", "-Werror", *arguments)
        # Debian's libpfm4 lacks this PMU.
        output = run(self.folder / "drop_in", "RETIRED_BRANCH_INSTRUCTIONS",
                     LIBPFM_FORCE_PMU="amd64_fam1ah_zen5", **variables)
        self.assertIn("\ntype=4 config=0xc2\n", output)

    def test_clients_of_libpfm4_build_through_pkg_config(self):
        # pkg-config does not move a run path into the sysroot.
        variables = {"LD_LIBRARY_PATH": self.libdir / "pfmx"} if self.sysroot else {}
        for option in "-std=c11", "-xc++", "-static":
            with self.subTest(option):
                self.check_drop_in_client(option, DROP_IN_CLIENT,
                                          *self.flags("pfmx-libpfm4"), **variables)

    def test_clients_build_through_cmake(self):
        run("cmake", "-S", HERE, "-B", self.folder, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", self.folder, JOBS)
        self.assertIn(f"pfmx_DIR:PATH={self.libdir}/", (self.folder / "CMakeCache.txt").read_text())
        for program in "in_c", "in_cxx", "with_archive":
            with self.subTest(program=program):
                self.assertEqual(run(self.folder / program), CLIENT_OUTPUT)

    def test_commands_run_and_have_manual_pages(self):
        self.assertIn("513f24", run(self.prefix / "bin/pfmx", "encode", "--pmu", "skl",
                                    "L2_RQSTS:MISS:u"))
        for command in "pfmx", "showevtinfo", "check_events":
            with self.subTest(command=command):
                self.assertIn(command, run(self.prefix / "bin" / command, "--help"))
                self.assertIn("SYNOPSIS", run("man", "-M", self.prefix / "share/man", command))

    def test_completion_loads(self):
        for command in "pfmx", "showevtinfo", "check_events":
            with self.subTest(command=command):
                script = self.prefix / "share/bash-completion/completions" / command
                self.assertIn(" -F ", run("bash", "-c", f'. "$0" && complete -p {command}', script))


class Tarball(Installed, InScratchFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.source = unpack_tarball(cls.scratch)
        cls.prefix = cls.scratch / "a prefix"
        cls.libdir = cls.prefix / "lib"
        run("./configure", f"--prefix={cls.prefix}", "PYTHON=false", cwd=cls.source)
        run("make", JOBS, "install", cwd=cls.source)

    @in_a_checkout
    def test_it_has_every_file_of_the_repository(self):
        tracked = set(run("git", "ls-files", cwd=ROOT).splitlines())
        self.assertEqual(tracked - files_in(self.source), set())

    def test_shipped_tables_serve_only_their_own_inputs(self):
        source = unpack_tarball(self.folder)
        run("./configure", "PYTHON=false", cwd=source)
        make = "make", "build/gen/tables.c"
        self.assertIn("false -B -m gen", attempt(*make, "PMUS=skl", "V=1", cwd=source).stderr)
        self.assertNotEqual(attempt(*make, "PMUS=skl", cwd=source).returncode, 0)
        for table in next(source.glob("events/intel/*.toml")), *source.glob("events/syntax/*"):
            with self.subTest(table=table.name):
                run(*make, cwd=source)
                original = table.read_text()
                table.write_text(original + "# A distribution's patch.\n")
                self.assertNotEqual(attempt(*make, cwd=source).returncode, 0)
                table.write_text(original)

    def test_uninstall_undoes_a_staged_install(self):
        stage = self.folder / "it's \"staged\""
        staged = stage / self.prefix.relative_to("/")
        run("make", "install", f"DESTDIR={stage}", cwd=self.source)
        self.assertEqual(files_in(staged), files_in(self.prefix))
        self.assertEqual(len(files_in(stage)), len(files_in(staged)))
        self.assertNotIn("staged", (staged / "lib/pkgconfig/pfmx.pc").read_text())
        (staged / "lib/libother.so").touch()
        run("make", "uninstall", f"DESTDIR={stage}", cwd=self.source)
        self.assertEqual(files_in(staged), {"lib/libother.so"})
        self.assertFalse((staged / "include/pfmx").exists())
        self.assertFalse((staged / "lib/pfmx").exists())

    def test_nothing_hides_the_systems_libpfm(self):
        self.assertEqual({name for name in files_in(self.prefix) if "libpfm." in name},
                         {f"lib/pfmx/libpfm.{end}" for end in ("so.3", "so.4", "so", "a")})
        self.assertEqual([path.name for path in self.prefix.glob("include/*")], ["pfmx"])

    def configure_with_libpfm4_names(self):
        """Returns a DESTDIR, and the prefix within it."""
        settings = self.source / "config.mk"
        self.addCleanup(settings.write_text, settings.read_text())
        run("./configure", f"--prefix={self.prefix}", "PYTHON=false", "--enable-libpfm4-names",
            cwd=self.source)
        return self.folder / "stage", self.folder / "stage" / self.prefix.relative_to("/")

    def test_the_libpfm4_names_come_and_go(self):
        stage, staged = self.configure_with_libpfm4_names()
        for _ in "install", "upgrade":
            run("make", "install", f"DESTDIR={stage}", cwd=self.source)
        for options in [], ["-static"]:
            self.check_drop_in_client(*options, DROP_IN_CLIENT, f"-I{staged}/include",
                                      f"-L{staged}/lib", "-lpfm", LD_LIBRARY_PATH=staged / "lib")
        run("make", "uninstall", f"DESTDIR={stage}", cwd=self.source)
        self.assertEqual(files_in(stage), set())

    def test_the_libpfm4_names_replace_no_other_libpfm(self):
        stage, staged = self.configure_with_libpfm4_names()
        for name, goal in product(["include/perfmon/pfmlib.h", "lib/libpfm.so.4", "lib/libpfm.a"],
                                  ["install", "uninstall"]):
            with self.subTest(name=name, goal=goal):
                shutil.rmtree(stage, ignore_errors=True)
                (staged / name).parent.mkdir(parents=True)
                (staged / name).touch()
                result = attempt("make", goal, f"DESTDIR={stage}", cwd=self.source)
                self.assertIn(f"Another libpfm owns {staged / name}.", result.stderr)
                self.assertEqual(files_in(staged), {name})

    def test_a_program_may_use_pfmx_and_libpfm4(self):
        """tests/abi has every order of linking and loading."""
        self.compile_caller("both", ["pfm3_client", "pfm4_client"], HERE / "pfm3_client.c",
                            HERE / "pfm4_client.c", *self.flags(), "-lpfm")
        self.assertRegex(self.output_of("both"), f"^{PFM3_OUTPUT}4 1 ")


class Package(Installed, InScratchFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        [cls.package] = BUILD.glob(f"pfmx_{VERSION}_*.deb")
        cls.sysroot = cls.scratch / "root"
        cls.prefix = cls.sysroot / "usr"
        cls.libdir = cls.prefix / "lib" / run("cc", "-print-multiarch").strip()
        run("dpkg-deb", "--extract", cls.package, cls.sysroot)

    def test_control_data_is_right(self):
        self.assertRegex(run("dpkg-deb", "--field", self.package, "Depends"), r"^libc6 \(>= ")
        run("dpkg-deb", "--control", self.package, self.folder)
        run("md5sum", "--check", self.folder / "md5sums", cwd=self.sysroot)

    def test_it_shadows_nothing_of_libpfm4(self):
        theirs = run("dpkg-query", "--listfiles", "libpfm4", "libpfm4-dev").split()
        ours = files_in(self.sysroot)
        self.assertIn("/usr/include/perfmon/pfmlib.h", theirs)
        self.assertEqual({f"/{name}" for name in ours} & set(theirs), set())
        self.assertEqual([path.name for path in self.prefix.glob("include/*")], ["pfmx"])
        self.assertEqual(list(self.libdir.glob("libpfm.*")), [])


@in_a_checkout
class CloneWithLibpfmNames(Installed, InScratchFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.source = cls.scratch / "a clone"
        cls.prefix = cls.scratch / "prefix"
        cls.libdir = cls.prefix / "lib"
        run("git", "clone", ROOT.as_uri(), cls.source)
        run("./configure", "--prefix", cls.prefix, "--includedir=${prefix}/include", "CFLAGS=-O0",
            "CPPFLAGS=-DNOTE='\"a #1\"'", "--enable-libpfm-names", cwd=cls.source)
        run("make", JOBS, "install", cwd=cls.source)

    def compile_old_program(self, *libraries):
        self.compile_caller("old", ["pfm3_client"], HERE / "pfm3_client.c",
                            f"-I{self.prefix}/include", *libraries)

    def test_an_old_makefile_links_with_libpfm(self):
        self.compile_old_program(f"-L{self.libdir}", "-lpfm")
        self.assertIn("[libpfm.so.3]", run("readelf", "-d", self.folder / "old"))
        self.assertEqual(self.output_of("old"), PFM3_OUTPUT)

    def test_an_old_makefile_unpacks_the_archive(self):
        run("ar", "x", self.libdir / "libpfm.a", cwd=self.folder)
        members = sorted(files_in(self.folder))
        self.assertEqual(members, sorted(run("ar", "t", self.libdir / "libpfm.a").split()))
        self.compile_old_program(*members)
        self.assertEqual(self.output_of("old"), PFM3_OUTPUT)

    def test_uninstall_removes_the_libpfm_names(self):
        run("make", "install", f"DESTDIR={self.folder}", cwd=self.source)
        self.assertEqual(len(files_in(self.folder)), len(files_in(self.prefix)))
        run("make", "uninstall", f"DESTDIR={self.folder}", cwd=self.source)
        self.assertEqual(files_in(self.folder), set())

    def test_the_headers_of_libpfm4_are_never_replaced(self):
        shutil.copytree("/usr/include/perfmon", f"{self.folder}{self.prefix}/include/perfmon")
        before = files_in(self.folder)
        for goal in "install", "uninstall":
            with self.subTest(goal=goal):
                result = attempt("make", goal, f"DESTDIR={self.folder}", cwd=self.source)
                self.assertIn("libpfm4 owns", result.stderr)
                self.assertEqual(files_in(self.folder), before)


class Pip(InScratchFolder):
    def install_and_run(self, source, **variables):
        """With Debian's own Python, pip and setuptools."""
        python = self.folder / "venv/bin/python"
        run("/usr/bin/python3", "-m", "venv", "--system-site-packages", "--without-pip",
            self.folder / "venv")
        run(python, "-m", "pip", "install", "--no-build-isolation", "--no-index", ".", cwd=source,
            CFLAGS="-O0", **variables)
        shutil.copy(source / "examples/test_encodings.py", self.folder)
        run(python, "-m", "unittest", "test_encodings", cwd=self.folder)
        script = "import pfmx; print(pfmx.__version__, *pfmx.__path__)"
        version, package = run(python, "-c", script, cwd=self.folder).split()
        self.assertEqual(version, VERSION)
        self.assertTrue(Path(package).is_relative_to(self.folder / "venv"), package)
        self.assertLess({"py.typed", "_native.pyi"}, files_in(Path(package)))

    def test_the_tarball_installs_whatever_it_is_configured_for(self):
        source = unpack_tarball(self.folder)
        run("./configure", "--freestanding", "--with-pmus=arm_n1", cwd=source)
        self.install_and_run(source)

    @in_a_checkout
    def test_a_clone_installs_and_stays_clean(self):
        source = self.folder / "a clone"
        run("git", "clone", ROOT.as_uri(), source)
        self.install_and_run(source, READY_TABLES=BUILD / "gen")
        self.assertEqual(run("git", "status", "--porcelain", "--ignored", cwd=source),
                         "!! build/\n")


class Configure(InScratchFolder):
    def test_a_smaller_build_has_no_warning_and_only_the_units_asked_for(self):
        source = unpack_tarball(self.folder)
        for options, pmu, units in [(["--with-pmus=spr"], "spr", True),
                                    (["--with-pmus=spr", "--without-uncore"], "spr", False),
                                    (["--with-pmus=arm_n1"], "arm_n1", False)]:
            with self.subTest(options):
                run("./configure", *options, "CFLAGS=-O2 -Werror", cwd=source)
                run("make", JOBS, cwd=source)
                encode = source / "build/pfmx", "encode", "--pmu", pmu
                run(*encode, "cycles")
                result = attempt(*encode, "UNC_M_CAS_COUNT.RD")
                self.assertEqual((result.returncode, "config=0xcf05" in result.stdout),
                                 (0, True) if units else (1, False))

    def test_a_bad_option_is_refused_and_changes_nothing(self):
        source = unpack_tarball(self.folder)
        run("./configure", "--with-pmus= skl, spr", cwd=source)
        settings = (source / "config.mk").read_text()
        self.assertIn("PMUS = skl,spr\n", settings)
        rows = [(f"--prefix=/a{sign}b", "may hold letters") for sign in "'\"`\\$#;:,&*()\t\n"] + [
            ("--prefix=/a ", "may hold letters"),
            ("--prefix=${prefix}/a", "may hold letters"),
            ("--libdir=${prefix}/$(shell true)", "may hold letters"),
            ("--prefix=~/a", "absolute"),
            ("--mandir=man", "absolute"),
            ("--with-pmus=skl spr", "separated by commas"),
            ("--with-pmus=", "separated by commas"),
            ("--prefix", "needs a value"),
            ("--prefx=/a", "unknown option"),
            ("CC=false", "does not compile"),
            ("CFLAGS=-DA='", "does not compile"),
            ("LDFLAGS=-s\n-s", "one line"),
        ]
        for option, words in rows:
            with self.subTest(option=option):
                result = attempt("./configure", option, cwd=source)
                self.assertEqual(result.returncode, 2)
                self.assertIn(words, result.stderr)
                self.assertEqual((source / "config.mk").read_text(), settings)

    def test_one_prefix_cannot_stand_in_for_both_libpfms(self):
        result = attempt("./configure", "--enable-libpfm-names", "--enable-libpfm4-names",
                         cwd=unpack_tarball(self.folder))
        self.assertEqual(result.returncode, 2)
        self.assertIn("not both", result.stderr)


if __name__ == "__main__":
    unittest.main()
