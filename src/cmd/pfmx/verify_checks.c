/* Every check counts the user-level code of this thread, which needs the least privilege. */
#define _GNU_SOURCE

#include "verify.h"

#include "../cli.h"
#include "../text.h"

#if PFMX_WITH_PERF_EVENT

#include "verify_loops.h"

#include <perfmon/pfmx_plan.h>

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    /* Tolerances, in per cent. docs/man/pfmx.1 states them. */
    RETIRED_TOLERANCE = 1,
    MISPREDICTION_TOLERANCE = 20,
    SPECULATION_ALLOWANCE = 25, /* on top of either, upwards only */
    GENERIC_TOLERANCE = 5,
    FEWEST_TO_COMPARE = 1000,

    ATTEMPTS = 3,       /* other users of the PMU can spoil one */
    GROUP_SAMPLE = 256, /* events to plan groups from */
    CODE_BITS = 16,     /* the event and its mask */
    LONG_PERIOD = 1 << 30,
    HYBRID_TYPE_SHIFT = 32 /* where a generic event's config names the core type */
};

struct checker {
    struct pfmx_perf_event_info info; /* with one source */
    const struct pfmx_perf_event_source *source;
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    struct pfmx_perf_event_name *names;
    size_t name_count;
    struct pfmx_event *good_events; /* those that ran, without sampling */
    size_t good_count;
    struct core_report *report;
    progress_function *progress;
};

/* A group, and what became of it. */
struct trial {
    struct perf_event_attr attrs[PFMX_MAX_EVENTS];
    size_t count;
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];
    struct pfmx_error error;
};

__attribute__((format(printf, 5, 6))) static struct finding *
record(struct checker *x, enum check check, const char *name, enum verdict verdict,
       const char *format, ...)
{
    struct core_report *report = x->report;
    struct finding finding = { .check = check,
                               .verdict = verdict,
                               .name = copy_text(name, SIZE_MAX) };
    struct text text;
    va_list args;

    va_start(args, format);
    vfprintf(text_open(&text), format, args);
    va_end(args);
    finding.detail = text_close(&text);
    report->tally[check][verdict]++;
    report->findings = resize_array(report->findings, report->finding_count + 1, sizeof finding);
    report->findings[report->finding_count] = finding;
    return &report->findings[report->finding_count++];
}

/* The attrs for an event or a group, with those of the events that pfmx adds. */
static bool prepare(const struct checker *x, const char *text, uint64_t period, struct trial *trial)
{
    const struct pfmx_perf_event_settings settings = { .period = period };
    struct pfmx_request *request;
    enum pfmx_status status =
        pfmx_perf_event_encode(&x->info, text, &settings, &request, &trial->error);

    if (status)
        return false;
    trial->count = request->count;
    for (size_t i = 0; i < request->count && !status; i++)
        status = pfmx_perf_event_fill_member(&x->info, request, i, &settings, &trial->attrs[i],
                                             sizeof *trial->attrs, &trial->error);
    free(request);
    return !status;
}

/* A lack of privilege, or a virtual machine's lack of precise sampling, says nothing of a code. */
static bool is_excused(const struct trial *trial, int cause)
{
    return trial->error.status != PFMX_E_SYSTEM || cause == EACCES || cause == EPERM ||
           cause == EBUSY || cause == EMFILE ||
           (cause == EOPNOTSUPP && trial->attrs[trial->count - 1].precise_ip);
}

/* PASSED if the group ran all the while. Otherwise the trial's error says why not. */
static enum verdict run(const struct checker *x, struct trial *trial, void (*work)(void))
{
    bool ran = false;

    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (pfmx_perf_event_trial(x->source, trial->attrs, sizeof *trial->attrs, trial->count, work,
                                  trial->counts, &trial->error))
            return is_excused(trial, errno) ? SKIPPED : REFUSED;
        ran |= trial->counts->running > 0;
        if (ran && (!work || trial->counts->running >= trial->counts->enabled))
            return PASSED;
    }
    set_error(&trial->error, PFMX_E_SYSTEM, "%s",
              ran ? "it had to take turns with other users of the counters"
                  : "the kernel opened it, and never gave it counters");
    return ran ? SKIPPED : NEVER_RAN;
}

/* By name too, so that a wrong code is counted and not skipped. */
static bool is_listed(const struct checker *x, const char *name, uint64_t config)
{
    for (size_t i = 0; i < x->name_count; i++)
        if (strcasecmp(x->names[i].name, name) == 0 ||
            (x->names[i].understood && x->names[i].config == config))
            return true;
    return false;
}

