#define _GNU_SOURCE

#include "peer.h"
#include "bench.h"

#include <dlfcn.h>
#include <stdlib.h>

static peer_encoder *encode;

void peer_select(const char *pmu)
{
    static void *library;

    if (library)
        ((void (*)(void))dlsym(library, "pfm_terminate"))();
    else if (!(library = dlopen(PEER_LIBRARY, RTLD_NOW | RTLD_DEEPBIND)))
        fail(PEER_LIBRARY, "not found; run make deps");
    setenv("LIBPFM_FORCE_PMU", pmu, 1);
    if (((int (*)(void))dlsym(library, "pfm_initialize"))())
        fail(pmu, "libpfm4 has no such PMU");
    unsetenv("LIBPFM_FORCE_PMU");
    encode = (peer_encoder *)dlsym(library, "pfm_get_os_event_encoding");
}

bool peer_encode(const char *name)
{
    return call_peer(encode, name) == 0;
}
