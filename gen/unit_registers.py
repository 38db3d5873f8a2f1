"""Where the registers of a unit outside the cores are, in each of its boxes."""

from __future__ import annotations

from gen.registers import NONE
from gen.source import Section

SPACES = ("msr", "pci", "mmio")
BOX_KEYS = ["box_stride", "box_offsets"]


def load_addresses(table: Section, key: str, count: int) -> list[int]:
    """One for each register; or none at all, where firmware chooses them."""
    addresses = table.numbers(key, 32, 32)
    if key in table and len(addresses) != count:
        raise table.fault(key, f"takes one address for each of the {count} registers")
    return addresses or [NONE] * count


def load_offsets(table: Section, boxes: int, addresses: list[int]) -> list[int]:
    """What each box adds to these addresses; empty if all boxes have the same."""
    key, offsets = "box_offsets", table.list_of("box_offsets", int)
    if "box_stride" in table:
        if key in table:
            raise table.fault(key, "cannot stand beside box_stride")
        key, offsets = "box_stride", [box * table.number("box_stride", 16) for box in range(boxes)]
    if key in table and (len(offsets) != boxes or offsets[0]):
        raise table.fault(key, f"takes one for each of the {boxes} boxes, starting with 0")
    known = [address for address in addresses if address != NONE]
    for offset in offsets:
        if abs(offset) >= 1 << 31 or any(not 0 <= at + offset < NONE for at in known):
            raise table.fault(key, f"{offset:#x} moves a register out of the address space")
    return offsets


class UnitRegisters:
    def __init__(self, unit: Section, general: int, filters: int, boxes: int) -> None:
        table, fixed, own = unit.table("registers"), unit.table("fixed"), unit.table("own_boxes")
        table.allow(["control", "counter", "filter", *BOX_KEYS])
        fixed.allow(["control", "counter", "width"])
        own.allow(map(str, range(general)))
        self.controls = load_addresses(table, "control", general)
        self.counters = load_addresses(table, "counter", general)
        self.filters = load_addresses(table, "filter", filters)
        self.fixed_control = fixed.number("control", 32, NONE)
        self.fixed_counter = fixed.number("counter", 32, NONE)
        self.global_enables = unit.numbers("global_enable", 32, 2)
        every = [*self.controls, *self.counters, *self.filters]
        every += [self.fixed_control, self.fixed_counter]
        has_space = "space" in unit or any(address != NONE for address in every)
        self.space = unit.choice("space", SPACES) if has_space else "none"
        self.offsets = load_offsets(table, boxes, every)
        self.own_offsets = []  # by counter
        for number, address in enumerate(self.counters):
            keys = own.table(str(number))
            keys.allow(BOX_KEYS)
            self.own_offsets.append(load_offsets(keys, boxes, [address]))
