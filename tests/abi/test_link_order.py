"""One process with clients of pfmx and of Debian's libpfm4, linked and loaded in every order."""

import os
import subprocess
import sys
import tempfile
import unittest
from itertools import permutations, product
from pathlib import Path

from tests.cmd.commands import BUILD, ROOT
from tests.core.test_objects import INSTRUMENTED, SHARED_NAMES, output_of, symbols

CLIENTS = ROOT / "tests/install"
OURS, CLASSIC, THEIRS = str(BUILD / "libpfmx.so"), str(BUILD / "libpfm.so.3"), "libpfm.so.4"

# Core 2's event 0x12, with the usr, int and en bits.
PFM3_OUTPUT = "3.10 0x510012 no such event\n"

# Each client runs again after the other has initialised its library.
MAIN = """int pfm3_client(void), pfm4_client(void);
int main(void) { return CALLS; }
"""
BOTH = "pfm3_client() || pfm4_client() || pfm3_client() || pfm4_client()"

OPENER = """import ctypes, os, sys
mode = getattr(os, sys.argv[1])
loaded = {name: ctypes.CDLL(name, mode) for name in sys.argv[2:]}
for _ in range(2):
    assert loaded["./libthree.so"].pfm3_client() == loaded["./libfour.so"].pfm4_client() == 0
"""


@unittest.skipIf(INSTRUMENTED, "these programs are not instrumented")
class Scratch(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "main.c").write_text(MAIN)
        # In $(BUILD), the linker and the loader would find our libpfm in place of the system's.
        for name in "libpfmx.so", "libpfmx.so.1", "libpfmx.a", "libpfm.so.3":
            (cls.folder / name).symlink_to(BUILD / name)
        cls.cc("-c", "-fPIC", CLIENTS / "pfm3_client.c", CLIENTS / "pfm4_client.c")

    @classmethod
    def output(cls, *command, **variables):
        # Each library takes "core" for Core 2.
        variables |= {"PATH": os.environ["PATH"], "LIBPFM_FORCE_PMU": "core"}
        variables.setdefault("LD_LIBRARY_PATH", str(cls.folder))
        done = subprocess.run(command, cwd=cls.folder, env=variables, capture_output=True,
                              text=True)
        if done.returncode or done.stderr:
            raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout

    @classmethod
    def cc(cls, *arguments):
        cls.output("cc", f"-I{ROOT}/include", "-L.", *arguments)

    @classmethod
    def link(cls, calls, *arguments):
        cls.cc(f"-DCALLS={calls}", "main.c", *arguments)


class BesideLibpfm4(Scratch):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.cc("-shared", "-o", "libthree.so", "pfm3_client.o", "-lpfmx")
        cls.cc("-shared", "-o", "libfour.so", "pfm4_client.o", "-lpfm")
        cls.link("pfm4_client()", "-lfour")
        cls.pfm4_output = cls.output("./a.out")
        cls.expected = (PFM3_OUTPUT + cls.pfm4_output) * 2

    def test_libpfm4_answers_when_it_is_alone(self):
        self.assertRegex(self.pfm4_output, "^4 1 ")

    def test_the_archives_have_only_a_weak_name_in_common(self):
        def names(archive):
            return symbols("--extern-only", "--defined-only", archive)

        theirs = names(output_of("cc", "-print-file-name=libpfm.a").strip())
        weak = "pfm_nhm_data_src_desc"
        self.assertIn(f" W {weak}\n", output_of("nm", BUILD / "libpfmx.a"))
        self.assertEqual(theirs & names(BUILD / "libpfmx.a") - {weak}, set())
        self.assertEqual(theirs & names(BUILD / "libpfm.a") - {weak}, SHARED_NAMES)

    def test_a_program_links_both(self):
        for pair in product(["-lpfmx", "-l:libpfmx.a"], ["-lpfm", "-l:libpfm.a"]):
            for order in permutations(pair):
                with self.subTest(order):
                    self.link(BOTH, "pfm3_client.o", "pfm4_client.o", *order)
                    self.assertEqual(self.output("./a.out"), self.expected)

    def test_a_static_program_links_both(self):
        for order in permutations(["-lpfmx", "-lpfm"]):
            with self.subTest(order):
                self.link(BOTH, "-static", "pfm3_client.o", "pfm4_client.o", *order)
                self.assertEqual(self.output("./a.out"), self.expected)

    def test_a_program_reaches_either_through_a_library(self):
        threes = [["-lthree"], ["pfm3_client.o", "-lpfmx"], ["pfm3_client.o", "-l:libpfmx.a"]]
        fours = [["-lfour"], ["pfm4_client.o", "-lpfm"], ["pfm4_client.o", "-l:libpfm.a"]]
        for pair in product(threes, fours):
            for first, second in permutations(pair):
                with self.subTest(first + second):
                    self.link(BOTH, "-rdynamic", *first, *second)
                    self.assertEqual(self.output("./a.out"), self.expected)

    def test_either_or_both_may_be_preloaded(self):
        self.link(BOTH, "-lthree", "-lfour")
        for order in [OURS], [THEIRS], [OURS, THEIRS], [THEIRS, OURS]:
            with self.subTest(order):
                self.assertEqual(self.output("./a.out", LD_PRELOAD=" ".join(order)), self.expected)

    def test_a_program_opens_both(self):
        clients = ["./libthree.so", "./libfour.so"]
        orders = [*permutations(clients), [OURS, THEIRS, *clients], [THEIRS, OURS, *clients]]
        for mode, order in product(["RTLD_LOCAL", "RTLD_GLOBAL"], orders):
            with self.subTest(mode=mode, order=order):
                self.assertEqual(self.output(sys.executable, "-Sc", OPENER, mode, *order),
                                 self.expected)


class InPlaceOfLibpfm3(Scratch):
    """The old client is an object that calls the four functions by libpfm 3.10's names."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        renamings = [f"--redefine-sym={name.replace('pfm_', 'pfm3_')}={name}"
                     for name in SHARED_NAMES]
        cls.output("objcopy", *renamings, "pfm3_client.o", "old_client.o")

    def test_clients_of_either_spelling_link(self):
        self.assertLessEqual(SHARED_NAMES, symbols(self.folder / "old_client.o"))
        for pair in product(["old_client.o", "pfm3_client.o"], [CLASSIC, BUILD / "libpfm.a"]):
            with self.subTest(pair):
                self.link("pfm3_client()", *pair)
                self.assertEqual(self.output("./a.out"), PFM3_OUTPUT)

    def test_a_binary_linked_to_an_unversioned_libpfm_runs(self):
        original = self.folder / "original"
        original.mkdir()
        (original / "pfm.c").write_text("".join(f"int {name}(void) {{ return -1; }}\n"
                                                for name in [*SHARED_NAMES, "pfm_dispatch_events"]))
        self.cc("-shared", "-Wl,-soname,libpfm.so.3", "-o", "original/libpfm.so.3",
                "original/pfm.c")
        self.link("pfm3_client()", "old_client.o", "original/libpfm.so.3")
        self.assertNotIn("PFMX", self.output("readelf", "--version-info", "a.out"))
        for variables in [{}, {"LD_PRELOAD": f"{CLASSIC} {THEIRS}"},
                          {"LD_PRELOAD": CLASSIC, "LD_LIBRARY_PATH": str(original)}]:
            with self.subTest(variables):
                self.assertEqual(self.output("./a.out", **variables), PFM3_OUTPUT)
