/* Planning, from the events' text to the plan; and export. */
#include "bench.h"

#include <perfmon/pfmx_export.h>
#include <perfmon/pfmx_plan.h>
#include <perfmon/pfmx_request.h>

#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 9

static struct pfmx_event events[PFMX_MAX_PLAN_EVENTS];
static struct pfmx_plan plan;

struct list {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    struct texts texts;
    void *workspace;
};

static size_t plan_list(const void *input)
{
    const struct list *list = input;
    struct pfmx_plan_request request = { .events = events, .count = list->texts.count };

    for (size_t i = 0; i < request.count; i++)
        if (pfmx_event_parse(list->pmu, list->texts.of[i], &events[i], NULL))
            fail("cannot parse", list->texts.of[i]);
    if (pfmx_plan(list->pmu, &request, &list->options, list->workspace,
                  pfmx_plan_workspace_size(request.count), &plan, NULL))
        fail("cannot plan", list->texts.of[0]);
    return 1;
}

static void bench_list(const char *pmu, enum pfmx_rules rules, struct texts texts)
{
    struct list list = {
        need_pmu(pmu), { .rules = rules }, texts, malloc(pfmx_plan_workspace_size(texts.count))
    };
    struct work work = { plan_list, NULL, &list, 0 };

    measure(&work, 1, ROUNDS);
    printf("%-11s %8zu %8zu %8zu %8zu %9.3f\n", pmu, texts.count, plan.distinct_count,
           plan.run_count, plan.lower_bound, work.nanoseconds / 1e6);
    free(list.workspace);
    free_texts(&texts);
}

/* Those of a PMU's names that Linux opens and schedules alone. */
static struct texts names_for_linux(const char *pmu)
{
    const struct pfmx_options options = { .rules = PFMX_RULES_LINUX };
    struct texts all = all_names(pmu), kept = { 0 };
    struct pfmx_config config;

    for (size_t i = 0; i < all.count; i++)
        if (!pfmx_encode(need_pmu(pmu), all.of[i], &options, &config, NULL))
            share_text(&kept, all.of[i]);
    free_texts(&all);
    return kept;
}

static void bench_linux_plans(void)
{
    static const char *const pmus[] = { "spr", "clx", "hsw", "zen5", "fam15h", "arm_n1" };
    struct texts names = names_for_linux("spr"), mixed = shuffled(&names, names.count);

    puts("under Linux's rules");
    for (size_t count = 10; count <= 40; count *= 4) {
        struct texts few = { 0 };

        while (few.count < count)
            share_text(&few, mixed.of[few.count]);
        bench_list("spr", PFMX_RULES_LINUX, few);
    }
    for (size_t i = 0; i < COUNT_OF(pmus); i++)
        bench_list(pmus[i], PFMX_RULES_LINUX, names_for_linux(pmus[i]));
    for (size_t count = 1000; count <= PFMX_MAX_PLAN_EVENTS; count *= 10)
        bench_list("spr", PFMX_RULES_LINUX, variants("spr", &names, count));
    free_texts(&mixed);
    free_texts(&names);
}

struct unit_lists {
    struct list of[PFMX_MAX_REQUEST_PMUS];
    size_t count;
};

static struct pfmx_plan totals;

/* A processor's core and units count side by side, so the longest plan decides. */
static size_t plan_units(const void *input)
{
    const struct unit_lists *lists = input;

    totals = (struct pfmx_plan){ 0 };
    for (size_t i = 0; i < lists->count; i++) {
        plan_list(&lists->of[i]);
        totals.distinct_count += plan.distinct_count;
        if (plan.run_count > totals.run_count)
            totals.run_count = plan.run_count;
        if (plan.lower_bound > totals.lower_bound)
            totals.lower_bound = plan.lower_bound;
    }
    return 1;
}

static void bench_processor(const char *core)
{
    struct unit_lists lists = { .count = 0 };
    struct work work = { plan_units, NULL, &lists, 0 };
    struct pfmx_pmu_info info;
    size_t count = 0;

    for (const struct pfmx_pmu *pmu = need_pmu(core); !pfmx_pmu_info(pmu, NULL, &info);
         pmu = pfmx_unit_at(need_pmu(core), lists.count - 1)) {
        struct texts names = all_names(info.name);

        lists.of[lists.count++] =
            (struct list){ pmu, .texts = names, malloc(pfmx_plan_workspace_size(names.count)) };
        count += names.count;
    }
    measure(&work, 1, ROUNDS);
    printf("%-11s %8zu %8zu %8zu %8zu %9.3f\n", core, count, totals.distinct_count,
           totals.run_count, totals.lower_bound, work.nanoseconds / 1e6);
    for (size_t i = 0; i < lists.count; i++) {
        free(lists.of[i].workspace);
        free_texts(&lists.of[i].texts);
    }
}

