/* pfmx decode: register values in, events out. */
#include "../printable.h"
#include "../refusal.h"
#include "../text.h"
#include "batch.h"
#include "commands.h"
#include "decoded.h"

#include <stdlib.h>
#include <string.h>

struct decoder {
    struct pmu_candidates pmus;
    bool json, batch;
    bool printed; /* an answer with a heading, so the next one needs a blank line */

    /* The list that is being decoded, and its latest value. */
    const struct event_list *list;
    char *text;
    struct pfmx_value value;
    enum pfmx_status status;
    struct pfmx_error error;
    struct decoded decoded;
};

static const struct cli_usage usage = {
    "pfmx decode",
    "VALUE... | REGISTER=VALUE...",
    "Name the events that encode to exactly these values, enable and interrupt bits aside, and "
    "show each register's fields. A value is a counter's select register, or perf's r3f24 or "
    "cpu/event=0x24,umask=0x3f/; several may stand in a list as perf takes it. A register is known "
    "by its address or its name; on Arm by its name or number. Numbers are decimal unless they "
    "start with 0x.",
    "  pfmx decode --pmu skl r140014a3\n"
    "  pfmx decode --pmu spr '{r400,r8000}:u,r01c2'\n"
    "  pfmx decode --pmu skl 0x186=0x5101b7 0x1a6=0x10001 FIXED_CTRL=0xb0\n"
    "  pfmx decode --pmu spr uncore_imc_0/event=0x05,umask=0xcf/\n"
    "  pfmx decode --pmu arm_n1 PMEVTYPER0_EL0=0x80000003\n"
    "  pfmx decode --pmu power9 MMCR1=0x1e000000 MMCRA=0 MMCR2=0\n",
};

static const struct cli_option batch_option[] = {
    { "batch", 0, NULL,
      "decode each line of standard input (at most 4096 bytes), and go on after a refusal" },
    { 0 },
};

static void decode_next(struct decoder *decoder)
{
    decoder->status = decode_value(&decoder->pmus, decoder->text, &decoder->value,
                                   &decoder->decoded, &decoder->error);
}

static struct refusal refusal_of(const struct decoder *decoder)
{
    return (struct refusal){ &decoder->error,
                             decoder->json,
                             decoder->decoded.choice->pmu,
                             .list = decoder->list,
                             .culprits = &decoder->value.typed,
                             .culprit_count = decoder->value.typed.length > 0 };
}

static int refuse_value(const struct decoder *decoder)
{
    struct refusal refusal = refusal_of(decoder);

    return print_refusal(&refusal);
}

static int print_single(const struct decoder *decoder)
{
    struct json json = { 0 };

    if (decoder->json) {
        json_object(&json, NULL);
        decoded_json(&json, &decoder->decoded);
        json_end_object(&json);
    } else {
        decoded_text(&decoder->decoded, false);
    }
    return EXIT_SUCCESS;
}

/* A refused value has a heading too, so that standard output shows the gap. */
static int print_values(struct decoder *decoder)
{
    for (int status = EXIT_SUCCESS;; decode_next(decoder)) {
        fputs(decoder->printed ? "\n" : "", stdout);
        decoder->printed = true;
        put_printable(event_list_piece(decoder->list, decoder->value.typed), stdout);
        if ((decoder->pmus.count > 1 || decoder->decoded.is_routed) && !decoder->status)
            printf(" on %s", decoder->decoded.choice->info.name);
        fputs(decoder->status ? "\nRefused.\n" : "\n", stdout);
        if (decoder->status)
            status = refuse_value(decoder);
        else
            decoded_text(&decoder->decoded, true);
        if (decoder->value.is_last)
            return status;
    }
}

static void add_value(struct json *json, const struct decoder *decoder)
{
    struct refusal refusal = refusal_of(decoder);

    json_object(json, NULL);
    json_string(json, "value", event_list_piece(decoder->list, decoder->value.typed));
    json_number_or_null(json, "group", decoder->value.group ? decoder->value.group - 1 : PFMX_NONE);
    if (decoder->status)
        add_refusal(json, &refusal);
    else
        decoded_json(json, &decoder->decoded);
    json_end_object(json);
}

