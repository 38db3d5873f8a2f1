#include "fuzz/fuzz.h"

#include "core/resolve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char notes[2][PFMX_MAX_TEXT];
static unsigned note_count;

void note(const struct pfmx_pmu *pmu, const char *text)
{
    snprintf(notes[note_count++ % 2], sizeof notes[0], "%s: %s", info_of(pmu).name, text);
}

void note_text(const char *text)
{
    snprintf(notes[note_count++ % 2], sizeof notes[0], "%s", text);
}

void broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken: %s\nLast tried:\n  %s\n  %s\n", file, line, condition,
            notes[note_count % 2], notes[(note_count + 1) % 2]);
    abort();
}

void *exact_copy(const void *bytes, size_t size)
{
    void *copy = malloc(size ? size : 1);

    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

static void add_perf_name(struct choices *from, const struct pfmx_pmu *pmu, struct text *text)
{
    unsigned count = 0;

    while (pfmx_perf_name_at(pmu, count))
        count++;
    if (count > 0)
        pfmx_text_add(text, pfmx_perf_name_at(pmu, choose_below(from, count)));
}

const struct pfmx_pmu *choose_pmu_or_unit(struct choices *from)
{
    const struct pfmx_pmu *unit =
        chance(from, 3) ? pfmx_unit_at(NULL, choose_below(from, UNIT_COUNT)) : NULL;

    return unit ? unit : choose_pmu(from);
}

char *choose_text(struct choices *from, const struct pfmx_pmu *pmu)
{
    char buffer[2 * PFMX_MAX_TEXT];
    struct text text = { buffer, sizeof buffer, 0 };

    while (from->left) {
        uint8_t byte = (uint8_t)choose_bits(from, 8);

        if (byte >= 0xc0) {
            choose_event(from, pmu, &text);
            pfmx_text_add(&text, byte >= 0xe0 && from->left ? "," : "");
        } else if (byte >= 0xb8) {
            pfmx_text_add(&text,
                          pfmx_names + pfmx_spellings[choose_below(from, SPELLING_COUNT)].name);
        } else if (byte >= 0xb0) {
            pfmx_text_add(&text, "0x");
            pfmx_text_hex(&text, choose_bits(from, 8 * (byte - 0xaf)));
        } else if (byte >= 0xa4 && byte < 0xac) {
            add_perf_name(from, pmu, &text);
        } else if (byte >= 0xac) {
            pfmx_text_add(&text, byte % 2 ? info_of(pmu).name : info_of(pmu).linux_names);
        } else {
            pfmx_text_bytes(&text, (const char *)&byte, 1);
        }
    }
    pfmx_text_finish(&text);
    return exact_copy(buffer, strlen(buffer) + 1);
}

void check_error(enum pfmx_status status, const struct pfmx_error *error, size_t text_length)
{
    REQUIRE(error->status == status);
    REQUIRE(error->offset <= text_length && error->length <= text_length - error->offset);
    REQUIRE(error->message[0] && memchr(error->message, 0, sizeof error->message));
}

bool is_chain(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    struct target target;
    struct resolved resolved;

    return !pfmx_init_target(&target, pmu, NULL) &&
           !pfmx_resolve(&target, event_of(event), &resolved) && resolved.flags & IS_CHAIN;
}

static void check_distinct(const struct pfmx_register *registers, unsigned count)
{
    REQUIRE(count <= PFMX_MAX_REGISTERS);
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < i; j++)
            REQUIRE(registers[i].number != registers[j].number ||
                    registers[i].number == PFMX_NONE || registers[i].shift != registers[j].shift ||
                    registers[i].box != registers[j].box ||
                    (registers[i].unit->unit && runs_freely(registers[i].unit)));
}

