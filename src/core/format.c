/* The canonical spelling of an event. */
#include "core/entry.h"
#include "core/lookup.h"
#include "core/resolve.h"
#include "core/text.h"

/* The levels come first, in the order that people write them. */
static const uint8_t level_order[] = { PFMX_MOD_USER, PFMX_MOD_KERNEL, PFMX_MOD_HYPERVISOR,
                                       PFMX_MOD_RING1, PFMX_MOD_RING2 };

static void add_name(struct text *text, const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                     const char *separator)
{
    const struct event_row *row = event_row(pmu, event->index);

    pfmx_text_add(text, name_of(&row->own));
    /* In the table's order. A matrix's responses come before its requests, or they might be read
     * as the vendor's named pair, whose value can differ. */
    for (int last = -1;;) {
        int next = row->mask_count;

        for (unsigned i = 0; i < event->mask_count; i++)
            if (event->masks[i] > last && event->masks[i] < next)
                next = event->masks[i];
        if (next == row->mask_count)
            return;
        pfmx_text_add(text, separator);
        pfmx_text_add(text, name_of(mask_row(pmu, row, (unsigned)next)));
        last = next;
    }
}

/* A mask of the same name would win over a bare flag, but never over NAME=1. */
static bool is_shadowed(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                        const char *name)
{
    return event->index != PFMX_BY_NUMBER && pfmx_match_mask(pmu, event->index, &name) != NOT_FOUND;
}

static void add_modifier(struct text *text, const char *before, const char *name, unsigned value,
                         bool bare)
{
    pfmx_text_add(text, before);
    pfmx_text_add(text, name);
    if (!bare) {
        pfmx_text_add(text, "=");
        pfmx_text_decimal(text, value);
    }
}

/* Whether a modifier says anything. A 0 does only where it turns off a default. */
static bool matters(const struct pfmx_event *event, const struct resolved *base, unsigned modifier)
{
    return event->values[modifier] ||
           (modifier == PFMX_MOD_PRECISE && base->flags & (IS_LOAD_LATENCY | IS_PRECISE_STORE));
}

static void add_colon_form(struct text *text, const struct pfmx_pmu *pmu,
                           const struct pfmx_event *event, const struct resolved *base,
                           const char *separator)
{
    if (event->index == PFMX_BY_NUMBER) {
        pfmx_text_raw_code(text, base->select);
    } else {
        add_name(text, pmu, event, separator);
    }
    for (size_t i = 0; i < COUNT_OF(level_order); i++) {
        const char *name = pfmx_modifiers[level_order[i]].name;

        if (base->levels & BIT(level_order[i]))
            add_modifier(text, ":", name, 1, !is_shadowed(pmu, event, name));
    }
    FOR_EACH_BIT(id, event->given & ~LEVEL_MODIFIERS) {
        const struct modifier *modifier = &pfmx_modifiers[id];

        if (matters(event, base, id))
            add_modifier(text, ":", modifier->name, event->values[id],
                         modifier->max == 1 && !is_shadowed(pmu, event, modifier->name));
    }
}

/* Only this form can give config1. */
static void add_slash_form(struct text *text, const struct pfmx_pmu *pmu,
                           const struct pfmx_event *event, const struct resolved *base,
                           const char *separator)
{
    uint32_t lettered = 0;

    if (event->index == PFMX_BY_NUMBER) {
        pfmx_text_add(text, "cpu/config=0x");
        pfmx_text_hex(text, base->select);
    } else {
        pfmx_text_add(text, "cpu/");
        add_name(text, pmu, event, separator);
    }
    pfmx_text_add(text, ",config1=0x");
    pfmx_text_hex(text, event->config1);
    FOR_EACH_BIT(id, event->given & ~LEVEL_MODIFIERS) {
        const struct modifier *modifier = &pfmx_modifiers[id];

        if (modifier->letter && event->values[id])
            lettered |= BIT(id);
        else if (matters(event, base, id))
            add_modifier(text, ",", *modifier->other_name ? modifier->other_name : modifier->name,
                         event->values[id], false);
    }
    pfmx_text_add(text, "/");
    for (size_t i = 0; i < COUNT_OF(level_order); i++)
        if (base->levels & BIT(level_order[i]))
            pfmx_text_bytes(text, &pfmx_modifiers[level_order[i]].letter, 1);
    FOR_EACH_BIT(id, lettered) {
        for (unsigned n = 0; n < event->values[id]; n++)
            pfmx_text_bytes(text, &pfmx_modifiers[id].letter, 1);
    }
}

static size_t spell(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                    const struct pfmx_options *options, bool canonical, char *buffer, size_t size)
{
    struct text text = { buffer, buffer ? size : 0, 0 };
    struct target target;
    struct resolved base;

    if (!pmu || !event || !pfmx_event_is_sound(pmu, event) || init_target(&target, pmu, options))
        return pfmx_text_finish(&text);
    if (event->index != PFMX_BY_NUMBER)
        pfmx_combine_masks(pmu, event, &base); /* masks that clash still have a spelling */
    else if (pfmx_resolve_number(pmu, event->config, &base))
        return pfmx_text_finish(&text);
    base.levels = canonical || event->given & LEVEL_MODIFIERS
                      ? (uint8_t)pfmx_event_levels(&target, event, base.flags)
                      : 0;
    (event->config1 || event->config1_term ? add_slash_form : add_colon_form)(
        &text, pmu, event, &base,
        canonical || event->mask_count != 1 ? ":"
                                            : mask_separator(pmu, event->index, event->masks[0]));
    return pfmx_text_finish(&text);
}

size_t pfmx_event_format(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                         const struct pfmx_options *options, char *buffer, size_t size)
{
    return spell(pmu, event, options, true, buffer, size);
}

size_t pfmx_event_name(const struct pfmx_pmu *pmu, const struct pfmx_event *event, char *buffer,
                       size_t size)
{
    return spell(pmu, event, NULL, false, buffer, size);
}
