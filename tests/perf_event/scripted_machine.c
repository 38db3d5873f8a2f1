/*
 * Linked into pfmx, this runs it on the machine $FAKE_MACHINE, with $FAKE_FILES in each PMU's
 * folder. Its counters rise only in the loops of pfmx verify. $FAKE_SCRIPT has lines of a word and
 * 3 numbers:
 *
 *     count CONFIG STEADY ERRATIC   what the event counts in each loop
 *     generic TYPE CONFIG CODE      the kernel's code for a generic event; it has no others
 *     alike CONFIG OTHER 0          it may use the fixed counter of OTHER
 *     refuse CONFIG ERRNO 0
 *     starve CONFIG 0 0
 *     counters GENERAL 0 0          how many the kernel really has
 *     affinity CPUS 0 0
 */
#define _GNU_SOURCE

#include "perf_event/fake.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FDS 128

static struct line {
    char word[16];
    uint64_t numbers[3];
} script[64];

#define FOR_EACH_LINE(line, wanted)                                                                \
    for (const struct line *(line) = script; *(line)->word; (line)++)                              \
        if (strcmp((line)->word, wanted) == 0)

void __wrap_run_steady_loop(void);
void __wrap_run_erratic_loop(void);
void __wrap_run_sweep(void);
int __wrap_sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *set);

/* A generic event is for the core type in its config's upper half, or else for the raw type's. */
static int translate(struct perf_event_attr *attr)
{
    uint32_t type = (uint32_t)(attr->config >> 32);

    FOR_EACH_LINE(line, "generic")
    if (line->numbers[0] == attr->type && line->numbers[1] == (uint32_t)attr->config) {
        attr->type = type                   ? type
                     : machine.pmus[1].name ? PERF_TYPE_RAW
                                            : (uint32_t)strtoul(machine.pmus->type, NULL, 10);
        attr->config = line->numbers[2];
        return 0;
    }
    return ENOENT;
}

static int admit(struct perf_event_attr *attr)
{
    if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE)
        return translate(attr);
    FOR_EACH_LINE(line, "refuse")
    if (line->numbers[0] == attr->config)
        return (int)line->numbers[1];
    FOR_EACH_LINE(line, "alike")
    if (line->numbers[0] == attr->config)
        attr->config = line->numbers[1];
    return 0;
}

static void count_loop(int column)
{
    for (int fd = FIRST_FD; fd < FIRST_FD + MOST_FDS; fd++) {
        struct fake_event *event = fake_event(fd);

        FOR_EACH_LINE(line, "count")
        if (event && !event->leader->attr.disabled && event->attr.config == line->numbers[0])
            event->value += line->numbers[column];
    }
}

void __wrap_run_steady_loop(void)
{
    count_loop(1);
}

void __wrap_run_erratic_loop(void)
{
    count_loop(2);
}

void __wrap_run_sweep(void)
{
}

int __wrap_sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *set)
{
    uint64_t word;

    (void)size;
    memcpy(&word, set, sizeof word);
    if (thread != OWN_THREAD || !(uint8_t)word) {
        errno = EINVAL;
        return -1;
    }
    machine.affinities[0] = (uint8_t)word;
    if (!(word >> machine.own_cpu & 1))
        machine.own_cpu = __builtin_ctzll(word);
    return 0;
}

__attribute__((constructor)) static void boot(void)
{
    static char files[4096];
    const char *name = getenv("FAKE_MACHINE"), *more = getenv("FAKE_FILES");
    char *text = getenv("FAKE_SCRIPT");
    int length;

    if (!name || !more || !text)
        abort();
    fake_boot(name);
    snprintf(files, sizeof files, "%s%s", machine.files ? machine.files : "", more);
    machine.files = files;
    machine.work_time = 1000;
    machine.counters_are_dead = true;
    machine.admit = admit;
    for (struct line *line = script; sscanf(text, "%15s%n", line->word, &length) == 1; line++) {
        text += length;
        for (int i = 0; i < 3; i++)
            line->numbers[i] = strtoull(text, &text, 0);
    }
    FOR_EACH_LINE(line, "starve")
    machine.starved = line->numbers[0];
    FOR_EACH_LINE(line, "counters")
    machine.pmus->general = (unsigned)line->numbers[0];
    FOR_EACH_LINE(line, "affinity")
    machine.affinities[0] = (uint8_t)line->numbers[0];
}
