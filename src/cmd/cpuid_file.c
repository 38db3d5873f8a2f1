#define _POSIX_C_SOURCE 200809L

#include "cpuid_file.h"

#include "reader.h"
#include "refusal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_size(struct pfmx_error *error)
{
    return set_error(
        error, PFMX_E_RANGE,
        "a CPUID dump may have at most %u MiB; \"cpuid -r -1\" prints all that is needed",
        PFMX_MAX_CPUID_DUMP >> 20);
}

static bool refuse_unreadable(int failure, struct pfmx_error *error)
{
    return set_error(error, PFMX_E_SYSTEM, "%s", strerror(failure));
}

static bool read_text(int fd, struct buffer *text, struct pfmx_error *error)
{
    struct reader reader = { .fd = fd };
    struct stat file;

    if (fstat(fd, &file) == 0 && file.st_size > (off_t)PFMX_MAX_CPUID_DUMP)
        return refuse_size(error);
    for (int c; (c = reader_get(&reader)) != EOF;) {
        if (text->length == PFMX_MAX_CPUID_DUMP)
            return refuse_size(error);
        buffer_add_char(text, (char)c);
        /* The parser refuses this byte, so the rest of a binary file can stay unread. */
        if (c == '\0')
            break;
    }
    return !reader.failure || refuse_unreadable(reader.failure, error);
}

static uint64_t line_at(const char *text, size_t offset)
{
    uint64_t line = 1;

    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

bool read_cpuid_file(const char *path, bool json, struct pfmx_cpu *cpu)
{
    bool is_input = strcmp(path, "-") == 0;
    struct event_list place = { .origin = { is_input ? "<stdin>" : path, 0 } };
    struct buffer text = { 0 };
    struct pfmx_error error;
    int fd = is_input ? STDIN_FILENO : open(path, O_RDONLY);
    bool good = fd < 0 ? refuse_unreadable(errno, &error) : read_text(fd, &text, &error);

    if (fd >= 0 && !is_input)
        close(fd);
    if (good && pfmx_cpuid_parse(buffer_text(&text), text.length, cpu, &error)) {
        place.origin.line = error.length ? line_at(text.data, error.offset) : 0;
        good = false;
    }
    if (!good)
        print_refusal(&(struct refusal){ .error = &error, .json = json, .list = &place });
    buffer_free(&text);
    return good;
}
