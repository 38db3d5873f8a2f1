/* The notes below the tables of an encoded request. */
#include "result_table.h"

#include "../text.h"
#include "cautions.h"

#include <stdlib.h>

static void print_filters(const struct result *result, const struct pfmx_member *member)
{
    uint64_t config1 = member->encoding.perf.config1;
    struct pfmx_modifier field;
    struct text text;
    FILE *line = text_open(&text);

    fprintf(line, "The filters of %s are", short_name(result, member));
    for (size_t i = 0; !pfmx_modifier_at(result->choice->pmu, i, &field); i++) {
        if (!(config1 & field.config1_bits))
            continue;

        uint64_t value = (config1 & field.config1_bits) >> __builtin_ctzll(field.config1_bits);

        fprintf(line, " %s=", field.name);
        put_field_value(line, value);
    }
    fputc('.', line);
    putchar('\n');
    put_wrapped(stdout, text_close(&text), 0, 2);
    putchar('\n');
    free(text.data);
}

static void print_unit_event_notes(const struct result *result, const struct pfmx_member *member)
{
    const struct pfmx_perf *perf = &member->encoding.perf;

    if (perf->config1 && result->choice->info.kind == PFMX_PMU_UNCORE)
        print_filters(result, member);
    if (perf->scale_unit)
        printf("\nMultiply %s count of %s by %.17g to get %s.\n",
               result->choice->info.kind == PFMX_PMU_ENERGY ? "perf's" : "the",
               short_name(result, member), perf->scale, perf->scale_unit);
}

/* What the tables cannot say of a unit's registers. */
static void print_unit_notes(const struct result *result)
{
    const struct pfmx_pmu_info *info = &result->choice->info;
    const struct pfmx_register *pmd = &result->config->pmds[0];
    bool for_each = false, has_attr = true, lacks_period = false;

    FOR_EACH_MEMBER(member, result) {
        for_each |= has_boxes(result) && !member->encoding.has_box;
        has_attr &= member->encoding.perf.valid;
        lacks_period |= !member->encoding.perf.sample_period || member->encoding.perf.freq;
    }
    if (for_each)
        printf("\nCount in each box and add up.%s\n",
               pmd->space == PFMX_SPACE_MSR ? " These MSRs are those of box 0." : "");
    if (pmd->address == PFMX_NONE)
        puts("\nThese registers have no fixed addresses.");
    if (!has_attr)
        puts("\nLinux has no driver for this unit.");
    if (info->kind == PFMX_PMU_IBS && lacks_period)
        puts("\nThis control has no period yet: give period=N, or fill in its count field.");
    if (runs_freely(info))
        printf("\nThese counters run freely: subtract two readings, modulo 2^%u.\n",
               info->counter_width);
    if (info->kind == PFMX_PMU_ENERGY)
        puts("A register counts in its domain's own unit, to which perf's scale does not "
             "apply.");
}

static void print_event_notes(const struct result *result, const struct pfmx_member *member)
{
    const struct pfmx_encoding *encoding = &member->encoding;
    const struct pfmx_perf *perf = &encoding->perf;
    bool is_forwarded = perf->precise_ip && !encoding->counters && !needs_no_pmu(encoding);

    if (is_unit(result->request, result->part))
        print_unit_event_notes(result, member);
    if (!encoding->added && !perf->refusal && perf->scale <= 1 && !is_forwarded)
        return;

    const char *name = result_name(result->request, member);

    /* Slots has only a fixed counter, and load latency's helper only general ones. */
    if (encoding->added && encoding->counters & result->choice->info.general)
        printf("\n%s was added: load latency works only while it counts.\n", name);
    else if (encoding->added)
        printf("\n%s was added: top-down fields are shares of the slots that it counts.\n", name);
    if (perf->refusal)
        printf("\nDo not give %s to perf_event:\n  %s.\n", name, perf->refusal);
    if (perf->scale > 1)
        printf("\nMultiply the count of %s by %g.\n", name, perf->scale);
    if (is_forwarded)
        printf("\nLinux hands %s to IBS. To write the registers yourself, use --ibs-op.\n", name);
}

