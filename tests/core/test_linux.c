/* perf's names, letters and terms, and the groups that Linux opens and runs. */
#include "support/expect.h"

#include <perfmon/pfmx_request.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINUX       OPTIONS(.rules = PFMX_RULES_LINUX)
#define NO_WATCHDOG OPTIONS(.rules = PFMX_RULES_LINUX, .target.watchdog_off = true)
#define NO_SMT      OPTIONS(.rules = PFMX_RULES_LINUX, .target.smt_off = true)

static struct {
    struct pfmx_part part;
    struct pfmx_request request;
    struct pfmx_request_error error;
} t;
static void *workspace;

static enum pfmx_status encode(const char *pmu, const char *list,
                               const struct pfmx_options *options)
{
    size_t size = pfmx_request_workspace_size(1, pfmx_list_count(list));

    t.part = (struct pfmx_part){ .pmu = expect_pmu(pmu), .options = options };
    free(workspace);
    workspace = malloc(size);
    assert_non_null(workspace);
    assert_int_equal(pfmx_request_init(&t.request, &t.part, 1, workspace, size), PFMX_OK);

    enum pfmx_status status = pfmx_request_parse(&t.request, list, &t.error);

    return status ? status : pfmx_request_encode(&t.request, &t.error);
}

static int free_workspace(void **state)
{
    (void)state;
    free(workspace);
    return 0;
}

/* [GROUP=][+][sw]CONFIG[/CONFIG1]:LETTERS[,PERIOD][*SCALE], in hex; + marks an added event. */
static char *write_member(const struct pfmx_member *member, char *end)
{
    const struct pfmx_perf *perf = &member->encoding.perf;
    const bool letters[] = {
        !perf->exclude_user,  !perf->exclude_kernel, !perf->exclude_hv,
        perf->exclude_host,   perf->exclude_guest,   perf->pinned,
        perf->exclusive,      perf->exclude_idle,    perf->sample_read,
        perf->weak,           perf->retire_latency,  perf->precise_ip > 0,
        perf->precise_ip > 1, perf->precise_ip > 2,
    };

    if (!perf->valid)
        return end + sprintf(end, "tool");
    if (member->group)
        end += sprintf(end, "%" PRIu32 "=", member->group);
    end += sprintf(end, "%s%s%" PRIx64, member->encoding.added ? "+" : "",
                   perf->type == 1 ? "sw" : "", perf->config);
    if (perf->config1)
        end += sprintf(end, "/%" PRIx64, perf->config1);
    *end++ = ':';
    for (size_t i = 0; i < sizeof letters; i++)
        if (letters[i])
            *end++ = "ukhGHDeISWRppp"[i];
    if (perf->sample_period)
        end += sprintf(end, ",%" PRIx64 "%s", perf->sample_period, perf->freq ? "Hz" : "");
    return perf->scale == 1 ? end : end + sprintf(end, "*%g", perf->scale);
}

static void expect_members(const struct program_row *row)
{
    char got[1024] = "", *end = got;

    if (encode(row->pmu, row->events, row->options))
        fail_msg("%s %s: %s", row->pmu, row->events, t.error.error.message);
    for (size_t i = 0; i < t.request.count; i++) {
        end = write_member(&t.request.members[i], end);
        *end++ = i + 1 < t.request.count ? ' ' : '\0';
    }
    if (strcmp(got, row->want) != 0)
        fail_msg("%s %s:\n got %s\nwant %s", row->pmu, row->events, got, row->want);
}

static void expect_refused(const struct refusal_row *row)
{
    enum pfmx_status status = encode(row->pmu, row->events, row->options);

    if (status != row->status || !strstr(t.error.error.message, row->words))
        fail_msg("%s %s: %s, %s", row->pmu, row->events, pfmx_status_name(status),
                 status ? t.error.error.message : "");
}

#define EXPECT(accepted, refused)                                                                  \
    do {                                                                                           \
        FOR_EACH_ROW(row, accepted)                                                                \
            expect_members(row);                                                                   \
        FOR_EACH_ROW(row, refused)                                                                 \
            expect_refused(row);                                                                   \
    } while (0)

