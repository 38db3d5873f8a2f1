"""The importer of units outside the cores, on small invented files in the vendors' formats."""

import copy
import json

from gen.catalog import Catalog
from gen.importers.__main__ import main
from tests.gen.scratch import ScratchTest, run_main


def intel_event(name, code, umask, unit="CHA", **columns):
    return {"EventName": name, "Unit": unit, "EventCode": code, "UMask": umask,
            "Counter": "0,1,2,3", **columns}


INTEL_EVENTS = [
    intel_event("UNC_TOR.MISS", "0x35", "0x01", UMaskExt="0xC817FE"),
    intel_event("UNC_TOR.READS", "0x35", "0x21", FILTER_VALUE="0x40433", Counter="0"),
    intel_event("UNC_TOR.OLD", "0x35", "0x00", Deprecated="1", CounterMask="10", EdgeDetect="1"),
    intel_event("UNC_SENT.", "0x51", "0x00"),
    intel_event("UNC_TICKS", "0x00", "0x01", Counter="Fixed"),
    intel_event("UNC_FREE", "0x00", "0x00", CounterType="FREERUN"),
    intel_event("UNC_DATA.PART0", "0x83", "0x04", "IIO", PortMask="0x001", FCMask="0x07",
                UMaskExt="0x00070010"),
]
AMD_EVENTS = [
    {"EventName": "beats", "Unit": "DFPMC", "EventCode": "0x81f", "UMask": "0xbff"},
    {"EventName": "of_the_core", "EventCode": "0x76"},
]
UNIT = {"cpus": ["toy"], "kind": "counters", "boxes": 2, "counters": 4, "access": "msr",
        "registers": "from discovery tables"}
UNITS = [
    UNIT | {"name": "toy_unc_cha", "vendor_unit": "CHA", "data": ["intel.json"],
            "fields": {"event": "0-7", "umask": "8-15,32-57", "edge": "18", "thresh": "24-31"},
            "fixed": {"width": 48},
            "registers": {"control": ["0x10", "0x11", "0x12", "0x13"], "box_stride": "0x20"},
            "filters": [{"fields": {"filter_low": "32-40", "filter_opc0": "41-50"},
                         "used_by": [{"mask": "0xff", "value": "0x35"}]}]},
    UNIT | {"name": "toy_unc_iio", "vendor_unit": "IIO", "data": ["intel.json"],
            "access": "from discovery tables", "counter_limits": {"0x83": [0, 1]},
            "fields": {"event": "0-7", "umask": "8-15", "ch_mask": "36-47", "fc_mask": "48-50"}},
    UNIT | {"name": "toy_unc_df", "vendor_unit": "DFPMC", "data": ["amd.json"],
            "fields": {"event": "0-7,32-37", "umask": "8-15,24-27"}},
    UNIT | {"name": "toy_unc_imc_free_running", "kind": "free_running", "counters": 2, "events": [
        {"config": "0x20ff", "counter": "0x40", "names": ["UNC_MC{box}_READS"],
         "linux_names": ["data_read"], "scale": 0.25, "scale_unit": "MiB"},
        {"config": "0x21ff", "counter": "0x48", "names": ["bytes-out"]}]},
]
# The select value, the filters and the counters of each event.
EXPECTED = {
    "UNC_TOR.MISS": (0xC817FE00000135, 0, 0xF),
    "UNC_TOR.READS": (0x2135, 0x4043300000000, 0x1),
    "UNC_TOR.OLD": (0x0A040035, 0, 0xF),
    "UNC_SENT": (0x51, 0, 0xF),
    "UNC_TICKS": (0xFF, 0, 1 << 16),
    "UNC_DATA.PART0": (0x7001000000483, 0, 0x3),
    "beats": (0x80B00FF1F, 0, 0xF),
    "UNC_MC0_READS": (0x20FF, 0, 0x1),
    "UNC_MC1_READS": (0x20FF, 0, 0x1),
    "data_read": (0x20FF, 0, 0x1),
    "bytes_out": (0x21FF, 0, 0x2),
}


