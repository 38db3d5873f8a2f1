"""The classic headers and the example, as a user's build meets them."""

import os
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
HEADERS = sorted((ROOT / "include/perfmon").glob("pfmlib*.h"))

# Old programs count on pfmlib.h for <stdio.h> and <inttypes.h>.
PROGRAM = """
int main(void) { return printf("%" PRIu64, (uint64_t)sizeof(pfmlib_event_t)) + pfm_initialize(); }
"""


def run(command, **arguments):
    return subprocess.run(command, capture_output=True, text=True, **arguments)


def example(*events, **variables):
    clean = {key: value for key, value in os.environ.items() if not key.startswith("LIBPFM_")}
    return run([BUILD / "examples/classic", *events], env=clean | variables)


class Headers(unittest.TestCase):
    def test_each_compiles_alone(self):
        self.assertEqual(len(HEADERS), 13)
        for header in HEADERS:
            for compiler in ["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]:
                with self.subTest(header=header.name, compiler=compiler[0]):
                    strict = "-Wall -Wextra -pedantic -Werror -fsyntax-only".split()
                    result = run(
                        [*compiler, *strict, f"-I{ROOT}/include", "-"],
                        input=f"#include <perfmon/{header.name}>\n" * 2 + PROGRAM,
                    )
                    self.assertEqual((result.returncode, result.stderr), (0, ""))


class Example(unittest.TestCase):
    def test_default_event(self):
        result = example(LIBPFM_FORCE_PMU="16")
        self.assertEqual(result.stdout, "write 0x510076 to PMC0\nread event 0 from PMD0\n")
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_verbose_lines_come_first_on_standard_output(self):
        result = example(
            "INSTRUCTIONS_RETIRED",
            "UNHALTED_CORE_CYCLES",
            LIBPFM_FORCE_PMU="36",
            LIBPFM_VERBOSE="1",
            LIBPFM_DEBUG_STDOUT="1",
        )
        self.assertEqual(
            result.stdout.splitlines(),
            [
                "[FIXED_CTRL(pmc16)=0xaa pmi0=1 en0=0x2 pmi1=1 en1=0x2 pmi2=1 en2=0x0] "
                "INSTRUCTIONS_RETIRED UNHALTED_CORE_CYCLES ",
                "[FIXED_CTR0(pmd16)]",
                "[FIXED_CTR1(pmd17)]",
                "write 0xaa to PMC16",
                "read event 0 from PMD16",
                "read event 1 from PMD17",
            ],
        )

    def test_refusals(self):
        for pmu, events, culprit in [
            ("none", [], "this processor"),
            ("core", ["MUL", "MULL"], "MULL"),
            ("core", ["MUL", "MUL"], "dispatch"),
            ("core", ["MUL"] * 513, "arguments"),
        ]:
            with self.subTest(culprit):
                result = example(*events, LIBPFM_FORCE_PMU=pmu)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, f"^{culprit}: .+\n$")


class Environment(unittest.TestCase):
    def test_only_secure_getenv_reads_it(self):
        """That is what keeps the variables from a set-user-ID program."""
        objects = sorted((BUILD / "obj/src/classic").glob("*.o"))
        imports = run(["nm", "-u", *objects], check=True).stdout.split()
        self.assertEqual({name for name in imports if "env" in name and "pfm" not in name},
                         {"secure_getenv"})
