/* Plans for units outside the cores: against brute force, and on lists whose minimum is known. */
#include "plan/fixture.h"
#include "plan/partition.h"
#include "support/expect.h"
#include "support/seeded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ITEMS 8 /* events and groups that brute force can take */
#define POOL_SIZE  12
#define TEXT_SIZE  256

#define DRD "UNC_CHA_TOR_INSERTS.IA_MISS_DRD"
#define RFO "UNC_CHA_TOR_INSERTS.IA_MISS_RFO"

static struct pfmx_encoding encoding_of(const struct pfmx_event *event)
{
    struct pfmx_encoding encoding;

    assert_int_equal(pfmx_event_resolve(t.pmu, event, NULL, &encoding, NULL), PFMX_OK);
    return encoding;
}

static uint32_t box_of(const struct pfmx_event *event)
{
    struct pfmx_encoding encoding = encoding_of(event);

    return encoding.has_box ? encoding.box : PFMX_NONE;
}

static bool counts_alike(const struct pfmx_event *a, const struct pfmx_event *b)
{
    struct pfmx_encoding x = encoding_of(a), y = encoding_of(b);

    return x.perf.config == y.perf.config && x.perf.config1 == y.perf.config1 &&
           box_of(a) == box_of(b);
}

static bool encodes(const struct pfmx_event *events, size_t count,
                    const struct pfmx_options *options)
{
    struct pfmx_config config;

    return !pfmx_encode_events(t.pmu, events, count, options, &config, NULL);
}

/* A run is a set of the hardware's, and under Linux's rules a group for each box. */
static bool fits(const struct pfmx_event *events, size_t count)
{
    bool all = encodes(events, count, NULL);

    for (size_t i = 0; all && t.options.rules == PFMX_RULES_LINUX && i < count; i++) {
        struct pfmx_event group[PFMX_MAX_EVENTS];
        size_t size = 0;

        for (size_t j = 0; j < count; j++)
            if (box_of(&events[j]) == box_of(&events[i]))
                group[size++] = events[j];
        all = encodes(group, size, &t.options);
    }
    return all;
}

static void expect_valid_plan(void)
{
    struct pfmx_run run;
    size_t number, position, before = 0;

    if (make_plan())
        fail_msg("%s: %s", t.info.name, t.error.error.message);
    for (number = 0; !pfmx_plan_run(&t.plan, number, &run); number++)
        if (!fits(run.events, run.count))
            fail_msg("%s: run %zu does not fit", t.info.name, number);
    for (size_t i = 0; i < t.request.count; i++, before = number) {
        assert_int_equal(pfmx_plan_locate(&t.plan, i, &number, &position), PFMX_OK);
        assert_int_equal(pfmx_plan_run(&t.plan, number, &run), PFMX_OK);
        if (position >= run.count || !counts_alike(&run.events[position], &t.events[i]))
            fail_msg("%s: event %zu is not in run %zu", t.info.name, i, number);
        if (i > 0 && t.groups[i] && t.groups[i] == t.groups[i - 1] && before != number)
            fail_msg("%s: the group of event %zu is split", t.info.name, i);
    }
    assert_in_range(t.plan.lower_bound, 1, t.plan.run_count);
}

static void expect_minimum(size_t runs)
{
    expect_valid_plan();
    if (t.plan.run_count != runs || t.plan.lower_bound != runs || !t.plan.minimal)
        fail_msg("%s, %zu events: %zu runs with a bound of %zu, want %zu", t.info.name,
                 t.request.count, t.plan.run_count, t.plan.lower_bound, runs);
}

static void add_table(void)
{
    struct pfmx_entry entry;

    for (uint16_t i = 0; !pfmx_entry_at(t.pmu, NULL, i, PFMX_NO_MASK, &entry); i++) {
        for (unsigned mask = 0; mask < entry.mask_count + !entry.mask_count; mask++) {
            struct pfmx_event event = expect_made(t.pmu, i, entry.mask_count ? mask : PFMX_NO_MASK);

            if (encodes(&event, 1, &t.options))
                add(event, 0);
        }
    }
}

static void whole_tables_are_planned_minimally(void **state)
{
    unsigned planned = 0;

    (void)state;
    for (size_t core = 0; pfmx_pmu_at(core); core++) {
        for (size_t i = 0; pfmx_unit_at(pfmx_pmu_at(core), i / 2); i++) {
            begin(pfmx_unit_at(pfmx_pmu_at(core), i / 2),
                  i % 2 ? PFMX_RULES_LINUX : PFMX_RULES_HARDWARE);
            add_table();
            if (t.request.count == 0)
                continue;
            expect_valid_plan();
            if (!t.plan.minimal)
                fail_msg("%s: %zu runs, bound %zu", t.info.name, t.plan.run_count,
                         t.plan.lower_bound);
            planned++;
        }
    }
    assert_true(planned > 0);
}

