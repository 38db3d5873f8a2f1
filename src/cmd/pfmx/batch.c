#include "batch.h"

#include "../input.h"
#include "../refusal.h"
#include "../text.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

struct line {
    char text[PFMX_MAX_TEXT + 1]; /* up to the comment */
    bool too_long, has_nul, endless;
};

/* A line that does not end is the end of the input. */
static int skip_line(struct input *input, struct line *line)
{
    for (size_t skipped = 0; skipped < MAX_INPUT_BYTES; skipped++) {
        int c = input_byte(input);

        if (c == EOF || c == '\n')
            return c;
    }
    line->endless = true;
    return EOF;
}

/* False at the end of the input. A faulty line is left at its fault, to be refused at once. */
static bool read_line(struct input *input, struct line *line)
{
    struct nesting nesting = { 0 };
    size_t length = 0;
    int c;

    if ((line->too_long || line->has_nul) && skip_line(input, line) == EOF)
        return false;
    for (;;) {
        length +=
            input_take(input, line->text + length, PFMX_MAX_TEXT - length, NESTING_BYTES "\n");
        c = input_byte(input);
        if (length == PFMX_MAX_TEXT || c == EOF || c == '\n' || c == '\0' ||
            starts_comment(&nesting, c))
            break;
        follow_nesting(&nesting, c);
        line->text[length++] = (char)c;
    }
    if (starts_comment(&nesting, c))
        c = skip_line(input, line);
    line->text[length] = '\0';
    line->has_nul = c == '\0';
    line->too_long = c > 0 && c != '\n';
    return c != EOF || (length > 0 && !input->error && !line->endless);
}

static bool list_line(const struct line *line, struct event_list *events, struct pfmx_error *error)
{
    if (line->has_nul)
        return refuse_nul(error);
    if (line->too_long)
        return set_error(error, PFMX_E_LIMIT, "the line is longer than %d bytes", PFMX_MAX_TEXT);
    return event_list_add_text(events, line->text, events->origin, error);
}

int run_batch(int (*answer)(void *state, const struct event_list *events), void *state, bool json)
{
    static char output[1 << 16];
    struct input *input = input_open("-");
    struct event_list events = { .origin = { input_name("-"), 1 } };
    struct pfmx_error error;
    struct line line = { 0 };
    int status = EXIT_SUCCESS;

    setvbuf(stdout, output, _IOFBF, sizeof output);
    __fsetlocking(stdout, FSETLOCKING_BYCALLER);
    for (; !ferror(stdout) && read_line(input, &line); events.origin.line++) {
        event_list_clear(&events);
        /* A line of mere punctuation gets an answer too, so that answers pair up with lines. */
        if (!list_line(&line, &events, &error))
            status = print_refusal(&(struct refusal){ &error, json, .list = &events });
        else if ((events.length > 0 || strpbrk(line.text, ",;\"'{")) && answer(state, &events))
            status = EXIT_REFUSED;
    }
    if (line.endless) {
        cli_note("<stdin>: a line is longer than %d MiB, so the rest is not read", MAX_INPUT_MIB);
        status = EXIT_REFUSED;
    }
    /* Closing the input may change errno, which holds the cause of a failed write. */
    if (ferror(stdout))
        cli_flush();
    if (input->error) {
        cli_note("cannot read standard input: %s", strerror(input->error));
        status = EXIT_REFUSED;
    }
    input_close(input);
    event_list_free(&events);
    return status;
}
