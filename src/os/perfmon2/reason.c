#include "reason.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "kernel.h"

/* Text that does not fit ends in an ellipsis, so that the cut shows. */
__attribute__((format(printf, 3, 0))) static void
write_at(struct pfmx_perfmon2_reason *reason, size_t offset, const char *format, va_list args)
{
    static const char ellipsis[] = "...";
    size_t room = sizeof reason->text - offset;
    int error = errno;

    if ((size_t)vsnprintf(reason->text + offset, room, format, args) >= room)
        memcpy(reason->text + sizeof reason->text - sizeof ellipsis, ellipsis, sizeof ellipsis);
    errno = error;
}

void pfmx_pm2_say(struct pfmx_perfmon2_reason *reason, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (reason)
        write_at(reason, 0, format, args);
    va_end(args);
}

void pfmx_pm2_add(struct pfmx_perfmon2_reason *reason, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (reason)
        write_at(reason, strlen(reason->text), format, args);
    va_end(args);
}

void pfmx_pm2_add_pmcs(struct pfmx_perfmon2_reason *reason, const uint64_t *pmcs)
{
    const char *separator = "";

    for (unsigned pmc = 0; pmc < PFM_MAX_PMCS; pmc++) {
        unsigned first = pmc;

        if (!has_bit(pmcs, pmc))
            continue;
        while (pmc + 1 < PFM_MAX_PMCS && has_bit(pmcs, pmc + 1))
            pmc++;
        pfmx_pm2_add(reason, "%sPMC%u", separator, first);
        if (pmc > first)
            pfmx_pm2_add(reason, "-%u", pmc);
        separator = ", ";
    }
    if (!*separator)
        pfmx_pm2_add(reason, "no PMC");
}
