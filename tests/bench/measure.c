#define _POSIX_C_SOURCE 200809L

#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void fail(const char *what, const char *detail)
{
    fprintf(stderr, "bench: %s: %s\n", what, detail);
    exit(1);
}

double now_nanoseconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

void measure(struct work *works, size_t count, unsigned rounds)
{
    double *times = calloc(count * rounds, sizeof *times);

    if (!times)
        fail("measure", "out of memory");
    for (unsigned round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            if (works[i].prepare)
                works[i].prepare(works[i].input);

            double start = now_nanoseconds();
            size_t operations = works[i].run(works[i].input);

            times[i * rounds + round] = (now_nanoseconds() - start) / (double)operations;
        }
    }
    for (size_t i = 0; i < count; i++)
        works[i].nanoseconds = median(times + i * rounds, rounds);
    free(times);
}
