"""Descriptions of events and masks. events/glossary/README.md has the format."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Callable

from gen.source import Section, TableError, table_files

SENTENCE = r"[!-~][ -~]*"
MAX_LENGTH = 255

Description = tuple[str, str]


@dataclass
class Text:
    words: str
    section: Section
    key: str
    used: bool = False


@dataclass
class Texts:
    """The texts of an event, or the offcore parts, by kind and lower-case name."""

    general: dict[tuple[str, str], Text] = field(default_factory=dict)
    by_model: dict[str, dict[tuple[str, str], Text]] = field(default_factory=dict)
    included: list[dict[str, Text]] = field(default_factory=list)

    def find(self, model: str, kind: str, name: str = "") -> Text | None:
        key = (kind, name.lower())
        found = self.by_model.get(model, {}).get(key) or self.general.get(key)
        for group in self.included if name else []:
            found = found or group.get(name.lower())
        return found


def use(text: Text) -> str:
    text.used = True
    return text.words


def add_texts(texts: dict[tuple[str, str], Text], more: dict[tuple[str, str], Text]) -> None:
    for key, text in more.items():
        if texts.setdefault(key, text) is not text:
            raise text.section.fault(text.key, "described twice")


class Glossary:
    def __init__(self, folder: Path, name: str, load: Callable[[Path], Section]) -> None:
        self.name = name
        # Each mask asks for its event again.
        self.find_event = cache(self.search_event)
        self.texts: list[Text] = []
        self.events: dict[str, Texts] = {}
        self.offcore = Texts()
        self.data_sources: list[str] = []
        files = [load(path) for path in sorted(table_files(folder, f"{name}.*toml"))]
        if not files:
            raise TableError(f"{folder}: there is no glossary {name}")
        masks = Section([layer for file in files for layer in file.layers]).table("masks")
        self.groups = {group: self.read_group(masks.table(group)) for group in masks.keys()}
        for file in files:
            self.read_file(file)

    def read_text(self, section: Section, key: str) -> Text:
        self.texts.append(Text(section.text(key, SENTENCE), section, key))
        return self.texts[-1]

    def read_group(self, section: Section) -> dict[str, Text]:
        return {key.lower(): self.read_text(section, key) for key in section.keys()}

    def read_kinds(self, section: Section, kinds: list[str]) -> dict[tuple[str, str], Text]:
        texts = {("about", ""): self.read_text(section, "about")} if "about" in section else {}
        for kind in kinds:
            for name, text in self.read_group(section.table(kind)).items():
                texts[kind, name] = text
        return texts

    def read_entry(self, section: Section, kinds: list[str], texts: Texts) -> None:
        section.allow(["about", "include", "except", *kinds])
        add_texts(texts.general, self.read_kinds(section, kinds))
        texts.included += [self.groups[name] for name in section.choices("include", self.groups)]
        for exception in section.rows("except"):
            exception.allow(["about", "pmus", *kinds])
            differing = self.read_kinds(exception, kinds)
            for model in exception.list_of("pmus", str):
                texts.by_model.setdefault(model, {}).update(differing)

    def read_file(self, file: Section) -> None:
        file.allow(["event", "masks", "offcore", "data_sources"])
        self.data_sources += file.list_of("data_sources", str)
        self.read_entry(file.table("offcore"), ["request", "response"], self.offcore)
        events = file.table("event")
        for name in events.keys():
            # An entry with no `about` adds masks to another file's.
            texts = self.events.setdefault(name.lower(), Texts())
            self.read_entry(events.table(name), ["mask", "variant"], texts)

    def search_event(self, model: str, name: str) -> tuple[Texts, Description] | None:
        """The entry that describes a name, as a whole or as STEM_VARIANT."""
        cuts = [len(name), *(i for i in reversed(range(len(name))) if name[i] == "_")]
        for cut in cuts:
            entry = self.events.get(name[:cut].lower())
            if not entry or not (about := entry.find(model, "about")):
                continue
            if cut == len(name):
                return entry, (use(about), "")
            if variant := entry.find(model, "variant", name[cut + 1 :]):
                return entry, (use(about).removesuffix(".") + ": ", use(variant) + ".")
        return None

    def find_offcore(self, model: str, mask: str) -> Description | None:
        kind, is_part, name = mask.partition("=")
        if is_part:
            if not (part := self.offcore.find(model, kind, name)):
                return None
            if kind == "request":
                return use(part) + " ", "(name a response too)."
            return "Requests ", use(part) + "."
        request_name, _, response_name = mask.partition(".")
        request = self.offcore.find(model, "request", request_name)
        response = self.offcore.find(model, "response", response_name)
        return (use(request) + " ", use(response) + ".") if request and response else None

    def describe(self, model: str, event: str, mask: str | None = None) -> Description | None:
        if not (found := self.find_event(model, event)):
            return None
        entry, description = found
        if mask is None:
            return description
        # As in event strings, a dotted mask is the same as its spelling with underscores.
        own = entry.find(model, "mask", mask) or entry.find(model, "mask", mask.replace(".", "_"))
        return (use(own), "") if own else self.find_offcore(model, mask)

    def compose(self, model: str, name: str) -> Description | None:
        """Of EVENT or EVENT.MASK, where a mask's text is a phrase that follows its event's."""
        event, _, mask = name.partition(".")
        about = self.describe(model, event)
        if not about or not mask:
            return about
        phrase = self.describe(model, event, mask)
        head = "".join(about).removesuffix(".") + (", " if about[1] else ": ")
        return (head, phrase[0] + ".") if phrase else None

    def check_all_used(self) -> None:
        for text in self.texts:
            if not text.used:
                raise text.section.fault(text.key, "no PMU uses this description")
