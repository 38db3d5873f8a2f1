/* showevtinfo: lists a PMU's events. */
#define _POSIX_C_SOURCE 200809L

#include "../refusal.h"
#include "../text.h"
#include "../values.h"
#include "listing.h"
#include "pattern.h"
#include "perf_names.h"
#include "search.h"

#include <stdlib.h>
#include <unistd.h>

const char cli_program[] = "showevtinfo";

struct settings {
    struct pmu_request request;
    void (*print)(const struct listing *listing);
    bool sort, details, perf, units;
    uint64_t sort_mask;
};

static const struct cli_usage usage = {
    "showevtinfo",
    "[PATTERN]...",
    "List a PMU's events with their codes, counters and masks. A pattern is a basic regular "
    "expression on the events' names, in any case, or else an event as \"pfmx encode\" takes it. "
    "Patterns and searches also find the events of the processor's units outside the cores. "
    "LIBPFM_FORCE_PMU names the PMU if --pmu does not.",
    "  showevtinfo --pmu core X87_OPS_RETIRED\n"
    "  showevtinfo --pmu skl -L '^L2_'\n"
    "  showevtinfo --pmu spr --perf topdown\n"
    "  showevtinfo --pmu spr_unc_imc CAS_COUNT\n"
    "  showevtinfo --pmu all --search 'l2 miss'\n",
};

enum {
    LINES,
    NAMES,
    JSON,
    PERF,
    UNITS,
    DETAILS,
    SORT,
    SORT_MASK
};

static const struct cli_option options[] = {
    [LINES] = { "list", 'L', NULL, "print only the events' names, one a line" },
    [NAMES] = { "names", 0, NULL, "print every EVENT.MASK, one a line" },
    [JSON] = CLI_JSON_OPTION,
    [PERF] = { "perf", 0, NULL,
               "list perf's names, such as LLC-loads, and what each means on this PMU" },
    [UNITS] = { "units", 0, NULL,
                "also list the events of the processor's units outside the cores" },
    [DETAILS] = { "details", 0, NULL,
                  "show presets, MSR values, errata and refusals on the PMUs of libpfm 3.10 too" },
    [SORT] = { "sort", 's', NULL, "sort by event code" },
    [SORT_MASK] = { "mask", 'm', "HEX", "the bits of the code that -s compares" },
    { 0 },
};

static void take_option(void *state, size_t row, const char *value)
{
    static void (*const printers[])(const struct listing *) = {
        [LINES] = print_lines,
        [NAMES] = print_names,
        [JSON] = print_json,
    };
    struct settings *settings = state;

    if (row == SORT)
        settings->sort = true;
    else if (row == PERF)
        settings->perf = true;
    else if (row == UNITS)
        settings->units = true;
    else if (row == DETAILS)
        settings->details = true;
    else if (row == SORT_MASK)
        settings->sort_mask = parse_hex(value);
    else if (settings->print == print_classic || settings->print == printers[row])
        settings->print = printers[row];
    else
        cli_usage_error("choose only one of -L, --names and --json");
}

/* An event that is listed already keeps its place. */
static void add_event(struct listing *listing, struct shown_event event)
{
    for (size_t i = 0; i < listing->count; i++)
        if (listing->events[i].index == event.index && listing->events[i].choice == event.choice)
            return;
    listing->events[listing->count++] = event;
}

static bool find_event(const struct pmu_choice *choice, unsigned index, struct shown_event *event)
{
    event->choice = choice;
    event->index = index;
    return !pfmx_entry_at(choice->pmu, &choice->options, index, PFMX_NO_MASK, &event->entry) &&
           !event->entry.hidden;
}

static bool add_matches_of(struct listing *listing, const struct pmu_choice *choice,
                           struct pattern *pattern)
{
    struct shown_event event;
    struct pfmx_event parsed;
    bool found = false;

    for (unsigned i = 0; i < choice->info.event_count; i++) {
        if (find_event(choice, i, &event) && pattern_matches(pattern, event.entry.name)) {
            add_event(listing, event);
            found = true;
        }
    }
    if (found || pfmx_event_parse(choice->pmu, pattern->text, &parsed, NULL) ||
        !find_event(choice, pfmx_event_index(&parsed), &event))
        return found;
    add_event(listing, event);
    return true;
}

static bool add_matches(struct listing *listing, const char *pattern)
{
    struct pattern compiled;
    bool found = false;

    compile_pattern(&compiled, pattern);
    for (size_t i = 0; i < listing->pmu_count; i++)
        found |= add_matches_of(listing, &listing->choice[i], &compiled);
    free_pattern(&compiled);
    return found;
}

