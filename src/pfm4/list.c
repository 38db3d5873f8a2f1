/* The calls that describe PMUs, events and attributes. */
#include "pfm4/pfm4.h"

/* An event that an index stands for. */
struct found {
    const struct pfm4_pmu *pmu;
    const struct pfm4_table *table;
    const struct term_row *term;
    unsigned row;
    unsigned subsystem; /* of tracepoints, or NOT_FOUND */
};

static unsigned subsystem_count(const struct pfm4_table *table)
{
    return table->traits & TABLE_TRACEPOINTS ? pfm4_trace_count(SUBSYSTEMS) : 0;
}

static bool has_row(const struct pfm4_table *table, unsigned row)
{
    return row < table->row_count ? is_listed(term_at(table, row))
                                  : row - table->row_count < subsystem_count(table);
}

static ALWAYS_INLINE bool find(int index, struct found *found)
{
    unsigned pmu = (unsigned)index >> PFM4_ROW_BITS;

    if (pmu >= PFM4_PMU_COUNT)
        return false;
    found->pmu = &pfm4_pmus[pmu];
    found->table = table_of(found->pmu);
    found->row = (unsigned)index % BIT(PFM4_ROW_BITS);
    if (!has_row(found->table, found->row) || !pfm4_exists(found->pmu))
        return false;
    found->term = term_at(found->table, found->row);
    found->subsystem =
        found->row < found->table->row_count ? NOT_FOUND : found->row - found->table->row_count;
    return true;
}

/* The index of the first event from this row on, or -1. */
static int first_from(const struct pfm4_pmu *pmu, unsigned row)
{
    const struct pfm4_table *table = table_of(pmu);

    for (; !has_row(table, row); row++)
        if (row >= table->row_count)
            return -1;
    return index_of(pmu, row);
}

/* PMUs */

static int event_count(const struct pfm4_table *table)
{
    unsigned count = table->listed_count;

    for (unsigned row = 0; table->traits & TABLE_GENERIC && row < table->row_count; row++)
        count -= !has_row(table, row);
    return (int)(count + subsystem_count(table));
}

/* PAPI passes over a PMU whose title says E-Core, so a processor's only cores must not. */
static const char *title_of(const struct pfm4_pmu *pmu)
{
    const struct pfm4_table *table = table_of(pmu);
    bool leads = pfm4_state.core_count && pfm4_state.present[0] == pmu;

    return pfm4_sentences + (table->small_title && !leads ? table->small_title : table->title);
}

pfm_err_t pfm_get_pmu_info(pfm_pmu_t id, pfm_pmu_info_t *info)
{
    if (!pfm4_state.ready)
        return PFM_ERR_NOINIT;
    if ((unsigned)id >= pfm4_state.host.end_id || !info ||
        !is_sized(info, info->size, sizeof *info))
        return PFM_ERR_INVAL;

    const struct pfm4_pmu *pmu = pfm4_pmu_with_id(id);

    if (!pmu)
        return PFM_ERR_NOTSUPP;

    const struct pfm4_table *table = table_of(pmu);

    *info = (pfm_pmu_info_t){
        .name = pfm4_names + pmu->name.offset,
        .desc = title_of(pmu),
        .size = sizeof *info,
        .pmu = id,
        .type = table->traits & TABLE_GENERIC ? PFM_PMU_TYPE_OS_GENERIC
                : table->traits & TABLE_UNIT  ? PFM_PMU_TYPE_UNCORE
                                              : PFM_PMU_TYPE_CORE,
        .nevents = event_count(table),
        .first_event = first_from(pmu, 0),
        .max_encoding = table->codes,
        .num_cntrs = table->counters,
        .num_fixed_cntrs = table->fixed,
        .is_present = pfm4_is_present(pmu),
        .is_dfl = (table->traits & TABLE_ARCHITECTURAL) != 0,
    };
    return PFM_SUCCESS;
}

/* The generator has checked the tables. */
pfm_err_t pfm_pmu_validate(pfm_pmu_t pmu, FILE *file)
{
    if (!pfm4_state.ready)
        return PFM_ERR_NOINIT;
    return file && pfm4_pmu_with_id(pmu) ? PFM_SUCCESS : PFM_ERR_INVAL;
}

/* Events */

int pfm_get_event_next(int idx)
{
    struct found found;

    return pfm4_state.ready && find(idx, &found) ? first_from(found.pmu, found.row + 1) : -1;
}

static unsigned mask_count(const struct found *found)
{
    return found->subsystem == NOT_FOUND ? found->term->mask_count
                                         : pfm4_trace_count(found->subsystem);
}

static const char *meaning_of(const struct word_row *word)
{
    return word->meaning ? pfm4_names + word->meaning : NULL;
}

