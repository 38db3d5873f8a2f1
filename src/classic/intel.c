/* The Intel models' parameters and queries. */
#include "classic/classic.h"

#include <perfmon/pfmlib_core.h>
#include <perfmon/pfmlib_coreduo.h>
#include <perfmon/pfmlib_gen_ia32.h>
#include <perfmon/pfmlib_i386_p6.h>
#include <perfmon/pfmlib_intel_atom.h>
#include <perfmon/pfmlib_intel_nhm.h>

#define MAX_CMASK 255

struct counter_params {
    unsigned long cnt_mask;
    unsigned flags;
};

static struct counter_params counter_params(const struct dispatch *dispatch, unsigned i)
{
#define PARAMS_OF(model)                                                                           \
    ((const pfmlib_##model##_input_param_t *)dispatch->model_in)->pfp_##model##_counters[i]
#define COUNTER(model)                                                                             \
    ((struct counter_params){ PARAMS_OF(model).cnt_mask, PARAMS_OF(model).flags })

    switch (dispatch->selection->pmu->classic.params) {
    case PARAMS_I386_P6:
        return COUNTER(i386_p6);
    case PARAMS_COREDUO:
        return COUNTER(coreduo);
    case PARAMS_CORE:
        return COUNTER(core);
    case PARAMS_INTEL_ATOM:
        return COUNTER(intel_atom);
    case PARAMS_NHM:
        return COUNTER(nhm);
    default:
        return COUNTER(gen_ia32);
    }
}

/* What an event's masks say together, even if they do not combine. */
struct summary {
    uint64_t select; /* its high part, where the presets are */
    uint64_t flags;
    bool pebs;
};

static struct summary summarise(const struct pfmx_pmu *pmu, const struct event *event)
{
    const struct event_row *row = event_row(pmu, event->index);
    const struct resolved *own = definition_of(&row->own);
    struct summary summary = { .pebs = true };

    /* A mask's definition is complete, and the bare event's may hold presets that it lacks. */
    if (event->mask_count == 0)
        return (struct summary){ own->select_high, own->flags, own->intel.precise != 0 };
    for (unsigned i = 0; i < event->mask_count; i++) {
        const struct resolved *mask = definition_of(mask_row(row, event->masks[i]));

        summary.select |= mask->select_high;
        summary.flags |= mask->flags;
        summary.pebs &= mask->intel.precise != 0;
    }
    return summary;
}

static int apply_counter_params(struct dispatch *dispatch, unsigned i, struct summary summary)
{
    /* The flags are the same bits in every model's header. */
    static const uint8_t by_flag[] = { MOD_INVERT, MOD_EDGE, MOD_ANY_THREAD, MOD_RESET_OCCUPANCY };
    const struct pfmx_pmu *pmu = dispatch->selection->pmu;
    struct event *event = &dispatch->events[i];
    struct counter_params params = counter_params(dispatch, i);
    uint64_t allowed = pmu->modifiers;

    allowed &= ~BIT64(summary.flags & IS_UNCORE ? MOD_ANY_THREAD : MOD_RESET_OCCUPANCY);
    if (params.cnt_mask > MAX_CMASK || params.flags >> COUNT_OF(by_flag))
        return PFMLIB_ERR_INVAL;
    FOR_EACH_BIT(flag, params.flags) {
        if (!(allowed & BIT64(by_flag[flag])))
            return PFMLIB_ERR_INVAL;
        pfmx_give_modifier(event, by_flag[flag], 1);
    }
    if (params.cnt_mask) {
        uint64_t preset = extract(summary.select, modifier_bits(pmu, MOD_CMASK));

        pfmx_give_modifier(event, MOD_CMASK, (unsigned)(preset ? preset : params.cnt_mask));
    }
    return PFMLIB_SUCCESS;
}

static int apply_lbr(struct dispatch *dispatch, const pfmlib_nhm_lbr_t *lbr)
{
    if (!lbr->lbr_used)
        return PFMLIB_SUCCESS;
    if (lbr->lbr_plm & ~(unsigned)(PFM_PLM0 | PFM_PLM3))
        return PFMLIB_ERR_INVAL;
    dispatch->options.use |= PFMX_USE_LBR;
    dispatch->options.lbr =
        (struct pfmx_lbr){ .levels = lbr->lbr_plm, .suppress = lbr->lbr_filter & PFM_NHM_LBR_ALL };
    return PFMLIB_SUCCESS;
}

/* How many of the events that PEBS can sample it is to sample. */
static unsigned sampled_events(const struct dispatch *dispatch)
{
    switch (dispatch->selection->pmu->classic.params) {
    case PARAMS_CORE:
        return ((const pfmlib_core_input_param_t *)dispatch->model_in)->pfp_core_pebs.pebs_used !=
               0;
    case PARAMS_INTEL_ATOM:
        return ((const pfmlib_intel_atom_input_param_t *)dispatch->model_in)
                   ->pfp_intel_atom_pebs_used != 0;
    case PARAMS_NHM:
        return ((const pfmlib_nhm_input_param_t *)dispatch->model_in)->pfp_nhm_pebs.pebs_used
                   ? dispatch->count
                   : 0;
    default:
        return 0;
    }
}

int pfmx_classic_intel_params(struct dispatch *dispatch)
{
    const struct pfmx_pmu *pmu = dispatch->selection->pmu;
    const pfmlib_nhm_input_param_t *nhm =
        pmu->classic.params == PARAMS_NHM ? dispatch->model_in : NULL;
    unsigned to_sample = sampled_events(dispatch);

    for (unsigned i = 0; i < dispatch->count; i++) {
        struct summary summary = summarise(pmu, &dispatch->events[i]);
        int status = apply_counter_params(dispatch, i, summary);

        if (status)
            return status;
        if (!to_sample || !summary.pebs)
            continue;
        to_sample--;
        pfmx_give_modifier(&dispatch->events[i], MOD_PRECISE, 1);
        if (nhm && summary.flags & IS_LOAD_LATENCY) {
            unsigned threshold = nhm->pfp_nhm_pebs.ld_lat_thres;

            if (threshold && (threshold < setting_of(pmu, MOD_LATENCY)->least ||
                              threshold > setting_of(pmu, MOD_LATENCY)->most))
                return PFMLIB_ERR_INVAL;
            pfmx_give_modifier(&dispatch->events[i], MOD_LATENCY, threshold);
        }
    }
    return nhm ? apply_lbr(dispatch, &nhm->pfp_nhm_lbr) : PFMLIB_SUCCESS;
}

/* A query is about the active PMU if that takes the model's parameters, else about the model. */
static bool summarise_classic(int type, enum classic_params params, const pfmlib_event_t *classic,
                              struct summary *summary)
{
    const struct selection *selection = current_selection();
    bool active = selection && selection->pmu->classic.params == params;
    const struct pfmx_pmu *pmu = active ? selection->pmu : pfmx_classic_pmu(type);
    struct event event;

    pmu = pmu ? kept_table(pmu) : NULL;
    if (!pmu || !classic || classic->event >= pmu->event_count ||
        classic->num_masks > PFMLIB_MAX_MASKS_PER_EVENT)
        return false;
    event.index = (uint16_t)classic->event;
    event.mask_count = (uint16_t)classic->num_masks;
    for (unsigned i = 0; i < event.mask_count; i++) {
        if (classic->unit_masks[i] >= event_row(pmu, event.index)->mask_count)
            return false;
        event.masks[i] = (uint16_t)classic->unit_masks[i];
    }
    *summary = summarise(pmu, &event);
    return true;
}

int pfm_core_is_pebs(pfmlib_event_t *event)
{
    struct summary summary;

    return summarise_classic(PFMLIB_CORE_PMU, PARAMS_CORE, event, &summary) && summary.pebs;
}

int pfm_intel_atom_has_pebs(pfmlib_event_t *event)
{
    struct summary summary;

    return summarise_classic(PFMLIB_INTEL_ATOM_PMU, PARAMS_INTEL_ATOM, event, &summary) &&
           summary.pebs;
}

int pfm_nhm_is_pebs(pfmlib_event_t *event)
{
    struct summary summary;

    return summarise_classic(PFMLIB_INTEL_NHM_PMU, PARAMS_NHM, event, &summary) ? summary.pebs
                                                                                : PFMLIB_ERR_INVAL;
}

int pfm_nhm_is_uncore(pfmlib_event_t *event)
{
    struct summary summary;

    if (!current_selection())
        return 0;
    if (!event || !summarise_classic(PFMLIB_INTEL_NHM_PMU, PARAMS_NHM,
                                     &(pfmlib_event_t){ .event = event->event }, &summary))
        return PFMLIB_ERR_INVAL;
    return (summary.flags & IS_UNCORE) != 0;
}

int pfm_nhm_data_src_desc(unsigned int value, char **text)
{
    if (!text || value >= COUNT_OF(pfmx_data_sources))
        return PFMLIB_ERR_INVAL;
    return pfmx_classic_description(pfmx_data_sources[value], text);
}

/* Its own name serves old binaries. It is weak, to give way to the one in libpfm4's archive. */
#ifdef __ELF__
#undef pfm_nhm_data_src_desc
__typeof__(pfm3_nhm_data_src_desc) pfm_nhm_data_src_desc
    __attribute__((weak, alias("pfm3_nhm_data_src_desc"), visibility("default")));
#endif
