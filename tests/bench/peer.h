/* A library with libpfm4's API, loaded by its path: Debian's, as a black box, or the drop-in. */
#ifndef PFMX_BENCH_PEER_H
#define PFMX_BENCH_PEER_H

#include <libpfm4/perfmon/pfmlib_perf_event.h>

#define CALL(name) __typeof__(pfm_##name) *name

struct libpfm4 {
    void *handle;
    CALL(initialize);
    CALL(terminate);
    CALL(find_event);
    CALL(get_pmu_info);
    CALL(get_event_next);
    CALL(get_event_info);
    CALL(get_event_attr_info);
    CALL(get_os_event_encoding);
};

#undef CALL

/* Debian's file. Its soname alone could find the drop-in, which is beside libpfmx.so. */
extern const char peer_path[];

/* Load and initialise it with this PMU forced; with NULL, a prefix reaches every PMU. */
void start_libpfm4(struct libpfm4 *library, const char *path, const char *pmu);
void stop_libpfm4(struct libpfm4 *library);

/* The caller's own array, so that the library allocates nothing for the result. */
static inline int encode_codes(__typeof__(pfm_get_os_event_encoding) *encode, const char *event)
{
    uint64_t codes[4];
    pfm_pmu_encode_arg_t encoding = { .codes = codes, .size = sizeof encoding, .count = 4 };

    return encode(event, PFM_PLM3, PFM_OS_NONE, &encoding);
}

#endif
