/* The planner against brute force, and on lists whose minimum is known. */
#include "base/bits.h"
#include "plan/fixture.h"
#include "plan/partition.h"
#include "support/expect.h"
#include "support/oracle.h"
#include "support/seeded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_IN_TABLE 4000
#define MOST_UNITS    9 /* events and groups that brute force can take */
#define POOL_SIZE     12

static void add_code(unsigned code, uint32_t group)
{
    char text[16];

    snprintf(text, sizeof text, "r0%x", code);

    struct pfmx_event event = expect_event(t.pmu, text);

    add(event, group);
}

/* So many events, which differ in their counter masks alone. */
static void add_variants(const char *text, unsigned count)
{
    struct pfmx_event event = expect_event(t.pmu, text);

    for (unsigned cmask = 1; cmask <= count; cmask++) {
        assert_int_equal(pfmx_event_set(t.pmu, &event, "c", cmask, NULL), PFMX_OK);
        add(event, 0);
    }
}

static bool fits(const struct pfmx_event *events, size_t count)
{
    struct pfmx_config config;

    return !pfmx_encode_events(t.pmu, events, count, &t.options, &config, NULL);
}

/* What an event counts, whatever its spelling and its counter; 0 if it cannot be counted. */
static uint64_t fingerprint(const struct pfmx_event *event)
{
    struct pfmx_config config;
    const struct pfmx_perf *perf = &config.events[0].perf;
    uint64_t print = 0;

    if (pfmx_encode_events(t.pmu, event, 1, NULL, &config, NULL))
        return 0;
    if (perf->valid)
        return random_bits(&(uint64_t){ perf->config }) + 16 * perf->config1 +
               2 * perf->precise_ip + perf->exclude_user;
    for (unsigned i = 0; i < config.pmc_count; i++)
        print += random_bits(&(uint64_t){ config.pmcs[i].value });
    return print;
}

/* An event that counts only beside another has no fingerprint, and one spelling in these tests. */
static bool counts_alike(const struct pfmx_event *a, const struct pfmx_event *b)
{
    uint64_t print = fingerprint(a);

    return print == fingerprint(b) && (print || same_index_and_masks(a, b));
}

static void check_event(size_t index)
{
    struct pfmx_run run;
    size_t number, position, before;

    assert_int_equal(pfmx_plan_locate(&t.plan, index, &number, &position), PFMX_OK);
    assert_int_equal(pfmx_plan_run(&t.plan, number, &run), PFMX_OK);
    if (position >= run.count || !counts_alike(&run.events[position], &t.events[index]))
        fail_msg("%s: event %zu is not in run %zu", t.info.name, index, number);
    assert_memory_equal(&run.events[position], &t.events[run.indexes[position]],
                        sizeof *run.events);
    if (index > 0 && t.groups[index] && t.groups[index] == t.groups[index - 1] &&
        (pfmx_plan_locate(&t.plan, index - 1, &before, &position) || before != number))
        fail_msg("%s: the group of event %zu is split", t.info.name, index);
}

static void check_run(size_t number)
{
    struct pfmx_run run;
    size_t first, position;

    assert_int_equal(pfmx_plan_run(&t.plan, number, &run), PFMX_OK);
    if (!fits(run.events, run.count))
        fail_msg("%s: run %zu does not fit", t.info.name, number);
    for (size_t i = 0; i < t.request.always_count; i++)
        if (pfmx_plan_locate(&t.plan, i, &first, &position) || position >= run.count ||
            !counts_alike(&run.events[position], &t.events[i]))
            fail_msg("%s: run %zu lacks always-event %zu", t.info.name, number, i);
}

static void expect_valid_plan(void)
{
    if (make_plan())
        fail_msg("%s: %s", t.info.name, t.error.error.message);
    for (size_t number = 0; number < t.plan.run_count; number++)
        check_run(number);
    for (size_t index = 0; index < t.request.count; index++)
        check_event(index);
    assert_in_range(t.plan.lower_bound, 1, t.plan.run_count);
    assert_int_equal(t.plan.minimal, t.plan.lower_bound == t.plan.run_count);
}

static void expect_minimum(size_t runs)
{
    expect_valid_plan();
    if (t.plan.run_count != runs || !t.plan.minimal)
        fail_msg("%s, %zu events: %zu runs with a bound of %zu, want %zu", t.info.name,
                 t.request.count, t.plan.run_count, t.plan.lower_bound, runs);
}

