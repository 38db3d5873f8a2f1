#include "support/expect.h"
#include "support/seeded.h"

#include <perfmon/pfmx_search.h>

#include <stdio.h>
#include <string.h>

#define ROOM 32

static struct pfmx_suggestion found[ROOM];

static size_t suggest(const char *pmu, const char *events, size_t capacity)
{
    struct pfmx_config config;
    struct pfmx_error error;

    if (!pfmx_encode(expect_pmu(pmu), events, NULL, &config, &error))
        fail_msg("%s %s: it is valid", pmu, events);
    return pfmx_suggest(expect_pmu(pmu), events, &error, found, capacity);
}

static bool is_suggested(size_t count, const char *text)
{
    while (count-- > 0)
        if (strcmp(found[count].text, text) == 0)
            return true;
    return false;
}

static void the_first_suggestion_is_what_was_meant(void **state)
{
    static const struct {
        const char *pmu, *typed, *want; /* "" for none */
    } rows[] = {
        { "hsw", "MEM_LOAD_UOPS_RETIRED_L1_HITS", "MEM_LOAD_UOPS_RETIRED.L1_HIT" },
        { "icl", "MEM_LOAD_UOPS_RETIRED.L1_HIT:k", "MEM_LOAD_RETIRED.L1_HIT:k" },
        { "skl", "cycles, l2-rqsts-miss ,instructions", "L2_RQSTS.MISS" },
        { "skl", "L2_RQSTS:MSIS:u:c=1", "L2_RQSTS:MISS:u:c=1" },
        { "skl", "L2_RQST.MIS:usr", "L2_RQSTS.MISS:u" },
        { "skl", "L2_RQSTS.MISS:cmsk=2", "L2_RQSTS.MISS:cmask=2" },
        { "skl", "L2_RQSTS.MISS:cmask2:kernel", "L2_RQSTS.MISS:cmask=2:k" },
        { "skl", "MEM_LOAD_RETIRED:L1_HIT:L2_HTI", "MEM_LOAD_RETIRED:L1_HIT:L2_HIT" },
        { "skl", "MEM_LOAD_RETIRED.FB", "MEM_LOAD_RETIRED.FB_HIT" },
        { "skl", "L2_MISSES", "L2_RQSTS.MISS" },
        { "skl", "cylces:k", "cycles:k" },
        { "skl", "rc0:usr", "rc0:u" },
        { "skl", "sk1::cycles", "skl::cycles" },
        { "skl", "haswel::cycles", "haswell::cycles" },
        { "skl", "hsw::cycles", "" },
        { "skl", "cpuu/event=0x3c/", "cpu/event=0x3c/" },
        { "skl", "cpu/event=0x3c,umsk=1/k", "cpu/event=0x3c,umask=1/k" },
        { "skl", "cpu/l2_rqsts.mis,cmask=1/", "cpu/l2_rqsts.MISS,cmask=1/" },
        { "clx", "OCR.ALL_DATA_RD.L3_MIS.ANY_SNOOP", "OCR.ALL_DATA_RD.L3_MISS.ANY_SNOOP" },
        { "snb", "OFFCORE_RESPONSE:response=LLC_HIT.ANY_RESPONSE:request=COREW",
          "OFFCORE_RESPONSE:response=LLC_HIT.ANY_RESPONSE:request=COREWB" },
        { "zen4", "ex_ret_instrs:k", "ex_ret_instr:k" },
        { "core", "X87_OPS_RETIRED_FXCH", "X87_OPS_RETIRED:FXCH" },
        { "netburst", "instr_retired:NBOGUSNTG", "instr_retired:NBOGUSNTAG" },
        { "itanium2", "CPU_CYCLE", "CPU_CYCLES" },
        { "arm_n1", "L1D_CACHE_MISS", "L1D_CACHE_REFILL" },
        { "srf", "cpu/event=0x27,umask=1,snop_rsp=1/", "cpu/event=0x27,umask=1,snoop_rsp=1/" },
        { "spr", "cpu/event=0x2a,umask=1,snop_rsp=1/", "" }, /* the term of another register */
        { "skl", "cpu/event=0x3c,perod=1000/", "cpu/event=0x3c,period=1000/" },
        { "skl", "cpu/event=0x3c,nme=ticks/", "cpu/event=0x3c,name=ticks/" },
        { "skl", "cycles:perod=1000", "cycles:period=1000" },
        { "power9", "PM_CYC:thresh_sl=1", "PM_CYC:thresh_sel=1" },
        { "power9", "cpu/pmcxsl=0x1e/", "cpu/pmcxsel=0x1e/" },
        { "power9", "PM_CYC:pmcxsl=0x1e", "" }, /* a term, which only the slash form takes */
        { "u74", "cpu/firmwre=2,event=5/", "cpu/firmware=2,event=5/" },
        { "z16", "AES_FUNCTION", "AES_FUNCTIONS" },
        { "arm_n1", "CHAINN", "CHAIN" },
        { "skl", "L1-dcache-load-mises:k", "L1-dcache-load-misses:k" },
        { "skl", "l1d-raed-miss", "l1d-read-miss" },
        { "skl", "cpu/LLC-laods,period=9/u", "cpu/LLC-loads,period=9/u" },
        { "skl", "task-clok", "task-clock" },
        { "skl", "task-clok/period=9/", "task-clock/period=9/" },
        { "skl", "sofware/config=1/", "software/config=1/" },
        { "skl", "duration_tme", "duration_time" },
        { "skl", "bus-cylces", "bus-cycles" },
        { "spr", "topdown-retirng", "topdown-retiring" },
        { "spr", "cpu/mem-laods,ldlat=30/P", "cpu/mem-loads,ldlat=30/P" },
        { "spr", "PERF_METRICS.RETIRNG", "PERF_METRICS.RETIRING" },
        { "skl", "cpu/event=0x3c,call-grph=fp/", "cpu/event=0x3c,call-graph=fp/" },
        { "skl", "xyzzy", "" },
        { "skl", "cycles:c=999", "" },
        { "skl", "cycles,", "" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const char *got = suggest(row->pmu, row->typed, ROOM) ? found[0].text : "";

        if (strcmp(got, row->want) != 0)
            fail_msg("%s %s: got \"%s\", want \"%s\"", row->pmu, row->typed, got, row->want);
    }
}

static void what_would_mean_something_else_is_not_suggested(void **state)
{
    static const struct {
        const char *pmu, *typed;
    } rows[] = {
        { "lnl_lnc", "cycles:e1x" },
        { "skl", "L2_RQSTS.MISS:u0xfg" },
        { "skl", "L2_RQSTS.MISS:ukx" },
        { "skl", "L2_RQSTS.MISS:userk" },
        { "skl", "L2_RQSTS.MISS:kedge" },
        { "skl", "L2_RQSTS.MISS:umask=3" },
        { "skl", "L2_RQSTS.MISS:mask=3" },
        { "skl", "L2_RQSTS.MISS:intxc" },
        { "skl", "L2_RQSTS.MISS.EDG" },
        { "skl", "cpu/event=0x3c,config4=0/" },
        { "skl", "instructionsk" },
        { "skl", "instructions-u" },
        { "skl", "MEM_LOAD_RETIRED.L4_HIT" },
        { "skl", "MEM_LOAD_RETIRED.L1_HIT_PS" },
        { "skl", "L1-icache-loads" },
        { "skl", "L1-dcache-store-misses" },
        { "skl", "topdown-fe-bound" },
        { "icl", "mem-loads-aux" },
        { "core", "X87_OPS_RETIRED:NONSENSE" },
        { "skl", "uncore_qpi/event=4/" },
        { "adl_glc", "cpu_atom/event=0x3c/" },
        { "skl", "hsw::r3f24" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (suggest(row->pmu, row->typed, ROOM) > 0)
            fail_msg("%s %s: %s is suggested", row->pmu, row->typed, found[0].text);
    }
    assert_false(
        is_suggested(suggest("skl", "BR_INST_RETIRED.TAKEN", ROOM), "BR_INST_RETIRED.NOT_TAKEN"));
    assert_int_equal(suggest("icl", "MEM_LOAD_UOPS_RETIRED.L1_HIT", ROOM), 1);
    assert_int_equal(pfmx_suggest_pmu("zen9", found, ROOM), 0);
}

static void an_event_in_a_group_is_repaired(void **state)
{
    static const struct {
        const char *list;
        size_t offset;
    } rows[] = { { "{cylces,branches}", 1 },
                 { "branches, { cylces }:k", 12 },
                 { "{branches}:u,cylces", 13 },
                 { "named{cylces}", 6 } };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_error error = { .offset = row->offset };

        if (!is_suggested(pfmx_suggest(expect_pmu("skl"), row->list, &error, found, 1), "cycles"))
            fail_msg("%s: cycles is not suggested", row->list);
    }
}

static void a_missing_mask_gets_each_mask(void **state)
{
    (void)state;
    assert_int_equal(suggest("core", "SSE_PRE_MISS:k", ROOM), 3);
    assert_true(is_suggested(3, "SSE_PRE_MISS:NTA:k") && is_suggested(3, "SSE_PRE_MISS:L2:k"));
    assert_int_equal(suggest("clx", "OCR", 3), 3);
    assert_true(is_suggested(suggest("nhm", "OFFCORE_RESPONSE_0:DMND_RFO", ROOM),
                             "OFFCORE_RESPONSE_0:LOCAL_DRAM:DMND_RFO"));
}

static void nothing_refused_is_suggested(void **state)
{
    static const struct {
        const char *pmu, *typed, *refused;
    } rows[] = {
        { "zen5", "sse_avx_ops_retired.mmx_pac", "sse_avx_ops_retired.mmx_pack" },
        { "zen5", "sse_avx_ops_retired.mmx", "sse_avx_ops_retired.mmx_pack" },
        { "arm_x4", "PMU_OVF", "PMU_OVFS" },
        { "core", "BR_INST_RETIRED:ANY:TAKN", "BR_INST_RETIRED:ANY:TAKEN" },
        { "skl", "OFFCORE_RESPONS", "OFFCORE_RESPONSE" },
    };
    const struct pfmx_pmu *other;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (is_suggested(suggest(row->pmu, row->typed, ROOM), row->refused))
            fail_msg("%s: %s is suggested", row->pmu, row->refused);
    }
    assert_int_equal(pfmx_suggest_elsewhere(expect_pmu("skl"), "PMU_HOVFS", NULL, &other, 1), 0);
}

