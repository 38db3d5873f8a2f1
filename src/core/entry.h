/* An entry is an event with one mask or none: what a user sees as one name. */
#ifndef PFMX_CORE_ENTRY_H
#define PFMX_CORE_ENTRY_H

#include "core/table.h"

/* In a loop over an event's entries, the event without a mask. */
#define BARE (-1)

/* Where that loop starts. An event that only stands for its sole mask is no entry of its own. */
static inline int first_entry(const struct pfmx_pmu *pmu, const struct event_row *row)
{
    if (row->traits & ROW_NEEDS_MASK)
        return 0;
    if (row->mask_count != 1)
        return BARE;

    const struct mask_row *own = &row->own, *sole = mask_row(pmu, row, 0);
    bool same = select_of(own) == select_of(sole) &&
                definition_of(own)->extra == definition_of(sole)->extra;

    return same ? 0 : BARE;
}

static inline const struct mask_row *entry_row(const struct pfmx_pmu *pmu,
                                               const struct event_row *row, int mask)
{
    return mask == BARE ? &row->own : mask_row(pmu, row, (unsigned)mask);
}

/* What vendors write before a mask: a dot in today's lists, a colon in libpfm's. */
static inline const char *mask_separator(const struct pfmx_pmu *pmu, unsigned event, unsigned mask)
{
    const struct definition *own = definition_of(mask_row(pmu, event_row(pmu, event), mask));

    return pmu->rules & RULE_VENDOR_MASKS && !(own->flags & IS_PART) ? "." : ":";
}

#endif
