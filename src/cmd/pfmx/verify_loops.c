/*
 * Each kind of work has another count, so that one event cannot pass for another. The steady loop's
 * branches are all taken, since some events see only those. Its accesses lie apart, so that a core
 * neither merges them nor forwards a store to a load.
 */
#include "verify_loops.h"

#define TURNS 500000

/* Knuth's generator from MMIX. No predictor learns its top bit, so half the guesses are wrong. */
#define MULTIPLIER UINT64_C(6364136223846793005)
#define INCREMENT  UINT64_C(1442695040888963407)

#if defined(__x86_64__) || defined(__aarch64__)

const struct known_work known_work[WORK_KINDS] = {
    [PFMX_WORK_INSTRUCTIONS] = { .count = UINT64_C(19) * TURNS },
    [PFMX_WORK_BRANCHES] = { .count = UINT64_C(2) * TURNS },
    [PFMX_WORK_MISPREDICTIONS] = { .count = TURNS / 2 },
    [PFMX_WORK_LOADS] = { .count = UINT64_C(5) * TURNS },
    [PFMX_WORK_STORES] = { .count = UINT64_C(3) * TURNS },
    [PFMX_WORK_FLOPS] = { .count = UINT64_C(7) * TURNS },
};

/* clang-format off */
#ifdef __x86_64__
#define FP_REGISTER "x"
#define LOAD(at)    "mov " #at "(%[cells]), %[word]\n"
#define STORE(at)   "mov %[turns], " #at "(%[cells])\n"
#define ADD         "addsd %[one], %[sum]\n"
#define ALWAYS_SKIP "test %[turns], %[turns]\n jnz 2f\n"
#define MAYBE_SKIP  "imul %[multiplier], %[state]\n add %[increment], %[state]\n js 2f\n"
#define REPEAT      "sub $1, %[turns]\n jnz 1b\n"
#else
#define FP_REGISTER "w"
#define LOAD(at)    "ldr %[word], [%[cells], " #at "]\n"
#define STORE(at)   "str %[turns], [%[cells], " #at "]\n"
#define ADD         "fadd %d[sum], %d[sum], %d[one]\n"
#define ALWAYS_SKIP "tst %[turns], %[turns]\n b.ne 2f\n"
#define MAYBE_SKIP  "madd %[state], %[state], %[multiplier], %[increment]\n tbnz %[state], 63, 2f\n"
#define REPEAT      "subs %[turns], %[turns], 1\n b.ne 1b\n"
#endif

void run_steady_loop(void)
{
    static uint64_t cells[64];
    uint64_t turns = TURNS, word;
    double sum = 0;

    __asm__ volatile("1:\n"
                     LOAD(0) ADD LOAD(64) ADD LOAD(128) ADD LOAD(192) ADD LOAD(256) ADD
                     STORE(320) ADD STORE(384) ADD STORE(448)
                     ALWAYS_SKIP "nop\n"
                     "2:\n" REPEAT
                     : [turns] "+&r"(turns), [word] "=&r"(word), [sum] "+&" FP_REGISTER(sum)
                     : [cells] "r"(cells), [one] FP_REGISTER(1.0)
                     : "cc", "memory");
}

void run_erratic_loop(void)
{
    uint64_t turns = TURNS, state = 0;

    __asm__ volatile("1:\n" MAYBE_SKIP "nop\n"
                     "2:\n" REPEAT
                     : [turns] "+&r"(turns), [state] "+&r"(state)
                     : [multiplier] "r"(MULTIPLIER), [increment] "r"(INCREMENT)
                     : "cc");
}
/* clang-format on */

#else

/* C promises only that each volatile access is made. One instruction may both load and store. */
const struct known_work known_work[WORK_KINDS] = {
    [PFMX_WORK_INSTRUCTIONS] = { UINT64_C(5) * TURNS, true },
    [PFMX_WORK_LOADS] = { UINT64_C(5) * TURNS, true },
    [PFMX_WORK_STORES] = { UINT64_C(3) * TURNS, true },
};

static volatile unsigned long cells[64];

void run_steady_loop(void)
{
    for (unsigned long turn = 0; turn < TURNS; turn++) {
        cells[40] = cells[0] + cells[8];
        cells[48] = cells[16] + cells[24];
        cells[56] = cells[32];
    }
}

void run_erratic_loop(void)
{
    uint64_t state = 0;

    for (unsigned long turn = 0; turn < TURNS; turn++) {
        state = state * MULTIPLIER + INCREMENT;
        if (state >> 63)
            cells[0] = turn;
    }
}

#endif

void run_sweep(void)
{
    enum {
        SIZE = 16 << 20,
        STRIDE = 4096 + 64,
        STEPS = 50000
    };
    static volatile unsigned char bytes[SIZE];

    for (size_t step = 0; step < STEPS; step++)
        bytes[step * STRIDE % SIZE] = bytes[(step * STRIDE + SIZE / 2) % SIZE];
}