static uint64_t event_code(const struct found *found)
{
    uint64_t select = found->term->own.select;

    if (found->table->traits & TABLE_TWO_REGISTERS)
        return (uint32_t)select;
    return found->table->traits & TABLE_CODED_BY_NUMBER
               ? extract(select, owner_of(found->table)->code_bits)
               : select;
}

pfm_err_t pfm_get_event_info(int idx, pfm_os_t os, pfm_event_info_t *info)
{
    struct found found;

    if (!pfm4_state.ready)
        return PFM_ERR_NOINIT;
    if ((unsigned)os >= PFM_OS_MAX || !find(idx, &found) || !info ||
        !is_sized(info, info->size, sizeof *info))
        return PFM_ERR_INVAL;

    const struct word_row *own = &found.term->own;
    uint64_t sampling = pfm4_values[found.term->modifiers];

    *info = (pfm_event_info_t){
        .name = found.subsystem == NOT_FOUND ? pfm4_names + own->name.offset
                                             : pfm4_trace_name(SUBSYSTEMS, found.subsystem),
        .desc = pfm4_sentences + own->description,
        .equiv = meaning_of(own),
        .size = sizeof *info,
        .code = event_code(&found),
        .pmu = pfm4_id_of(found.pmu),
        .dtype = PFM_DTYPE_UINT64,
        .idx = idx,
        .nattrs = (int)mask_count(&found) +
                  __builtin_popcountll(modifiers_of(found.table, found.term, os)),
        .is_precise = (own->traits & NAME_PRECISE) != 0,
        .support_hw_smpl = own->traits & NAME_PRECISE || sampling & PLACE(PERF_HW_SMPL),
    };
    return PFM_SUCCESS;
}

/* Attributes */

static void describe_mask(const struct found *found, unsigned position, pfm_event_attr_info_t *info)
{
    bool is_tracepoint = found->subsystem != NOT_FOUND;
    const struct word_row *word = &pfm4_words[found->term->masks + (is_tracepoint ? 0 : position)];
    const struct pfmx_pmu *owner = owner_of(found->table);
    uint64_t umask_bits = owner ? owner->umask_bits : ~found->term->own.select;

    info->name = pfm4_names + word->name.offset;
    info->desc = pfm4_sentences + word->description;
    info->equiv = meaning_of(word);
    info->code = pfm4_values[word->values];
    if (!info->code && umask_bits)
        info->code = (word->select & umask_bits) >> (owner ? lowest_bit(umask_bits) : 0);
    info->type = PFM_ATTR_UMASK;
    info->is_dfl = (word->traits & NAME_DEFAULT) != 0;
    info->is_precise = info->support_hw_smpl = (word->traits & NAME_PRECISE) != 0;
    info->support_no_mods = (word->traits & NAME_NO_MODIFIERS) != 0;
    if (is_tracepoint) {
        info->name = pfm4_trace_name(found->subsystem, position);
        pfm4_read_trace_id(found->subsystem, position, &info->code);
    }
}

static void describe_modifier(const struct found *found, unsigned place,
                              pfm_event_attr_info_t *info)
{
    const struct pfm4_modifier *modifier = modifier_at(found->table, place);

    info->name = pfm4_names + modifier->name;
    info->desc = pfm4_sentences + modifier->description;
    info->code = place;
    info->type = modifier->most == 1 ? PFM_ATTR_MOD_BOOL : PFM_ATTR_MOD_INTEGER;
    if (BIT64(place) & PERF_PLACES)
        info->ctrl = PFM_ATTR_CTRL_PERF_EVENT;
}

pfm_err_t pfm_get_event_attr_info(int idx, int position, pfm_os_t os, pfm_event_attr_info_t *info)
{
    struct found found;

    if (!pfm4_state.ready)
        return PFM_ERR_NOINIT;
    if ((unsigned)os >= PFM_OS_MAX || !find(idx, &found) || position < 0 || !info ||
        !is_sized(info, info->size, sizeof *info))
        return PFM_ERR_INVAL;

    unsigned masks = mask_count(&found);
    uint64_t places = modifiers_of(found.table, found.term, os);

    for (unsigned i = masks; i < (unsigned)position && places; i++)
        places &= places - 1;
    if ((unsigned)position >= masks && !places)
        return PFM_ERR_INVAL;
    *info =
        (pfm_event_attr_info_t){ .size = sizeof *info, .idx = position, .ctrl = PFM_ATTR_CTRL_PMU };
    if ((unsigned)position < masks)
        describe_mask(&found, (unsigned)position, info);
    else
        describe_modifier(&found, lowest_bit(places), info);
    return PFM_SUCCESS;
}
