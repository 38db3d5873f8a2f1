/* libpfm4's API: listing by any index, and event strings made of listed names and raw bytes. */
#define _POSIX_C_SOURCE 200809L

#include "fuzz/fuzz.h"

#include <libpfm4/perfmon/pfmlib_perf_event.h>

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PMUS = 4096,
    MOST_CODES = 8
};

static pfm_pmu_info_t pmus[MOST_PMUS];
static unsigned pmu_count;

/* Every PMU is reached by its prefix, so that an input means the same on every host. */
static void start(void)
{
    pfm_pmu_info_t info = { .size = sizeof info };
    int status;

    setenv("LIBPFM_FORCE_PMU", "skl", 1);
    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
    REQUIRE(pfm_initialize() == PFM_SUCCESS);
    for (int id = 0; (status = pfm_get_pmu_info(id, &info)) != PFM_ERR_INVAL; id++) {
        REQUIRE(pmu_count < MOST_PMUS);
        if (status == PFM_SUCCESS && info.nevents > 0)
            pmus[pmu_count++] = info;
    }
}

/* Most PMUs are uncore boxes, but cores have most of the rules. */
static const pfm_pmu_info_t *choose_listed_pmu(struct choices *from)
{
    bool wants_box = chance(from, 4);
    unsigned first = choose_below(from, pmu_count), skipped = choose_below(from, 128);

    for (unsigned i = first;; i = (i + 1) % pmu_count)
        if (wants_box || (pmus[i].type != PFM_PMU_TYPE_UNCORE && skipped-- == 0))
            return &pmus[i];
}

static pfm_event_info_t choose_listed_event(struct choices *from, const pfm_pmu_info_t *pmu,
                                            pfm_os_t os)
{
    pfm_event_info_t event = { .size = sizeof event };
    int index = pmu->first_event;

    for (unsigned steps = choose_below(from, (unsigned)pmu->nevents); steps > 0; steps--)
        index = pfm_get_event_next(index);
    REQUIRE(pfm_get_event_info(index, os, &event) == PFM_SUCCESS);
    REQUIRE(event.pmu == pmu->pmu && event.idx == index && event.name[0] && event.desc[0]);
    return event;
}

static void add_attribute(struct choices *from, const pfm_event_info_t *event, pfm_os_t os,
                          FILE *text)
{
    pfm_event_attr_info_t attribute = { .size = sizeof attribute };
    int position = (int)choose_below(from, (unsigned)event->nattrs);

    REQUIRE(pfm_get_event_attr_info(event->idx, position, os, &attribute) == PFM_SUCCESS);
    REQUIRE(attribute.idx == position && attribute.desc[0]);
    fprintf(text, ":%s", attribute.name);
    if (attribute.type == PFM_ATTR_MOD_INTEGER)
        fprintf(text, "=%" PRIu64, choose_bits(from, 1u << choose_below(from, 7)));
    else if (attribute.type == PFM_ATTR_MOD_BOOL && chance(from, 3))
        fputs("=0", text);
}

static char *choose_event_string(struct choices *from, const pfm_pmu_info_t *pmu, pfm_os_t os)
{
    pfm_event_info_t event = choose_listed_event(from, pmu, os);
    char *buffer;
    size_t length;
    FILE *text = open_memstream(&buffer, &length);

    REQUIRE(text);
    if (!chance(from, 16))
        fprintf(text, "%s::", pmu->name);
    if (!chance(from, 16))
        fputs(event.name, text);
    while (from->left) {
        int byte = (int)choose_bits(from, 8);

        if (byte >= 0x90 && event.nattrs > 0)
            add_attribute(from, &event, os, text);
        else if (byte >= 0x88)
            fprintf(text, ":0x%" PRIx64, choose_bits(from, 8 * (byte % 8 + 1)));
        else
            fputc(byte, text);
    }
    fclose(text);

    char *exact = exact_copy(buffer, strlen(buffer) + 1);

    free(buffer);
    return exact;
}

/* All that one call gives. */
struct answer {
    uint64_t codes[MOST_CODES];
    struct perf_event_attr attr;
    int count, index;
    char *full_name;
};

static int encode_codes(const char *text, int levels, struct answer *answer)
{
    pfm_pmu_encode_arg_t arg = { answer->codes, &answer->full_name, sizeof arg, MOST_CODES, -1 };
    int status = pfm_get_os_event_encoding(text, levels, PFM_OS_NONE, &arg);

    REQUIRE(status ? arg.count == MOST_CODES : arg.count > 0 && arg.count <= MOST_CODES);
    answer->count = status ? 0 : arg.count;
    answer->index = arg.idx;
    return status;
}

