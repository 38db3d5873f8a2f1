"""The units outside the cores: their fields, filters, registers and events."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from gen.code_rules import CodeRule
from gen.definition import Definition
from gen.events import MASK_NAME, WORD, Entry, Event, checked_name
from gen.layout import ALL_BITS, Layout
from gen.modifiers import Modifier, Setting
from gen.pmu import PMU_NAME
from gen.routes import ALL_COUNTERS
from gen.source import Section, members

KINDS = ("counters", "free_running", "energy", "ibs")
KEYS = """aliases kind linux_pmu boxes counter_width discovery_type enable global_enable linux_drops
    default fixed general space fields registers own_boxes counter_limits filters period ldlat
    event""".split()
EVENT_KEYS = "counters deprecated scale scale_unit box local also like".split()
FIXED_COUNTER, FIXED_CODE = 16, 0xFF
UNKNOWN_BOXES = 256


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


class Unit:
    def __init__(
        self, name: str, file: Section, processor: str, common: Section, modifiers: list[Modifier]
    ) -> None:
        self.section = section = file.table("unit").table(name)
        section.allow(KEYS)
        self.name, self.processor, self.common = name, processor, common
        self.cpus, self.source = file.list_of("cpus", str), file.text("source")
        self.title = common.table("title").text(re.sub(f"^{processor}_(unc_)?", "", name))
        self.aliases = section.list_of("aliases", str)
        self.kind = section.choice("kind", KINDS)
        self.folder = section.text("linux_pmu", f"({PMU_NAME})?", "")
        self.boxes = section.number("boxes", 8, 0) or UNKNOWN_BOXES
        self.general = (1 << section.number("general", 5)) - 1
        self.fixed = 1 << FIXED_COUNTER if "fixed" in section else 0
        self.select = Layout(section.table("fields"))
        groups = section.rows("filters")
        self.config1 = Layout(Section([]).under(*(group.table("fields") for group in groups)))
        self.filters = [row for group in groups for row in self.load_filter(group)]
        self.config_bits = sum(self.select.fields.values())
        self.spellings: dict[str, str] = {}  # a modifier's key, by each name that it has here
        self.settings = self.load_settings(modifiers)
        self.rules = self.load_rules()
        self.further_names: dict[str, str] = {}
        self.described_as: dict[str, str] = {}
        taken: set[bytes] = set()
        table = section.table("event")
        self.events = [self.load_event(key, table.table(key), taken) for key in table.keys()]

    def load_filter(self, group: Section) -> list[Filter]:
        group.allow(["fields", "used_by", "default", "required"])
        layout = Layout(group.table("fields"))
        bits, defaults = sum(layout.fields.values()), layout.pack_all(group.table("default"))
        required = layout.bits(group.choice("required", [*layout.fields, ""], ""))
        return [
            Filter(row.number("mask", 64), row.number("value", 64), bits, defaults, required)
            for row in group.rows("used_by")
        ]

    def field_setting(self, name: str) -> Setting:
        row = self.common.table("field").table(name)
        row.allow(["is", "also", "least", "most", "drops", "sets"])
        bits, config1_bits = self.select.bits(name), self.config1.bits(name)
        layout = self.select if bits else self.config1
        return Setting(
            bits=bits,
            config1_bits=config1_bits,
            least=row.number("least", 64, 0),
            most=row.number("most", 64, (1 << (bits | config1_bits).bit_count()) - 1),
            drops=layout.bits(row.text("drops", default="")),
            sets=self.select.bits(row.text("sets", default="")),
            name=name,
        )

    def load_settings(self, modifiers: list[Modifier]) -> dict[str, Setting]:
        """By the modifiers' keys. A field that is no shared modifier takes the next spare one."""
        spare = [modifier.key for modifier in modifiers if "unit_field" in modifier.traits]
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
            key = row.text("is") if "is" in row else spare.pop(0)
            settings[key] = self.field_setting(name)
            self.spellings |= dict.fromkeys([name, *row.list_of("also", str)], key)
        if "period" in self.section:
            period = self.section.table("period")
            least, most = period.number("min", 32), period.number("max", 32)
            settings["period"] = Setting(0, 0, least, most, name="period")
            settings["freq"] = Setting(0, 0, 0, ALL_BITS)
            self.spellings["period"] = "period"
        if "ldlat" in self.section:
            steps = 1 << self.section.table("ldlat").bit_set("bits", ALL_BITS).bit_count()
            settings["latency"] = Setting(0, 0, 128, 128 * steps)
        return settings

    def load_rules(self) -> list[CodeRule]:
        anything = CodeRule(0, 0, 0, ALL_COUNTERS, frozenset(), True, False, "", "")
        limits = self.section.table("counter_limits")
        rules = [
            replace(anything, bits=0xFF, first=int(code, 0), last=int(code, 0), counters=counters)
            for code in limits.keys()
            if (counters := limits.bit_set(code, self.general))
        ]
        if not self.folder:
            rules.append(replace(anything, linux_refusal="Linux has no driver for this unit"))
        if dropped := self.section.number("linux_drops", 64, 0):
            cause = "Linux drops a bit of this event's code, and would count another event"
            rules.append(replace(anything, bits=dropped, first=1, last=dropped, linux_refusal=cause))
        for row in self.common.rows("rule"):
            row.allow(["units", "covers", "refused", "linux_refused"])
            for covered in row.rows("covers") if re.fullmatch(row.text("units"), self.name) else []:
                value = covered.number("value", 64)
                rule = replace(anything, bits=covered.number("mask", 64), first=value, last=value)
                refusal, for_linux = (row.text(k, default="") for k in ("refused", "linux_refused"))
                rules.append(replace(rule, refusal=refusal, linux_refusal=for_linux))
        return rules

    def define(self, event: str, mask: str, keys: Section) -> Definition:
        keys.allow([*EVENT_KEYS, *self.select.fields, *self.config1.fields])
        select = self.select.pack(keys)
        counters = keys.bit_set("counters", self.general | self.fixed, self.general)
        rules = [rule for rule in self.rules if rule.covers(select)]
        for rule in rules if counters & self.general else []:
            counters &= rule.counters
        if not counters:
            raise keys.fault("counters", "no counter is left for the event")
        flags = {"ruled", "union_of_flags", *(k for k in ("deprecated", "local") if keys.flag(k))}
        no_default = self.config1.bits(self.common.table("no_default").text(mask, default=""))
        details = {"uncore.box": keys.number("box", 8) + 1 if "box" in keys else 0}
        details["uncore.no_default"] = members(no_default)[0] + 1 if no_default else 0
        name = f"{event}.{mask}".rstrip(".")
        self.further_names |= dict.fromkeys(keys.list_of("also", str), name)
        if "like" in keys:
            self.described_as[name] = keys.text("like")
        umask_bits = self.select.bits("umask")
        return Definition(
            select=select,
            extra=self.config1.pack(keys),
            counters=counters,
            flags=frozenset(flags),
            code=(select & umask_bits) >> 8 & 0xFF if mask else keys.number("code", 16, 0),
            linux_refusal=next((rule.linux_refusal for rule in rules if rule.linux_refusal), ""),
            details=tuple(details.items()),
            scale=(keys.get("scale", float, 1.0), keys.text("scale_unit", default="")),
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
            definition = self.define(name, "", own.under(table.table("bare")))
        else:
            definition = entries[0].definition
            code = definition.select & self.select.bits("code")
            if len(entries) > 1:
                definition = replace(definition, select=code, extra=0, details=(), scale=(1, ""))
                traits.append("needs_mask")
            definition = replace(definition, code=code & 0xFF)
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
