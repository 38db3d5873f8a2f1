/* The register writer for Arm's PMUv3, in 64-bit state. */
#include "pmu.h"

#include <string.h>

#define CYCLE_COUNTER 31
#define ALL_COUNTERS  UINT32_MAX

#define WRITE(name, value)                                                                         \
    __asm__ volatile("msr " name ", %0; isb" : : "r"((uint64_t)(value)) : "memory")
#define READ(name, value) __asm__ volatile("mrs %0, " name : "=r"(value))

static bool is_named(const struct pfmx_register *reg, const char *name)
{
    return strlen(reg->name) == strlen(name) && memcmp(reg->name, name, strlen(name)) == 0;
}

/* An instruction must name its system register, so a global one is found by its name. */
static void set_bits(const struct pfmx_register *reg)
{
    uint64_t control;

    if (is_named(reg, "PMCNTENSET_EL0")) {
        WRITE("PMCNTENSET_EL0", reg->value);
    } else if (is_named(reg, "PMINTENSET_EL1")) {
        WRITE("PMINTENSET_EL1", reg->value);
    } else if (is_named(reg, "PMCR_EL0")) {
        READ("PMCR_EL0", control);
        WRITE("PMCR_EL0", control | reg->value);
    } else {
        __builtin_trap();
    }
}

/* A counter and its select are found by number, through PMSELR_EL0. */
static void write_select(const struct pfmx_register *pmc)
{
    WRITE("PMSELR_EL0", pmc->number);
    WRITE("PMXEVTYPER_EL0", pmc->value);
}

static void preload(const struct pfmx_register *pmd)
{
    if (pmd->number == CYCLE_COUNTER) {
        WRITE("PMCCNTR_EL0", pmd->value);
    } else {
        WRITE("PMSELR_EL0", pmd->number);
        WRITE("PMXEVCNTR_EL0", pmd->value);
    }
}

uint64_t pmu_read(const struct pfmx_register *pmd)
{
    uint64_t count;

    if (pmd->number == CYCLE_COUNTER) {
        READ("PMCCNTR_EL0", count);
    } else {
        WRITE("PMSELR_EL0", pmd->number);
        READ("PMXEVCNTR_EL0", count);
    }
    return count;
}

static void enable(const struct pfmx_config *config)
{
    for (unsigned i = 0; i < config->enable_count; i++)
        set_bits(&config->enables[i]);
}

void pmu_stop(void)
{
    WRITE("PMCNTENCLR_EL0", ALL_COUNTERS);
    WRITE("PMINTENCLR_EL1", ALL_COUNTERS);
}

void pmu_start(const struct pfmx_config *config)
{
    pmu_stop();
    for (unsigned i = 0; i < config->pmd_count; i++)
        preload(&config->pmds[i]);
    /* With a period, overflows[0] is the status register, and overflows[1] clears it. */
    if (config->overflow_count > 0)
        WRITE("PMOVSCLR_EL0", config->overflows[1].value);
    for (unsigned i = 0; i < config->pmc_count; i++)
        write_select(&config->pmcs[i]);
    enable(config);
}

uint64_t pmu_restart(const struct pfmx_config *config)
{
    uint64_t overflowed;

    pmu_stop();
    READ("PMOVSSET_EL0", overflowed);
    overflowed &= config->overflows[0].value;
    for (unsigned i = 0; i < config->pmd_count; i++)
        if (config->pmds[i].preloaded && overflowed >> config->pmds[i].overflow_bit & 1)
            preload(&config->pmds[i]);
    WRITE("PMOVSCLR_EL0", overflowed);
    enable(config);
    return overflowed;
}
