#define _POSIX_C_SOURCE 200809L

#include "pfm4/calls.h"

#include <stdlib.h>

struct encoded encode(const char *text, pfm_os_t os)
{
    struct encoded out = { .attr.size = sizeof out.attr };
    char *fstr = NULL;
    pfm_pmu_encode_arg_t raw = { .codes = out.codes, .count = 3, .fstr = &fstr };
    pfm_perf_encode_arg_t perf = { .attr = &out.attr, .fstr = &fstr };

    out.status = pfm_get_os_event_encoding(text, USER_AND_KERNEL, os,
                                           os == PFM_OS_NONE ? (void *)&raw : &perf);
    out.index = os == PFM_OS_NONE ? raw.idx : perf.idx;
    out.count = raw.count;
    out.cpu = perf.cpu;
    assert_true(!fstr == (out.status != PFM_SUCCESS));
    snprintf(out.fstr, sizeof out.fstr, "%s", fstr ? fstr : "");
    free(fstr);
    return out;
}

void restart(const char *variable, const char *value, const struct pfmx_cpu *cpu, const char *root)
{
    static const char *const variables[] = { "LIBPFM_FORCE_PMU", "LIBPFM_ENCODE_INACTIVE",
                                             "LIBPFM_DISABLED_PMUS", "LIBPFM_VERBOSE",
                                             "LIBPFM_DEBUG" };

    pfm_terminate();
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    if (value)
        setenv(variable, value, 1);
    assert_int_equal(pfm4_initialize(cpu, root), PFM_SUCCESS);
}

void force(const char *pmu)
{
    restart("LIBPFM_FORCE_PMU", pmu, &(struct pfmx_cpu){ 0 }, "/nonexistent");
}
