/* Lower bounds on the number of runs. Each ignores some rules, so none exceeds the true minimum. */
#include "plan/needs.h"

#include "core/resolve.h"

#include <string.h>

/* Counters */

/* For each event, a list of its places in `members`. */
struct memberships {
    uint32_t *first;       /* by event */
    uint32_t *next, *item; /* by place */
    uint32_t *met_by;      /* by event: the last event that counted it as a companion */
};

static struct memberships list_memberships(const struct pfmx_planner *p)
{
    size_t count = p->request.count;
    struct memberships lists = { p->spare, p->spare + count, p->spare + 2 * count, p->heads };

    memset(lists.first, 0xff, count * sizeof *lists.first);
    memset(lists.met_by, 0xff, count * sizeof *lists.met_by);
    for (uint32_t i = 0; i < p->item_count; i++) {
        for (uint32_t m = 0; p->items[i].size > 1 && m < p->items[i].size; m++) {
            uint32_t place = p->items[i].first + m;

            lists.item[place] = i;
            lists.next[place] = lists.first[p->members[place]];
            lists.first[p->members[place]] = place;
        }
    }
    return lists;
}

static bool needs_one_of(const struct pfmx_planner *p, uint32_t event, uint32_t counters)
{
    uint32_t own = usable_counters(p, &p->events[event].resolved);

    return own && !(own & ~counters);
}

static bool needs_general(const struct pfmx_planner *p, uint32_t event)
{
    return needs_one_of(p, event, p->job.target.pmu->general_max);
}

/* An event in several groups must be in enough runs to meet all its companions. */
static uint32_t runs_of_event(const struct pfmx_planner *p, struct memberships lists,
                              uint32_t event)
{
    uint32_t companions = 0, room;

    lists.met_by[event] = event;
    for (uint32_t place = lists.first[event]; place != NOTHING; place = lists.next[place]) {
        const struct item *group = &p->items[lists.item[place]];

        for (uint32_t m = 0; m < group->size; m++) {
            uint32_t other = p->members[group->first + m];

            companions += lists.met_by[other] != event && needs_general(p, other);
            lists.met_by[other] = event;
        }
    }
    if (companions == 0)
        return 1;
    /* The always-events are in the flow by now, and one companion is known to fit. */
    room = pfmx_flow_room(&p->flow, p->job.target.usable & p->job.target.pmu->general_max);
    return divide_up(companions, larger(room - needs_general(p, event), 1));
}

void pfmx_plan_start_flow(struct pfmx_planner *p)
{
    pfmx_flow_clear(&p->flow);
    if (p->watchdog)
        pfmx_flow_add(&p->flow, p->watchdog, true, 1);
}

/* One MSR holds the latency threshold, so each threshold is in other runs. It uses `spare`. */
static uint32_t count_thresholds(const struct pfmx_planner *p)
{
    struct number_set set = new_set(p);
    uint32_t count = 0;

    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        if (!(event->flags & IS_LOAD_LATENCY) || event->placement_count != 1)
            continue;
        FOR_EACH_SLOT(slot, set, pfmx_mix(0, event->extra)) {
            if (*slot == NOTHING) {
                *slot = i;
                count++;
            }
            if (p->events[*slot].resolved.extra == event->extra)
                break;
        }
    }
    return count;
}

/* Under Linux's rules load latency is not taken alone, so nothing else pays for its helper. */
static void add_missing_helpers(struct pfmx_planner *p)
{
    const struct event code = { .index = PFMX_BY_NUMBER,
                                .config = p->job.target.pmu->latency_helper };
    uint32_t thresholds = count_thresholds(p), listed = 0;
    struct resolved helper;
    bool always = false;

    if (pfmx_resolve(&p->job.target, &code, &helper))
        return;
    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        always |= i < p->always_count && event->flags & IS_LOAD_LATENCY;
        if (!pfmx_plan_is_helper(p, event))
            continue;
        /* The flow may then have it for several runs. */
        if (i < p->always_count || p->member_count > p->item_count)
            return;
        helper.counters |= event->counters;
        listed++;
    }
    if (always && !listed)
        pfmx_flow_add(&p->flow, usable_counters(p, &helper), true, 1);
    else if (thresholds > listed)
        pfmx_flow_add(&p->flow, usable_counters(p, &helper), false, thresholds - listed);
}

