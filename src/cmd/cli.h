/* What every command does alike: options, --help, --version, notes and the exit status. */
#ifndef CMD_CLI_H
#define CMD_CLI_H

#include <perfmon/pfmx.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

enum {
    EXIT_REFUSED = 1,
    EXIT_USAGE = 2
};

/* The name that leads every message. Each command defines it. */
extern const char cli_program[];

/* A table of these ends with a row of zeros. --help is made from it, and completion from that. */
struct cli_option {
    const char *name;  /* without the dashes */
    char letter;       /* 0 if it has no short form */
    const char *value; /* as help shows it: NULL for none, "FILE", or "[=SETTINGS]" if optional */
    const char *help;
};

/* Options that belong together. `take` gets the row's index, and NULL where there is no value. */
struct cli_group {
    const char *title;
    const struct cli_option *options;
    void (*take)(void *state, size_t row, const char *value);
    void *state;
};

struct cli_usage {
    const char *command;  /* "pfmx encode" */
    const char *operands; /* "EVENT..." */
    const char *purpose;  /* a paragraph */
    const char *examples; /* whole lines */
};

/*
 * Take the options, wherever they stand, and return the index of the first operand in argv.
 * Exits after --help or --version, and on wrong usage.
 */
int cli_parse(const struct cli_usage *usage, const struct cli_group *groups, size_t group_count,
              int argc, char **argv);

/* A group of one option without a value, which sets *flag. */
struct cli_group cli_flag_group(const struct cli_option *option, bool *flag);

/* The row and the group for a command whose only option of its own is --json. */
#define CLI_JSON_OPTION                                                                            \
    {                                                                                              \
        "json", 0, NULL, "print one JSON object per request, refusals included"                    \
    }
struct cli_group cli_json_group(bool *json);

/* Say what is wrong, after the option being read if there is one, and exit with EXIT_USAGE. */
_Noreturn void cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Print a message on standard error, after the program's name. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

void cli_print_version(void);

/* What main returns: `status`, or a failure if standard output could not be written. */
int cli_finish(int status);

/* Flush standard output. Returns 0, or the errno of its first failure, which is kept for later. */
int cli_flush(void);

#endif
