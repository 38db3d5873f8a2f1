/* Decoding, suggestions and search, on a usual table and on the largest. */
#include "bench.h"

#include <perfmon/pfmx_decode.h>
#include <perfmon/pfmx_host.h>
#include <perfmon/pfmx_search.h>

#include <stdio.h>

#define ROUNDS 15

struct question {
    const char *kind;
    size_t (*run)(const void *question);
    const char *pmu, *text;
};

static size_t decode(const void *input)
{
    static struct pfmx_decoding decoding;
    const struct question *question = input;

    if (pfmx_decode(need_pmu(question->pmu), question->text, NULL, &decoding, NULL))
        fail("cannot decode", question->text);
    return 1;
}

static size_t decode_list(const void *input)
{
    static struct pfmx_decoding decoding;
    const struct question *question = input;
    const struct pfmx_part part = { .pmu = need_pmu(question->pmu) };

    for (struct pfmx_value value = { .is_last = false }; !value.is_last;)
        if (pfmx_decode_next(&part, 1, question->text, &value, &decoding, NULL))
            fail("cannot decode", question->text);
    return 1;
}

static size_t suggest(const void *input)
{
    const struct question *question = input;
    struct pfmx_suggestion suggestions[5];

    pfmx_suggest(need_pmu(question->pmu), question->text, NULL, suggestions, COUNT_OF(suggestions));
    return 1;
}

static size_t search(const void *input)
{
    const struct question *question = input;
    struct pfmx_hit hits[20];
    size_t count;

    /* No PMU is named "all", and NULL searches them all. */
    if (pfmx_search_with_units(pfmx_pmu_find(question->pmu), question->text, hits, COUNT_OF(hits),
                               &count, NULL))
        fail("cannot search for", question->text);
    return 1;
}

static size_t detect_named(const void *input)
{
    const struct question *question = input;
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    if (!pfmx_detect_named(question->text, matches))
        fail("no PMU for", question->text);
    return 1;
}

void bench_tools(void)
{
    static const struct question questions[] = {
        { "detect", detect_named, "all", "alderlake" },
        { "decode", decode, "skl", "r140014a3" },
        { "decode", decode, "clx", "0x186=0x4101b7 0x1a6=0x10001" },
        { "decode", decode, "clx", "0x4101b7" },
        { "decode", decode, "spr_unc_imc", "0xcf05" },
        { "decode", decode, "skx_unc_cha", "0xe31=0x402135 0xe36=0x40433" },
        { "decode", decode_list, "spr", "{r400,r8000,r8100}:u,r2c2,r3c:pp" },
        { "suggest", suggest, "skl", "L1-dcache-load-mises" },
        { "suggest", suggest, "hsw", "MEM_LOAD_UOPS_RETIRED_L1_HITS" },
        { "suggest", suggest, "clx", "L2_RQSTS.MIS" },
        { "suggest", suggest, "clx", "OCR.ALL_DATA_RD.L3_MIS.ANY_SNOOP" },
        { "suggest", suggest, "clx", "OCRR.ALL_DAT_RD.L3_MIS.ANY_SNOP" },
        { "suggest", suggest, "clx", "OCR.ALL.L3.XX.YY" },
        { "suggest", suggest, "clx", "NOTHING_LIKE_THIS" },
        { "suggest", suggest, "spr", "UNC_M_CAS_CONT.RD" },
        { "suggest", suggest, "icx", "UNC_CHA_TOR_INSRTS.IA_MIS_DRD" },
        { "suggest", suggest, "clx", "OFFCORERESPONE.PF_L3_DATA_CD.L3_HTI_F.HIT_OTHER_CORE_FWD" },
        { "suggest", suggest, "clx", "UCMCHA_RxC_WBQ0_REJECT.BL_NCE_VNN0" },
        { "suggest", suggest, "icx", "UNC_CHHA_EVRT_RNIG_BL__IN_USE.DN_VEEN" },
        { "suggest", suggest, "skx_unc_cha", "UNC_CHA_SRALL_NO_TxR_HORZ_CRZ_AD_AG0.TKR" },
        { "suggest", suggest, "power9", "PM_DAT_FORM_L31_ECO_SHR_CYCC" },
        { "search", search, "spr_unc_cha", "miss" },
        { "search", search, "skl", "l2 miss" },
        { "search", search, "clx", "l2 miss" },
        { "search", search, "all", "l2 miss" },
        { "search", search, "all", "load store miss hit cycles" },
    };

    printf("\n%-77s %9s\n", "tools", "us");
    for (const struct question *row = questions; row < questions + COUNT_OF(questions); row++) {
        struct work work = { .run = row->run, .input = row };

        measure(&work, 1, ROUNDS);
        printf("%-8s %-11s %-56s %9.1f\n", row->kind, row->pmu, row->text, work.nanoseconds / 1e3);
    }
}
