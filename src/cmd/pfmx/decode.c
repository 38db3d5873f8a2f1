/* pfmx decode: register values in, events out. */
#include "../refusal.h"
#include "../text.h"
#include "commands.h"
#include "decoded.h"

#include <stdlib.h>

static const struct cli_usage usage = {
    "pfmx decode",
    "VALUE | REGISTER=VALUE...",
    "Name the events that encode to exactly these values, enable and interrupt bits aside, and "
    "show each register's fields. A lone value is a counter's select register, or perf's r3f24 or "
    "cpu/event=0x24,umask=0x3f/. A register is known by its address or its name; on Arm by its "
    "name or number. Numbers are decimal unless they start with 0x.",
    "  pfmx decode --pmu skl r140014a3\n"
    "  pfmx decode --pmu skl 0x186=0x5101b7 0x1a6=0x10001 FIXED_CTRL=0xb0\n"
    "  pfmx decode --pmu arm_n1 PMEVTYPER0_EL0=0x80000003\n",
};

static int decode_text(const struct pmu_choice *choice, const char *text, bool json)
{
    struct decoded decoded = { .choice = choice };
    struct pfmx_error error;

    if (pfmx_decode(choice->pmu, text, &choice->options, &decoded.decoding, &error))
        return print_refusal(&(struct refusal){ &error, json, choice->pmu, .name = text });
    (json ? decoded_json : decoded_text)(&decoded);
    return EXIT_SUCCESS;
}

int run_decode(int argc, char **argv)
{
    struct pmu_request request = { 0 };
    bool json = false;
    const struct cli_group groups[] = { pmu_group(&request), cli_json_group(&json),
                                        target_group(&request) };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);
    struct pmu_choice choice;
    struct text text;

    if (first == argc)
        cli_usage_error("give a value to decode");
    if (!choose_pmu(&request, json, &choice))
        return EXIT_REFUSED;
    text_open(&text);
    for (int i = first; i < argc; i++)
        fprintf(text.stream, "%s%s", i > first ? " " : "", argv[i]);

    int status = decode_text(&choice, text_close(&text), json);

    free(text.data);
    return status;
}
