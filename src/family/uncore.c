/* Units outside the cores: boxes of counters that share filters, energy counters, and Zen's IBS. */
#include "family/family.h"

/* What the user has said of a register's fields. */
struct fields {
    uint64_t given, value;
    uint64_t dropped; /* these go without their defaults */
};

/* A field of the control register that is 0, and was not given, takes its default. */
static enum fault complete_select(const struct pfmx_pmu *pmu, const struct event *event,
                                  struct resolved *out)
{
    uint64_t defaults = unit_of(pmu)->defaults, given = 0, overridden = 0, sets = 0, zeros = 0;
    uint64_t preset = event->index == PFMX_BY_NUMBER ? 0 : definition_in(out)->select_high;

    FOR_EACH_BIT(id, (defaults ? pmu->modifiers : event->given) & UNIT_FIELD_MODIFIERS) {
        const struct setting_row *field = setting_of(pmu, id);

        if (has_modifier(event, id)) {
            given |= field->bits;
            sets |= field->sets;
            zeros |= event->set & BIT64(id) ? 0 : field->bits;
            overridden |= !field->bits || preset & field->bits ? 0 : preset & field->drops;
        }
        if (field->bits && (has_modifier(event, id) || out->select & field->bits))
            defaults &= ~(field->bits | field->drops);
    }
    out->select |= defaults | sets;
    /* One core or slice means nothing while the event itself selects them all. */
    return overridden & ~given || out->select & zeros ? FAULT_PRESET : FAULT_NONE;
}

/* config1 gives every filter field at once. */
static enum fault gather_filters(const struct pfmx_pmu *pmu, const struct event *event,
                                 struct fields *typed)
{
    *typed = (struct fields){ .value = pfmx_modifier_value(event, MOD_CONFIG1) };
    FOR_EACH_BIT(id, event->given & UNIT_FIELD_MODIFIERS) {
        const struct setting_row *field = setting_of(pmu, id);
        uint64_t bits = 0;

        if (!field->config1_bits)
            continue;
        deposit(&bits, field->config1_bits, pfmx_modifier_value(event, id));
        if (has_modifier(event, MOD_CONFIG1) && (typed->value & field->config1_bits) != bits)
            return FAULT_TWO_EXTRAS;
        typed->given |= field->config1_bits;
        typed->value |= bits;
        typed->dropped |= field->drops;
    }
    return FAULT_NONE;
}

/* An event claims all fields of the groups that it uses, zeros included. */
static enum fault claim_filters(const struct pfmx_pmu *pmu, const struct event *event,
                                struct resolved *out)
{
    const struct unit_row *unit = unit_of(pmu);
    const struct resolved *own = event->index == PFMX_BY_NUMBER ? NULL : definition_in(out);
    uint64_t preset = own ? own->extra : 0, defaults = 0, required = 0;
    struct fields typed;
    enum fault fault = gather_filters(pmu, event, &typed);

    for (unsigned i = 0; i < unit->filter_count; i++) {
        const struct filter_row *group = &pfmx_filters[unit->filters + i];

        if ((out->select & group->mask) != group->value)
            continue;
        out->claimed |= group->bits;
        defaults |= preset & group->bits ? 0 : group->defaults;
        required |= group->required;
    }
    if (fault)
        return fault;
    typed.given |= has_modifier(event, MOD_CONFIG1) ? out->claimed : 0;
    typed.dropped |= own && own->uncore.no_default ? BIT64(own->uncore.no_default - 1) : 0;
    out->extra =
        (((preset & out->claimed) | (defaults & ~typed.dropped)) & ~typed.given) | typed.value;
    FOR_EACH_BIT(id, pmu->modifiers & UNIT_FIELD_MODIFIERS) {
        const struct setting_row *field = setting_of(pmu, id);

        if (!(field->config1_bits & (out->claimed | preset | typed.given | typed.value)) &&
            !(field->bits & out->select) && !field->least)
            continue;

        uint64_t value =
            extract(out->extra, field->config1_bits) | extract(out->select, field->bits);

        if (field->config1_bits & (typed.given | typed.value) & ~out->claimed)
            fault = FAULT_UNUSED_FILTER;
        else if (field->config1_bits & required & ~typed.given)
            fault = FAULT_MISSING_FILTER;
        else if (preset & field->config1_bits && (preset ^ out->extra) & field->config1_bits)
            fault = FAULT_PRESET_FILTER;
        else if ((field->bits || field->config1_bits & out->claimed) && !is_in_range(field, value))
            fault = FAULT_BAD_FIELD;
        if (fault) {
            out->blamed_field = (uint16_t)id;
            return fault;
        }
    }
    return typed.value & ~out->claimed && !unit->latency_bits ? FAULT_NO_FILTER_BITS : FAULT_NONE;
}

/* The period and the latency threshold stand in the control register, but not in perf's config. */
static enum fault set_up_sampler(const struct pfmx_pmu *pmu, const struct event *event,
                                 struct resolved *out)
{
    const struct unit_row *unit = unit_of(pmu);
    uint64_t period = pfmx_modifier_value(event, MOD_PERIOD);

