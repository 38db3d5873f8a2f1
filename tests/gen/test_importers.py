"""The importers, on small invented files in each vendor's format."""

import difflib
import gzip
import json

from gen.catalog import Catalog
from gen.importers.__main__ import MARKER, main
from tests.cmd.commands import ROOT
from tests.gen.scratch import ScratchTest, run_main


def intel_event(name, code, umask, **columns):
    return {"EventName": name, "EventCode": code, "UMask": umask, "Counter": "0,1,2,3",
            "CounterHTOff": "0,1,2,3,4,5,6,7", "MSRIndex": "0", "MSRValue": "0", "PEBS": "0",
            **columns}


def offcore_event(name, value, msrs="0x1a6, 0x1a7"):
    return intel_event(f"OFFCORE_RESPONSE{name}", "0xB7, 0xBB", "0x01", CounterHTOff="0,1,2,3",
                       MSRIndex=msrs, MSRValue=value)


INTEL_EVENTS = [
    intel_event("INST_RETIRED.ANY", "0x00", "0x01", Counter="Fixed counter 1"),
    intel_event("CPU_CLK_UNHALTED.REF_TSC", "0x00", "0x03", Counter="Fixed counter 2"),
    intel_event("LOADS.HIT", "0XD1", "0x01", PEBS="1"),
    intel_event("LOADS.STALLS", "0xd1", "0x02", Counter="2", CounterHTOff="2", CounterMask="10",
                Invert="1"),
    intel_event("SLOW.LOAD_LATENCY_GT_4", "0xCD", "0x01", MSRIndex="0x3F6", MSRValue="0x4",
                PEBS="2", TakenAlone="1"),
    offcore_event(".READ.ANY", "0x10001 "),
    offcore_event(":request=READ:response=SLOW", "0x20001", msrs="0x1a7"),
]
INTEL_MATRIX = [
    {"MATRIX_REQUEST": "READ", "MATRIX_RESPONSE": "Null", "MATRIX_VALUE": "0x0001 ",
     "MATRIX_REGISTER": "0,1"},
    {"MATRIX_REQUEST": "NULL", "MATRIX_RESPONSE": "FAR", "MATRIX_VALUE": "0x000004",
     "MATRIX_REGISTER": "0"},
]
INTEL_HEADER = """\
family = "intel_modern"
title = "Toy"
general = "0-3"
general_smt_off = "0-7"
pmcs = "0-7,16-19,31"
pmds = "0-7,16-18"
pebs_counters = "0-3"
modifiers = ["u", "k", "c", "i"]
rules = ["vendor_masks", "twins_by_encoding"]
import = { files = ["toy.json"], matrix = "matrix.json", pebs_key = "PEBS" }
route.offcore = { claim = "shared", via = [{ pmc = 19, code = 0x1b7 }, { pmc = 31, code = 0x1bb }] }
route.latency = { claim = "shared", via = [{ pmc = 18 }], codes = [0x1cd], term = "ldlat" }
"""
CORRECTIONS = """\
[[correction]]
pmus = ["toy"]
events = ["LOADS.HIT"]
set = { umask = 0x04, refused = "it counts misses" }
why = "A test."

[[correction]]
pmus = ["toy"]
events = ["*.READ.*"]
clear_extra = 0x20000
why = "A test."

[[correction]]
pmus = ["tot"]
events = ["LOADS.STALLS", "NAPS"]
set = { umask = 0x08 }
why = "A test."
"""
OLD_HEADER = """\
family = "intel_nehalem"
title = "Toy"
source = "a test"
pmcs = "0-3,16-31"
classic.type = 1
import = { vendor = "intel-old", files = ["toy.json.gz"] }
"""


def old_event(name, code, umask, **columns):
    return {"EventName": name, "EventCode": code, "UMask": umask, "Counter": "0,1,2,3",
            "MSRIndex": "0", "MSRValue": "0", "PEBS": "0", "Offcore": "0", **columns}