static void set_limits(enum pfmx_work work, unsigned traits, struct finding *limits)
{
    uint64_t count = known_work[work].count;
    unsigned below = work == PFMX_WORK_MISPREDICTIONS ? MISPREDICTION_TOLERANCE : RETIRED_TOLERANCE;
    unsigned above = below + (traits & PFMX_WORK_SPECULATIVE ? SPECULATION_ALLOWANCE : 0);

    limits->least = count - count * below / 100;
    limits->most = known_work[work].at_least ? UINT64_MAX : count + count * above / 100;
}

static struct finding *record_count(struct checker *x, enum check check, const char *name,
                                    const struct finding *found, const char *expectation)
{
    bool fits = found->count >= found->least && found->count <= found->most;
    struct finding *finding = record(x, check, name, fits ? PASSED : MISMATCH,
                                     "counted %" PRIu64 "; %s", found->count, expectation);

    finding->has_count = true;
    finding->count = found->count;
    finding->least = found->least;
    finding->most = found->most;
    return finding;
}

static struct finding *check_loop(struct checker *x, enum pfmx_work work)
{
    unsigned traits;
    const char *name = pfmx_work_event(x->pmu, work, &traits);
    struct finding found = { 0 };
    struct trial trial;
    char expectation[64];

    if (!name)
        return record(x, CHECK_LOOP, "", SKIPPED, "the table names no event for them");
    if (!known_work[work].count)
        return record(x, CHECK_LOOP, name, SKIPPED, "no loop has a known count here");
    if (!prepare(x, name, 0, &trial))
        return record(x, CHECK_LOOP, name, SKIPPED, "%s", trial.error.message);
    if (traits & PFMX_WORK_IF_LISTED && !is_listed(x, name, trial.attrs->config))
        return record(x, CHECK_LOOP, name, SKIPPED, "not in the kernel's events/");
    set_limits(work, traits, &found);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        enum verdict verdict =
            run(x, &trial, work == PFMX_WORK_MISPREDICTIONS ? run_erratic_loop : run_steady_loop);

        if (verdict != PASSED)
            return record(x, CHECK_LOOP, name, verdict, "%s", trial.error.message);
        found.count = trial.counts->value;
        if (found.count >= found.least && found.count <= found.most)
            break;
    }
    if (found.most == UINT64_MAX)
        snprintf(expectation, sizeof expectation, "want %" PRIu64 " or more", found.least);
    else
        snprintf(expectation, sizeof expectation, "want %" PRIu64 " to %" PRIu64, found.least,
                 found.most);
    return record_count(x, CHECK_LOOP, name, &found, expectation);
}

static void check_loops(struct checker *x)
{
    static const char *const works[WORK_KINDS] = { "instructions", "branches", "mispredictions",
                                                   "loads",        "stores",   "flops" };

    for (unsigned work = 0; work < WORK_KINDS; work++) {
        x->progress(x->report->table, CHECK_LOOP, work, WORK_KINDS);
        check_loop(x, (enum pfmx_work)work)->work = works[work];
    }
}

static bool resolve(const struct checker *x, const char *text, struct pfmx_encoding *encoding,
                    struct pfmx_error *error)
{
    struct pfmx_event event;

    return !pfmx_event_parse(x->pmu, text, &event, error) &&
           !pfmx_event_resolve(x->pmu, &event, &x->options, encoding, error);
}

/*
 * A fixed counter counts one thing, but may have two codes, as Intel's reference cycles do. The
 * any-thread bit, above the code, changes what it counts.
 */
static bool is_same_fixed_event(const struct checker *x, const struct pfmx_encoding *ours,
                                uint64_t config)
{
    struct pfmx_encoding theirs;
    struct pfmx_pmu_info info;
    char raw[24];

    snprintf(raw, sizeof raw, "r%" PRIx64, config);
    return (ours->perf.config ^ config) >> CODE_BITS == 0 &&
           !pfmx_pmu_info(x->pmu, &x->options, &info) && resolve(x, raw, &theirs, NULL) &&
           ours->counters & theirs.counters & info.fixed;
}