static void perfs_names_have_the_kernels_codes(void **state)
{
    const struct program_row accepted[] = {
        { "skl", "L1-dcache-load-misses,l1d-misses-read,bus-cycles", "151:u 151:u 13c:u", NULL },
        { "spr", "LLC-load-misses,L2-load-miss", "12a/3fbfc00001:u 12a/3fbfc00001:u", NULL },
        { "cortex-a57", "branches-loads,branch", "12:u 12:u", NULL },
        { "neoverse-n1", "L1-icache-load-misses", "1:u", NULL },
        { "zen4", "stalled-cycles-frontend", "a9:u", NULL },
        { "skl", "4:0x1a8,0:1,1:1,3:0x10000", "1a8:u c0:u sw1:u 151:u", NULL },
        { "skl", "task-clock,software/config=2/k,duration_time", "sw1:u sw2:k tool", NULL },
        { "skl", "context-switches,cs:u", "sw3:uk sw3:u", NULL },
        { "skl", "topdown-total-slots", "20003c:u*2", LINUX },
        { "skl", "topdown-total-slots", "3c:u*4", NO_SMT },
        { "skl", "cpu/r0x1a8/,cpu/mem-loads,ldlat=30/pp", "1a8:u 1cd/1e:upp", LINUX },
    };
    const struct refusal_row refused[] = {
        { "skl", "L1-dcache-load-store", PFMX_E_EVENT, "L1-dcache-load-store", NULL },
        { "skl", "load-L1-dcache", PFMX_E_EVENT, "load-L1-dcache", NULL },
        { "cortex-a57", "branches", PFMX_E_EVENT, "branches", NULL },
        { "skl", "slots", PFMX_E_EVENT, "slots", NULL },
        { "skl", "2:1", PFMX_E_EVENT, "2:1", NULL },
        { "skl", "software/config=99/", PFMX_E_EVENT, "config=99", NULL },
        { "skl", "msr/tsc/", PFMX_E_PMU, "msr", NULL },
        { "skl", "task-clock:c=1", PFMX_E_MODIFIER, "does not apply", NULL },
        { "skl", "tx-start", PFMX_E_UNSUPPORTED, "TSX", TARGET(.lacks = PFMX_LACKS_TSX) },
    };

    (void)state;
    EXPECT(accepted, refused);
}

static void letters_and_terms_reach_the_attr(void **state)
{
    const struct program_row accepted[] = {
        { "skl", "cycles:uDI,branches:kG,rc0:GH", "3c:uDI c4:kG c0:u", LINUX },
        { "skl", "{cycles:k,branches}:uSDe", "1=3c:ukDeS 1=c4:uS", LINUX },
        { "skl", "{duration_time,cycles,branches}:D", "tool 1=3c:uD 1=c4:u", LINUX },
        { "icl", "{instructions:p,branches}:p", "1=c0:upp 1=c4:up", LINUX },
        { "skl", "branch-misses/period=0x3e8/k,cpu/r0xc4,freq=16/", "c5:k,3e8 c4:u,10Hz", LINUX },
        { "skl", "cpu/event=0xc4,call-graph=dwarf,no-inherit,name='a,b'/", "c4:u", LINUX },
        { "skl", "cycles:e=1:c=1,r3c:u:e,cycles:ue", "104003c:u 4003c:u 3c:ue", LINUX },
        { "skl", "cpu/event=0xc4,config1=5/", "c4/5:u", LINUX },
        { "neoverse-v1", "armv8_pmuv3_0/event=0x11,long,rdpmc/", "11/3:u", NO_WATCHDOG },
    };
    const struct refusal_row refused[] = {
        { "skl", "cycles:e", PFMX_E_MODIFIER, "could be perf's letter", NULL },
        { "zen4", "cycles:I", PFMX_E_MODIFIER, "could be perf's letter", NULL },
        { "neoverse-n1", "cycles:I", PFMX_E_MODIFIER, "has no bit \"I\"", NULL },
        { "neoverse-n1", "cycles:e", PFMX_E_MODIFIER, "put a level such as u before it", NULL },
        { "skl", "{cycles,branches:D}", PFMX_E_MODIFIER, "first event", LINUX },
        { "icl", "{instructions:pp}:pp", PFMX_E_RANGE, "pp", LINUX },
        { "skl", "cycles/period=9,freq=9/", PFMX_E_MODIFIER, "not both", LINUX },
        { "skl", "cpu/event=0xc4,config1=5/", PFMX_E_MODIFIER, "does not apply", NULL },
        { "skl", "cpu/event=0xc4,config2=5/", PFMX_E_MODIFIER, "does not apply", NULL },
        { "skl", "cpu/event=0xc4,name='a/", PFMX_E_SYNTAX, "closing '", NULL },
        { "skl", "cpu/event=0xc4,name=a,name=b/", PFMX_E_MODIFIER, "contradicts", NULL },
        { "neoverse-n1", "cycles:uI", PFMX_E_MODIFIER, "refuses I", LINUX },
    };

    (void)state;
    EXPECT(accepted, refused);
    assert_int_equal(encode("skl", "rc4,cpu/event=0xc4,name='a,b'/", NULL), PFMX_OK);
    assert_int_equal(t.request.members[0].label.length, 0);
    assert_int_equal(t.request.members[1].label.offset, 25);
    assert_int_equal(t.request.members[1].label.length, 3);
}

