"""Check the tables of an events folder, and write them as C."""

import argparse
import sys
from pathlib import Path

from gen.catalog import Catalog
from gen.emit import Emitter
from gen.emit_pfm4 import Pfm4Emitter
from gen.emit_units import UnitEmitter
from gen.pmu import Pmu
from gen.search import SearchWords
from gen.source import TableError
from gen.work import work_rows


def chosen_pmus(pmus: list[Pmu], names: str) -> list[Pmu]:
    """A model's name chooses all its variants."""
    if names == "all":
        return pmus
    wanted = {name.strip().lower() for name in names.split(",")}
    known = [(pmu, {pmu.name, pmu.model, *pmu.aliases}) for pmu in pmus]
    for name in sorted(wanted.difference(*(own for _, own in known))):
        raise TableError(f"--pmus: there is no PMU {name!r}")
    return [pmu for pmu, own in known if own & wanted]


def generate(
    events: Path, names: str, with_descriptions: bool, with_uncore: bool
) -> dict[str, str]:
    catalog = Catalog(events)
    pmus = chosen_pmus(catalog.pmus, names)
    search = SearchWords(catalog.file(events / "syntax" / "search.toml"))
    emitter = Emitter(catalog.shared, search, with_descriptions)
    for pmu in pmus:
        emitter.add_pmu(pmu, catalog.dialects.get(pmu.name))
    indexes = {pmu.name: index for index, pmu in enumerate(pmus)}
    units, unit_emitter = catalog.units(pmus) if with_uncore else [], UnitEmitter(emitter)
    for unit in units:
        unit_emitter.add(unit, [indexes[name] for name in unit.cpus if name in indexes])
    used = sorted({pmu.glossary for pmu in pmus})
    sources = [text for name in used for text in catalog.glossary(name).data_sources]
    work = work_rows(catalog.work, pmus, emitter.names)
    files = {
        "tables.c": emitter.tables(sources, [*unit_emitter.pools(), work]),
        "generated.h": emitter.header(pmus, catalog.field_names(), len(units)),
    }
    if "perf" in catalog.dialects:
        drop_in = Pfm4Emitter(catalog, with_descriptions)
        files["pfm4_tables.c"] = drop_in.source(pmus, units)
        files["pfm4_generated.h"] = drop_in.header()
    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m gen", description=__doc__)
    parser.add_argument("events", type=Path, help="the folder of tables")
    parser.add_argument("output", type=Path, help="the folder for the C files and headers")
    parser.add_argument("--pmus", default="all", help="names, separated by commas")
    parser.add_argument("--without-descriptions", action="store_true")
    parser.add_argument("--without-uncore", action="store_true")
    arguments = parser.parse_args()
    try:
        wanted = not arguments.without_descriptions, not arguments.without_uncore
        files = generate(arguments.events, arguments.pmus, *wanted)
    except TableError as error:
        print(error, file=sys.stderr)
        return 1
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (arguments.output / name).write_text(text, encoding="ascii")
    return 0


if __name__ == "__main__":
    sys.exit(main())