def old_latency_event(threshold):
    return old_event(f"SLOW.LATENCY_ABOVE_THRESHOLD_{threshold}", "0xB", "0x10", Counter="3",
                     MSRIndex="0x3F6", MSRValue=hex(threshold), PEBS="2")


OLD_EVENTS = [
    old_event("INST_RETIRED.ANY", "0xA", "0x0", Counter="Fixed counter 1"),
    old_event("CLOCK.THREAD", "0x0", "0x0", Counter="Fixed counter 2"),
    old_event("CLOCK.REF", "0x0", "0x0", Counter="Fixed counter 3"),
    old_event("LOADS.HIT", "0x51", "0x1", Counter="0,1"),
    old_latency_event(0),
    old_latency_event(4),
    old_event("FAR.READ.ONE", "0xB7", "0x1", Counter="2", MSRIndex="0x1A6", MSRValue="0x101",
              Offcore="1"),
    old_event("FAR.READ.BOTH", "0xB7, 0xBB", "0x1", MSRIndex="0x1a6,0x1a7", MSRValue="0x201",
              Offcore="1"),
]


class ImporterTest(ScratchTest):
    def install(self, glossary, header):
        self.write(f"events/glossary/{glossary}.toml",
                   '[event.LOADS]\nabout = "Reads."\nmask.HIT = "Hits."\nmask.STALLS = "Waits."\n')
        self.table = self.write("events/toys/toy.toml", header)

    def publish(self, data, name="toy.json"):
        self.write(f"vendor/{name}", json.dumps(data))

    def run_import(self, *models, status=0):
        got, output = run_main(main, self.vendor, self.folder / "vendor", *models,
                               "--events", self.events)
        self.assertEqual(got, status, output)
        return output

    def imported(self, model="toy"):
        """The PMU, and each name's select bits, shared value, counters and shared PMCs."""
        self.run_import()
        [pmu] = Catalog(self.events).load_model(model)
        entries = {event.name: event for event in pmu.events}
        entries |= {f"{e.name}.{mask.name}": mask for e in pmu.events for mask in e.masks}
        return pmu, {
            name: (d.select, d.extra, d.counters,
                   [p.pmc for p in d.placements if p.claim == "shared"])
            for name, d in ((name, entry.definition) for name, entry in entries.items())
        }

    def definition(self, name):
        [pmu] = Catalog(self.events).load_model("toy")
        event, _, mask = name.partition(".")
        return next(e for e in [pmu.find(event), *pmu.find(event).masks]
                    if e.name == (mask or event)).definition

    def assert_has(self, rows, expected):
        self.assertEqual({name: rows.get(name) for name in expected}, expected)


