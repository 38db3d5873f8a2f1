/* Reads a notification in whichever layout the kernel writes. */
#include <string.h>
#include <unistd.h>

#include "os/perfmon2/kernel.h"
#include "os/perfmon2/record.h"

/* Up to v2.5. v2.0 has other things in place of all but the type and the PMDs. */
struct early_message {
    uint32_t type;
    uint32_t thread;
    uint64_t pmds[4];
    uint16_t set, cpu;
    uint32_t process;
    uint64_t ip;
};

static int read_exactly(int fd, void *message, size_t size)
{
    ssize_t got = read(fd, message, size);

    if (got < 0)
        return -1;
    return (size_t)got == size ? 0 : fail(EBADMSG);
}

static int read_early(int fd, enum generation generation, pfarg_ovfl_msg_t *message)
{
    struct early_message early;

    if (read_exactly(fd, &early, sizeof early))
        return -1;
    *message = (pfarg_ovfl_msg_t){ .msg_type = early.type };
    memcpy(message->msg_ovfl_pmds, early.pmds, sizeof early.pmds);
    if (generation == V2_0)
        return 0;
    message->msg_ovfl_pid = early.thread;
    message->msg_ovfl_tid = early.process;
    message->msg_active_set = early.set;
    message->msg_ovfl_cpu = early.cpu;
    message->msg_ovfl_ip = early.ip;
    return 0;
}

static void note_message(int fd, uint32_t type)
{
    struct record *record = pfmx_pm2_record(fd);

    if (record && type == PFM_MSG_END)
        pfmx_pm2_note_unloaded(record);
    if (record && type == PFM_MSG_OVFL)
        atomic_store(&record->awaits_restart, true);
}

int pfmx_perfmon2_read_message(int fd, struct pfmx_perfmon2_message *message)
{
    struct kernel kernel;
    pfarg_ovfl_msg_t wire;

    if (pfmx_pm2_kernel(&kernel))
        return -1;
    if (!message)
        return fail(EFAULT);
    if (kernel.generation < V2_6 ? read_early(fd, kernel.generation, &wire)
                                 : read_exactly(fd, &wire, sizeof wire))
        return -1;
    if (wire.msg_type != PFM_MSG_OVFL && wire.msg_type != PFM_MSG_END)
        return fail(EBADMSG);
    note_message(fd, wire.msg_type);
    *message = (struct pfmx_perfmon2_message){ .type = wire.msg_type };
    if (wire.msg_type == PFM_MSG_END)
        return 0;
    /* The kernel's "pid" is a thread and its "tid" a process. */
    message->thread = (pid_t)wire.msg_ovfl_pid;
    message->process = (pid_t)wire.msg_ovfl_tid;
    message->cpu = wire.msg_ovfl_cpu;
    message->set = wire.msg_active_set;
    message->ip = wire.msg_ovfl_ip;
    memcpy(message->pmds, wire.msg_ovfl_pmds, sizeof message->pmds);
    return 0;
}
