/* IBM Z, where each event is a counter. */
#include "support/expect.h"

#include <string.h>

#define LINUX OPTIONS(.rules = PFMX_RULES_LINUX)

static void an_event_is_its_counter_and_turns_its_set_on(void **state)
{
    const struct {
        const char *pmu, *event;
        unsigned counter;
        uint64_t lcctl;
        const struct pfmx_options *options;
    } rows[] = {
        { "z16", "cycles", 0, 0x20002, NULL },
        { "z16", "instructions:u:k", 1, 0x20002, NULL },
        { "z16", "L1D_DIR_WRITES:u:k:h", 4, 0x20002, NULL },
        { "z16", "cycles:u", 32, 0x40004, NULL },
        { "z16", "instructions", 33, 0x40004, OPTIONS(.levels = PFMX_LEVEL_USER) },
        { "z16", "PROBLEM_STATE_CPU_CYCLES", 32, 0x40004, NULL },
        { "z13", "r25:u", 37, 0x40004, NULL },
        { "z16", "cpum_cf::AES_FUNCTIONS", 76, 0x80008, NULL },
        { "z15", "cpum_cf/event=83/", 83, 0x80008, NULL },
        { "z16", "DFLT_CC", 265, 0x10001, NULL },
        { "z16", "MT_DIAG_CYCLES_ONE_THR_ACTIVE", 448, 0x200020, NULL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_config config = expect_config(row->pmu, row->event, row->options);
        const struct pfmx_encoding *event = &config.events[0];
        const struct pfmx_perf *perf = &event->perf;

        if (event->counter != row->counter || event->counters || config.pmc_count ||
            config.pmds[0].number != row->counter || config.enable_count != 1 ||
            config.enables[0].value != row->lcctl)
            fail_msg("%s %s has another program", row->pmu, row->event);
        if (perf->config != row->counter || perf->type != PFMX_NONE ||
            strcmp(perf->folder, "cpum_cf") != 0 || perf->exclude_user || perf->exclude_kernel ||
            perf->exclude_hv || perf->exclude_guest)
            fail_msg("%s %s has another attr", row->pmu, row->event);
    }
}

static void every_set_of_events_fits(void **state)
{
    static const char list[] = "cycles,cycles,cycles:u,AES_FUNCTIONS,DFLT_CC,r1c1";
    struct pfmx_config config = expect_config("z16", list, NULL);

    (void)state;
    assert_string_equal(config.enables[0].name, "LCCTL");
    assert_int_equal(config.enables[0].value, 0x2f002f);
    assert_string_equal(config.pmds[2].name, "PROBLEM_STATE_CPU_CYCLES");
    assert_int_equal(expect_config("z16", list, LINUX).event_count, 6);
}

static void refusals_name_their_cause(void **state)
{
    const struct refusal_row rows[] = {
        { "z16", "cycles:k", PFMX_E_MODIFIER, "every privilege level", NULL },
        { "z16", "cycles:u:h", PFMX_E_MODIFIER, "every privilege level", NULL },
        { "z16", "L1D_DIR_WRITES:u", PFMX_E_MODIFIER, "every privilege level", NULL },
        { "z16", "PROBLEM_STATE_CPU_CYCLES:u:k", PFMX_E_MODIFIER, "user level only", NULL },
        { "z16", "r21:k", PFMX_E_MODIFIER, "user level only", NULL },
        { "z16", "cycles:mh", PFMX_E_MODIFIER, "no modifier", NULL },
        { "z16", "r6", PFMX_E_EVENT, "takes no other codes", NULL },
        { "z14", "r22", PFMX_E_EVENT, "takes no other codes", NULL },
        { "z14", "r50", PFMX_E_EVENT, "takes no other codes", NULL },
        { "cpum_cf", "r81", PFMX_E_EVENT, "takes no other codes", NULL },
        { "z16", "branches", PFMX_E_EVENT, "no event", NULL },
        { "z16", "r1c0", PFMX_E_UNSUPPORTED, "only with SMT on", TARGET(.smt_off = true) },
        { "z16", "cycles/period=1000/", PFMX_E_UNSUPPORTED, "cannot sample", NULL },
        { "z16", "cycles/freq=1000/", PFMX_E_UNSUPPORTED, "cannot sample", LINUX },
        { "z16", "cycles:p", PFMX_E_UNSUPPORTED, "cannot sample", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_is_its_counter_and_turns_its_set_on),
        cmocka_unit_test(every_set_of_events_fits),
        cmocka_unit_test(refusals_name_their_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
