/* Runs each test on several simulated kernels, and holds what the tests share. */
#ifndef PERFMON2_SCENARIO_H
#define PERFMON2_SCENARIO_H

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include <perfmon/pfmx_perfmon2.h>

#include "sim/sim.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

#define V2_KERNELS   "2.2 2.3 2.5 2.6 2.82 suse"
#define SET_KERNELS  V2_KERNELS " 3.0"
#define FULL_KERNELS "2.0 " SET_KERNELS
#define ALL_KERNELS  FULL_KERNELS " 3.0-minimal"

/* A test fails too if it leaves a context behind, or if the shim makes a stray system call. */
struct scenario {
    const char *name;
    void (*run)(void);
    const char *kernels; /* separated by spaces */
};

#define ON(kernels, test)                                                                          \
    {                                                                                              \
#test, test, kernels                                                                       \
    }

int run_scenarios(const struct scenario *scenarios, size_t count);

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) < 0)                                                                            \
            fail_msg("%s: %s", #call, strerror(errno));                                            \
    } while (0)

#define assert_errno(call, error)                                                                  \
    do {                                                                                           \
        errno = 0;                                                                                 \
        if ((call) != -1 || errno != (error))                                                      \
            fail_msg("%s: got %s, want %s", #call, strerror(errno), #error);                       \
    } while (0)

#define assert_says(reason, words)                                                                 \
    do {                                                                                           \
        if (!strstr((reason).text, words))                                                         \
            fail_msg("\"%s\" lacks \"%s\"", (reason).text, words);                                 \
    } while (0)

enum {
    OTHER_THREAD = SIM_OTHER_PROCESS + 1
};

/* The kernel of the running test, to be changed and booted again. */
extern struct sim_kernel kernel;

/* Boot `kernel` and return the probe's result. */
int reboot_kernel(void);
bool kernel_is(const char *name);

/* General counter 0 or 1, by this kernel's number for its PMC and its PMD. */
uint16_t counter(unsigned index);
uint64_t select_instructions(void);
uint64_t select_cycles(void);

int create_plain(uint32_t flags);
int load_on(int fd, pid_t target);
void program_counter(int fd, uint64_t select, pfarg_pmd_t pmd);
pfarg_pmd_t read_counter(int fd, uint16_t set, uint16_t number);

/* Counter 0, set to overflow and notify with that period. */
pfarg_pmd_t every(uint64_t period);

/* Count instructions into pmd on the calling thread, starting now. Returns fd. */
int start_counting(int fd, pfarg_pmd_t pmd);

/* pfmx_perfmon2_open() for the simulated processor. */
int open_events(struct pfmx_perfmon2_request request, struct pfmx_perfmon2_context *context,
                struct pfmx_perfmon2_reason *reason);

struct samples {
    size_t count;
    struct pfmx_perfmon2_sample all[256];
};

/* Walk the buffer, appending to samples. */
ssize_t collect(struct pfmx_perfmon2_buffer *buffer, struct samples *samples);

#endif
