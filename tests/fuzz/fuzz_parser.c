/* Event lists and options, through pfmx_encode and pfmx_event_parse. */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_search.h>

#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

struct request {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    unsigned count;
    struct pfmx_event events[PFMX_MAX_EVENTS];
};

/* False unless the list's events all parse on their own. */
static bool parse_each(struct request *request, const char *list)
{
    for (request->count = 0; *list && request->count < PFMX_MAX_EVENTS; request->count++) {
        size_t length = pfmx_event_length(list);
        char *text = exact_copy(list, length + 1);
        struct pfmx_event *event = &request->events[request->count];
        struct pfmx_error error;

        text[length] = '\0';
        mark_untouched(event, sizeof *event);

        enum pfmx_status status = pfmx_event_parse(request->pmu, text, event, &error);

        free(text);
        if (status) {
            check_error(status, &error, length);
            REQUIRE(is_untouched(event, sizeof *event));
            return false;
        }
        check_canonical_name(request->pmu, event, &request->options);
        list += length + (list[length] == ',');
    }
    return !*list;
}

/* In reverse order, since whether a set fits must not depend on its order, CHAINs aside. */
static enum pfmx_status encode_subset(const struct request *request, uint32_t subset)
{
    struct pfmx_event events[PFMX_MAX_EVENTS];
    struct pfmx_config config;
    size_t count = 0;
    bool has_chain = false;

    for (unsigned i = 0; i < request->count; i++)
        has_chain |= is_chain(request->pmu, &request->events[i]);
    for (unsigned n = 0; n < request->count; n++) {
        unsigned i = has_chain ? n : request->count - 1 - n;

        if (subset >> i & 1)
            events[count++] = request->events[i];
    }
    return pfmx_encode_events(request->pmu, events, count, &request->options, &config, NULL);
}

static void check_minimal_conflict(const struct request *request, uint32_t culprits)
{
    REQUIRE((uint64_t)culprits >> request->count == 0);
    REQUIRE(encode_subset(request, culprits) == PFMX_E_NO_ASSIGNMENT);
    if (count_bits(culprits) < 2)
        return;
    FOR_EACH_BIT(i, culprits) {
        /* Without its event a CHAIN would pass to another. */
        if (i + 1 < request->count && culprits & BIT(i + 1) &&
            is_chain(request->pmu, &request->events[i + 1]))
            continue;
        /* The options may have a fault of their own, which then shows. */
        REQUIRE(encode_subset(request, culprits & ~BIT(i)) != PFMX_E_NO_ASSIGNMENT);
    }
}

/* A suggestion parses on this PMU, or on the one that its prefix names. */
static void check_suggestions(const struct pfmx_pmu *pmu, const char *list,
                              const struct pfmx_error *error)
{
    struct pfmx_suggestion suggestions[4];
    struct pfmx_event event;

    for (size_t i = pfmx_suggest(pmu, list, error, suggestions, COUNT_OF(suggestions)); i-- > 0;) {
        const struct pfmx_pmu *tried = pmu;

        note(pmu, suggestions[i].text);
        for (size_t next = 0; pfmx_event_parse(tried, suggestions[i].text, &event, NULL); next++) {
            tried = pfmx_pmu_at(next);
            REQUIRE(tried && strstr(suggestions[i].text, "::"));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    struct request request = { .pmu = choose_pmu(&from) };
    struct pfmx_config config, again;
    struct pfmx_error error;

    bool wants_suggestions = chance(&from, 64); /* they are slow */

    choose_options(&from, request.pmu, &request.options);
    mark_untouched(&config, sizeof config);

    char *list = choose_text(&from, request.pmu);
    enum pfmx_status status = pfmx_encode(request.pmu, list, &request.options, &config, &error);

    note(request.pmu, list);

    bool parsed = parse_each(&request, list);

    note(request.pmu, list);
    if (status) {
        check_error(status, &error, strlen(list));
        REQUIRE(is_untouched(&config, sizeof config));
        if (wants_suggestions)
            check_suggestions(request.pmu, list, &error);
        if (status == PFMX_E_NO_ASSIGNMENT && parsed) {
            REQUIRE(encode_subset(&request, UINT32_MAX) != PFMX_OK);
            check_minimal_conflict(&request, error.culprits);
        }
    } else {
        check_config(&config, &request.options);
        if (parsed) {
            REQUIRE(!pfmx_encode_events(request.pmu, request.events, request.count,
                                        &request.options, &again, NULL));
            REQUIRE(same_program(&config, &again));
            REQUIRE(encode_subset(&request, UINT32_MAX) == PFMX_OK);
        }
    }
    free(list);
    return 0;
}
