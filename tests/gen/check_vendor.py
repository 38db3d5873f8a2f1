"""Compares the tables and the built pfmx with the vendors' files in $VENDOR.

The expected values are read from those files and from corrections.json here, with no help from
gen/ or events/corrections/. A case is an event string and what it must give; None is a refusal.
"""

import gzip
import itertools
import json
import os
import re
import shutil
import unittest
from pathlib import Path

from gen.catalog import Catalog
from gen.importers.__main__ import READERS, main
from tests.cmd.commands import ROOT, run
from tests.gen.scratch import ScratchTest, run_main

VENDOR = Path(os.environ["VENDOR"])
ROWS = json.loads((VENDOR / "pmus.json").read_bytes())
MORE_ROWS = [row for row in json.loads((VENDOR / "more-pmus.json").read_bytes()) if "data" in row]
CORRECTIONS = json.loads((VENDOR / "corrections.json").read_bytes())
LINUX_LIST = VENDOR / "linux-events.json"

INTEL_FIELDS = {"EdgeDetect": 18, "AnyThread": 21, "Invert": 23, "CounterMask": 24, "Equal": 36,
                "UMaskExt": 40}
ANY_THREAD = 1 << 21
USER_AND_ENABLE = 0x410000
INTERRUPT = 1 << 20
# The vendors' lists say nothing of how PEBS records are set up: by this bit and these PMCs.
ADAPTIVE = 1 << 34
PEBS_DATA_CFG, FIRST_CFG_C = 37, 48


def numbers(text):
    return [int(part, 16 if "x" in part.lower() else 10) for part in text.split(",")]


def corrections(pmu, kind):
    return [row for row in CORRECTIONS if row["kind"] == kind and pmu["name"] in row["pmus"]]


def name_of(entry):
    return entry.get("EventName") or entry.get("name", "")


def corrected(pmu, entry):
    name = name_of(entry)
    for row in corrections(pmu, "event"):
        if row["event"] == name:
            entry = entry | row["set"]
    for row in corrections(pmu, "clear_bits"):
        if name.startswith(row["event"] + "."):
            entry = entry | {"MSRValue": hex(numbers(entry["MSRValue"])[0] & ~int(row["bits"], 16))}
    return entry


def entries_of(pmu):
    for name in pmu["data"]:
        data = json.loads((VENDOR / name).read_bytes())
        for entry in data if isinstance(data, list) else data.get("Events") or data["events"]:
            if name_of(entry) and "Unit" not in entry:
                yield corrected(pmu, entry)


def refused_names(pmu):
    return {name for row in corrections(pmu, "refuse") for name in row["events"]}


def amd_config(entry):
    code = int(entry["EventCode"], 16)
    return code & 0xFF | code >> 8 << 32 | int(entry.get("UMask", "0"), 16) << 8


def amd_cases(pmu, smt):
    paired = [3, *(int(row["code"], 16) for row in corrections(pmu, "merge_pair"))]
    for entry in entries_of(pmu):
        name, config = entry["EventName"], amd_config(entry)
        for row in corrections(pmu, "qualifier"):
            if name.startswith(row["event"] + ".") and not config >> 8 & ~int(row["bits"], 16):
                config |= int(row["default"], 16) << 8
        step = 2 if int(entry["EventCode"], 16) in paired else 1
        want = {"config": config, "counters": list(range(0, 6, step)),
                "select": config | USER_AND_ENABLE}
        yield name, None if name in refused_names(pmu) else want
        yield f"r0{config:x}", want


def arm_cases(pmu, smt):
    has_cycle_counter = smt == "off" or not corrections(pmu, "smt")
    for entry in entries_of(pmu):
        name, code = entry["name"], entry.get("code")
        if name in refused_names(pmu) or name == "CHAIN":  # CHAIN needs an event before it.
            yield name, None
        elif code is not None:
            yield name, {"config": code, "counters": [0, 1, 2, 3, 4, 5],
                         "fixed": [0] if code == 0x11 and has_cycle_counter else []}


def intel_fixed_case(pmu, entry, presets, general):
    index = int(entry["UMask"], 16) - 1
    [twin] = [row["twin"] for row in pmu["fixed"] if row["index"] == index]
    if not twin or index == 2 or entry["EventName"].endswith("PREC_DIST"):
        return {"config": index + 1 << 8 | presets, "counters": [], "fixed": [index]}
    return {"config": int(twin, 16) | presets, "counters": general, "fixed": [index]}


