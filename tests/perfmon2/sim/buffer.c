/* The sampling formats, in their 64-bit layouts. */
#include <stdlib.h>
#include <unistd.h>

#include "state.h"

#define KERNEL_ADDRESS UINT64_C(0xffff880012340100)

enum {
    LOCKED_MEMORY_LIMIT = 1 << 20
};

pid_t process_of(pid_t thread)
{
    return thread == sim.other_thread ? SIM_OTHER_PROCESS : getpid();
}

static void write_header(const struct buffer *buffer)
{
    unsigned char *header = buffer->bytes;
    bool v20 = sim.version == 200;

    if (buffer->format == DEFAULT) {
        put(header, 0, 8, buffer->count);
        put(header, 8, 8, buffer->next);
        put(header, v20 ? 24 : 16, 8, buffer->overflows);
        put(header, v20 ? 32 : 24, 8, buffer->size);
        if (!v20)
            put(header, 32, 8, buffer->min_space);
        put(header, 40, 4, v20 ? 0x20000 : 0x10000);
        return;
    }
    put(header, 0, 8, buffer->overflows);
    if (buffer->format == PEBS_UNIFIED) {
        put(header, 8, 8, buffer->count);
        put(header, 16, 8, buffer->size);
        put(header, 36, 4, buffer->entry_size);
        return;
    }
    put(header, 8, 8, buffer->size);
    put(header, 16, 8, buffer->start - 144);
    put(header, 72 + 32, 8, KERNEL_ADDRESS);
    put(header, 72 + 40, 8, KERNEL_ADDRESS + buffer->next - buffer->start);
}

void empty_buffer(struct buffer *buffer)
{
    buffer->count = 0;
    buffer->next = buffer->start;
    if (buffer->format != NO_FORMAT)
        write_header(buffer);
}

static enum format loaded_format(const char *name)
{
    for (size_t i = 0; i < COUNT(sim.kernel.formats) && sim.kernel.formats[i]; i++) {
        if (strcmp(name, sim.kernel.formats[i]) != 0)
            continue;
        if (strcmp(name, "default") == 0)
            return DEFAULT;
        if (strcmp(name, "pebs") == 0)
            return PEBS_UNIFIED;
        return strcmp(name, "pebs_core") == 0 ? PEBS_CORE : PEBS_P4;
    }
    return NO_FORMAT;
}

static bool read_argument(struct buffer *buffer, const void *arg, size_t arg_size)
{
    if (buffer->format == DEFAULT && arg_size == (sim.version == 200 ? 32 : 64)) {
        buffer->size = get(arg, 0, 8);
        buffer->start = 128;
        buffer->min_space =
            sim.version == 200 ? 552 : 40 + 8 * (uint64_t)__builtin_popcountll(available_pmds());
        return buffer->size >= 128 + buffer->min_space;
    }
    buffer->entry_size = 144;
    if (buffer->format == PEBS_UNIFIED && arg_size == 256) {
        buffer->size = get(arg, 0, 8);
        buffer->counter_reset = get(arg, 8, 8);
        buffer->start = 128;
        buffer->threshold = (buffer->size - 128) / 144;
        return buffer->size >= 128 + 144;
    }
    if ((buffer->format == PEBS_CORE || buffer->format == PEBS_P4) && arg_size == 72) {
        buffer->counter_reset = get(arg, 0, 8);
        buffer->size = get(arg, 8, 8) + 256;
        buffer->threshold = get(arg, 16, 8);
        buffer->start = 256;
        return buffer->size >= 544 + 256 && 256 + buffer->threshold * 144 <= buffer->size;
    }
    return false;
}

int create_buffer(struct buffer *buffer, const char *format, const void *arg, size_t arg_size)
{
    buffer->format = loaded_format(format);
    if (!read_argument(buffer, arg, arg_size))
        return -EINVAL;
    buffer->bytes = buffer->size <= LOCKED_MEMORY_LIMIT ? calloc(1, buffer->size) : NULL;
    if (!buffer->bytes)
        return -ENOMEM;
    buffer->mapped = sim.version == 200;
    empty_buffer(buffer);
    return 0;
}

static size_t write_default_entry(const struct context *context, const struct reg *pmd,
                                  pid_t thread, uint64_t ip, unsigned char *entry)
{
    size_t size = 40;

    memset(entry, 0, size);
    put(entry, 0, 4, (uint64_t)thread);
    if (sim.version == 200)
        entry[7] = (unsigned char)pmd->number;
    else
        put(entry, 4, 2, pmd->number);
    put(entry, 8, 8, pmd->last_reset);
    put(entry, 16, 8, ip);
    put(entry, 24, 8, context->clock);
    put(entry, 32, 2, (uint64_t)current_cpu());
    put(entry, 34, 2, context->active->id);
    put(entry, 36, 4, (uint64_t)process_of(thread));
    for (size_t i = 0; i < REGISTERS; i++) {
        if (pmd->sample_pmds & BIT(i)) {
            put(entry, size, 8, context->active->pmds[i].value);
            size += 8;
        }
    }
    return size;
}

/* True if the buffer is now full. */
bool store_sample(struct context *context, const struct reg *pmd, pid_t thread, uint64_t ip)
{
    struct buffer *buffer = &context->buffer;
    unsigned char *entry = buffer->bytes + buffer->next;
    bool full;

    buffer->count++;
    if (buffer->format == DEFAULT) {
        buffer->next += write_default_entry(context, pmd, thread, ip, entry);
        full = buffer->size - buffer->next < buffer->min_space;
    } else {
        put(entry, 8, 8, ip);
        buffer->next += buffer->entry_size;
        full = buffer->count >= buffer->threshold;
    }
    buffer->overflows += full;
    write_header(buffer);
    return full;
}
