"""What an importer makes of a vendor's files."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gen.source import TableError

Keys = dict[str, int | bool | str]


@dataclass
class Imported:
    # The keys of each mask, by event. The mask "" is the entry with the event's bare name.
    events: dict[str, dict[str, Keys]] = field(default_factory=dict)
    version: str = ""
    portable: dict[str, str] = field(default_factory=dict)
    unnamed: list[int] = field(default_factory=list)  # codes that the vendor lists with no name

    def add(self, name: str, keys: Keys, path: Path) -> None:
        """A vendor's name splits into event and mask at its first separator."""
        event, mask = [*re.split("[.:]", name, maxsplit=1), ""][:2]
        if self.events.setdefault(event, {}).setdefault(mask, keys) != keys:
            raise TableError(f"{path}: {name}: listed twice, differently")

    def find(self, code: int, umask: int = 0) -> str | None:
        """The text of the first event that is just this code and unit mask."""
        for event, masks in self.events.items():
            for mask, keys in masks.items():
                if (keys["code"], keys.get("umask", 0)) == (code, umask):
                    return f"{event}:{mask}" if mask else event
        return None


def read_json(path: Path) -> Any:
    try:
        data = path.read_bytes()
        return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise TableError(f"{path}: {error}") from None


def by_name(entries: list[Any], key: str) -> list[Any]:
    """So that a vendor's reordering changes no table."""
    return sorted(entries, key=lambda entry: str(entry.get(key)))


def number(text: str) -> int:
    text = text.strip().lower()
    return int(text, 16 if text.startswith("0x") else 10)


def numbers(text: str) -> list[int]:
    return [number(part) for part in text.split(",")]
