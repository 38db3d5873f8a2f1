#include "support/expect.h"

#include <stdio.h>
#include <string.h>

const struct pfmx_pmu *expect_pmu(const char *name)
{
    const struct pfmx_pmu *pmu = pfmx_pmu_find(name);

    if (!pmu)
        fail_msg("there is no PMU %s", name);
    return pmu;
}

struct pfmx_config expect_config(const char *pmu, const char *events,
                                 const struct pfmx_options *options)
{
    struct pfmx_config config;
    struct pfmx_error error;

    mark_untouched(&config, sizeof config);
    if (pfmx_encode(expect_pmu(pmu), events, options, &config, &error))
        fail_msg("%s %s: refused: %s", pmu, events, error.message);
    return config;
}

struct pfmx_event expect_event(const struct pfmx_pmu *pmu, const char *text)
{
    struct pfmx_event event;
    struct pfmx_error error;

    if (pfmx_event_parse(pmu, text, &event, &error))
        fail_msg("%s: refused: %s", text, error.message);
    return event;
}

struct pfmx_event expect_made(const struct pfmx_pmu *pmu, unsigned index, unsigned mask)
{
    struct pfmx_event event;

    assert_int_equal(pfmx_event_make(pmu, index, &mask, mask != PFMX_NO_MASK, &event), PFMX_OK);
    return event;
}

bool same_index_and_masks(const struct pfmx_event *a, const struct pfmx_event *b)
{
    for (size_t i = 0; i < PFMX_MAX_MASKS; i++)
        if (pfmx_event_mask(a, i) != pfmx_event_mask(b, i))
            return false;
    return pfmx_event_index(a) == pfmx_event_index(b);
}

void write_program(const struct pfmx_config *config, char text[PROGRAM_SIZE])
{
    char *end = text;

    for (unsigned i = 0; i < config->pmc_count; i++)
        end += sprintf(end, "%u=%" PRIx64 " ", config->pmcs[i].number, config->pmcs[i].value);
    end += sprintf(end, "|");
    for (unsigned i = 0; i < config->pmd_count; i++) {
        unsigned first = config->pmds[i].number, more = 0;

        while (i + more + 1 < config->pmd_count &&
               config->pmds[i + more + 1].number == first + more + 1)
            more++;
        end += sprintf(end, " %u", first);
        if (more >= 2) {
            end += sprintf(end, "-%u", first + more);
            i += more;
        }
    }
}

void expect_program(const struct program_row *row)
{
    struct pfmx_config config = expect_config(row->pmu, row->events, row->options);
    char got[PROGRAM_SIZE];

    write_program(&config, got);
    if (strcmp(got, row->want) != 0)
        fail_msg("%s %s:\n got %s\nwant %s", row->pmu, row->events, got, row->want);
}

struct pfmx_error expect_refusal(const struct refusal_row *row)
{
    const struct pfmx_pmu *pmu = expect_pmu(row->pmu);
    struct pfmx_config config;
    struct pfmx_error error = { 0 };

    mark_untouched(&config, sizeof config);

    enum pfmx_status status = pfmx_encode(pmu, row->events, row->options, &config, &error);

    if (status != row->status || error.status != status || !strstr(error.message, row->words))
        fail_msg("%s %s:\n got %s, %s\nwant %s, %s", row->pmu, row->events,
                 pfmx_status_name(status), error.message, pfmx_status_name(row->status),
                 row->words);
    if (pfmx_encode(pmu, row->events, row->options, &config, NULL) != status)
        fail_msg("%s %s: another status without an error struct", row->pmu, row->events);
    if (!is_untouched(&config, sizeof config))
        fail_msg("%s %s: the refusal changed the configuration", row->pmu, row->events);
    return error;
}
