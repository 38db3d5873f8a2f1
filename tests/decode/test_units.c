/* Decoding on the units outside the cores. The rows' values follow the vendors' layouts. */
#include "support/expect.h"
#include "support/seeded.h"

#include <perfmon/pfmx_decode.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct pfmx_decoding decoding;

static void need_units(void)
{
    if (!pfmx_unit_at(NULL, 0))
        skip();
}

static void decode(const struct pfmx_pmu *pmu, const char *text)
{
    struct pfmx_error error;

    if (pfmx_decode(pmu, text, NULL, &decoding, &error))
        fail_msg("%s: %s", text, error.message);
}

static void values_decode_to_their_events(void **state)
{
    static const struct {
        const char *pmu, *text, *want;
    } rows[] = {
        { "spr_unc_imc", "0xcf05", "UNC_M_CAS_COUNT.RD" },
        { "spr_unc_imc", "spr_unc_imc2::rcf05", "spr_unc_imc2::UNC_M_CAS_COUNT.RD" },
        { "skx_unc_imc", "0x2400304", "UNC_M_CAS_COUNT.RD:thresh=2" },
        { "spr_unc_cha", "uncore_cha/event=0x35,umask=0xc817fe01/",
          "UNC_CHA_TOR_INSERTS.IA_MISS_DRD" },
        { "skx_unc_cha", "uncore_cha_3/event=0x35,umask=0x21,config1=0x4043300000000/",
          "skx_unc_cha3::UNC_CHA_TOR_INSERTS.IA_MISS_DRD" },
        { "skx_unc_cha", "0xe31=0x402135 0xe36=0x40433 0xe06=0x3b",
          "skx_unc_cha3::UNC_CHA_TOR_INSERTS.IA_MISS_DRD" },
        { "skx_unc_cha", "CTL2=0x402135 FILTER1=0x3b", "UNC_CHA_TOR_INSERTS.IA_MISS" },
        { "skx_unc_cha", "CTL2=0x402135 FILTER1=0x33",
          "UNC_CHA_TOR_INSERTS.IA_MISS:filter_all_op=0" },
        { "skx_unc_cha", "CTL0=0x400334 FILTER0=0x20000",
          "UNC_CHA_LLC_LOOKUP.DATA_READ:filter_state=1" },
        { "hsw_ep_unc_pcu", "rb", "UNC_P_FREQ_BAND0_CYCLES:filter_band0=0" },
        { "skl_unc_clock", "FIXED_CTL=0x400000", "UNC_CLOCK.SOCKET" },
        { "zen4_l3", "rff04", "l3_lookup_state.all_coherent_accesses_to_l3" },
        { "zen4_ibs_op", "0x7faffff", "ibs_op:period=134217712:cnt_ctl=1" },
        { "zen4_ibs_fetch", "0xc0011030=0x203000000000100", "ibs_fetch:period=4096:rand_en=1" },
        { "zen5_ibs_op", "0x8800000000030100", "ibs_op:ldlat=256:period=4096" },
    };
    char name[PFMX_MAX_TEXT];

    (void)state;
    need_units();
    FOR_EACH_ROW(row, rows) {
        decode(expect_pmu(row->pmu), row->text);
        if (!decoding.counters[0].exact)
            fail_msg("%s: no exact match", row->text);
        pfmx_event_name(expect_pmu(row->pmu), &decoding.counters[0].matches[0], name, sizeof name);
        assert_string_equal(name, row->want);
    }
}

static void a_value_that_is_no_event_has_no_exact_match(void **state)
{
    static const struct {
        const char *pmu, *text;
        bool counts_nothing;
    } rows[] = {
        { "skx_unc_cha", "r2135", true },
        { "skx_unc_cha", "0x402135", true },
        { "skx_unc_cha", "uncore_cha/event=0x35,umask=0x21/", true },
        { "skx_unc_cha", "uncore_cha/event=0x34,umask=0x3,config1=0/", true },
        { "skx_unc_cha", "CTL0=0x402135 FILTER1=0", true },
        { "skx_unc_cha", "0xe31=0x402135 0xe06=0x3b", true }, /* another box's filter */
        { "hsw_ep_unc_cbo", "r135", true },
        { "hsw_ep_unc_pcu", "0x40000b", false },                /* its band is unknown */
        { "skx_unc_cha", "CTL1=0x402136 FILTER1=0x3b", false }, /* occupancy needs counter 0 */
        { "skx_unc_imc", "0x4000ff", false },                   /* no general counter's code */
        { "spr_unc_imc", "uncore_imc/event=5,umask=0xcf,config1=1/", false },
        { "zen4_l3", "0x40ff04", false },    /* no thread */
        { "zen4_ibs_op", "0x20001", false }, /* below the least period */
    };

    (void)state;
    need_units();
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_decoded_counter *counter = &decoding.counters[0];

        decode(expect_pmu(row->pmu), row->text);
        if (counter->exact || counter->has_raw || counter->counts_nothing != row->counts_nothing)
            fail_msg("%s %s", row->pmu, row->text);
    }
}

