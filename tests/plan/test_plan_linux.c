/* Plans under Linux's rules: against a trial of every order, and on lists with a known minimum. */
#include "support/expect.h"
#include "support/seeded.h"

#include <perfmon/pfmx_plan.h>
#include <perfmon/pfmx_request.h>

#include <stdlib.h>
#include <string.h>

#define MOST_EVENTS 400
#define MOST_TRIED  7 /* in every order */

#define OFFCORE(code, value) "cpu/event=" #code ",umask=1,offcore_rsp=" #value "/"
#define LATENCY              "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4"

static struct {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    struct pfmx_event events[MOST_EVENTS];
    uint32_t groups[MOST_EVENTS];
    const char *texts[MOST_EVENTS];
    struct pfmx_plan_request request;
    struct pfmx_plan plan;
    struct pfmx_plan_error error;
    char workspace[256 * 1024];
} t;

static void begin(const char *pmu)
{
    t.pmu = expect_pmu(pmu);
    t.options = (struct pfmx_options){ .rules = PFMX_RULES_LINUX };
    t.request =
        (struct pfmx_plan_request){ .events = t.events, .groups = t.groups, .texts = t.texts };
}

static void add_list(const char *list)
{
    const struct pfmx_part part = { .pmu = t.pmu, .options = &t.options };
    struct pfmx_request_error error;
    struct pfmx_request parsed;

    assert_int_equal(pfmx_request_init(&parsed, &part, 1, t.workspace, sizeof t.workspace), 0);
    if (pfmx_request_parse(&parsed, list, &error))
        fail_msg("%s: %s", list, error.error.message);
    for (size_t i = 0; i < parsed.count; i++, t.request.count++) {
        t.events[t.request.count] = parsed.members[i].event;
        t.groups[t.request.count] = parsed.members[i].group;
        t.texts[t.request.count] = list + parsed.members[i].typed.offset;
    }
}

static void add_always(const char *list)
{
    add_list(list);
    t.request.always_count = t.request.count;
}

static bool runs_as_group(const struct pfmx_event *events, size_t count)
{
    struct pfmx_config config;

    return !pfmx_encode_events(t.pmu, events, count, &t.options, &config, NULL);
}

static enum pfmx_status make_plan(void)
{
    return pfmx_plan(t.pmu, &t.request, &t.options, t.workspace, sizeof t.workspace, &t.plan,
                     &t.error);
}

static void expect_valid_plan(const char *what)
{
    struct pfmx_run run;
    size_t number, position;

    if (make_plan())
        fail_msg("%s: %s", what, t.error.error.message);
    for (number = 0; number < t.plan.run_count; number++)
        if (pfmx_plan_run(&t.plan, number, &run) || !runs_as_group(run.events, run.count))
            fail_msg("%s: Linux would not schedule run %zu", what, number);
    for (size_t i = 0; i < t.request.count; i++) {
        struct pfmx_encoding asked, counted;

        assert_int_equal(pfmx_plan_locate(&t.plan, i, &number, &position), PFMX_OK);
        assert_int_equal(pfmx_plan_run(&t.plan, number, &run), PFMX_OK);
        assert_in_range(position, 0, run.count - 1);
        assert_int_equal(pfmx_event_resolve(t.pmu, &t.events[i], &t.options, &asked, NULL), 0);
        assert_int_equal(
            pfmx_event_resolve(t.pmu, &run.events[position], &t.options, &counted, NULL), 0);
        if (asked.perf.config != counted.perf.config || asked.perf.config1 != counted.perf.config1)
            fail_msg("%s: event %zu is not where the plan says", what, i);
    }
}

static void expect_minimum(const char *what, size_t runs)
{
    expect_valid_plan(what);
    if (t.plan.run_count != runs || t.plan.lower_bound != runs)
        fail_msg("%s: %zu runs with a bound of %zu, want %zu", what, t.plan.run_count,
                 t.plan.lower_bound, runs);
}

