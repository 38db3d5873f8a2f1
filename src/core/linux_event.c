/* Linux's rules on one event: the counters and the MSR that its driver gives it. */
#include "core/resolve.h"

/* The first of these rows that covers a config, or NULL. */
static const struct constraint_row *find_constraint(unsigned first, unsigned count, uint64_t config)
{
    for (const struct constraint_row *row = &pfmx_constraints[first]; count-- > 0; row++)
        if (COVERS(row, config))
            return row;
    return NULL;
}

static void take_counters(const struct pfmx_pmu *pmu, const struct linux_row *driver,
                          struct resolved *out)
{
    uint64_t config = out->select & pmu->config_bits;
    const struct constraint_row anywhere = { .counters = pmu->general_max }, nowhere = { 0 };
    const struct constraint_row *counting =
        find_constraint(driver->counting, driver->counting_count, config);
    const struct constraint_row *row = counting = counting ? counting : &anywhere;

    if (out->precise && !(row = find_constraint(driver->precise, driver->precise_count, config)))
        row = driver->others_as_counting ? counting : &nowhere;
    out->counters = row->counters;
    out->marks = row->marks;
    /* Linux would move a code that only a fixed counter knows, and count nothing. */
    if (!(counting->counters & pmu->general_max))
        out->counters &= counting->counters;
    if (out->precise == 3 && driver->level3_instructions &&
        (config & ~modifier_bits(pmu, MOD_ANY_THREAD)) == driver->instructions)
        out->counters = driver->level3_instructions;
    else if (out->precise == 3)
        out->counters &= driver->level3_others;
    if (config & modifier_bits(pmu, MOD_IN_TX_CP))
        out->counters &= BIT(pmu->checkpointed);
}

/* Linux goes by the code alone, and knows nothing of events that are taken alone. */
static enum fault take_msr(const struct linux_row *driver, struct resolved *out)
{
    const struct numbered_route *msrs =
        find_route(driver->msrs, driver->msr_count, (uint16_t)out->select);

    out->flags &= ~IS_TAKEN_ALONE;
    out->placement_count = msrs ? msrs->placement_count : 0;
    if (!msrs)
        return FAULT_NONE;
    out->placements = msrs->placements;
    return out->extra & ~pfmx_placements[msrs->placements].valid ? FAULT_LINUX_BITS : FAULT_NONE;
}

enum fault pfmx_apply_linux_rules(const struct target *target, struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct linux_row *driver = &pfmx_linux_rows[pmu->linux_row];

    if (out->flags & (IS_UNCORE | IS_IBS))
        return FAULT_NOT_FOR_LINUX;
    if (out->refusal)
        return FAULT_LINUX_REFUSED;
    /* An event that no counter can count rightly stays refused. */
    if (driver->has_constraints && out->counters) {
        take_counters(pmu, driver, out);
        if (out->precise &&
            (out->precise > driver->precise_max || !(out->counters & target->present)))
            return FAULT_LINUX_PRECISE;
    }
    if (!target->linux_rules || driver->assigns_exactly)
        return FAULT_NONE;
    if (out->extra && pmu->topdown.fields && (out->select & pmu->config_bits) == pmu->topdown.slots)
        return FAULT_INAPPLICABLE;
    return take_msr(driver, out);
}
