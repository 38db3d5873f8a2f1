"""Turns the keys of an event, or of an event with one mask, into what the engine needs."""

from __future__ import annotations

from typing import NamedTuple

from gen.hardware import Hardware
from gen.layout import Layout
from gen.routes import Placement, reach
from gen.source import Section, members

# Keys that are flags of the same name, by engine.
FLAGS: dict[str, list[str]] = {
    "intel": """deprecated part uncore load_latency open_latency
        precise_store wants_pebs taken_alone fixed_if_present""".split(),
    "netburst": ["replay"],
    "amd": ["deprecated", "ibs"],
    "itanium": """branch_trace cancel retired tagged prefetch fetch_or_prefetch
        needs_channel_1_idle""".split(),
    "arm": [],
    "wired": "unfiltered user_only own_counter by_firmware".split(),
}
OTHER_KEYS: dict[str, list[str]] = {
    "intel": ["extra", "pebs", "pebs_counters", "pdist", "cpuid_bit"],
    "netburst": ["early_counters"],
    "amd": ["span_groups", "span_counters"],
    "itanium": """max_increment filters ear ear_mode ear_umask channel thread_type
        firmware""".split(),
    "arm": [],
    "wired": ["generic"],
}
COMMON_KEYS = """counters route via classic_code fills alone choice gives wants refused
    linux_refused errata""".split()
# An entry with no other flags and no modifier is resolved by its row alone.
PASSIVE_FLAGS = set(
    """deprecated in_set wants_pebs taken_alone filter_opcode filter_code_range filter_data_range
    branch_trace cancel retired tagged prefetch fetch_or_prefetch needs_channel_1_idle iear dear
    leaky alone wanting with_extra""".split()
)
EAR_MODES = ("cache", "tlb", "alat")
THREAD_TYPES = ("active", "floating", "causal", "self_floating")
FIRMWARE_EVENTS = ("cycles", "instructions")

Details = tuple[tuple[str, int | tuple[int, ...]], ...]


class Definition(NamedTuple):
    """A tuple, since tens of thousands are made, copied and hashed."""

    select: int
    extra: int
    counters: int
    flags: frozenset[str]
    code: int
    details: Details  # members of the union in struct resolved
    placements: tuple[Placement, ...] = ()
    cpuid_mask: int = 0
    defaulted: int = 0
    closed: int = 0
    choice: str = ""
    gives: int = 0
    wants: int = 0
    refusal: str = ""
    linux_refusal: str = ""
    errata: str = ""
    scale: tuple[float, str] = (1, "")  # what one of perf's counts is worth, and in what


