#define _GNU_SOURCE

#include "peer.h"
#include "bench.h"

#include <dlfcn.h>
#include <stdlib.h>

const char peer_path[] = PEER_PATH;

static struct libpfm4 peer;

void stop_libpfm4(struct libpfm4 *library)
{
    if (!library->handle)
        return;
    library->terminate();
    dlclose(library->handle);
    library->handle = NULL;
}

void start_libpfm4(struct libpfm4 *library, const char *path, const char *pmu)
{
    /* After Debian's pfm_terminate the last PMU stays active, and slows every later look-up. */
    stop_libpfm4(library);
    stop_libpfm4(&peer);
    if (dlopen(path, RTLD_NOW | RTLD_NOLOAD))
        fail(path, "is still loaded");
    if (!(library->handle = dlopen(path, RTLD_NOW | RTLD_DEEPBIND)))
        fail(path, "not found; run make deps all");
#define FIND(name) library->name = (__typeof__(pfm_##name) *)dlsym(library->handle, "pfm_" #name)
    FIND(initialize);
    FIND(terminate);
    FIND(find_event);
    FIND(get_pmu_info);
    FIND(get_event_next);
    FIND(get_event_info);
    FIND(get_event_attr_info);
    FIND(get_os_event_encoding);
    setenv(pmu ? "LIBPFM_FORCE_PMU" : "LIBPFM_ENCODE_INACTIVE", pmu ? pmu : "1", 1);
    if (library->initialize())
        fail(path, "does not start");
    unsetenv("LIBPFM_FORCE_PMU");
    unsetenv("LIBPFM_ENCODE_INACTIVE");
}

void peer_select(const char *pmu)
{
    start_libpfm4(&peer, peer_path, pmu);
}

bool peer_encode(const char *name)
{
    return encode_codes(peer.get_os_event_encoding, name) == PFM_SUCCESS;
}
