/* Outputs are filled with a pattern before a call that must not touch them. */
#ifndef TESTS_SUPPORT_UNTOUCHED_H
#define TESTS_SUPPORT_UNTOUCHED_H

#include <stdbool.h>
#include <stddef.h>

void mark_untouched(void *output, size_t size);
bool is_untouched(const void *output, size_t size);

#endif