class Definer:
    """Makes the definitions of one PMU."""

    def __init__(self, hardware: Hardware, packed_codes: bool) -> None:
        self.hardware = hardware
        self.packed_codes = packed_codes
        self.markers = list(hardware.markers)
        engine = hardware.engine
        keys = {*COMMON_KEYS, *FLAGS[engine], *OTHER_KEYS[engine]}
        keys |= set(hardware.extra.fields if hardware.extra else [])
        self.allowed = {layout: keys | set(layout.fields) for layout in hardware.layouts.values()}

    def layout(self, keys: Section) -> tuple[Layout, int]:
        """The layout of the event's control register, and the bits always set in it."""
        hardware = self.hardware
        if not keys.flag("ibs"):
            return hardware.select, 0
        counter = members(keys.bit_set("counters", hardware.others, None))[0]
        control = hardware.pmcs[hardware.pmds[counter].control]
        if not control.layout:
            raise keys.fault("ibs", "the unit's register has no layout")
        return control.layout, control.constant

    def placements(self, keys: Section) -> tuple[Placement, ...]:
        placements: tuple[Placement, ...] = ()
        if "route" in keys:
            placements = self.hardware.routes[keys.choice("route", self.hardware.routes)].placements
        if "via" in keys:
            placements = tuple(p for p in placements if p.pmc == keys.number("via", 6))
            if not placements:
                raise keys.fault("via", "the event's route has no such PMC")
        if keys.flag("taken_alone"):
            return self.hardware.taken_alone(placements, keys.flag("load_latency"))
        return placements

    def classic_code(self, keys: Section, own: Section, select: int, is_mask: bool) -> int:
        if "classic_code" in own:
            return own.number("classic_code", 32)
        if not self.packed_codes or (is_mask and "vendor_masks" in self.hardware.rules):
            return own.number("umask", 16, 0) if is_mask else keys.number("code", 64) & 0xFFFFFFFF
        if not is_mask:
            return select & 0xFFFFFFFF
        return own.number("extra", 32) if own.flag("part") else self.hardware.select.pack(own) >> 8

    def intel_details(self, keys: Section, counters: int) -> Details:
        hardware = self.hardware
        able = hardware.pebs_counters
        precise = keys.bit_set("pebs_counters", able, able & counters) if keys.flag("pebs") else 0
        distributed = keys.bit_set("pdist", hardware.counters, 0 if hardware.has_pdist else precise)
        distributed &= precise & hardware.pdist_counters
        return ("intel.precise", precise), ("intel.distributed", distributed)

    def amd_details(self, keys: Section, flags: set[str]) -> Details:
        if "span_groups" not in keys:
            return ()
        flags.add("span_limited")
        return (
            ("amd.span_counters", keys.bit_set("span_counters", self.hardware.counters, None)),
            ("amd.span_groups", tuple(keys.numbers("span_groups", 8, 4))),
        )

    def itanium_details(self, keys: Section, flags: set[str]) -> Details:
        filters = keys.choices("filters", ("opcode", "code_range", "data_range"))
        flags.update(f"filter_{name}" for name in filters)
        if "ear" in keys:
            flags.add("iear" if keys.choice("ear", ("instruction", "data")) != "data" else "dear")
        if "firmware" in keys:
            flags.add("firmware")
        route = self.hardware.routes.get(keys.text("route", default=""))
        if route:
            flags.add("in_set")
        details = {
            "umask": keys.number("ear_umask" if "ear" in keys else "umask", 8, 0),
            "max_increment": keys.number("max_increment", 8, 0),
            "channel": keys.number("channel", 2, 0),
            "ear_mode": EAR_MODES.index(keys.choice("ear_mode", EAR_MODES, "cache")),
            "thread_type": THREAD_TYPES.index(keys.choice("thread_type", THREAD_TYPES, "active")),
            "group": route.group if route else 0,
            "set": keys.number("set", 5, 0),
            "firmware": FIRMWARE_EVENTS.index(keys.choice("firmware", FIRMWARE_EVENTS, "cycles")),
        }
        return tuple((f"itanium.{name}", value) for name, value in details.items())

    def details(self, keys: Section, counters: int, flags: set[str]) -> Details:
        if self.hardware.engine == "intel":
            return self.intel_details(keys, counters)
        if self.hardware.engine == "itanium":
            return self.itanium_details(keys, flags)
        if "generic" in keys:
            flags.add("generic")
            return (("wired.generic", keys.number("generic", 8) - 1),)
        if self.hardware.engine == "netburst":
            return (("netburst.early_counters", keys.bit_set("early_counters", counters)),)
        return self.amd_details(keys, flags)

    def define(self, event: Section, mask: Section | None, marks: set[str]) -> Definition:
        """A mask's keys replace its event's, but select fields other than the code are ORed."""
        hardware = self.hardware
        keys = event.under(mask) if mask else event
        layout, select = self.layout(keys)
        keys.allow(self.allowed[layout])
        if "code" in layout.fields and "code" not in keys:
            raise keys.fault("code", "missing")
        select |= layout.pack(keys)
        if mask:
            select |= layout.pack(event) & ~layout.bits("code")
        flags = set(filter(keys.flag, FLAGS[hardware.engine]))
        placements = self.placements(keys)
        counters = keys.bit_set("counters", hardware.counters, hardware.general_max)
        counters &= reach(placements)
        rules = [rule for rule in hardware.code_rules if rule.listed_too and rule.covers(select)]
        if not counters & hardware.general_max:
            rules = []
        for rule in rules:
            counters &= rule.counters
            flags |= rule.flags
        if flags & {"own_counter", "by_firmware"}:
            counters = 0
        elif not counters:
            raise keys.fault("counters", "no counter is left for the event")
        code = self.classic_code(keys, mask or event, select, mask is not None)
        if pseudo := hardware.pseudo_code(counters):
            # Its general code may count another clock, so perf must get the counter's own.
            select = select & ~(hardware.code_bits | hardware.umask_bits) | pseudo
        details = self.details(keys, counters, flags)
        extra = hardware.extra.pack(keys) if hardware.extra else keys.number("extra", 64, 0)
        for placement in placements:
            if invalid := extra & ~placement.valid:
                raise keys.fault("extra", f"PMC {placement.pmc} lacks {invalid:#x}")
        gaps = [hardware.gaps[name] for name in keys.choices("fills", hardware.gaps)]
        defaulted = sum(default for field, default in gaps if not select & field)
        wants = keys.choice_bits("wants", self.markers)
        derived = {
            "unsupported": "refused" in keys,
            "alone": keys.flag("alone"),
            "wanting": wants != 0,
            "with_extra": any(placement.claim == "shared" for placement in placements),
        }
        flags |= {name for name, holds in derived.items() if holds} | marks
        if derived["with_extra"] and not extra and not flags & {"load_latency", "part"}:
            flags.add("valueless")
        if not flags <= PASSIVE_FLAGS or hardware.wiring or "unfiltered" in hardware.rules:
            flags.add("ruled")
        if "twins_by_encoding" in hardware.rules:
            counters |= hardware.twin_counters(select | defaulted)
        linux_refusal = next((rule.linux_refusal for rule in rules if rule.linux_refusal), "")
        return Definition(
            select=select | defaulted,
            defaulted=defaulted,
            closed=sum(field for field, _ in gaps if select & field),
            choice=keys.text("choice", default=""),
            gives=keys.choice_bits("gives", self.markers),
            wants=wants,
            refusal=keys.text("refused", default=""),
            linux_refusal=keys.text("linux_refused", default=linux_refusal),
            errata=keys.text("errata", default=""),
            extra=extra,
            counters=counters,
            flags=frozenset(flags),
            code=code,
            placements=placements,
            cpuid_mask=1 << keys.number("cpuid_bit", 3) if "cpuid_bit" in keys else 0,
            details=details,
        )
