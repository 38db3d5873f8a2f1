/* Questions about one Itanium model's events, whichever PMU is active. */
#include "classic/classic.h"

#include <perfmon/pfmlib_itanium.h>
#include <perfmon/pfmlib_itanium2.h>
#include <perfmon/pfmlib_montecito.h>

#define ANY_MODE (-1)
#define IS_EAR   (IS_IEAR | IS_DEAR)

/* NULL for a bad index. */
static const struct resolved *model_event(int type, unsigned index)
{
    const struct pfmx_pmu *pmu = pfmx_classic_pmu(type);

    return pmu && index < pmu->event_count ? definition_of(&event_row(pmu, index)->own) : NULL;
}

static int has_flag(int type, unsigned index, uint64_t flags, int ear_mode)
{
    const struct resolved *event = model_event(type, index);

    return event && event->flags & flags &&
           (ear_mode == ANY_MODE || event->itanium.ear_mode == ear_mode);
}

static int is_fine(int type, const pfmlib_output_param_t *output, unsigned code_registers)
{
    const struct pfmx_pmu *pmu = pfmx_classic_pmu(type);

    if (!pmu || !output || !code_registers)
        return 0;
    for (unsigned i = 0; i < output->pfp_pmc_count && i < PFMLIB_MAX_PMCS; i++)
        if (output->pfp_pmcs[i].reg_num == pmu->role_pmc[ROLE_CODE_CONTROL])
            return (output->pfp_pmcs[i].reg_value &
                    pfmx_field_bits(role_row(pmu, ROLE_CODE_CONTROL), FIELD_FINE)) != 0;
    return 0;
}

/* clang-format off */
#define PREDICATE(model, type, name, flags, ear_mode) \
    int pfm_##model##_##name(unsigned int index) \
    { \
        return has_flag(type, index, flags, ear_mode); \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): `result` is a type. */
#define GETTER(model, type, name, result, applies, value) \
    int pfm_##model##_get_##name(unsigned int index, result *answer) \
    { \
        const struct resolved *event = model_event(type, index); \
        \
        if (!event || !answer || !(applies)) \
            return PFMLIB_ERR_INVAL; \
        *answer = (result)(value); \
        return PFMLIB_SUCCESS; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define QUERIES_OF_ALL(model, type, trace) \
    PREDICATE(model, type, is_ear, IS_EAR, ANY_MODE) \
    PREDICATE(model, type, is_iear, IS_IEAR, ANY_MODE) \
    PREDICATE(model, type, is_iear_cache, IS_IEAR, PFMX_EAR_CACHE) \
    PREDICATE(model, type, is_iear_tlb, IS_IEAR, PFMX_EAR_TLB) \
    PREDICATE(model, type, is_dear, IS_DEAR, ANY_MODE) \
    PREDICATE(model, type, is_dear_cache, IS_DEAR, PFMX_EAR_CACHE) \
    PREDICATE(model, type, is_dear_tlb, IS_DEAR, PFMX_EAR_TLB) \
    PREDICATE(model, type, is_##trace, IS_BRANCH_TRACE, ANY_MODE) \
    PREDICATE(model, type, support_opcm, IS_FILTER_OPCODE, ANY_MODE) \
    PREDICATE(model, type, support_iarr, IS_FILTER_CODE_RANGE, ANY_MODE) \
    PREDICATE(model, type, support_darr, IS_FILTER_DATA_RANGE, ANY_MODE) \
    GETTER(model, type, ear_mode, pfmlib_##model##_ear_mode_t, event->flags & IS_EAR, \
           event->itanium.ear_mode) \
    GETTER(model, type, event_maxincr, unsigned int, true, event->itanium.max_increment) \
    GETTER(model, type, event_umask, unsigned long, true, event->itanium.umask)

#define QUERIES_FROM_ITANIUM2(model, type) \
    PREDICATE(model, type, is_dear_alat, IS_DEAR, PFMX_EAR_ALAT) \
    GETTER(model, type, event_group, int, true, event->itanium.group) \
    GETTER(model, type, event_set, int, true, event->itanium.group ? event->itanium.set : -1) \
    int pfm_##model##_irange_is_fine(pfmlib_output_param_t *output, \
                                     pfmlib_##model##_output_param_t *model_output) \
    { \
        return model_output && is_fine(type, output, model_output->pfp_##model##_irange.rr_nbr_used); \
    }

QUERIES_OF_ALL(ita, PFMLIB_ITANIUM_PMU, btb)
QUERIES_OF_ALL(ita2, PFMLIB_ITANIUM2_PMU, btb)
QUERIES_OF_ALL(mont, PFMLIB_MONTECITO_PMU, etb)
QUERIES_FROM_ITANIUM2(ita2, PFMLIB_ITANIUM2_PMU)
QUERIES_FROM_ITANIUM2(mont, PFMLIB_MONTECITO_PMU)
GETTER(mont, PFMLIB_MONTECITO_PMU, event_type, int, true, event->itanium.thread_type)
/* Counting for both threads is not offered, so no event has a flag for it. */
PREDICATE(mont, PFMLIB_MONTECITO_PMU, support_all, 0, ANY_MODE)
