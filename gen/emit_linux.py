"""Writes the rows for perf's names and for Linux's rules."""

from __future__ import annotations

from typing import Callable

from gen.aliases import Alias, PerfNames
from gen.linux import Constraint, Linux
from gen.pmu import Pmu
from gen.pools import Rows, Strings, Value, c_flags, c_struct, c_value
from gen.routes import Placement

NumberedRow = Callable[[int, str, tuple[Placement, ...]], str]
NO_CACHE_NAME = (3, 0)


class LinuxEmitter:
    def __init__(
        self, perf: PerfNames, names: Strings, numbered_row: NumberedRow, numbered: Rows
    ) -> None:
        self.names, self.numbered_row, self.numbered = names, numbered_row, numbered
        self.aliases = Rows("struct alias_row", "pfmx_aliases", 16)
        self.cache_words = Rows("struct cache_word_row", "pfmx_cache_words", 16)
        self.folders = Rows("uint32_t", "pfmx_folders", 16)
        self.constraints = Rows("struct constraint_row", "pfmx_constraints", 16)
        self.models = Rows("struct linux_row", "pfmx_linux_rows", 8)
        # Row 0 stands for none.
        self.models.add("{0}")
        self.aliases.add("{.name=0}", *map(self.alias, perf.everywhere))
        self.common_names = len(self.aliases.rows)
        # The longest first, since one may start with another.
        words = [(name, NO_CACHE_NAME) for name in perf.generics_like_caches()]
        for word, part in sorted([*words, *perf.cache_words.items()], key=lambda w: -len(w[0])):
            self.cache_words.add(c_value([names.add(word), len(word), *part]))

    def pools(self) -> list[Rows]:
        return [self.aliases, self.cache_words, self.folders, self.constraints, self.models]

    def constants(self) -> dict[str, int]:
        return {"COMMON_ALIASES": self.common_names, "CACHE_WORDS": len(self.cache_words.rows)}

    def alias(self, alias: Alias) -> str:
        texts = {key: self.names.add(getattr(alias, key)) for key in ("name", "meaning")}
        traits = c_flags("ALIAS_", alias.traits)
        return c_struct(vars(alias) | texts | {"length": len(alias.name), "traits": traits})

    def constraint_members(self, key: str, constraints: list[Constraint]) -> dict[str, Value]:
        rows = [c_struct(vars(c) | {"marks": c_flags("MARK_", c.marks)}) for c in constraints]
        return {key: self.constraints.add(*rows), f"{key}_count": len(rows)}

    def model(self, linux: Linux) -> int:
        plain = """has_constraints precise_max others_as_counting cycles_become ibs_codes cycles
            level3_instructions level3_others min_period min_period_distributed min_period_level3
            long_takes_pair in_group_order assigns_exactly instructions"""
        msrs = [self.numbered_row(code, "none", own) for code, own in linux.msrs.items()]
        row: dict[str, Value] = {name: getattr(linux, name) for name in plain.split()}
        row |= self.constraint_members("counting", linux.constraints)
        row |= self.constraint_members("precise", linux.precise_constraints)
        row |= {"msrs": self.numbered.add(*msrs), "msr_count": len(msrs)}
        return self.models.add(c_struct(row))

    def topdown_members(self, pmu: Pmu) -> dict[str, Value]:
        table = pmu.hardware.topdown
        if not table.number("fields", 4, 0):
            return {}
        widths = {"fields": 4, "pmd": 8, "enable_bit": 6, "slots": 16, "first_code": 16}
        widths |= {"address": 32, "rdpmc": 32}
        row: dict[str, Value] = {key: table.number(key, bits) for key, bits in widths.items()}
        return {"topdown": c_struct(row | {"name": self.names.add(table.text("name"))})}

    def members(self, pmu: Pmu) -> dict[str, Value]:
        return {
            "aliases": self.aliases.add(*map(self.alias, pmu.names)),
            "alias_count": sum(bool(alias.meaning) for alias in pmu.names),
            "name_count": len(pmu.names),
            "folders": self.folders.add(*(str(self.names.add(name)) for name in pmu.folders)),
            "folder_count": len(pmu.folders),
            "linux_row": self.model(pmu.linux) if pmu.linux else 0,
            **self.topdown_members(pmu),
        }
