/*
 * The constant tables that gen/ builds from events/. They hold offsets and indexes in place of
 * pointers, so loading the library relocates none of them. A field of a register is a bit mask.
 */
#ifndef PFMX_CORE_TABLE_H
#define PFMX_CORE_TABLE_H

#include <perfmon/pfmx.h>

#include "generated.h"

#define NO_PMC 0xff

enum family {
    FAMILY_INTEL,
    FAMILY_NETBURST,
    FAMILY_AMD,
    FAMILY_ITANIUM,
    FAMILY_ARM,
    FAMILY_COUNT
};

/* The flags of a definition. events/README.md explains those that a table sets. */
#define IS_HIDDEN               (UINT32_C(1) << 0) /* only there to keep the classic indexes */
#define IS_UNSUPPORTED          (UINT32_C(1) << 1) /* found by name, but this processor cannot count it */
#define IS_DEPRECATED           (UINT32_C(1) << 2)
#define IS_PART                 (UINT32_C(1) << 3) /* half of an offcore value: a request or a response */
#define IS_REPLAY               (UINT32_C(1) << 4) /* `extra` is a NetBurst replay metric */
#define IS_IN_SET               (UINT32_C(1) << 5) /* it belongs to an Itanium event set */
#define IS_UNCORE               (UINT32_C(1) << 6)
#define IS_LOAD_LATENCY         (UINT32_C(1) << 7)
#define IS_OPEN_LATENCY         (UINT32_C(1) << 8) /* `extra` is only the default threshold */
#define IS_PRECISE_STORE        (UINT32_C(1) << 9)
#define IS_WANTS_PEBS           (UINT32_C(1) << 10)
#define IS_TAKEN_ALONE          (UINT32_C(1) << 11)
#define IS_IBS                  (UINT32_C(1) << 12)
#define IS_SPAN_LIMITED         (UINT32_C(1) << 13)
#define IS_FILTER_OPCODE        (UINT32_C(1) << 14)
#define IS_FILTER_CODE_RANGE    (UINT32_C(1) << 15)
#define IS_FILTER_DATA_RANGE    (UINT32_C(1) << 16)
#define IS_BRANCH_TRACE         (UINT32_C(1) << 17)
#define IS_CANCEL               (UINT32_C(1) << 18)
#define IS_RETIRED              (UINT32_C(1) << 19)
#define IS_TAGGED               (UINT32_C(1) << 20)
#define IS_PREFETCH             (UINT32_C(1) << 21)
#define IS_FETCH_OR_PREFETCH    (UINT32_C(1) << 22)
#define IS_NEEDS_CHANNEL_1_IDLE (UINT32_C(1) << 23)
#define IS_IEAR                 (UINT32_C(1) << 24)
#define IS_DEAR                 (UINT32_C(1) << 25)
#define IS_FIRMWARE             (UINT32_C(1) << 26)
#define IS_SAMPLED              (UINT32_C(1) << 27) /* of a resolved event: PEBS is on */
#define IS_UNCHECKED                                                                               \
    (UINT32_C(1) << 28) /* of a resolved event: Itanium's filters may ignore it                    \
                         */
#define IS_FIXED_IF_PRESENT                                                                        \
    (UINT32_C(1) << 29)              /* general counters serve only for want of the fixed one */
#define IS_CHAIN (UINT32_C(1) << 30) /* it counts the overflows of the event before it */
#define IS_LEAKY (UINT32_C(1) << 31) /* its counts reach the other SMT thread's counter */

/* The traits of a definition. */
enum {
    ENTRY_FLAG = 1 << 0,   /* its unit mask is a union of flags, which an OR keeps apart */
    ENTRY_ALONE = 1 << 1,  /* it joins no other mask */
    ENTRY_HAS_KIN = 1 << 2 /* modifiers can turn it into a listed event with other limits */
};

/*
 * What an event, or an event with one mask, needs of the hardware. Its row holds the low 16 bits
 * of the select and the code, in which most events differ; many rows can then share the rest.
 */
