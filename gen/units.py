"""The units outside the cores: their fields, filters, registers and events."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from gen.code_rules import CodeRule
from gen.definition import Definition
from gen.events import MASK_NAME, WORD, Entry, Event, checked_name
from gen.layout import ALL_BITS, Layout
from gen.modifiers import Modifier, Setting
from gen.pmu import PMU_NAME
from gen.routes import ALL_COUNTERS
from gen.source import Section, format_bits, members
from gen.unit_registers import UnitRegisters
from gen.vocabulary import CPUID_UNITS

KINDS = ("counters", "free_running", "energy", "ibs")
KEYS = """aliases kind linux_pmu boxes counter_width discovery_type enable global_enable linux_drops
    default fixed general space fields registers own_boxes counter_limits filters period ldlat
    event""".split()
EVENT_KEYS = "counters deprecated scale scale_unit box local also like".split()
FIXED_COUNTER, FIXED_CODE = 16, 0xFF
UNKNOWN_BOXES = 256
MAX_CORE_TYPES = 3
# The engine reads the low byte of each of these from a fixed place.
LOW_BYTES = {"code": 0xFF, "umask": 0xFF00}
PERIOD_STEP, LATENCY_STEP = 16, 128
FURTHER_NAME = "[a-z][a-z0-9_-]{0,127}"


@dataclass(frozen=True)
class Filter:
    """A group of fields, which the events with `config & mask == value` claim whole."""

    mask: int
    value: int
    bits: int
    defaults: int
    required: int


def is_numbered(masks: list[Entry], umask_bits: int) -> bool:
    """Whether masks count up, as BANK1, BANK2 and BANK3 with the values 1, 2 and 3 do."""
    by_stem: dict[str, set[int]] = {}
    for mask in masks:
        if re.search(r"\d", mask.name):
            value = (mask.definition.select & umask_bits) >> 8
            by_stem.setdefault(re.sub(r"\d+", "", mask.name), set()).add(value)
    return any(values >= {1, 2, 3} for values in by_stem.values())


def at_most(table: Section, key: str, most: int, default: int | None = None) -> int:
    value = table.number(key, 64, default)
    if value > most:
        raise table.fault(key, f"must be at most {most}")
    return value


def check_apart(table: Section, fields: dict[str, int], taken: int = 0) -> int:
    """Return the bits that are taken after these fields."""
    for name, bits in fields.items():
        if bits & taken:
            raise table.fault(name, f"another field has bit {format_bits(bits & taken)}")
        taken |= bits
    return taken


def load_fields(table: Section, taken_names: list[str]) -> Layout:
    layout = Layout(table)
    for name, bits in layout.fields.items():
        if name in taken_names or not re.fullmatch(PMU_NAME, name):
            raise table.fault(name, "the name is taken, or is not one lower-case word")
        if not bits:
            raise table.fault(name, "has no bits")
        if name in LOW_BYTES and (bits & 0xFFFF & ~LOW_BYTES[name] or not bits & LOW_BYTES[name]):
            raise table.fault(name, f"must start in bits {format_bits(LOW_BYTES[name])}")
    return layout


def load_scale(keys: Section) -> tuple[float, str]:
    if "scale" not in keys and "scale_unit" not in keys:
        return 1.0, ""
    factor = keys.get("scale", float)
    if not 0 < factor < math.inf:
        raise keys.fault("scale", "must be positive and finite")
    return factor, keys.text("scale_unit", "[!-~]+")


class Unit:
    def __init__(
        self, name: str, file: Section, processor: str, common: Section, modifiers: list[Modifier]
    ) -> None:
        self.section = section = file.table("unit").table(name)
        section.allow(KEYS)
        self.name, self.processor, self.common = name, processor, common
        self.cpus, self.source = file.list_of("cpus", str), file.text("source")
        if not 0 < len(self.cpus) <= MAX_CORE_TYPES:
            raise file.fault("cpus", f"takes 1 to {MAX_CORE_TYPES} core PMUs")
        self.aliases = section.list_of("aliases", str)
        for own in name, *self.aliases:
            if not re.fullmatch(PMU_NAME, own):
                raise section.fault("", f"{own!r} does not match {PMU_NAME}")
        last_part = re.sub(f"^{processor}_(unc_)?", "", name)
        self.title = common.table("title").text(last_part)
        self.cpuid = common.table("cpuid").choice(last_part, CPUID_UNITS, "none")
        self.kind = section.choice("kind", KINDS)
        self.runs_freely = self.kind in ("free_running", "energy")
        self.folder = section.text("linux_pmu", f"({PMU_NAME})?", "")
        self.discovery_type = section.number("discovery_type", 16, 0xFFFF)
        self.boxes = section.number("boxes", 8, 0) or UNKNOWN_BOXES
        self.load_counters()
        self.load_control()
        self.load_filters()
        filter_count = (sum(self.config1.fields.values()).bit_length() + 31) // 32
        self.registers = UnitRegisters(section, self.general.bit_count(), filter_count, self.boxes)
        self.spellings: dict[str, str] = {}  # a modifier's key, by each name that it has here
        self.settings = self.load_settings(modifiers)
        self.rules = self.load_rules()
        self.further_names: dict[str, str] = {}
        self.described_as: dict[str, str] = {}
        taken: set[bytes] = set()
        table = section.table("event")
        self.events = [self.load_event(key, table.table(key), taken) for key in table.keys()]

    def load_counters(self) -> None:
        section = self.section
        self.fixed = 1 << FIXED_COUNTER if "fixed" in section else 0
        if self.fixed and self.kind != "counters":
            raise section.fault("fixed", 'is only for the kind "counters"')
        # The engine numbers controls as it does counters, and takes 16 for the fixed one's.
        most = 1 if self.kind == "ibs" else 31 if self.runs_freely else FIXED_COUNTER
        self.general = (1 << at_most(section, "general", most)) - 1
        if not self.general | self.fixed:
            raise section.fault("general", "the unit has no counter")
        fixed_width = at_most(section.table("fixed"), "width", 64, 0)
        default_width = 0 if self.general else fixed_width
        self.counter_width = at_most(section, "counter_width", 64, default_width)

    def load_control(self) -> None:
        section = self.section
        period, ldlat = section.table("period"), section.table("ldlat")
        period.allow(["bits", "min", "max"])
        ldlat.allow(["bits", "sets"])
        for key in "period", "ldlat":
            if key in section and self.kind != "ibs":
                raise section.fault(key, 'is only for the kind "ibs"')
        self.select = load_fields(section.table("fields"), [*EVENT_KEYS, "mask", "bare"])
        self.config_bits = check_apart(section.table("fields"), self.select.fields)
        self.defaults = self.select.pack_all(section.table("default"))
        self.enable = section.number("enable", 64, 0)
        self.period_bits = period.bit_set("bits", ALL_BITS, None if self.kind == "ibs" else 0)
        self.latency_bits = ldlat.bit_set("bits", ALL_BITS, None if "ldlat" in section else 0)
        self.latency_sets = ldlat.number("sets", 64, 0)
        others = {"enable": self.enable, "period": self.period_bits, "ldlat": self.latency_bits}
        check_apart(section, others, self.config_bits)

    def load_filters(self) -> None:
        self.config1, self.filters = Layout(Section([])), list[Filter]()
        for group in self.section.rows("filters"):
            group.allow(["fields", "used_by", "default", "required"])
            names = [*EVENT_KEYS, *LOW_BYTES, *self.select.fields, *self.config1.fields]
            layout = load_fields(group.table("fields"), names)
            check_apart(group.table("fields"), layout.fields, sum(self.config1.fields.values()))
            self.config1.fields |= layout.fields
            bits, defaults = sum(layout.fields.values()), layout.pack_all(group.table("default"))
            required = layout.bits(group.choice("required", [*layout.fields, ""], ""))
            if not group.rows("used_by"):
                raise group.fault("used_by", "missing")
            for row in group.rows("used_by"):
                row.allow(["mask", "value"])
                mask, value = row.number("mask", 64), row.number("value", 64)
                if value & ~(mask & self.config_bits):
                    raise row.fault("value", "no event can match it")
                self.filters.append(Filter(mask, value, bits, defaults, required))

    def field_setting(self, name: str) -> Setting:
        row = self.common.table("field").table(name)
        row.allow(["is", "also", "least", "most", "drops", "sets"])
        bits, config1_bits = self.select.bits(name), self.config1.bits(name)
        layout = self.select if bits else self.config1
        widest = (1 << (bits | config1_bits).bit_count()) - 1
        most = at_most(row, "most", widest, widest)
        return Setting(
            bits=bits,
            config1_bits=config1_bits,
            least=at_most(row, "least", most, 0),
            most=most,
            drops=layout.bits(row.text("drops", default="")),
            sets=self.select.bits(row.text("sets", default="")),
            name=name,
        )

    def load_settings(self, modifiers: list[Modifier]) -> dict[str, Setting]:
        """By the modifiers' keys. A field that is no shared modifier takes the next spare one."""
        spare = [modifier.key for modifier in modifiers if "unit_field" in modifier.traits]
        shared = [modifier.key for modifier in modifiers if modifier.key not in spare]
        settings = {"config": Setting(ALL_BITS, 0, 0, ALL_BITS), "label": Setting(0, 0, 0, 1)}
        settings["config1"] = Setting(0, 0, 0, ALL_BITS)
        for name in [*self.select.fields, *self.config1.fields]:
            if name in ("code", "umask"):
                key = "event" if name == "code" else name
                settings[key] = replace(self.field_setting(name), name="")
                continue
            row = self.common.table("field").table(name)
            if "is" not in row and not spare:
                raise self.section.fault("fields", "there are more than the engine has room for")
            key = row.choice("is", shared) if "is" in row else spare.pop(0)
            if key in settings:
                raise row.fault("is", f"another field of {self.name} is {key}")
            settings[key] = self.field_setting(name)
            self.spellings |= dict.fromkeys([name, *row.list_of("also", str)], key)
        if "period" in self.section:
            period = self.section.table("period")
            most = at_most(period, "max", ((1 << self.period_bits.bit_count()) - 1) * PERIOD_STEP)
            least = at_most(period, "min", most)
            settings["period"] = Setting(0, 0, least, most, name="period")
            settings["freq"] = Setting(0, 0, 0, ALL_BITS)
            self.spellings["period"] = "period"
        if "ldlat" in self.section:
            most = LATENCY_STEP << self.latency_bits.bit_count()
            settings["latency"] = Setting(0, 0, LATENCY_STEP, most)
        return settings

    def load_rules(self) -> list[CodeRule]:
        anything = CodeRule(0, 0, 0, ALL_COUNTERS, frozenset(), True, False, "", "")
        limits = self.section.table("counter_limits")
        rules = []
        for key in limits.keys():
            if not re.fullmatch("0x[0-9a-f]{1,2}", key):
                raise limits.fault(key, "not an event code such as 0x80")
            code, counters = int(key, 16), limits.bit_set(key, self.general)
            if not counters:
                raise limits.fault(key, "leaves no counter")
            rules.append(replace(anything, bits=0xFF, first=code, last=code, counters=counters))
        if not self.folder:
            rules.append(replace(anything, linux_refusal="Linux has no driver for this unit"))
        if dropped := self.section.number("linux_drops", 64, 0):
            cause = "Linux drops a bit of this event's code, and would count another event"
            rule = replace(anything, bits=dropped, first=1, last=dropped)
            rules.append(replace(rule, linux_refusal=cause))
        for row in self.common.rows("rule"):
            row.allow(["units", "covers", "refused", "linux_refused"])
            for covered in row.rows("covers") if re.fullmatch(row.text("units"), self.name) else []:
                value = covered.number("value", 64)
                rule = replace(anything, bits=covered.number("mask", 64), first=value, last=value)
                refusal, for_linux = (row.text(k, default="") for k in ("refused", "linux_refused"))
                rules.append(replace(rule, refusal=refusal, linux_refusal=for_linux))
        return rules

    def presets(self, keys: Section, select: int) -> int:
        """The engine would drop one for a filter that the event does not claim."""
        claimed = 0
        for row in self.filters:
            claimed |= row.bits if select & row.mask == row.value else 0
        presets = self.config1.pack(keys)
        for name, bits in self.config1.fields.items():
            if presets & bits & ~claimed:
                raise keys.fault(name, "the event does not use this filter")
        return presets

    def is_plain(self, select: int) -> bool:
        """Whether an event with this select needs only a counter, as most of a core's do."""
        has_filter = any(select & row.mask == row.value for row in self.filters)
        has_rule = self.defaults or any(setting.least for setting in self.settings.values())
        return self.kind == "counters" and bool(self.folder) and not has_filter and not has_rule

    def define(self, event: str, mask: str, keys: Section) -> Definition:
        keys.allow([*EVENT_KEYS, *self.select.fields, *self.config1.fields])
        select = self.select.pack(keys)
        counters = keys.bit_set("counters", self.general | self.fixed, self.general)
        rules = [rule for rule in self.rules if rule.covers(select)]
        for rule in rules if counters & self.general else []:
            counters &= rule.counters
        if not counters:
            raise keys.fault("counters", "no counter is left for the event")
        if counters & self.fixed and (counters, select) != (self.fixed, FIXED_CODE):
            raise keys.fault("counters", f"the fixed counter takes the code {FIXED_CODE:#x} alone")
        if self.runs_freely and counters.bit_count() > 1:
            raise keys.fault("counters", "an event that cannot be programmed has one counter")
        flags = {"union_of_flags", *(k for k in ("deprecated", "local") if keys.flag(k))}
        no_default = self.config1.bits(self.common.table("no_default").text(mask, default=""))
        details = {"uncore.box": at_most(keys, "box", self.boxes - 1) + 1 if "box" in keys else 0}
        details["uncore.no_default"] = members(no_default)[0] + 1 if no_default else 0
        if not self.is_plain(select) or any(details.values()) or "scale" in keys:
            flags.add("ruled")
        name = f"{event}.{mask}".rstrip(".")
        for further in keys.list_of("also", str):
            if not re.fullmatch(FURTHER_NAME, further):
                raise keys.fault("also", f"{further!r} does not match {FURTHER_NAME}")
            if self.further_names.setdefault(further, name) != name:
                raise keys.fault("also", f"duplicate name {further}")
        if "like" in keys:
            self.described_as[name] = keys.text("like")
        umask_bits = self.select.bits("umask")
        return Definition(
            select=select,
            extra=self.presets(keys, select),
            counters=counters,
            flags=frozenset(flags),
            code=(select & umask_bits) >> 8 & 0xFF if mask else keys.number("code", 16, 0),
            linux_refusal=next((rule.linux_refusal for rule in rules if rule.linux_refusal), ""),
            details=tuple(details.items()),
            scale=load_scale(keys),
        )

    def load_event(self, key: str, table: Section, taken: set[bytes]) -> Event:
        name = checked_name(key, table, WORD, taken, False)
        own = table.only(table.values.keys() - {"mask", "bare"})
        masks, taken_masks = table.table("mask"), set[bytes]()
        entries = [
            Entry(
                checked_name(mask, masks.table(mask), MASK_NAME, taken_masks, False),
                self.define(name, mask, own.under(masks.table(mask))),
            )
            for mask in masks.keys()
        ]
        traits = []
        if "bare" in table or not entries:
            keys = own.under(table.table("bare")) if "bare" in table else own
            definition = self.define(name, "", keys)
        else:
            definition = entries[0].definition
            code = definition.select & self.select.bits("code")
            if len(entries) > 1:
                definition = definition._replace(select=code, extra=0, details=(), scale=(1, ""))
                traits.append("needs_mask")
            definition = definition._replace(code=code & 0xFF)
        definitions = [definition, *(entry.definition for entry in entries)]
        codes = {d.select & self.select.bits("code") for d in definitions}
        if self.kind == "counters" and len(codes) == 1 and not definition.counters & self.fixed:
            traits.append("one_code")
        if any("." in entry.name for entry in entries):
            traits.append("dotted")
        patterns = self.common.table("value_masks").list_of("events", str)
        is_listed = re.fullmatch("|".join(patterns), name)
        if self.kind != "counters" or is_listed or is_numbered(entries, self.select.bits("umask")):
            traits.append("value_masks")
        return Event(name, definition, masks=entries, traits=traits)
