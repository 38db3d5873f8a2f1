/* Print the registers that count some events: encode skl cycles,L2_RQSTS.MISS */
#include <perfmon/pfmx.h>

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: encode PMU EVENT,...\n");
        return 2;
    }

    const struct pfmx_pmu *pmu = pfmx_pmu_find(argv[1]);
    struct pfmx_config config;
    struct pfmx_error error;

    if (!pmu) {
        fprintf(stderr, "there is no PMU %s\n", argv[1]);
        return 1;
    }
    if (pfmx_encode(pmu, argv[2], NULL, &config, &error) != PFMX_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (unsigned i = 0; i < config.pmc_count; i++)
        printf("write 0x%" PRIx64 " to %s\n", config.pmcs[i].value, config.pmcs[i].name);
    for (unsigned i = 0; i < config.enable_count; i++)
        printf("set 0x%" PRIx64 " in %s\n", config.enables[i].value, config.enables[i].name);
    for (unsigned i = 0; i < config.event_count; i++)
        printf("read event %u from %s\n", i, config.pmds[i].name);
    return 0;
}
