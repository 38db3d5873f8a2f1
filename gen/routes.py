"""Placement patterns: the registers and further counters that an event takes with its counter."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gen.layout import ALL_BITS, Layout
from gen.source import Section

ALL_COUNTERS = 0xFFFFFFFF
MAX_ROUTES = 4
TERMS = ("none", "offcore_rsp", "frontend", "snoop_rsp", "ldlat")
CLAIMS = ("none", "exclusive", "shared", "selects", "needs")


@dataclass(frozen=True)
class Route:
    counters: int = ALL_COUNTERS
    blocks: int = 0
    code: int = 0
    pmc: int = 0
    claim: str = "none"
    compared: int = ALL_BITS
    valid: int = ALL_BITS


@dataclass(frozen=True)
class Pattern:
    routes: tuple[Route, ...]
    codes: tuple[int, ...]
    term: str
    group: int

    @property
    def load_latency(self) -> bool:
        return self.term == "ldlat"


def load_route(via: Section, claim: str, pmcs: int, extra: Layout | None) -> Route:
    via.allow(["counters", "blocks", "code", "pmc", "claim", "compare", "valid"])
    route = Route(
        counters=via.bit_set("counters", ALL_COUNTERS, ALL_COUNTERS),
        blocks=via.bit_set("blocks", ALL_COUNTERS),
        code=via.number("code", 16, 0),
        claim=via.choice("claim", CLAIMS, claim),
        valid=via.bit_set("valid", ALL_BITS, ALL_BITS),
    )
    if route.blocks and route.claim == "exclusive":
        raise via.fault("blocks", "an exclusive claim cannot block counters too")
    if route.claim != "none":
        route = replace(route, pmc=via.number("pmc", 6))
        if not pmcs >> route.pmc & 1:
            raise via.fault("pmc", f"there is no PMC {route.pmc}")
    if extra and "compare" in via:
        route = replace(route, compared=sum(map(extra.bits, via.choices("compare", extra.fields))))
    return route


def load_patterns(section: Section, pmcs: int, extra: Layout | None) -> dict[str, Pattern]:
    patterns = {}
    for name in section.keys():
        table = section.table(name)
        table.allow(["claim", "via", "codes", "term", "group"])
        claim = table.choice("claim", CLAIMS, "none")
        routes = tuple(load_route(via, claim, pmcs, extra) for via in table.rows("via"))
        if not 1 <= len(routes) <= MAX_ROUTES:
            raise table.fault("via", f"takes 1 to {MAX_ROUTES} routes")
        patterns[name] = Pattern(
            routes=routes,
            codes=tuple(table.numbers("codes", 16, 16)),
            term=table.choice("term", TERMS, "none"),
            group=table.number("group", 2, 0),
        )
    return patterns


def taken_alone(routes: tuple[Route, ...], general: int) -> tuple[Route, ...]:
    """The same routes for an event that keeps all others off the general counters."""
    return tuple(replace(route, blocks=general) for route in routes or (Route(),))
