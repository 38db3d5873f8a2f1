/* A parsed request to its config and config1. */
#include "pfm4/pfm4.h"

#include "core/fit.h"
#include "core/resolve.h"

/* The modifiers that are fields of config wherever an event has them. */
#define CONFIG_PLACES                                                                              \
    (PLACE(EDGE) | PLACE(INVERT) | PLACE(CMASK) | PLACE(ANY_THREAD) | PLACE(IN_TX) |               \
     PLACE(IN_TX_CP) | PLACE(COMPLEMENT) | PLACE(COMPARED))

#define DEFAULT_LATENCY 3
#define CODE_BITS       0xff /* Intel's; they are 0 in a fixed counter's own code */

static pfm_err_t error_of(enum fault fault)
{
    switch (fault) {
    case FAULT_NONE:
        return PFM_SUCCESS;
    case FAULT_MISSING_MASK:
    case FAULT_MISSING_PART:
    case FAULT_MISSING_VALUE:
    case FAULT_MISSING_METRIC:
    case FAULT_MISSING_FILTER:
        return PFM_ERR_UMASK;
    case FAULT_VALUE_MASKS:
    case FAULT_MASKS_DISAGREE:
    case FAULT_METRICS_DISAGREE:
    case FAULT_SPLIT_RESPONSE:
    case FAULT_INVALID_BITS:
    case FAULT_TSX_COMBINATION:
    case FAULT_FILTERED_PEBS:
    case FAULT_UNUSED_FILTER:
    case FAULT_TWO_BOXES:
        return PFM_ERR_FEATCOMB;
    case FAULT_PRESET:
    case FAULT_PRESET_FILTER:
    case FAULT_NO_COUNTER:
        return PFM_ERR_ATTR_SET;
    case FAULT_TOO_WIDE:
    case FAULT_BAD_FIELD:
    case FAULT_IBS_LATENCY:
        return PFM_ERR_ATTR_VAL;
    case FAULT_TOO_MANY_MASKS:
        return PFM_ERR_TOOMANY;
    case FAULT_REFUSED:
    case FAULT_UNSUPPORTED:
        return PFM_ERR_NOTSUPP;
    default:
        return PFM_ERR_ATTR;
    }
}

/* Names of the engine's table */

/* A unit's filters that the dialect's masks set, as if each field were named. */
RARE static pfm_err_t give_filters(const struct pfmx_pmu *unit, uint64_t config1,
                                   struct event *event)
{
    FOR_EACH_BIT(modifier, unit->modifiers & UNIT_FIELD_MODIFIERS) {
        uint64_t value = extract(config1, setting_of(unit, modifier)->config1_bits);

        if (value && has_modifier(event, modifier) && pfmx_modifier_value(event, modifier) != value)
            return PFM_ERR_ATTR_SET;
        if (value)
            pfmx_give_modifier(event, modifier, value);
    }
    return PFM_SUCCESS;
}

/* The engine resolves the request's event, or else the code that *value already has. */
static pfm_err_t resolve(struct request *request, struct value *value)
{
    const struct pfmx_pmu *pmu = owner_of(request->table);
    struct event *event = &request->event;
    unsigned index = event->index, mask_count = event->mask_count;
    struct pfmx_encoding encoding;
    struct resolved resolved;
    struct target target;
    pfm_err_t status;

    clear_event(event);
    /* An fstr has a 0 for each modifier that is not in use, but a unit's fields have defaults. */
    FOR_EACH_BIT(place, request->set | (request->given & FIELD_PLACES)) {
        unsigned modifier = modifier_at(request->table, place)->engine;

        if (modifier != MOD_COUNT)
            pfmx_give_modifier(event, modifier, value_at(request, place));
    }
    if (request->source == FROM_ENGINE && !request->choice.has_number) {
        event->index = (uint16_t)index;
        event->mask_count = (uint16_t)mask_count;
    } else {
        event->config = value->config;
        if ((status = give_filters(pmu, value->config1, event)))
            return status;
    }
    /* libpfm4 names a few boxes that no processor has. */
    event->box = pmu->unit && request->pmu->box < unit_of(pmu)->boxes ? request->pmu->box + 1 : 0;
    pfmx_init_target(&target, pmu, NULL);
    if ((status = error_of(pfmx_resolve(&target, event, &resolved))))
        return status;
    if (resolved.flags & (IS_UNCORE | IS_IBS) ||
        (request->os != PFM_OS_NONE && (!pmu->config_bits || resolved.flags & IS_WITHOUT_PERF)))
        return PFM_ERR_NOTSUPP;
    if (value_at(request, PLACE_PERF_PRECISE) && !resolved.intel.precise)
        return PFM_ERR_ATTR;

    uint64_t base = pmu->select_base | pmu->user_select;

    value->config = resolved.select & (pmu->config_bits ? pmu->config_bits : ~base);
    value->config1 = resolved.extra;
    value->claimed = resolved.flags & IS_WITH_EXTRA ? UINT64_MAX : 0;
    if (resolved.flags & IS_BOXED)
        value->claimed = resolved.claimed ? resolved.claimed : resolved.extra;
    if (resolved.flags & IS_LOAD_LATENCY && request->allowed & PLACE(LATENCY))
        set_value(request, PLACE_LATENCY, resolved.extra);
    if (resolved.flags & IS_GENERIC && request->os != PFM_OS_NONE) {
        pfmx_emit_encoding(&target, &resolved, &encoding);
        value->config = encoding.perf.config;
        value->type = encoding.perf.type;
    }
    return PFM_SUCCESS;
}

