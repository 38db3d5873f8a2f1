/* The register writer for RISC-V and POWER. It starts from a machine whose counters are stopped. */
#include "../../examples/bare_metal/pmu.h"

uint64_t read_register(uint64_t address);
void write_register(uint64_t address, uint64_t value);

void pmu_start(const struct pfmx_config *config)
{
    /* QEMU's RISC-V counts from the write of a counter, by the event that it has then. */
    for (unsigned i = 0; i < config->pmc_count; i++)
        write_register(config->pmcs[i].address, config->pmcs[i].value);
    for (unsigned i = 0; i < config->pmd_count; i++)
        write_register(config->pmds[i].address, config->pmds[i].value);
    for (unsigned i = 0; i < config->enable_count; i++) {
        const struct pfmx_register *reg = &config->enables[i];
        uint64_t old = read_register(reg->address);

        write_register(reg->address, reg->clears ? old & ~reg->value : old | reg->value);
    }
}

uint64_t pmu_read(const struct pfmx_register *pmd)
{
    return read_register(pmd->address);
}
