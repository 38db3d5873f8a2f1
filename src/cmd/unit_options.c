/* The options for hardware beside the counters. The library checks the values against the PMU. */
#include "choice.h"
#include "settings.h"

enum {
    LBR,
    IBS_FETCH,
    IBS_OP,
    SYSTEM_WIDE,
    IEAR,
    DEAR,
    BRANCH_TRACE,
    IPEAR,
    MATCHER1,
    MATCHER2,
    MATCHER_CONTROL,
    CODE_RANGE,
    DATA_RANGE,
    CODE_FLAGS
};

static const struct cli_option options[] = {
    [LBR] = { "lbr", 0, "[=SETTINGS]",
              "Intel's or Zen's branch records: levels=u+k, suppress= any of conditional, "
              "relative-call, indirect-call, return, indirect-jump, relative-jump, far" },
    [IBS_FETCH] = { "ibs-fetch", 0, "SETTINGS", "AMD's fetch sampling: period=N, randomize" },
    [IBS_OP] = { "ibs-op", 0, "SETTINGS", "AMD's op sampling: period=N, uops" },
    [SYSTEM_WIDE] = { "system-wide", 0, NULL, "Itanium: privileged monitors, for a whole CPU" },
    [IEAR] = { "iear", 0, "SETTINGS",
               "Itanium's instruction event address register: mode=cache|tlb|alat, umask=N, "
               "ism=both|ia32|ia64, levels=" },
    [DEAR] = { "dear", 0, "SETTINGS", "likewise the one for data" },
    [BRANCH_TRACE] = { "branch-trace", 0, "SETTINGS",
                       "Itanium's BTB or ETB: tm=N, ptm=N, ppm=N, tar=N, tac=N, bac=N, ds=N, "
                       "brt=N, levels=" },
    [IPEAR] = { "ipear", 0, "[=SETTINGS]", "Montecito's IP-EAR: delay=N, levels=" },
    [MATCHER1] = { "matcher1", 0, "SETTINGS",
                   "Itanium's first opcode matcher: slots=m+i+f+b, match=N, mask=N, raw=N" },
    [MATCHER2] = { "matcher2", 0, "SETTINGS", "likewise the second" },
    [MATCHER_CONTROL] = { "matcher-control", 0, NULL, "Itanium 2: output PMC15 in any case" },
    [CODE_RANGE] = { "code-range", 0, "SETTINGS",
                     "Itanium: count only within start=ADDRESS, end=ADDRESS (the first outside), "
                     "levels=; up to 4 times" },
    [DATA_RANGE] = { "data-range", 0, "SETTINGS", "likewise for data addresses" },
    [CODE_FLAGS] = { "code-flags", 0, "FLAG,...",
                     "for the code ranges: invert, no-fine-mode, demand-fetch, prefetch" },
    { 0 },
};

static const struct word branch_words[] = {
    { "conditional", PFMX_LBR_CONDITIONAL },
    { "relative-call", PFMX_LBR_RELATIVE_CALL },
    { "indirect-call", PFMX_LBR_INDIRECT_CALL },
    { "return", PFMX_LBR_RETURN },
    { "indirect-jump", PFMX_LBR_INDIRECT_JUMP },
    { "relative-jump", PFMX_LBR_RELATIVE_JUMP },
    { "far", PFMX_LBR_FAR },
    { 0 },
};

static const struct word mode_words[] = {
    { "cache", PFMX_EAR_CACHE }, { "tlb", PFMX_EAR_TLB }, { "alat", PFMX_EAR_ALAT }, { 0 }
};

static const struct word ism_words[] = {
    { "both", PFMX_ISM_BOTH }, { "ia32", PFMX_ISM_IA32 }, { "ia64", PFMX_ISM_IA64 }, { 0 }
};

static const struct word slot_words[] = {
    { "m", PFMX_SLOT_M }, { "i", PFMX_SLOT_I }, { "f", PFMX_SLOT_F }, { "b", PFMX_SLOT_B }, { 0 }
};

static const struct word range_flag_words[] = {
    { "invert", PFMX_RANGE_INVERT },
    { "no-fine-mode", PFMX_RANGE_NO_FINE_MODE },
    { "demand-fetch", PFMX_RANGE_DEMAND_FETCH },
    { "prefetch", PFMX_RANGE_PREFETCH },
    { 0 },
};

#define NUMBER(type, member) #member, MEMBER(struct type, member), .kind = SETTING_NUMBER
#define LEVELS(type)         "levels", MEMBER(struct type, levels), SETTING_WORDS, .words = level_words

static const struct setting no_settings[] = { { 0 } };

static const struct setting lbr_settings[] = {
    { LEVELS(pfmx_lbr) },
    { "suppress", MEMBER(struct pfmx_lbr, suppress), SETTING_WORDS, .words = branch_words },
    { 0 },
};

