/* Event lists and options, through pfmx_encode, pfmx_event_parse and a request. */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_request.h>
#include <perfmon/pfmx_search.h>

#include "base/bits.h"
#include "base/fault.h"

#include <stdlib.h>
#include <string.h>

struct set {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    unsigned count;
    struct pfmx_event events[PFMX_MAX_EVENTS];
};

/* False unless the list's events all parse on their own. */
static bool parse_each(struct set *set, const char *list)
{
    for (set->count = 0; *list && set->count < PFMX_MAX_EVENTS; set->count++) {
        size_t length = pfmx_event_length(list);
        char *text = exact_copy(list, length + 1);
        struct pfmx_event *event = &set->events[set->count];
        struct pfmx_error error;

        text[length] = '\0';
        mark_untouched(event, sizeof *event);

        enum pfmx_status status = pfmx_event_parse(set->pmu, text, event, &error);

        free(text);
        if (status) {
            check_error(status, &error, length);
            REQUIRE(is_untouched(event, sizeof *event));
            return false;
        }
        check_canonical_name(set->pmu, event, &set->options);
        if (list[length] == ',' && !list[length + 1])
            return false;
        list += length + (list[length] == ',');
    }
    return !*list;
}

/* In reverse order, since whether a set fits must not depend on that. A CHAIN keeps its place. */
static enum pfmx_status encode_subset(const struct set *set, uint32_t subset,
                                      struct pfmx_error *error)
{
    struct pfmx_event events[PFMX_MAX_EVENTS];
    struct pfmx_config config;
    size_t count = 0;

    for (unsigned end = set->count, start = end; start-- > 0;) {
        if (start > 0 && is_chain(set->pmu, &set->events[start]))
            continue;
        for (unsigned i = start; i < end; i++)
            if (subset >> i & 1)
                events[count++] = set->events[i];
        end = start;
    }
    return pfmx_encode_events(set->pmu, events, count, &set->options, &config, error);
}

static void check_minimal_conflict(const struct set *set, uint32_t culprits)
{
    REQUIRE((uint64_t)culprits >> set->count == 0);
    REQUIRE(encode_subset(set, culprits, NULL) == PFMX_E_NO_ASSIGNMENT);
    if (count_bits(culprits) < 2)
        return;
    FOR_EACH_BIT(i, culprits) {
        /* An event takes its CHAIN along, which would otherwise pass to another. */
        bool is_chained = i + 1 < set->count && is_chain(set->pmu, &set->events[i + 1]);
        uint32_t rest = culprits & ~((is_chained ? UINT32_C(3) : 1) << i);
        struct pfmx_error error;

        /* The options may have a fault of their own, which then shows; so may a lost partner. */
        REQUIRE(!rest || encode_subset(set, rest, &error) != PFMX_E_NO_ASSIGNMENT ||
                strstr(error.message, pfmx_fault_message(FAULT_NO_PARTNER)));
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
        for (size_t core = 0, unit = 0;
             pfmx_event_parse(tried, suggestions[i].text, &event, NULL);) {
            if (!(tried = pfmx_pmu_at(core++)))
                tried = pfmx_unit_at(NULL, unit++);
            REQUIRE(tried && strstr(suggestions[i].text, "::"));
        }
    }
}

static void check_request_error(enum pfmx_status status, const struct pfmx_request_error *error,
                                size_t text_length)
{
    check_error(status, &error->error, text_length);
    REQUIRE(error->error.culprits == 0 && error->culprit_count <= PFMX_MAX_EVENTS);
    for (size_t i = 0; i < error->culprit_count; i++)
        REQUIRE(error->culprits[i].offset <= text_length &&
                error->culprits[i].length <= text_length - error->culprits[i].offset);
}

/* Each member is from the text and valid on its PMU, and a group's are adjacent and on one PMU. */
static void check_members(const struct pfmx_request *request)
{
    size_t length = strlen(request->text);
    uint32_t groups = 0;

    REQUIRE(request->count <= pfmx_list_count(request->text) * request->part_count);
    for (size_t i = 0; i < request->count; i++) {
        const struct pfmx_member *member = &request->members[i];
        struct pfmx_encoding encoding;

        REQUIRE(member->part < request->part_count && member->typed.length > 0);
        REQUIRE(member->typed.offset + member->typed.length <= length);

        const struct pfmx_part *part = &request->parts[member->part];

        REQUIRE(pfmx_event_resolve(part->pmu, &member->event, part->options, &encoding, NULL) !=
                PFMX_E_ARGUMENT);
        if (member->group && member->group == groups)
            REQUIRE(member[-1].group == groups && member[-1].part == member->part);
        else if (member->group)
            REQUIRE(member->group == ++groups);
    }
}

