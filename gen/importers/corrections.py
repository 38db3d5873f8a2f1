"""Applies events/corrections/ to what an importer has read, so that a new import keeps them."""

from __future__ import annotations

from fnmatch import fnmatchcase

from gen.importers.rows import Imported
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
