/* pfmx_perfmon2_walk, on buffers that change between walks and that a kernel would never write. */
#include "fuzz/fuzz.h"

#include <perfmon/perfmon_dfl_smpl.h>
#include <perfmon/perfmon_pebs_smpl.h>
#include <perfmon/pfmx_perfmon2.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SIZE 2048

union contents {
    pfm_dfl_smpl_hdr_t dfl;
    pfm_pebs_core_smpl_hdr_t core;
    pfm_pebs_p4_smpl_hdr_t p4;
    pfm_pebs_smpl_hdr_t pebs;
    uint64_t words[MAX_SIZE / sizeof(uint64_t)];
};

struct walk {
    const char *next, *end; /* the part of the buffer that no sample has had */
    ssize_t count;
};

static void visit(const struct pfmx_perfmon2_sample *sample, void *data)
{
    struct walk *walk = data;
    const char *entry = sample->entry;
    size_t size = sample->entry_size + sample->value_count * sizeof(uint64_t);

    REQUIRE(entry >= walk->next && entry < walk->end && size <= (size_t)(walk->end - entry));
    REQUIRE((uintptr_t)entry % _Alignof(uint64_t) == 0 && sample->pmd < PFM_MAX_PMDS);
    REQUIRE(!sample->value_count || (const char *)sample->values == entry + sample->entry_size);
    walk->next = entry + size;
    walk->count++;
}

/* A header that announces some entries, as a start from which single changes matter. */
static void announce(struct choices *from, const struct pfmx_perfmon2_buffer *buffer,
                     union contents *contents)
{
    unsigned count = choose_below(from, 8);
    size_t values = buffer->value_counts[0] * sizeof(uint64_t);

    switch (buffer->format) {
    case PFMX_PERFMON2_PEBS_CORE:
        contents->core.ds.pebs_index = count * sizeof(pfm_pebs_core_smpl_entry_t);
        break;
    case PFMX_PERFMON2_PEBS_P4:
        contents->p4.ds.pebs_index = count * sizeof(pfm_pebs_p4_smpl_entry_t);
        break;
    case PFMX_PERFMON2_PEBS:
        contents->pebs.count = count;
        contents->pebs.entry_size = sizeof(pfm_pebs_nhm_smpl_entry_t);
        break;
    default:
        contents->dfl.hdr_version = chance(from, 4) ? 2 << 16 : PFM_DFL_SMPL_VERSION;
        contents->dfl.hdr_count = count;
        contents->dfl.hdr_cur_offs =
            sizeof contents->dfl + count * (sizeof(pfm_dfl_smpl_entry_t) + values);
    }
}

static void check_walk(struct pfmx_perfmon2_buffer *buffer)
{
    struct pfmx_perfmon2_buffer before = *buffer;
    struct walk walk = { buffer->base, (const char *)buffer->base + buffer->size, 0 };
    ssize_t count = pfmx_perfmon2_walk(buffer, visit, &walk);

    if (count < 0) {
        REQUIRE((errno == EBADMSG || errno == EINVAL) && walk.count == 0);
        REQUIRE(buffer->seen.end == before.seen.end && buffer->seen.full == before.seen.full &&
                buffer->seen.overflows == before.seen.overflows);
    } else {
        REQUIRE(count == walk.count);
        REQUIRE(pfmx_perfmon2_walk(buffer, visit, &walk) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    struct pfmx_perfmon2_buffer buffer = { .format = choose_below(&from, PFMX_PERFMON2_PEBS + 2) };
    union contents contents = { .words = { 0 } };

    buffer.size = choose_below(&from, MAX_SIZE + 1);
    for (unsigned pmd = 0; pmd < 4; pmd++)
        buffer.value_counts[pmd] = (uint16_t)choose_field(&from, 2);
    while (from.left) {
        if (chance(&from, 2)) {
            announce(&from, &buffer, &contents);
        } else {
            unsigned word = choose_below(&from, chance(&from, 2) ? 256 : 24);

            contents.words[word] += choose_bits(&from, 1 + choose_below(&from, 64));
        }
        buffer.base = exact_copy(&contents, buffer.size);
        check_walk(&buffer);
        REQUIRE(memcmp(buffer.base, &contents, buffer.size) == 0);
        free(buffer.base);
    }
    return 0;
}
