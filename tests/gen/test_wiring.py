"""The rules and wires of the engine `wired`, on a small made-up PMU."""

from gen.catalog import Catalog
from gen.source import TableError
from tests.gen.scratch import ScratchTest

HEADER = """\
family = "common"
engine = "wired"
title = "Toy"
source = "a test"
glossary = "toys"
space = "none"
general = "0-3"
counter_width = 32
pmcs = "0"
pmds = "0-3"
pmc = [{ numbers = "0", name = "CONTROL", pmds = "0-3" }]
pmd = [{ numbers = "0-3", name = "COUNT{n}" }]
layout.select = { code = "0-47", low = "0-7", seat = "8-9", wide = "8-47" }
event.TICKS.code = 1
"""

FAULTS = [
    ("rule = [{ wehn = {} }]", "rule[0].wehn: unknown key"),
    ("rule = [{ when = { colour = 1 } }]", "rule[0].when.colour: there is no such field"),
    ("rule = [{ when = [{ u = 1 }, { v = 1 }] }]", "rule[0].when[1].v: there is no such field"),
    ("rule = [{ when = { seat = 4 } }]", "rule[0].when.seat: does not fit the field"),
    ('rule = [{ when = { seat = "not 1-4" } }]', "rule[0].when.seat: does not fit the field"),
    ('rule = [{ when = { seat = "" } }]', "rule[0].when.seat: does not fit the field"),
    ("rule = [{ when = { 0xf0 = 0x11 } }]", "rule[0].when.0xf0: does not fit the field"),
    ('rule = [{ when = { seat = "2-1" } }]', "rule[0].when.seat: not a set"),
    ("rule = [{ when = { u = true } }]", "rule[0].when.u: not a set"),
    ('rule = [{ counters = "32" }]', "rule[0].counters: there is no 32"),
    ('rule = [{ wants = ["tag"] }]', "rule[0].wants: 'tag' is not one of"),
    ("rule = [{ refused = true }]", "rule[0].refused: must be of type str"),
    ('wire = [{ pmc = "CONTROL", set = "0" }]', "wire[0].set: unknown key"),
    ('wire = [{ pmc = "OTHER", sets = "0" }]', "wire[0].pmc: 'OTHER' is not one of"),
    ('wire = [{ pmc = "CONTROL" }]', "wire[0].pmc: a wire needs"),
    ('wire = [{ sets = "0" }]', "wire[0].pmc: a wire needs"),
    ('wire = [{ pmc = "CONTROL", sets = "64" }]', "wire[0].sets: there is no 64"),
    ('wire = [{ pmc = "CONTROL", copies.high = "0" }]', "wire[0].copies.high: there is no such"),
    ('wire = [{ pmc = "CONTROL", copies.low = "0-6" }]', "wire[0].copies.low: is wider than"),
    ('wire = [{ pmc = "CONTROL", sets = "0", step = 1 }]', "wire[0].step: needs `counters`"),
    ('wire = [{ pmc = "CONTROL", counters = "0-3", sets = "61", step = 1 }]',
     "wire[0].step: moves the bits out of the register"),
    ('wire = [{ pmc = "CONTROL", counters = "0-3", sets = "2", step = -1 }]',
     "wire[0].step: moves the bits out of the register"),
    ('wire = [{ shared = "a", copies.wide = "" }, { shared = "b", copies.wide = "" }]',
     "wire[1].shared: the shared fields have more than 64 bits"),
    ("wire = [" + '{ pmc = "CONTROL", sets = "0" },' * 256 + "]", "wire: there are more than"),
    ('terms = ["colour"]', "terms: 'colour' is not one of"),
    ('own_modifiers = ["colour"]', "own_modifiers: 'colour' is not one of"),
    ('enable_pmc = "OTHER"', "enable_pmc: 'OTHER' is not one of"),
    ("alternatives = [[1, 2, 3]]", "alternatives: takes pairs"),
    ("alternatives = [[0, 2]]", "alternatives: takes pairs"),
    ("alternatives = [[1, 2], [2, 3]]", "alternatives: 0x2: the codes must be plain and new"),
    ('alternatives = [[1, 2]]\nrule = [{ when = { low = 2 }, refused = "no" }]',
     "alternatives: 0x1: the codes must be plain and new"),
]


class Wiring(ScratchTest):
    def load(self, text, header=HEADER):
        self.path = self.write("events/toys/toy.toml", header + text)
        [pmu] = Catalog(self.events).load_model("toy")
        return pmu.hardware.wiring

    def fault(self, text, header=HEADER):
        with self.assertRaises(TableError) as caught:
            self.load(text, header)
        return str(caught.exception)

    def test_a_fault_names_its_file_and_key(self):
        for text, expected in FAULTS:
            with self.subTest(expected):
                message = self.fault(text)
                self.assertIn(f"{self.path}: {expected}", message)

    def test_no_other_engine_takes_the_rows(self):
        message = self.fault("rule = []", 'family = "arm"\ntitle = "Toy"\ncounter_width = 32\n')
        self.assertIn("rule: only the engine wired takes it", message)

    def test_a_condition_holds_for_the_codes_that_it_names(self):
        codes = [0x001, 0x002, 0x101, 0x203, 0x312]
        for when, expected in [
            ("{ seat = 1 }", [0x101]),
            ('{ seat = "0,2-3", low = "2-3" }', [0x002, 0x203]),
            ('{ seat = "not 0,3" }', [0x101, 0x203]),
            ("[{ seat = 3 }, { low = 1 }]", [0x001, 0x101, 0x312]),
            ('{ 0x10f = "0x1,0x102" }', [0x001, 0x312]),
        ]:
            with self.subTest(when):
                wiring = self.load(f'rule = [{{ when = {when}, counters = "2" }}]')
                self.assertEqual([n for n in codes if wiring.place(n).counters == 1 << 2], expected)

    def test_each_code_of_a_pair_has_the_counters_and_claims_of_both(self):
        wiring = self.load("""
            alternatives = [[0x105, 0x206]]
            rule = [{ when = { seat = 1 }, counters = "1" }, { when.seat = 2, counters = "3" }]
            wire = [{ shared = "the low byte", counters = "0-1", copies.low = "" }]""")
        first, second = (0x105, 1 << 1, 0xFF, 0x05), (0x206, 1 << 3, 0, 0)
        self.assertEqual(
            {code: [(p.code, p.counters, p.compared, p.value) for p in placements]
             for code, placements in wiring.alternatives.items()},
            {0x105: [first, second], 0x206: [second, first]})
