"""What a PMU is, but for its events: counters, registers, modifiers and rules."""

from __future__ import annotations

from dataclasses import dataclass

from gen import wiring
from gen.code_rules import load_code_rules
from gen.layout import ALL_BITS, load_layouts
from gen.modifiers import LEVEL_COUNT, Modifier, load_settings
from gen.registers import SPACES, load_enable, load_registers, wire_counters
from gen.routes import ALL_COUNTERS, Placement, load_routes, pairs, taken_alone
from gen.sampling import NO_PMC, Sampling
from gen.source import Section, TableError, members
from gen.vocabulary import ENGINES, LIMITS, ROLES, RULES

MAX_CLAIMED_PMCS = LIMITS["MAX_LEDGER_CLAIMS"]
UNITS = """ibs_fetch ibs_op system_wide iear dear branch_trace ipear matcher1 matcher2
    matcher_control code_ranges data_ranges""".split()

KEYS = """engine general general_smt_off general_max fixed fixed_max first_fixed uncore uncore_fixed
    ibs_counters counter_width pmcs pmds pmc pmd layout twins classic_alt v6_addresses select_base
    perf modifiers modifier_fields rules units roles route enable pebs_counters has_pdist
    request_bits merge_select any_thread_codes fine_page gap fixed_smt_off pdist_counters
    paired_bits latency_helper checkpointed by_code marker family_rules modifier_least space
    output_order topdown levels own_modifiers register_suffix family_name sampling
    fixed_width""".split()
KEYS += wiring.KEYS


@dataclass(frozen=True)
class Marker:
    given_by: str
    counters: int
    alternative: bool
    partner: bool


