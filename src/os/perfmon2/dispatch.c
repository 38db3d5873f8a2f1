/* The rules that hold on every kernel version, most of which keep callers away from its defects. */
#include <string.h>

#include "os/perfmon2/kernel.h"
#include "os/perfmon2/record.h"
#include "os/perfmon2/system.h"

static int call_kernel(const struct request *request)
{
    switch (request->kernel.generation) {
    case V2_0:
        return pfmx_pm2_call_v20(request);
    case V3:
        return pfmx_pm2_call_v3(request);
    default:
        return pfmx_pm2_call_v2(request);
    }
}

static int create(const struct request *request)
{
    const struct creation *creation = request->arg;
    int fd = call_kernel(request);
    struct record *record;

    if (fd < 0)
        return -1;
    record = pfmx_pm2_new_record(fd);
    if (!record) {
        pfmx_close_quietly(fd);
        return -1;
    }
    record->flags = creation->context.ctx_flags;
    record->v20_buffer = creation->buffer;
    return fd;
}

static bool is_another_cpu(uint32_t cpu)
{
    int current = pfmx_pm2_current_cpu();

    return current >= 0 && cpu != (uint32_t)current;
}

static bool may_load(const struct record *record, const pfarg_load_t *load)
{
    /* v2.82 leaves the thread marked as taken after failing on the set. */
    if (!has_bit(record->sets, load->load_set))
        return false;
    /* v2.0 and v2.2 would bind to the caller's CPU, whichever was asked for. */
    if (record->flags & PFM_FL_SYSTEM_WIDE)
        return !is_another_cpu(load->load_pid);
    /* A thread asleep until the restart could never make it; v2.82 forgets to check. */
    return !(record->flags & PFM_FL_NOTIFY_BLOCK) || (pid_t)load->load_pid != pfmx_pm2_thread_id();
}

static int load(const struct request *request)
{
    struct record *record = pfmx_pm2_record(request->fd);
    const pfarg_load_t *arg = request->arg;

    if (!arg)
        return fail(EFAULT);
    if (!record)
        return call_kernel(request);
    if (!record->loaded)
        record->target = (int)arg->load_pid;
    if (!may_load(record, arg))
        return fail(EINVAL);
    if (call_kernel(request))
        return -1;
    record->loaded = true;
    record->target = (int)arg->load_pid;
    record->measures_loader =
        !(record->flags & PFM_FL_SYSTEM_WIDE) && record->target == pfmx_pm2_thread_id();
    atomic_store(&record->awaits_restart, false);
    return 0;
}

static int unload(const struct request *request)
{
    struct record *record = pfmx_pm2_record(request->fd);

    if (call_kernel(request))
        return -1;
    if (record)
        pfmx_pm2_note_unloaded(record);
    return 0;
}

/* The flag falls first, because the next overflow may be handled before the call returns. */
static int restart(const struct request *request)
{
    struct record *record = pfmx_pm2_record(request->fd);
    bool awaited = record && atomic_exchange(&record->awaits_restart, false);

    if (call_kernel(request) == 0)
        return 0;
    if (awaited)
        atomic_store(&record->awaits_restart, true);
    return -1;
}

static int call_on_set(const struct request *request, struct record *record)
{
    uint16_t id; /* the first member of both set types */

    memcpy(&id, request->arg, sizeof id);
    /* v2.82 would delete set 0, and answers with rubbish for an id above all that exist. */
    if (request->call == CALL_DELETE_SETS && id == 0)
        return fail(EINVAL);
    if (request->call == CALL_GET_SET_INFO && record && !has_bit(record->sets, id))
        return fail(EINVAL);
    if (call_kernel(request))
        return -1;
    if (record && request->call == CALL_CREATE_SETS)
        set_bit(record->sets, id);
    if (record && request->call == CALL_DELETE_SETS)
        clear_bit(record->sets, id);
    return 0;
}

/* One at a time, so that the record stays exact when an element fails. */
static int call_on_each_set(const struct request *request, size_t item_size)
{
    struct record *record = pfmx_pm2_record(request->fd);
    struct request one = *request;

    if (request->count == 0)
        return call_kernel(request);
    one.count = 1;
    for (size_t i = 0; i < request->count; i++) {
        one.arg = (unsigned char *)request->arg + i * item_size;
        if (call_on_set(&one, record))
            return -1;
    }
    return 0;
}

int pfmx_pm2_dispatch(const struct request *request)
{
    switch (request->call) {
    case CALL_CREATE:
        return create(request);
    case CALL_LOAD:
        return load(request);
    case CALL_UNLOAD:
        return unload(request);
    case CALL_RESTART:
        return restart(request);
    case CALL_CREATE_SETS:
    case CALL_DELETE_SETS:
        return call_on_each_set(request, sizeof(pfarg_setdesc_t));
    case CALL_GET_SET_INFO:
        return call_on_each_set(request, sizeof(pfarg_setinfo_t));
    default:
        return call_kernel(request);
    }
}
