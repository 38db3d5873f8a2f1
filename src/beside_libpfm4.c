/*
 * libpfm4 has four functions of the classic API's names, and its symbols have no versions. So
 * where libpfmx.so comes first in a process, the calls of libpfm4's clients arrive here. A client
 * of pfmx asks for version PFMX_0 and never does. Only libpfmx.so has this file.
 */
#include <perfmon/pfmlib.h>

#include <dlfcn.h>
#include <string.h>

/* Store libpfm4's function at *pointer if that library is loaded. */
static void prefer_libpfm4(const char *name, void *pointer)
{
    void *library = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD);

    if (!library)
        return;

    void *function = dlsym(library, name);

    if (function)
        memcpy(pointer, &function, sizeof function);
    dlclose(library);
}

/* Two of libpfm4's functions lack the last parameter; every ELF ABI ignores a spare argument. */
#define FORWARD(type, name, parameters, arguments)                                                 \
    type forward_##name parameters;                                                                \
    type forward_##name parameters                                                                 \
    {                                                                                              \
        __typeof__(name) *function = name;                                                         \
                                                                                                   \
        prefer_libpfm4(#name, &function);                                                          \
        return function arguments;                                                                 \
    }                                                                                              \
    __asm__(".symver forward_" #name ", " #name "@PFMX_UNVERSIONED")

FORWARD(int, pfm_initialize, (void), ());
FORWARD(char *, pfm_strerror, (int code), (code));
FORWARD(int, pfm_get_version, (unsigned *version), (version));
FORWARD(int, pfm_find_event, (const char *text, unsigned *event), (text, event));