struct definition {
    uint64_t select_high;
    uint64_t extra; /* its value for a shared register */
    uint32_t counters;
    uint32_t flags;
    uint32_t defaulted; /* bits of the select that only fill a field that no mask has set */
    uint32_t closed;    /* the fields with such a default that it sets itself */
    uint16_t code_high;
    uint16_t routes;     /* first of pfmx_routes */
    uint8_t route_count; /* 0 if a counter is all that it needs */
    uint8_t cpuid_mask;  /* the bit of CPUID.0xA:EBX that denies it */
    uint8_t traits;
    uint8_t choice;        /* unless 0, masks with the same one join only if they are equal */
    uint16_t gives, wants; /* markers: bit n stands for the PMU's nth */
    uint16_t refusal, linux_refusal, errata; /* in pfmx_notes */
    union {
        struct {
            uint32_t precise;     /* counters that can sample it */
            uint32_t distributed; /* those that can at precise level 3 */
        } intel;
        struct {
            /* With IS_SPAN_LIMITED: the counters left if the unit mask spans several groups. */
            uint32_t span_counters;
            uint8_t span_groups[4];
        } amd;
        struct {
            uint32_t early_counters; /* unless 0, those left with PFMX_LACKS_SECOND_IOQ */
        } netburst;
        struct {
            uint8_t umask, max_increment, channel, ear_mode, thread_type;
            uint8_t group, set;
            uint8_t firmware; /* with IS_FIRMWARE: its place in a target's firmware_events */
        } itanium;
    };
};

enum claim {
    CLAIM_NONE,
    CLAIM_EXCLUSIVE, /* the register serves one event */
    CLAIM_SHARED,    /* it serves all events that agree on its value */
    CLAIM_SELECTS,   /* the event sits in a selector, and so chooses its group's event set */
    CLAIM_NEEDS      /* the event needs another to have chosen its set in that selector */
};

#define MAX_ROUTES 16

/* One way to a counter: with each of `counters`, it stands for a placement. */
struct route {
    uint64_t compared; /* bits of `extra` that events on the same register must agree on */
    uint64_t valid;    /* bits that a shared register takes; others can fault */
    uint32_t counters;
    uint32_t blocks; /* counters that no other event may then use */
    uint16_t code;   /* unless 0, replaces the select's event code and unit mask */
    uint8_t pmc;     /* the register claimed; below 64 */
    uint8_t claim;   /* enum claim */
};

/* perf's terms for config1. Each but the first suits one kind of register. */
enum extra_term {
    TERM_NONE,
    TERM_CONFIG1,
    TERM_OFFCORE_RSP,
    TERM_FRONTEND,
    TERM_SNOOP_RSP,
    TERM_LDLAT
};

/* The routes of an event that is given by number. Its own comes first. */
struct numbered_route {
    uint16_t code; /* unit mask and event code */
    uint16_t routes;
    uint8_t route_count;
    uint8_t term; /* enum extra_term */
};

/* What holds for every config whose `bits` lie between `first` and `last`, listed or not. */
struct code_rule {
    uint64_t bits, first, last;
    uint32_t counters; /* for a config that no listed event has; all ones if it says nothing */
    uint32_t flags;
    uint16_t refusal, linux_refusal; /* in pfmx_notes */
    bool listed;                     /* the vendor lists these codes, with no name */
};

/* Some events count only what another event of the set marks for them. */
struct marker_row {
    uint32_t counters; /* one of the events that give it must be on these */
    uint16_t given_by; /* in pfmx_notes: event text */
    bool alternative;  /* of the alternatives that an event wants, any one will do */
};

struct mask_row {
    unsigned name : 24; /* in pfmx_names */
    unsigned length : 8;
    uint16_t definition;
    uint16_t description;
    uint16_t select_low, code_low;
};

/* Of a mask with several words. So a short modifier needs no search for the longest mask. */
#define MAX_MASK_WORDS 3
#define MIN_FIRST_WORD 3

/* The traits of an event. */
enum {
    ROW_NEEDS_MASK = 1 << 0,
    ROW_DOTTED = 1 << 1,      /* the name of some mask has several words */
    ROW_ONE_CODE = 1 << 2,    /* any number may stand for the unit mask */
    ROW_VALUE_MASKS = 1 << 3, /* its masks are values, not flags */
    ROW_ONE_EVENT = 1 << 4,   /* its masks differ only in their `extra` */
};