void check_config(const struct pfmx_config *config, const struct pfmx_options *options)
{
    const struct pfmx_target *target = &options->target;

    check_distinct(config->pmcs, config->pmc_count);
    /* Where each event is a counter, one may be named twice. */
    if (config->pmd_count &&
        info_of(config->pmds[0].unit).general | info_of(config->pmds[0].unit).fixed)
        check_distinct(config->pmds, config->pmd_count);
    REQUIRE(config->event_count <= config->pmd_count);
    for (unsigned i = 0; i < config->event_count; i++) {
        const struct pfmx_encoding *event = &config->events[i];

        REQUIRE(!event->added || (i > 0 && i + 2 >= config->event_count));
        if (event->counter == PFMX_NONE && !event->counters)
            continue;
        REQUIRE(event->counter == config->pmds[i].number);
        if (!event->counters) {
            REQUIRE(event->counter == event->perf.config && !config->pmc_count);
            continue;
        }
        REQUIRE(event->counter < 32 && event->counters >> event->counter & 1);
        REQUIRE(!(target->reserved >> event->counter & 1));
    }
    for (unsigned i = 0; i < config->pmc_count; i++) {
        unsigned pmc = config->pmcs[i].number;

        REQUIRE(pmc < 128 && !(target->unavailable[pmc / 64] >> pmc % 64 & 1));
    }
}

static bool same_registers(const struct pfmx_register *a, const struct pfmx_register *b,
                           unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (a[i].number != b[i].number || a[i].value != b[i].value)
            return false;
    return true;
}

bool same_perf(const struct pfmx_perf *a, const struct pfmx_perf *b)
{
    return a->valid == b->valid && a->config == b->config && a->config1 == b->config1 &&
           a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel &&
           a->exclude_hv == b->exclude_hv && a->exclude_host == b->exclude_host &&
           a->exclude_guest == b->exclude_guest && a->precise_ip == b->precise_ip &&
           a->config2 == b->config2 && a->config3 == b->config3 && a->type == b->type &&
           a->sample_period == b->sample_period && a->freq == b->freq && a->scale == b->scale &&
           a->pinned == b->pinned && a->exclusive == b->exclusive &&
           a->exclude_idle == b->exclude_idle && a->sample_read == b->sample_read;
}

bool same_program(const struct pfmx_config *a, const struct pfmx_config *b)
{
    if (a->event_count != b->event_count || a->pmc_count != b->pmc_count ||
        a->pmd_count != b->pmd_count)
        return false;
    for (unsigned i = 0; i < a->event_count; i++)
        if (!same_perf(&a->events[i].perf, &b->events[i].perf))
            return false;
    return same_registers(a->pmcs, b->pmcs, a->pmc_count) &&
           same_registers(a->pmds, b->pmds, a->pmd_count);
}

void check_canonical_name(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                          const struct pfmx_options *options)
{
    char name[PFMX_MAX_TEXT], again[PFMX_MAX_TEXT];
    struct pfmx_config before, after;
    struct pfmx_event parsed;

    if (pfmx_encode_events(pmu, event, 1, options, &before, NULL))
        return;

    size_t length = pfmx_event_format(pmu, event, options, name, sizeof name);

    note(pmu, name);
    REQUIRE(length > 0 && length == strlen(name));

    enum pfmx_status status = pfmx_event_parse(pmu, name, &parsed, NULL);

    /* That call goes by the hardware's rules, which refuse some events that Linux opens. */
    if (options->rules == PFMX_RULES_LINUX &&
        (status == PFMX_E_MODIFIER ||
         (status == PFMX_E_RANGE && pfmx_event_get(event, "period", NULL))))
        return;
    REQUIRE(status == PFMX_OK);
    /* The decoder may give a code its portable name, which parses to the code. */
    if (!pfmx_names[pfmx_aliases[event_of(event)->alias].meaning]) {
        REQUIRE(pfmx_event_format(pmu, &parsed, options, again, sizeof again) == length);
        REQUIRE(strcmp(name, again) == 0);
    }
    REQUIRE(pfmx_encode_events(pmu, &parsed, 1, options, &after, NULL) == PFMX_OK);
    REQUIRE(same_program(&before, &after));
}