static uint32_t bound_by_counters(struct pfmx_planner *p, bool *has_pairs)
{
    uint32_t partners = 0, added = p->partnered ? pfmx_plan_count_added_partners(p, &partners) : 0;

    pfmx_plan_start_flow(p);
    if (added)
        pfmx_flow_add(&p->flow, partners, false, added);
    if (p->has_helped && p->job.target.linux_rules)
        add_missing_helpers(p);

    struct memberships lists = list_memberships(p);

    for (uint32_t i = 0; i < p->distinct_count; i++) {
        struct needs needs = pfmx_plan_needs(p, i);

        if (!needs.counters)
            continue;

        uint32_t runs = runs_of_event(p, lists, i);
        bool always = i < p->always_count;

        FOR_EACH_BIT(counter, needs.monopoly) {
            pfmx_flow_add(&p->flow, BIT(counter), always, runs);
        }
        if (!needs.monopoly)
            pfmx_flow_add(&p->flow, needs.counters, always, runs);
        if (needs.seconds)
            pfmx_flow_add(&p->flow, needs.seconds, always, runs);
        *has_pairs |= needs.seconds != 0;
    }
    return pfmx_flow_solve(&p->flow);
}

/* Where Linux halves the general counters for some events, these fill runs of their own size. */
static uint32_t bound_by_halves(const struct pfmx_planner *p)
{
    const struct target *target = &p->job.target;
    uint32_t general = target->usable & target->pmu->general_max;
    uint32_t room = pfmx_flow_room(&p->flow, general), taken = count_bits(general) - room;
    uint32_t quota = count_bits(target->present & target->pmu->general_max) / 2;
    /* An event that takes the watchdog's fixed counter sends the watchdog to a general one. */
    uint32_t contested = general | (at_most_one_bit(p->watchdog & ~general) ? p->watchdog : 0);
    uint32_t count = 0, halving = 0;
    bool always = false;

    if (!target->linux_rules || target->options->target.smt_off || quota <= taken ||
        quota - taken >= room)
        return 0;
    for (uint32_t i = 0; i < p->distinct_count; i++) {
        bool halves = p->events[i].resolved.marks & MARK_HALVES;

        always |= halves && i < p->always_count;
        if (i >= p->always_count && needs_one_of(p, i, contested)) {
            count++;
            halving += halves || always;
        }
    }

    uint32_t halved = divide_up(halving, quota - taken), served = halved * (quota - taken);

    return halved + (count > served ? divide_up(count - served, room) : 0);
}

/* In Linux, an event for IBS shares its run with no event that has a counter. */
static uint32_t count_ibs_runs(const struct pfmx_planner *p)
{
    uint32_t count = 0;

    for (uint32_t i = p->always_count; p->job.target.linux_rules && i < p->distinct_count; i++)
        count += (p->events[i].resolved.flags & IS_FORWARDED) != 0;
    return count;
}

static uint32_t bound_by_firmware(const struct pfmx_planner *p)
{
    const struct pfmx_pmu *pmu = p->job.target.pmu;
    uint32_t always = 0, others = 0;

    for (uint32_t i = 0; pmu->wiring && i < p->distinct_count; i++)
        if (p->events[i].resolved.flags & IS_BY_FIRMWARE)
            ++*(i < p->always_count ? &always : &others);
    return others ? divide_up(others, wiring_of(pmu)->firmware_counters - always) : 0;
}

/* Sizes: groups and merge pairs cannot be split, so they pack into a set of counters like bins. */