struct event_row {
    struct mask_row own;
    uint16_t first_mask; /* counted from the PMU's first */
    uint16_t mask_count;
    uint8_t traits;
    uint8_t flag_fields[2]; /* with ROW_VALUE_MASKS: masks may differ within one of these */
};

/* Two offsets in pfmx_sentences; a description is the first text followed by the second. */
struct description {
    uint32_t head, tail;
};

struct alias_row {
    uint32_t name, meaning;
};

struct field_row {
    uint64_t bits;
    uint32_t name;
    uint16_t id; /* enum field */
};

#define SAME_AS_ADDRESS 0xfffffffeu

/* A PMC or a PMD. `name` is 0 for a number that the PMU does not implement. */
struct register_row {
    uint32_t name;
    uint32_t address[2];    /* classic, and at Intel's version 6 */
    uint32_t classic_alt;   /* the classic API's reg_alt_addr, or SAME_AS_ADDRESS */
    uint16_t verbose;       /* in pfmx_templates: its LIBPFM_VERBOSE line */
    uint16_t verbose_alone; /* the same where no event owns the register */
    uint16_t fields;        /* first of pfmx_fields */
    uint16_t field_count;
    union {
        struct {
            uint64_t pmds;     /* the data registers that it controls */
            uint64_t constant; /* bits that are set whenever it is used */
            uint64_t idle;     /* its value when it must be written but restricts nothing */
        } pmc;
        struct {
            uint32_t rdpmc;
            uint16_t twin;   /* a fixed counter: the general event that counts the same, or 0 */
            uint16_t pseudo; /* a fixed counter: the code that stands for it alone, or 0 */
            uint8_t control; /* a counter: its PMC */
        } pmd;
    };
};

/* A global enable register: one run of counters maps to bits 0 and up, another to 32 and up. */
struct enable_row {
    uint32_t name, address;
    uint32_t low, high;
    uint8_t low_first, high_first;
    uint8_t constant; /* unless 0, the value when any of its counters is in use */
};

/* Registers that family code programs, whatever their number. */
enum role {
    ROLE_PEBS_ENABLE,
    ROLE_LBR_SELECT,
    ROLE_IBS_FETCH,
    ROLE_IBS_OP,
    ROLE_REPLAY_ENABLE,
    ROLE_REPLAY_MATRIX,
    ROLE_IEAR,
    ROLE_DEAR,
    ROLE_BRANCH_TRACE,
    ROLE_IPEAR,
    ROLE_MATCHER1,
    ROLE_MATCHER1_VALUE,
    ROLE_MATCHER2,
    ROLE_MATCHER2_VALUE,
    ROLE_MATCHER_CONTROL,
    ROLE_CODE_CONTROL,
    ROLE_DATA_CONTROL,
    ROLE_COUNT
};

/* The rules in which models of one family differ. events/README.md explains each. */
enum {
    RULE_VENDOR_MASKS = 1 << 0,
    RULE_TWINS_BY_ENCODING = 1 << 1,
    RULE_SHARED_ENABLE = 1 << 2,
    RULE_CMASK_COMBINES_MASKS = 1 << 3,
    RULE_PEBS_KEEPS_INTERRUPT = 1 << 4,
    RULE_PEBS_UNFILTERED = 1 << 5,
    RULE_LATENCY_ENABLE_BIT = 1 << 6,
    RULE_OPTIONAL_LATENCY = 1 << 7,
    RULE_ABSENT_EVENTS_VANISH = 1 << 8,
    RULE_IBS_COUNTS_UOPS = 1 << 9,
    RULE_DEAR_STOPS_TRACE = 1 << 10,
    RULE_MATCHER2_NEEDS_RETIRED = 1 << 11,
    RULE_MATCHERS_BAR_CHANNELS = 1 << 12,
    RULE_FETCH_KINDS = 1 << 13,
    RULE_PASTED_SELECTS = 1 << 14,
    RULE_KERNEL_AT_EL2 = 1 << 15
};

