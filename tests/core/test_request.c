/* Event lists with groups, and their routing over a hybrid's core types. */
#include "support/expect.h"

#include <perfmon/pfmx_request.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define P_ONLY  "L2_RQSTS.MISS"
#define E_ONLY  "TOPDOWN_FE_BOUND.ITLB"
#define LATENCY "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4"

/* How many of Alder Lake's PMUs a request has. */
enum {
    P_CORE = 1,
    HYBRID = 2
};

static struct {
    struct pfmx_part parts[HYBRID];
    char *workspace;
    struct pfmx_request request;
    struct pfmx_request_error error;
} t;

/* The workspace is misaligned and no larger than asked, for the sanitizers to watch. */
static enum pfmx_status start_in(size_t part_count, size_t size)
{
    t.parts[0] = (struct pfmx_part){ .pmu = expect_pmu("adl_glc") };
    t.parts[1] = (struct pfmx_part){ .pmu = expect_pmu("adl_grt") };
    free(t.workspace);
    t.workspace = malloc(size + 1);
    return pfmx_request_init(&t.request, t.parts, part_count, t.workspace + 1, size);
}

static int free_workspace(void **state)
{
    (void)state;
    free(t.workspace);
    return 0;
}

static void start(size_t part_count, size_t event_count)
{
    assert_int_equal(start_in(part_count, pfmx_request_workspace_size(part_count, event_count)),
                     PFMX_OK);
}

static void expect_parsed(size_t part_count, const char *list)
{
    start(part_count, pfmx_list_count(list));
    if (pfmx_request_parse(&t.request, list, &t.error))
        fail_msg("%.80s: %s", list, t.error.error.message);
}

static void expect_encoded(size_t part_count, const char *list)
{
    expect_parsed(part_count, list);
    if (pfmx_request_encode(&t.request, &t.error))
        fail_msg("%s: %s", list, t.error.error.message);
}

