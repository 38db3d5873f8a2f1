"""Writes events/libpfm4/ from the lists of libpfm4's names: what differs from each PMU's table."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cached_property, partial, reduce
from itertools import groupby
from operator import and_, or_
from pathlib import Path
from typing import Any

from gen.catalog import Catalog
from gen.dialect import MASK_FLAGS, RULES, Table
from gen.events import Entry, Event
from gen.importers.rows import read_json
from gen.importers.writer import toml_inline, toml_key
from gen.layout import Layout, extract
from gen.pmu import Pmu
from gen.source import Section
from gen.units import Unit

Keys = dict[str, Any]
Value = tuple[int, int]  # the select, and the extra register or the filters

NOTICE = "# python3 -m gen.importers libpfm4 writes this file.\n"
HEX_KEYS = {"code", "umask", "extra", "field", "value"}
# Where libpfm4 puts in an offcore MSR what only the other one can hold.
UNEVEN_MSRS = ("knl", "knm")
PERF_FIELDS = {"code": "0-7", "umask": "8-15", "result": "16-23"}
# What libpfm4 adds to some units' codes: the bits for both levels, the interrupt and enabling.
CONTROL_BITS = 0x530000
# Its unit mask is a number of entries, which libpfm4 writes as a shift, into other fields too.
WRONG_MASKS = ("UNC_M_RDB_FULL",)
# On hswep libpfm4 keeps the bit that this mask had on ivbep, which there selects the AK ring.
MEANT_MASKS = {("hsw_ep_unc_cbo", "UNC_C_RING_BOUNCES", "AD_IRQ"): "AD"}


def fields_of(layout: Layout, value: int) -> Keys:
    """Where fields overlap, the first has the bits."""
    keys: Keys = {}
    for name, bits in layout.fields.items():
        if value & bits:
            keys[name] = True if bits.bit_count() == 1 else extract(value, bits)
            value &= ~bits
    if value:
        raise ValueError(f"no field has the bits {value:#x}")
    return keys


def value_of(entry: Entry) -> Value:
    return entry.definition.select, entry.definition.extra


class Rows:
    """Turns one PMU's rows into keys that refer to its table wherever that has the value."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.code_bits = table.select.bits("code")

    @cached_property
    def by_value(self) -> dict[Value, list[str]]:
        """An entry with an extra register is also known by that register's value alone."""
        names = defaultdict(list)
        for event in self.table.listed:
            for entry in event.entries():
                name = event.name if entry is event else f"{event.name}.{entry.name}"
                if not entry.hidden:
                    names[value_of(entry)].append(name)
                if entry.definition.extra and not entry.hidden:
                    names[-1, entry.definition.extra].append(name)
        return names

    def hinted(self, row: Keys) -> str:
        """The entry that the list names as the vendor's."""
        hint = str(row.get("vendor", ""))
        events = [event.name for event in self.table.listed] if "=" in hint else []
        for name in [hint.replace(":", "."), *(f"{event}.{hint}" for event in events)]:
            if name and self.table.entry(name):
                return name
        return ""

    def alike(self, row: Keys, event: str, value: Value, second: str = "") -> str:
        """The entry with this value: the list's choice, or the one with the likest name."""
        names = self.by_value.get((-1, value[1]) if second else value, [])
        names = [name for name in names if ("FRONTEND" in name) == (second == "frontend")]
        if second and row.get("relation") == "absent":
            return ""
        hint, own = self.hinted(row).lower(), f"{event}.{row['name']}".lower()
        return max(
            names,
            key=lambda name: (name.lower() == hint, SequenceMatcher(a=name.lower(), b=own).ratio()),
            default="",
        )

    def fields(self, value: Value, inherited: int = 0) -> Keys:
        select, extra = value
        own, changed = (fields_of(self.table.select, v) for v in (select, select ^ inherited))
        keys = {name: own.get(name, 0) for name in changed}
        if not inherited:
            keys = {"code": extract(select, self.code_bits)} | keys
        if self.table.filters.fields:
            keys |= fields_of(self.table.filters, extra)
        elif extra:
            keys["extra"] = extra
        return keys or {"umask": own.get("umask", 0)}

    def mask_keys(self, row: Keys, event: Keys, meant: Event | None) -> Keys:
        same, second = self.table.mask(meant, row["name"]), event.get("second", "")
        keys: Keys = {}
        if "alias" in row:
            keys["alias"] = row["alias"]
            if ":" in row["alias"] and not same and (hint := self.hinted(row)):
                keys["like"] = hint
        elif second and row["value"][0] != event["value"][0]:
            keys |= self.fields(row["value"], event["value"][0])
        elif not same or value_of(same)[bool(second) :] != row["value"][bool(second) :]:
            if not same and (name := self.alike(row, event["name"], row["value"], second)):
                keys["is"] = name
            else:
                keys |= self.fields(row["value"], event["value"][0])
                keys |= {"like": hint} if not same and (hint := self.hinted(row)) else {}
        return keys | {key: row[key] for key in ("group", *MASK_FLAGS, "zero") if key in row}

    def renamed(self, row: Keys) -> Event | None:
        """The table's event that has most of an event's masks."""
        names = [
            self.alike(mask, row["name"], mask["value"], row.get("second", "")).partition(".")[0]
            for mask in row["masks"]
            if "value" in mask
        ]
        counts = Counter(filter(None, names)).most_common(1)
        return self.table.event(counts[0][0]) if counts else None

    def event_keys(self, row: Keys) -> Keys:
        meant: Entry | None = self.table.event(row["name"])
        keys: Keys = {}
        if "alias" in row:
            hint = self.hinted(row) if "=" in row["alias"] and not meant else ""
            return {"alias": row["alias"]} | ({"like": hint} if hint else {})
        if not meant:
            name = row.get("is", "")
            if "masks" in row:
                name = name or (found.name if (found := self.renamed(row)) else "")
            else:
                name = name or self.alike(row, "", row["value"])
            keys = {"is": name} if name else {}
            meant = self.table.entry(name) if name else None
        value = meant and value_of(meant)
        if value and "masks" in row:
            value = value[0] & self.code_bits, 0
        if value != row["value"]:
            keys |= self.fields(row["value"])
        if not meant and (hint := row.get("like") or self.hinted(row)):
            keys["like"] = hint
        plain = "second precise modifiers optional_groups linux_event type optional".split()
        keys |= {key: row[key] for key in plain if key in row}
        if "fills" in row:
            keys["fills"] = [{k: int(v, 16) for k, v in fill.items()} for fill in row["fills"]]
        event = meant if isinstance(meant, Event) else None
        masks = {mask["name"]: self.mask_keys(mask, row, event) for mask in row.get("masks", [])}
        real = [mask for mask in masks.values() if "alias" not in mask]
        if 2 * sum("alone" in mask for mask in real) > len(real):
            keys["alone"] = True
            for mask in masks.values():
                if not mask.pop("alone", False) and ("alias" not in mask or "default" in mask):
                    mask["alone"] = False
        return keys | ({"mask": masks} if masks else {})

    def events(self, rows: list[Keys]) -> dict[str, Keys]:
        events = {row["name"]: self.event_keys(row) for row in rows}
        for (first, known), keys in zip(events.items(), list(events.values())[1:]):
            shared = ("mask", "alone", "is", "second")
            if "second" in keys and all(keys.get(key) == known.get(key) for key in shared):
                del keys["mask"]
                keys.pop("alone", None)
                keys["masks_of"] = first
        return events


