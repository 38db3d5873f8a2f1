#include "os/perfmon2/offer.h"

#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "os/perfmon2/explain.h"
#include "os/perfmon2/system.h"

#define NO_ADDRESS UINT64_MAX

enum {
    CORE_REGISTERS = 6
};

/* Core 2 was renumbered twice before v2.7. These are its MSRs by number, for lack of addr files. */
static const struct {
    unsigned minor;
    uint32_t pmcs[CORE_REGISTERS];
    uint32_t pmds[CORE_REGISTERS];
} early_core[] = {
    { 3, { 0x38f, 0x3f1, 0x38d, 0, 0x186, 0x187 }, { 0x309, 0x30a, 0x30b, 0, 0xc1, 0xc2 } },
    { 6, { 0x186, 0x187, 0x38d, 0x3f1 }, { 0xc1, 0xc2, 0x309, 0x30a, 0x30b } },
};

static void read_addresses(const char *kind, struct bank *bank)
{
    for (unsigned number = 0; number < HARDWARE_REGISTERS; number++) {
        char path[64];

        bank->addresses[number] = NO_ADDRESS;
        if (!has_bit(bank->available, number))
            continue;
        snprintf(path, sizeof path, SYSFS "pmu_desc/%s%u/addr", kind, number);
        if (pfmx_pm2_read_number(path, &bank->addresses[number]) == 0)
            bank->has_addresses = true;
    }
}

static void assume_addresses(const uint32_t *addresses, struct bank *bank)
{
    bank->has_addresses = true;
    for (unsigned number = 0; number < CORE_REGISTERS; number++) {
        if (addresses[number] && has_bit(bank->available, number))
            bank->addresses[number] = addresses[number];
    }
}

static bool is_early_core(const struct pfmx_perfmon2_info *info)
{
    char model[64];

    return info->version_major == 2 && info->version_minor >= 3 && info->version_minor <= 6 &&
           (pfmx_read_file_start(SYSFS "pmu_desc/model", model, sizeof model) ||
            pfmx_read_file_start(SYSFS "pmu_model", model, sizeof model)) &&
           strcmp(model, "Intel Core") == 0;
}

static int assume_early_core(const struct pfmx_perfmon2_info *info, struct offer *offer,
                             struct pfmx_perfmon2_reason *reason)
{
    for (size_t i = 0; i < COUNT_OF(early_core); i++) {
        if (early_core[i].minor == info->version_minor) {
            assume_addresses(early_core[i].pmcs, &offer->pmcs);
            assume_addresses(early_core[i].pmds, &offer->pmds);
            return 0;
        }
    }
    return REFUSE(ENOTSUP, reason,
                  "How perfmon 2.%u numbers the registers of Core 2 is not known, and %spmu_desc "
                  "gives no addresses.",
                  info->version_minor, SYSFS);
}

int pfmx_pm2_read_offer(int fd, const struct pfmx_perfmon2_info *info, struct offer *offer,
                        struct pfmx_perfmon2_reason *reason)
{
    pfarg_setinfo_t set = { .set_id = 0 };

    memset(offer, 0, sizeof *offer);
    /* v2.0 has no query, and shares the PMU with nothing. */
    if (info->transport == PFMX_PERFMON2_PERFMONCTL) {
        memset(offer->pmcs.available, 0xff, sizeof offer->pmcs.available);
        memset(offer->pmds.available, 0xff, sizeof offer->pmds.available);
        return 0;
    }
    if (pfm_getinfo_evtsets(fd, &set, 1))
        return REFUSE(errno, reason, "The kernel does not tell which registers are free: %s.",
                      strerror(errno));
    memcpy(offer->pmcs.available, set.set_avail_pmcs, sizeof offer->pmcs.available);
    memcpy(offer->pmds.available, set.set_avail_pmds, sizeof offer->pmds.available);
    read_addresses("pmc", &offer->pmcs);
    read_addresses("pmd", &offer->pmds);
    if (!offer->pmcs.has_addresses && is_early_core(info))
        return assume_early_core(info, offer, reason);
    return 0;
}

int pfmx_pm2_kernel_number(const struct bank *bank, const struct pfmx_register *reg)
{
    if (reg->number < HARDWARE_REGISTERS && has_bit(bank->available, reg->number) &&
        (!bank->has_addresses || bank->addresses[reg->number] == reg->address))
        return (int)reg->number;
    for (int number = 0; bank->has_addresses && number < HARDWARE_REGISTERS; number++) {
        if (bank->addresses[number] == reg->address)
            return number;
    }
    return -1;
}
