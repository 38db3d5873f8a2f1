/*
 * The constant tables that gen/ builds from events/. They hold offsets and indexes in place of
 * pointers, so loading the library relocates none of them. A field of a register is a bit mask.
 */
#ifndef PFMX_BASE_TABLE_H
#define PFMX_BASE_TABLE_H

#include <perfmon/pfmx.h>

#include "base/claim.h"
#include "generated.h"

/*
 * What an event needs of the hardware. A set's 32 of these are on the stack, which is small in a
 * kernel, so all that only goes to Linux is read from the parsed event instead.
 */
struct resolved {
    union {
        uint64_t select;      /* the control register, were it on a general counter */
        uint64_t select_high; /* in a definition, which leaves the low 16 bits to its rows */
    };
    uint64_t extra; /* the value of its placements' claims */
    uint64_t flags; /* IS_ */
    union {
        uint64_t period;  /* once its family has refined it, with IS_PERIODIC */
        uint64_t claimed; /* likewise with IS_BOXED: the filters' bits whose value `extra` gives */
        struct {
            uint32_t precise;     /* counters that can sample it */
            uint32_t distributed; /* those that can at precise level 3 */
        } intel;
        /* The rest hold only in a definition. */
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
        struct {
            uint16_t box;       /* unless 0, 1 + the box that its name chooses */
            uint8_t scale;      /* in pfmx_scales */
            uint8_t no_default; /* unless 0, 1 + a bit of config1 that goes without its default */
        } uncore;
        struct {
            uint8_t generic; /* with IS_GENERIC: perf's config */
        } wired;
    };
    uint32_t counters;                                 /* the legal ones, free or not */
    unsigned gives : MAX_MARKERS, wants : MAX_MARKERS; /* bit n stands for the PMU's nth marker */
    /* Unless 0, 1 + the one box that it counts in; on a core PMU, its event's `folder`. */
    unsigned box : 9;
    unsigned only : 2;   /* ONLY_ */
    uint16_t definition; /* that of the event or its first mask; 0 if it is like none */
    union {
        uint16_t refusal;      /* in pfmx_notes; only Linux's, unless it has IS_UNSUPPORTED */
        uint16_t blamed_field; /* after a fault in a unit's field */
    };
    uint16_t placements : 12; /* first of pfmx_placements */
    uint16_t precise : 4;
    uint8_t placement_count : 5; /* 0 if a counter is all that it needs */
    uint8_t marks : 3;           /* under Linux's rules: MARK_ */
    uint8_t levels;
};

/*
 * A definition is an event, or an event with one mask, before any modifier. Its row holds the low
 * 16 bits of the select and the code, in which most events differ; many rows can share the rest.
 */
struct definition_row {
    struct resolved definition;
    uint32_t defaulted; /* bits of the select that only fill a field that no mask has set */
    uint32_t closed;    /* the fields with such a default that it sets itself */
    uint16_t code_high;
    uint16_t errata;    /* in pfmx_notes */
    uint8_t cpuid_mask; /* the bit of CPUID.0xA:EBX that denies it */
    uint8_t choice;     /* unless 0, masks with the same one join only if they are equal */
};

/* The placements of an event that is given by number. That of its own code comes first. */
struct numbered_route {
    uint32_t code; /* unit mask and event code */
    uint16_t placements;
    uint8_t placement_count;
    uint8_t term; /* the modifier that gives its register's value, or MOD_COUNT */
};

/* Whether a row's `bits` of a value lie between its `first` and `last`. */
#define COVERS(row, value)                                                                         \
    (((value) & (row)->bits) >= (row)->first && ((value) & (row)->bits) <= (row)->last)

/* What holds for every config whose `bits` lie between `first` and `last`, listed or not. */
struct code_rule {
    uint64_t bits, first, last;
    uint64_t flags;
    uint32_t counters; /* for a config that no listed event has; all ones if it says nothing */
    uint16_t refusal, linux_refusal; /* in pfmx_notes */
    bool listed;                     /* the vendor lists these codes, with no name */
};

