/* Encoding through both APIs, beside libpfm4. */
#define _GNU_SOURCE

#include "bench.h"

#include <perfmon/pfmlib.h>
#include <perfmon/pfmx_host.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS      21
#define WARM_ROUNDS 5 /* fewer, since there are over a hundred PMUs */
#define MOST_PMUS   1024
#define BALLAST     (64 << 20) /* bytes: more than the caches hold */
#define SETS        4096
#define EVENTS      16384 /* in a list of single ones: too many for a branch predictor to learn */

struct input {
    const char *pmu;
    const char *peer;    /* libpfm4's name for it; NULL for a unit, which its events name */
    struct texts sets;   /* as lists */
    struct texts events; /* the same, event by event; "" ends a set */
};

/* The one copy of a name, as a program would have it. */
static char *own_copy(const struct texts *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->of[i], name) == 0)
            return names->of[i];
    fail("unknown name", name);
}

static struct input make_input(const char *pmu, const struct texts *names, unsigned least,
                               unsigned most, size_t singles)
{
    struct input input = { pmu,
                           pmu,
                           most == 1 ? shuffled(names, singles)
                                     : fitting_sets(pmu, names, least, most, SETS),
                           { NULL, 0 } };

    for (size_t i = 0; i < input.sets.count; i++) {
        char list[PFMX_MAX_TEXT], *rest;

        snprintf(list, sizeof list, "%s", input.sets.of[i]);
        for (char *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
            share_text(&input.events, own_copy(names, name));
        share_text(&input.events, "");
    }
    return input;
}

static void free_input(struct input *input)
{
    free_texts(&input->sets);
    free_texts(&input->events);
}

/* libpfm4 spells a dotted mask with underscores, which pfmx takes too. */
static struct texts names_of_both(const char *pmu, const char *forced, const char *prefix)
{
    struct texts all = all_names(pmu), both = { NULL, 0 };
    char prefixed[PFMX_MAX_TEXT];

    peer_select(forced);
    for (size_t i = 0; i < all.count; i++) {
        for (char *dot; (dot = strchr(all.of[i], '.'));)
            *dot = '_';
        snprintf(prefixed, sizeof prefixed, "%s::%s", prefix, all.of[i]);
        if (peer_encode(prefixed) && (!forced || peer_encode(all.of[i])))
            add_text(&both, all.of[i]);
    }
    free_texts(&all);
    return both;
}

static size_t run_native(const void *argument)
{
    const struct input *input = argument;
    const struct pfmx_pmu *pmu = need_pmu(input->pmu);
    struct pfmx_config config;
    struct pfmx_error error;

    for (size_t i = 0; i < input->sets.count; i++)
        if (pfmx_encode(pmu, input->sets.of[i], NULL, &config, &error))
            fail(input->pmu, error.message);
    return input->sets.count;
}

static void prepare_peer(const void *argument)
{
    peer_select(((const struct input *)argument)->peer);
}

static size_t run_peer(const void *argument)
{
    const struct input *input = argument;

    for (size_t i = 0; i < input->events.count; i++)
        if (*input->events.of[i] && !peer_encode(input->events.of[i]))
            fail("libpfm4 refuses", input->events.of[i]);
    return input->sets.count;
}

/* Debian's libpfm4 has no other architecture's PMUs, and no unit that the machine lacks. */
static void bench_without_peer(const char *pmu, unsigned events)
{
    struct texts names = all_names(pmu);
    struct input input = make_input(pmu, &names, events, events, EVENTS);
    struct work work = { run_native, NULL, &input, 0 };

    measure(&work, 1, ROUNDS);
    printf("%-22s %u event%-5s %6zu %9.1f\n", pmu, events, events > 1 ? "s" : "", names.count,
           work.nanoseconds);
    free_input(&input);
    free_texts(&names);
}

/* libpfm4 reaches a unit that the machine lacks only by a prefix on each event. */
static void prefix_events(struct input *input, const struct texts *names, const char *prefix)
{
    struct texts prefixed = { NULL, 0 };

    for (size_t n = 0; n < names->count; n++) {
        char text[PFMX_MAX_TEXT];

        snprintf(text, sizeof text, "%s::%s", prefix, names->of[n]);
        add_text(&prefixed, text);
        for (size_t i = 0; i < input->events.count; i++)
            if (input->events.of[i] == names->of[n])
                input->events.of[i] = prefixed.of[n];
    }
    free_texts(&prefixed);
    input->peer = NULL;
}

static void empty_caches(const void *argument)
{
    static volatile char ballast[BALLAST];

    (void)argument;
    for (size_t i = 0; i < sizeof ballast; i += 64)
        ballast[i]++;
}

static void prepare_cold_peer(const void *argument)
{
    prepare_peer(argument);
    empty_caches(argument);
}

/* Returns how many times faster pfmx is. With `cold`, each name comes once after the caches are
 * emptied. */
static double compare(const char *pmu, const char *peer, const struct texts *names, unsigned events,
                      bool cold)
{
    struct input input = make_input(pmu, names, events, events, cold ? names->count : EVENTS);
    struct work works[] = { { run_native, cold ? empty_caches : NULL, &input, 0 },
                            { run_peer, cold ? prepare_cold_peer : prepare_peer, &input, 0 } };
    struct pfmx_pmu_info info;

    input.peer = peer;
    if (!pfmx_pmu_info(need_pmu(pmu), NULL, &info) && info.kind != PFMX_PMU_CORE)
        prefix_events(&input, names, peer);
    measure(works, COUNT_OF(works), cold ? ROUNDS : WARM_ROUNDS);
    printf("%-22s %u event%-5s %6zu %9.1f %12.0f %7.1f\n", pmu, events,
           cold         ? " cold"
           : events > 1 ? "s"
                        : "",
           names->count, works[0].nanoseconds, works[1].nanoseconds,
           works[1].nanoseconds / works[0].nanoseconds);
    free_input(&input);
    return works[1].nanoseconds / works[0].nanoseconds;
}

/* The names that both take, under the first of a PMU's `words` that libpfm4 knows it by. */
static struct texts find_peer(const struct pfmx_pmu_info *info, char *words, const char **peer)
{
    struct texts names = { NULL, 0 };
    char *rest;

    for (char *word = strtok_r(words, " ", &rest); word && !names.count;
         word = strtok_r(NULL, " ", &rest)) {
        names = names_of_both(info->name, info->kind == PFMX_PMU_CORE ? word : NULL, word);
        *peer = word;
    }
    return names;
}

/* libpfm4 has its own short names for the servers, and numbers a unit that has several boxes. */
static void guess_unit_names(const char *unit, char *words, size_t size)
{
    static const char *const renamed[][2] = {
        { "snb_ep_", "snbep_" },
        { "ivb_ep_", "ivbep_" },
        { "hsw_ep_", "hswep_" },
        { "bdw_ep_", "bdx_" },
        { "zen3_unc_", "amd64_fam19h_zen3_" },
        { "", "" },
    };
    size_t row = 0;

    while (strncmp(unit, renamed[row][0], strlen(renamed[row][0])) != 0)
        row++;

    const char *stem = renamed[row][1], *rest = unit + strlen(renamed[row][0]);

    snprintf(words, size, "%s%s0 %s%s %s%.*s", stem, rest, stem, rest, stem, (int)strlen(rest) - 1,
             rest);
}

/* Returns how many ratios it added. */
static size_t compare_if_shared(const struct pfmx_pmu *pmu, double *ratios)
{
    struct pfmx_pmu_info info;
    char words[1024];
    const char *peer;

    pfmx_pmu_info(pmu, NULL, &info);
    if (info.kind == PFMX_PMU_CORE)
        snprintf(words, sizeof words, "%s %s", info.name, info.aliases);
    else
        guess_unit_names(info.name, words, sizeof words);

    struct texts names = find_peer(&info, words, &peer);
    size_t count = names.count > 0;

    if (count)
        *ratios = compare(info.name, peer, &names, 1, false);
    free_texts(&names);
    return count;
}

static void compare_named(const char *pmu, unsigned events, bool cold)
{
    struct texts names = names_of_both(pmu, pmu, pmu);

    compare(pmu, pmu, &names, events, cold);
    free_texts(&names);
}

void bench_native(void)
{
    double ratios[MOST_PMUS];
    size_t count = 0;

    printf("\n%-35s %6s %9s %12s %7s\n", "pfmx_encode", "names", "pfmx ns", "libpfm4 ns", "ratio");
    for (size_t i = 0; pfmx_pmu_at(i) && count < MOST_PMUS; i++)
        count += compare_if_shared(pfmx_pmu_at(i), ratios + count);
    for (size_t i = 0; pfmx_unit_at(NULL, i) && count < MOST_PMUS; i++)
        count += compare_if_shared(pfmx_unit_at(NULL, i), ratios + count);

    double middle = median(ratios, count);

    printf("%zu PMUs: the worst ratio is %.1f (goal 20), and the median %.1f (goal 30)\n", count,
           ratios[0], middle);
    compare_named("spr", 4, false);
    compare_named("core", 1, true);
    compare_named("skl", 1, true);
    compare_named("spr", 1, true);
    bench_without_peer("spr_unc_imc", 1);
    bench_without_peer("skx_unc_cha", 1);
    bench_without_peer("skx_unc_cha", 4);
    bench_without_peer("power10", 1);
    bench_without_peer("power10", 4);
    bench_without_peer("apple_m1", 1);
    bench_without_peer("apple_m1", 4);
    bench_without_peer("p650", 1);
    bench_without_peer("p650", 2);
}

/* The classic API of one build. Both builds are called through pointers, so that they compare. */
struct classic {
    __typeof__(pfmx_pmu_find) *find_pmu;
    __typeof__(pfmx_classic_select) *select;
    __typeof__(pfm_find_full_event) *find;
    __typeof__(pfm_dispatch_events) *dispatch;
    const struct input *input;
};

static const struct classic own_classic = { pfmx_pmu_find, pfmx_classic_select, pfm_find_full_event,
                                            pfm_dispatch_events, NULL };

static struct classic load_classic(const char *build)
{
    char path[4096];

    snprintf(path, sizeof path, "%s/libpfmx.so", build);

    void *library = dlopen(path, RTLD_NOW | RTLD_DEEPBIND);

    if (!library)
        fail("BASELINE", dlerror());
    return (struct classic){ dlsym(library, "pfmx_pmu_find"), dlsym(library, "pfmx_classic_select"),
                             dlsym(library, "pfm_find_full_event"),
                             dlsym(library, "pfm_dispatch_events"), NULL };
}

static void select_classic(const struct classic *api, const char *pmu)
{
    if (api->select(&(struct pfmx_match){ .pmu = api->find_pmu(pmu) }))
        fail(pmu, "the classic API refuses it");
}

static void prepare_classic(const void *argument)
{
    const struct classic *api = argument;

    select_classic(api, api->input->pmu);
}

static size_t run_classic(const void *argument)
{
    static pfmlib_input_param_t request = { .pfp_dfl_plm = PFM_PLM0 | PFM_PLM3 };
    static pfmlib_output_param_t result;
    const struct classic *api = argument;
    const struct input *input = api->input;

    for (size_t i = 0; i < input->events.count; i++) {
        const char *name = input->events.of[i];
        int status = *name ? api->find(name, &request.pfp_events[request.pfp_event_count++])
                           : api->dispatch(&request, NULL, &result, NULL);

        if (status)
            fail(input->pmu, pfm_strerror(status));
        if (!*name)
            request.pfp_event_count = 0;
    }
    return input->sets.count;
}

/* The classic API lacks the names that only a vendor's supplement has. */
static struct texts classic_names(const char *pmu)
{
    struct texts all = all_names(pmu), names = { NULL, 0 };
    pfmlib_event_t event;

    select_classic(&own_classic, pmu);
    for (size_t i = 0; i < all.count; i++)
        if (pfm_find_full_event(all.of[i], &event) == PFMLIB_SUCCESS && event.num_masks <= 1)
            share_text(&names, all.of[i]);
    free_texts(&all);
    return names;
}

void bench_classic(const char *baseline)
{
    /* libpfm 3.10 is not packaged; its times are given in T, libpfm4's for one Core event. */
    static const struct {
        const char *pmu;
        unsigned least, most;
        double goal;
    } rows[] = { { "core", 1, 1, 0.245 },     { "nhm", 3, 5, 0.42 },
                 { "netburst", 4, 8, 0.44 },  { "itanium2", 3, 4, 0.44 },
                 { "montecito", 5, 11, 0.8 }, { "zen4", 2, 6, 0 } };
    struct texts core = names_of_both("core", "core", "core");
    struct input unit = make_input("core", &core, 1, 1, EVENTS);
    struct classic own = own_classic, other = baseline ? load_classic(baseline) : own;

    printf("\n%-34s %6s %9s %7s%s %5s\n", "classic find and dispatch", "T ns", "pfmx ns", "in T",
           baseline ? "  baseline ns  time saved" : "", "goal");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct texts names = classic_names(rows[i].pmu);
        struct input input = make_input(rows[i].pmu, &names, rows[i].least, rows[i].most, EVENTS);
        struct work works[] = { { run_classic, prepare_classic, &own, 0 },
                                { run_peer, prepare_peer, &unit, 0 },
                                { run_classic, prepare_classic, &other, 0 } };

        own.input = other.input = &input;
        measure(works, COUNT_OF(works) - !baseline, ROUNDS);
        printf("%-10s %u to %-2u events %8s %6.0f %9.1f %7.3f", rows[i].pmu, rows[i].least,
               rows[i].most, "", works[1].nanoseconds, works[0].nanoseconds,
               works[0].nanoseconds / works[1].nanoseconds);
        if (baseline)
            printf(" %12.1f %10.0f%%", works[2].nanoseconds,
                   100 * (1 - works[0].nanoseconds / works[2].nanoseconds));
        printf(rows[i].goal > 0 ? " %5.3g\n" : "\n", rows[i].goal);
        free_input(&input);
        free_texts(&names);
    }
    free_input(&unit);
    free_texts(&core);
}
