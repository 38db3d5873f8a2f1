"""libpfm4's names for a PMU's events: events/libpfm4/, laid over the PMU's own table."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from gen.events import Entry, Event
from gen.glossary import Glossary
from gen.hashing import index_key
from gen.layout import Layout
from gen.pmu import Pmu
from gen.source import Section, compiled
from gen.units import Unit

NAME = r"[A-Za-z0-9_-]{1,255}"
HEADER_KEYS = """name ids numbered base without counters fixed codes levels modifiers rules fields
    event""".split()
# Keys of a mask that are traits of the same name.
MASK_FLAGS = "default alone ends precise ldlat fe_thres no_modifiers".split()
MASK_KEYS = [*MASK_FLAGS, "alias", "is", "like", "extra", "group", "zero"]
EVENT_KEYS = """alias is like alone precise second modifiers optional_groups fills linux_event type
    optional mask masks_of""".split()
RULES = ("edge_needs_cmask", "hw_smpl", "no_perf_h", "fits_msrs")
GROUP_BITS = 3


def check_name(name: str, keys: Section) -> None:
    if not compiled(NAME).fullmatch(name):
        raise keys.fault(name, f"{name!r} does not match {NAME}")


@dataclass
class Word:
    """A mask, or what an event has in common with one."""

    name: str
    select: int = 0
    extra: int = 0
    traits: set[str] = field(default_factory=set)
    group: int = 0
    zero: int = 0  # the bits of the select that must stay 0
    meaning: str = ""  # of an alias
    source: Entry | None = None  # the entry whose description fits
    description: str = ""


@dataclass
class Term(Word):
    """An event."""

    masks: list[Word] = field(default_factory=list)
    twin: Event | None = None  # the table's event whose masks it takes too
    needed_groups: int = 0
    fills: list[tuple[int, int]] = field(default_factory=list)
    modifiers: list[str] | None = None
    linux_event: int = 0

    def find(self, name: str) -> Word | None:
        return next((mask for mask in self.masks if mask.name.lower() == name.lower()), None)

    @property
    def defaults(self) -> list[int]:
        places = [n for n, mask in enumerate(self.masks) if "default" in mask.traits]
        return sorted(places, key=lambda n: self.masks[n].group)

    @property
    def needs_mask(self) -> bool:
        return bool(self.needed_groups & ~sum(1 << self.masks[n].group for n in self.defaults))


class Table:
    """What a dialect needs of a core PMU or a unit. perf's own events have neither."""

    def __init__(self, owner: Pmu | Unit | None, fields: Section | None = None) -> None:
        self.owner = owner
        self.listed = [event for event in owner.events if not event.hidden] if owner else []
        self.filters = owner.config1 if isinstance(owner, Unit) else Layout(Section([]))
        if isinstance(owner, Pmu):
            self.select = owner.hardware.select
        else:
            self.select = owner.select if owner else Layout(fields or Section([]))
        self.masks: dict[str, dict[bytes, Entry]] = {}

    @cached_property
    def events(self) -> dict[bytes, Event]:
        return {index_key(event.name): event for event in self.listed}

    def event(self, name: str) -> Event | None:
        return self.events.get(index_key(name))

    def mask(self, event: Event | None, name: str) -> Entry | None:
        if event and event.name not in self.masks:
            self.masks[event.name] = {index_key(m.name): m for m in event.masks if not m.hidden}
        return self.masks[event.name].get(index_key(name)) if event else None

    def entry(self, name: str) -> Entry | None:
        event, _, mask = name.partition(".")
        return self.mask(self.event(event), mask) if mask else self.event(event)

    def modifier_bits(self, name: str) -> int:
        settings = self.owner.hardware.settings if isinstance(self.owner, Pmu) else {}
        return settings[name].bits if name in settings else 0


