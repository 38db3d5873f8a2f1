#include "cli.h"

#include "buffer.h"

#include <perfmon/pfmx.h>

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>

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

static void add_option_help(struct buffer *help, const struct cli_option *row)
{
    size_t start = help->length;

    buffer_add(help, row->letter ? (char[]){ ' ', ' ', '-', row->letter, ',', 0 } : "     ");
    buffer_add(help, " --");
    buffer_add(help, row->name);
    if (row->value) {
        buffer_add(help, is_optional(row) ? "" : " ");
        buffer_add(help, row->value);
    }
    if (help->length - start + 2 > HELP_COLUMN) {
        buffer_add_char(help, '\n');
        start = help->length;
    }
    buffer_add_spaces(help, HELP_COLUMN - (help->length - start));
    buffer_add_wrapped(help, row->help, HELP_COLUMN, HELP_COLUMN);
    buffer_add_char(help, '\n');
}

static void add_heading(struct buffer *help, const char *title)
{
    buffer_add_char(help, '\n');
    buffer_add_style(help, STYLE_HEADING);
    buffer_add(help, title);
    buffer_add_char(help, ':');
    buffer_add_style(help, STYLE_PLAIN);
    buffer_add_char(help, '\n');
}

static void print_help(const struct cli_usage *usage, const struct parser *parser)
{
    struct buffer help = { 0 };

    printf("Usage: %s [OPTION]...%s%s\n", usage->command, *usage->operands ? " " : "",
           usage->operands);
    buffer_add_wrapped(&help, usage->purpose, 0, 0);
    buffer_add_char(&help, '\n');
    for (size_t i = 0; i < parser->count; i++) {
        if (i == 0 || strcmp(parser->groups[i]->title, parser->groups[i - 1]->title) != 0)
            add_heading(&help, parser->groups[i]->title);
        add_option_help(&help, parser->rows[i]);
    }
    if (usage->examples) {
        add_heading(&help, "Examples");
        buffer_add(&help, usage->examples);
    }
    buffer_add(&help, "\nExit status: 0 on success, 1 for a refused request, 2 for wrong usage.\n");
    buffer_flush(&help, stdout);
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
    struct buffer note = { 0 };
    char words[2048];

    vsnprintf(words, sizeof words, format, arguments);
    buffer_add(&note, cli_program);
    buffer_add(&note, ": ");
    if (current_option) {
        buffer_add(&note, "--");
        buffer_add(&note, current_option);
        buffer_add(&note, ": ");
    }
    buffer_add_wrapped(&note, words, note.length, 2);
    buffer_add_char(&note, '\n');
    buffer_flush(&note, stderr);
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

int cli_finish(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    cli_note("cannot write to standard output: %s", strerror(errno));
    return status ? status : EXIT_FAILURE;
}
