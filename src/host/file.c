#define _POSIX_C_SOURCE 200809L

#include "host/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#ifdef _WIN32
#define O_CLOEXEC O_NOINHERIT
#endif

void pfmx_close_quietly(int fd)
{
    int cause = errno;

    close(fd);
    errno = cause;
}

static bool read_file(const char *path, char *text, size_t size, bool whole)
{
    int before = errno, fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = 0;
    ssize_t got;

    if (fd < 0)
        return false;
    do {
        got = read(fd, text + length, size - length);
        if (got > 0)
            length += (size_t)got;
    } while ((got > 0 && length < size) || (got < 0 && errno == EINTR));
    pfmx_close_quietly(fd);
    if (got < 0 || (whole && length == size)) {
        text[0] = '\0';
        errno = got < 0 ? errno : EFBIG;
        return false;
    }
    if (length == size || (length > 0 && text[length - 1] == '\n'))
        length--;
    text[length] = '\0';
    errno = before;
    return true;
}

bool pfmx_read_text_file(const char *path, char *text, size_t size)
{
    return read_file(path, text, size, true);
}

bool pfmx_read_file_start(const char *path, char *text, size_t size)
{
    return read_file(path, text, size, false);
}
