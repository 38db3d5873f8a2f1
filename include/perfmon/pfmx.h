/*
 * pfmx: performance-event names in, PMU register values out.
 *
 * These functions keep no state, allocate nothing and never print, so threads and signal
 * handlers may call them freely. Strings that they return are constants. A function that fails
 * leaves its outputs unchanged, but for `error`. Every `options` and `error` may be NULL.
 *
 * A PMU is a performance monitoring unit, a PMC one of its control registers, and a PMD one of its
 * data registers. A counter is known by its PMD number; in a set of counters, bit n stands for
 * PMD n.
 *
 * A signal stack needs room for the kernel's frame and your structs beside PFMX_MAX_STACK. Link
 * with -z now, or call once beforehand, so that the dynamic linker does not run on it.
 *
 * The size and layout of every struct are fixed. Later releases give meanings to `reserved_words`,
 * so in what you pass in they must be zero: start from a zeroed struct.
 */
#ifndef PERFMON_PFMX_H
#define PERFMON_PFMX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PFMX_VERSION "0.3.1"

#define PFMX_MAX_EVENTS      32    /* in one set */
#define PFMX_MAX_MASKS       48    /* of one event */
#define PFMX_MAX_REGISTERS   128   /* PMCs, or PMDs, that one set needs */
#define PFMX_MAX_GLOBALS     8     /* its enable registers, or its overflow registers */
#define PFMX_MAX_TEXT        4096  /* bytes in an event list */
#define PFMX_MAX_DESCRIPTION 256   /* a buffer of this size holds any description */
#define PFMX_MAX_STACK       12288 /* bytes of stack that parsing or encoding may use */
#define PFMX_MAX_ENCODE_STACK                                                                      \
    4096 /* those that pfmx_encode or pfmx_encode_events uses with no error */

/* In place of a counter, a register's number or address, or perf's type: there is none. */
#define PFMX_NONE 0xffffffffu

/* The version of the library that is running, as PFMX_VERSION. */
const char *pfmx_version(void);

/* Errors */

enum pfmx_status {
    PFMX_OK,
    PFMX_E_ARGUMENT,         /* a NULL pointer, a bad index, or a reserved word that is not 0 */
    PFMX_E_LIMIT,            /* past a PFMX_MAX_ limit, or too small a workspace */
    PFMX_E_SYNTAX,           /* not an event string */
    PFMX_E_PMU,              /* the prefix names another PMU, or none */
    PFMX_E_EVENT,            /* no such event */
    PFMX_E_MASK,             /* no such mask or modifier */
    PFMX_E_MISSING_MASK,     /* the event needs a mask */
    PFMX_E_MASK_COMBINATION, /* these masks do not combine */
    PFMX_E_MODIFIER,         /* a modifier that does not apply, or contradicts something */
    PFMX_E_RANGE,            /* a number that does not fit its field */
    PFMX_E_UNSUPPORTED,      /* this processor lacks the event, or would miscount it */
    PFMX_E_OPTION,           /* an option that is invalid, or that the events rule out */
    PFMX_E_NO_ASSIGNMENT,    /* valid events that do not fit together */
    PFMX_E_SYSTEM,           /* a backend's kernel refused */
    PFMX_E_COMPANION         /* the event counts only beside another, which is missing */
};

struct pfmx_error {
    enum pfmx_status status;
    size_t offset, length; /* the faulty part of the text; both 0 if no part is at fault */
    /*
     * Bit i marks event i of the list. With PFMX_E_NO_ASSIGNMENT the marked events are a minimal
     * conflict: they do not fit together, and without any one of them the others do.
     */
    uint32_t culprits;
    char message[1024]; /* one line of ASCII */
    uint32_t remedy;    /* unless 0, where in `message` the cause ends and the advice starts */
    uint32_t reserved_words[8];
};

/*
 * A stable lower-case name. From PFMX_E_ARGUMENT on they are bad_argument, limit, syntax,
 * unknown_pmu, unknown_event, unknown_mask, missing_mask, mask_combination, bad_modifier,
 * out_of_range, unsupported, bad_option, no_assignment, system and missing_companion.
 */