static void bench_unit_plans(void)
{
    if (!pfmx_pmu_find("skx_unc_cha"))
        return;
    puts("one unit, under the hardware's and Linux's rules");
    bench_list("skx_unc_cha", PFMX_RULES_HARDWARE, all_names("skx_unc_cha"));
    bench_list("skx_unc_cha", PFMX_RULES_LINUX, names_for_linux("skx_unc_cha"));
    puts("the core and all units of a processor (goal: 20 for spr)");
    bench_processor("skx");
    bench_processor("spr");
}

static size_t export_set(const void *input)
{
    const struct pfmx_pmu *pmu = need_pmu("spr");
    char text[4096];

    for (unsigned i = 0; i < 100; i++)
        if (pfmx_export(pmu, events, 4, NULL, input, text, sizeof text, NULL, NULL))
            fail("cannot export", "spr");
    return 100;
}

static size_t export_list(const void *input)
{
    static char workspace[1 << 16];
    const struct pfmx_options options = { .rules = PFMX_RULES_LINUX };
    const struct pfmx_part part = { .pmu = need_pmu("spr"), .options = &options };
    struct pfmx_request request;
    char text[4096];

    pfmx_request_init(&request, &part, 1, workspace, sizeof workspace);
    for (unsigned i = 0; i < 100; i++)
        if (pfmx_request_parse(&request, input, NULL) ||
            pfmx_export_request(&request, &(struct pfmx_export){ 0 }, text, sizeof text, NULL,
                                NULL))
            fail("cannot export", input);
    return 100;
}

static void bench_export(void)
{
    static const char *const set[] = { "cycles", "instructions", "branches", "L2_RQSTS.MISS" };
    static const char *const formats[] = { "perf", "wrmsr", "c" };

    for (size_t i = 0; i < COUNT_OF(set); i++)
        pfmx_event_parse(need_pmu("spr"), set[i], &events[i], NULL);
    printf("\n%-24s %9s\n", "export of 4 events", "us");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct work work = { export_set, NULL, &(struct pfmx_export){ .format = i }, 0 };

        measure(&work, 1, ROUNDS);
        printf("%-24s %9.2f\n", formats[i], work.nanoseconds / 1e3);
    }

    struct work work = { export_list, NULL, "{cycles,topdown-retiring}:k,branches/name=b/,cs", 0 };

    measure(&work, 1, ROUNDS);
    printf("%-24s %9.2f\n", "perf, from a list's text", work.nanoseconds / 1e3);
}

/* With those that count only beside a partner. */
static struct texts listed_events(const char *pmu)
{
    struct texts names = { 0 };
    struct pfmx_entry entry;

    for (unsigned i = 0; !pfmx_entry_at(need_pmu(pmu), NULL, i, PFMX_NO_MASK, &entry); i++)
        add_text(&names, entry.name);
    return names;
}

void bench_plan(void)
{
    static const char *const pmus[] = { "spr", "clx", "zen5", "fam15h", "netburst", "montecito" };
    static const char *const powers[] = { "power8", "power9", "power10" };
    struct texts names = all_names("spr");

    printf("\n%-11s %8s %8s %8s %8s %9s   goal: 10 for spr's table\n", "plan", "events", "distinct",
           "runs", "bound", "ms");
    for (size_t i = 0; i < COUNT_OF(pmus); i++)
        bench_list(pmus[i], PFMX_RULES_HARDWARE, all_names(pmus[i]));
    for (size_t i = 0; i < COUNT_OF(powers); i++)
        bench_list(powers[i], PFMX_RULES_HARDWARE, listed_events(powers[i]));
    for (size_t count = 1000; count <= PFMX_MAX_PLAN_EVENTS; count *= 10)
        bench_list("spr", PFMX_RULES_HARDWARE, variants("spr", &names, count));
    free_texts(&names);
    bench_linux_plans();
    bench_unit_plans();
    bench_export();
}
