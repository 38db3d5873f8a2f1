/*
 * Units outside the cores. Codes and scales are the vendors' and Linux's. "two-sockets" has memory
 * boxes 0, 1, 4 and 10, of types 20 to 23, each read from CPUs 0 and 4.
 */
#include "perf_event/requests.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define READS  "UNC_M_CAS_COUNT.RD"
#define WRITES "UNC_M_CAS_COUNT.WR"

#define READ_CODE  UINT64_C(0xcf05)
#define WRITE_CODE UINT64_C(0xf005)

enum {
    SOCKETS = PFMX_PERF_EVENT_ALL_SOCKETS
};

static struct pfmx_perf_event_context context;
static struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];

static struct fake_pmu *folder(const char *name)
{
    struct fake_pmu *pmu = machine.pmus;

    while (strcmp(pmu->name, name) != 0)
        pmu++;
    return pmu;
}

/* Count for 1000 ns on every CPU, or on CPU 0 alone for a thread. */
static enum pfmx_status count(struct ask ask)
{
    context = expect_open(ask);
    assert_int_equal(pfmx_perf_event_start(&context, NULL), PFMX_OK);
    fake_run(0, 1000);
    fake_run_boxes(1000);
    assert_int_equal(pfmx_perf_event_stop(&context, NULL), PFMX_OK);
    fake_run_boxes(1000);

    enum pfmx_status status = pfmx_perf_event_read(&context, counts, PFMX_MAX_EVENTS, NULL);

    pfmx_perf_event_close(&context);
    pfmx_perf_event_close(&context);
    assert_int_equal(fake_open_count(), 0);
    return status;
}

static void every_box_is_opened_once_for_each_socket(void **state)
{
    (void)state;
    fake_boot("two-sockets");
    context = expect_open((struct ask){ READS "," WRITES, .flags = SOCKETS | INHERIT });
    assert_int_equal(fake_open_count(), 16);
    assert_int_equal(context.group_count, 0);
    for (int i = 0; i < 16; i++) {
        const struct fake_event *event = fake_event(FIRST_FD + i);

        assert_int_equal(event->attr.type, 20 + i / 4);
        assert_int_equal(event->cpu, i & 2 ? 4 : 0);
        assert_int_equal(event->thread, -1);
        assert_int_equal(event->attr.config, i & 1 ? WRITE_CODE : READ_CODE);
        assert_ptr_equal(event->leader, fake_event(FIRST_FD + (i & ~1)));
        assert_false(event->attr.inherit);
    }
    pfmx_perf_event_close(&context);
    assert_int_equal(pfmx_perf_event_start(&context, NULL), PFMX_E_ARGUMENT);
}

static void counts_are_summed_and_scaled_in_list_order(void **state)
{
    static const char *const lists[] = {
        "energy-pkg,instructions," WRITES ",task-clock,uncore_imc/cas_count_read/",
        "energy-pkg,{instructions," WRITES "},{task-clock,uncore_imc/cas_count_read/}",
    };

    (void)state;
    FOR_EACH_ROW(list, lists) {
        fake_boot("two-sockets");
        assert_int_equal(count((struct ask){ *list, .flags = SOCKETS }), PFMX_OK);
        assert_int_equal(counts[0].value, 2 * 1000 * 2);
        assert_true(fabs(counts[0].scaled * 0x1p32 - 4000) < 1e-5);
        assert_string_equal(counts[0].scale_unit, "Joules");
        assert_int_equal(counts[1].value, 1000 * 0xc0);
        assert_true(counts[1].scaled == 1000 * 0xc0 && !counts[1].scale_unit);
        assert_int_equal(counts[2].value, WRITE_CODE * 8 * 1000);
        assert_true(counts[2].scaled == WRITE_CODE * 8 * 1000 && !counts[2].scale_unit);
        assert_int_equal(counts[3].value, 1000);
        assert_true(counts[4].scaled == READ_CODE * 8 * 1000 * 64 / 0x1p20);
        assert_string_equal(counts[4].scale_unit, "MiB");
        assert_int_equal(counts[4].enabled, 1000);
        assert_int_equal(counts[4].running, 1000);
    }
}

