"""The units outside the cores: the list of units, with Intel's and AMD's events for each."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from gen.importers.rows import number, read_json
from gen.importers.writer import toml_inline, toml_key
from gen.layout import deposit, extract
from gen.source import TableError, format_bits, format_set, parse_set
from gen.unit_registers import SPACES
from gen.units import FIXED_CODE, FIXED_COUNTER

Json = dict[str, Any]

NOTICE = """# The units outside the cores of one processor; events/README.md explains the keys.
# python3 -m gen.importers writes all of this file.
"""
DECIMAL_KEYS = {"boxes", "general", "counter_width", "width", "discovery_type", "box"}
CLOCK_EVENT = "UNC_CLOCK.SOCKET"
# Where each of Intel's columns starts in the control register, unless a field says so.
INTEL_SHIFTS = {"EventCode": 0, "UMask": 8, "EdgeDetect": 18, "ExtSel": 21, "Invert": 23}
INTEL_SHIFTS |= {"CounterMask": 24, "UMaskExt": 32}
INTEL_WIDTHS = {"EventCode": 8, "UMask": 8, "CounterMask": 8, "UMaskExt": 32}  # or else one bit
INTEL_FIELDS = {"PortMask": "ch_mask", "FCMask": "fc_mask"}
AMD_FIELDS = {"EventCode": "code"} | {
    key: key.lower() for key in "UMask RdWrMask ThreadMask SliceId EnAllCores EnAllSlices".split()
}
# Those of a unit that cannot be programmed: perf tells its counters apart by them.
PLAIN_FIELDS = {"event": "0-7", "umask": "8-15"}


def scalar_text(key: str, value: Any) -> str:
    if type(value) is int and key not in DECIMAL_KEYS and value > 1:
        return f"{value:#x}"
    return json.dumps(value)


value_text = partial(toml_inline, scalar=scalar_text)


def as_numbers(value: Any) -> Any:
    """The list writes its numbers as hexadecimal strings."""
    if isinstance(value, dict):
        return {key: as_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_numbers(item) for item in value]
    return int(value, 16) if re.fullmatch("-?0x[0-9a-f]+", str(value)) else value


def split(value: int, fields: dict[str, int], name: str) -> Json:
    """A register's value as its named fields."""
    if stray := value & ~sum(fields.values()):
        raise TableError(f"{name}: no field has the bits {stray:#x}")
    parts = {key: extract(value, bits) for key, bits in fields.items()}
    return {key: part for key, part in parts.items() if part or key == "code"}


@lru_cache(maxsize=None)
def vendor_file(path: Path) -> tuple[list[Json], str]:
    data = read_json(path)
    return (data["Events"], data["Header"]["Version"]) if isinstance(data, dict) else (data, "")


