/* The commands as whole processes, on a small and a large input. */
#define _GNU_SOURCE

#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 5

struct command {
    const char *line;  /* its words, separated by spaces */
    const char *input; /* a file of the benchmark's folder, or NULL */
};

/* A command as one build has it. */
struct call {
    const char *build; /* an absolute path */
    const struct command *command;
};

static const char *folder;

static void write_lines(const char *name, const struct texts *lines, size_t count)
{
    char path[4096];

    snprintf(path, sizeof path, "%s/tests/bench/%s", folder, name);

    FILE *file = fopen(path, "w");

    for (size_t i = 0; file && i < count; i++)
        fprintf(file, "%s\n", lines->of[i % lines->count]);
    if (!file || fclose(file))
        fail(path, "cannot be written");
}

static void write_codes(void)
{
    char *lists[] = { "r01c2,r02c2:u", "{r400,r8000}", "cpu/event=0xc4,umask=1/u,r3c", "0x4100c0" };
    const struct texts lines = { .of = lists, .count = COUNT_OF(lists) };

    write_lines("10000-codes", &lines, 10000);
    write_lines("100000-codes", &lines, 100000);
}

static void write_inputs(void)
{
    struct texts names = all_names("spr"), sets = fitting_sets("spr", &names, 1, 4, 10000);
    struct texts tenfold = variants("spr", &names, 10 * names.count);

    write_lines("100000-sets", &sets, 100000);
    write_lines("1000000-sets", &sets, 1000000);
    write_lines("events", &names, names.count);
    write_lines("events-x10", &tenfold, tenfold.count);
    free_texts(&names);
    free_texts(&sets);
    free_texts(&tenfold);
}

static _Noreturn void become(const struct call *call)
{
    const struct command *command = call->command;
    char path[4096], line[256], *words[16] = { NULL }, *rest;

    snprintf(line, sizeof line, "%s", command->line);
    for (size_t i = 0; i + 1 < COUNT_OF(words); i++)
        words[i] = strtok_r(i ? NULL : line, " ", &rest);
    if (!words[0] || chdir(folder) || !freopen("/dev/null", "w", stdout) ||
        (command->input && !freopen(command->input, "r", stdin)))
        _exit(1);
    snprintf(path, sizeof path, "%s/%s", call->build, words[0]);
    execv(path, words);
    _exit(1);
}

static size_t run_command(const void *argument)
{
    int status;

    fflush(stdout);
    if (fork() == 0)
        become(argument);
    if (wait(&status) < 0 || status)
        fail(((const struct call *)argument)->command->line, "failed");
    return 1;
}

static char *absolute_path(const char *build)
{
    char *path = realpath(build, NULL);

    if (!path)
        fail(build, "no such folder");
    return path;
}

void bench_commands(const char *build, const char *baseline)
{
    static const struct {
        const char *title;
        struct command small, large;
        bool is_new; /* release 0.1, the usual baseline, lacks it */
    } rows[] = {
        { "encode --json --batch: 10^5, 10^6 sets",
          { "pfmx encode --pmu spr --json --batch", "tests/bench/100000-sets" },
          { "pfmx encode --pmu spr --json --batch", "tests/bench/1000000-sets" },
          false },
        { "encode --batch: 10^5, 10^6 sets",
          { "pfmx encode --pmu spr --batch", "tests/bench/100000-sets" },
          { "pfmx encode --pmu spr --batch", "tests/bench/1000000-sets" },
          false },
        { "plan all of spr, ten times that",
          { "pfmx plan --pmu spr -f tests/bench/events", NULL },
          { "pfmx plan --pmu spr -f tests/bench/events-x10", NULL },
          false },
        { "decode: tgl, clx",
          { "pfmx decode --pmu tgl r3f24", NULL },
          { "pfmx decode --pmu clx r3f24", NULL },
          false },
        { "decode --json --batch: 10^4, 10^5 lists",
          { "pfmx decode --pmu spr --json --batch", "tests/bench/10000-codes" },
          { "pfmx decode --pmu spr --json --batch", "tests/bench/100000-codes" },
          true },
        { "showevtinfo: tgl, clx",
          { "showevtinfo --pmu tgl", NULL },
          { "showevtinfo --pmu clx", NULL },
          false },
        { "showevtinfo --search: clx, every PMU",
          { "showevtinfo --pmu clx --search miss", NULL },
          { "showevtinfo --pmu all --search miss", NULL },
          false },
    };

    char *own = absolute_path(build), *other = baseline ? absolute_path(baseline) : NULL;

    folder = build;
    write_inputs();
    write_codes();
    printf("\n%-41s %9s %12s%s\n", "commands", "small ms", "large ms",
           other ? "  baseline ms  times faster" : "");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct call calls[] = { { own, &rows[i].small },
                                      { own, &rows[i].large },
                                      { other, &rows[i].large } };
        struct work works[] = { { run_command, NULL, &calls[0], 0 },
                                { run_command, NULL, &calls[1], 0 },
                                { run_command, NULL, &calls[2], 0 } };
        bool compares = other && !rows[i].is_new;

        measure(works, COUNT_OF(works) - !compares, ROUNDS);
        printf("%-41s %9.1f %12.1f", rows[i].title, works[0].nanoseconds / 1e6,
               works[1].nanoseconds / 1e6);
        if (compares)
            printf(" %12.1f %13.2f", works[2].nanoseconds / 1e6,
                   works[2].nanoseconds / works[1].nanoseconds);
        putchar('\n');
    }
    free(own);
    free(other);
}
