/* Prints the native transcript with no C library, by the system calls of 32-bit x86 Linux. */
#include "cross/transcript.h"

enum {
    SYSCALL_EXIT = 1,
    SYSCALL_WRITE = 4
};

static long system_call(long number, long first, const void *second, size_t third)
{
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
    return number;
}

void write_output(const char *bytes, size_t length)
{
    if (system_call(SYSCALL_WRITE, 1, bytes, length) != (long)length)
        __builtin_trap();
}

void start(void);

__attribute__((force_align_arg_pointer)) void start(void)
{
    write_native_transcript();
    system_call(SYSCALL_EXIT, 0, NULL, 0);
}
