"""What holds for whole ranges of event codes, whether or not the vendor lists them."""

from __future__ import annotations

from dataclasses import dataclass

from gen.layout import Layout, deposit
from gen.routes import ALL_COUNTERS
from gen.source import Section

FLAGS = ("chain", "leaky")
KEYS = """codes low_bytes configs counters listed_too refused linux_refused unnamed""".split()


@dataclass(frozen=True)
class CodeRule:
    """It covers each config whose `bits` lie between `first` and `last`."""

    bits: int
    first: int
    last: int
    counters: int
    flags: frozenset[str]
    listed_too: bool  # it also limits the events that have names
    listed: bool  # the vendor lists these codes, though without names
    refusal: str
    linux_refusal: str

    def covers(self, config: int) -> bool:
        return self.first <= config & self.bits <= self.last


def code_ranges(row: Section, select: Layout) -> list[tuple[int, int, int]]:
    code, umask = select.bits("code"), select.bits("umask")
    ranges = []
    for key, bits in ("codes", code), ("low_bytes", code & 0xFF):
        for first, last in row.ranges(key, ""):
            if last >> bits.bit_count():
                raise row.fault(key, f"{last:#x} does not fit {bits.bit_count()} bits")
            ranges.append((bits, deposit(first, bits), deposit(last, bits)))
    for config in row.list_of("configs", int):
        if config & ~(code | umask):
            raise row.fault("configs", f"{config:#x} is not an event code with a unit mask")
        ranges.append((code | umask, config, config))
    if not ranges:
        raise row.fault("codes", "missing")
    return ranges


def load_code_rules(rows: list[Section], select: Layout) -> list[CodeRule]:
    rules = []
    for row in rows:
        row.allow([*KEYS, *FLAGS])
        rules += [
            CodeRule(
                *covered,
                counters=row.bit_set("counters", ALL_COUNTERS, ALL_COUNTERS),
                flags=frozenset(name for name in FLAGS if row.flag(name)),
                listed_too=row.flag("listed_too"),
                listed=row.flag("unnamed"),
                refusal=row.text("refused", default=""),
                linux_refusal=row.text("linux_refused", default=""),
            )
            for covered in code_ranges(row, select)
        ]
    return rules
