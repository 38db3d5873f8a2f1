/* A program for libpfm 3.10, which calls the four functions whose names libpfm4 has too. */
#include <perfmon/pfmlib.h>

int pfm3_client(void);

int pfm3_client(void)
{
    static pfmlib_input_param_t input = { .pfp_event_count = 1, .pfp_dfl_plm = PFM_PLM3 };
    static pfmlib_output_param_t output;
    unsigned version = 0;

    if (pfm_initialize() || pfm_get_version(&version) ||
        pfm_find_event("MUL", &input.pfp_events[0].event) ||
        pfm_dispatch_events(&input, NULL, &output, NULL))
        return 1;
    printf("%u.%u %#llx %s\n", PFMLIB_MAJ_VERSION(version), PFMLIB_MIN_VERSION(version),
           output.pfp_pmcs[0].reg_value, pfm_strerror(PFMLIB_ERR_NOTFOUND));
    return 0;
}
