/* From a list to a request that is encoded for this machine's core types. */
#ifndef PFMX_PERF_EVENT_LIST_H
#define PFMX_PERF_EVENT_LIST_H

#include <perfmon/pfmx_perf_event.h>

/* How much better than it seems to suppose the machine. Each step includes those before it. */
enum leniency {
    STRICT,
    NO_WATCHDOG,
    MOST_COUNTERS
};

struct listing {
    const struct pfmx_perf_event_info *info;
    const char *text;
    const struct pfmx_perf_event_settings *settings;
    bool one_group; /* a list with no braces is one group on each core type and box */
    enum leniency leniency;
};

/* Part i of the request is for pfmx_pe_source_at(info, i). Units follow, if the list has any. */
enum pfmx_status pfmx_pe_encode(const struct listing *listing, struct pfmx_request **request,
                                struct pfmx_error *error);

/* free(), but it keeps errno. */
void pfmx_pe_free(void *memory);

/* This also puts the defaults in place of NULL settings. */
enum pfmx_status pfmx_pe_check_arguments(const struct pfmx_perf_event_info *info,
                                         const struct pfmx_perf_event_settings **settings,
                                         struct pfmx_error *error);

/* How many members an encoded group has from `first` on; 1 for a lone event. */
size_t pfmx_pe_group_size(const struct pfmx_request *request, size_t first);

/* The ALIAS_ traits of a member's name. */
unsigned pfmx_pe_traits(const struct pfmx_member *member);

/* perf's P asks for the highest precise level that opens, which without a period is 0. */
void pfmx_pe_count_imprecisely(struct pfmx_event *event);

#endif