static void bad_input_is_refused(void **state)
{
    static const struct {
        const char *text, *words;
    } rows[] = {
        { "skx_unc_cha28::r350", "past the last box" },
        { "skx_unc_cha3::0xe01=0x400350", "two different boxes" },
        { "0xe31=1 0xe31=2", "two values" },
        { "0xfc1=1", "no control register" },
        { "skx_unc_imc::r304", "does not name" },
    };
    char many[PFMX_MAX_TEXT], *end = many;
    struct pfmx_error error;

    (void)state;
    need_units();
    FOR_EACH_ROW(row, rows) {
        assert_true(pfmx_decode(expect_pmu("skx_unc_cha"), row->text, NULL, &decoding, &error));
        assert_non_null(strstr(error.message, row->words));
    }
    for (unsigned i = 0; i < 41; i++) {
        if (i == 40)
            decode(expect_pmu("skx_unc_cha"), many);
        end += sprintf(end, "%#x=0x400350 ", 0xe01 + i / 4 * 0x10 + i % 4);
    }
    assert_true(pfmx_decode(expect_pmu("skx_unc_cha"), many, NULL, &decoding, &error));
    assert_non_null(strstr(error.message, "at most 40"));
}

/* The best match, as text, must encode to the same perf values, or to the same registers. */
static void expect_same(const char *unit, const char *text, const struct pfmx_config *config)
{
    const struct pfmx_decoded_counter *counter = &decoding.counters[0];
    const struct pfmx_perf *perf = &config->events[0].perf;
    char name[PFMX_MAX_TEXT];

    if (decoding.counter_count != 1 || !counter->exact)
        fail_msg("%s %s: no exact match of input %d", unit, text, decoding.input);
    pfmx_event_name(expect_pmu(unit), &counter->matches[0], name, sizeof name);

    struct pfmx_config again = expect_config(unit, name, NULL);
    bool same = again.events[0].perf.config == perf->config &&
                again.events[0].perf.config1 == perf->config1 &&
                again.pmc_count == config->pmc_count;

    for (unsigned i = 0; same && decoding.input != PFMX_INPUT_PERF && i < again.pmc_count; i++)
        same = again.pmcs[i].value == config->pmcs[i].value &&
               again.pmcs[i].box == config->pmcs[i].box;
    if (!same)
        fail_msg("%s %s decodes to %s", unit, text, name);
}

/* False if the encoder refuses the text. */
static bool round_trip(const struct pfmx_pmu *pmu, const char *unit, const char *text)
{
    static struct pfmx_config config;
    const struct pfmx_perf *perf = &config.events[0].perf;
    char code[96];

    if (pfmx_encode(pmu, text, NULL, &config, NULL))
        return false;
    /* Without an enable bit, a control of 0 is also that of an idle counter. */
    if (config.pmc_count && config.pmcs[config.pmc_count - 1].value) {
        assert_int_equal(
            pfmx_decode_registers(pmu, config.pmcs, config.pmc_count, NULL, &decoding, NULL),
            PFMX_OK);
        expect_same(unit, text, &config);
    }
    if (perf->valid) {
        sprintf(code, "r%016" PRIx64 "/%s=%#" PRIx64 "/", perf->config,
                strstr(text, "ldlat") ? "ldlat" : "config1", perf->config1);
        if (!perf->config1 && !strstr(text, "filter"))
            *strchr(code, '/') = '\0';
        decode(pmu, code);
        if (!decoding.counters[0].counts_nothing || perf->config1)
            expect_same(unit, text, &config);
    }
    return true;
}

static void round_trip_entry(const struct pfmx_pmu *pmu, const char *unit, const char *name)
{
    static const char *const required[] = {
        "",
        ":filter_opc=0x182",
        ":filter_nid=2",
        ":filter_opc=0x182:filter_nid=2",
        ":filter_band0=20",
        ":filter_band1=20",
        ":filter_band2=20",
        ":filter_band3=20",
    };
    static const char *const optional[] = {
        ":thresh=3:edge",     ":inv:thresh=1",  ":filter_tid=5", ":filter_state=2",
        ":filter_opc0=0x200", ":filter_loc=0",  ":coreid=3",     ":sliceid=0:threadmask=1",
        ":rdwrmask=1",        ":period=0x1000", ":ldlat=512",    ":l3missonly",
    };
    static uint64_t seed = 15;
    char text[256];

    for (size_t i = 0; i < ROW_COUNT(required); i++) {
        int length = snprintf(text, sizeof text, "%s%s", name, required[i]);

        if (!round_trip(pmu, unit, text))
            continue;
        /* Every modifier for a few events, and the first for the rest. */
        bool all = one_in(&seed, 8) || !strncmp(name, "ibs", 3);

        for (size_t n = 0; n < ROW_COUNT(optional); n++) {
            snprintf(text + length, sizeof text - (size_t)length, "%s", optional[n]);
            if (all || n == 0)
                round_trip(pmu, unit, text);
        }
        return;
    }
    fail_msg("%s %s does not encode", unit, name);
}

static void every_event_of_every_unit_round_trips(void **state)
{
    const struct pfmx_pmu *pmu;
    struct pfmx_pmu_info info;
    struct pfmx_entry entry, own;
    char name[128];

    (void)state;
    need_units();
    for (size_t i = 0; (pmu = pfmx_unit_at(NULL, i)); i++) {
        pfmx_pmu_info(pmu, NULL, &info);
        for (unsigned index = 0; !pfmx_entry_at(pmu, NULL, index, PFMX_NO_MASK, &entry); index++) {
            if (!entry.needs_mask)
                round_trip_entry(pmu, info.name, entry.name);
            for (unsigned mask = 0; !pfmx_entry_at(pmu, NULL, index, mask, &own); mask++) {
                snprintf(name, sizeof name, "%s.%s", entry.name, own.name);
                round_trip_entry(pmu, info.name, name);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_decode_to_their_events),
        cmocka_unit_test(a_value_that_is_no_event_has_no_exact_match),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(every_event_of_every_unit_round_trips),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
