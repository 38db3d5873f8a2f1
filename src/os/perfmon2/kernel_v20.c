/* perfmonctl(), the v2.0 interface of mainline Linux on IA-64. It has no event sets. */
#include <string.h>

#include <perfmon/perfmon_dfl_smpl.h>

#include "os/perfmon2/convert.h"
#include "os/perfmon2/formats.h"
#include "os/perfmon2/record.h"
#include "os/perfmon2/system.h"

enum {
    DEBUG_REGISTERS = 8
};

static int run_command(const struct request *request, int command, void *arg, size_t count)
{
    return pfmx_pm2_syscall(request->kernel, 0, request->fd, command, (long)arg, (long)count, 0);
}

/* The format's argument follows the context directly. The default one's begins as it does later. */
static int create(const struct request *request)
{
    struct creation *creation = request->arg;
    struct {
        pfarg_context_t context;
        unsigned char format_arg[1024];
    } block = { .context.ctx_flags = creation->context.ctx_flags };

    if (creation->arg_size > sizeof block.format_arg)
        return fail(E2BIG);
    if (creation->arg_size)
        memcpy(block.format_arg, creation->format_arg, creation->arg_size);
    if (pfmx_pm2_format_uuid(creation->format, V2_0, block.context.ctx_smpl_buf_id) ||
        run_command(request, PFM_CREATE_CONTEXT, &block, 1))
        return -1;
    creation->buffer = block.context.ctx_smpl_vaddr;
    return block.context.ctx_fd;
}

static int send_pmc(const struct request *request, unsigned number,
                    const struct v20_monitor *monitor)
{
    const struct v20_attributes *attributes = &monitor->attributes;
    pfarg_reg_t pmc = {
        .reg_num = number,
        .reg_value = monitor->pmc_value,
        .reg_flags = attributes->flags,
        .reg_smpl_eventid = attributes->event_id,
    };

    memcpy(pmc.reg_reset_pmds, attributes->reset_pmds, sizeof pmc.reg_reset_pmds);
    memcpy(pmc.reg_smpl_pmds, attributes->sample_pmds, sizeof pmc.reg_smpl_pmds);
    return run_command(request, PFM_WRITE_PMCS, &pmc, 1);
}

static int write_debug_register(const struct request *request, const pfarg_pmc_t *pmc)
{
    bool data = pmc->reg_num >= FIRST_DBR_PMC;
    pfarg_dbreg_t wire = {
        .dbreg_num = (uint32_t)(pmc->reg_num - (data ? FIRST_DBR_PMC : FIRST_IBR_PMC)),
        .dbreg_value = pmc->reg_value,
    };

    if (wire.dbreg_num >= DEBUG_REGISTERS)
        return fail(EINVAL);
    return run_command(request, data ? PFM_WRITE_DBRS : PFM_WRITE_IBRS, &wire, 1);
}

static struct v20_monitor *find_monitor(int fd, unsigned number)
{
    struct record *record = pfmx_pm2_record(fd);

    return record && number < V20_MONITORS ? &record->v20_monitors[number] : NULL;
}

static int write_pmc(const struct request *request, const pfarg_pmc_t *pmc)
{
    struct v20_monitor *kept = find_monitor(request->fd, pmc->reg_num);
    struct v20_monitor monitor = { .pmc_written = true, .pmc_value = pmc->reg_value };

    if (pmc->reg_set || pmc->reg_flags)
        return fail(EINVAL);
    if (pmc->reg_num >= FIRST_IBR_PMC)
        return write_debug_register(request, pmc);
    if (kept)
        monitor.attributes = kept->attributes;
    if (send_pmc(request, pmc->reg_num, &monitor))
        return -1;
    if (kept)
        *kept = monitor;
    return 0;
}

/* Attributes travel with the PMC: now if it has been written, otherwise when it is. */
static int write_attributes(const struct request *request, const pfarg_pmd_t *pmd)
{
    struct v20_monitor *kept = find_monitor(request->fd, pmd->reg_num);
    struct v20_attributes wanted = { .flags = pmd->reg_flags, .event_id = pmd->reg_smpl_eventid };
    struct v20_monitor monitor = { 0 };

    memcpy(wanted.reset_pmds, pmd->reg_reset_pmds, sizeof wanted.reset_pmds);
    memcpy(wanted.sample_pmds, pmd->reg_smpl_pmds, sizeof wanted.sample_pmds);
    if (kept)
        monitor = *kept;
    if (memcmp(&wanted, &monitor.attributes, sizeof wanted) == 0)
        return 0;
    if (!kept)
        return fail(EINVAL);
    monitor.attributes = wanted;
    if (monitor.pmc_written && send_pmc(request, pmd->reg_num, &monitor))
        return -1;
    *kept = monitor;
    return 0;
}

