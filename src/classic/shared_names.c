/*
 * The four functions whose names libpfm4 has too, under those names. Only libpfm.so.3 and libpfm.a
 * have this file: it serves callers that were not compiled with our pfmlib.h.
 */
#include <perfmon/pfmlib.h>

#undef pfm_initialize
#undef pfm_get_version
#undef pfm_strerror
#undef pfm_find_event

#pragma GCC visibility push(default)
pfm_err_t pfm_initialize(void);
pfm_err_t pfm_get_version(unsigned int *version);
char *pfm_strerror(int code);
pfm_err_t pfm_find_event(const char *text, unsigned int *event);
#pragma GCC visibility pop

pfm_err_t pfm_initialize(void)
{
    return pfm3_initialize();
}

pfm_err_t pfm_get_version(unsigned int *version)
{
    return pfm3_get_version(version);
}

char *pfm_strerror(int code)
{
    return pfm3_strerror(code);
}

pfm_err_t pfm_find_event(const char *text, unsigned int *event)
{
    return pfm3_find_event(text, event);
}