class Intel(ImporterTest):
    vendor = "intel"

    def setUp(self):
        super().setUp()
        self.install("intel", INTEL_HEADER)
        self.publish({"Events": INTEL_MATRIX}, "matrix.json")
        self.publish_events(INTEL_EVENTS)

    def publish_events(self, events, version="1", name="toy.json"):
        self.publish({"Header": {"Version": version}, "Events": events}, name)

    def test_rows_keep_the_vendors_values(self):
        self.assert_has(self.imported()[1], {
            "INST_RETIRED.ANY": (0xC0, 0, 1 << 16 | 0xFF, []),
            "CPU_CLK_UNHALTED.REF_TSC": (0x300, 0, 1 << 18, []),
            "LOADS.HIT": (0x1D1, 0, 0xFF, []),
            "LOADS.STALLS": (0xA8002D1, 0, 0x4, []),
            "SLOW.LOAD_LATENCY_GT_4": (0x1CD, 4, 0xFF, [18]),
            "SLOW.LOAD_LATENCY": (0x1CD, 3, 0xFF, [18]),
            "OFFCORE_RESPONSE.READ.ANY": (0x1B7, 0x10001, 0xF, [19, 31]),
            "OFFCORE_RESPONSE.READ.SLOW": (0x1BB, 0x20001, 0xF, [31]),
            "OFFCORE_RESPONSE.request=READ": (0x1B7, 0x1, 0xF, [19, 31]),
            "OFFCORE_RESPONSE.response=FAR": (0x1B7, 0x40000, 0xF, [19]),
            "UNHALTED_CORE_CYCLES": (0x3C, 0, 1 << 17 | 0xFF, []),
        })

    def test_a_second_run_changes_nothing(self):
        self.assertIn(f"updated {self.table}", self.run_import())
        first = self.table.read_text()
        self.assertTrue(first.startswith(f"{INTEL_HEADER}\n{MARKER}"))
        self.assertNotIn("updated", self.run_import())
        self.assertEqual(self.table.read_text(), first)

    def test_a_bom_and_crlf_change_nothing(self):
        self.run_import()
        expected = self.table.read_text()
        data = self.folder / "vendor/toy.json"
        for path, text in (self.table, INTEL_HEADER), (data, data.read_text() + "\n"):
            self.write(path, "\ufeff" + text.replace("\n", "\r\n"))
        self.run_import()
        self.assertEqual(self.table.read_text(), expected)

    def test_an_update_is_a_small_diff_and_lists_the_new_names(self):
        needed = set(self.run_import().splitlines())
        before = self.table.read_text().splitlines()
        added = intel_event("LOADS.MISS", "0xd1", "0x08", PEBS="1")
        self.publish_events([*INTEL_EVENTS, added], version="2")
        self.assertEqual(set(self.run_import().splitlines()) - needed,
                         {"needs a description in the glossary intel: LOADS.MISS"})
        changes = difflib.ndiff(before, self.table.read_text().splitlines())
        self.assertEqual([line for line in changes if line[0] in "+-"], [
            '- version = "version 1"', '+ version = "version 2"', "+ mask.MISS = { umask = 0x08 }"])

    def test_a_derived_table_lists_only_what_differs(self):
        header = 'base = "toy"\n' + INTEL_HEADER.replace("toy.json", "tot.json")
        derived = self.write("events/toys/tot.toml", header)
        events = [event for event in INTEL_EVENTS if event["EventName"] != "LOADS.HIT"]
        self.publish_events([*events, intel_event("NAPS", "0x41", "0")], name="tot.json")
        self.run_import("toy")
        self.assertNotIn("OFFCORE", derived.read_text())
        self.assert_has(self.imported("tot")[1], {
            "LOADS.HIT": None,
            "LOADS.STALLS": (0xA8002D1, 0, 0x4, []),
            "NAPS": (0x41, 0, 0xFF, []),
        })

    def test_a_grid_of_offcore_events_is_stored_as_parts_and_exceptions(self):
        values = {f".RQ{q}.S{s}": 1 << q | 0x10000 << s for q in range(8) for s in range(8)}
        values[".RQ1.S1"] = 0x77
        del values[".RQ2.S2"]
        self.publish_events([*INTEL_EVENTS[:2], *(offcore_event(name, hex(value))
                                                  for name, value in values.items())])
        rows = self.imported()[1]
        self.assertEqual({name.removeprefix("OFFCORE_RESPONSE"): row[1]
                          for name, row in rows.items() if ".RQ" in name}, values)
        self.assertLess(self.table.read_text().count("RQ"), 12)

    def test_bad_data_is_named_and_leaves_the_table_alone(self):
        rows = [
            (intel_event("ODD", "0x1zz", "0"), "toy.json: ODD: invalid literal"),
            (intel_event("ODD", "0x100", "0"), "event.ODD.code: 0x100 does not fit"),
            (intel_event("ODD", "1", "0", MSRIndex="0x3f7"), "ODD: no [route] has the code"),
            (intel_event("ODD", "1", "0", CounterHTOff="4"), "ODD: Counter is not the part"),
            (offcore_event(".A.B", "1", msrs="0x1a8"), "does not have the MSRs 0x1a8"),
            (intel_event("LOADS.HIT", "1", "0"), "LOADS.HIT: listed twice, differently"),
            (intel_event("ODD", 1, "0"), "not intel's data for toy"),
            ({}, "not intel's data for toy"),
        ]
        for event, expected in rows:
            with self.subTest(expected):
                self.publish_events([*INTEL_EVENTS, event])
                self.assertIn(expected, self.run_import(status=1))
                self.assertEqual(self.table.read_text(), INTEL_HEADER)

    def test_errata_are_kept(self):
        self.publish_events([*INTEL_EVENTS, intel_event("ODD", "1", "0", Errata="HSD29,HSM30"),
                             intel_event("EVEN", "2", "0", Errata="null")])
        self.run_import()
        self.assertEqual([self.definition(name).errata for name in ("ODD", "EVEN", "LOADS.HIT")],
                         ["HSD29, HSM30", "", ""])

    def test_corrections_outlast_an_import_and_touch_only_their_pmus(self):
        self.write("events/corrections/intel.toml", CORRECTIONS)
        self.assert_has(self.imported()[1], {
            "LOADS.HIT": (0x4D1, 0, 0xFF, []),
            "LOADS.STALLS": (0xA8002D1, 0, 0x4, []),
            "OFFCORE_RESPONSE.READ.ANY": (0x1B7, 0x10001, 0xF, [19, 31]),
            "OFFCORE_RESPONSE.READ.SLOW": (0x1BB, 0x1, 0xF, [31]),
        })
        self.assertEqual(self.definition("LOADS.HIT").refusal, "it counts misses")
        self.assertNotIn("updated", self.run_import())

    def test_a_bad_correction_is_named_and_leaves_the_table_alone(self):
        rows = [
            ('"LOADS.HIT"', '"LOADS.GONE"', "intel.toml: correction[0].events: toy has no LOADS.G"),
            ('why = "A test."', "", "intel.toml: correction[0].why: missing"),
            ("set =", "sets =", "intel.toml: correction[0].sets: unknown key"),
            ("umask = 0x04", "umsak = 4", "mask.HIT.umsak: unknown key"),
            ('"*.READ.*"', '"LOADS.*"', "correction[1].clear_extra: LOADS.HIT has no extra value"),
        ]
        for old, new, expected in rows:
            with self.subTest(expected):
                self.write("events/corrections/intel.toml", CORRECTIONS.replace(old, new))
                self.assertIn(expected, self.run_import(status=1))
                self.assertEqual(self.table.read_text(), INTEL_HEADER)

    def test_missing_input_is_named(self):
        self.assertIn("top: no such table", self.run_import("top", status=1))
        (self.folder / "vendor/toy.json").unlink()
        self.assertIn("toy.json: [Errno 2]", self.run_import(status=1))
        self.events = ROOT / "nowhere"
        self.assertIn("nowhere: there is no table", self.run_import(status=1))


