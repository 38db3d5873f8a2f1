"""Lays a vendor's names over a hand-kept table, whose indexes stay as they are."""

from __future__ import annotations

from dataclasses import replace

from gen.definition import Definer
from gen.events import Entry, Event, Variant, load_events, mark_all_kin
from gen.hashing import index_key
from gen.joins import with_flag
from gen.listing import Listed
from gen.pmu import Pmu
from gen.source import Section


def find_mask(event: Event, name: str) -> Entry | None:
    """As in event strings, a dotted name is the same as its spelling with underscores."""
    key = index_key(name)
    return next((m for m in event.masks if not m.hidden and index_key(m.name) == key), None)


def add_masks(event: Event, vendors: Event, file: Section) -> None:
    if "needs_mask" not in event.traits or "needs_mask" not in vendors.traits:
        raise file.table("event").fault(event.name, "only masks can be added to a kept event")
    for mask in vendors.masks:
        if not (kept := find_mask(event, mask.name)):
            event.masks.append(mask)
            continue
        kept.name = mask.name
        if kept.definition.select != mask.definition.select:
            kept.definition = mask.definition
    event.traits = [trait for trait in event.traits if trait != "one_event"]
    if "dotted" in vendors.traits:
        event.traits.append("dotted")


def supplement(pmu: Pmu, file: Section, listing: dict[str, Listed]) -> None:
    """Add the listed events and masks at the end. A known mask takes the listed name and value."""
    file.allow(["import", "imported", "base", "event"])
    definer = Definer(pmu.hardware, pmu.classic.packed_codes)
    pmu.kept_events = pmu.events
    pmu.events = [replace(e, masks=[replace(mask) for mask in e.masks]) for e in pmu.events]
    for event in load_events(listing, file, definer, Variant("", [], False)):
        for mask in event.masks:
            # The vendor does not say which masks are flags.
            mask.definition = with_flag(with_flag(mask.definition, "supplied"), "alone")
        if kept := pmu.find(event.name):
            add_masks(kept, event, file)
        else:
            pmu.events.append(event)
    mark_all_kin(pmu.events, pmu.hardware)
    if version := file.table("imported").text("version", default=""):
        pmu.source += f"; {file.table('import').text('source')}, {version}"
