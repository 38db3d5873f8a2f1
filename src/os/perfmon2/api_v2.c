/* The v2 names. */
#include "os/perfmon2/kernel.h"

static int call(enum call which, int fd, void *arg, int count)
{
    struct request request = { .call = which, .fd = fd, .arg = arg, .count = (size_t)count };

    if (pfmx_pm2_kernel(&request.kernel))
        return -1;
    if (count < 0)
        return fail(EINVAL);
    if (count > 0 && !arg)
        return fail(EFAULT);
    return pfmx_pm2_dispatch(&request);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the prototype is libpfm's
os_err_t pfm_create_context(pfarg_ctx_t *context, char *format, void *format_arg, size_t arg_size)
{
    struct creation creation = { .format = format, .format_arg = format_arg, .arg_size = arg_size };
    bool readable = context && (format_arg || arg_size == 0);

    if (context)
        creation.context = *context;
    return call(CALL_CREATE, -1, readable ? &creation : NULL, 1);
}

os_err_t pfm_write_pmcs(int fd, pfarg_pmc_t *pmcs, int count)
{
    return call(CALL_WRITE_PMCS, fd, pmcs, count);
}

os_err_t pfm_write_pmds(int fd, pfarg_pmd_t *pmds, int count)
{
    return call(CALL_WRITE_PMDS, fd, pmds, count);
}

os_err_t pfm_read_pmds(int fd, pfarg_pmd_t *pmds, int count)
{
    return call(CALL_READ_PMDS, fd, pmds, count);
}

os_err_t pfm_load_context(int fd, pfarg_load_t *load)
{
    return call(CALL_LOAD, fd, load, 0);
}

os_err_t pfm_unload_context(int fd)
{
    return call(CALL_UNLOAD, fd, NULL, 0);
}

os_err_t pfm_start(int fd, pfarg_start_t *start)
{
    return call(CALL_START, fd, start, 0);
}

os_err_t pfm_stop(int fd)
{
    return call(CALL_STOP, fd, NULL, 0);
}

os_err_t pfm_restart(int fd)
{
    return call(CALL_RESTART, fd, NULL, 0);
}

os_err_t pfm_create_evtsets(int fd, pfarg_setdesc_t *sets, int count)
{
    return call(CALL_CREATE_SETS, fd, sets, count);
}

os_err_t pfm_getinfo_evtsets(int fd, pfarg_setinfo_t *sets, int count)
{
    return call(CALL_GET_SET_INFO, fd, sets, count);
}

os_err_t pfm_delete_evtsets(int fd, pfarg_setdesc_t *sets, int count)
{
    return call(CALL_DELETE_SETS, fd, sets, count);
}
