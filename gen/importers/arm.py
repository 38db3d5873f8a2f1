"""Arm's PMUv3 events."""

from __future__ import annotations

from pathlib import Path

from gen.hardware import Hardware
from gen.importers.rows import Imported, by_name, read_json
from gen.source import Section


def read(root: Path, model: Section, hardware: Hardware) -> Imported:
    settings = model.table("import")
    imported = Imported()
    for path in (root / name for name in settings.list_of("files", str)):
        data = read_json(path)
        imported.version = data.get("timestamp", "")
        for entry in by_name(data["events"], "name"):
            if "name" in entry and "code" in entry:
                imported.add(entry["name"], {"code": entry["code"]}, path)
            elif "code" in entry:
                imported.unnamed.append(entry["code"])

    portable = settings.table("portable")
    for name in portable.keys():
        found = [imported.find(code) for code in portable.numbers(name, 16, 4)]
        if meaning := next(filter(None, found), None):
            imported.portable[name] = meaning
    return imported
