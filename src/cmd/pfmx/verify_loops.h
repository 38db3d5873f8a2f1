/* Loops whose work is known. */
#ifndef CMD_PFMX_VERIFY_LOOPS_H
#define CMD_PFMX_VERIFY_LOOPS_H

#include <perfmon/pfmx_verify.h>

#define WORK_KINDS (PFMX_WORK_FLOPS + 1)

struct known_work {
    uint64_t count; /* 0 if it is not known on this architecture */
    bool at_least;  /* the compiler may add to it */
};

/* The mispredictions are those of run_erratic_loop, and the rest is run_steady_loop's. */
extern const struct known_work known_work[WORK_KINDS];

void run_steady_loop(void);
void run_erratic_loop(void);

/* Miss the caches and the TLBs, some unknown number of times. */
void run_sweep(void);

#endif
