#define _POSIX_C_SOURCE 200809L

#include "input.h"

#include "cli.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

struct input *input_open(const char *path)
{
    struct input *input = resize_array(NULL, 1, sizeof *input);

    memset(input, 0, offsetof(struct input, bytes) + 1);
    input->fd = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY);
    input->ended = input->fd < 0;
    input->error = input->ended ? errno : 0;
    return input;
}

void input_close(struct input *input)
{
    if (input->fd > STDIN_FILENO)
        close(input->fd);
    free(input);
}

/* Returns how many bytes are left. */
static size_t unify_line_ends(struct input *input, size_t count)
{
    size_t kept = 0;

    if (!input->after_return && !memchr(input->bytes, '\r', count))
        return count;
    for (size_t i = 0; i < count; i++) {
        char c = input->bytes[i];

        if (c != '\n' || !input->after_return)
            input->bytes[kept++] = c == '\r' ? '\n' : c;
        input->after_return = c == '\r';
    }
    return kept;
}

static void read_more(struct input *input)
{
    cli_flush();

    ssize_t count = read(input->fd, input->bytes, sizeof input->bytes - 1);

    input->error = count < 0 ? errno : 0;
    input->ended = count <= 0;
    input->next = 0;
    input->count = input->ended ? 0 : unify_line_ends(input, (size_t)count);
    input->bytes[input->count] = '\0';
}

int input_byte(struct input *input)
{
    while (input->next == input->count) {
        if (input->ended)
            return EOF;
        read_more(input);
    }
    return (unsigned char)input->bytes[input->next++];
}

size_t input_take(struct input *input, char *to, size_t most, const char *stops)
{
    size_t length = strcspn(input->bytes + input->next, stops);

    length = length < most ? length : most;
    memcpy(to, input->bytes + input->next, length);
    input->next += length;
    return length;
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
