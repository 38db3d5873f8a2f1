"""One PMU: a model's file, with its families' under it and one of its variants over it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gen import hardware
from gen.aliases import PerfNames, load_aliases
from gen.cpus import load_cpus, load_processors
from gen.definition import Definer
from gen.events import Event, Variant, load_events
from gen.linux import Linux
from gen.listing import Listed
from gen.modifiers import Modifier
from gen.registers import NONE
from gen.routes import Placement, Route
from gen.source import Section
from gen.vocabulary import PARAMS

RAW_TYPE = 4
RAW_FOLDERS = ("cpu", "cpu_core")
PMU_NAME = r"[a-z0-9_-]+"
KEYS = """family extends title aliases linux_names source import imported glossary base without
    vendor cpus classic variant name tag keeps_indexes defaults masks event value_masks portable
    also qualifiers any_folder folder more_folders processors linux""".split()


@dataclass(frozen=True)
class Numbered:
    """The placements of an event that is given by its code."""

    code: int
    placements: tuple[Placement, ...]
    term: str


class Classic:
    """How the libpfm 3.10 API presents a PMU."""

    def __init__(self, section: Section, title: str, counter_width: int) -> None:
        section.allow("name type params counter_width revision default packed_codes".split())
        self.name = section.text("name", default=title)
        self.known = "name" in section
        self.type = section.number("type", 15, 0)
        self.params = section.choice("params", PARAMS, "none")
        self.counter_width = section.number("counter_width", 7, counter_width)
        self.revision = section.text("revision", default="")
        self.default = section.flag("default")
        self.packed_codes = section.flag("packed_codes")


@dataclass
class Shared:
    """What all PMUs draw on."""

    modifiers: list[Modifier]
    perf: PerfNames
    linux: dict[str, Section]  # by PMU


class Pmu:
    def __init__(
        self, model: str, section: Section, listing: dict[str, Listed], shared: Shared
    ) -> None:
        section.allow([*KEYS, *hardware.KEYS])
        self.model = model
        self.section = section
        self.name = section.text("name", PMU_NAME, model)
        self.title = section.text("title")
        self.aliases = section.list_of("aliases", str)
        for alias in self.aliases:
            if not re.fullmatch(PMU_NAME, alias):
                raise section.fault("aliases", f"{alias!r} does not match {PMU_NAME}")
        self.linux_names = section.list_of("linux_names", str)
        self.any_folder = section.text("any_folder", default="")
        self.folder = section.text("folder", default="".join(self.linux_names[:1]))
        self.folders = self.linux_names + section.list_of("more_folders", str)
        version = section.table("imported").text("version", default="")
        self.source = ", ".join(filter(None, [section.text("source"), version]))
        self.glossary = section.text("glossary", PMU_NAME)
        self.hardware = hardware.Hardware(section, shared.modifiers)
        self.classic = Classic(section.table("classic"), self.title, self.hardware.counter_width)
        self.cpus = load_cpus(section)
        self.processors = load_processors(section.table("processors"), self.cpus)
        variant = Variant(
            tag=section.text("tag", default=""),
            tags=[row.text("tag") for row in section.rows("variant")],
            keeps_indexes=section.flag("keeps_indexes"),
        )
        definer = Definer(self.hardware, self.classic.packed_codes)
        self.events = load_events(listing, section, definer, variant)
        self.kept_events: list[Event] = []  # with a supplement: the events without it
        self.portable = self.load_portable()
        self.numbered = [row for r in self.hardware.routes.values() for row in self.number(r)]
        alternatives = self.hardware.wiring.alternatives if self.hardware.wiring else {}
        self.numbered += [Numbered(code, own, "none") for code, own in alternatives.items()]
        has_driver = "linux" in section and self.linux_names
        row = shared.linux.get(self.name, section.table("linux") if has_driver else None)
        self.linux = Linux(row, self.hardware) if row else None
        names = self.linux.names if self.linux else Section([])
        self.names = load_aliases(self.portable, names, shared.perf, self.events, self.hardware)

    def find(self, name: str) -> Event | None:
        return next((e for e in self.events if e.name == name and not e.hidden), None)

    def load_portable(self) -> dict[str, str]:
        """Portable names, and the further names that the family gives them."""
        table, also = self.section.table("portable"), self.section.table("also")
        portable = {name: table.text(name) for name in table.keys()}
        for name, meaning in portable.items():
            event_name, *masks = meaning.split(":")
            event = self.find(event_name)
            known = {mask.name for mask in event.masks if not mask.hidden} if event else set()
            if not (event or re.fullmatch("r[0-9a-f]+", meaning)) or set(masks) - known:
                raise table.fault(name, f"there is no event {meaning}")
        for name in also.keys():
            if also.text(name) in portable and not self.find(name):
                portable[name] = portable[also.text(name)]
        return portable

    def number(self, route: Route) -> list[Numbered]:
        """A code prefers its own MSR. It may move to another that takes its value."""
        pmcs = {p.pmc for p in route.placements if p.claim == "shared"}
        users = [
            mask.definition
            for event in self.events
            for mask in event.masks
            if any(p.claim == "shared" and p.pmc in pmcs for p in mask.definition.placements)
        ]
        choices = {code: route.placements for code in route.codes}
        for own in route.placements:
            if own.code:
                choices[own.code] = (own, *(p for p in route.placements if p != own))
        if users and all("taken_alone" in user.flags for user in users):
            alone = self.hardware.taken_alone
            choices = {code: alone(own, route.load_latency) for code, own in choices.items()}
        return [Numbered(code, own, route.term) for code, own in choices.items()]

    @property
    def perf_type(self) -> int:
        """Linux gives PERF_TYPE_RAW to a lone core PMU and to a hybrid's P-cores."""
        return RAW_TYPE if self.folder in ("", *RAW_FOLDERS) else NONE
