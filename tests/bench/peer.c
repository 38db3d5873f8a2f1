#define _GNU_SOURCE

#include "peer.h"
#include "bench.h"

#include <dlfcn.h>
#include <stdlib.h>

static peer_encoder *encode;

void peer_select(const char *pmu)
{
    static void *library;

    /* Its pfm_terminate leaves some of its settings, so it is loaded anew. */
    if (library) {
        ((void (*)(void))dlsym(library, "pfm_terminate"))();
        dlclose(library);
    }
    if (!(library = dlopen(PEER_LIBRARY, RTLD_NOW | RTLD_DEEPBIND)))
        fail(PEER_LIBRARY, "not found; run make deps");
    setenv(pmu ? "LIBPFM_FORCE_PMU" : "LIBPFM_ENCODE_INACTIVE", pmu ? pmu : "1", 1);
    if (((int (*)(void))dlsym(library, "pfm_initialize"))())
        fail(PEER_LIBRARY, "does not start");
    unsetenv("LIBPFM_FORCE_PMU");
    unsetenv("LIBPFM_ENCODE_INACTIVE");
    encode = (peer_encoder *)dlsym(library, "pfm_get_os_event_encoding");
}

bool peer_encode(const char *name)
{
    return call_peer(encode, name) == 0;
}
