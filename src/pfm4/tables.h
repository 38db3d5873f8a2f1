/* The drop-in's own constant tables, which gen/emit_pfm4.py writes. Like the engine's, they hold
 * no pointers. */
#ifndef PFMX_PFM4_TABLES_H
#define PFMX_PFM4_TABLES_H

#include "base/dialect.h"
#include "pfm4_generated.h"

#define PLACE(name) BIT64(PLACE_##name)

/* A modifier at one place of one PMU. */
struct pfm4_modifier {
    uint64_t bits;     /* of the select; a level's are flipped when it counts */
    uint64_t most;     /* 1 for a flag */
    char spelling[24]; /* ":name=", padded with zeros so that it is copied whole */
    uint32_t name;     /* in pfm4_names */
    uint32_t description;
    uint8_t length; /* of its name */
    uint8_t engine; /* its enum modifier; MOD_COUNT if the engine is not told of it */
};

/* What all boxes and names of one of the engine's PMUs share. */
struct pfm4_table {
    struct dialect dialect; /* after its terms comes one for each event of the engine's table */
    uint64_t select_base;
    uint64_t compare;      /* set along with any field */
    uint64_t unfilterable; /* the places that an event with code 0 must leave at 0 */
    uint32_t title;        /* in pfm4_sentences, as are descriptions */
    uint32_t small_title;  /* unless 0, its title as a hybrid's small cores */
    uint16_t traits;       /* TABLE_ */
    uint16_t owner;        /* in pfmx_pmus or pfmx_units; NOT_FOUND for perf's own */
    uint16_t modifiers;    /* first of pfm4_modifiers, which enum place indexes */
    uint16_t row_count, listed_count;
    uint16_t first_pmu, pmu_count;
    uint8_t levels;                    /* PFM_PLM */
    uint8_t number_bits, offcore_bits; /* of a number in place of the masks; 0 if it takes none */
    uint8_t counters, fixed, codes;
};

/* A PMU as the API shows it. Those that share an id or a name are for different processors. */
struct pfm4_pmu {
    struct pooled_name name;
    uint16_t id, table;
    uint16_t next_with_id, next_with_name; /* or NOT_FOUND */
    uint8_t box;
    bool spare; /* a box that libpfm4 lacks, which exists only where it is present */
};

/* What a machine with one of the engine's core PMUs has. */
struct pfm4_host {
    uint16_t pmu;
    uint16_t units, unit_count; /* in pfm4_tables */
    uint16_t end_id;            /* past its last spare box */
};

/* The first rows of both pfm4_tables and pfm4_pmus. The engine's PMUs follow in the former. */
enum {
    PFM4_PERF,
    PFM4_PERF_RAW,
    PFM4_FIRST_CORE
};

#pragma GCC visibility push(hidden)
extern const uint32_t pfm4_names_end;
extern const char pfm4_names[], pfm4_sentences[];
extern const uint16_t pfm4_slots[];
extern const struct term_row pfm4_terms[];
extern const struct word_row pfm4_words[];
extern const uint64_t pfm4_values[];
extern const struct pfm4_modifier pfm4_modifiers[];
extern const struct pfm4_table pfm4_tables[];
extern const struct pfm4_host pfm4_hosts[PMU_COUNT];
extern const struct pfm4_pmu pfm4_pmus[PFM4_PMU_COUNT];
extern const struct name_index pfm4_pmu_index;
extern const uint16_t pfm4_by_id[]; /* the first of pfm4_pmus with each id, or NOT_FOUND */
#pragma GCC visibility pop

static inline const struct pfm4_table *table_of(const struct pfm4_pmu *pmu)
{
    return &pfm4_tables[pmu->table];
}

/* NULL for perf's own two. */
static inline const struct pfmx_pmu *owner_of(const struct pfm4_table *table)
{
    if (table->traits & TABLE_GENERIC)
        return NULL;
    return table->traits & TABLE_UNIT ? &pfmx_units[table->owner] : &pfmx_pmus[table->owner];
}

/* Every subsystem of tracepoints has the row after the last. */
static inline const struct term_row *term_at(const struct pfm4_table *table, unsigned row)
{
    return &pfm4_terms[table->dialect.terms + (row < table->row_count ? row : table->row_count)];
}

static inline const struct pfm4_modifier *modifier_at(const struct pfm4_table *table,
                                                      unsigned place)
{
    return &pfm4_modifiers[table->modifiers + place];
}

#endif
