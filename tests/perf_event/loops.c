/* Runs the loops of pfmx verify for a simulator to count, and prints what they claim. */
#include "cmd/pfmx/verify_loops.h"

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    run_steady_loop();
    run_erratic_loop();
    run_sweep();
    for (int work = 0; work < WORK_KINDS; work++)
        printf("%" PRIu64 "\n", known_work[work].count);
    return 0;
}
