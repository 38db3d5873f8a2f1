"""Which of a PMU's events count each kind of work in the loops of `pfmx verify`."""

from __future__ import annotations

from gen.pmu import Pmu
from gen.pools import Rows, Strings, Value, c_struct
from gen.source import Section

# In the order of enum pfmx_work.
KINDS = ("instructions", "branches", "mispredictions", "loads", "stores", "flops")


def has_name(pmu: Pmu, name: str) -> bool:
    event_name, _, mask_name = name.partition(".")
    event = pmu.find(event_name)
    if event and mask_name:
        return any(mask.name == mask_name and not mask.hidden for mask in event.masks)
    return bool(event) or name in pmu.portable


def chosen(pmu: Pmu, family: Section, kind: str) -> str:
    return next((name for name in family.list_of(kind, str) if has_name(pmu, name)), "")


def check_work(file: Section, pmus: list[Pmu]) -> None:
    """A misspelt name would quietly leave its PMUs unchecked, so each name must serve one."""
    file.allow({pmu.hardware.family_name for pmu in pmus})
    for name in file.keys():
        family = file.table(name)
        family.allow([*KINDS, "speculative", "if_listed"])
        family.choices("speculative", [n for kind in KINDS for n in family.list_of(kind, str)])
        for kind in KINDS:
            used = {chosen(pmu, family, kind) for pmu in pmus if pmu.hardware.family_name == name}
            for unused in sorted(set(family.list_of(kind, str)) - used):
                raise family.fault(kind, f"{unused} is the first choice of no PMU")


def work_rows(file: Section, pmus: list[Pmu], names: Strings) -> Rows:
    rows = []
    for pmu in pmus:
        family = file.table(pmu.hardware.family_name)
        events = [chosen(pmu, family, kind) for kind in KINDS]
        speculative = family.list_of("speculative", str)
        row: dict[str, Value] = {
            "events": [names.add(pmu.portable.get(event, event)) for event in events],
            "speculative": sum(1 << n for n, event in enumerate(events) if event in speculative),
            "if_listed": family.flag("if_listed"),
        }
        rows.append(c_struct(row))
    pool = Rows("struct work_row", "pfmx_work_rows", 16)
    pool.add(*rows)
    return pool