/* How many of these counters the item takes at least. A shared event counts for its owner. */
static unsigned size_within(const struct pfmx_planner *p, uint32_t index, uint32_t counters)
{
    const struct item *item = &p->items[index];
    unsigned size = 0;

    for (uint32_t i = 0; i < item->size; i++) {
        uint32_t event = p->members[item->first + i];
        struct needs needs = pfmx_plan_needs(p, event);

        if (p->events[event].owner != index || !needs.counters)
            continue;
        size +=
            needs.monopoly ? count_bits(needs.monopoly & counters) : !(needs.counters & ~counters);
        size += needs.seconds && !(needs.seconds & ~counters);
    }
    return size;
}

/* The bounds of Martello and Toth, and of rounding down, for each unit size. */
static uint32_t bound_by_sizes(const struct pfmx_planner *p, uint32_t counters)
{
    uint32_t of_size[PFMX_MAX_EVENTS + 1] = { 0 }, bound = 0;
    uint32_t room = pfmx_flow_room(&p->flow, counters);

    for (uint32_t i = 0; room > 2 && i < p->item_count; i++)
        of_size[size_within(p, i, counters)]++;
    for (uint32_t unit = 2; unit <= room; unit++) {
        uint32_t units = 0, space = 0;

        for (uint32_t size = unit; size <= room; size++) {
            units += of_size[size] * (size / unit);
            space += of_size[size] * (size + unit > room ? room : size);
        }
        bound = larger(bound, larger(divide_up(units, room / unit), divide_up(space, room)));
    }
    return bound;
}

/* Registers */

/* Registers that some event can choose between form a bank. Its values all compare alike. */
struct banks {
    uint64_t members[MAX_COLUMNS], compared[MAX_COLUMNS]; /* of each register's bank */
    uint32_t counters[MAX_COLUMNS];                       /* that each register can serve */
    uint32_t alone_count; /* the events that have all of `alone_counters` to themselves */
    uint32_t alone_counters;
};

static void join_bank(struct banks *banks, struct needs needs)
{
    uint64_t members = needs.registers, compared = needs.compared;

    FOR_EACH_BIT(pmc, needs.registers) {
        members |= banks->members[pmc];
        compared &= banks->compared[pmc];
    }
    FOR_EACH_BIT(pmc, members) {
        banks->members[pmc] = members;
        banks->compared[pmc] = compared;
    }
}

static void survey_banks(const struct pfmx_planner *p, struct banks *banks)
{
    *banks = (struct banks){ .alone_counters = UINT32_MAX };
    memset(banks->compared, 0xff, sizeof banks->compared);
    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;
        struct needs needs = pfmx_plan_needs(p, i);

        if (needs.monopoly && i >= p->always_count) {
            banks->alone_count++;
            banks->alone_counters &= needs.monopoly;
        }
        join_bank(banks, needs);
        for (unsigned n = 0; needs.registers && n < event->placement_count; n++) {
            const struct placement *placement = &pfmx_placements[event->placements + n];
            const struct claim *claim = pfmx_plan_counted_claim(placement);

            if (claim)
                banks->counters[claim->pmc] |=
                    needs.counters & (p->job.target.linux_rules ? UINT32_MAX : placement->counters);
        }
    }
}

static bool is_counted(const struct banks *banks, struct needs needs)
{
    /* The runs of the events that are taken alone are added, so the others must not fit there. */
    return needs.registers && !needs.monopoly && !(needs.counters & ~banks->alone_counters);
}

