/* The two forms in which pfmx decode prints its answer. */
#ifndef CMD_PFMX_DECODED_H
#define CMD_PFMX_DECODED_H

#include "../choice.h"

#include <perfmon/pfmx_decode.h>

struct decoded {
    const struct pmu_choice *choice;
    struct pfmx_decoding decoding;
};

void decoded_json(const struct decoded *decoded);
/* The events of each counter, then a diagram of each register with a line for each field. */
void decoded_text(const struct decoded *decoded);

#endif
