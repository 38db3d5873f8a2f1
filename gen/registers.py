"""A PMU's registers: numbers, names, addresses, wiring and verbose lines."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gen.layout import ALL_BITS, Layout, load_layouts
from gen.routes import ALL_COUNTERS
from gen.source import Section, members, parse_set
from gen.vocabulary import LIMITS

NONE = 0xFFFFFFFF
SAME_AS_ADDRESS = 0xFFFFFFFE
SPACES = ("none", "msr", "system")
ALL_PMCS = (1 << 128) - 1
COMMON_KEYS = ["numbers", "name", "names", "address", "addresses", "stride", "address_v6"]
COMMON_KEYS += ["stride_v6", "every", "classic_alt", "verbose", "verbose_alone", "layout"]
PMC_KEYS = [*COMMON_KEYS, "pmds", "first_pmd", "constant", "idle"]
PMD_KEYS = [*COMMON_KEYS, "rdpmc", "rdpmc_base", "first_pseudo", "full_width_alias"]


@dataclass
class Register:
    name: str
    addresses: tuple[int, int]
    classic_alt: int
    verbose: str
    verbose_alone: str
    layout: Layout | None
    pmds: int = 0
    constant: int = 0
    idle: int = 0
    rdpmc: int = NONE
    twin: int = 0
    pseudo: int = 0
    control: int = 0
    full_width_alias: int = 0
    native_only: bool = False
    own_bits: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Enable:
    name: str
    address: int
    low: int
    high: int
    constant: int
    clears: bool


def load_enable(row: Section, suffix: str) -> Enable:
    row.allow(["name", "address", "low", "high", "constant", "clears"])
    return Enable(
        name=row.text("name") + suffix,
        clears=row.flag("clears"),
        address=row.number("address", 32, NONE),
        low=row.bit_set("low", ALL_COUNTERS),
        high=row.bit_set("high", ALL_COUNTERS),
        constant=row.number("constant", 32, 0),
    )


def compile_template(bank: Section, key: str, layout: Layout | None) -> str:
    """Turn {field:format} into the {shift,width,format} that src/classic/verbose.c reads."""

    def compile_one(match: re.Match[str]) -> str:
        name, _, style = match[1].partition(":")
        if name in ("name", "number", "event"):
            return "{" + {"name": "r", "number": "n", "event": "e"}[name] + "}"
        if name == "value":
            bits = ALL_BITS
        elif re.fullmatch(r"\d+(-\d+)?", name):
            bits = parse_set(name)
        elif not layout or not (bits := layout.bits(name)):
            raise bank.fault(key, f"the register has no field {name}")
        style = f"|{style}" if "|" in style else style or "d"
        return f"{{{members(bits)[0]},{bits.bit_count()},{style}}}"

    return re.sub(r"\{([^}]*)\}", compile_one, bank.text(key, default=""))


def address_of(bank: Section, place: int, number: int, has_v6: bool) -> tuple[int, int]:
    if "addresses" in bank:
        address = bank.numbers("addresses", 32, 64)[place]
    elif bank.values.get("address") == "number":
        address = number
    elif "address" in bank:
        address = bank.number("address", 32) + place * bank.number("stride", 8, 1)
    else:
        address = NONE
    if has_v6 and "address_v6" in bank:
        return address, bank.number("address_v6", 32) + place * bank.number("stride_v6", 8)
    return address, address


def numbers_of(bank: Section) -> tuple[int, ...]:
    return members(bank.bit_set("numbers", ALL_PMCS, None))[:: bank.number("every", 2, 1) or 1]


def load_register(bank: Section, number: int, pmu: Section, layouts: dict[str, Layout]) -> Register:
    numbers = numbers_of(bank)
    place = numbers.index(number)
    for key in ("names", "addresses"):
        if key in bank and len(bank.get(key, list)) != len(numbers):
            raise bank.fault(key, f"needs {len(numbers)} entries")
    name = bank.list_of("names", str)[place] if "names" in bank else bank.text("name")
    layout = layouts[bank.choice("layout", layouts)] if "layout" in bank else None
    rdpmc = bank.number("rdpmc", 32) + place if "rdpmc" in bank else NONE
    alt = bank.choice("classic_alt", ("address", "rdpmc", "zero"), pmu.text("classic_alt"))
    register = Register(
        name=name.format(i=place, n=number) + pmu.text("register_suffix", default=""),
        addresses=address_of(bank, place, number, "v6_addresses" in pmu),
        classic_alt={"address": SAME_AS_ADDRESS, "rdpmc": rdpmc, "zero": 0}[alt],
        verbose=compile_template(bank, "verbose", layout),
        verbose_alone=compile_template(bank, "verbose_alone", layout),
        layout=layout,
        pmds=bank.bit_set("pmds", ALL_BITS),
        constant=bank.number("constant", 64, 0),
        idle=bank.number("idle", 64, 0),
        rdpmc=rdpmc,
    )
    if "first_pmd" in bank:
        register.pmds = 1 << bank.number("first_pmd", 6) + place
    if "rdpmc_base" in bank:
        register.rdpmc = register.addresses[0] - bank.number("rdpmc_base", 32)
    if "full_width_alias" in bank:
        register.full_width_alias = bank.number("full_width_alias", 32) + place
    if "first_pseudo" in bank:
        register.pseudo = bank.number("first_pseudo", 16) * (place + 1)
    return register


def load_registers(
    pmu: Section, kind: str, layouts: dict[str, Layout], native_only: int = 0
) -> dict[int, Register]:
    """The implemented PMCs or PMDs, each from the first bank that has its number."""
    banks = pmu.rows(kind)
    for bank in banks:
        bank.allow(PMC_KEYS if kind == "pmc" else PMD_KEYS)
    listed = pmu.bit_set(f"{kind}s", ALL_PMCS if kind == "pmc" else ALL_BITS, None)
    owners = {number: bank for bank in reversed(banks) for number in numbers_of(bank)}
    registers = {}
    for number in members(listed | native_only):
        if number not in owners:
            raise pmu.fault(f"{kind}s", f"no [[{kind}]] describes number {number}")
        registers[number] = load_register(owners[number], number, pmu, layouts)
        registers[number].native_only = not listed >> number & 1
    return registers


def assign_own_bits(pmu: Section, counters: int, pmds: dict[int, Register]) -> None:
    """In a register that Intel's counters share, bit i of each field belongs to counter i."""
    layouts = load_layouts(pmu.table("layout"))
    if not {"fixed_control", "pebs_enable"} <= layouts.keys():
        return
    first_fixed = pmu.number("first_fixed", 5)
    control, pebs = layouts["fixed_control"], layouts["pebs_enable"]
    for counter in members(counters):
        place = counter - first_fixed if counter >= first_fixed else counter
        fields = {"pebs_bit": pebs.bits("sampled"), "latency_bit": pebs.bits("fixed_or_latency")}
        if counter >= first_fixed:
            names = {"kernel": "os", "user": "usr", "any": "any", "interrupt": "int"}
            names |= {"adaptive": "adaptive"} if control.bits("adaptive") else {}
            fields = {f"{member}_bit": control.bits(name) for member, name in names.items()}
            fields["pebs_bit"] = pebs.bits("fixed_or_latency")
            if not pmds[counter].pseudo:
                continue
        if any(place >= bits.bit_count() for bits in fields.values()):
            raise pmu.fault("layout", f"has no bits for counter {counter}")
        pmds[counter].own_bits = tuple((k, members(bits)[place]) for k, bits in fields.items())


def wire_counters(
    pmu: Section, counters: int, pmcs: dict[int, Register], pmds: dict[int, Register]
) -> None:
    """Tell each counter its PMC, which a fixed one may lack, and its twin."""
    fixed = pmu.bit_set("fixed", ALL_BITS)
    for counter in members(counters):
        controls = [number for number, pmc in pmcs.items() if pmc.pmds >> counter & 1]
        if not controls and not fixed >> counter & 1:
            raise pmu.fault("pmcs", f"no PMC controls counter {counter}")
        # A PMC of its own beats one that a whole bank of counters shares.
        pmds[counter].control = min(
            controls, key=lambda number: pmcs[number].pmds.bit_count(), default=LIMITS["NO_PMC"]
        )
    for number, pmc in pmcs.items():
        if pmc.pmds & counters:
            pmc.pmds = sum(1 << n for n in members(counters) if pmds[n].control == number)
    assign_own_bits(pmu, counters, pmds)
    twins = pmu.table("twins")
    twins.allow(str(counter) for counter in members(counters))
    for key in twins.keys():
        pmds[int(key)].twin = twins.number(key, 16)