static void a_list_reaches_the_boxes_that_it_names(void **state)
{
    static const struct {
        const char *machine, *events;
        uint64_t rates[2]; /* the config's low half, times the boxes of all sockets */
    } rows[] = {
        { "two-sockets", "spr_unc_imc4::" READS ",uncore_imc_1/event=5/", { 2 * READ_CODE, 10 } },
        { "two-sockets", "uncore_imc_free_running/dclk/," READS, { 0x21fe, 8 * READ_CODE } },
        { "two-sockets", "UNC_CHA_CLOCKTICKS,UNC_P_CLOCKTICKS", { 4, 2 } }, /* unnamed; no number */
        { "tiger-lake",
          "UNC_MC1_RDCAS_COUNT_FREERUN,uncore_imc_free_running/data_write/",
          { 0x20ff, 0x61fe } },
        { "skylake-units", "UNC_CLOCK.SOCKET,UNC_CBO_XSNP_RESPONSE.MISS_XCORE", { 0xff, 0x8244 } },
        { "zen5", "umc_cas_cmd.rd,l3_lookup_state.l3_miss", { 0x31e, 0x410 } },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        fake_boot(row->machine);
        assert_int_equal(count((struct ask){ row->events, .flags = SOCKETS | SYSTEM_WIDE }), 0);
        if (counts[0].value != 1000 * row->rates[0] || counts[1].value != 1000 * row->rates[1])
            fail_msg("%s: %" PRIu64 ", %" PRIu64, row->events, counts[0].value, counts[1].value);
    }
}

static void each_box_has_its_own_estimate(void **state)
{
    (void)state;
    fake_boot("two-sockets");
    folder("uncore_imc_4")->general = 1;
    assert_int_equal(count((struct ask){ READS "," WRITES, .flags = SOCKETS | MULTIPLEX }), 0);
    assert_int_equal(counts[0].value, READ_CODE * 7 * 1000);
    assert_int_equal(counts[0].estimate, READ_CODE * 8 * 1000);
    assert_int_equal(counts[0].running, 875);
}

static void a_sum_that_lacks_a_box_is_no_count(void **state)
{
    (void)state;
    fake_boot("two-sockets");
    folder("uncore_imc_1")->taken = true;
    assert_int_equal(count((struct ask){ READS ",energy-pkg", .flags = SOCKETS }), PFMX_E_SYSTEM);
    assert_int_equal(counts[0].value, PFMX_NOT_COUNTED);
    assert_true(isnan(counts[0].scaled));
    assert_int_equal(counts[1].value, 4000);
}

