/* What must hold outside a set's registers for its counts to be right. */
#ifndef CMD_PFMX_CAUTIONS_H
#define CMD_PFMX_CAUTIONS_H

#include <perfmon/pfmx.h>

struct cautions {
    bool needs_pebs_buffer, needs_svm;
    uint32_t sibling_idle;
};

/* Add those of one set. */
void cautions_gather(struct cautions *cautions, const struct pfmx_config *config);

/* A paragraph for each. */
void cautions_print(const struct cautions *cautions);

#endif
