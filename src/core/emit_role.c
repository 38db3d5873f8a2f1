/* The output of the registers that have a role. */
#include "core/job.h"

static void emit_pmd(const struct job *job, unsigned number, struct pfmx_config *config)
{
    config->pmds[config->pmd_count++] =
        describe_register(job, pmd_row(job->target.pmu, number), number, 0);
}

void pfmx_emit_role(const struct job *job, enum role role, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    if (!(job->roles & BIT(role)))
        return;
    emit_pmc(job, pmu->role_pmc[role], job->role_values[role], config);
    FOR_EACH_BIT(pmd, job->bare_roles & BIT(role) ? 0 : role_row(pmu, role)->pmc.pmds) {
        emit_pmd(job, pmd, config);
    }
}
