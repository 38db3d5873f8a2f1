"""The generator's choice of the events for pfmx verify, and its checks on their table."""

import unittest
from pathlib import Path

from gen.catalog import Catalog
from gen.source import Section, TableError
from gen.work import check_work, chosen
from tests.cmd.commands import ROOT


class WorkTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.catalog = Catalog(ROOT / "events")

    def test_a_pmu_takes_the_first_name_that_it_has(self):
        for model, kind, want in [
            ("skl", "loads", "MEM_INST_RETIRED.ALL_LOADS"),
            ("hsw", "loads", "MEM_UOPS_RETIRED.ALL_LOADS"),
            ("hsw", "flops", ""),
            ("arm_ac55", "stores", "ST_RETIRED"),
            ("arm_n1", "stores", "ST_SPEC"),
            ("amd64_fam1ah_zen6", "loads", "ls_dispatch.pure_ld"),
        ]:
            with self.subTest(model=model, kind=kind):
                pmu, = self.catalog.load_model(model)
                family = self.catalog.work.table(pmu.hardware.family_name)
                self.assertEqual(chosen(pmu, family, kind), want)

    def test_a_fault_is_located(self):
        pmus = self.catalog.load_model("arm_n1")
        for text, message in [
            ('arm.loads = ["LD_SPEK"]', "arm.loads: LD_SPEK is the first choice of no PMU"),
            ('arm.loads = ["LD_SPEC.ALL"]', "LD_SPEC.ALL is the first choice of no PMU"),
            ('arm.loads = ["LD_SPEC", "ST_SPEC"]', "ST_SPEC is the first choice of no PMU"),
            ('arm.speculative = ["LD_SPEC"]', "arm.speculative: 'LD_SPEC' is not one of"),
            ('arm.load = ["LD_SPEC"]', "arm.load: unknown key"),
            ('leg.loads = ["LD_SPEC"]', "leg: unknown key"),
        ]:
            with self.subTest(text):
                with self.assertRaises(TableError) as caught:
                    check_work(Section.parse(text, Path("work.toml")), pmus)
                self.assertIn(message, str(caught.exception))