/* Every event and mask that the PMU counts alone. */
static struct {
    struct pfmx_event of[MOST_IN_TABLE];
    unsigned count;
} table;

static void read_table(void)
{
    struct pfmx_entry entry;

    table.count = 0;
    for (uint16_t i = 0; !pfmx_entry_at(t.pmu, NULL, i, PFMX_NO_MASK, &entry); i++) {
        for (unsigned mask = 0; mask <= entry.mask_count; mask++) {
            assert_true(table.count < MOST_IN_TABLE);
            table.of[table.count] =
                expect_made(t.pmu, i, mask < entry.mask_count ? mask : PFMX_NO_MASK);
            table.count += fits(&table.of[table.count], 1);
        }
    }
}

static void whole_tables_are_planned_minimally(void **state)
{
    struct pfmx_pmu_info info;

    (void)state;
    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++) {
        begin(expect_pmu(info.name), PFMX_RULES_HARDWARE);
        read_table();
        for (unsigned n = 0; n < table.count; n++)
            add(table.of[n], 0);
        expect_valid_plan();
        if (!t.plan.minimal)
            fail_msg("%s: %zu runs, bound %zu", t.info.name, t.plan.run_count, t.plan.lower_bound);
    }
}

/* Events that all count something different, for a small request to draw from. */
struct pool {
    struct pfmx_event of[POOL_SIZE];
    uint64_t prints[POOL_SIZE];
    unsigned count;
};

/* The oracle's samples are those with special rules, and neighbours in a table often compete. */
static struct pool draw_pool(uint64_t *seed, const struct model *model)
{
    struct pool pool = { .count = 0 };
    unsigned anchor = random_below(seed, table.count);

    for (unsigned tries = 0; tries < 2 * POOL_SIZE && pool.count < POOL_SIZE; tries++) {
        unsigned known = 0;

        anchor = one_in(seed, 4) ? random_below(seed, table.count) : (anchor + 1) % table.count;
        pool.of[pool.count] =
            one_in(seed, 2)
                ? table.of[anchor]
                : expect_event(t.pmu, model->samples[random_below(seed, model->sample_count)].text);
        pool.prints[pool.count] = fingerprint(&pool.of[pool.count]);
        while (pool.prints[known] != pool.prints[pool.count])
            known++;
        pool.count += known == pool.count && pool.prints[known];
    }
    return pool;
}

static bool set_fits(const struct pool *pool, unsigned set)
{
    struct pfmx_event events[POOL_SIZE];
    size_t count = 0;

    for (unsigned i = 0; i < pool->count; i++)
        if (set >> i & 1)
            events[count++] = pool->of[i];
    return fits(events, count);
}

/* Add some of the pool's events, and return them as a set. */
static unsigned add_drawn(uint64_t *seed, const struct pool *pool, unsigned count, uint32_t group)
{
    unsigned set = 0;

    while (count-- > 0) {
        unsigned i = random_below(seed, pool->count);

        add(pool->of[i], group);
        set |= 1u << i;
    }
    return set;
}

static void expect_minimal_conflict(void)
{
    struct pfmx_event events[PFMX_MAX_EVENTS];
    size_t count = t.error.culprit_count;

    assert_in_range(count, 1, PFMX_MAX_EVENTS);
    for (size_t left_out = 0; left_out <= count; left_out++) {
        size_t kept = 0;

        for (size_t i = 0; i < count; i++)
            if (i != left_out)
                events[kept++] = t.events[t.error.culprits[i]];
        if (kept > 0 && fits(events, kept) != (left_out < count))
            fail_msg("%s: not a minimal conflict: %s", t.info.name, t.error.error.message);
    }
}

static void draw_target(uint64_t *seed, const struct model *model)
{
    uint64_t bits = random_bits(seed);

    t.options.target.smt_off = model->smt_counters && one_in(seed, 4);
    if (one_in(seed, 3))
        t.options.target.reserved = (uint32_t)(bits & bits >> 32);
    if (one_in(seed, 4))
        t.options.target.unavailable[0] = UINT64_C(1) << random_below(seed, 64) % model->pmc_limit;
}

