"""The generator, on two small models of a real family."""

import os
import subprocess
import sys

from gen.__main__ import main
from tests.cmd.commands import ROOT
from tests.gen.scratch import ScratchTest, run_main

MODEL, DERIVED = "events/toys/toy.toml", "events/toys/tot.toml"
GLOSSARY = "events/glossary/toys.toml"

HEADER = """\
family = "intel_core"
source = "a test"
glossary = "toys"
pmds = "0-1,16-18"
modifiers = ["u", "k"]
classic.type = 1
"""
FILES = {
    MODEL: HEADER + """\
title = "Toy"
aliases = ["plaything"]
cpus = [{ family = "6", models = "1" }]

[portable]
cycles = "TICKS"

[route.side]
claim = "shared"
via = [{ pmc = 17 }]

[event.TICKS]
code = 0x3c
counters = "0-1,17"

[event.LOADS]
code = 0x40
mask.HIT = { umask = 0x01 }
mask.MISS = { umask = 0x02, route = "side" }
""",
    DERIVED: HEADER + """\
title = "Tot"
base = "toy"
without = ["LOADS.MISS"]

[event.NAPS]
code = 0x41
""",
    GLOSSARY: """\
[event.TICKS]
about = "Cycles of the clock."

[event.NAPS]
about = "Halts??/ of the \\"core\\"."

[event.LOADS]
about = "Reads of memory."
mask.HIT = "Reads that hit."
mask.MISS = "Reads that miss."
""",
}

# A file, a text of it, what replaces that, and how the message goes on after the file's name.
FAULTS = [
    (MODEL, 'title = "Toy"', "title = ", "Invalid value (at line 7"),
    (MODEL, 'title = "Toy"', 'titel = "Toy"', "titel: unknown key"),
    (MODEL, 'title = "Toy"', "", "title: missing"),
    (MODEL, 'title = "Toy"', "title = 1", "title: must be of type str"),
    (MODEL, 'title = "Toy"', 'title = "Toy\\n"', "title: 'Toy\\n' does not match"),
    (MODEL, '"intel_core"', '"intel_peel"', "family: there is no"),
    (MODEL, '["plaything"]', '["Play Thing"]', "aliases: 'Play Thing' does not match"),
    (MODEL, '["plaything"]', '["tot"]', "aliases: duplicate name tot"),
    (MODEL, '["plaything"]', "[1]", "aliases: must be a list of str"),
    (MODEL, '["u", "k"]', '["u", "z"]', "modifiers: 'z' is not one of"),
    (MODEL, "classic.type = 1", "classic = 1", "classic: must be a table"),
    (MODEL, 'models = "1"', 'models = "0x10000"', "cpus[0].models: does not fit 16 bits"),
    (MODEL, 'models = "1"', 'models = "one"', "cpus[0].models: not a set"),
    (MODEL, "[portable]", 'general = "0-2"\n[portable]', "general: there is no 2"),
    (MODEL, "0-1,16-18", "0-1,16-18,40", "pmds: no [[pmd]] describes"),
    (MODEL, "[portable]", 'pmcs = "0,16-17"\n[portable]', "pmcs: no PMC controls counter 1"),
    (MODEL, "[portable]", "roles.lbr_select = 30\n[portable]", "roles.lbr_select: there is no"),
    (MODEL, "[portable]", "value_masks.STORES = []\n[portable]", "value_masks.STORES: unknown key"),
    (MODEL, 'cycles = "TICKS"', 'cycles = "LOADS:ALL"', "portable.cycles: there is no event"),
    (MODEL, "pmc = 17", "pmc = 18", "route.side.via[0].pmc: there is no PMC 18"),
    (MODEL, "[{ pmc = 17 }]", "[]", "route.side.via: takes 1 to 4 routes"),
    (MODEL, "code = 0x3c", "code = 0x13c", "event.TICKS.code: 0x13c does not fit 8 bits"),
    (MODEL, "code = 0x3c", "code = -1", "event.TICKS.code: -0x1 does not fit"),
    (MODEL, "code = 0x3c", "code = true", "event.TICKS.code: must be of type int"),
    (MODEL, "code = 0x3c", "cdoe = 0x3c", "event.TICKS.cdoe: unknown key"),
    (MODEL, "code = 0x3c", "", "event.TICKS.code: missing"),
    (MODEL, '"0-1,17"', '"0-2"', "event.TICKS.counters: there is no 2"),
    (MODEL, '"0-1,17"', '"1-0"', "event.TICKS.counters: not a set"),
    (MODEL, '"0-1,17"', '""', "event.TICKS.counters: no counter is left"),
    (MODEL, "[event.TICKS]", '[event."TICK TOCK"]', "event.TICK TOCK: 'TICK TOCK' is not a valid"),
    (MODEL, "[event.TICKS]", "[event.loads]", "event.LOADS: duplicate name LOADS"),
    (MODEL, "mask.HIT", "mask.miss", "event.LOADS.mask.MISS: duplicate name MISS"),
    (MODEL, "umask = 0x01", "umask = 0x100", "event.LOADS.mask.HIT.umask: 0x100 does not fit"),
    (MODEL, "umask = 0x01", 'only = ["B"]', "event.LOADS.mask.HIT.only: 'B' is not one of"),
    (MODEL, 'route = "side"', 'route = "back"', "event.LOADS.mask.MISS.route: 'back' is not"),
    (MODEL, 'route = "side"', 'route = "side", via = 1', "event.LOADS.mask.MISS.via: the event's"),
    (DERIVED, 'base = "toy"', 'base = "top"', "base: 'top' is not one of"),
    (DERIVED, 'base = "toy"', 'base = "tot"', "base: a base cannot have a base"),
    (DERIVED, '"LOADS.MISS"', '"LOADS.ALL"', "without: there is no LOADS.ALL"),
    (DERIVED, "NAPS", "SNOOZES", "glossary: no description, of at most 255 characters, for"),
    (GLOSSARY, "mask.HIT", 'mask.ALL = "Any."\nmask.HIT', "event.LOADS.mask.ALL: no PMU uses"),
    (GLOSSARY, "[event.NAPS]", "[event.ticks]", "event.ticks: described twice"),
    (GLOSSARY, "Cycles of the clock.", "Zyklen \u00fcberall.", "event.TICKS.about: 'Zyklen"),
    ("events/families/intel_core.toml", "counter_width = 40", "counter_width = 400",
     "counter_width: 0x190 does not fit"),
    ("events/families/intel.toml", "{cmask}", "{mask}", "pmc[0].verbose: the register has no"),
    ("events/families/common.toml", "[also]", 'extends = "intel"\n[also]', "extends: the families"),
]


