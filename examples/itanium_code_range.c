/* Count the instructions that an Itanium 2 retires within one function. */
#include <perfmon/pfmx.h>

#include <inttypes.h>
#include <stdio.h>

static void print_registers(const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        printf("%-5s = 0x%" PRIx64 "\n", registers[i].name, registers[i].value);
}

int main(void)
{
    const struct pfmx_options options = {
        .use = PFMX_USE_CODE_RANGES,
        .code.count = 1,
        .code.ranges[0] = { .start = 0x4000000000001010, .end = 0x4000000000001f10 },
    };
    struct pfmx_config config;
    struct pfmx_error error;

    if (pfmx_encode(pfmx_pmu_find("itanium2"), "IA64_INST_RETIRED", &options, &config, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    print_registers(config.pmcs, config.pmc_count);
    print_registers(config.code.registers, config.code.register_count);

    /* The debug registers may cover more than was asked for. */
    printf("the cover starts %" PRIu64 " bytes early and ends %" PRIu64 " bytes late\n",
           config.code.early[0], config.code.late[0]);
    return 0;
}
