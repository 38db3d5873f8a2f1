"""C arrays that store equal contents once."""

from __future__ import annotations

import json
from functools import cache
from typing import Iterable

from gen.source import TableError

# So that a name can be compared eight bytes at a time.
PADDING = '"' + "\\0" * 7 + '"'

Value = int | str | Iterable[int]


def c_value(value: Value) -> str:
    """A string is C already."""
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(int(value)) if value < 10 else hex(value)
    return "{" + ",".join(map(hex, value)) + "}"


def c_struct(members: dict[str, Value]) -> str:
    given = [f".{name}={c_value(value)}" for name, value in members.items() if value]
    return "{" + (",".join(given) or "0") + "}"


def c_bytes(data: bytes) -> str:
    """A string literal, which compiles much faster than a list of numbers."""
    lines = (data[at : at + 32].hex(" ") for at in range(0, len(data), 32))
    return "\n".join('"\\x' + line.replace(" ", "\\x") + '"' for line in lines) or '""'


def c_shorts(numbers: Iterable[int]) -> str:
    """The same for an array of uint16_t."""
    escapes = [f"\\x{number:x}" for number in numbers]
    lines = ("".join(escapes[at : at + 32]) for at in range(0, len(escapes), 32))
    return "\n".join(f'u"{line}"' for line in lines) or 'u""'


def c_flags(prefix: str, names: Iterable[str]) -> str:
    return joined_flags(prefix, frozenset(names))


@cache
def joined_flags(prefix: str, names: frozenset[str]) -> str:
    return "|".join(prefix + name.upper() for name in sorted(names))


class Strings:
    def __init__(self, name: str, offset_bits: int) -> None:
        self.name = name
        self.limit = 1 << offset_bits
        self.offsets = {"": 0}
        self.size = 1

    def add(self, text: str) -> int:
        if (offset := self.offsets.get(text)) is None:
            offset = self.offsets[text] = self.size
            self.size += len(text) + 1
            if self.size > self.limit:
                raise TableError(f"{self.name} has outgrown its offsets")
        return offset

    def c_source(self) -> str:
        # A question mark could start a trigraph.
        lines = json.dumps([*self.offsets], separators=("\n", ""))[1:-1].replace("?", "\\?") + "\n"
        return f"const char {self.name}[] =\n" + lines.replace('"\n', '\\0"\n') + PADDING + ";\n"


class Rows:
    def __init__(self, c_type: str, name: str, index_bits: int) -> None:
        self.c_type = c_type
        self.name = name
        self.limit = 1 << index_bits
        self.rows: list[str] = []
        self.runs: dict[tuple[str, ...], int] = {(): 0}

    def add(self, *rows: str) -> int:
        """Return the index of the first of these rows, which stay adjacent."""
        if (first := self.runs.get(rows)) is None:
            first = self.runs[rows] = len(self.rows)
            self.rows += rows
            if len(self.rows) > self.limit:
                raise TableError(f"{self.name} has outgrown its indexes")
        return first

    def c_source(self) -> str:
        if self.c_type == "uint16_t":
            return f"const uint16_t {self.name}[] =\n{c_shorts(map(int, self.rows))};\n"
        # C has no empty array. Only a bare {0} clears a row of any type without a warning.
        rows = ",\n".join(self.rows or ["0"])
        return f"const {self.c_type} {self.name}[] = {{\n{rows}}};\n"