static uint64_t sort_key(const struct shown_event *event)
{
    return event->choice->info.kind == PFMX_PMU_CORE ? event->entry.wide_code : event->entry.code;
}

/* An insertion sort, because events with equal codes are to keep their order. */
static void sort_by_code(struct listing *listing, uint64_t mask)
{
    struct shown_event *events = listing->events;

    for (size_t i = 1; i < listing->count; i++) {
        struct shown_event moved = events[i];
        size_t place = i;

        for (; place > 0 && (sort_key(&events[place - 1]) & mask) > (sort_key(&moved) & mask);
             place--)
            events[place] = events[place - 1];
        events[place] = moved;
    }
}

static int refuse_unmatched(const struct pmu_choice *choice, const char *pattern, bool json)
{
    struct perf_names found = { 0 };
    struct pfmx_error error;

    set_error(&error, PFMX_E_EVENT, "no event of %s matches \"%.160s\"%s", choice->info.name,
              pattern,
              add_perf_names(&found, choice, pattern) ? "; --perf lists perf's names that do" : "");
    free(found.names);
    return print_refusal(&(struct refusal){ &error, json, .pmu = choice->pmu, .name = pattern });
}

static int show_perf_names(const struct settings *settings, const struct pmu_choice *choice,
                           int count, char **patterns)
{
    bool json = settings->print == print_json;
    struct perf_names found = { 0 };
    struct pfmx_error error;

    if (count == 0)
        add_perf_names(&found, choice, "^");
    for (int i = 0; i < count; i++) {
        if (add_perf_names(&found, choice, patterns[i]))
            continue;
        free(found.names);
        set_error(&error, PFMX_E_EVENT, "none of perf's names on %s matches \"%.160s\"",
                  choice->info.name, patterns[i]);
        return print_refusal(&(struct refusal){ &error, json, choice->pmu, .name = patterns[i] });
    }
    if (json)
        print_perf_json(&found, choice);
    else if (settings->print == print_classic)
        print_perf_table(&found, choice);
    else
        for (size_t i = 0; i < found.count; i++)
            puts(found.names[i]);
    free(found.names);
    return EXIT_SUCCESS;
}

static int show(const struct settings *settings, struct listing *listing, int count,
                char **patterns)
{
    if (count == 0)
        add_matches(listing, "^");
    for (int i = 0; i < count; i++)
        if (!add_matches(listing, patterns[i]))
            return refuse_unmatched(listing->choice, patterns[i], settings->print == print_json);
    if (settings->sort)
        sort_by_code(listing, settings->sort_mask);
    settings->print(listing);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct settings settings = { .print = print_classic, .sort_mask = UINT64_MAX };
    struct search_request search = { 0 };
    const struct cli_group groups[] = {
        pmu_group(&settings.request),
        { "Options", options, take_option, &settings },
        search_group(&search),
        target_group(&settings.request),
    };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);
    struct pmu_candidates pmus;
    const struct pmu_choice *choice = &pmus.choices[0];

    if (settings.perf && (search.words || search.has_limit || settings.sort))
        cli_usage_error("--perf takes patterns, but no --search and no -s");
    if (settings.perf && settings.units)
        cli_usage_error("--perf lists the names of one PMU, so it takes no --units");
    if (search.words || search.has_limit) {
        if (first < argc || settings.sort)
            cli_usage_error("a search takes no pattern and no -s; put several words in quotes");
        search.json = settings.print == print_json;
        search.only_names = !search.json && settings.print != print_classic;
        return cli_finish(run_search(&settings.request, &search));
    }
    if (!choose_classic_pmu(&settings.request, settings.print == print_json, &pmus))
        return cli_finish(EXIT_REFUSED);
    if (settings.perf)
        return cli_finish(show_perf_names(&settings, choice, argc - first, argv + first));

    struct listing listing = {
        .choice = choice,
        .pmu_count = 1 + (settings.units || first < argc ? pmus.unit_count : 0),
        .is_whole = first == argc,
        .has_details = settings.details || !choice->info.classic,
    };
    size_t most = 0;

    for (size_t i = 0; i < listing.pmu_count; i++)
        most += choice[i].info.event_count;
    listing.events = resize_array(NULL, most, sizeof *listing.events);

    int status = show(&settings, &listing, argc - first, argv + first);

    /* Only a person is told, since scripts may read both streams. */
    if (listing.pmu_count <= pmus.unit_count && settings.print == print_classic &&
        isatty(STDOUT_FILENO)) {
        fflush(stdout);
        cli_note(
            "the processor also has %zu units outside the cores; --units lists their events too",
            pmus.unit_count);
    }
    free(listing.events);
    return cli_finish(status);
}
