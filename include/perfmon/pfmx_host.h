/* pfmx: which PMU a processor has. */
#ifndef PERFMON_PFMX_HOST_H
#define PERFMON_PFMX_HOST_H

#include <perfmon/pfmx.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PFMX_MAX_MATCHES 8

/* The most bytes in a CPUID dump: 16 KiB for each of the 8192 CPUs that Linux can have. */
#define PFMX_MAX_CPUID_DUMP (128u << 20)

enum pfmx_vendor {
    PFMX_VENDOR_UNKNOWN,
    PFMX_VENDOR_INTEL,
    PFMX_VENDOR_AMD,
    PFMX_VENDOR_ARM,
    PFMX_VENDOR_IA64,
    PFMX_VENDOR_HYGON,
    PFMX_VENDOR_POWER,
    PFMX_VENDOR_S390,
    PFMX_VENDOR_RISCV
};

struct pfmx_pal {
    unsigned counter_width;
    uint64_t pmcs, pmds;
    struct pfmx_firmware_event events[2]; /* cycles, then instructions */
    uint32_t reserved_words[4];
};

/* What a processor says of itself. All that is not known is 0. */
struct pfmx_cpu {
    enum pfmx_vendor vendor;
    unsigned family, model, stepping; /* extended bits included; Arm: implementer, part, variant */
    bool any_stepping; /* the stepping is not known, so the PMU of each one matches */
    bool has_leaves;   /* the x86 fields below were read from a real processor */
    bool hybrid, tsx;
    bool in_virtual_machine;          /* x86: a hypervisor says that it is there */
    unsigned core_type, native_model; /* CPUID 0x1a */
    uint32_t perfmon[4];              /* CPUID 0xa: EAX, EBX, ECX, EDX */
    unsigned amd_counters;
    struct pfmx_pal pal;   /* IA-64's firmware */
    bool tsx_force_abort;  /* Intel: the microcode may borrow a counter for transactions */
    bool svm, perfmon_v2;  /* AMD: virtualisation; the global control register */
    uint32_t pvr;          /* POWER: the processor version register */
    uint32_t machine_type; /* IBM Z: such as 3931 */
    uint64_t mvendorid, marchid, mimpid; /* RISC-V */
    char uarch[24];                      /* RISC-V: such as "thead,c906", cut to fit */
    bool has_isa, sscofpmf;  /* RISC-V: its extensions are known; that one is among them */
    bool lacks_counter_sets; /* IBM Z: no counter facility, or no set that it may use */
    uint32_t amd_units[2];   /* CPUID 0x80000022: EBX, ECX */
    uint32_t amd_ibs;        /* CPUID 0x8000001b: EAX */
    bool lacks_pdcm;         /* Intel: CPUID 1 denies MSR 0x345, the PMU's capabilities */
    uint32_t reserved_words[5];
};

struct pfmx_match {
    const struct pfmx_pmu *pmu;
    struct pfmx_target target;
    struct pfmx_cpu cpu; /* what was matched; all 0 for a PMU that is chosen by name */
    bool fallback;       /* the model is unknown, so the PMU has only the common events */
    bool no_counters; /* the processor shows none, as in many virtual machines; it still encodes */
    uint32_t reserved_words[8];
};

/*
 * List the PMUs of a processor and return how many there are: none for an unknown vendor, and
 * one for each core type of a hybrid, P-cores first. Where the identity leaves the model open, as
 * T-Head's does without `uarch`, it lists each. None if a reserved word of *cpu is not zero.
 * A pure function, like those of pfmx.h.
 */
size_t pfmx_detect(const struct pfmx_cpu *cpu, struct pfmx_match matches[PFMX_MAX_MATCHES]);

/*
 * The match for one of a processor's units outside the cores. On AMD its target follows CPUID: the
 * counters, the boxes and their addresses, and the features of IBS. PFMX_E_PMU if the processor
 * does not have the unit. Pure as well.
 */
enum pfmx_status pfmx_detect_unit(const struct pfmx_match *core, const struct pfmx_pmu *unit,
                                  struct pfmx_match *match);

/*
 * Read an id as perf writes it: "GenuineIntel-6-8F" or "GenuineIntel-6-55-7"; Arm's MIDR as "0x"
 * and 8 or 16 hex digits; POWER's PVR, "0x004e1202"; "IBM,3931", after which more fields may
 * follow; or RISC-V's three, "0x602-0x3-0x0". A processor's name stands for its id. Pure as well.
 */
enum pfmx_status pfmx_cpu_parse(const char *id, struct pfmx_cpu *cpu);

/* A processor's name, such as "alderlake", and unless `id` is NULL its id; NULL past the last. */
const char *pfmx_processor_at(size_t index, const char **id);

/*
 * List the PMUs that a user's word stands for, as --pmu does, and return how many there are: the
 * one of that name or alias, or all those of a processor that pfmx_cpu_parse takes. Pure as well.
 */
size_t pfmx_detect_named(const char *name, struct pfmx_match matches[PFMX_MAX_MATCHES]);

/*
 * Read the `length` bytes that `cpuid -r` or `cpuid -r -1` printed. *cpu gets what pfmx_cpu_read
 * gives on the dump's first CPU; the others must have the same PMUs. On failure *cpu is unchanged
 * and *error, unless NULL, locates the fault in text. Pure as well.
 */
enum pfmx_status pfmx_cpuid_parse(const char *text, size_t length, struct pfmx_cpu *cpu,
                                  struct pfmx_error *error);

/* Read the text of IA-64's /proc/pal/cpu0/perfmon_info. Pure as well. */
enum pfmx_status pfmx_pal_parse(const char *text, struct pfmx_pal *pal);

/* Ask the core that runs the caller. This and the next may read files. */
void pfmx_cpu_read(struct pfmx_cpu *cpu);

/*
 * List the PMUs that the calling thread may run on, and return how many there are. On a hybrid
 * that is one only if the thread is confined to one core type. Each target says whether the NMI
 * watchdog is off, and SMT where that matters. *cpu, unless NULL, gets the result of pfmx_cpu_read.
 */
size_t pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match matches[PFMX_MAX_MATCHES]);

/*
 * Make a match the PMU of the classic API, as pfm_force_pmu does for a type.
 * Returns a PFMLIB_ status.
 */
int pfmx_classic_select(const struct pfmx_match *match);

/* The classic API's PMU, with its target and cpu; the flags are false. Returns a PFMLIB_ status. */
int pfmx_classic_selected(struct pfmx_match *match);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