class UncoreImporter(ScratchTest):
    def run_import(self, units=UNITS, intel=INTEL_EVENTS, amd=AMD_EVENTS, models=()):
        self.write("events/toys/toy.toml", "")
        self.write("events/glossary/uncore.toml", 'event.UNC_SENT.about = "Snoops sent."\n')
        self.write("intel.json", json.dumps({"Header": {"Version": "1.5"}, "Events": intel}))
        self.write("amd.json", json.dumps(amd))
        self.table = self.events / "uncore/toy.toml"
        source = self.write("units.json", json.dumps({"units": units}))
        return run_main(main, "uncore", source, *models, "--events", self.events)

    def imported(self):
        status, output = self.run_import()
        self.assertEqual(status, 0, output)
        self.units = Catalog(self.events).load_units(self.table)
        return {
            event.name if entry is event else f"{event.name}.{entry.name}": entry.definition
            for unit in self.units for event in unit.events for entry in event.masks or [event]
        }

    def test_each_row_keeps_its_value_filter_and_counters(self):
        self.assertEqual({name: (d.select, d.extra, d.counters)
                          for name, d in self.imported().items()}, EXPECTED)

    def test_marks_boxes_scales_and_addresses_carry_over(self):
        events = self.imported()
        self.assertEqual([name for name in events if "deprecated" in events[name].flags],
                         ["UNC_TOR.OLD"])
        self.assertEqual([name for name in events if "local" in events[name].flags], ["data_read"])
        self.assertEqual(dict(events["UNC_MC1_READS"].details)["uncore.box"], 1 + 1)
        self.assertEqual(events["data_read"].scale, (0.25, "MiB"))
        cha, _, _, memory = self.units
        self.assertEqual((cha.registers.controls, cha.registers.offsets, cha.source),
                         ([0x10, 0x11, 0x12, 0x13], [0, 0x20], "intel/perfmon, 1.5"))
        self.assertEqual((memory.registers.counters, memory.further_names),
                         ([0x40, 0x48], {"bytes-out": "bytes_out"}))

    def test_it_lists_the_names_that_need_a_description(self):
        output = self.run_import()[1]
        self.assertIn("needs a description in the glossary uncore: UNC_TOR.MISS\n", output)
        self.assertNotIn("UNC_SENT", output)

    def test_a_second_import_changes_nothing_whatever_the_order_of_the_rows(self):
        self.assertIn("updated", self.run_import()[1])
        status, output = self.run_import(intel=INTEL_EVENTS[::-1])
        self.assertEqual(status, 0)
        self.assertNotIn("updated", output)

    def test_bad_data_is_refused_and_changes_no_table(self):
        def intel(*row, **columns):
            return {"intel": [*INTEL_EVENTS, intel_event(*row, **columns)]}

        def unit(**keys):
            units = copy.deepcopy(UNITS)
            units[0] |= keys
            return {"units": units}

        self.run_import()
        before = self.table.read_text()
        for change, expected in [
            (intel("UNC_X", "0x1", "0x0", Invert="1"), "UNC_X: no field has the bits 0x800000"),
            (intel("UNC_X", "0x101", "0x0"), "UNC_X: no field has room for EventCode = 0x101"),
            (intel("UNC_X", "0x1", "0x0", "IIO", PortMask="0x1000"), "room for PortMask = 0x1000"),
            (intel("UNC_X", "0x1", "0x0", PortMask="0x1"), "room for PortMask = 0x1"),
            (intel("UNC_X", "0x1", "0x0", Counter="4"), "UNC_X.counters: there is no 4"),
            (intel("UNC_X", "0x1", "0x0", FILTER_VALUE="0x1"), "does not use this filter"),
            (intel("UNC_TOR.MISS", "0x35", "0x02"), "UNC_TOR.MISS: listed twice, differently"),
            (intel("UNC_X", "many", "0x0"), "not the list of uncore units"),
            ({"amd": [AMD_EVENTS[0] | {"UMask": "0x1bff"}]}, "beats: no field has room for UMask"),
            (unit(data=["missing.json"]), "missing.json"),
            (unit(boxes=300), "toy_unc_cha.boxes: 0x12c does not fit"),
            ({"units": [{"name": "toy_rapl"}]}, "not the list of uncore units"),
            ({"models": ["toy"]}, "name none"),
        ]:
            with self.subTest(expected):
                status, output = self.run_import(**change)
                self.assertIn(expected, output)
                self.assertEqual((status, self.table.read_text()), (1, before))
