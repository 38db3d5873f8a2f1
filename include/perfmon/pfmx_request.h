/*
 * Requests: event lists with groups, such as "{cycles,branches}:k,L2_RQSTS.MISS", which may span
 * the core types of a processor. As in pfmx.h, nothing here keeps state, allocates or prints.
 */
#ifndef PERFMON_PFMX_REQUEST_H
#define PERFMON_PFMX_REQUEST_H

#include <perfmon/pfmx.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PFMX_MAX_REQUEST_PMUS   32
#define PFMX_MAX_REQUEST_EVENTS 100000      /* as typed; each has at most PFMX_MAX_TEXT bytes */
#define PFMX_MAX_GROUP          0x3fffffffu /* a group's number */

/* A PMU that a request may use. */
struct pfmx_part {
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options; /* may be NULL */
    uint32_t reserved_words[4];
};

/* A piece of the request's text. */
struct pfmx_span {
    size_t offset, length;
};

/* An event of a request, on one of its PMUs. */
struct pfmx_member {
    struct pfmx_event event;
    struct pfmx_span typed; /* its length is 0 for an event that is not from the text */
    struct pfmx_span label; /* the value of its name= term, without quotes; or empty */
    uint32_t part;
    uint32_t group; /* 0 for a lone event. Groups count from 1 */

    /* Set by pfmx_request_encode. */
    struct pfmx_encoding encoding;
    uint32_t reserved_words[16];
};

/* Valid while its workspace, its text, and its parts with their options stay unchanged. */
struct pfmx_request {
    const struct pfmx_part *parts;
    size_t part_count;
    const char *text; /* NULL unless it was parsed */
    struct pfmx_member *members;
    size_t count, capacity;
    /* Set by pfmx_request_encode: one for each part, whose events are that part's members. */
    struct pfmx_config *configs;
    bool multiplexed; /* under Linux's rules: the groups do not all run at once */
    uint32_t reserved_words[15];
};

struct pfmx_request_error {
    struct pfmx_error error;    /* its `culprits` is 0 */
    const struct pfmx_pmu *pmu; /* the one that refused, or NULL */
    size_t culprit_count;
    struct pfmx_span culprits[PFMX_MAX_EVENTS]; /* the events at fault, as typed */
    uint32_t reserved_words[8];
};

/* How many events a list names, whether or not they are valid. */
size_t pfmx_list_count(const char *list);

/* The bytes of workspace for a list of so many events; 0 past a limit. */
size_t pfmx_request_workspace_size(size_t part_count, size_t event_count);

/* Start an empty request. The workspace needs no alignment. */
enum pfmx_status pfmx_request_init(struct pfmx_request *request, const struct pfmx_part *parts,
                                   size_t part_count, void *workspace, size_t size);

/*
 * Make a list the request's members, in place of any that it has; after a failure it has none.
 * An event with a prefix counts on the PMU that this names, and a name with none on each PMU that
 * has it. With several PMUs, a code with no prefix is PFMX_E_PMU. A software event counts once.
 * A group becomes one group for each PMU, and its letters join each member's own.
 */
enum pfmx_status pfmx_request_parse(struct pfmx_request *request, const char *list,
                                    struct pfmx_request_error *error);

/* Append a member, such as one of another request. Start from a zeroed one. */
enum pfmx_status pfmx_request_add(struct pfmx_request *request, const struct pfmx_member *member);

/*
 * Encode the members. Under the hardware's rules each part's members are one set, as for
 * pfmx_encode_events, and the events that this adds become the last members.
 *
 * Under Linux's rules each group must run by itself, and `configs` are empty. The members are put
 * in the order in which to open them: a group's are adjacent, with its leader first and with the
 * events that it needs. A weak group that cannot run is split.
 *
 * Lone top-down fields become one group. After a failure the encodings and `configs` are unset.
 */
enum pfmx_status pfmx_request_encode(struct pfmx_request *request,
                                     struct pfmx_request_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