class Hardware:
    def __init__(self, pmu: Section, modifiers: list[Modifier]) -> None:
        self.engine = pmu.choice("engine", [name for name in ENGINES if name != "uncore"])
        self.layouts = load_layouts(pmu.table("layout"))
        if "select" not in self.layouts:
            raise pmu.fault("layout", "needs a layout named select")
        self.select = self.layouts["select"]
        self.extra = self.layouts.get("extra")
        self.sampling = Sampling(pmu, self.layouts)
        sampled = self.sampling.pmcs(pmu.bit_set("pebs_counters", ALL_COUNTERS))
        self.pmcs = load_registers(pmu, "pmc", self.layouts, sampled)
        self.pmds = load_registers(pmu, "pmd", self.layouts)
        self.load_counters(pmu)
        self.rules = pmu.choices("family_rules", RULES) + pmu.choices("rules", RULES)
        if "config1" in self.layouts:
            self.rules.append("config1_fields")
        self.units = pmu.choices("units", UNITS)
        if self.sampling.branches.control != NO_PMC:
            self.units = [*self.units, "lbr"]
        self.roles = self.load_roles(pmu.table("roles"))
        implemented = sum(1 << number for number in self.pmcs)
        self.routes = load_routes(pmu.table("route"), implemented, self.extra)
        self.markers = self.load_markers(pmu.table("marker"))
        self.family_name = pmu.text("family_name", "[a-z0-9]+", self.engine)
        self.wiring = None
        if self.engine == "wired":
            self.wiring = wiring.Wiring(pmu, self.layouts, self.pmcs, list(self.markers))
        elif stray := sorted(pmu.values.keys() & wiring.KEYS):
            raise pmu.fault(stray[0], "only the engine wired takes it")
        self.claimed_pmcs = self.load_output_order(pmu)
        self.topdown = pmu.table("topdown")
        self.topdown.allow("fields name pmd address rdpmc enable_bit slots first_code".split())
        self.space = pmu.choice("space", SPACES)
        self.load_modifiers(pmu, modifiers)
        # In the order of writing, so a family's come first. A later row replaces one of its name.
        suffix = pmu.text("register_suffix", default="")
        enables = [load_enable(row, suffix) for row in pmu.rows_in_order("enable")]
        self.enables = list({enable.name: enable for enable in enables}.values())
        if len(self.enables) > 2:
            raise pmu.fault("enable", "takes at most two registers")
        self.v6_by_default = (
            pmu.choice("v6_addresses", ("default", "optional"), "optional") == "default"
        )
        self.gaps = self.load_gaps(pmu.table("gap"))
        self.has_pdist = pmu.flag("has_pdist")
        self.request_bits = pmu.bit_set("request_bits", ALL_BITS)
        self.pdist_counters = pmu.bit_set("pdist_counters", self.counters, self.counters)
        self.paired_bits = pmu.bit_set("paired_bits", ALL_BITS)
        self.code_rules = load_code_rules(pmu.rows("by_code"), self.select)
        self.latency_helper = pmu.number("latency_helper", 16, 0)
        self.checkpointed = pmu.number("checkpointed", 5, 0)
        self.merge_select = pmu.number("merge_select", 64, 0)
        self.any_thread_codes = pmu.numbers("any_thread_codes", 16, 4)
        self.fine_page = pmu.number("fine_page", 32, 0)

    def load_counters(self, pmu: Section) -> None:
        pmds = sum(1 << number for number in self.pmds) & ALL_COUNTERS
        self.general = pmu.bit_set("general", pmds, None)
        self.general_smt_off = pmu.bit_set("general_smt_off", pmds, self.general)
        self.general_max = pmu.bit_set("general_max", pmds, self.general_smt_off)
        self.fixed = pmu.bit_set("fixed", pmds)
        self.fixed_smt_off = pmu.bit_set("fixed_smt_off", pmds, self.fixed)
        self.fixed_max = pmu.bit_set("fixed_max", pmds, self.fixed_smt_off)
        self.first_fixed = pmu.number("first_fixed", 5, 0)
        self.uncore = pmu.bit_set("uncore", pmds)
        self.unfiltered = self.fixed_max | pmu.bit_set("uncore_fixed", self.uncore)
        self.others = self.uncore | pmu.bit_set("ibs_counters", pmds)
        self.counters = self.general_max | self.fixed_max | self.others
        self.pebs_counters = pmu.bit_set("pebs_counters", self.counters)
        self.counter_width = pmu.number("counter_width", 7)
        self.fixed_width = pmu.number("fixed_width", 7, 0)
        wire_counters(pmu, self.counters, self.pmcs, self.pmds)

    def load_modifiers(self, pmu: Section, modifiers: list[Modifier]) -> None:
        terms = {route.term for route in self.routes.values()} - {"none"}
        self.settings = load_settings(pmu, modifiers, self.layouts, terms)
        keys = {modifier.names[0]: modifier.key for modifier in modifiers}
        bits = {keys[name]: setting.bits for name, setting in self.settings.items()}
        self.levels = sum(1 << n for n, m in enumerate(modifiers[:LEVEL_COUNT]) if bits.get(m.key))
        named = pmu.choices("levels", [m.names[0] for m in modifiers[:LEVEL_COUNT]])
        self.levels |= sum(1 << n for n, m in enumerate(modifiers) if m.names[0] in named)
        self.select_base = self.select.pack_all(pmu.table("select_base"))
        self.user_select = self.select_base ^ bits.get("user", 0)
        self.any_thread_bit = bits.get("any_thread", 0)
        self.svm_bits = bits.get("guest", 0) | bits.get("host", 0)
        self.code_bits = self.select.bits("code")
        self.umask_bits = self.select.bits("umask")
        filters = sum(bits.get(m.key, 0) for m in modifiers if m.in_config)
        filters |= self.select.bits("above_code")
        self.config_bits = self.code_bits | self.umask_bits | filters if pmu.flag("perf") else 0

    def load_output_order(self, pmu: Section) -> list[int]:
        """The PMCs that only claims program: those with a role, and the routes' shared ones."""
        placements = [p for route in self.routes.values() for p in route.placements]
        wired = {wire.pmc for wire in self.wiring.wires} if self.wiring else set()
        shared = sorted({p.pmc for p in placements if p.claim == "shared"} | wired & set(self.pmcs))
        claimed = [*self.roles.values(), *(pmc for pmc in shared if pmc not in self.roles.values())]
        if len(claimed) > MAX_CLAIMED_PMCS:
            raise pmu.fault("roles", f"with the routes, names over {MAX_CLAIMED_PMCS} registers")
        order = pmu.sequence("output_order")
        return sorted(claimed, key=lambda pmc: order.index(pmc) if pmc in order else len(order))

    def twin_counters(self, select: int) -> int:
        """The fixed counters that count just what this select does."""
        config = select & ~self.any_thread_bit
        return sum(1 << n for n in members(self.fixed_smt_off) if 0 < self.pmds[n].twin == config)

    def load_gaps(self, gaps: Section) -> dict[str, tuple[int, int]]:
        """Parts of the unit mask that have a default, and that default, as bits of the select."""
        loaded = {}
        for name in gaps.keys():
            gap = gaps.table(name)
            gap.allow(["field", "default"])
            field, default = (
                self.select.pack_one(gap, key, "umask") for key in ("field", "default")
            )
            loaded[name] = field, default
        return loaded

    def load_markers(self, markers: Section) -> dict[str, Marker]:
        loaded = {}
        for name in markers.keys():
            marker = markers.table(name)
            marker.allow(["given_by", "counters", "alternative", "partner"])
            counters = marker.bit_set("counters", self.counters, self.counters)
            flags = marker.flag("alternative"), marker.flag("partner")
            loaded[name] = Marker(marker.text("given_by"), counters, *flags)
            if len(loaded) > LIMITS["MAX_MARKERS"]:
                raise markers.fault(name, f"a PMU takes at most {len(loaded) - 1} markers")
        return loaded

    def limit_of(self, config: int) -> int:
        """The counters that the rules by code leave to an unlisted config."""
        limits = (r.counters for r in self.code_rules if r.covers(config))
        return next((n for n in limits if n != ALL_COUNTERS), ALL_COUNTERS) & self.general_max

    def taken_alone(self, own: tuple[Placement, ...], load_latency: bool) -> tuple[Placement, ...]:
        """Load latency leaves one counter to its helper, which is always in the set."""
        if not (load_latency and self.latency_helper):
            return taken_alone(own, self.general_max)
        spared = members(self.limit_of(self.latency_helper))
        alone = [p for n in spared for p in taken_alone(own, self.general_max & ~(1 << n))]
        if len(alone) > LIMITS["MAX_PLACEMENTS"]:
            raise TableError("latency_helper: load latency has too many placements beside it")
        return tuple(alone)

    def pairs(self) -> tuple[Placement, ...]:
        """Those of an event that needs 64 bits. The last is the cycle counter, which has them."""
        if not any("chain" in rule.flags for rule in self.code_rules):
            return ()
        return (*pairs(self.general_max), Placement(counters=self.fixed_max))

    def load_roles(self, roles: Section) -> dict[str, int]:
        roles.allow(ROLES)
        for role in roles.keys():
            if roles.number(role, 7) not in self.pmcs:
                raise roles.fault(role, "there is no such PMC")
        return {role: roles.number(role, 7) for role in roles.keys()}

    def pseudo_code(self, counters: int) -> int:
        """The code that stands for a fixed counter, if that is all of `counters`; else 0."""
        if counters.bit_count() != 1 or not counters & self.fixed_max:
            return 0
        return self.pmds[members(counters)[0]].pseudo
