# The types of src/python/native. Every attribute is read-only; tests/python checks them against it.
from collections.abc import Iterable
from typing import Any, Final, Literal, TypeVar, final

VERSION: Final[str]

@final
class Perf:
    """The fields of Linux's perf_event_attr, and what perf itself needs."""

    folder: Final[str | None]  # under /sys/bus/event_source/devices; None if firmware names it
    type: Final[int | None]  # None if it must be read from the folder
    config: Final[int]
    config1: Final[int]
    config2: Final[int]
    config3: Final[int]
    sample_period: Final[int]  # 0 to count; with freq, samples a second
    freq: Final[bool]
    exclude_user: Final[bool]
    exclude_kernel: Final[bool]
    exclude_hv: Final[bool]
    exclude_host: Final[bool]
    exclude_guest: Final[bool]
    exclude_idle: Final[bool]
    precise_ip: Final[int]
    pinned: Final[bool]
    exclusive: Final[bool]
    sample_read: Final[bool]
    weak: Final[bool]
    percore: Final[bool]
    retire_latency: Final[bool]
    scale: Final[float]  # what to multiply a count by
    scale_unit: Final[str | None]
    refusal: Final[str | None]  # why Linux would not count the event rightly

@final
class Event:
    """An event on one PMU."""

    name: Final[str]  # the canonical spelling
    typed: Final[str | None]  # None if pfmx added it
    label: Final[str | None]  # the value of its name= term
    pmu: Final[str]
    box: Final[int | None]  # the one instance of a unit that it is for
    group: Final[int | None]  # from 0
    added: Final[bool]  # another event needs it
    counter: Final[int | None]  # the number of its PMD
    counters: Final[tuple[int, ...]]  # where it may count
    perf: Final[Perf | Any]  # None where perf has no code; Any spares callers a test for that

@final
class Register:
    name: Final[str]
    pmu: Final[str]
    box: Final[int | None]  # None for every instance
    number: Final[int | None]  # perfmon2's; None for a global register
    space: Final[Literal["msr", "system", "pci", "mmio"] | None]
    address: Final[int | None]
    value: Final[int]  # of a PMD: what to start it from
    clears: Final[bool]  # of an enable register: clear these bits, rather than set them
    shift: Final[int]  # of a top-down field's PMD: the lowest of its eight bits
    preloaded: Final[bool]  # of a PMD: value is a preload, for a period
    write_address: Final[int | None]  # where to write the preload
    overflow_bit: Final[int | None]  # its bit in the overflow registers
    rdpmc: Final[int | None]  # the index by which x86's RDPMC reads it

@final
class Result:
    """A set of events. Under Linux's rules they are in the order to open them, with no registers."""

    events: Final[tuple[Event, ...]]
    pmcs: Final[tuple[Register, ...]]  # the control registers
    pmds: Final[tuple[Register, ...]]  # the counters, and other registers to read
    enables: Final[tuple[Register, ...]]  # bits that whoever owns the PMU must also set
    overflows: Final[tuple[Register, ...]]  # the status register, then the one that clears it
    code_registers: Final[tuple[Register, ...]]  # Itanium's debug registers for code_range
    data_registers: Final[tuple[Register, ...]]
    multiplexed: Final[bool]  # under Linux's rules: the groups do not all run at once
    needs_pebs_buffer: Final[bool]
    needs_svm: Final[bool]
    sibling_idle: Final[tuple[int, ...]]  # counters that the other SMT thread must leave off

@final
class Place:
    """A requested event is counted by runs[run].events[position], even if it was merged."""

    typed: Final[str]
    pmu: Final[str]
    run: Final[int]
    position: Final[int]

@final
class Plan:
    runs: Final[tuple[Result, ...]]
    lower_bound: Final[int]  # proven: no plan has fewer runs
    minimal: Final[bool]
    distinct: Final[int]  # the events that are left after merging
    requested: Final[tuple[Place, ...]]  # the always-events first