def add_values(facts: Keys) -> list[Keys]:
    """Give each row its value as the tables have it. NetBurst's CCCR is a select's upper half."""
    rows: list[Keys] = facts["events"] + [e | {"optional": True} for e in facts.get("optional", [])]
    for event in rows:
        for row in [event, *event.get("masks", [])]:
            if "alias" not in row:
                config = int(row.get("config", event["config"]), 16)
                if facts.get("family") == "netburst":
                    row["value"] = config | int(event["config1"], 16) << 32, 0
                else:
                    row["value"] = config, int(row.get("config1", "0"), 16)
    return rows


def core_header(facts: Keys, pmu: Pmu | None) -> Keys:
    keys: Keys = {} if pmu and pmu.name == facts["pmu"] else {"name": facts["pmu"]}
    keys["ids"] = str(facts["id"])
    keys |= {key: facts[key] for key in ("counters", "fixed", "levels") if key in facts}
    keys |= {"codes": facts["max_encoding"]} if "max_encoding" in facts else {}
    keys |= {"modifiers": facts["modifiers"]} if facts.get("modifiers") else {}
    rules = [rule for rule in RULES if facts.get(rule)]
    rules += ["fits_msrs"] if facts["pmu"] in UNEVEN_MSRS else []
    return keys | ({"rules": rules} if rules else {})