/* Whether a PMU's event has neither a register nor another PMU that counts it. */
static bool is_by_firmware(const struct pfmx_config *config, unsigned event)
{
    const struct pfmx_encoding *encoding = &config->events[event];

    return config->pmds[event].number == PFMX_NONE && !needs_no_pmu(encoding) &&
           !encoding->perf.precise_ip;
}

static void print_enable_notes(const struct result *result)
{
    const struct pfmx_config *config = result->config;

    for (unsigned i = 0; i < config->enable_count; i++) {
        if (config->enables[i].clears)
            printf("\nClear these bits of %s and keep the others: a set bit stops its counter.\n",
                   config->enables[i].name);
        if (events_are_counters(&result->choice->info))
            printf("\n%s starts whole sets of counters, and stops all other sets. Subtract two "
                   "readings.\n",
                   config->enables[i].name);
    }
}

static void print_sampling_notes(const struct pfmx_config *config)
{
    bool preloads = false, ignores_rate = false, pebs_lacks_period = false;

    for (unsigned i = 0; i < config->event_count; i++) {
        const struct pfmx_perf *perf = &config->events[i].perf;

        if (config->pmds[i].preloaded) {
            preloads = true;
        } else if (config->events[i].counters) {
            ignores_rate |= perf->sample_period != 0;
            pebs_lacks_period |= config->needs_pebs_buffer && perf->precise_ip;
        }
    }
    if (ignores_rate)
        puts("\nA period with no preload is only in the perf_event_attr: these registers do not "
             "apply it.");
    if (pebs_lacks_period)
        puts("\nPEBS writes a record only when its counter overflows: give period=N for a "
             "preload.");
    if (!preloads)
        return;
    puts("\nStop the counters, write the preloads and zero the others; write the controls last.");
    puts(config->overflow_count ? "Clear the overflow bits before you start."
                                : "A counter has overflowed once its top bit is 0.");
}

void print_part_notes(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct cautions cautions = { 0 };
    bool has_fields = false, has_software = false, has_firmware = false;

    FOR_EACH_MEMBER(member, result) {
        print_event_notes(result, member);
        has_software |= needs_no_pmu(&member->encoding);
    }
    if (is_for_linux(result))
        return;
    if (is_unit(result->request, result->part)) {
        print_unit_notes(result);
        return;
    }
    print_enable_notes(result);
    for (unsigned i = 0; i < config->event_count; i++) {
        has_fields |= is_field(config, i);
        has_firmware |= is_by_firmware(config, i);
    }
    if (has_firmware)
        puts("\nNo register counts a firmware event: ask the firmware, or Linux, to count it.");
    if (has_fields)
        puts("\nEach top-down field is a share of the slots, 255 being all.");
    if (has_software)
        puts("\nNo register counts a software or tool event: only Linux or perf does.");
    print_sampling_notes(config);
    if (result->choice->options.rules == PFMX_RULES_LINUX)
        puts("\nLinux has no raw codes for this PMU, so these are the hardware's rules.");
    cautions_gather(&cautions, config);
    cautions_print(&cautions);
}

void print_linux_notes(const struct result *result)
{
    const struct request *request = result->request;
    size_t first = (size_t)__builtin_ctz(request_parts(request));

    fputs("\nLinux writes the registers. The counters are those of each group alone", stdout);
    /* The cores come first, and only they can have a watchdog. */
    if (request->pmus->choices[first].info.has_watchdog)
        printf(", with the watchdog %s",
               request->pmus->choices[first].options.target.watchdog_off ? "off" : "on");
    puts(".");
    if (request->parsed.multiplexed)
        puts("The events do not all fit at once, so they take turns and their counts are "
             "estimates.");
}
