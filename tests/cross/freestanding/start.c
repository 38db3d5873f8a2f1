/* Prints the native transcript with no C library, by the system calls of 32-bit x86 Linux. */
#include "cross/freestanding/string.h"
#include "cross/transcript.h"

enum {
    SYSCALL_EXIT = 1,
    SYSCALL_WRITE = 4
};

void *memchr(const void *bytes, int value, size_t length)
{
    for (const unsigned char *at = bytes; length > 0; at++, length--)
        if (*at == (unsigned char)value)
            return (void *)at;
    return NULL;
}

int memcmp(const void *left, const void *right, size_t length)
{
    for (const unsigned char *a = left, *b = right; length > 0; a++, b++, length--)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memmove(void *to, const void *from, size_t length)
{
    bool backwards = (uintptr_t)to > (uintptr_t)from;

    for (size_t i = 0; i < length; i++) {
        size_t at = backwards ? length - 1 - i : i;

        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t length)
{
    return memmove(to, from, length);
}

void *memset(void *to, int value, size_t length)
{
    for (size_t i = 0; i < length; i++)
        ((unsigned char *)to)[i] = (unsigned char)value;
    return to;
}

size_t strlen(const char *string)
{
    size_t length = 0;

    while (string[length])
        length++;
    return length;
}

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
