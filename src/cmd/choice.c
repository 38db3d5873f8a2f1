#define _POSIX_C_SOURCE 200809L

#include "choice.h"

#include "input.h"
#include "refusal.h"
#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_PMU,
    OPTION_CPUID
};

static const struct cli_option pmu_options[] = {
    [OPTION_PMU] = { "pmu", 0, "PMU",
                     "a PMU or a unit from \"pfmx pmus\", or a CPU id as perf writes it, such as "
                     "GenuineIntel-6-8F, 0x410fd4f0 or IBM,3931; by default this machine's" },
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

static bool refuse_size(struct pfmx_error *error)
{
    return set_error(
        error, PFMX_E_RANGE,
        "a CPUID dump may have at most %u MiB; \"cpuid -r -1\" prints all that is needed",
        PFMX_MAX_CPUID_DUMP >> 20);
}

static bool read_dump(const char *path, FILE *dump, struct pfmx_error *error)
{
    if (input_size(path) > PFMX_MAX_CPUID_DUMP)
        return refuse_size(error);

    struct input *file = input_open(path);
    size_t size = 0;

    /* The parser refuses a NUL, so the rest of a binary file can stay unread. */
    for (int c = EOF; c && (c = input_byte(file)) != EOF && size++ < PFMX_MAX_CPUID_DUMP;)
        putc_unlocked(c, dump);

    bool read = !file->error || set_error(error, PFMX_E_SYSTEM, "%s", strerror(file->error));

    input_close(file);
    return read && (size <= PFMX_MAX_CPUID_DUMP || refuse_size(error));
}

static uint64_t line_at(const char *text, size_t offset)
{
    uint64_t line = 1;

    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool read_cpuid_file(const char *path, bool json, struct pfmx_cpu *cpu)
{
    struct origin origin = { input_name(path), 0 };
    struct pfmx_error error;
    struct text dump;
    bool good = read_dump(path, text_open(&dump), &error);

    text_close(&dump);
    if (good && pfmx_cpuid_parse(dump.data, dump.length, cpu, &error)) {
        origin.line = error.length ? line_at(dump.data, error.offset) : 0;
        good = false;
    }
    if (!good)
        print_refusal(&(struct refusal){ &error, json, .origin = origin });
    free(dump.data);
    return good;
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
    if (request->forced) {
        matches[0] = *request->forced;
        return 1;
    }
    return request->name ? pfmx_detect_named(request->name, matches)
                         : pfmx_host_detect(NULL, matches);
}

static void add_name(FILE *names, const char *name)
{
    fprintf(names, "%s%s", ftell(names) > 0 ? ", " : "", name);
}

static void list_all_pmus(void)
{
    struct text text;
    FILE *names = text_open(&text);
    struct pfmx_pmu_info info;

    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++)
        add_name(names, info.name);
    cli_note("the choices are %s", text_close(&text));
    free(text.data);
}

/* False unless the name is a unit's with a number after it. */
static bool explain_box(const char *name, struct pfmx_error *error)
{
    struct pfmx_pmu_info info;
    size_t length = strlen(name);
    bool found = false;

    while (!found && length > 0 && isdigit((unsigned char)name[length - 1])) {
        char *stem = copy_text(name, --length);

        found = !pfmx_pmu_info(pfmx_pmu_find(stem), NULL, &info) && info.kind != PFMX_PMU_CORE;
        free(stem);
    }
    if (found && info.boxes == 1)
        set_error(error, PFMX_E_PMU,
                  "the box \"%.80s\" does not exist; %s has only one, which takes no number", name,
                  info.name);
    else if (found)
        set_error(error, PFMX_E_PMU,
                  "the box \"%.80s\" does not exist; %s has at most the boxes 0 to %u", name,
                  info.name, info.boxes - 1u);
    return found;
}

static size_t refuse_unknown(const struct pmu_request *request, bool json)
{
    const char *name = request->name;
    struct pfmx_error error;
    struct pfmx_cpu cpu;
    bool is_cpu = !name || request->cpuid_file || !pfmx_cpu_parse(name, &cpu);

    if (!is_cpu && explain_box(name, &error)) {
        print_refusal(&(struct refusal){ .error = &error, .json = json });
        return 0;
    }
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

/* Beside --cpuid, a name picks among that machine's PMUs, which keep their counters. */
static size_t keep_named(const char *name, bool json, struct pfmx_match *matches, size_t count)
{
    struct pfmx_match named[PFMX_MAX_MATCHES];
    size_t named_count = pfmx_detect_named(name, named), kept = 0;
    struct pfmx_pmu_info info;
    struct pfmx_error error;
    struct pfmx_match unit;
    struct text text;

    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < named_count; j++)
            if (matches[i].pmu == named[j].pmu)
                matches[kept++] = matches[i];
    if (kept > 0)
        return kept;
    if (named_count == 1 && !pfmx_detect_unit(&matches[0], named[0].pmu, &unit)) {
        unit.target.has_box = named[0].target.has_box;
        unit.target.box = named[0].target.box;
        matches[0] = unit;
        return 1;
    }

    FILE *names = text_open(&text);

    for (size_t i = 0; i < count && !pfmx_pmu_info(matches[i].pmu, NULL, &info); i++)
        add_name(names, info.name);
    set_error(&error, PFMX_E_PMU,
              "the processor that --cpuid describes has no PMU \"%.80s\"; it has %s", name,
              text_close(&text));
    print_refusal(&(struct refusal){ .error = &error, .json = json });
    free(text.data);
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
    if (request->has_watchdog)
        target.watchdog_off = asked->watchdog_off;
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
    if (asked->revision)
        target.revision = asked->revision;
    target.lacks = (target.lacks & ~(unsigned)asked->gains) | asked->lacks;
    target.gains = (uint16_t)((target.gains & ~asked->lacks) | asked->gains);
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

/* An id without its stepping or `uarch` may stand for several processors with fewer PMUs each. */
static bool coexist(const struct pmu_request *request, struct pfmx_cpu cpu, size_t count)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    if (cpu.vendor == PFMX_VENDOR_RISCV)
        return count == 1;
    if (count == 1 || !request->name || !cpu.any_stepping)
        return true;
    cpu.any_stepping = false;
    return pfmx_detect(&cpu, matches) == count;
}

/* Of the options, only the rules bear on a unit. */
static void add_units(const struct pmu_request *request, struct pmu_candidates *found)
{
    const struct pfmx_pmu *unit;

    for (size_t i = 0; (unit = pfmx_unit_at(found->choices[0].pmu, i)); i++) {
        struct pmu_choice *choice = &found->choices[found->count + found->unit_count++];

        *choice = (struct pmu_choice){ .pmu = unit, .options.rules = request->options.rules };
        pfmx_detect_unit(&found->choices[0].match, unit, &choice->match);
        choice->options.target = choice->match.target;
        pfmx_pmu_info(unit, &choice->options, &choice->info);
    }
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
    found->coexist = found->count > 0 && coexist(request, matches[0].cpu, found->count);
    found->unit_count = 0;
    if (found->coexist)
        add_units(request, found);
    return found->count > 0;
}

void list_parts(const struct pmu_candidates *pmus, size_t count, struct pfmx_part *parts)
{
    for (size_t i = 0; i < count; i++)
        parts[i] =
            (struct pfmx_part){ .pmu = pmus->choices[i].pmu, .options = &pmus->choices[i].options };
}

const char *kind_name(unsigned kind)
{
    static const char *const names[] = {
        [PFMX_PMU_CORE] = "core",
        [PFMX_PMU_UNCORE] = "uncore",
        [PFMX_PMU_FREE_RUNNING] = "free_running",
        [PFMX_PMU_ENERGY] = "energy",
        [PFMX_PMU_IBS] = "ibs",
    };

    return names[kind];
}

bool refuse_several(const struct pmu_candidates *found, const struct event_list *events, bool json)
{
    struct text text;
    FILE *names = text_open(&text);
    struct pfmx_error error;

    for (size_t i = 0; i < found->count; i++) {
        add_name(names, found->choices[i].info.name);
        fprintf(names, " (%s)", found->choices[i].info.title);
    }
    set_error(&error, PFMX_E_PMU, "several PMUs match the processor: %s; choose one with --pmu%s",
              text_close(&text), events ? ", or put its name and \"::\" before every event" : "");
    print_refusal(&(struct refusal){ &error, json, .list = events });
    free(text.data);
    return false;
}

bool check_options(const struct pmu_choice *choice, bool json)
{
    struct pfmx_pmu_info info;
    struct pfmx_config config;
    struct pfmx_error error;

    if (!pfmx_pmu_info(choice->pmu, &choice->options, &info))
        return true;
    /* Encoding checks the options first, and says what is wrong with them. */
    pfmx_encode(choice->pmu, "", &choice->options, &config, &error);
    print_refusal(&(struct refusal){ &error, json, .pmu = choice->pmu });
    return false;
}

bool choose_with_units(const struct pmu_request *request, bool json, struct pmu_candidates *found)
{
    if (!find_candidates(request, json, found))
        return false;
    if (found->count > 1)
        return refuse_several(found, NULL, json);
    return check_options(&found->choices[0], json);
}
