/* Turns an errno, which perfmon2 gives for many causes, into the cause. */
#include "os/perfmon2/explain.h"

#include <dirent.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>

#include "os/perfmon2/formats.h"
#include "os/perfmon2/record.h"
#include "os/perfmon2/system.h"

void pfmx_pm2_say(struct pfmx_perfmon2_reason *reason, const char *format, ...)
{
    va_list args;

    if (!reason)
        return;
    memset(reason->reserved_words, 0, sizeof reason->reserved_words);
    va_start(args, format);
    pfmx_text_vprintf(&(struct text){ reason->text, sizeof reason->text, 0 }, format, args);
    va_end(args);
}

void pfmx_pm2_add(struct pfmx_perfmon2_reason *reason, const char *format, ...)
{
    va_list args;

    if (!reason)
        return;
    va_start(args, format);
    pfmx_text_vprintf(&(struct text){ reason->text, sizeof reason->text, strlen(reason->text) },
                      format, args);
    va_end(args);
}

void pfmx_pm2_say_offer(struct pfmx_perfmon2_reason *reason, const uint64_t *pmcs)
{
    const char *separator = "";

    pfmx_pm2_say(reason, "The kernel offers only ");
    for (unsigned pmc = 0; pmc < PFM_MAX_PMCS; pmc++) {
        unsigned first = pmc;

        if (!has_bit(pmcs, pmc))
            continue;
        while (pmc + 1 < PFM_MAX_PMCS && has_bit(pmcs, pmc + 1))
            pmc++;
        pfmx_pm2_add(reason, "%sPMC%u", separator, first);
        if (pmc > first)
            pfmx_pm2_add(reason, "-%u", pmc);
        separator = ", ";
    }
    if (!*separator)
        pfmx_pm2_add(reason, "no PMC");
}

/* False, with the probe's reason, if perfmon2 is out of reach. Keeps errno. */
static bool is_reachable(struct pfmx_perfmon2_reason *reason)
{
    struct pfmx_perfmon2_info info;
    int error = errno;
    bool reachable = pfmx_perfmon2_probe(&info) == 0;

    if (!reachable)
        pfmx_pm2_say(reason, "%s", info.reason.text);
    errno = error;
    return reachable;
}

static void add_loaded_formats(struct pfmx_perfmon2_reason *reason)
{
    DIR *folder = opendir(SYSFS "formats");
    const struct dirent *entry;
    bool any = false;

    if (!folder)
        return;
    pfmx_pm2_add(reason, " Formats loaded:");
    while ((entry = readdir(folder))) {
        if (entry->d_name[0] != '.') {
            pfmx_pm2_add(reason, "%s %s", any ? "," : "", entry->d_name);
            any = true;
        }
    }
    closedir(folder);
    pfmx_pm2_add(reason, any ? "." : " none.");
}

static void explain_invalid_creation(const char *name, struct pfmx_perfmon2_reason *reason)
{
    const struct format *format = pfmx_pm2_find_format(name);

    if (!name) {
        pfmx_pm2_say(reason, "The kernel refuses these flags. A system-wide context cannot block, "
                             "and the minimal v3.0 takes no flag at all.");
        return;
    }
    name = pfmx_pm2_format_name(name);
    if (pfmx_pm2_format_is_loaded(name)) {
        pfmx_pm2_say(reason,
                     "The kernel refuses the flags, or the argument of sampling format %s: "
                     "the buffer may be too small.",
                     name);
        return;
    }
    /* An unknown name may be a UUID, which has no terminator. */
    pfmx_pm2_say(reason, "The kernel has no sampling format %.*s.", UUID_SIZE, name);
    if (format && format->module)
        pfmx_pm2_add(reason, " Load the module %s.", format->module);
    add_loaded_formats(reason);
}

static const char *creation_advice(int error)
{
    switch (error) {
    case ENOSYS:
        return "perfmon2 is present but does not support this CPU, or its module is missing.";
    case EPERM:
        return "This user is not in the group named by task_group or sys_group in " SYSFS ".";
    case EBUSY:
        return "The PMU is taken, by OProfile or by the NMI watchdog (boot with nmi_watchdog=0).";
    case ENOMEM:
        return "The buffer exceeds RLIMIT_MEMLOCK or the machine-wide cap, or memory is short.";
    default:
        return NULL;
    }
}

void pfmx_perfmon2_explain_create(const char *format, int error,
                                  struct pfmx_perfmon2_reason *reason)
{
    int saved = errno;

    if (!is_reachable(reason))
        return;
    if (error == EINVAL)
        explain_invalid_creation(format, reason);
    else if (creation_advice(error))
        pfmx_pm2_say(reason, "%s", creation_advice(error));
    else
        pfmx_pm2_say(reason, "No context could be created: %s.", strerror(error));
    errno = saved;
}

static bool explain_missing_pmc(int fd, const pfarg_pmc_t *pmcs, int count,
                                struct pfmx_perfmon2_reason *reason)
{
    pfarg_setinfo_t set = { .set_id = 0 };

    if (!pmcs || pfm_getinfo_evtsets(fd, &set, 1))
        return false;
    for (int i = 0; i < count; i++) {
        unsigned pmc = pmcs[i].reg_num;

        if (pmc < PFM_MAX_PMCS && has_bit(set.set_avail_pmcs, pmc))
            continue;
        pfmx_pm2_say_offer(reason, set.set_avail_pmcs);
        pfmx_pm2_add(reason,
                     ", and an event was assigned PMC%u. Dispatch again with the others in "
                     "pfp_unavail_pmcs." WATCHDOG_ADVICE,
                     pmc);
        return true;
    }
    return false;
}

