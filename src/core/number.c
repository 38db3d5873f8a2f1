/* An event given by number inherits the limits of the listed events that it resembles. */
#include "core/resolve.h"

#define INHERITED_FLAGS (IS_SPAN_LIMITED | IS_TAKEN_ALONE | IS_PRECISE_STORE)

/* How a listed event resembles a config. */
enum {
    SAME_CONFIG,
    SAME_UMASK,
    SAME_UMASK_NO_PRESET,
    SAME_CODE,
    UMASK_WITHIN,
    DEGREES
};

/* What the listed events of one degree have in common. PEBS is allowed if any of them allows it. */
struct likeness {
    const struct mask_row *first; /* NULL if there is none */
    uint64_t flags;
    uint32_t counters, precise, distributed;
};

static void add_likeness(struct likeness *alike, const struct mask_row *entry)
{
    const struct resolved *definition = definition_of(entry);

    if (!alike->first)
        *alike = (struct likeness){ entry, definition->flags, definition->counters, 0, 0 };
    alike->counters &= definition->counters;
    alike->flags &= definition->flags;
    alike->precise |= definition->intel.precise;
    alike->distributed |= definition->intel.distributed;
}

static void compare_entry(const struct pfmx_pmu *pmu, const struct mask_row *entry, uint64_t config,
                          struct likeness *alike)
{
    const struct resolved *definition = definition_of(entry);
    uint64_t select = select_of(entry), difference = select ^ config;

    if (difference & pmu->code_bits || definition->flags & (IS_HIDDEN | IS_IBS | IS_UNCORE))
        return;
    if (!difference)
        add_likeness(&alike[SAME_CONFIG], entry);
    if (!(definition->counters & pmu->general_max))
        return;
    add_likeness(&alike[SAME_CODE], entry);
    if (!(select & ~config & pmu->umask_bits))
        add_likeness(&alike[UMASK_WITHIN], entry);
    if (difference & pmu->umask_bits)
        return;
    add_likeness(&alike[SAME_UMASK], entry);
    if (!(select & ~(pmu->code_bits | pmu->umask_bits)))
        add_likeness(&alike[SAME_UMASK_NO_PRESET], entry);
}

static void find_likenesses(const struct pfmx_pmu *pmu, uint64_t config, struct likeness *alike)
{
    for (unsigned degree = 0; degree < DEGREES; degree++)
        alike[degree] = (struct likeness){ 0 };
    for (unsigned event = 0; event < pmu->event_count; event++) {
        const struct event_row *row = event_row(pmu, event);
        int count = row->traits & ROW_ONE_EVENT ? 1 : row->mask_count;

        if (row->traits & ROW_ONE_CODE && (select_of(&row->own) ^ config) & pmu->code_bits)
            continue;
        for (int mask = pfmx_first_entry(row); mask < count; mask++)
            compare_entry(pmu, entry_row(row, mask), config, alike);
    }
}

/* All that the PMU's rules say of a config. Of their counters, the first rule's hold. */
static struct code_rule rule_for(const struct pfmx_pmu *pmu, uint64_t config)
{
    struct code_rule sum = { .counters = UINT32_MAX };

    for (unsigned i = 0; i < pmu->code_rule_count; i++) {
        const struct code_rule *rule = &pfmx_code_rules[pmu->code_rules + i];

        if (!COVERS(rule, config))
            continue;
        sum.counters = sum.counters == UINT32_MAX ? rule->counters : sum.counters;
        sum.refusal = sum.refusal ? sum.refusal : rule->refusal;
        sum.linux_refusal = sum.linux_refusal ? sum.linux_refusal : rule->linux_refusal;
        sum.flags |= rule->flags;
        sum.listed |= rule->listed;
    }
    return sum;
}

/* The closest degree that has events with a counter in common; DEGREES if there is none. */
static unsigned closest_degree(const struct pfmx_pmu *pmu, const struct likeness *alike)
{
    unsigned degree = 0;

    while (degree < DEGREES && !(alike[degree].counters & pmu->general_max))
        degree++;
    return degree;
}

const struct numbered_route *pfmx_find_numbered(const struct pfmx_pmu *pmu, uint64_t config)
{
    /* A merged event needs its pair whatever its unit mask. */
    uint64_t code = config & (pmu->code_bits | (pmu->merge_select ? 0 : pmu->umask_bits));

    return find_route(pmu->numbered, pmu->numbered_count, code);
}

