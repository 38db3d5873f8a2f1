/*
 * The Itanium models' parameters and model output. Each model has structs of its own with the same
 * member names, which only macros can treat alike.
 */
#include "classic/classic.h"

#include <perfmon/pfmlib_itanium.h>
#include <perfmon/pfmlib_itanium2.h>
#include <perfmon/pfmlib_montecito.h>

#include <string.h>

#define MONT_OPCODE_BITS (BIT64(41) - 1)

#define READ_EAR(options, unit, settings, params, instruction_set)                                 \
    do {                                                                                           \
        (options)->use |= (params).ear_used ? (unit) : 0;                                          \
        (options)->settings = (struct pfmx_ear){ .levels = (params).ear_plm,                       \
                                                 .mode = (params).ear_mode,                        \
                                                 .ism = (instruction_set),                         \
                                                 .umask = (params).ear_umask };                    \
    } while (0)

/* The list ends at a range whose two limits are 0. */
#define READ_RANGES(options, unit, settings, params, known_flags)                                  \
    do {                                                                                           \
        struct pfmx_ranges *to = &(options)->settings;                                             \
                                                                                                   \
        (options)->use |= (params).rr_used ? (unit) : 0;                                           \
        *to = (struct pfmx_ranges){ .flags = (params).rr_flags & (known_flags) };                  \
        for (to->count = 0; (params).rr_used && to->count < PFMX_MAX_RANGES; to->count++) {        \
            to->ranges[to->count] =                                                                \
                (struct pfmx_range){ .start = (params).rr_limits[to->count].rr_start,              \
                                     .end = (params).rr_limits[to->count].rr_end,                  \
                                     .levels = (params).rr_limits[to->count].rr_plm };             \
            if (!to->ranges[to->count].start && !to->ranges[to->count].end)                        \
                break;                                                                             \
        }                                                                                          \
    } while (0)

#define READ_RAW_MATCHER(options, index, params)                                                   \
    do {                                                                                           \
        (options)->use |= (params).opcm_used ? PFMX_USE_MATCHER1 << (index) : 0;                   \
        (options)->matchers[index] = (struct pfmx_matcher){ .raw = (params).pmc_val };             \
    } while (0)

