#include "requests/classic.h"

#include "base/bits.h"
#include "requests/native.h"

#include <string.h>

int selected_type(void)
{
    int type = PFMLIB_NO_PMU;

    pfm_get_pmu_type(&type);
    return type;
}

bool is_itanium(int type)
{
    return type >= PFMLIB_ITANIUM_PMU && type <= PFMLIB_MONTECITO_PMU;
}

static unsigned choose_index(struct choices *from, unsigned count)
{
    return count == 0 || chance(from, 128) ? choose_field(from, 16) : choose_below(from, count);
}

static void choose_classic_event(struct choices *from, pfmlib_event_t *event)
{
    unsigned events = 0, masks = 0;

    if (selected_type() == PFMLIB_PENTIUM4_PMU && chance(from, 4) &&
        pfm_find_full_event(choose_marker(from), event) == PFMLIB_SUCCESS)
        return;
    pfm_get_num_events(&events);
    event->event = choose_index(from, events);
    event->plm = choose_levels(from);
    pfm_get_num_event_masks(event->event, &masks);
    event->num_masks = chance(from, 16) ? choose_field(from, 2) : masks > 0;
    for (unsigned i = 0; i < event->num_masks && i < COUNT_OF(event->unit_masks); i++)
        event->unit_masks[i] = choose_index(from, masks);
}

void choose_input(struct choices *from, pfmlib_input_param_t *input)
{
    unsigned counters = 0, levels = choose_levels(from);

    memset(input, 0, sizeof *input);
    pfm_get_num_counters(&counters);
    input->pfp_dfl_plm = levels || chance(from, 64) ? levels : PFM_PLM3;
    input->pfp_flags = choose_rare_field(from, 1);
    input->pfp_event_count = choose_index(from, chance(from, 2) ? counters + 1 : 3);
    for (unsigned i = 0; i < input->pfp_event_count && i < PFMX_MAX_EVENTS; i++)
        choose_classic_event(from, &input->pfp_events[i]);
    while (chance(from, 3))
        pfm_regmask_set(&input->pfp_unavail_pmcs, choose_index(from, chance(from, 2) ? 72 : 8));
}

/* Most Itanium events occur at most once a cycle, and so take no threshold. */
static unsigned choose_threshold(struct choices *from)
{
    return is_itanium(selected_type()) && !chance(from, 4) ? 0 : choose_rare_field(from, 3);
}

/* The models' structs differ in type but not in their fields' names; hence the macros. */

#define CHOOSE_COUNTERS(counters, threshold, flag_bits)                                            \
    for (unsigned i = 0; i < event_count && i < COUNT_OF(counters); i++) {                         \
        (counters)[i].threshold = choose_threshold(from);                                          \
        (counters)[i].flags = choose_rare_field(from, flag_bits);                                  \
    }

#define CHOOSE_EAR(ear)                                                                            \
    if (chance(from, 6)) {                                                                         \
        (ear).ear_used = 1;                                                                        \
        (ear).ear_mode = choose_rare_field(from, 2);                                               \
        (ear).ear_plm = choose_levels(from);                                                       \
        (ear).ear_umask = choose_field(from, 4);                                                   \
    }

#define CHOOSE_TRACE(trace, name)                                                                  \
    if (chance(from, 6)) {                                                                         \
        (trace).name##_used = 1;                                                                   \
        (trace).name##_plm = choose_levels(from);                                                  \
        (trace).name##_tm = choose_field(from, 2);                                                 \
        (trace).name##_ptm = choose_field(from, 2);                                                \
        (trace).name##_ppm = choose_field(from, 2);                                                \
    }

#define CHOOSE_RANGES(ranges)                                                                      \
    (ranges).rr_used = chance(from, 4);                                                            \
    (ranges).rr_flags = choose_rare_field(from, 4);                                                \
    for (unsigned i = 0; i < COUNT_OF((ranges).rr_limits) && (ranges).rr_used; i++) {              \
        struct pfmx_range range = choose_range(from);                                              \
                                                                                                   \
        (ranges).rr_limits[i].rr_start = range.start;                                              \
        (ranges).rr_limits[i].rr_end = range.end;                                                  \
        (ranges).rr_limits[i].rr_plm = range.levels;                                               \
        if (!chance(from, 3))                                                                      \
            break;                                                                                 \
    }

