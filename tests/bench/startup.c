/* The time from dlopen to the first answer, in fresh processes. */
#define _POSIX_C_SOURCE 200809L

#include "bench.h"
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 101

static double first_answer(const char *build, const char *question, const char *library)
{
    char program[4096], answer[32] = "";
    int ends[2], status;

    snprintf(program, sizeof program, "%s/tests/bench/first_answer", build);
    if (pipe(ends))
        fail(program, "no pipe");
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        if (question[0] == 'p')
            setenv("LIBPFM_FORCE_PMU", "core", 1);
        execl(program, program, question, library, (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    if (read(ends[0], answer, sizeof answer - 1) <= 0 || wait(&status) < 0 || status)
        fail(program, "failed");
    close(ends[0]);
    return strtod(answer, NULL);
}

struct row {
    const char *title, *question;
    const char *library; /* in the build folder; NULL for Debian's */
    double times[ROUNDS];
};

/* Each ratio is to the first row. */
static void compare(const char *build, const char *title, struct row *rows, size_t count)
{
    char path[4096];

    for (unsigned round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            if (rows[i].library)
                snprintf(path, sizeof path, "%s/%s", build, rows[i].library);
            rows[i].times[round] =
                first_answer(build, rows[i].question, rows[i].library ? path : peer_path);
        }
    }
    printf("\n%-41s %9s %12s   goal: 8\n", title, "us", "ratio");
    for (size_t i = 0; i < count; i++)
        printf("%-41s %9.0f %12.1f\n", rows[i].title, median(rows[i].times, ROUNDS) / 1e3,
               median(rows[0].times, ROUNDS) / median(rows[i].times, ROUNDS));
}

void bench_startup(const char *build)
{
    struct row rows[] = {
        { "libpfm4", "peer", NULL, { 0 } },
        { "pfmx_encode", "native", "libpfmx.so", { 0 } },
        { "pfm_initialize, detecting", "initialise", "libpfmx.so", { 0 } },
        { "an empty library", "load", "tests/bench/empty.so", { 0 } },
    };

    compare(build, "from dlopen to the first answer", rows, COUNT_OF(rows));
}

void bench_drop_in_startup(const char *build)
{
    struct row rows[] = {
        { "libpfm4", "libpfm4", NULL, { 0 } },
        { "libpfm.so.4", "libpfm4", "libpfm.so.4", { 0 } },
        { "an empty library", "load", "tests/bench/empty.so", { 0 } },
    };

    compare(build, "dlopen and pfm_initialize, detecting", rows, COUNT_OF(rows));
}