def further_names(rows: list[Keys], table: Table, checked: bool) -> list[Keys]:
    """Where events have no masks, only the names that the table does not spell or take so.

    Unless the list was `checked` against the vendor's, the table's value wins, and a new name must
    be for one of the table's events.
    """
    kept, values = [], {value_of(event) for event in table.listed}
    for row in rows:
        same = table.event(row["name"])
        if same and not checked:
            row["value"] = value_of(same)
        if not (checked or "like" in row or "alias" in row or row["value"] in values):
            continue
        is_plain = same and same.name == row["name"] and not same.definition.refusal
        is_target = any(other.get("alias") == row["name"] for other in rows)
        if not (same and is_plain and value_of(same) == row.get("value")) or is_target:
            kept.append(row)
    return kept


def read_core(facts: Keys, pmu: Pmu) -> Keys:
    table, rows = Table(pmu), add_values(facts)
    if not any("masks" in row for row in rows) and not pmu.hardware.umask_bits:
        rows = further_names(rows, table, "pfmx" in facts)
    elif "pfmx" not in facts:
        prefer_table(rows, table)
    return core_header(facts, pmu) | {"event": Rows(table).events(rows)}


def prefer_table(rows: list[Keys], table: Table) -> None:
    for row in rows:
        event = table.event(row["name"])
        if event and "masks" not in row and "alias" not in row:
            row["value"] = value_of(event)
        for mask in row.get("masks", []):
            if (same := table.mask(event, mask["name"])) and "alias" not in mask:
                mask["value"] = value_of(same)


def read_numbered(facts: Keys, codes: dict[str, int], pmu: Pmu) -> Keys:
    """POWER and IBM Z. A name with _ALT is another code of the event without it."""
    table, rows = Table(pmu), []
    for name, code in codes.items():
        stem = table.event(re.sub(r"_ALT\d*$", "", name))
        rows.append({"name": name, "value": (code, 0)} | ({"like": stem.name} if stem else {}))
    events = Rows(table).events(further_names(rows, table, False))
    return core_header(facts, pmu) | {"event": events}


def read_s390(facts: Keys, pmus: dict[str, Pmu]) -> dict[str, Keys]:
    tables = {}
    for pmu in (pmu for name, pmu in pmus.items() if name.startswith("cpum_cf")):
        sets = ["fvn1", "fvn3", "svn_generic", pmu.name.removeprefix("cpum_cf_")]
        codes = {name: code for key in sets for name, code in facts["sets"].get(key, {}).items()}
        header = {"pmu": "cpum_cf", "id": facts["pmus"]["cpum_cf"], "levels": ""}
        tables[pmu.name] = read_numbered(header, codes, pmu)
    return tables


# Units outside the cores


def unit_value(codes: list[str] | None, unit: Unit) -> Value | None:
    """None if the unit has no fields for it."""
    if not codes:
        return None
    config, *filters = (int(code, 16) for code in codes)
    config &= ~(CONTROL_BITS & ~unit.config_bits)
    config1 = sum(value << 32 * n for n, value in enumerate(filters))
    fits = not config & ~unit.config_bits and not config1 & ~sum(unit.config1.fields.values())
    return (config, config1) if fits else None


def foreign_bits(masks: list[Keys]) -> dict[int, int]:
    """For each group, the bits that others' defaults set. The filters' are above the select's."""
    groups = defaultdict(list)
    for mask in (mask for mask in masks if mask["value"]):
        groups[mask.get("group", 0)].append(mask["value"][0] | mask["value"][1] << 64)
    owned = {group: reduce(or_, values) ^ reduce(and_, values) for group, values in groups.items()}
    defaulted = reduce(or_, (owned.get(m.get("group", 0), 0) for m in masks if "default" in m), 0)
    return {group: defaulted & ~own for group, own in owned.items()}