/* Link each event to the next that could share its register. The set gets the first of each. */
static void link_sharers(const struct pfmx_planner *p, const struct banks *banks,
                         struct number_set set, uint32_t *next)
{
    for (uint32_t i = p->distinct_count; i-- > 0;) {
        struct needs needs = pfmx_plan_needs(p, i);

        if (!is_counted(banks, needs))
            continue;

        uint64_t bank = banks->members[lowest_bit(needs.registers)];
        uint64_t compared = banks->compared[lowest_bit(bank)];

        /* Even exclusive claims can share a register, if they are on different bits. */
        bool exclusive = needs.exclusive && compared;

        FOR_EACH_SLOT(slot, set,
                      pfmx_mix(pfmx_mix(0, bank), exclusive ? i : needs.value & compared)) {
            if (*slot != NOTHING) {
                struct needs other = pfmx_plan_needs(p, *slot);

                if (exclusive || (needs.value ^ other.value) & compared ||
                    !(other.registers & bank))
                    continue;
            }
            next[i] = *slot;
            *slot = i;
            break;
        }
    }
}

/* The most events that one of these registers can serve in a run, beside the always-events. */
static uint32_t most_served(const struct pfmx_planner *p, const struct banks *banks,
                            uint64_t registers)
{
    uint32_t most = 1;

    FOR_EACH_BIT(pmc, registers) {
        uint32_t room = count_bits(banks->counters[pmc]);

        for (uint32_t i = 0; room > 0 && i < p->always_count; i++)
            room -= needs_one_of(p, i, banks->counters[pmc]);
        most = larger(most, room);
    }
    return most;
}

static void add_sharers(struct pfmx_planner *p, const struct banks *banks, uint32_t first,
                        const uint32_t *next)
{
    uint64_t any = 0, fewest = pfmx_plan_needs(p, first).registers;
    uint32_t count = 0;

    if (first < p->always_count) {
        pfmx_flow_add(&p->flow, fewest, true, 1);
        return;
    }
    for (uint32_t i = first; i != NOTHING; i = next[i], count++) {
        uint64_t registers = pfmx_plan_needs(p, i).registers;

        any |= registers;
        fewest = count_bits(registers) < count_bits(fewest) ? registers : fewest;
    }

    uint32_t needed = count > 1 ? divide_up(count, most_served(p, banks, any)) : 1;

    pfmx_flow_add(&p->flow, fewest, false, 1);
    if (needed > 1)
        pfmx_flow_add(&p->flow, any, false, needed - 1);
}

static uint32_t bound_by_registers(struct pfmx_planner *p)
{
    struct number_set set = new_set(p);
    struct banks banks;

    survey_banks(p, &banks);
    link_sharers(p, &banks, set, p->heads);
    pfmx_flow_clear(&p->flow);
    for (uint32_t slot = 0; slot < set.size; slot++)
        if (set.slots[slot] != NOTHING)
            add_sharers(p, &banks, set.slots[slot], p->heads);
    return banks.alone_count + pfmx_flow_solve(&p->flow);
}

uint32_t pfmx_plan_bound_counters(struct pfmx_planner *p)
{
    const struct target *target = &p->job.target;
    bool has_sizes = p->member_count > p->item_count;
    uint32_t bound = bound_by_counters(p, &has_sizes);

    bound = larger(bound, bound_by_halves(p));
    if (has_sizes) {
        bound = larger(bound, bound_by_sizes(p, target->usable));
        bound = larger(bound, bound_by_sizes(p, target->usable & target->pmu->general_max));
        for (unsigned i = 0; i < p->flow.count; i++)
            bound = larger(bound, bound_by_sizes(p, (uint32_t)p->flow.demands[i].columns));
    }
    return bound;
}

uint32_t pfmx_plan_bound(struct pfmx_planner *p)
{
    if (p->job.target.pmu->unit)
        return pfmx_plan_bound_boxes(p);

    uint32_t bound = pfmx_plan_bound_counters(p);

    bound = larger(bound, bound_by_registers(p)) + count_ibs_runs(p);
    if (p->job.target.pmu->wiring)
        bound = larger(bound, larger(pfmx_plan_bound_fields(p), bound_by_firmware(p)));
    /* Even events with no counter fill a set. */
    return larger(bound, sets_for(p, p->distinct_count - p->always_count));
}
