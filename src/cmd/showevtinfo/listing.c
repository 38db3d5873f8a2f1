#include "listing.h"

#include "../json.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#define MASK_INDENT "           "

/* Find the event's first mask from *mask on that this processor has. */
static bool find_mask(const struct pmu_choice *choice, unsigned event, unsigned *mask,
                      struct pfmx_entry *entry)
{
    for (; !pfmx_entry_at(choice->pmu, &choice->options, event, *mask, entry); ++*mask)
        if (!entry->hidden)
            return true;
    return false;
}

/* Valid until the next call. */
static const char *describe(const struct pmu_choice *choice, unsigned event, unsigned mask)
{
    static char description[PFMX_MAX_DESCRIPTION];

    pfmx_describe(choice->pmu, event, mask, description, sizeof description);
    return description;
}

/* The classic API's names are in upper case. */
static void print_upper(const char *name)
{
    for (; *name; name++)
        putchar(toupper((unsigned char)*name));
}

static void print_presets(const struct pfmx_entry *entry)
{
    if (entry->cmask)
        printf(" cmask=%u", entry->cmask);
    printf("%s%s%s%s\n", entry->invert ? " inv" : "", entry->edge ? " edge" : "",
           entry->any_thread ? " any" : "", entry->equal ? " eq" : "");
}

/* A line each, so that the lines of 3.10's layout keep their fields. */
static void print_details(const struct pfmx_entry *entry, const char *indent)
{
    if (entry->cmask || entry->invert || entry->edge || entry->any_thread || entry->equal) {
        printf("%sPresets  :", indent);
        print_presets(entry);
    }
    if (entry->extra)
        printf("%sMSR value: 0x%" PRIx64 "\n", indent, entry->extra);
    if (*entry->errata)
        printf("%sErrata   : %s\n", indent, entry->errata);
    if (*entry->refusal)
        printf("%sRefused  : %s\n", indent, entry->refusal);
}

static void print_classic_event(const struct listing *listing, const struct shown_event *event)
{
    const struct pmu_choice *choice = listing->choice;
    struct pfmx_entry entry;

    fputs("#-----------------------------\nName     : ", stdout);
    print_upper(event->entry.name);
    printf("\nDesc     : %s\nCode     : 0x%" PRIx32 "\nCounters : [ ",
           describe(choice, event->index, PFMX_NO_MASK), event->entry.code);
    for (uint32_t rest = event->entry.counters; rest; rest &= rest - 1)
        printf("%d ", __builtin_ctz(rest));
    puts("]");
    if (listing->has_details)
        print_details(&event->entry, "");
    for (unsigned mask = 0; find_mask(choice, event->index, &mask, &entry); mask++) {
        printf("Umask-%02u : 0x%02" PRIx32 " : [", mask, entry.code);
        print_upper(entry.name);
        printf("] : %s\n", describe(choice, event->index, mask));
        if (listing->has_details)
            print_details(&entry, MASK_INDENT);
    }
}

void print_classic(const struct listing *listing)
{
    print_classic_model();
    for (size_t i = 0; i < listing->count; i++)
        print_classic_event(listing, &listing->events[i]);
}

void print_lines(const struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++) {
        print_upper(listing->events[i].entry.name);
        putchar('\n');
    }
}

void print_names(const struct listing *listing)
{
    const struct pmu_choice *choice = listing->choice;
    struct pfmx_entry entry;
    const char *name;

    for (size_t i = 0; i < listing->count; i++) {
        const struct shown_event *event = &listing->events[i];

        if (!event->entry.needs_mask && !*event->entry.refusal)
            puts(event->entry.name);
        for (unsigned mask = 0; find_mask(choice, event->index, &mask, &entry); mask++)
            if (!*entry.refusal)
                printf("%s.%s\n", event->entry.name, entry.name);
    }
    for (size_t i = 0; listing->is_whole && (name = pfmx_alias_at(choice->pmu, i, NULL)); i++)
        puts(name);
}

static void begin_entry(struct json *json, const struct pmu_choice *choice, unsigned event,
                        unsigned mask, const struct pfmx_entry *entry)
{
    json_object(json, NULL);
    json_string(json, "name", entry->name);
    json_string(json, "description", describe(choice, event, mask));
    json_hex(json, "code", entry->code);
    json_counters(json, &choice->info, entry->counters);
    json_bool(json, "precise", entry->precise);
    json_bool(json, "wants_pebs", entry->wants_pebs);
    json_bool(json, "deprecated", entry->deprecated);
    json_number(json, "cmask", entry->cmask);
    json_bool(json, "invert", entry->invert);
    json_bool(json, "edge", entry->edge);
    json_bool(json, "any_thread", entry->any_thread);
    json_bool(json, "equal", entry->equal);
    json_hex(json, "extra", entry->extra);
    json_string(json, "errata", *entry->errata ? entry->errata : NULL);
    json_string(json, "refusal", *entry->refusal ? entry->refusal : NULL);
}

static void add_event(struct json *json, const struct pmu_choice *choice,
                      const struct shown_event *event)
{
    struct pfmx_entry entry;

    begin_entry(json, choice, event->index, PFMX_NO_MASK, &event->entry);
    json_bool(json, "needs_mask", event->entry.needs_mask);
    json_array(json, "masks");
    for (unsigned mask = 0; find_mask(choice, event->index, &mask, &entry); mask++) {
        begin_entry(json, choice, event->index, mask, &entry);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void print_json(const struct listing *listing)
{
    struct json json = { 0 };

    json_object(&json, NULL);
    json_string(&json, "pmu", listing->choice->info.name);
    json_array(&json, "events");
    for (size_t i = 0; i < listing->count; i++)
        add_event(&json, listing->choice, &listing->events[i]);
    json_end_array(&json);
    json_end_object(&json);
}
