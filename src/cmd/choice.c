#include "choice.h"

#include "cpuid_file.h"
#include "refusal.h"

#include <string.h>

enum {
    OPTION_PMU,
    OPTION_CPUID
};

static const struct cli_option pmu_options[] = {
    [OPTION_PMU] = { "pmu", 0, "PMU",
                     "a name or alias from \"pfmx pmus\", or a CPU id such as GenuineIntel-6-8F; "
                     "by default "
                     "this machine's" },
    [OPTION_CPUID] = { "cpuid", 0, "FILE",
                       "use the machine on which \"cpuid -r\" printed FILE, not this one; - is "
                       "standard input" },
    { 0 },
};

static void take_cpuid(void *state, size_t row, const char *value)
{
    struct pmu_request *request = state;

    (void)row;
    if (request->cpuid_file)
        cli_usage_error("given twice");
    request->cpuid_file = value;
}

static void take_pmu(void *state, size_t row, const char *value)
{
    if (row == OPTION_PMU)
        ((struct pmu_request *)state)->name = value;
    else
        take_cpuid(state, row, value);
}

struct cli_group cpuid_group(struct pmu_request *request)
{
    return (struct cli_group){ "Options", &pmu_options[OPTION_CPUID], take_cpuid, request };
}

struct cli_group pmu_group(struct pmu_request *request)
{
    return (struct cli_group){ "Options", pmu_options, take_pmu, request };
}

static bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

void check_input_usage(const struct pmu_request *request, const char *event_file)
{
    if (is_standard_input(request->cpuid_file) && is_standard_input(event_file))
        cli_usage_error("the events come from standard input, so --cpuid needs a file");
}

static const char *processor_of(const struct pmu_request *request)
{
    if (request->cpuid_file)
        return "the processor that --cpuid describes";
    return request->name ? request->name : "this machine's processor";
}

static size_t find_matches(const struct pmu_request *request, struct pfmx_match *matches)
{
    const char *name = request->name;
    struct pfmx_cpu cpu;

    if (request->forced) {
        matches[0] = *request->forced;
        return 1;
    }
    if (!name)
        return pfmx_host_detect(NULL, matches);
    matches[0] = (struct pfmx_match){ .pmu = pfmx_pmu_find(name) };
    if (matches[0].pmu)
        return 1;
    return pfmx_cpu_parse(name, &cpu) ? 0 : pfmx_detect(&cpu, matches);
}

static void add_name(struct buffer *names, const char *name)
{
    buffer_add(names, names->length ? ", " : "");
    buffer_add(names, name);
}

static void list_all_pmus(void)
{
    struct buffer names = { 0 };
    struct pfmx_pmu_info info;

    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++)
        add_name(&names, info.name);
    cli_note("the choices are %s", buffer_text(&names));
    buffer_free(&names);
}

static size_t refuse_unknown(const struct pmu_request *request, bool json)
{
    const char *name = request->name;
    struct pfmx_error error;
    struct pfmx_cpu cpu;
    bool is_cpu = !name || request->cpuid_file || !pfmx_cpu_parse(name, &cpu);

    if (is_cpu)
        set_error(&error, PFMX_E_PMU, "there is no table for %s; choose a PMU with --pmu%s",
                  processor_of(request), request->cpuid_file ? " alone" : "");
    else
        set_error(&error, PFMX_E_PMU, "no PMU is named \"%.80s\"; \"pfmx pmus\" lists them", name);
    print_refusal(&(struct refusal){ &error, json, .pmu_name = is_cpu ? NULL : name });
    if (is_cpu && !json)
        list_all_pmus();
    return 0;
}

/* Beside --cpuid, a name picks one of that machine's PMUs, with its counters. */
static size_t keep_named(const char *name, bool json, struct pfmx_match *matches, size_t count)
{
    const struct pfmx_pmu *named = pfmx_pmu_find(name);
    struct buffer names = { 0 };
    struct pfmx_pmu_info info;
    struct pfmx_error error;

    for (size_t i = 0; i < count; i++) {
        if (matches[i].pmu == named) {
            matches[0] = matches[i];
            return 1;
        }
    }
    for (size_t i = 0; i < count && !pfmx_pmu_info(matches[i].pmu, NULL, &info); i++)
        add_name(&names, info.name);
    set_error(&error, PFMX_E_PMU,
              "the processor that --cpuid describes has no PMU \"%.80s\"; it has %s", name,
              buffer_text(&names));
    print_refusal(&(struct refusal){ .error = &error, .json = json });
    buffer_free(&names);
    return 0;
}

/* 0 after a refusal. */
static size_t match_or_refuse(const struct pmu_request *request, bool json,
                              struct pfmx_match *matches)
{
    struct pfmx_cpu cpu;
    size_t count;

    if (!request->cpuid_file) {
        count = find_matches(request, matches);
        return count ? count : refuse_unknown(request, json);
    }
    if (!read_cpuid_file(request->cpuid_file, json, &cpu))
        return 0;
    count = pfmx_detect(&cpu, matches);
    if (count == 0)
        return refuse_unknown(request, json);
    return request->name ? keep_named(request->name, json, matches, count) : count;
}