/* The tables list an event that has a code for each MSR under the code of the first. */
static uint64_t listed_code(uint64_t config, const struct numbered_route *numbered)
{
    const struct placement *first = numbered ? &pfmx_placements[numbered->placements] : NULL;

    for (unsigned i = 1; numbered && i < numbered->placement_count; i++)
        if (pfmx_placements[numbered->placements + i].claims[0].pmc < first->claims[0].pmc)
            first = &pfmx_placements[numbered->placements + i];
    return placed_select(config, first);
}

void pfmx_number_offcore_event(const struct pfmx_pmu *pmu, struct event *event)
{
    if (event->index == PFMX_BY_NUMBER || !(event_row(pmu, event->index)->traits & ROW_NEEDS_MASK))
        return;

    uint64_t select = select_of(mask_row(event_row(pmu, event->index), 0));
    const struct numbered_route *numbered = pfmx_find_numbered(pmu, select);

    if (numbered && numbered->term == MOD_OFFCORE_RSP) {
        event->index = PFMX_BY_NUMBER;
        event->config = listed_code(select, numbered);
    }
}

/* Returns the likeness that was taken; its `first` is NULL if the config is like no event. */
static struct likeness take_counters(const struct pfmx_pmu *pmu, uint64_t config,
                                     bool only_if_listed, struct resolved *out)
{
    const struct numbered_route *numbered = pfmx_find_numbered(pmu, config);
    struct likeness alike[DEGREES], taken = { .counters = UINT32_MAX };

    /* A supplement has a say only on the codes that it lists and the kept table does not. */
    find_likenesses(kept_table(pmu), listed_code(config, numbered), alike);
    if (pmu->kept && !alike[SAME_UMASK].first && pfmx_is_listed(pmu, config & UINT16_MAX))
        find_likenesses(pmu, listed_code(config, numbered), alike);

    unsigned degree = closest_degree(pmu, alike);

    if (only_if_listed && degree != SAME_CONFIG)
        return taken;
    if (degree < DEGREES)
        taken = alike[degree];
    /* An MSR's code may be held to other counters than the first MSR's. */
    if (degree >= SAME_CODE || numbered)
        taken.counters &= rule_for(pmu, config).counters;
    out->counters = taken.counters & pmu->general_max;
    if (numbered)
        out->counters &= pfmx_reach_of(numbered->placements, numbered->placement_count);
    out->intel.precise = taken.precise;
    out->intel.distributed = taken.distributed;
    /* Load latency is of no use without PEBS, whether or not the vendor lists it. */
    if (numbered && numbered->term == MOD_LATENCY && degree >= SAME_CODE)
        out->intel.precise = pmu->precise;
    out->flags = (out->flags & ~IS_VOUCHED) | (degree == SAME_CONFIG ? IS_VOUCHED : 0);
    return taken;
}

void pfmx_inherit_counters(const struct pfmx_pmu *pmu, bool by_number, struct resolved *out)
{
    if (out->counters & pmu->general_max)
        take_counters(pmu, out->select & pmu->config_bits, !by_number, out);
}

bool pfmx_is_listed(const struct pfmx_pmu *pmu, uint64_t config)
{
    struct likeness alike[DEGREES];

    find_likenesses(pmu, config, alike);
    return alike[SAME_CONFIG].first || rule_for(pmu, config).listed;
}

/*
 * A fixed counter's own code counts nothing on a general counter. It stands for that counter
 * alone if an event is listed so or there is no twin; else *config becomes the twin.
 */
static bool resolve_pseudo(const struct pfmx_pmu *pmu, uint64_t *config, struct resolved *out)
{
    uint64_t code = *config & (pmu->code_bits | pmu->umask_bits);

    FOR_EACH_BIT(counter, code ? pmu->fixed : 0) {
        const struct register_row *row = pmd_row(pmu, counter);

        if (row->pmd.pseudo != code)
            continue;
        if (row->pmd.twin && !pfmx_is_listed(pmu, code)) {
            *config = (*config & ~code) | row->pmd.twin;
            return false;
        }
        out->counters = *config & ~code & ~modifier_bits(pmu, MOD_ANY_THREAD) ? 0 : BIT(counter);
        out->intel.precise = pmu->precise;
        out->refusal = rule_for(pmu, *config).linux_refusal;

        struct likeness alike[DEGREES];

        find_likenesses(pmu, code, alike);
        out->intel.distributed = alike[SAME_CONFIG].distributed;
        return true;
    }
    return false;
}