static void other_pmus_that_have_the_name_are_listed(void **state)
{
    static const struct {
        const char *pmu, *typed, *has, *lacks;
    } rows[] = {
        { "icl", "MEM_LOAD_UOPS_RETIRED.L1_HIT", "hsw", "spr" },
        { "icl", "icl::MEM_LOAD_UOPS_RETIRED", "bdw", "icl" },
        { "skl", "hsw::cycles", "hsw", "bdw" },
        { "zen4", "L1D_CACHE_REFILL", "arm_n1", "skl" },
    };
    const struct pfmx_pmu *pmus[200];

    (void)state;
    FOR_EACH_ROW(row, rows) {
        bool has = false, lacks = true;

        for (size_t i = pfmx_suggest_elsewhere(expect_pmu(row->pmu), row->typed, NULL, pmus,
                                               ROW_COUNT(pmus));
             i-- > 0;) {
            has |= pmus[i] == expect_pmu(row->has);
            lacks &= pmus[i] != expect_pmu(row->lacks);
        }
        if (!has || !lacks)
            fail_msg("%s %s: wrong PMUs", row->pmu, row->typed);
    }
    assert_int_equal(pfmx_suggest_elsewhere(expect_pmu("skl"), "cycles", NULL, pmus, 200), 0);
    assert_int_equal(pfmx_suggest_elsewhere(expect_pmu("zen4"), "L1D_CACHE", NULL, pmus, 2), 2);
}