/* Returns whether the request has a plan. */
static bool try_small_request(uint64_t *seed, const struct model *model)
{
    struct pool pool = draw_pool(seed, model);
    unsigned units[MOST_UNITS], count = 0, most = one_in(seed, 2) ? 3 : 1;
    unsigned always = add_drawn(seed, &pool, one_in(seed, 2) * random_below(seed, 3), 0);
    bool hopeless_too = one_in(seed, 8), possible = true;

    draw_target(seed, model);
    t.request.always_count = t.request.count;
    for (unsigned tries = 0; tries < 2 * MOST_UNITS && count < MOST_UNITS; tries++) {
        size_t before = t.request.count;

        units[count] = add_drawn(seed, &pool, 1 + random_below(seed, most), count + 1);

        bool alone = set_fits(&pool, always | units[count]);

        if (!alone && !hopeless_too && count > 0) {
            t.request.count = before;
            continue;
        }
        possible &= alone;
        count++;
    }
    if (!possible) {
        assert_int_equal(make_plan(), PFMX_E_NO_ASSIGNMENT);
        expect_minimal_conflict();
        return false;
    }

    size_t fewest = fewest_runs(&pool, set_fits, always, units, count);

    expect_minimum(fewest);
    t.request.effort = 1;
    expect_valid_plan();
    assert_in_range(fewest, t.plan.lower_bound, t.plan.run_count);
    return true;
}

static void small_plans_equal_brute_force(void **state)
{
    const char *more = getenv("PLAN_ROUNDS");
    unsigned rounds = more ? (unsigned)strtoul(more, NULL, 10) : 100;
    uint64_t seed = 7;

    (void)state;
    for (const struct model *model = oracle_models; model < oracle_models + oracle_model_count;
         model++) {
        unsigned planned = 0;

        begin(expect_pmu(model->pmu), PFMX_RULES_HARDWARE);
        read_table();
        for (unsigned round = 0; round < rounds; round++) {
            begin(expect_pmu(model->pmu), PFMX_RULES_HARDWARE);
            planned += try_small_request(&seed, model);
        }
        assert_in_range(planned, rounds / 3, rounds);
    }
}

/* Long lists with groups that overlap, where the search runs out of work. */
static void plans_stay_valid_at_the_work_bound(void **state)
{
    unsigned unproven = 0;
    uint64_t seed = 8;

    (void)state;
    for (const struct model *model = oracle_models; model < oracle_models + oracle_model_count;
         model++) {
        begin(expect_pmu(model->pmu), PFMX_RULES_HARDWARE);
        read_table();
        while (t.request.count < 600) {
            size_t start = t.request.count;

            for (unsigned size = 1 + random_below(&seed, 4); size > 0; size--)
                add(table.of[random_below(&seed, table.count)], (uint32_t)start + 1);
            if (!fits(t.events + start, t.request.count - start))
                t.request.count = start;
        }
        t.request.effort = 50;
        expect_valid_plan();
        unproven += !t.plan.minimal;
    }
    assert_true(unproven > 0);
}

/* Hall's theorem: the runs that the most crowded set of the first ten counters needs. */
static size_t runs_by_hall(const uint32_t *lists)
{
    size_t most = 1;

    for (uint32_t set = 1; set < 1 << 10; set++) {
        size_t room = (size_t)__builtin_popcount(set), confined = 0;

        for (size_t i = 0; i < t.request.count; i++) {
            room -= !(lists[i] & ~set) && i < t.request.always_count;
            confined += !(lists[i] & ~set) && i >= t.request.always_count;
        }
        if (confined > most * room && room > 0)
            most = (confined + room - 1) / room;
    }
    return most;
}

/* Family 15h's counter lists overlap without nesting, so no greedy order is enough. */
static void counter_lists_alone_need_no_search(void **state)
{
    uint32_t lists[200];
    uint64_t prints[200], seed = 9;

    (void)state;
    begin(expect_pmu("amd64_fam15h"), PFMX_RULES_HARDWARE);
    read_table();
    for (unsigned round = 0; round < 60; round++) {
        begin(expect_pmu("amd64_fam15h"), PFMX_RULES_HARDWARE);
        t.request.effort = 1;
        t.request.always_count = round % 4;
        for (size_t n = 0, count = 10 + random_below(&seed, 150); n < count;) {
            struct pfmx_encoding encoding;
            size_t known = 0;

            add(table.of[random_below(&seed, table.count)], 0);
            assert_int_equal(pfmx_event_resolve(t.pmu, &t.events[n], NULL, &encoding, NULL), 0);
            lists[n] = encoding.counters;
            prints[n] = fingerprint(&t.events[n]);
            while (prints[known] != prints[n])
                known++;

            struct pfmx_event beside[4] = { t.events[n], t.events[0], t.events[1], t.events[2] };

            n += known == n &&
                 fits(beside, 1 + (n < t.request.always_count ? n : t.request.always_count));
            t.request.count = n;
        }
        if (make_plan() == PFMX_E_NO_ASSIGNMENT)
            fail_msg("round %u: %s", round, t.error.error.message);
        expect_minimum(runs_by_hall(lists));
    }
}

