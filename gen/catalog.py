"""Loads a whole events/ folder."""

from __future__ import annotations

from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Callable, Iterator

from gen.aliases import PerfNames
from gen.background import in_background
from gen.dialect import Dialect, Table
from gen.events import Entry, Event
from gen.glossary import MAX_LENGTH, Description, Glossary
from gen.listing import Listed, list_events
from gen.modifiers import Modifier, load_modifiers
from gen.pmu import PMU_NAME, Pmu, Shared
from gen.source import Section, TableError, table_files
from gen.supplement import supplement
from gen.units import Unit
from gen.work import check_work

NOT_MODELS = "families glossary corrections supplements syntax linux uncore verify libpfm4".split()

# Gives the description of an event, or of one of its masks.
Finder = Callable[[str, str | None], Description | None]


def check_is_root(file: Section, base: Section) -> None:
    if "base" in base:
        raise file.fault("base", "a base cannot have a base of its own")


def claim_names(owner: Pmu | Unit, taken: set[str]) -> None:
    for name in [owner.name, *owner.aliases]:
        if name in taken:
            raise owner.section.fault("aliases", f"duplicate name {name}")
        taken.add(name)


def describe_events(events: list[Event], find: Finder) -> list[str]:
    """Give events and their masks descriptions. Returns the names that have none."""
    missing = []
    for event in events:
        entries: list[Entry] = [event, *event.masks]
        for entry in entries:
            mask = None if entry is event else entry.name
            found = find(event.name, mask)
            if found and len("".join(found)) <= MAX_LENGTH:
                entry.description = found
            else:
                missing.append(full_name(event.name, mask))
    return missing


def full_name(event: str, mask: str | None) -> str:
    return f"{event}.{mask}" if mask else event


def check_processors(pmus: list[Pmu]) -> None:
    """A name has one meaning, so a PMU shares its own only with a processor that has no other."""
    owners = {name: pmu for pmu in pmus for name in [pmu.name, *pmu.aliases]}
    seen: set[str] = set()
    for pmu in pmus:
        for name, cpu_id in pmu.processors.items():
            is_sole = any(cpu.sole_core_type and cpu.has_id(cpu_id) for cpu in pmu.cpus)
            if name in seen or (name in owners and not (owners[name] is pmu and is_sole)):
                raise pmu.section.fault("processors", f"duplicate name {name}")
            seen.add(name)


def check_box_names(units: list[Unit], names: set[str]) -> None:
    """A unit's name with a number after it names a box, so no PMU may be called that."""
    stems = {name: unit for unit in units if unit.boxes > 1 for name in [unit.name, *unit.aliases]}
    for name in sorted(names):
        for end in range(len(name.rstrip("0123456789")), len(name)):
            if name[:end] in stems:
                raise stems[name[:end]].section.fault("", f"{name} is also the name of a box")


