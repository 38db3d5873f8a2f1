"""The processors that have a PMU."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gen.source import Section
from gen.vocabulary import VENDORS

KEYS = """vendor family models steppings rank core_type native_model fallback sole_counters
    sole_core_type force_abort_counters lacks_second_ioq id uarch has_revision""".split()
ID_VENDORS = {"GenuineIntel": "intel", "AuthenticAMD": "amd", "HygonGenuine": "hygon"}
# Their rows have an `id`, in place of a family and models.
PATTERN_VENDORS = ("power", "s390", "riscv")
PATTERN = r"([A-Za-z0-9,-]|\[([0-9a-f]|[0-9]-[0-9]|[a-f]-[a-f])+\])*\*?"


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
    sole_core_type: bool
    force_abort_counters: int
    lacks_second_ioq: bool
    id: str
    uarch: str
    has_revision: bool

    def has_id(self, cpu_id: str) -> bool:
        parts = re.fullmatch(r"(\w+)-([0-9]+)-([0-9A-F]+)", cpu_id)
        return bool(
            parts
            and ID_VENDORS.get(parts[1]) == self.vendor
            and self.family[0] <= int(parts[2]) <= self.family[1]
            and self.model[0] <= int(parts[3], 16) <= self.model[1]
        )


def checked_ranges(row: Section, key: str, bits: int) -> list[tuple[int, int]]:
    ranges = row.ranges(key, f"0-{(1 << bits) - 1}")
    if any(last >> bits for _, last in ranges):
        raise row.fault(key, f"does not fit {bits} bits")
    return ranges


def load_cpus(pmu: Section) -> list[Cpu]:
    cpus = []
    for row in pmu.rows("cpus"):
        row.allow(KEYS)
        vendor = row.choice("vendor", VENDORS, pmu.choice("vendor", VENDORS))
        if bool(row.text("id", PATTERN, "")) != (vendor in PATTERN_VENDORS):
            raise row.fault("id", f"goes with just the vendors {', '.join(PATTERN_VENDORS)}")
        cpus += [
            Cpu(
                vendor=vendor,
                family=family,
                model=model,
                stepping=stepping,
                rank=row.number("rank", 8, 0),
                core_type=row.number("core_type", 8, 0),
                native_model=row.number("native_model", 8, 0),
                fallback=row.flag("fallback"),
                sole_counters=row.number("sole_counters", 8, 0),
                sole_core_type=row.flag("sole_core_type"),
                force_abort_counters=row.bit_set("force_abort_counters", 0xFF),
                lacks_second_ioq=row.flag("lacks_second_ioq"),
                id=row.text("id", PATTERN, ""),
                uarch=row.text("uarch", PATTERN, ""),
                has_revision=row.flag("has_revision"),
            )
            for family in checked_ranges(row, "family", 16)
            for model in checked_ranges(row, "models", 16)
            for stepping in checked_ranges(row, "steppings", 8)
        ]
    return cpus


def load_processors(table: Section, cpus: list[Cpu]) -> dict[str, str]:
    """Names for whole processors, each with the CPU id that it stands for."""
    for name in table.keys():
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
            raise table.fault(name, "a name has a letter, then letters, digits, _ and -")
        if not any(cpu.has_id(table.text(name)) for cpu in cpus):
            raise table.fault(name, "is not the id, without a stepping, of a processor in cpus")
    return {name: table.text(name) for name in table.keys()}