/*
 * Family 15h counts event 0x2e on counters 0 and 3, and 0x76 and 0x7d on 0 to 2. Packing the
 * scarcest first gives counter 0 away, in more runs than a short search can mend.
 */
static void the_flow_beats_packing(void **state)
{
    (void)state;
    begin(expect_pmu("amd64_fam15h"), PFMX_RULES_HARDWARE);
    t.request.effort = 1;
    add_variants("r2e", 160);
    add_variants("r76", 240);
    add_variants("r7d", 240);
    expect_minimum(160);
}

/* Returns the number of events in the list. */
static size_t parse_list(const char *list, struct pfmx_event *events)
{
    size_t count = 0;

    while (*list) {
        char text[256] = "";
        size_t length = pfmx_event_length(list);

        events[count++] = expect_event(t.pmu, memcpy(text, list, length));
        list += length + (list[length] == ',');
    }
    return count;
}

static void add_list(const char *list, uint32_t group)
{
    for (size_t count = parse_list(list, t.events + t.request.count); count > 0; count--)
        t.groups[t.request.count++] = group;
}

/* Whether the first unit counts micro-ops that the second marks, where several events can. */
static bool is_marked_by(const char *counting, const char *marking)
{
    static const struct {
        const char *counting, *marking;
    } pairs[] = { { "BOGUS0", "TAG0" },
                  { "BOGUS1", "TAG1" },
                  { "MOB_LD_REPLAY", "PARTIAL_DATA" },
                  { "MOB_LD_REPLAY", "UNALGN_ADDR" } };

    FOR_EACH_ROW(pair, pairs) {
        if (strstr(counting, pair->counting) && strstr(marking, pair->marking))
            return true;
    }
    return false;
}

static bool has_all_markers(const char *const *units, unsigned count, unsigned set)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; set >> i & 1 && j < count; j++)
            if (!(set >> j & 1) && is_marked_by(units[i], units[j]))
                return false;
    return true;
}

/* Tries every way to cover the units with runs, in which one may recur. 0 if there is none. */
static size_t fewest_covering_runs(const char *always, const char *const *units, unsigned count)
{
    size_t fewest[1 << MOST_UNITS] = { 0 };
    bool one_run[1 << MOST_UNITS];

    for (unsigned set = 1; set < 1u << count; set++) {
        struct pfmx_event events[PFMX_MAX_EVENTS];
        size_t size = parse_list(always, events);

        for (unsigned i = 0; i < count; i++)
            size += set >> i & 1 ? parse_list(units[i], events + size) : 0;
        one_run[set] = fits(events, size) && has_all_markers(units, count, set);
    }
    for (unsigned set = 1; set < 1u << count; set++) {
        fewest[set] = count + 1;
        for (unsigned run = 1; run < 1u << count; run++)
            if (one_run[run] && run & set && fewest[set & ~run] + 1 < fewest[set])
                fewest[set] = fewest[set & ~run] + 1;
    }
    return fewest[(1u << count) - 1] % (count + 1);
}

static void expect_chains_in_place(void)
{
    struct pfmx_event chain;

    for (size_t i = 1; !pfmx_event_parse(t.pmu, "CHAIN", &chain, NULL) && i < t.request.count;
         i++) {
        size_t runs[2], positions[2];

        pfmx_plan_locate(&t.plan, i - 1, &runs[0], &positions[0]);
        pfmx_plan_locate(&t.plan, i, &runs[1], &positions[1]);
        if (pfmx_event_index(&t.events[i]) == pfmx_event_index(&chain) &&
            (runs[0] != runs[1] || positions[0] + 1 != positions[1]))
            fail_msg("CHAIN %zu is parted from its event", i);
    }
}

