"""Rewrite the imported part of a vendor's tables from the vendor's JSON files."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Callable

from gen.catalog import Catalog
from gen.hardware import Hardware
from gen.importers import amd, arm, intel, intel_old, libpfm4, linux, lists, uncore, writer
from gen.importers.corrections import correct
from gen.importers.rows import Keys
from gen.source import Section, TableError, format_bits

READERS = {"intel": intel.read, "intel-old": intel_old.read, "amd": amd.read, "arm": arm.read}
READERS |= {"lists": lists.read}
WHOLE_FOLDERS = {"linux": "Linux's drivers", "uncore": "uncore units", "libpfm4": "libpfm4's names"}
MARKER = "# Below this line, python3 -m gen.importers writes everything.\n"


def header_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig").partition(MARKER)[0].rstrip() + "\n\n"


def import_tables(catalog: Catalog, vendor: str, root: Path, wanted: list[str]) -> dict[str, str]:
    """The new text of each table. A table follows its base, which it is written against."""
    headers = {model: Section.parse(header_of(path), path) for model, path in catalog.paths.items()}
    models = [
        model
        for model, header in headers.items()
        if "import" in header
        and catalog.with_family(header).table("import").text("vendor") == vendor
    ]
    for model in sorted(set(wanted) - set(models)):
        raise TableError(f"{model}: no such table is imported from {vendor}")
    texts = {}
    for model in sorted(models, key=lambda model: "base" in headers[model]):
        header, path = headers[model], catalog.paths[model]
        if wanted and model not in wanted and header.values.get("base") not in wanted:
            continue
        section = catalog.with_family(header)
        hardware = Hardware(section, catalog.modifiers)
        try:
            imported = READERS[vendor](root, section, hardware)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise TableError(f"{root}: not {vendor}'s data for {model}: {error!r}") from None
        corrections = catalog.folder / "corrections" / f"{vendor}.toml"
        if corrections.exists():
            correct(imported, model, catalog.file(corrections))
        defaults, base = section.table("defaults").values, catalog.base_listing(header)
        body = writer.write(imported, defaults, base, hardware.request_bits)
        texts[model] = f"{header_of(path)}{MARKER}\n{body}"
        catalog.files[path] = Section.parse(texts[model], path)
    return texts


def import_folder(catalog: Catalog, folder: str, source: Path) -> dict[Path, str]:
    """The new text of each file of a folder that one list fills whole."""
    readers: dict[str, Callable[[Path], dict[str, str]]] = {
        "linux": linux.read,
        "uncore": uncore.read,
        "libpfm4": partial(libpfm4.read, catalog=catalog),
    }
    read, what = readers[folder], WHOLE_FOLDERS[folder]
    try:
        texts = {catalog.folder / folder / name: text for name, text in read(source).items()}
    except (AttributeError, IndexError, KeyError, OSError, TypeError, ValueError) as error:
        raise TableError(f"{source}: not the list of {what}: {error!r}") from None
    catalog.files |= {path: Section.parse(text, path) for path, text in texts.items()}
    return texts


def import_supplements(catalog: Catalog, root: Path, models: list[str]) -> dict[Path, str]:
    """The new text of the supplements to these models' PMUs."""
    pmus = [pmu for model in models for pmu in catalog.load_without_supplements(model)]
    headers = {
        pmu: Section.parse(header_of(path), path)
        for pmu in pmus
        if (path := catalog.supplements.get(pmu.name))
    }
    texts = {}
    for pmu in sorted(headers, key=lambda pmu: "base" in headers[pmu]):
        header, path = headers[pmu], catalog.supplements[pmu.name]
        try:
            imported = intel_old.read_supplement(root, header.table("import"), pmu)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise TableError(f"{root}: not Intel's data for {pmu.name}: {error!r}") from None
        defaults: Keys = {"counters": format_bits(pmu.hardware.general_max)}
        base = catalog.supplement_base(header)
        body = writer.write(imported, defaults, base, pmu.hardware.request_bits)
        texts[path] = f"{header_of(path)}{MARKER}\n{body}"
        catalog.files[path] = Section.parse(texts[path], path)
    return texts


def supplemented_models(catalog: Catalog) -> list[str]:
    """Those of which some variant has a supplement."""
    models = []
    for model, path in catalog.paths.items():
        header = Section.parse(header_of(path), path)
        names = {row.text("name", default=model) for row in header.rows("variant") or [header]}
        if names & catalog.supplements.keys():
            models.append(model)
    return models


def import_all(
    catalog: Catalog, vendor: str, root: Path, wanted: list[str]
) -> tuple[list[str], dict[Path, str]]:
    """The models that the vendor's files bear on, and the new text of each file."""
    if vendor in WHOLE_FOLDERS and wanted:
        raise TableError("these tables are imported for all models at once; name none")
    if vendor in ("uncore", "libpfm4"):
        return [], import_folder(catalog, vendor, root)
    if vendor == "linux":
        texts = import_folder(catalog, vendor, root)
        catalog.linux_paths |= texts.keys()
        return list(catalog.paths), texts
    kept = supplemented_models(catalog) if vendor == "intel-old" else []
    kept = [model for model in kept if model in wanted or not wanted]
    others = [model for model in wanted if model not in kept]
    tables = import_tables(catalog, vendor, root, others) if others or not wanted else {}
    texts = {catalog.paths[model]: text for model, text in tables.items()}
    return [*tables, *kept], texts | import_supplements(catalog, root, kept)


def check_dialects(catalog: Catalog, paths: set[Path]) -> list[tuple[str, str]]:
    """Load libpfm4's names from these files. Returns each glossary with a name that it lacks."""
    catalog.dialect_paths = paths
    missing = {("perf", name) for name in catalog.load_dialect("perf", None)}
    for pmu in (pmu for model in catalog.paths for pmu in catalog.load_model(model)):
        catalog.describe(pmu)
        missing |= {(pmu.glossary, name) for name in catalog.load_dialect(pmu.name, pmu)}
    for unit in (unit for path in catalog.unit_paths for unit in catalog.load_units(path)):
        catalog.describe_unit(unit)
        missing |= {("uncore", name) for name in catalog.load_dialect(unit.name, unit)}
    return sorted(missing)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m gen.importers", description=__doc__)
    parser.add_argument("vendor", choices=[*READERS, *WHOLE_FOLDERS])
    parser.add_argument("root", type=Path, help="the folder of import.files, or else the JSON")
    parser.add_argument("models", nargs="*", help="default: all of the vendor's")
    parser.add_argument("--events", type=Path, default=Path("events"), help="default: events")
    arguments = parser.parse_args()
    try:
        catalog = Catalog(arguments.events)
        models, texts = import_all(catalog, arguments.vendor, arguments.root, arguments.models)
        # Loading checks every table before any is written.
        pmus = [pmu for model in models for pmu in catalog.load_model(model)]
        if arguments.vendor == "linux":
            catalog.check_linux_pmus(pmus)
        missing = sorted({(pmu.glossary, name) for pmu in pmus for name in catalog.describe(pmu)})
        for path in texts if arguments.vendor == "uncore" else []:
            units = catalog.load_units(path)
            missing += [("uncore", name) for unit in units for name in catalog.describe_unit(unit)]
        if arguments.vendor == "libpfm4":
            missing = check_dialects(catalog, set(texts))
    except TableError as error:
        print(error, file=sys.stderr)
        return 1
    for path, text in texts.items():
        if not path.exists() or path.read_text(encoding="utf-8-sig") != text:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
            print(f"updated {path}")
    for glossary, name in missing:
        print(f"needs a description in the glossary {glossary}: {name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