/* Some events count only what another event of the set marks for them. */
struct marker_row {
    uint32_t counters; /* one of the events that give it must be on these */
    uint16_t given_by; /* in pfmx_notes: event text */
    bool alternative;  /* of the alternatives that an event wants, any one will do */
    bool partner;      /* the giver selects a group of events, so it must be of the same one */
};

/* Aligned to two bytes, so that an event's row needs no padding. */
struct __attribute__((packed, aligned(2))) mask_row {
    unsigned name : 24; /* in pfmx_names */
    unsigned length : 8;
    uint16_t definition;
    uint16_t description;
    uint16_t select_low, code_low;
};

struct event_row {
    struct mask_row own;
    uint16_t first_mask; /* in pfmx_mask_rows */
    uint16_t mask_count;
    uint8_t traits;      /* ROW_ */
    uint8_t flag_fields; /* in pfmx_flag_fields */
};

/* With ROW_VALUE_MASKS: masks may differ within one of these fields of the unit mask. */
struct flag_fields {
    uint8_t bits[2];
};

/* Its two halves, in pfmx_sentences by steps of SENTENCE_STEP. */
struct description {
    uint16_t head, tail;
};

/* perf_event_attr's types. */
enum {
    TYPE_HARDWARE = 0,
    TYPE_SOFTWARE = 1,
    TYPE_CACHE = 3,
    TYPE_RAW = 4
};

#define TYPE_SHIFT 24 /* in an alias's `number` */

/* A name beside the events'. It stands for the event text `meaning`, or else for a code. */
struct alias_row {
    uint64_t config[2], config1; /* the first with SMT on, the second with it off */
    uint32_t name, meaning;
    uint32_t number; /* perf's type in the top byte, above its config; all ones if it has none */
    uint8_t scale[2];
    uint8_t length;
    uint8_t traits; /* ALIAS_ */
};

/*
 * A cache (0), an operation (1) or a result (2), whose `value` is that byte of the number; or a
 * whole name that only looks like a cache's (3).
 */
struct cache_word_row {
    uint32_t name;
    uint8_t length, place, value;
};

/* Where Linux puts each config whose `bits` lie between `first` and `last`. */
struct constraint_row {
    uint64_t bits, first, last;
    uint32_t counters;
    uint8_t marks; /* MARK_ */
};

/* What Linux's driver does for a model. events/README.md explains the members. */
struct linux_row {
    uint32_t level3_instructions, level3_others;
    uint32_t cycles_become[3];
    uint16_t counting, counting_count, precise, precise_count; /* in pfmx_constraints */
    uint16_t msrs, msr_count;                                  /* in pfmx_numbered_routes */
    uint16_t cycles, instructions, ibs_codes[2];
    uint16_t min_period, min_period_distributed, min_period_level3;
    uint8_t precise_max;
    bool has_constraints, others_as_counting, long_takes_pair, in_group_order;
    bool assigns_exactly; /* it runs every group that the hardware can */
};

/* A modifier, or one of perf's terms, as every PMU spells it. */
struct modifier_row {
    uint32_t name, term; /* in pfmx_names */
    char letter;
    uint8_t traits; /* MODIFIER_ */
    uint8_t slot;   /* its place among a parsed event's numbers; NUMBER_SLOTS for a flag */
};

struct spelling_row {
    unsigned name : 24;
    unsigned length : 8;
    uint8_t modifier;
    bool glued; /* its number follows with no =, as in Intel's "c1" */
};

/* A modifier on one PMU. */
struct setting_row {
    uint64_t bits;         /* of the select; a level's bit is flipped when it counts */
    uint64_t config1_bits; /* on Arm, and of a unit's filters */
    uint64_t least, most;
    /* Of a unit's field: the defaults that giving it drops, and the select's bits that it sets. */
    uint64_t drops, sets;
    uint32_t name; /* unless 0, what the unit calls it */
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
    uint8_t field_count : 7;
    bool native_only : 1; /* the classic API does not show it */
    uint8_t space;        /* enum pfmx_space */
    union {
        struct {
            uint64_t pmds;     /* the data registers that it controls */
            uint64_t constant; /* bits that are set whenever it is used */
            uint64_t idle;     /* its value when it must be written but restricts nothing */
        } pmc;
        struct {
            uint32_t rdpmc;
            uint32_t full_width_alias; /* unless 0, an address at which it takes all its bits */
            uint16_t twin;   /* a fixed counter: the general event that counts the same, or 0 */
            uint16_t pseudo; /* a fixed counter: the code that stands for it alone, or 0 */
            uint8_t control; /* a counter: its PMC, or NO_PMC */
            /* The numbers of its own bits in Intel's FIXED_CTRL and PEBS_ENABLE. */
            uint8_t kernel_bit, user_bit, any_bit, interrupt_bit, adaptive_bit;
            uint8_t pebs_bit, latency_bit;
            uint16_t box_offsets; /* unless 0, in place of its unit's */
        } pmd;
    };
};

