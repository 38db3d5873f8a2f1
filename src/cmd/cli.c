#include "cli.h"

#include "text.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTIONS 64
#define FIRST_KEY   256 /* getopt_long returns this plus the option's place, for a long form */
#define HELP_COLUMN 30

static const char *current_command = cli_program, *current_option;

/* The groups' options as getopt_long wants them. */
struct parser {
    struct option longs[MAX_OPTIONS + 1];
    char shorts[2 * MAX_OPTIONS + 2];
    const struct cli_group *groups[MAX_OPTIONS];
    const struct cli_option *rows[MAX_OPTIONS];
    size_t count;
};

enum {
    OPTION_HELP,
    OPTION_VERSION
};

static const struct cli_option general_options[] = {
    [OPTION_HELP] = { "help", 'h', NULL, "print this help" },
    [OPTION_VERSION] = { "version", 0, NULL, "print the version" },
    { 0 },
};

static const struct cli_group general_group = { "General", general_options, NULL, NULL };

static bool is_optional(const struct cli_option *row)
{
    return row->value && row->value[0] == '[';
}

static void add_group(struct parser *parser, const struct cli_group *group)
{
    for (const struct cli_option *row = group->options; row->name; row++) {
        size_t place = parser->count++;
        int argument = is_optional(row) ? optional_argument
                       : row->value     ? required_argument
                                        : no_argument;
        char *letters = parser->shorts + strlen(parser->shorts);

        if (place == MAX_OPTIONS)
            abort();
        parser->longs[place] = (struct option){ row->name, argument, NULL, FIRST_KEY + (int)place };
        parser->groups[place] = group;
        parser->rows[place] = row;
        letters[0] = row->letter;
        letters[1] = row->letter && row->value ? ':' : '\0';
    }
}

/* The count, if the key is no option's. */
static size_t place_of(const struct parser *parser, int key)
{
    size_t place = 0;

    while (place < parser->count && parser->longs[place].val != key &&
           parser->rows[place]->letter != key)
        place++;
    return place;
}

static void print_option_help(const struct cli_option *row)
{
    size_t column = (size_t)printf(
        "%s --%s%s%s", row->letter ? (char[]){ ' ', ' ', '-', row->letter, ',', 0 } : "     ",
        row->name, row->value && !is_optional(row) ? " " : "", row->value ? row->value : "");

    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    put_spaces(stdout, HELP_COLUMN - column);
    put_wrapped(stdout, row->help, HELP_COLUMN, HELP_COLUMN);
    putchar('\n');
}

static void print_heading(const char *title)
{
    printf("\n%s%s:%s\n", colour(stdout, STYLE_HEADING), title, colour(stdout, STYLE_PLAIN));
}

static void print_help(const struct cli_usage *usage, const struct parser *parser)
{
    printf("Usage: %s [OPTION]...%s%s\n", usage->command, *usage->operands ? " " : "",
           usage->operands);
    put_wrapped(stdout, usage->purpose, 0, 0);
    fputc('\n', stdout);
    for (size_t i = 0; i < parser->count; i++) {
        if (i == 0 || strcmp(parser->groups[i]->title, parser->groups[i - 1]->title) != 0)
            print_heading(parser->groups[i]->title);
        print_option_help(parser->rows[i]);
    }
    print_heading("Examples");
    fputs(usage->examples, stdout);
    fputs("\nExit status: 0 on success, 1 for a refused request, 2 for wrong usage.\n", stdout);
}

static _Noreturn void reject_option(const struct parser *parser, int key, const char *typed)
{
    if (key == ':' || optopt >= FIRST_KEY)
        cli_usage_error("--%s %s value", parser->longs[place_of(parser, optopt)].name,
                        key == ':' ? "needs a" : "takes no");
    if (optopt)
        cli_usage_error("unknown option -%c", optopt);
    cli_usage_error("unknown or ambiguous option %s", typed);
}

int cli_parse(const struct cli_usage *usage, const struct cli_group *groups, size_t group_count,
              int argc, char **argv)
{
    struct parser parser = { .shorts = ":" };
    int key;

    /* A line of a message is written in pieces, which other programs must not come between. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    current_command = usage->command;
    for (size_t i = 0; i < group_count; i++)
        add_group(&parser, &groups[i]);
    add_group(&parser, &general_group);
    while ((key = getopt_long(argc, argv, parser.shorts, parser.longs, NULL)) != -1) {
        size_t place = place_of(&parser, key);

        if (place == parser.count)
            reject_option(&parser, key, argv[optind - 1]);

        const struct cli_group *group = parser.groups[place];
        size_t row = (size_t)(parser.rows[place] - group->options);

        if (group == &general_group) {
            if (row == OPTION_HELP)
                print_help(usage, &parser);
            else
                cli_print_version();
            exit(cli_finish(EXIT_SUCCESS));
        }
        current_option = parser.longs[place].name;
        group->take(group->state, row, optarg);
        current_option = NULL;
    }
    return optind;
}

static void take_flag(void *flag, size_t row, const char *value)
{
    (void)row;
    (void)value;
    *(bool *)flag = true;
}

struct cli_group cli_flag_group(const struct cli_option *option, bool *flag)
{
    return (struct cli_group){ "Options", option, take_flag, flag };
}

struct cli_group cli_json_group(bool *json)
{
    static const struct cli_option options[] = { CLI_JSON_OPTION, { 0 } };

    return cli_flag_group(options, json);
}

static void print_note(const char *format, va_list arguments)
{
    struct text words;
    size_t column = strlen(cli_program) + strlen(": ");

    vfprintf(text_open(&words), format, arguments);
    fprintf(stderr, "%s: ", cli_program);
    if (current_option) {
        fprintf(stderr, "--%s: ", current_option);
        column += strlen("--: ") + strlen(current_option);
    }
    put_wrapped(stderr, text_close(&words), column, 2);
    fputc('\n', stderr);
    free(words.data);
}

void cli_usage_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_note(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try \"%s --help\".\n", current_command);
    exit(EXIT_USAGE);
}

void cli_note(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_note(format, arguments);
    va_end(arguments);
}

void cli_print_version(void)
{
    printf("%s%s %s\n", cli_program, strcmp(cli_program, "pfmx") == 0 ? "" : " (pfmx)",
           pfmx_version());
}

int cli_flush(void)
{
    static int cause;

    if ((fflush(stdout) != 0 || ferror(stdout)) && !cause)
        cause = errno ? errno : EIO;
    return cause;
}

int cli_finish(int status)
{
    int cause = cli_flush();

    if (!cause)
        return status;
    cli_note("cannot write to standard output: %s", strerror(cause));
    return status ? status : EXIT_FAILURE;
}