/* Whether the request's events in `rest` can follow those of `group` in any order. */
static bool some_order_runs(struct pfmx_event *group, size_t count, unsigned rest)
{
    for (unsigned i = 0; rest >> i; i++) {
        group[count] = t.events[i];
        if (rest >> i & 1 && some_order_runs(group, count + 1, rest & ~(1u << i)))
            return true;
    }
    return !rest && runs_as_group(group, count);
}

/* More than the number of events if there is no plan. */
static size_t fewest_runs(void)
{
    unsigned always = (1u << t.request.always_count) - 1, all = (1u << t.request.count) - 1;
    size_t fewest[1 << MOST_TRIED] = { 0 };
    bool one_run[1 << MOST_TRIED];

    for (unsigned set = always + 1; set <= all; set += always + 1) {
        struct pfmx_event group[MOST_TRIED + 1];

        one_run[set] = some_order_runs(group, 0, set | always);
        fewest[set] = MOST_TRIED + 1;
        for (unsigned part = set; part; part = (part - 1) & set)
            if (one_run[part] && fewest[set & ~part] + 1 < fewest[set])
                fewest[set] = fewest[set & ~part] + 1;
    }
    return fewest[all & ~always];
}

static void small_plans_equal_a_trial_of_every_order(void **state)
{
    static const struct {
        const char *pmu, *events[12];
    } pools[] = {
        { "skl",
          { OFFCORE(0xb7, 1), OFFCORE(0xbb, 1), OFFCORE(0xb7, 2), OFFCORE(0xbb, 2),
            OFFCORE(0xbb, 4), "cycles", "instructions", "INST_RETIRED.PREC_DIST:p",
            "FRONTEND_RETIRED.DSB_MISS", "FRONTEND_RETIRED.L2_MISS", "task-clock", "branches" } },
        { "hsw",
          { "r81d0", "r82d0", "r1d1", "L1D_PEND_MISS.PENDING", "r8a3", "cycles", "cycles:k",
            "ref-cycles", "ref-cycles:k", "branches", "r1c0", "duration_time" } },
        { "spr",
          { LATENCY, "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8", "r8203", "slots", "slots:k", "cycles",
            "r2a4", "r4a4", "r2cd:p", "r124", "r224", "rc4:ppp" } },
        { "glm",
          { OFFCORE(0xb7, 1), OFFCORE(0xb7, 2), OFFCORE(0xb7, 0x4000000001), "rc4:p", "rc5:p",
            "cycles", "instructions", "r412e", "r4f2e", "cs", "ref-cycles", "cycles:k" } },
        { "amd64_fam15h",
          { "r2e", "r12e", "r76", "r7d", "rc0", "rc1", "r100", "r103", "r104", "r43", "r76:p",
            "cs" } },
        { "zen4",
          { "rff03", "r103", "r203", "cycles", "rc0", "rc2", "rc3", "cycles:p", "rc1:p", "cs",
            "r28", "r29" } },
        { "arm_n1",
          { "r1", "r2", "r3/long/", "r4/long/", "r5/long/", "cycles", "cycles/long/",
            "cycles/long,rdpmc/", "r8", "r9", "cycles:k", "cs" } },
    };
    uint64_t seed = 14;

    (void)state;
    FOR_EACH_ROW(pool, pools) {
        unsigned planned = 0;

        for (unsigned round = 0; round < 60; round++) {
            begin(pool->pmu);
            t.options.target.watchdog_off = one_in(&seed, 3);
            for (unsigned drawn = 0; t.request.count < MOST_TRIED - (round % 8 != 0);) {
                unsigned i = random_below(&seed, ROW_COUNT(pool->events));

                if (!(drawn >> i & 1))
                    add_list(pool->events[i]);
                drawn |= 1u << i;
            }
            t.request.always_count = random_below(&seed, 2);
            t.options.target.reserved = one_in(&seed, 3) ? 1u << random_below(&seed, 4) : 0;

            size_t fewest = fewest_runs();

            if (fewest > MOST_TRIED) {
                assert_int_equal(make_plan(), PFMX_E_NO_ASSIGNMENT);
                continue;
            }
            expect_minimum(pool->pmu, fewest);
            planned++;
        }
        assert_in_range(planned, 20, 60);
    }
}