const char *pfmx_status_name(enum pfmx_status status);

/* Options. All zero means: user level, SMT on, every register free, no unit in use. */

enum pfmx_level {
    PFMX_LEVEL_KERNEL = 1 << 0,
    PFMX_LEVEL_RING1 = 1 << 1, /* Itanium */
    PFMX_LEVEL_RING2 = 1 << 2, /* Itanium */
    PFMX_LEVEL_USER = 1 << 3,
    PFMX_LEVEL_HYPERVISOR = 1 << 4
};

/* What one processor lacks, though its model's table has it. */
enum pfmx_lack {
    PFMX_LACKS_ANY_THREAD = 1 << 0,
    PFMX_LACKS_TSX = 1 << 1,
    PFMX_LACKS_GLOBAL_CONTROL = 1 << 2,
    PFMX_LACKS_SVM = 1 << 3,        /* AMD's virtualisation, without which there is no guest */
    PFMX_LACKS_SECOND_IOQ = 1 << 4, /* early NetBurst: FSB_ESCR1 cannot count IOQ_allocation */
    PFMX_LACKS_SSCOFPMF = 1 << 5,   /* the RISC-V extension that filters by privilege level */
    PFMX_LACKS_FULL_WIDTH = 1 << 6  /* Intel: the aliases at which a counter takes all its bits */
};

/* Intel's architectural version 6 gives the counters a second set of addresses. */
enum pfmx_addresses {
    PFMX_ADDRESSES_DEFAULT,
    PFMX_ADDRESSES_CLASSIC,
    PFMX_ADDRESSES_V6
};

struct pfmx_firmware_event {
    unsigned code;
    uint32_t counters;
    uint32_t reserved_words[1];
};

/* The processor to encode for. pfmx_detect fills this in for a real one. */
struct pfmx_target {
    bool smt_off;            /* Sandy Bridge to Cascade Lake then have 8 general counters */
    unsigned counters;       /* general counters; 0 for the model's own number */
    uint32_t fixed_counters; /* Intel: the fixed counters, if has_fixed_counters */
    bool has_fixed_counters;
    uint32_t reserved;       /* counters that someone else holds, such as the watchdog */
    uint64_t unavailable[2]; /* PMCs not to use: PMC n is bit n % 64 of word n / 64 */
    unsigned lacks;          /* enum pfmx_lack */
    uint32_t absent_events;  /* Intel: the architectural events that CPUID.0xA:EBX denies */
    enum pfmx_addresses addresses;
    /* The architected IA-64 PMU: its cycle and instruction events, unless `counters` is 0. */
    struct pfmx_firmware_event firmware_events[2];
    unsigned counter_width; /* in bits; 0 for the model's own */
    unsigned kernel_el;     /* Arm: 2 if the kernel runs at EL2 (VHE); else 0 or 1 */
    bool watchdog_off;      /* under Linux's rules: the NMI watchdog takes no counter */
    bool sole_core_type;    /* a hybrid's core type with no other beside it: Linux calls it "cpu" */
    bool has_box;           /* of a unit outside the cores: its events are for one box, `box` */
    uint8_t box;
    uint16_t revision; /* POWER: the major number << 8 | the minor one; 0 if it is not known */
    uint16_t gains;    /* PFMX_LACKS_SSCOFPMF if the processor has that, though its table has not */
    /* Of a unit: its boxes, and the distance between their registers; 0 for the model's own. */
    uint16_t boxes, box_stride;
    /* The bits that this processor lacks in a unit's control, or in an AMD core's IBS op control.
     */
    uint64_t absent_bits;
    uint32_t reserved_words[3];
};

