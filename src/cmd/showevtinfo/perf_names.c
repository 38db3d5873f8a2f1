#include "perf_names.h"

#include "../json.h"
#include "../table.h"
#include "pattern.h"

#include <perfmon/pfmx_decode.h>

#include <ctype.h>

struct meaning {
    struct pfmx_perf perf;
    bool is_software, has_counter;
    bool is_helper; /* it borrows an event's code for another purpose */
    /* The vendor's event with the same code; both are empty if there is none. */
    char event[PFMX_MAX_TEXT], description[PFMX_MAX_DESCRIPTION];
};

/* False if this processor cannot count it. */
static bool resolve(const struct pmu_choice *choice, const char *name, struct pfmx_event *event,
                    struct pfmx_encoding *encoding)
{
    return !pfmx_event_parse(choice->pmu, name, event, NULL) &&
           !pfmx_event_resolve(choice->pmu, event, &choice->options, encoding, NULL);
}

static bool add_if_matching(struct perf_names *found, const struct pmu_choice *choice,
                            struct pattern *pattern, const char *name)
{
    struct pfmx_event event;
    struct pfmx_encoding encoding;

    if (!pattern_matches(pattern, name) || !resolve(choice, name, &event, &encoding))
        return false;
    for (size_t i = 0; i < found->count; i++)
        if (found->names[i] == name)
            return true;
    found->names = resize_array(found->names, found->count + 1, sizeof *found->names);
    found->names[found->count++] = name;
    return true;
}

bool add_perf_names(struct perf_names *found, const struct pmu_choice *choice, const char *text)
{
    struct pattern pattern;
    const char *name;
    bool any = false;

    compile_pattern(&pattern, text);
    /* The portable names in capitals are libpfm's. */
    for (size_t i = 0; (name = pfmx_alias_at(choice->pmu, i, NULL)); i++)
        any |= islower((unsigned char)*name) && add_if_matching(found, choice, &pattern, name);
    for (size_t i = 0; (name = pfmx_perf_name_at(choice->pmu, i)); i++)
        any |= add_if_matching(found, choice, &pattern, name);
    free_pattern(&pattern);
    return any;
}

static void find_meaning(const struct pmu_choice *choice, const char *name, struct meaning *meaning)
{
    static struct pfmx_decoding decoding;
    const struct pfmx_decoded_counter *counter = &decoding.counters[0];
    struct pfmx_encoding encoding = { .counters = 0 };
    struct pfmx_event event;

    resolve(choice, name, &event, &encoding);
    *meaning = (struct meaning){ .perf = encoding.perf, .has_counter = encoding.counters };
    if (pfmx_event_index(&event) == PFMX_BY_NUMBER &&
        !pfmx_decode(choice->pmu, name, &choice->options, &decoding, NULL)) {
        meaning->is_software = decoding.input == PFMX_INPUT_SOFTWARE;
        if (counter->exact && counter->match_count > 0) {
            event = counter->matches[0];
            /* The decoder adds perf's name to a vendor's only for a helper or a config1. */
            meaning->is_helper =
                !encoding.perf.config1 &&
                pfmx_event_index(&counter->matches[counter->match_count - 1]) == PFMX_BY_NUMBER;
        }
    }
    if (pfmx_event_index(&event) == PFMX_BY_NUMBER)
        return;
    pfmx_event_name(choice->pmu, &event, meaning->event, sizeof meaning->event);
    /* Of several masks, no one describes the whole. */
    pfmx_describe(choice->pmu, pfmx_event_index(&event),
                  pfmx_event_mask(&event, 1) == PFMX_NO_MASK ? pfmx_event_mask(&event, 0)
                                                             : PFMX_NO_MASK,
                  meaning->description, sizeof meaning->description);
}

static void put_meaning(FILE *out, const struct meaning *meaning)
{
    if (*meaning->event && meaning->is_helper)
        fprintf(out, "The helper that load latency needs beside it, with the code of %s.",
                meaning->event);
    else if (*meaning->event)
        fprintf(out, "%s: %s", meaning->event, meaning->description);
    else if (meaning->is_software)
        fputs(meaning->perf.valid ? "A software event, which the kernel counts."
                                  : "A time that perf measures itself.",
              out);
    else
        fputs(meaning->has_counter ? "Linux's code; the vendor lists no such event."
                                   : "A top-down field: a share of the slots.",
              out);
    if (meaning->perf.config1)
        fprintf(out, " config1 is 0x%llx.", (unsigned long long)meaning->perf.config1);
    if (meaning->perf.valid && meaning->perf.scale != 1)
        fprintf(out, " Multiply the count by %g.", meaning->perf.scale);
}

void print_perf_table(const struct perf_names *found, const struct pmu_choice *choice)
{
    struct meaning meaning;
    struct table table;

    table_start(&table, "Name|Config|Meaning");
    for (size_t i = 0; i < found->count; i++) {
        find_meaning(choice, found->names[i], &meaning);
        table_cell(&table, found->names[i]);
        if (meaning.perf.valid)
            table_hex(&table, meaning.perf.config);
        else
            table_cell(&table, "none");
        put_meaning(table_cell(&table, ""), &meaning);
    }
    table_print(&table);
}

static void add_name(struct json *json, const char *name, const struct meaning *meaning)
{
    const struct pfmx_perf *perf = &meaning->perf;

    json_object(json, NULL);
    json_string(json, "name", name);
    json_string(json, "kind",
                !meaning->is_software ? "hardware"
                : perf->valid         ? "software"
                                      : "tool");
    json_string(json, "event", *meaning->event ? meaning->event : NULL);
    json_string(json, "description", *meaning->event ? meaning->description : NULL);
    if (perf->valid) {
        json_hex(json, "config", perf->config);
        json_hex(json, "config1", perf->config1);
        json_number(json, "scale", (uint64_t)perf->scale);
    }
    json_end_object(json);
}

void print_perf_json(const struct perf_names *found, const struct pmu_choice *choice)
{
    struct json json = { 0 };
    struct meaning meaning;

    json_object(&json, NULL);
    json_string(&json, "pmu", choice->info.name);
    json_array(&json, "perf_names");
    for (size_t i = 0; i < found->count; i++) {
        find_meaning(choice, found->names[i], &meaning);
        add_name(&json, found->names[i], &meaning);
    }
    json_end_array(&json);
    json_end_object(&json);
}
