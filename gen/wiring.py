"""The rules and wires by which a PMU of the engine `wired` turns events into registers."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import product

from gen.layout import ALL_BITS, Layout, deposit, extract
from gen.registers import Register
from gen.routes import ALL_COUNTERS, Placement
from gen.source import Section, members, parse_ranges
from gen.vocabulary import CONTEXT, LIMITS

KEYS = "rule wire terms alternatives enable_pmc firmware_counters".split()
RULE_FLAGS = ("user_only", "host_only", "without_perf")
NO_PMC = LIMITS["NO_PMC"]
OWN_PMC = -1


@dataclass(frozen=True)
class Test:
    word: str
    bits: int
    first: int
    last: int
    negated: bool

    def passes(self, code: int) -> bool:
        """For an event that is just this code."""
        value = (code if self.word == "code" else 0) & self.bits
        return (self.first <= value <= self.last) != self.negated


Condition = tuple[Test, ...]


@dataclass(frozen=True)
class Rule:
    when: Condition
    counters: int
    sets: int
    flags: frozenset[str]
    refusal: str
    gives: int
    wants: int


@dataclass(frozen=True)
class Wire:
    when: Condition
    counters: int
    pmc: int
    for_any: bool
    step: int
    name: str
    word: str = "code"
    source: int = 0
    to: int = 0
    agreed: int = 0
    clears: bool = False
    label: str = ""


def label_of(when: Condition) -> str:
    """The name of bits that a level sets, such as "u", or that its absence does: "not_u"."""
    for name, bits in CONTEXT.items():
        if len(when) == 1 and (when[0].word, when[0].bits) == ("context", bits):
            return name if when[0].first else f"not_{name}"
    return ""


class Wiring:
    def __init__(
        self,
        pmu: Section,
        layouts: dict[str, Layout],
        pmcs: dict[int, Register],
        markers: list[str],
    ) -> None:
        self.layouts, self.markers = layouts, markers
        self.pmcs = {register.name: number for number, register in pmcs.items()}
        self.agreed_width = 0
        self.rules = [rule for row in pmu.rows_in_order("rule") for rule in self.load_rule(row)]
        self.wires = [wire for row in pmu.rows_in_order("wire") for wire in self.load_wire(row)]
        if len(self.wires) > 255:
            raise pmu.fault("wire", "there are more than the engine has room for")
        select = layouts["select"]
        self.terms = {name: select.bits(name) for name in pmu.choices("terms", select.fields)}
        self.flag_bits = select.bits("flags")
        self.enable_pmc = self.pmc(pmu, "enable_pmc")
        self.firmware_counters = pmu.number("firmware_counters", 8, 0)
        self.unlisted = pmu.table("defaults").bit_set("counters", ALL_COUNTERS, ALL_COUNTERS)
        self.alternatives = self.load_alternatives(pmu)
        self.name_fields(pmcs, pmu.bit_set("general", ALL_BITS) | pmu.bit_set("fixed", ALL_BITS))

    def pmc(self, row: Section, key: str) -> int:
        return self.pmcs[row.choice(key, self.pmcs)] if key in row else NO_PMC

    def field(self, row: Section, name: str) -> tuple[str, int]:
        """The word that has a field, and its bits there."""
        for word, layout in ("code", "select"), ("config1", "config1"):
            if layout in self.layouts and (bits := self.layouts[layout].bits(name)):
                return word, bits
        if name not in CONTEXT:
            raise row.fault(name, "there is no such field")
        return "context", CONTEXT[name]

    def load_tests(self, row: Section, name: str) -> list[Condition]:
        """The ways in which one key holds. A key in hex masks the code, and leaves it in place."""
        in_place = bool(re.fullmatch("0x[0-9a-f]{1,16}", name))
        word, bits = ("code", int(name, 16)) if in_place else self.field(row, name)
        text = str(row.values[name])
        try:
            ranges = parse_ranges(text.removeprefix("not "))
        except ValueError as error:
            raise row.fault(name, f"not a set such as 0-3,16: {error}") from None
        spare = ~bits if in_place else -1 << bits.bit_count()
        if not ranges or any((first | last) & spare for first, last in ranges):
            raise row.fault(name, "does not fit the field")
        if not in_place:
            ranges = [(deposit(first, bits), deposit(last, bits)) for first, last in ranges]
        tests = [Test(word, bits, *limits, text.startswith("not ")) for limits in ranges]
        return [tuple(tests)] if tests[0].negated else [(test,) for test in tests]

    def load_conditions(self, row: Section) -> list[Condition]:
        """All keys of `when` must hold, or of any one table if it is a list of them."""
        tables = row.rows("when") if type(row.values.get("when")) is list else [row.table("when")]
        return [
            sum(ways, ())
            for table in tables
            for ways in product(*(self.load_tests(table, name) for name in table.keys()))
        ]

    def load_rule(self, row: Section) -> list[Rule]:
        row.allow([*"when counters sets refused gives wants".split(), *RULE_FLAGS])
        gives, wants = (row.choice_bits(key, self.markers) for key in ("gives", "wants"))
        flags = {name for name in RULE_FLAGS if row.flag(name)} | ({"wanting"} if wants else set())
        counters = row.bit_set("counters", ALL_COUNTERS, ALL_COUNTERS)
        sets = row.bit_set("sets", ALL_COUNTERS)
        refusal = row.text("refused", default="")
        return [
            Rule(when, counters, sets, frozenset(flags), refusal, gives, wants)
            for when in self.load_conditions(row)
        ]

    def load_copy(self, row: Section, name: str, wire: Wire) -> Wire:
        to = row.table("copies").bit_set(name, ALL_BITS)
        word, source = self.field(row.table("copies"), name)
        if to and to.bit_count() < source.bit_count() and word == "code":
            raise row.table("copies").fault(name, "is wider than its place in the register")
        agreed = (1 << (to or source).bit_count()) - 1 << self.agreed_width if wire.name else 0
        self.agreed_width += agreed.bit_count()
        if self.agreed_width > 64:
            raise row.fault("shared", "the shared fields have more than 64 bits in all")
        return replace(wire, word=word, source=source, to=to, agreed=agreed, label=name)

    def load_wire(self, row: Section) -> list[Wire]:
        row.allow("when counters pmc step shared copies sets clears".split())
        wire = Wire(
            when=(),
            counters=row.bit_set("counters", ALL_COUNTERS, ALL_COUNTERS),
            pmc=OWN_PMC if row.values.get("pmc") == "own" else self.pmc(row, "pmc"),
            for_any="counters" not in row,
            step=row.get("step", int, 0),
            name=row.text("shared", default=""),
        )
        wires = [self.load_copy(row, name, wire) for name in row.table("copies").keys()]
        wires += [
            replace(wire, to=row.bit_set(key, ALL_BITS), clears=key == "clears")
            for key in ("sets", "clears")
            if key in row
        ]
        if not wires or (wire.pmc == NO_PMC and any(own.to for own in wires)):
            raise row.fault("pmc", "a wire needs `copies`, `sets` or `clears`, and a PMC for them")
        if wire.step and wire.for_any:
            raise row.fault("step", "needs `counters`")
        shift = wire.step * (wire.counters.bit_count() - 1)
        if any(not 0 <= bit + shift < 64 for own in wires for bit in members(own.to)):
            raise row.fault("step", "moves the bits out of the register")
        return [replace(own, when=when) for own in wires for when in self.load_conditions(row)]

    def name_fields(self, pmcs: dict[int, Register], counters: int) -> None:
        """Give each register the fields that its wires fill, for decoding to show."""
        for number, register in pmcs.items():
            own = register.layout.fields if register.layout else {}
            layout = register.layout = self.layouts[register.name] = Layout(Section([]))
            layout.fields = dict(own)
            for wire in self.wires:
                is_own = wire.pmc == OWN_PMC and register.pmds.bit_count() == 1
                label, named = wire.label or label_of(wire.when), sum(layout.fields.values())
                for place, counter in enumerate(members(wire.counters)):
                    shift = wire.step * place
                    bits = wire.to << shift if shift >= 0 else wire.to >> -shift
                    serves = (is_own or wire.pmc == number) and counters >> counter & 1
                    if serves and label and not bits & named:
                        layout.fields[f"{label}_{counter}" if wire.step else label] = bits

    def place(self, code: int) -> Placement:
        """Where an event that is just this code may sit, and what it claims there."""
        counters, mask, value = self.unlisted, 0, 0
        for rule in self.rules:
            if all(test.passes(code) for test in rule.when):
                counters &= 0 if rule.refusal or rule.flags or rule.gives else rule.counters
        for wire in self.wires:
            if wire.counters & counters and all(test.passes(code) for test in wire.when):
                mask |= wire.agreed
                own = extract(code, wire.source) if wire.word == "code" else 0
                value |= deposit(own, wire.agreed) if wire.agreed else 0
        pmc = LIMITS["AGREED_PMC"]
        return Placement(counters, code=code, pmc=pmc, claim="shared", compared=mask, value=value)

    def load_alternatives(self, pmu: Section) -> dict[int, tuple[Placement, ...]]:
        """Each code of a pair has the placements of both, its own first."""
        routes: dict[int, tuple[Placement, ...]] = {}
        for pair in pmu.list_of("alternatives", list):
            if len(pair) != 2 or any(type(n) is not int or not 0 < n < 1 << 32 for n in pair):
                raise pmu.fault("alternatives", "takes pairs of codes of at most 32 bits")
            first, second = map(self.place, pair)
            if not first.counters or not second.counters or set(pair) & routes.keys():
                raise pmu.fault("alternatives", f"{pair[0]:#x}: the codes must be plain and new")
            routes |= {pair[0]: (first, second), pair[1]: (second, first)}
        return routes