static struct pfmx_target merge_targets(const struct pmu_request *request,
                                        struct pfmx_target target, unsigned first_fixed)
{
    const struct pfmx_target *asked = &request->options.target;

    if (request->has_smt)
        target.smt_off = asked->smt_off;
    if (asked->counters)
        target.counters = asked->counters;
    if (asked->has_fixed_counters) {
        uint64_t fixed = (uint64_t)request->fixed << first_fixed;

        target.has_fixed_counters = true;
        /* No PMU has every counter, so the library refuses numbers that are past the last. */
        target.fixed_counters = fixed > UINT32_MAX ? UINT32_MAX : (uint32_t)fixed;
    }
    if (asked->addresses)
        target.addresses = asked->addresses;
    if (asked->kernel_el)
        target.kernel_el = asked->kernel_el;
    for (size_t i = 0; i < COUNT_OF(target.firmware_events); i++)
        if (asked->firmware_events[i].counters)
            target.firmware_events[i] = asked->firmware_events[i];
    for (size_t i = 0; i < COUNT_OF(target.unavailable); i++)
        target.unavailable[i] |= asked->unavailable[i];
    target.reserved |= asked->reserved;
    target.lacks |= asked->lacks;
    target.absent_events |= asked->absent_events;
    return target;
}

/* `info` is then the model's own if the options do not suit it. */
static struct pmu_choice apply_request(const struct pmu_request *request, struct pfmx_match match)
{
    struct pmu_choice choice = { .pmu = match.pmu, .options = request->options, .match = match };

    pfmx_pmu_info(match.pmu, NULL, &choice.info);
    choice.options.target = merge_targets(request, match.target, choice.info.first_fixed);
    pfmx_pmu_info(match.pmu, &choice.options, &choice.info);
    return choice;
}

bool find_candidates(const struct pmu_request *request, bool json, struct pmu_candidates *found)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    found->count = match_or_refuse(request, json, matches);
    for (size_t i = 0; i < found->count; i++) {
        found->choices[i] = apply_request(request, matches[i]);
        if (matches[i].fallback)
            cli_note("there is no table for %s; using %s, which has only the common events",
                     processor_of(request), found->choices[i].info.name);
    }
    return found->count > 0;
}

static bool has_foreign_prefix(const char *text, const struct pmu_choice *choice)
{
    struct pfmx_event event;

    return pfmx_event_parse(choice->pmu, text, &event, NULL) == PFMX_E_PMU;
}

/* Whether the event's prefix, "pmu::" or "linux_name/", suits this PMU and rules out another. */
static bool is_prefixed_for(const char *event, const struct pmu_choice *choice,
                            const struct pmu_candidates *found)
{
    for (size_t i = 0; i < found->count; i++)
        if (has_foreign_prefix(event, &found->choices[i]))
            return !has_foreign_prefix(event, choice);
    return false;
}

/* Every event must name the PMU: a bare name may be meant for all core types. */
static bool is_picked(const struct pmu_choice *choice, const struct pmu_candidates *found,
                      const struct event_list *events)
{
    for (size_t i = 0; i < events->count; i++)
        if (!is_prefixed_for(event_text(events, i), choice, found))
            return false;
    return events->count > 0;
}

static void refuse_several(const struct pmu_candidates *found, const struct event_list *events,
                           bool json)
{
    struct buffer names = { 0 };
    struct pfmx_error error;

    for (size_t i = 0; i < found->count; i++) {
        add_name(&names, found->choices[i].info.name);
        buffer_add(&names, " (");
        buffer_add(&names, found->choices[i].info.title);
        buffer_add(&names, ")");
    }
    set_error(&error, PFMX_E_PMU, "several PMUs match the processor: %s; choose one with --pmu%s",
              buffer_text(&names), events ? ", or put its name and \"::\" before every event" : "");
    print_refusal(&(struct refusal){ &error, json, .list = events });
    buffer_free(&names);
}

const struct pmu_choice *pick_candidate(const struct pmu_candidates *found,
                                        const struct event_list *events, bool json)
{
    const struct pmu_choice *picked = NULL;
    size_t count = 0;

    if (found->count == 1)
        return &found->choices[0];
    for (size_t i = 0; events && i < found->count; i++) {
        if (is_picked(&found->choices[i], found, events)) {
            picked = &found->choices[i];
            count++;
        }
    }
    if (count == 1)
        return picked;
    refuse_several(found, events, json);
    return NULL;
}

bool choose_pmu(const struct pmu_request *request, const struct event_list *events, bool json,
                struct pmu_choice *choice)
{
    struct pmu_candidates found;
    const struct pmu_choice *picked =
        find_candidates(request, json, &found) ? pick_candidate(&found, events, json) : NULL;
    struct pfmx_config config;
    struct pfmx_error error;

    if (!picked)
        return false;
    *choice = *picked;
    if (!pfmx_pmu_info(choice->pmu, &choice->options, &choice->info))
        return true;
    /* Encoding checks the options first, and says what is wrong with them. */
    pfmx_encode(choice->pmu, "", &choice->options, &config, &error);
    print_refusal(&(struct refusal){ &error, json, .pmu = choice->pmu });
    return false;
}
