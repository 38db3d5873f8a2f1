/* Linked into a command, this runs it on the machine that $FAKE_MACHINE names. */
#include "perf_event/fake.h"

#include <stdlib.h>

__attribute__((constructor)) static void boot(void)
{
    const char *name = getenv("FAKE_MACHINE");

    fake_boot(name ? name : "skylake");
    machine.work_time = 1000;
}
