/* An evaluated request in full, as libpfm4's fstr. It parses back to the same encoding. */
#include "pfm4/pfm4.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DIGITS 20

/* These are left out while they are 0, and the last two always. */
#define RARE_PLACES                                                                                \
    (PLACE(PERF_PERIOD) | PLACE(PERF_FREQ) | PLACE(PERF_PRECISE) | PLACE(PERF_HW_SMPL))
#define UNSPELT_PLACES (PLACE(PERF_CPU) | PLACE(PERF_PINNED))

static struct span span_of(const char *text)
{
    return (struct span){ text, strlen(text) };
}

static struct span pooled(struct pooled_name name)
{
    return (struct span){ pfm4_names + name.offset, name.length };
}

static unsigned mask_count(const struct request *request)
{
    return request->source == FROM_DIALECT ? request->choice.count : request->event.mask_count;
}

static struct span mask_name(const struct request *request, unsigned i)
{
    const struct event *event = &request->event;

    if (request->source == FROM_DIALECT)
        return pooled(word_of(&request->choice, request->choice.masks[i])->name);
    if (request->source == FROM_TRACEFS)
        return span_of(pfm4_trace_name(request->row - request->table->row_count, event->masks[i]));

    const struct pfmx_pmu *pmu = owner_of(request->table);

    return span_of(name_of(mask_row(event_row(pmu, event->index), event->masks[i])));
}

static char *add(char *end, struct span text)
{
    return (char *)memcpy(end, text.start, text.length) + text.length;
}

static char *add_hex(char *end, const char *prefix, uint64_t value)
{
    struct text text = { end, SIZE_MAX, 0 };

    pfmx_text_add(&text, prefix);
    pfmx_text_hex(&text, value);
    return end + text.length;
}

static uint64_t spelt_places(const struct request *request)
{
    if (request->choice.traits & NAME_NO_MODIFIERS)
        return 0;
    /* A 0 in one of a unit's fields would replace its default. */
    return request->allowed & ~UNSPELT_PLACES & ~(RARE_PLACES & ~request->set) &
           ~(FIELD_PLACES & ~request->given);
}

static char *add_modifiers(char *end, const struct request *request)
{
    const struct pfm4_modifier *modifiers = modifier_at(request->table, 0);

    FOR_EACH_BIT(place, spelt_places(request)) {
        uint64_t value = value_at(request, place);

        memcpy(end, modifiers[place].spelling, sizeof modifiers->spelling);
        end += modifiers[place].length + 2;
        if (value < 10) {
            *end++ = (char)('0' + value);
        } else {
            struct text text = { end, SIZE_MAX, 0 };

            pfmx_text_decimal(&text, value);
            end += text.length;
        }
    }
    return end;
}

char *pfm4_spell(const struct request *request)
{
    const struct pfm4_table *table = request->table;
    struct span pmu = pooled(request->pmu->name);
    struct span event = request->source == FROM_TRACEFS
                            ? span_of(pfm4_trace_name(SUBSYSTEMS, request->row - table->row_count))
                            : pooled(term_at(table, request->row)->own.name);
    char modifiers[PLACE_COUNT * (sizeof pfm4_modifiers->spelling + MAX_DIGITS)];
    char *tail = modifiers;

    if (table->traits & TABLE_RAW) {
        event.length = 0;
        tail = add_hex(tail, "r", request->event.config);
    } else if (request->choice.has_number) {
        tail = add_hex(tail, ":0x", request->choice.number);
    }
    tail = add_modifiers(tail, request);
    *tail++ = '\0';

    size_t size = pmu.length + 2 + event.length + (size_t)(tail - modifiers);

    for (unsigned i = 0; i < mask_count(request); i++)
        size += 1 + mask_name(request, i).length;

    char *text = malloc(size), *end = text;

    if (!text)
        return NULL;
    end = add(add(add(end, pmu), (struct span){ "::", 2 }), event);
    for (unsigned i = 0; i < mask_count(request); i++) {
        char *start = end;

        *start = ':';
        end = add(start + 1, mask_name(request, i));
        /* As it is listed. */
        for (; request->source == FROM_ENGINE && start < end; start++)
            *start = (char)(*start == '.' ? '_' : *start);
    }
    add(end, (struct span){ modifiers, (size_t)(tail - modifiers) });
    return text;
}
