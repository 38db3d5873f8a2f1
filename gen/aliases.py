"""The names that a PMU takes beside its events': the portable ones, and perf's."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from gen.events import Event
from gen.hardware import Hardware
from gen.source import Section

# perf_event_attr's types, in the top byte of a name's number.
GENERIC, SOFTWARE, CACHE = 0, 1, 3
NO_NUMBER = 0xFFFFFFFF
NAME = r"[A-Za-z][A-Za-z0-9_-]{0,63}"


@dataclass(frozen=True)
class Alias:
    """It stands for the event text `meaning` or, where that is empty, for a code."""

    name: str
    meaning: str = ""
    config: tuple[int, int] = (0, 0)  # with SMT on, and off
    config1: int = 0
    scale: tuple[int, int] = (1, 1)
    number: int = NO_NUMBER
    traits: frozenset[str] = field(default_factory=frozenset)


class PerfNames:
    """events/syntax/perf.toml."""

    def __init__(self, file: Section) -> None:
        file.allow(["generic", "software", "tool", "synonyms", "topdown", "cache_words"])
        self.topdown = file.table("topdown").list_of("names", str)
        self.generic, self.synonyms = file.table("generic"), file.table("synonyms")
        # Each word of a cache name, with its part of the number.
        self.cache_words = {
            word: (place, value)
            for place, key in enumerate(("caches", "operations", "results"))
            for value, words in enumerate(file.table("cache_words").list_of(key, list))
            for word in words
        }
        software = file.table("software")
        kernel = [self.software(name, software.table(name)) for name in software.keys()]
        tools = [Alias(n, traits=frozenset({"perf", "tool"})) for n in file.table("tool").keys()]
        meanings = [*self.generic.keys(), *(alias.name for alias in kernel + tools)]
        for name in self.synonyms.keys():
            self.synonyms.choice(name, meanings)
        self.everywhere = self.with_synonyms(kernel + tools)

    @staticmethod
    def software(name: str, row: Section) -> Alias:
        row.allow(["config", "in_kernel"])
        config = row.number("config", 8)
        traits = {"perf", "software"} | ({"in_kernel"} if row.flag("in_kernel") else set())
        number = SOFTWARE << 24 | config
        return Alias(name, config=(config, config), number=number, traits=frozenset(traits))

    def with_synonyms(self, aliases: list[Alias]) -> list[Alias]:
        known = {alias.name: alias for alias in aliases}
        return aliases + [
            replace(known[meant], name=name, number=NO_NUMBER)
            for name in self.synonyms.keys()
            if (meant := self.synonyms.text(name)) in known and name not in known
        ]

    def generics_like_caches(self) -> list[str]:
        """These stay generic on a PMU that lacks them, since the cache event is another."""
        names = [*self.generic.keys(), *self.synonyms.keys()]
        return [name for name in names if set(name.split("-")) <= self.cache_words.keys()]

    def number_of(self, name: str) -> int:
        if name in self.generic:
            return GENERIC << 24 | self.generic.number(name, 8)
        words = re.fullmatch(r"(.+?)-(load|store|prefetch)(?:e?s|-(misses))", name)
        if not words or words[1] not in self.cache_words:
            return NO_NUMBER
        parts = (self.cache_words[word] for word in words.groups() if word)
        return CACHE << 24 | sum(value << 8 * place for place, value in parts)


def load_linux_name(name: str, row: Section) -> Alias:
    row.allow(["config", "config1", "scale", "smt_off", "needs_tsx", "if_listed"])
    row.table("smt_off").allow(["config", "scale"])
    both = row, row.table("smt_off") if "smt_off" in row else row
    on, off = (keys.number("config", 64) for keys in both)
    scale_on, scale_off = (keys.number("scale", 8, 1) for keys in both)
    if not scale_on or not scale_off:
        raise both[bool(scale_on)].fault("scale", "cannot be 0")
    traits = frozenset(["needs_tsx"] if row.flag("needs_tsx") else [])
    config1 = row.number("config1", 64, 0)
    return Alias(name, "", (on, off), config1, (scale_on, scale_off), traits=traits)


def load_portable(name: str, meaning: str) -> Alias:
    """One that means a raw code keeps it as a number too, so that decoding can name the code."""
    code = int(meaning[1:], 16) if re.fullmatch("r[0-9][0-9a-f]*", meaning) else 0
    return Alias(name, meaning, (code, code))


def load_aliases(
    portable: dict[str, str],
    linux: Section,
    perf: PerfNames,
    events: list[Event],
    hardware: Hardware,
) -> list[Alias]:
    """A name of the PMU's own table wins over Linux's."""
    aliases = {name: load_portable(name, meaning) for name, meaning in portable.items()}
    own = {event.name.lower() for event in events if not event.hidden}
    codes = {event.definition.select for event in events}
    unnamed = [rule for rule in hardware.code_rules if rule.listed]
    for name in linux.keys():
        if not re.fullmatch(NAME, name):
            raise linux.fault(name, f"does not match {NAME}")
        row = linux.table(name)
        alias = load_linux_name(name, row)
        config = alias.config[0]
        is_listed = config in codes or any(rule.covers(config) for rule in unnamed)
        is_new = name not in aliases and name.lower() not in own
        if is_new and (is_listed or not row.flag("if_listed")):
            aliases[name] = alias
    for place, name in enumerate(perf.topdown[: hardware.topdown.number("fields", 4, 0)]):
        config = hardware.topdown.number("first_code", 16) + 0x100 * place
        aliases[name] = Alias(name, config=(config, config))
    numbered = [replace(alias, number=perf.number_of(alias.name)) for alias in aliases.values()]
    # libpfm's names for the portable events are in upper case, and keep libpfm's modifiers.
    marked = [
        alias if alias.name.isupper() else replace(alias, traits=alias.traits | {"perf"})
        for alias in numbered
    ]
    # The portable names come first, as the API lists them.
    return sorted(perf.with_synonyms(marked), key=lambda alias: not alias.meaning)