def msrs_by_code(pmu):
    pairs = [(row["code"], row["msr"]) for rows in pmu["extra_msrs"].values() for row in rows]
    pairs += [pair for row in corrections(pmu, "extra_msr") for pair in row.get("adds", {}).items()]
    return {int(code, 16): int(msr, 16) for code, msr in pairs}


def limited_codes(row):
    """Each event code of a `counters` row, with its unit mask, or None for any."""
    for text in row["codes"]:
        first, _, last = text.partition("-")
        for code in range(int(first, 16), int(last or first, 16) + 1):
            yield code & 0xFF, code >> 8 if len(first) > len("0xff") else None


def limited(pmu, code, counters):
    for row in corrections(pmu, "counters"):
        covering = {(code & 0xFF, code >> 8), (code & 0xFF, None)}
        if row.get("listed_too") and covering & set(limited_codes(row)):
            counters = [n for n in counters if n in row["counters"]]
    return counters


def presets_of(entry):
    return sum(numbers(entry.get(key, "0"))[0] << bit for key, bit in INTEL_FIELDS.items())


def intel_codes(pmu, entry):
    """The unit mask and event code of each way to count the event, with the MSR that it reads."""
    msr_of = msrs_by_code(pmu)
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
        presets = presets_of(entry)
        if entry["Counter"].startswith("Fixed"):
            yield name, intel_fixed_case(pmu, entry, presets, general)
            continue
        counters = numbers(entry.get("CounterHTOff" if smt == "off" else "", entry["Counter"]))
        codes = intel_codes(pmu, entry)
        (code, msr), value = codes[0], numbers(entry["MSRValue"])[0]
        if msr and not value:  # A bare OFFCORE_RESPONSE counts nothing.
            yield name, None
            continue
        counters = limited(pmu, code, counters)
        twin = twins.get((code | presets) & ~ANY_THREAD)
        sampling = pebs_counters(pmu, entry, counters)
        want = {"config": code | presets, "config1": value,
                "counters": sampling if msr == 0x3F6 else counters,
                "fixed": [] if twin is None else [twin], "msrs": {msr: value} if msr else {}}
        if twin is None:
            want["select"] = code | presets | USER_AND_ENABLE
            yield f"{name}:precise=1", {"counters": sampling} if sampling else None
        yield name, want
        for code, msr in codes:
            text = f"cpu/config={code | presets:#x},config1={value:#x}/"
            yield text if msr else f"r0{code | presets:x}", {"config": code | presets,
                                                             "within": set(counters)}


def vendor_cases(pmu, smt):
    return {"intel": intel_cases, "amd": amd_cases, "arm": arm_cases}[pmu["arch"]](pmu, smt)


OLD_LISTS = {"atom": "bonnell", "nhm": "NehalemEP", "nhm_ex": "NehalemEX", "wsm": "WestmereEP-SP",
             "wsm_dp": "WestmereEP-DP", "wsm_ex": "WestmereEX"}
# Bonnell's rows that repeat another event's value, with the configs that libpfm 3.10's facts give.
DOUBTFUL = {"PAGE_WALKS.WALKS": 0x4030C, "UOPS_RETIRED.STALLED_CYCLES": 0x18010C2,
            "UOPS_RETIRED.STALLS": 0x18410C2}
# Where the two lists agree on a value and not on PEBS, libpfm 3.10's holds.
OTHER_PEBS = {"ITLB.MISSES", "MEM_LOAD_RETIRED.L2_HIT", "MEM_LOAD_RETIRED.L2_MISS",
              "SIMD_UOPS_EXEC.AR", "X87_COMP_OPS_EXE.ANY.AR"}


def replaces_cycles(pmu):
    rows = json.loads(LINUX_LIST.read_bytes())["rows"]
    return any(pmu in row["pmus"] and "cycles_become" in row["precise"] for row in rows)


