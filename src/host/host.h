/* What the files on detection share. */
#ifndef PFMX_HOST_HOST_H
#define PFMX_HOST_HOST_H

#include <perfmon/pfmx_host.h>

#define MAX_STEPPING 0xf

/* The size of a set of CPUs. Linux has at most 8192. */
#define CPU_WORDS (8192 / 64)

/* Whether the core that `cpu` was read on has this PMU, of those that its hybrid model has. */
bool pfmx_is_own_core(const struct pfmx_cpu *cpu, const struct pfmx_pmu *pmu);

/* Whether some vendor makes processors with both PMUs. */
bool pfmx_share_a_vendor(const struct pfmx_pmu *a, const struct pfmx_pmu *b);

/* Append a match unless its PMU is listed already or the list is full. Returns the new count. */
size_t pfmx_add_match(struct pfmx_match *matches, size_t count, const struct pfmx_match *match);

/* Read the next "N" or "N-M" of a line of them, separated by commas or spaces. */
bool pfmx_next_range(const char **cursor, unsigned *first, unsigned *last);

/* Add such a line's numbers to a set of `words` words, leaving out those that it cannot hold. */
void pfmx_add_ranges(const char *list, uint64_t *set, size_t words);

/* How many of such a line's numbers are in the set. */
size_t pfmx_count_listed(const char *list, const uint64_t *set, size_t words);

#define EXTENDED_LEAVES 0x80000000u

struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
};

/* Gives subleaf 0 of a leaf. */
typedef struct cpuid_leaf cpuid_reader(void *source, uint32_t number);

struct pfmx_cpu pfmx_cpu_of_cpuid(cpuid_reader *read, void *source);

/* The x86 vendor of a name such as "GenuineIntel"; case is ignored. */
enum pfmx_vendor pfmx_x86_vendor(const char *name, size_t length);

/* The identity that a value of Arm's MIDR_EL1 stands for. */
struct pfmx_cpu pfmx_cpu_of_midr(uint64_t midr);

/* Make an AMD core's own IBS registers follow CPUID. */
void pfmx_fit_ibs(struct pfmx_match *core);

/* Let a RISC-V core's extensions overrule its table. */
void pfmx_fit_extensions(struct pfmx_match *match);

/* Read "0x" and hex digits. */
bool pfmx_read_hex(const char **cursor, uint64_t *number);

/* Room for the first CPUs of /proc/cpuinfo; on 32-bit Arm, for all. */
#define CPUINFO_SIZE 16384

/* What the text of /proc/cpuinfo says of its first CPU. What it does not say is 0. */
struct pfmx_cpu pfmx_cpu_of_cpuinfo(enum pfmx_vendor vendor, const char *text);

/* The rest of that text from the next line "processor : N" on, and *number; or NULL. */
const char *pfmx_next_processor(const char *text, unsigned *number);

/* Whether the text of IBM Z's /proc/service_levels shows a counter set that may be used. */
bool pfmx_shows_counter_sets(const char *text);

/* Ask /proc, which is in the folder `root`. */
struct pfmx_cpu pfmx_cpu_of_proc(enum pfmx_vendor vendor, const char *root);

#define WATCHDOG_FILE "/proc/sys/kernel/nmi_watchdog"

/* Whether the NMI watchdog counts, by such a file. */
bool pfmx_watchdog_is_on(const char *path);

/* pfmx_host_detect for a known identity, with /sys and /proc in `root`, and these CPUs. */
size_t pfmx_detect_confined(const struct pfmx_cpu *cpu, const char *root, const uint64_t *allowed,
                            size_t words, struct pfmx_match matches[PFMX_MAX_MATCHES]);

#endif
