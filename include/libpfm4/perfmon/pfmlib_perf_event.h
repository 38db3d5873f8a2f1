/* libpfm4's API: encoding an event for Linux's perf_event_open(). */
#ifndef PERFMON_LIBPFM4_PFMLIB_PERF_EVENT_H
#define PERFMON_LIBPFM4_PFMLIB_PERF_EVENT_H

#include "perf_event.h"
#include "pfmlib.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/*
 * The argument of pfm_get_os_event_encoding() in the two perf layers. The call touches at most
 * attr->size bytes of attr (64 if that is 0), and only the fields that the event decides.
 */
typedef struct {
    struct perf_event_attr *attr;
    char **fstr; /* unless NULL, gets the event spelled in full, which the caller frees */
    size_t size;
    int idx; /* gets the event's index */
    int cpu; /* gets the value of the cpu modifier, or -1 */
    int flags;
    int pad0;
} pfm_perf_encode_arg_t;

#if UINTPTR_MAX > 0xffffffff
#define PFM_PERF_ENCODE_ABI0 40
#else
#define PFM_PERF_ENCODE_ABI0 28
#endif

/* Encode text in PFM_OS_PERF_EVENT_EXT, with the members above. fstr and idx may be NULL. */
pfm_err_t pfm_get_perf_event_encoding(const char *text, int plm, struct perf_event_attr *attr,
                                      char **fstr, int *idx);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