/* Events that differ in their counters and in the filters they use. %u is drawn from 1 to 3. */
static const struct sample_row {
    const char *unit, *texts[8];
} samples[] = {
    { "skx_unc_cha",
      { DRD ":t=%u", RFO, "UNC_CHA_TOR_OCCUPANCY.IA_MISS_DRD:t=%u", DRD ":filter_tid=%u",
        "UNC_CHA_LLC_LOOKUP.DATA_READ:filter_state=%u", "UNC_CHA_CLOCKTICKS:t=%u",
        "UNC_CHA_CLOCKTICKS:filter_tid=%u", "UNC_CHA_RxC_OCCUPANCY.IRQ:t=%u" } },
    { "hsw_ep_unc_cbo",
      { "UNC_C_TOR_INSERTS.OPCODE:filter_opc=%u", "UNC_C_TOR_OCCUPANCY.OPCODE:filter_opc=%u",
        "UNC_C_TOR_INSERTS.NID_OPCODE:filter_opc=1:filter_nid=%u",
        "UNC_C_TOR_INSERTS.NID_ALL:filter_nid=%u", "UNC_C_LLC_LOOKUP.ANY:filter_state=%u",
        "UNC_C_CLOCKTICKS:t=%u", "UNC_C_CLOCKTICKS:filter_tid=%u" } },
    { "snb_ep_unc_pcu",
      { "UNC_P_FREQ_BAND0_CYCLES:filter_band0=%u", "UNC_P_FREQ_BAND1_CYCLES:filter_band1=%u",
        "UNC_P_FREQ_BAND2_CYCLES:filter_band2=%u", "UNC_P_CLOCKTICKS:t=%u" } },
    { "spr_unc_iio",
      { "UNC_IIO_DATA_REQ_OF_CPU.MEM_READ.PART0:t=%u",
        "UNC_IIO_DATA_REQ_BY_CPU.MEM_READ.PART0:t=%u", "UNC_IIO_CLOCKTICKS:t=%u" } },
    { "skx_unc_imc", { "UNC_M_CAS_COUNT.RD:t=%u", "UNC_M_CAS_COUNT.WR:t=%u", "rff" } },
    { "skx_unc_iio_free_running", { "r3%uff", "r2%uff", "r10ff" } },
};

struct pool {
    struct pfmx_event of[POOL_SIZE];
    unsigned count;
};

static struct pfmx_event event_in_box(const char *text, uint32_t box)
{
    char whole[2 * TEXT_SIZE];

    snprintf(whole, sizeof whole, "%s%u::%s", t.info.name, (unsigned)box, text);
    return expect_event(t.pmu, box == PFMX_NONE ? text : whole);
}

/* Events for every box, for two single boxes, or of both kinds. */
static struct pool draw_pool(uint64_t *seed, const struct sample_row *row)
{
    unsigned kinds = t.info.boxes == 1 ? 0 : random_below(seed, 3);
    struct pool pool = { .count = 0 };

    for (unsigned tries = 0; tries < 6 * POOL_SIZE && pool.count < POOL_SIZE; tries++) {
        const char *pattern = row->texts[random_below(seed, 8)], *hole;
        bool named = kinds == 1 || (kinds == 2 && one_in(seed, 2));
        char text[TEXT_SIZE];
        unsigned known = 0;

        if (!pattern)
            continue;
        snprintf(text, sizeof text, "%s", pattern);
        if ((hole = strstr(pattern, "%u")))
            snprintf(text, sizeof text, "%.*s%u%s", (int)(hole - pattern), pattern,
                     1 + random_below(seed, 3), hole + 2);
        pool.of[pool.count] = event_in_box(text, named ? random_below(seed, 2) : PFMX_NONE);
        while (!counts_alike(&pool.of[known], &pool.of[pool.count]))
            known++;
        pool.count += known == pool.count;
    }
    assert_true(pool.count > 0);
    return pool;
}

/* Returns how many events the set has. */
static size_t list_set(const struct pool *pool, unsigned set, struct pfmx_event *events)
{
    size_t count = 0;

    for (unsigned i = 0; i < pool->count; i++)
        if (set >> i & 1)
            events[count++] = pool->of[i];
    return count;
}

static bool set_fits(const struct pool *pool, unsigned set)
{
    struct pfmx_event events[POOL_SIZE];

    return fits(events, list_set(pool, set, events));
}

/* Add a group that can run beside the always-events, and return it as a set; or else 0. */
static unsigned add_drawn(uint64_t *seed, const struct pool *pool, unsigned always, unsigned size,
                          uint32_t group)
{
    struct pfmx_event events[POOL_SIZE];
    unsigned set = 0;

    while (size-- > 0)
        set |= 1u << random_below(seed, pool->count);

    size_t count = list_set(pool, set, events);

    if (!set || !encodes(events, count, &t.options) || !set_fits(pool, always | set))
        return 0;
    for (size_t i = 0; i < count; i++)
        add(events[i], group);
    return set;
}