void pfmx_perfmon2_explain_pmcs(int fd, const pfarg_pmc_t *pmcs, int count, int error,
                                struct pfmx_perfmon2_reason *reason)
{
    int saved = errno;

    if (error != EINVAL)
        pfmx_perfmon2_explain(fd, error, reason);
    else if (!explain_missing_pmc(fd, pmcs, count, reason))
        pfmx_pm2_say(reason, "The kernel refuses a PMC's number, set or flags, or PEBS without a "
                             "PEBS sampling format.");
    errno = saved;
}

static bool explain_wrong_cpu(const struct record *record, struct pfmx_perfmon2_reason *reason)
{
    int cpu = pfmx_pm2_current_cpu();

    if (!(record->flags & PFM_FL_SYSTEM_WIDE) || record->target < 0 || cpu < 0 ||
        cpu == record->target)
        return false;
    pfmx_pm2_say(reason,
                 "This context belongs to CPU %d and you are on CPU %d: pin one thread per CPU.",
                 record->target, cpu);
    return true;
}

static void explain_busy_load(const struct record *record, struct pfmx_perfmon2_reason *reason)
{
    uint64_t per_thread;
    uint64_t system_wide;

    pfmx_pm2_say(reason,
                 "The PMU is in use. Per-thread and system-wide contexts exclude each other, "
                 "a CPU takes one system-wide context, and OProfile excludes both.");
    if (pfmx_pm2_read_number(SYSFS "task_sessions_count", &per_thread) == 0 &&
        pfmx_pm2_read_number(SYSFS "sys_sessions_count", &system_wide) == 0)
        pfmx_pm2_add(reason,
                     " %" PRIu64 " per-thread and %" PRIu64 " system-wide contexts are loaded.",
                     per_thread, system_wide);
    if (!(record->flags & PFM_FL_SYSTEM_WIDE) && record->target != pfmx_pm2_thread_id())
        pfmx_pm2_add(reason, " Up to v2.2, a thread that is not stopped gives the same error.");
}

static bool explain_thread(const struct record *record, int error,
                           struct pfmx_perfmon2_reason *reason)
{
    const char *problem = NULL;

    if (record->flags & PFM_FL_SYSTEM_WIDE || record->target < 0)
        return false;
    if (error == ESRCH)
        problem = "does not exist, or is not in a ptrace stop of the caller's";
    else if (error == EPERM)
        problem = "may not be traced by this user";
    else if (error == EEXIST)
        problem = "has a context already, and can have only one";
    else if (error == EINVAL && !record->loaded && record->flags & PFM_FL_NOTIFY_BLOCK &&
             record->target == pfmx_pm2_thread_id())
        problem = "cannot load a PFM_FL_NOTIFY_BLOCK context on itself: nothing could wake it";
    if (problem)
        pfmx_pm2_say(reason, "Thread %d %s.", record->target, problem);
    return problem != NULL;
}

static bool explain_from_record(const struct record *record, int error,
                                struct pfmx_perfmon2_reason *reason)
{
    if ((error == EINVAL || error == EBUSY) && explain_wrong_cpu(record, reason))
        return true;
    if (explain_thread(record, error, reason))
        return true;
    if (error != EBUSY || record->loaded || record->target < 0)
        return false;
    explain_busy_load(record, reason);
    return true;
}

void pfmx_perfmon2_explain(int fd, int error, struct pfmx_perfmon2_reason *reason)
{
    const struct record *record = pfmx_pm2_record(fd);
    int saved = errno;

    if (is_reachable(reason) && !(record && explain_from_record(record, error, reason))) {
        if (error == EBADF)
            pfmx_pm2_say(reason, "Descriptor %d is not a perfmon2 context.", fd);
        else if (error == ENOSYS)
            pfmx_pm2_say(reason, "This version of perfmon2 lacks that call.");
        else if (record && !record->loaded)
            pfmx_pm2_say(reason, "%s; the context is not loaded.", strerror(error));
        else
            pfmx_pm2_say(reason, "%s.", strerror(error));
    }
    errno = saved;
}

/* A context from before exec has no record, but its unread messages still show. */
bool pfmx_perfmon2_explain_silence(int fd, struct pfmx_perfmon2_reason *reason)
{
    struct record *record = pfmx_pm2_record(fd);
    struct pollfd file = { .fd = fd, .events = POLLIN };
    int saved = errno;

    if (!is_reachable(reason))
        return true;
    if (poll(&file, 1, 0) < 0)
        file.revents = 0;
    errno = saved;
    if (fd < 0 || file.revents & POLLNVAL)
        pfmx_pm2_say(reason, "Descriptor %d is closed; the last close destroys a context.", fd);
    else if (record && !record->loaded)
        pfmx_pm2_say(reason, "The context is not loaded, or its thread has exited.");
    else if (file.revents & POLLIN)
        pfmx_pm2_say(reason, "Paused since an overflow, unless the thread has exited: read the "
                             "message and restart.");
    else if (record && atomic_load(&record->awaits_restart))
        pfmx_pm2_say(reason,
                     "Paused since an overflow: its message was read, but no restart followed.");
    else if (record && record->measures_loader && record->target != pfmx_pm2_thread_id())
        pfmx_pm2_say(reason,
                     "The context is on thread %d, not this one. Threads and children inherit "
                     "none: create and load one in each, after any injection.",
                     record->target);
    else
        return false;
    return true;
}
