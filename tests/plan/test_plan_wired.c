/* Plans on POWER, Apple, RISC-V and IBM Z, under both rule sets. */
#include "plan/fixture.h"
#include "plan/partition.h"
#include "support/expect.h"
#include "support/seeded.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ITEMS 9
#define POOL_SIZE  14
#define PMC_FIELD  UINT64_C(0xf0000) /* of a POWER code */
#define COUNTER_4  UINT64_C(0x40000)

#define FOR_BOTH_RULES(rules)                                                                      \
    for (enum pfmx_rules rules = PFMX_RULES_HARDWARE; (rules) <= PFMX_RULES_LINUX; (rules)++)

static size_t added_partners; /* in all runs of the plan */

static void add_list(const char *list, uint32_t group)
{
    while (*list) {
        char text[256] = "";
        size_t length = pfmx_event_length(list);

        add(expect_event(t.pmu, memcpy(text, list, length)), group);
        list += length + (list[length] == ',');
    }
}

static struct pfmx_perf perf_of(const struct pfmx_event *event)
{
    struct pfmx_encoding encoding;

    assert_int_equal(pfmx_event_resolve(t.pmu, event, &t.options, &encoding, NULL), PFMX_OK);
    return encoding.perf;
}

static void expect_valid_plan(void)
{
    static struct pfmx_config config;
    struct pfmx_run run;
    size_t number, position;

    if (make_plan())
        fail_msg("%s: %s", t.info.name, t.error.error.message);
    added_partners = 0;
    for (number = 0; !pfmx_plan_run(&t.plan, number, &run); number++) {
        if (pfmx_encode_events(t.pmu, run.events, run.count, &t.options, &config, &t.error.error))
            fail_msg("%s, run %zu: %s", t.info.name, number, t.error.error.message);
        added_partners += run.added != 0;
        for (size_t i = 0; i < run.count; i++)
            assert_int_equal(run.added >> i & 1, memcmp(&run.events[i], &t.events[run.indexes[i]],
                                                        sizeof *run.events) != 0);
    }
    for (size_t i = 0; i < t.request.count; i++) {
        assert_int_equal(pfmx_plan_locate(&t.plan, i, &number, &position), PFMX_OK);
        assert_int_equal(pfmx_plan_run(&t.plan, number, &run), PFMX_OK);
        assert_in_range(position, 0, run.count - 1);

        struct pfmx_perf asked = perf_of(&t.events[i]), counted = perf_of(&run.events[position]);

        if (asked.type != counted.type || asked.config != counted.config ||
            asked.config1 != counted.config1 || asked.exclude_user != counted.exclude_user)
            fail_msg("%s: event %zu is not where the plan says", t.info.name, i);
    }
}

static void expect_minimum(size_t runs)
{
    expect_valid_plan();
    if (t.plan.run_count != runs || !t.plan.minimal)
        fail_msg("%s, rules %d, %zu events: %zu runs with a bound of %zu, want %zu", t.info.name,
                 t.options.rules, t.request.count, t.plan.run_count, t.plan.lower_bound, runs);
}

/* Events that all count something different. */
struct pool {
    const char *pmu, *texts[POOL_SIZE];
};

/* By the hardware's rules, which no order of a group can beat. POWER may add any counter-4 code. */
static bool set_fits(const struct pool *pool, unsigned set)
{
    static struct pfmx_config config;
    const struct pfmx_options options = { .target = t.options.target };
    struct pfmx_event events[POOL_SIZE + 1];
    size_t count = 0;

    for (unsigned i = 0; i < POOL_SIZE; i++)
        if (set >> i & 1)
            events[count++] = expect_event(t.pmu, pool->texts[i]);
    if (!pfmx_encode_events(t.pmu, events, count, &options, &config, NULL))
        return true;
    for (size_t i = 0; strcmp(pool->pmu, "power9") == 0 && i < count; i++) {
        char text[32];

        snprintf(text, sizeof text, "r%" PRIx64,
                 (perf_of(&events[i]).config & ~PMC_FIELD) | COUNTER_4);
        if (!pfmx_event_parse(t.pmu, text, &events[count], NULL) &&
            !pfmx_encode_events(t.pmu, events, count + 1, &options, &config, NULL))
            return true;
    }
    return false;
}

static unsigned add_drawn(uint64_t *seed, const struct pool *pool, unsigned count, uint32_t group)
{
    unsigned set = 0;

    while (count-- > 0) {
        unsigned i = random_below(seed, POOL_SIZE);

        add_list(pool->texts[i], group);
        set |= 1u << i;
    }
    return set;
}

