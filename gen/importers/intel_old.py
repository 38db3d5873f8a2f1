"""Intel's lists for Bonnell, Nehalem and Westmere, which keep older conventions."""

from __future__ import annotations

from pathlib import Path

from gen.definition import Definer
from gen.hardware import Hardware
from gen.importers.intel import Entry, Reader, add_architectural, add_open_latency, read_files
from gen.importers.rows import Imported, Keys, number, numbers
from gen.pmu import Pmu
from gen.source import Section, format_bits, members, parse_set
from gen.supplement import find_mask

FIXED = "Fixed counter "
OPEN_LATENCY = "LATENCY_ABOVE_THRESHOLD"


class OldReader(Reader):
    def modernized(self, entry: Entry) -> Entry:
        """The entry as Intel's later files would have it."""
        if entry["Counter"].startswith(FIXED):
            # The code means nothing. Counters are numbered from 1, as pseudo-codes are.
            counter = entry["Counter"].removeprefix(FIXED)
            if number(counter) - 1 + self.hardware.first_fixed not in members(self.hardware.fixed):
                raise ValueError(f"there is no fixed counter {counter}")
            return entry | {"EventCode": "0", "UMask": counter}
        if number(entry["Offcore"]):
            # Some files name one counter, but Linux uses them all.
            counters = ",".join(map(str, members(self.hardware.general)))
            return entry | {"Counter": counters, "MSRIndex": self.offcore_msrs(entry)}
        return entry

    def offcore_msrs(self, entry: Entry) -> str:
        """Where each code has a route of its own, an entry for both MSRs takes the first."""
        code = number(entry["UMask"]) << 8 | numbers(entry["EventCode"])[0]
        if code in self.claims and not self.claims[code][1].code:
            return entry["MSRIndex"].split(",")[0]
        return entry["MSRIndex"]

    def convert(self, entry: Entry) -> Keys:
        keys = super().convert(self.modernized(entry))
        if entry["Counter"].startswith(FIXED) and "twins_by_encoding" not in self.hardware.rules:
            fixed = self.hardware.twin_counters(int(keys["umask"]) << 8 | int(keys["code"]))
            keys["counters"] = format_bits(parse_set(str(keys["counters"])) | fixed)
        if keys.get("load_latency") and not keys["extra"]:
            keys["refused"] = "a latency threshold cannot be 0"
        return keys


def read(root: Path, model: Section, hardware: Hardware) -> Imported:
    settings = model.table("import")
    imported = read_files(root, settings, OldReader(hardware, "PEBS"))
    add_open_latency(imported, OPEN_LATENCY, like=f"{OPEN_LATENCY}_4")
    add_architectural(imported, settings, hardware)
    return imported


def is_kept(pmu: Pmu, name: str, mask: str, keys: Keys) -> bool:
    """Whether the hand-kept table has this very name, with this value."""
    event = pmu.find(name)
    kept = find_mask(event, mask) if event and mask else event
    if not kept or kept.name != (mask or name):
        return False
    own = Section([({k: v for k, v in keys.items() if v is not False}, f"{name}.{mask}: ")])
    listed = Definer(pmu.hardware, False).define(own, None, set())
    return kept.definition.select == listed.select


def read_supplement(root: Path, settings: Section, pmu: Pmu) -> Imported:
    """The rows that a hand-kept table lacks, or has with another spelling or value."""
    settings.allow(["source", "files", "skip"])
    listed = read_files(root, settings, OldReader(pmu.hardware, "PEBS"))
    for skipped in settings.list_of("skip", str):
        name, _, mask = skipped.partition(".")
        if not listed.events.get(name, {}).pop(mask, None):
            raise settings.fault("skip", f"there is no {skipped}")
    imported = Imported(version=listed.version)
    for name, masks in listed.events.items():
        if rows := {m: keys for m, keys in masks.items() if not is_kept(pmu, name, m, keys)}:
            imported.events[name] = rows
    return imported
