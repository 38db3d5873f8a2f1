"""Faults in events/libpfm4/ name their file and key."""

import unittest
from pathlib import Path

from gen.catalog import Catalog
from gen.dialect import Dialect, Table
from gen.source import Section, TableError
from tests.cmd.commands import ROOT


class Dialects(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.table = Table(Catalog(ROOT / "events").load_model("core")[0])

    def load(self, text):
        return Dialect(Section.parse(text, Path("core.toml")), None, self.table)

    def test_values_come_from_the_table_unless_they_are_written(self):
        term, = self.load("""[event.X87]
            is = "X87_OPS_RETIRED"
            mask.FXCH = {}
            mask.ALL = { is = "X87_OPS_RETIRED.ANY" }
            mask.NEW = { umask = 0x02 }
            mask.IDLE = { alias = "ALL:c=1:i" }""").terms
        self.assertEqual([mask.select for mask in term.masks], [0x01C1, 0xFEC1, 0x02C1, 0x180FEC1])

    def test_a_fault_names_its_file_and_key(self):
        for text, want in [
            ("event.NEW = {}", "event.NEW: has no value"),
            ('event.NEW = { is = "NO_SUCH" }', "event.NEW.is: the PMU's table has no NO_SUCH"),
            ("event.NEW = { code = 0x100 }", "event.NEW.code: 0x100 does not fit"),
            ("event.DIV = { colour = 1 }", "event.DIV.colour: unknown key"),
            ("event.DIV.mask.NEW = {}", "event.DIV.mask.NEW: has no value"),
            ('event.DIV.mask.A = { alias = "A" }', "event.DIV.mask.A.alias: leads back to itself"),
            ('event.DIV.mask.A = { alias = "B" }', "event.DIV.mask.A.alias: B is no mask"),
            ('event.A.alias = "B"\nevent.B.alias = "A"', "event.A.alias: leads to no event"),
            ("event.DIV = {}\nevent.div = {}", "event: two names differ only in their case"),
        ]:
            with self.subTest(text), self.assertRaises(TableError) as caught:
                self.load(text)
            self.assertIn(f"core.toml: {want}", str(caught.exception))
