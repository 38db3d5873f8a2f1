#include "export.h"

#include "../printable.h"
#include "../text.h"
#include "../values.h"

#include <stdlib.h>

/* Most texts fit this at the first try. */
#define USUAL_LENGTH 4096

enum {
    FORMAT,
    PERF_PMU,
    CPU,
    PREFIX
};

#define PERF_PMU_OPTION                                                                            \
    {                                                                                              \
        "perf-pmu", 0, "NAME",                                                                     \
            "with perf: the PMU's folder under /sys/bus/event_source/devices, for Arm's "          \
            "big.LITTLE or a hybrid with one type of core enabled"                                 \
    }

static void take_option(void *state, size_t row, const char *value)
{
    static const struct word formats[] = {
        { "perf", PFMX_FORMAT_PERF }, { "wrmsr", PFMX_FORMAT_WRMSR }, { "c", PFMX_FORMAT_C }, { 0 }
    };
    struct export_request *request = state;

    switch (row) {
    case FORMAT:
        request->wanted = true;
        request->how.format = parse_word(value, formats);
        break;
    case PERF_PMU:
        request->how.linux_name = value;
        break;
    case CPU:
        request->how.has_cpu = true;
        request->how.cpu = (uint32_t)parse_number(value, 0, INT32_MAX);
        break;
    case PREFIX:
        request->how.prefix = value;
        break;
    }
}

static void take_perf_option(void *state, size_t row, const char *value)
{
    static const struct word formats[] = { { "perf", PFMX_FORMAT_PERF }, { 0 } };

    if (row == FORMAT)
        parse_word(value, formats);
    take_option(state, row, value);
}

struct cli_group export_group(struct export_request *request, bool perf_only)
{
    static const struct cli_option options[] = {
        [FORMAT] = { "format", 0, "perf|wrmsr|c",
                     "print the argument of perf's -e, wrmsr commands, or a C header" },
        [PERF_PMU] = PERF_PMU_OPTION,
        [CPU] = { "cpu", 0, "N", "with wrmsr: the CPU to program (default 0; on a hybrid, $CPU)" },
        [PREFIX] = { "prefix", 0, "NAME", "with c: how the macros start (default as PFMX_SKL)" },
        { 0 },
    };
    static const struct cli_option perf_options[] = {
        [FORMAT] = { "format", 0, "perf", "print a line for each run: a group for perf's -e" },
        [PERF_PMU] = PERF_PMU_OPTION,
        { 0 },
    };

    return perf_only ? (struct cli_group){ "Export", perf_options, take_perf_option, request }
                     : (struct cli_group){ "Export", options, take_option, request };
}

void check_export_usage(const struct export_request *request, bool json)
{
    const struct pfmx_export *how = &request->how;

    if (request->wanted && json)
        cli_usage_error("give --format or --json, not both");
    if (how->linux_name && !(request->wanted && how->format == PFMX_FORMAT_PERF))
        cli_usage_error("--perf-pmu needs --format perf");
    if (how->has_cpu && how->format != PFMX_FORMAT_WRMSR)
        cli_usage_error("--cpu needs --format wrmsr");
    if (how->prefix && how->format != PFMX_FORMAT_C)
        cli_usage_error("--prefix needs --format c");
}

void choose_export_rules(const struct export_request *export, struct pmu_request *pmus)
{
    if (!export->wanted || export->how.format != PFMX_FORMAT_PERF)
        return;
    if (pmus->has_rules && pmus->options.rules != PFMX_RULES_LINUX)
        cli_usage_error("--format perf follows Linux's rules, so it takes no --rules hardware");
    pmus->options.rules = PFMX_RULES_LINUX;
}

/* perf knows a scale only from a name, and the export gives codes. */
static void note_scales(const struct request *request)
{
    for (size_t i = 0; i < request->parsed.count; i++) {
        const struct pfmx_perf *perf = &request->parsed.members[i].encoding.perf;

        if (perf->scale_unit)
            cli_note("multiply perf's count of %s by %.17g to get %s", request_typed(request, i),
                     perf->scale, perf->scale_unit);
        else if (perf->scale > 1)
            cli_note("multiply perf's count of %s by %g", request_typed(request, i), perf->scale);
    }
}

bool put_export(FILE *out, const struct export_request *export, struct request *request)
{
    struct pfmx_request_error error;
    size_t size, length = USUAL_LENGTH;
    enum pfmx_status status;
    char *text = NULL;

    do {
        size = length + 1;
        text = resize_array(text, size, 1);
        status = pfmx_export_request(&request->parsed, &export->how, text, size, &length, &error);
    } while (length >= size);
    if (!status)
        put_printable(text, out);
    if (!status && export->how.format == PFMX_FORMAT_PERF) {
        fputc('\n', out);
        note_scales(request);
    }
    free(text);
    return !status || request_refuse(request, &error);
}