def old_cases(pmu):
    """The old conventions: fixed counters from 1, offcore on any counter, and no threshold of 0."""
    general, sampling = ([0, 1], [0]) if pmu == "atom" else ([0, 1, 2, 3], [0, 1, 2, 3])
    fixed = {"Fixed counter 1": (0xC0, general, [0]), "Fixed counter 3": (0x300, [], [2]),
             "Fixed counter 2": (0x3C, general, [1])}
    for entry in old_entries(OLD_LISTS[pmu]):
        name = entry["EventName"]
        msr, value = numbers(entry["MSRIndex"])[0], numbers(entry["MSRValue"])[0]
        if pmu == "atom" and name in DOUBTFUL:
            yield name, {"config": DOUBTFUL[name]}
            continue
        if entry["Counter"] in fixed:
            yield name, dict(zip(["config", "counters", "fixed"], fixed[entry["Counter"]]))
            continue
        config = numbers(entry["UMask"])[0] << 8 | numbers(entry["EventCode"])[0]
        counters = general if entry["Offcore"] != "0" else numbers(entry["Counter"])
        want = {"config": config | presets_of(entry), "config1": value, "counters": counters,
                "msrs": {msr: value} if msr else {}}
        want = None if msr and not value else want
        yield name, want
        precise = (entry["PEBS"] != "0") != (pmu == "atom" and name in OTHER_PEBS)
        # Linux has another code stand in for precise cycles, and so does pfmx.
        precise |= bool(want) and want["config"] == 0x3C and replaces_cycles(pmu)
        sampled = want and want | {"counters": [n for n in counters if n in sampling]}
        yield f"{name}:precise=1", sampled if precise else None


def old_entries(stem):
    with gzip.open(VENDOR / f"intel-old/{stem}_core.json.gz") as file:
        return json.load(file)["Events"]


def listed_entries(pmu):
    for name in pmu["data"]:
        with gzip.open(VENDOR / name) as file:
            yield from json.load(file)["events"]


def listed_want(pmu, entry):
    """What a row of the plain lists must give, where no level is filtered."""
    code, first = int(entry["code"], 16), pmu.get("first_counter", 0)
    general = entry.get("counters", list(range(first, first + pmu["counters"])))
    fixed = [row["index"] for row in pmu.get("fixed", []) if row.get("twin") == entry["code"]]
    if pmu["arch"] == "s390":
        fixed = [code]
    elif pmu["arch"] == "riscv" and code >> 63:
        general = []
    elif pmu["arch"] == "power":
        codes = next((row for row in pmu["alternatives"] if entry["code"] in row), [entry["code"]])
        own = {int(text, 16) >> 16 & 0xF for text in codes}
        general = [n for n in general if own & {0, n}]
        fixed = [n - 5 for n in (5, 6) if n in own]
    return {"counters": general, "fixed": fixed} | ({"config": code} if pmu["linux_pmu"] else {})


def listed_cases(pmu):
    for entry in listed_entries(pmu):
        name, code = entry["name"], int(entry["code"], 16)
        levels = "" if entry.get("set") == "problem-state" else ":u:k:h"
        # These need another event beside them.
        lacks_partner = pmu["name"] == "power9" and 6 <= code >> 12 & 0xF <= 9 and code >> 16 != 4
        is_chain = pmu["arch"] == "arm" and name == "CHAIN"
        want = None if lacks_partner or is_chain else listed_want(pmu, entry)
        yield name + levels, want
        yield f"r{code:016x}{levels}", want


# The cases of one row of corrections.json on one PMU. Those of some kinds are among the vendor's.


def named_cases(pmu, row):
    names = row.get("events") or [row["event"]]
    cases = [case for case in vendor_cases(pmu, "on")
             if case[0] in names or row["kind"] == "clear_bits" and case[0].startswith(*names)]
    return cases if row["kind"] == "clear_bits" or set(names) == dict(cases).keys() else []


def matrix_cases(pmu, row):
    """DEMAND_DATA_RD is bit 0 in every matrix."""
    want = None if "refuse" in row else {"config1": 1 | int(row["value"], 16) << 16}
    yield f"OFFCORE_RESPONSE:request=DEMAND_DATA_RD:response={row['response']}", want


def masks_of(pmu, event):
    """The config and counters of each mask that has general counters and needs no MSR."""
    return {
        text.partition(".")[2]: (want["config"], set(want["counters"]))
        for text, want in vendor_cases(pmu, "on")
        if re.fullmatch(rf"{event}\.[\w.]+", text) and want and want["counters"]
        and not want.get("msrs")
    }


def joins_cases(pmu, row):
    parts = [int(part, 16) << 8 for part in row["parts"]]
    masks = masks_of(pmu, row["event"])
    for (one, (a, mine)), (other, (b, yours)) in itertools.combinations(masks.items(), 2):
        joins = a == b or any(not (a ^ b) & ~part and a & part and b & part for part in parts)
        yield f"{row['event']}:{one}:{other}", {"config": a | b} if joins and mine & yours else None
    yield from ((f"{row['event']}.{mask}", {"config": masks[mask][0]}) for mask in masks)