class OldIntel(ImporterTest):
    vendor = "intel-old"

    def setUp(self):
        super().setUp()
        self.install("nehalem", OLD_HEADER)
        self.data = self.write("vendor/toy.json.gz", "")
        self.publish_events(OLD_EVENTS)

    def publish_events(self, events):
        text = json.dumps({"Header": {"Version": "1"}, "Events": events})
        self.data.write_bytes(gzip.compress(text.encode()))

    def test_rows_are_read_by_the_old_conventions(self):
        self.assert_has(self.imported()[1], {
            "INST_RETIRED.ANY": (0xC0, 0, 1 << 16 | 0xF, []),
            "CLOCK.THREAD": (0x3C, 0, 1 << 17 | 0xF, []),
            "CLOCK.REF": (0x300, 0, 1 << 18, []),
            "LOADS.HIT": (0x151, 0, 0x3, []),
            "SLOW.LATENCY_ABOVE_THRESHOLD_4": (0x100B, 4, 0x8, [18]),
            "SLOW.LATENCY_ABOVE_THRESHOLD": (0x100B, 3, 0x8, [18]),
            "FAR.READ.ONE": (0x1B7, 0x101, 0xF, [19]),
            "FAR.READ.BOTH": (0x1B7, 0x201, 0xF, [19]),
        })
        self.assertIn("cannot be 0", self.definition("SLOW.LATENCY_ABOVE_THRESHOLD_0").refusal)
        self.assertFalse(self.definition("SLOW.LATENCY_ABOVE_THRESHOLD_4").refusal)
        self.assertNotIn("updated", self.run_import())

    def test_a_route_with_both_msrs_serves_the_rows_that_list_both(self):
        self.table.write_text(OLD_HEADER + 'route.both = { claim = "shared", via = ['
                              "{ pmc = 19, code = 0x1b7 }, { pmc = 31, code = 0x1bb }] }\n")
        self.assert_has(self.imported()[1], {"FAR.READ.ONE": (0x1B7, 0x101, 0xF, [19]),
                                             "FAR.READ.BOTH": (0x1B7, 0x201, 0xF, [19, 31])})

    def supplement(self, events, settings=""):
        """Make the table a hand-kept one with these events, and give it a supplement."""
        header = "".join(line for line in OLD_HEADER.splitlines(True) if "import" not in line)
        self.table.write_text(header + events)
        return self.write(f"events/supplements/{self.table.name}",
                          f'[import]\nsource = "Intel"\nfiles = ["toy.json.gz"]\n{settings}')

    def test_a_supplement_holds_only_what_the_table_lacks_or_has_otherwise(self):
        self.publish_events([old_event(f"LOADS.{name}", "0x51", umask) for name, umask in
                             [("A", "0x1"), ("B", "0x82"), ("C", "0x4"), ("ODD", "0x1")]])
        path = self.supplement("[event.LOADS]\ncode = 0x51\nmask.B.umask = 2\nmask.A.umask = 1\n",
                               'skip = ["LOADS.ODD"]\n')
        self.run_import()
        self.assertEqual([line for line in path.read_text().splitlines() if "mask." in line],
                         ["mask.B = { umask = 0x82 }", "mask.C = { umask = 0x04 }"])
        self.assertNotIn("updated", self.run_import())
        [pmu] = Catalog(self.events).load_model(self.table.stem)
        self.assertEqual([[(mask.name, mask.definition.select) for mask in event.masks]
                          for event in pmu.events + pmu.kept_events],
                         [[("B", 0x8251), ("A", 0x151), ("C", 0x451)],
                          [("B", 0x251), ("A", 0x151)]])

    def test_a_supplement_that_does_not_fit_is_named(self):
        self.supplement("[event.LOADS]\ncode = 0x51\n")
        self.assertIn("LOADS: only masks can be added", self.run_import(status=1))
        self.supplement("", 'skip = ["LOADS.GONE"]\n')
        self.assertIn("import.skip: there is no LOADS.GONE", self.run_import(status=1))

    def test_a_fixed_counter_0_is_a_fault(self):
        self.publish_events([old_event("ODD", "0", "0", Counter="Fixed counter 0")])
        self.assertIn("ODD: there is no fixed counter 0", self.run_import(status=1))

    def test_a_damaged_archive_is_named(self):
        whole = self.data.read_bytes()
        for damaged in b"{}", whole[:40], whole[:10] + b"\xff" * 40:
            with self.subTest(damaged):
                self.data.write_bytes(damaged)
                self.assertIn("toy.json.gz: ", self.run_import(status=1))


