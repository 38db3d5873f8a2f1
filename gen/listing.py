"""A model's events as written: with its base laid under it and its offcore products spelled out."""

from __future__ import annotations

from dataclasses import dataclass

from gen.source import Section

# Keys of an event's table that list its masks; the others are the event's own.
MASK_KEYS = ("mask", "masks", "request", "response")


@dataclass
class Listed:
    own: Section
    masks: dict[str, Section]


def products(table: Section) -> dict[str, Section]:
    """A mask REQUEST.RESPONSE for each pair, whose value is the OR of the two."""
    requests, responses = table.table("request"), table.table("response")
    at = table.layers[-1][1]
    return {
        f"{request}.{response}": Section(
            [({"extra": requests.number(request, 64) | responses.number(response, 64)}, at)]
        )
        for request in requests.keys()
        for response in responses.keys()
    }


def list_events(file: Section, shared_masks: Section, base: dict[str, Listed]) -> dict[str, Listed]:
    """An event's own keys, if it gives any, replace the base's. Masks replace by name."""
    events = {name: Listed(event.own, dict(event.masks)) for name, event in base.items()}
    tables = file.table("event")
    for name in tables.keys():
        table = tables.table(name)
        own = table.only(key for key in table.keys() if key not in MASK_KEYS)
        event = events.setdefault(name, Listed(own, {}))
        if own.keys():
            event.own = own
        event.masks.update(products(table))
        if "masks" in table:
            shared = shared_masks.table(table.choice("masks", shared_masks.keys()))
            event.masks.update({mask: shared.table(mask) for mask in shared.keys()})
        masks = table.table("mask")
        event.masks.update({mask: masks.table(mask) for mask in masks.keys()})

    removals = file.table("imported") if "imported" in file else file
    for name in removals.list_of("without", str):
        event_name, _, mask = name.partition(".")
        if event_name not in events or (mask and mask not in events[event_name].masks):
            raise removals.fault("without", f"there is no {name}")
        if mask:
            del events[event_name].masks[mask]
        else:
            del events[name]
    return events
