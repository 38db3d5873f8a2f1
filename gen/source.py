"""Reads TOML so that every fault can name its file and key."""

from __future__ import annotations

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any, Iterable, TypeVar

T = TypeVar("T")
PRINTABLE = "[ -~]*"


class TableError(Exception):
    """A fault in a table. The message starts with where it is."""


def table_files(folder: Path, pattern: str) -> list[Path]:
    """Those that match, without the hidden files that editors and archivers leave."""
    return [
        path
        for path in folder.glob(pattern)
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


@lru_cache(maxsize=None)
def compiled(pattern: str) -> re.Pattern[str]:
    """The cache within `re` takes longer to ask than a name takes to match."""
    return re.compile(pattern)


@lru_cache(maxsize=None)
def parse_set(text: str) -> int:
    """Return the bit set that text such as "0-3,16" stands for."""
    bits = 0
    for first, last in parse_ranges(text):
        if last > 127:
            raise ValueError(f"{last} is too large")
        bits |= (2 << last) - (1 << first)
    return bits


def parse_ranges(text: str) -> list[tuple[int, int]]:
    ranges = []
    for part in text.split(",") if text.strip() else []:
        first, dash, last = part.partition("-")
        ranges.append((int(first, 0), int(last if dash else first, 0)))
        if ranges[-1][0] > ranges[-1][1]:
            raise ValueError(f"{part} runs backwards")
    return ranges


@lru_cache(maxsize=None)
def members(bits: int) -> tuple[int, ...]:
    return tuple(n for n in range(bits.bit_length()) if bits >> n & 1)


def format_set(numbers: Iterable[int], style: str = "d") -> str:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join("-".join(format(n, style) for n in sorted(set(run))) for run in runs)


def format_bits(bits: int) -> str:
    """The text that parse_set reads as these bits."""
    return format_set(members(bits))


class Section:
    """A TOML table, or several laid over one another, of which the last wins."""

    __slots__ = "layers", "values"

    def __init__(
        self, layers: list[tuple[dict[str, Any], str]], values: dict[str, Any] | None = None
    ) -> None:
        """`values` are the layers merged, if the caller has that already."""
        if values is None:
            values = {}
            for own, _ in layers:
                values = values | own if values else own
        self.layers, self.values = layers, values

    @staticmethod
    def parse(text: str, path: Path) -> Section:
        try:
            return Section([(tomllib.loads(text), f"{path}: ")])
        except tomllib.TOMLDecodeError as error:
            raise TableError(f"{path}: {error}") from None

    @staticmethod
    def load(path: Path, until: str = "") -> Section:
        try:
            text = path.read_text(encoding="utf-8-sig")
            return Section.parse(text.partition(until)[0] if until else text, path)
        except (OSError, UnicodeError) as error:
            raise TableError(f"{path}: {error}") from None

    def under(self, *others: Section) -> Section:
        layers, values = self.layers, self.values
        for other in others:
            layers, values = layers + other.layers, values | other.values
        return Section(layers, values)

    def only(self, keys: Iterable[str]) -> Section:
        kept = set(keys)
        return Section([({k: v for k, v in d.items() if k in kept}, at) for d, at in self.layers])

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def keys(self) -> list[str]:
        return list(self.values)

    def fault(self, key: str, problem: str) -> TableError:
        places = [at for values, at in self.layers if key in values] or [self.layers[-1][1]]
        return TableError(f"{places[-1]}{key}".rstrip(".: ") + f": {problem}")

    def allow(self, keys: Iterable[str]) -> None:
        if unknown := set(self.values).difference(keys):
            raise self.fault(min(unknown), "unknown key")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.values.get(key, default)
        if type(value) is not kind:
            problem = "missing" if value is None else f"must be of type {kind.__name__}"
            raise self.fault(key, problem)
        return value

    def flag(self, key: str) -> bool:
        return key in self.values and self.get(key, bool)

    def number(self, key: str, bits: int, default: int | None = None) -> int:
        value = self.get(key, int, default)
        if not 0 <= value < 1 << bits:
            raise self.fault(key, f"{value:#x} does not fit {bits} bits")
        return value

    def text(self, key: str, pattern: str = PRINTABLE, default: str | None = None) -> str:
        if default is not None and pattern is PRINTABLE and key not in self.values:
            return default
        value = self.get(key, str, default)
        if not compiled(pattern).fullmatch(value):
            raise self.fault(key, f"{value!r} does not match {pattern}")
        return value

    def choice(self, key: str, choices: Iterable[str], default: str | None = None) -> str:
        value = self.get(key, str, default)
        if value not in choices:
            raise self.fault(key, f"{value!r} is not one of {', '.join(choices)}")
        return value

    def list_of(self, key: str, kind: type[T]) -> list[T]:
        if key not in self.values:
            return []
        values = self.get(key, list)
        if any(type(value) is not kind for value in values):
            raise self.fault(key, f"must be a list of {kind.__name__}")
        return values

    def choices(self, key: str, choices: Iterable[str]) -> list[str]:
        values = self.list_of(key, str)
        for value in values:
            if value not in choices:
                raise self.fault(key, f"{value!r} is not one of {', '.join(choices)}")
        return values

    def choice_bits(self, key: str, choices: list[str]) -> int:
        """A list of choices as a set, with bit n for `choices[n]`."""
        if key not in self.values:
            return 0
        return sum(1 << choices.index(name) for name in set(self.choices(key, choices)))

    def numbers(self, key: str, bits: int, most: int) -> list[int]:
        values = self.list_of(key, int)
        if len(values) > most or any(not 0 <= value < 1 << bits for value in values):
            raise self.fault(key, f"takes at most {most} numbers of {bits} bits")
        return values

    def ranges(self, key: str, default: str) -> list[tuple[int, int]]:
        try:
            return parse_ranges(self.get(key, str, default))
        except ValueError as error:
            raise self.fault(key, f"not a set such as 0-3,16: {error}") from None

    def sequence(self, key: str) -> list[int]:
        """The numbers of a text such as "16,0-3", in the order in which it gives them."""
        return [n for first, last in self.ranges(key, "") for n in range(first, last + 1)]

    def bit_set(self, key: str, within: int, default: int | None = 0) -> int:
        """A set such as "0-3,16", all of whose members must be in `within`."""
        if key not in self.values and default is not None:
            return default
        try:
            bits = parse_set(self.get(key, str))
        except ValueError as error:
            raise self.fault(key, f"not a set such as 0-3,16: {error}") from None
        if bits & ~within:
            raise self.fault(key, f"there is no {format_bits(bits & ~within)}")
        return bits

    def table(self, key: str) -> Section:
        layers = []
        for values, at in self.layers:
            if key in values:
                if type(values[key]) is not dict:
                    raise self.fault(key, "must be a table")
                layers.append((values[key], f"{at}{key}."))
        return Section(layers or [({}, f"{self.layers[-1][1]}{key}.")])

    def rows(self, key: str) -> list[Section]:
        """An array of tables. Those of later layers come first."""
        return [row for layer in self.layers[::-1] for row in Section([layer]).rows_in_order(key)]

    def rows_in_order(self, key: str) -> list[Section]:
        """The same with those of earlier layers first: a family's, and then its model's."""
        return [
            Section([(row, f"{at}{key}[{index}].")])
            for values, at in self.layers
            for index, row in enumerate(Section([(values, at)]).list_of(key, dict))
        ]
