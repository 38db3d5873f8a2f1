/* Prints the nanoseconds from dlopen to one library's first answer, in a process of its own. */
#define _GNU_SOURCE

#include "bench.h"
#include "peer.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define EVENT "L2_LINES_IN:SELF"

static int ask_native(void *library)
{
    __typeof__(pfmx_pmu_find) *find = (__typeof__(find))dlsym(library, "pfmx_pmu_find");
    __typeof__(pfmx_encode) *encode = (__typeof__(encode))dlsym(library, "pfmx_encode");
    struct pfmx_config config;

    return (int)encode(find("core"), EVENT, NULL, &config, NULL);
}

static int initialise(void *library)
{
    return ((int (*)(void))dlsym(library, "pfm3_initialize"))();
}

static int initialise_libpfm4(void *library)
{
    return ((int (*)(void))dlsym(library, "pfm_initialize"))();
}

static int ask_peer(void *library)
{
    __typeof__(pfm_get_os_event_encoding) *encode =
        (__typeof__(encode))dlsym(library, "pfm_get_os_event_encoding");

    return initialise_libpfm4(library) || encode_codes(encode, EVENT);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage", "first_answer load|native|initialise|libpfm4|peer LIBRARY");

    int (*ask)(void *) = strcmp(argv[1], "native") == 0       ? ask_native
                         : strcmp(argv[1], "initialise") == 0 ? initialise
                         : strcmp(argv[1], "libpfm4") == 0    ? initialise_libpfm4
                         : strcmp(argv[1], "peer") == 0       ? ask_peer
                                                              : NULL;
    double start = now_nanoseconds();
    void *library = dlopen(argv[2], RTLD_LAZY);

    if (!library || (ask && ask(library)))
        fail(argv[2], "no answer");
    printf("%.0f\n", now_nanoseconds() - start);
    return 0;
}
