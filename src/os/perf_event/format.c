#include "os/perf_event/format.h"

#include "core/resolve.h"
#include "host/file.h"
#include "host/host.h"
#include "host/message.h"
#include "os/perf_event/machine.h"

#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* The terms that some kernels lack. A source's `formats` has the bits of each, in this order. */
static const struct term {
    enum modifier modifier;
    const char *field, *file, *other_file;
} terms[] = {
    { MOD_UMASK, "config", "umask", NULL },
    { MOD_EQUAL, "config", "eq", NULL },
    { MOD_IN_TX, "config", "in_tx", NULL },
    { MOD_IN_TX_CP, "config", "in_tx_cp", NULL },
    { MOD_OFFCORE_RSP, "config1", "offcore_rsp", "offmodule_rsp" },
    { MOD_LATENCY, "config1", "ldlat", NULL },
    { MOD_FRONTEND, "config1", "frontend", NULL },
    { MOD_SNOOP_RSP, "config1", "snoop_rsp", NULL },
    { MOD_LONG, "config1", "long", NULL },
    { MOD_RDPMC, "config1", "rdpmc", NULL },
    { MOD_THRESHOLD_VALUE, "config1", "threshold", NULL },
    { MOD_THRESHOLD_COMPARE, "config1", "threshold_compare", NULL },
    { MOD_THRESHOLD_COUNT, "config1", "threshold_count", NULL },
};

_Static_assert(COUNT_OF(terms) <= COUNT_OF((struct pfmx_perf_event_source){ 0 }.formats),
               "a source has room for every term");

#define PATH_SIZE (sizeof DEVICES + 128)

uint64_t pfmx_pe_read_format(const char *folder, const char *file, const char *field)
{
    char path[PATH_SIZE], text[256];
    uint64_t bits = 0;

    snprintf(path, sizeof path, DEVICES "/%s/format/%s", folder, file);
    if (!pfmx_read_text_file(path, text, sizeof text))
        return 0;

    const char *start = text + strspn(text, BLANKS);

    if (strncmp(start, field, strlen(field)) == 0 && start[strlen(field)] == ':')
        pfmx_add_ranges(start + strlen(field) + 1, &bits, 1);
    return bits;
}

void pfmx_pe_read_formats(struct pfmx_perf_event_source *source)
{
    const struct pfmx_pmu *pmu = source->match.pmu;
    char path[PATH_SIZE];
    int most;

    for (size_t i = 0; pmu && i < COUNT_OF(terms); i++) {
        source->formats[i] = pfmx_pe_read_format(source->name, terms[i].file, terms[i].field);
        if (!source->formats[i] && terms[i].other_file)
            source->formats[i] =
                pfmx_pe_read_format(source->name, terms[i].other_file, terms[i].field);
    }
    snprintf(path, sizeof path, DEVICES "/%s/caps/threshold_max", source->name);
    if (pfmx_pe_read_integer(path, &most) && most > 0)
        source->threshold_max = (uint32_t)most;
}

/* The event's bits that belong to the term. `route` is that of its extra MSR, or NULL. */
static uint64_t bits_of_term(const struct pfmx_pmu *pmu, const struct pfmx_perf *perf,
                             const struct numbered_route *route, enum modifier modifier)
{
    if (modifier == MOD_UMASK)
        return perf->config & pmu->umask_bits & ~(uint64_t)FIRST_UMASK;
    if (route && route->term == modifier)
        return perf->config1;
    return (perf->config & modifier_bits(pmu, modifier)) |
           (perf->config1 & setting_of(pmu, modifier)->config1_bits);
}

static enum pfmx_status refuse_term(const struct pfmx_perf_event_source *source, size_t index,
                                    uint64_t dropped, struct pfmx_error *error)
{
    if (!*source->cpus) {
        pfmx_set_error(error, PFMX_E_UNSUPPORTED, "only sysfs can tell whether this kernel has %s",
                       terms[index].file);
        pfmx_add_remedy(error, "Mount sysfs on /sys");
        return PFMX_E_UNSUPPORTED;
    }
    pfmx_set_error(error, PFMX_E_UNSUPPORTED,
                   "this kernel would drop bits %#llx of %s: " DEVICES "/%s/format/%s %s",
                   (unsigned long long)dropped, terms[index].field, source->name, terms[index].file,
                   source->formats[index] ? "lacks them" : "is missing or unreadable");
    pfmx_add_remedy(error, "The kernel may be older than the processor, or a hypervisor may "
                           "withhold the feature");
    return PFMX_E_UNSUPPORTED;
}

enum pfmx_status pfmx_pe_check_formats(const struct pfmx_perf_event_source *source,
                                       const struct pfmx_perf *perf, struct pfmx_error *error)
{
    const struct pfmx_pmu *pmu = source->match.pmu;

    if (perf->config <= UINT32_MAX && !perf->config1)
        return PFMX_OK;

    const struct numbered_route *route = pfmx_find_numbered(pmu, perf->config);
    uint64_t threshold = extract(perf->config1, setting_of(pmu, MOD_THRESHOLD_VALUE)->config1_bits);

    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        uint64_t dropped = bits_of_term(pmu, perf, route, terms[i].modifier) & ~source->formats[i];

        if (dropped)
            return refuse_term(source, i, dropped, error);
    }
    if (threshold > source->threshold_max)
        return pfmx_set_error(error, source->threshold_max ? PFMX_E_RANGE : PFMX_E_UNSUPPORTED,
                              "this core takes no threshold above %u, as " DEVICES
                              "/%s/caps/threshold_max says",
                              (unsigned)source->threshold_max, source->name);
    return PFMX_OK;
}
