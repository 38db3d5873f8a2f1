"""The example programs of the native API."""

import subprocess

from tests.cmd.commands import BUILD, REFUSED, ROOT, WRONG_USAGE, CommandTest


class Examples(CommandTest):
    def test_encode_prints_what_to_write_and_read(self):
        self.assertEqual(self.output("examples/encode skl cycles,L2_RQSTS.MISS").splitlines(), [
            "write 0xa0 to FIXED_CTRL",
            "write 0x513f24 to PERFEVTSEL0",
            "set 0x200000001 in PERF_GLOBAL_CTRL",
            "read event 0 from FIXED_CTR1",
            "read event 1 from PMC0",
        ])

    def test_the_demo_fits_one_screen(self):
        tour = subprocess.run([ROOT / "examples/demo", BUILD / "pfmx"], capture_output=True,
                              text=True, check=True).stdout
        for shown in "PERFEVTSEL2", "both need counter 2", "2 runs: minimal", "PMEVTYPER0_EL0":
            self.assertIn(shown, tour)
        self.assertLessEqual(len(tour.splitlines()), 36)

    def test_encode_says_why_it_cannot(self):
        self.assert_fails("examples/encode core MUL,FP_ASSIST", REFUSED, "both need counter 1")
        self.assert_fails("examples/encode z80 cycles", REFUSED, "there is no PMU z80")
        self.assert_fails("examples/encode", WRONG_USAGE, "usage")

    def test_a_range_within_a_page_takes_fine_mode(self):
        self.assertEqual(self.output("examples/itanium_code_range").splitlines(), [
            "PMC4  = 0x828",
            "PMC14 = 0x2d34",
            "PMC13 = 0x2078fefefeee",
            "PMC8  = 0xffffffff3ffffffc",
            "PMC15 = 0xffffffff",
            "IBR0  = 0x4000000000001000",
            "IBR1  = 0x8fffffffffff000",
            "IBR4  = 0x4000000000001f10",
            "IBR5  = 0x8fffffffffff000",
            "the cover starts 16 bytes early and ends 16 bytes late",
        ])
