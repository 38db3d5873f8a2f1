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

/* What a unit's event needs before its name in a core PMU's listing. */
static void print_prefix(const struct listing *listing, const struct shown_event *event)
{
    if (event->choice != listing->choice && event->entry.needs_prefix)
        printf("%s::", event->choice->info.name);
}

static void print_presets(const struct pfmx_entry *entry)
{
    if (entry->cmask)
        printf(" cmask=%u", entry->cmask);
    printf("%s%s%s%s\n", entry->invert ? " inv" : "", entry->edge ? " edge" : "",
           entry->any_thread ? " any" : "", entry->equal ? " eq" : "");
}

/* A line each, so that the lines of 3.10's layout keep their fields. */
static void print_details(const struct pmu_choice *choice, const struct pfmx_entry *entry,
                          const char *indent)
{
    if (entry->cmask || entry->invert || entry->edge || entry->any_thread || entry->equal) {
        printf("%sPresets  :", indent);
        print_presets(entry);
    }
    if (entry->extra)
        printf("%s%s: 0x%" PRIx64 "\n", indent,
               choice->info.kind == PFMX_PMU_CORE ? "MSR value" : "Filters  ", entry->extra);
    if (entry->unfiltered || entry->user_only)
        printf("%sLevels   : %s\n", indent,
               entry->unfiltered ? "all; it cannot be filtered" : "user only");
    if (entry->by_firmware)
        printf("%sFirmware : counts it in software, with no hardware counter\n", indent);
    if (*entry->errata)
        printf("%sErrata   : %s\n", indent, entry->errata);
    if (*entry->refusal)
        printf("%sRefused  : %s\n", indent, entry->refusal);
}

static void print_classic_event(const struct listing *listing, const struct shown_event *event)
{
    const struct pmu_choice *choice = event->choice;
    struct pfmx_entry entry;

    fputs("#-----------------------------\nName     : ", stdout);
    print_prefix(listing, event);
    print_upper(event->entry.name);
    printf("\nDesc     : %s\nCode     : 0x%" PRIx64 "\nCounters : [ ",
           describe(choice, event->index, PFMX_NO_MASK), event->entry.wide_code);
    for (uint32_t rest = event->entry.counters; rest; rest &= rest - 1)
        printf("%d ", __builtin_ctz(rest));
    if (event->entry.own_counter)
        printf("%" PRIu32 " ", event->entry.code);
    puts("]");
    if (choice != listing->choice)
        printf("Unit     : %s\n", choice->info.name);
    if (listing->has_details)
        print_details(choice, &event->entry, "");
    for (unsigned mask = 0; find_mask(choice, event->index, &mask, &entry); mask++) {
        printf("Umask-%02u : 0x%02" PRIx64 " : [", mask, entry.wide_code);
        print_upper(entry.name);
        printf("] : %s\n", describe(choice, event->index, mask));
        if (listing->has_details)
            print_details(choice, &entry, MASK_INDENT);
    }
}

void print_classic(const struct listing *listing)
{
    print_classic_model(listing->choice);
    for (size_t i = 0; i < listing->count; i++)
        print_classic_event(listing, &listing->events[i]);
}

void print_lines(const struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++) {
        print_prefix(listing, &listing->events[i]);
        print_upper(listing->events[i].entry.name);
        putchar('\n');
    }
}

static bool is_local_alias(const struct pmu_choice *unit, const char *name)
{
    struct pfmx_event event;
    struct pfmx_entry entry;

    return pfmx_event_parse(unit->pmu, name, &event, NULL) ||
           pfmx_entry_at(unit->pmu, NULL, pfmx_event_index(&event), PFMX_NO_MASK, &entry) ||
           entry.needs_prefix;
}

/* `mask` may be NULL. */
static void print_name(const struct listing *listing, const struct shown_event *event,
                       const char *mask)
{
    print_prefix(listing, event);
    printf("%s%s%s\n", event->entry.name, mask ? "." : "", mask ? mask : "");
}

void print_names(const struct listing *listing)
{
    struct pfmx_entry entry;
    const char *name;

    for (size_t i = 0; i < listing->count; i++) {
        const struct shown_event *event = &listing->events[i];

        if (!event->entry.needs_mask && !*event->entry.refusal)
            print_name(listing, event, NULL);
        for (unsigned mask = 0; find_mask(event->choice, event->index, &mask, &entry); mask++)
            if (!*entry.refusal)
                print_name(listing, event, entry.name);
    }
    for (size_t pmu = 0; listing->is_whole && pmu < listing->pmu_count; pmu++)
        for (size_t i = 0; (name = pfmx_alias_at(listing->choice[pmu].pmu, i, NULL)); i++)
            if (pmu == 0 || !is_local_alias(&listing->choice[pmu], name))
                puts(name);
}

static void begin_entry(struct json *json, const struct pmu_choice *choice, unsigned event,
                        unsigned mask, const struct pfmx_entry *entry)
{
    json_object(json, NULL);
    json_string(json, "name", entry->name);
    json_string(json, "description", describe(choice, event, mask));
    json_hex(json, "code", entry->wide_code);
    json_counters(json, &choice->info, entry->counters,
                  entry->own_counter ? entry->code : PFMX_NONE);
    json_bool(json, "precise", entry->precise);
    json_bool(json, "wants_pebs", entry->wants_pebs);
    json_bool(json, "deprecated", entry->deprecated);
    json_number(json, "cmask", entry->cmask);
    json_bool(json, "invert", entry->invert);
    json_bool(json, "edge", entry->edge);
    json_bool(json, "any_thread", entry->any_thread);
    json_bool(json, "equal", entry->equal);
    json_hex(json, "extra", entry->extra);
    json_bool(json, "unfiltered", entry->unfiltered);
    json_bool(json, "user_only", entry->user_only);
    json_bool(json, "by_firmware", entry->by_firmware);
    json_string(json, "errata", *entry->errata ? entry->errata : NULL);
    json_string(json, "refusal", *entry->refusal ? entry->refusal : NULL);
}

static void add_event(struct json *json, const struct shown_event *event)
{
    const struct pmu_choice *choice = event->choice;
    struct pfmx_entry entry;

    begin_entry(json, choice, event->index, PFMX_NO_MASK, &event->entry);
    json_bool(json, "needs_mask", event->entry.needs_mask);
    if (choice->info.kind != PFMX_PMU_CORE) {
        json_string(json, "unit", choice->info.name);
        json_bool(json, "needs_prefix", event->entry.needs_prefix);
    }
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
        add_event(&json, &listing->events[i]);
    json_end_array(&json);
    json_end_object(&json);
}
