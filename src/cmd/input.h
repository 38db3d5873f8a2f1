/* The files that the commands read. */
#ifndef CMD_INPUT_H
#define CMD_INPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Ends input that never would: the most in an event file, or in a line that is being skipped. */
#define MAX_INPUT_MIB   16
#define MAX_INPUT_BYTES ((size_t)MAX_INPUT_MIB << 20)

/*
 * As fopen; "-" is standard input. A line ends in '\n', whether it was saved with LF, CRLF or CR.
 * Standard output is flushed before each wait, so a program at the other end of a pipe has its
 * answers.
 */
FILE *input_open(const char *path);

/* False for NULL. */
bool is_standard_input(const char *path);

/* What messages call that file. */
const char *input_name(const char *path);

/* Its bytes; 0 if they are not known. */
size_t input_size(const char *path);

#endif
