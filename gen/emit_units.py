"""Writes the units outside the cores, each as a PMU with a row of its own beside it."""

from __future__ import annotations

from dataclasses import asdict

from gen.aliases import Alias
from gen.emit import Emitter
from gen.layout import ALL_BITS
from gen.pools import Rows, Value, c_flags, c_struct
from gen.registers import NONE
from gen.source import Section, members
from gen.units import FIXED_CODE, FIXED_COUNTER, Unit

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

    def box_offsets(self, keys: Section, boxes: int) -> int:
        offsets = keys.list_of("box_offsets", int)
        if "box_stride" in keys:
            offsets = [box * keys.number("box_stride", 16) for box in range(boxes)]
        if offsets and len(offsets) != boxes:
            raise keys.fault("box_offsets", f"takes one for each of the {boxes} boxes")
        return self.offsets.add(*map(str, offsets))

    def register(self, unit: Unit, name: str, address: int, more: dict[str, Value]) -> str:
        space = "none" if address == NONE else unit.section.choice("space", ("msr", "pci", "mmio"))
        row: dict[str, Value] = {"name": self.core.names.add(name), "address": (address, address)}
        return c_struct(row | {"space": c_flags("PFMX_SPACE_", [space])} | more)

    def register_members(self, unit: Unit) -> dict[str, Value]:
        table, fixed = unit.section.table("registers"), unit.section.table("fixed")
        table.allow(["control", "counter", "filter", "box_stride", "box_offsets"])
        pmcs: dict[int, str] = {}
        pmds: dict[int, str] = {}

        def address(key: str, number: int) -> int:
            return [*table.numbers(key, 32, 32), *[NONE] * 32][number]

        for n in members(unit.general):
            own = self.box_offsets(unit.section.table("own_boxes").table(str(n)), unit.boxes)
            more: dict[str, Value] = {"pmd.control": n, "pmd.rdpmc": NONE, "pmd.box_offsets": own}
            pmds[n] = self.register(unit, f"CTR{n}", address("counter", n), more)
            if unit.kind in ("counters", "ibs"):
                pmcs[n] = self.register(unit, f"CTL{n}", address("control", n), {})
        if unit.fixed:
            n = FIXED_COUNTER
            more = {"pmd.control": n, "pmd.rdpmc": NONE, "pmd.pseudo": FIXED_CODE}
            pmds[n] = self.register(unit, "FIXED_CTR", fixed.number("counter", 32, NONE), more)
            pmcs[n] = self.register(unit, "FIXED_CTL", fixed.number("control", 32, NONE), {})
        for n in {bit // 32 for row in unit.filters for bit in members(row.bits)}:
            pmcs[FIRST_FILTER + n] = self.register(unit, f"FILTER{n}", address("filter", n), {})
        row: dict[str, Value] = {}
        for kind, registers in ("pmc", pmcs), ("pmd", pmds):
            gap = self.core.register(None, kind, "none")
            rows = [registers.get(n, gap) for n in range(max(registers, default=0) + 1)]
            row |= {f"{kind}s": self.core.registers.add(*rows), f"{kind}_count": len(rows)}
        return row

    def enable_members(self, unit: Unit) -> dict[str, Value]:
        row: dict[str, Value] = {"name": self.core.names.add("UNC_GLOBAL_CTRL"), "low": NONE}
        row |= {"space": "PFMX_SPACE_MSR", "constant": GLOBAL_ENABLE}
        rows = [c_struct(row | {"address": at}) for at in unit.section.numbers("global_enable", 32, 2)]
        return {"enables": self.core.enables.add(*rows), "enable_count": len(rows)}

    def texts(self, texts: list[str]) -> tuple[int, int]:
        return self.core.linux.folders.add(*(str(self.core.names.add(t)) for t in texts)), len(texts)

    def own_row(self, unit: Unit, cores: list[int]) -> str:
        section = unit.section
        filters = [c_struct(asdict(row)) for row in unit.filters]
        spellings = [self.core.spelling(name, key) for name, key in unit.spellings.items()]
        names, name_count = self.texts([unit.name, *unit.aliases])
        return c_struct(
            {
                "defaults": unit.select.pack_all(section.table("default")),
                "period_bits": section.table("period").bit_set("bits", ALL_BITS),
                "latency_bits": section.table("ldlat").bit_set("bits", ALL_BITS),
                "latency_sets": section.table("ldlat").number("sets", 64, 0),
                "filters": self.filters.add(*filters),
                "filter_count": len(filters),
                "spellings": self.core.unit_spellings.add(*spellings),
                "spelling_count": len(spellings),
                "names": names,
                "name_count": name_count,
                "boxes": unit.boxes,
                "box_offsets": self.box_offsets(section.table("registers"), unit.boxes),
                "cores": [*cores, *[0xFFFF] * 3][:3],
                "discovery_type": section.number("discovery_type", 16, 0xFFFF),
                "kind": c_flags("PFMX_PMU_", [unit.kind.replace("counters", "uncore")]),
                "borrows_folder": unit.folder.endswith("_0"),
            }
        )

    def add(self, unit: Unit, cores: list[int]) -> None:
        core, add = self.core, self.core.names.add
        umask_bits = unit.select.bits("umask")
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
            **dict.fromkeys(("select_base", "user_select"), unit.section.number("enable", 64, 0)),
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
            "linux_row": core.linux.models.add("{.has_constraints=0}"),
            "family": "FAMILY_UNCORE",
            "family_name": add("uncore"),
            "rules": c_flags("RULE_", ["vendor_masks", "config1_fields"]),
            "levels": EVERY_LEVEL,
            "counter_width": unit.section.number("counter_width", 7, 0),
            "name": add(unit.name),
            "title": add(unit.title),
            "other_names": add(" ".join(unit.aliases)),
            "source": add(unit.source),
            "unit": len(self.pmus.rows) + 1,
        }
        self.rows.add(self.own_row(unit, cores))
        self.pmus.add(c_struct(row))