def qualifier_cases(pmu, row):
    event, bits = row["event"], int(row["bits"], 16) << 8
    masks = {entry["EventName"].partition(".")[2]: amd_config(entry) for entry in entries_of(pmu)
             if entry["EventName"].startswith(event + ".")}
    for (one, a), (other, b) in itertools.combinations(masks.items(), 2):
        clash = a != b and not (a | b) & 0xFF00 & ~bits
        yield f"{event}:{one}:{other}", None if clash else {"config": a | b}
    yield from (case for case in amd_cases(pmu, "on") if case[0].startswith(event + "."))


def counters_cases(pmu, row):
    listed = {code for entry in entries_of(pmu) for code, _ in intel_codes(pmu, entry)}
    with_msr = msrs_by_code(pmu)
    for event, umask in limited_codes(row):
        if umask is None:
            umask = next(n for n in range(0xFF, 0, -1) if n << 8 | event not in listed)
        code = umask << 8 | event
        text = f"cpu/config={code:#x}{',config1=0x10001' if code in with_msr else ''}/"
        if not any(other & 0xFF == event for other in listed | with_msr.keys()):
            yield text, {"counters": row["counters"]}
        elif code not in listed or row.get("listed_too"):
            yield text, {"within": set(row["counters"])}


# A term that suits another of the PMU's MSRs is a bad modifier. One that suits none is unknown.
# With ldlat, the event also lacks its own value.
WRONG_TERM = {"errors": ("bad_modifier", "unknown_mask", "missing_mask")}


def extra_msr_cases(pmu, row):
    for code, valid in row["valid"].items():
        valid, msr = int(valid, 16), msrs_by_code(pmu)[int(code, 16)]
        yield f"cpu/config={code},{row['term']}={valid:#x}/", {"msrs": {msr: valid}}
        for term in {"offcore_rsp", "frontend", "snoop_rsp", "ldlat"} - {row["term"]}:
            yield f"cpu/config={code},{term}={valid & 0xFFFF:#x}/", WRONG_TERM
        for bit in range(64):
            if not valid >> bit & 1:
                yield f"cpu/config={code},config1={valid | 1 << bit:#x}/", None


def pebs_counters_cases(pmu, row):
    yield f"{row['event']}:precise=1", {"counters": row["counters"], "fixed": []}


def merge_pair_cases(pmu, row):
    yield f"cpu/event={row['code']}/", {"counters": [0, 2, 4], "next_select": 0xF004000FF}


def smt_cases(pmu, row):
    yield "cycles", {"counters": [0, 1, 2, 3, 4, 5], "fixed": []}


CASES_BY_KIND = {
    "event": named_cases, "clear_bits": named_cases, "refuse": named_cases, "matrix": matrix_cases,
    "joins": joins_cases, "qualifier": qualifier_cases, "counters": counters_cases,
    "extra_msr": extra_msr_cases, "pebs_counters": pebs_counters_cases,
    "merge_pair": merge_pair_cases, "smt": smt_cases,
}


def observed(answer, want):
    event = answer["events"][0]
    pmcs = {row["num"]: row for row in answer["pmcs"]}
    unlisted = INTERRUPT | (ADAPTIVE if PEBS_DATA_CFG in pmcs else 0)
    return {key: int(event["perf"][key], 16) for key in ("config", "config1") if event["perf"]} | {
        "counters": event["counters"],
        "fixed": event["fixed"],
        "within": want.get("within", set()) | set(event["counters"]),
        "select": int(pmcs.get(event["counter"], {"value": "0"})["value"], 16) & ~unlisted,
        "next_select": int(pmcs.get((event["counter"] or 0) + 1, {"value": "0"})["value"], 16),
        "msrs": {int(row["addr"], 16): int(row["value"], 16) for number, row in pmcs.items()
                 if 17 < number < FIRST_CFG_C and number != PEBS_DATA_CFG and row.get("addr")},
    }


def agrees(answer, want):
    if want is WRONG_TERM:
        return answer.get("error") in want["errors"]
    if want is None or "error" in answer:
        # A name that is merely missing does not pass for one that is refused.
        return want is None and answer.get("error") not in (None, "unknown_event", "unknown_mask")
    got = observed(answer, want)
    return all(got[key] == value for key, value in want.items())