def own_value(mask: Keys, foreign: int, unit: Unit) -> Value:
    """A listed value has the other groups' defaults in it. The unit's for its filters win."""
    config, config1 = mask["value"][0] & ~foreign, mask["value"][1] & ~(foreign >> 64)
    for row in unit.filters:
        if not mask.get("group") and config1 & row.bits == row.defaults:
            config1 &= ~row.bits
        elif mask.get("default") and row.defaults and config1 & row.bits:
            config1 = config1 & ~row.bits | row.defaults
    return config, config1


def unit_row(event: Keys, unit: Unit, lookup: Rows) -> Keys | None:
    """What an event adds to the unit's table, whose values win."""
    table, stem = lookup.table, event["name"].split("_", 2)[-1]
    twin = table.event(event["name"]) or next(
        (e for e in table.listed if e.name.startswith("UNC_") and e.name.split("_", 2)[2] == stem),
        None,
    )
    row: Keys = {"name": event["name"]}
    is_renamed = twin and not table.event(event["name"])
    row |= {"is": twin.name} if twin and is_renamed else {}
    masks = [mask | {"value": unit_value(mask["codes"], unit)} for mask in event.get("masks", [])]
    masks = [m for m in masks if not m["value"] or m["value"][0] or table.mask(twin, m["name"])]
    masks = [] if event["name"] in WRONG_MASKS else masks
    foreign = foreign_bits(masks)
    for mask in masks:
        mask.pop("alias", None)
        meant = MEANT_MASKS.get((unit.name, event["name"], mask["name"]), mask["name"])
        same = table.mask(twin, meant)
        mask["value"] = value_of(same) if same else mask["value"]
    masks = [mask for mask in masks if mask["value"]]
    for mask in masks:
        mask["value"] = own_value(mask, foreign.get(mask.get("group", 0), 0), unit)
    needs_mask = twin and "needs_mask" in twin.traits
    if all(table.mask(twin, mask["name"]) for mask in masks):
        masks = [mask for mask in masks if mask.get("default") and needs_mask]
    if masks:
        with_default = {mask.get("group", 0) for mask in masks if mask.get("default")}
        optional = {mask.get("group", 0) for mask in masks} - with_default - {0}
        row |= {"optional_groups": sorted(optional)} if optional else {}
        return row | {"masks": masks, "value": (masks[0]["value"][0] & lookup.code_bits, 0)}
    value = unit_value(event["codes"], unit) if "masks" not in event else None
    if twin and not (needs_mask and value and value[0] & ~lookup.code_bits):
        return row | {"value": value_of(twin)} if is_renamed else None
    # A code of 0 with no such event is libpfm4's stand-in for a free-running counter.
    is_countable = value and (value in lookup.by_value or (value[0] and not unit.runs_freely))
    return row | {"value": value} if is_countable else None


def distance(pair: tuple[int, int]) -> int:
    """It stays the same while the ids count up with the boxes."""
    return pair[1] - pair[0]


def read_unit(unit: Unit, stem: str, lists: list[Keys]) -> Keys:
    boxes = sorted(
        (int(match[1] or -1), pmu_id, place)
        for place, facts in enumerate(lists)
        for name, pmu_id, _ in facts["pmus"]
        if (match := re.fullmatch(re.escape(stem) + r"(\d*)", name))
    )
    if [box for box, _, _ in boxes] not in ([-1], list(range(len(boxes)))):
        raise ValueError(f"the boxes of {stem} do not count up from 0")
    facts, lookup = lists[boxes[-1][2]], Rows(Table(unit))
    runs = groupby(enumerate(pmu_id for _, pmu_id, _ in boxes), key=distance)
    ends = [sorted({ids[0], ids[-1]}) for ids in ([n for _, n in run] for _, run in runs)]
    keys: Keys = {"name": stem, "ids": ",".join("-".join(map(str, pair)) for pair in ends)}
    keys |= {"numbered": True} if boxes[0][0] == 0 else {}
    keys |= {key: facts[key] for key in ("counters", "fixed")}
    rows = [row for event in facts["events"] if (row := unit_row(event, unit, lookup))]
    return keys | {"event": lookup.events(rows)}


# Writing