    if (period % IBS_PERIOD_STEP)
        return FAULT_IBS_PERIOD;
    deposit(&out->select, unit->period_bits, period / IBS_PERIOD_STEP);
    if (has_modifier(event, MOD_LATENCY)) {
        if (has_modifier(event, MOD_CONFIG1) &&
            out->extra != pfmx_modifier_value(event, MOD_LATENCY))
            return FAULT_TWO_EXTRAS;
        out->extra = pfmx_modifier_value(event, MOD_LATENCY);
    }
    if (out->extra > setting_of(pmu, MOD_LATENCY)->most)
        return FAULT_TOO_WIDE;
    return out->extra % IBS_LATENCY_STEP ? FAULT_IBS_LATENCY : FAULT_NONE;
}

uint64_t pfmx_unit_control(const struct pfmx_pmu *pmu, const struct resolved *event)
{
    const struct unit_row *unit = unit_of(pmu);
    uint64_t control = event->select;

    if (!unit->latency_bits || !event->extra)
        return control;
    deposit(&control, unit->latency_bits, event->extra / IBS_LATENCY_STEP - 1);
    return control | unit->latency_sets;
}

/* The event's text, its name and the target may each name a box. */
static enum fault choose_box(const struct target *target, const struct event *event,
                             struct resolved *out)
{
    const struct pfmx_target *wanted = &target->options->target;
    unsigned of_target = wanted->has_box ? wanted->box + 1u : 0;
    unsigned of_name = event->index == PFMX_BY_NUMBER ? 0 : definition_in(out)->uncore.box;
    unsigned box = event->box ? event->box : of_target ? of_target : of_name;

    if ((of_target && of_target != box) || (of_name && of_name != box))
        return FAULT_TWO_BOXES;
    out->box = box;
    return box && box > box_count(target) ? FAULT_ABSENT_BOX : FAULT_NONE;
}

enum fault pfmx_uncore_refine(const struct target *target, const struct event *event,
                              struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    enum fault fault;

    out->flags |= IS_BOXED;
    out->levels = pmu->levels;
    out->claimed = 0;
    /* What cannot be programmed counts only what is listed. */
    if (event->index == PFMX_BY_NUMBER && !(out->counters & pmu->fixed_max) &&
        (!pmu->general_max || (runs_freely(pmu) && !(out->flags & IS_VOUCHED))))
        return FAULT_UNKNOWN_CODE;
    if ((fault = choose_box(target, event, out)) || (fault = complete_select(pmu, event, out)) ||
        (fault = claim_filters(pmu, event, out)))
        return fault;
    /* A code that is only like a listed event does not have its scale. */
    if (event->index == PFMX_BY_NUMBER && !runs_freely(pmu))
        out->definition = 0;
    if (out->counters & pmu->fixed_max && out->select & ~pmu->code_bits)
        return FAULT_NO_COUNTER;
    if (unit_of(pmu)->period_bits && (fault = set_up_sampler(pmu, event, out)))
        return fault;
    return (pmu->select_base | pfmx_unit_control(pmu, out)) & target->options->target.absent_bits
               ? FAULT_ABSENT_BITS
               : FAULT_NONE;
}

enum fault pfmx_uncore_prepare(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    for (unsigned i = 0; i < job->total; i++) {
        for (unsigned half = 0; half < 2; half++) {
            if ((uint32_t)(job->events[i].claimed >> 32 * half) &&
                pfmx_require(job, FIRST_FILTER + half))
                return FAULT_UNAVAILABLE;
        }
        for (unsigned j = 0; j < i && !runs_freely(pmu); j++) {
            const struct resolved *a = &job->events[i], *b = &job->events[j];
            uint64_t differing = (a->extra ^ b->extra) & a->claimed & b->claimed;

            if (!a->box != !b->box)
                return blame_event(job, i, FAULT_SOME_BOXES);
            FOR_EACH_BIT(id, a->box == b->box && differing ? UNIT_FIELD_MODIFIERS : 0) {
                job->blamed_field = (uint8_t)id;
                if (differing & setting_of(pmu, id)->config1_bits)
                    return FAULT_FILTER_CONFLICT;
            }
        }
    }
    return FAULT_NONE;
}

static void output_in_box(const struct job *job, unsigned event, unsigned pmc, uint64_t value,
                          struct pfmx_config *config)
{
    pfmx_output_pmc(job, pmc, value, config);
    if (job->events[event].box)
        place_in_box(&job->target, &config->pmcs[config->pmc_count - 1], 0,
                     job->events[event].box - 1u);
}

/* A box's filters come before its first control, so that nothing counts unfiltered. */
static void output_filters(const struct job *job, unsigned event, struct pfmx_config *config)
{
    uint32_t peers = pfmx_same_box(job, event);
    uint64_t claimed = 0, value = 0;

    FOR_EACH_BIT(i, lowest_bit(peers) == event ? peers : 0) {
        claimed |= job->events[i].claimed;
        value |= job->events[i].extra;
    }
    for (unsigned half = 0; claimed; half++, claimed >>= 32, value >>= 32)
        if ((uint32_t)claimed)
            output_in_box(job, event, FIRST_FILTER + half, (uint32_t)value, config);
}

void pfmx_uncore_emit(struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    (void)used;
    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];
        unsigned counter = job->solution.counters[i];

        if (event->box)
            place_in_box(&job->target, &config->pmds[i], pmd_row(pmu, counter)->pmd.box_offsets,
                         event->box - 1u);
        if (runs_freely(pmu))
            continue;
        if (job->flags & IS_BOXED)
            output_filters(job, i, config);
        output_in_box(job, i, counter,
                      BIT(counter) & pmu->fixed_max ? FIXED_ENABLE : pfmx_unit_control(pmu, event),
                      config);
    }
}