static void a_mistyped_pmu_gets_the_nearest_name(void **state)
{
    static const char *const rows[][2] = {
        { "skylak", "skylake" },      { "Sky-Lake", "skylake" }, { "hws", "hsw" },
        { "powr10", "power10" },      { "s390x", "s390" },       { "a9", "cortex-a9" },
        { "montecitto", "montecito" }
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        assert_true(pfmx_suggest_pmu((*row)[0], found, ROOM) > 0);
        assert_string_equal(found[0].text, (*row)[1]);
    }
    assert_int_equal(pfmx_suggest_pmu("z18", found, ROOM), 0);
    assert_int_equal(pfmx_suggest_pmu("qqqqqq", found, ROOM), 0);
    assert_int_equal(pfmx_suggest_pmu("", found, ROOM), 0);
}

/* Drop, double, swap or replace one byte. */
static void make_slip(uint64_t *seed, char *text)
{
    size_t length = strlen(text), at = random_below(seed, (unsigned)length - 1);
    char old = text[at];

    switch (random_below(seed, 4)) {
    case 0:
        memmove(text + at, text + at + 1, length - at);
        break;
    case 1:
        memmove(text + at + 1, text + at, length - at + 1);
        break;
    case 2:
        text[at] = text[at + 1];
        text[at + 1] = old;
        break;
    default:
        text[at] = 'Q';
    }
}

