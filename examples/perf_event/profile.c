/* A flat profile of this program: profile [EVENT]. pfmx opens the event; the buffer is ours. */
#define _DEFAULT_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <perfmon/pfmx_perf_event.h>

#define BUFFER_SIZE (256 * 1024) /* enough for the whole run, so it never wraps */

/* Each function has a section of its own, so the linker says where it starts and ends. */
#define PROFILED(name)                                                                             \
    extern const char __start_##name[], __stop_##name[];                                           \
    __attribute__((noinline, section(#name))) static void run_##name(void)

PROFILED(heavy)
{
    for (volatile int turn = 30000000; turn > 0; turn--)
        continue;
}

PROFILED(light)
{
    for (volatile int turn = 10000000; turn > 0; turn--)
        continue;
}

static struct function {
    const char *name, *start, *end;
    unsigned samples;
} functions[] = { { "heavy", __start_heavy, __stop_heavy, 0 },
                  { "light", __start_light, __stop_light, 0 },
                  { "elsewhere", NULL, NULL, 0 } };

/* The buffer follows a page of control data. A sample is a header and an address. */
static unsigned tally(const struct perf_event_mmap_page *page, size_t page_size)
{
    uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
    const struct perf_event_header *record;
    unsigned samples = 0;

    for (uint64_t at = 0; at < head; at += record->size) {
        struct function *function = functions;

        record = (const void *)((const char *)page + page_size + at);
        if (record->type != PERF_RECORD_SAMPLE)
            continue;

        uint64_t address = *(const uint64_t *)(record + 1);

        while (function->start &&
               (address < (uintptr_t)function->start || address >= (uintptr_t)function->end))
            function++;
        function->samples++;
        samples++;
    }
    return samples;
}

int main(int argc, char **argv)
{
    /* P asks for the least skid that the core offers. A prime period keeps in step with no loop. */
    struct pfmx_perf_event_request request = { .events = argc > 1 ? argv[1] : "cycles:P",
                                               .period = 100003,
                                               .sample_type = PERF_SAMPLE_IP };
    struct pfmx_perf_event_context context;
    struct pfmx_error error;
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    void *maps[PFMX_MAX_MATCHES];
    unsigned samples = 0;

    if (pfmx_perf_event_open(&request, &context, &error))
        errx(1, "%s", error.message);
    if (context.event_count != 1)
        errx(2, "usage: %s [EVENT]", argv[0]);
    /* A hybrid processor has a descriptor, and so a buffer, for each core type. */
    for (unsigned i = 0; i < context.group_count; i++) {
        maps[i] = mmap(NULL, page_size + BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
                       context.groups[i].fds[0], 0);
        if (maps[i] == MAP_FAILED)
            err(1, "mmap");
    }
    if (pfmx_perf_event_start(&context, &error))
        errx(1, "%s", error.message);
    run_heavy();
    run_light();
    if (pfmx_perf_event_stop(&context, &error))
        errx(1, "%s", error.message);
    for (unsigned i = 0; i < context.group_count; i++)
        samples += tally(maps[i], page_size);
    pfmx_perf_event_close(&context);
    printf("%u samples of %s\n", samples, request.events);
    for (int i = 0; i < 3 && samples > 0; i++)
        printf("%5.1f%% %s\n", 100.0 * functions[i].samples / samples, functions[i].name);
    return 0;
}