/* Hardware beside the counters. Asking for a unit that the PMU lacks is an error. */
enum pfmx_unit {
    PFMX_USE_LBR = 1 << 0,
    PFMX_USE_IBS_FETCH = 1 << 1,
    PFMX_USE_IBS_OP = 1 << 2,
    PFMX_USE_SYSTEM_WIDE = 1 << 3, /* Itanium's privileged monitors */
    PFMX_USE_IEAR = 1 << 4,
    PFMX_USE_DEAR = 1 << 5,
    PFMX_USE_BRANCH_TRACE = 1 << 6,
    PFMX_USE_IPEAR = 1 << 7,
    PFMX_USE_MATCHER1 = 1 << 8,
    PFMX_USE_MATCHER2 = 1 << 9,
    PFMX_USE_MATCHER_CONTROL = 1 << 10, /* output Itanium 2's PMC15 even with no filter in use */
    PFMX_USE_CODE_RANGES = 1 << 11,
    PFMX_USE_DATA_RANGES = 1 << 12
};

/* In every unit's settings, `levels` of 0 stands for the options' own. */

/* Kinds of branch that the last branch record leaves out. */
enum pfmx_lbr_filter {
    PFMX_LBR_CONDITIONAL = 1 << 2,
    PFMX_LBR_RELATIVE_CALL = 1 << 3,
    PFMX_LBR_INDIRECT_CALL = 1 << 4,
    PFMX_LBR_RETURN = 1 << 5,
    PFMX_LBR_INDIRECT_JUMP = 1 << 6,
    PFMX_LBR_RELATIVE_JUMP = 1 << 7,
    PFMX_LBR_FAR = 1 << 8
};

struct pfmx_lbr {
    unsigned levels;
    unsigned suppress; /* enum pfmx_lbr_filter */
    uint32_t reserved_words[2];
};

struct pfmx_ibs {
    uint32_t fetch_period, op_period; /* multiples of 16, below 2^20 */
    bool randomize_fetch;
    bool count_uops; /* the op period is in micro-ops, not cycles */
    uint32_t reserved_words[3];
};

enum pfmx_ear_mode {
    PFMX_EAR_CACHE,
    PFMX_EAR_TLB,
    PFMX_EAR_ALAT
};
enum pfmx_instruction_set {
    PFMX_ISM_BOTH,
    PFMX_ISM_IA32,
    PFMX_ISM_IA64
};

/* An event address register. */
struct pfmx_ear {
    unsigned levels;
    unsigned mode; /* enum pfmx_ear_mode */
    unsigned ism;  /* enum pfmx_instruction_set; 0 on Montecito */
    uint64_t umask;
    uint32_t reserved_words[2];
};

/* The BTB or ETB, by the manuals' field names. A field that the model lacks must be 0. */
struct pfmx_branch_trace {
    unsigned levels;
    unsigned tm, ptm, ppm;  /* 1: not taken, wrong target, wrong path; 2: the others; 3: both */
    unsigned tar, tac, bac; /* Itanium */
    unsigned ds;            /* Itanium 2 */
    unsigned brt;           /* 0: all; 1: IP-relative; 2: returns; 3: other indirect ones */
    uint32_t reserved_words[2];
};

struct pfmx_ipear {
    unsigned levels;
    unsigned delay;
    uint32_t reserved_words[2];
};

enum pfmx_slot {
    PFMX_SLOT_B = 1,
    PFMX_SLOT_F = 2,
    PFMX_SLOT_I = 4,
    PFMX_SLOT_M = 8
};

/* An opcode matcher. */
struct pfmx_matcher {
    unsigned slots;       /* enum pfmx_slot */
    uint64_t match, mask; /* a set bit of mask is not compared */
    uint64_t raw;         /* ORed in as it is, for a caller with a ready register value */
    uint32_t reserved_words[2];
};

#define PFMX_MAX_RANGES 4

/* These apply to code ranges on Itanium 2 and Montecito; elsewhere they are an error. */
enum pfmx_range_flag {
    PFMX_RANGE_INVERT = 1 << 0,       /* count outside the range, on channel 0 */
    PFMX_RANGE_NO_FINE_MODE = 1 << 1, /* use aligned blocks even within one page */
    PFMX_RANGE_DEMAND_FETCH = 1 << 2, /* Montecito: what fetch-or-prefetch events are to see */
    PFMX_RANGE_PREFETCH = 1 << 3
};