class Dialect:
    def __init__(self, section: Section, base: Section | None, table: Table) -> None:
        section.allow(HEADER_KEYS)
        self.section, self.table = section, table
        self.is_unit = isinstance(table.owner, Unit)
        own = section.table("event")
        inherited = base.table("event") if base else Section([])
        dropped = section.choices("without", inherited.keys())
        self.keys = {name: inherited.table(name) for name in inherited.keys()}
        self.keys |= {name: own.table(name) for name in own.keys()}
        self.terms = [self.load_term(n, keys) for n, keys in self.keys.items() if n not in dropped]
        self.by_name = {term.name.lower(): term for term in self.terms}
        if len(self.by_name) < len(self.terms):
            raise section.fault("event", "two names differ only in their case")
        for term in self.terms:
            self.check_alias(term)

    def has_rule(self, rule: str) -> bool:
        return rule in self.section.choices("rules", RULES)

    def referred(self, keys: Section, key: str) -> Entry | None:
        entry = self.table.entry(keys.text(key)) if key in keys else None
        if key in keys and not entry:
            raise keys.fault(key, f"the PMU's table has no {keys.text(key)}")
        return entry

    def has_fields(self, keys: Section) -> bool:
        fields = self.table.select.fields.keys() | self.table.filters.fields.keys() | {"extra"}
        return not fields.isdisjoint(keys.values)

    def load_term(self, name: str, keys: Section) -> Term:
        table = self.table
        keys.allow([*EVENT_KEYS, *table.select.fields, *table.filters.fields])
        check_name(name, keys)
        same = table.event(name)
        meant = self.referred(keys, "is") or same
        event = meant if isinstance(meant, Event) else None
        term = Term(name, twin=event if self.is_unit else same)
        term.source = same or self.referred(keys, "like") or meant
        term.traits = {key for key in ("precise", "optional") if keys.flag(key)}
        if "alias" in keys:
            term.meaning = keys.text("alias")
            return term
        if "second" in keys:
            term.traits |= {"second", keys.choice("second", ("offcore", "frontend"))} - {"frontend"}
        masks = self.keys[keys.choice("masks_of", self.keys)] if "masks_of" in keys else keys
        if self.has_fields(keys):
            term.select, term.extra = table.select.pack(keys), table.filters.pack(keys)
        elif not meant:
            raise keys.fault("", "has no value, and the PMU's table has no such event")
        elif "mask" in masks:
            term.select = meant.definition.select & table.select.bits("code")
        else:
            term.select, term.extra = meant.definition.select, meant.definition.extra
        rows = masks.table("mask")
        alone = masks.flag("alone")
        term.masks = [self.load_mask(term, event, n, rows.table(n), alone) for n in rows.keys()]
        for mask in term.masks:
            self.expand(term, mask, rows.table(mask.name))
        optional = keys.numbers("optional_groups", GROUP_BITS, 1 << GROUP_BITS)
        term.needed_groups = sum({1 << m.group for m in term.masks if m.group not in optional})
        if self.is_unit and event and "needs_mask" in event.traits and not self.has_fields(keys):
            term.needed_groups |= 1
        for row in keys.rows("fills"):
            row.allow(["field", "value"])
            bits, value = (table.select.pack_one(row, key, "umask") for key in ("field", "value"))
            term.fills.append((bits, value))
        term.modifiers = keys.list_of("modifiers", str) if "modifiers" in keys else None
        term.linux_event = keys.number("linux_event" if table.owner else "type", 6, 0)
        return term

    def load_mask(
        self, term: Term, event: Event | None, name: str, keys: Section, alone: bool
    ) -> Word:
        table = self.table
        keys.allow([*MASK_KEYS, *table.select.fields, *table.filters.fields])
        check_name(name, keys)
        same = table.mask(event, name)
        meant = self.referred(keys, "is") or same
        mask = Word(name, group=keys.number("group", GROUP_BITS, 0))
        mask.source = self.referred(keys, "like") or meant
        mask.traits = {key for key in MASK_FLAGS if keys.get(key, bool, key == "alone" and alone)}
        mask.zero = sum(table.modifier_bits(modifier) for modifier in keys.list_of("zero", str))
        if "alias" in keys:
            mask.meaning = keys.text("alias")
        elif self.has_fields(keys):
            kept = term.select & ~sum(map(table.select.bits, keys.keys()))
            mask.select = kept | table.select.pack(keys)
            mask.extra = keys.number("extra", 64, 0) | table.filters.pack(keys)
        elif meant:
            mask.select = term.select if "second" in term.traits else meant.definition.select
            mask.extra = meant.definition.extra
        else:
            raise keys.fault("", "has no value, and the PMU's table has no such mask")
        return mask

    def expand(self, term: Term, mask: Word, keys: Section, depth: int = 0) -> None:
        """Give an alias the value of what it stands for, which it needs as a default."""
        for part in mask.meaning.split(":") if mask.meaning else []:
            name, _, value = part.partition("=")
            if target := term.find(part):
                if depth > len(term.masks):
                    raise keys.fault("alias", "leads back to itself")
                self.expand(term, target, keys, depth + 1)
                mask.select |= target.select
                mask.extra |= target.extra
                mask.traits |= target.traits - {"default", "alone", "ends"}
                mask.source = mask.source or (target.source if part == mask.meaning else None)
            elif bits := self.table.modifier_bits(name):
                mask.select |= int(value or "1", 0) * (bits & -bits)
            elif name != "ldlat":
                raise keys.fault("alias", f"{part} is no mask or modifier")

    def target(self, term: Term) -> Term:
        """The event at the end of a chain of aliases."""
        for _ in self.terms:
            if term.meaning:
                term = self.by_name.get(term.meaning.partition(":")[0].lower(), term)
            if not term.meaning:
                break
        return term

    def check_alias(self, term: Term) -> None:
        if self.target(term).meaning:
            raise self.keys[term.name].fault("alias", "leads to no event")

    def describe(self, glossary: Glossary, model: str) -> list[str]:
        """The glossary's own text beats a borrowed one. Returns the names that have neither."""
        missing = []
        for term in sorted(self.terms, key=lambda term: bool(term.meaning)):
            _, _, rest = term.meaning.partition(":")
            target = self.target(term)
            self.describe_word(term, glossary.describe(model, term.name), target.find(rest))
            term.description = term.description or ("" if rest else target.description)
            missing += [] if term.description else [term.name]
            owner = self.keys[term.name].text("masks_of", default=term.name)
            for mask in sorted(term.masks, key=lambda mask: bool(mask.meaning)):
                if self.is_unit:
                    event = term.twin.name if term.twin else owner
                    found = glossary.compose(model, f"{event}.{mask.name}")
                else:
                    found = glossary.describe(model, owner, mask.name)
                # An offcore mask may be a request and a response with an underscore for the dot.
                for cut in re.finditer("_", "" if found or mask.source else mask.name):
                    dotted = f"{mask.name[: cut.start()]}.{mask.name[cut.end() :]}"
                    found = found or (glossary.find_offcore(model, dotted) if mask.extra else None)
                self.describe_word(mask, found, term.find(mask.meaning))
                missing += [] if mask.description else [f"{owner}.{mask.name}"]
        return missing

    @staticmethod
    def describe_word(word: Word, found: tuple[str, str] | None, meant: Word | None) -> None:
        if found:
            word.description = "".join(found)
        elif meant:
            word.description = meant.description
        elif word.source and word.source.name.startswith("request="):
            # The rest asks for a response, for which libpfm4 has a default.
            word.description = word.source.description[0].rstrip() + "."
        elif word.source:
            word.description = "".join(word.source.description)

    def twin_traits(self, term: Term) -> list[str]:
        """What an event adds to the table's own of that name, unless the table refuses that."""
        if not term.twin or term.twin.definition.refusal:
            return []
        target, has_masks = self.target(term), ":" in term.meaning
        new = [mask.name for mask in target.masks if not self.table.mask(term.twin, mask.name)]
        for name in (name for name in new if len(name) == 1):
            raise self.keys[term.name].fault("mask", f"{name} would be read as a modifier")
        traits = ["more_masks"] if new and not has_masks else []
        if "needs_mask" in term.twin.traits and (has_masks or not target.needs_mask):
            traits.append("dialect_default")
        return traits

    def beyond_table(self) -> list[Term]:
        """The events that say what the PMU's table does not, and those that they stand for."""
        wanted: dict[str, Term] = {}
        for term in (term for term in self.terms if not term.twin or self.twin_traits(term)):
            while wanted.setdefault(term.name, term).meaning:
                term = self.by_name[term.meaning.partition(":")[0].lower()]
        return [term for term in self.terms if term.name in wanted]