/* Which of libpfm 3.10's structs holds the model parameters. */
enum classic_params {
    PARAMS_NONE,
    PARAMS_I386_P6,
    PARAMS_COREDUO,
    PARAMS_CORE,
    PARAMS_INTEL_ATOM,
    PARAMS_NHM,
    PARAMS_GEN_IA32,
    PARAMS_AMD64,
    PARAMS_ITA,
    PARAMS_ITA2,
    PARAMS_MONT
};

enum vendor {
    VENDOR_INTEL,
    VENDOR_AMD,
    VENDOR_ARM,
    VENDOR_IA64,
    VENDOR_HYGON
};

/*
 * CPUs that have a PMU; ranges include both ends. On Arm `family` is the implementer and the
 * model the part number. Of the rows that match, those of the lowest `rank` win.
 */
struct cpu_row {
    uint16_t pmu;
    uint8_t vendor; /* enum vendor */
    uint8_t rank;   /* 0 for a listed model; higher for "any other" */
    uint16_t family[2], model[2];
    uint8_t stepping[2];
    uint8_t core_type, native_model; /* Intel hybrids; 0 elsewhere */
    bool fallback;                   /* the PMU has only the architecture's common events */
    /* A hybrid model sold with this core type alone shows this many general counters; or 0. */
    uint8_t sole_counters;
    uint8_t force_abort_counters; /* those that a transaction corrupts under TSX force abort */
    bool lacks_second_ioq;
};

struct pfmx_pmu {
    /* The hash index of event and mask names. */
    uint32_t slots, slot_count; /* in pfmx_slots */
    uint32_t seeds, seed_count; /* in pfmx_seeds */
    uint32_t events, masks;     /* first of pfmx_event_rows and pfmx_mask_rows */
    uint16_t event_count;
    uint16_t pmcs, pmds; /* first of pfmx_registers, which they index by number */
    uint8_t pmc_count, pmd_count;

    uint8_t family; /* enum family */
    uint8_t levels; /* those that the counters can tell apart */
    uint8_t enable_count;
    bool v6_by_default;
    uint32_t rules;
    uint32_t units;     /* enum pfmx_unit */
    uint32_t modifiers; /* bit n for modifier n */

    uint32_t general, general_smt_off, general_max; /* the first by default */
    uint32_t fixed, fixed_smt_off, fixed_max;
    uint32_t others; /* uncore counters and IBS units */
    uint32_t uncore;
    uint32_t precise_fixed; /* the fixed counters that can do PEBS */
    uint32_t unfiltered;    /* counters with no select register: the fixed ones, the uncore's too */
    uint8_t first_fixed;    /* counters are preferred from this number up, then from 0 */
    uint16_t enables;       /* first of pfmx_enables */

    uint64_t select_base; /* the select register with no event and no level */
    uint64_t config_bits; /* its part that perf's `config` holds; 0 if perf has none */
    uint64_t modifier_bits[PFMX_MOD_COUNT]; /* a level's bit is flipped when it counts */
    uint64_t code_bits, umask_bits;
    uint64_t agreed_bits;  /* an event's masks must agree on these */
    uint64_t request_bits; /* of an offcore value; the rest is the response */
    uint64_t paired_bits;  /* of an offcore value: masks must set all of them or none */
    uint64_t merge_select; /* what turns a counter into the upper half of its neighbour */

    uint16_t numbered, numbered_count;    /* in pfmx_numbered_routes */
    uint16_t code_rules, code_rule_count; /* in pfmx_code_rules */
    uint16_t markers, marker_count;       /* in pfmx_markers */
    uint16_t chain_routes;                /* of an event that a CHAIN follows */
    uint16_t chain_route_count;
    uint16_t latency_helper;        /* unless 0, the code that must count beside load latency */
    uint16_t aliases, alias_count;  /* in pfmx_aliases */
    uint16_t any_thread_codes[4];   /* unless all 0, the only events that take `t` */
    uint32_t fine_page;             /* Itanium: 0 without filter channels */
    uint8_t role_pmc[ROLE_COUNT];   /* NO_PMC where it has none */
    uint8_t role_order[ROLE_COUNT]; /* the roles that it has, in their order of output */
    uint8_t role_count;
    uint8_t counter_width;