static bool has_event(const struct pfmx_pmu *pmu, size_t count, const struct pfmx_event *meant)
{
    bool has = false;

    for (size_t i = 0; i < count; i++) {
        struct pfmx_event event;

        if (pfmx_event_parse(pmu, found[i].text, &event, NULL))
            fail_msg("the suggestion %s does not parse", found[i].text);

        unsigned mask = pfmx_event_mask(&event, 0), meant_mask = pfmx_event_mask(meant, 0);

        has |= pfmx_event_index(&event) == pfmx_event_index(meant) &&
               (meant_mask == PFMX_NO_MASK || mask == PFMX_NO_MASK || mask == meant_mask);
    }
    return has;
}

/* The name of a random entry that is valid alone. */
static void choose_name(uint64_t *seed, const struct pfmx_pmu *pmu, char *text, size_t size,
                        struct pfmx_event *event)
{
    struct pfmx_pmu_info info;
    struct pfmx_entry entry;

    pfmx_pmu_info(pmu, NULL, &info);
    do {
        unsigned chosen = random_below(seed, info.event_count);

        pfmx_entry_at(pmu, NULL, chosen, PFMX_NO_MASK, &entry);

        unsigned mask = random_below(seed, entry.mask_count);

        assert_int_equal(pfmx_event_make(pmu, chosen, &mask, entry.mask_count > 0, event), PFMX_OK);
    } while (pfmx_event_name(pmu, event, text, size) < 4 ||
             pfmx_event_parse(pmu, text, event, NULL));
}

/* Whether each run of digits in `typed` is one in `other` too, in the same order. */
static bool has_numbers_of(const char *typed, const char *other)
{
    static const char digits[] = "0123456789";

    while (*(typed += strcspn(typed, digits))) {
        size_t length = strspn(typed, digits), own;
        bool same;

        do {
            other += strcspn(other, digits);
            if (!(own = strspn(other, digits)))
                return false;
            same = own == length && memcmp(typed, other, length) == 0;
            other += own;
        } while (!same);
        typed += length;
    }
    return true;
}

/* A slip that makes another number is not repaired, nor are the few that make another word. */
static void one_random_slip_is_repaired_on_every_pmu(void **state)
{
    const struct pfmx_pmu *pmu;
    unsigned tried = 0, missed = 0;
    uint64_t seed = 3;

    (void)state;
    for (size_t index = 0; (pmu = pfmx_pmu_at(index)); index++) {
        for (unsigned goal = tried + 40; tried < goal;) {
            struct pfmx_event event, unused;
            struct pfmx_error error;
            char meant[255], text[256];

            choose_name(&seed, pmu, meant, sizeof meant, &event);
            snprintf(text, sizeof text, "%s", meant);
            make_slip(&seed, text);

            enum pfmx_status status = pfmx_event_parse(pmu, text, &unused, &error);

            if ((status != PFMX_E_EVENT && status != PFMX_E_MASK) || !has_numbers_of(text, meant))
                continue;
            missed += !has_event(pmu, pfmx_suggest(pmu, text, &error, found, ROOM), &event);
            tried++;
        }
    }
    assert_in_range(missed, 0, tried / 100);
}

static void expect_same_settings(const struct pfmx_pmu *pmu, const char *typed,
                                 const struct pfmx_event *meant, const struct pfmx_event *offered,
                                 const char *suggestion)
{
    struct pfmx_modifier modifier;

    for (size_t i = 0; !pfmx_modifier_at(pmu, i, &modifier); i++) {
        uint64_t want = 0, got = 0;

        pfmx_event_get(meant, modifier.name, &want);
        pfmx_event_get(offered, modifier.name, &got);
        if (got != want)
            fail_msg("%s: %s changes %s", typed, suggestion, modifier.name);
    }
}

/*
 * Spoil a valid event by a slip in its name or a modifier, or by a further word or number in its
 * name. No suggestion may have other settings than the valid event, or lack what was added.
 */