/* A global enable register: one run of counters maps to bits 0 and up, another to 32 and up. */
struct enable_row {
    uint32_t name, address;
    uint32_t low, high;
    uint8_t low_first, high_first;
    uint8_t space;     /* enum pfmx_space */
    bool clears;       /* a set bit stops its counter */
    uint32_t constant; /* unless 0, the value when any of its counters is in use */
};

/* What a register writer needs to sample. Its runs of registers are in pfmx_enables. */
struct sampling_row {
    uint64_t pebs_status, fields_status, branches_status; /* bits of the overflow registers */
    uint16_t overflows, interrupts, branch_enables, stops;
    uint16_t records; /* in pfmx_registers */
    uint16_t latency_codes[2], distributed_code;
    uint8_t overflow_count, interrupt_count, branch_enable_count, stop_count, record_count;
    uint8_t first_record; /* its PMD number */
    uint8_t writes;       /* enum writes */
    uint8_t least;        /* period */
    /* What a period adds to the last enable register; and besides, with 64-bit counters. */
    uint8_t control_sets, wide_control_sets;
    /* PMCs, or NO_PMC: adaptive PEBS's, counter 0's for architectural PEBS, and the LBR's. */
    uint8_t data_config, first_config, branch_control, branch_depth;
    bool rounds_distributed;
};

/* A group of filter fields, as bits of config1. Events with config & mask == value claim it. */
struct filter_row {
    uint64_t mask, value;
    uint64_t bits, defaults, required;
};

struct scale_row {
    double factor;
    uint32_t unit; /* in pfmx_names */
};

/* What a unit outside the cores has beyond its struct pfmx_pmu. */
struct unit_row {
    uint64_t defaults;                                /* of the select's fields */
    uint64_t period_bits, latency_bits, latency_sets; /* IBS */
    uint16_t filters, filter_count;                   /* in pfmx_filters */
    uint16_t names, name_count;                       /* in pfmx_folders */
    uint16_t boxes;
    uint16_t box_offsets; /* in pfmx_box_offsets; 0 if all boxes have the same addresses */
    uint16_t cores[3];    /* its processor's, in pfmx_pmus; the rest are all ones */
    uint16_t discovery_type;
    uint8_t kind;        /* enum pfmx_pmu_kind */
    uint8_t cpuid;       /* enum cpuid_unit */
    bool borrows_folder; /* Linux shows it as a box of another unit */
};

/* Whether the `bits` of one of an event's words lie between `first` and `last`. */
struct test_row {
    uint64_t bits, first, last;
    uint8_t word; /* enum word */
    bool negated;
};

/* Rows of pfmx_tests, all of which must hold. */
struct condition {
    uint16_t first, count;
};

/* What follows for an event that meets a condition. */
struct rule_row {
    uint64_t flags;
    uint32_t counters; /* it is held to these */
    uint32_t sets;     /* bits that its code gains */
    struct condition when;
    uint16_t refusal; /* in pfmx_notes */
    uint16_t gives, wants;
};

/* Takes a field of an event, or else ones, to some bits of a register. */
struct wire_row {
    uint64_t from, to; /* `to` is for the lowest of `counters`, and moves by `step` for each next */
    uint64_t agreed;   /* unless 0, the field's place in the claim on AGREED_PMC */
    uint32_t counters; /* it serves the events on these */
    struct condition when;
    uint16_t name; /* in pfmx_notes: what the events agree on */
    uint8_t word;  /* enum word */
    uint8_t slot;  /* its register in claimed_pmcs; OWN_CONTROL; or NO_PMC */
    int8_t step;
    bool for_any; /* it also serves the events that are assigned no counter */
    bool clears;  /* this beats every wire that sets those bits */
};