    uint32_t name, title, other_names, linux_names, source; /* in pfmx_names */

    struct {
        uint32_t name;         /* in pfmx_names */
        uint32_t revision;     /* likewise */
        int16_t type;          /* PFMLIB_*_PMU */
        uint8_t params;        /* enum classic_params */
        uint8_t counter_width; /* the bits that a program may write */
        bool default_of_type;  /* pfm_force_pmu(type) takes this one */
        bool known;            /* 3.10 had it, so its table gives `name` */
    } classic;
};

struct pmu_name_row {
    unsigned name : 24;
    unsigned length : 8;
    uint16_t pmu;
};

#pragma GCC visibility push(hidden)

/* True for the bytes of a word: letters, digits and the underscore. */
extern const bool pfmx_word_bytes[256];
/* Offset 0 of each pool is "", and eight bytes can be read from any offset. */
extern const char pfmx_names[], pfmx_sentences[], pfmx_templates[], pfmx_notes[];
extern const struct pfmx_pmu pfmx_pmus[PMU_COUNT];
extern const struct pmu_name_row pfmx_pmu_names[PMU_NAME_COUNT];
extern const struct cpu_row pfmx_cpus[CPU_ROW_COUNT];
extern const struct event_row pfmx_event_rows[];
extern const struct mask_row pfmx_mask_rows[];
extern const struct definition pfmx_definitions[];
extern const struct description pfmx_descriptions[];
extern const struct route pfmx_routes[];
extern const struct numbered_route pfmx_numbered_routes[];
extern const struct code_rule pfmx_code_rules[];
extern const struct marker_row pfmx_markers[];
extern const struct alias_row pfmx_aliases[];
extern const struct register_row pfmx_registers[];
extern const struct field_row pfmx_fields[];
extern const struct enable_row pfmx_enables[];
extern const uint16_t pfmx_slots[];
extern const uint8_t pfmx_seeds[];
/* The descriptions of Nehalem's load-latency data sources. */
extern const uint16_t pfmx_data_sources[16];

#pragma GCC visibility pop

static inline const struct event_row *event_row(const struct pfmx_pmu *pmu, unsigned event)
{
    return &pfmx_event_rows[pmu->events + event];
}

static inline const struct mask_row *mask_row(const struct pfmx_pmu *pmu,
                                              const struct event_row *event, unsigned mask)
{
    return &pfmx_mask_rows[pmu->masks + event->first_mask + mask];
}

static inline const struct definition *definition_of(const struct mask_row *row)
{
    return &pfmx_definitions[row->definition];
}

/* A row's bits of the counter's control register. */
static inline uint64_t select_of(const struct mask_row *row)
{
    return definition_of(row)->select_high | row->select_low;
}

/* What the classic API reports as its code. */
static inline uint32_t code_of(const struct mask_row *row)
{
    return (uint32_t)definition_of(row)->code_high << 16 | row->code_low;
}

/* A select as it is when the event takes this route, which may be NULL. */
static inline uint64_t routed_select(uint64_t select, const struct route *route)
{
    return route && route->code ? (select & ~(uint64_t)UINT16_MAX) | route->code : select;
}

static inline const char *name_of(const struct mask_row *row)
{
    return pfmx_names + row->name;
}

static inline const struct register_row *pmc_row(const struct pfmx_pmu *pmu, unsigned number)
{
    return &pfmx_registers[pmu->pmcs + number];
}

static inline const struct register_row *pmd_row(const struct pfmx_pmu *pmu, unsigned number)
{
    return &pfmx_registers[pmu->pmds + number];
}

/* A register's field; 0 if it has no such field. */
static inline uint64_t field_bits(const struct register_row *reg, enum field id)
{
    for (unsigned i = 0; i < reg->field_count; i++)
        if (pfmx_fields[reg->fields + i].id == id)
            return pfmx_fields[reg->fields + i].bits;
    return 0;
}

#endif
