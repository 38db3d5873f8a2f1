/* Encodes one request, writes the answer to the PMU, and prints what three loops count. */
#include "../../examples/bare_metal/board.h"
#include "../../examples/bare_metal/pmu.h"

#define LOOPS 3

/* check.py finds this by its first text, and fills it in for each case. */
struct {
    char pmu[32], events[256];
    uint32_t reserved; /* counters to leave alone */
    uint32_t mode;     /* the processor's own number for the privilege level of the loops */
} request = { .pmu = "no request yet" };

/* Each round takes 200,000 instructions. On RISC-V 30 more load from 10 new pages. */
void run_loop(uint64_t rounds, uint64_t mode);

int main(void)
{
    static struct pfmx_config config;
    static struct pfmx_error error;
    static uint64_t counts[PFMX_MAX_EVENTS][LOOPS];
    struct pfmx_options options = { .target.reserved = request.reserved };

    if (pfmx_encode(pfmx_pmu_find(request.pmu), request.events, &options, &config, &error)) {
        print(error.message);
        return 1;
    }
    pmu_start(&config);
    for (unsigned loop = 0; loop < LOOPS; loop++) {
        run_loop(loop + 1, request.mode);
        for (unsigned i = 0; i < config.event_count; i++)
            counts[i][loop] = pmu_read(&config.pmds[i]);
    }
    for (unsigned i = 0; i < config.event_count; i++) {
        print_number(config.pmds[i].number, 10);
        for (unsigned loop = 0; loop < LOOPS; loop++) {
            print(" ");
            print_number(counts[i][loop], 10);
        }
        print("\n");
    }
    return 0;
}
