/* pfmx verify: whether pfmx's codes count what they should on this machine. */
#define _POSIX_C_SOURCE 200809L

#include "verify.h"

#include "../cli.h"
#include "../json.h"
#include "../printable.h"
#include "../table.h"
#include "commands.h"
#include "doctor.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_MISMATCH = 1,
    EXIT_UNCHECKED = 3,
    MOST_SHOWN = 5 /* failures of one check in the table */
};

static const struct cli_usage usage = {
    "pfmx verify",
    "",
    "Check pfmx's codes on this machine's core PMUs: count loops whose work is known, compare with "
    "the kernel's own codes, and open every event and some full groups. It exits 0 on a pass, 1 on "
    "a mismatch, and 3 if some core type had no count to check.",
    "  pfmx verify\n"
    "  pfmx verify --json >report.json\n",
};

static const struct {
    const char *key, *title;
} checks[CHECK_COUNT] = {
    [CHECK_LOOP] = { "loops", "loops" },
    [CHECK_SYSFS] = { "sysfs", "sysfs names" },
    [CHECK_GENERIC] = { "generic", "generic events" },
    [CHECK_EVENT] = { "events", "listed events" },
    [CHECK_GROUP] = { "groups", "planned groups" },
};

static const struct {
    const char *key, *title;
} verdicts[VERDICT_COUNT] = {
    [PASSED] = { "passed", "passed" },          [SKIPPED] = { "skipped", "skipped" },
    [MISMATCH] = { "mismatch", "mismatch" },    [REFUSED] = { "refused", "refused" },
    [NEVER_RAN] = { "never_ran", "never ran" },
};

struct outcome {
    int status;
    size_t passed, skipped, failed;
    const char *reason; /* with EXIT_UNCHECKED */
};

/* Codes that merely open prove little, so a pass takes a compared count on each core type. */
static struct outcome outcome_of(const struct report *report)
{
    struct outcome outcome = { .status = EXIT_SUCCESS };
    size_t counted_cores = 0;

    for (const struct core_report *core = report->cores; core < report->cores + report->core_count;
         core++) {
        counted_cores += core->tally[CHECK_LOOP][PASSED] || core->tally[CHECK_GENERIC][PASSED];
        for (size_t i = 0; i < core->finding_count; i++) {
            outcome.passed += core->findings[i].verdict == PASSED;
            outcome.skipped += core->findings[i].verdict == SKIPPED;
            outcome.failed += core->findings[i].verdict >= MISMATCH;
        }
    }
    if (outcome.failed) {
        outcome.status = EXIT_MISMATCH;
    } else if (counted_cores == 0) {
        outcome.status = EXIT_UNCHECKED;
        outcome.reason =
            report->obstacle.status ? report->obstacle.message : "no count could be compared";
    } else if (counted_cores < report->core_count) {
        outcome.status = EXIT_UNCHECKED;
        outcome.reason = "no count could be compared on one of the core types";
    }
    return outcome;
}

static void add_json_finding(struct json *json, const struct finding *finding)
{
    json_object(json, NULL);
    if (finding->work)
        json_string(json, "work", finding->work);
    json_string(json, "name", *finding->name ? finding->name : NULL);
    json_string(json, "verdict", verdicts[finding->verdict].key);
    if (finding->has_count) {
        json_number(json, "count", finding->count);
        json_number(json, "least", finding->least);
        if (finding->most == UINT64_MAX)
            json_null(json, "most");
        else
            json_number(json, "most", finding->most);
    }
    json_string(json, "detail", finding->detail);
    json_end_object(json);
}

static void add_json_core(struct json *json, const struct core_report *core)
{
    json_object(json, NULL);
    json_string(json, "source", core->source->name);
    json_string(json, "pmu", core->table);
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        json_object(json, checks[check].key);
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            json_number(json, verdicts[verdict].key, core->tally[check][verdict]);
        json_array(json, "findings");
        /* Thousands of events that opened would bury the rest. */
        for (size_t i = 0; i < core->finding_count; i++)
            if (core->findings[i].check == check &&
                (check != CHECK_EVENT || core->findings[i].verdict != PASSED))
                add_json_finding(json, &core->findings[i]);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_object(json);
}