static void refusals_give_the_cause(void **state)
{
    static const struct refused_row rows[] = {
        /* clang-format off */
        { "two-sockets", { "cycles," READS, .flags = 0 }, PFMX_E_OPTION, 0, READS ": it counts for a whole socket, not for one thread" },
        { "two-sockets", { "energy-pkg", .flags = SYSTEM_WIDE }, PFMX_E_OPTION, 0, "not for one CPU" },
        { "two-sockets", { READS, .flags = SOCKETS | ON_EXEC }, PFMX_E_OPTION, 0, "no exec" },
        { "two-sockets", { "cycles," READS, .flags = SOCKETS, .period = 1000 }, PFMX_E_OPTION, 0, "only counts" },
        { "two-sockets", { "energy-pkg", .flags = SOCKETS, .frequency = 10 }, PFMX_E_OPTION, 0, "only counts" },
        { "two-sockets", { READS, "spr_unc_imc", .flags = SOCKETS }, PFMX_E_PMU, 0, "spr_unc_imc::" },
        { "two-sockets", { "skx_unc_imc::" READS, .flags = SOCKETS }, PFMX_E_PMU, 0, "skx_unc_imc" },
        { "two-sockets", { READS ",UNC_UPI_CLOCKTICKS", .flags = SOCKETS }, PFMX_E_SYSTEM, ENODEV, "has no uncore_upi" },
        { "two-sockets", { "spr_unc_imc2::" READS, .flags = SOCKETS }, PFMX_E_SYSTEM, ENODEV, "no box 2" },
        { "two-sockets", { "spr_unc_imc1::" READS "," WRITES, .flags = SOCKETS }, PFMX_E_MODIFIER, 0, "for all events" },
        { "two-sockets", { "UNC_M2HBM_CLOCKTICKS", .flags = SOCKETS }, PFMX_E_UNSUPPORTED, 0, "no driver for this unit" },
        { "two-sockets", { "UNC_CHA_TOR_INSERTS.IA_MISS_DRD", .flags = SOCKETS }, PFMX_E_UNSUPPORTED, 0, "0xc817fe00000000 of config: it has only a generic driver" },
        { "two-sockets", { "UNC_CHA_CLOCKTICKS:filter_tid=3", .flags = SOCKETS }, PFMX_E_UNSUPPORTED, 0, "generic driver" },
        { "two-sockets", { READS "," READS "," READS "," READS "," READS, .flags = SOCKETS }, PFMX_E_NO_ASSIGNMENT, 0, "counters" },
        { "ice-lake-server", { "UNC_UPI_TxL_BASIC_HDR_MATCH.REQ_OPC", .flags = SOCKETS }, PFMX_E_UNSUPPORTED, 0, "Linux" },
        { "zen5", { "local_socket_inbound_data_beats_cfi_0", .flags = SOCKETS }, PFMX_E_UNSUPPORTED, 0, "0x7000000 of config" },
        { "skylake-no-sysfs", { "energy-pkg", .flags = SOCKETS }, PFMX_E_SYSTEM, ENOENT, "only sysfs" },
        { "future-intel", { "energy-pkg", .flags = SOCKETS }, PFMX_E_EVENT, 0, "energy" },
        { "zen5", { "ibs_op", .flags = 0 }, PFMX_E_UNSUPPORTED, 0, "only samples" },
        { "zen5", { "ibs_op", .period = 4100 }, PFMX_E_RANGE, 0, "16" },
        { "zen5", { "ibs_op", .period = 0x80 }, PFMX_E_RANGE, 0, "144" },
        { "zen5", { "ibs_fetch", .period = 0x100000 }, PFMX_E_RANGE, 0, "1048560" },
        { "zen5", { "ibs_op", .period = 4096, .levels = PFMX_LEVEL_USER }, PFMX_E_OPTION, 0, "no privilege filter" },
        { "zen5", { "ibs_op", .period = 4096, .flags = INHERIT }, PFMX_E_OPTION, 0, "inherited" },
        { "zen5", { "ibs_op:ldlat=128", .period = 4096 }, PFMX_E_UNSUPPORTED, 0, "ibs_op/caps/ldlat" },
        { "zen5", { "ibs_op:l3missonly", .period = 4096 }, PFMX_E_UNSUPPORTED, 0, "ibs_op/caps/zen4_ibs_extensions" },
        { "zen5", { "ibs_fetch:l3missonly", .period = 4096 }, PFMX_E_UNSUPPORTED, 0, "ibs_fetch/caps/zen4_ibs_extensions" },
        /* clang-format on */
    };

    (void)state;
    expect_each_refused(rows, ROW_COUNT(rows));
}