@final
class DecodedCounter:
    counter: Final[int | None]  # None if the input does not tell
    register: Final[str]  # the one that turns it on
    matches: Final[tuple[str, ...]]  # exact ones
    nearest: Final[tuple[str, ...]]  # if none is exact
    kin: Final[Literal["alike", "parts"] | None]  # the nearest count the same, or are its parts
    left_out: Final[int]  # further matches
    raw: Final[str | None]  # an exact match that is given by number
    missing: Final[str | None]  # a register that was not given, but that the event depends on
    upper_half: Final[bool]  # AMD: it extends the counter below it
    counts_nothing: Final[bool]  # a unit's filter is 0 or missing

@final
class DecodedRegister:
    name: Final[str]
    box: Final[int | None]
    number: Final[int | None]
    address: Final[int | None]
    value: Final[int]
    fields: Final[tuple[tuple[str, int], ...]]  # names and values, from the lowest bit
    unexplained: Final[int]  # the bits that no match sets

@final
class Decoding:
    typed: Final[str]
    pmu: Final[str]
    group: Final[int | None]
    # A lone counter's matches, or else the best of each; none unless every bit is explained.
    matches: Final[tuple[str, ...]]
    counters: Final[tuple[DecodedCounter, ...]]
    registers: Final[tuple[DecodedRegister, ...]]
    rules: Final[Literal["hardware", "linux"]]  # those under which the matches encode

@final
class Pmu:
    name: Final[str]
    title: Final[str]
    family: Final[str]
    kind: Final[Literal["core", "uncore", "free_running", "energy", "ibs"]]
    aliases: Final[tuple[str, ...]]
    folders: Final[tuple[str, ...]]  # under /sys/bus/event_source/devices
    source: Final[str]  # of the table's facts
    event_count: Final[int]
    general: Final[tuple[int, ...]]  # counters, by their PMD numbers
    fixed: Final[tuple[int, ...]]
    socket: Final[tuple[int, ...]]  # those of general that are Nehalem's or Westmere's uncore's
    counter_width: Final[int]
    boxes: Final[int]  # of a unit: the most instances that a socket has; 256 if that is not known
    fallback: Final[bool]  # the model is unknown, so it has only the common events
    no_counters: Final[bool]  # the processor shows none, as in many virtual machines

@final
class Entry:
    """An event of a PMU's table, or one of its masks."""

    name: Final[str]  # as encode takes it for the same processor
    pmu: Final[str]
    event: Final[str]
    mask: Final[str | None]
    description: Final[str]
    code: Final[int]  # the event's or the mask's
    counters: Final[tuple[int, ...]]
    needs_mask: Final[bool]
    precise: Final[bool]
    deprecated: Final[bool]
    errata: Final[str | None]
    refusal: Final[str | None]  # why pfmx does not encode it

_Self = TypeVar("_Self", bound="Processor")

class Processor:
    def __new__(
        cls: type[_Self], pmu: str | None, settings: tuple[tuple[str, str | bool], ...], /
    ) -> _Self: ...
    def __getstate__(self) -> object: ...  # object's own, which older stubs lack
    def encode(self, events: str | Iterable[str], /) -> Result: ...
    def _plan(
        self, events: str | Iterable[str], always: str | Iterable[str], effort: int, /
    ) -> Plan: ...
    def _decode(self, values: str, /) -> tuple[Decoding, ...]: ...
    def _pmus(self, units: bool, /) -> tuple[Pmu, ...]: ...
    def _list(self, units: bool, /) -> tuple[Entry, ...]: ...
    def _search(self, words: str, units: bool, /) -> list[tuple[int, Entry]]: ...

def processor_for(cls: type[_Self], pmu: str | None, options: dict[str, Any], /) -> _Self: ...
def encode(
    cls: type[Processor], pmu: str | None, options: dict[str, Any], events: str | Iterable[str], /
) -> Result: ...
def all_pmus(units: bool, /) -> tuple[Pmu, ...]: ...
def search_all(words: str, units: bool, /) -> list[tuple[int, Entry]]: ...