class Generator(ScratchTest):
    def setUp(self):
        super().setUp()
        self.output = self.folder / "output"
        for name, text in FILES.items():
            self.write(name, text)

    def written(self):
        return {path.name: path.read_text() for path in self.output.iterdir()}

    def generate(self, *options):
        self.assertEqual(run_main(main, self.events, self.output, *options), (0, ""))
        return self.written()

    def refusal(self, *options):
        status, message = run_main(main, self.events, self.output, *options)
        self.assertEqual(status, 1)
        self.assertFalse(self.output.exists())
        return message

    def test_a_fault_names_its_file_and_key(self):
        for name, old, new, expected in FAULTS:
            original = (self.folder / name).read_text()
            with self.subTest(expected):
                self.assertIn(old, original)
                path = self.write(name, original.replace(old, new))
                self.assertIn(f"{path}: {expected}", self.refusal())
            self.write(name, original)

    def test_a_mask_without_a_description_is_a_fault(self):
        self.write(GLOSSARY, FILES[GLOSSARY].replace('mask.MISS = "Reads that miss."', ""))
        self.assertRegex(self.refusal(), r"toy\.toml: glossary: no description.* LOADS\.MISS")

    def test_a_description_that_is_too_long_is_a_fault(self):
        self.write(GLOSSARY, FILES[GLOSSARY].replace("the clock", "the clock" * 30))
        self.assertIn("at most 255 characters, for TICKS", self.refusal())

    def test_two_models_of_one_name_are_a_fault(self):
        self.write("events/more/toy.toml", FILES[MODEL])
        self.assertIn("toy.toml: duplicate name toy", self.refusal())

    def test_a_file_that_is_not_utf8_is_a_fault(self):
        (self.folder / MODEL).write_bytes(b"# \xff\n")
        self.assertIn("toy.toml: 'utf-8' codec", self.refusal())

    def test_a_folder_without_models_is_a_fault(self):
        self.events = self.folder / "nowhere"
        self.assertIn("nowhere: there is no table", self.refusal())

    def test_equal_input_gives_equal_bytes(self):
        expected = self.generate()
        for seed in "1", "2":
            subprocess.run([sys.executable, "-B", "-m", "gen", self.events, self.output],
                           cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
            self.assertEqual(self.written(), expected)

    def test_a_bom_and_crlf_change_nothing(self):
        expected = self.generate()
        for path in self.events.glob("*/*.toml"):
            self.write(path, "\ufeff" + path.read_text().replace("\n", "\r\n"))
        self.assertEqual(self.generate(), expected)

    def test_a_description_stays_text_in_c(self):
        self.assertIn(r'"Halts\?\?/ of the \"core\".\0"', self.generate()["tables.c"])

    def test_pmus_are_chosen_by_name_or_alias(self):
        self.assertIn("#define PMU_COUNT 2\n", self.generate()["generated.h"])
        files = self.generate("--pmus", " PlayThing")
        self.assertIn("#define PMU_COUNT 1\n", files["generated.h"])
        self.assertIn("TICKS", files["tables.c"])
        self.assertNotIn("NAPS", files["tables.c"])

    def test_an_unknown_pmu_is_refused(self):
        self.assertIn("--pmus: there is no PMU 'top'", self.refusal("--pmus", "toy,top"))

    def test_a_derived_model_has_its_bases_events_less_those_it_drops(self):
        tables = self.generate("--pmus", "tot")["tables.c"]
        self.assertIn("Reads that hit.", tables)
        self.assertNotIn("Reads that miss.", tables)

    def test_descriptions_can_be_left_out(self):
        tables = self.generate("--without-descriptions")["tables.c"]
        self.assertIn("LOADS", tables)
        self.assertNotIn("Reads", tables)
