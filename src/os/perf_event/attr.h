/* A perf_event_attr with every field that pfmx sets, however old the system's header is. */
#ifndef PFMX_PERF_EVENT_ATTR_H
#define PFMX_PERF_EVENT_ATTR_H

#include <perfmon/pfmx_perf_event.h>

#include <linux/perf_event.h>

#define CONFIG3_WORD 16 /* from Linux 6.3 */

union whole_attr {
    struct perf_event_attr known;
    uint64_t words[CONFIG3_WORD + 1];
};

#endif
