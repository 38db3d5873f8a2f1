"""Intel's core events and offcore matrices."""

from __future__ import annotations

import re
from pathlib import Path

from gen.hardware import Hardware
from gen.importers.rows import Imported, Keys, by_name, number, numbers, read_json
from gen.source import Section, TableError, format_bits, members, parse_set

Entry = dict[str, str]

PRESETS = {"CounterMask": "cmask", "Invert": "inv", "EdgeDetect": "edge", "AnyThread": "any"}
PRESETS["Equal"] = "eq"
# In PEBScounters and PDISTCounter, fixed counter m is 32 + m.
FIXED_IN_LISTS = 32
DEFAULT_LATENCY = 3
MATRIX_EVENT = "OFFCORE_RESPONSE"


class Reader:
    def __init__(self, hardware: Hardware, pebs_key: str) -> None:
        self.hardware = hardware
        self.pebs_key = pebs_key
        # What each code claims: its pattern, and its MSR among the pattern's.
        self.claims = {
            code: (name, route)
            for name, pattern in hardware.routes.items()
            for code, route in pattern.by_code()
        }

    def counter_set(self, text: str) -> int:
        first = self.hardware.first_fixed
        listed = [] if text == "NA" else numbers(text)
        return sum(1 << (n - FIXED_IN_LISTS + first if n >= FIXED_IN_LISTS else n) for n in listed)

    def place_fixed(self, entry: Entry, keys: Keys) -> int:
        """The counter's number in the data is unreliable; the unit mask's is not."""
        counter = self.hardware.first_fixed + number(entry["UMask"]) - 1
        twin = self.hardware.pmds[counter].twin
        if not twin or counter in self.own_code_counters(entry):
            return 1 << counter
        keys.update(code=twin & 0xFF, umask=twin >> 8)
        return self.hardware.general_max

    def own_code_counters(self, entry: Entry) -> set[int]:
        """Reference cycles and precise distribution are things that only a fixed counter does."""
        first = self.hardware.first_fixed
        return {first + 2} | ({first} if entry["EventName"].endswith(".PREC_DIST") else set())

    def place_general(self, entry: Entry) -> int:
        """SMT only takes the upper counters away, so one list serves for on and off."""
        counters = self.counter_set(entry.get("CounterHTOff", entry["Counter"]))
        if counters & self.hardware.general != self.counter_set(entry["Counter"]):
            raise ValueError("Counter is not the part of CounterHTOff that SMT leaves")
        return counters

    def add_claim(self, entry: Entry, keys: Keys) -> None:
        code = int(keys["umask"]) << 8 | int(keys["code"])
        msrs = [msr for msr in numbers(entry["MSRIndex"]) if msr]
        if code not in self.claims:
            if msrs:
                raise ValueError(f"no [route] has the code {code:#06x}")
            return
        name = self.claims[code][0]
        pattern = self.hardware.routes[name]
        routes = [r for r in pattern.placements if self.hardware.pmcs[r.pmc].addresses[0] in msrs]
        keys.update(route=name, extra=number(entry["MSRValue"]), load_latency=pattern.load_latency)
        if len(routes) != len(msrs) or 1 < len(routes) < len(pattern.placements):
            raise ValueError(f"[route.{name}] does not have the MSRs {entry['MSRIndex']}")
        if len(routes) == 1 < len(pattern.placements):
            keys.update(via=routes[0].pmc, code=routes[0].code & 0xFF, umask=routes[0].code >> 8)

    def add_pebs(self, entry: Entry, keys: Keys, counters: int) -> None:
        level = number(entry[self.pebs_key])
        keys["pebs"] = level != 0
        keys["wants_pebs"] = level == (2 if self.pebs_key == "PEBS" else 3)
        if level and self.pebs_key == "CollectPEBSRecord":
            listed = self.counter_set(entry["PEBScounters"]) & self.hardware.pebs_counters
            if listed != counters & self.hardware.pebs_counters:
                keys["pebs_counters"] = format_bits(listed)
        if level and "PDISTCounter" in entry:
            keys["pdist"] = format_bits(self.counter_set(entry["PDISTCounter"]))

    def convert(self, entry: Entry) -> Keys:
        umask = numbers(entry["UMask"])[0] | number(entry.get("UMaskExt", "0")) << 8
        keys: Keys = {"code": numbers(entry["EventCode"])[0], "umask": umask}
        for column, key in PRESETS.items():
            value = number(entry.get(column, "0"))
            keys[key] = value if key == "cmask" else bool(value)
        is_fixed = entry["Counter"].startswith("Fixed")
        counters = self.place_fixed(entry, keys) if is_fixed else self.place_general(entry)
        keys["counters"] = format_bits(counters)
        self.add_claim(entry, keys)
        self.add_pebs(entry, keys, counters)
        for column in "TakenAlone", "PRECISE_STORE", "Deprecated":
            key = re.sub("(?<=[a-z])(?=[A-Z])", "_", column).lower()
            keys[key] = bool(number(entry.get(column, "0")))
        if errata := re.findall(r"[A-Z]+\d+", entry.get("Errata") or ""):
            keys["errata"] = ", ".join(errata)
        return keys