static void lists_are_counted_without_being_read(void **state)
{
    static const struct {
        const char *list;
        size_t count;
    } rows[] = {
        { NULL, 0 },
        { "", 0 },
        { "  ", 0 },
        { "a", 1 },
        { "a,,b", 3 },
        { "{a,b}:u,c", 3 },
        { "cpu/event=1,umask=2/,b", 2 },
        { "{a},{b}", 2 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (pfmx_list_count(row->list) != row->count)
            fail_msg("%s: %zu", row->list, pfmx_list_count(row->list));
    }
}

/* `want` has, for each member: P or E for its core type, its group, and its text. */
static void events_go_to_their_groups_and_core_types(void **state)
{
    static const struct {
        size_t part_count;
        const char *list, *want;
    } rows[] = {
        { P_CORE, " ", "" },
        { P_CORE, " cycles , r3c:k ", "P0 cycles|P0 r3c:k|" },
        { P_CORE, "{cycles,branches}:k,r3c,{rc0}", "P1 cycles|P1 branches|P0 r3c|P2 rc0|" },
        { P_CORE, "label{ cycles , branches } , r3c", "P1 cycles|P1 branches|P0 r3c|" },
        { P_CORE, "{cpu/event=0x3c,umask=0/,rc0}", "P1 cpu/event=0x3c,umask=0/|P1 rc0|" },
        { P_CORE, "{UNHALTED_CORE_CYCLES}", "P1 UNHALTED_CORE_CYCLES|" },
        { HYBRID, "cycles,branches", "P0 cycles|E0 cycles|P0 branches|E0 branches|" },
        { HYBRID, E_ONLY "," P_ONLY, "E0 " E_ONLY "|P0 " P_ONLY "|" },
        { HYBRID, "cpu_atom/cycles/,cpu_core/event=0x3c/",
          "E0 cpu_atom/cycles/|P0 cpu_core/event=0x3c/|" },
        { HYBRID, "adl_grt::r3c,adl_glc::cycles", "E0 adl_grt::r3c|P0 adl_glc::cycles|" },
        { HYBRID, "task-clock,adl_grt::cs", "P0 task-clock|E0 adl_grt::cs|" },
        { HYBRID, "{cycles,branches}", "P1 cycles|P1 branches|E2 cycles|E2 branches|" },
        { HYBRID, "{" E_ONLY ",cycles}", "P1 cycles|E2 " E_ONLY "|E2 cycles|" },
        { HYBRID, "{" E_ONLY "},{" P_ONLY "}", "E1 " E_ONLY "|P2 " P_ONLY "|" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        char got[256] = "", *end = got;

        expect_parsed(row->part_count, row->list);
        for (size_t i = 0; i < t.request.count; i++) {
            const struct pfmx_member *m = &t.request.members[i];

            end += sprintf(end, "%c%u %.*s|", "PE"[m->part], m -> group, (int)m -> typed.length,
                           row->list + m->typed.offset);
        }
        if (strcmp(got, row->want) != 0)
            fail_msg("%s:\n got %s\nwant %s", row->list, got, row->want);
    }
}

static void a_groups_letters_join_each_members_own(void **state)
{
    (void)state;
    expect_encoded(P_CORE, "{cycles:k,branches}:u,{MEM_INST_RETIRED.ALL_LOADS:p,instructions}:pG");

    const struct pfmx_member *m = t.request.members;

    assert_true(!m[0].encoding.perf.exclude_user && !m[0].encoding.perf.exclude_kernel);
    assert_true(!m[1].encoding.perf.exclude_user && m[1].encoding.perf.exclude_kernel);
    assert_int_equal(m[2].encoding.perf.precise_ip, 2);
    assert_int_equal(m[3].encoding.perf.precise_ip, 1);
    assert_true(m[3].encoding.perf.exclude_host && !m[1].encoding.perf.exclude_host);
}

static void a_refused_list_says_where(void **state)
{
    static const struct {
        size_t part_count;
        const char *list;
        enum pfmx_status status;
        size_t offset, length;
        const char *words;
    } rows[] = {
        { P_CORE, "r3c,{rc0,rc4", PFMX_E_SYNTAX, 4, 1, "has no \"}\"" },
        { P_CORE, "r3c,rc0}", PFMX_E_SYNTAX, 7, 1, "closes no group" },
        { P_CORE, "{r3c}}", PFMX_E_SYNTAX, 5, 1, "closes no group" },
        { P_CORE, "{r3c,{rc0}}", PFMX_E_SYNTAX, 5, 1, "cannot hold another" },
        { P_CORE, "{r3c}rc0", PFMX_E_SYNTAX, 5, 1, "unexpected" },
        { P_CORE, "{r3c}:", PFMX_E_SYNTAX, 5, 1, "unexpected" },
        { P_CORE, "{r3c}:cmask", PFMX_E_SYNTAX, 6, 5, "only perf's letters" },
        { P_CORE, "{cycles:pp}:pp", PFMX_E_RANGE, 12, 2, "0 to 3" },
        { P_CORE, "r3c,{}", PFMX_E_SYNTAX, 5, 0, "name is missing" },
        { P_CORE, "r3c,,rc0", PFMX_E_SYNTAX, 4, 0, "name is missing" },
        { P_CORE, "r3c,", PFMX_E_SYNTAX, 4, 0, "name is missing" },
        { P_CORE, "r3c,{rc0,NOTHING}", PFMX_E_EVENT, 9, 7, "adl_glc has no event" },
        { P_CORE, "r3c,cpu_atom/cycles/", PFMX_E_PMU, 4, 8, "does not name" },
        { HYBRID, "cycles,NOTHING", PFMX_E_EVENT, 7, 7, "no event" },
        { HYBRID, "cycles,r3c", PFMX_E_PMU, 7, 3, "each core type" },
        { HYBRID, "cpu/event=0x3c/", PFMX_E_PMU, 0, 15, "each core type" },
        { HYBRID, "cpu/cycles/", PFMX_E_PMU, 0, 11, "each core type" },
        { HYBRID, "skl::cycles", PFMX_E_PMU, 0, 3, "does not name" },
        { HYBRID, "adl_grt::" P_ONLY, PFMX_E_EVENT, 9, 8, "adl_grt has no event" },
        { HYBRID, "TOPDOWN_FE_BOUND:NOTHING", PFMX_E_MASK, 17, 7, "neither a mask" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_error *error = &t.error.error;

        start(row->part_count, pfmx_list_count(row->list));

        enum pfmx_status status = pfmx_request_parse(&t.request, row->list, &t.error);

        if (status != row->status || error->status != status || error->offset != row->offset ||
            error->length != row->length || !strstr(error->message, row->words))
            fail_msg("%s: %s at %zu+%zu: %s", row->list, pfmx_status_name(status), error->offset,
                     error->length, error->message);
        assert_int_equal(t.request.count, 0);
        assert_int_equal(error->culprits, 0);
        assert_int_equal(pfmx_request_parse(&t.request, row->list, NULL), status);
    }
}

static void each_core_type_is_assigned_apart(void **state)
{
    (void)state;
    expect_encoded(HYBRID, P_ONLY ",branches");
    assert_int_equal(t.request.configs[0].event_count, 2);
    assert_int_equal(t.request.configs[1].event_count, 1);
    assert_int_equal(t.request.members[1].encoding.counter, 1);
    assert_int_equal(t.request.members[2].encoding.counter, 0);
    assert_int_equal(t.request.members[2].encoding.perf.config, 0xc4);
    assert_string_equal(t.request.members[1].encoding.perf.folder, "cpu_core");
    assert_string_equal(t.request.members[2].encoding.perf.folder, "cpu_atom");

    expect_encoded(HYBRID, E_ONLY);
    assert_int_equal(t.request.configs[0].pmc_count, 0);
    assert_int_equal(t.request.configs[1].event_count, 1);
}

static void each_part_has_its_own_options(void **state)
{
    (void)state;
    expect_parsed(HYBRID, "branches");
    t.parts[1].options = OPTIONS(.levels = PFMX_LEVEL_KERNEL, .target.reserved = 1);
    assert_int_equal(pfmx_request_encode(&t.request, NULL), PFMX_OK);
    assert_true(!t.request.members[0].encoding.perf.exclude_user);
    assert_true(t.request.members[1].encoding.perf.exclude_user);
    assert_int_equal(t.request.members[1].encoding.counter, 1);

    t.parts[1].options = OPTIONS(.reserved_words[0] = 1);
    assert_int_equal(pfmx_request_parse(&t.request, "branches", &t.error), PFMX_E_ARGUMENT);
    assert_ptr_equal(t.error.pmu, t.parts[1].pmu);
    assert_int_equal(t.error.culprit_count, 0);
}

/* Golden Cove has eight general counters, and Gracemont six. */
static void a_conflict_names_its_pmu_and_its_events(void **state)
{
    (void)state;
    expect_parsed(HYBRID, P_ONLY ",branches:c=1,branches:c=2,branches:c=3,branches:c=4,"
                                 "branches:c=5,branches:c=6,branches:c=7");
    assert_int_equal(pfmx_request_encode(&t.request, NULL), PFMX_E_NO_ASSIGNMENT);
    assert_int_equal(pfmx_request_encode(&t.request, &t.error), PFMX_E_NO_ASSIGNMENT);
    assert_ptr_equal(t.error.pmu, t.parts[1].pmu);
    assert_int_equal(t.request.count, 15);
    assert_int_equal(t.error.error.culprits, 0);
    assert_int_equal(t.error.culprit_count, 7);
    for (size_t i = 0; i < t.error.culprit_count; i++) {
        assert_int_equal(t.error.culprits[i].offset, sizeof P_ONLY + i * sizeof "branches:c=1");
        assert_int_equal(t.error.culprits[i].length, strlen("branches:c=1"));
    }
}

static void load_latency_brings_its_helper_once(void **state)
{
    (void)state;
    expect_parsed(HYBRID, LATENCY ":k");
    for (unsigned round = 0; round < 2; round++) {
        const struct pfmx_member *helper = &t.request.members[1];

        assert_int_equal(pfmx_request_encode(&t.request, NULL), PFMX_OK);
        assert_int_equal(t.request.count, 2);
        assert_false(t.request.members[0].encoding.added);
        assert_true(helper->encoding.added && t.request.configs[0].events[1].added);
        assert_int_equal(helper->encoding.perf.config, 0x8203);
        assert_true(helper->encoding.perf.exclude_user && !helper->encoding.perf.exclude_kernel);
        assert_int_equal(helper->part, 0);
        assert_int_equal(helper->typed.length, 0);
    }
    expect_encoded(P_CORE, "r8203," LATENCY);
    assert_int_equal(t.request.count, 2);
    assert_false(t.request.members[0].encoding.added);
}

static void members_can_be_added_without_text(void **state)
{
    struct pfmx_member member = { .event = expect_event(expect_pmu("adl_grt"), "branches"),
                                  .part = 1 };

    (void)state;
    start(HYBRID, 1);
    assert_int_equal(pfmx_request_encode(&t.request, NULL), PFMX_E_SYNTAX);
    assert_int_equal(pfmx_request_add(&t.request, &member), PFMX_OK);
    assert_int_equal(pfmx_request_encode(&t.request, NULL), PFMX_OK);
    assert_int_equal(t.request.members[0].encoding.perf.config, 0xc4);
    mark_untouched(&member.event, sizeof member.event);
    assert_int_equal(pfmx_request_add(&t.request, &member), PFMX_OK);
    assert_int_equal(pfmx_request_encode(&t.request, &t.error), PFMX_E_ARGUMENT);
    assert_non_null(strstr(t.error.error.message, "not a parsed event"));
}

static void a_small_workspace_is_refused_and_never_overrun(void **state)
{
    size_t empty = pfmx_request_workspace_size(HYBRID, 0);

    (void)state;
    assert_int_equal(start_in(HYBRID, empty - 1), PFMX_E_LIMIT);
    assert_int_equal(start_in(HYBRID, empty + sizeof(struct pfmx_member)), PFMX_OK);
    assert_int_equal(pfmx_request_parse(&t.request, "cycles", &t.error), PFMX_E_LIMIT);
    assert_non_null(strstr(t.error.error.message, "workspace"));
    assert_int_equal(t.request.count, 0);
    assert_int_equal(pfmx_request_parse(&t.request, LATENCY, NULL), PFMX_OK);
    assert_int_equal(pfmx_request_add(&t.request, t.request.members), PFMX_E_LIMIT);
    assert_int_equal(pfmx_request_encode(&t.request, &t.error), PFMX_E_LIMIT);
    assert_int_equal(t.request.count, 1);
}

static void the_limits_hold_exactly(void **state)
{
    static char text[4 * (PFMX_MAX_REQUEST_EVENTS + 1)];

    (void)state;
    assert_int_not_equal(pfmx_request_workspace_size(PFMX_MAX_REQUEST_PMUS, 1), 0);
    assert_int_equal(pfmx_request_workspace_size(PFMX_MAX_REQUEST_PMUS + 1, 1), 0);
    assert_int_equal(pfmx_request_workspace_size(1, PFMX_MAX_REQUEST_EVENTS + 1), 0);

    for (size_t i = 0; i < sizeof text - 1; i++)
        text[i] = "r3c,"[i % 4];
    expect_parsed(P_CORE, text + 4);
    assert_int_equal(t.request.count, PFMX_MAX_REQUEST_EVENTS);
    assert_int_equal(pfmx_request_encode(&t.request, &t.error), PFMX_E_NO_ASSIGNMENT);
    assert_int_equal(pfmx_request_parse(&t.request, text, NULL), PFMX_E_LIMIT);

    snprintf(text, sizeof text, "rc0,%*s", PFMX_MAX_TEXT, "r3c");
    expect_parsed(P_CORE, text);
    snprintf(text, sizeof text, "rc0,%*s", PFMX_MAX_TEXT + 1, "r3c");
    assert_int_equal(pfmx_request_parse(&t.request, text, &t.error), PFMX_E_LIMIT);
    assert_non_null(strstr(t.error.error.message, "4096 bytes"));
}

static void bad_arguments_are_refused(void **state)
{
    const struct pfmx_part no_pmu = { 0 }, reserved = { expect_pmu("skl"), .reserved_words[3] = 1 };
    size_t size = pfmx_request_workspace_size(P_CORE, 1);

    (void)state;
    start(P_CORE, 1);

    const enum pfmx_status statuses[] = {
        pfmx_request_init(NULL, t.parts, 1, t.workspace, size),
        pfmx_request_init(&t.request, NULL, 1, t.workspace, size),
        pfmx_request_init(&t.request, t.parts, 0, t.workspace, size),
        pfmx_request_init(&t.request, t.parts, 1, NULL, size),
        pfmx_request_init(&t.request, &no_pmu, 1, t.workspace, size),
        pfmx_request_init(&t.request, &reserved, 1, t.workspace, size),
        pfmx_request_parse(NULL, "cycles", &t.error),
        pfmx_request_parse(&t.request, NULL, &t.error),
        pfmx_request_add(NULL, &(struct pfmx_member){ 0 }),
        pfmx_request_add(&t.request, NULL),
        pfmx_request_add(&t.request, &(struct pfmx_member){ .part = 1 }),
        pfmx_request_add(&t.request, &(struct pfmx_member){ .reserved_words[15] = 1 }),
        pfmx_request_encode(NULL, &t.error),
    };

    FOR_EACH_ROW(status, statuses) {
        if (*status != PFMX_E_ARGUMENT)
            fail_msg("call %td: %s", status - statuses, pfmx_status_name(*status));
    }
    assert_int_equal(t.request.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_counted_without_being_read),
        cmocka_unit_test(events_go_to_their_groups_and_core_types),
        cmocka_unit_test(a_groups_letters_join_each_members_own),
        cmocka_unit_test(a_refused_list_says_where),
        cmocka_unit_test(each_core_type_is_assigned_apart),
        cmocka_unit_test(each_part_has_its_own_options),
        cmocka_unit_test(a_conflict_names_its_pmu_and_its_events),
        cmocka_unit_test(load_latency_brings_its_helper_once),
        cmocka_unit_test(members_can_be_added_without_text),
        cmocka_unit_test(a_small_workspace_is_refused_and_never_overrun),
        cmocka_unit_test(the_limits_hold_exactly),
        cmocka_unit_test(bad_arguments_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, free_workspace);
}
