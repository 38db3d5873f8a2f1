"""Compares the transcripts of the builds that rules.mk made, and checks the register unions."""

import os
import re
import subprocess
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
BUILD = Path(os.environ["BUILD"])
HEADERS = sorted(INCLUDE.glob("perfmon/pfmlib_*.h"))
PLAIN = {"PATH": os.environ["PATH"]}

EMULATORS = {
    "gcc": [], "clang": [], "musl": [], "i686": ["qemu-i386"], "aarch64": ["qemu-aarch64"],
    "s390x": ["qemu-s390x"], "ppc64le": ["qemu-ppc64le"], "riscv64": ["qemu-riscv64"],
    "freestanding": ["qemu-i386"],
}
LITTLE_ENDIAN_COMPILERS = [
    "gcc", "clang", "musl-gcc", "i686-linux-gnu-gcc", "aarch64-linux-gnu-gcc",
    "powerpc64le-linux-gnu-gcc", "riscv64-linux-gnu-gcc", "x86_64-w64-mingw32-gcc",
]
BIG_ENDIAN_COMPILER = "s390x-linux-gnu-gcc"

NATIVE_ONLY = ("apple", "power", "riscv", "cpum_cf")

# From the vendors' event data and register layouts. A register is NUMBER=VALUE@ADDRESS, and in the
# classic API its alternate address follows.
ANCHORS = [
    "encode skl L2_RQSTS:MISS:u ok pmcs 0=513f24@186 pmds 0=0@c1 ",
    "encode spr OCR.DEMAND_RFO.ANY_RESPONSE ok pmcs 0=51012a@186 19=3f3ffc0002@1a6 ",
    "encode amd64_fam19h_zen4 op_cache_hit_miss.op_cache_hit ok pmcs 0=20051038f@c0010200 ",
    "encode arm_n1 L1D_CACHE ok pmcs 0=80000004@",
    "encode power9 PM_INST_CMPL ok pmcs 1=2000000@31e 2=80000000000@312 3=8200000000000000@311 "
    "0=8010@31b pmds 1=0@313 ",
    "encode riscv_qemu DTLB_READ_MISS ok pmcs 3=6000000000010019@323 pmds 3=0@b03 ",
    "dispatch core UNHALTED_CORE_CYCLES ok pmcs 16=a0@38d 38d pmds 17=0@30a 40000001 ",
    "dispatch netburst TC_DELIVER_MODE:DD ok pmcs 9=2000204@3c4 0 25=4033000@364 0 pmds 2=0@304 ",
    "dispatch amd64_fam10h_revc L3_CACHE_MISSES:READ_BLOCK_EXCLUSIVE ok pmcs 0=40051f1e1@c0010000 ",
    "dispatch montecito ALAT_CAPACITY_MISS_ALL ok pmcs 4=2035808@4 4 pmds 4=0@4 4",
]


def transcript_of(target):
    output = BUILD / target / "transcript.txt"
    with output.open("w") as file:
        subprocess.run([*EMULATORS[target], output.with_suffix("")], stdout=file, env=PLAIN,
                       check=True)
    return output.read_text().splitlines()


class Transcripts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            cls.lines = dict(zip(EMULATORS, pool.map(transcript_of, EMULATORS)))
        cls.reference = cls.lines["gcc"]

    def test_the_reference_has_the_known_answers(self):
        for anchor in ANCHORS:
            with self.subTest(anchor=anchor):
                request = anchor.split(" ok ")[0] + " "
                line = next(line for line in self.reference if line.startswith(request))
                self.assertEqual(line[: len(anchor)], anchor)

    def test_every_pmu_encodes_many_sets_through_both_apis(self):
        pmus = {line.split()[1] for line in self.reference}
        encoded = Counter(tuple(line.split()[:2]) for line in self.reference if " ok pm" in line)
        self.assertGreater(len(pmus), 100)
        for pmu in sorted(pmus):
            for api in ["encode"] if pmu.startswith(NATIVE_ONLY) else ["encode", "dispatch"]:
                self.assertGreaterEqual(encoded[api, pmu], 25, (api, pmu))

    def test_every_target_prints_the_same(self):
        first_classic = [line.split()[0] for line in self.reference].index("dispatch")
        for target, lines in self.lines.items():
            wanted = self.reference[:first_classic] if target == "freestanding" else self.reference
            with self.subTest(target=target):
                for number, (got, want) in enumerate(zip_longest(lines, wanted), 1):
                    if got != want:
                        self.assertEqual(got, want, f"line {number}")

    def test_mingw_links_a_windows_program(self):
        self.assertEqual((BUILD / "mingw/transcript.exe").read_bytes()[:2], b"MZ")


def register_fields():
    """Yield (type, whole value, field, mask). A header lists fields from bit 0 up, with no gaps."""
    for header in HEADERS:
        text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
        for whole, body, union in re.findall(r"union \{[^;]* (\w+);(.*?)\n\} (\w+);", text, re.S):
            for fields, view in re.findall(r"struct \{(.*?)\} (\w+);", body, re.S):
                shift = 0
                for name, width in re.findall(r"(\w+)(?: : (\d+))?;", fields):
                    width = int(width or 64)
                    yield union, whole, f"{view}.{name}", (1 << width) - 1 << shift
                    shift += width


def compile_check(compiler, statements):
    source = "".join(f"#include <perfmon/{header.name}>\n" for header in HEADERS)
    source += '__attribute__((error("wrong bits"))) void wrong(void);\n'
    source += "".join(f"void f{i}(void) {{ {body} }}\n" for i, body in enumerate(statements))
    return subprocess.run([compiler, "-O2", "-w", f"-I{INCLUDE}", "-S", "-o-", "-xc", "-"],
                          input=source, capture_output=True, text=True, env=PLAIN)


def field_check(union, whole, field, mask):
    """The compiler works the value out, and fails if the call to wrong() remains."""
    return f"{union} r; r.{whole} = 0; r.{field} = -1; if (r.{whole} != {mask:#x}ull) wrong();"


class RegisterUnions(unittest.TestCase):
    fields = list(register_fields())

    def test_the_fields_are_found(self):
        self.assertIn(("pfm_core_sel_reg_t", "val", "perfevtsel.sel_cnt_mask", 0xFF << 24),
                      self.fields)
        self.assertIn(("pfm_amd64_sel_reg_t", "val", "perfsel.sel_host", 1 << 41), self.fields)
        self.assertIn(("pfm_ita2_pmc_reg_t", "pmc_val", "pmc8_9_ita2_reg.opcm_m", 1 << 63),
                      self.fields)

    def test_each_field_has_its_bits_on_little_endian_targets(self):
        for compiler in LITTLE_ENDIAN_COMPILERS:
            with self.subTest(compiler=compiler):
                result = compile_check(compiler, [field_check(*field) for field in self.fields])
                self.assertEqual(result.returncode, 0, result.stderr[:2000])
                result = compile_check(compiler, [field_check(*self.fields[0][:3], 0)])
                self.assertIn("wrong bits", result.stderr)

    def test_only_the_whole_values_compile_on_a_big_endian_target(self):
        result = compile_check(BIG_ENDIAN_COMPILER, [field_check(*field) for field in self.fields])
        self.assertEqual(result.stderr.count("has no member named"), len(self.fields))
        wholes = {f"{union} r; r.{whole} = 0;" for union, whole, _, _ in self.fields}
        self.assertEqual(compile_check(BIG_ENDIAN_COMPILER, wholes).returncode, 0)


if __name__ == "__main__":
    unittest.main()
