"""Linux's tables and perf's names: their checks, and their importer on an invented list."""

import copy
import json

from gen.__main__ import main as generate
from gen.catalog import Catalog
from gen.importers.__main__ import main as import_tables
from tests.gen.scratch import ScratchTest, run_main
from tests.gen.test_generator import FILES, GLOSSARY, MODEL

LINUX, PERF = "events/linux/intel.toml", "events/syntax/perf.toml"
TABLE = """\
[[model]]
pmus = ["toy"]
extra_msrs = [{ code = 0x1b7, msr = 0x3f1, valid = 0xff }]
constraints = [{ mask = 0xff, from = 0x40, to = 0x41, counters = "1-7", fixed = "1", pair = true }]
precise_max = 2

[model.names]
cycles = { config = 0x3c }
ticks = { config = 0x3d }
LLC-load-misses = { config = 0x1b7, config1 = 0x11 }
cpu-slots = { config = 0x3c, scale = 2, smt_off = { config = 0x13c, scale = 4 } }
absent = { config = 0x99, if_listed = true }

[added.toy.event]
NAPS = { code = 0x42 }
TICKS = { code = 0x43 }
"""
ROUTE = '[route.far]\nclaim = "shared"\nvia = [{ pmc = 17, code = 0x1b7 }]\n'
NAMES = "model[0].names."

# A file, a text of it, what replaces that, and how the message goes on after the file's name.
FAULTS = [
    (LINUX, "[[model]]", "models = 1\n[[model]]", "models: unknown key"),
    (LINUX, '["toy"]', '["toy", "top"]', "model[0].pmus: there is no PMU top"),
    (LINUX, "[added", '[[model]]\npmus = ["toy"]\n[added', "model[1].pmus: toy has another row"),
    (LINUX, "precise_max = 2", "precise_max = 4", "model[0].precise_max: 0x4 does not fit"),
    (LINUX, "precise_max = 2", "precise_most = 2", "model[0].precise_most: unknown key"),
    (LINUX, "precise_max = 2", "precise_ibs = [1, 2, 3]", "model[0].precise_ibs: takes at most 2"),
    (LINUX, "precise_max = 2", "min_period_any = -1", "model[0].min_period_any: -0x1 does not"),
    (LINUX, "precise_max = 2", 'precise_level3_others.counter = "0"',
     "model[0].precise_level3_others.counter: unknown key"),
    (LINUX, "code = 0x1b7", "code = 0x1bb", "model[0].extra_msrs[0].code: the model's own table"),
    (LINUX, "msr = 0x3f1", "msr = 0x1a6", "model[0].extra_msrs[0].code: the model's own table"),
    (LINUX, ", valid = 0xff", "", "model[0].extra_msrs[0].valid: missing"),
    (LINUX, "mask = 0xff, ", "", "model[0].constraints[0].mask: missing"),
    (LINUX, "to = 0x41", "to = 0x3f", "model[0].constraints[0].to: is below `from`"),
    (LINUX, '"1-7"', '"1-32"', "model[0].constraints[0].counters: there is no 32"),
    (LINUX, "pair = true", "pairs = true", "model[0].constraints[0].pairs: unknown key"),
    (LINUX, "cycles = { config = 0x3c }", "", NAMES + "cycles.config: missing"),
    (LINUX, "config1 = 0x11", "config2 = 0x11", NAMES + "LLC-load-misses.config2: unknown key"),
    (LINUX, "config = 0x3d", "config = 0x3d, scael = 2", NAMES + "ticks.scael: unknown key"),
    (LINUX, "cpu-slots", '"cpu slots"', NAMES + "cpu slots: does not match"),
    (LINUX, "scale = 2", "scale = 0", NAMES + "cpu-slots.scale: cannot be 0"),
    (LINUX, "scale = 4", "scale = 0", NAMES + "cpu-slots.smt_off.scale: cannot be 0"),
    (LINUX, "scale = 4", "scale = 256", NAMES + "cpu-slots.smt_off.scale: 0x100 does not fit"),
    (LINUX, "scale = 4", "config1 = 4", NAMES + "cpu-slots.smt_off.config1: unknown key"),
    (LINUX, "added.toy.event", "added.top.event", "added.top: unknown key"),
    (LINUX, "added.toy.event", "added.toy.events", "added.toy.events: unknown key"),
    (LINUX, "code = 0x42", "code = 0x142", "added.toy.event.NAPS.code: 0x142 does not fit"),
    (PERF, "[tool]", "[tools]", "tools: unknown key"),
    (PERF, "\ncycles = 0", "\ncycles = 256", "generic.cycles: 0x100 does not fit 8 bits"),
    (PERF, "{ config = 9 }", "{ code = 9 }", "software.dummy.code: unknown key"),
    (PERF, 'cs = "context-switches"', 'cs = "switches"', "synonyms.cs: 'switches' is not one of"),
    (PERF, '["node"],', '"node",', "cache_words.caches: must be a list of list"),
]


class LinuxTest(ScratchTest):
    def setUp(self):
        super().setUp()
        for name, text in (FILES | {MODEL: FILES[MODEL] + ROUTE}).items():
            self.write(name, text)

    def pmus(self):
        return {pmu.name: pmu for pmu in Catalog(self.events).pmus}

    def names(self):
        return {alias.name: alias for alias in self.pmus()["toy"].names}