static void the_kernels_refusals_leave_nothing_open(void **state)
{
    const struct ask ask = { "cycles," READS, .flags = SOCKETS };

    (void)state;
    fake_boot("two-sockets");
    machine.paranoid = "1";
    expect_refused(ask, PFMX_E_SYSTEM, EACCES, "counting outside the cores needs 0 or less");
    machine.paranoid = "0";
    machine.open_errno = EMFILE;
    machine.good_opens = 6;
    expect_refused(ask, PFMX_E_SYSTEM, EMFILE, "each box of each socket");
    machine.open_errno = EINVAL;
    machine.good_opens = 6;
    expect_refused(ask, PFMX_E_SYSTEM, EINVAL, "\"uncore_imc_4\" refuses config 0xcf05");
    fake_boot("zen5");
    machine.paranoid = "2";
    expect_refused((struct ask){ "ibs_op", .period = 4096 }, PFMX_E_SYSTEM, EACCES,
                   "also samples the kernel, needs 1 or less");
}

static void a_damaged_cpumask_is_refused(void **state)
{
    static const char *const masks[] = { "0,x", "4-0", "0,0", "0-", "8192", "0;4" };
    const struct ask ask = { "energy-pkg", .flags = SOCKETS };

    (void)state;
    fake_boot("two-sockets");
    FOR_EACH_ROW(mask, masks) {
        folder("power")->cpumask = *mask;
        expect_refused(ask, PFMX_E_SYSTEM, ENODEV, "power/cpumask is not a list of CPUs");
    }
    folder("power")->cpumask = "";
    expect_refused(ask, PFMX_E_SYSTEM, ENODEV, "no CPU that can read power is online");
    folder("power")->cpumask = " 0-1, 4 \r";
    assert_int_equal(count(ask), PFMX_OK);
    assert_int_equal(counts[0].value, 3 * 2000);
}

static void ibs_samples_a_thread_or_a_cpu(void **state)
{
    (void)state;
    for (unsigned flags = 0; flags <= SYSTEM_WIDE; flags++) {
        fake_boot("zen5");
        machine.files = "caps/ldlat=1;caps/zen4_ibs_extensions=1;";
        context = expect_open((struct ask){ "ibs_op:l3missonly:ldlat=256,cycles", .flags = flags,
                                            .target = flags ? 3 : 0, .period = 0x200000 });
        assert_int_equal(fake_open_count(), 2);
        assert_ptr_equal(context.groups[1].pmu, expect_pmu("zen5_ibs_op"));
        assert_true(context.groups[1].descriptors[0].samples);

        const struct fake_event *event = fake_event(context.groups[1].fds[0]);

        assert_int_equal(event->attr.type, 11);
        assert_int_equal(event->attr.config, 1 << 16);
        assert_int_equal(event->attr.config1, 256);
        assert_int_equal(event->attr.sample_period, 0x200000);
        assert_int_equal(event->thread, flags ? -1 : 0);
        assert_int_equal(event->cpu, flags ? 3 : -1);
        assert_ptr_equal(event->leader, event);
        pfmx_perf_event_close(&context);
    }
}

static void ibs_takes_a_frequency_or_its_own_period(void **state)
{
    const struct pfmx_perf_event_settings settings = { .frequency = 1000 };
    struct perf_event_attr attr;

    (void)state;
    fake_boot("zen5");
    assert_int_equal(
        pfmx_perf_event_fill(NULL, "ibs_fetch:rand_en", &settings, &attr, sizeof attr, NULL), 0);
    assert_true(attr.type == 10 && attr.freq && attr.sample_freq == 1000);
    assert_int_equal(attr.config, UINT64_C(1) << 57);
    assert_int_equal(
        pfmx_perf_event_fill(NULL, "ibs_op/period=4096/", &settings, &attr, sizeof attr, NULL), 0);
    assert_true(attr.type == 11 && !attr.freq && attr.sample_period == 4096 && attr.config == 0);
}

