/* The two forms in which pfmx decode prints its answer. */
#ifndef CMD_PFMX_DECODED_H
#define CMD_PFMX_DECODED_H

#include "../choice.h"

#include <perfmon/pfmx_decode.h>

struct decoded {
    const struct pmu_choice *choice;
    struct pfmx_decoding decoding;
};

/* Valid until the next call. A perf code has no levels, so it gets the name as perf takes it. */
const char *spell_match(const struct decoded *decoded, const struct pfmx_event *event);

void decoded_json(const struct decoded *decoded);
void decoded_text(const struct decoded *decoded);

#endif
