"""Boots the images that rules.mk made, and checks what QEMU's PMUs count."""

import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

BUILD = Path(os.environ["BUILD"])

QEMU = {
    "aarch64": "qemu-system-aarch64 -M virt -icount shift=0 -kernel",
    "riscv64": "qemu-system-riscv64 -M virt -icount shift=0 -bios none -kernel",
    "ppc64": "qemu-system-ppc64 -M pseries -bios",
}
MODELS = {
    "arm_n1": ("aarch64", "neoverse-n1"),
    "arm_a64fx": ("aarch64", "a64fx"),
    "riscv_qemu": ("riscv64", "rv64,sscofpmf=true"),
    "power8": ("ppc64", "power8"),
    "power9": ("ppc64", "power9"),
    "power10": ("ppc64", "power10"),
}

# What one round of the loops does; see run_loop.
LOOP, RISCV_LOOP, PAGES = 200_000, 200_030, 10
# POWER's cycles follow the host's clock.
RISING = "rising"
# The most that the image itself adds to a count, around its first loop.
OVERHEAD = 1000

USER, KERNEL, MACHINE = 0, 1, 3


class Case(NamedTuple):
    pmu: str
    events: str
    counts: dict[int, int | str]  # for each event in turn: its counter, and what a round adds to it
    mode: int = KERNEL
    reserved: int = 0
    period: int = 0  # a counter starts this far below 0


def times(count, event):
    return ",".join([event] * count)


ARM_LEVELS = "INST_RETIRED:u,INST_RETIRED:k,INST_RETIRED:u:k,INST_RETIRED:h"
PLANTED = [
    Case("arm_a64fx", times(8, "INST_RETIRED:k"), dict.fromkeys(range(8), LOOP)),
    Case("riscv_qemu", "DTLB_READ_MISS:k", {3: PAGES}),
    Case("power9", times(4, "PM_INST_CMPL:k"), dict.fromkeys(range(1, 5), LOOP), reserved=1 << 5),
]
CASES = [
    *PLANTED,
    # With -icount shift=0, a cycle is an instruction.
    Case("arm_n1", ARM_LEVELS + ",cycles:u,cycles:k",
         {0: LOOP, 1: 0, 2: LOOP, 3: 0, 31: LOOP, 4: 0}, USER),
    Case("arm_n1", ARM_LEVELS + ",cycles:u,cycles:k",
         {0: 0, 1: LOOP, 2: LOOP, 3: 0, 31: 0, 4: LOOP}),
    Case("arm_n1", "SW_INCR:k,instructions:k,cycles:k", {2: 0, 5: LOOP, 31: LOOP},
         reserved=0b11011),
    Case("arm_n1", "instructions:k:period=150000,cycles:k:period=150000", {0: LOOP, 31: LOOP},
         period=150_000),
    Case("riscv_qemu", "cycles:u:k:h,instructions:u:k:h", {0: RISCV_LOOP, 2: RISCV_LOOP}),
    Case("riscv_qemu", "instructions:k,cycles:k,DTLB_READ_MISS:k",
         {3: RISCV_LOOP, 4: RISCV_LOOP, 5: PAGES}),
    Case("riscv_qemu", "INST_RETIRED:k", {18: RISCV_LOOP}, reserved=(1 << 18) - (1 << 3)),
    # QEMU filters only the TLB's events, and counts an event on one counter at a time.
    *(Case("riscv_qemu", f"DTLB_READ_MISS:{level}", {3: PAGES if mode == counted else 0}, mode)
      for level, counted in (("u", USER), ("k", KERNEL), ("h", MACHINE))
      for mode in (USER, KERNEL, MACHINE)),
    # Code 0x2 counts instructions on any counter, and 0 nothing. Each position has its turn.
    *(Case(pmu, ",".join("r2:k" if n == at else "r0:k" for n in range(1, 5)),
           {n: LOOP if n == at else 0 for n in range(1, 5)}, reserved=1 << 5)
      for pmu, at in (("power8", 1), ("power9", 2), ("power10", 3), ("power8", 4))),
    Case("power8", "PM_RUN_INST_CMPL:k,PM_RUN_CYC:k,PM_CYC:k,PM_INST_CMPL:k",
         {5: LOOP, 6: RISING, 1: RISING, 2: LOOP}),
    Case("power9", "PM_RUN_INST_CMPL:k", {4: LOOP}, reserved=1 << 5),
    Case("power10", "instructions:k,cycles:k,PM_INST_CMPL:k", {5: LOOP, 6: RISING, 1: LOOP}),
    # These take their alternative codes.
    Case("power10", "instructions:k,cycles:k", {1: LOOP, 2: RISING}, reserved=0b11 << 5),
]


