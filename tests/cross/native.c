/* The native API's part of the transcript. It needs no C library. */
#include "cross/transcript.h"

#include <perfmon/pfmx_decode.h>
#include <perfmon/pfmx_plan.h>

#include "base/bits.h"

#define PLAN_EVENTS 24

/* check.py knows the answers to these. */
static const char *const anchors[][2] = {
    { "skl", "L2_RQSTS:MISS:u" },
    { "spr", "OCR.DEMAND_RFO.ANY_RESPONSE" },
    { "amd64_fam19h_zen4", "op_cache_hit_miss.op_cache_hit" },
    { "arm_n1", "L1D_CACHE" },
    { "power9", "PM_INST_CMPL" },
    { "riscv_qemu", "DTLB_READ_MISS" },
};

static void put_registers(const char *kind, const struct pfmx_register *registers, unsigned count)
{
    if (count > 0)
        put_word(kind);
    for (unsigned i = 0; i < count; i++)
        put_register(registers[i].number, registers[i].value, registers[i].address);
}

static void put_cover(const char *kind, const struct pfmx_cover *cover, unsigned ranges)
{
    put_registers(kind, cover->registers, cover->register_count);
    for (unsigned i = 0; i < ranges && cover->register_count; i++) {
        put_number(cover->early[i]);
        put_number(cover->late[i]);
    }
}

static void put_encoding(const struct pfmx_encoding *encoding)
{
    const struct pfmx_perf *perf = &encoding->perf;

    put_word("event");
    put_number(encoding->counter);
    put_number(encoding->counters);
    put_number(perf->config);
    put_number(perf->config1);
    put_number(perf->valid | perf->exclude_user << 1 | perf->exclude_kernel << 2 |
               perf->exclude_hv << 3 | perf->exclude_host << 4 | perf->exclude_guest << 5 |
               perf->precise_ip << 6);
}

static void start_line(const char *kind, const struct pfmx_pmu *pmu, const char *request)
{
    put_word(kind);
    put_word(info_of(pmu).name);
    put_word(request);
}

static void put_error(const struct pfmx_error *error)
{
    put_word(pfmx_status_name(error->status));
    put_number(error->culprits);
    put_number(error->offset);
    put_number(error->length);
    put_word(error->message);
}

static void write_encoding(const struct pfmx_pmu *pmu, const char *list,
                           const struct pfmx_options *options)
{
    struct pfmx_config config;
    struct pfmx_error error;

    start_line("encode", pmu, list);
    if (pfmx_encode(pmu, list, options, &config, &error)) {
        put_error(&error);
    } else {
        put_word("ok");
        put_registers("pmcs", config.pmcs, config.pmc_count);
        put_registers("pmds", config.pmds, config.pmd_count);
        put_registers("enables", config.enables, config.enable_count);
        put_registers("overflows", config.overflows, config.overflow_count);
        put_cover("code", &config.code, options->code.count);
        put_cover("data", &config.data, options->data.count);
        for (unsigned i = 0; i < config.event_count; i++)
            put_encoding(&config.events[i]);
    }
    end_line();
}

static void write_event(const struct pfmx_pmu *pmu, const char *name)
{
    char text[PFMX_MAX_TEXT];
    struct pfmx_event event;
    struct pfmx_error error;

    start_line("parse", pmu, name);
    if (pfmx_event_parse(pmu, name, &event, &error)) {
        put_error(&error);
    } else {
        pfmx_event_format(pmu, &event, NULL, text, sizeof text);
        put_word(text);
        if (pfmx_describe(pmu, pfmx_event_index(&event), PFMX_NO_MASK, text, sizeof text))
            put_word(text);
    }
    end_line();
}

static void write_decoding(const struct pfmx_pmu *pmu, const char *list)
{
    static struct pfmx_decoding decoding;
    struct pfmx_config config;
    char name[PFMX_MAX_TEXT];

    if (pfmx_encode(pmu, list, NULL, &config, NULL) ||
        pfmx_decode_registers(pmu, config.pmcs, config.pmc_count, NULL, &decoding, NULL))
        return;
    start_line("decode", pmu, list);
    for (unsigned i = 0; i < decoding.counter_count; i++) {
        const struct pfmx_decoded_counter *counter = &decoding.counters[i];

        put_number(counter->counter);
        for (unsigned j = 0; j < counter->match_count; j++)
            if (pfmx_event_format(pmu, &counter->matches[j], NULL, name, sizeof name))
                put_word(name);
    }
    end_line();
}

static void write_plan(const struct pfmx_pmu *pmu, struct choices from)
{
    static char workspace[64 * 1024];
    struct pfmx_event events[PLAN_EVENTS];
    struct pfmx_plan_request request = { .events = events, .effort = 10 };
    struct pfmx_plan_error error;
    struct pfmx_plan plan;
    size_t run, position;

    start_line("plan", pmu, "");
    for (unsigned i = 0; i < PLAN_EVENTS; i++) {
        char name[PFMX_MAX_TEXT];
        struct text text = { name, sizeof name, 0 };

        choose_event(&from, pmu, &text);
        pfmx_text_finish(&text);
        request.count += !pfmx_event_parse(pmu, name, &events[request.count], NULL);
    }
    if (pfmx_plan(pmu, &request, NULL, workspace, sizeof workspace, &plan, &error)) {
        put_error(&error.error);
    } else {
        put_number(plan.lower_bound);
        for (size_t i = 0; !pfmx_plan_locate(&plan, i, &run, &position); i++)
            put_number(run);
    }
    end_line();
}

void write_native_transcript(void)
{
    const struct pfmx_pmu *pmu;
    struct pfmx_options options = { 0 };
    uint64_t seed = 1;

    for (size_t i = 0; i < COUNT_OF(anchors); i++)
        write_encoding(pfmx_pmu_find(anchors[i][0]), anchors[i][1], &options);
    for (size_t index = 0; (pmu = pfmx_pmu_at(index)); index++) {
        for (unsigned i = 0; i < request_count(pmu); i++) {
            struct choices from = seeded_choices(&seed);
            char list[PFMX_MAX_TEXT];
            struct text text = { list, sizeof list, 0 };

            choose_options(&from, pmu, &options);
            choose_list(&from, pmu, i % 2 ? 10 : 3, &text);
            pfmx_text_finish(&text);
            write_encoding(pmu, list, &options);
            list[pfmx_event_length(list)] = '\0';
            if (i % 4 == 0)
                write_event(pmu, list);
            if (i % 16 == 0)
                write_decoding(pmu, list);
            if (i % 64 == 0)
                write_plan(pmu, seeded_choices(&seed));
        }
    }
}