/* Where a wire ends for the event on one counter, which `seat` has the bit of. */
static inline uint64_t wired_bits(const struct wire_row *wire, uint32_t seat)
{
    int shift = wire->step * (int)count_bits(wire->counters & (seat - 1));

    return shift < 0 ? wire->to >> -shift : wire->to << shift;
}

/* With RULE_FLOATING_CONFIG1, wires take so many bits of config1, and above them a power of 4. */
#define MANTISSA_BITS 8

/* How a PMU of the family `wired` turns events into registers. */
struct wiring_row {
    uint64_t flag_bits;         /* listed codes that differ only in these may be ORed */
    uint32_t unlisted;          /* the counters of a code that no event has, before the rules */
    uint16_t rules, rule_count; /* in pfmx_rules */
    uint16_t wires, wire_count; /* in pfmx_wires */
    uint16_t terms, term_count; /* in pfmx_fields: perf's terms for parts of a code */
    uint8_t enable_pmc;         /* the one that is an enable register, or NO_PMC */
    uint8_t firmware_counters;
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
    bool sole_core_type;          /* the model never has another */
    uint8_t force_abort_counters; /* those that a transaction corrupts under TSX force abort */
    bool lacks_second_ioq;
    bool has_revision;  /* POWER: some revisions miscount */
    uint32_t id, uarch; /* in pfmx_names: patterns that must match too, unless 0 */
};

/* A perfect hash of names. */
struct name_index {
    uint32_t slots, seeds; /* first of each, in pfmx_slots or another such pool */
    uint16_t slot_mask;
    uint8_t seed_shift, salt;
};

struct pfmx_pmu {
    uint64_t select_base; /* the select register with no event and no level */
    uint64_t user_select; /* the same at user level */
    uint64_t config_bits; /* its part that perf's `config` holds; 0 if perf has none */
    uint64_t modifiers;   /* bit n for modifier n */

    struct name_index index; /* of its events and masks */
    uint32_t events;         /* first of pfmx_event_rows */
    uint16_t event_count;
    uint16_t pmcs, pmds;  /* first of pfmx_registers, which they index by number */
    uint8_t checkpointed; /* the only counter that an aborted transaction rolls back */

    uint32_t rules;                                 /* RULE_ */
    uint32_t units;                                 /* enum pfmx_unit */
    uint32_t general, general_smt_off, general_max; /* the first by default */
    uint32_t fixed, fixed_smt_off, fixed_max;
    uint32_t others; /* uncore counters and IBS units */
    uint32_t uncore;
    uint32_t precise;    /* the counters that can do PEBS */
    uint32_t unfiltered; /* counters with no select register: the fixed ones, the uncore's too */
    uint32_t folder;     /* in pfmx_names: its folder in Linux, if that has one name */
    uint32_t any_folder; /* the folder that perf takes for any core PMU of its kind */
    uint32_t perf_type;
    uint16_t enables; /* first of pfmx_enables */
    uint8_t enable_count;
    uint8_t first_fixed;    /* counters are preferred from this number up, then from 0 */
    uint8_t family;         /* enum family */
    uint8_t levels;         /* those that the counters can tell apart */
    uint8_t default_levels; /* those of `user_select` */
    uint8_t pmc_count, pmd_count;
    uint8_t counter_width, fixed_width;
    bool v6_by_default;

    uint64_t code_bits, umask_bits, interrupt_bit, enable_bit;
    uint64_t svm_bits;     /* of the select: they stop the count while SVM is off */
    uint64_t agreed_bits;  /* an event's masks must agree on these */
    uint64_t request_bits; /* of an offcore value; the rest is the response */
    uint64_t paired_bits;  /* of an offcore value: masks must set all of them or none */
    uint64_t merge_select; /* what turns a counter into the upper half of its neighbour */