#define CHOOSE_ITANIUM(name, trace)                                                                \
    CHOOSE_COUNTERS(in->pfp_##name##_counters, thres, 2)                                           \
    CHOOSE_EAR(in->pfp_##name##_iear)                                                              \
    CHOOSE_EAR(in->pfp_##name##_dear)                                                              \
    CHOOSE_TRACE(in->pfp_##name##_##trace, trace)                                                  \
    CHOOSE_RANGES(in->pfp_##name##_irange)                                                         \
    CHOOSE_RANGES(in->pfp_##name##_drange)

/* What only the models before Montecito have. */
#define CHOOSE_EARLY_ITANIUM(name)                                                                 \
    CHOOSE_ITANIUM(name, btb)                                                                      \
    in->pfp_##name##_counters[0].ism = choose_rare_field(from, 2);                                 \
    in->pfp_##name##_iear.ear_ism = choose_rare_field(from, 2);                                    \
    in->pfp_##name##_dear.ear_ism = choose_rare_field(from, 2);                                    \
    in->pfp_##name##_pmc8.opcm_used = chance(from, 8);                                             \
    in->pfp_##name##_pmc8.pmc_val = choose_bits(from, 64);                                         \
    in->pfp_##name##_pmc9.opcm_used = chance(from, 8);                                             \
    in->pfp_##name##_pmc9.pmc_val = choose_bits(from, 64)

static size_t choose_ita(struct choices *from, unsigned event_count, pfmlib_ita_input_param_t *in)
{
    CHOOSE_EARLY_ITANIUM(ita);
    in->pfp_ita_btb.btb_tar = choose_field(from, 1);
    in->pfp_ita_btb.btb_tac = choose_field(from, 1);
    in->pfp_ita_btb.btb_bac = choose_field(from, 1);
    return sizeof *in;
}

static size_t choose_ita2(struct choices *from, unsigned event_count, pfmlib_ita2_input_param_t *in)
{
    CHOOSE_EARLY_ITANIUM(ita2);
    in->pfp_ita2_btb.btb_ds = choose_field(from, 1);
    in->pfp_ita2_btb.btb_brt = choose_field(from, 2);
    return sizeof *in;
}

static void choose_mont_matcher(struct choices *from, pfmlib_mont_opcm_t *matcher)
{
    matcher->opcm_used = chance(from, 8);
    matcher->opcm_m = choose_field(from, 1);
    matcher->opcm_i = choose_field(from, 1);
    matcher->opcm_f = choose_field(from, 1);
    matcher->opcm_b = choose_field(from, 1);
    matcher->opcm_match = choose_bits(from, 48);
    matcher->opcm_mask = choose_bits(from, 48);
}

static size_t choose_mont(struct choices *from, unsigned event_count, pfmlib_mont_input_param_t *in)
{
    CHOOSE_ITANIUM(mont, etb);
    choose_mont_matcher(from, &in->pfp_mont_opcm1);
    choose_mont_matcher(from, &in->pfp_mont_opcm2);
    in->pfp_mont_etb.etb_brt = choose_field(from, 2);
    in->pfp_mont_ipear.ipear_used = chance(from, 8);
    in->pfp_mont_ipear.ipear_plm = choose_levels(from);
    in->pfp_mont_ipear.ipear_delay = choose_field(from, 8);
    return sizeof *in;
}

static size_t choose_amd64(struct choices *from, unsigned event_count,
                           pfmlib_amd64_input_param_t *in)
{
    CHOOSE_COUNTERS(in->pfp_amd64_counters, cnt_mask, 4);
    in->flags = chance(from, 3) ? choose_field(from, 2) : 0;
    in->ibsfetch.maxcnt = choose_field(from, 20);
    in->ibsfetch.options = choose_field(from, 1);
    in->ibsop.maxcnt = choose_field(from, 20);
    in->ibsop.options = choose_field(from, 1);
    return sizeof *in;
}

static size_t choose_nhm(struct choices *from, unsigned event_count, pfmlib_nhm_input_param_t *in)
{
    CHOOSE_COUNTERS(in->pfp_nhm_counters, cnt_mask, 4);
    in->pfp_nhm_pebs.pebs_used = chance(from, 4);
    in->pfp_nhm_pebs.ld_lat_thres = choose_rare_field(from, 16);
    in->pfp_nhm_lbr.lbr_used = chance(from, 4);
    in->pfp_nhm_lbr.lbr_plm = choose_levels(from);
    in->pfp_nhm_lbr.lbr_filter = choose_field(from, 7) << 2;
    return sizeof *in;
}

size_t choose_model_input(struct choices *from, unsigned event_count, union model_input *model)
{
    memset(model, 0, sizeof *model);
    switch (selected_type()) {
    case PFMLIB_ITANIUM_PMU:
        return choose_ita(from, event_count, &model->ita);
    case PFMLIB_ITANIUM2_PMU:
        return choose_ita2(from, event_count, &model->ita2);
    case PFMLIB_MONTECITO_PMU:
        return choose_mont(from, event_count, &model->mont);
    case PFMLIB_AMD64_PMU:
        return choose_amd64(from, event_count, &model->amd64);
    case PFMLIB_INTEL_NHM_PMU:
    case PFMLIB_INTEL_WSM_PMU:
        return choose_nhm(from, event_count, &model->nhm);
    case PFMLIB_CORE_PMU:
        CHOOSE_COUNTERS(model->core.pfp_core_counters, cnt_mask, 2);
        model->core.pfp_core_pebs.pebs_used = chance(from, 4);
        return sizeof model->core;
    case PFMLIB_INTEL_ATOM_PMU:
        CHOOSE_COUNTERS(model->intel_atom.pfp_intel_atom_counters, cnt_mask, 3);
        model->intel_atom.pfp_intel_atom_pebs_used = chance(from, 4);
        return sizeof model->intel_atom;
    case PFMLIB_COREDUO_PMU:
        CHOOSE_COUNTERS(model->coreduo.pfp_coreduo_counters, cnt_mask, 2);
        return sizeof model->coreduo;
    case PFMLIB_I386_P6_PMU:
    case PFMLIB_I386_PM_PMU:
    case PFMLIB_INTEL_PPRO_PMU:
    case PFMLIB_INTEL_PII_PMU:
        CHOOSE_COUNTERS(model->i386_p6.pfp_i386_p6_counters, cnt_mask, 2);
        return sizeof model->i386_p6;
    case PFMLIB_GEN_IA32_PMU:
        CHOOSE_COUNTERS(model->gen_ia32.pfp_gen_ia32_counters, cnt_mask, 3);
        return sizeof model->gen_ia32;
    default:
        return 0;
    }
}
