/* pfm_dispatch_events: the classic structs in, through the engine, and the classic structs out. */
#include "classic/classic.h"

#include <limits.h>
#include <string.h>

#define ALL_PLMS (PFM_PLM0 | PFM_PLM1 | PFM_PLM2 | PFM_PLM3)

static int code_of_fault(const struct pfmx_pmu *pmu, enum fault fault)
{
    switch (fault) {
    case FAULT_VALUE_MASKS:
        return pmu->family == FAMILY_AMD || pmu->classic.params == PARAMS_I386_P6
                   ? PFMLIB_ERR_FEATCOMB
                   : PFMLIB_ERR_NOASSIGN;
    case FAULT_UNSUPPORTED:
        return pmu->family == FAMILY_AMD        ? PFMLIB_ERR_BADHOST
               : pmu->family == FAMILY_NETBURST ? PFMLIB_ERR_EVTINCOMP
                                                : PFMLIB_ERR_NOTSUPP;
    case FAULT_REFUSED:
        return PFMLIB_ERR_NOTSUPP;
    case FAULT_MISSING_METRIC:
        return PFMLIB_ERR_UMASK;
    case FAULT_NO_GUEST:
    case FAULT_NO_UNIT:
    case FAULT_NO_UOP_SAMPLING:
        return PFMLIB_ERR_BADHOST;
    case FAULT_METRICS_DISAGREE:
    case FAULT_NO_MARKER:
    case FAULT_LONE_CHAIN:
    case FAULT_SHARED_BUFFER:
    case FAULT_IGNORES_FILTER:
    case FAULT_RANGE_LEVELS:
    case FAULT_MATCHER2_EVENTS:
    case FAULT_CHANNEL_1_BUSY:
    case FAULT_BARRED_CHANNEL:
        return PFMLIB_ERR_FEATCOMB;
    case FAULT_MASKS_DISAGREE:
    case FAULT_SPLIT_RESPONSE:
    case FAULT_UNCORE_LEVEL:
    case FAULT_NO_COUNTER:
    case FAULT_NOT_PRECISE:
    case FAULT_NEVER_PRECISE:
    case FAULT_NO_PLACEMENT:
    case FAULT_UNAVAILABLE:
    case FAULT_UNIT_CONFLICT:
        return PFMLIB_ERR_NOASSIGN;
    case FAULT_CODE_RANGE:
    case FAULT_TOO_FEW_CHANNELS:
        return PFMLIB_ERR_IRRINVAL;
    case FAULT_DATA_RANGE:
    case FAULT_DATA_TOO_BIG:
        return PFMLIB_ERR_DRRINVAL;
    case FAULT_CODE_ALIGNMENT:
        return PFMLIB_ERR_IRRALIGN;
    case FAULT_CODE_TOO_BIG:
        return PFMLIB_ERR_IRRTOOBIG;
    case FAULT_TOO_MANY_RANGES:
        return PFMLIB_ERR_IRRTOOMANY;
    case FAULT_FETCH_KIND:
        return PFMLIB_ERR_IRRFLAGS;
    case FAULT_EVENT_SETS:
        return PFMLIB_ERR_EVTSET;
    case FAULT_TRACE_WITH_DEAR:
        return PFMLIB_ERR_EVTINCOMP;
    default:
        return PFMLIB_ERR_INVAL;
    }
}

static bool are_valid_levels(const struct pfmx_pmu *pmu, unsigned plm)
{
    return !(plm & ~(ALL_PLMS & pmu->modifiers));
}

static void read_unavailable(const pfmlib_regmask_t *mask, uint64_t *words)
{
    const unsigned width = sizeof mask->bits[0] * CHAR_BIT;

    for (unsigned bit = 0; bit < 128; bit += width)
        words[bit / 64] |= (uint64_t)mask->bits[bit / width] << bit % 64;
}

static bool has_load_latency(const struct pfmx_pmu *pmu, const struct event *event)
{
    const struct event_row *row = event_row(pmu, event->index);

    for (unsigned i = 0; i < event->mask_count; i++)
        if (definition_of(mask_row(row, event->masks[i]))->flags & IS_LOAD_LATENCY)
            return true;
    return false;
}

static int read_input(struct dispatch *dispatch, const pfmlib_input_param_t *input)
{
    const struct pfmx_pmu *pmu = dispatch->selection->pmu;
    unsigned count = input->pfp_event_count;

    if (input->pfp_dfl_plm == 0 || count >= PFMLIB_MAX_PMCS)
        return PFMLIB_ERR_INVAL;
    if (count > dispatch->selection->counter_count)
        return PFMLIB_ERR_NOASSIGN;

    /* IBS has no levels, so AMD does not look at the default unless there are events. */
    bool needs_default = count > 0 || pmu->family != FAMILY_AMD;
    unsigned levels = needs_default ? input->pfp_dfl_plm : 0;

    dispatch->count = count;
    dispatch->options.levels = levels;
    for (unsigned i = 0; i < count; i++) {
        const pfmlib_event_t *event = &input->pfp_events[i];
        int status = import_event(dispatch->selection, event, &dispatch->events[i]);

        if (status)
            return status;
        levels |= event->plm;
        /* Nehalem's load-latency event is sampled only if the model parameters say so. */
        if (pmu->rules & RULE_OPTIONAL_LATENCY && has_load_latency(pmu, &dispatch->events[i]))
            pfmx_give_modifier(&dispatch->events[i], MOD_PRECISE, 0);
        pfmx_give_levels(&dispatch->events[i], event->plm & ALL_PLMS);
    }
    if (input->pfp_flags & PFMLIB_PFP_SYSTEMWIDE)
        dispatch->options.use = pmu->units & PFMX_USE_SYSTEM_WIDE;
    read_unavailable(&input->pfp_unavail_pmcs, dispatch->options.target.unavailable);
    return are_valid_levels(pmu, levels) ? PFMLIB_SUCCESS : PFMLIB_ERR_INVAL;
}

