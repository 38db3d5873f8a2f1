"""Applies events/corrections/ to what an importer has read, so that a new import keeps them."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import Any

from gen.importers.rows import Imported, number
from gen.source import Section


def correct(imported: Imported, model: str, corrections: Section) -> None:
    corrections.allow(["correction"])
    entries = {
        f"{event}.{mask}" if mask else event: keys
        for event, masks in imported.events.items()
        for mask, keys in masks.items()
    }
    for row in corrections.rows("correction"):
        row.allow(["pmus", "events", "set", "clear_extra", "why"])
        row.text("why")
        for pattern in row.list_of("events", str) if model in row.list_of("pmus", str) else []:
            matching = {name: keys for name, keys in entries.items() if fnmatchcase(name, pattern)}
            if not matching:
                raise row.fault("events", f"{model} has no {pattern}")
            for name, keys in matching.items():
                keys.update(row.table("set").values)
                if "clear_extra" in row:
                    if "extra" not in keys:
                        raise row.fault("clear_extra", f"{name} has no extra value")
                    keys["extra"] = int(keys["extra"]) & ~row.number("clear_extra", 64)


def correct_units(units: list[dict[str, Any]], corrections: Section) -> None:
    """`units` are the rows of the list of units."""
    corrections.allow(["correction"])
    filters = {unit["name"]: unit.get("filters") for unit in units}
    for row in corrections.rows("correction"):
        row.allow(["units", "unfiltered_bits", "why"])
        row.text("why")
        bits = row.number("unfiltered_bits", 64)
        for name in row.list_of("units", str):
            if not (groups := filters.get(name)):
                raise row.fault("units", f"there is no unit {name} with filters")
            for user in (user for group in groups for user in group["used_by"]):
                user["mask"] = hex(number(user["mask"]) | bits)
