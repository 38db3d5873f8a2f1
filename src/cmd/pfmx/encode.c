/* pfmx encode: events in, register values out. */
#include "../refusal.h"
#include "batch.h"
#include "commands.h"
#include "export.h"
#include "result_table.h"

#include <stdlib.h>

struct encoder {
    struct pmu_request request;
    struct export_request export;
    const char *file;
    bool json, batch;
    struct pmu_candidates candidates;
    struct request events;
    struct json writer;
    bool printed; /* a table, so the next one needs a blank line */
};

static const struct cli_usage usage = {
    "pfmx encode",
    "EVENT...",
    "Give each event a counter, and print the register values that count them all at once. An "
    "event is NAME[.MASK][:MODIFIER]..., perf's cpu/event=0x24,umask=0x3f/ or r3f24, or a portable "
    "name such as cycles. {a,b}:k is a group. On a hybrid, a name counts on each core type that "
    "has it. showevtinfo lists a PMU's events.",
    "  pfmx encode --pmu skl cycles instructions L2_RQSTS.MISS:u:k\n"
    "  pfmx encode --pmu spr --format perf topdown-retiring topdown-fe-bound task-clock\n"
    "  pfmx encode --pmu core --unavail 16 --json INSTRUCTIONS_RETIRED\n"
    "  pfmx encode --pmu itanium2 --code-range start=0x4000,end=0x4400 IA64_INST_RETIRED\n",
};

static const struct cli_option batch_option[] = {
    { "batch", 0, NULL,
      "encode one set per line of standard input (at most 4096 bytes), and go on after a refusal" },
    { 0 },
};

static bool print_encoded(struct encoder *encoder, struct request *events)
{
    if (encoder->export.wanted)
        return put_export(stdout, &encoder->export, events);
    if (!request_encode(events))
        return false;
    if (encoder->json) {
        result_json(&encoder->writer, events);
        return true;
    }
    if (encoder->printed)
        putchar('\n');
    encoder->printed = true;
    result_table(events);
    return true;
}

static int encode_list(void *state, const struct event_list *list)
{
    struct encoder *encoder = state;
    struct request *events = &encoder->events;

    events->list = list;
    return request_parse(events) && print_encoded(encoder, events) ? EXIT_SUCCESS : EXIT_REFUSED;
}

static int encode_arguments(struct encoder *encoder, int argc, char **argv)
{
    /* Under Linux's rules groups take turns, so only each of those is a set. */
    bool is_one_set = encoder->request.options.rules != PFMX_RULES_LINUX;
    struct event_list list = { .most =
                                   is_one_set ? PFMX_MAX_EVENTS * encoder->candidates.count : 0 };
    struct pfmx_error error;
    int status = event_list_read(&list, encoder->file, argc, argv, &error)
                     ? encode_list(encoder, &list)
                     : print_refusal(&(struct refusal){ &error, encoder->json, .list = &list });

    if (status && is_one_set && !encoder->json && list.count > PFMX_MAX_EVENTS)
        cli_note("a set holds at most %d events; \"pfmx plan\" splits a list into runs",
                 PFMX_MAX_EVENTS);
    event_list_free(&list);
    return status;
}

int run_encode(int argc, char **argv)
{
    struct encoder encoder = { 0 };
    const struct cli_group groups[] = {
        pmu_group(&encoder.request),          cli_json_group(&encoder.json),
        event_file_group(&encoder.file),      cli_flag_group(batch_option, &encoder.batch),
        export_group(&encoder.export, false), target_group(&encoder.request),
        unit_group(&encoder.request),
    };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);
    bool has_events = first < argc || encoder.file;

    if (encoder.batch && has_events)
        cli_usage_error("--batch reads standard input, so it takes no events and no --file");
    if (!encoder.batch && !has_events && !encoder.request.options.use)
        cli_usage_error("name at least one event");
    check_input_usage(&encoder.request, encoder.batch ? "-" : encoder.file);
    check_export_usage(&encoder.export, encoder.json);
    choose_export_rules(&encoder.export, &encoder.request);
    if (!find_candidates(&encoder.request, encoder.json, &encoder.candidates))
        return EXIT_REFUSED;
    encoder.events = (struct request){ &encoder.candidates, .json = encoder.json };

    int status = encoder.batch ? run_batch(encode_list, &encoder, encoder.json)
                               : encode_arguments(&encoder, argc - first, argv + first);

    request_free(&encoder.events);
    return status;
}