static void check_name(struct checker *x, const struct pfmx_perf_event_name *name)
{
    struct pfmx_encoding encoding;
    const struct pfmx_perf *perf = &encoding.perf;
    struct pfmx_error error;

    if (!name->understood)
        record(x, CHECK_SYSFS, name->name, SKIPPED, "its terms or scale give no code: %s",
               name->terms);
    else if (!resolve(x, name->name, &encoding, &error))
        record(x, CHECK_SYSFS, name->name, SKIPPED, "%s", error.message);
    else if (perf->config1 == name->config1 && perf->config2 == name->config2 &&
             perf->scale == name->scale &&
             (perf->config == name->config || is_same_fixed_event(x, &encoding, name->config)))
        record(x, CHECK_SYSFS, name->name, PASSED, "%s%s", name->terms,
               perf->config == name->config ? "" : "; pfmx has its fixed counter's other code");
    else
        record(x, CHECK_SYSFS, name->name, MISMATCH,
               "pfmx has config %#" PRIx64 ", config1 %#" PRIx64 ", config2 %#" PRIx64
               ", scale %g; the kernel has %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ", %" PRIu32,
               perf->config, perf->config1, perf->config2, perf->scale, name->config, name->config1,
               name->config2, name->scale);
}

static void run_all_loops(void)
{
    run_steady_loop();
    run_erratic_loop();
    run_sweep();
}

/* In one group the two see the same instructions, so even cache misses can be compared. */
static void check_generic(struct checker *x, const char *name, uint32_t type, uint64_t config)
{
    struct finding found = { 0 };
    struct trial trial;
    char expectation[96];

    if (!prepare(x, name, 0, &trial)) {
        record(x, CHECK_GENERIC, name, SKIPPED, "%s", trial.error.message);
        return;
    }
    if (trial.attrs->type == type) {
        record(x, CHECK_GENERIC, name, SKIPPED, "pfmx leaves its code to the kernel too");
        return;
    }
    trial.attrs[1] = trial.attrs[0];
    trial.attrs[1].type = type;
    trial.attrs[1].config = config;
    trial.attrs[1].config1 = 0;
    trial.count = 2;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        /* The kernel may lack the generic event, or have only one counter for the two. */
        if (run(x, &trial, run_all_loops) != PASSED) {
            record(x, CHECK_GENERIC, name, SKIPPED, "the two do not count together: %s",
                   trial.error.message);
            return;
        }

        uint64_t generic = trial.counts[1].value, slack = generic * GENERIC_TOLERANCE / 100;

        found = (struct finding){ .count = trial.counts[0].value,
                                  .least = generic - slack,
                                  .most = generic + slack };
        if (generic < FEWEST_TO_COMPARE && found.count < FEWEST_TO_COMPARE) {
            record(x, CHECK_GENERIC, name, SKIPPED, "too few to compare: %" PRIu64 " and %" PRIu64,
                   found.count, generic);
            return;
        }
        if (found.count >= found.least && found.count <= found.most)
            break;
    }
    snprintf(expectation, sizeof expectation, "the kernel's event counted %" PRIu64,
             trial.counts[1].value);
    record_count(x, CHECK_GENERIC, name, &found, expectation);
}

static void check_generics(struct checker *x, bool is_hybrid)
{
    uint64_t config, core_type = is_hybrid ? (uint64_t)x->source->type << HYBRID_TYPE_SHIFT : 0;
    size_t total = 0;
    uint32_t type;

    while (pfmx_generic_at(x->pmu, total, &type, &config))
        total++;
    for (size_t i = 0; i < total; i++) {
        const char *name = pfmx_generic_at(x->pmu, i, &type, &config);

        x->progress(x->report->table, CHECK_GENERIC, i, total);
        check_generic(x, name, type, core_type | config);
    }
}

static enum verdict check_opening(struct checker *x, enum check check, const char *text,
                                  struct trial *trial)
{
    enum verdict verdict = run(x, trial, NULL);

    record(x, check, text, verdict, "%s", verdict == PASSED ? "" : trial->error.message);
    return verdict;
}

static void check_event(struct checker *x, unsigned index, unsigned mask)
{
    struct pfmx_entry entry;
    struct pfmx_event event;
    struct trial trial;
    char name[PFMX_MAX_TEXT];

    if (pfmx_entry_at(x->pmu, &x->options, index, mask, &entry) || entry.hidden ||
        (mask == PFMX_NO_MASK && entry.needs_mask) ||
        pfmx_event_make(x->pmu, index, &mask, mask != PFMX_NO_MASK, &event))
        return;
    pfmx_event_name(x->pmu, &event, name, sizeof name);

    bool counts = prepare(x, name, 0, &trial);

    /* Linux opens a precise event only for sampling. */
    if (!counts && !prepare(x, name, LONG_PERIOD, &trial)) {
        record(x, CHECK_EVENT, name, SKIPPED, "%s", trial.error.message);
    } else if (check_opening(x, CHECK_EVENT, name, &trial) == PASSED && counts) {
        x->good_events = resize_array(x->good_events, x->good_count + 1, sizeof event);
        x->good_events[x->good_count++] = event;
    }
}

