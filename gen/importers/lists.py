"""The plain lists of names and codes for POWER, IBM Z, RISC-V, Apple and the further Arm cores."""

from __future__ import annotations

from pathlib import Path

from gen.hardware import Hardware
from gen.importers.rows import Imported, Keys, by_name, read_json
from gen.source import Section, format_set


def read(root: Path, model: Section, hardware: Hardware) -> Imported:
    """A row of `import.keys` gives further keys to the entries that have a value in a column."""
    settings, defaults = model.table("import"), model.table("defaults").values
    imported = Imported()
    for path in (root / name for name in settings.list_of("files", str)):
        for entry in by_name(read_json(path)["events"], "name"):
            keys: Keys = defaults | {"code": int(entry["code"], 16)}
            counters = sum(1 << counter for counter in entry.get("counters", []))
            if counters not in (0, hardware.general_max):
                keys["counters"] = format_set(entry["counters"])
            if "erratum" in entry:
                keys["errata"] = entry["erratum"]
            for row in settings.rows("keys"):
                if entry.get(row.text("column"), "").startswith(row.text("starts")):
                    keys |= row.table("set").values
            imported.add(entry["name"], keys, path)

    # Linux counts these by its generic numbers, on a fixed counter or as that one's twin.
    generic = settings.table("generic")
    for number, name in enumerate(generic.keys()):
        counter = generic.number(name, 5)
        keys = defaults | {"code": hardware.pmds[counter].twin, "generic": number + 1}
        if not keys["code"]:
            keys |= {"counters": str(counter), "unfiltered": True}
        imported.add(name, keys, root)
    return imported
