#include "support/untouched.h"

#include <string.h>

#define PATTERN 0xa5

void mark_untouched(void *output, size_t size)
{
    memset(output, PATTERN, size);
}

bool is_untouched(const void *output, size_t size)
{
    const unsigned char *bytes = output;

    for (size_t i = 0; i < size; i++)
        if (bytes[i] != PATTERN)
            return false;
    return true;
}
