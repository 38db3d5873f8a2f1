/* Maps sample buffers and walks their entries, trusting nothing in them. */
#include <string.h>
#include <sys/mman.h>

#include <perfmon/perfmon_default_smpl.h>
#include <perfmon/perfmon_dfl_smpl.h>
#include <perfmon/perfmon_pebs_smpl.h>

#include "base/bits.h"
#include "os/perfmon2/kernel.h"
#include "os/perfmon2/record.h"

enum {
    PEBS_ALIGNMENT = 256, /* pebs_core allocates this much more, to align its entries */
};

/* What a header says about its entries. Offsets are from the start of the buffer. */
struct contents {
    uint64_t overflows;
    uint64_t start;
    uint64_t end;
    uint64_t count;
    size_t entry_size; /* without recorded values */
    bool v20;
};

static size_t header_size(enum pfmx_perfmon2_format format)
{
    switch (format) {
    case PFMX_PERFMON2_DEFAULT:
        return sizeof(pfm_dfl_smpl_hdr_t);
    case PFMX_PERFMON2_PEBS_CORE:
        return sizeof(pfm_pebs_core_smpl_hdr_t);
    case PFMX_PERFMON2_PEBS_P4:
        return sizeof(pfm_pebs_p4_smpl_hdr_t);
    case PFMX_PERFMON2_PEBS:
        return sizeof(pfm_pebs_smpl_hdr_t);
    default:
        return 0;
    }
}

static bool holds_header(enum pfmx_perfmon2_format format, size_t size)
{
    return header_size(format) != 0 && size >= header_size(format);
}

/* A v2.0 kernel maps the buffer itself, at creation. The caller takes that mapping over. */
static void *take_v20_mapping(int fd, size_t size)
{
    struct record *record = pfmx_pm2_record(fd);
    pfm_default_smpl_hdr_t *base = record ? record->v20_buffer : NULL;

    if (!base || size > base->hdr_buf_size) {
        errno = EINVAL;
        return MAP_FAILED;
    }
    record->v20_buffer = NULL;
    return base;
}

int pfmx_perfmon2_map(int fd, enum pfmx_perfmon2_format format, size_t buf_size,
                      struct pfmx_perfmon2_buffer *buffer)
{
    size_t size = buf_size + (format == PFMX_PERFMON2_PEBS_CORE ? PEBS_ALIGNMENT : 0);
    struct kernel kernel;
    void *base;

    if (pfmx_pm2_kernel(&kernel))
        return -1;
    if (!buffer)
        return fail(EFAULT);
    if (size < buf_size || !holds_header(format, buf_size))
        return fail(EINVAL);
    base = kernel.generation == V2_0 ? take_v20_mapping(fd, size)
                                     : mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (base == MAP_FAILED)
        return -1;
    *buffer = (struct pfmx_perfmon2_buffer){ .format = format, .base = base, .size = size };
    return 0;
}

static bool read_default_header(const void *base, struct contents *contents)
{
    const pfm_dfl_smpl_hdr_t *header = base;
    unsigned major = PFM_VERSION_MAJOR(header->hdr_version);

    contents->overflows = header->hdr_overflows;
    contents->end = header->hdr_cur_offs;
    contents->count = header->hdr_count;
    contents->entry_size = sizeof(pfm_dfl_smpl_entry_t);
    contents->v20 = major == PFM_DEFAULT_SMPL_VERSION_MAJ;
    if (contents->v20)
        contents->overflows = ((const pfm_default_smpl_hdr_t *)base)->hdr_overflows;
    return contents->v20 || major == PFM_DFL_SMPL_VERSION_MAJ;
}

/* used is the distance between two kernel addresses in the processor's debug store. */
static bool read_debug_store(uint64_t start_offset, uint64_t used, size_t entry_size,
                             struct contents *contents)
{
    contents->entry_size = entry_size;
    contents->count = used / entry_size;
    return !__builtin_add_overflow(contents->start, start_offset, &contents->start) &&
           !__builtin_add_overflow(contents->start, used, &contents->end);
}

static bool read_unified_header(const pfm_pebs_smpl_hdr_t *header, struct contents *contents)
{
    uint64_t used;

    contents->overflows = header->overflows;
    contents->count = header->count;
    contents->entry_size = header->entry_size;
    return contents->entry_size >= sizeof(pfm_pebs_p4_smpl_entry_t) &&
           contents->entry_size % sizeof(uint64_t) == 0 &&
           !__builtin_mul_overflow(contents->count, contents->entry_size, &used) &&
           !__builtin_add_overflow(contents->start, used, &contents->end);
}

