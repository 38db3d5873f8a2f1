/* Requests: from a list's text to its members, and from those to registers. */
#include "bench.h"

#include <perfmon/pfmx_request.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 9

struct job {
    struct pfmx_request *request;
    const char *list;
    size_t repeats;
    enum pfmx_status encoded; /* what encoding must return */
};

static size_t parse(const void *input)
{
    const struct job *job = input;

    for (size_t i = 0; i < job->repeats; i++)
        if (pfmx_request_parse(job->request, job->list, NULL))
            fail("requests", "cannot parse a list");
    return job->repeats;
}

static size_t encode(const void *input)
{
    const struct job *job = input;

    for (size_t i = 0; i < job->repeats; i++)
        if (pfmx_request_encode(job->request, NULL) != job->encoded)
            fail("requests", "encoding gave another status");
    return job->repeats;
}

/* A list too long for a set is one to plan; encoding it times the refusal. */
static void bench_request(const char *title, const struct pfmx_part *parts, size_t part_count,
                          const char *list)
{
    size_t count = pfmx_list_count(list), size = pfmx_request_workspace_size(part_count, count);
    bool small = count <= PFMX_MAX_EVENTS, fits = small || parts->options;
    void *workspace = malloc(size);
    struct pfmx_request request;
    struct job job = { &request, list, small ? 1000 : 1, fits ? PFMX_OK : PFMX_E_NO_ASSIGNMENT };
    struct work works[] = { { .run = parse, .input = &job }, { .run = encode, .input = &job } };

    if (pfmx_request_init(&request, parts, part_count, workspace, size))
        fail("requests", "no workspace");
    measure(works, COUNT_OF(works), ROUNDS);
    printf("%-24s %8zu %8zu %10.2f %10.2f%s\n", title, count, request.count,
           works[0].nanoseconds / 1e3, works[1].nanoseconds / 1e3, fits ? "" : " (refused)");
    free(workspace);
}

/* Those of perf's own names that encode as lone events. */
static struct texts perf_names(const struct pfmx_part *part)
{
    struct texts names = { NULL, 0 };
    struct pfmx_config config;
    const char *name;

    for (size_t i = 0; (name = pfmx_perf_name_at(part->pmu, i)); i++)
        if (!pfmx_encode(part->pmu, name, part->options, &config, NULL) && config.event_count == 1)
            add_text(&names, name);
    return names;
}

/* The longest list that there may be, of these names in no order. */
static char *longest_list(struct texts names)
{
    struct texts texts = shuffled(&names, PFMX_MAX_REQUEST_EVENTS);
    size_t size = 0, length = 0;

    for (size_t i = 0; i < PFMX_MAX_REQUEST_EVENTS; i++)
        size += strlen(texts.of[i]) + 1;

    char *list = malloc(size);

    if (!list)
        fail("requests", "out of memory");
    for (size_t i = 0; i < PFMX_MAX_REQUEST_EVENTS; i++)
        length += (size_t)snprintf(list + length, size - length, "%s%s", i ? "," : "", texts.of[i]);
    free_texts(&texts);
    free_texts(&names);
    return list;
}

static void bench_linux(void)
{
    static const struct pfmx_options rules = { .rules = PFMX_RULES_LINUX };
    const struct pfmx_part spr = { .pmu = need_pmu("spr"), .options = &rules };
    char *of_vendor = longest_list(all_names("spr")), *of_perf = longest_list(perf_names(&spr));

    bench_request("spr, Linux: top-down", &spr, 1,
                  "topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound");
    bench_request("spr, Linux: perf stat", &spr, 1,
                  "task-clock,cycles,instructions,{L1-dcache-loads,LLC-load-misses}:uk");
    bench_request("spr, Linux: Intel's names", &spr, 1, of_vendor);
    bench_request("spr, Linux: perf's names", &spr, 1, of_perf);
    free(of_vendor);
    free(of_perf);
}

static void bench_units(void)
{
    static const struct pfmx_options rules = { .rules = PFMX_RULES_LINUX };
    struct pfmx_part parts[PFMX_MAX_REQUEST_PMUS] = { { need_pmu("spr"), &rules, { 0 } } };
    char *long_list = longest_list(all_names("spr_unc_cha"));
    size_t count = 1;

    while ((parts[count].pmu = pfmx_unit_at(parts->pmu, count - 1)))
        parts[count++].options = &rules;
    bench_request("spr and its units", parts, count,
                  "cycles,UNC_M_CAS_COUNT.RD,UNC_M_CAS_COUNT.WR,energy-pkg");
    bench_request("spr and its units", parts, count, long_list);
    free(long_list);
}

static void bench_sampling(void)
{
    static const struct pfmx_options branches = { .use = PFMX_USE_LBR };
    static const struct {
        const char *title, *pmu, *list;
        const struct pfmx_options *options;
    } rows[] = {
        { "skl: periods", "skl", "cycles:period=100003,branch-misses:period=1009", NULL },
        { "spr: load latency", "spr", "mem-loads:ldlat=30:period=1009", NULL },
        { "ptl_cgc: PEBS", "ptl_cgc", "instructions:p:period=100003", NULL },
        { "spr: branch records", "spr", "branches:period=50021", &branches },
        { "zen4: branch records", "zen4", "cycles:period=100003", &branches },
        { "arm_n1: a period", "arm_n1", "cycles:period=100003", NULL },
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct pfmx_part part = { .pmu = need_pmu(rows[i].pmu), .options = rows[i].options };

        bench_request(rows[i].title, &part, 1, rows[i].list);
    }
}

void bench_requests(void)
{
    static const char short_list[] = "{cycles,instructions}:k,branches,LONGEST_LAT_CACHE.MISS";
    const struct pfmx_part parts[] = { { .pmu = need_pmu("adl_glc") },
                                       { .pmu = need_pmu("adl_grt") } };
    char *long_list = longest_list(all_names("adl_glc"));

    printf("\n%-24s %8s %8s %10s %10s\n", "requests", "events", "members", "parse, us",
           "encode, us");
    for (size_t count = 1; count <= COUNT_OF(parts); count++) {
        const char *title = count == 1 ? "adl_glc" : "adl_glc, adl_grt";

        bench_request(title, parts, count, short_list);
        bench_request(title, parts, count, long_list);
    }
    free(long_list);
    bench_sampling();
    bench_linux();
    bench_units();
}
