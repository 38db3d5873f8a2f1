"""The named fields of a register."""

from __future__ import annotations

from gen.source import Section, members

ALL_BITS = (1 << 64) - 1


def deposit(value: int, field: int) -> int:
    """Spread a value over a field, whose bits need not be adjacent."""
    lowest = field & -field
    if not field & (field + lowest):
        return value * lowest
    return sum(1 << bit for place, bit in enumerate(members(field)) if value >> place & 1)


def extract(register: int, field: int) -> int:
    return sum((register >> bit & 1) << place for place, bit in enumerate(members(field)))


class Layout:
    def __init__(self, section: Section) -> None:
        self.fields = {name: section.bit_set(name, ALL_BITS) for name in section.keys()}

    def bits(self, name: str) -> int:
        return self.fields.get(name, 0)

    def pack_one(self, section: Section, key: str, name: str) -> int:
        field = self.fields[name]
        if field.bit_count() == 1 and type(section.values[key]) is bool:
            return field if section.flag(key) else 0
        return deposit(section.number(key, field.bit_count()), field)

    def pack(self, section: Section) -> int:
        """The register value of those of a section's keys that are fields."""
        value = 0
        for name in section.values:
            if name in self.fields:
                value |= self.pack_one(section, name, name)
        return value

    def pack_all(self, section: Section) -> int:
        """The same for a section that has no other keys."""
        section.allow(self.fields)
        return self.pack(section)


def load_layouts(section: Section) -> dict[str, Layout]:
    return {name: Layout(section.table(name)) for name in section.keys()}
