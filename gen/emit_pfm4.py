"""Writes the tables that only libpfm.so.4 links, which src/pfm4/tables.h declares."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from gen.catalog import Catalog
from gen.definition import Definition
from gen.dialect import Dialect, Table, Term, Word
from gen.emit import NOTICE
from gen.emit_dialect import DialectEmitter, index_struct
from gen.events import Entry, Event
from gen.hashing import build_index, index_key
from gen.layout import ALL_BITS
from gen.pmu import RAW_TYPE, Pmu
from gen.pools import Rows, Strings, Value, c_flags, c_struct, c_value
from gen.source import Section, TableError
from gen.units import Unit
from gen.vocabulary import c_defines, c_enum

KEYS = """present_as old_names architectural offcore_bits perf perf_raw family modifier unit_field
    perf_modifier""".split()
FAMILY_KEYS = """modifiers number_bits offcore_bits unfilterable traits bits compare select_base
    fixed""".split()
FIRST_NEW_ID = 1024
ROW_BITS = 12
MAX_MODIFIER = 21
NO_INDEX = 0xFFFF
SMALL_CORE = 0x20
SOFTWARE_TYPE, TRACEPOINT_TYPE = 1, 2
LEVELS = {"k": 0x01, "u": 0x08, "h": 0x10}
NO_KEYS = Section([({}, "")])
UNLISTED_FLAGS = {"hidden", "unsupported", "valueless", "part", "uncore", "ibs", "replay"}


def is_precise(definition: Definition) -> bool:
    return bool(dict(definition.details).get("intel.precise"))


def takes_vendor_names(owner: Pmu | Unit) -> bool:
    """libpfm4 has all that the older x86 PMUs can count, whose tables are no vendor's."""
    if isinstance(owner, Unit):
        return True
    return not owner.hardware.umask_bits or "vendor_masks" in owner.hardware.rules


@dataclass
class Face:
    """One PMU of the API: a table, or one box of it, under a name and an id."""

    name: str
    id: int
    table: int
    box: int = 0
    is_spare: bool = False  # it exists only where it is present


@dataclass
class Settings:
    """A table's modifiers by their places, and the places that its events have."""

    rows: dict[str, dict[str, Value]] = field(default_factory=dict)
    usual: set[str] = field(default_factory=set)


