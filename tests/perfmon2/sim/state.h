/* The simulated kernel's insides. Functions return a result, or minus an errno. */
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include <errno.h>
#include <stddef.h>
#include <string.h>

#include "sim.h"

#define BIT(n)       (UINT64_C(1) << (n))
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum {
    REGISTERS = 64,
    MAX_SETS = 4,
    MAX_CONTEXTS = 128,
    PAGE = 4096,
    FIRST_DEBUG_PMC = 256
};
enum {
    FL_BLOCK = 0x1,
    FL_SYSTEM = 0x2,
    FL_FORMAT = 0x4,
    FL_NO_MSG = 0x80
};
enum {
    REG_NOTIFY = 0x1,
    REG_RANDOM = 0x2,
    REG_NO_EMUL64 = 0x4
};
enum {
    SET_OVERFLOW_SWITCH = 0x1,
    SET_TIME_SWITCH = 0x2
};
enum {
    MSR_FIXED_CTRL = 0x38d,
    MSR_PEBS_ENABLE = 0x3f1
};

enum state {
    FREE,
    UNLOADED,
    LOADED,
    MASKED
};
enum format {
    NO_FORMAT,
    DEFAULT,
    PEBS_CORE,
    PEBS_P4,
    PEBS_UNIFIED
};

/* A register element of any version. */
struct reg {
    uint64_t number, set, flags, value;
    uint64_t long_reset, short_reset, last_reset, switch_count;
    uint64_t reset_pmds, sample_pmds, random_mask, random_seed;
};

struct set {
    bool exists;
    unsigned id, flags;
    uint64_t timeout, time_left, runs, duration;
    uint64_t readable, overflowed, to_reset;
    uint64_t pmcs[REGISTERS];
    uint64_t overflows_left[REGISTERS];
    struct reg pmds[REGISTERS];
};

struct buffer {
    enum format format;
    unsigned char *bytes;
    uint64_t size, start, entry_size, min_space, threshold, counter_reset;
    uint64_t count, next, overflows;
    bool mapped;
};

struct context {
    enum state state;
    int fd, queue; /* the ends of a pipe, which gives poll() and SIGIO for real */
    unsigned flags;
    int target;
    bool started, notified, restart_pending;
    uint64_t clock;
    uint64_t debug_registers[16];
    struct set sets[MAX_SETS];
    struct set *active;
    struct buffer buffer;
};

struct sim {
    struct sim_kernel kernel;
    int version; /* in hundredths: 220 for v2.2 */
    bool pmu_module_loaded;
    unsigned calls, stray_calls;
    pid_t other_thread, wedged_thread;
    enum sim_thread_state other_state;
    struct context contexts[MAX_CONTEXTS];
};

extern struct sim sim;

static inline uint64_t get(const void *block, size_t offset, size_t size)
{
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } field = { .u64 = 0 };

    memcpy(&field, (const char *)block + offset, size);
    return size == 2 ? field.u16 : size == 4 ? field.u32 : field.u64;
}

static inline void put(void *block, size_t offset, size_t size, uint64_t value)
{
    uint16_t u16 = (uint16_t)value;
    uint32_t u32 = (uint32_t)value;

    memcpy((char *)block + offset,
           size == 2   ? (void *)&u16
           : size == 4 ? (void *)&u32
                       : &value,
           size);
}

static inline void *pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): as a kernel does
}

/* boundary.c. Inside the kernel signals wait, and so do other threads. */
void enter_kernel(void);
void leave_kernel(void);
int current_cpu(void);
int __real_close(int fd);
ssize_t __real_read(int fd, void *data, size_t size);

/* pmu.c */
struct pmc_description {
    unsigned number;
    uint32_t address;
    uint64_t initial, reserved;
};

struct pmd_description {
    unsigned number;
    uint32_t address;
    int select; /* its PMC; or FIXED(k), or NOT_A_COUNTER */
};

#define NOT_A_COUNTER (-1)
#define FIXED(k)      (-2 - (k))

struct pmu {
    const char *model, *pfmx_name;
    struct pmc_description pmcs[7]; /* each list ends at address 0 */
    struct pmd_description pmds[7];
};

const struct pmu *booted_pmu(void);
uint64_t available_pmcs(void);
uint64_t available_pmds(void);
uint64_t pmc_at(const struct set *set, uint32_t address);
bool counts_instruction(const struct set *set, const struct pmd_description *pmd, uint64_t clock);

/* context.c */
struct context *find_context(int fd);
struct set *find_set(struct context *context, uint64_t id);
unsigned loaded_contexts(unsigned kind);
int create_context(unsigned flags, const char *format, const void *arg, size_t arg_size);
void release_if_unused(struct context *context);
int check_access(const struct context *context);
int write_pmc(struct context *context, const struct reg *reg);
int write_pmd(struct context *context, const struct reg *reg);
int read_pmd(struct context *context, struct reg *reg);
int load_context(struct context *context, int target, uint64_t set);
int unload_context(struct context *context);
int start_context(struct context *context, const void *start);
int stop_context(struct context *context);
int restart_context(struct context *context);
int create_set(struct context *context, unsigned id, unsigned flags, uint64_t timeout);
int delete_set(struct context *context, uint64_t id);

/* run.c */
void activate(struct context *context, struct set *set);
void resume(struct context *context);
size_t message_size(void);

/* buffer.c */
int create_buffer(struct buffer *buffer, const char *format, const void *arg, size_t arg_size);
void empty_buffer(struct buffer *buffer);
bool store_sample(struct context *context, const struct reg *pmd, pid_t thread, uint64_t ip);
pid_t process_of(pid_t thread);

/* calls.c */
long call_v20(const long *args);
long call_v2(long offset, const long *args);
long call_v3(long offset, const long *args);
long call_device(unsigned long request, const void *block);

/* files.c */
bool is_simulated_path(const char *path);
int file_contents(const char *path, char *text, size_t size);

#endif
