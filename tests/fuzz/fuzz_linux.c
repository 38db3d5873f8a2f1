/* Event lists under Linux's rules, on one PMU or two. */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_request.h>

#include "base/table.h"

#include <stdlib.h>
#include <string.h>

static size_t group_size(const struct pfmx_request *request, size_t first)
{
    const struct pfmx_member *members = request->members;
    size_t end = first + 1;

    while (end < request->count && members[first].group &&
           members[end].group == members[first].group)
        end++;
    return end - first;
}

/* As it is given, a group lacks nothing, is in the order of opening, and runs. */
static void check_group(const struct pfmx_part *part, const struct pfmx_member *members,
                        size_t size)
{
    struct pfmx_event events[PFMX_MAX_EVENTS];
    struct pfmx_config config;
    bool has_leader = false;

    REQUIRE(size <= PFMX_MAX_EVENTS);
    for (size_t i = 0; i < size; i++) {
        const struct pfmx_perf *perf = &members[i].encoding.perf;

        REQUIRE(members[i].part == members[0].part);
        REQUIRE(!has_leader || !(perf->pinned || perf->exclusive));
        has_leader |= perf->valid;
        events[i] = members[i].event;
        check_canonical_name(part->pmu, &events[i], part->options);
    }
    REQUIRE(!pfmx_encode_events(part->pmu, events, size, part->options, &config, NULL));
    REQUIRE(config.event_count == size && config.pmc_count == 0);
    for (size_t i = 0; i < size; i++) {
        REQUIRE(config.events[i].place == i);
        REQUIRE(same_perf(&config.events[i].perf, &members[i].encoding.perf));
    }
}

static void check_groups(const struct pfmx_request *request, size_t typed_count)
{
    uint32_t groups = 0;
    size_t added = 0;

    for (size_t i = 0; i < request->count; i += group_size(request, i)) {
        const struct pfmx_member *first = &request->members[i];

        REQUIRE(!first->group || first->group == ++groups);
        check_group(&request->parts[first->part], first, group_size(request, i));
    }
    for (size_t i = 0; i < request->count; i++)
        added += request->members[i].encoding.added;
    REQUIRE(request->count == typed_count + added);
}

/* The others keep their hardware's rules. */
static const struct pfmx_pmu *choose_linux_pmu(struct choices *from)
{
    const struct pfmx_pmu *pmu = choose_pmu_or_unit(from);

    return pmu->linux_row ? pmu : pfmx_pmu_find("spr");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    struct pfmx_options options = { .rules = PFMX_RULES_LINUX };
    struct pfmx_part parts[2] = { { .options = &options }, { .options = &options } };
    size_t part_count = chance(&from, 4) ? 2 : 1;

    for (size_t i = 0; i < part_count; i++)
        parts[i].pmu = choose_linux_pmu(&from);
    options.target.smt_off = chance(&from, 2);
    options.target.watchdog_off = chance(&from, 2);

    char *list = choose_text(&from, parts[0].pmu);
    size_t room = pfmx_request_workspace_size(part_count, pfmx_list_count(list));
    void *workspace = malloc(room);
    struct pfmx_request request;
    struct pfmx_request_error error;

    note(parts[0].pmu, list);
    REQUIRE(!pfmx_request_init(&request, parts, part_count, workspace, room));

    enum pfmx_status status = pfmx_request_parse(&request, list, &error);
    size_t typed_count = request.count;

    if (status || (status = pfmx_request_encode(&request, &error)))
        check_error(status, &error.error, strlen(list));
    else
        check_groups(&request, typed_count);
    free(workspace);
    free(list);
    return 0;
}
