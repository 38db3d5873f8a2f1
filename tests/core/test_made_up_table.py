"""The engine on a table with a row that no vendor has published yet."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests.cmd.commands import REFUSED, ROOT

ALONE = "OCR.DEMAND_CODE_RD.DRAM"
ROW = 'mask."DEMAND_CODE_RD.DRAM" = { '


class OffcoreMaskTakenAlone(unittest.TestCase):
    """Its placements both claim a register and block counters."""

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        table = shutil.copytree(ROOT / "events", folder / "events") / "intel/spr.toml"
        table.write_text(table.read_text().replace(ROW, ROW + "taken_alone = true, "))
        subprocess.run([sys.executable, "-B", "-m", "gen", folder / "events", folder,
                        "--pmus", "spr", "--without-descriptions", "--without-uncore"],
                       cwd=ROOT, check=True)
        sources = [source for part in ("base", "solver", "family", "core")
                   for source in ROOT.glob(f"src/{part}/*.c")]
        cls.program = folder / "encode"
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-std=c11", "-Iinclude", "-Isrc",
                        f"-I{folder}", "-o", cls.program, "examples/encode.c",
                        folder / "tables.c", *sources], cwd=ROOT, check=True)

    def encode(self, events, pmu="spr"):
        return subprocess.run([self.program, pmu, events], capture_output=True, text=True,
                              timeout=60)

    def test_it_is_refused_beside_an_event_on_a_general_counter(self):
        for events in (f"{ALONE},branches", f"branches,{ALONE}", f"{ALONE},{ALONE}:k",
                       f"{ALONE},OCR.DEMAND_DATA_RD.DRAM"):
            with self.subTest(events):
                result = self.encode(events)
                self.assertEqual(result.returncode, REFUSED)
                self.assertIn(ALONE, result.stderr)

    def test_these_tables_were_made_without_the_units(self):
        result = self.encode("UNC_M_CAS_COUNT.RD", pmu="spr_unc_imc")
        self.assertGreater(result.returncode, 0)
        self.assertEqual(result.stdout, "")
        self.assertIn("spr_unc_imc", result.stderr)

    def test_it_counts_beside_a_fixed_counter(self):
        result = self.encode(f"{ALONE},cycles")
        self.assertEqual(result.returncode, 0)
        self.assertIn("write 0x73c000004 to ", result.stdout)
