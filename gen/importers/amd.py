"""AMD's Zen events, as Linux's perf carries them."""

from __future__ import annotations

from pathlib import Path

from gen.hardware import Hardware
from gen.importers.rows import Imported, Keys, by_name, number, read_json
from gen.source import Section


def read(root: Path, model: Section, hardware: Hardware) -> Imported:
    settings = model.table("import")
    merged_codes = hardware.routes["merge"].codes
    imported = Imported()
    for path in (root / name for name in settings.list_of("files", str)):
        for entry in by_name(read_json(path), "EventName"):
            # The rest are metrics, and events of the L3 cache or the fabric.
            if "EventName" not in entry or "Unit" in entry:
                continue
            keys: Keys = {"code": number(entry["EventCode"])}
            if umask := number(entry.get("UMask", "0")):
                keys["umask"] = umask
            if keys["code"] in merged_codes:
                keys["route"] = "merge"
            if number(entry.get("Deprecated", "0")):
                keys["deprecated"] = True
            imported.add(entry["EventName"], keys, path)

    portable = settings.table("portable")
    for name in portable.keys():
        config = portable.number(name, 36)
        code, umask = config & 0xFF | config >> 24 & 0xF00, config >> 8 & 0xFF
        imported.portable[name] = imported.find(code, umask) or f"r{config:x}"
    return imported