class Pfm4Emitter:
    def __init__(self, catalog: Catalog, with_descriptions: bool) -> None:
        self.catalog = catalog
        self.syntax = syntax = catalog.file(catalog.folder / "syntax" / "libpfm4.toml")
        syntax.allow(KEYS)
        self.with_descriptions = with_descriptions
        self.names = Strings("pfm4_names", 24)
        self.sentences = Strings("pfm4_sentences", 32)
        self.slots = Rows("uint16_t", "pfm4_slots", 32)
        self.tables = Rows("struct pfm4_table", "pfm4_tables", 16)
        self.modifiers = Rows("struct pfm4_modifier", "pfm4_modifiers", 16)
        self.dialects = DialectEmitter("pfm4", self.names, self.slots, self.describe)
        self.faces: list[Face] = []
        self.first_faces: dict[str, int] = {}
        self.next_id = FIRST_NEW_ID
        self.engine_keys = {modifier.key: modifier for modifier in catalog.modifiers}
        rows = syntax.table("modifier")
        self.place_of = {key: rows.table(key).text("place") for key in rows.keys()}
        # One more than the spare modifiers, for the latency of a sampler.
        spare = sum("unit_field" in modifier.traits for modifier in catalog.modifiers)
        self.fields = [f"field{n}" for n in range(spare + 1)]
        self.perf_places = [f"perf_{name}" for name in syntax.table("perf_modifier").keys()]
        self.places = [*dict.fromkeys(self.place_of.values()), *self.fields, *self.perf_places]
        self.place_bits = {place: 1 << number for number, place in enumerate(self.places)}

    def describe(self, text: str) -> int:
        """Clients print descriptions unchecked, and expect some text."""
        return self.sentences.add(text if self.with_descriptions else "-")

    def place_set(self, places: set[str]) -> int:
        return sum(map(self.place_bits.__getitem__, places))

    # Modifiers

    def modifier(self, name: str, about: str, most: int, **more: Value) -> dict[str, Value]:
        row: dict[str, Value] = {"name": self.names.add(name), "length": len(name), "most": most}
        if len(name) > MAX_MODIFIER:
            raise TableError(f"{name}: too long a name for a modifier of the drop-in")
        row["spelling"] = f'":{name}="'
        row |= {"description": self.describe(about), "engine": "MOD_COUNT"}
        return row | more

    def perf_settings(self) -> Settings:
        table, settings = self.syntax.table("perf_modifier"), Settings()
        for name, place in zip(table.keys(), self.perf_places):
            row = table.table(name)
            row.allow(["about", "extended", "number"])
            most = ALL_BITS if row.flag("number") else 1
            settings.rows[place] = self.modifier(name, row.text("about"), most)
        settings.usual = set(self.perf_places) - {"perf_precise", "perf_hw_smpl"}
        return settings

    def add_modifier(self, settings: Settings, key: str, bits: int, most: int) -> None:
        row = self.syntax.table("modifier").table(key)
        row.allow(["place", "name", "field", "most", "about"])
        place = self.place_of[key]
        most = row.number("most", 64, most or (1 << bits.bit_count()) - 1)
        settings.rows[place] = self.modifier(row.text("name", default=key), row.text("about"), most)
        settings.rows[place]["bits"] = bits
        if place in ("kernel", "user", "hypervisor"):
            settings.rows[place]["most"] = 1
        elif place in self.engine_keys:
            settings.rows[place]["engine"] = c_flags("MOD_", [place])
        settings.usual.add(place)

    def core_settings(self, pmu: Pmu, family: Section, own: Section, terms: list[Term]) -> Settings:
        settings, hardware = self.perf_settings(), pmu.hardware
        names = {m.key: m.names[0] for m in self.catalog.modifiers} | {"guest_only": "mg"}
        taken = [
            key
            for key in family.list_of("modifiers", str)
            if names.get(self.place_of[key]) in hardware.settings
        ]
        usual = own.choices("modifiers", self.place_of) if "modifiers" in own else taken
        for key in sorted({*usual, *taken, *(k for term in terms for k in term.modifiers or [])}):
            setting = hardware.settings.get(names.get(self.place_of[key], ""))
            in_layout = self.syntax.table("modifier").table(key).text("field", default="")
            bits = hardware.select.bits(in_layout) or (setting.bits if setting else 0)
            self.add_modifier(settings, key, family.table("bits").bit_set(key, ALL_BITS, bits), 0)
        settings.usual -= set(self.place_of.values())
        settings.usual |= {self.place_of[key] for key in usual} - {"latency"}
        return settings

    def unit_settings(self, unit: Unit, family: Section) -> Settings:
        settings = self.perf_settings()
        for key in family.list_of("modifiers", str):
            if setting := unit.settings.get(self.place_of[key]):
                self.add_modifier(settings, key, setting.bits, setting.most)
        keys = [key for key in unit.settings if key in self.fields or key == "latency"]
        for place, key in zip(self.fields, keys):
            setting = unit.settings[key]
            kind = "filter" if setting.config1_bits else "select"
            about = self.syntax.table("unit_field").text(kind)
            name = setting.name or self.engine_keys[key].names[0]
            engine = c_flags("MOD_", [key])
            settings.rows[place] = self.modifier(name, about, setting.most, engine=engine)
            settings.usual.add(place)
        return settings

    # Events

    def vendor_word(self, entry: Entry) -> Word:
        definition, name = entry.definition, entry.name.replace(".", "_")
        traits = {"vendor", "precise"} if is_precise(definition) else {"vendor"}
        about = "".join(entry.description)
        return Word(name, definition.select, definition.extra, traits, description=about)

    def vendor_masks(self, event: Event | None, known: list[Word]) -> list[Word]:
        taken = {index_key(word.name) for word in known}
        return [
            self.vendor_word(mask)
            for mask in (event.masks if event else [])
            if not mask.definition.flags & UNLISTED_FLAGS and index_key(mask.name) not in taken
        ]

    def vendor_term(self, event: Event, code_bits: int, is_shadowed: bool) -> Term:
        word = self.vendor_word(event)
        term = Term(word.name, word.select, word.extra, word.traits, description=word.description)
        term.masks = [] if is_shadowed else self.vendor_masks(event, [])
        entries = [entry.definition for entry in event.entries()]
        if is_shadowed or all(d.flags & UNLISTED_FLAGS - {"valueless", "part"} for d in entries):
            term.traits.add("unlisted")
        if any(map(is_precise, entries)):
            term.traits.add("precise")
        if any("load_latency" in definition.flags for definition in entries):
            term.traits.add("ldlat")
        # A number in place of the masks joins the event's code, or is its extra register's value.
        if all("with_extra" in d.flags and "load_latency" not in d.flags for d in entries):
            term.select, term.extra = entries[0].select, 0
            term.traits |= {"second", "offcore"}
        elif event.masks:
            term.select, term.extra = word.select & code_bits, 0
        if len(event.masks) == len(term.masks) == 1 and "needs_mask" not in event.traits:
            is_default = term.masks[0].select == word.select
            term.masks[0].traits |= {"default"} if is_default else set()
        return term

    def places_of(self, term: Term, settings: Settings, samples: bool) -> set[str]:
        places = set(settings.usual)
        if term.modifiers is not None:
            places -= set(self.place_of.values())
            places |= {self.place_of[key] for key in term.modifiers}
        if "ldlat" in term.traits and "latency" in settings.rows:
            places.add("latency")
        if "precise" in term.traits or samples:
            places.add("perf_precise" if "precise" in term.traits else "perf_hw_smpl")
        return places

    def event_members(
        self, owner: Pmu | Unit, dialect: Dialect | None, settings: Settings
    ) -> dict[str, Value]:
        """The dialect's events, and after them a row for each of the table's, in its order."""
        terms = dialect.terms if dialect else []
        events = owner.events if takes_vendor_names(owner) or not terms else []
        indexes = {id(event): n for n, event in enumerate(events)}
        samples = bool(dialect and dialect.has_rule("hw_smpl"))
        rows, listed = [], []
        for term in terms:
            target = dialect.target(term) if dialect else term
            twin, masks = indexes.get(id(term.twin), NO_INDEX), list(target.masks)
            masks = [] if ":" in term.meaning else masks
            for other in [term] if ":" in term.meaning else [target, term]:
                masks += self.vendor_masks(other.twin if events else None, masks)
            listed.append(replace(term, masks=masks, select=target.select))
            places = self.places_of(target, settings, samples)
            rows.append(self.dialects.term(listed[-1], twin, self.place_set(places)))
        names = {term.name.lower() for term in terms}
        code_bits = Table(owner).select.bits("code")
        for twin, event in enumerate(events):
            term = self.vendor_term(event, code_bits, event.name.lower() in names)
            places = self.places_of(term, settings, samples)
            rows.append(self.dialects.term(term, twin, self.place_set(places)))
            listed.append(term)
        if len(rows) >> ROW_BITS:
            raise TableError(f"{owner.name}: too many events for the drop-in's indexes")
        return {
            "dialect": self.dialects.dialect(dialect, listed[: len(terms)], rows),
            "row_count": len(rows),
            "listed_count": sum("unlisted" not in term.traits for term in listed),
        }

    # PMUs

    def add_table(self, name: str, row: dict[str, Value], settings: Settings, faces: int) -> None:
        rows = [c_struct(settings.rows.get(place, {})) for place in self.places]
        self.first_faces[name] = len(self.faces) - faces
        row |= {"modifiers": self.modifiers.add(*rows), "first_pmu": len(self.faces) - faces}
        self.tables.add(c_struct(row | {"pmu_count": faces}))

    def add_face(self, name: str, number: int | None, box: int = 0) -> None:
        if number is None:
            number, self.next_id = self.next_id, self.next_id + 1
        self.faces.append(Face(name, number, len(self.tables.rows), box))

    def family(self, name: str) -> Section:
        family = self.syntax.table("family").table(name)
        family.allow(FAMILY_KEYS)
        return family

    def add_core(self, index: int, pmu: Pmu) -> None:
        hardware, dialect = pmu.hardware, self.catalog.dialects.get(pmu.name)
        family, own = self.family(hardware.engine), dialect.section if dialect else NO_KEYS
        settings = self.core_settings(pmu, family, own, dialect.terms if dialect else [])
        told_apart = "".join(name for name, bit in LEVELS.items() if hardware.levels & bit)
        levels = own.text("levels", "u?k?h?", "".join(sorted(told_apart, reverse=True)))
        if "h" not in levels or (dialect and dialect.has_rule("no_perf_h")):
            settings.usual.discard("perf_h")
        if not levels:
            settings.usual -= {"perf_u", "perf_k", "perf_mg", "perf_mh"}
        traits = family.list_of("traits", str)[:]
        traits += ["edge_needs_cmask"] if dialect and dialect.has_rule("edge_needs_cmask") else []
        traits += ["architectural"] if pmu.name == self.syntax.text("architectural") else []
        if pmu.perf_type != RAW_TYPE or (pmu.folders and not pmu.folder):
            traits.append("typed_by_sysfs")
        has_extra = any(p.claim == "shared" for r in hardware.routes.values() for p in r.placements)
        is_small = any(cpu.core_type == SMALL_CORE for cpu in pmu.cpus)
        offcore_bits = family.number("offcore_bits", 6, 0)
        base = family.table("select_base")
        row: dict[str, Value] = {
            **self.event_members(pmu, dialect, settings),
            "owner": index,
            "select_base": hardware.select.pack_all(base) if base.keys() else hardware.select_base,
            "compare": family.bit_set("compare", ALL_BITS),
            "unfilterable": self.place_set(
                {self.place_of[key] for key in family.list_of("unfilterable", str)}
            ),
            "title": self.sentences.add(pmu.title),
            "small_title": self.sentences.add(f"{pmu.title} (E-Core)" if is_small else ""),
            "traits": c_flags("TABLE_", traits),
            "levels": sum(LEVELS[name] for name in levels),
            "number_bits": family.number("number_bits", 6, 0),
            "offcore_bits": self.syntax.table("offcore_bits").number(pmu.name, 6, offcore_bits),
            "counters": own.number("counters", 8, hardware.general_smt_off.bit_count()),
            "fixed": own.number("fixed", 8, family.number("fixed", 8, hardware.fixed.bit_count())),
            "codes": max(own.number("codes", 8, 1), 1 + (has_extra or "two_registers" in traits)),
        }
        self.add_face(own.text("name", default=pmu.name), next(iter(own.sequence("ids")), None))
        old = self.syntax.table("old_names").table(pmu.name)
        if old.keys():
            self.add_face(old.text("name"), old.number("id", 10))
        self.add_table(pmu.name, row, settings, 1 + bool(old.keys()))

    def add_unit(self, index: int, unit: Unit) -> None:
        dialect, family = self.catalog.dialects.get(unit.name), self.family("uncore")
        own = dialect.section if dialect else NO_KEYS
        settings = self.unit_settings(unit, family)
        settings.usual -= {"perf_u", "perf_k", "perf_h", "perf_mg", "perf_mh"}
        row: dict[str, Value] = {
            **self.event_members(unit, dialect, settings),
            "owner": index,
            "title": self.sentences.add(unit.title),
            "traits": c_flags("TABLE_", family.list_of("traits", str)),
            "number_bits": family.number("number_bits", 6, 0) if unit.select.bits("umask") else 0,
            "counters": own.number("counters", 8, unit.general.bit_count()),
            "fixed": own.number("fixed", 8, unit.fixed.bit_count()),
            "codes": 1 + len(unit.registers.filters),
        }
        stem, ids = own.text("name", default=unit.name), own.sequence("ids")
        is_numbered = own.flag("numbered") if ids else unit.boxes > 1
        count = max(unit.boxes, len(ids))
        for box in range(count):
            name = f"{stem}{box}" if is_numbered or box else stem
            if box < len(ids) or not box:
                self.add_face(name, ids[box] if ids else None, box)
            else:
                self.faces.append(Face(name, 0, len(self.tables.rows), box, is_spare=True))
        self.add_table(unit.name, row, settings, count)

    def add_generic(self, name: str, number: int, terms: list[Term], row: dict[str, Value]) -> None:
        """Only the hardware has a hypervisor's level, and precise samples."""
        settings, rows = self.perf_settings(), []
        for term in terms:
            dialect = self.catalog.dialects[name] if term.meaning else None
            target = dialect.target(term) if dialect else term
            places = set(self.perf_places)
            places -= {"perf_hw_smpl"} if name == "perf" else set()
            if target.linux_event in (SOFTWARE_TYPE, TRACEPOINT_TYPE) or "optional" in term.traits:
                places -= {"perf_h", "perf_precise"}
            masks = [] if ":" in term.meaning else target.masks
            listed = replace(term, select=target.select, masks=masks)
            rows.append(self.dialects.term(listed, NO_INDEX, self.place_set(places)))
        named = [term for term in terms if "unlisted" not in term.traits]
        row |= {"dialect": self.dialects.dialect(None, named, rows), "owner": NO_INDEX}
        row |= {"row_count": len(named), "listed_count": len(named), "codes": 1}
        row |= {"title": self.sentences.add(self.syntax.table(name).text("title"))}
        self.add_face(name, number)
        self.add_table(name, row | {"levels": sum(LEVELS.values())}, settings, 1)

    def add_perf(self) -> None:
        """The row after perf's events stands for every subsystem of tracepoints."""
        perf, raw = self.syntax.table("perf"), self.syntax.table("perf_raw")
        dialect = self.catalog.dialects["perf"]
        subsystem = Term("", traits={"unlisted"}, description=perf.text("tracepoint"))
        subsystem.masks = [Word("", description=perf.text("tracepoint_mask"))]
        subsystem.linux_event = TRACEPOINT_TYPE
        traits = c_flags("TABLE_", ["generic", "tracepoints", "clash_is_umask"])
        terms = [*dialect.terms, subsystem]
        self.add_generic("perf", dialect.section.sequence("ids")[0], terms, {"traits": traits})
        term = Term(raw.text("event"), description=raw.text("about"), linux_event=RAW_TYPE)
        traits = c_flags("TABLE_", ["generic", "raw"])
        self.add_generic("perf_raw", raw.number("id", 10), [term], {"traits": traits})

    def host_rows(self, pmus: list[Pmu], units: list[Unit]) -> list[str]:
        """The spare boxes of each processor take the same ids, after all others."""
        next_ids: dict[str, int] = defaultdict(lambda: self.next_id)
        first_unit = len(self.tables.rows) - len(units)
        for face in (face for face in self.faces if face.is_spare):
            processor = units[face.table - first_unit].processor
            face.id, next_ids[processor] = next_ids[processor], next_ids[processor] + 1
        rows = []
        for pmu in pmus:
            shown = self.syntax.table("present_as").text(pmu.name, default=pmu.name)
            own = [n for n, unit in enumerate(units) if pmu.name in unit.cpus]
            if own and len(own) != own[-1] - own[0] + 1:
                raise TableError(f"{pmu.name}: its units must be in one file")
            end = max((next_ids[units[n].processor] for n in own), default=self.next_id)
            first = self.first_faces.get(shown, self.first_faces[pmu.name])
            rows.append(c_value([first, first_unit + min(own, default=0), len(own), end]))
        return rows

    def source(self, pmus: list[Pmu], units: list[Unit]) -> str:
        """The tables are perf's two, then the engine's core PMUs and its units, in its order."""
        self.add_perf()
        for index, pmu in enumerate(pmus):
            self.add_core(index, pmu)
        for index, unit in enumerate(units):
            self.add_unit(index, unit)
        hosts = self.host_rows(pmus, units)
        first = [NO_INDEX] * (max(self.next_id, *(face.id + 1 for face in self.faces)))
        faces = [""] * len(self.faces)
        named: dict[tuple[str, int], int] = {}
        for place, face in reversed(list(enumerate(self.faces))):
            name = c_value([self.names.add(face.name), len(face.name)])
            chains = [first[face.id], named.get((face.name, 0), NO_INDEX)]
            row = c_value([face.id, face.table, *chains, face.box, face.is_spare])
            faces[place] = "{" + name + "," + row[1:]
            first[face.id] = named[face.name, 0] = place
        if not (by_name := build_index(named)):
            raise TableError("two names of the drop-in's PMUs have the same hash")
        index_row = index_struct(by_name, self.slots)
        pools: list[Strings | Rows] = [self.names, self.sentences, self.slots, self.tables]
        pools += [self.modifiers, *self.dialects.pools()]
        return "\n".join(
            [
                NOTICE + '#include "pfm4/tables.h"\n',
                "const struct pfm4_host pfm4_hosts[] = {\n" + ",\n".join(hosts) + "};\n",
                "const struct pfm4_pmu pfm4_pmus[] = {\n" + ",\n".join(faces) + "};\n",
                f"const struct name_index pfm4_pmu_index = {index_row};\n",
                f"const uint32_t pfm4_names_end = {self.names.size - 1};\n",
                f"const uint16_t pfm4_by_id[] = {c_value(first)};\n",
                *(pool.c_source() for pool in pools),
            ]
        )

    def header(self) -> str:
        perf = self.syntax.table("perf_modifier")
        extended = {f"perf_{name}" for name in perf.keys() if perf.table(name).flag("extended")}
        architectural = self.first_faces.get(self.syntax.text("architectural"), NO_INDEX)
        constants = {
            "PFM4_PMU_COUNT": len(self.faces),
            "PFM4_ARCHITECTURAL": architectural,
            "PFM4_FIRST_NEW_ID": FIRST_NEW_ID,
            "PFM4_FIRST_SPARE_ID": self.next_id,
            "PFM4_ROW_BITS": ROW_BITS,
            "FIELD_PLACES": f"UINT64_C({self.place_set(set(self.fields)):#x})",
            "PERF_PLACES": f"UINT64_C({self.place_set(set(self.perf_places)):#x})",
            "EXTENDED_PLACES": f"UINT64_C({self.place_set(extended):#x})",
        }
        return "\n".join(
            [
                NOTICE + "#ifndef PFM4_GENERATED_H\n#define PFM4_GENERATED_H\n",
                c_defines(constants),
                c_enum("place", "PLACE", self.places),
                "#endif\n",
            ]
        )