static bool read_header(const struct pfmx_perfmon2_buffer *buffer, struct contents *contents)
{
    const pfm_pebs_core_smpl_hdr_t *core = buffer->base;
    const pfm_pebs_p4_smpl_hdr_t *p4 = buffer->base;

    *contents = (struct contents){ .start = header_size(buffer->format) };
    switch (buffer->format) {
    case PFMX_PERFMON2_PEBS_CORE:
        contents->overflows = core->overflows;
        return read_debug_store(core->start_offs, core->ds.pebs_index - core->ds.pebs_buf_base,
                                sizeof(pfm_pebs_core_smpl_entry_t), contents);
    case PFMX_PERFMON2_PEBS_P4:
        contents->overflows = p4->overflows;
        return read_debug_store(p4->start_offs, p4->ds.pebs_index - p4->ds.pebs_buf_base,
                                sizeof(pfm_pebs_p4_smpl_entry_t), contents);
    case PFMX_PERFMON2_PEBS:
        return read_unified_header(buffer->base, contents);
    default:
        return read_default_header(buffer->base, contents);
    }
}

static bool read_default_entry(const struct pfmx_perfmon2_buffer *buffer, bool v20,
                               struct pfmx_perfmon2_sample *sample)
{
    const pfm_dfl_smpl_entry_t *entry = sample->entry;

    sample->pmd =
        v20 ? ((const pfm_default_smpl_entry_t *)sample->entry)->ovfl_pmd : entry->ovfl_pmd;
    if (sample->pmd >= PFM_MAX_PMDS)
        return false;
    sample->ip = entry->ip;
    sample->thread = (pid_t)entry->pid;
    sample->process = (pid_t)entry->tgid;
    sample->cpu = entry->cpu;
    sample->set = entry->set;
    sample->period = -entry->last_reset_val;
    sample->time = entry->tstamp;
    sample->values = (const uint64_t *)(entry + 1);
    sample->value_count = buffer->value_counts[sample->pmd];
    return true;
}

/* Every PEBS entry starts with the flags and the address, in words of the format's size. */
static uint64_t pebs_address(const void *entry, size_t entry_size)
{
    if (entry_size < sizeof(pfm_pebs_core_smpl_entry_t))
        return ((const pfm_pebs_p4_smpl_entry_t *)entry)->ip;
    return ((const pfm_pebs_core_smpl_entry_t *)entry)->ip;
}

/* Visit the entries from first on and count them. -1 unless all entries match the header. */
static ssize_t scan(const struct pfmx_perfmon2_buffer *buffer, const struct contents *contents,
                    uint64_t first, pfmx_perfmon2_visitor *visit, void *data)
{
    uint64_t offset = contents->start;
    ssize_t visited = 0;

    for (uint64_t i = 0; i < contents->count; i++) {
        struct pfmx_perfmon2_sample sample = { .entry = (const char *)buffer->base + offset,
                                               .entry_size = contents->entry_size };

        if (contents->end - offset < sample.entry_size)
            return -1;
        if (buffer->format != PFMX_PERFMON2_DEFAULT)
            sample.ip = pebs_address(sample.entry, sample.entry_size);
        else if (!read_default_entry(buffer, contents->v20, &sample))
            return -1;
        if (contents->end - offset - sample.entry_size < sample.value_count * sizeof(uint64_t))
            return -1;
        if (visit && offset >= first) {
            visit(&sample, data);
            visited++;
        }
        offset += sample.entry_size + sample.value_count * sizeof(uint64_t);
    }
    return offset == contents->end ? visited : -1;
}

/*
 * A restart empties the buffer, but for another thread only once that thread runs again. So it is
 * the header that tells: a buffer seen full has been emptied once it holds less, or has refilled.
 */
static bool was_emptied(const struct pfmx_perfmon2_buffer *buffer, const struct contents *contents)
{
    uint64_t fillings = contents->overflows - buffer->seen.overflows;

    return contents->end < buffer->seen.end || fillings > (buffer->seen.full ? 0 : 1);
}

ssize_t pfmx_perfmon2_walk(struct pfmx_perfmon2_buffer *buffer, pfmx_perfmon2_visitor *visit,
                           void *data)
{
    struct contents contents;
    uint64_t first;

    if (!buffer || !visit)
        return fail(EFAULT);
    if (USES_RESERVED(*buffer) || !buffer->base || !holds_header(buffer->format, buffer->size))
        return fail(EINVAL);
    if (!read_header(buffer, &contents) || contents.start % _Alignof(uint64_t) ||
        contents.start > contents.end || contents.end > buffer->size ||
        scan(buffer, &contents, 0, NULL, NULL) < 0)
        return fail(EBADMSG);
    first = buffer->seen.end;
    if (was_emptied(buffer, &contents)) {
        first = 0;
        buffer->seen.full = false;
    }
    buffer->seen.full |= contents.overflows != buffer->seen.overflows;
    buffer->seen.overflows = contents.overflows;
    buffer->seen.end = contents.end;
    return scan(buffer, &contents, first, visit, data);
}
