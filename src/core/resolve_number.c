/* An event given by number inherits the constraints of the named events that it resembles. */
#include "core/resolve.h"

#define INHERITED_FLAGS (IS_SPAN_LIMITED | IS_TAKEN_ALONE | IS_PRECISE_STORE)

/* What the definitions that match a number have in common. */
struct likeness {
    struct resolved common;
    bool found;
};

static void add_likeness(struct likeness *likeness, const struct definition *definition)
{
    struct resolved *common = &likeness->common;

    if (!likeness->found)
        adopt_definition(common, definition);
    likeness->found = true;
    narrow_counters(common, definition);
    common->flags &= definition->flags;
    if (common->routes != definition->routes || common->route_count != definition->route_count)
        common->route_count = 0;
}

/* How closely a definition matches a number. */
enum {
    SAME_CODE,
    SAME_UMASK,
    SAME_PRESETS,
    DEGREES
};

static void find_likenesses(const struct pfmx_pmu *pmu, uint64_t config, struct likeness *alike)
{
    for (unsigned event = 0; event < pmu->event_count; event++) {
        const struct event_row *row = event_row(pmu, event);

        if (row->traits & ROW_ONE_CODE && (select_of(&row->own) ^ config) & pmu->code_bits)
            continue;

        int count = row->traits & ROW_ONE_EVENT ? 1 : row->mask_count;

        for (int mask = row->traits & ROW_NEEDS_MASK ? 0 : -1; mask < count; mask++) {
            const struct mask_row *own = mask < 0 ? &row->own : mask_row(pmu, row, (unsigned)mask);
            const struct definition *definition = definition_of(own);
            uint64_t difference = select_of(own) ^ config;

            if (difference & pmu->code_bits || definition->flags & (IS_HIDDEN | IS_IBS) ||
                !(definition->counters & pmu->general_max))
                continue;
            add_likeness(&alike[SAME_CODE], definition);
            if (!(difference & pmu->umask_bits))
                add_likeness(&alike[SAME_UMASK], definition);
            if (!difference)
                add_likeness(&alike[SAME_PRESETS], definition);
        }
    }
}

static void inherit(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out)
{
    struct likeness alike[DEGREES] = { { .found = false } };

    find_likenesses(pmu, config, alike);

    unsigned degree = alike[SAME_UMASK].found ? SAME_UMASK : SAME_CODE;

    /* Events that differ only in their presets may have no counter in common. */
    if (!alike[degree].common.counters && alike[SAME_PRESETS].found)
        degree = SAME_PRESETS;
    if (alike[degree].found)
        *out = alike[degree].common;
    out->counters &= pmu->general_max;
    out->flags &= INHERITED_FLAGS;
}

/* A fixed counter's own code counts nothing useful on a general counter. */
static bool resolve_pseudo(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out)
{
    uint64_t code = config & (pmu->code_bits | pmu->umask_bits);

    FOR_EACH_BIT(counter, pmu->fixed) {
        if (code && pmd_row(pmu, counter)->pmd.pseudo == code) {
            bool filtered = config & ~code & ~pmu->modifier_bits[PFMX_MOD_ANY_THREAD];

            out->counters = filtered ? 0 : BIT(counter);
            out->precise_counters = out->distributed_counters = pmu->precise_fixed;
            return true;
        }
    }
    return false;
}

/* A merged event needs its pair whatever its unit mask. */
static const struct numbered_route *find_numbered(const struct pfmx_pmu *pmu, uint64_t config)
{
    uint64_t code = config & (pmu->code_bits | (pmu->merge_select ? 0 : pmu->umask_bits));

    for (unsigned i = 0; i < pmu->numbered_count; i++)
        if (pfmx_numbered_routes[pmu->numbered + i].code == code)
            return &pfmx_numbered_routes[pmu->numbered + i];
    return NULL;
}

/* A code claims its MSR even with the value 0, lest it count by another event's setting. */
static void resolve_general(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out)
{
    const struct numbered_route *numbered = find_numbered(pmu, config);
    const struct route *first = numbered ? &pfmx_routes[numbered->routes] : NULL;

    /* The tables list an event that has a code for each MSR under the first of them. */
    inherit(pmu, routed_select(config, first), out);
    if (out->route_count && pfmx_routes[out->routes].claim == CLAIM_SHARED)
        out->route_count = 0;
    if (!numbered)
        return;

    uint32_t reach = 0;

    for (unsigned r = 0; r < numbered->route_count; r++)
        reach |= first[r].counters;
    out->counters &= reach;
    out->routes = numbered->routes;
    out->route_count = numbered->route_count;
    out->flags |= numbered->load_latency ? IS_LOAD_LATENCY | IS_OPEN_LATENCY : 0;
    out->flags |= first->blocks && !pmu->merge_select ? IS_TAKEN_ALONE : 0;
}

enum fault pfmx_resolve_number(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out)
{
    static const struct definition unknown;

    /* People paste whole x86 select values. */
    if (pmu->family != FAMILY_ARM)
        config &= ~(pmu->select_base | pmu->modifier_bits[PFMX_MOD_USER] |
                    pmu->modifier_bits[PFMX_MOD_KERNEL]);
    if (config & ~pmu->config_bits)
        return FAULT_UNKNOWN_BITS;

    adopt_definition(out, &unknown);
    out->counters = pmu->general_max;
    if (!resolve_pseudo(pmu, config, out))
        resolve_general(pmu, config, out);
    out->select = config;
    out->extra = 0;
    return FAULT_NONE;
}
