"""Performance-event names in, PMU register values out.

`pmu` is the name of a PMU, such as "skl"; of a processor, such as "alderlake"; or a CPU id as perf
writes it. Without one, a function uses the host's PMUs. `options` are those of Processor.
Results are immutable, and threads may call everything freely.
"""

import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import SupportsIndex, TypeAlias

from . import _native
from ._error import Error
from ._native import (DecodedCounter, DecodedRegister, Decoding, Entry, Event, Perf, Place, Plan,
                      Pmu, Register, Result)

__all__ = [
    "DecodedCounter", "DecodedRegister", "Decoding", "Entry", "Error", "Event", "Perf", "Place",
    "Plan", "Pmu", "Processor", "Register", "Result", "decode", "decode_all", "detect", "encode",
    "list_events", "plan", "pmus", "search", "search_all",
]
__version__ = _native.VERSION

Events: TypeAlias = str | Iterable[str]
Option: TypeAlias = bool | int | str | os.PathLike[str] | Iterable[int | str] | None
Value: TypeAlias = int | str | Mapping[int, int] | Mapping[str, int]


def _word(keyword: str, item: object) -> str:
    if isinstance(item, bool) or not isinstance(item, (str, SupportsIndex)):
        raise TypeError(f"an item of {keyword} must be an int or a str, not {type(item)}")
    return item if isinstance(item, str) else format(operator.index(item), "d")


def _settings(keyword: str, value: Option) -> Iterator[tuple[str, str | bool]]:
    """Spell an option as the command takes it."""
    if value is None:
        return
    if isinstance(value, (bool, str)):
        yield keyword, value
    elif isinstance(value, int):
        yield keyword, format(value, "d")
    elif isinstance(value, os.PathLike):
        yield keyword, os.fspath(value)
    elif isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray, Mapping)):
        words = [_word(keyword, item) for item in value]
        if words and all("=" in word for word in words):
            yield from ((keyword, word) for word in words)
        elif words or keyword in ("fixed_counters", "levels"):  # their default is not "none"
            yield keyword, ",".join(words) or "none"
    else:
        raise TypeError(f"{keyword} must be a bool, an int, a str or a list, not {type(value)}")


def _number(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"a value must be an int, a str or a dict of ints, not {type(value)}")
    if not 0 <= value < 1 << 64:
        raise Error("a register's value and address are from 0 to 2**64 - 1", "out_of_range")
    return hex(value)


def _value_text(value: Value) -> str:
    if isinstance(value, Mapping):
        return " ".join(f"{register if isinstance(register, str) else _number(register)}="
                        f"{_number(content)}" for register, content in value.items())
    return value if isinstance(value, str) else _number(value)


def _best_first(hits: list[tuple[int, Entry]]) -> tuple[Entry, ...]:
    return tuple(entry for _, entry in sorted(hits, key=lambda hit: -hit[0]))