struct pfmx_range {
    uint64_t start, end; /* end is the first address outside */
    unsigned levels;
    uint32_t reserved_words[1];
};

struct pfmx_ranges {
    unsigned count;
    unsigned flags; /* enum pfmx_range_flag */
    struct pfmx_range ranges[PFMX_MAX_RANGES];
    uint32_t reserved_words[2];
};

enum pfmx_rules {
    PFMX_RULES_HARDWARE, /* the vendor's, for a caller that writes the registers */
    /*
     * What the kernel opens and schedules. A set is then one group, and has no registers, since the
     * kernel writes those. A PMU that Linux has no raw codes for keeps its hardware's rules.
     * The options' `use` must be 0.
     */
    PFMX_RULES_LINUX
};

struct pfmx_options {
    unsigned levels; /* enum pfmx_level, for events that name none; 0 for user level */
    unsigned use;    /* enum pfmx_unit; the settings of other units are not read */
    struct pfmx_target target;
    struct pfmx_lbr lbr;
    struct pfmx_ibs ibs;
    struct pfmx_ear iear, dear;
    struct pfmx_branch_trace branch_trace;
    struct pfmx_ipear ipear;
    struct pfmx_matcher matchers[2];
    struct pfmx_ranges code, data;
    enum pfmx_rules rules;
    uint32_t reserved_words[7];
};

/* PMUs */

struct pfmx_pmu;

/* By name or alias, in any case; NULL if there is none. */
const struct pfmx_pmu *pfmx_pmu_find(const char *name);

/* The core PMUs in turn, from index 0; NULL after the last. */
const struct pfmx_pmu *pfmx_pmu_at(size_t index);

/*
 * The units outside the cores of a core PMU's processor, in turn; or all units, if `core` is NULL.
 * A unit is a PMU too. Its instances, such as the memory channels, are its boxes.
 */
const struct pfmx_pmu *pfmx_unit_at(const struct pfmx_pmu *core, size_t index);

enum pfmx_pmu_kind {
    PFMX_PMU_CORE,
    PFMX_PMU_UNCORE,       /* boxes of programmable counters, or a fixed one */
    PFMX_PMU_FREE_RUNNING, /* counters that cannot be programmed, stopped or reset */
    PFMX_PMU_ENERGY,       /* likewise */
    PFMX_PMU_IBS           /* one of Zen's samplers */
};

struct pfmx_pmu_info {
    const char *name, *title;
    /* "intel", "netburst", "amd", "itanium", "arm", "apple", "power", "riscv", "s390", "uncore" */
    const char *family;
    const char *aliases;     /* separated by spaces */
    const char *linux_names; /* its folders under /sys/bus/event_source/devices, likewise */
    const char *source;      /* where the table's facts come from */
    unsigned event_count;
    uint32_t general, fixed; /* the target's counters; uncore ones count as general */
    unsigned first_fixed;    /* the PMD number of fixed counter 0 */
    unsigned counter_width;  /* in bits */
    unsigned units;          /* enum pfmx_unit */
    bool classic;            /* libpfm 3.10 had a name for it */
    uint8_t kind;            /* enum pfmx_pmu_kind */
    uint16_t boxes;          /* of a unit: the most that a socket has; 256 if that is not known */
    uint32_t discovery_type; /* its type in Intel's discovery tables, or PFMX_NONE */
    bool has_watchdog;       /* Linux's rules leave a counter to the NMI watchdog, if that is on */
    uint32_t socket;         /* those of `general` that are the uncore's, on Nehalem and Westmere */
    uint32_t reserved_words[13];
};

enum pfmx_status pfmx_pmu_info(const struct pfmx_pmu *pmu, const struct pfmx_options *options,
                               struct pfmx_pmu_info *info);

/* Events and masks */

/* In place of a mask's index: the event itself. */
#define PFMX_NO_MASK 0xffffu

