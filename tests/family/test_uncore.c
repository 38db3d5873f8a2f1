/* Units outside the cores. The values are Intel's and AMD's, put together by hand. */
#include "support/expect.h"

#include <perfmon/pfmx_request.h>

#include <stdlib.h>
#include <string.h>

#define LINUX OPTIONS(.rules = PFMX_RULES_LINUX)
#define DRD   "UNC_CHA_TOR_INSERTS.IA_MISS_DRD"

static void controls_take_the_code_and_the_enable_bit(void **state)
{
    const struct program_row rows[] = {
        { "skx_unc_imc", "UNC_M_CAS_COUNT.RD,UNC_M_CAS_COUNT.WR", "0=400304 1=400c04 | 0 1", NULL },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.RD,cas_count_write", "0=cf05 1=f005 | 0 1", NULL },
        { "skx_unc_imc", "UNC_M_CAS_COUNT:RD:WR:t=3:e:i", "0=3c40f04 | 0", NULL },
        { "spr_unc_cha", "uncore_cha/event=0x35,umask=0xc817fe01/", "0=c817fe00000135 | 0", NULL },
        { "skx_unc_imc", "imc/event=0xff/,r304", "16=400000 0=400304 | 16 0", NULL },
        { "zen4_unc_df", "amd_df/event=0x81f,umask=0xbff/", "0=80b40ff1f | 0", NULL },
        { "zen4_unc_umc", "umc_cas_cmd.rd", "0=8000010a | 0", NULL },
        /* Occupancy needs counter 0, so the event before it moves. */
        { "hsw_ep_unc_cbo", "UNC_C_CLOCKTICKS,UNC_C_TOR_OCCUPANCY.ALL", "1=400000 0=400836 | 1 0",
          NULL },
    };
    const struct refusal_row refused[] = {
        { "skx_unc_imc", "UNC_M_CAS_COUNT.RD:u", PFMX_E_MODIFIER, "no modifier", NULL },
        { "skx_unc_imc", "UNC_M_CAS_COUNT.RD:t=256", PFMX_E_RANGE, "0 to 255", NULL },
        { "skx_unc_imc", "imc/event=0xff,edge/", PFMX_E_MODIFIER, "no counter", NULL },
        { "skx_unc_imc", "r10304", PFMX_E_RANGE, "does not have", NULL },
        { "skx_unc_imc", "UNC_M_RD_CAS_RANK0:BANK1:BANK2", PFMX_E_MASK_COMBINATION, "", NULL },
        { "icx_unc_cha", DRD ":IA_MISS_RFO", PFMX_E_MASK_COMBINATION, "", NULL },
        { "skx_unc_imc", "task-clock", PFMX_E_EVENT, "task-clock", NULL },
        { "skx_unc_imc", "r1,r2,r3,r4,r5", PFMX_E_NO_ASSIGNMENT, "compete", NULL },
        { "zen4_unc_umc", "umc_cas_cmd.all:rdwrmask=3", PFMX_E_RANGE, "0 to 2", NULL },
        { "zen4_unc_umc", "r30a", PFMX_E_RANGE, "rdwrmask", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    EXPECT_REFUSALS(refused);
}

static void filters_are_claimed_by_groups_of_fields(void **state)
{
    const struct program_row rows[] = {
        { "skx_unc_cha", DRD, "33=40433 0=402135 | 0", NULL },
        { "skx_unc_cha", "UNC_CHA_TOR_INSERTS.IA_MISS", "33=3b 0=402135 | 0", NULL },
        { "skx_unc_cha", "UNC_CHA_TOR_INSERTS.IA_MISS:filter_opc0=0x202," DRD,
          "33=40433 0=402135 1=402135 | 0 1", NULL },
        { "skx_unc_cha", "UNC_CHA_TOR_INSERTS.LOC_ALL", "33=3a 0=403735 | 0", NULL },
        { "skx_unc_cha", "UNC_CHA_LLC_LOOKUP.DATA_READ,UNC_CHA_CLOCKTICKS:filter_tid=5",
          "32=7fe0005 0=400334 1=480000 | 0 1", NULL },
        { "skx_unc_cha", "cha/config=0x2135,config1=0x4043300000000/", "33=40433 0=402135 | 0",
          NULL },
        { "hsw_ep_unc_pcu", "UNC_P_FREQ_BAND1_CYCLES:filter_band1=0", "32=0 0=40000c | 0", NULL },
    };
    const struct refusal_row refused[] = {
        { "skx_unc_cha", DRD ",UNC_CHA_TOR_INSERTS.IA_MISS_RFO", PFMX_E_NO_ASSIGNMENT,
          "filter_opc0", NULL },
        { "skx_unc_cha", DRD ":filter_opc0=0x200", PFMX_E_MODIFIER, "value of filter_opc0", NULL },
        { "skx_unc_cha", "UNC_CHA_CLOCKTICKS:filter_state=1", PFMX_E_MODIFIER,
          "not use filter_state", NULL },
        { "skx_unc_cha", "UNC_CHA_CLOCKTICKS:filter_tid=1:tid_en=0", PFMX_E_MODIFIER, "", NULL },
        { "skx_unc_cha", "cha/config=0x334,config1=0/", PFMX_E_RANGE, "filter_state", NULL },
        { "skx_unc_cha", "cha/config=0x334,config1=0x20000,filter_state=2/", PFMX_E_MODIFIER,
          "different values", NULL },
        { "skx_unc_cha", DRD, PFMX_E_NO_ASSIGNMENT, "FILTER1",
          TARGET(.unavailable[0] = UINT64_C(1) << 33) },
        { "skx_unc_cha", "UNC_CHA_TOR_INSERTS.LOC_ALL/umask=0x17/", PFMX_E_MODIFIER, "", NULL },
        { "hsw_ep_unc_cbo", "UNC_C_TOR_INSERTS.OPCODE", PFMX_E_MODIFIER, "filter_opc", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    EXPECT_REFUSALS(refused);
    assert_int_equal(expect_config("skx_unc_cha", DRD, NULL).events[0].perf.config1,
                     0x4043300000000);
}

static void the_l3_counts_everywhere_unless_told(void **state)
{
    const struct program_row rows[] = {
        { "zen2_unc_l3", "r104", "0=ff0f000000400104 | 0", NULL },
        { "zen4_unc_l3", "rff04", "0=300c0000040ff04 | 0", NULL },
        { "zen4_unc_l3", "rff04:coreid=0", "0=30040000040ff04 | 0", NULL },
        { "zen4_unc_l3", "rff04:sliceid=2:threadmask=1", "0=10280000040ff04 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    expect_refusal(&(struct refusal_row){ "zen4_unc_l3", "l3_xi_sampled_latency.all:coreid=2",
                                          PFMX_E_MODIFIER, "contradicts", NULL });
    expect_refusal(
        &(struct refusal_row){ "zen4_unc_l3", "rff04:threadmask=0", PFMX_E_RANGE, "1 to 3", NULL });
}

static void each_box_has_its_own_counters_filters_and_addresses(void **state)
{
    struct pfmx_config config = expect_config(
        "skx_unc_cha", "skx_unc_cha3::" DRD ",cha_4/UNC_CHA_TOR_INSERTS.IA_MISS_RFO/", NULL);
    const struct refusal_row refused[] = {
        { "skx_unc_cha", "skx_unc_cha28::" DRD, PFMX_E_RANGE, "last box", NULL },
        { "skx_unc_cha", "skx_unc_cha1::" DRD "," DRD, PFMX_E_MODIFIER, "or for none", NULL },
        { "skx_unc_cha", "skx_unc_cha1::cha_2/r1/", PFMX_E_MODIFIER, "two different", NULL },
        { "skx_unc_cha", "cha_2/r1/", PFMX_E_MODIFIER, "two different",
          TARGET(.has_box = true, .box = 1) },
        { "skx_unc_cha", "cha_1/r1/,cha_2/r1/", PFMX_E_MODIFIER, "span boxes", LINUX },
        { "skx_unc_cha", DRD, PFMX_E_OPTION, "", TARGET(.has_box = true, .box = 28) },
        { "skx", "cycles", PFMX_E_OPTION, "", TARGET(.has_box = true) },
    };

    (void)state;
    assert_int_equal(config.pmc_count, 4);
    assert_int_equal(config.pmcs[0].address, 0xe06 + 3 * 0x10);
    assert_int_equal(config.pmcs[3].address, 0xe01 + 4 * 0x10);
    assert_int_equal(config.pmds[1].address, 0xe08 + 4 * 0x10);
    assert_true(config.events[1].has_box && config.events[1].box == 4);
    assert_true(config.pmds[1].box == 4 && config.pmds[1].space == PFMX_SPACE_MSR);
    assert_int_equal(expect_config("skx_unc_cha", DRD, NULL).pmds[0].box, PFMX_EVERY_BOX);
    /* Ice Lake's last boxes lie below its first. */
    assert_int_equal(expect_config("icx_unc_cha", "cha_34/r1/", NULL).pmcs[0].address, 0xb61);
    assert_null(pfmx_pmu_find("skx_unc_cha3"));
    EXPECT_REFUSALS(refused);
}

static void free_counters_are_only_read(void **state)
{
    struct pfmx_config energy = expect_config("skx_rapl", "energy-pkg,RAPL_ENERGY_PKG", NULL);
    struct pfmx_config reads =
        expect_config("mtl_unc_imc_free_running", "UNC_MC1_RDCAS_COUNT_FREERUN", NULL);
    const struct refusal_row refused[] = {
        { "skx_rapl", "energy-pkg:t=1", PFMX_E_MODIFIER, "", NULL },
        { "skx_rapl", "power/event=9/", PFMX_E_EVENT, "cannot be programmed", NULL },
    };

    (void)state;
    assert_int_equal(energy.pmc_count, 0);
    assert_int_equal(energy.pmds[1].address, 0x611);
    assert_true(energy.events[0].perf.scale == 0x1p-32);
    assert_string_equal(energy.events[0].perf.scale_unit, "Joules");
    assert_int_equal(reads.events[0].perf.config, 0x20ff);
    assert_int_equal(reads.events[0].box, 1);
    assert_false(reads.events[0].perf.exclude_kernel || reads.events[0].perf.exclude_hv);
    EXPECT_REFUSALS(refused);
}

static void ibs_has_its_period_in_the_control(void **state)
{
    const struct program_row rows[] = {
        { "zen4_ibs_op", "ibs_op:period=0x7fffff0:cnt_ctl", "0=7faffff | 0", NULL },
        { "zen4_ibs_fetch", "ibs_fetch/rand_en,period=32/", "0=201000000000002 | 0", NULL },
        { "zen5_ibs_op", "ibs_op:ldlat=256", "0=8800000000030000 | 0", NULL },
        { "zen6_ibs_op", "ibs_op:ldlat=256", "0=8800000000020000 | 0", NULL },
        { "zen6_ibs_op", "ibs_op/config=0x80000,config1=256/", "0=88000000000a0000 | 0", NULL },
    };
    const struct refusal_row refused[] = {
        { "zen4_ibs_op", "ibs_op:period=0x1001", PFMX_E_RANGE, "multiple of 16", NULL },
        { "zen4_ibs_op", "ibs_op:period=0x80", PFMX_E_RANGE, "144", NULL },
        { "zen4_ibs_op", "ibs_op:ldlat=128", PFMX_E_MODIFIER, "ldlat", NULL },
        { "zen5_ibs_op", "ibs_op:ldlat=129", PFMX_E_RANGE, "multiple of 128", NULL },
        { "zen5_ibs_op", "ibs_op/config1=129/", PFMX_E_RANGE, "multiple of 128", NULL },
        { "zen5_ibs_op", "ibs_op/config1=4096/", PFMX_E_RANGE, "does not fit", NULL },
        { "zen5_ibs_op", "ibs_op/config1=128,ldlat=256/", PFMX_E_MODIFIER, "different", NULL },
        { "zen4_ibs_op", "ibs_op/config1=128/", PFMX_E_MODIFIER, "config1", NULL },
        { "zen5_ibs_op", "ibs_op,ibs_op", PFMX_E_NO_ASSIGNMENT, "", NULL },
    };
    struct pfmx_perf perf = expect_config("zen5_ibs_op", "ibs_op:ldlat=256", NULL).events[0].perf;

    (void)state;
    EXPECT_PROGRAMS(rows);
    EXPECT_REFUSALS(refused);
    assert_true(perf.config == 0 && perf.config1 == 256);
}

static void what_linux_would_miscount_is_refused_only_for_linux(void **state)
{
    const struct refusal_row rows[] = {
        { "skx_unc_upi", "UNC_UPI_TxL_HDR_MATCH.REM", PFMX_E_UNSUPPORTED, "drops", LINUX },
        { "snb_ep_unc_pcu", "r200003", PFMX_E_UNSUPPORTED, "drops", LINUX },
        { "hsw_ep_unc_cbo", "UNC_C_LLC_LOOKUP.NID:filter_nid=1", PFMX_E_UNSUPPORTED, "node",
          LINUX },
        { "snb_ep_unc_irp", "UNC_I_CLOCKTICKS", PFMX_E_UNSUPPORTED, "no driver", LINUX },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_perf perf = expect_config(row->pmu, row->events, NULL).events[0].perf;

        assert_true(!perf.valid || perf.refusal);
        expect_refusal(row);
    }
}

static void every_name_encodes_and_reads_back(void **state)
{
    const struct pfmx_pmu *unit;
    unsigned encoded = 0;

    (void)state;
    for (size_t i = 0; (unit = pfmx_unit_at(NULL, i)); i++) {
        struct pfmx_entry event;

        for (unsigned index = 0; !pfmx_entry_at(unit, NULL, index, PFMX_NO_MASK, &event); index++) {
            for (unsigned mask = 0; mask < event.mask_count || mask == 0; mask++) {
                struct pfmx_event made =
                    expect_made(unit, index, event.mask_count ? mask : PFMX_NO_MASK);
                struct pfmx_config first, second;
                struct pfmx_error error;
                char name[PFMX_MAX_DESCRIPTION];

                if (pfmx_encode_events(unit, &made, 1, NULL, &first, &error)) {
                    assert_non_null(strstr(error.message, "only with a value for filter_"));
                    continue;
                }
                pfmx_event_format(unit, &made, NULL, name, sizeof name);
                if (pfmx_encode(unit, name, NULL, &second, &error))
                    fail_msg("%s", error.message);
                assert_int_equal(first.events[0].perf.config, second.events[0].perf.config);
                assert_int_equal(first.pmds[0].address, second.pmds[0].address);
                encoded++;
            }
        }
    }
    assert_true(encoded > 24000);
}

static void a_request_routes_each_event_to_its_unit(void **state)
{
    static const struct {
        const char *event, *pmu; /* NULL if it is refused */
    } rows[] = {
        { "r3c:k", "skl" },
        { "energy-pkg", "skl_rapl" },
        { "UNC_CBO_CACHE_LOOKUP.ANY_I", "skl_unc_cbo" },
        { "uncore_cbox_0/event=0x34,umask=0x88/", "skl_unc_cbo" },
        { "uncore_cbox_0/event=0xff/", "skl_unc_clock" },
        { "uncore_imc/data_reads/", "skl_unc_imc" },
        { "data_reads", NULL },
    };
    struct pfmx_part parts[PFMX_MAX_REQUEST_PMUS] = { { .pmu = expect_pmu("skl") } };
    size_t count = 1, size = pfmx_request_workspace_size(PFMX_MAX_REQUEST_PMUS, 1);
    void *workspace = malloc(size);
    struct pfmx_request request;

    (void)state;
    while ((parts[count].pmu = pfmx_unit_at(parts[0].pmu, count - 1)))
        count++;
    assert_int_equal(count, 6);
    assert_int_equal(pfmx_request_init(&request, parts, count, workspace, size), PFMX_OK);
    FOR_EACH_ROW(row, rows) {
        assert_int_equal(pfmx_request_parse(&request, row->event, NULL),
                         row->pmu ? PFMX_OK : PFMX_E_EVENT);
        assert_int_equal(request.count, row->pmu != NULL);
        if (row->pmu)
            assert_ptr_equal(parts[request.members[0].part].pmu, expect_pmu(row->pmu));
    }
    assert_int_equal(pfmx_request_parse(&request, "{energy-pkg,cs}", NULL), PFMX_OK);
    assert_int_equal(request.count, 2);
    free(workspace);
}

static void a_units_fields_are_set_and_read_by_their_names(void **state)
{
    const struct pfmx_pmu *cha = expect_pmu("skx_unc_cha");
    struct pfmx_event event = expect_event(cha, "UNC_CHA_LLC_LOOKUP.DATA_READ:t=2");
    struct pfmx_encoding encoding;
    uint64_t value;

    (void)state;
    assert_int_equal(pfmx_event_set(cha, &event, "filter_state", 1, NULL), PFMX_OK);
    assert_true(pfmx_event_get(&event, "thresh", &value) && value == 2);
    assert_true(pfmx_event_get(&event, "filter_state", &value) && value == 1);
    assert_false(pfmx_event_get(&event, "filter_tid", NULL));
    assert_int_equal(pfmx_event_resolve(cha, &event, NULL, &encoding, NULL), PFMX_OK);
    assert_int_equal(encoding.perf.config1, 1 << 17);
    /* This unit gives the spare modifiers other names. */
    event = expect_event(cha, "r1:t=2");
    assert_int_equal(pfmx_event_resolve(expect_pmu("skx_unc_imc"), &event, NULL, &encoding, NULL),
                     PFMX_E_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_take_the_code_and_the_enable_bit),
        cmocka_unit_test(filters_are_claimed_by_groups_of_fields),
        cmocka_unit_test(the_l3_counts_everywhere_unless_told),
        cmocka_unit_test(each_box_has_its_own_counters_filters_and_addresses),
        cmocka_unit_test(free_counters_are_only_read),
        cmocka_unit_test(ibs_has_its_period_in_the_control),
        cmocka_unit_test(what_linux_would_miscount_is_refused_only_for_linux),
        cmocka_unit_test(every_name_encodes_and_reads_back),
        cmocka_unit_test(a_request_routes_each_event_to_its_unit),
        cmocka_unit_test(a_units_fields_are_set_and_read_by_their_names),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
