/* Arm's PMUv3: perf's fields of config1, and counts of 64 bits on 32-bit counters. */
#include "family/family.h"

static uint64_t field_of(const struct pfmx_pmu *pmu, uint64_t config1, enum modifier modifier)
{
    return extract(config1, setting_of(pmu, modifier)->config1_bits);
}

enum fault pfmx_arm_refine(const struct target *target, const struct event *event,
                           struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct register_row *select = pmc_row(pmu, 0);
    enum fault fault = event->given & ~LEVEL_MODIFIERS
                           ? pfmx_gather_config1(target, event, &out->extra)
                           : FAULT_NONE;

    if (event->set & BIT64(MOD_EXCLUDE_IDLE))
        return FAULT_NO_IDLE_FILTER;
    if (out->precise && !target->linux_rules)
        return FAULT_NEVER_PRECISE;
    if (fault || !out->extra)
        return fault;
    /* The cycle counter has no threshold. */
    if (field_of(pmu, out->extra, MOD_THRESHOLD_VALUE)) {
        out->counters &= ~pmu->fixed_max;
        deposit(&out->select, pfmx_field_bits(select, FIELD_THRESHOLD),
                field_of(pmu, out->extra, MOD_THRESHOLD_VALUE));
        deposit(&out->select, pfmx_field_bits(select, FIELD_THRESHOLD_COUNT),
                field_of(pmu, out->extra, MOD_THRESHOLD_COUNT));
        deposit(&out->select, pfmx_field_bits(select, FIELD_THRESHOLD_COMPARE),
                field_of(pmu, out->extra, MOD_THRESHOLD_COMPARE));
    }
    if (!field_of(pmu, out->extra, MOD_LONG) || !pfmx_linux_rows[pmu->linux_row].long_takes_pair)
        return FAULT_NONE;

    /* User code cannot read two counters as one, which leaves the last placement. */
    unsigned skipped = field_of(pmu, out->extra, MOD_RDPMC) ? pmu->pair_count - 1u : 0;

    out->counters &= pfmx_reach_of(pmu->pairs + skipped, pmu->pair_count - skipped);
    out->flags |= IS_LONG;
    out->marks = MARK_PAIR;
    out->placements = pmu->pairs;
    out->placement_count = (uint8_t)pmu->pair_count;
    return out->flags & IS_CHAIN ? FAULT_INAPPLICABLE : FAULT_NONE;
}

void pfmx_arm_emit(struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    (void)used;
    FOR_EACH_BIT(i, job->counted) {
        /* The cycle counter's register has the levels but no event. */
        uint64_t unused = BIT(job->solution.counters[i]) & pmu->fixed_max ? pmu->code_bits : 0;

        if (control_of(job, i) != NO_PMC)
            pfmx_output_pmc(job, control_of(job, i), job->events[i].select & ~unused, config);
        FOR_EACH_BIT(upper, job->placed & BIT(i) ? placement_taken(job, i)->takes : 0) {
            pfmx_output_pmc(job, pmd_row(pmu, upper)->pmd.control, pmu->merge_select, config);
            pfmx_output_pmd(job, upper, config);
        }
    }
}