    uint32_t name, title, other_names, source, family_name; /* in pfmx_names, as are the next */
    uint32_t linux_names;
    uint32_t fine_page; /* Itanium: 0 without filter channels */

    uint16_t numbered, numbered_count;    /* in pfmx_numbered_routes */
    uint16_t code_rules, code_rule_count; /* in pfmx_code_rules */
    uint16_t aliases, name_count;         /* in pfmx_aliases */
    uint16_t alias_count;                 /* so many of those come first, and have a `meaning` */
    uint16_t folders, folder_count;       /* in pfmx_folders: those that an event's text may name */
    uint16_t linux_row;                   /* in pfmx_linux_rows; 0 if it has none */
    uint16_t unit;                        /* unless 0, 1 + its place in pfmx_units */
    uint16_t sampling;                    /* in pfmx_samplings */
    uint16_t wiring;                      /* in pfmx_wirings; 0 if it has none */
    uint16_t spellings;                   /* unless 0, the first of its pfmx_own_spellings */
    uint16_t markers;                     /* first of pfmx_markers */
    uint16_t pairs, pair_count;           /* the placements of an event that a CHAIN follows */
    uint16_t latency_helper;      /* unless 0, the code that must count beside load latency */
    uint16_t any_thread_codes[4]; /* unless all 0, the only events that take `t` */

    /* The register that holds a byte for each top-down field. */
    struct {
        uint32_t name, address, rdpmc;
        uint16_t slots, first_code; /* of the fields' leader, and of field 0 */
        uint8_t fields, pmd, enable_bit;
    } topdown;

    struct {
        uint32_t name;         /* in pfmx_names */
        uint32_t revision;     /* likewise */
        int16_t type;          /* PFMLIB_*_PMU */
        uint8_t params;        /* enum classic_params */
        uint8_t counter_width; /* the bits that a program may write */
        bool default_of_type;  /* pfm_force_pmu(type) takes this one */
        bool known;            /* 3.10 had it, so its table gives `name` */
    } classic;

    uint8_t settings[MOD_COUNT];             /* in pfmx_settings */
    uint8_t role_pmc[ROLE_COUNT];            /* NO_PMC where it has none */
    uint8_t claimed_pmcs[MAX_LEDGER_CLAIMS]; /* those that claims program, in output order */
    uint8_t claimed_pmc_count;
    uint8_t dialect; /* unless 0, 1 + its place in pfmx_dialects */
    uint8_t kept;    /* unless 0, 1 + its place in pfmx_kept_tables */
};

struct pmu_name_row {
    unsigned name : 24;
    unsigned length : 8;
    uint16_t pmu;
};

struct processor_row {
    uint32_t name, id; /* such as "alderlake", and the CPU id that it stands for */
};

/* The search's vocabulary. A `word` is in pfmx_search_words. */
struct synonym_row {
    uint16_t word, group;
    uint8_t length;
    bool related; /* the others of its group find it, but it does not find them */
};

struct weighed_word_row {
    uint16_t word;
    uint8_t length;
    bool niche; /* else it is a filler */
};

#pragma GCC visibility push(hidden)