class Unit:
    def __init__(self, row: Json, root: Path) -> None:
        self.row, self.root = row, root
        own = row.get("fields", PLAIN_FIELDS)
        self.fields = {"code" if key == "event" else key: bits for key, bits in own.items()}
        self.bits = {key: parse_set(bits) for key, bits in self.fields.items()}
        groups = [group["fields"] for group in row.get("filters", [])]
        self.filter_bits = {key: parse_set(bits) for g in groups for key, bits in g.items()}
        self.events: dict[str, dict[str, Json]] = defaultdict(dict)
        if row["kind"] == "counters":
            self.add_vendor_events()
        if row["kind"] == "ibs":
            self.add(row["linux_pmu"], {})
        for index, listed in enumerate(row.get("events", [])):
            self.add_listed(index, listed)

    def add(self, name: str, keys: Json) -> None:
        event, _, mask = name.partition(".")
        if self.events[event].setdefault(mask, keys) != keys:
            raise TableError(f"{self.row['name']}: {name}: listed twice, differently")

    def vendor_keys(self, row: Json) -> Json:
        name = row["EventName"]
        if row.get("Counter", "").upper() == "FIXED":
            return {"code": FIXED_CODE, "counters": str(FIXED_COUNTER)}
        is_intel = "Counter" in row
        config = 0
        for column, shift in INTEL_SHIFTS.items() if is_intel else ():
            value = number(row.get(column) or "0")
            if value >> INTEL_WIDTHS.get(column, 1):
                raise TableError(f"{name}: no field has room for {column} = {value:#x}")
            config |= value << shift
        for column, field in (INTEL_FIELDS if is_intel else AMD_FIELDS).items():
            if value := number(row.get(column) or "0"):
                if value >> self.bits.get(field, 0).bit_count():
                    raise TableError(f"{name}: no field has room for {column} = {value:#x}")
                config |= deposit(value, self.bits[field])
        keys = split(config, self.bits, name)
        if preset := number(row.get("FILTER_VALUE") or "0"):
            keys |= split(preset << 32, self.filter_bits, name)
        if is_intel and parse_set(row["Counter"]) != (1 << self.row["counters"]) - 1:
            keys["counters"] = format_bits(parse_set(row["Counter"]))
        return keys | ({"deprecated": True} if row.get("Deprecated") == "1" else {})

    def add_vendor_events(self) -> None:
        is_clock = not self.row["counters"]
        for file in self.row["data"]:
            for row in vendor_file(self.root / file)[0]:
                name = row.get("EventName")
                if not name or row.get("CounterType") == "FREERUN":
                    continue
                # Some lists give the clock's event to another unit.
                if name == CLOCK_EVENT if is_clock else row.get("Unit") == self.row["vendor_unit"]:
                    if is_clock or name != CLOCK_EVENT:
                        self.add(name, self.vendor_keys(row))

    def add_listed(self, index: int, listed: Json) -> None:
        keys = split(number(listed["config"]), self.bits, self.row["name"])
        if self.row["kind"] != "counters":
            keys["counters"] = str(index)
        keys |= {key: listed[key] for key in ("scale", "scale_unit") if key in listed}
        names = listed.get("names", [])
        first = names[0].format(box=0) if names else None
        # An event's name is one word, so one with a hyphen is a further name of the next.
        if further := [name for name in names if "-" in name]:
            names = [name for name in names if "-" not in name] or [further[0].replace("-", "_")]
            keys["also"] = further
        for name in names:
            for box in range(self.row["boxes"]) if "{box}" in name else [None]:
                own = name.format(box=box)
                more = {} if box is None else {"box": box}
                like = first if further else name.format(box=0)
                self.add(own, keys | more | ({} if own == like else {"like": like}))
        for name in listed.get("linux_names", []):
            self.add(name, keys | {"local": True} | ({"like": first} if first else {}))

    def header(self) -> Json:
        row = as_numbers(self.row)
        registers = row["registers"] if isinstance(row["registers"], dict) else {}
        plain = """aliases kind linux_pmu boxes counter_width discovery_type enable global_enable
            linux_drops default fixed"""
        zeros = ("discovery_type",)  # for the other keys, 0 says nothing
        header = {
            key: row[key]
            for key in plain.split()
            if row.get(key) or (key in zeros and row.get(key) == 0)
        }
        space = {"space": row["access"]} if row["access"] in SPACES else {}
        header |= {"general": row["counters"], **space, "fields": self.fields}
        kept = ("control", "counter", "filter", "box_stride", "box_offsets")
        header["registers"] = {key: registers[key] for key in kept if key in registers}
        if row["kind"] not in ("counters", "ibs"):
            header["registers"]["counter"] = [event["counter"] for event in row["events"]]
            header["own_boxes"] = {
                str(index): moved
                for index, event in enumerate(row["events"])
                if (moved := {key: event[key] for key in kept[3:] if key in event})
            }
        limits = self.row.get("counter_limits", {})
        header["counter_limits"] = {code: format_set(own) for code, own in limits.items()}
        header |= {key: row[key] for key in ("filters", "period", "ldlat") if key in row}
        return {key: value for key, value in header.items() if value != {}}

    def text(self) -> str:
        table = f"unit.{self.row['name']}"
        lines = [f"\n[{table}]", *(f"{k} = {value_text(k, v)}" for k, v in self.header().items())]
        events = dict(sorted(self.events.items()))
        if plain := {name: masks[""] for name, masks in events.items() if list(masks) == [""]}:
            lines += [f"\n[{table}.event]"]
            lines += [f"{name} = {value_text('', keys)}" for name, keys in plain.items()]
        for name, masks in events.items():
            if name in plain:
                continue
            first = next(iter(masks.values()))
            common = {
                key: value
                for key, value in first.items()
                if key in ("code", "counters", "deprecated")
                and all(keys.get(key) == value for keys in masks.values())
            }
            lines += [f"\n[{table}.event.{name}]"]
            lines += [f"{key} = {value_text(key, value)}" for key, value in common.items()]
            dotted = {mask.replace(".", "_"): keys for mask, keys in masks.items() if "." in mask}
            for mask, keys in sorted(masks.items()):
                # The spelling with underscores finds a dotted mask in any case.
                if dotted.get(mask) == keys:
                    continue
                own = value_text("", {k: v for k, v in keys.items() if k not in common})
                lines.append(f"{f'mask.{toml_key(mask)}' if mask else 'bare'} = {own}")
        return "\n".join(lines) + "\n"


def read(path: Path) -> dict[str, str]:
    """The text of each processor's file, by its name."""
    vendor_file.cache_clear()
    by_processor: dict[str, list[Json]] = defaultdict(list)
    for row in read_json(path)["units"]:
        by_processor[re.split("_unc_|_rapl|_ibs", row["name"])[0]].append(row)
    texts = {}
    for name, rows in by_processor.items():
        files = sorted({file for row in rows for file in row.get("data", [])})
        versions = sorted({vendor_file(path.parent / file)[1] for file in files} - {""})
        source = f"intel/perfmon, {' and '.join(versions)}" if versions else "AMD's files in Linux"
        texts[f"{name}.toml"] = "".join(
            [
                f"{NOTICE}\ncpus = {json.dumps(rows[0]['cpus'])}\nsource = {json.dumps(source)}\n",
                *(Unit(row, path.parent).text() for row in rows),
            ]
        )
    return texts
