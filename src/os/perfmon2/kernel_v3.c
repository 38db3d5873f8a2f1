/*
 * Kernels of v3. The minimal one has five calls, counts only, and refuses every flag; the full one
 * has all that v2 has, except deleting sets. Both call themselves 3.0.
 */
#include "os/perfmon2/convert.h"
#include "os/perfmon2/formats.h"
#include "os/perfmon2/layouts_v3.h"
#include "os/perfmon2/record.h"
#include "os/perfmon2/system.h"

enum {
    V3_CREATE,
    V3_WRITE,
    V3_READ,
    V3_ATTACH,
    V3_SET_STATE,
    V3_CREATE_SETS,
    V3_GET_SET_INFO
};

static int call_on_fd(const struct request *request, unsigned offset, long a, long b, long c)
{
    return pfmx_pm2_syscall(request->kernel, offset, request->fd, 0, a, b, c);
}

static int create(struct kernel kernel, const struct creation *creation)
{
    uint32_t flags = creation->context.ctx_flags;

    if (creation->format || creation->format_arg || creation->arg_size)
        flags |= PFM_FL_SMPL_FMT;
    return pfmx_pm2_syscall(kernel, V3_CREATE, flags, 0,
                            (long)pfmx_pm2_format_name(creation->format),
                            (long)creation->format_arg, (long)creation->arg_size);
}

static int try_create(struct kernel kernel, uint32_t flags, pfarg_sinfo_t *info)
{
    int fd = pfmx_pm2_syscall(kernel, V3_CREATE, flags, (long)info, 0, 0, 0);

    if (fd < 0)
        return -1;
    pfmx_close_quietly(fd);
    return 0;
}

/* On the minimal kernel the numbers of the set calls may be another's, so they need proof too. */
static int require_sets(struct kernel kernel)
{
    if (try_create(kernel, PFM_FL_OVFL_NO_MSG, NULL) == 0)
        return 0;
    return errno == EINVAL ? fail(ENOSYS) : -1;
}

int pfmx_pm2_transfer_v3(const struct request *request, int type, size_t size)
{
    unsigned offset = request->call == CALL_READ_PMDS ? V3_READ : V3_WRITE;

    return call_on_fd(request, offset, type, (long)request->arg, (long)size);
}

static int send_values(const struct request *request)
{
    int type = request->call == CALL_WRITE_PMCS ? PFM_RW_PMC : PFM_RW_PMD;

    return pfmx_pm2_transfer_v3(request, type, request->count * sizeof(pfarg_pmr_t));
}

static int send_attributes(const struct request *request)
{
    return pfmx_pm2_transfer_v3(request, PFM_RW_PMD_ATTR,
                                request->count * sizeof(pfarg_pmd_attr_t));
}

static void pmd_to_attr(const void *item, void *wire)
{
    const pfarg_pmd_t *pmd = item;
    pfarg_pmd_attr_t *attr = wire;

    COPY_PMD_INPUTS(attr, pmd);
    attr->reg_ovfl_swcnt = pmd->reg_ovfl_switch_cnt;
}

static void results_to_pmd(const void *wire, void *item)
{
    const pfarg_pmd_attr_t *attr = wire;
    pfarg_pmd_t *pmd = item;

    pmd->reg_value = attr->reg_value;
    pmd->reg_last_reset_val = attr->reg_last_value;
    pmd->reg_ovfl_switch_cnt = attr->reg_ovfl_swcnt;
}

static bool any_has_attributes(const pfarg_pmd_t *pmds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pfarg_pmd_attr_t all = { 0 };
        pfarg_pmd_attr_t plain = { .reg_num = pmds[i].reg_num,
                                   .reg_set = pmds[i].reg_set,
                                   .reg_value = pmds[i].reg_value };

        pmd_to_attr(&pmds[i], &all);
        if (memcmp(&all, &plain, sizeof all) != 0)
            return true;
    }
    return false;
}