def add_open_latency(imported: Imported, name: str, like: str) -> None:
    """The mask `name` is the mask `like` with any threshold."""
    for masks in imported.events.values():
        if like in masks:
            masks.setdefault(name, masks[like] | {"extra": DEFAULT_LATENCY})
            masks[name]["open_latency"] = True


def add_matrix(imported: Imported, path: Path, settings: Section, hardware: Hardware) -> None:
    masks = imported.events[MATRIX_EVENT]
    named = [keys for keys in masks.values() if "via" not in keys]
    counters = -1
    for keys in named:
        counters &= parse_set(str(keys["counters"]))
    shared = {key: named[0][key] for key in ("code", "umask", "route")}
    shared |= {"counters": format_bits(counters), "part": True}
    routes = hardware.routes[str(shared["route"])].placements
    for entry in read_json(path)["Events"]:
        is_request = entry["MATRIX_RESPONSE"].lower() == "null"
        name = f"request={entry['MATRIX_REQUEST']}"
        shift = 0 if is_request else settings.number("response_shift", 6, 16)
        part = shared | {"extra": number(entry["MATRIX_VALUE"]) << shift}
        if len(msrs := numbers(entry["MATRIX_REGISTER"])) == 1:
            route = routes[msrs[0]]
            part.update(via=route.pmc, code=route.code & 0xFF, umask=route.code >> 8)
        masks[name if is_request else f"response={entry['MATRIX_RESPONSE']}"] = part


def plain_entries(imported: Imported, config: int) -> list[Keys]:
    return [
        keys
        for masks in imported.events.values()
        for keys in masks.values()
        if (keys["umask"], keys["code"]) == divmod(config, 0x100)
        and not any(map(keys.get, PRESETS.values()))
    ]


def pool_twins(imported: Imported, settings: Section, hardware: Hardware) -> None:
    """A fixed counter's entry and its twin's have one encoding, so PEBS takes either's counters."""
    for counter in members(hardware.fixed & hardware.pebs_counters):
        twin = hardware.pmds[counter].twin
        entries = [keys for keys in plain_entries(imported, twin) if keys["pebs"]]
        precise = distributed = 0
        for keys in entries:
            precise |= parse_set(str(keys.get("pebs_counters", keys["counters"])))
            distributed |= parse_set(str(keys.get("pdist", "")))
        if counter == hardware.first_fixed:
            distributed |= settings.bit_set("instructions_pdist", hardware.counters)
        for keys in entries:
            keys["pebs_counters"] = format_bits(precise & hardware.pebs_counters)
            if distributed:
                keys["pdist"] = format_bits(distributed)


def add_architectural(imported: Imported, settings: Section, hardware: Hardware) -> None:
    """libpfm 3.10's names stay valid. Each is the vendor's freest plain entry with its code."""
    table = settings.table("architectural")
    for name in table.keys():
        umask, code = divmod(table.number(name, 16), 0x100)
        plain: Keys = {"code": code, "umask": umask}
        best = max(
            plain_entries(imported, table.number(name, 16)),
            key=lambda keys: (len(members(parse_set(str(keys["counters"])))), bool(keys["pebs"])),
            default=plain | {"counters": format_bits(hardware.general_max)},
        )
        imported.events[name] = {"": best | {"deprecated": False, "wants_pebs": False}}


def read_files(root: Path, settings: Section, reader: Reader) -> Imported:
    imported = Imported()
    for path in (root / name for name in settings.list_of("files", str)):
        data = read_json(path)
        imported.version = f"version {data['Header']['Version']}"
        for entry in by_name(data["Events"], "EventName"):
            # Cascade Lake's EVENT:request=R:response=S is another spelling of EVENT.R.S.
            name = re.sub(r":(request|response)=", ".", entry["EventName"])
            try:
                imported.add(name, reader.convert(entry), path)
            except (KeyError, ValueError) as error:
                raise TableError(f"{path}: {name}: {error}") from None
    return imported


def read(root: Path, model: Section, hardware: Hardware) -> Imported:
    settings = model.table("import")
    pebs_key = settings.choice("pebs_key", ("PEBS", "CollectPEBSRecord"))
    imported = read_files(root, settings, Reader(hardware, pebs_key))
    add_open_latency(imported, "LOAD_LATENCY", like="LOAD_LATENCY_GT_4")
    pool_twins(imported, settings, hardware)
    if "matrix" in settings:
        add_matrix(imported, root / settings.text("matrix"), settings, hardware)
    add_architectural(imported, settings, hardware)
    return imported
