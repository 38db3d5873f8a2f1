/* Sending a vector in another layout than the caller's. */
#ifndef PFMX_PERFMON2_CONVERT_H
#define PFMX_PERFMON2_CONVERT_H

#include "os/perfmon2/kernel.h"

struct conversion {
    size_t item_size;
    size_t wire_size;
    /* Fills a zeroed element. NULL copies the bytes that both layouts have room for. */
    void (*pack)(const void *item, void *wire);
    /* NULL if the call has no results. */
    void (*unpack)(const void *wire, void *item);
};

/* An `unpack` for any register type of v2.2 and later, since each starts as a pfarg_pmr_t does. */
void pfmx_pm2_copy_value(const void *from, void *to);

/*
 * Pass request's vector to send in converted pieces. A piece is at most a page, the kernel's
 * default limit, and lives on the stack so that signal handlers may come here.
 */
int pfmx_pm2_convert(const struct request *request, const struct conversion *conversion,
                     int (*send)(const struct request *piece));

#endif