static void intels_suffixes_replace_or_add(void **state)
{
    const struct program_row accepted[] = {
        { "spr", "ICACHE_DATA.STALLS:c1:e1", "1040480:u", NULL },
        { "skx", "FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE:u0xfc", "fcc7:u", NULL },
        { "skl", "cpu/SW_PREFETCH_ACCESS.T0,umask=0xC/", "c32:u", NULL },
        { "icx", "INST_RETIRED.ANY_P:SUP,INST_RETIRED.ANY_P:USER", "c0:k c0:u", NULL },
        { "spr", "OCR.DEMAND_RFO.L3_MISS:ocr_msr_val=0x103b800002", "12a/103b800002:u", NULL },
        { "spr", "MEM_LOAD_RETIRED.L3_HIT:retire_latency", "4d1:uRp", NULL },
        { "spr", "TOPDOWN.SLOTS:perf_metrics,PERF_METRICS.MEMORY_BOUND", "1=400:u 1=8700:u", NULL },
    };
    const struct refusal_row refused[] = {
        { "spr", "ICACHE_DATA.STALLS:c256", PFMX_E_RANGE, "c256", NULL },
        { "spr", "ICACHE_DATA.STALLS:u1", PFMX_E_MASK, "u1", NULL },
        { "spr", "ICACHE_DATA.STALLS:u0x1:u0x2", PFMX_E_MODIFIER, "contradicts", NULL },
    };

    (void)state;
    EXPECT(accepted, refused);
}

static void slots_and_the_latency_helper_lead_their_groups(void **state)
{
    const struct program_row accepted[] = {
        { "icl", "topdown-retiring:k", "1=+400:k 1=8000:k", LINUX },
        { "icl", "topdown-retiring:k", "1=8000:k 1=+400:k", NULL },
        { "spr", "topdown-be-bound,rc4,slots,topdown-mem-bound", "1=400:u 1=8300:u 1=8700:u c4:u",
          LINUX },
        { "spr", "{rc4:D,topdown-retiring,slots}", "1=400:uD 1=c4:u 1=8000:u", LINUX },
        { "spr", "mem-loads:kG", "1=+8203:kG 1=1cd/3:kGp", LINUX },
        { "spr", "{mem-loads,rc4,mem-loads-aux}", "1=8203:u 1=1cd/3:up 1=c4:u", LINUX },
        { "spr", "{mem-loads:u,mem-loads:k}", "1=+8203:uk 1=1cd/3:up 1=1cd/3:kp", LINUX },
        { "spr", "{mem-loads,topdown-retiring}", "1=+400:u 1=+8203:u 1=1cd/3:up 1=8000:u", LINUX },
        { "tmt", "topdown-retiring", "c2:u", LINUX },
    };
    const struct refusal_row refused[] = {
        { "icl", "{slots:u,topdown-retiring:k}", PFMX_E_MODIFIER, "levels of its slots", LINUX },
        { "icl", "{slots:G,topdown-retiring}", PFMX_E_MODIFIER, "levels of its slots", LINUX },
        { "icl", "{topdown-retiring,r8000}", PFMX_E_MODIFIER, "only once", LINUX },
        { "icl", "topdown-retiring/period=9/", PFMX_E_MODIFIER, "no period", LINUX },
        { "icl", "{slots/period=9/,topdown-retiring}", PFMX_E_MODIFIER, "no period", LINUX },
        { "icl", "slots/config1=1/", PFMX_E_MODIFIER, "does not apply", LINUX },
        { "icl", "topdown-retiring:c=1", PFMX_E_MODIFIER, "does not apply", NULL },
        { "icl", "topdown-mem-bound", PFMX_E_EVENT, "topdown-mem-bound", NULL },
    };

    (void)state;
    EXPECT(accepted, refused);
}

