"""Writes the units outside the cores, each as a PMU with a row of its own beside it."""

from __future__ import annotations

from gen.aliases import Alias
from gen.emit import Emitter, space_of
from gen.pools import Rows, Value, c_flags, c_struct
from gen.registers import NONE
from gen.source import members
from gen.units import FIXED_CODE, FIXED_COUNTER, MAX_CORE_TYPES, Unit

FIRST_FILTER = 32
GLOBAL_ENABLE = 1 << 29
EVERY_LEVEL = c_flags("PFMX_LEVEL_", ["user", "kernel", "hypervisor"])


class UnitEmitter:
    def __init__(self, core: Emitter) -> None:
        self.core = core
        self.pmus = Rows("struct pfmx_pmu", "pfmx_units", 16)
        self.rows = Rows("struct unit_row", "pfmx_unit_rows", 16)
        self.filters = Rows("struct filter_row", "pfmx_filters", 16)
        self.offsets = Rows("int32_t", "pfmx_box_offsets", 16)
        # Row 0 stands for none.
        self.offsets.add("0")

    def pools(self) -> list[Rows]:
        return [self.pmus, self.rows, self.filters, self.offsets]

    def box_offsets(self, offsets: list[int]) -> int:
        return self.offsets.add(*map(str, offsets))

    def register(self, unit: Unit, name: str, address: int, more: dict[str, Value]) -> str:
        row: dict[str, Value] = {"name": self.core.names.add(name), "address": (address, address)}
        return c_struct(row | {"space": space_of(address, unit.registers.space)} | more)

    def register_members(self, unit: Unit) -> dict[str, Value]:
        at = unit.registers
        pmcs: dict[int, str] = {}
        pmds: dict[int, str] = {}
        for n in members(unit.general):
            own = self.box_offsets(at.own_offsets[n])
            more: dict[str, Value] = {"pmd.control": n, "pmd.rdpmc": NONE, "pmd.box_offsets": own}
            pmds[n] = self.register(unit, f"CTR{n}", at.counters[n], more)
            if not unit.runs_freely:
                pmcs[n] = self.register(unit, f"CTL{n}", at.controls[n], {})
        if unit.fixed:
            n = FIXED_COUNTER
            more = {"pmd.control": n, "pmd.rdpmc": NONE, "pmd.pseudo": FIXED_CODE}
            pmds[n] = self.register(unit, "FIXED_CTR", at.fixed_counter, more)
            pmcs[n] = self.register(unit, "FIXED_CTL", at.fixed_control, {})
        for n in {bit // 32 for row in unit.filters for bit in members(row.bits)}:
            pmcs[FIRST_FILTER + n] = self.register(unit, f"FILTER{n}", at.filters[n], {})
        row: dict[str, Value] = {}
        for kind, registers in ("pmc", pmcs), ("pmd", pmds):
            gap = self.core.register(None, kind, "none")
            rows = [registers.get(n, gap) for n in range(max(registers, default=0) + 1)]
            row |= {f"{kind}s": self.core.registers.add(*rows), f"{kind}_count": len(rows)}
        return row

    def enable_members(self, unit: Unit) -> dict[str, Value]:
        row: dict[str, Value] = {"name": self.core.names.add("UNC_GLOBAL_CTRL"), "low": NONE}
        row |= {"space": "PFMX_SPACE_MSR", "constant": GLOBAL_ENABLE}
        rows = [c_struct(row | {"address": at}) for at in unit.registers.global_enables]
        return {"enables": self.core.enables.add(*rows), "enable_count": len(rows)}

    def texts(self, texts: list[str]) -> tuple[int, int]:
        offsets = [str(self.core.names.add(text)) for text in texts]
        return self.core.linux.folders.add(*offsets), len(texts)

    def own_row(self, unit: Unit, cores: list[int]) -> str:
        filters = [c_struct(vars(row)) for row in unit.filters]
        names, name_count = self.texts([unit.name, *unit.aliases])
        return c_struct(
            {
                "defaults": unit.defaults,
                "period_bits": unit.period_bits,
                "latency_bits": unit.latency_bits,
                "latency_sets": unit.latency_sets,
                "filters": self.filters.add(*filters),
                "filter_count": len(filters),
                "names": names,
                "name_count": name_count,
                "boxes": unit.boxes,
                "box_offsets": self.box_offsets(unit.registers.offsets),
                "cores": cores + [0xFFFF] * (MAX_CORE_TYPES - len(cores)),
                "discovery_type": unit.discovery_type,
                "kind": c_flags("PFMX_PMU_", [unit.kind.replace("counters", "uncore")]),
                "cpuid": c_flags("CPUID_", [unit.cpuid]),
                "borrows_folder": unit.folder.endswith("_0"),
            }
        )

    def add(self, unit: Unit, cores: list[int]) -> None:
        core, add = self.core, self.core.names.add
        umask_bits = unit.select.bits("umask")
        rules = ["vendor_masks", "config1_fields"]
        if unit.name in unit.common.list_of("linux_mixes_filters", str):
            rules.append("linux_mixes_filters")
        aliases = [core.linux.alias(Alias(*pair)) for pair in unit.further_names.items()]
        # An IBS unit's folder is its event's name, which then leads the terms.
        spelt = dict.fromkeys([unit.folder, unit.folder.removeprefix("uncore_")])
        folders, folder_count = self.texts([*spelt] if unit.folder and unit.kind != "ibs" else [])
        row: dict[str, Value] = {
            **core.event_members(unit.section, unit.events),
            **core.setting_members(unit.settings),
            **self.register_members(unit),
            **self.enable_members(unit),
            **dict.fromkeys(("general", "general_smt_off", "general_max"), unit.general),
            **dict.fromkeys(("fixed", "fixed_smt_off", "fixed_max", "unfiltered"), unit.fixed),
            **dict.fromkeys(("select_base", "user_select"), unit.enable),
            "first_fixed": FIXED_COUNTER if unit.fixed else 0,
            "config_bits": unit.config_bits,
            "code_bits": unit.select.bits("code"),
            "umask_bits": umask_bits,
            # Intel's extension of the unit mask holds conditions, which an OR would mix.
            "agreed_bits": unit.config_bits & ~(umask_bits & NONE),
            "code_rules": core.code_rules.add(*map(core.code_rule, unit.rules)),
            "code_rule_count": len(unit.rules),
            "aliases": core.linux.aliases.add(*aliases),
            **dict.fromkeys(("alias_count", "name_count"), len(aliases)),
            "folders": folders,
            "folder_count": folder_count,
            **dict.fromkeys(("folder", "linux_names"), add(unit.folder)),
            "perf_type": NONE,
            "linux_row": core.linux.models.add("{.assigns_exactly=1}"),
            "spellings": core.own_spellings_of(unit.spellings),
            "family": "FAMILY_UNCORE",
            "family_name": add("uncore"),
            "rules": c_flags("RULE_", rules),
            **dict.fromkeys(("levels", "default_levels"), EVERY_LEVEL),
            "counter_width": unit.counter_width,
            "name": add(unit.name),
            "title": add(unit.title),
            "other_names": add(" ".join(unit.aliases)),
            "source": add(unit.source),
            "unit": len(self.pmus.rows) + 1,
        }
        self.rows.add(self.own_row(unit, cores))
        self.pmus.add(c_struct(row))
