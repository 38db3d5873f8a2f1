"""What follows for an entry from its neighbours: whether it joins them, or can turn into one."""

from __future__ import annotations

import re
from collections import defaultdict

from gen.definition import Definition
from gen.hardware import Hardware
from gen.source import Section

# Such a mask stands for all the others, even where it is a single bit.
SUMMARY = re.compile("ALL|ANY|ALL_BRANCHES.*", re.IGNORECASE)


def with_flag(definition: Definition, flag: str) -> Definition:
    return definition._replace(flags=definition.flags | {flag})


def mark_flags(masks: list[tuple[str, Definition]], hardware: Hardware) -> list[Definition]:
    """A mask is a union of flags if each of its bits is a mask too, with the same settings."""
    umask = hardware.umask_bits
    flags: dict[tuple[int, int], int] = defaultdict(int)
    for name, d in masks:
        is_bit = (d.select & umask).bit_count() == 1
        if is_bit and "hidden" not in d.flags and not SUMMARY.fullmatch(name):
            flags[d.select & ~umask, d.extra] |= d.select & umask
    return [
        with_flag(d, "union_of_flags")
        if d.select & umask and not d.select & umask & ~flags[d.select & ~umask, d.extra]
        else d
        for _, d in masks
    ]


def qualify(masks: list[Definition], row: Section, hardware: Hardware) -> list[Definition]:
    """A mask within `bits` narrows the others, which are flags. Alone it takes `default`."""
    row.allow(["bits", "default"])
    bits, default = (hardware.select.pack_one(row, key, "umask") for key in ("bits", "default"))
    rest = hardware.umask_bits & ~bits
    flagged = [with_flag(d, "union_of_flags") for d in masks]
    return [
        d._replace(closed=rest)
        if d.select & rest
        else d._replace(select=d.select | default, defaulted=default, choice="qualifier")
        for d in flagged
    ]


def mark_kin(entries: list[Definition], hardware: Hardware) -> list[Definition]:
    """Mark the entries for which the engine must look again after applying modifiers."""
    code = hardware.code_bits | hardware.umask_bits
    kin: dict[int, dict[tuple[object, ...], Definition]] = defaultdict(dict)
    for d in entries:
        kin[d.select & code][d.select, d.counters, d.details] = d

    def can_become(d: Definition, other: Definition) -> bool:
        adds_presets = other.select != d.select and not d.select & ~other.select
        # A listed filter also vouches for PEBS, where the PMU takes no others.
        return adds_presets and (
            (other.counters, other.details) != (d.counters, d.details)
            or "pebs_unfiltered" in hardware.rules
        )

    return [
        with_flag(d, "near_another")
        if hardware.config_bits and any(can_become(d, k) for k in kin[d.select & code].values())
        else d
        for d in entries
    ]
