"""Old programs build in old dialects of C."""

import subprocess
import unittest
from pathlib import Path

INCLUDE = Path(__file__).parents[2] / "include"
HEADERS = sorted([*INCLUDE.glob("perfmon/pfmlib*.h"), *INCLUDE.glob("perfmon/perfmon*.h")])


class Dialects(unittest.TestCase):
    def test_each_classic_header_compiles_as_c89(self):
        self.assertLessEqual({"pfmlib.h", "perfmon.h"}, {header.name for header in HEADERS})
        for header in HEADERS:
            for dialect in "gnu89", "c89":
                with self.subTest(header=header.name, dialect=dialect):
                    result = subprocess.run(
                        ["cc", "-xc", f"-std={dialect}", "-Wall", "-Wextra", "-Werror",
                         "-Wdeclaration-after-statement", "-fsyntax-only", f"-I{INCLUDE}", "-"],
                        input=f"#include <perfmon/{header.name}>\n", capture_output=True, text=True)
                    self.assertEqual((result.returncode, result.stderr), (0, ""))