/* Names of the dialect */

/* The threshold in an extra register. A 0 is what an fstr has where no mask takes one. */
static pfm_err_t apply_thresholds(struct request *request, struct value *value)
{
    unsigned traits = request->choice.traits;
    uint64_t zeros = request->given & ~request->set;

    if (traits & NAME_LDLAT) {
        if (zeros & PLACE(LATENCY))
            return PFM_ERR_ATTR_VAL;
        if (!(request->set & PLACE(LATENCY)))
            set_value(request, PLACE_LATENCY, DEFAULT_LATENCY);
        value->config1 = request->values[PLACE_LATENCY];
    }
    if (traits & NAME_FE_THRES) {
        uint64_t preset = (value->config1 & BUBBLES_BITS) >> BUBBLES_SHIFT;

        if (zeros & PLACE(BUBBLES))
            return PFM_ERR_ATTR_VAL;
        if (!(request->set & PLACE(BUBBLES)))
            set_value(request, PLACE_BUBBLES, preset ? preset : 1);
        if (preset && preset != request->values[PLACE_BUBBLES])
            return PFM_ERR_ATTR_SET;
        value->config1 |= request->values[PLACE_BUBBLES] << BUBBLES_SHIFT;
    }
    return PFM_SUCCESS;
}

/* OR the modifiers into config, where it has no other value for them. */
static pfm_err_t apply_fields(const struct request *request, uint64_t zero, uint64_t *config)
{
    const struct pfm4_table *table = request->table;

    if (request->set & table->unfilterable && !(*config & CODE_BITS))
        return PFM_ERR_ATTR_SET;
    FOR_EACH_BIT(place, request->given & CONFIG_PLACES) {
        uint64_t field = modifier_at(table, place)->bits, bits = 0;

        deposit(&bits, field, value_at(request, place));
        if ((*config | zero) & field && (*config & field) != bits)
            return PFM_ERR_ATTR_SET;
        *config |= bits ? bits | table->compare : 0;
    }
    return PFM_SUCCESS;
}

static pfm_err_t evaluate_choice(struct request *request, struct value *value)
{
    const struct pfm4_table *table = request->table;
    struct choice *choice = &request->choice;
    enum fault fault = pfmx_complete_choice(choice, &table->dialect, owner_of(table));
    pfm_err_t status = PFM_SUCCESS;

    value->config = table->traits & TABLE_RAW ? request->event.config : choice->select;
    value->config1 = choice->extra;
    if ((choice->traits & NAME_LDLAT) | (choice->term->own.traits & NAME_SECOND) | choice->extra)
        value->claimed = UINT64_MAX;
    if (choice->traits & (NAME_LDLAT | NAME_FE_THRES))
        status = apply_thresholds(request, value);
    /* A preset's refusal comes before that of a missing mask, when the event has no code yet. */
    if (status || (request->given & CONFIG_PLACES && (choice->count || !fault) &&
                   (status = apply_fields(request, choice->zero, &value->config))))
        return status;
    if (fault == FAULT_MISSING_MASK && table->traits & TABLE_MISSING_MASK_IS_ATTR)
        return PFM_ERR_ATTR;
    if (fault || table->traits & TABLE_UNIT)
        return fault ? error_of(fault) : resolve(request, value);
    if (request->set & PLACE(LATENCY) && !(choice->traits & NAME_LDLAT))
        return PFM_ERR_ATTR;
    if (table->traits & TABLE_EDGE_NEEDS_CMASK &&
        value->config & modifier_at(table, PLACE_EDGE)->bits &&
        !(value->config & modifier_at(table, PLACE_CMASK)->bits))
        return PFM_ERR_ATTR;
    return PFM_SUCCESS;
}

RARE static pfm_err_t evaluate_tracepoint(const struct request *request, struct value *value)
{
    if (request->event.mask_count != 1)
        return request->event.mask_count ? PFM_ERR_FEATCOMB : PFM_ERR_UMASK;
    return pfm4_read_trace_id(request->row - request->table->row_count, request->event.masks[0],
                              &value->config)
               ? PFM_SUCCESS
               : PFM_ERR_NOTSUPP;
}

pfm_err_t pfm4_evaluate(struct request *request, struct value *value)
{
    const struct pfm4_table *table = request->table;
    pfm_err_t status;

    *value =
        (struct value){ .type = table->traits & TABLE_GENERIC ? request->choice.term->linux_event
                                                              : PERF_TYPE_RAW };
    if (request->refusal)
        return request->refusal;
    if (request->source == FROM_TRACEFS)
        return evaluate_tracepoint(request, value);
    if (request->source == FROM_DIALECT || request->choice.has_number)
        return evaluate_choice(request, value);
    status = resolve(request, value);
    return status ? status : apply_fields(request, 0, &value->config);
}

void pfm4_take_presets(struct request *request, uint64_t config)
{
    FOR_EACH_BIT(place, request->allowed & CONFIG_PLACES & ~request->given) {
        uint64_t field = modifier_at(request->table, place)->bits;

        if (config & field)
            set_value(request, place, extract(config, field));
    }
}
