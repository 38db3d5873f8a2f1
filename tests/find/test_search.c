#include "support/expect.h"

#include <perfmon/pfmx_search.h>

#include <string.h>

#define ROOM 4096

static struct pfmx_hit hits[ROOM];

static size_t search(const struct pfmx_pmu *pmu, const char *words, struct pfmx_hit *out,
                     size_t capacity)
{
    size_t count;

    assert_int_equal(pfmx_search(pmu, words, out, capacity, &count, NULL), PFMX_OK);
    return count;
}

static bool is_named(const struct pfmx_hit *hit, const char *want)
{
    const unsigned mask = hit->mask;
    struct pfmx_event event;
    char name[256];

    assert_int_equal(pfmx_event_make(hit->pmu, hit->event, &mask, mask != PFMX_NO_MASK, &event),
                     PFMX_OK);
    pfmx_event_name(hit->pmu, &event, name, sizeof name);
    return strcmp(name, want) == 0;
}

static void the_usual_event_for_a_question_is_near_the_top(void **state)
{
    static const struct {
        const char *pmu, *words, *want;
        size_t within;
    } rows[] = {
        { "skl", "l2 miss", "L2_RQSTS.MISS", 1 },
        { "skl", "  MISSES, L2!", "L2_RQSTS.MISS", 1 },
        { "clx", "l2 miss", "MEM_LOAD_RETIRED.L2_MISS", 3 },
        { "zen4", "l2 miss", "l2_cache_req_stat.ic_dc_miss_in_l2", 1 },
        { "arm_n1", "l2 miss", "L2D_CACHE_REFILL", 1 },
        { "itanium2", "l2 miss", "L2_MISSES", 1 },
        { "skl", "branch mispredict", "BR_MISP_RETIRED.ALL_BRANCHES", 2 },
        { "zen4", "mispredicted branches", "ex_ret_brn_misp", 1 },
        { "arm_n1", "branch misprediction", "BR_MIS_PRED", 1 },
        { "skl", "tlb", "DTLB_LOAD_MISSES.WALK_COMPLETED", 6 },
        { "core", "tlb", "DTLB_MISSES:ANY", 3 },
        { "arm_n1", "dtlb miss", "L1D_TLB_REFILL", 1 },
        { "hsw", "llc miss", "LAST_LEVEL_CACHE_MISSES", 1 },
        { "skl", "flops", "FP_ARITH_INST_RETIRED.SCALAR_DOUBLE", 5 },
        { "zen4", "flops", "fp_ret_sse_avx_ops.all", 1 },
        { "itanium2", "flops", "FP_OPS_RETIRED", 1 },
        { "zen4", "cycles", "ls_not_halted_cyc", 1 },
        { "zen4", "instructions", "ex_ret_instr", 1 },
        { "skl", "L1D.REPLACEMENT", "L1D.REPLACEMENT", 1 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        size_t count = search(expect_pmu(row->pmu), row->words, hits, row->within), place = 0;

        while (place < count && place < row->within && !is_named(&hits[place], row->want))
            place++;
        if (place == count || place == row->within)
            fail_msg("%s \"%s\": %s is not among the first %zu", row->pmu, row->words, row->want,
                     row->within);
    }
}

static void every_word_must_be_found(void **state)
{
    (void)state;
    assert_true(search(expect_pmu("skl"), "miss", NULL, 0) >
                search(expect_pmu("skl"), "l2 miss", NULL, 0));
    assert_int_equal(search(expect_pmu("skl"), "l2 miss xyzzy", hits, ROOM), 0);
}

static void a_refused_name_is_not_found(void **state)
{
    static const char *const rows[][2] = { { "zen5", "sse_avx_ops_retired.mmx_pack" },
                                           { "arm_x4", "PMU_OVFS" } };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        for (size_t i = search(expect_pmu((*row)[0]), (*row)[1], hits, ROOM); i-- > 0;)
            assert_false(is_named(&hits[i], (*row)[1]));
    }
    assert_true(search(expect_pmu("zen5"), "sse_avx_ops_retired.mmx_add", hits, ROOM) > 0);
}

static void a_small_buffer_gets_the_start_of_the_whole_list(void **state)
{
    struct pfmx_hit first[37];
    size_t count = search(NULL, "itlb", hits, ROOM), sum = 0;

    (void)state;
    assert_in_range(count, ROW_COUNT(first) + 1, ROOM);
    assert_int_equal(search(NULL, "itlb", first, ROW_COUNT(first)), count);
    for (size_t i = 0; i < ROW_COUNT(first); i++)
        assert_true(first[i].pmu == hits[i].pmu && first[i].event == hits[i].event &&
                    first[i].mask == hits[i].mask);
    for (size_t i = 1; i < count; i++)
        assert_true(hits[i - 1].score >= hits[i].score);
    for (size_t i = 0; pfmx_pmu_at(i); i++)
        sum += search(pfmx_pmu_at(i), "itlb", NULL, 0);
    assert_int_equal(sum, count);
}

static void bad_searches_are_refused(void **state)
{
    char words[PFMX_MAX_TEXT + 2] = "";
    struct pfmx_error error;
    size_t count = 99;

    (void)state;
    memset(words, 'a', sizeof words - 1);
    assert_int_equal(pfmx_search(NULL, words, hits, 1, &count, &error), PFMX_E_LIMIT);
    assert_int_equal(
        pfmx_search(NULL, "a b c d e f g h i j k l m n o p q", hits, 1, &count, &error),
        PFMX_E_LIMIT);
    assert_int_equal(pfmx_search(NULL, " _. ", hits, 1, &count, &error), PFMX_E_SYNTAX);
    assert_int_equal(pfmx_search(NULL, NULL, hits, 1, &count, &error), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_search(NULL, "tlb", NULL, 1, &count, &error), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_search(NULL, "tlb", hits, 1, NULL, &error), PFMX_E_ARGUMENT);
    assert_int_equal(count, 99);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_event_for_a_question_is_near_the_top),
        cmocka_unit_test(every_word_must_be_found),
        cmocka_unit_test(a_refused_name_is_not_found),
        cmocka_unit_test(a_small_buffer_gets_the_start_of_the_whole_list),
        cmocka_unit_test(bad_searches_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