/* Returns whether the request has a plan. */
static bool try_small_request(uint64_t *seed, const struct pool *pool)
{
    unsigned items[MOST_ITEMS], count = 0, most = one_in(seed, 3) ? 3 : 1;
    unsigned always = add_drawn(seed, pool, one_in(seed, 3), 0);
    bool hopeless_too = one_in(seed, 8), possible = true;

    t.request.always_count = t.request.count;
    t.options.target.reserved = one_in(seed, 4) ? 1u << random_below(seed, 8) : 0;
    for (unsigned tries = 0; tries < 2 * MOST_ITEMS && count < MOST_ITEMS; tries++) {
        size_t before = t.request.count;

        items[count] = add_drawn(seed, pool, 1 + random_below(seed, most), count + 1);

        bool alone = set_fits(pool, always | items[count]);

        if (alone || hopeless_too || count == 0) {
            possible &= alone;
            count++;
        } else {
            t.request.count = before;
        }
    }
    if (!possible) {
        assert_int_equal(make_plan(), PFMX_E_NO_ASSIGNMENT);
        assert_in_range(t.error.culprit_count, 1, t.request.count);
        for (size_t i = 0; i < t.error.culprit_count; i++)
            assert_in_range(t.error.culprits[i], 0, t.request.count - 1);
        return false;
    }
    expect_minimum(fewest_runs(pool, set_fits, always, items, count));
    return true;
}

static void small_plans_equal_brute_force(void **state)
{
    static const struct pool pools[] = {
        /* Alternatives; thresholds, which 0 claims too; L1 qualifiers; fabric matches. */
        { "power8",
          { "r200f2", "r300f2", "r600f4", "r400fa", "r3e054", "r10134", "r1e", "r2",
            "r401e0:thresh_sel=1", "r101e2:thresh_sel=2", "r40001e", "r50001e", "r100030056",
            "r20004f052" } },
        /* Two L2 and L3 groups that have partners and one that has none, and counter 4's rivals. */
        { "power9",
          { "r16880", "r16080", "r26080", "r46080", "r6880", "r16082", "r46882", "r3608c", "r400f0",
            "r1e", "r2", "r10001e", "r101e2:thresh_sel=2", "r600f4" } },
        /* Alternatives that claim nothing on counters 5 and 6; radix_scope; config1; l2l3_sel. */
        { "power10",
          { "r600f4", "r1e", "r500fa", "r2:k", "r100f0", "r21e", "r10001e", "r1100f0",
            "r401e0:thresh_cmp=300", "r101e2:thresh_cmp=4", "r10000016080", "r20000026080",
            "r101e0:sample_mode=1", "r201e0:sample_mode=2" } },
        { "apple_m1",
          { "r1", "r3", "r4", "r2", "r2:k", "r8c", "r8c:k", "r8d", "r8e", "r9f", "rf5", "rf6",
            "rf7", "rf8" } },
        { "apple_m4",
          { "cycles", "cycles:k", "cycles:uk", "instructions", "instructions:k", "instructions:uk",
            "branches", "branches:k", "branches:uk", "branch-misses", "branch-misses:k",
            "branch-misses:uk", "task-clock", "cs" } },
        { "riscv_sifive_u74",
          { "cycles", "instructions", "cycles/period=9/", "r100", "r200", "r300", "r400", "r101",
            "r201", "r102", "FW_SET_TIMER", "FW_ILLEGAL_INSN", "cpu-clock", "cs" } },
        { "riscv_thead_c906",
          { "cycles", "instructions", "r1", "r2", "r3", "r4", "r1/period=9/", "r1/period=10/",
            "r2/period=9/", "cycles/period=9/", "FW_SET_TIMER", "FW_ILLEGAL_INSN", "cpu-clock",
            "cs" } },
    };
    const char *more = getenv("PLAN_ROUNDS");
    unsigned rounds = more ? (unsigned)strtoul(more, NULL, 10) : 60;
    uint64_t seed = 16;

    (void)state;
    FOR_EACH_ROW(pool, pools) {
        FOR_BOTH_RULES(rules)
        {
            unsigned planned = 0;

            for (unsigned round = 0; round < rounds; round++) {
                begin(expect_pmu(pool->pmu), rules);
                planned += try_small_request(&seed, pool);
            }
            assert_in_range(planned, rounds / 3, rounds);
        }
    }
}

/* Those of the table that the PMU counts at all, whether or not they need a partner. */
static void add_table(void)
{
    struct pfmx_encoding encoding;
    struct pfmx_entry entry;

    for (uint16_t i = 0; !pfmx_entry_at(t.pmu, NULL, i, PFMX_NO_MASK, &entry); i++) {
        add(expect_made(t.pmu, i, PFMX_NO_MASK), 0);
        t.request.count -= pfmx_event_resolve(t.pmu, &t.events[t.request.count - 1], &t.options,
                                              &encoding, NULL) != PFMX_OK;
    }
}

static void whole_tables_are_planned_minimally(void **state)
{
    struct pfmx_pmu_info info;
    unsigned tried = 0;

    (void)state;
    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++) {
        if (!strstr("apple power riscv s390", info.family))
            continue;
        FOR_BOTH_RULES(rules)
        {
            begin(expect_pmu(info.name), rules);
            add_table();
            expect_valid_plan();
            if (!t.plan.minimal)
                fail_msg("%s: %zu runs, bound %zu", t.info.name, t.plan.run_count,
                         t.plan.lower_bound);
        }
        tried++;
    }
    assert_true(tried >= 25);
}

