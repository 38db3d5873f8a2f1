/* RISC-V. PMC n is mhpmevent n, and PMCs 32 to 34 are Andes' masks. */
#include "support/expect.h"

#include <string.h>

#define GAINS TARGET(.gains = PFMX_LACKS_SSCOFPMF)
#define LACKS TARGET(.lacks = PFMX_LACKS_SSCOFPMF)
#define LINUX OPTIONS(.rules = PFMX_RULES_LINUX)

static void filter_bits_stop_a_counter(void **state)
{
    const struct program_row rows[] = {
        { "p650", "ICACHE_MISS", "3=6000000000000102 | 3", NULL },
        { "p650", "ICACHE_MISS:k", "3=5000000000000102 | 3", NULL },
        { "p650", "ICACHE_MISS:h", "3=3000000000000102 | 3", NULL },
        { "p650", "ICACHE_MISS:u:k:h", "3=102 | 3", NULL },
        { "p650", "ICACHE_MISS:u:k:mh", "3=4c00000000000102 | 3", NULL },
        { "p650", "ICACHE_MISS:u:k:mg", "3=7000000000000102 | 3", NULL },
        { "ax45", "cycles:k,instructions,r30:h", "3=30 32=5 33=c 34=9 | 0 2 3", NULL },
        { "ax45", "cycles:u:k:h", "32=0 33=0 34=0 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void sscofpmf_leaves_the_fixed_counters_unfiltered(void **state)
{
    const struct program_row rows[] = {
        { "p650", "cycles,instructions", "3=6000000000000165 4=6000000000000265 | 3 4", NULL },
        { "p650", "cycles:u:k", "3=4000000000000165 | 3", NULL },
        { "p650", "cycles:u:k:h,r265:u:k:h", "| 0 2", NULL },
        { "p650", "cycles:u:k:h:mh", "3=c00000000000165 | 3", NULL },
        { "riscv_qemu", "cycles:u:k:h,cycles:u:k:h", "3=1 | 0 3", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void the_target_says_whether_there_is_a_filter(void **state)
{
    const struct program_row programs[] = {
        { "c910", "L1_ICACHE_MISS", "3=2 | 3", NULL },
        { "c910", "L1_ICACHE_MISS:u:k", "3=2 | 3", NULL },
        { "c910", "L1_ICACHE_MISS", "3=6000000000000002 | 3", GAINS },
        { "c910", "cycles", "| 0", GAINS },
        { "p650", "ICACHE_MISS,cycles:u:k", "3=102 | 3 0", LACKS },
    };
    const struct refusal_row refusals[] = {
        { "c910", "L1_ICACHE_MISS:u", PFMX_E_MODIFIER, "every privilege level", NULL },
        { "c910", "L1_ICACHE_MISS:u:k:mh", PFMX_E_MODIFIER, "hosts and guests", NULL },
        { "c910", "L1_ICACHE_MISS", PFMX_E_MODIFIER, "every privilege level",
          OPTIONS(.levels = PFMX_LEVEL_USER) },
        { "c910", "cycles:u", PFMX_E_MODIFIER, "every privilege level", GAINS },
        { "p650", "ICACHE_MISS:u", PFMX_E_MODIFIER, "every privilege level", LACKS },
        { "skl", "cycles", PFMX_E_OPTION, "target", GAINS },
        { "c910", "cycles", PFMX_E_OPTION, "target", TARGET(.gains = PFMX_LACKS_TSX) },
    };

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
}

static void codes_and_counters_are_the_vendors(void **state)
{
    const struct program_row programs[] = {
        { "c906", "DTLB_MISS,r0f", "6=4 17=f | 6 17", NULL },
        { "u74", "r300,r302", "3=300 4=302 | 3 4", NULL },
        { "u74", "r100,r200,r102", "3=100 4=200 5=102 | 3-5", TARGET(.counters = 3) },
        { "riscv", "instructions,cycles", "| 2 0", NULL },
    };
    const struct refusal_row refusals[] = {
        { "c906", "DTLB_MISS,r4", PFMX_E_NO_ASSIGNMENT, "both need counter 6", NULL },
        { "u74", "r100,r200,r102", PFMX_E_NO_ASSIGNMENT, "counters 3 and 4", NULL },
        { "u74", "cycles,cycles", PFMX_E_NO_ASSIGNMENT, "both need counter 0", NULL },
        { "u74", "r1", PFMX_E_EVENT, "takes no other codes", NULL },
        { "u74", "r0", PFMX_E_EVENT, "takes no other codes", NULL },
        { "u74", "r80000000000100", PFMX_E_EVENT, "takes no other codes", NULL },
        /* The OR of two listed codes, which are no flags here. */
        { "riscv_qemu", "r3", PFMX_E_EVENT, "takes no other codes", NULL },
        { "u74", "branches", PFMX_E_EVENT, "no event", NULL },
        { "p650", "cycles:p", PFMX_E_UNSUPPORTED, "no precise sampling", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
}

static void mcountinhibit_is_to_be_cleared(void **state)
{
    struct pfmx_config config = expect_config("c906", "cycles,instructions,DTLB_MISS", NULL);

    (void)state;
    assert_int_equal(config.enable_count, 1);
    assert_true(config.enables[0].clears);
    assert_int_equal(config.enables[0].address, 0x320);
    assert_int_equal(config.enables[0].value, 0x45);
    assert_int_equal(config.pmcs[0].address, 0x326);
    assert_int_equal(config.pmds[1].address, 0xb02);
    assert_int_equal(config.pmds[2].address, 0xb06);
}

static void the_firmware_counts_sixteen_events_with_no_counter(void **state)
{
    static const char event[] = ",FW_SET_TIMER";
    char list[17 * sizeof event];

    (void)state;
    for (size_t i = 0; i < 17; i++)
        memcpy(list + i * strlen(event), event, sizeof event);

    struct pfmx_config config = expect_config("ax45", list + sizeof event, NULL);

    assert_int_equal(config.event_count, 16);
    assert_int_equal(config.pmc_count + config.enable_count, 0);
    assert_int_equal(config.events[0].counter, PFMX_NONE);
    assert_int_equal(config.events[0].counters, 0);
    expect_refusal(
        &(struct refusal_row){ "riscv", list + 1, PFMX_E_NO_ASSIGNMENT, "FW_SET_TIMER", NULL });
    expect_refusal(&(struct refusal_row){ "p650", "FW_SET_TIMER:k", PFMX_E_MODIFIER,
                                          "every privilege level", NULL });
}

static void linux_opens_the_portable_names_as_generic_events(void **state)
{
    static const struct {
        const char *pmu, *event;
        uint64_t config;
        uint32_t type;
        bool user_only;
    } rows[] = {
        { "p650", "cycles", 0, 0, true },
        { "u74", "instructions", 1, 0, false },
        { "p650", "r165", 0x165, 4, true },
        { "u74", "ICACHE_MISS:u:k", 0x102, 4, false },
        { "p650", "FW_SET_TIMER", 0x8000000000000005, 4, false },
        { "riscv", "cpu/firmware=2,event=5/", 0x8000000000000005, 4, false },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_perf perf = expect_config(row->pmu, row->event, LINUX).events[0].perf;

        if (perf.type != row->type || perf.config != row->config || perf.exclude_user ||
            perf.exclude_kernel != row->user_only || perf.exclude_hv != row->user_only)
            fail_msg("%s %s has another attr", row->pmu, row->event);
    }
    /* No watchdog takes a counter. */
    expect_config("u74", "cycles,instructions,r100,r200", LINUX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filter_bits_stop_a_counter),
        cmocka_unit_test(sscofpmf_leaves_the_fixed_counters_unfiltered),
        cmocka_unit_test(the_target_says_whether_there_is_a_filter),
        cmocka_unit_test(codes_and_counters_are_the_vendors),
        cmocka_unit_test(mcountinhibit_is_to_be_cleared),
        cmocka_unit_test(the_firmware_counts_sixteen_events_with_no_counter),
        cmocka_unit_test(linux_opens_the_portable_names_as_generic_events),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
