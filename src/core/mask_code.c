/* Masks known by their classic codes. */
#include "core/parse.h"

#define NO_CODE UINT64_MAX

/* A vendor mask's code is only its unit mask, which must not stand for presets or an MSR value. */
static inline uint64_t usable_code(const struct pfmx_pmu *pmu, const struct event_row *row,
                                   unsigned mask)
{
    const struct mask_row *own = mask_row(pmu, row, mask);

    if (definition_of(own)->flags & IS_HIDDEN)
        return NO_CODE;
    if (pmu->rules & RULE_VENDOR_MASKS &&
        (definition_of(own)->extra ||
         (select_of(own) & ~pmu->umask_bits) != (select_of(&row->own) & pmu->code_bits)))
        return NO_CODE;
    return code_of(own);
}

/* The first mask with just this code; failing that, *covered is the union of those within it. */
static unsigned find_code(const struct pfmx_pmu *pmu, const struct event_row *row, uint64_t code,
                          uint64_t *covered)
{
    *covered = 0;
    for (unsigned mask = 0; mask < row->mask_count && code <= UINT32_MAX; mask++) {
        uint64_t own = usable_code(pmu, row, mask);

        if (own == code)
            return mask;
        *covered |= own & ~code ? 0 : own;
    }
    return NOT_FOUND;
}

unsigned pfmx_mask_with_code(const struct pfmx_pmu *pmu, unsigned event, uint64_t code)
{
    uint64_t covered;

    return find_code(pmu, event_row(pmu, event), code, &covered);
}

enum fault pfmx_add_masks_by_code(const struct pfmx_pmu *pmu, struct pfmx_event *event,
                                  uint64_t code)
{
    const struct event_row *row = event_row(pmu, event->index);
    uint64_t covered;
    unsigned exact = find_code(pmu, row, code, &covered);
    enum fault fault = FAULT_NONE;

    if (exact != NOT_FOUND)
        return add_mask(event, exact);
    if (covered == 0 || covered != code)
        return FAULT_UNKNOWN_MASK;
    for (unsigned mask = 0; mask < row->mask_count && !fault; mask++) {
        uint64_t own = usable_code(pmu, row, mask);

        if (own && !(own & ~code))
            fault = add_mask(event, mask);
    }
    return fault;
}
