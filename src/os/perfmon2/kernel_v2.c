/* Kernels of v2.2 to v2.8x. */
#include <string.h>

#include "os/perfmon2/convert.h"
#include "os/perfmon2/formats.h"

enum {
    NS_PER_US = 1000
};

struct context_v22 {
    uint8_t format[UUID_SIZE];
    uint32_t flags;
    int32_t fd;
    uint64_t buffer_size;
    uint64_t reserved[12];
};

/* v2.2 counts microseconds in 32 bits where later versions count nanoseconds in 64. */
union timeout {
    uint32_t us;
    uint64_t ns;
};

struct description_v22 {
    uint16_t id, next_id;
    uint32_t flags;
    union timeout timeout;
    uint64_t reserved[6];
};

/* What follows the overflow vector in the set information of v2.2 to v2.5. */
struct early_statistics {
    uint64_t runs;
    union timeout timeout;
    uint64_t duration;
    uint64_t mmap_offset;
    uint64_t pmcs[PFM_PMC_BV];
    uint64_t pmds[PFM_PMD_BV];
};

struct early_info {
    uint16_t id, next_id;
    uint32_t flags;
    uint64_t words[23]; /* the overflow vector, then struct early_statistics */
};

/* The descriptor comes back in the block; the call itself returns 0. */
static int create_v22(struct kernel kernel, const struct creation *creation)
{
    struct context_v22 context = { .flags = creation->context.ctx_flags };

    if (pfmx_pm2_format_uuid(creation->format, V2_2, context.format) ||
        pfmx_pm2_syscall(kernel, CALL_CREATE, (long)&context, (long)creation->format_arg,
                         (long)creation->arg_size, 0, 0) < 0)
        return -1;
    return context.fd;
}

static int create(const struct request *request)
{
    struct creation *creation = request->arg;

    if (request->kernel.generation == V2_2)
        return create_v22(request->kernel, creation);
    creation->format = pfmx_pm2_format_name(creation->format);
    return pfmx_pm2_send_v2(request);
}

/* A kernel may read, and v2.2 write back, wire_size bytes for each element. */
static int send_copy(const struct request *request, size_t item_size, size_t wire_size)
{
    struct conversion conversion = { .item_size = item_size, .wire_size = wire_size };

    return pfmx_pm2_convert(request, &conversion, pfmx_pm2_send_v2);
}

/* Early kernels write into the vector, which may be in read-only memory. */
static int write_registers(const struct request *request, size_t item_size)
{
    if (request->kernel.generation == V2_6)
        return pfmx_pm2_send_v2(request);
    return send_copy(request, item_size, item_size);
}

static int send_instead(const struct request *request, void *element)
{
    struct request converted = *request;

    converted.arg = element;
    return pfmx_pm2_send_v2(&converted);
}

/* The kernel rounds the timeout to its ticks, and the caller is told the result. */
static int create_set_v22(const struct request *request)
{
    struct description_v22 wire;
    pfarg_setdesc_t set;
    bool timed;

    memcpy(&set, request->arg, sizeof set);
    memcpy(&wire, &set, sizeof wire);
    timed = set.set_flags & PFM_SETFL_TIME_SWITCH;
    if (timed && set.set_timeout > (uint64_t)UINT32_MAX * NS_PER_US)
        return fail(EINVAL);
    wire.timeout.ns = 0;
    if (timed)
        wire.timeout.us = (uint32_t)((set.set_timeout + NS_PER_US - 1) / NS_PER_US);
    if (send_instead(request, &wire))
        return -1;
    if (timed) {
        set.set_timeout = (uint64_t)wire.timeout.us * NS_PER_US;
        memcpy(request->arg, &set, sizeof set);
    }
    return 0;
}

static int get_early_info(const struct request *request)
{
    enum generation generation = request->kernel.generation;
    size_t overflow_words = generation == V2_5 ? 4 : PFM_PMD_BV;
    pfarg_setinfo_t *info = request->arg;
    struct early_info wire = { .id = info->set_id };
    struct early_statistics statistics;

    if (send_instead(request, &wire))
        return -1;
    memcpy(&statistics, &wire.words[overflow_words], sizeof statistics);
    *info = (pfarg_setinfo_t){
        .set_id = wire.id,
        .set_flags = wire.flags,
        .set_runs = statistics.runs,
        .set_timeout = generation == V2_2 ? (uint64_t)statistics.timeout.us * NS_PER_US
                                          : statistics.timeout.ns,
        .set_act_duration = statistics.duration,
    };
    memcpy(info->set_ovfl_pmds, wire.words, overflow_words * sizeof wire.words[0]);
    memcpy(info->set_avail_pmcs, statistics.pmcs, sizeof statistics.pmcs);
    memcpy(info->set_avail_pmds, statistics.pmds, sizeof statistics.pmds);
    return 0;
}

int pfmx_pm2_call_v2(const struct request *request)
{
    enum generation generation = request->kernel.generation;

    switch (request->call) {
    case CALL_CREATE:
        return create(request);
    case CALL_WRITE_PMCS:
        return write_registers(request, sizeof(pfarg_pmc_t));
    case CALL_WRITE_PMDS:
        return write_registers(request, sizeof(pfarg_pmd_t));
    case CALL_DELETE_SETS:
        return send_copy(request, sizeof(pfarg_setdesc_t), sizeof(pfarg_setinfo_t));
    case CALL_CREATE_SETS:
        if (generation == V2_2 && request->count)
            return create_set_v22(request);
        break;
    case CALL_GET_SET_INFO:
        if (generation < V2_6 && request->count)
            return get_early_info(request);
        break;
    default:
        break;
    }
    return pfmx_pm2_send_v2(request);
}
