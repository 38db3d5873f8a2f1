/* A program written for libpfm4, in C or C++: prints what to ask of perf_event for an event. */
#include <perfmon/pfmlib_perf_event.h>

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    struct perf_event_attr attr;
    char *full_name = NULL;

    if (argc != 2) {
        fprintf(stderr, "usage: %s EVENT\n", argv[0]);
        return 2;
    }
    memset(&attr, 0, sizeof attr);
    attr.size = sizeof attr;

    pfm_err_t status = pfm_initialize();

    if (status == PFM_SUCCESS)
        status = pfm_get_perf_event_encoding(argv[1], PFM_PLM3, &attr, &full_name, NULL);
    if (status != PFM_SUCCESS) {
        fprintf(stderr, "%s: %s\n", argv[1], pfm_strerror(status));
        return 1;
    }
    printf("%s\ntype=%u config=%#" PRIx64 "\n", full_name, attr.type, (uint64_t)attr.config);
    free(full_name);
    return 0;
}
