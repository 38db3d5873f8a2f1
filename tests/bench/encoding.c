/* Encoding through both APIs, beside libpfm4. */
#define _POSIX_C_SOURCE 200809L

#include "bench.h"

#include <perfmon/pfmlib.h>
#include <perfmon/pfmx_host.h>

#include <stdlib.h>
#include <string.h>

#define ROUNDS 21
#define SETS   4096
#define EVENTS 16384 /* in a list of single ones: too many for a branch predictor to learn */

struct input {
    const char *pmu;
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
                               unsigned most)
{
    struct input input = { pmu,
                           most == 1 ? shuffled(names, EVENTS)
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
static struct texts names_of_both(const char *pmu)
{
    struct texts all = all_names(pmu), both = { NULL, 0 };

    peer_select(pmu);
    for (size_t i = 0; i < all.count; i++) {
        for (char *dot; (dot = strchr(all.of[i], '.'));)
            *dot = '_';
        if (peer_encode(all.of[i]))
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
    peer_select(((const struct input *)argument)->pmu);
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
    struct input input = make_input(pmu, &names, events, events);
    struct work work = { run_native, NULL, &input, 0 };

    measure(&work, 1, ROUNDS);
    printf("%-12s %u event%-14s %6zu %9.1f\n", pmu, events, events > 1 ? "s" : "", names.count,
           work.nanoseconds);
    free_input(&input);
    free_texts(&names);
}

void bench_native(void)
{
    static const struct {
        const char *pmu;
        unsigned events;
    } rows[] = { { "core", 1 }, { "skl", 1 }, { "spr", 1 }, { "spr", 4 }, { "icl", 1 } };

    printf("\n%-34s %6s %9s %12s %7s %5s\n", "pfmx_encode", "names", "pfmx ns", "libpfm4 ns",
           "ratio", "goal");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct texts names = names_of_both(rows[i].pmu);
        struct input input = make_input(rows[i].pmu, &names, rows[i].events, rows[i].events);
        struct work works[] = { { run_native, NULL, &input, 0 },
                                { run_peer, prepare_peer, &input, 0 } };

        measure(works, COUNT_OF(works), ROUNDS);
        printf("%-12s %u event%-14s %6zu %9.1f %12.0f %7.1f %5d\n", rows[i].pmu, rows[i].events,
               rows[i].events > 1 ? "s" : "", names.count, works[0].nanoseconds,
               works[1].nanoseconds, works[1].nanoseconds / works[0].nanoseconds, 20);
        free_input(&input);
        free_texts(&names);
    }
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

static void prepare_classic(const void *argument)
{
    const struct input *input = argument;

    if (pfmx_classic_select(&(struct pfmx_match){ .pmu = need_pmu(input->pmu) }))
        fail(input->pmu, "the classic API refuses it");
}

static size_t run_classic(const void *argument)
{
    static pfmlib_input_param_t request = { .pfp_dfl_plm = PFM_PLM0 | PFM_PLM3 };
    static pfmlib_output_param_t result;
    const struct input *input = argument;

    for (size_t i = 0; i < input->events.count; i++) {
        const char *name = input->events.of[i];
        int status = *name
                         ? pfm_find_full_event(name, &request.pfp_events[request.pfp_event_count++])
                         : pfm_dispatch_events(&request, NULL, &result, NULL);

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

    prepare_classic(&(struct input){ .pmu = pmu });
    for (size_t i = 0; i < all.count; i++)
        if (pfm_find_full_event(all.of[i], &event) == PFMLIB_SUCCESS && event.num_masks <= 1)
            share_text(&names, all.of[i]);
    free_texts(&all);
    return names;
}

void bench_classic(void)
{
    /* libpfm 3.10 is not packaged; its times are given in T, libpfm4's for one Core event. */
    static const struct {
        const char *pmu;
        unsigned least, most;
        double goal;
    } rows[] = { { "core", 1, 1, 0.245 },     { "nhm", 3, 5, 0.42 },
                 { "netburst", 4, 8, 0.44 },  { "itanium2", 3, 4, 0.44 },
                 { "montecito", 5, 11, 0.8 }, { "zen4", 2, 6, 0 } };
    struct texts core = names_of_both("core");
    struct input unit = make_input("core", &core, 1, 1);

    printf("\n%-34s %6s %9s %7s %5s\n", "classic find and dispatch", "T ns", "pfmx ns", "in T",
           "goal");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct texts names = classic_names(rows[i].pmu);
        struct input input = make_input(rows[i].pmu, &names, rows[i].least, rows[i].most);
        struct work works[] = { { run_classic, prepare_classic, &input, 0 },
                                { run_peer, prepare_peer, &unit, 0 } };

        measure(works, COUNT_OF(works), ROUNDS);
        printf("%-10s %u to %-2u events %8s %6.0f %9.1f %7.3f", rows[i].pmu, rows[i].least,
               rows[i].most, "", works[1].nanoseconds, works[0].nanoseconds,
               works[0].nanoseconds / works[1].nanoseconds);
        printf(rows[i].goal > 0 ? " %5.3g\n" : "\n", rows[i].goal);
        free_input(&input);
        free_texts(&names);
    }
    free_input(&unit);
    free_texts(&core);
}