/* One object. It has the first refusal's `error`, so a reader that tests that key misses none. */
static int print_values_json(struct decoder *decoder)
{
    struct json json = { 0 };
    struct pfmx_error first = { .status = PFMX_OK };
    struct text names; /* each with its terminator */
    bool all_named = true;

    text_open(&names);
    json_object(&json, NULL);
    json_string(&json, "pmu", decoder->pmus.choices[0].info.name);
    json_array(&json, "values");
    for (;; decode_next(decoder)) {
        add_value(&json, decoder);

        const char *best = decoder->status ? NULL : decoded_best(&decoder->decoded);

        if (best && decoder->pmus.count > 1 && !decoder->decoded.is_routed)
            fprintf(names.stream, "%s::", decoder->decoded.choice->info.name);
        if (best)
            fwrite(best, 1, strlen(best) + 1, names.stream);
        all_named &= best != NULL;
        if (decoder->status && !first.status)
            first = decoder->error;
        if (decoder->value.is_last)
            break;
    }
    json_end_array(&json);
    json_array(&json, "matches");
    for (const char *name = text_close(&names); all_named && *name; name += strlen(name) + 1)
        json_string(&json, NULL, name);
    json_end_array(&json);
    if (first.status) {
        json_string(&json, "error", pfmx_status_name(first.status));
        json_string(&json, "message", first.message);
    }
    json_end_object(&json);
    free(names.data);
    return first.status ? EXIT_REFUSED : EXIT_SUCCESS;
}

/* The list has commas for all blanks, even for those of "0x186 = 5". */
static void take_text(struct decoder *decoder, const struct event_list *list)
{
    char *text = decoder->text = resize_array(decoder->text, list->length + 1, 1);
    bool has_terms = strchr(list->text, '/');

    memcpy(text, list->text, list->length + 1);
    for (size_t i = 1; !has_terms && i < list->length; i++)
        if (text[i] == ',' && (text[i - 1] == '=' || text[i + 1] == '='))
            text[i] = ' ';
    decoder->list = list;
    decoder->value = (struct pfmx_value){ .group = 0 };
}

static int decode_list(void *state, const struct event_list *list)
{
    struct decoder *decoder = state;

    take_text(decoder, list);
    decode_next(decoder);
    /* Only a name decodes with no core type named. */
    if (decoder->pmus.count > 1 && decoder->status == PFMX_E_PMU && !decoder->decoded.is_routed &&
        !strchr(list->text, '/') && !strstr(list->text, "::")) {
        refuse_several(&decoder->pmus, list, decoder->json);
        return EXIT_REFUSED;
    }
    if (decoder->value.is_last && (decoder->json || !decoder->batch))
        return decoder->status ? refuse_value(decoder) : print_single(decoder);
    return decoder->json ? print_values_json(decoder) : print_values(decoder);
}

static int decode_text(struct decoder *decoder, const char *text)
{
    const struct pmu_choice *choice = decoder->decoded.choice = &decoder->pmus.choices[0];
    struct event_list list = { 0 };

    /* One value may hold what would split a list, such as a line break between its terms. */
    if (decoder->pmus.count == 1 &&
        !pfmx_decode(choice->pmu, text, &choice->options, &decoder->decoded.decoding, NULL) &&
        (decoder->decoded.decoding.counter_count > 0 || decoder->pmus.unit_count == 0))
        return print_single(decoder);

    int status =
        event_list_add_text(&list, text, (struct origin){ 0 }, &decoder->error)
            ? decode_list(decoder, &list)
            : print_refusal(&(struct refusal){ &decoder->error, decoder->json, .list = &list });

    decoder->list = NULL;
    event_list_free(&list);
    return status;
}

/* The shell splits "cpu/event=0x3c, cmask=1/", so arguments are joined. Each ends its comment. */
static int decode_arguments(struct decoder *decoder, int argc, char **argv)
{
    struct text text;

    text_open(&text);
    for (int i = 0; i < argc; i++)
        fprintf(text.stream, "%s%s", i == 0 ? "" : strchr(argv[i - 1], '#') ? "\n" : " ", argv[i]);

    int status = decode_text(decoder, text_close(&text));

    free(text.data);
    return status;
}

int run_decode(int argc, char **argv)
{
    static struct decoder decoder;
    struct pmu_request request = { 0 };
    const struct cli_group groups[] = { pmu_group(&request), cli_json_group(&decoder.json),
                                        cli_flag_group(batch_option, &decoder.batch),
                                        target_group(&request) };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);

    if (decoder.batch && first < argc)
        cli_usage_error("--batch reads standard input, so it takes no values");
    if (!decoder.batch && first == argc)
        cli_usage_error("give a value to decode");
    check_input_usage(&request, decoder.batch ? "-" : NULL);
    if (!find_candidates(&request, decoder.json, &decoder.pmus))
        return EXIT_REFUSED;

    int status = decoder.batch ? run_batch(decode_list, &decoder, decoder.json)
                               : decode_arguments(&decoder, argc - first, argv + first);

    free(decoder.text);
    return status;
}