struct companion_pool {
    const char *pmu;
    const char *always[4], *units[14];
};

static bool try_companions(uint64_t *seed, const struct companion_pool *pool)
{
    const char *always = pool->always[random_below(seed, ROW_COUNT(pool->always))];
    const char *units[MOST_UNITS];
    unsigned count = 0;

    begin(expect_pmu(pool->pmu), PFMX_RULES_HARDWARE);
    t.options.target.reserved = one_in(seed, 3) ? 1u << random_below(seed, 6) : 0;
    add_list(always, 0);
    t.request.always_count = t.request.count;
    for (size_t i = 0, first = random_below(seed, 14); i < 14 && count < MOST_UNITS - 1; i++) {
        const char *unit = pool->units[(first + 3 * i) % 14];

        if (unit && strcmp(unit, always) != 0 && (count == 0 || !one_in(seed, 3)))
            add_list(units[count++] = unit, 0);
    }

    size_t fewest = fewest_covering_runs(always, units, count);

    if (!fewest) {
        assert_int_not_equal(make_plan(), PFMX_OK);
        return false;
    }
    expect_minimum(fewest);
    t.request.effort = 1;
    expect_valid_plan();
    expect_chains_in_place();
    assert_in_range(fewest, t.plan.lower_bound, t.plan.run_count);
    return true;
}

