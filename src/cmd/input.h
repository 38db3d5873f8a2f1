/* The files that the commands read. */
#ifndef CMD_INPUT_H
#define CMD_INPUT_H

#include <stdbool.h>
#include <stddef.h>

/* Ends input that never would: the most in an event file, or in a line that is being skipped. */
#define MAX_INPUT_MIB   16
#define MAX_INPUT_BYTES ((size_t)MAX_INPUT_MIB << 20)

/*
 * A line ends in '\n', whether it was saved with LF, CRLF or CR. Standard output is flushed before
 * each wait, so a program at the other end of a pipe has its answers.
 */
struct input {
    int fd;
    int error; /* the errno of a failure to open or to read, which ends the input */
    bool ended, after_return;
    size_t next, count;
    char bytes[(1 << 16) + 1]; /* terminated */
};

/* "-" is standard input. Close it even after an error. */
struct input *input_open(const char *path);
void input_close(struct input *input);

/* As getc. */
int input_byte(struct input *input);

/* Copy bytes that have already arrived, up to a NUL or one of `stops`. Returns how many. */
size_t input_take(struct input *input, char *to, size_t most, const char *stops);

/* False for NULL. */
bool is_standard_input(const char *path);

/* What messages call that file. */
const char *input_name(const char *path);

/* Its bytes; 0 if they are not known. */
size_t input_size(const char *path);

#endif