struct pfmx_entry {
    const char *name;
    uint32_t code;       /* as the classic API reports it */
    uint32_t counters;   /* for an event that needs a mask, those of all its masks */
    unsigned mask_count; /* the event's */
    bool needs_mask;
    bool precise;    /* it can be sampled with PEBS */
    bool wants_pebs; /* the vendor says that it counts only with PEBS on */
    bool deprecated; /* the vendor has a newer name for it */
    bool hidden;     /* this revision lacks it: no name finds it, and listings skip it */
    /* What the entry itself sets beside its code and unit mask. */
    uint8_t cmask;
    bool invert, edge, any_thread, equal;
    uint64_t extra;      /* for an offcore, latency or frontend register, or a unit's filters */
    const char *errata;  /* the vendor's numbers, such as "SKL057, SKL089", or "" */
    const char *refusal; /* why pfmx refuses to encode it, or "" */
    uint64_t wide_code;  /* `code`, with the bits that do not fit there */
    bool needs_prefix;   /* beside other PMUs, its unit takes it only after "UNIT::" */
    bool unfiltered;     /* it counts at every privilege level, and takes no narrower ones */
    bool user_only;      /* it counts at user level by nature, and takes no other */
    bool own_counter;    /* `code` is the number of its counter, as on IBM Z; `counters` is 0 */
    bool by_firmware;    /* the firmware counts it in software; `counters` is 0 */
    uint32_t reserved_words[14];
};

/* Describe one event, or one of its masks. PFMX_E_ARGUMENT past the last of either. */
enum pfmx_status pfmx_entry_at(const struct pfmx_pmu *pmu, const struct pfmx_options *options,
                               unsigned event, unsigned mask, struct pfmx_entry *entry);

/*
 * Functions that write text return its length without the terminator. If that is `size` or
 * more, the buffer gets an empty string, never a part. They return 0 for a bad argument.
 */
size_t pfmx_describe(const struct pfmx_pmu *pmu, unsigned event, unsigned mask, char *buffer,
                     size_t size);

/* The portable names, such as "cycles", in turn; NULL after the last. *meaning is event text. */
const char *pfmx_alias_at(const struct pfmx_pmu *pmu, size_t index, const char **meaning);

/* The further names that perf has for this PMU's events, such as "LLC-loads"; NULL after the last.
 */
const char *pfmx_perf_name_at(const struct pfmx_pmu *pmu, size_t index);

/* Modifiers, and perf's terms */

struct pfmx_modifier {
    const char *name;      /* its canonical spelling, such as "c" */
    const char *term;      /* its spelling between perf's slashes, such as "cmask"; or "" */
    uint64_t least, most;  /* a flag takes 0 and 1 */
    uint64_t config1_bits; /* its field in perf's config1, as a unit's filters have; or 0 */
    char letter;           /* perf's, or 0 */
    bool term_only;        /* it is written only between perf's slashes */
    bool is_setting; /* an event keeps its value; false for `event=`, `name=` and their like */
    bool is_part;    /* a term that fills one field of a code, as POWER's `pmcxsel` does */
    uint32_t reserved_words[5];
};

/* Those that a PMU takes, in turn, and then its terms for parts of a code. PFMX_E_ARGUMENT past the
 * last. */
enum pfmx_status pfmx_modifier_at(const struct pfmx_pmu *pmu, size_t index,
                                  struct pfmx_modifier *modifier);

/* Parsed events */

/*
 * A parsed event: a plain value that may be copied, but not stored for another release. It has a
 * meaning only on the PMU that it was made for.
 */
struct pfmx_event {
    uint64_t opaque[48];
};

/* In place of an event's index: the event is given by its code. */
#define PFMX_BY_NUMBER 0xffffu

/* Make an event with no modifiers from the indexes of pfmx_entry_at. */
enum pfmx_status pfmx_event_make(const struct pfmx_pmu *pmu, unsigned index, const unsigned *masks,
                                 size_t mask_count, struct pfmx_event *event);