static void an_attr_is_for_one_box(void **state)
{
    static const struct {
        const char *event;
        struct perf_event_attr want;
    } rows[] = {
        { "uncore_imc_4/cas_count_read/", { .type = 22, .config = READ_CODE } },
        { "power/energy-pkg/", { .type = 30, .config = 2 } },
    };
    struct perf_event_attr attr;
    struct pfmx_error error;

    (void)state;
    fake_boot("two-sockets");
    FOR_EACH_ROW(row, rows) {
        struct perf_event_attr want = row->want;

        want.size = sizeof want;
        assert_int_equal(pfmx_perf_event_fill(NULL, row->event, NULL, &attr, sizeof attr, NULL), 0);
        assert_memory_equal(&attr, &want, sizeof attr);
    }
    mark_untouched(&attr, sizeof attr);
    assert_int_equal(pfmx_perf_event_fill(NULL, READS, NULL, &attr, sizeof attr, &error),
                     PFMX_E_PMU);
    assert_non_null(strstr(error.message, "an attr for each box"));
    assert_true(is_untouched(&attr, sizeof attr));
}

static void a_member_lists_its_boxes(void **state)
{
    static const unsigned numbers[] = { 0, 1, 4, 10 };
    static struct pfmx_perf_event_info info;
    struct pfmx_perf_event_box *boxes;
    struct pfmx_request *request;
    struct perf_event_attr attr;
    size_t found;

    (void)state;
    fake_boot("two-sockets");
    assert_int_equal(pfmx_perf_event_survey(NULL, &info, NULL), PFMX_OK);
    assert_int_equal(pfmx_perf_event_encode(&info, "cycles," READS, NULL, &request, NULL), 0);
    assert_int_equal(pfmx_perf_event_boxes(request, 0, &boxes, &found, NULL), PFMX_OK);
    assert_int_equal(found, 0);
    assert_int_equal(pfmx_perf_event_boxes(request, 2, &boxes, &found, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_perf_event_boxes(request, 1, &boxes, &found, NULL), PFMX_OK);
    assert_int_equal(found, 8);
    for (size_t i = 0; i < found; i++) {
        assert_int_equal(boxes[i].box, numbers[i / 2]);
        assert_int_equal(boxes[i].type, 20 + i / 2);
        assert_int_equal(boxes[i].cpu, i % 2 * 4);
    }
    assert_string_equal(boxes[7].folder, "uncore_imc_10");
    assert_int_equal(pfmx_perf_event_fill_member(&info, request, 1, NULL, &attr, sizeof attr, NULL),
                     PFMX_OK);
    assert_int_equal(attr.type, 20);

    /* Ice Lake has a folder of that name too, where the code means something else. */
    fake_boot("ice-lake-server");
    assert_int_equal(pfmx_perf_event_survey(NULL, &info, NULL), PFMX_OK);
    assert_int_equal(pfmx_perf_event_fill_member(&info, request, 1, NULL, &attr, sizeof attr, NULL),
                     PFMX_E_PMU);
    free(boxes);
    free(request);
}

static void core_events_go_without_the_units(void **state)
{
    static struct pfmx_perf_event_info info;
    struct pfmx_request *request;

    (void)state;
    fake_boot("two-sockets");
    assert_int_equal(pfmx_perf_event_survey(NULL, &info, NULL), PFMX_OK);
    assert_int_equal(pfmx_perf_event_encode(&info, "cycles,task-clock", NULL, &request, NULL), 0);
    assert_int_equal(request->part_count, 1);
    free(request);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_box_is_opened_once_for_each_socket),
        cmocka_unit_test(counts_are_summed_and_scaled_in_list_order),
        cmocka_unit_test(a_list_reaches_the_boxes_that_it_names),
        cmocka_unit_test(each_box_has_its_own_estimate),
        cmocka_unit_test(a_sum_that_lacks_a_box_is_no_count),
        cmocka_unit_test(refusals_give_the_cause),
        cmocka_unit_test(the_kernels_refusals_leave_nothing_open),
        cmocka_unit_test(a_damaged_cpumask_is_refused),
        cmocka_unit_test(ibs_samples_a_thread_or_a_cpu),
        cmocka_unit_test(ibs_takes_a_frequency_or_its_own_period),
        cmocka_unit_test(an_attr_is_for_one_box),
        cmocka_unit_test(a_member_lists_its_boxes),
        cmocka_unit_test(core_events_go_without_the_units),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
