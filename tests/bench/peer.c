#define _GNU_SOURCE

#include "peer.h"
#include "bench.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static peer_encoder *encode;

void peer_select(const char *pmu)
{
    static void *library;

    if (library)
        ((void (*)(void))dlsym(library, "pfm_terminate"))();
    else if (!(library = dlopen(PEER_LIBRARY, RTLD_NOW | RTLD_DEEPBIND)))
        fail(PEER_LIBRARY, "not found; run make deps");

    /* libpfm4 has a PMU for each box of a unit. */
    struct pfmx_pmu_info info;
    char name[64];

    pfmx_pmu_info(need_pmu(pmu), NULL, &info);
    snprintf(name, sizeof name, "%s%s", pmu, info.boxes > 1 ? "0" : "");
    setenv("LIBPFM_FORCE_PMU", name, 1);
    if (((int (*)(void))dlsym(library, "pfm_initialize"))())
        fail(pmu, "libpfm4 has no such PMU");
    unsetenv("LIBPFM_FORCE_PMU");
    encode = (peer_encoder *)dlsym(library, "pfm_get_os_event_encoding");
}

bool peer_encode(const char *name)
{
    return call_peer(encode, name) == 0;
}