class Tables(LinuxTest):
    def setUp(self):
        super().setUp()
        self.write(LINUX, TABLE)

    def test_a_fault_names_its_file_and_key(self):
        for name, old, new, expected in FAULTS:
            original = (self.folder / name).read_text()
            with self.subTest(expected):
                self.assertEqual(original.count(old), 1)
                path = self.write(name, original.replace(old, new))
                status, message = run_main(generate, self.events, self.folder / "output")
                self.assertIn(f"{path}: {expected}", message)
                self.assertEqual(status, 1)
            self.write(name, original)

    def test_a_constraint_is_cut_to_the_counters_that_exist(self):
        [row] = self.pmus()["toy"].linux.constraints
        self.assertEqual((row.first, row.last, row.counters, row.marks),
                         (0x40, 0x41, 1 << 1 | 1 << 17, {"pair"}))

    def test_names_have_their_values_and_perfs_numbers(self):
        names = self.names()
        slots, misses = names["cpu-slots"], names["LLC-load-misses"]
        self.assertEqual((slots.config, slots.scale), ((0x3C, 0x13C), (2, 4)))
        # PERF_TYPE_HW_CACHE; the last level, a read, a miss.
        self.assertEqual((misses.config1, misses.number), (0x11, 3 << 24 | 0x010002))

    def test_the_tables_own_names_win(self):
        names = self.names()
        self.assertEqual((names["cycles"].meaning, names["cpu-cycles"].meaning), ("TICKS",) * 2)
        self.assertFalse(names.keys() & {"ticks", "absent"})

    def test_added_events_come_last_and_are_not_inherited(self):
        self.write(LINUX, TABLE + "DOZES = { code = 0x44 }\n")
        self.write(GLOSSARY, FILES[GLOSSARY] + '[event.DOZES]\nabout = "Short halts."\n')
        events = {name: [(event.name, event.definition.select) for event in pmu.events]
                  for name, pmu in self.pmus().items()}
        own = [("TICKS", 0x3C), ("LOADS", 0x40)]
        self.assertEqual(events, {"toy": [*own, ("NAPS", 0x42), ("DOZES", 0x44)],
                                  "tot": [*own, ("NAPS", 0x41)]})


DATA = {
    "arm_aliases": {},
    "arm_extra_names": {"toy": {"DOZES": "0x44"}},
    "rows": [{
        "pmus": ["toy"],
        "generic": {"cycles": "0x3c"},
        "cache": {"LLC-loads": {"config": "0x1b7", "config1": "0x11"}},
        "aliases": {"tx-start": {"config": "0x1c9"}, "cpu-slots": {"config": "0x3c", "scale": 2}},
        "aliases_smt_off": {"cpu-slots": {"config": "0x3c", "scale": 4}},
        "extra_msrs": [{"code": "0x1b7", "msr": "0x3f1", "valid": "0xff"}],
        "constraints": [{"mask": "0xff", "from": "0x40", "counters": [0], "fixed": []}],
        "precise": {"max": 2, "cycles_become": ["0x108000c0"]},
        "min_period": {"any": 32},
    }],
}


class Importer(LinuxTest):
    def run_import(self, data, *models, status=0):
        source = self.write("linux.json", json.dumps(data))
        got, output = run_main(import_tables, "linux", source, *models, "--events", self.events)
        self.assertEqual(got, status, output)
        return output

    def test_rows_become_tables_and_new_events_need_descriptions(self):
        self.assertIn("needs a description in the glossary toys: DOZES", self.run_import(DATA))
        self.write(GLOSSARY, FILES[GLOSSARY] + '[event.DOZES]\nabout = "Short halts."\n')
        self.assertEqual(self.run_import(DATA), "")
        toy, names = self.pmus()["toy"], self.names()
        self.assertEqual(toy.find("DOZES").definition.select, 0x44)
        self.assertEqual((names["LLC-loads"].config1, names["cpu-slots"].scale), (0x11, (2, 4)))
        self.assertIn("needs_tsx", names["tx-start"].traits)
        linux = toy.linux
        self.assertEqual((linux.precise_max, linux.cycles_become, linux.min_period),
                         (2, [0x108000C0], 32))
        self.assertEqual((linux.constraints[0].counters, linux.msrs[0x1B7][0].valid), (1, 0xFF))

    def test_a_bad_list_is_named_and_writes_nothing(self):
        rows = [
            ({"pmus": []}, "not the list of Linux's drivers"),
            ({"cache": None}, "not the list of Linux's drivers"),
            ({"generic": {"cycles": "3c"}}, "not the list of Linux's drivers"),
            ({"pmus": ["top"]}, "pmus: there is no PMU top"),
            ({"generic": {}}, "names.cycles.config: missing"),
            ({"aliases": {"a = 1\nb": {"config": "0x1"}}}, "does not match"),
            ({"precise": {"most": 2}}, "precise_most: unknown key"),
            ({"extra_msrs": [{"code": "0x1", "msr": "0x1", "valid": "0x1"}]}, "no such route"),
        ]
        for change, expected in rows:
            with self.subTest(change):
                data = copy.deepcopy(DATA)
                data["rows"][0] |= change
                self.assertIn(expected, self.run_import(data, status=1))
                self.assertFalse((self.events / "linux").exists())
        self.assertIn("not the list of Linux's drivers", self.run_import([], status=1))
        self.assertIn("name none", self.run_import(DATA, "toy", status=1))