static void a_field_is_a_byte_of_perf_metrics(void **state)
{
    struct pfmx_config config = expect_config("spr", "topdown-fe-bound", NULL);

    (void)state;
    assert_int_equal(config.events[0].counter, PFMX_NONE);
    assert_int_equal(config.pmds[0].address, 0x329);
    assert_int_equal(config.pmds[0].shift, 16);
    assert_int_equal(config.enables[0].value, UINT64_C(1) << 48 | UINT64_C(1) << 35);
}

static void precise_events_follow_the_driver(void **state)
{
    const struct program_row accepted[] = {
        { "skl", "cycles:pp", "3c:upp", NULL },
        { "icl", "cycles:P", "3c:uppp", LINUX },
        { "zen4", "cycles:p,rc1:P", "76:ukhp c1:ukhpp", LINUX },
        { "zen4", "branches:P", "c2:u", LINUX },
        { "neoverse-n1", "cycles:P,instructions:p,task-clock:P", "11:u 8:up sw1:u", LINUX },
    };
    const struct refusal_row refused[] = {
        { "nhm", "instructions:ppp", PFMX_E_MODIFIER, "precise level", LINUX },
        { "skl", "ref-cycles:p", PFMX_E_MODIFIER, "precise level", LINUX },
        { "skl", "cpu/event=0xc4,in_tx_cp,period=1000/", PFMX_E_RANGE, "period", LINUX },
        { "zen4", "branches:p", PFMX_E_MODIFIER, "precise level", LINUX },
        { "zen4", "cycles:up", PFMX_E_MODIFIER, "every level", LINUX },
        { "zen4", "cycles/period=1000/p", PFMX_E_RANGE, "multiple of 16", LINUX },
        { "zen4", "{cycles:p,branches}", PFMX_E_NO_ASSIGNMENT, "IBS", LINUX },
        { "zen4", "{cycles:p,branches}", PFMX_E_NO_ASSIGNMENT, "IBS", NULL },
        { "neoverse-n1", "cycles:p", PFMX_E_MODIFIER, "has no precise level", NULL },
        { "skl", "task-clock:p", PFMX_E_MODIFIER, "has no precise level", NULL },
    };

    (void)state;
    EXPECT(accepted, refused);
    /* The select holds the event that stands in for cycles. */
    assert_int_equal(expect_config("skl", "cycles:pp", NULL).pmcs[0].value & 0xff84ffff,
                     0x108000c0);
}

#define SIX_ON_ZEN   "{rc1,rc2,rc3,rc4,rc5,rc6}"
#define LONG_ON_ARM  "armv8_pmuv3_0/event=8,long/,"
#define OFFCORE(rsp) "cpu/event=0xb7,umask=1,offcore_rsp=" rsp "/"

