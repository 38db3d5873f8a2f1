"""The processors that have a PMU."""

from __future__ import annotations

from dataclasses import dataclass

from gen.source import Section
from gen.vocabulary import VENDORS

KEYS = """vendor family models steppings rank core_type native_model fallback sole_counters
    force_abort_counters lacks_second_ioq""".split()


@dataclass(frozen=True)
class Cpu:
    vendor: str
    family: tuple[int, int]
    model: tuple[int, int]
    stepping: tuple[int, int]
    rank: int
    core_type: int
    native_model: int
    fallback: bool
    sole_counters: int
    force_abort_counters: int
    lacks_second_ioq: bool


def checked_ranges(row: Section, key: str, bits: int) -> list[tuple[int, int]]:
    ranges = row.ranges(key, f"0-{(1 << bits) - 1}")
    if any(last >> bits for _, last in ranges):
        raise row.fault(key, f"does not fit {bits} bits")
    return ranges


def load_cpus(pmu: Section) -> list[Cpu]:
    cpus = []
    for row in pmu.rows("cpus"):
        row.allow(KEYS)
        cpus += [
            Cpu(
                vendor=row.choice("vendor", VENDORS, pmu.choice("vendor", VENDORS)),
                family=family,
                model=model,
                stepping=stepping,
                rank=row.number("rank", 8, 0),
                core_type=row.number("core_type", 8, 0),
                native_model=row.number("native_model", 8, 0),
                fallback=row.flag("fallback"),
                sole_counters=row.number("sole_counters", 8, 0),
                force_abort_counters=row.bit_set("force_abort_counters", 0xFF),
                lacks_second_ioq=row.flag("lacks_second_ioq"),
            )
            for family in checked_ranges(row, "family", 16)
            for model in checked_ranges(row, "models", 16)
            for stepping in checked_ranges(row, "steppings", 8)
        ]
    return cpus
