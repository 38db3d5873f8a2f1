"""The generator, on two small models of a real family."""

import os
import shlex
import shutil
import subprocess
import sys
from functools import partial

from gen.__main__ import main
from gen.background import in_background
from gen.catalog import Catalog, load_files
from gen.source import TableError
from tests.cmd.commands import ROOT
from tests.gen.scratch import ScratchTest, run_main

MODEL, DERIVED = "events/toys/toy.toml", "events/toys/tot.toml"
GLOSSARY, MODIFIERS = "events/glossary/toys.toml", "events/syntax/modifiers.toml"
TABLES = "build/gen/tables.c"

PRINT_DESCRIPTIONS = """
#include "tables.c"
#include <stdio.h>

int main(void)
{
    char text[MAX_DESCRIPTION + 1];

    for (unsigned i = 0; i < COUNT_OF(pfmx_descriptions); i++) {
        pfmx_spell_description(i, text);
        puts(text);
    }
}
"""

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
    (MODEL, 'models = "1"', 'id = "0x4e*"', "cpus[0].id: goes with just the vendors"),
    (MODEL, 'models = "1"', 'id = "0x[4e"', "cpus[0].id: "),
    (MODEL, 'models = "1"', 'models = "one"', "cpus[0].models: not a set"),
    (MODEL, "[portable]", 'general = "0-2"\n[portable]', "general: there is no 2"),
    (MODEL, "0-1,16-18", "0-1,16-18,40", "pmds: no [[pmd]] describes"),
    (MODEL, "[portable]", 'pmcs = "0,16-17"\n[portable]', "pmcs: no PMC controls counter 1"),
    (MODEL, "[portable]", "roles.ibs_fetch = 30\n[portable]", "roles.ibs_fetch: there is no"),
    (MODEL, "[portable]", "value_masks.STORES = []\n[portable]", "value_masks.STORES: unknown key"),
    (MODEL, 'cycles = "TICKS"', 'cycles = "LOADS:ALL"', "portable.cycles: there is no event"),
    (MODEL, "pmc = 17", "pmc = 18", "route.side.via[0].pmc: there is no PMC 18"),
    (MODEL, "[{ pmc = 17 }]", "[]", "route.side.via: takes 1 to 16 placements"),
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
    (MODEL, "{ pmc = 17 }", '{ pmc = 17, valid = "64" }', "route.side.via[0].valid: there is no"),
    (MODEL, "via = [", 'term = "rsp"\nvia = [', "route.side.term: 'rsp' is not one of"),
    (MODEL, "umask = 0x01", "alone = 1", "event.LOADS.mask.HIT.alone: must be of type bool"),
    (MODEL, "umask = 0x01", "choice = 1", "event.LOADS.mask.HIT.choice: must be of type str"),
    (MODEL, "umask = 0x01", "refused = true", "event.LOADS.mask.HIT.refused: must be of type str"),
    (MODEL, "umask = 0x01", 'fills = ["tea"]', "event.LOADS.mask.HIT.fills: 'tea' is not one of"),
    (MODEL, "umask = 0x01", 'gives = ["tag"]', "event.LOADS.mask.HIT.gives: 'tag' is not one of"),
    (MODEL, "umask = 0x01", 'wants = ["tag"]', "event.LOADS.mask.HIT.wants: 'tag' is not one of"),
    (MODEL, "umask = 0x01", "replay = true", "event.LOADS.mask.HIT.replay: unknown key"),
    *((MODEL, "[portable]", f"{line}\n[portable]", expected) for line, expected in [
        ('by_code = [{ counters = "0" }]', "by_code[0].codes: missing"),
        ('by_code = [{ codes = "0x100" }]', "by_code[0].codes: 0x100 does not fit 8 bits"),
        ('by_code = [{ low_bytes = "2-1" }]', "by_code[0].low_bytes: not a set"),
        ("by_code = [{ configs = [0x10000] }]", "by_code[0].configs: 0x10000 is not an event"),
        ('by_code = [{ codes = "1", leeky = true }]', "by_code[0].leeky: unknown key"),
        ("marker.tag = {}", "marker.tag.given_by: missing"),
        ('marker.tag = { given_by = "X", counters = "5" }', "marker.tag.counters: there is no 5"),
        ("\n".join(f'marker.m{n}.given_by = "X"' for n in range(11)), "marker.m10: a PMU takes"),
        ("qualifiers.STORES = {}", "qualifiers.STORES: unknown key"),
        ("qualifiers.LOADS = { bits = 0x100, default = 1 }", "qualifiers.LOADS.bits: 0x100 does"),
        ("latency_helper = 0x10000", "latency_helper: 0x10000 does not fit 16 bits"),
        ('paired_bits = "64"', "paired_bits: there is no 64"),
        ('pdist_counters = "5"', "pdist_counters: there is no 5"),
        ('fixed_smt_off = "19"', "fixed_smt_off: there is no 19"),
        ('family_rules = ["none"]', "family_rules: 'none' is not one of"),
        ('space = "pci"', "space: 'pci' is not one of"),
        ('output_order = "2-1"', "output_order: not a set"),
        ('processors.Toybox = "GenuineIntel-6-1"', "processors.Toybox: a name has a letter"),
        ('processors.toybox = "GenuineIntel-6-2"', "processors.toybox: is not the id"),
        ('processors.toybox = "AuthenticAMD-6-1"', "processors.toybox: is not the id"),
        ('processors.toybox = "GenuineIntel-6-1-0"', "processors.toybox: is not the id"),
        ('processors.tot = "GenuineIntel-6-1"', "processors: duplicate name tot"),
        ('processors.plaything = "GenuineIntel-6-1"', "processors: duplicate name plaything"),
        ('sampling.write = "alias"', "sampling.write: unknown key"),
        ('sampling.writes = "wide"', "sampling.writes: 'wide' is not one of"),
        ("sampling.least = 256", "sampling.least: 0x100 does not fit 8 bits"),
        ('sampling.pebs = "loose"', "sampling.pebs: 'loose' is not one of"),
        ('sampling.branches = "oak"', "sampling.branches: 'oak' is not one of"),
        ("sampling.latency_codes = [1, 2, 3]", "sampling.latency_codes: "),
        ('sampling.overflow = [{ name = "A" }]', "sampling.overflow: takes the status register"),
        ('sampling.stops = [{ name = "A", bits = 1 }]', "sampling.stops[0].bits: unknown key"),
        *((f'sampling.branches = "oak"\nsampling.branch_kinds.oak = {{ {keys} }}',
           f"sampling.branch_kinds.oak.{fault}") for keys, fault in [
            ("rings = 1", "rings: unknown key"),
            ('records = "32,34"', "records: must have no gaps"),
            ('records = "32"', "records: no [[pmd]] describes number 32"),
        ]),
        ("topdown.feilds = 4", "topdown.feilds: unknown key"),
        ("modifier_least.z = 1", "modifier_least.z: unknown key"),
        ('modifier_fields.z = "usr"', "modifier_fields.z: unknown key"),
        ('modifier_fields.u = "user"', "modifier_fields.u: 'user' is not one of"),
    ]),
    *((MODEL, "[{ pmc = 17 }]", f"[{placements}]", f"route.side{expected}")
      for placements, expected in [
        ("{ pmc = 17 }," * 17, ".via: takes 1 to 16 placements"),
        ('{ pmc = 17, counters = "0", takes = "0" }', ".via[0].takes: must be one counter"),
        ('{ pmc = 17, counters = "0", takes = "1-2" }', ".via[0].takes: must be one counter"),
        ('{ pmc = 17, takes = "1" }', ".via[0].takes: must be one counter"),
        ('{ pmc = 17, claim = "needs" }', ": nothing selects in PMC 17"),
        ('{ pmc = 17, claim = "selects", counters = "0-1" }', ": PMC 17 must select on its own"),
        ('{ pmc = 17, claim = "selects", counters = "0" },'
         '{ pmc = 17, claim = "selects", counters = "1" }', ": PMC 17 must select on its own"),
        ('{ pmc = 16, claim = "selects", counters = "0" },'
         '{ pmc = 17, claim = "selects", counters = "0" }', ": PMC 17 must select on its own"),
    ]),
    *((MODIFIERS, 'names = ["occ"]', keys, f"modifier.reset_occupancy.{expected}")
      for keys, expected in [
        ("", "names: missing"),
        ('names = ["occ"], bits = 1', "bits: unknown key"),
        ('names = ["occ"], letter = "oc"', "letter: 'oc' does not match"),
        ('names = ["occ"], glued = "o1"', "glued: 'o1' does not match"),
        ('names = ["occ"], implied = "often"', "implied: 'often' is not one of"),
        ('names = ["occ"], width = 65', "most: 0x1ffffffffffffffff does not fit 64 bits"),
    ]),
    (MODIFIERS, "[modifier]", "[modifier]" + "".join(f'\nm{n}.names = ["m{n}"]' for n in range(64)),
     "modifier: takes at most 63 rows"),
    (DERIVED, 'base = "toy"', 'base = "top"', "base: 'top' is not one of"),
    (DERIVED, 'base = "toy"', 'base = "tot"', "base: a base cannot have a base"),
    (DERIVED, '"LOADS.MISS"', '"LOADS.ALL"', "without: there is no LOADS.ALL"),
    (DERIVED, "NAPS", "SNOOZES", "glossary: no description, of at most 255 characters, for"),
    (GLOSSARY, "mask.HIT", 'mask.ALL = "Any."\nmask.HIT', "event.LOADS.mask.ALL: no PMU uses"),
    (GLOSSARY, "[event.NAPS]", "[event.ticks]", "event.ticks.about: described twice"),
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

    def descriptions(self, *options):
        """As the library spells them out."""
        self.generate(*options)
        program = self.folder / "descriptions"
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-std=c11", "-Iinclude", "-Isrc",
                        f"-I{self.output}", "-o", program, "src/base/description.c", "-xc", "-"],
                       input=PRINT_DESCRIPTIONS, text=True, cwd=ROOT, check=True)
        return subprocess.check_output([program], text=True).splitlines()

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

    def test_a_family_must_name_its_address_space(self):
        family = self.events / "families/intel.toml"
        family.write_text(family.read_text().replace('space = "msr"', ""))
        self.assertIn("space: missing", self.refusal())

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

    def leave_editor_files(self):
        for folder in "toys", "glossary", "families":
            (self.events / folder / ".#toys.toml").symlink_to("someone@somewhere.1")
            (self.events / folder / "._toys.toml").write_bytes(b"\0\5\26\7\xff")
        self.write("events/.trash/toy.toml", FILES[MODEL])

    def test_hidden_files_change_nothing(self):
        expected = self.generate()
        self.leave_editor_files()
        self.assertEqual(self.generate(), expected)

    def make(self, *arguments):
        if not (self.folder / "configure").exists():
            for name in "Makefile", "examples", "gen", "include", "packaging", "src", "tests":
                (self.folder / name).symlink_to(ROOT / name)
            shutil.copy(ROOT / "configure", self.folder)
        return subprocess.run(["make", *arguments, f"PYTHON={sys.executable}"], text=True,
                              cwd=self.folder, env={"PATH": os.environ["PATH"]},
                              capture_output=True)

    def test_make_passes_over_hidden_files(self):
        expected = self.generate()["tables.c"]
        self.leave_editor_files()
        made = self.make(TABLES)
        self.assertEqual((made.returncode, made.stderr), (0, ""))
        self.assertEqual((self.folder / TABLES).read_text(), expected)

    def test_make_follows_a_table_whatever_its_date_and_leaves_the_header_alone(self):
        self.make(TABLES)
        header = self.folder / "build/gen/generated.h"
        date = header.stat().st_mtime_ns
        os.utime(self.write(MODEL, FILES[MODEL].replace("0x40", "0x42")), (0, 0))
        self.assertEqual(self.make(TABLES).stdout, "  GEN build/gen\n")
        self.assertEqual((self.folder / TABLES).read_text(), self.generate()["tables.c"])
        self.assertEqual(header.stat().st_mtime_ns, date)

    def test_make_without_the_drop_in_leaves_none_of_its_old_tables(self):
        old = self.write("build/gen/pfm4_tables.c", "")
        self.assertIn("--without-drop-in", self.make(TABLES, "PERF_EVENT=no", "V=1").stderr)
        self.assertFalse(old.exists())
        self.assertNotIn("GEN", self.make(TABLES, "PERF_EVENT=no").stdout)

    def test_make_never_takes_old_tables_for_those_of_a_faulty_file(self):
        self.make(TABLES)
        self.write(MODEL, FILES[MODEL].replace("0x40", "0x140"))
        for made in self.make(TABLES), self.make(TABLES):
            self.assertNotEqual(made.returncode, 0)
            self.assertIn("toy.toml: event.LOADS.code: 0x140 does not fit", made.stderr)

    def test_make_refuses_a_build_folder_that_it_cannot_name(self):
        for folder in "my events", "events ", "event*", "a;b", "a:b", "":
            with self.subTest(folder):
                made = self.make("clean", f"BUILD={folder}")
                self.assertIn("name one folder, without spaces", made.stderr)
                self.assertTrue(self.events.exists())

    def test_a_fault_in_the_second_process_is_reported(self):
        def faulty():
            raise TableError("toy.toml: ids: too many")

        with in_background(faulty, "fork") as wait:
            self.assertRaisesRegex(TableError, "toy.toml: ids: too many", wait)

    def test_files_are_read_ahead_where_there_is_no_fork(self):
        path = self.write("own.toml", "code = 60")
        with in_background(partial(load_files, [path]), "spawn") as wait:
            self.assertEqual(wait()[path].values, {"code": 60})

    def test_another_glossary_file_may_add_masks_but_not_repeat_them(self):
        expected = self.generate()
        miss = 'mask.MISS = "Reads that miss."'
        self.write("events/glossary/toys.more.toml", f"[event.LOADS]\n{miss}")
        self.assertIn("event.LOADS.mask.MISS: described twice",
                      run_main(main, self.events, self.output)[1])
        self.write(GLOSSARY, FILES[GLOSSARY].replace(miss, ""))
        self.assertEqual(self.generate(), expected)

    def test_a_dotted_mask_takes_the_description_of_its_other_spelling(self):
        self.write(MODEL, FILES[MODEL].replace("mask.HIT", 'mask."HIT.NEAR"'))
        self.write(GLOSSARY, FILES[GLOSSARY].replace("mask.HIT", "mask.HIT_NEAR"))
        self.assertIn("Reads that hit.", self.descriptions())

    def test_a_description_stays_text_in_c(self):
        self.assertIn('Halts??/ of the "core".', self.descriptions())

    def test_pmus_are_chosen_by_name_or_alias(self):
        self.assertIn("#define PMU_COUNT 2\n", self.generate()["generated.h"])
        files = self.generate("--pmus", " PlayThing")
        self.assertIn("#define PMU_COUNT 1\n", files["generated.h"])
        self.assertIn("TICKS", files["tables.c"])
        self.assertNotIn("NAPS", files["tables.c"])

    def test_an_unknown_pmu_is_refused(self):
        self.assertIn("--pmus: there is no PMU 'top'", self.refusal("--pmus", "toy,top"))

    def test_a_derived_model_has_its_bases_events_less_those_it_drops(self):
        descriptions = self.descriptions("--pmus", "tot")
        self.assertIn("Reads that hit.", descriptions)
        self.assertNotIn("Reads that miss.", descriptions)

    def test_descriptions_can_be_left_out(self):
        self.assertEqual(self.descriptions("--without-descriptions"), [""])
        self.assertIn("LOADS", self.written()["tables.c"])

    def test_descriptions_come_back_as_they_were_written(self):
        texts = ["Two  spaces, a stop . and a space at the end ", "Dots...", "?", "x" * 254 + "."]
        # So many words that some need numbers of two bytes.
        texts += [" ".join(f"w{line}{n}" for n in range(30)) + ":" for line in range(10, 30)]
        self.write(MODEL, FILES[MODEL] + "".join(
            f"\n[event.E{n}]\ncode = {0x80 + n}" for n in range(len(texts))))
        self.write("events/glossary/toys.more.toml", "".join(
            f'[event.E{n}]\nabout = "{text}"\n' for n, text in enumerate(texts)))
        self.assertEqual(set(texts) - set(self.descriptions()), set())


