"""Check the tables of an events folder, and write them as C."""

import argparse
import gc
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from gen.background import in_background
from gen.catalog import Catalog
from gen.emit import Emitter
from gen.emit_pfm4 import Pfm4Emitter
from gen.emit_units import UnitEmitter
from gen.pmu import Pmu
from gen.search import SearchWords
from gen.source import TableError
from gen.units import Unit
from gen.work import work_rows

Files = dict[str, str]


def chosen_pmus(pmus: list[Pmu], names: str) -> list[Pmu]:
    """A model's name chooses all its variants."""
    if names == "all":
        return pmus
    wanted = {name.strip().lower() for name in names.split(",")}
    known = [(pmu, {pmu.name, pmu.model, *pmu.aliases}) for pmu in pmus]
    for name in sorted(wanted.difference(*(own for _, own in known))):
        raise TableError(f"--pmus: there is no PMU {name!r}")
    return [pmu for pmu, own in known if own & wanted]


def engine_files(
    catalog: Catalog, pmus: list[Pmu], units: list[Unit], with_descriptions: bool
) -> Files:
    search = SearchWords(catalog.file(catalog.folder / "syntax" / "search.toml"))
    emitter = Emitter(catalog.shared, search, with_descriptions)
    # Finding a PMU reads these names in turn, so they share a page.
    for name in (name for pmu in pmus for name in [pmu.name, *pmu.aliases]):
        emitter.names.add(name)
    for pmu in pmus:
        emitter.add_pmu(pmu, catalog.dialects.get(pmu.name))
    indexes = {pmu.name: index for index, pmu in enumerate(pmus)}
    unit_emitter = UnitEmitter(emitter)
    for unit in units:
        unit_emitter.add(unit, [indexes[name] for name in unit.cpus if name in indexes])
    used = sorted({pmu.glossary for pmu in pmus})
    sources = [text for name in used for text in catalog.glossary(name).data_sources]
    work = work_rows(catalog.work, pmus, emitter.names)
    return {
        "tables.c": emitter.tables(sources, [*unit_emitter.pools(), work]),
        "generated.h": emitter.header(pmus, catalog.field_names(), len(units)),
    }


def drop_in_files(
    catalog: Catalog, pmus: list[Pmu], units: list[Unit], with_descriptions: bool
) -> Files:
    emitter = Pfm4Emitter(catalog, with_descriptions)
    return {"pfm4_tables.c": emitter.source(pmus, units), "pfm4_generated.h": emitter.header()}


def generate(
    events: Path, names: str, with_descriptions: bool, with_uncore: bool, with_drop_in: bool
) -> Files:
    catalog = Catalog(events)
    # A build of fewer PMUs or units would not need all that is read ahead.
    with catalog.reading_ahead() if names == "all" and with_uncore else nullcontext():
        pmus = chosen_pmus(catalog.pmus, names)
        loaded = catalog, pmus, catalog.units(pmus) if with_uncore else [], with_descriptions
    if not with_drop_in or "perf" not in catalog.dialects:
        return engine_files(*loaded)
    # A fork has the loaded tables for nothing. Windows has none, but no drop-in either.
    with in_background(partial(drop_in_files, *loaded), "fork") as drop_in:
        return engine_files(*loaded) | drop_in()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m gen", description=__doc__)
    parser.add_argument("events", type=Path, help="the folder of tables")
    parser.add_argument("output", type=Path, help="the folder for the C files and headers")
    parser.add_argument("--pmus", default="all", help="names, separated by commas")
    parser.add_argument("--without-descriptions", action="store_true")
    parser.add_argument("--without-uncore", action="store_true")
    parser.add_argument("--without-drop-in", action="store_true", help="no files for libpfm.so.4")
    arguments = parser.parse_args()
    try:
        wanted = not arguments.without_descriptions, not arguments.without_uncore
        files = generate(arguments.events, arguments.pmus, *wanted, not arguments.without_drop_in)
    except TableError as error:
        print(error, file=sys.stderr)
        return 1
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (arguments.output / name).write_text(text, encoding="ascii")
    return 0


if __name__ == "__main__":
    # Nearly all objects live to the end, so collecting would take seconds and free nothing.
    gc.disable()
    status = main()
    gc.freeze()  # or Python would collect once more as it exits
    sys.exit(status)