extern const struct pfmx_options pfmx_default_options;
/* True for the bytes of a word: letters, digits and the underscore. */
extern const bool pfmx_word_bytes[256];
/* Offset 0 of each pool is "", and eight bytes can be read from any offset. */
extern const char pfmx_names[], pfmx_templates[], pfmx_notes[];
extern const struct pfmx_pmu pfmx_pmus[PMU_COUNT];
extern const struct pfmx_pmu pfmx_kept_tables[], pfmx_units[];
extern const struct unit_row pfmx_unit_rows[];
extern const struct filter_row pfmx_filters[];
extern const struct scale_row pfmx_scales[];
extern const int32_t pfmx_box_offsets[];
extern const struct pmu_name_row pfmx_pmu_names[PMU_NAME_COUNT];
extern const struct processor_row pfmx_processors[PROCESSOR_ROW_COUNT];
extern const struct cpu_row pfmx_cpus[CPU_ROW_COUNT];
extern const struct event_row pfmx_event_rows[];
extern const struct mask_row pfmx_mask_rows[];
extern const struct flag_fields pfmx_flag_fields[];
extern const struct definition_row pfmx_definitions[];
extern const struct description pfmx_descriptions[];
extern const uint8_t pfmx_sentences[];
extern const char pfmx_words[];
extern const uint16_t pfmx_word_offsets[]; /* in pfmx_words; each word ends where the next starts */
extern const struct placement pfmx_placements[];
extern const struct modifier_row pfmx_modifiers[MOD_COUNT];
/* MOD_COUNT for a byte that is no letter of perf's. */
extern const uint8_t pfmx_letter_modifiers[128];
extern const struct spelling_row pfmx_spellings[SPELLING_COUNT + 1];
/* The names that PMUs give to spare modifiers. A row of length 0 ends each PMU's. */
extern const struct spelling_row pfmx_own_spellings[OWN_SPELLING_COUNT];
extern const struct test_row pfmx_tests[];
extern const struct rule_row pfmx_rules[];
extern const struct wire_row pfmx_wires[];
extern const struct wiring_row pfmx_wirings[];
extern const struct sampling_row pfmx_samplings[];
extern const struct setting_row pfmx_settings[];
extern const struct numbered_route pfmx_numbered_routes[];
extern const struct code_rule pfmx_code_rules[];
extern const struct marker_row pfmx_markers[];
/* Every PMU of perf's takes those from 1 up to COMMON_ALIASES. */
extern const struct alias_row pfmx_aliases[];
extern const struct cache_word_row pfmx_cache_words[CACHE_WORDS];
extern const uint32_t pfmx_folders[];
extern const struct constraint_row pfmx_constraints[];
extern const struct linux_row pfmx_linux_rows[];
extern const struct register_row pfmx_registers[];
extern const struct field_row pfmx_fields[];
extern const struct enable_row pfmx_enables[];
extern const uint16_t pfmx_slots[];
extern const char pfmx_search_words[];
extern const struct synonym_row pfmx_synonyms[SYNONYM_COUNT];
extern const struct weighed_word_row pfmx_weighed_words[WEIGHED_WORD_COUNT];
/* The descriptions of Nehalem's load-latency data sources. */
extern const uint16_t pfmx_data_sources[16];

/* For each of pfmx_pmus, the names of the events that count each enum pfmx_work. */
extern const struct work_row {
    uint32_t events[6];
    uint8_t speculative; /* a bit for each */
    bool if_listed;
} pfmx_work_rows[];

#pragma GCC visibility pop

/*
 * The PMU without the vendor's supplement, if it has one: what the classic API shows, and what
 * several masks together mean. Its events and masks have the same indexes in the PMU itself.
 */
static inline const struct pfmx_pmu *kept_table(const struct pfmx_pmu *pmu)
{
    return pmu->kept ? &pfmx_kept_tables[pmu->kept - 1] : pmu;
}

/* The same, unless only the supplement has the event. */
static inline const struct pfmx_pmu *kept_table_of(const struct pfmx_pmu *pmu, unsigned event)
{
    return event < kept_table(pmu)->event_count ? kept_table(pmu) : pmu;
}

/* Only for a PMU whose `unit` is not 0. */
static inline const struct unit_row *unit_of(const struct pfmx_pmu *pmu)
{
    return &pfmx_unit_rows[pmu->unit - 1];
}

static inline const struct sampling_row *sampling_of(const struct pfmx_pmu *pmu)
{
    return &pfmx_samplings[pmu->sampling];
}

/* The bits that some counters have in a global register. */
static inline uint64_t enable_bits(const struct enable_row *row, uint32_t counters)
{
    return (counters & row->low) >> row->low_first |
           (uint64_t)((counters & row->high) >> row->high_first) << 32;
}

/* What the register holds so that they count. */
static inline uint64_t enable_value(const struct enable_row *row, uint32_t counters)
{
    return row->constant ? row->constant : enable_bits(row, counters);
}

static inline const struct wiring_row *wiring_of(const struct pfmx_pmu *pmu)
{
    return &pfmx_wirings[pmu->wiring];
}

