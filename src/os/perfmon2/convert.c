#include "os/perfmon2/convert.h"

#include <string.h>

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void pfmx_pm2_copy_value(const void *from, void *to)
{
    size_t offset = offsetof(pfarg_pmr_t, reg_value);

    memcpy((char *)to + offset, (const char *)from + offset, sizeof(uint64_t));
}

int pfmx_pm2_convert(const struct request *request, const struct conversion *conversion,
                     int (*send)(const struct request *piece))
{
    _Alignas(uint64_t) unsigned char wire[4096];
    size_t item_size = conversion->item_size;
    size_t wire_size = conversion->wire_size;
    unsigned char *items = request->arg;
    struct request piece = *request;
    size_t done = 0;

    piece.arg = wire;
    /* An empty vector is sent too, for the kernel to check the descriptor. */
    do {
        piece.count = smaller(request->count - done, sizeof wire / wire_size);
        memset(wire, 0, piece.count * wire_size);
        for (size_t i = 0; i < piece.count; i++) {
            const void *item = items + (done + i) * item_size;

            if (conversion->pack)
                conversion->pack(item, wire + i * wire_size);
            else
                memcpy(wire + i * wire_size, item, smaller(item_size, wire_size));
        }
        if (send(&piece))
            return -1;
        for (size_t i = 0; conversion->unpack && i < piece.count; i++)
            conversion->unpack(wire + i * wire_size, items + (done + i) * item_size);
        done += piece.count;
    } while (done < request->count);
    return 0;
}
