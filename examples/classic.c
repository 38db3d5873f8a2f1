/* Prints the register values for the events on the command line, through the libpfm 3.10 API. */
#include <perfmon/pfmlib.h>

#include <stdlib.h>

static void check(int status, const char *what)
{
    if (status != PFMLIB_SUCCESS) {
        fprintf(stderr, "%s: %s\n", what, pfm_strerror(status));
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    static pfmlib_input_param_t input = { .pfp_dfl_plm = PFM_PLM3 };
    static pfmlib_output_param_t output;

    check(pfm_initialize(), "this processor");
    check(argc - 1 > PFMLIB_MAX_PMCS ? PFMLIB_ERR_TOOMANY : PFMLIB_SUCCESS, "arguments");
    for (int i = 1; i < argc; i++)
        check(pfm_find_full_event(argv[i], &input.pfp_events[input.pfp_event_count++]), argv[i]);
    if (argc < 2)
        check(pfm_get_cycle_event(&input.pfp_events[input.pfp_event_count++]), "cycles");
    check(pfm_dispatch_events(&input, NULL, &output, NULL), "dispatch");

    for (unsigned i = 0; i < output.pfp_pmc_count; i++)
        printf("write 0x%llx to PMC%u\n", output.pfp_pmcs[i].reg_value, output.pfp_pmcs[i].reg_num);
    for (unsigned i = 0; i < input.pfp_event_count; i++)
        printf("read event %u from PMD%u\n", i, output.pfp_pmds[i].reg_num);
    return EXIT_SUCCESS;
}
