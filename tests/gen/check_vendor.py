"""Compares the tables and the built pfmx with the vendors' files in $VENDOR.

The expected values are read from those files here, with no help from gen/.
"""

import json
import os
import shutil
import unittest
from pathlib import Path

from gen.importers.__main__ import READERS, main
from tests.cmd.commands import ROOT, run
from tests.gen.scratch import ScratchTest, run_main

VENDOR = Path(os.environ["VENDOR"])
ROWS = json.loads((VENDOR / "pmus.json").read_bytes())

INTEL_FIELDS = {"EdgeDetect": 18, "AnyThread": 21, "Invert": 23, "CounterMask": 24, "Equal": 36,
                "UMaskExt": 40}
ANY_THREAD = 1 << 21
USER_AND_ENABLE = 0x410000
INTERRUPT = 1 << 20


def numbers(text):
    return [int(part, 16 if "x" in part.lower() else 10) for part in text.split(",")]


def entries_of(pmu):
    for name in pmu["data"]:
        data = json.loads((VENDOR / name).read_bytes())
        yield from data if isinstance(data, list) else data.get("Events") or data["events"]


def amd_cases(pmu, smt):
    for entry in entries_of(pmu):
        if "EventName" in entry and "Unit" not in entry:
            code, umask = int(entry["EventCode"], 16), int(entry.get("UMask", "0"), 16)
            config = code & 0xFF | code >> 8 << 32 | umask << 8
            want = {"config": config, "counters": [0, 2, 4] if code == 3 else [0, 1, 2, 3, 4, 5],
                    "select": config | USER_AND_ENABLE}
            yield entry["EventName"], want
            yield f"r{config:x}", want


def arm_cases(pmu, smt):
    for entry in entries_of(pmu):
        if "name" in entry and "code" in entry:
            code = entry["code"]
            yield entry["name"], {"config": code, "fixed": [0] if code == 0x11 else [],
                                  "counters": [1, 3, 5] if code == 0x1E else [0, 1, 2, 3, 4, 5]}


def intel_fixed_case(pmu, entry, presets, general):
    index = int(entry["UMask"], 16) - 1
    [twin] = [row["twin"] for row in pmu["fixed"] if row["index"] == index]
    if not twin or index == 2 or entry["EventName"].endswith("PREC_DIST"):
        return {"config": index + 1 << 8 | presets, "counters": [], "fixed": [index]}
    return {"config": int(twin, 16) | presets, "counters": general, "fixed": [index]}


def intel_codes(pmu, entry):
    """The unit mask and event code of each way to count the event, with the MSR that it reads."""
    msr_of = {int(row["code"], 16): int(row["msr"], 16)
              for rows in pmu.get("extra_msrs", {}).values() for row in rows}
    codes = [umask << 8 | code for code in numbers(entry["EventCode"])
             for umask in numbers(entry["UMask"])]
    msrs = numbers(entry["MSRIndex"])
    return [(code, msr_of.get(code)) for code in codes if msrs == [0] or msr_of[code] in msrs]


def pebs_counters(pmu, entry, counters):
    able = set(counters) & set(pmu["pebs_counters"])
    if not int(entry.get("CollectPEBSRecord", entry.get("PEBS"))):
        return []
    return sorted(able & set(numbers(entry["PEBScounters"])) if pmu["pebs_fixed"] else able)


def intel_cases(pmu, smt):
    general = list(range(pmu["counters" if smt == "on" else "counters_smt_off"]))
    twins = {int(row["twin"], 16): row["index"] for row in pmu["fixed"] if row["twin"]}
    for entry in entries_of(pmu):
        name = entry["EventName"]
        presets = sum(numbers(entry.get(key, "0"))[0] << bit for key, bit in INTEL_FIELDS.items())
        if entry["Counter"].startswith("Fixed"):
            yield name, intel_fixed_case(pmu, entry, presets, general)
            continue
        counters = numbers(entry.get("CounterHTOff" if smt == "off" else "", entry["Counter"]))
        codes = intel_codes(pmu, entry)
        (code, msr), value = codes[0], numbers(entry["MSRValue"])[0]
        twin = twins.get((code | presets) & ~ANY_THREAD)
        sampling = pebs_counters(pmu, entry, counters)
        want = {"config": code | presets, "config1": value,
                "counters": sampling if msr == 0x3F6 else counters,
                "fixed": [] if twin is None else [twin], "msrs": {msr: value} if msr else {}}
        if twin is None:
            want["select"] = code | presets | USER_AND_ENABLE
            yield f"{name}:precise=1", {"counters": sampling} if sampling else None
        yield name, want
        for code, _ in codes:
            yield f"r{code | presets:x}", {"config": code | presets, "within": set(counters)}


def observed(answer, want):
    event = answer["events"][0]
    pmcs = {row["num"]: row for row in answer["pmcs"]}
    return {
        "config": int(event["perf"]["config"], 16),
        "config1": int(event["perf"]["config1"], 16),
        "counters": event["counters"],
        "fixed": event["fixed"],
        "within": want.get("within", set()) | set(event["counters"]),
        "select": int(pmcs.get(event["counter"], {"value": "0"})["value"], 16) & ~INTERRUPT,
        "msrs": {int(row["addr"], 16): int(row["value"], 16)
                 for number, row in pmcs.items() if number > 17 and row.get("addr")},
    }


def agrees(answer, want):
    if want is None or "error" in answer:
        return want is None and "error" in answer
    got = observed(answer, want)
    return all(got[key] == value for key, value in want.items())


class Encodings(unittest.TestCase):
    def test_every_vendor_row_encodes_to_the_vendors_values(self):
        for pmu in ROWS:
            cases_of = {"intel": intel_cases, "amd": amd_cases, "arm": arm_cases}[pmu["arch"]]
            for smt in ["on"] + ["off"] * (pmu["counters"] != pmu["counters_smt_off"]):
                with self.subTest(pmu=pmu["name"], smt=smt):
                    cases = list(cases_of(pmu, smt))
                    lines = run(f"pfmx encode --pmu {pmu['name']} --smt {smt} --json --batch",
                                "\n".join(text for text, _ in cases).encode()).stdout.splitlines()
                    self.assertTrue(cases)
                    for (text, want), line in zip(cases, lines, strict=True):
                        self.assertTrue(agrees(json.loads(line), want), f"{text}: {want}: {line}")


class Tables(ScratchTest):
    def test_a_fresh_import_changes_no_table(self):
        shutil.copytree(ROOT / "events", self.events, dirs_exist_ok=True)
        for vendor in READERS:
            with self.subTest(vendor):
                self.assertEqual(run_main(main, vendor, VENDOR / vendor, "--events", self.events),
                                 (0, ""))
