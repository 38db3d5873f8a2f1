#include "result.h"

static void add_perf(struct json *json, const struct pfmx_perf *perf)
{
    if (!perf->valid) {
        json_null(json, "perf");
        return;
    }
    json_object(json, "perf");
    json_hex(json, "config", perf->config);
    json_hex(json, "config1", perf->config1);
    json_bool(json, "exclude_user", perf->exclude_user);
    json_bool(json, "exclude_kernel", perf->exclude_kernel);
    json_bool(json, "exclude_hv", perf->exclude_hv);
    json_bool(json, "exclude_host", perf->exclude_host);
    json_bool(json, "exclude_guest", perf->exclude_guest);
    json_number(json, "precise_ip", perf->precise_ip);
    if (perf->refusal)
        json_string(json, "refusal", perf->refusal);
    json_end_object(json);
}

static void add_event(struct json *json, const struct result *result, unsigned index)
{
    const struct pmu_choice *choice = result->choice;
    const struct pfmx_encoding *encoding = &result->config->events[index];
    char name[PFMX_MAX_TEXT + 1];

    result_event_name(result, index, name);
    json_object(json, NULL);
    json_string(json, "name", name);
    if (encoding->added)
        json_bool(json, "added", true);
    json_number(json, "counter", encoding->counter);
    json_counters(json, &choice->info, encoding->counters);
    add_perf(json, &encoding->perf);
    json_end_object(json);
}

static void add_hex_or_null(struct json *json, const char *key, uint32_t value)
{
    if (value == PFMX_NONE)
        json_null(json, key);
    else
        json_hex(json, key, value);
}

static void begin_register(struct json *json, const struct pfmx_register *reg)
{
    json_object(json, NULL);
    if (reg->number != PFMX_NONE)
        json_number(json, "num", reg->number);
    json_string(json, "name", reg->name);
    add_hex_or_null(json, "addr", reg->address);
}

static void add_controls(struct json *json, const char *key, const struct pfmx_register *registers,
                         unsigned count)
{
    json_array(json, key);
    for (unsigned i = 0; i < count; i++) {
        begin_register(json, &registers[i]);
        json_hex(json, "value", registers[i].value);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_pmds(struct json *json, const struct result *result)
{
    json_array(json, "pmds");
    for (unsigned i = 0; i < result->config->pmd_count; i++) {
        const struct pfmx_register *pmd = &result->config->pmds[i];

        begin_register(json, pmd);
        add_hex_or_null(json, "rdpmc", pfmx_rdpmc_index(result->choice->pmu, pmd->number));
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_cover(struct json *json, const char *key, const struct pfmx_cover *cover,
                      const struct pfmx_ranges *asked)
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
    add_controls(json, "registers", cover->registers, cover->register_count);
    json_end_object(json);
}

static void add_cautions(struct json *json, const struct pfmx_config *config)
{
    json_bool(json, "needs_pebs_buffer", config->needs_pebs_buffer);
    json_bool(json, "needs_svm", config->needs_svm);
    json_array(json, "sibling_idle");
    for (uint32_t counter = 0, rest = config->sibling_idle; rest; counter++, rest >>= 1)
        if (rest & 1)
            json_number(json, NULL, counter);
    json_end_array(json);
}

void result_json(struct json *json, const char *key, const struct result *result)
{
    const struct pfmx_config *config = result->config;

    json_object(json, key);
    json_string(json, "pmu", result->choice->info.name);
    json_array(json, "events");
    for (unsigned i = 0; i < config->event_count; i++)
        add_event(json, result, i);
    json_end_array(json);
    add_controls(json, "pmcs", config->pmcs, config->pmc_count);
    add_pmds(json, result);
    add_controls(json, "enable", config->enables, config->enable_count);
    add_cautions(json, config);
    add_cover(json, "code", &config->code, &result->choice->options.code);
    add_cover(json, "data", &config->data, &result->choice->options.data);
    json_end_object(json);
}
