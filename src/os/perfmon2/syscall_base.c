/* Early patches took their release's first free system call numbers and did not publish them. */
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/bits.h"
#include "os/perfmon2/kernel.h"

struct patch {
    unsigned first_release, last_release; /* N of Linux 2.6.N */
    unsigned first_version, last_version; /* in hundredths, since 2.82 revises 2.8 */
    unsigned x86_64, x86_32, ia64;
};

static const struct patch patches[] = {
    { 17, 17, 220, 220, 279, 317, 1303 }, { 18, 18, 220, 220, 280, 318, 1303 },
    { 19, 19, 230, 230, 280, 320, 1303 }, { 22, 22, 250, 260, 284, 324, 1310 },
    { 23, 24, 270, 280, 286, 325, 1310 }, { 25, 26, 280, 281, 288, 327, 1313 },
    { 27, 29, 282, 300, 295, 333, 1319 },
};

static bool is_release(const char *release, const struct patch *patch)
{
    for (unsigned n = patch->first_release; n <= patch->last_release; n++) {
        char prefix[16];
        size_t length = (size_t)snprintf(prefix, sizeof prefix, "2.6.%u", n);

        if (strncmp(release, prefix, length) == 0 &&
            (release[length] < '0' || release[length] > '9'))
            return true;
    }
    return false;
}

/* The machine names the family; the numbers follow this program's word size, not the kernel's. */
static unsigned base_on(const char *machine, const struct patch *patch)
{
    if (strcmp(machine, "ia64") == 0)
        return sizeof(long) == 8 ? patch->ia64 : 0;
    if (strcmp(machine, "x86_64") == 0 || (machine[0] == 'i' && strstr(machine, "86")))
        return sizeof(long) == 8 ? patch->x86_64 : patch->x86_32;
    return 0;
}

unsigned pfmx_pm2_known_base(unsigned major, unsigned minor)
{
    unsigned version = major * 100 + (minor < 10 ? minor * 10 : minor);
    struct utsname system;

    /* Red Hat added system calls to its releases, so whoever patched one chose other numbers. */
    if (uname(&system) || strstr(system.release, ".el"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(patches); i++) {
        const struct patch *patch = &patches[i];

        if (is_release(system.release, patch) && version >= patch->first_version &&
            version <= patch->last_version)
            return base_on(system.machine, patch);
    }
    return 0;
}
