#include "os/perfmon2/formats.h"

#include <stdio.h>
#include <string.h>

#include <perfmon/perfmon_default_smpl.h>
#include <perfmon/perfmon_dfl_smpl.h>
#include <perfmon/perfmon_pebs_smpl.h>

#include "base/bits.h"
#include "os/perfmon2/system.h"

static const pfm_uuid_t default_v20 = PFM_DEFAULT_SMPL_UUID;

/* No UUID here has a zero byte, so a name can be compared with one as a string. */
static const struct format formats[] = {
    {
        .name = PFM_DFL_SMPL_NAME,
        .uuid_v22 = "\xd1\x39\xb2\x9e\x62\xe8\x40\xe4\xb4\x02\x73\x07\x87\x92\xe9\x37",
        .uuid_v20 = (const char *)default_v20,
    },
    {
        .name = "pebs64_p4",
        .early_name = "pebs64",
        .uuid_v22 = "\x36\xbe\x97\x94\x1f\xbf\x41\xdf\xb4\x63\x10\x62\xeb\x72\x9b\xad",
    },
    {
        .name = "pebs32_p4",
        .early_name = "pebs32",
        .uuid_v22 = "\x0d\x85\x91\xe7\x49\x3f\x49\xae\x8c\xfc\xe8\xb9\x33\xe4\xeb\x8b",
    },
    { .name = PFM_PEBS_CORE_SMPL_NAME, .module = "perfmon_pebs_core_smpl" },
    { .name = PFM_PEBS_SMPL_NAME, .module = "perfmon_pebs_smpl" },
};

/* A caller's UUID has no terminator. Every name is shorter than one. */
static bool matches(const char *name, const char *known)
{
    return known && strncmp(name, known, UUID_SIZE) == 0;
}

const struct format *pfmx_pm2_find_format(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(formats); i++) {
        const struct format *format = &formats[i];

        if (matches(name, format->name) || matches(name, format->early_name) ||
            matches(name, format->uuid_v22) || matches(name, format->uuid_v20))
            return format;
    }
    return NULL;
}

const char *pfmx_pm2_format_name(const char *name)
{
    const struct format *format = pfmx_pm2_find_format(name);

    if (!format)
        return name;
    if (format->early_name && pfmx_pm2_format_is_loaded(format->early_name))
        return format->early_name;
    /* Where sysfs shows neither name, the caller may know better. */
    if (matches(name, format->early_name) && !pfmx_pm2_format_is_loaded(format->name))
        return name;
    return format->name;
}

int pfmx_pm2_format_uuid(const char *name, enum generation generation, uint8_t uuid[UUID_SIZE])
{
    const struct format *format = pfmx_pm2_find_format(name);

    if (!name || !*name)
        return 0;
    /* Callers of libpfm 3.10 pass a UUID as the name, possibly that of a format of their own. */
    if (format)
        name = generation == V2_0 ? format->uuid_v20 : format->uuid_v22;
    if (!name || memchr(name, '\0', UUID_SIZE))
        return fail(EINVAL);
    memcpy(uuid, name, UUID_SIZE);
    return 0;
}

bool pfmx_pm2_format_is_loaded(const char *name)
{
    char path[128];

    return (size_t)snprintf(path, sizeof path, SYSFS "formats/%s", name) < sizeof path &&
           pfmx_pm2_exists(path);
}
