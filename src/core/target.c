#include "core/target.h"

const struct pfmx_options pfmx_default_options;

static enum fault count_counters(struct target *target)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct pfmx_target *wanted = &target->options->target;
    uint32_t general = wanted->smt_off ? pmu->general_smt_off : pmu->general;
    uint32_t fixed = wanted->has_fixed_counters ? wanted->fixed_counters
                     : wanted->smt_off          ? pmu->fixed_smt_off
                                                : pmu->fixed;

    if (wanted->counters) {
        if (wanted->counters > count_bits(pmu->general_max))
            return FAULT_BAD_TARGET;
        general = (uint32_t)(BIT64(wanted->counters) - 1) << lowest_bit(pmu->general_max);
    }
    if (fixed & ~pmu->fixed_max)
        return FAULT_BAD_TARGET;
    target->present = general | fixed | pmu->others;
    target->usable = target->present & ~wanted->reserved;
    if (wanted->unavailable[0] | wanted->unavailable[1]) {
        FOR_EACH_BIT(counter, target->usable) {
            if (is_unavailable(target, pmd_row(pmu, counter)->pmd.control))
                target->usable &= ~BIT(counter);
        }
    }
    return FAULT_NONE;
}

static enum fault choose_addresses(struct target *target)
{
    enum pfmx_addresses wanted = target->options->target.addresses;
    const struct register_row *first = pmd_row(target->pmu, lowest_bit(target->pmu->general));

    if (wanted == PFMX_ADDRESSES_CLASSIC)
        target->v6 = false;
    else if (wanted == PFMX_ADDRESSES_V6 && first->address[0] != first->address[1])
        target->v6 = true;
    else
        return FAULT_BAD_TARGET;
    return FAULT_NONE;
}

enum fault pfmx_apply_options(struct target *target)
{
    const struct pfmx_options *options = target->options;

    if (options->use & ~target->pmu->units)
        return FAULT_NO_UNIT;
    if (options->target.kernel_el > (target->pmu->rules & RULE_KERNEL_AT_EL2 ? 2u : 0u) ||
        options->target.counter_width > 64)
        return FAULT_BAD_TARGET;
    if (options->levels) {
        if (!are_countable(target->pmu, options->levels))
            return FAULT_BAD_LEVELS;
        target->levels = (uint8_t)options->levels;
        target->select = select_on_target(target, options->levels);
    }
    if (options->target.addresses != PFMX_ADDRESSES_DEFAULT && choose_addresses(target))
        return FAULT_BAD_TARGET;
    return count_counters(target);
}
