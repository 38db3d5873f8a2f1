/* Text input a byte at a time, in constant memory, whatever the length of its lines. */
#ifndef CMD_READER_H
#define CMD_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Ends input that never would: the most in an event file, or in a line that is being skipped. */
#define MAX_INPUT_MIB   16
#define MAX_INPUT_BYTES ((size_t)MAX_INPUT_MIB << 20)

/* Set `fd` and zero the rest. */
struct reader {
    int fd;
    int failure; /* errno, once a read has failed */
    bool after_return, ended;
    size_t next, end;
    unsigned char bytes[1 << 16];
};

/* Flushes standard output first, so that a program at the other end of a pipe has its answers. */
bool reader_fill(struct reader *reader);

/* The next byte, or EOF. A line ends in '\n', whether it was saved with LF, CRLF or CR. */
static inline int reader_get(struct reader *reader)
{
    while (reader->next < reader->end || reader_fill(reader)) {
        int c = reader->bytes[reader->next++];
        bool ends_pair = c == '\n' && reader->after_return;

        reader->after_return = c == '\r';
        if (!ends_pair)
            return c == '\r' ? '\n' : c;
    }
    return EOF;
}

#endif
