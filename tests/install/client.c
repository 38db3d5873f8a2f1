/* A client of both APIs, in the common part of C and C++. */
#include <perfmon/pfmlib.h>
#include <perfmon/pfmx.h>

int main(void)
{
    static struct pfmx_config config;
    static pfmlib_input_param_t input;
    static pfmlib_output_param_t output;

    input.pfp_event_count = 1;
    input.pfp_dfl_plm = PFM_PLM3;
    if (pfmx_encode(pfmx_pmu_find("skl"), "L2_RQSTS:MISS:u", NULL, &config, NULL) ||
        pfm_force_pmu(PFMLIB_CORE_PMU) || pfm_find_full_event("MUL", input.pfp_events) ||
        pfm_dispatch_events(&input, NULL, &output, NULL))
        return 1;
    printf("%s %#" PRIx64 " %#llx\n", pfmx_version(), config.pmcs[0].value,
           output.pfp_pmcs[0].reg_value);
    return 0;
}