static void check_events(struct checker *x, unsigned event_count)
{
    for (unsigned i = 0; i < event_count; i++) {
        struct pfmx_entry entry;

        x->progress(x->report->table, CHECK_EVENT, i, event_count);
        if (pfmx_entry_at(x->pmu, &x->options, i, PFMX_NO_MASK, &entry) || entry.hidden)
            continue;
        check_event(x, i, PFMX_NO_MASK);
        for (unsigned mask = 0; mask < entry.mask_count; mask++)
            check_event(x, i, mask);
    }
}

static void check_group(struct checker *x, const struct pfmx_run *group)
{
    struct text text;
    FILE *stream = text_open(&text);
    struct trial trial;

    for (size_t i = 0; i < group->count; i++) {
        char name[PFMX_MAX_TEXT];

        pfmx_event_name(x->pmu, &group->events[i], name, sizeof name);
        fprintf(stream, "%c%s", i ? ',' : '{', name);
    }
    fputc('}', stream);
    text_close(&text);
    if (prepare(x, text.data, 0, &trial))
        check_opening(x, CHECK_GROUP, text.data, &trial);
    else
        record(x, CHECK_GROUP, text.data, SKIPPED, "%s", trial.error.message);
    free(text.data);
}

/* The planner fills its runs. The sample is spread evenly over the events that ran alone. */
static void check_groups(struct checker *x)
{
    const struct pfmx_plan_request request = {
        .events = x->good_events,
        .count = x->good_count < GROUP_SAMPLE ? x->good_count : GROUP_SAMPLE,
    };
    struct pfmx_plan_error error;
    struct pfmx_plan plan;
    struct pfmx_run group;

    if (request.count == 0)
        return;
    for (size_t i = 0; i < request.count; i++)
        x->good_events[i] = x->good_events[i * x->good_count / request.count];

    size_t size = pfmx_plan_workspace_size(request.count);
    void *workspace = resize_array(NULL, size, 1);

    if (pfmx_plan(x->pmu, &request, &x->options, workspace, size, &plan, &error))
        record(x, CHECK_GROUP, "", SKIPPED, "%s", error.error.message);
    else
        for (size_t i = 0; !pfmx_plan_run(&plan, i, &group); i++) {
            x->progress(x->report->table, CHECK_GROUP, i, plan.run_count);
            check_group(x, &group);
        }
    free(workspace);
}

static void check_core(const struct pfmx_perf_event_info *info, struct core_report *report,
                       progress_function *progress)
{
    struct checker x = { .info = *info, .report = report, .progress = progress };
    struct pfmx_pmu_info table;
    struct pfmx_error error;

    x.info.source_count = 1;
    x.info.sources[0] = *report->source;
    x.source = report->source;
    x.pmu = x.source->match.pmu;
    x.options.target = x.source->match.target;
    x.options.rules = PFMX_RULES_LINUX;
    pfmx_pmu_info(x.pmu, NULL, &table);
    report->table = table.name;
    if (pfmx_perf_event_names(x.source, &x.names, &x.name_count, &error))
        record(&x, CHECK_SYSFS, "", SKIPPED, "%s", error.message);
    check_loops(&x);
    for (size_t i = 0; i < x.name_count; i++)
        check_name(&x, &x.names[i]);
    check_generics(&x, info->source_count > 1);
    check_events(&x, table.event_count);
    check_groups(&x);
    free(x.names);
    free(x.good_events);
}

void verify_machine(struct report *report, progress_function *progress)
{
    const struct pfmx_perf_event_request simplest = { .events = "instructions" };
    struct pfmx_perf_event_context context;

    /* The probe would not do: it takes a wrong code, which counts nothing, for a missing PMU. */
    if (pfmx_perf_event_survey(NULL, &report->info, &report->obstacle) ||
        pfmx_perf_event_open(&simplest, &context, &report->obstacle))
        return;
    pfmx_perf_event_close(&context);
    report->obstacle.status = PFMX_OK;
    for (unsigned i = 0; i < report->info.source_count; i++) {
        struct core_report *core = &report->cores[report->core_count++];

        core->source = &report->info.sources[i];
        if (core->source->match.pmu)
            check_core(&report->info, core, progress);
    }
}

#else

void verify_machine(struct report *report, progress_function *progress)
{
    (void)progress;
    set_error(&report->obstacle, PFMX_E_UNSUPPORTED,
              "the perf_event backend is left out of this build");
}

#endif
