#define _POSIX_C_SOURCE 200809L

#include "reader.h"

#include <errno.h>
#include <unistd.h>

bool reader_fill(struct reader *reader)
{
    if (reader->ended)
        return false;
    fflush(stdout);

    ssize_t count = read(reader->fd, reader->bytes, sizeof reader->bytes);

    if (count < 0)
        reader->failure = errno;
    reader->ended = count <= 0;
    reader->next = 0;
    reader->end = reader->ended ? 0 : (size_t)count;
    return !reader->ended;
}