static int write_pmd(const struct request *request, const pfarg_pmd_t *pmd)
{
    pfarg_reg_t wire = {
        .reg_num = pmd->reg_num,
        .reg_value = pmd->reg_value,
        .reg_long_reset = pmd->reg_long_reset,
        .reg_short_reset = pmd->reg_short_reset,
        .reg_random_seed = pmd->reg_random_seed,
        .reg_random_mask = pmd->reg_random_mask,
    };

    if (pmd->reg_set || pmd->reg_ovfl_switch_cnt || pmd->reg_reset_pmds[PFM_PMD_BV - 1] ||
        pmd->reg_smpl_pmds[PFM_PMD_BV - 1])
        return fail(EINVAL);
    return write_attributes(request, pmd) ? -1 : run_command(request, PFM_WRITE_PMDS, &wire, 1);
}

static int write_registers(const struct request *request)
{
    const pfarg_pmc_t *pmcs = request->arg;
    const pfarg_pmd_t *pmds = request->arg;

    for (size_t i = 0; i < request->count; i++) {
        if (request->call == CALL_WRITE_PMCS ? write_pmc(request, &pmcs[i])
                                             : write_pmd(request, &pmds[i]))
            return -1;
    }
    return 0;
}

static void pack_read(const void *item, void *wire)
{
    const pfarg_pmd_t *pmd = item;
    pfarg_reg_t *query = wire;

    query->reg_num = pmd->reg_num;
    query->reg_set = pmd->reg_set;
}

static void unpack_read(const void *wire, void *item)
{
    const pfarg_reg_t *answer = wire;
    pfarg_pmd_t *pmd = item;

    pmd->reg_value = answer->reg_value;
    pmd->reg_last_reset_val = answer->reg_last_reset_val;
    pmd->reg_ovfl_switch_cnt = 0;
}

static int send_read(const struct request *request)
{
    const pfarg_reg_t *queries = request->arg;

    for (size_t i = 0; i < request->count; i++) {
        if (queries[i].reg_set)
            return fail(EINVAL);
    }
    return request->count ? run_command(request, PFM_READ_PMDS, request->arg, request->count) : 0;
}

static int load(const struct request *request)
{
    const struct record *record = pfmx_pm2_record(request->fd);
    pfarg_load_t arg = *(const pfarg_load_t *)request->arg;

    if (record && record->flags & PFM_FL_SYSTEM_WIDE)
        arg.load_pid = (uint32_t)pfmx_pm2_thread_id();
    return run_command(request, PFM_LOAD_CONTEXT, &arg, 1);
}

int pfmx_pm2_call_v20(const struct request *request)
{
    static const struct conversion reading = { sizeof(pfarg_pmd_t), sizeof(pfarg_reg_t), pack_read,
                                               unpack_read };
    const pfarg_start_t *start = request->arg;

    switch (request->call) {
    case CALL_CREATE:
        return create(request);
    case CALL_WRITE_PMCS:
    case CALL_WRITE_PMDS:
        return write_registers(request);
    case CALL_READ_PMDS:
        return pfmx_pm2_convert(request, &reading, send_read);
    case CALL_LOAD:
        return load(request);
    case CALL_UNLOAD:
        return run_command(request, PFM_UNLOAD_CONTEXT, NULL, 0);
    case CALL_START:
        return start && start->start_set ? fail(EINVAL) : run_command(request, PFM_START, NULL, 0);
    case CALL_STOP:
        return run_command(request, PFM_STOP, NULL, 0);
    case CALL_RESTART:
        return run_command(request, PFM_RESTART, NULL, 0);
    default:
        return fail(ENOSYS);
    }
}

int perfmonctl(int fd, int command, void *arg, int count)
{
    struct kernel kernel;

    if (pfmx_pm2_kernel(&kernel) || kernel.generation != V2_0)
        return fail(ENOSYS);
    return pfmx_pm2_syscall(kernel, 0, fd, command, (long)arg, count, 0);
}
