/* The options that describe the processor to encode for. */
#include "choice.h"
#include "settings.h"

#include <stdio.h>

#define LAST_COUNTER 31
#define LAST_PMC     127

enum {
    RULES,
    WATCHDOG,
    LEVELS,
    SMT,
    RESERVE,
    UNAVAIL,
    COUNTERS,
    FIXED_COUNTERS,
    ADDRESSES,
    LACKS,
    HAS,
    REVISION,
    KERNEL_EL,
    ABSENT_EVENTS,
    FIRMWARE_CYCLES,
    FIRMWARE_RETIRED
};

static const struct cli_option options[] = {
    [RULES] = { "rules", 0, "hardware|linux",
                "the vendor's (the default), or what the kernel opens and schedules" },
    [WATCHDOG] = { "watchdog", 0, "on|off",
                   "under Linux's rules, whether the NMI watchdog counts; on for a named PMU" },
    [LEVELS] = { "levels", 0, "LEVEL,...",
                 "for events that name none: u (user, the default), k (kernel), h (hypervisor), "
                 "plm1, plm2" },
    [SMT] = { "smt", 0, "on|off", "some cores have more counters with it off; on for a named PMU" },
    [RESERVE] = { "reserve", 0, "COUNTER,...",
                  "counters that someone else holds, by PMD number, such as 0,16-17" },
    [UNAVAIL] = { "unavail", 0, "PMC,...", "control registers not to use, by PMC number" },
    [COUNTERS] = { "counters", 0, "N", "the number of general counters" },
    [FIXED_COUNTERS] = { "fixed-counters", 0, "N,...",
                         "the fixed counters that exist, numbered from 0, or none" },
    [ADDRESSES] = { "addresses", 0, "classic|v6", "which MSR addresses, where Intel has two sets" },
    [LACKS] = { "lacks", 0, "FEATURE,...",
                "what the processor lacks: any-thread, tsx, global-control, svm, second-ioq, "
                "sscofpmf, full-width" },
    [HAS] = { "has", 0, "sscofpmf", "what the processor has, though its table has not" },
    [REVISION] = { "revision", 0, "MAJOR.MINOR", "POWER9: refuse the events that it miscounts" },
    [KERNEL_EL] = { "kernel-el", 0, "1|2",
                    "Arm: the kernel's exception level; 1 by default, 2 with VHE" },
    [ABSENT_EVENTS] = { "absent-events", 0, "MASK",
                        "the architectural events that CPUID.0xA:EBX denies" },
    [FIRMWARE_CYCLES] = { "firmware-cycles", 0, "SETTINGS",
                          "architected IA-64, its cycle event: code=N,counters=MASK" },
    [FIRMWARE_RETIRED] = { "firmware-retired", 0, "SETTINGS",
                           "likewise its event for retired instructions" },
    { 0 },
};

static const struct word off_words[] = { { "on", false }, { "off", true }, { 0 } };

static const struct word rule_words[] = {
    { "hardware", PFMX_RULES_HARDWARE },
    { "linux", PFMX_RULES_LINUX },
    { 0 },
};

static const struct word address_words[] = {
    { "classic", PFMX_ADDRESSES_CLASSIC },
    { "v6", PFMX_ADDRESSES_V6 },
    { 0 },
};

static const struct word lack_words[] = {
    { "any-thread", PFMX_LACKS_ANY_THREAD },
    { "tsx", PFMX_LACKS_TSX },
    { "global-control", PFMX_LACKS_GLOBAL_CONTROL },
    { "svm", PFMX_LACKS_SVM },
    { "second-ioq", PFMX_LACKS_SECOND_IOQ },
    { "full-width", PFMX_LACKS_FULL_WIDTH },
    { "sscofpmf", PFMX_LACKS_SSCOFPMF },
    { 0 },
};

static const struct word gain_words[] = { { "sscofpmf", PFMX_LACKS_SSCOFPMF }, { 0 } };

static const struct word kernel_el_words[] = { { "1", 1 }, { "2", 2 }, { 0 } };

static const struct setting firmware_settings[] = {
    { "code", MEMBER(struct pfmx_firmware_event, code), .required = true },
    { "counters", MEMBER(struct pfmx_firmware_event, counters), .required = true },
    { 0 },
};

static uint32_t parse_counters(const char *text)
{
    uint64_t set = 0;

    parse_set(text, LAST_COUNTER, &set);
    return (uint32_t)set;
}

static uint16_t parse_revision(const char *text)
{
    char major[2], minor[2], rest;

    if (sscanf(text, "%1[1-9].%1[0-9]%c", major, minor, &rest) != 2)
        cli_usage_error("\"%s\" is not a revision such as 2.2", text);
    return (uint16_t)((*major - '0') << 8 | (*minor - '0'));
}

static void take_option(void *state, size_t row, const char *value)
{
    struct pmu_request *request = state;
    struct pfmx_target *target = &request->options.target;

    request->has_target = true;
    switch (row) {
    case RULES:
        request->has_rules = true;
        request->options.rules = parse_word(value, rule_words);
        break;
    case WATCHDOG:
        request->has_watchdog = true;
        target->watchdog_off = parse_word(value, off_words);
        break;
    case LEVELS:
        request->options.levels |= parse_words(value, level_words);
        break;
    case SMT:
        request->has_smt = true;
        target->smt_off = parse_word(value, off_words);
        break;
    case RESERVE:
        target->reserved |= parse_counters(value);
        break;
    case UNAVAIL:
        parse_set(value, LAST_PMC, target->unavailable);
        break;
    case COUNTERS:
        target->counters = (unsigned)parse_number(value, 1, LAST_COUNTER + 1);
        break;
    case FIXED_COUNTERS:
        target->has_fixed_counters = true;
        request->fixed |= parse_counters(value);
        break;
    case ADDRESSES:
        target->addresses = parse_word(value, address_words);
        break;
    case LACKS:
        target->lacks |= parse_words(value, lack_words);
        break;
    case HAS:
        target->gains |= (uint16_t)parse_words(value, gain_words);
        break;
    case REVISION:
        target->revision = parse_revision(value);
        break;
    case KERNEL_EL:
        target->kernel_el = parse_word(value, kernel_el_words);
        break;
    case ABSENT_EVENTS:
        target->absent_events |= (uint32_t)parse_number(value, 0, UINT32_MAX);
        break;
    default:
        parse_settings(value, firmware_settings, &target->firmware_events[row - FIRMWARE_CYCLES]);
        if (!target->firmware_events[row - FIRMWARE_CYCLES].counters)
            cli_usage_error("counters= must have a bit set");
    }
    if (target->lacks & target->gains)
        cli_usage_error("--has and --lacks name the same feature");
}

struct cli_group target_group(struct pmu_request *request)
{
    return (struct cli_group){ "Target", options, take_option, request };
}
