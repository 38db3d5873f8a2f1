#include "core/choice.h"

#include "core/resolve.h"

static unsigned groups_after(unsigned group)
{
    return ~(BIT(group + 1) - 1);
}

enum fault pfmx_choose(struct choice *choice, unsigned mask)
{
    const struct word_row *word = word_of(choice, mask);
    unsigned group = BIT(word->group), place = choice->count;
    bool clashes = (word->traits & NAME_ALONE ? choice->groups : choice->closed) & group;

    while (place > 0 && choice->masks[place - 1] > mask)
        place--;
    if (place > 0 && choice->masks[place - 1] == mask)
        return FAULT_NONE;
    if (choice->count == MAX_CHOSEN)
        return FAULT_TOO_MANY_MASKS;
    /* By exchange, since compilers would turn a plain shift into a call. */
    for (choice->count++; place < choice->count; place++) {
        uint16_t displaced = choice->masks[place];

        choice->masks[place] = (uint16_t)mask;
        mask = displaced;
    }
    choice->select |= word->select;
    choice->extra |= choice->pools->values[word->values];
    choice->zero |= choice->pools->values[word->values + 1];
    choice->traits |= word->traits;
    choice->groups |= group;
    choice->closed |= word->traits & NAME_ALONE ? group : 0;
    choice->ended |= word->traits & NAME_ENDS ? groups_after(word->group) : 0;
    return clashes ? FAULT_VALUE_MASKS : FAULT_NONE;
}

static enum fault add_defaults(struct choice *choice)
{
    const struct term_row *term = choice->term;
    const uint64_t *values = &choice->pools->values[term->defaults];
    bool overridden = choice->groups & choice->ended;
    enum fault fault = FAULT_NONE;

    for (unsigned i = 0; i < term->default_count && !fault; i++, values++)
        if (!((choice->groups | choice->ended) & BIT(word_of(choice, (unsigned)*values)->group)))
            fault = pfmx_choose(choice, (unsigned)*values);
    if (fault || term->needed_groups & ~(choice->groups | choice->ended))
        return fault ? fault : FAULT_MISSING_MASK;
    for (unsigned i = 0; i < term->fill_count; i++, values += 2)
        choice->select |= choice->select & values[0] ? 0 : values[1];
    return overridden ? FAULT_VALUE_MASKS : FAULT_NONE;
}

RARE static enum fault fit_msr(struct choice *choice, const struct pfmx_pmu *pmu)
{
    const struct numbered_route *route = pfmx_find_numbered(pmu, choice->select);

    for (unsigned i = 0; route && i < route->placement_count; i++) {
        const struct placement *placement = &pfmx_placements[route->placements + i];

        if (!(choice->extra & ~placement->valid)) {
            choice->select = placed_select(choice->select, placement);
            return FAULT_NONE;
        }
    }
    return FAULT_INVALID_BITS;
}

enum fault pfmx_complete_choice(struct choice *choice, const struct dialect *dialect,
                                const struct pfmx_pmu *pmu)
{
    const struct word_row *own = &choice->term->own;
    enum fault fault = choice->has_number ? FAULT_NONE : add_defaults(choice);

    if (!choice->count) {
        choice->select |= own->select;
        choice->extra = choice->pools->values[own->values];
    }
    if (choice->has_number && own->traits & NAME_SECOND)
        choice->extra = choice->number;
    else if (choice->has_number)
        return deposit(&choice->select, pmu->umask_bits, choice->number) ? FAULT_NONE
                                                                         : FAULT_TOO_WIDE;
    else if (!fault && dialect->fits_msrs && own->traits & NAME_OFFCORE)
        return fit_msr(choice, pmu);
    return fault;
}
