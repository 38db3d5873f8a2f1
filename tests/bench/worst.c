/* Searches for the slowest requests: random sets, mutated for as long as that makes them slower. */
#include "bench.h"

#include <stdio.h>
#include <string.h>

#define CLIMBS 12
#define STEPS  500

struct climb {
    const struct pfmx_pmu *pmu;
    const struct texts *names;
    unsigned size;
    struct pfmx_error *error;
};

/* The least of a few runs, since noise only adds. */
static double time_list(const struct climb *climb, const char *list, unsigned runs)
{
    struct pfmx_config config;
    double least = 0;

    for (unsigned i = 0; i < runs; i++) {
        double start = now_nanoseconds();

        pfmx_encode(climb->pmu, list, NULL, &config, climb->error);

        double took = now_nanoseconds() - start;

        if (i == 0 || took < least)
            least = took;
    }
    return least;
}

static double time_set(const struct climb *climb, const size_t *set, unsigned runs)
{
    char list[2 * PFMX_MAX_TEXT];
    size_t length = 0;

    for (unsigned i = 0; i < climb->size; i++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? "," : "",
                                   climb->names->of[set[i]]);
    return time_list(climb, list, runs);
}

static double climb_once(const struct climb *climb)
{
    size_t set[PFMX_MAX_EVENTS] = { 0 }, trial[PFMX_MAX_EVENTS];
    double slowest = 0;

    for (unsigned i = 0; i < climb->size; i++)
        set[i] = random_below(climb->names->count);
    for (unsigned step = 0; step < STEPS; step++) {
        memcpy(trial, set, sizeof set);
        /* Copies and neighbours in the table tend to compete for the same registers. */
        trial[random_below(climb->size)] =
            step % 2 ? random_below(climb->names->count)
                     : (set[random_below(climb->size)] + random_below(3)) % climb->names->count;

        double took = time_set(climb, trial, 3);

        if (took > 0.98 * slowest) {
            slowest = took;
            memcpy(set, trial, sizeof set);
        }
    }
    return time_set(climb, set, 15);
}

static double slowest_set(struct climb climb)
{
    double slowest = 0;

    for (unsigned i = 0; i < CLIMBS; i++) {
        double took = climb_once(&climb);

        slowest = took > slowest ? took : slowest;
    }
    return slowest;
}

/* Text up to the limit: a start, then one piece again and again. */
static void bench_long_text(const char *pmu, const char *start, const char *piece)
{
    struct pfmx_error error;
    struct climb quiet = { need_pmu(pmu), NULL, 0, NULL },
                 explained = { quiet.pmu, NULL, 0, &error };
    char list[PFMX_MAX_TEXT + 1];
    size_t length = (size_t)snprintf(list, sizeof list, "%s", start);

    while (length + strlen(piece) < sizeof list)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s", piece);
    printf("%-10s 4096 bytes of %-16s %9.1f %12.1f\n", pmu, piece,
           time_list(&quiet, list, 15) / 1e3, time_list(&explained, list, 15) / 1e3);
}

void bench_worst(void)
{
    static const struct {
        const char *pmu;
        unsigned size;
    } rows[] = { { "netburst", 18 }, { "netburst", 32 }, { "montecito", 12 }, { "montecito", 32 },
                 { "itanium2", 4 },  { "wsm", 16 },      { "clx", 7 },        { "spr", 12 },
                 { "nvl_cyc", 12 },  { "knl", 5 },       { "zen5", 6 },       { "fam15h", 6 } };
    struct pfmx_error error;

    printf("\n%-41s %9s %12s   goal: 100\n", "slowest request found", "us", "explained us");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct texts names = all_names(rows[i].pmu);
        struct climb quiet = { need_pmu(rows[i].pmu), &names, rows[i].size, NULL };
        struct climb explained = { quiet.pmu, &names, quiet.size, &error };

        printf("%-10s %2u events %20s %9.1f %12.1f\n", rows[i].pmu, rows[i].size, "",
               slowest_set(quiet) / 1e3, slowest_set(explained) / 1e3);
        free_texts(&names);
    }
    bench_long_text("knl", "r1b7", ",r1b7");
    bench_long_text("clx", "OCR:ALL_RFO.ANY_RESPONSE", ":u");
    bench_long_text("clx", "OCR:ALL_RFO.ANY_RESPONSE", ":mh");
    bench_long_text("clx", "OCR:ALL_RFO.ANY_RESPONSE", ":ukh");
    bench_long_text("clx", "OCR:ALL_RFO.ANY_RESPONSE", ":inv");
    bench_long_text("wsm", "OFFCORE_RESPONSE_0", ":0x11");
    bench_long_text("clx", "cpu/event=1", ",period");
    bench_long_text("clx", "cpu/event=1", ",e");
}
