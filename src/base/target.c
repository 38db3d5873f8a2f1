#include "base/target.h"

uint64_t pfmx_select_of_levels(const struct target *target, unsigned levels)
{
    uint64_t select = target->pmu->select_base;

    /* A kernel at EL2 runs at the level that the registers know as the hypervisor's. */
    if (levels & PFMX_LEVEL_KERNEL && target->options->target.kernel_el == 2)
        levels |= PFMX_LEVEL_HYPERVISOR;
    /* A level's bit flips, because Arm's bits exclude a level where others include it. */
    FOR_EACH_BIT(level, levels) {
        select ^= modifier_bits(target->pmu, level);
    }
    return select;
}

bool pfmx_are_countable(const struct pfmx_pmu *pmu, unsigned levels)
{
    return !(levels & ~(pmu->modifiers & LEVEL_MODIFIERS)) && levels & pmu->levels;
}

unsigned pfmx_counter_width(const struct target *target, unsigned counter)
{
    unsigned given = target->options->target.counter_width;

    if (counter < 32 && target->pmu->fixed_max & BIT(counter) && target->pmu->fixed_width)
        return target->pmu->fixed_width;
    return given ? given : target->pmu->counter_width;
}

static bool reserved_in_ranges(const struct pfmx_ranges *ranges)
{
    bool used = USES_RESERVED(*ranges);

    for (unsigned i = 0; i < ranges->count && i < PFMX_MAX_RANGES; i++)
        used |= USES_RESERVED(ranges->ranges[i]);
    return used;
}

/* The settings of a unit that is not in use are not read. */
RARE static bool reserved_in_units(const struct pfmx_options *o)
{
    return (o->use & PFMX_USE_LBR && USES_RESERVED(o->lbr)) ||
           (o->use & (PFMX_USE_IBS_FETCH | PFMX_USE_IBS_OP) && USES_RESERVED(o->ibs)) ||
           (o->use & PFMX_USE_IEAR && USES_RESERVED(o->iear)) ||
           (o->use & PFMX_USE_DEAR && USES_RESERVED(o->dear)) ||
           (o->use & PFMX_USE_BRANCH_TRACE && USES_RESERVED(o->branch_trace)) ||
           (o->use & PFMX_USE_IPEAR && USES_RESERVED(o->ipear)) ||
           (o->use & PFMX_USE_MATCHER1 && USES_RESERVED(o->matchers[0])) ||
           (o->use & PFMX_USE_MATCHER2 && USES_RESERVED(o->matchers[1])) ||
           (o->use & PFMX_USE_CODE_RANGES && reserved_in_ranges(&o->code)) ||
           (o->use & PFMX_USE_DATA_RANGES && reserved_in_ranges(&o->data));
}

static bool uses_reserved_words(const struct pfmx_options *options)
{
    const struct pfmx_target *target = &options->target;

    return USES_RESERVED(*options) || USES_RESERVED(*target) ||
           USES_RESERVED(target->firmware_events[0]) || USES_RESERVED(target->firmware_events[1]) ||
           (options->use && reserved_in_units(options));
}

static enum fault count_counters(struct target *target)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct pfmx_target *wanted = &target->options->target;
    uint32_t general = wanted->smt_off ? pmu->general_smt_off : pmu->general;
    /* Linux uses Arm's cycle counter whether or not SMT is on. */
    uint32_t fixed = wanted->has_fixed_counters               ? wanted->fixed_counters
                     : wanted->smt_off || target->linux_rules ? pmu->fixed_smt_off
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
    const struct pfmx_pmu *pmu = target->pmu;
    const struct register_row *first =
        pmd_row(pmu, pmu->general | pmu->fixed ? lowest_bit(pmu->general | pmu->fixed) : 0);

    if (wanted == PFMX_ADDRESSES_CLASSIC)
        target->v6 = false;
    else if (wanted == PFMX_ADDRESSES_V6 && first->address[0] != first->address[1])
        target->v6 = true;
    else
        return FAULT_BAD_TARGET;
    return FAULT_NONE;
}

static NEVER_INLINE enum fault apply_options(struct target *target)
{
    const struct pfmx_options *options = target->options;

    if (uses_reserved_words(options))
        return FAULT_RESERVED_WORDS;
    if (options->use & ~target->pmu->units)
        return FAULT_NO_UNIT;
    if (options->target.kernel_el > (target->pmu->rules & RULE_KERNEL_AT_EL2 ? 2u : 0u) ||
        options->target.counter_width > 64 ||
        options->target.gains &
            ~(target->pmu->rules & RULE_OPTIONAL_FILTER ? PFMX_LACKS_SSCOFPMF : 0) ||
        options->target.boxes > (target->pmu->unit ? unit_of(target->pmu)->boxes : 0) ||
        (options->target.has_box &&
         (!target->pmu->unit || options->target.box >= unit_of(target->pmu)->boxes)))
        return FAULT_BAD_TARGET;
    if (options->levels) {
        if (!pfmx_are_countable(target->pmu, options->levels))
            return FAULT_BAD_LEVELS;
        target->levels = (uint8_t)options->levels;
        target->select = pfmx_select_of_levels(target, options->levels);
    }
    if (options->target.addresses != PFMX_ADDRESSES_DEFAULT && choose_addresses(target))
        return FAULT_BAD_TARGET;
    if ((unsigned)options->rules > PFMX_RULES_LINUX)
        return FAULT_BAD_RULES;
    if (follows_linux(target->pmu, options)) {
        target->linux_rules = &pfmx_linux_rows[target->pmu->linux_row];
        if (options->use)
            return FAULT_UNIT_IN_LINUX;
    }
    target->ruled = options->target.lacks || options->target.absent_events || target->linux_rules ||
                    (target->pmu->unit &&
                     (options->levels || options->target.has_box || options->target.absent_bits));
    return count_counters(target);
}

enum fault pfmx_init_target(struct target *target, const struct pfmx_pmu *pmu,
                            const struct pfmx_options *options)
{
    target->pmu = pmu;
    target->options = options ? options : &pfmx_default_options;
    target->present = target->usable = pmu->general | pmu->fixed | pmu->others;
    target->levels = pmu->default_levels;
    target->select = pmu->user_select;
    target->v6 = pmu->v6_by_default;
    target->classic = target->ruled = false;
    target->linux_rules = NULL;
    return options ? apply_options(target) : FAULT_NONE;
}
