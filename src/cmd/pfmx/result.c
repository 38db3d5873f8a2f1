#include "result.h"

#include "cautions.h"

#include <stdio.h>
#include <string.h>

#define NAME_SIZE (PFMX_MAX_TEXT + 1)

/* The answer's own PMU is a processor's first. Of rival candidates, it is the one in use. */
static bool is_own(const struct request *request, size_t part)
{
    return part == 0 || !request->pmus->coexist;
}

/* On a hybrid a name has its core type, or it would parse back as other events, or not at all. */
const char *result_name(const struct request *request, const struct pfmx_member *member)
{
    static char plain[NAME_SIZE], prefixed[2 * NAME_SIZE];
    const struct pmu_choice *choice = &request->pmus->choices[member->part];
    const char *folder = member->encoding.perf.folder;

    pfmx_event_format(choice->pmu, &member->event, &choice->options, plain, sizeof plain);
    if (is_unit(request, member->part) ? member->part == 0 || strstr(plain, "::")
                                       : request->pmus->count == 1 || !request->pmus->coexist ||
                                             needs_no_pmu(&member->encoding))
        return plain;
    if (folder && strncmp(plain, folder, strlen(folder)) == 0 && plain[strlen(folder)] == '/')
        return plain;
    snprintf(prefixed, sizeof prefixed, "%s::%s", choice->info.name, plain);
    return prefixed;
}

void result_json_unit(struct json *json, const struct request *request, size_t part)
{
    if (!is_own(request, part) || is_unit(request, part))
        json_string(json, "unit", request->pmus->choices[part].info.name);
}

/* Left out where it is false. */
static void add_flag(struct json *json, const char *key, bool value)
{
    if (value)
        json_bool(json, key, true);
}

static void add_perf(struct json *json, const struct pfmx_perf *perf, bool only_samples)
{
    if (!perf->valid) {
        json_null(json, "perf");
        return;
    }
    json_object(json, "perf");
    json_string(json, "pmu", perf->folder);
    json_number_or_null(json, "type", perf->type);
    json_hex(json, "config", perf->config);
    json_hex(json, "config1", perf->config1);
    json_bool(json, "exclude_user", perf->exclude_user);
    json_bool(json, "exclude_kernel", perf->exclude_kernel);
    json_bool(json, "exclude_hv", perf->exclude_hv);
    json_bool(json, "exclude_host", perf->exclude_host);
    json_bool(json, "exclude_guest", perf->exclude_guest);
    json_number(json, "precise_ip", perf->precise_ip);
    if (perf->config2)
        json_hex(json, "config2", perf->config2);
    if (perf->config3)
        json_hex(json, "config3", perf->config3);
    if (perf->sample_period || only_samples)
        json_hex(json, perf->freq ? "sample_freq" : "sample_period", perf->sample_period);
    add_flag(json, "exclude_idle", perf->exclude_idle);
    add_flag(json, "pinned", perf->pinned);
    add_flag(json, "exclusive", perf->exclusive);
    add_flag(json, "sample_read", perf->sample_read);
    if (perf->scale != 1)
        json_real(json, "scale", perf->scale);
    if (perf->scale_unit)
        json_string(json, "scale_unit", perf->scale_unit);
    if (perf->refusal)
        json_string(json, "refusal", perf->refusal);
    json_end_object(json);
}

/* The answer's `pmu` has no box, so the name keeps one that only --pmu gave. */
static void add_name(struct json *json, const struct request *request,
                     const struct pfmx_member *member)
{
    const struct pmu_choice *choice = &request->pmus->choices[member->part];
    const char *name = result_name(request, member);
    char boxed[2 * NAME_SIZE];

    if (choice->options.target.has_box && !strstr(name, "::")) {
        snprintf(boxed, sizeof boxed, "%s%u::%s", choice->info.name, choice->options.target.box,
                 name);
        name = boxed;
    }
    json_string(json, "name", name);
}

static void add_event(struct json *json, const struct request *request,
                      const struct pfmx_member *member)
{
    const struct pfmx_encoding *encoding = &member->encoding;

    json_object(json, NULL);
    add_name(json, request, member);
    result_json_unit(json, request, member->part);
    if (is_unit(request, member->part))
        json_number_or_null(json, "box", encoding->has_box ? encoding->box : PFMX_NONE);
    if (member->group)
        json_number(json, "group", member->group - 1);
    add_flag(json, "added", encoding->added);
    if (member->label.length) {
        char label[NAME_SIZE];

        snprintf(label, sizeof label, "%.*s", (int)member->label.length,
                 request->parsed.text + member->label.offset);
        json_string(json, "label", label);
    }
    add_flag(json, "weak", encoding->perf.weak);
    add_flag(json, "percore", encoding->perf.percore);
    add_flag(json, "retire_latency", encoding->perf.retire_latency);
    json_number_or_null(json, "counter", encoding->counter);
    json_counters(json, &request->pmus->choices[member->part].info, encoding->counters,
                  encoding->counters ? PFMX_NONE : encoding->counter);
    add_perf(json, &encoding->perf, request->pmus->choices[member->part].info.kind == PFMX_PMU_IBS);
    json_end_object(json);
}

