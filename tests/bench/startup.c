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

void bench_startup(const char *build)
{
    char ours[4096], empty[4096];
    struct {
        const char *title, *question, *library;
        double times[ROUNDS];
    } rows[] = {
        { "libpfm4", "peer", PEER_LIBRARY, { 0 } },
        { "pfmx_encode", "native", ours, { 0 } },
        { "pfm_initialize, detecting", "initialise", ours, { 0 } },
        { "an empty library", "load", empty, { 0 } },
    };

    snprintf(ours, sizeof ours, "%s/libpfmx.so", build);
    snprintf(empty, sizeof empty, "%s/tests/bench/empty.so", build);
    for (unsigned round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            rows[i].times[round] = first_answer(build, rows[i].question, rows[i].library);
    printf("\n%-41s %9s %12s   goal: 8\n", "from dlopen to the first answer", "us", "ratio");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        printf("%-41s %9.0f %12.1f\n", rows[i].title, median(rows[i].times, ROUNDS) / 1e3,
               median(rows[0].times, ROUNDS) / median(rows[i].times, ROUNDS));
}