/* Returns the fewest runs; 0 if nothing could be drawn. */
static size_t try_small_request(uint64_t *seed, const struct sample_row *row)
{
    struct pool pool = draw_pool(seed, row);
    unsigned items[MOST_ITEMS], count = 0, most = one_in(seed, 2) ? 3 : 1;
    unsigned always = add_drawn(seed, &pool, 0, one_in(seed, 2) * random_below(seed, 3), 0);

    t.request.always_count = t.request.count;
    for (unsigned tries = 0; tries < 3 * MOST_ITEMS && count < MOST_ITEMS; tries++) {
        items[count] = add_drawn(seed, &pool, always, 1 + random_below(seed, most), count + 1);
        count += items[count] != 0;
    }
    if (count == 0)
        return 0;

    size_t fewest = fewest_runs(&pool, set_fits, always, items, count);

    expect_minimum(fewest);
    t.request.effort = 1;
    expect_valid_plan();
    assert_in_range(fewest, t.plan.lower_bound, t.plan.run_count);
    return fewest;
}

static void small_plans_equal_brute_force(void **state)
{
    const char *more = getenv("PLAN_ROUNDS");
    unsigned rounds = more ? (unsigned)strtoul(more, NULL, 10) : 200;
    uint64_t seed = 15;

    (void)state;
    FOR_EACH_ROW(row, samples) {
        size_t longest = 0;

        for (unsigned round = 0; round < rounds; round++) {
            begin(expect_pmu(row->unit), round % 2 ? PFMX_RULES_LINUX : PFMX_RULES_HARDWARE);

            size_t runs = try_small_request(&seed, row);

            longest = runs > longest ? runs : longest;
        }
        assert_int_equal(longest > 1, t.info.kind == PFMX_PMU_UNCORE);
    }
}

static void add_with(const char *text, uint32_t box, const char *modifier, unsigned value)
{
    struct pfmx_event event = event_in_box(text, box);

    assert_int_equal(pfmx_event_set(t.pmu, &event, modifier, value, NULL), PFMX_OK);
    add(event, 0);
}

/* These lists are too long for the search to prove anything. A box has four counters. */
static void bounds_know_filters_and_boxes(void **state)
{
    (void)state;
    begin(expect_pmu("skx_unc_cha"), PFMX_RULES_HARDWARE);
    /* Each of 60 threads has five events. */
    for (unsigned i = 0; i < 300; i++) {
        add_with("UNC_CHA_CLOCKTICKS", PFMX_NONE, "filter_tid", i / 5);
        assert_int_equal(pfmx_event_set(t.pmu, &t.events[i], "t", i % 5, NULL), PFMX_OK);
    }
    expect_minimum(120);
    /* Two single boxes count side by side, in runs of their own. */
    for (unsigned i = 0; i < 80; i++)
        add_with("UNC_CHA_CLOCKTICKS", i % 2, "t", i / 2);
    expect_minimum(120 + 10);

    /* Each of the 28 boxes is full, but a set holds only 32 events. */
    begin(t.pmu, PFMX_RULES_LINUX);
    for (unsigned i = 0; i < 4 * 28; i++)
        add_with("UNC_CHA_CLOCKTICKS", i / 4, "t", i % 4);
    expect_minimum(4);

    /* Six boxes of 17 free-running counters. */
    begin(expect_pmu("skx_unc_iio_free_running"), PFMX_RULES_HARDWARE);
    for (unsigned box = 0; box < 6; box++) {
        for (unsigned i = 0; i < 17; i++) {
            char text[16];

            snprintf(text, sizeof text, "r%xff", i == 0 ? 0x10 : i <= 8 ? 0x1f + i : 0x27 + i);
            add(event_in_box(text, box), 0);
        }
    }
    expect_minimum(4);
}

static void repeats_merge_only_in_one_box_with_one_filter(void **state)
{
    static const struct {
        const char *first, *second;
        size_t distinct, runs;
    } rows[] = {
        { DRD, "uncore_cha/event=0x35,umask=0x21,config1=0x4043300000000/", 1, 1 },
        { DRD, RFO, 2, 2 },
        { "skx_unc_cha1::" DRD, "uncore_cha_1/config=0x2135,config1=0x4043300000000/", 1, 1 },
        { "skx_unc_cha1::" DRD, "skx_unc_cha2::" DRD, 2, 1 },
        { "skx_unc_cha1::" DRD, "skx_unc_cha2::" RFO, 2, 1 },
        { "skx_unc_cha0::" DRD, DRD, 2, 2 },
        { DRD ":filter_tid=0", DRD, 2, 1 },
        { DRD, "UNC_CHA_LLC_LOOKUP.DATA_READ:filter_state=1", 2, 1 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        begin(expect_pmu("skx_unc_cha"), PFMX_RULES_HARDWARE);
        add(expect_event(t.pmu, row->first), 0);
        add(expect_event(t.pmu, row->second), 0);
        expect_minimum(row->runs);
        if (t.plan.distinct_count != row->distinct)
            fail_msg("%s, %s: %zu events", row->first, row->second, t.plan.distinct_count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_tables_are_planned_minimally),
        cmocka_unit_test(small_plans_equal_brute_force),
        cmocka_unit_test(bounds_know_filters_and_boxes),
        cmocka_unit_test(repeats_merge_only_in_one_box_with_one_filter),
    };

    /* A build may leave the units out. */
    if (!pfmx_pmu_find("skx_unc_cha"))
        return 0;
    return cmocka_run_group_tests(tests, NULL, free_workspace);
}
