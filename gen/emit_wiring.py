"""Writes the rules and wires of the PMUs that have them."""

from __future__ import annotations

from gen.hardware import Hardware
from gen.pools import Rows, Strings, Value, c_flags, c_struct
from gen.wiring import NO_PMC, OWN_PMC, Condition, Rule, Wire


class WiringEmitter:
    def __init__(self, names: Strings, notes: Strings, fields: Rows) -> None:
        self.names, self.notes, self.fields = names, notes, fields
        self.tests = Rows("struct test_row", "pfmx_tests", 16)
        self.rules = Rows("struct rule_row", "pfmx_rules", 16)
        self.wires = Rows("struct wire_row", "pfmx_wires", 16)
        self.wirings = Rows("struct wiring_row", "pfmx_wirings", 16)
        # Row 0 stands for none.
        self.wirings.add("{0}")

    def pools(self) -> list[Rows]:
        return [self.tests, self.rules, self.wires, self.wirings]

    def condition(self, when: Condition) -> str:
        rows = [c_struct(vars(test) | {"word": c_flags("WORD_", [test.word])}) for test in when]
        return c_struct({"first": self.tests.add(*rows), "count": len(rows)})

    def rule(self, rule: Rule) -> str:
        row: dict[str, Value] = {n: getattr(rule, n) for n in "counters sets gives wants".split()}
        row |= {"when": self.condition(rule.when), "refusal": self.notes.add(rule.refusal)}
        return c_struct(row | {"flags": c_flags("IS_", rule.flags)})

    def wire(self, wire: Wire, outputs: list[int]) -> str:
        plain = "counters to agreed step clears for_any".split()
        row: dict[str, Value] = {name: getattr(wire, name) for name in plain}
        row |= {"when": self.condition(wire.when), "name": self.notes.add(wire.name)}
        slot = {NO_PMC: "NO_PMC", OWN_PMC: "OWN_CONTROL"}.get(wire.pmc) or outputs.index(wire.pmc)
        word = c_flags("WORD_", [wire.word])
        return c_struct(row | {"from": wire.source, "word": word, "slot": slot})

    def add(self, hardware: Hardware) -> int:
        if not (wiring := hardware.wiring):
            return 0
        terms = [
            c_struct({"bits": bits, "name": self.names.add(name)})
            for name, bits in wiring.terms.items()
        ]
        row: dict[str, Value] = {
            "flag_bits": wiring.flag_bits,
            "unlisted": wiring.unlisted & hardware.counters,
            "rules": self.rules.add(*map(self.rule, wiring.rules)),
            "rule_count": len(wiring.rules),
            "wires": self.wires.add(*(self.wire(w, hardware.claimed_pmcs) for w in wiring.wires)),
            "wire_count": len(wiring.wires),
            "terms": self.fields.add(*terms),
            "term_count": len(terms),
            "enable_pmc": wiring.enable_pmc,
            "firmware_counters": wiring.firmware_counters,
        }
        return self.wirings.add(c_struct(row))