/* The attribute is no larger than it says. */
static int encode_attr(const char *text, int levels, pfm_os_t os, size_t size,
                       struct answer *answer)
{
    struct perf_event_attr *attr =
        exact_copy(&(struct perf_event_attr){ .size = (uint32_t)size }, size);
    pfm_perf_encode_arg_t arg = { attr, &answer->full_name, sizeof arg, .idx = -1 };
    int status = pfm_get_os_event_encoding(text, levels, os, &arg);

    memcpy(&answer->attr, attr, size);
    free(attr);
    REQUIRE(answer->attr.size == size);
    answer->attr.size = 0;
    answer->attr.pinned = 0; /* fstr never has it */
    answer->index = arg.idx;
    return status;
}

static bool same_values(const struct answer *a, const struct answer *b)
{
    return memcmp((const void *)a, (const void *)b, offsetof(struct answer, index)) == 0;
}

static int encode(const char *text, int levels, pfm_os_t os, size_t size, struct answer *answer)
{
    static const struct answer nothing;

    note_text(text);
    *answer = nothing;

    int status = os == PFM_OS_NONE ? encode_codes(text, levels, answer)
                                   : encode_attr(text, levels, os, size, answer);

    if (status) {
        REQUIRE(status < 0 && status >= PFM_ERR_TOOSMALL && pfm_strerror(status)[0]);
        REQUIRE(same_values(answer, &nothing) && answer->index == -1 && !answer->full_name);
    }
    return status;
}

static void check_full_name(const struct answer *first, int levels, pfm_os_t os, size_t size)
{
    struct answer again;
    int status = encode(first->full_name, levels, os, size, &again);

    /* As in libpfm4, this mask may join a snoop mask as a default, but not when it is named. */
    if (status == PFM_ERR_FEATCOMB && strstr(first->full_name, ":ANY_RESPONSE:"))
        return;
    REQUIRE(status == PFM_SUCCESS);
    /* Some AMD cores have the hypervisor's level, but no modifier for it in perf's layers. */
    if (levels & PFM_PLMH && !strstr(first->full_name, ":h="))
        again.attr.exclude_hv = first->attr.exclude_hv;
    /* Some masks end the name, so it does not have the levels. */
    REQUIRE(same_values(first, &again) || !strchr(first->full_name, '='));
    REQUIRE(first->index == again.index);
    free(again.full_name);
}

static void check_encoding(struct choices *from)
{
    pfm_os_t os = choose_below(from, PFM_OS_MAX);
    int levels = (int)choose_bits(from, 5);
    size_t size = chance(from, 2) ? PERF_ATTR_SIZE_VER0 : sizeof(struct perf_event_attr);
    char *text = choose_event_string(from, choose_listed_pmu(from), os);
    int found = pfm_find_event(text);
    struct answer answer;

    if (encode(text, levels, os, size, &answer) == PFM_SUCCESS) {
        REQUIRE(os != PFM_OS_NONE || found == answer.index);
        REQUIRE(answer.full_name);
        check_full_name(&answer, levels, os, size);
        free(answer.full_name);
    }
    free(text);
}

/* Any number may be passed as an index; those near a real one are the likeliest to slip through. */
static void check_stray_index(struct choices *from)
{
    unsigned near = (unsigned)pmus[choose_below(from, pmu_count)].first_event;
    int index = (int)(near + choose_field(from, 12) - 16);
    int position = (int)choose_field(from, 8) - 1;
    pfm_os_t os = choose_below(from, PFM_OS_MAX + 1);
    pfm_event_info_t event = { .size = sizeof event };
    pfm_event_attr_info_t attribute = { .size = sizeof attribute };
    bool exists = pfm_get_event_info(index, os, &event) == PFM_SUCCESS;
    bool has_attribute = pfm_get_event_attr_info(index, position, os, &attribute) == PFM_SUCCESS;

    REQUIRE(exists ? event.idx == index && event.name[0] : !event.name);
    REQUIRE(has_attribute == (exists && position >= 0 && position < event.nattrs));
    REQUIRE(exists || os == PFM_OS_MAX || pfm_get_event_next(index) == -1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };

    if (pmu_count == 0)
        start();
    if (chance(&from, 16))
        check_stray_index(&from);
    else
        check_encoding(&from);
    return 0;
}