/* What Itanium and Itanium 2 spell alike. */
#define READ_COMMON(dispatch, status, params, model, code_flags)                                   \
    do {                                                                                           \
        struct pfmx_options *common = &(dispatch)->options;                                        \
                                                                                                   \
        READ_EAR(common, PFMX_USE_IEAR, iear, (params)->pfp_##model##_iear,                        \
                 (params)->pfp_##model##_iear.ear_ism);                                            \
        READ_EAR(common, PFMX_USE_DEAR, dear, (params)->pfp_##model##_dear,                        \
                 (params)->pfp_##model##_dear.ear_ism);                                            \
        READ_RAW_MATCHER(common, 0, (params)->pfp_##model##_pmc8);                                 \
        READ_RAW_MATCHER(common, 1, (params)->pfp_##model##_pmc9);                                 \
        READ_RANGES(common, PFMX_USE_CODE_RANGES, code, (params)->pfp_##model##_irange,            \
                    code_flags);                                                                   \
        READ_RANGES(common, PFMX_USE_DATA_RANGES, data, (params)->pfp_##model##_drange, 0);        \
        common->use |= (params)->pfp_##model##_btb.btb_used ? PFMX_USE_BRANCH_TRACE : 0;           \
        for (unsigned i = 0; !(status) && i < (dispatch)->count; i++)                              \
            (status) =                                                                             \
                read_counter(&(dispatch)->events[i], (params)->pfp_##model##_counters[i].flags,    \
                             (params)->pfp_##model##_counters[i].thres,                            \
                             (params)->pfp_##model##_counters[i].ism);                             \
    } while (0)

#define MAX_THRESHOLD 7
#define MAX_ISM       3

static int read_counter(struct event *event, unsigned flags, unsigned threshold, unsigned ism)
{
    if (threshold > MAX_THRESHOLD || ism > MAX_ISM)
        return PFMLIB_ERR_INVAL;
    if (threshold)
        pfmx_give_modifier(event, MOD_THRESHOLD, threshold);
    if (ism)
        pfmx_give_modifier(event, MOD_ISM, ism);
    /* This flag is the same bit on every model. */
    if (flags & PFMLIB_ITA_FL_EVT_NO_QUALCHECK)
        pfmx_give_modifier(event, MOD_NO_QUALCHECK, 1);
    return PFMLIB_SUCCESS;
}

static int read_itanium(struct dispatch *dispatch, const pfmlib_ita_input_param_t *params)
{
    const pfmlib_ita_btb_t *btb = &params->pfp_ita_btb;
    int status = PFMLIB_SUCCESS;

    READ_COMMON(dispatch, status, params, ita, 0);
    dispatch->options.branch_trace = (struct pfmx_branch_trace){ .levels = btb->btb_plm,
                                                                 .tm = btb->btb_tm,
                                                                 .ptm = btb->btb_ptm,
                                                                 .ppm = btb->btb_ppm,
                                                                 .tar = btb->btb_tar,
                                                                 .tac = btb->btb_tac,
                                                                 .bac = btb->btb_bac };
    return status;
}

static int read_itanium2(struct dispatch *dispatch, const pfmlib_ita2_input_param_t *params)
{
    const pfmlib_ita2_btb_t *btb = &params->pfp_ita2_btb;
    int status = PFMLIB_SUCCESS;

    READ_COMMON(dispatch, status, params, ita2, PFMLIB_ITA2_RR_INV | PFMLIB_ITA2_RR_NO_FINE_MODE);
    dispatch->options.use |= PFMX_USE_MATCHER_CONTROL;
    dispatch->options.branch_trace = (struct pfmx_branch_trace){ .levels = btb->btb_plm,
                                                                 .tm = btb->btb_tm,
                                                                 .ptm = btb->btb_ptm,
                                                                 .ppm = btb->btb_ppm,
                                                                 .ds = btb->btb_ds,
                                                                 .brt = btb->btb_brt };
    return status;
}

static bool read_montecito_matcher(struct pfmx_options *options, unsigned index,
                                   const pfmlib_mont_opcm_t *opcm)
{
    options->use |= opcm->opcm_used ? PFMX_USE_MATCHER1 << index : 0;
    options->matchers[index] = (struct pfmx_matcher){
        .slots = opcm->opcm_b * PFMX_SLOT_B | opcm->opcm_f * PFMX_SLOT_F |
                 opcm->opcm_i * PFMX_SLOT_I | opcm->opcm_m * PFMX_SLOT_M,
        .match = opcm->opcm_match & MONT_OPCODE_BITS,
        .mask = opcm->opcm_mask & MONT_OPCODE_BITS,
    };
    return !opcm->opcm_used || (opcm->opcm_b | opcm->opcm_f | opcm->opcm_i | opcm->opcm_m) <= 1;
}

static int read_montecito(struct dispatch *dispatch, const pfmlib_mont_input_param_t *params)
{
    struct pfmx_options *options = &dispatch->options;
    const pfmlib_mont_etb_t *etb = &params->pfp_mont_etb;
    const pfmlib_mont_ipear_t *ipear = &params->pfp_mont_ipear;

    READ_EAR(options, PFMX_USE_IEAR, iear, params->pfp_mont_iear, 0);
    READ_EAR(options, PFMX_USE_DEAR, dear, params->pfp_mont_dear, 0);
    READ_RANGES(options, PFMX_USE_CODE_RANGES, code, params->pfp_mont_irange,
                PFMLIB_MONT_RR_INV | PFMLIB_MONT_RR_NO_FINE_MODE | PFMLIB_MONT_IRR_DEMAND_FETCH |
                    PFMLIB_MONT_IRR_PREFETCH_MATCH);
    READ_RANGES(options, PFMX_USE_DATA_RANGES, data, params->pfp_mont_drange, 0);
    options->use |=
        (etb->etb_used ? PFMX_USE_BRANCH_TRACE : 0) | (ipear->ipear_used ? PFMX_USE_IPEAR : 0);
    options->branch_trace = (struct pfmx_branch_trace){ .levels = etb->etb_plm,
                                                        .tm = etb->etb_tm,
                                                        .ptm = etb->etb_ptm,
                                                        .ppm = etb->etb_ppm,
                                                        .brt = etb->etb_brt };
    options->ipear = (struct pfmx_ipear){ .levels = ipear->ipear_plm, .delay = ipear->ipear_delay };
    if (!read_montecito_matcher(options, 0, &params->pfp_mont_opcm1) ||
        !read_montecito_matcher(options, 1, &params->pfp_mont_opcm2))
        return PFMLIB_ERR_INVAL;
    for (unsigned i = 0; i < dispatch->count; i++) {
        const pfmlib_mont_counter_t *counter = &params->pfp_mont_counters[i];

        if (counter->flags & PFMLIB_MONT_FL_EVT_ALL_THRD)
            return PFMLIB_ERR_NOTSUPP;
        if (read_counter(&dispatch->events[i], counter->flags, counter->thres, 0))
            return PFMLIB_ERR_INVAL;
    }
    return PFMLIB_SUCCESS;
}

int pfmx_classic_itanium_params(struct dispatch *dispatch)
{
    enum classic_params params = dispatch->selection->pmu->classic.params;

    if (params == PARAMS_NONE)
        return PFMLIB_SUCCESS;
    if (!dispatch->model_in)
        return dispatch->model_out ? PFMLIB_ERR_INVAL : PFMLIB_SUCCESS;

    int status = params == PARAMS_ITA    ? read_itanium(dispatch, dispatch->model_in)
                 : params == PARAMS_ITA2 ? read_itanium2(dispatch, dispatch->model_in)
                                         : read_montecito(dispatch, dispatch->model_in);

    if (dispatch->options.use & (PFMX_USE_CODE_RANGES | PFMX_USE_DATA_RANGES) &&
        !dispatch->model_out)
        return PFMLIB_ERR_INVAL;
    return status;
}

static void write_cover(const struct pfmx_cover *cover, void *destination)
{
    pfmlib_ita_output_rr_t out;

    memset(&out, 0, sizeof out);
    out.rr_nbr_used = cover->register_count;
    for (unsigned i = 0; cover->register_count && i < PFMX_MAX_RANGES; i++) {
        out.rr_infos[i].rr_soff = cover->early[i];
        out.rr_infos[i].rr_eoff = cover->late[i];
    }
    for (unsigned i = 0; i < cover->register_count; i++) {
        out.rr_br[i].reg_value = cover->registers[i].value;
        out.rr_br[i].reg_num = cover->registers[i].number;
        out.rr_br[i].reg_addr = out.rr_br[i].reg_alt_addr = cover->registers[i].number;
    }
    memcpy(destination, &out, sizeof out);
}

/* The three models' outputs have one layout. */
_Static_assert(sizeof(pfmlib_ita_output_param_t) == sizeof(pfmlib_ita2_output_param_t) &&
                   sizeof(pfmlib_ita_output_param_t) == sizeof(pfmlib_mont_output_param_t),
               "model outputs differ");

void pfmx_classic_itanium_output(const struct dispatch *dispatch, const struct pfmx_config *config)
{
    char *output = dispatch->model_out;

    if (!output || dispatch->selection->pmu->classic.params == PARAMS_NONE)
        return;
    write_cover(&config->code, output + offsetof(pfmlib_ita_output_param_t, pfp_ita_irange));
    write_cover(&config->data, output + offsetof(pfmlib_ita_output_param_t, pfp_ita_drange));
}