class Amd(ImporterTest):
    vendor = "amd"

    def test_core_events_are_kept_and_flops_get_a_merge_pair(self):
        self.install("zen", 'family = "amd_zen"\ntitle = "Toy"\nsource = "a test"\n'
                            'import.files = ["toy.json"]\n')
        self.publish([
            {"EventName": "ticks", "EventCode": "0x76"},
            {"EventName": "tags.all", "EventCode": "0x18e", "UMask": "0x1f"},
            {"EventName": "flops.add", "EventCode": "0x03", "UMask": "0x01"},
            {"EventName": "l3_reads", "EventCode": "0x04", "Unit": "L3PMC"},
            {"MetricName": "ipc"},
        ])
        pmu, rows = self.imported()
        self.assert_has(rows, {"tags.all": (0x100001F8E, 0, 0x3F, []), "l3_reads": None,
                               "flops.add": (0x103, 0, 0x15, [])})
        self.assertEqual((pmu.portable["cycles"], pmu.portable["branches"]), ("ticks", "rc2"))
        self.assertNotIn("updated", self.run_import())


class Arm(ImporterTest):
    vendor = "arm"

    def test_named_events_are_kept_and_chain_takes_odd_counters(self):
        self.install("arm", 'family = "arm"\ntitle = "Toy"\ncounter_width = 32\n'
                            'import.files = ["toy.json"]\n')
        self.publish({"events": [{"name": "PC_WRITES", "code": 12}, {"name": "CHAIN", "code": 30},
                                 {"code": 200}, {"code": 201}, {"name": "NO_CODE"}]})
        pmu, rows = self.imported()
        self.assertEqual(rows, {"PC_WRITES": (12, 0, 0x7FFFFFFF, []),
                                "CHAIN": (30, 0, 0x2AAAAAAA, [])})
        listed = [(rule.first, rule.last) for rule in pmu.hardware.code_rules if rule.listed]
        self.assertEqual(listed, [(200, 201)])
        self.assertEqual(pmu.portable["branches"], "PC_WRITES")
        self.assertNotIn("cycles", pmu.portable)
        self.assertNotIn("updated", self.run_import())