/* PMDs go by value alone where that will do, since the minimal kernel knows nothing else. */
static int transfer(const struct request *request)
{
    bool reading = request->call == CALL_READ_PMDS;
    struct conversion values = { request->call == CALL_WRITE_PMCS ? sizeof(pfarg_pmc_t)
                                                                  : sizeof(pfarg_pmd_t),
                                 sizeof(pfarg_pmr_t), NULL, reading ? pfmx_pm2_copy_value : NULL };
    struct conversion attributes = { sizeof(pfarg_pmd_t), sizeof(pfarg_pmd_attr_t), pmd_to_attr,
                                     reading ? results_to_pmd : NULL };

    if (request->count == 0)
        return 0;
    if (request->call == CALL_WRITE_PMDS && any_has_attributes(request->arg, request->count))
        return pfmx_pm2_convert(request, &attributes, send_attributes);
    if (reading) {
        int result = pfmx_pm2_convert(request, &attributes, send_attributes);

        if (result == 0 || errno != EINVAL)
            return result;
    }
    return pfmx_pm2_convert(request, &values, send_values);
}

static int attach(const struct request *request)
{
    const pfarg_load_t *load = request->arg;

    if (load->load_set)
        return fail(EINVAL); /* v3 cannot express it */
    if ((int)load->load_pid == PFM_NO_TARGET)
        return fail(ESRCH); /* it would detach */
    return call_on_fd(request, V3_ATTACH, (int)load->load_pid, 0, 0);
}

static int create_set(const struct request *request)
{
    if (request->count == 0)
        return 0;
    if (require_sets(request->kernel))
        return -1;
    return call_on_fd(request, V3_CREATE_SETS, (long)request->arg, sizeof(pfarg_set_desc_t), 0);
}

/* Only a create call tells which registers are free. The minimal kernel tells nothing more. */
static int get_set_info(const struct request *request)
{
    const struct record *record = pfmx_pm2_record(request->fd);
    pfarg_setinfo_t *info = request->arg;
    pfarg_sinfo_t available = { 0 };
    pfarg_set_info_t wire = { 0 };

    if (request->count == 0)
        return 0;
    wire.set_id = info->set_id;
    if (require_sets(request->kernel) == 0) {
        if (call_on_fd(request, V3_GET_SET_INFO, (long)&wire, sizeof wire, 0))
            return -1;
    } else if (errno != ENOSYS || !record) {
        return -1;
    }
    if (try_create(request->kernel, record ? record->flags & PFM_FL_SYSTEM_WIDE : 0, &available))
        return -1;
    *info = (pfarg_setinfo_t){ .set_id = wire.set_id, .set_act_duration = wire.set_duration };
    COPY_SET_RESULTS(info, &wire);
    memcpy(info->set_avail_pmcs, available.sif_avail_pmcs, sizeof info->set_avail_pmcs);
    memcpy(info->set_avail_pmds, available.sif_avail_pmds, sizeof info->set_avail_pmds);
    return 0;
}

int pfmx_pm2_call_v3(const struct request *request)
{
    switch (request->call) {
    case CALL_CREATE:
        return create(request->kernel, request->arg);
    case CALL_WRITE_PMCS:
    case CALL_WRITE_PMDS:
    case CALL_READ_PMDS:
        return transfer(request);
    case CALL_LOAD:
        return attach(request);
    case CALL_UNLOAD:
        return call_on_fd(request, V3_ATTACH, PFM_NO_TARGET, 0, 0);
    case CALL_START:
        return request->arg ? fail(EINVAL) : call_on_fd(request, V3_SET_STATE, PFM_ST_START, 0, 0);
    case CALL_STOP:
        return call_on_fd(request, V3_SET_STATE, PFM_ST_STOP, 0, 0);
    case CALL_RESTART:
        return call_on_fd(request, V3_SET_STATE, PFM_ST_RESTART, 0, 0);
    case CALL_CREATE_SETS:
        return create_set(request);
    case CALL_GET_SET_INFO:
        return get_set_info(request);
    default:
        return fail(EINVAL);
    }
}