def scalar_text(key: str, value: Any) -> str:
    is_hex = (key in HEX_KEYS or key.startswith("filter_")) and type(value) is int
    return f"{value:#04x}" if is_hex else json.dumps(value)


toml_value = partial(toml_inline, scalar=scalar_text)


def size_of(events: dict[str, Keys]) -> int:
    return sum(1 + len(keys.get("mask", {})) for keys in events.values())


def share(tables: dict[str, Keys]) -> None:
    """Give each table the earlier one as its base that spares it most, if that is a third."""
    roots: list[str] = []
    for name, keys in tables.items():
        events, best = keys["event"], size_of(keys["event"]) * 2 // 3
        choice: Keys = {}
        for root in roots:
            known = tables[root]["event"]
            # The order of masks matters, which comparing dictionaries overlooks.
            own = {key: row for key, row in events.items() if repr(known.get(key)) != repr(row)}
            without = [event for event in known if event not in events]
            if size_of(own) + len(without) < best:
                best = size_of(own) + len(without)
                choice = {"base": root, "without": without, "event": own}
        keys |= choice
        roots += [] if choice else [name]


def write(keys: Keys, prefix: str = "") -> str:
    head = [f"[{prefix[:-1]}]"] if prefix else []
    head += [f"{k} = {toml_value(k, v)}" for k, v in keys.items() if k not in ("event", "without")]
    if keys.get("without"):
        head += ["without = [", *(f'    "{name}",' for name in keys["without"]), "]"]
    single, blocks = [], []
    for name, event in keys["event"].items():
        if "mask" not in event:
            single.append(f"{toml_key(name)} = {toml_value('', event)}")
            continue
        lines = [f"[{prefix}event.{toml_key(name)}]"]
        lines += [f"{k} = {toml_value(k, v)}" for k, v in event.items() if k != "mask"]
        lines += [f"mask.{toml_key(k)} = {toml_value('', v)}" for k, v in event["mask"].items()]
        blocks.append(lines)
    sections = [head, single and [f"[{prefix}event]", *single], *blocks]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def read(root: Path, catalog: Catalog) -> dict[str, str]:
    """The text of each file. `root` has facts/libpfm4/ and vendor/uncore-units.json."""
    folder = root / "facts" / "libpfm4"
    pmus = {pmu.name: pmu for model in catalog.paths for pmu in catalog.load_model(model)}
    named = {alias: pmu for pmu in pmus.values() for alias in pmu.aliases} | pmus
    paths = sorted(folder.rglob("*.json.gz"))
    lists = {path.name.partition(".")[0]: read_json(path) for path in paths}
    uncore, power, s390, perf = (lists.pop(name) for name in ("uncore", "power", "s390", "perf"))
    cores = {
        pmu.name: read_core(facts, pmu)
        for facts in sorted(lists.values(), key=lambda facts: int(facts["id"]))
        if (pmu := named.get(facts.get("pfmx", facts["pmu"])))
    }
    for facts in (facts for facts in power if facts["pmu"] in pmus):
        codes = {name: int(code, 16) for name, code in facts["events"].items()}
        cores[facts["pmu"]] = read_numbered(facts, codes, pmus[facts["pmu"]])
    cores |= read_s390(s390, pmus)
    share(cores)
    for event, mask in ((e, mask) for e in perf["events"] for mask in e.get("masks", [])):
        mask |= {"alone": True, "config": hex(int(event["config"], 16) | int(mask["config"], 16))}
    rows = Rows(Table(None, Section([(PERF_FIELDS, "")]))).events(add_values(perf))
    cores["perf"] = core_header(perf, None) | {"fields": PERF_FIELDS, "event": rows}
    texts = {f"{name}.toml": NOTICE + write(keys) for name, keys in cores.items()}

    listed = read_json(root / "vendor" / "uncore-units.json")["units"]
    stems = {row["name"]: row["libpfm4"] for row in listed if row.get("libpfm4")}
    units = {u.name: u for path in sorted(catalog.unit_paths) for u in catalog.load_units(path)}
    tables = {name: read_unit(units[name], stem, uncore) for name, stem in stems.items()}
    share(tables)
    for name, keys in tables.items():
        file = f"{units[name].processor}.units.toml"
        texts[file] = texts.get(file, NOTICE) + "\n" + write(keys, f"unit.{name}.")
    return texts