/* The minimum of each row follows from the kernel's rules, as its comment says. */
static void lists_get_their_known_minimum(void **state)
{
    static const struct {
        const char *pmu, *always, *list;
        size_t runs;
    } rows[] = {
        /* The watchdog has the fixed counter, so cycles needs one of the four general ones. */
        { "skl", "", "cycles,r1,r2,r3,r4", 2 },
        /* In this order the first value would fill both MSRs. */
        { "skl", "", OFFCORE(0xb7, 1) "," OFFCORE(0xbb, 1) "," OFFCORE(0xb7, 2), 1 },
        { "skl", OFFCORE(0xb7, 1) "," OFFCORE(0xbb, 1), OFFCORE(0xb7, 2), 1 },
        /* Only the first MSR takes bit 38. */
        { "glm", "", OFFCORE(0xb7, 1) "," OFFCORE(0xb7, 0x4000000001), 1 },
        /* Nothing is taken alone. */
        { "skl", "", "FRONTEND_RETIRED.DSB_MISS," LATENCY ",branches", 1 },
        /* A weak group that cannot run is split, and one that can stays whole. */
        { "skl", "", "{r1,r2,r3,r4,r5}:W,r6,r7,r8", 2 },
        { "skl", "", "{r1,r2,r3}:W,{r4,r5,r6}:W,{r7,r8}:W", 3 },
        { "skl", "branches", "{r1,r2,r3,r4}:W", 2 },
        { "skl", "", "r1,{r1:W,r2,r3,r4,r5}", 2 },
        { "skl", "", "{r1,r2,r3,r4,r5,r1:W}", 2 },
        /* One slots leads each level's fields, and only one counter counts it. */
        { "spr", "", "topdown-retiring,branches,topdown-fe-bound,slots,task-clock", 1 },
        { "spr", "", "topdown-retiring:u,topdown-retiring:k,topdown-fe-bound:u", 2 },
        { "spr", "", "topdown-retiring,cpu/slots,period=100000/", 2 },
        { "spr", "slots", "topdown-retiring,r124,r224,r424,r824,r1024", 2 },
        /* Each event for IBS has a run to itself, but for software events. */
        { "zen4", "task-clock", "cycles:p,rc1:p,branches,instructions", 3 },
        { "skl", "", "task-clock,duration_time,cs", 1 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(row->pmu);
        add_always(row->always);
        add_list(row->list);
        expect_minimum(row->list, row->runs);
    }
}

/* These lists are too long to search, so the bounds alone must prove them. */
static void bounds_know_the_kernel_rules(void **state)
{
    static const struct {
        const char *pmu, *always;
        struct {
            const char *text;
            unsigned count;
        } parts[2];
        size_t runs;
    } rows[] = {
        /* The watchdog leaves five of Zen's counters, and so two pairs. */
        { "zen4", "", { { "rc2", 120 } }, 24 },
        { "zen4", "", { { "rff03", 120 } }, 60 },
        { "zen4", "", { { "cycles:p", 101 }, { "rc2", 50 } }, 111 },
        { "skl", "cycles,task-clock", { { "branches", 120 } }, 40 },
        /* Memory events leave Haswell two of its four counters. */
        { "hsw", "", { { "r81d0", 100 }, { "branches", 100 } }, 75 },
        { "hsw", "r81d0", { { "branches", 110 } }, 110 },
        { "arm_n1", "cycles", { { "r8/long/", 120 } }, 60 },
        /* The added helper takes one of the four counters that these can use. */
        { "spr", LATENCY, { { "r124", 120 } }, 40 },
        /* A set holds 32 events. */
        { "skl", "cycles,branches", { { "cs", 120 } }, 4 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(row->pmu);
        add_always(row->always);
        t.request.effort = 1;
        for (size_t i = 0; i < ROW_COUNT(row->parts) && row->parts[i].text; i++) {
            for (unsigned n = 1; n <= row->parts[i].count; n++) {
                add_list(row->parts[i].text);
                assert_int_equal(pfmx_event_set(t.pmu, &t.events[t.request.count - 1], "period",
                                                UINT64_C(4096) * n, NULL),
                                 PFMX_OK);
            }
        }
        expect_minimum(row->parts[0].text, row->runs);
    }
}

static void only_whole_attrs_and_labels_merge(void **state)
{
    static const struct {
        const char *list;
        size_t distinct;
    } rows[] = {
        { "cycles,cpu/event=0x3c/,r3c:uW", 1 },
        { "cycles,cycles:D", 2 },
        { "cycles,cycles:uI", 2 },
        { "cycles,cycles:S", 2 },
        { "cycles,cycles/period=1000/,cycles/freq=1000/,r3c/period=1000/", 3 },
        { "cycles,cycles/config2=1/", 2 },
        { "cycles,cycles/name=a/,cycles/name=b/,cpu/event=0x3c,name='a'/", 3 },
        { "cycles,cycles/call-graph=fp/,cycles/call-graph=lbr/,cycles/call-graph=fp/", 3 },
        { "r1,task-clock,duration_time,user_time,system_time,cpu-clock,1:1", 6 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin("skl");
        add_list(row->list);
        expect_valid_plan(row->list);
        if (t.plan.distinct_count != row->distinct)
            fail_msg("%s: %zu events, want %zu", row->list, t.plan.distinct_count, row->distinct);
    }
}

/* Fields take no counter, so nothing else would bring them to the run of their slots. */
static void lone_fields_stay_with_lone_slots(void **state)
{
    size_t runs[3], position;

    (void)state;
    for (enum pfmx_rules rules = PFMX_RULES_HARDWARE; rules <= PFMX_RULES_LINUX; rules++) {
        begin("spr");
        t.options.rules = rules;
        add_list("topdown-retiring,topdown-be-bound,slots,{slots:k,branches},topdown-fe-bound:k");
        expect_minimum("fields", 2);
        for (size_t i = 0; i < ROW_COUNT(runs); i++)
            assert_int_equal(pfmx_plan_locate(&t.plan, i, &runs[i], &position), PFMX_OK);
        assert_true(runs[0] == runs[1] && runs[1] == runs[2]);
    }
}

static void what_no_group_can_run_is_refused(void **state)
{
    static const struct {
        const char *pmu, *always, *list, *words;
    } rows[] = {
        { "skl", "", "{cycles,r1,r2,r3,r4}", "turn the NMI watchdog off" },
        { "hsw", "cycles,branches", "r81d0", "an always-event is in every run" },
        { "zen4", "branches", "cycles:p", "IBS" },
        { "spr", "slots:k", "topdown-retiring", "levels" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(row->pmu);
        add_always(row->always);
        add_list(row->list);
        assert_int_not_equal(make_plan(), PFMX_OK);
        if (!strstr(t.error.error.message, row->words))
            fail_msg("\"%s\" lacks \"%s\"", t.error.error.message, row->words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_plans_equal_a_trial_of_every_order),
        cmocka_unit_test(lists_get_their_known_minimum),
        cmocka_unit_test(bounds_know_the_kernel_rules),
        cmocka_unit_test(only_whole_attrs_and_labels_merge),
        cmocka_unit_test(lone_fields_stay_with_lone_slots),
        cmocka_unit_test(what_no_group_can_run_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
