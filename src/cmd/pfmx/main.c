/* pfmx: finds the subcommand and runs it. */
#include "../cli.h"
#include "commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char cli_program[] = "pfmx";

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    { "encode", "give each event a counter, and print the register values", run_encode },
    { "plan", "split any number of events into the fewest runs", run_plan },
    { "decode", "name the events that register values or a perf code stand for", run_decode },
    { "pmus", "list the PMUs", run_pmus },
    { "doctor", "say whether this machine can count, and if not, why", run_doctor },
    { "verify", "check pfmx's codes against this machine's counters", run_verify },
};

static void print_help(FILE *stream)
{
    fputs("Usage: pfmx COMMAND [OPTION]... [ARGUMENT]...\n"
          "Turn the names of performance events into the values of PMU registers.\n"
          "\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-8s%s\n", commands[i].name, commands[i].summary);
    fputs("\nGeneral:\n"
          "  -h, --help     print this help; after a command, that command's\n"
          "      --version  print the version\n"
          "\nExamples:\n"
          "  pfmx encode --pmu skl cycles instructions L2_RQSTS.MISS\n"
          "  showevtinfo --pmu skl L2_RQSTS\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    cli_usage_error(*name == '-' ? "a command must come before %s" : "unknown command \"%s\"",
                    name);
}

static int run(int argc, char **argv)
{
    const char *word = argv[0];

    if (strcmp(word, "help") == 0 && argc > 1)
        return find_command(argv[1])->run(2, (char *[]){ argv[1], "--help", NULL });
    if (strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        print_help(stdout);
    else if (strcmp(word, "--version") == 0)
        cli_print_version();
    else
        return find_command(word)->run(argc, argv);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return cli_finish(run(argc - 1, argv + 1));
    print_help(stderr);
    return EXIT_USAGE;
}
