/* What the files on detection share. */
#ifndef PFMX_HOST_HOST_H
#define PFMX_HOST_HOST_H

#include <perfmon/pfmx_host.h>

/* Whether the core that `cpu` was read on has this PMU, of those that its hybrid model has. */
bool pfmx_is_own_core(const struct pfmx_cpu *cpu, const struct pfmx_pmu *pmu);

/* Read the next "N" or "N-M" of a line of them, separated by commas or spaces. */
bool pfmx_next_range(const char **cursor, unsigned *first, unsigned *last);

/* Read a whole file as a string. False if it cannot be read or does not fit. */
bool pfmx_read_text_file(const char *path, char *text, size_t size);

/* The identity that a value of Arm's MIDR_EL1 stands for. */
struct pfmx_cpu pfmx_cpu_of_midr(uint64_t midr);

/* pfmx_host_detect for a known identity, with sysfs at `root` and the CPUs that may run it. */
size_t pfmx_detect_confined(const struct pfmx_cpu *cpu, const char *root, const uint64_t *allowed,
                            size_t words, struct pfmx_match matches[PFMX_MAX_MATCHES]);

#endif
