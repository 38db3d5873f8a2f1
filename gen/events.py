"""The events and masks of one PMU, checked and defined."""

from __future__ import annotations

from dataclasses import dataclass, field

from gen.definition import Definer, Definition
from gen.hardware import Hardware
from gen.hashing import index_key
from gen.joins import mark_flags, mark_kin, qualify
from gen.listing import Listed
from gen.source import Section, compiled
from gen.vocabulary import LIMITS

WORD = r"[A-Za-z0-9_]+"
FIRST_WORD = rf"[A-Za-z0-9_]{{{LIMITS['MIN_FIRST_WORD']},}}"
MASK_NAME = rf"{WORD}|{FIRST_WORD}([.=]{WORD}){{1,{LIMITS['MAX_MASK_WORDS'] - 1}}}"
MAX_NAME = LIMITS["MAX_MASK_NAME"]
SELECTION_KEYS = {"name", "only", "counts_on"}
# They say how a mask is named or joined, and nothing of where it counts.
NAMING_FLAGS = {"deprecated", "part", "union_of_flags", "ruled"}
EVENT_KEYS = {"exclusive_masks", "bare"}


@dataclass
class Entry:
    name: str
    definition: Definition
    description: tuple[str, str] = ("", "")

    @property
    def hidden(self) -> bool:
        return "hidden" in self.definition.flags


@dataclass
class Event(Entry):
    masks: list[Entry] = field(default_factory=list)
    traits: list[str] = field(default_factory=list)
    flag_fields: list[int] = field(default_factory=list)

    def entries(self) -> list[Entry]:
        """What a user can name: its masks, and itself unless it needs one."""
        return list(self.masks) if "needs_mask" in self.traits else [self, *self.masks]


@dataclass
class Variant:
    """Which of a model's processors the events are for."""

    tag: str
    tags: list[str]
    keeps_indexes: bool

    def marks(self, keys: Section) -> set[str] | None:
        """The flags that an entry gets on this variant; None if it is left out."""
        if "only" in keys and self.tag not in keys.choices("only", self.tags):
            return {"hidden"} if self.keeps_indexes else None
        if "counts_on" in keys and self.tag not in keys.choices("counts_on", self.tags):
            return {"unsupported"}
        return set()


def checked_name(key: str, keys: Section, pattern: str, taken: set[bytes], hidden: bool) -> str:
    name = keys.text("name", default=key)
    if not compiled(pattern).fullmatch(name) or len(name) > MAX_NAME:
        raise keys.fault("", f"{name!r} is not a valid name")
    if not hidden:
        if (indexed := index_key(name)) in taken:
            raise keys.fault("", f"duplicate name {name}")
        taken.add(indexed)
    return name


def without(keys: Section, dropped: set[str]) -> Section:
    return keys if dropped.isdisjoint(keys.values) else keys.only(keys.values.keys() - dropped)


def load_masks(
    listed: Listed, own: Section, marks: set[str], definer: Definer, variant: Variant
) -> list[Entry]:
    masks = []
    taken: set[bytes] = set()
    for key, keys in listed.masks.items():
        if (mask_marks := variant.marks(keys)) is not None:
            name = checked_name(key, keys, MASK_NAME, taken, "hidden" in mask_marks)
            definition = definer.define(own, without(keys, SELECTION_KEYS), marks | mask_marks)
            masks.append(Entry(name, definition))
    return masks


def add_traits(event: Event, listed: Listed, definer: Definer) -> None:
    hardware = definer.hardware
    definitions = [event.definition, *(mask.definition for mask in event.masks)]
    codes = {definition.select & hardware.code_bits for definition in definitions}
    special = any(definition.flags & {"uncore", "ibs"} for definition in definitions)
    special |= bool(hardware.pseudo_code(event.definition.counters))
    special |= "vendor_masks" not in hardware.rules and any(d.placements for d in definitions)
    if hardware.config_bits and hardware.umask_bits and len(codes) == 1 and not special:
        event.traits.append("one_code")
    alike = {
        (d.select, d.counters, d.placements, d.details, d.flags - NAMING_FLAGS)
        for d in definitions[1:]
    }
    if len(alike) == 1:
        event.traits.append("one_event")
    if any(not compiled(WORD).fullmatch(mask.name) for mask in event.masks):
        event.traits.append("dotted")
    if listed.own.flag("exclusive_masks"):
        event.traits.append("value_masks")


def mark_all_kin(events: list[Event], hardware: Hardware) -> None:
    entries = [entry for event in events for entry in event.entries()]
    for entry, marked in zip(entries, mark_kin([e.definition for e in entries], hardware)):
        entry.definition = marked


def load_events(
    listing: dict[str, Listed], pmu: Section, definer: Definer, variant: Variant
) -> list[Event]:
    events = []
    taken: set[bytes] = set()
    value_masks = pmu.table("value_masks")
    value_masks.allow(listing)
    qualifiers = pmu.table("qualifiers")
    qualifiers.allow(listing)
    defaults = pmu.table("defaults")
    for key, listed in listing.items():
        if (marks := variant.marks(listed.own)) is None:
            continue
        name = checked_name(key, listed.own, WORD, taken, "hidden" in marks)
        own = defaults.under(without(listed.own, SELECTION_KEYS | EVENT_KEYS))
        event = Event(name, definer.define(own, None, marks))
        event.masks = load_masks(listed, own, marks, definer, variant)
        masks = mark_flags([(m.name, m.definition) for m in event.masks], definer.hardware)
        if key in qualifiers:
            masks = qualify(masks, qualifiers.table(key), definer.hardware)
        for mask, definition in zip(event.masks, masks):
            mask.definition = definition
        add_traits(event, listed, definer)
        if key in value_masks:
            event.traits.append("value_masks")
            event.flag_fields = value_masks.numbers(key, 8, 2)

        default = None
        if "bare" in listed.own:
            default = definer.define(own, listed.own.table("bare"), marks)
        elif len(event.masks) == 1 and "vendor_masks" in definer.hardware.rules:
            default = event.masks[0].definition
        elif event.masks:
            event.traits.append("needs_mask")
        if default:
            event.definition = default._replace(code=event.definition.code)
        events.append(event)
    mark_all_kin(events, definer.hardware)
    return events