def boot(pmu, image):
    machine, cpu = MODELS[pmu]
    command = [*QEMU[machine].split(), image, "-cpu", cpu, "-nodefaults", "-display", "none",
               "-serial", "stdio"]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            timeout=120)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return result.stdout


def readings(case, name):
    """Boot an image on a case. Returns each event's counter, and its value after each loop."""
    machine = MODELS[case.pmu][0]
    request = struct.pack((">" if machine == "ppc64" else "<") + "32s256sII", case.pmu.encode(),
                          case.events.encode(), case.reserved, case.mode)
    before, after = (BUILD / machine / name).read_bytes().split(
        b"no request yet".ljust(len(request), b"\0"))
    with tempfile.NamedTemporaryFile(dir=BUILD) as image:
        Path(image.name).write_bytes(before + request + after)
        output = boot(case.pmu, image.name)
    if not re.fullmatch(r"[\d\s]+", output):
        raise RuntimeError(f"The image printed {output!r}")
    return [[int(word) for word in line.split()] for line in output.splitlines()]


def per_round(first, second, third):
    """The loops have 1, 2 and 3 rounds, so the image's own work cancels out."""
    return (third - second) - (second - first)


class BareMetal(unittest.TestCase):
    def check(self, case, name):
        lines = readings(case, name)
        self.assertEqual([line[0] for line in lines], list(case.counts), "counters")
        for counter, first, second, third in lines:
            want, where = case.counts[counter], f"count of counter {counter}"
            if want == RISING:
                self.assertTrue(0 < first < second < third, where)
            else:
                self.assertEqual(per_round(first, second, third), want, where)
                self.assertIn(first + case.period, range(want, want + OVERHEAD), where)

    def test_the_counts_are_those_of_the_loops(self):
        for case in CASES:
            with self.subTest(case):
                self.check(case, "image")

    def test_a_wrong_bit_in_a_table_gives_a_wrong_count(self):
        for case in PLANTED:
            with self.subTest(case), self.assertRaisesRegex(AssertionError, "count of counter"):
                self.check(case, "planted")

    def test_the_example_takes_a_sample_in_each_period(self):
        image = BUILD / "aarch64/sample"
        heading, *addresses = boot("arm_n1", image).splitlines()
        periods = 2 * 2_025_000 // 100_000
        self.assertEqual(heading, f"{periods} samples, at these addresses:")
        self.assertEqual(len(addresses), periods)
        # Each lies in the loop, which is a subtraction and a branch back to it.
        code = subprocess.check_output(["aarch64-linux-gnu-objdump", "-d", image], text=True)
        loops = re.findall(r"(\w+):.*\tsubs\t.*\n *(\w+):.*\tb\.ne\t\1 <(?:main|spin)", code)
        self.assertEqual(len(loops), 1)
        self.assertEqual(set(addresses) - set(loops[0]), set())

    def test_an_archive_needs_only_mem_functions_and_strlen(self):
        # The linker defines POWER's .TOC.
        allowed = {"memchr", "memcmp", "memcpy", "memmove", "memset", "strlen", ".TOC."}
        for machine in QEMU:
            with self.subTest(machine):
                undefined, defined = (
                    set(subprocess.check_output(
                        ["nm", "--format=just-symbols", "--extern-only", which,
                         BUILD / machine / "build/libpfmx.a"], text=True).split())
                    for which in ("--undefined-only", "--defined-only"))
                self.assertIn("pfmx_encode", defined)
                self.assertIn("strlen", undefined)
                self.assertEqual(undefined - defined - allowed, set())


if __name__ == "__main__":
    unittest.main()
