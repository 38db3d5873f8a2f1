/* The perf export of every listed name parses back to the same perf_event_attr. */
#include "support/expect.h"

#include <perfmon/pfmx_export.h>

#include <stdio.h>
#include <string.h>

#define MOST_SHOWN 10 /* of one PMU's faults */

struct tally {
    unsigned exported, precise, with_added, faults;
};

static bool same_attr(const struct pfmx_perf *a, const struct pfmx_perf *b)
{
    return a->config == b->config && a->config1 == b->config1 && a->precise_ip == b->precise_ip &&
           a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel &&
           a->exclude_hv == b->exclude_hv && a->exclude_host == b->exclude_host &&
           a->exclude_guest == b->exclude_guest;
}

/* pfmx_encode takes one set, so it has no use for a group's braces. */
static const char *without_braces(char *text)
{
    if (*text != '{')
        return text;
    text[strlen(text) - 1] = '\0';
    return text + 1;
}

/* NULL if the export gives these encodings. An added event comes last there, and first here. */
static const char *fault_of(const struct pfmx_pmu *pmu, const struct pfmx_config *want, char *text,
                            struct pfmx_error *error)
{
    struct pfmx_config got;

    if (pfmx_encode(pmu, without_braces(text), NULL, &got, error))
        return error->message;
    if (got.event_count != want->event_count)
        return "another number of events";
    for (unsigned i = 0; i < got.event_count; i++)
        if (got.events[i].added ||
            !same_attr(&got.events[i].perf, &want->events[want->event_count - 1 - i].perf))
            return "another attr";
    return NULL;
}

static void try_event(const struct pfmx_pmu *pmu, const char *pmu_name, const char *name,
                      const char *suffix, struct tally *tally)
{
    const struct pfmx_export how = { .format = PFMX_FORMAT_PERF };
    char typed[PFMX_MAX_TEXT + 1], text[PFMX_MAX_TEXT + 1] = "";
    struct pfmx_event event;
    struct pfmx_config want;
    struct pfmx_error error;

    snprintf(typed, sizeof typed, "%s%s", name, suffix);
    if (pfmx_event_parse(pmu, typed, &event, NULL) ||
        pfmx_encode_events(pmu, &event, 1, NULL, &want, NULL) || !want.events[0].perf.valid ||
        want.events[0].perf.refusal)
        return;

    const char *fault = pfmx_export(pmu, &event, 1, NULL, &how, text, sizeof text, NULL, &error)
                            ? error.message
                            : fault_of(pmu, &want, text, &error);

    tally->exported++;
    tally->precise += want.events[0].perf.precise_ip != 0;
    tally->with_added += want.event_count > 1;
    if (fault && tally->faults++ < MOST_SHOWN)
        print_error("%s %s, exported as %s: %s\n", pmu_name, typed, text, fault);
}

static void try_name(const struct pfmx_pmu *pmu, const char *pmu_name, const char *name,
                     struct tally *tally)
{
    static const char *const suffixes[] = { "",     ":k:mh", ":p",     ":pp",
                                            ":ppp", ":c=1",  ":c=1:p", ":t=1" };

    FOR_EACH_ROW(suffix, suffixes)
        try_event(pmu, pmu_name, name, *suffix, tally);
}

static void try_pmu(const struct pfmx_pmu *pmu, const char *pmu_name, struct tally *tally)
{
    struct pfmx_entry event, mask;
    const char *alias, *meaning;
    char name[PFMX_MAX_TEXT / 2];

    for (size_t i = 0; (alias = pfmx_alias_at(pmu, i, &meaning)); i++)
        try_name(pmu, pmu_name, alias, tally);
    for (unsigned e = 0; !pfmx_entry_at(pmu, NULL, e, PFMX_NO_MASK, &event); e++) {
        try_name(pmu, pmu_name, event.name, tally);
        for (unsigned m = 0; !pfmx_entry_at(pmu, NULL, e, m, &mask); m++) {
            snprintf(name, sizeof name, "%s:%s", event.name, mask.name);
            try_name(pmu, pmu_name, name, tally);
        }
    }
}

static void every_export_parses_back(void **state)
{
    struct tally all = { 0 };
    struct pfmx_pmu_info info;

    (void)state;
    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++) {
        struct tally tally = { 0 };

        try_pmu(pfmx_pmu_at(i), info.name, &tally);
        all.exported += tally.exported;
        all.precise += tally.precise;
        all.with_added += tally.with_added;
        all.faults += tally.faults;
    }
    print_message("%u exports: %u precise, %u with an added event\n", all.exported, all.precise,
                  all.with_added);
    assert_int_equal(all.faults, 0);
    /* Lest a parser that refuses everything pass. */
    assert_true(all.exported > 10000 && all.precise > 1000 && all.with_added > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(every_export_parses_back) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