static void companions_equal_brute_force(void **state)
{
    static const struct companion_pool pools[] = {
        { "arm_n1",
          { "", "cycles", "r8,CHAIN", "r3" },
          { "r8", "r8,CHAIN", "r3", "r3,CHAIN", "r4,CHAIN", "cycles", "cycles,CHAIN", "r1", "r2",
            "r5,CHAIN", "r5:k,CHAIN" } },
        { "spr",
          { "", "cycles", "r8203", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4" },
          { "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8",
            "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8:k", "r8203", "r8203:k", "r8203:c=1", "r8803",
            "cycles", "instructions", "branches", "FRONTEND_RETIRED.DSB_MISS", "L2_RQSTS.MISS" } },
        { "spr",
          { "", "cycles", "r8203", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4" },
          { "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", "r8203", "r8203:k", "r8203:uk", "cycles",
            "instructions" } },
        { "netburst",
          { "", "", "uops_type:TAGLOADS", "instr_retired:NBOGUSNTAG" },
          { "front_end_event:NBOGUS", "front_end_event:BOGUS", "uops_type:TAGLOADS",
            "execution_event:NBOGUS0", "x87_FP_uop:ALL:TAG0", "packed_SP_uop:ALL",
            "packed_DP_uop:ALL", "replay_event:NBOGUS:SP_LD_RET", "load_port_replay:SPLIT_LD",
            "memory_complete:LSC" } },
        { "netburst",
          { "", "", "packed_SP_uop:ALL", "scalar_SP_uop:ALL:TAG1" },
          { "execution_event:NBOGUS0", "execution_event:NBOGUS1", "execution_event:BOGUS0:BOGUS1",
            "x87_FP_uop:ALL:TAG0", "packed_DP_uop:ALL:TAG1", "scalar_DP_uop:ALL:TAG0:TAG1",
            "replay_event:NBOGUS:MOB_LD_REPLAY", "MOB_load_replay:PARTIAL_DATA",
            "MOB_load_replay:UNALGN_ADDR", "MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR",
            "MOB_load_replay:NO_STA" } },
    };
    uint64_t seed = 12;

    (void)state;
    FOR_EACH_ROW(pool, pools) {
        unsigned planned = 0;

        for (unsigned round = 0; round < 200; round++)
            planned += try_companions(&seed, pool);
        assert_in_range(planned, 50, 200);
    }
}

/* Neoverse N1 has three pairs. The list is too long to search. */
static void chains_are_bounded_by_the_free_pairs(void **state)
{
    (void)state;
    for (uint32_t reserved = 0; reserved < 3; reserved++) {
        begin(expect_pmu("arm_n1"), PFMX_RULES_HARDWARE);
        t.options.target.reserved = reserved;
        t.request.effort = 1;
        for (uint64_t code = 0x100; code < 0x100 + 240; code++) {
            add_code(0x100 + code % 120, 0);
            add_list("CHAIN", 0);
        }
        expect_minimum(reserved ? 60 : 40);
        expect_chains_in_place();
        assert_int_equal(t.plan.distinct_count, 240);
    }
}

static void every_marked_event_finds_its_marker(void **state)
{
    (void)state;
    begin(expect_pmu("netburst"), PFMX_RULES_HARDWARE);
    read_table();
    add_list("front_end_event:NBOGUS,execution_event:NBOGUS0,execution_event:BOGUS3,"
             "replay_event:NBOGUS:MOB_LD_REPLAY,replay_event:NBOGUS:SP_ST_RET,"
             "x87_FP_uop:ALL:TAG0,x87_FP_uop:ALL:TAG3",
             0);
    /* In groups, the table's many marking events do not all have to join those. */
    for (unsigned n = 0; n < table.count; n++)
        add(table.of[n], n + 1);
    expect_valid_plan();
}

/* These lists are too long to search, so the bounds alone must prove them. */
static void bounds_know_the_hardware_rules(void **state)
{
    static const struct {
        const char *pmu, *always;
        struct {
            const char *text;
            unsigned count;
        } parts[3];
        size_t runs;
    } rows[] = {
        /* Three merge pairs fill Zen's six counters, and only two fit beside another event. */
        { "zen4", NULL, { { "r3", 120 } }, 40 },
        { "zen4", "cycles", { { "r3", 120 } }, 60 },
        { "zen4", "cycles", { { "r3", 100 }, { "rc2", 100 } }, 60 },
        /* Each frontend event is taken alone, and then four general counters serve the rest. */
        { "skl", "cycles", { { "FRONTEND_RETIRED.DSB_MISS", 70 }, { "L2_RQSTS.MISS", 81 } }, 91 },
        /* Load latency and its helper leave no general counter to others. */
        { "spr",
          "cycles",
          { { "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", 110 }, { "L2_RQSTS.MISS", 40 } },
          120 },
        { "spr", "r8203", { { "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", 110 } }, 110 },
        /* Events with one offcore value share an MSR. */
        { "skl", NULL, { { "OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE", 120 } }, 30 },
        /* Counter 2 alone takes the first. */
        { "hsw", "branches", { { "L1D_PEND_MISS.PENDING", 50 }, { "L2_RQSTS.MISS", 130 } }, 60 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(expect_pmu(row->pmu), PFMX_RULES_HARDWARE);
        if (row->always)
            t.events[t.request.count++] = expect_event(t.pmu, row->always);
        t.groups[0] = 0;
        t.request.always_count = t.request.count;
        t.request.effort = 1;
        for (size_t i = 0; i < ROW_COUNT(row->parts) && row->parts[i].text; i++)
            add_variants(row->parts[i].text, row->parts[i].count);
        expect_minimum(row->runs);
    }
}

static void groups_pack_like_bins(void **state)
{
    /* On eight counters. */
    static const struct {
        unsigned size, groups, singles;
        size_t runs;
    } rows[] = { { 3, 80, 0, 40 }, { 3, 60, 70, 32 }, { 5, 50, 0, 50 }, { 4, 50, 40, 30 } };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(expect_pmu("skl"), PFMX_RULES_HARDWARE);
        t.options.target.smt_off = true;
        t.request.effort = 1;
        add_variants("L2_RQSTS.MISS", row->size * row->groups + row->singles);
        for (unsigned i = 0; i < row->size * row->groups; i++)
            t.groups[i] = 1 + i / row->size % 2;
        expect_minimum(row->runs);
    }
}

/* Two MSRs take two offcore values a run. */
static void the_longest_list_is_planned(void **state)
{
    (void)state;
    begin(expect_pmu("spr"), PFMX_RULES_HARDWARE);

    struct pfmx_event event = expect_event(t.pmu, "cpu/event=0x2a,umask=1,offcore_rsp=1/");
    struct pfmx_event named = expect_event(t.pmu, "OCR.DEMAND_DATA_RD.ANY_RESPONSE");

    for (uint64_t value = 1; t.request.count < PFMX_MAX_PLAN_EVENTS; value += 4) {
        assert_int_equal(pfmx_event_set(t.pmu, &event, "offcore_rsp", value, NULL), PFMX_OK);
        add(t.request.count < 5000 ? event : named, 0);
    }
    assert_int_equal(make_plan(), PFMX_OK);
    assert_int_equal(t.plan.distinct_count, 5001);
    assert_int_equal(t.plan.run_count, 2501);
    assert_true(t.plan.minimal);
}

static void repeats_merge_by_encoding(void **state)
{
    static const struct {
        const char *pmu, *first, *second;
        size_t distinct;
    } rows[] = {
        { "skl", "cycles", "CPU_CLK_UNHALTED.THREAD_P:u", 1 },
        { "skl", "L2_RQSTS.MISS", "r3f24", 1 },
        { "skl", "cpu/event=0xb7,umask=1,offcore_rsp=0x10002/",
          "OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE", 1 },
        { "skl", "cycles:u", "cycles:k", 2 },
        { "skl", "cycles", "cycles:mg", 2 },
        { "skl", "BR_INST_RETIRED.NEAR_CALL", "BR_INST_RETIRED.NEAR_CALL:p", 2 },
        { "skl", "OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE", "OFFCORE_RESPONSE.OTHER.ANY_RESPONSE",
          2 },
        { "arm_n1", "cycles", "r11", 1 },
        { "montecito", "DATA_EAR_CACHE_LAT4", "DATA_EAR_CACHE_LAT8", 2 },
        { "amd64_fam10h_barcelona", "IBSOP_EVENT:CYCLES", "IBSFETCH_EVENT:RANDOM", 2 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(expect_pmu(row->pmu), PFMX_RULES_HARDWARE);
        t.events[0] = expect_event(t.pmu, row->first);
        t.events[1] = expect_event(t.pmu, row->second);
        t.request.count = 2;
        t.request.groups = NULL;
        if (make_plan() || t.plan.distinct_count != row->distinct)
            fail_msg("%s and %s: want %zu events", row->first, row->second, row->distinct);
    }
}

static void expect_refused(const struct pfmx_plan_request *request, size_t size,
                           enum pfmx_status status, const char *words)
{
    static char workspace[64 * 1024];
    struct pfmx_plan plan;

    mark_untouched(&plan, sizeof plan);
    mark_untouched(&t.error, sizeof t.error);
    assert_int_equal(pfmx_plan(t.pmu, request, &t.options, workspace, size, &plan, NULL), status);
    assert_int_equal(pfmx_plan(t.pmu, request, &t.options, workspace, size, &plan, &t.error),
                     status);
    if (!strstr(t.error.error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", t.error.error.message, words);
    assert_true(is_untouched(&plan, sizeof plan));
    assert_false(USES_RESERVED(t.error));
}

static void bad_requests_are_refused(void **state)
{
    size_t size = pfmx_plan_workspace_size(40);

    (void)state;
    begin(expect_pmu("hsw"), PFMX_RULES_HARDWARE);
    add_variants("L1D_PEND_MISS.PENDING", 40);
    expect_refused(NULL, size, PFMX_E_ARGUMENT, "NULL");
    expect_refused(&(struct pfmx_plan_request){ .count = 1 }, size, PFMX_E_ARGUMENT, "NULL");
    expect_refused(&(struct pfmx_plan_request){ .events = t.events }, size, PFMX_E_SYNTAX,
                   "no event");
    expect_refused(&(struct pfmx_plan_request){ t.events, PFMX_MAX_PLAN_EVENTS + 1, .effort = 0 },
                   size, PFMX_E_LIMIT, "100000");
    assert_int_equal(pfmx_plan_workspace_size(PFMX_MAX_PLAN_EVENTS + 1), 0);
    expect_refused(&(struct pfmx_plan_request){ t.events, 1, .always_count = 2 }, size,
                   PFMX_E_ARGUMENT, "always_count");
    expect_refused(&(struct pfmx_plan_request){ t.events, 1, .reserved_words[8] = 1 }, size,
                   PFMX_E_ARGUMENT, "reserved words");
    expect_refused(&t.request, size - 1, PFMX_E_ARGUMENT, "workspace");

    t.groups[37] = t.groups[38] = 5;
    expect_refused(&t.request, size, PFMX_E_NO_ASSIGNMENT, "in one group");
    assert_int_equal(t.error.culprit_count, 2);
    assert_int_equal(t.error.culprits[0], 37);
    assert_int_equal(t.error.culprits[1], 38);
    t.request.always_count = 40;
    expect_refused(&t.request, size, PFMX_E_NO_ASSIGNMENT, "always-event");
    memset(&t.events[39], 0xf0, sizeof *t.events);
    expect_refused(&t.request, size, PFMX_E_ARGUMENT, "not a parsed event");
    assert_int_equal(t.error.culprits[0], 39);
    t.options.target.counters = 31;
    expect_refused(&t.request, size, PFMX_E_OPTION, "counters");
}

static void null_pointers_are_refused(void **state)
{
    size_t size = pfmx_plan_workspace_size(1), number, position;
    struct pfmx_plan none = { 0 };

    (void)state;
    begin(expect_pmu("skl"), PFMX_RULES_HARDWARE);
    add_variants("L2_RQSTS.MISS", 1);
    expect_minimum(1);

    const struct {
        const char *what;
        enum pfmx_status status;
    } rows[] = {
        { "PMU", pfmx_plan(NULL, &t.request, NULL, t.workspace, size, &none, NULL) },
        { "workspace", pfmx_plan(t.pmu, &t.request, NULL, NULL, size, &none, NULL) },
        { "plan", pfmx_plan(t.pmu, &t.request, NULL, t.workspace, size, NULL, NULL) },
        { "run", pfmx_plan_run(&t.plan, 0, NULL) },
        { "planner", pfmx_plan_locate(&none, 0, &number, &position) },
        { "number", pfmx_plan_locate(&t.plan, 0, NULL, &position) },
        { "position", pfmx_plan_locate(&t.plan, 0, &number, NULL) },
    };

    for (size_t i = 0; i < ROW_COUNT(rows); i++)
        if (rows[i].status != PFMX_E_ARGUMENT)
            fail_msg("no %s: %s", rows[i].what, pfmx_status_name(rows[i].status));
}

/* So many shapes use up first fit's work, and it then looks only at the latest runs. */
static void many_groups_of_many_shapes_are_planned(void **state)
{
    uint64_t seed = 10;

    (void)state;
    begin(expect_pmu("netburst"), PFMX_RULES_HARDWARE);
    read_table();
    while (t.request.count < 8000) {
        size_t start = t.request.count;

        for (unsigned size = 0; size < 4; size++)
            add(table.of[random_below(&seed, table.count)], (uint32_t)start + 1);
        if (!fits(t.events + start, t.request.count - start))
            t.request.count = start;
    }
    t.request.effort = 1;
    expect_valid_plan();
}

static void a_group_may_fill_the_largest_pmu(void **state)
{
    struct pfmx_run run;
    size_t number, position;

    (void)state;
    begin(expect_pmu("arm_pmuv3"), PFMX_RULES_HARDWARE);
    t.options.target.counters = 31;
    for (unsigned code = 0x11; t.request.count < 32; code += 2)
        add_code(code, 1);
    expect_minimum(1);
    assert_int_equal(pfmx_plan_run(&t.plan, 1, &run), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_plan_run(NULL, 0, &run), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_plan_locate(&t.plan, 32, &number, &position), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_plan_locate(NULL, 0, &number, &position), PFMX_E_ARGUMENT);
    add_code(1, 1);
    expect_refused(&t.request, pfmx_plan_workspace_size(33), PFMX_E_NO_ASSIGNMENT, "more than 32");
    t.groups[32] = 0;
    expect_minimum(2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_tables_are_planned_minimally),
        cmocka_unit_test(small_plans_equal_brute_force),
        cmocka_unit_test(plans_stay_valid_at_the_work_bound),
        cmocka_unit_test(counter_lists_alone_need_no_search),
        cmocka_unit_test(the_flow_beats_packing),
        cmocka_unit_test(companions_equal_brute_force),
        cmocka_unit_test(chains_are_bounded_by_the_free_pairs),
        cmocka_unit_test(every_marked_event_finds_its_marker),
        cmocka_unit_test(bounds_know_the_hardware_rules),
        cmocka_unit_test(groups_pack_like_bins),
        cmocka_unit_test(the_longest_list_is_planned),
        cmocka_unit_test(repeats_merge_by_encoding),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(null_pointers_are_refused),
        cmocka_unit_test(many_groups_of_many_shapes_are_planned),
        cmocka_unit_test(a_group_may_fill_the_largest_pmu),
    };

    return cmocka_run_group_tests(tests, NULL, free_workspace);
}
