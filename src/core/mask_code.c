/* Masks known by their classic codes. */
#include "core/parse.h"

/* A vendor mask's code is only its unit mask, which must not stand for presets or an MSR value. */
static const struct definition *numbered_mask(const struct pfmx_pmu *pmu,
                                              const struct event_row *row, unsigned mask)
{
    const struct definition *own = definition_of(mask_row(pmu, row, mask));
    uint64_t code = definition_of(&row->own)->select & pmu->code_bits;

    if (own->flags & IS_HIDDEN)
        return NULL;
    if (pmu->rules & RULE_VENDOR_MASKS && (own->extra || (own->select & ~pmu->umask_bits) != code))
        return NULL;
    return own;
}

unsigned pfmx_mask_with_code(const struct pfmx_pmu *pmu, unsigned event, uint64_t code)
{
    const struct event_row *row = event_row(pmu, event);

    for (unsigned mask = 0; mask < row->mask_count; mask++) {
        const struct definition *own = numbered_mask(pmu, row, mask);

        if (own && own->code == code)
            return mask;
    }
    return NOT_FOUND;
}

static bool is_within(const struct definition *own, uint64_t code)
{
    return own && own->code && (own->code & ~code) == 0;
}

enum fault pfmx_add_masks_by_code(const struct pfmx_pmu *pmu, struct pfmx_event *event,
                                  uint64_t code)
{
    const struct event_row *row = event_row(pmu, event->index);
    unsigned exact = pfmx_mask_with_code(pmu, event->index, code);
    uint64_t covered = 0;
    enum fault fault = FAULT_NONE;

    if (exact != NOT_FOUND)
        return add_mask(event, exact);
    for (unsigned mask = 0; mask < row->mask_count; mask++) {
        const struct definition *own = numbered_mask(pmu, row, mask);

        if (is_within(own, code))
            covered |= own->code;
    }
    if (covered == 0 || covered != code)
        return FAULT_UNKNOWN_MASK;
    for (unsigned mask = 0; mask < row->mask_count && !fault; mask++)
        if (is_within(numbered_mask(pmu, row, mask), code))
            fault = add_mask(event, mask);
    return fault;
}
