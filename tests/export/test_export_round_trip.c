/* The perf export of every listed name parses back to the same perf_event_attr. */
#include "support/expect.h"

#include <perfmon/pfmx_export.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MOST_SHOWN 10 /* of one PMU's faults */

struct tally {
    unsigned exported, precise, with_added, faults;
};

static bool same_attr(const struct pfmx_perf *a, const struct pfmx_perf *b)
{
    return a->valid == b->valid && a->type == b->type && a->config == b->config &&
           a->config1 == b->config1 && a->config2 == b->config2 && a->config3 == b->config3 &&
           a->sample_period == b->sample_period && a->freq == b->freq &&
           a->precise_ip == b->precise_ip && a->exclude_user == b->exclude_user &&
           a->exclude_kernel == b->exclude_kernel && a->exclude_hv == b->exclude_hv &&
           a->exclude_host == b->exclude_host && a->exclude_guest == b->exclude_guest &&
           a->exclude_idle == b->exclude_idle && a->pinned == b->pinned &&
           a->exclusive == b->exclusive && a->sample_read == b->sample_read && a->weak == b->weak &&
           a->percore == b->percore && a->retire_latency == b->retire_latency;
}

struct list {
    struct pfmx_part part;
    struct pfmx_request request;
    char workspace[1 << 15];
};

static enum pfmx_status encode(struct list *list, const struct pfmx_pmu *pmu, const char *text,
                               struct pfmx_request_error *error)
{
    static const struct pfmx_options options = { .rules = PFMX_RULES_LINUX };
    enum pfmx_status status;

    list->part = (struct pfmx_part){ .pmu = pmu, .options = &options };
    assert_int_equal(
        pfmx_request_init(&list->request, &list->part, 1, list->workspace, sizeof list->workspace),
        PFMX_OK);
    status = pfmx_request_parse(&list->request, text, error);
    return status ? status : pfmx_request_encode(&list->request, error);
}

/* NULL if the export gives the same members, and needs no further one. */
static const char *fault_of(const struct pfmx_request *want, const char *text,
                            struct pfmx_request_error *error)
{
    static struct list again;

    if (encode(&again, want->parts[0].pmu, text, error))
        return error->error.message;
    if (again.request.count != want->count)
        return "another number of events";
    for (size_t i = 0; i < want->count; i++) {
        const struct pfmx_member *got = &again.request.members[i], *member = &want->members[i];

        if (got->encoding.added || got->group != member->group ||
            got->label.length != member->label.length ||
            got->encoding.has_box != member->encoding.has_box ||
            got->encoding.box != member->encoding.box ||
            !same_attr(&got->encoding.perf, &member->encoding.perf))
            return "another member";
    }
    return NULL;
}

static void try_event(const struct pfmx_pmu *pmu, const char *pmu_name, const char *name,
                      const char *suffix, struct tally *tally)
{
    static struct list list;
    const struct pfmx_export how = { .format = PFMX_FORMAT_PERF };
    const struct pfmx_request *want = &list.request;
    char typed[PFMX_MAX_TEXT + 1], text[PFMX_MAX_TEXT + 1];
    struct pfmx_request_error error;

    snprintf(typed, sizeof typed, "%s%s", name, suffix);
    if (encode(&list, pmu, typed, NULL) || !want->members[0].encoding.perf.valid)
        return;
    text[0] = '\0';

    const char *fault = pfmx_export_request(&list.request, &how, text, sizeof text, NULL, &error)
                            ? error.error.message
                            : fault_of(want, text, &error);

    tally->exported++;
    tally->precise += want->members[want->count - 1].encoding.perf.precise_ip != 0;
    tally->with_added += want->count > 1;
    if (fault && tally->faults++ < MOST_SHOWN)
        print_error("%s %s, exported as %s: %s\n", pmu_name, typed, text, fault);
}

/* Plain, in the last box, and with each field at both ends of its range: 0 must not get lost. */
static void try_unit_name(const struct pfmx_pmu *pmu, const struct pfmx_pmu_info *info,
                          const char *name, struct tally *tally)
{
    struct pfmx_modifier field;
    char text[PFMX_MAX_TEXT - 64];

    try_event(pmu, info->name, name, "", tally);
    try_event(pmu, info->name, name, "/name='a,b'/", tally);
    snprintf(text, sizeof text, "%s%u::%s", info->name, info->boxes - 1u, name);
    try_event(pmu, info->name, text, "", tally);
    for (size_t i = 0; !pfmx_modifier_at(pmu, i, &field); i++) {
        /* Linux takes no frequency of 64 bits. */
        const uint64_t ends[] = { field.least, field.most > INT64_MAX ? INT64_MAX : field.most };

        for (size_t end = 0; field.is_setting && end < 2; end++) {
            snprintf(text, sizeof text, "/%s=%" PRIu64 "/", field.name, ends[end]);
            try_event(pmu, info->name, name, text, tally);
        }
    }
}

static void try_name(const struct pfmx_pmu *pmu, const char *pmu_name, const char *name,
                     struct tally *tally)
{
    static const char *const suffixes[] = {
        "",
        ":k:mh",
        ":p",
        ":pp",
        ":ppp",
        ":c=1",
        ":c=1:p",
        ":t=1",
        ":P",
        ":R",
        ":intx:intxcp",
        ":eq",
        "/period=4096,name='a,b',percore/DSW",
        "/freq=99,config2=5/ke",
        "/config1=1/",
        "/long,rdpmc/",
        ":u",
        ":thresh_sel=1:thresh_start=2:thresh_cmp=96",
    };

    struct pfmx_pmu_info info;

    assert_int_equal(pfmx_pmu_info(pmu, NULL, &info), PFMX_OK);
    if (info.kind != PFMX_PMU_CORE) {
        try_unit_name(pmu, &info, name, tally);
        return;
    }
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
    for (size_t i = 0; (alias = pfmx_perf_name_at(pmu, i)); i++)
        try_name(pmu, pmu_name, alias, tally);
    try_name(pmu, pmu_name, "context-switches", tally);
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

static void every_export_of_a_unit_parses_back(void **state)
{
    struct tally all = { 0 };
    struct pfmx_pmu_info info;

    (void)state;
    if (!pfmx_unit_at(NULL, 0))
        skip();
    for (size_t i = 0; !pfmx_pmu_info(pfmx_unit_at(NULL, i), NULL, &info); i++)
        try_pmu(pfmx_unit_at(NULL, i), info.name, &all);
    print_message("%u exports\n", all.exported);
    assert_int_equal(all.faults, 0);
    assert_true(all.exported > 100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(every_export_parses_back),
                                        cmocka_unit_test(every_export_of_a_unit_parses_back) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