static void begin_register(struct json *json, const struct result *result,
                           const struct pfmx_register *reg)
{
    const char *name = reg->name;
    char prefixed[256];

    if (!is_own(result->request, result->part)) {
        snprintf(prefixed, sizeof prefixed, "%s::%s", result->choice->info.name, name);
        name = prefixed;
    }
    json_object(json, NULL);
    if (reg->number != PFMX_NONE)
        json_number(json, "num", reg->number);
    json_string(json, "name", name);
    result_json_unit(json, result->request, result->part);
    if (is_unit(result->request, result->part))
        json_number_or_null(json, "box", reg->box == PFMX_EVERY_BOX ? PFMX_NONE : reg->box);
    json_hex_or_null(json, "addr", reg->address);
}

static void add_controls(struct json *json, const struct result *result,
                         const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_register(json, result, &registers[i]);
        json_hex(json, "value", registers[i].value);
        add_flag(json, "clears", registers[i].clears);
        json_end_object(json);
    }
}

static void add_pmcs(struct json *json, const struct result *result)
{
    add_controls(json, result, result->config->pmcs, result->config->pmc_count);
}

static void add_enables(struct json *json, const struct result *result)
{
    add_controls(json, result, result->config->enables, result->config->enable_count);
}

static void add_overflows(struct json *json, const struct result *result)
{
    add_controls(json, result, result->config->overflows, result->config->overflow_count);
}

bool is_listed_pmd(const struct pfmx_config *config, unsigned pmd)
{
    /* Where an event is its counter, it may be named twice. */
    for (unsigned i = 0; pmd < config->event_count && !config->events[pmd].counters && i < pmd; i++)
        if (config->events[i].counter == config->pmds[pmd].number)
            return false;
    return config->pmds[pmd].number != PFMX_NONE;
}

static void add_pmds(struct json *json, const struct result *result)
{
    for (unsigned i = 0; i < result->config->pmd_count; i++) {
        const struct pfmx_register *pmd = &result->config->pmds[i];

        if (!is_listed_pmd(result->config, i))
            continue;
        begin_register(json, result, pmd);
        if (is_field(result->config, i))
            json_number(json, "shift", pmd->shift);
        if (pmd->preloaded) {
            json_hex(json, "preload", pmd->value);
            json_hex_or_null(json, "write_addr", pmd->write_address);
            json_number_or_null(json, "overflow_bit",
                                pmd->overflow_bit == PFMX_NO_BIT ? PFMX_NONE : pmd->overflow_bit);
        }
        json_hex_or_null(json, "rdpmc", pfmx_rdpmc_index(result->choice->pmu, pmd->number));
        json_end_object(json);
    }
}

/* One array, with the registers of each PMU in turn. */
static inline void add_registers(struct json *json, const char *key, const struct request *request,
                                 void (*add)(struct json *json, const struct result *result))
{
    json_array(json, key);
    for (size_t part = 0; part < request->parsed.part_count; part++) {
        const struct result result = result_of(request, part);

        add(json, &result);
    }
    json_end_array(json);
}

static void add_cover(struct json *json, const char *key, const struct result *result,
                      const struct pfmx_cover *cover, const struct pfmx_ranges *asked)
{
    if (cover->register_count == 0)
        return;
    json_object(json, key);
    json_bool(json, "fine", cover->fine);
    json_array(json, "ranges");
    for (unsigned i = 0; i < asked->count; i++) {
        json_object(json, NULL);
        json_hex(json, "start", asked->ranges[i].start);
        json_hex(json, "end", asked->ranges[i].end);
        json_hex(json, "early", cover->early[i]);
        json_hex(json, "late", cover->late[i]);
        json_array(json, "pairs");
        for (unsigned pair = 0; pair < cover->register_count / 2; pair++)
            if (cover->range_of_pair[pair] == i)
                json_number(json, NULL, pair);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_array(json, "registers");
    add_controls(json, result, cover->registers, cover->register_count);
    json_end_array(json);
    json_end_object(json);
}

static void add_cautions(struct json *json, const struct pfmx_request *parsed)
{
    struct cautions all = { 0 };

    for (size_t part = 0; part < parsed->part_count; part++)
        cautions_gather(&all, &parsed->configs[part]);
    add_flag(json, "multiplexed", parsed->multiplexed);
    json_bool(json, "needs_pebs_buffer", all.needs_pebs_buffer);
    json_bool(json, "needs_svm", all.needs_svm);
    json_set(json, "sibling_idle", all.sibling_idle);
}

void result_json(struct json *json, const struct request *request)
{
    const struct result own = result_of(
        request, request->pmus->coexist ? 0 : (size_t)__builtin_ctz(request_parts(request)));

    json_object(json, NULL);
    json_string(json, "pmu", own.choice->info.name);
    json_array(json, "events");
    for (size_t i = 0; i < request->parsed.count; i++)
        add_event(json, request, &request->parsed.members[i]);
    json_end_array(json);
    add_registers(json, "pmcs", request, add_pmcs);
    add_registers(json, "pmds", request, add_pmds);
    add_registers(json, "enable", request, add_enables);
    add_registers(json, "overflow", request, add_overflows);
    add_cautions(json, &request->parsed);
    add_cover(json, "code", &own, &own.config->code, &own.choice->options.code);
    add_cover(json, "data", &own, &own.config->data, &own.choice->options.data);
    json_end_object(json);
}
