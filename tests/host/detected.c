#include "host/detected.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_SIZE 32

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

void expect_matches(const char *what, const struct pfmx_match *matches, size_t count,
                    const char *want)
{
    char names[PFMX_MAX_MATCHES][NAME_SIZE], got[sizeof names + 1] = "", *end = got;

    assert_true(count <= PFMX_MAX_MATCHES);
    for (size_t i = 0; i < count; i++) {
        struct pfmx_pmu_info info;

        assert_int_equal(pfmx_pmu_info(matches[i].pmu, OPTIONS(.target = matches[i].target), &info),
                         PFMX_OK);
        snprintf(names[i], NAME_SIZE, "%s%s", info.name, matches[i].fallback ? "?" : "");
    }
    qsort(names, count, NAME_SIZE, compare_names);
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, "%s%s", i ? " " : "", names[i]);
    if (strcmp(got, want) != 0)
        fail_msg("%s: got \"%s\", want \"%s\"", what, got, want);
}

struct pfmx_match expect_detected(struct pfmx_cpu cpu, const char *want)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES] = { 0 };
    char what[96];

    snprintf(what, sizeof what, "vendor %d, family %u, model %u, stepping %u", cpu.vendor,
             cpu.family, cpu.model, cpu.stepping);
    expect_matches(what, matches, pfmx_detect(&cpu, matches), want);
    return matches[0];
}