static void resolve_general(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out)
{
    const struct numbered_route *numbered = pfmx_find_numbered(pmu, config);
    struct likeness taken = take_counters(pmu, config, false, out);
    struct code_rule rule = rule_for(pmu, config);

    out->definition = taken.first ? taken.first->definition : out->definition;
    out->flags |=
        (taken.flags & INHERITED_FLAGS) | rule.flags | (rule.refusal ? IS_UNSUPPORTED : 0);
    out->refusal = rule.refusal ? rule.refusal : rule.linux_refusal;
    if (numbered) {
        out->placements = numbered->placements;
        out->placement_count = numbered->placement_count;
        out->flags |= numbered->term != MOD_COUNT ? IS_WITH_EXTRA : 0;
        out->flags |= numbered->term == MOD_LATENCY ? IS_LOAD_LATENCY | IS_OPEN_LATENCY : 0;
        out->flags |=
            numbered->term != MOD_COUNT && numbered->term != MOD_LATENCY ? IS_VALUELESS : 0;
        out->flags |= pfmx_placements[out->placements].blocks ? IS_TAKEN_ALONE : 0;
    } else if (out->flags & IS_TAKEN_ALONE && !(definition_in(out)->flags & IS_WITH_EXTRA)) {
        out->placements = definition_in(out)->placements;
        out->placement_count = definition_in(out)->placement_count;
    } else {
        out->flags &= ~IS_TAKEN_ALONE;
    }
}

static bool is_topdown_field(const struct pfmx_pmu *pmu, uint64_t config)
{
    uint64_t place = config - pmu->topdown.first_code;

    return place % 0x100 == 0 && place / 0x100 < pmu->topdown.fields;
}

/* Whether a code is an OR of listed ones that differ only in their flags. */
static bool is_union(const struct pfmx_pmu *pmu, uint64_t code, uint64_t flag_bits)
{
    uint64_t covered = 0;

    for (unsigned event = 0; event < pmu->event_count; event++) {
        uint64_t own = select_of(&event_row(pmu, event)->own);

        covered |= (own ^ code) & (~flag_bits | own) ? 0 : own;
    }
    return code && covered == code;
}

/* A code that has no unit mask is a listed event or like none. Its wiring does the rest. */
static enum fault resolve_whole(const struct pfmx_pmu *pmu, uint64_t code, struct resolved *out)
{
    const struct mask_row *listed = pfmx_event_with_code(pmu, code);

    out->select = code;
    out->counters = listed ? definition_of(listed)->counters : wiring_of(pmu)->unlisted;
    out->flags |= listed ? definition_of(listed)->flags : 0;
    return listed || !(pmu->rules & RULE_LISTED_CODES_ONLY) ||
                   is_union(pmu, code, wiring_of(pmu)->flag_bits)
               ? FAULT_NONE
               : FAULT_UNLISTED_CODE;
}

enum fault pfmx_resolve_number(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out)
{
    *out = (struct resolved){ .flags = IS_RULED };
    if (config & ~pmu->config_bits)
        return FAULT_UNKNOWN_BITS;
    if (pmu->wiring)
        return resolve_whole(pmu, config, out);
    if (is_topdown_field(pmu, config))
        out->flags |= IS_FIELD;
    else if (!resolve_pseudo(pmu, &config, out))
        resolve_general(pmu, config, out);
    out->select = config;
    return FAULT_NONE;
}

void pfmx_give_extra(struct resolved *event, uint64_t value)
{
    event->extra = value;
    for (unsigned i = 1; i < event->placement_count; i++)
        if (value & ~pfmx_placements[event->placements + i].valid)
            event->placement_count = 1;
}

enum fault pfmx_resolve_alias(const struct pfmx_pmu *pmu, const struct alias_row *alias,
                              bool smt_off, struct resolved *out)
{
    if (alias->traits & (ALIAS_SOFTWARE | ALIAS_TOOL)) {
        *out = (struct resolved){ .select = alias->config[0],
                                  .flags = IS_RULED |
                                           (alias->traits & ALIAS_TOOL ? IS_TOOL : IS_SOFTWARE) };
        return FAULT_NONE;
    }

    enum fault fault = pfmx_resolve_number(pmu, alias->config[smt_off], out);

    pfmx_give_extra(out, alias->config1);
    out->flags &= alias->config1 ? ~IS_VALUELESS : UINT64_MAX;
    return fault;
}
