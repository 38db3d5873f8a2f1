#define _GNU_SOURCE

#include "input.h"

#include "cli.h"
#include "text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct source {
    int fd;
    bool after_return;
};

bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

/* Returns how many bytes are left. */
static size_t unify_line_ends(struct source *source, char *bytes, size_t count)
{
    size_t kept = 0;

    if (!source->after_return && !memchr(bytes, '\r', count))
        return count;
    for (size_t i = 0; i < count; i++) {
        char c = bytes[i];

        if (c != '\n' || !source->after_return)
            bytes[kept++] = c == '\r' ? '\n' : c;
        source->after_return = c == '\r';
    }
    return kept;
}

static ssize_t read_source(void *cookie, char *bytes, size_t size)
{
    struct source *source = cookie;
    ssize_t count;

    cli_flush();
    while ((count = read(source->fd, bytes, size)) > 0)
        if ((count = (ssize_t)unify_line_ends(source, bytes, (size_t)count)))
            break;
    return count;
}

static int close_source(void *cookie)
{
    struct source *source = cookie;
    int status = source->fd == STDIN_FILENO ? 0 : close(source->fd);

    free(source);
    return status;
}

FILE *input_open(const char *path)
{
    int fd = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY);

    if (fd < 0)
        return NULL;

    struct source *source = resize_array(NULL, 1, sizeof *source);

    *source = (struct source){ .fd = fd };

    FILE *stream = fopencookie(
        source, "r", (cookie_io_functions_t){ .read = read_source, .close = close_source });

    if (!stream)
        close_source(source);
    return stream;
}

const char *input_name(const char *path)
{
    return is_standard_input(path) ? "<stdin>" : path;
}

size_t input_size(const char *path)
{
    struct stat file;

    if (is_standard_input(path) ? fstat(STDIN_FILENO, &file) : stat(path, &file))
        return 0;
    return (uintmax_t)file.st_size < SIZE_MAX ? (size_t)file.st_size : SIZE_MAX;
}