static const struct setting ibs_fetch_settings[] = {
    { "period", MEMBER(struct pfmx_ibs, fetch_period), .required = true },
    { "randomize", MEMBER(struct pfmx_ibs, randomize_fetch), .kind = SETTING_FLAG },
    { 0 },
};

static const struct setting ibs_op_settings[] = {
    { "period", MEMBER(struct pfmx_ibs, op_period), .required = true },
    { "uops", MEMBER(struct pfmx_ibs, count_uops), .kind = SETTING_FLAG },
    { 0 },
};

static const struct setting ear_settings[] = {
    { "mode", MEMBER(struct pfmx_ear, mode), SETTING_WORD, .words = mode_words },
    { NUMBER(pfmx_ear, umask) },
    { "ism", MEMBER(struct pfmx_ear, ism), SETTING_WORD, .words = ism_words },
    { LEVELS(pfmx_ear) },
    { 0 },
};

static const struct setting trace_settings[] = {
    { NUMBER(pfmx_branch_trace, tm) },  { NUMBER(pfmx_branch_trace, ptm) },
    { NUMBER(pfmx_branch_trace, ppm) }, { NUMBER(pfmx_branch_trace, tar) },
    { NUMBER(pfmx_branch_trace, tac) }, { NUMBER(pfmx_branch_trace, bac) },
    { NUMBER(pfmx_branch_trace, ds) },  { NUMBER(pfmx_branch_trace, brt) },
    { LEVELS(pfmx_branch_trace) },      { 0 },
};

static const struct setting ipear_settings[] = {
    { NUMBER(pfmx_ipear, delay) },
    { LEVELS(pfmx_ipear) },
    { 0 },
};

static const struct setting matcher_settings[] = {
    { "slots", MEMBER(struct pfmx_matcher, slots), SETTING_WORDS, .words = slot_words },
    { NUMBER(pfmx_matcher, match) },
    { NUMBER(pfmx_matcher, mask) },
    { NUMBER(pfmx_matcher, raw) },
    { 0 },
};

static const struct setting range_settings[] = {
    { NUMBER(pfmx_range, start), .required = true },
    { NUMBER(pfmx_range, end), .required = true },
    { LEVELS(pfmx_range) },
    { 0 },
};

#define AT(member) offsetof(struct pfmx_options, member)

static const struct unit {
    enum pfmx_unit bit;
    const struct setting *settings;
    size_t offset;
} units[] = {
    [LBR] = { PFMX_USE_LBR, lbr_settings, AT(lbr) },
    [IBS_FETCH] = { PFMX_USE_IBS_FETCH, ibs_fetch_settings, AT(ibs) },
    [IBS_OP] = { PFMX_USE_IBS_OP, ibs_op_settings, AT(ibs) },
    [SYSTEM_WIDE] = { PFMX_USE_SYSTEM_WIDE, no_settings, 0 },
    [IEAR] = { PFMX_USE_IEAR, ear_settings, AT(iear) },
    [DEAR] = { PFMX_USE_DEAR, ear_settings, AT(dear) },
    [BRANCH_TRACE] = { PFMX_USE_BRANCH_TRACE, trace_settings, AT(branch_trace) },
    [IPEAR] = { PFMX_USE_IPEAR, ipear_settings, AT(ipear) },
    [MATCHER1] = { PFMX_USE_MATCHER1, matcher_settings, AT(matchers[0]) },
    [MATCHER2] = { PFMX_USE_MATCHER2, matcher_settings, AT(matchers[1]) },
    [MATCHER_CONTROL] = { PFMX_USE_MATCHER_CONTROL, no_settings, 0 },
    [CODE_RANGE] = { PFMX_USE_CODE_RANGES, range_settings, AT(code) },
    [DATA_RANGE] = { PFMX_USE_DATA_RANGES, range_settings, AT(data) },
};

static struct pfmx_range *next_range(struct pfmx_ranges *ranges)
{
    if (ranges->count == PFMX_MAX_RANGES)
        cli_usage_error("at most %d ranges", PFMX_MAX_RANGES);
    return &ranges->ranges[ranges->count++];
}

static void take_option(void *state, size_t row, const char *value)
{
    struct pfmx_options *all = &((struct pmu_request *)state)->options;

    if (row == CODE_FLAGS) {
        all->use |= PFMX_USE_CODE_RANGES;
        all->code.flags |= parse_words(value, range_flag_words);
        return;
    }

    const struct unit *unit = &units[row];
    void *object = (char *)all + unit->offset;

    if (unit->settings == range_settings)
        object = next_range(object);
    else if (all->use & unit->bit)
        cli_usage_error("given twice");
    all->use |= unit->bit;
    parse_settings(value, unit->settings, object);
}

struct cli_group unit_group(struct pmu_request *request)
{
    return (struct cli_group){ "Units (\",\" between settings, \"+\" between a setting's words)",
                               options, take_option, request };
}

const char *unit_name(unsigned bit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].bit == bit)
            return options[i].name;
    return NULL;
}
