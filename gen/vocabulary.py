"""The names that tables and C share. generated.h declares them, with these comments."""

from __future__ import annotations

from typing import Iterable, Mapping

ENGINES = ("intel", "netburst", "amd", "itanium", "arm", "wired", "uncore")
VENDORS = ("intel", "amd", "arm", "ia64", "hygon", "power", "s390", "riscv")
CPUID_UNITS = ("none", "fabric", "memory", "ibs_fetch", "ibs_op")
# Which of libpfm 3.10's structs holds the model parameters.
PARAMS = "none i386_p6 coreduo core intel_atom nhm gen_ia32 amd64 ita ita2 mont".split()
# Registers that family code programs, whatever their number.
ROLES = """pebs_enable ibs_fetch ibs_op replay_enable replay_matrix iear dear
    branch_trace ipear matcher1 matcher1_value matcher2 matcher2_value matcher_control
    code_control data_control""".split()
# The rules in which models differ. events/README.md explains each.
RULES = """vendor_masks twins_by_encoding shared_enable cmask_combines_masks pebs_keeps_interrupt
    pebs_unfiltered latency_enable_bit optional_latency absent_events_vanish ibs_counts_uops
    dear_stops_trace matcher2_needs_retired matchers_bar_channels fetch_kinds pasted_selects
    kernel_at_el2 config1_fields linux_mixes_filters ibs_least_op_period unfiltered
    optional_filter listed_codes_only floating_config1 folder_is_prefix""".split()

# Of a definition or a resolved event. Those with no comment are table keys of the same name.
FLAGS = {
    "hidden": "only there to keep the classic indexes",
    "unsupported": "found by name, but this processor cannot count it rightly",
    "deprecated": "",
    "part": "half of an offcore value: a request or a response",
    "replay": "`extra` is a NetBurst replay metric",
    "in_set": "it belongs to an Itanium event set",
    "uncore": "",
    "load_latency": "",
    "open_latency": "`extra` is only the default threshold",
    "precise_store": "",
    "wants_pebs": "",
    "taken_alone": "",
    "ibs": "",
    "span_limited": "its counters depend on the groups that its unit mask spans",
    "filter_opcode": "",
    "filter_code_range": "",
    "filter_data_range": "",
    "branch_trace": "",
    "cancel": "",
    "retired": "",
    "tagged": "",
    "prefetch": "",
    "fetch_or_prefetch": "",
    "needs_channel_1_idle": "",
    "iear": "",
    "dear": "",
    "firmware": "",
    "fixed_if_present": "general counters serve only for want of the fixed one",
    "chain": "it counts the overflows of the event before it",
    "leaky": "its counts reach the other SMT thread's counter",
    "union_of_flags": "an OR with other such masks keeps its bits apart",
    "alone": "it joins no other mask",
    "supplied": "a mask whose value comes from the vendor's supplement to a hand-kept table",
    "near_another": "modifiers can turn it into a listed event with other limits",
    "wanting": "it counts only what another event marks",
    "with_extra": "it needs a value in a register that it may share",
    "valueless": "that value must come from the user",
    "local": "its name holds only where its unit is named",
    "unfiltered": "it counts at every privilege level",
    "user_only": "it counts at user level by nature",
    "host_only": "Linux opens it only with exclude_guest",
    "without_perf": "Linux has no driver for it",
    "generic": "Linux opens it as one of its generic events",
    "own_counter": "its code is the number of its counter",
    "by_firmware": "software below the kernel counts it",
    "ruled": "resolving it takes more than reading its row",
    "sampled": "of a resolved event: PEBS is on",
    "unchecked": "of a resolved event: Itanium's filters may ignore it",
    "confined": "of a resolved event: it counts only in the host, or only in guests",
    "software": "of a resolved event: the kernel counts it",
    "tool": "of a resolved event: perf measures it itself",
    "field": "of a resolved event: a top-down field",
    "forwarded": "of a resolved event: Linux hands it to IBS",
    "substituted": "of a resolved event: another code counts the cycles, so that PEBS can",
    "long": "of a resolved event: it takes two of Arm's 32-bit counters, or the cycle counter",
    "decorated": "of a resolved event: its text says more to Linux than a code and levels",
    "interrupting": "of a resolved event: it has a period or a frequency",
    "boxed": "of a resolved event: it is a unit's, and may have a box, filters or a scale",
    "wired": "of a resolved event: its PMU's wiring gives its registers",
    "periodic": "of a resolved event: its counter gets a preload",
    "vouched": "of a resolved event: the vendor lists its very config",
}

# Of an event's row.
TRAITS = {
    "needs_mask": "",
    "dotted": "the name of some mask has several words",
    "one_code": "any number may stand for the unit mask",
    "value_masks": "its masks are values, not flags",
    "one_event": "its masks differ only in their `extra`",
    "more_masks": "its PMU's dialect has further masks for it",
    "letter_mask": "the name of some mask is one letter",
    "dialect_default": "it needs no mask, since its PMU's dialect has defaults",
}