static void no_suggestion_changes_the_meaning(void **state)
{
    static const char *const settings[] = { ":u",      ":k",       ":uk",    ":c1",     ":e1:c1",
                                            ":i1:c2",  ":cmask=2", ":edge",  ":inv",    ":user",
                                            ":pinned", ":in_tx",   ":u0xfc", ":percore" };
    static const char *const parts[] = { "_7", "_64K", "_ZEBRA", "_REMOTE", "_STORE", "_NOT" };
    const struct pfmx_pmu *pmu;
    unsigned checked = 0;
    uint64_t seed = 14;

    (void)state;
    for (size_t index = 0; (pmu = pfmx_pmu_at(index)); index++) {
        for (unsigned round = 0; round < 60; round++) {
            const char *part = round % 3 == 2 ? parts[random_below(&seed, ROW_COUNT(parts))] : "";
            struct pfmx_event meant, offered;
            char name[160], setting[16], typed[256];

            choose_name(&seed, pmu, name, sizeof name - 1, &meant);
            snprintf(setting, sizeof setting, "%s",
                     settings[random_below(&seed, ROW_COUNT(settings))]);
            snprintf(typed, sizeof typed, "%s%s", name, setting);
            if (pfmx_event_parse(pmu, typed, &meant, NULL) || (round % 3 == 1 && !setting[2]))
                continue;
            if (round % 3 < 2)
                make_slip(&seed, round % 3 ? setting + 1 : name);
            snprintf(typed, sizeof typed, "%s%s%s", name, part, setting);
            for (size_t i = pfmx_suggest(pmu, typed, NULL, found, ROOM); i-- > 0; checked++) {
                assert_int_equal(pfmx_event_parse(pmu, found[i].text, &offered, NULL), PFMX_OK);
                expect_same_settings(pmu, typed, &meant, &offered, found[i].text);
                if (!has_numbers_of(typed, found[i].text) ||
                    (*part && pfmx_event_index(&meant) != PFMX_BY_NUMBER &&
                     pfmx_event_index(&offered) == pfmx_event_index(&meant) &&
                     pfmx_event_mask(&offered, 0) == pfmx_event_mask(&meant, 0)))
                    fail_msg("%s: %s drops a part", typed, found[i].text);
            }
        }
    }
    assert_true(checked > 1000);
}

static void bad_arguments_and_long_texts_find_nothing(void **state)
{
    const struct pfmx_pmu *skl = expect_pmu("skl"), *other;
    char text[600] = "";

    (void)state;
    assert_int_equal(pfmx_suggest(NULL, "cylces", NULL, found, ROOM), 0);
    assert_int_equal(pfmx_suggest(skl, NULL, NULL, found, ROOM), 0);
    assert_int_equal(pfmx_suggest(skl, "cylces", NULL, NULL, ROOM), 0);
    assert_int_equal(pfmx_suggest(skl, "cylces", NULL, found, 0), 0);
    assert_int_equal(pfmx_suggest(skl, "cycles", NULL, found, ROOM), 0);
    assert_int_equal(pfmx_suggest(skl, "cylces", &(struct pfmx_error){ .offset = 7 }, found, ROOM),
                     0);
    assert_int_equal(pfmx_suggest_elsewhere(NULL, "x", NULL, &other, 1), 0);
    assert_int_equal(pfmx_suggest_pmu(NULL, found, ROOM), 0);
    assert_int_equal(pfmx_suggest_pmu("skylak", found, 0), 0);
    for (size_t length = 100; length < sizeof text; length += 50) {
        memset(text, 'X', length);
        assert_int_equal(pfmx_suggest(skl, text, NULL, found, ROOM), 0);
        assert_int_equal(pfmx_suggest_pmu(text, found, ROOM), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_suggestion_is_what_was_meant),
        cmocka_unit_test(what_would_mean_something_else_is_not_suggested),
        cmocka_unit_test(no_suggestion_changes_the_meaning),
        cmocka_unit_test(an_event_in_a_group_is_repaired),
        cmocka_unit_test(a_missing_mask_gets_each_mask),
        cmocka_unit_test(nothing_refused_is_suggested),
        cmocka_unit_test(other_pmus_that_have_the_name_are_listed),
        cmocka_unit_test(a_mistyped_pmu_gets_the_nearest_name),
        cmocka_unit_test(one_random_slip_is_repaired_on_every_pmu),
        cmocka_unit_test(bad_arguments_and_long_texts_find_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