static void a_group_must_run_beside_the_watchdog(void **state)
{
    const struct program_row accepted[] = {
        { "zen4", SIX_ON_ZEN, "1=c1:u 1=c2:u 1=c3:u 1=c4:u 1=c5:u 1=c6:u", NO_WATCHDOG },
        { "zen4", SIX_ON_ZEN ":W", "c1:uW c2:uW c3:uW c4:uW c5:uW c6:uW", LINUX },
        { "skl", "{cycles,rc4,rc5,r1c4,r2c4}", "1=3c:u 1=c4:u 1=c5:u 1=1c4:u 1=2c4:u",
          NO_WATCHDOG },
        { "hsw", "{r1d1,rc4,rc5}", "1=1d1:u 1=c4:u 1=c5:u", NO_SMT },
        { "skl", "{" OFFCORE("0x10001") "," OFFCORE("0x10002") "," OFFCORE("0x10001") "}",
          "1=1b7/10001:u 1=1b7/10002:u 1=1b7/10001:u", LINUX },
    };
    const struct refusal_row refused[] = {
        { "zen4", SIX_ON_ZEN, PFMX_E_NO_ASSIGNMENT, "watchdog", LINUX },
        { "skl", "{cycles,rc4,rc5,r1c4,r2c4}", PFMX_E_NO_ASSIGNMENT, "watchdog", LINUX },
        { "hsw", "{r1d1,rc4,rc5}", PFMX_E_NO_ASSIGNMENT, "r1d1", LINUX },
        { "skl", "{" OFFCORE("0x10001") "," OFFCORE("0x10002") "," OFFCORE("0x10004") "}",
          PFMX_E_NO_ASSIGNMENT, "OFFCORE_RSP0 and OFFCORE_RSP1", LINUX },
        { "neoverse-n1", "{" LONG_ON_ARM LONG_ON_ARM LONG_ON_ARM "r3}", PFMX_E_NO_ASSIGNMENT, "r3",
          LINUX },
        { "neoverse-n1", "{armv8_pmuv3_0/r8/,r9,armv8_pmuv3_1/r8/}", PFMX_E_NO_ASSIGNMENT,
          "different folders", LINUX },
        { "nhm", "UNC_CLK_UNHALTED", PFMX_E_UNSUPPORTED, "uncore", LINUX },
        { "nhm", "cycles", PFMX_E_OPTION, "LBR",
          OPTIONS(.rules = PFMX_RULES_LINUX, .use = PFMX_USE_LBR) },
        { "nhm", "cycles", PFMX_E_OPTION, "rules", OPTIONS(.rules = PFMX_RULES_LINUX + 1) },
    };

    (void)state;
    EXPECT(accepted, refused);
}

static void groups_that_do_not_fit_together_take_turns(void **state)
{
    (void)state;
    assert_int_equal(encode("skl", "{rc4,rc5},r1c4,r2c4,task-clock", LINUX), PFMX_OK);
    assert_false(t.request.multiplexed);
    assert_int_equal(t.request.configs[0].pmc_count, 0);
    assert_int_equal(encode("skl", "{rc4,rc5},r1c4,r2c4,r8c4", LINUX), PFMX_OK);
    assert_true(t.request.multiplexed);
    assert_int_equal(encode("skl", "{rc4,rc5}:ue,task-clock", LINUX), PFMX_OK);
    assert_false(t.request.multiplexed);
    assert_int_equal(encode("skl", "rc4:ue,rc5", LINUX), PFMX_OK);
    assert_true(t.request.multiplexed);
    assert_int_equal(encode("skl", "{rc4,rc5},r1c4,r2c4,r8c4", NULL), PFMX_E_NO_ASSIGNMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perfs_names_have_the_kernels_codes),
        cmocka_unit_test(letters_and_terms_reach_the_attr),
        cmocka_unit_test(intels_suffixes_replace_or_add),
        cmocka_unit_test(slots_and_the_latency_helper_lead_their_groups),
        cmocka_unit_test(a_field_is_a_byte_of_perf_metrics),
        cmocka_unit_test(precise_events_follow_the_driver),
        cmocka_unit_test(a_group_must_run_beside_the_watchdog),
        cmocka_unit_test(groups_that_do_not_fit_together_take_turns),
    };

    return cmocka_run_group_tests(tests, NULL, free_workspace);
}
