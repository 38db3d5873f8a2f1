"""Linux's rules for a PMU: where its driver puts events, and which it can sample."""

from __future__ import annotations

from dataclasses import dataclass

from gen.hardware import Hardware
from gen.routes import ALL_COUNTERS, Placement, Route
from gen.source import Section

KEYS = """pmus names long_takes_pair in_group_order assigns_exactly extra_msrs constraints
    precise_max precise_constraints precise_others_as_counting precise_cycles_become precise_ibs
    precise_level3_instructions precise_level3_others min_period_any min_period_0x1c0
    min_period_level3""".split()
MARKS = ("halves", "pair", "retry")


@dataclass(frozen=True)
class Constraint:
    bits: int
    first: int
    last: int
    counters: int
    marks: frozenset[str]


def counters_of(row: Section, hardware: Hardware) -> int:
    fixed = row.bit_set("fixed", ALL_COUNTERS) << hardware.first_fixed
    return (row.bit_set("counters", ALL_COUNTERS) | fixed) & hardware.counters


def load_counters(model: Section, key: str, hardware: Hardware, default: int) -> int:
    model.table(key).allow(["counters", "fixed"])
    return counters_of(model.table(key), hardware) if key in model else default


def load_constraints(model: Section, key: str, hardware: Hardware) -> list[Constraint]:
    constraints = []
    for row in model.rows(key):
        row.allow(["mask", "from", "to", "counters", "fixed", *MARKS])
        first = row.number("from", 64)
        marks = frozenset(mark for mark in MARKS if row.flag(mark))
        bits, last = row.number("mask", 64), row.number("to", 64, first)
        if last < first:
            raise row.fault("to", "is below `from`")
        constraints.append(Constraint(bits, first, last, counters_of(row, hardware), marks))
    return constraints


class Linux:
    def __init__(self, model: Section, hardware: Hardware) -> None:
        model.allow(KEYS)
        self.names = model.table("names")
        self.has_constraints = "constraints" in model
        self.constraints = load_constraints(model, "constraints", hardware)
        self.precise_constraints = load_constraints(model, "precise_constraints", hardware)
        self.precise_max = model.number("precise_max", 2, 0)
        self.others_as_counting = model.flag("precise_others_as_counting")
        self.cycles_become = model.numbers("precise_cycles_become", 32, 3)
        self.ibs_codes = model.numbers("precise_ibs", 16, 2)
        self.level3_instructions = load_counters(model, "precise_level3_instructions", hardware, 0)
        self.level3_others = load_counters(model, "precise_level3_others", hardware, ALL_COUNTERS)
        self.min_period = model.number("min_period_any", 16, 0)
        self.min_period_distributed = model.number("min_period_0x1c0", 16, 0)
        self.min_period_level3 = model.number("min_period_level3", 16, 0)
        self.long_takes_pair = model.flag("long_takes_pair")
        self.in_group_order = model.flag("in_group_order")
        self.assigns_exactly = model.flag("assigns_exactly")
        # A family's own `linux` table names no cycles, and so has no watchdog on a counter.
        self.cycles = self.names.table("cycles").number("config", 16) if "pmus" in model else 0
        self.instructions = self.names.table("instructions").number("config", 16, 0)
        self.msrs = self.load_msrs(model, hardware)

    @staticmethod
    def load_msrs(model: Section, hardware: Hardware) -> dict[int, tuple[Placement, ...]]:
        """Each code's own MSR, and then, for an offcore code, the other offcore ones."""
        own: dict[int, tuple[Placement, Route]] = {
            code: (placement, route)
            for route in hardware.routes.values()
            for code, placement in route.by_code()
            if placement.claim == "shared"
        }
        valid = {}
        for row in model.rows("extra_msrs"):
            row.allow(["code", "msr", "valid"])
            code, msr = row.number("code", 16), row.number("msr", 32)
            if code not in own or hardware.pmcs[own[code][0].pmc].addresses[0] != msr:
                raise row.fault("code", "the model's own table has no such route")
            valid[code] = row.number("valid", 64)
        placements = {
            code: Placement(pmc=p.pmc, claim="shared", valid=valid.get(code, p.valid))
            for code, (p, _) in own.items()
        }
        offcore = [code for code, (_, route) in own.items() if route.term == "offcore_rsp"]
        others = {placements[code].pmc: placements[code] for code in offcore}
        return {
            code: (first, *(p for p in others.values() if code in offcore and p.pmc != first.pmc))
            for code, first in placements.items()
        }
