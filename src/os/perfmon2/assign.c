#include "os/perfmon2/assign.h"

#include "os/perfmon2/explain.h"
#include "os/perfmon2/offer.h"

/* Return the first register that is not on offer, or NULL. */
static const struct pfmx_register *renumber(const struct bank *bank,
                                            const struct pfmx_register *registers, unsigned count,
                                            int *numbers)
{
    for (unsigned i = 0; i < count; i++) {
        numbers[i] = pfmx_pm2_kernel_number(bank, &registers[i]);
        if (numbers[i] < 0)
            return &registers[i];
    }
    return NULL;
}

/* Keep the encoder away from a register. False if there is no way to, or it was tried already. */
static bool withhold(const struct pfmx_register *reg, bool is_pmc, struct pfmx_target *target)
{
    if (is_pmc) {
        if (reg->number >= 8 * sizeof target->unavailable ||
            has_bit(target->unavailable, reg->number))
            return false;
        set_bit(target->unavailable, reg->number);
        return true;
    }
    if (reg->number >= 8 * sizeof target->reserved || target->reserved >> reg->number & 1)
        return false;
    target->reserved |= UINT32_C(1) << reg->number;
    return true;
}

int pfmx_pm2_assign(int fd, const struct pfmx_perfmon2_info *info, struct encoding_job *job,
                    struct assignment *assignment, struct pfmx_perfmon2_reason *reason)
{
    struct pfmx_config *config = &assignment->config;
    struct pfmx_error error;
    struct offer offer;

    if (pfmx_pm2_read_offer(fd, info, &offer, reason))
        return -1;
    for (;;) {
        const struct pfmx_register *pmc =
            renumber(&offer.pmcs, config->pmcs, config->pmc_count, assignment->pmcs);
        const struct pfmx_register *pmd =
            renumber(&offer.pmds, config->pmds, config->pmd_count, assignment->pmds);
        struct pfmx_register missing;

        if (!pmc && !pmd)
            break;
        missing = pmc ? *pmc : *pmd;
        error.message[0] = '\0';
        if (withhold(&missing, pmc != NULL, &job->options.target) &&
            pfmx_encode(job->pmu, job->events, &job->options, config, &error) == PFMX_OK)
            continue;
        pfmx_pm2_say_offer(reason, offer.pmcs.available);
        pfmx_pm2_add(reason, ", and the events do not fit without %s." WATCHDOG_ADVICE "%s%s",
                     missing.name, *error.message ? "\n" : "", error.message);
        return fail(EBUSY);
    }
    for (unsigned i = 0; i < config->enable_count; i++)
        assignment->enables[i] = pfmx_pm2_kernel_number(&offer.pmcs, &config->enables[i]);
    return 0;
}