class Lists(ImporterTest):
    vendor = "lists"
    HEADER = """\
family = "riscv"
title = "Toy"
general = "3-6"
twins = { 0 = 0x10 }
import.files = ["toy.json", "more.json"]
"""

    def setUp(self):
        super().setUp()
        self.install("riscv", self.HEADER)
        self.publish({"events": [{"name": "FW_TICK", "code": "0x8000000000000005"}]}, "more.json")
        self.publish({"events": [
            {"name": "LOADS", "code": "0x123456789a", "erratum": "E1"},
            {"name": "STORES", "code": "0x2", "counters": [4, 6]},
        ]})

    def test_rows_keep_their_codes_and_counters(self):
        self.assertEqual(self.imported()[1], {
            "LOADS": (0x123456789A, 0, 0xFFFFFFF8, []),
            "STORES": (0x2, 0, 0x50, []),
            "FW_TICK": (0x8000000000000005, 0, 0, []),
            "cycles": (0x10, 0, 0xFFFFFFF9, []),
            "instructions": (0, 0, 0x4, []),
        })
        self.assertIn('errata = "E1"', self.table.read_text())

    def test_a_column_and_a_missing_twin_bring_further_keys(self):
        self.run_import()
        marks = {"by_firmware", "unfiltered", "generic"}
        self.assertEqual(
            [marks & self.definition(name).flags
             for name in ("LOADS", "FW_TICK", "cycles", "instructions")],
            [set(), {"by_firmware", "unfiltered"}, {"generic"}, {"generic", "unfiltered"}])

    def test_a_second_run_changes_nothing(self):
        self.assertIn("updated", self.run_import())
        self.assertNotIn("updated", self.run_import())

    def test_a_bad_list_is_named_and_writes_nothing(self):
        for events, expected in [
            ([{"name": "LOADS"}], "not lists's data for toy"),
            ([{"name": "LOADS", "code": "many"}], "not lists's data for toy"),
            ([{"name": "LOADS", "code": "0x1", "counters": [1]}], "counters: there is no 1"),
            ([{"name": "FW_TICK", "code": "0x1"}], "FW_TICK: listed twice, differently"),
        ]:
            with self.subTest(expected):
                self.publish({"events": events})
                self.assertIn(expected, self.run_import(status=1))
                self.assertEqual(self.table.read_text(), self.HEADER)
