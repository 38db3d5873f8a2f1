/* The drop-in libpfm.so.4 beside Debian's: the same calls, on the names that Debian's lists. */
#include "bench.h"
#include "peer.h"

#include <stdlib.h>
#include <string.h>

#define ROUNDS   11
#define REQUESTS 16384 /* too many for a branch predictor to learn */
#define LISTINGS 10

struct input {
    const char *path;
    struct libpfm4 library;
    pfm_pmu_info_t pmu;
    struct texts names;
};

static void require_success(int status, const char *what)
{
    if (status < 0)
        fail("a call of libpfm4's API failed on", what);
}

static size_t run_codes(const void *argument)
{
    const struct input *input = argument;

    for (size_t i = 0; i < input->names.count; i++)
        require_success(encode_codes(input->library.get_os_event_encoding, input->names.of[i]),
                        input->names.of[i]);
    return input->names.count;
}

static size_t run_find(const void *argument)
{
    const struct input *input = argument;

    for (size_t i = 0; i < input->names.count; i++)
        require_success(input->library.find_event(input->names.of[i]), input->names.of[i]);
    return input->names.count;
}

/* As PAPI calls it. */
static size_t run_perf(const void *argument)
{
    const struct input *input = argument;

    for (size_t i = 0; i < input->names.count; i++) {
        struct perf_event_attr attr = { .size = sizeof attr };
        char *full_name = NULL;
        pfm_perf_encode_arg_t encoding = { &attr, &full_name, .size = sizeof encoding };

        require_success(input->library.get_os_event_encoding(input->names.of[i],
                                                             PFM_PLM0 | PFM_PLM3,
                                                             PFM_OS_PERF_EVENT_EXT, &encoding),
                        input->names.of[i]);
        free(full_name);
    }
    return input->names.count;
}

/* Returns how many events and attributes there are. `names`, unless NULL, gets events and masks. */
static size_t list_events(const struct input *input, struct texts *names)
{
    const struct libpfm4 *library = &input->library;
    pfm_event_info_t event = { .size = sizeof event };
    pfm_event_attr_info_t attribute = { .size = sizeof attribute };
    size_t count = 0;
    char name[512];

    for (int i = input->pmu.first_event; i != -1; i = library->get_event_next(i)) {
        require_success(library->get_event_info(i, PFM_OS_PERF_EVENT_EXT, &event), input->pmu.name);
        if (names)
            add_text(names, event.name);
        for (int j = 0; j < event.nattrs; j++) {
            require_success(library->get_event_attr_info(i, j, PFM_OS_PERF_EVENT_EXT, &attribute),
                            event.name);
            if (names && attribute.type == PFM_ATTR_UMASK) {
                snprintf(name, sizeof name, "%s:%s", event.name, attribute.name);
                add_text(names, name);
            }
        }
        count += 1 + (size_t)event.nattrs;
    }
    return count;
}

static size_t run_listing(const void *argument)
{
    size_t count = 0;

    for (unsigned i = 0; i < LISTINGS; i++)
        count += list_events(argument, NULL);
    return count;
}

static struct texts names_of_both(const struct input *ours, const struct input *theirs)
{
    struct texts listed = { NULL, 0 }, both = { NULL, 0 };

    list_events(theirs, &listed);
    for (size_t i = 0; i < listed.count; i++)
        if (!encode_codes(theirs->library.get_os_event_encoding, listed.of[i]) &&
            !encode_codes(ours->library.get_os_event_encoding, listed.of[i]))
            share_text(&both, listed.of[i]);
    free_texts(&listed);
    return both;
}

/* Returns false if the library lacks the PMU. */
static bool start_on(struct input *input, const char *pmu)
{
    start_libpfm4(&input->library, input->path, pmu);
    input->pmu = (pfm_pmu_info_t){ .size = sizeof input->pmu };
    for (int id = 0; id < PFM_PMU_MAX; id++)
        if (!input->library.get_pmu_info(id, &input->pmu) && strcmp(input->pmu.name, pmu) == 0)
            return input->pmu.is_present;
    return false;
}

static void compare_on(const char *pmu, struct input *ours, struct input *theirs)
{
    static const struct {
        const char *title;
        size_t (*run)(const void *input);
        unsigned goal;
    } rows[] = {
        { "encode, PFM_OS_NONE", run_codes, 15 },
        { "pfm_find_event", run_find, 15 },
        { "encode for perf_event, with fstr", run_perf, 8 },
        { "list an event or attribute", run_listing, 10 },
    };

    if (!start_on(ours, pmu))
        fail(pmu, "this build has no such PMU");
    if (!start_on(theirs, pmu)) {
        printf("%s: the system's libpfm4 lacks this PMU, so there is no ratio\n", pmu);
        return;
    }

    struct texts names = names_of_both(ours, theirs);

    ours->names = theirs->names = shuffled(&names, REQUESTS);
    printf("%s, %zu names\n", pmu, names.count);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct work works[] = { { rows[i].run, NULL, ours, 0 }, { rows[i].run, NULL, theirs, 0 } };

        measure(works, COUNT_OF(works), ROUNDS);
        printf("  %-39s %9.1f %12.1f %7.1f %5u\n", rows[i].title, works[0].nanoseconds,
               works[1].nanoseconds, works[1].nanoseconds / works[0].nanoseconds, rows[i].goal);
    }
    free_texts(&ours->names);
    free_texts(&names);
}

void bench_drop_in(const char *build)
{
    static const char *const pmus[] = { "core", "skl", "spr", "amd64_fam19h_zen4" };
    char path[4096];

    snprintf(path, sizeof path, "%s/libpfm.so.4", build);

    struct input ours = { .path = path }, theirs = { .path = peer_path };

    printf("\n%-41s %9s %12s %7s %5s\n", "libpfm.so.4", "ns", "libpfm4 ns", "ratio", "goal");
    for (size_t i = 0; i < COUNT_OF(pmus); i++)
        compare_on(pmus[i], &ours, &theirs);
    stop_libpfm4(&ours.library);
    stop_libpfm4(&theirs.library);
    bench_drop_in_startup(build);
}