# Of an event or mask in a dialect. Those with no comment are keys of events/libpfm4/.
NAME_TRAITS = {
    **dict.fromkeys("default alone ends precise ldlat fe_thres no_modifiers".split(), ""),
    "second": "its masks are parts of an extra register's value",
    "offcore": "that register is an offcore MSR",
    "optional": "",
    "vendor": "the row only lists what the PMU's own table has",
    "unlisted": "",
}

# Of a PMU of the drop-in.
TABLE_TRAITS = {
    "unit": "it is outside the cores",
    "generic": "it is perf's",
    "architectural": "it is present beside the model's PMU",
    "typed_by_sysfs": "its folder there has its perf type",
    "tracepoints": "Linux's tracepoints are among its events",
    "raw": "its one event stands for any code",
    "edge_needs_cmask": "",
    "coded_by_number": "it lists an event's number as its code",
    "two_registers": "the select's halves are two codes",
    "missing_mask_is_attr": "which error a missing mask is",
    "clash_is_umask": "which error two masks of a group are",
}

# Of a modifier.
MODIFIER_TRAITS = {
    "term_only": "only perf's slash form takes it",
    "part_of_code": "it spells bits of a code, and is not kept apart from them",
    "takes_text": "its value is no number",
    "for_linux": "it says how Linux is to open the event, and so suits any event",
    "unit_field": "each unit outside the cores has its own use for it",
}

# Of a name beside the events'.
ALIAS_TRAITS = {
    "perf": "it is perf's, so a lone `e` or `I` after it could be perf's letter",
    "software": "",
    "tool": "perf measures it itself",
    "in_kernel": "",
    "needs_tsx": "",
}

# Of a row of Linux's constraints.
MARKS = {
    "halves": "with SMT on, its group gets only half of the general counters",
    "pair": "it takes the next counter too",
    "retry": "Linux moves it to another counter if that lets the group fit",
}

# How a counter takes a preload: not known; 32 bits of it; all at an alias; all at its own address.
WRITES = ("none", "narrow", "alias", "direct")

# What a wiring's tests and wires read. The context has these fields, after the levels.
WORDS = ("code", "config1", "context")
CONTEXT = {"k": 1 << 0, "u": 1 << 3, "h": 1 << 4, "revision": 0xFFFF << 16}
CONTEXT |= {
    name: 1 << bit
    for bit, name in enumerate(
        "mg mh filtered has_filter unfiltered smt_off precise sampled".split(), 5
    )
}

# The limits on a mask's name of several words. So a short modifier needs no search for a mask.
LIMITS = {"MAX_MASK_WORDS": 3, "MIN_FIRST_WORD": 3, "MAX_MASK_NAME": 95}
LIMITS |= {"MAX_MARKERS": 10, "MAX_PLACEMENTS": 16, "MAX_LEDGER_CLAIMS": 12, "NO_PMC": 0xFF}
# A wire's slot for its counter's own PMC. The claims on all shared fields are on one made-up PMC.
LIMITS |= {"OWN_CONTROL": LIMITS["MAX_LEDGER_CLAIMS"], "AGREED_PMC": 63}
# Itanium's groups of event sets: none, L1 and L2.
LIMITS |= {"CACHE_GROUPS": 3}


def c_enum(name: str, prefix: str, members: Iterable[str]) -> str:
    rows = "".join(f"    {prefix}_{member.upper()},\n" for member in members)
    return f"enum {name} {{\n{rows}    {prefix}_COUNT\n}};\n"


def c_defines(constants: Mapping[str, object]) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in constants.items())


def c_bits(prefix: str, members: Iterable[str] | dict[str, str]) -> str:
    comments = members if isinstance(members, dict) else dict.fromkeys(members, "")
    width = 32 if len(comments) <= 32 else 64
    return "".join(
        f"#define {prefix}_{name.upper()} (UINT{width}_C(1) << {bit})"
        + (f" /* {comment} */\n" if comment else "\n")
        for bit, (name, comment) in enumerate(comments.items())
    )


def declarations() -> list[str]:
    return [
        c_defines(LIMITS),
        c_enum("family", "FAMILY", ENGINES),
        c_enum("vendor", "VENDOR", VENDORS),
        c_enum("cpuid_unit", "CPUID", CPUID_UNITS),
        c_enum("classic_params", "PARAMS", PARAMS),
        c_enum("role", "ROLE", ROLES),
        c_enum("writes", "WRITES", WRITES),
        c_enum("word", "WORD", WORDS),
        c_defines({f"CONTEXT_{name.upper()}": f"{bits:#x}u" for name, bits in CONTEXT.items()}),
        c_bits("RULE", RULES),
        c_bits("IS", FLAGS),
        c_bits("ROW", TRAITS),
        c_bits("NAME", NAME_TRAITS),
        c_bits("TABLE", TABLE_TRAITS),
        c_bits("MODIFIER", MODIFIER_TRAITS),
        c_bits("ALIAS", ALIAS_TRAITS),
        c_bits("MARK", MARKS),
    ]
