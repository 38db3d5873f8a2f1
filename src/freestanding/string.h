/* All that the engine asks of a C library. A freestanding build has this for <string.h>. */
#ifndef PFMX_FREESTANDING_STRING_H
#define PFMX_FREESTANDING_STRING_H

#include <stddef.h>

void *memchr(const void *bytes, int value, size_t length);
int memcmp(const void *left, const void *right, size_t length);
void *memcpy(void *to, const void *from, size_t length);
void *memmove(void *to, const void *from, size_t length);
void *memset(void *to, int value, size_t length);
size_t strlen(const char *string);

#endif
