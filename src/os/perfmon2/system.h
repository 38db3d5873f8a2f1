/* What the shim asks of Linux apart from perfmon2 itself. */
#ifndef PFMX_PERFMON2_SYSTEM_H
#define PFMX_PERFMON2_SYSTEM_H

#include "host/file.h"

#include <stdint.h>
#include <sys/types.h>

#define SYSFS "/sys/kernel/perfmon/"

/* These take one unsigned number, decimal or 0x hex, and nothing else; otherwise EINVAL. */
int pfmx_pm2_parse_number(const char *text, uint64_t *value);
int pfmx_pm2_read_number(const char *path, uint64_t *value);

bool pfmx_pm2_exists(const char *path);

pid_t pfmx_pm2_thread_id(void);

/* The caller's CPU, or -1 on a kernel too old to tell. */
int pfmx_pm2_current_cpu(void);

#endif