/* Its index, or PFMX_BY_NUMBER; and its masks in turn, then PFMX_NO_MASK. */
unsigned pfmx_event_index(const struct pfmx_event *event);
unsigned pfmx_event_mask(const struct pfmx_event *event, size_t position);

/*
 * Give a modifier a value, in place of any that it has. `name` is any of its spellings. Whether it
 * suits the event is checked when that is encoded.
 */
enum pfmx_status pfmx_event_set(const struct pfmx_pmu *pmu, struct pfmx_event *event,
                                const char *name, uint64_t value, struct pfmx_error *error);

/* Whether the event was given that modifier. If so, *value gets its value, unless it is NULL. */
bool pfmx_event_get(const struct pfmx_event *event, const char *name, uint64_t *value);

/*
 * Parse text such as "L2_RQSTS:MISS:u", and check it by the hardware's rules. An event that only
 * Linux takes, such as "cycles:p" on Arm, needs a request.
 */
enum pfmx_status pfmx_event_parse(const struct pfmx_pmu *pmu, const char *text,
                                  struct pfmx_event *event, struct pfmx_error *error);

/* Write the canonical spelling, which names its levels and parses back to the same event. */
size_t pfmx_event_format(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                         const struct pfmx_options *options, char *buffer, size_t size);

/* Write it as its vendor does, such as "L2_RQSTS.MISS", with only the levels that it names. */
size_t pfmx_event_name(const struct pfmx_pmu *pmu, const struct pfmx_event *event, char *buffer,
                       size_t size);

/* The length of a list's first event: up to the end, or a comma or "}" outside "/.../". */
size_t pfmx_event_length(const char *list);

/* Encoding */

/*
 * The fields of Linux's perf_event_attr. All are 0 unless `valid`. That is false on NetBurst and
 * Itanium, and for Nehalem's and Westmere's uncore, a unit with no Linux driver, IBS before Zen,
 * and the times that perf measures itself.
 */
struct pfmx_perf {
    uint64_t config, config1, config2, config3;
    uint64_t sample_period; /* 0 to count; with `freq`, samples a second */
    double scale;           /* what to multiply a count by */
    const char *scale_unit; /* what a count is then in, such as "MiB"; or NULL */
    const char *folder;     /* under /sys/bus/event_source/devices; NULL if firmware names it */
    const char *refusal;    /* unless NULL, why Linux would not count the event rightly */
    uint32_t type;          /* PFMX_NONE if it must be read from the folder */
    bool valid;             /* perf has a code for the event */
    bool exclude_user, exclude_kernel, exclude_hv, exclude_host, exclude_guest;
    uint8_t precise_ip;
    bool freq, exclude_idle, pinned, exclusive;
    bool sample_read;                   /* a sample also reads the group */
    bool weak, percore, retire_latency; /* for perf itself: its W, percore and R */
    uint32_t reserved_words[3];
};

struct pfmx_encoding {
    struct pfmx_perf perf;
    uint32_t counters; /* where the event may count on this target, were all counters free */
    /*
     * Where it was put, or PFMX_NONE. pfmx_event_resolve gives its first choice. On IBM Z an event
     * is its counter, whose number can be too high for a set, so `counters` is 0 there.
     */
    unsigned counter;
    bool added;        /* pfmx supplied the event, because one of the others needs it */
    uint8_t needed_by; /* if so, that one's index */
    uint8_t place;     /* under Linux's rules: when to open it, the group's leader being 0 */
    bool has_box;      /* a unit's event is for one box, `box`, and not for each */
    uint32_t box;
    uint32_t reserved_words[2];
};

/* Encode one event without giving it a counter, as a kernel that does so itself needs. */
enum pfmx_status pfmx_event_resolve(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                    const struct pfmx_options *options,
                                    struct pfmx_encoding *encoding, struct pfmx_error *error);

/* What a register's address means. */
enum pfmx_space {
    PFMX_SPACE_NONE,   /* it has a name only, as Arm's system registers do */
    PFMX_SPACE_MSR,    /* x86 */
    PFMX_SPACE_SYSTEM, /* an index for another architecture's move-to-register instruction */
    PFMX_SPACE_PCI,
    PFMX_SPACE_MMIO
};

