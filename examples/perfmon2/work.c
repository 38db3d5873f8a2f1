#include "work.h"

static volatile unsigned sum;

void do_work(void)
{
    for (unsigned i = 0; i < 10000000; i++)
        sum += i;
}
