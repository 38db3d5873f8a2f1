/* Built with and without its call to pfmx, to see what the library adds to a static program. */
#include <perfmon/pfmx.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    static struct pfmx_config config;
    static struct pfmx_error error;

#ifndef WITHOUT_PFMX
    pfmx_encode(pfmx_pmu_find("spr"), argv[argc - 1], NULL, &config, &error);
#endif
    printf("%s %u %s\n", argv[argc - 1], config.pmc_count, error.message);
    return 0;
}