#define PFMX_EVERY_BOX 0xffffu
#define PFMX_NO_BIT    0xffu

/*
 * A register that several counters share, such as Intel's FIXED_CTRL, has only this set's bits. If
 * someone else holds another of its counters, merge the two values. With PFMX_EVERY_BOX the address
 * is box 0's. In PCI and MMIO space it is an offset, or PFMX_NONE where the firmware chooses it.
 */
struct pfmx_register {
    uint64_t value; /* for a PMD, what to start it from */
    const char *name;
    uint32_t number;             /* perfmon2's; PFMX_NONE for a global register */
    uint32_t address;            /* the hardware's, or PFMX_NONE */
    const struct pfmx_pmu *unit; /* the PMU that has it */
    uint16_t box;                /* which of that PMU's instances, or PFMX_EVERY_BOX */
    uint8_t space;               /* enum pfmx_space */
    bool clears;                 /* of an enable register: clear these bits, rather than set them */
    uint8_t shift;               /* of a top-down field's PMD: the lowest of its eight bits */
    /* Of a PMD: `value` is a preload, for a period. The next two are set only then. */
    bool preloaded;
    uint8_t overflow_bit;   /* its bit in `overflows`, or PFMX_NO_BIT */
    uint32_t write_address; /* where to write the preload, or PFMX_NONE */
    uint32_t reserved_words[1];
};

/* The debug registers that restrict counting to some ranges. */
struct pfmx_cover {
    unsigned register_count; /* 0 if the ranges are not in use; the rest is then unset */
    bool fine;
    uint64_t early[PFMX_MAX_RANGES], late[PFMX_MAX_RANGES]; /* bytes covered beyond range i */
    struct pfmx_register registers[2 * PFMX_MAX_RANGES];    /* pairs: an address, then a mask */
    uint8_t range_of_pair[PFMX_MAX_RANGES];
    uint32_t reserved_words[4];
};

/* Array elements past their counts are unset. */
struct pfmx_config {
    /* The events that pfmx adds come after the caller's, and are included in event_count. */
    unsigned event_count, pmc_count, pmd_count, enable_count, overflow_count;
    bool needs_pebs_buffer;
    bool needs_svm;        /* AMD: a guest or host bit is set, which counts only while SVM is on */
    uint32_t sibling_idle; /* counters that the other SMT thread must leave off */
    struct pfmx_encoding events[PFMX_MAX_EVENTS];
    struct pfmx_register pmcs[PFMX_MAX_REGISTERS];
    /* Entry i is where to read event i. Its number is PFMX_NONE if no register counts that. */
    struct pfmx_register pmds[PFMX_MAX_REGISTERS];
    /* Bits that whoever owns the PMU must also set. A kernel does that itself. */
    struct pfmx_register enables[PFMX_MAX_GLOBALS];
    /* The status register and then the one that clears it, each with the bits to watch; or none. */
    struct pfmx_register overflows[PFMX_MAX_GLOBALS];
    struct pfmx_cover code, data;
    uint32_t reserved_words[8];
};

/*
 * Encode a comma-separated list of events, which may be empty if `options` uses a unit.
 * The set is refused only if no legal assignment exists. Of the legal ones, the first in event
 * order wins, each event preferring a fixed counter, then the lowest number.
 * A core PMU takes none of its uncore's events here; a request mixes the two.
 */
enum pfmx_status pfmx_encode(const struct pfmx_pmu *pmu, const char *events,
                             const struct pfmx_options *options, struct pfmx_config *config,
                             struct pfmx_error *error);

/* The same for events that are parsed already. */
enum pfmx_status pfmx_encode_events(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                                    size_t count, const struct pfmx_options *options,
                                    struct pfmx_config *config, struct pfmx_error *error);

/* The index by which x86's RDPMC instruction reads a counter, or PFMX_NONE. */
uint32_t pfmx_rdpmc_index(const struct pfmx_pmu *pmu, unsigned counter);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
