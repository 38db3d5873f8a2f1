/* The file of --cpuid. */
#ifndef CMD_CPUID_FILE_H
#define CMD_CPUID_FILE_H

#include <perfmon/pfmx_host.h>

/* "-" is standard input. On failure this prints the refusal, as JSON if `json`. */
bool read_cpuid_file(const char *path, bool json, struct pfmx_cpu *cpu);

#endif