static void lists_get_their_known_minimum(void **state)
{
    static const struct {
        const char *pmu, *always, *list;
        size_t distinct, runs, added;
    } rows[] = {
        /* A listed partner serves, again if need be, but only its own group. */
        { "power9", "", "r16880,r46080", 2, 1, 0 },
        { "power9", "", "r16880,r16080,r46080", 3, 2, 0 },
        { "power9", "", "r16880", 1, 1, 1 },
        { "power9", "", "r16880,r46882", 2, 2, 1 },
        { "power9", "r16880", "r2001e,r200f0", 3, 2, 2 },
        /* The partner takes counter 4. */
        { "power9", "", "r16880,r4001e", 2, 2, 1 },
        /* One of these moves to counter 3 as 0x300f2. */
        { "power9", "", "r200f2,r2001e", 2, 1, 0 },
        /* Counter 6 claims no threshold, but the others do. */
        { "power8", "", "r401e0:thresh_sel=1,r600f4", 2, 1, 0 },
        { "power8", "", "r401e0:thresh_sel=1,r1e", 2, 2, 0 },
        /* In this order Linux would give counters 5 to 7 to the first events. */
        { "apple_m1", "", "r3,r4,r5,r6,r7,r8d,r8e,r90", 8, 1, 0 },
        { "apple_m1", "", "r8d,r8e,rf5,rf6,rf7", 5, 1, 0 },
        /* Neither has a code here. A twin's code has another perf type. */
        { "riscv", "", "cycles,instructions,cycles,cpu-clock", 3, 1, 0 },
        { "riscv_sifive_u74", "", "cycles,instructions", 2, 1, 0 },
        { "riscv_qemu", "", "cycles,r1,instructions,r2", 4, 1, 0 },
        /* Counter 0 at user level is counter 32. */
        { "cpum_cf_z16", "", "cycles,r0,cycles:u,r20,instructions", 3, 1, 0 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        FOR_BOTH_RULES(rules)
        {
            begin(expect_pmu(row->pmu), rules);
            add_list(row->always, 0);
            t.request.always_count = t.request.count;
            add_list(row->list, 0);
            expect_minimum(row->runs);
            if (t.plan.distinct_count != row->distinct || added_partners != row->added)
                fail_msg("%s: %zu events and %zu added", row->list, t.plan.distinct_count,
                         added_partners);
        }
    }
}

/* These lists are too long to search, so the bounds alone must prove them. */
static void bounds_know_the_rules(void **state)
{
    static const struct {
        const char *pmu, *always;
        struct {
            const char *text;
            unsigned count;
        } parts[2];
        size_t runs;
    } rows[] = {
        /* The firmware counts 16 at once. */
        { "riscv", "", { { "FW_SET_TIMER", 160 } }, 10 },
        { "riscv", "FW_ILLEGAL_INSN,cycles", { { "FW_SET_TIMER", 160 } }, 11 },
        /* Two L1 qualifiers, each of which fills 15 runs and begins another. */
        { "power10", "", { { "r2001e", 61 }, { "r13001e", 61 } }, 122 },
        { "power10", "", { { "rf0", 61 }, { "r1000f0", 61 } }, 32 },
        /* Each of the first needs a partner on the counter of the second. */
        { "power9", "", { { "r16880", 60 }, { "r4001e", 60 } }, 120 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(expect_pmu(row->pmu), PFMX_RULES_LINUX);
        add_list(row->always, 0);
        t.request.always_count = t.request.count;
        t.request.effort = 1;
        for (size_t i = 0; i < ROW_COUNT(row->parts) && row->parts[i].text; i++) {
            for (unsigned n = 1; n <= row->parts[i].count; n++) {
                add_list(row->parts[i].text, 0);
                assert_int_equal(
                    pfmx_event_set(t.pmu, &t.events[t.request.count - 1], "period", n, NULL), 0);
            }
        }
        expect_minimum(row->runs);
    }
}

static void counters_that_all_fit_fill_sets_of_32(void **state)
{
    (void)state;
    FOR_BOTH_RULES(rules)
    {
        begin(expect_pmu("cpum_cf_z16"), rules);
        add_table();
        assert_true(t.request.count > 64);
        expect_minimum((t.request.count + 31) / 32);
        t.request.always_count = 30;
        expect_minimum((t.request.count - 30 + 1) / 2);
    }
}

static void a_partner_that_cannot_fit_is_named(void **state)
{
    (void)state;
    FOR_BOTH_RULES(rules)
    {
        begin(expect_pmu("power9"), rules);
        add_list("r2001e,r16880,r4001e", 1);
        assert_int_equal(make_plan(), PFMX_E_NO_ASSIGNMENT);
        assert_non_null(strstr(t.error.error.message, "partner such as r46880"));
        assert_int_equal(t.error.culprit_count, 2);
        assert_int_equal(t.error.culprits[0], 1);
        assert_int_equal(t.error.culprits[1], 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_plans_equal_brute_force),
        cmocka_unit_test(whole_tables_are_planned_minimally),
        cmocka_unit_test(lists_get_their_known_minimum),
        cmocka_unit_test(bounds_know_the_rules),
        cmocka_unit_test(counters_that_all_fit_fill_sets_of_32),
        cmocka_unit_test(a_partner_that_cannot_fit_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, free_workspace);
}