/* A part's program is that of its members as one set, with those that were added or without. */
static void check_part(const struct pfmx_request *request, size_t part, size_t member_count)
{
    const struct pfmx_part *own = &request->parts[part];
    const struct pfmx_config *config = &request->configs[part];
    struct pfmx_event events[PFMX_MAX_EVENTS];
    struct pfmx_config again;
    size_t count = 0;

    for (const struct pfmx_member *member = request->members;
         member < request->members + member_count; member++) {
        if (member->part != part)
            continue;
        REQUIRE(count < config->event_count);
        REQUIRE(member->encoding.counter == config->events[count].counter);
        REQUIRE(same_perf(&member->encoding.perf, &config->events[count].perf));
        events[count++] = member->event;
    }
    REQUIRE(member_count < request->count || count == config->event_count);
    if (count == 0)
        return;
    REQUIRE(!pfmx_encode_events(own->pmu, events, count, own->options, &again, NULL));
    REQUIRE(same_program(config, &again));
}

/* Also on `second`, unless that is NULL. `as_set` is what pfmx_encode gave, or NULL if it failed.
 */
static void check_request(const struct set *set, const struct pfmx_pmu *second, const char *list,
                          const struct pfmx_config *as_set)
{
    const struct pfmx_part parts[] = { { .pmu = set->pmu, .options = &set->options },
                                       { .pmu = second } };
    size_t part_count = second ? 2 : 1, misalignment = strlen(list) % 8;
    size_t size = pfmx_request_workspace_size(part_count, pfmx_list_count(list));
    char *workspace = malloc(misalignment + size);
    struct pfmx_request request;
    struct pfmx_request_error error;

    REQUIRE(!pfmx_request_init(&request, parts, part_count, workspace + misalignment, size));

    enum pfmx_status status = pfmx_request_parse(&request, list, &error);
    size_t typed_count = request.count;

    REQUIRE(!status || typed_count == 0);
    if (!status) {
        check_members(&request);
        status = pfmx_request_encode(&request, &error);
    }
    if (status)
        check_request_error(status, &error, strlen(list));
    for (size_t part = 0; part < part_count && !status; part++) {
        check_part(&request, part, typed_count);
        check_part(&request, part, request.count);
    }
    /* Groups and very long lists aside, a request on one PMU is a set. */
    if (!second && as_set)
        REQUIRE(!status && same_program(as_set, &request.configs[0]));
    else if (!second && !strchr(list, '{') && strlen(list) <= PFMX_MAX_TEXT)
        REQUIRE(status);
    free(workspace);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    struct set set = { .pmu = choose_pmu_or_unit(&from) };
    struct pfmx_config config, again;
    struct pfmx_error error;

    bool wants_suggestions = chance(&from, 64); /* they are slow */
    const struct pfmx_pmu *second = chance(&from, 4) ? choose_pmu_or_unit(&from) : NULL;

    choose_options(&from, set.pmu, &set.options);
    mark_untouched(&config, sizeof config);

    char *list = choose_text(&from, set.pmu);
    enum pfmx_status status = pfmx_encode(set.pmu, list, &set.options, &config, &error);

    note(set.pmu, list);

    bool parsed = parse_each(&set, list);

    note(set.pmu, list);
    if (status) {
        check_error(status, &error, strlen(list));
        REQUIRE(is_untouched(&config, sizeof config));
        if (wants_suggestions)
            check_suggestions(set.pmu, list, &error);
        if (status == PFMX_E_NO_ASSIGNMENT && parsed) {
            REQUIRE(encode_subset(&set, UINT32_MAX, NULL) != PFMX_OK);
            check_minimal_conflict(&set, error.culprits);
        }
    } else {
        check_config(&config, &set.options);
        if (parsed) {
            REQUIRE(
                !pfmx_encode_events(set.pmu, set.events, set.count, &set.options, &again, NULL));
            REQUIRE(same_program(&config, &again));
            REQUIRE(encode_subset(&set, UINT32_MAX, NULL) == PFMX_OK);
        }
    }
    note(set.pmu, list);
    check_request(&set, second, list, status ? NULL : &config);
    free(list);
    return 0;
}
