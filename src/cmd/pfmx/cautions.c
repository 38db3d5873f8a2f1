#include "cautions.h"

#include "../text.h"

void cautions_gather(struct cautions *cautions, const struct pfmx_config *config)
{
    cautions->needs_pebs_buffer |= config->needs_pebs_buffer;
    cautions->needs_svm |= config->needs_svm;
    cautions->sibling_idle |= config->sibling_idle;
}

void cautions_print(const struct cautions *cautions)
{
    if (cautions->needs_pebs_buffer)
        puts("\nThese events need a PEBS buffer: set it up before you start the counters.");
    if (cautions->needs_svm)
        puts("\nSVM is needed: a guest-only or host-only event counts nothing while it is off.");
    if (!cautions->sibling_idle)
        return;
    fputs("\nCounts leak to the sibling thread, which must leave these counters off: ", stdout);
    put_set(stdout, cautions->sibling_idle);
    fputs(".\n", stdout);
}