class Processor(_native.Processor):
    """The PMUs of a processor, with options. Keep one to detect the host or read options once.

    The options are those of the target and the units in `pfmx encode --help`, and `cpuid`, with "_"
    for "-": rules="linux", levels=["u", "k"], smt=False, reserve=[0, 1], lbr=True. A list of
    settings repeats its option, and None leaves one out. A copy, or an unpickled one, is set up
    anew from the same arguments.
    """

    __slots__ = ("_arguments",)
    _arguments: tuple[str | None, tuple[tuple[str, str | bool], ...]]

    def __new__(cls, pmu: str | None = None, **options: Option) -> "Processor":
        return cls._from_settings(pmu, tuple(
            setting for keyword, value in options.items() for setting in _settings(keyword, value)))

    @classmethod
    def _from_settings(cls, pmu: str | None,
                       settings: tuple[tuple[str, str | bool], ...]) -> "Processor":
        self = super().__new__(cls, pmu, settings)
        self._arguments = pmu, settings
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return self._from_settings, self._arguments, self.__getstate__()

    def pmus(self, *, units: bool = False) -> tuple[Pmu, ...]:
        """Return its core PMUs; see pfmx.detect."""
        return self._pmus(bool(units))

    def plan(self, events: Events, *, always: Events = (), effort: int | None = None) -> Plan:
        """Split the events into the fewest runs; see pfmx.plan."""
        if effort is not None and not 1 <= operator.index(effort) < 1 << 32:
            raise Error("effort is a number from 1 to 2**32 - 1", "bad_option")
        return self._plan(events, always, effort or 0)

    def decode(self, value: Value) -> Decoding:
        """Name the events that encode to a value; see pfmx.decode."""
        decodings = self._decode(_value_text(value))
        if len(decodings) > 1:
            raise Error(f"the text has {len(decodings)} decodings; use decode_all",
                        "bad_argument")
        return decodings[0]

    def decode_all(self, values: str) -> tuple[Decoding, ...]:
        """Decode each value of a list; see pfmx.decode_all."""
        return self._decode(values)

    def list_events(self, *, units: bool = False) -> tuple[Entry, ...]:
        """Return its events; see pfmx.list_events."""
        return self._list(bool(units))

    def search(self, words: str, *, units: bool = False) -> tuple[Entry, ...]:
        """Find its events by words; see pfmx.search."""
        return _best_first(self._search(words, bool(units)))


def _processor(pmu: str | None, options: dict[str, Option]) -> Processor:
    return _native.processor_for(Processor, pmu, options)


def encode(events: Events, pmu: str | None = None, **options: Option) -> Result:
    """Give each event a counter, and return the register values that count them all at once.

    `events` is a list of strings, or one string such as "{cycles,branches}:k,L2_RQSTS.MISS".
    """
    return _native.encode(Processor, pmu, options, events)


def plan(events: Events, pmu: str | None = None, *, always: Events = (), effort: int | None = None,
         **options: Option) -> Plan:
    """Split any number of events into the fewest runs, each of which also counts `always`.

    `effort` bounds the search for fewer runs or a proof, in thousands of events tested.
    """
    return _processor(pmu, options).plan(events, always=always, effort=effort)


def decode(value: Value, pmu: str | None = None, **options: Option) -> Decoding:
    """Name the events that encode to a value. That none does is no error.

    `value` is a select register's value or perf's config; a text such as "cpu/event=0x3c/u"; or a
    dict from registers, by address or name, to their values.
    """
    return _processor(pmu, options).decode(value)


def decode_all(values: str, pmu: str | None = None, **options: Option) -> tuple[Decoding, ...]:
    """Decode each value of a list as perf takes it, such as "{r400,r8000}:u,r01c2"."""
    return _processor(pmu, options).decode_all(values)


def detect(pmu: str | None = None, *, units: bool = False, **options: Option) -> tuple[Pmu, ...]:
    """Return a processor's core PMUs, P-cores first, and with `units` those outside the cores."""
    return _processor(pmu, options).pmus(units=units)


def list_events(pmu: str | None = None, *, units: bool = False,
                **options: Option) -> tuple[Entry, ...]:
    """Return a processor's events, each followed by its masks; with `units` the uncore's too."""
    return _processor(pmu, options).list_events(units=units)


def search(words: str, pmu: str | None = None, *, units: bool = False,
           **options: Option) -> tuple[Entry, ...]:
    """Return a processor's events whose names and descriptions have all the words, best first."""
    return _processor(pmu, options).search(words, units=units)


def search_all(words: str, *, units: bool = False) -> tuple[Entry, ...]:
    """Search every core PMU that pfmx has, and with `units` every unit."""
    return _best_first(_native.search_all(words, bool(units)))


def pmus(*, units: bool = False) -> tuple[Pmu, ...]:
    """Return every core PMU that pfmx has, and with `units` every unit outside the cores."""
    return _native.all_pmus(bool(units))
