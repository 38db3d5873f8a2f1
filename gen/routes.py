"""Routes: the lists of placements from which an event takes one, along with its counter."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from gen.layout import ALL_BITS, Layout
from gen.source import Section, members
from gen.vocabulary import LIMITS

ALL_COUNTERS = 0xFFFFFFFF
CACHE_GROUPS = LIMITS["CACHE_GROUPS"]
CLAIMS = ("none", "exclusive", "shared", "selects", "needs")
TERMS = ("none", "offcore_rsp", "frontend", "snoop_rsp", "ldlat")


@dataclass(frozen=True)
class Placement:
    counters: int = ALL_COUNTERS
    blocks: int = 0
    takes: int = 0
    needs: int = 0
    code: int = 0
    pmc: int = 0
    claim: str = "none"
    compared: int = ALL_BITS
    valid: int = ALL_BITS
    value: int = 0


@dataclass(frozen=True)
class Route:
    placements: tuple[Placement, ...]
    codes: tuple[int, ...]
    term: str
    group: int

    @property
    def load_latency(self) -> bool:
        return self.term == "ldlat"

    def by_code(self) -> list[tuple[int, Placement]]:
        """A placement has its own code, or else all of the route's."""
        return [(code, p) for p in self.placements for code in ([p.code] if p.code else self.codes)]


def load_placement(via: Section, claim: str, pmcs: int, extra: Layout | None) -> Placement:
    via.allow("counters blocks takes code pmc claim compare valid".split())
    placement = Placement(
        counters=via.bit_set("counters", ALL_COUNTERS, ALL_COUNTERS),
        blocks=via.bit_set("blocks", ALL_COUNTERS),
        takes=via.bit_set("takes", ALL_COUNTERS),
        code=via.number("code", 16, 0),
        claim=via.choice("claim", CLAIMS, claim),
        valid=via.bit_set("valid", ALL_BITS, ALL_BITS),
    )
    if placement.takes.bit_count() > 1 or placement.takes & placement.counters:
        raise via.fault("takes", "must be one counter, which is not among `counters`")
    if placement.claim != "none":
        placement = replace(placement, pmc=via.number("pmc", 6))
        if not pmcs >> placement.pmc & 1:
            raise via.fault("pmc", f"there is no PMC {placement.pmc}")
    if extra and "compare" in via:
        compared = sum(map(extra.bits, via.choices("compare", extra.fields)))
        placement = replace(placement, compared=compared)
    return placement


def wire_selectors(routes: dict[str, Route], section: Section) -> dict[str, Route]:
    """A set is selected by the event on one counter, which is what the others then need."""
    selectors: dict[int, int] = {}
    for name, route in routes.items():
        for placement in (p for p in route.placements if p.claim == "selects"):
            counter = selectors.setdefault(placement.pmc, placement.counters)
            is_own = list(selectors.values()).count(counter) == 1
            if counter != placement.counters or counter.bit_count() != 1 or not is_own:
                raise section.fault(name, f"PMC {placement.pmc} must select on its own one counter")

    def wired(name: str, placement: Placement) -> Placement:
        if placement.claim != "needs":
            return placement
        if placement.pmc not in selectors:
            raise section.fault(name, f"nothing selects in PMC {placement.pmc}")
        return replace(placement, needs=selectors[placement.pmc])

    return {
        name: replace(route, placements=tuple(wired(name, p) for p in route.placements))
        for name, route in routes.items()
    }


def load_routes(section: Section, pmcs: int, extra: Layout | None) -> dict[str, Route]:
    routes = {}
    for name in section.keys():
        table = section.table(name)
        table.allow(["claim", "via", "codes", "term", "group"])
        claim = table.choice("claim", CLAIMS, "none")
        placements = tuple(load_placement(via, claim, pmcs, extra) for via in table.rows("via"))
        if not 1 <= len(placements) <= LIMITS["MAX_PLACEMENTS"]:
            raise table.fault("via", f"takes 1 to {LIMITS['MAX_PLACEMENTS']} placements")
        if table.number("group", 2, 0) >= CACHE_GROUPS:
            raise table.fault("group", f"must be below {CACHE_GROUPS}")
        routes[name] = Route(
            placements=placements,
            codes=tuple(table.numbers("codes", 16, 16)),
            term=table.choice("term", TERMS, "none"),
            group=table.number("group", 2, 0),
        )
    return wire_selectors(routes, section)


def reach(placements: tuple[Placement, ...]) -> int:
    return reduce(or_, (p.counters for p in placements)) if placements else ALL_COUNTERS


def taken_alone(placements: tuple[Placement, ...], blocked: int) -> tuple[Placement, ...]:
    """The same placements for an event that keeps all others off some counters."""
    return tuple(replace(p, blocks=blocked) for p in placements or (Placement(),))


def pairs(general: int) -> tuple[Placement, ...]:
    """An even counter, with the odd one above it."""
    return tuple(Placement(counters=1 << n - 1, takes=1 << n) for n in members(general) if n % 2)
