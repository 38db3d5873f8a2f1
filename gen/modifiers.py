"""The modifiers and perf's terms: their spellings, and on each PMU their bits and ranges."""

from __future__ import annotations

from dataclasses import dataclass

from gen.layout import ALL_BITS, Layout
from gen.source import Section

TRAITS = ("term_only", "part_of_code", "takes_text", "for_linux", "unit_field")
IMPLIED = ("never", "perf", "field", "route")
LEVEL_COUNT = 5


@dataclass(frozen=True)
class Modifier:
    key: str
    names: tuple[str, ...]
    term: str
    letter: str
    glued: str
    least: int
    most: int
    traits: frozenset[str]
    in_config: bool
    implied: str

    @property
    def has_number(self) -> bool:
        """Whether a parsed event needs more than a bit for it."""
        return self.most > 1 and not self.traits & {"part_of_code", "takes_text"}


@dataclass(frozen=True)
class Setting:
    """A modifier on one PMU."""

    bits: int
    config1_bits: int
    least: int
    most: int
    # Of a unit's field.
    drops: int = 0
    sets: int = 0
    name: str = ""


def load_modifier(key: str, row: Section) -> Modifier:
    row.allow([*TRAITS, *"names term letter glued least most width in_config implied".split()])
    names = tuple(row.list_of("names", str))
    if row.flag("unit_field"):
        names = (key,)
    if not names:
        raise row.fault("names", "missing")
    return Modifier(
        key=key,
        names=names,
        term=row.text("term", default=names[0] if row.flag("term_only") else ""),
        letter=row.text("letter", "[A-Za-z]?", ""),
        glued=row.text("glued", "[a-z]*", ""),
        least=row.number("least", 64, 0),
        most=row.number("most", 64, (1 << row.number("width", 7, 1)) - 1),
        traits=frozenset(trait for trait in TRAITS if row.flag(trait)),
        in_config=row.flag("in_config"),
        implied=row.choice("implied", IMPLIED, "never"),
    )


def load_modifiers(file: Section) -> list[Modifier]:
    """In the order of enum modifier, which is that of their canonical spelling."""
    file.allow(["modifier"])
    table = file.table("modifier")
    modifiers = [load_modifier(key, table.table(key)) for key in table.keys()]
    if len(modifiers) > 63:
        raise file.fault("modifier", "takes at most 63 rows")
    return modifiers


def load_settings(
    pmu: Section, modifiers: list[Modifier], layouts: dict[str, Layout], route_terms: set[str]
) -> dict[str, Setting]:
    """Those that a PMU takes, by their first names."""
    select, config1 = layouts["select"], layouts.get("config1", Layout(Section([])))
    names = [modifier.names[0] for modifier in modifiers]
    fields, least = pmu.table("modifier_fields"), pmu.table("modifier_least")
    fields.allow(names)
    least.allow(names)
    listed = pmu.choices("modifiers", names)
    code_bits = {"event": select.bits("code"), "umask": select.bits("umask"), "config": ALL_BITS}
    settings = {}
    for name, modifier in zip(names, modifiers):
        bits = code_bits.get(name, 0)
        if name in listed and name in fields:
            bits = select.bits(fields.choice(name, select.fields))
        implied = {
            "never": False,
            "perf": True,
            "field": bits != 0,
            "route": name in route_terms,
        }
        if name in listed or (pmu.flag("perf") and implied[modifier.implied]):
            most = (1 << bits.bit_count()) - 1 if bits else modifier.most
            most = min(most, modifier.most) if modifier.has_number else most
            smallest = least.number(name, 64, modifier.least)
            settings[name] = Setting(bits, config1.bits(name), smallest, most)
    # A field that is no shared modifier takes the next spare one.
    spare = [name for name, modifier in zip(names, modifiers) if "unit_field" in modifier.traits]
    own = pmu.choices("own_modifiers", [*select.fields, *config1.fields])
    if len(own) > len(spare):
        raise pmu.fault("own_modifiers", "there are more than the engine has room for")
    for name, field in zip(spare, own):
        bits, config1_bits = select.bits(field), config1.bits(field)
        most = (1 << (bits | config1_bits).bit_count()) - 1
        settings[name] = Setting(bits, config1_bits, 0, most, name=field)
    return settings