def load_files(paths: list[Path]) -> dict[Path, Section]:
    return {path: Section.load(path) for path in paths}


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.paths: dict[str, Path] = {}
        for path in sorted(table_files(folder, "*/*.toml")):
            if (
                path.parent.name not in NOT_MODELS
                and self.paths.setdefault(path.stem, path) != path
            ):
                raise TableError(f"{path}: duplicate name {path.stem}")
        if not self.paths:
            raise TableError(f"{folder}: there is no table of a model in its subfolders")
        self.supplements = {p.stem: p for p in sorted(table_files(folder, "supplements/*.toml"))}
        self.linux_paths = set(table_files(folder, "linux/*.toml"))
        self.unit_paths = set(table_files(folder, "uncore/*.toml"))
        self.dialect_paths = set(table_files(folder, "libpfm4/*.toml"))
        self.dialects: dict[str, Dialect] = {}
        self.files: dict[Path, Section] = {}
        self.coming: dict[Path, Callable[[], dict[Path, Section]]] = {}
        self.glossaries: dict[str, Glossary] = {}

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        """While the models load, another process parses the files that are needed after them."""
        glossaries = table_files(self.folder, "glossary/*.toml")
        paths = sorted([*glossaries, *self.dialect_paths, *self.unit_paths])
        with in_background(partial(load_files, paths)) as wait:
            self.coming = dict.fromkeys(paths, wait)
            yield
        self.coming = {}

    def file(self, path: Path) -> Section:
        if path not in self.files:
            self.files |= self.coming[path]() if path in self.coming else load_files([path])
        return self.files[path]

    @cached_property
    def modifiers(self) -> list[Modifier]:
        return load_modifiers(self.file(self.folder / "syntax" / "modifiers.toml"))

    @cached_property
    def linux_files(self) -> Section:
        files = [self.file(path) for path in sorted(self.linux_paths)]
        merged = Section([({}, f"{self.folder / 'linux'}: ")]).under(*files)
        merged.allow(["model", "added"])
        return merged

    @cached_property
    def shared(self) -> Shared:
        linux: dict[str, Section] = {}
        for row in self.linux_files.rows("model"):
            for name in row.list_of("pmus", str):
                if linux.setdefault(name, row) is not row:
                    raise row.fault("pmus", f"{name} has another row")
        perf = PerfNames(self.file(self.folder / "syntax" / "perf.toml"))
        return Shared(self.modifiers, perf, linux)

    @cached_property
    def work(self) -> Section:
        path = self.folder / "verify" / "work.toml"
        return self.file(path) if path.exists() else Section([({}, f"{path}: ")])

    def check_linux_pmus(self, pmus: list[Pmu]) -> None:
        """A misspelt name would leave its PMU without Linux's rules, and nobody would be told."""
        for name in sorted(self.shared.linux.keys() - {pmu.name for pmu in pmus}):
            raise self.shared.linux[name].fault("pmus", f"there is no PMU {name}")
        self.linux_files.table("added").allow(self.paths)

    def with_added(self, model: str, listing: dict[str, Listed]) -> dict[str, Listed]:
        """Events from perf's lists come last, so that no index changes. The table's own win."""
        table = self.linux_files.table("added").table(model)
        table.allow(["event"])
        added = list_events(table, table.table("masks"), {})
        return listing | {name: event for name, event in added.items() if name not in listing}

    def with_family(self, file: Section, above: tuple[Path, ...] = ()) -> Section:
        """A file, laid over the family that it names and over that one's own."""
        key = "extends" if above else "family"
        path = self.folder / "families" / f"{file.text(key, PMU_NAME)}.toml"
        if not path.exists():
            raise file.fault(key, f"there is no {path}")
        if path in above:
            raise file.fault(key, "the families extend one another in a circle")
        family = self.file(path)
        if "extends" in family:
            family = self.with_family(family, (*above, path))
        return family.under(file)

    def base_listing(self, file: Section) -> dict[str, Listed]:
        if "base" not in file:
            return {}
        base = self.file(self.paths[file.choice("base", self.paths)])
        check_is_root(file, base)
        return self.listing(base)

    def listing(self, file: Section) -> dict[str, Listed]:
        events = list_events(file, self.with_family(file).table("masks"), self.base_listing(file))
        if "import" in file:
            # A vendor's order means nothing, and a matrix's responses must precede its requests.
            events = dict(sorted(events.items()))
            for event in events.values():
                order = sorted(event.masks, key=lambda n: ("=" in n, n.startswith("request="), n))
                event.masks = {name: event.masks[name] for name in order}
        return events

    def supplement_base(self, file: Section) -> dict[str, Listed]:
        if "base" not in file:
            return {}
        base = self.file(self.supplements[file.choice("base", self.supplements)])
        check_is_root(file, base)
        return list_events(base, base.table("masks"), {})

    def load_model(self, model: str) -> list[Pmu]:
        pmus = self.load_without_supplements(model)
        for pmu in pmus:
            if pmu.name in self.supplements:
                file = self.file(self.supplements[pmu.name])
                listing = list_events(file, file.table("masks"), self.supplement_base(file))
                supplement(pmu, file, dict(sorted(listing.items())))
        return pmus

    def load_without_supplements(self, model: str) -> list[Pmu]:
        file = self.file(self.paths[model])
        section, listing = self.with_family(file), self.with_added(model, self.listing(file))
        variants = [section.under(variant) for variant in file.rows("variant")]
        return [Pmu(model, variant, listing, self.shared) for variant in variants or [section]]

    def glossary(self, name: str) -> Glossary:
        if name not in self.glossaries:
            self.glossaries[name] = Glossary(self.folder / "glossary", name, self.file)
        return self.glossaries[name]

    def describe(self, pmu: Pmu) -> list[str]:
        """Give a PMU's events their descriptions. Returns the names that have none."""
        find = partial(self.glossary(pmu.glossary).describe, pmu.model)
        return describe_events([*pmu.events, *pmu.kept_events], find)

    @cached_property
    def dialect_sections(self) -> dict[str, Section]:
        """By the name of the core PMU or unit."""
        sections: dict[str, Section] = {}
        for path in sorted(self.dialect_paths):
            file = self.file(path)
            if "unit" in file:
                file.allow(["unit"])
                sections |= {n: file.table("unit").table(n) for n in file.table("unit").keys()}
            else:
                sections[path.stem] = file
        return sections

    def load_dialect(self, name: str, owner: Pmu | Unit | None) -> list[str]:
        """Load libpfm4's names for a described PMU. Returns those that have no description."""
        sections = self.dialect_sections
        if not (section := sections.get(name)):
            return []
        base = sections[section.choice("base", sections)] if "base" in section else None
        if base:
            check_is_root(section, base)
        table = Table(owner, section.table("fields"))
        dialect = self.dialects[name] = Dialect(section, base, table)
        if isinstance(owner, Unit):
            return dialect.describe(self.glossary("uncore"), owner.processor)
        glossary = self.glossary(owner.glossary if owner else name)
        return dialect.describe(glossary, owner.model if owner else name)

    def add_dialect(self, name: str, owner: Pmu | Unit | None) -> None:
        if missing := self.load_dialect(name, owner):
            raise self.dialect_sections[name].fault("", f"no description for {' '.join(missing)}")

    @cached_property
    def pmus(self) -> list[Pmu]:
        """Every PMU, checked and described."""
        pmus = [pmu for model in self.paths for pmu in self.load_model(model)]
        names: set[str] = set()
        for pmu in pmus:
            claim_names(pmu, names)
            if missing := self.describe(pmu):
                raise pmu.section.fault(
                    "glossary",
                    f"no description, of at most {MAX_LENGTH} characters, for {' '.join(missing)}",
                )
            self.add_dialect(pmu.name, pmu)
        self.add_dialect("perf", None)
        check_processors(pmus)
        self.check_linux_pmus(pmus)
        check_work(self.work, pmus)
        for name in sorted(self.supplements.keys() - {pmu.name for pmu in pmus}):
            raise TableError(f"{self.supplements[name]}: there is no PMU {name}")
        for glossary in self.glossaries.values():
            glossary.check_all_used()
        return pmus

    def load_units(self, path: Path) -> list[Unit]:
        file, common = self.file(path), self.file(self.folder / "families" / "uncore.toml")
        file.allow(["cpus", "source", "unit"])
        common.allow("title cpuid field no_default value_masks rule linux_mixes_filters".split())
        names = file.table("unit").keys()
        return [Unit(name, file, path.stem, common, self.modifiers) for name in names]

    def describe_unit(self, unit: Unit) -> list[str]:
        """As `describe`, but a mask's description starts with its event's."""
        glossary = self.glossary("uncore")

        def find(event: str, mask: str | None) -> Description | None:
            name = full_name(event, mask)
            return glossary.compose(unit.processor, unit.described_as.get(name, name))

        return describe_events(unit.events, find)

    def units(self, pmus: list[Pmu]) -> list[Unit]:
        """Those of these PMUs' processors, checked and described."""
        known, wanted = {pmu.name for pmu in self.pmus}, {pmu.name for pmu in pmus}
        names = {name for pmu in self.pmus for name in [pmu.name, *pmu.aliases]}
        units = []
        for path in sorted(self.unit_paths):
            # Reading the first lines alone spares a build for a few PMUs most of the time.
            cpus = Section.load(path, until="\n[").choices("cpus", known)
            if wanted & set(cpus) or not cpus:
                units += self.load_units(path)
        for unit in units:
            claim_names(unit, names)
            if missing := self.describe_unit(unit):
                raise unit.section.fault("event", f"no description for {' '.join(missing)}")
            self.add_dialect(unit.name, unit)
        check_box_names(units, names)
        if units and wanted == known:
            self.glossary("uncore").check_all_used()
        return units

    def field_names(self) -> list[str]:
        """Those of every family, since the C code names them whichever PMUs are built."""
        layouts = [layout for pmu in self.pmus for layout in pmu.hardware.layouts.values()]
        return sorted({name for layout in layouts for name in layout.fields})
