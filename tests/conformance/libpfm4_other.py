"""Encodes every row of facts/libpfm4/other/ with the drop-in, and says how each fares.

A row matches if it gives libpfm4's codes. It is corrected if it gives others, or is refused as a
combination that would count something else; and missing if the PMU or the name is unknown.
usage: libpfm4_other.py LIBRARY FOLDER [--list]
"""

import ctypes
import gzip
import json
import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

NOTFOUND, ATTR = -4, -8
USER_AND_KERNEL = 9
# The levels, the interrupt and enabling, which libpfm4 adds to some units' config.
CONTROL_BITS = 0x530000
# The greatest share of the rows that may be corrected or missing, on the PMUs that pfmx has.
MOST_CORRECTED, MOST_MISSING = 0.03, 0.04
# No PMU but these may be missing as a whole.
LACKING = r"""amd64_fam15h_nb|arm_xgene|knc|(nhm|wsm)_unc|kn[lm]_unc_.*|tx2_.*|hisi_.*
    |power[4-7]p?|ppc970(mp)?|power_torrent|powerpc_nest_.*|cpum_sf|cpum_cf_(z10|z196|zec12)"""


def load(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def entries(events):
    for event in events:
        for mask in event.get("masks", []):
            yield f"{event['name']}:{mask['name']}", event, mask
        if "masks" not in event:
            yield event["name"], event, event


def rows_of(folder):
    """The PMU to force, the event's text, and a test of its codes."""
    for path in sorted(folder.glob("*.json.gz")):
        facts, kind = load(path), path.name.partition(".")[0]
        if kind == "uncore":
            for table in facts:
                last_boxes = {name.rstrip("0123456789"): name for name, _, _ in table["pmus"]}
                for pmu in last_boxes.values():
                    for text, _, row in entries(table["events"]):
                        yield pmu, text, lambda codes, want=row["codes"]: is_unit_row(codes, want)
        elif kind == "power":
            for table in facts:
                for text, code in table["events"].items():
                    yield table["pmu"], text, [int(code, 16)].__eq__
        elif kind == "s390":
            for name, counters in facts["sets"].items():
                pmu = f"cpum_cf_{name}" if name in facts["machine_types"] else "cpum_cf"
                for text, number in counters.items():
                    yield "cpum_sf" if name == "sampling" else pmu, text, [number].__eq__
        else:
            for text, event, row in entries(facts["events"]):
                yield facts["pmu"], text, lambda codes, pair=(event, row): is_core_row(codes, *pair)


def is_unit_row(codes, want):
    """libpfm4 also lists the filters that are 0. A row with no codes needs more than its name."""
    if not want:
        return True
    config, *filters = (int(code, 16) for code in want)
    return (codes[0] in (config, config & ~CONTROL_BITS)
            and [*filter(None, codes[1:])] == [*filter(None, filters)])


def is_core_row(codes, event, row):
    """Other groups add their defaults to a mask."""
    if "alias" in row or "alias" in event:
        return True
    want, got = int(row.get("config", event["config"]), 16), codes[0] & ~CONTROL_BITS
    return got & want == want if any("group" in m for m in event.get("masks", [])) else got == want


class Library:
    def __init__(self, path):
        self.c, self.forced = ctypes.CDLL(os.path.abspath(path)), None

    def encode(self, pmu, text):
        if pmu != self.forced:
            os.environ["LIBPFM_FORCE_PMU"] = self.forced = pmu
            self.c.pfm_terminate()
            self.c.pfm_initialize()
        room, count = (ctypes.c_uint64 * 4)(), ctypes.c_int(4)
        outputs = ctypes.byref(ctypes.pointer(room)), ctypes.byref(count)
        status = self.c.pfm_get_event_encoding(text.encode(), USER_AND_KERNEL, None, None, *outputs)
        return status, room[:count.value]


def main(library_path, folder, *options):
    library, counts = Library(library_path), defaultdict(Counter)
    for pmu, text, agrees in rows_of(Path(folder)):
        status, codes = library.encode(pmu, text)
        if status in (NOTFOUND, ATTR):
            verdict = "missing"
        elif status:
            # Both libraries want more for a row that has no codes.
            verdict = "matched" if agrees([-1]) else "corrected"
        else:
            verdict = "matched" if agrees(codes) else "corrected"
        counts[pmu][verdict] += 1
        if "--list" in options and verdict != "matched":
            print(verdict, f"{pmu}::{text}", status or " ".join(map(hex, codes)))
    absent = [pmu for pmu, own in counts.items() if set(own) == {"missing"}]
    total = sum((own for pmu, own in counts.items() if pmu not in absent), Counter())
    for pmu, own in counts.items():
        if pmu not in absent and set(own) != {"matched"}:
            print(f"{pmu}: {own['matched']} matched, {own['corrected']} corrected, "
                  f"{own['missing']} missing")
    print(f"{sum(counts[pmu]['missing'] for pmu in absent)} rows are of PMUs that pfmx lacks:",
          *absent)
    print(f"Of the others, {total['matched']} matched, {total['corrected']} are corrected and "
          f"{total['missing']} are missing.")
    return int(any(not re.fullmatch(LACKING, pmu, re.VERBOSE) for pmu in absent)
               or total["corrected"] > MOST_CORRECTED * total.total()
               or total["missing"] > MOST_MISSING * total.total())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
