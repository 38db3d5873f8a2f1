"""The programs that release 0.1 (commit 24aa3db) showed must compile and give the same values.

examples.sha256 lists that release's examples. One that has changed since is kept in examples/ here.
"""

import hashlib
import tempfile
import unittest
from pathlib import Path

from tests.docs.page import Command
from tests.docs.test_manual import BUILD, ROOT, faults_of, furnish, run

HERE = Path(__file__).resolve().parent

# The backends' examples are only linked here. check-perfmon2 and check-vm run them on kernels.
BACKENDS = {"perfmon2": "-DPFMX_WITH_PERFMON2=1", "perf_event": "-DPFMX_WITH_PERF_EVENT=1"}
RUNS = {
    "./encode skl cycles,L2_RQSTS.MISS": """\
write 0xa0 to FIXED_CTRL
write 0x513f24 to PERFEVTSEL0
set 0x200000001 in PERF_GLOBAL_CTRL
read event 0 from FIXED_CTR1
read event 1 from PMC0
""",
    "LIBPFM_FORCE_PMU=16 ./classic": "write 0x510076 to PMC0\nread event 0 from PMD0\n",
    "./itanium_code_range": """\
PMC4  = 0x828
PMC14 = 0x2d34
PMC13 = 0x2078fefefeee
PMC8  = 0xffffffff3ffffffc
PMC15 = 0xffffffff
IBR0  = 0x4000000000001000
IBR1  = 0x8fffffffffff000
IBR4  = 0x4000000000001f10
IBR5  = 0x8fffffffffff000
the cover starts 16 bytes early and ends 16 bytes late
""",
}


def is_built(example):
    backend = BACKENDS.get(example.parent.name)
    return not backend or backend in (BUILD / "settings").read_text()


class Released(unittest.TestCase):
    maxDiff = None

    def restore_examples(self, folder):
        """Put them in folder/examples, and return their names."""
        names = []
        for line in (HERE / "examples.sha256").read_text().splitlines():
            checksum, name = line.split()
            kept = HERE / "examples" / name
            text = (kept if kept.exists() else ROOT / "examples" / name).read_text()
            self.assertEqual(hashlib.sha256(text.encode()).hexdigest(), checksum,
                             f"Keep the released examples/{name} as {kept.relative_to(ROOT)}.")
            (folder / "examples" / name).write_text(text)
            names.append(Path("examples", name))
        return names

    def test_the_manuals_programs(self):
        page = (HERE / "manual.md").read_text()
        self.assertEqual((page.count("```c\n"), page.count("```text\n")), (12, 12))
        if faults := faults_of(page):
            self.fail("\n\n".join(["", *faults]))

    def test_the_examples(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        furnish(folder)
        names = self.restore_examples(folder)
        expected = {}
        for name in filter(is_built, names):
            if name.stem != "work":
                work = name.with_name("work.c")
                expected[f"cc -Wall -Wextra -Werror {name} {work if work in names else ''} -pthread"
                         f" $(pkg-config --cflags --libs pfmx) -o {name.stem}"] = ""
        expected |= RUNS
        for line, result in zip(expected, run([Command(f"{line}\n") for line in expected], folder)):
            with self.subTest(line):
                self.assertEqual(result, (expected[line], 0))
