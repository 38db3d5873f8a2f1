/* What the shim asks of Linux apart from perfmon2 itself. */
#ifndef PFMX_PERFMON2_SYSTEM_H
#define PFMX_PERFMON2_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define SYSFS "/sys/kernel/perfmon/"

/*
 * Read as much of a file's start as fits, less one final newline. Return 0, or -1 with errno.
 * Unlike pfmx_read_text_file it takes no memory, since a signal handler may make the first probe,
 * and accepts a longer file, since /proc/perfmon grows with the CPUs.
 */
int pfmx_pm2_read_text(const char *path, char *text, size_t size);

/* These take one unsigned number, decimal or 0x hex, and nothing else; otherwise EINVAL. */
int pfmx_pm2_parse_number(const char *text, uint64_t *value);
int pfmx_pm2_read_number(const char *path, uint64_t *value);

bool pfmx_pm2_exists(const char *path);

/* Close a descriptor and keep errno. */
void pfmx_pm2_close(int fd);

pid_t pfmx_pm2_thread_id(void);

/* The caller's CPU, or -1 on a kernel too old to tell. */
int pfmx_pm2_current_cpu(void);

#endif