class Encodings(unittest.TestCase):
    def check(self, name, cases, smt="on"):
        cases = list(cases)
        self.assertTrue(cases)
        lines = run(f"pfmx encode --pmu {name} --smt {smt} --json --batch",
                    "\n".join(text for text, _ in cases).encode()).stdout.splitlines()
        faults = [f"{text}: {want}: {line}" for (text, want), line in zip(cases, lines, strict=True)
                  if not agrees(json.loads(line), want)]
        if faults:
            self.fail("\n".join([f"{len(faults)} of {len(cases)} cases fail", *faults[:3]]))

    def test_every_vendor_row_encodes_to_the_vendors_values(self):
        for pmu in ROWS:
            smt_matters = pmu["counters"] != pmu["counters_smt_off"] or corrections(pmu, "smt")
            for smt in ["on", "off"] if smt_matters else ["on"]:
                with self.subTest(pmu=pmu["name"], smt=smt):
                    self.check(pmu["name"], vendor_cases(pmu, smt), smt)

    def test_every_row_of_the_plain_lists_encodes_by_name_and_by_number(self):
        for pmu in MORE_ROWS:
            # SMT takes the cycle counter from some Arm cores, and gives IBM Z a further set.
            with self.subTest(pmu["name"]):
                self.check(pmu["name"], listed_cases(pmu), "on" if pmu["arch"] == "s390" else "off")

    def test_every_row_of_the_old_lists_encodes_to_intels_values(self):
        for pmu in OLD_LISTS:
            with self.subTest(pmu):
                self.check(pmu, old_cases(pmu))

    def test_the_arm_events_that_only_perf_names_encode_and_are_listed(self):
        for pmu, codes in json.loads(LINUX_LIST.read_bytes())["arm_extra_names"].items():
            with self.subTest(pmu):
                self.check(pmu, ((name, {"config": int(code, 16), "counters": [0, 1, 2, 3, 4, 5]})
                                 for name, code in codes.items()))
                listed = run(f"showevtinfo --pmu {pmu} -L").stdout.split()
                self.assertLessEqual(set(codes), set(listed))

    def test_every_correction_holds(self):
        pmus = {pmu["name"]: pmu for pmu in ROWS}
        for index, row in enumerate(CORRECTIONS):
            for name in row["pmus"]:
                with self.subTest(row=index, kind=row["kind"], pmu=name):
                    self.check(name, CASES_BY_KIND[row["kind"]](pmus[name], row))


class Tables(ScratchTest):
    def test_a_fresh_import_changes_no_table(self):
        shutil.copytree(ROOT / "events", self.events, dirs_exist_ok=True)
        sources = {vendor: VENDOR / vendor for vendor in READERS} | {"linux": LINUX_LIST}
        sources |= {"uncore": VENDOR / "uncore-units.json", "lists": VENDOR}
        sources["libpfm4"] = VENDOR.parent
        for vendor, source in sources.items():
            with self.subTest(vendor):
                self.assertEqual(run_main(main, vendor, source, "--events", self.events), (0, ""))

    def test_every_old_list_can_be_imported(self):
        """Each is read with its family's registers, into a table that passes the checks."""
        shutil.copytree(ROOT / "events/glossary", self.events / "glossary")
        westmere = (ROOT / "events/intel/wsm_ex.toml").read_text().partition("[value_masks]")[0]
        atom = ('family = "intel_core"\ntitle = "Atom"\nsource = "Intel"\nglossary = "atom"\n'
                'pmds = "0-1,16-18"\nclassic.type = 1\n'
                'import = { vendor = "intel-old", files = ["WestmereEX_core.json.gz"] }\n')
        for path in sorted((VENDOR / "intel-old").glob("*.gz")):
            stem = path.name.removesuffix("_core.json.gz")
            with self.subTest(stem):
                header = atom if stem == "bonnell" else westmere
                self.write("events/intel/old.toml", header.replace("WestmereEX", stem))
                status, output = run_main(main, "intel-old", path.parent, "--events", self.events)
                self.assertEqual(status, 0, output)
                [pmu] = Catalog(self.events).load_model("old")
                names = {event.name for event in pmu.events}
                names |= {f"{e.name}.{mask.name}" for e in pmu.events for mask in e.masks}
                self.assertLessEqual({entry["EventName"] for entry in old_entries(stem)}, names)
