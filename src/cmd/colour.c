#define _POSIX_C_SOURCE 200809L

#include "colour.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool shows_colour(FILE *stream)
{
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");

    return !(refused && *refused) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(fileno(stream));
}

const char *colour(FILE *stream, enum style style)
{
    static const char *const sequences[] = {
        [STYLE_PLAIN] = "\033[0m",    [STYLE_HEADING] = "\033[1m",  [STYLE_GOOD] = "\033[32m",
        [STYLE_WARNING] = "\033[33m", [STYLE_FAULT] = "\033[1;31m",
    };
    static bool known[2], shown[2];
    size_t which = stream == stderr;

    if (!known[which]) {
        shown[which] = shows_colour(stream);
        known[which] = true;
    }
    return shown[which] ? sequences[style] : "";
}
