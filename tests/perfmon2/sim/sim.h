/*
 * A simulated perfmon2 kernel. The linker's --wrap puts it behind syscall(), ioctl() and the file
 * calls, so the library is tested unchanged. It shares no type with the library: its layouts are
 * byte offsets. It has the real kernels' known defects, and registers numbered below 64 only.
 */
#ifndef SIM_H
#define SIM_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum sim_pmu {
    SIM_NO_PMU,
    SIM_ARCHITECTURAL,
    SIM_CORE_V23,
    SIM_CORE_V26,
    SIM_CORE,
    SIM_AMD_10H,
    SIM_ITANIUM2,
    SIM_GOLDEN_COVE, /* as if a kernel had been ported to it */
};

struct sim_kernel {
    const char *name;
    const char *version; /* NULL for no perfmon2 */
    const char *release;
    const char *machine;
    long base; /* 0 if the system calls do not exist */
    enum sim_pmu pmu;
    const char *formats[3];
    bool publishes_base;
    bool publishes_addresses;
    bool has_device;
    bool minimal; /* the v3.0 of five calls */
    bool without_sysfs;
    uint64_t taken_pmcs; /* by the NMI watchdog, say */
    int version_error;   /* errno of opening the version file */
    int device_error;    /* errno of opening the device */
    int create_error;
    int set_info_error;
};

/* "none", "2.0", "2.2", "2.3", "2.5", "2.6", "2.82", "suse", "3.0" or "3.0-minimal". */
struct sim_kernel sim_kernel_named(const char *name);
void sim_boot(struct sim_kernel kernel);

/* The name under which pfmx knows the booted kernel's processor. */
const char *sim_pmu_name(void);

/*
 * The simulated program takes a nanosecond for each instruction, a cycle for every two and a
 * branch in every eight, all at user level. Three instructions in four are at the hot address.
 */
enum {
    SIM_HOT_IP = 0x401000,
    SIM_COLD_IP = 0x402000,
    SIM_TICK_NS = 1000000
};

/* Run a thread on the caller's CPU. Signals are delivered at the instruction that raises them. */
void sim_run_thread(pid_t thread, uint64_t instructions);
void sim_run(uint64_t instructions);

enum sim_thread_state {
    SIM_GONE,
    SIM_RUNNING,
    SIM_STOPPED,
    SIM_TRACED
};

/* There is one thread beside the caller's. Its process has the id SIM_OTHER_PROCESS. */
enum {
    SIM_OTHER_PROCESS = 5000000
};
void sim_set_other_thread(pid_t thread, enum sim_thread_state state);

/* Move the calling thread to a CPU, or with -1 back to the one it is really on. */
void sim_set_cpu(int cpu);
pid_t sim_self(void);

unsigned sim_calls(void);       /* that reached perfmon2 */
unsigned sim_stray_calls(void); /* system calls that would have done something else */
unsigned sim_contexts(void);    /* in existence */

/* What the kernel holds for set 0 of a context. Itanium's debug registers are PMCs 256 to 271. */
uint64_t sim_pmc(int fd, unsigned number);

#endif