class Keys(ScratchTest):
    """What the keys of a table make of the masks of one event, whose code is 0x40."""

    def load(self, masks, header=""):
        lines = "".join(f"mask.{name} = {{ {keys} }}\n" for name, keys in masks.items())
        self.write(MODEL, f'{HEADER}title = "Toy"\n{header}\n[event.E]\ncode = 0x40\n{lines}')
        [self.pmu] = Catalog(self.events).load_model("toy")
        return {mask.name: mask.definition for mask in self.pmu.events[0].masks}

    def test_a_mask_is_flags_if_each_of_its_bits_is_a_mask(self):
        masks = self.load({"A": "umask = 1", "B": "umask = 2", "AB": "umask = 3",
                           "ODD": "umask = 5", "NONE": "umask = 0", "ANY": "umask = 8",
                           "SLOW": "umask = 3, cmask = 1"})
        self.assertEqual([name for name in masks if "union_of_flags" in masks[name].flags],
                         ["A", "B", "AB"])

    def test_alone_and_choice_mark_their_masks(self):
        masks = self.load({"A": "alone = true", "B": 'choice = "side"'})
        self.assertEqual([("alone" in d.flags, d.choice) for d in masks.values()],
                         [(True, ""), (False, "side")])

    def test_a_gap_is_filled_only_where_the_mask_leaves_it_open(self):
        masks = self.load({"OPEN": 'umask = 0x10, fills = ["mesi"]',
                           "SET": 'umask = 0x02, fills = ["mesi"]'})
        self.assertEqual([(d.select, d.defaulted, d.closed) for d in masks.values()],
                         [(0x1F40, 0xF00, 0), (0x240, 0, 0xF00)])

    def test_a_qualifier_alone_takes_the_default(self):
        masks = self.load({"ADD": "umask = 0x01", "WIDE": "umask = 0xa0"},
                          "qualifiers.E = { bits = 0xe0, default = 0x0f }")
        self.assertEqual([(d.select, d.defaulted, bool(d.choice)) for d in masks.values()],
                         [(0x140, 0, False), (0xAF40, 0xF00, True)])

    def test_only_refused_makes_a_mask_unsupported(self):
        masks = self.load({"A": 'refused = "no"', "B": 'linux_refused = "not there"'})
        self.assertEqual([("unsupported" in d.flags, d.refusal, d.linux_refusal)
                          for d in masks.values()], [(True, "no", ""), (False, "", "not there")])

    def test_a_rule_by_code_reaches_listed_events_only_if_it_says_so(self):
        masks = self.load({"A": "umask = 1", "B": "umask = 2"}, """by_code = [
            { configs = [0x0140], counters = "1", leaky = true, listed_too = true },
            { codes = "0x40-0x41", counters = "0" }]""")
        self.assertEqual([(d.counters, "leaky" in d.flags) for d in masks.values()],
                         [(0x2, True), (0x3, False)])
        self.assertEqual([self.pmu.hardware.limit_of(config) for config in (0x140, 0x941, 0x42)],
                         [0x2, 0x1, 0x3])

    def test_markers_are_numbered_in_order(self):
        masks = self.load({"A": 'gives = ["two"]', "B": 'wants = ["one", "two"]'},
                          'marker = { one.given_by = "X", two.given_by = "A" }')
        self.assertEqual([(d.gives, d.wants) for d in masks.values()], [(2, 0), (0, 3)])

    def test_a_value_outside_the_valid_bits_is_a_fault(self):
        route = 'route.side = { claim = "shared", via = [{ pmc = 17, valid = "0-3" }] }'
        self.assertEqual(self.load({"A": 'route = "side", extra = 0xf'}, route)["A"].extra, 0xF)
        with self.assertRaisesRegex(TableError, r"mask\.A\.extra: PMC 17 lacks 0x10"):
            self.load({"A": 'route = "side", extra = 0x1f'}, route)

    def test_load_latency_leaves_a_counter_to_its_helper(self):
        mask = {"A": "taken_alone = true, load_latency = true"}
        for header, blocked in ("", [0x3]), ("latency_helper = 0x8203", [0x2, 0x1]):
            with self.subTest(header):
                self.assertEqual([r.blocks for r in self.load(mask, header)["A"].placements],
                                 blocked)

    def test_a_placement_may_take_a_second_counter(self):
        masks = self.load({"A": 'route = "pair"'},
                          'route.pair.via = [{ counters = "0", takes = "1" }]')
        self.assertEqual([(p.counters, p.takes, p.blocks) for p in masks["A"].placements],
                         [(0x1, 0x2, 0)])

    def test_a_placement_needs_the_counter_that_selects(self):
        self.load({"A": ""}, """route.set.via = [{ pmc = 17, claim = "selects", counters = "1" },
                                                 { pmc = 17, claim = "needs", counters = "0" }]""")
        self.assertEqual([p.needs for p in self.pmu.hardware.routes["set"].placements], [0, 0x2])

    def test_a_route_brings_its_term(self):
        terms = {"frontend", "offcore_rsp"}
        self.load({"A": ""})
        self.assertEqual(terms & set(self.pmu.hardware.settings), set())
        self.load({"A": ""},
                  'route.side = { claim = "shared", term = "frontend", via = [{ pmc = 17 }] }')
        self.assertEqual(terms & set(self.pmu.hardware.settings), {"frontend"})

    def test_a_new_modifier_is_a_row_and_takes_the_range_of_its_field(self):
        rows = (self.folder / MODIFIERS).read_text()
        self.write(MODIFIERS, rows + '[modifier.depth]\nnames = ["depth"]\nwidth = 16\n')
        self.write(MODEL, HEADER.replace('"k"]', '"k", "depth"]') + 'title = "Toy"\n'
                   'modifier_fields.depth = "cmask"\nmodifier_least.depth = 2\nevent.E.code = 1\n')
        depth = Catalog(self.events).load_model("toy")[0].hardware.settings["depth"]
        self.assertEqual((depth.bits, depth.least, depth.most), (0xFF << 24, 2, 255))

    def test_pdist_counters_narrow_precise_level_3(self):
        masks = self.load({"A": "pebs = true"}, 'pebs_counters = "0-1"\npdist_counters = "0"')
        self.assertEqual(dict(masks["A"].details), {"intel.precise": 0x3, "intel.distributed": 0x1})

    def test_fixed_counters_may_depend_on_smt(self):
        masks = self.load({"A": 'counters = "0,18", fixed_if_present = true'},
                          'fixed = "16-17"\nfixed_smt_off = "16-18"')
        self.assertEqual((self.pmu.hardware.fixed, self.pmu.hardware.fixed_max), (0x30000, 0x70000))
        self.assertIn("fixed_if_present", masks["A"].flags)

    def test_a_models_rules_add_to_the_family_rules(self):
        self.load({"A": ""}, 'rules = ["vendor_masks"]')
        self.assertEqual(self.pmu.hardware.rules, ["pasted_selects", "vendor_masks"])

    def test_netburst_has_keys_of_its_own(self):
        self.write(MODEL, 'family = "netburst"\ntitle = "Toy"\nsource = "a test"\n'
                          'glossary = "toys"\nclassic.type = 1\n'
                          'event.E = { code = 1, replay = true, early_counters = "0-1" }\n')
        [event] = Catalog(self.events).load_model("toy")[0].events
        self.assertIn("replay", event.definition.flags)
        self.assertEqual(dict(event.definition.details), {"netburst.early_counters": 0x3})
