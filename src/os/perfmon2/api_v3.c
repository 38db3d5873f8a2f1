/* The v3 names, in terms of the v2 requests. */
#include <limits.h>
#include <stdarg.h>

#include "os/perfmon2/convert.h"
#include "os/perfmon2/layouts_v3.h"
#include "os/perfmon2/system.h"

static void attr_to_pmd(const void *item, void *wire)
{
    const pfarg_pmd_attr_t *attr = item;
    pfarg_pmd_t *pmd = wire;

    COPY_PMD_INPUTS(pmd, attr);
    pmd->reg_ovfl_switch_cnt = attr->reg_ovfl_swcnt;
}

static void results_to_attr(const void *wire, void *item)
{
    const pfarg_pmd_t *pmd = wire;
    pfarg_pmd_attr_t *attr = item;

    attr->reg_value = pmd->reg_value;
    attr->reg_last_value = pmd->reg_last_reset_val;
    attr->reg_ovfl_swcnt = pmd->reg_ovfl_switch_cnt;
}

static void set_id_to_v2(const void *item, void *wire)
{
    ((pfarg_setinfo_t *)wire)->set_id = ((const pfarg_set_info_t *)item)->set_id;
}

static void set_results_to_v3(const void *wire, void *item)
{
    const pfarg_setinfo_t *from = wire;
    pfarg_set_info_t *to = item;

    COPY_SET_RESULTS(to, from);
    to->set_duration = from->set_act_duration;
}

static int find_kernel(struct kernel *kernel, int flags)
{
    if (pfmx_pm2_kernel(kernel))
        return -1;
    return flags ? fail(EINVAL) : 0;
}

static int count_items(struct request *request, size_t size, size_t item_size)
{
    if (size == 0 || size % item_size || size / item_size > INT_MAX)
        return fail(EINVAL);
    request->count = size / item_size;
    return request->arg ? 0 : fail(EFAULT);
}

static int transfer(struct request *request, int type, size_t size)
{
    bool attributes = type == PFM_RW_PMD_ATTR;
    struct conversion conversion = {
        .item_size = attributes ? sizeof(pfarg_pmd_attr_t) : sizeof(pfarg_pmr_t),
        .wire_size = type == PFM_RW_PMC ? sizeof(pfarg_pmc_t) : sizeof(pfarg_pmd_t),
        .pack = attributes ? attr_to_pmd : NULL,
    };

    if (!attributes && type != (request->call == CALL_WRITE_PMCS ? PFM_RW_PMC : PFM_RW_PMD))
        return fail(EINVAL);
    if (count_items(request, size, conversion.item_size))
        return -1;
    if (request->kernel.generation == V3)
        return pfmx_pm2_transfer_v3(request, type, size);
    if (request->call == CALL_READ_PMDS)
        conversion.unpack = attributes ? results_to_attr : pfmx_pm2_copy_value;
    return pfmx_pm2_convert(request, &conversion, pfmx_pm2_dispatch);
}

static int query_availability(int fd, pfarg_sinfo_t *info)
{
    pfarg_setinfo_t set = { .set_id = 0 };

    if (pfm_getinfo_evtsets(fd, &set, 1))
        return -1;
    memset(info, 0, sizeof *info);
    memcpy(info->sif_avail_pmcs, set.set_avail_pmcs, sizeof info->sif_avail_pmcs);
    memcpy(info->sif_avail_pmds, set.set_avail_pmds, sizeof info->sif_avail_pmds);
    return 0;
}

os_err_t pfm_create(int flags, pfarg_sinfo_t *info, ...)
{
    pfarg_ctx_t context = { .ctx_flags = (uint32_t)flags & ~(uint32_t)PFM_FL_SMPL_FMT };
    char *format = NULL;
    void *format_arg = NULL;
    size_t arg_size = 0;
    va_list args;
    int fd;

    va_start(args, info);
    if (flags & PFM_FL_SMPL_FMT) {
        format = va_arg(args, char *);
        format_arg = va_arg(args, void *);
        arg_size = va_arg(args, size_t);
    }
    va_end(args);
    fd = pfm_create_context(&context, format, format_arg, arg_size);
    if (fd >= 0 && info && query_availability(fd, info)) {
        pfmx_close_quietly(fd);
        return -1;
    }
    return fd;
}

os_err_t pfm_write(int fd, int flags, int type, void *registers, size_t size)
{
    enum call call = type == PFM_RW_PMC ? CALL_WRITE_PMCS : CALL_WRITE_PMDS;
    struct request request = { .call = call, .fd = fd, .arg = registers };

    return find_kernel(&request.kernel, flags) ? -1 : transfer(&request, type, size);
}

os_err_t pfm_read(int fd, int flags, int type, void *registers, size_t size)
{
    struct request request = { .call = CALL_READ_PMDS, .fd = fd, .arg = registers };

    return find_kernel(&request.kernel, flags) ? -1 : transfer(&request, type, size);
}

os_err_t pfm_attach(int fd, int flags, int target)
{
    pfarg_load_t load = { .load_pid = (uint32_t)target };
    struct kernel kernel;

    if (find_kernel(&kernel, flags))
        return -1;
    return target == PFM_NO_TARGET ? pfm_unload_context(fd) : pfm_load_context(fd, &load);
}

os_err_t pfm_set_state(int fd, int flags, int state)
{
    struct kernel kernel;

    if (find_kernel(&kernel, flags))
        return -1;
    switch (state) {
    case PFM_ST_START:
        return pfm_start(fd, NULL);
    case PFM_ST_STOP:
        return pfm_stop(fd);
    case PFM_ST_RESTART:
        return pfm_restart(fd);
    default:
        return fail(EINVAL);
    }
}

/* A set description has one layout under both names. */
os_err_t pfm_create_sets(int fd, int flags, pfarg_set_desc_t *sets, size_t size)
{
    struct request request = { .call = CALL_CREATE_SETS, .fd = fd, .arg = sets };

    if (find_kernel(&request.kernel, flags) || count_items(&request, size, sizeof *sets))
        return -1;
    return pfmx_pm2_dispatch(&request);
}

os_err_t pfm_getinfo_sets(int fd, int flags, pfarg_set_info_t *sets, size_t size)
{
    static const struct conversion conversion = { sizeof *sets, sizeof(pfarg_setinfo_t),
                                                  set_id_to_v2, set_results_to_v3 };
    struct request request = { .call = CALL_GET_SET_INFO, .fd = fd, .arg = sets };

    if (find_kernel(&request.kernel, flags) || count_items(&request, size, sizeof *sets))
        return -1;
    return pfmx_pm2_convert(&request, &conversion, pfmx_pm2_dispatch);
}