static void print_json(const struct report *report, const struct outcome *outcome)
{
    static struct diagnosis diagnosis;
    struct json json = { 0 };

    json_object(&json, NULL);
    json_string(&json, "result",
                outcome->failed   ? "mismatch"
                : outcome->reason ? "unchecked"
                                  : "pass");
    json_string(&json, "reason", outcome->reason);
    json_string(&json, "version", pfmx_version());
    json_array(&json, "pmus");
    for (size_t i = 0; i < report->core_count; i++)
        add_json_core(&json, &report->cores[i]);
    json_end_array(&json);
    examine_machine(&diagnosis);
    json_diagnosis(&json, "machine", &diagnosis);
    json_end_object(&json);
}

static void add_finding(struct table *table, const char *label, const struct finding *finding)
{
    table_cell(table, label);
    table_cell(table, verdicts[finding->verdict].title);

    FILE *cell = table_cell(table, "");

    put_printable(finding->name, cell);
    fputs(*finding->name ? ": " : "", cell);
    put_printable(finding->detail, cell);
}

static void add_summary(struct table *table, const struct core_report *core, enum check check)
{
    const size_t *tally = core->tally[check];
    size_t failed = tally[MISMATCH] + tally[REFUSED] + tally[NEVER_RAN], shown = 0;

    table_cell(table, checks[check].title);
    table_cell(table, failed ? "failed" : verdicts[tally[PASSED] ? PASSED : SKIPPED].title);

    FILE *cell = table_cell(table, "");

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (tally[verdict] || verdict == PASSED)
            fprintf(cell, "%s%zu %s", verdict ? ", " : "", tally[verdict], verdicts[verdict].title);
    if (failed > MOST_SHOWN)
        fputs("; --json lists them all", cell);
    for (size_t i = 0; i < core->finding_count && shown < MOST_SHOWN; i++)
        if (core->findings[i].check == check && core->findings[i].verdict >= MISMATCH) {
            add_finding(table, "", &core->findings[i]);
            shown++;
        }
}

static void print_core(const struct core_report *core)
{
    struct table table;

    put_printable(core->source->name, stdout);
    if (!core->table) {
        fputs(": skipped, as no table is known to be right for it\n\n", stdout);
        return;
    }
    printf(", with the table %s\n", core->table);
    table_start(&table, "Check|Result|Details");
    for (size_t i = 0; i < core->finding_count; i++)
        if (core->findings[i].check == CHECK_LOOP)
            add_finding(&table, core->findings[i].work, &core->findings[i]);
    for (enum check check = CHECK_LOOP + 1; check < CHECK_COUNT; check++)
        add_summary(&table, core, check);
    table_print(&table);
    putchar('\n');
}

static void print_text(const struct report *report, const struct outcome *outcome)
{
    static const char unchecked[] = "Not verified: ";

    for (size_t i = 0; i < report->core_count; i++)
        print_core(&report->cores[i]);
    if (outcome->reason) {
        put_styled(stdout, STYLE_WARNING, unchecked);
        put_wrapped(stdout, outcome->reason, sizeof unchecked - 1, 0);
        putchar('\n');
        return;
    }
    put_styled(stdout, outcome->failed ? STYLE_FAULT : STYLE_GOOD,
               outcome->failed ? "Mismatch" : "Pass");
    printf(": %zu checks passed, %zu failed, %zu skipped\n", outcome->passed, outcome->failed,
           outcome->skipped);
}

#define CLEAR_LINE "\r\033[K"

static void show_progress(const char *table, enum check check, size_t done, size_t total)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, CLEAR_LINE "%s: %s, %zu of %zu", table, checks[check].title, done + 1,
                total);
}

static void free_findings(struct core_report *core)
{
    for (size_t i = 0; i < core->finding_count; i++) {
        free(core->findings[i].name);
        free(core->findings[i].detail);
    }
    free(core->findings);
}

int run_verify(int argc, char **argv)
{
    bool json = false;
    const struct cli_group group = cli_json_group(&json);
    struct report report = { 0 };

    if (cli_parse(&usage, &group, 1, argc, argv) < argc)
        cli_usage_error("verify takes no arguments");
    verify_machine(&report, show_progress);
    if (report.core_count && isatty(STDERR_FILENO))
        fputs(CLEAR_LINE, stderr);

    const struct outcome outcome = outcome_of(&report);

    (json ? print_json : print_text)(&report, &outcome);
    for (size_t i = 0; i < report.core_count; i++)
        free_findings(&report.cores[i]);
    return outcome.status;
}