/* Its counters cannot be programmed, so any number of events may read one. */
static inline bool runs_freely(const struct pfmx_pmu *pmu)
{
    return unit_of(pmu)->kind == PFMX_PMU_FREE_RUNNING || unit_of(pmu)->kind == PFMX_PMU_ENERGY;
}

static inline const struct event_row *event_row(const struct pfmx_pmu *pmu, unsigned event)
{
    return &pfmx_event_rows[pmu->events + event];
}

static inline const struct mask_row *mask_row(const struct event_row *event, unsigned mask)
{
    return &pfmx_mask_rows[event->first_mask + mask];
}

static inline const struct resolved *definition_of(const struct mask_row *row)
{
    return &pfmx_definitions[row->definition].definition;
}

static inline const struct resolved *definition_in(const struct resolved *event)
{
    return &pfmx_definitions[event->definition].definition;
}

/* A row's bits of the counter's control register. */
static inline uint64_t select_of(const struct mask_row *row)
{
    return definition_of(row)->select_high | row->select_low;
}

/* Those of them that it sets even beside other masks. */
static inline uint64_t own_bits(const struct mask_row *row)
{
    return select_of(row) & ~(uint64_t)pfmx_definitions[row->definition].defaulted;
}

/* What the classic API reports as its code. */
static inline uint32_t code_of(const struct mask_row *row)
{
    return (uint32_t)pfmx_definitions[row->definition].code_high << 16 | row->code_low;
}

/* A select as it is on this placement, which may be NULL. */
static inline uint64_t placed_select(uint64_t select, const struct placement *placement)
{
    return placement && placement->code ? (select & ~(uint64_t)UINT16_MAX) | placement->code
                                        : select;
}

static inline const struct setting_row *setting_of(const struct pfmx_pmu *pmu,
                                                   enum modifier modifier)
{
    return &pfmx_settings[pmu->settings[modifier]];
}

static inline bool is_in_range(const struct setting_row *setting, uint64_t value)
{
    return value >= setting->least && value <= setting->most;
}

static inline uint64_t modifier_bits(const struct pfmx_pmu *pmu, enum modifier modifier)
{
    return setting_of(pmu, modifier)->bits;
}

static inline bool takes_modifier(const struct pfmx_pmu *pmu, enum modifier modifier)
{
    return pmu->modifiers & BIT64(modifier);
}

/* How a PMU spells a modifier after a colon, or else as one of perf's terms. */
const char *pfmx_modifier_spelling(const struct pfmx_pmu *pmu, enum modifier modifier,
                                   bool as_term);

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

static inline const struct register_row *role_row(const struct pfmx_pmu *pmu, enum role role)
{
    return pmc_row(pmu, pmu->role_pmc[role]);
}

/* Where events have no masks: the first that has this code, or NULL. */
const struct mask_row *pfmx_event_with_code(const struct pfmx_pmu *pmu, uint64_t code);

/* The one of some rows of pfmx_numbered_routes that has this code, or NULL. */
static inline const struct numbered_route *find_route(unsigned first, unsigned count, uint64_t code)
{
    for (const struct numbered_route *route = &pfmx_numbered_routes[first]; count-- > 0; route++)
        if (route->code == code)
            return route;
    return NULL;
}

/* The counters that an event with these placements can sit on. */
uint32_t pfmx_reach_of(unsigned first, unsigned count);

/* A register's field; 0 if it has no such field. */
uint64_t pfmx_field_bits(const struct register_row *reg, enum field id);

/* Write out a row of pfmx_descriptions, and return its length. */
size_t pfmx_spell_description(unsigned description, char text[MAX_DESCRIPTION + 1]);

/* An entry is an event with one mask or none: what a user sees as one name. */

/* In a loop over an event's entries, the event without a mask. */
#define BARE (-1)

/* Where that loop starts. An event that only stands for its sole mask is no entry of its own. */
int pfmx_first_entry(const struct event_row *row);

static inline const struct mask_row *entry_row(const struct event_row *row, int mask)
{
    return mask == BARE ? &row->own : mask_row(row, (unsigned)mask);
}

/* What vendors write before a mask: a dot in today's lists, a colon in libpfm's. */
const char *pfmx_mask_separator(const struct pfmx_pmu *pmu, unsigned event, unsigned mask);

#endif
