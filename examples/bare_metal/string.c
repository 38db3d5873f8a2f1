/* The functions that pfmx's freestanding archive needs. A kernel has its own. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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