static int read_model_input(struct dispatch *dispatch)
{
    switch (dispatch->selection->pmu->family) {
    case FAMILY_INTEL:
        return dispatch->model_in ? pfmx_classic_intel_params(dispatch) : PFMLIB_SUCCESS;
    case FAMILY_AMD:
        return pfmx_classic_amd_params(dispatch);
    case FAMILY_ITANIUM:
        return pfmx_classic_itanium_params(dispatch);
    default:
        return PFMLIB_SUCCESS;
    }
}

/* Of the events' errors INVAL comes first, and NOASSIGN last. */
static int run_job(const struct dispatch *dispatch, struct job *job)
{
    const struct pfmx_pmu *pmu = dispatch->selection->pmu;
    enum fault fault = pfmx_init_target(&job->target, pmu, &dispatch->options);
    int status = PFMLIB_SUCCESS;

    if (fault)
        return code_of_fault(pmu, fault);
    job->target.classic = true;
    job->count = dispatch->count;
    for (unsigned i = 0; i < job->count; i++) {
        fault = pfmx_resolve(&job->target, &dispatch->events[i], &job->events[i]);
        if (fault && (!status || status == PFMLIB_ERR_NOASSIGN ||
                      code_of_fault(pmu, fault) == PFMLIB_ERR_INVAL))
            status = code_of_fault(pmu, fault);
    }
    if (status)
        return status;
    fault = pfmx_fit(job);
    return fault ? code_of_fault(pmu, fault) : PFMLIB_SUCCESS;
}

/*
 * This is most of a small request's cost. glibc zeroes up to 2 KiB with vector stores and more
 * with a string instruction, which is a third slower on Zen.
 */
static void zero_output(pfmlib_output_param_t *output)
{
    static volatile const size_t piece_size = 2048; /* lest the compiler inline that instruction */
    char *next = (char *)output, *end = (char *)(output + 1);

    for (size_t piece = piece_size, size = piece - (uintptr_t)next % 64; next < end; size = piece) {
        size = size < (size_t)(end - next) ? size : (size_t)(end - next);
        memset(next, 0, size);
        next += size;
    }
}

static void write_registers(const struct register_row *rows, const struct pfmx_register *registers,
                            unsigned count, pfmlib_reg_t *restrict out)
{
    for (unsigned i = 0; i < count; i++) {
        uint32_t address = registers[i].address == PFMX_NONE ? 0 : registers[i].address;
        uint32_t alternate = rows[registers[i].number].classic_alt;

        out[i].reg_value = registers[i].value;
        out[i].reg_addr = address;
        out[i].reg_num = registers[i].number;
        out[i].reg_alt_addr = alternate == SAME_AS_ADDRESS ? address : alternate;
    }
}

pfm_err_t pfm_dispatch_events(pfmlib_input_param_t *input, void *model_input,
                              pfmlib_output_param_t *output, void *model_output)
{
    const struct selection *selection = current_selection();

    if (!selection)
        return PFMLIB_ERR_NOINIT;

    const struct pfmx_pmu *pmu = selection->pmu;
    struct dispatch dispatch;
    struct resolved events[PFMX_MAX_EVENTS];
    struct job job;
    struct pfmx_config config;
    int status;

    /* Only IBS can be asked for by model parameters alone. */
    if (!output || (!input && pmu->family != FAMILY_AMD))
        return PFMLIB_ERR_INVAL;
    job.events = events;
    dispatch.selection = selection;
    dispatch.model_in = model_input;
    dispatch.model_out = model_output;
    dispatch.count = dispatch.options.levels = dispatch.options.use = 0;
    /* A unit's settings are set where it is asked for; all that follows them is 0. */
    memset(&dispatch.options.rules, 0,
           sizeof dispatch.options - offsetof(struct pfmx_options, rules));
    dispatch.options.target = selection->options.target;
    if ((input && (status = read_input(&dispatch, input))) ||
        (status = read_model_input(&dispatch)) || (status = run_job(&dispatch, &job)))
        return status;

    pfmx_emit_registers(&job, &config);
    if (pmu->family == FAMILY_AMD)
        pfmx_classic_amd_output(&dispatch, &config);
    else if (pmu->family == FAMILY_ITANIUM)
        pfmx_classic_itanium_output(&dispatch, &config);
    zero_output(output);
    output->pfp_pmc_count = config.pmc_count;
    output->pfp_pmd_count = config.pmd_count;
    write_registers(pmc_row(pmu, 0), config.pmcs, config.pmc_count, output->pfp_pmcs);
    write_registers(pmd_row(pmu, 0), config.pmds, config.pmd_count, output->pfp_pmds);

    FILE *log = atomic_load_explicit(&pfmx_classic_log, memory_order_relaxed);

    if (log)
        pfmx_classic_log_dispatch(log, &dispatch, &job, &config);
    return PFMLIB_SUCCESS;
}
