/* Prints the whole transcript, on a system with a C library. */
#include "cross/transcript.h"

#include <stdio.h>

void write_output(const char *bytes, size_t length)
{
    fwrite(bytes, 1, length, stdout);
}

int main(void)
{
    write_native_transcript();
    write_classic_transcript();
    return fflush(stdout) || ferror(stdout);
}
