/* The last branch record of Intel's cores and of Zen: its filter, and the registers to read. */
#include "family/family.h"

/* The table's fields leave a kind of branch out. Where a 1 keeps it, the constant has that bit. */
static enum fault pack_filter(const struct job *job, uint64_t *value)
{
    /* In the order of enum pfmx_lbr_filter. */
    static const uint8_t filters[] = {
        FIELD_NO_CONDITIONAL, FIELD_NO_RELATIVE_CALL, FIELD_NO_INDIRECT_CALL,
        FIELD_NO_RETURN,      FIELD_NO_INDIRECT_JUMP, FIELD_NO_RELATIVE_JUMP,
        FIELD_NO_FAR
    };
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct pfmx_lbr *lbr = &job->target.options->lbr;
    struct packer filter = { .row = pmc_row(pmu, sampling_of(pmu)->branch_control) };
    unsigned levels = unit_levels(job, lbr->levels), kinds = lbr->suppress / PFMX_LBR_CONDITIONAL;

    if (!pfmx_are_countable(pmu, levels))
        return FAULT_BAD_LEVELS;
    if (lbr->suppress % PFMX_LBR_CONDITIONAL || kinds >> COUNT_OF(filters))
        return FAULT_BAD_SETTING;
    FOR_EACH_BIT(kind, kinds) {
        pfmx_pack(&filter, filters[kind], 1);
    }
    pfmx_pack(&filter, FIELD_NO_KERNEL, !(levels & PFMX_LEVEL_KERNEL));
    pfmx_pack(&filter, FIELD_NO_USER, !(levels & PFMX_LEVEL_USER));
    *value = filter.row->pmc.constant ^ filter.value;
    return FAULT_NONE;
}

enum fault pfmx_check_branches(struct job *job)
{
    const struct sampling_row *sampling = sampling_of(job->target.pmu);
    uint64_t value;
    enum fault fault = pack_filter(job, &value);

    /* An event has an entry among the PMDs even if it takes no counter. */
    if (job->total + sampling->record_count > PFMX_MAX_REGISTERS)
        return FAULT_NO_ROOM_FOR_RECORDS;
    if (!fault && !(fault = pfmx_require(job, sampling->branch_depth)))
        fault = pfmx_require(job, sampling->branch_control);
    return fault;
}

void pfmx_output_branches(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct sampling_row *sampling = sampling_of(pmu);
    uint64_t value = 0;

    if (sampling->branch_depth != NO_PMC)
        pfmx_output_pmc(job, sampling->branch_depth,
                        pmc_row(pmu, sampling->branch_depth)->pmc.constant, config);
    pack_filter(job, &value);
    pfmx_output_pmc(job, sampling->branch_control, value, config);
    for (unsigned i = 0; i < sampling->record_count; i++)
        describe_register(&job->target, &pfmx_registers[sampling->records + i],
                          sampling->first_record + i, 0, &config->pmds[config->pmd_count++]);
}
