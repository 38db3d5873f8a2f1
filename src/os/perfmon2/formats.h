/* The sampling formats, and what each kernel generation calls them. */
#ifndef PFMX_PERFMON2_FORMATS_H
#define PFMX_PERFMON2_FORMATS_H

#include "os/perfmon2/kernel.h"

enum {
    UUID_SIZE = 16
};

/* A member is NULL where the format has no such name. A UUID is a string of UUID_SIZE bytes. */
struct format {
    const char *name;
    const char *early_name; /* v2.3 to v2.6 */
    const char *uuid_v22;
    const char *uuid_v20;
    const char *module;
};

/* Find a format by any of its names or UUIDs. */
const struct format *pfmx_pm2_find_format(const char *name);

/* The name under which this kernel, of v2.3 or later, has that format. */
const char *pfmx_pm2_format_name(const char *name);

/* Write the UUID for v2.0 or v2.2; leave it alone for no format. EINVAL if there is none. */
int pfmx_pm2_format_uuid(const char *name, enum generation generation, uint8_t uuid[UUID_SIZE]);

bool pfmx_pm2_format_is_loaded(const char *name);

#endif
