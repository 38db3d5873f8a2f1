/* The output of PMUs on which each counter has a select register of its own: AMD's and Arm's. */
#include "family/family.h"

void pfmx_emit_selects(const struct job *restrict job, uint32_t used,
                       struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    (void)used;
    for (unsigned i = 0; i < job->count; i++) {
        /* A fixed counter's register has the levels but no event. */
        uint64_t unused = BIT(job->solution.counters[i]) & pmu->fixed ? pmu->code_bits : 0;

        emit_pmc(job, control_of(job, i), job->events[i].select & ~unused, config);
    }
}
