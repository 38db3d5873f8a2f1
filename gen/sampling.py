"""What a register writer needs to sample: periods, overflow, PEBS's set-up and branch records."""

from __future__ import annotations

from gen.layout import ALL_BITS, Layout
from gen.registers import ALL_PMCS, PMD_KEYS, Enable, Register
from gen.registers import load_enable, load_register, numbers_of
from gen.source import Section, members
from gen.vocabulary import LIMITS, WRITES

KEYS = """writes least rounds_distributed overflow interrupts stops control_sets
    wide_control_sets fields_status pebs pebs_kinds latency_codes branches branch_kinds
    distributed_code""".split()
NO_PMC = LIMITS["NO_PMC"]


class Branches:
    """One kind of last branch record."""

    def __init__(self, kind: Section, pmu: Section, layouts: dict[str, Layout]) -> None:
        kind.allow("control depth records pmd enable status".split())
        self.control = kind.number("control", 8, NO_PMC)
        self.depth = kind.number("depth", 8, NO_PMC)
        self.status = kind.bit_set("status", ALL_BITS)
        self.enables = [load_enable(row, "") for row in kind.rows("enable")]
        numbers = members(kind.bit_set("records", ALL_PMCS))
        if numbers and numbers[-1] - numbers[0] >= len(numbers):
            raise kind.fault("records", "must have no gaps")
        self.first = min(numbers, default=0)
        self.records = [self.load_record(kind, number, pmu, layouts) for number in numbers]

    @staticmethod
    def load_record(kind: Section, n: int, pmu: Section, layouts: dict[str, Layout]) -> Register:
        for bank in kind.rows("pmd"):
            bank.allow(PMD_KEYS)
            if n in numbers_of(bank):
                return load_register(bank, n, pmu, layouts)
        raise kind.fault("records", f"no [[pmd]] describes number {n}")


def chosen_kind(table: Section, key: str, kinds: str) -> Section:
    known = table.table(kinds)
    return known.table(table.choice(key, known.keys()) if key in table else "none")


class Sampling:
    def __init__(self, pmu: Section, layouts: dict[str, Layout]) -> None:
        table = pmu.table("sampling")
        table.allow(KEYS)
        suffix = pmu.text("register_suffix", default="")
        self.writes = table.choice("writes", WRITES, "none")
        self.least = table.number("least", 8, 1)
        self.distributed_code = table.number("distributed_code", 16, 0)
        self.rounds_distributed = table.flag("rounds_distributed")
        self.overflows: list[Enable] = [load_enable(r, suffix) for r in table.rows("overflow")]
        if len(self.overflows) not in (0, 2):
            raise table.fault("overflow", "takes the status register, then the one that clears it")
        self.interrupts: list[Enable] = [load_enable(r, "") for r in table.rows("interrupts")]
        self.stops: list[Enable] = [load_enable(r, "") for r in table.rows("stops")]
        self.control_sets = table.number("control_sets", 8, 0)
        self.wide_control_sets = table.number("wide_control_sets", 8, 0)
        self.fields_status = table.bit_set("fields_status", ALL_BITS)
        self.latency_codes = table.numbers("latency_codes", 16, 2)
        pebs = chosen_kind(table, "pebs", "pebs_kinds")
        pebs.allow(["status", "data_config", "first_config"])
        self.pebs_status = pebs.bit_set("status", ALL_BITS)
        self.data_config = pebs.number("data_config", 8, NO_PMC)
        self.first_config = pebs.number("first_config", 8, NO_PMC)
        self.branches = Branches(chosen_kind(table, "branches", "branch_kinds"), pmu, layouts)

    def pmcs(self, pebs_counters: int) -> int:
        """The PMCs that it programs."""
        lone = {self.data_config, self.branches.control, self.branches.depth} - {NO_PMC}
        configs = pebs_counters << self.first_config if self.first_config != NO_PMC else 0
        return sum(1 << number for number in lone) | configs
