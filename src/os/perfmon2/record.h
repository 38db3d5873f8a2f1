/* What the shim remembers of each context created in this process, as the kernel will not tell. */
#ifndef PFMX_PERFMON2_RECORD_H
#define PFMX_PERFMON2_RECORD_H

#include <stdatomic.h>

#include "os/perfmon2/kernel.h"

enum {
    V20_MONITORS = 64
};

/* v2.0 takes these with a PMC; later versions take them with the PMD of the same number. */
struct v20_attributes {
    uint64_t flags;
    uint64_t event_id;
    uint64_t reset_pmds[4];
    uint64_t sample_pmds[4];
};

struct v20_monitor {
    bool pmc_written;
    uint64_t pmc_value;
    struct v20_attributes attributes;
};

struct record {
    uint32_t flags; /* PFM_FL_* */
    bool loaded;
    bool measures_loader;
    int target; /* of the load in force, or of one that has just failed; otherwise -1 */
    atomic_bool awaits_restart;
    uint64_t sets[PFM_BVSIZE(UINT16_MAX + 1)];
    void *v20_buffer;
    struct v20_monitor v20_monitors[V20_MONITORS];
};

void pfmx_pm2_note_unloaded(struct record *record);

/* Start a blank record for a new context. NULL with errno on failure. */
struct record *pfmx_pm2_new_record(int fd);

/*
 * NULL for a descriptor that no create call of this process returned, such as one from dup() or
 * from before exec. Keeps errno, and is safe in a signal handler.
 */
struct record *pfmx_pm2_record(int fd);

#endif
