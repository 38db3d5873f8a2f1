"""Arm's PMUv3 events."""

from __future__ import annotations

from pathlib import Path

from gen.hardware import Hardware
from gen.importers.rows import Imported, Keys, by_name, read_json
from gen.source import Section, format_set, members

# It counts the overflows of the even counter below its own.
CHAIN = 0x1E


def read(root: Path, model: Section, hardware: Hardware) -> Imported:
    settings = model.table("import")
    imported = Imported()
    for path in (root / name for name in settings.list_of("files", str)):
        data = read_json(path)
        imported.version = data.get("timestamp", "")
        for entry in by_name(data["events"], "name"):
            if "name" not in entry or "code" not in entry:
                continue
            keys: Keys = {"code": entry["code"]}
            if entry["code"] == CHAIN:
                keys["counters"] = format_set(n for n in members(hardware.general_max) if n % 2)
            imported.add(entry["name"], keys, path)

    portable = settings.table("portable")
    for name in portable.keys():
        found = [imported.find(code) for code in portable.numbers(name, 16, 4)]
        if meaning := next(filter(None, found), None):
            imported.portable[name] = meaning
    return imported
