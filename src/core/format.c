#include "core/format.h"

#include "base/lookup.h"
#include "core/resolve.h"

/* The levels come first, in the order that people write them. */
static const uint8_t level_order[] = { MOD_USER, MOD_KERNEL, MOD_HYPERVISOR, MOD_RING1, MOD_RING2 };

static void add_name(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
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
static bool is_shadowed(const struct pfmx_pmu *pmu, const struct event *event, const char *name)
{
    return event->index != PFMX_BY_NUMBER &&
           pfmx_match_mask(pmu, event->index, &name, NULL, true) != NOT_FOUND;
}

static void add_modifier(struct text *text, const char *before, const char *name, uint64_t value,
                         bool bare)
{
    pfmx_text_add(text, before);
    pfmx_text_add(text, name);
    if (!bare) {
        pfmx_text_add(text, "=");
        pfmx_text_decimal(text, value);
    }
}

/* The modifiers that say something. A 0 does only where it turns off a default. */
static uint64_t telling_modifiers(const struct event *event, const struct resolved *base)
{
    uint64_t defaults = base->flags & (IS_LOAD_LATENCY | IS_PRECISE_STORE) ? BIT64(MOD_PRECISE) : 0;

    /* A period belongs to a measurement, and not to the event. */
    return (event->set | (event->given & defaults)) &
           ~(LEVEL_MODIFIERS | EXTRA_MODIFIERS | BIT64(MOD_PERIOD));
}

static void add_colon_form(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                           const struct resolved *base, const char *separator)
{
    if (event->index == PFMX_BY_NUMBER) {
        pfmx_text_raw_code(text, base->select);
    } else {
        add_name(text, pmu, event, separator);
    }
    for (size_t i = 0; i < COUNT_OF(level_order); i++) {
        const char *name = pfmx_names + pfmx_modifiers[level_order[i]].name;

        if (base->levels & BIT(level_order[i]))
            add_modifier(text, ":", name, 1, !is_shadowed(pmu, event, name));
    }
    FOR_EACH_BIT(id, telling_modifiers(event, base)) {
        const char *name = pfmx_names + pfmx_modifiers[id].name;

        add_modifier(text, ":", name, pfmx_modifier_value(event, id),
                     pfmx_modifiers[id].slot == NUMBER_SLOTS && !is_shadowed(pmu, event, name));
    }
}

/* Only this form can give config1. */
static void add_slash_form(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                           const struct resolved *base, const char *separator)
{
    uint64_t lettered = 0;

    pfmx_text_add(text, pfmx_names + pmu->any_folder);
    pfmx_text_add(text, "/");
    if (event->index == PFMX_BY_NUMBER) {
        pfmx_text_add(text, "config=0x");
        pfmx_text_hex(text, base->select);
    } else {
        add_name(text, pmu, event, separator);
    }
    pfmx_text_add(text, ",config1=0x");
    pfmx_text_hex(text, pfmx_modifier_value(event, lowest_bit(event->given & EXTRA_MODIFIERS)));
    FOR_EACH_BIT(id, telling_modifiers(event, base)) {
        const struct modifier_row *modifier = &pfmx_modifiers[id];

        if (modifier->letter && event->set & BIT64(id))
            lettered |= BIT64(id);
        else
            add_modifier(text, ",", pfmx_names + (modifier->term ? modifier->term : modifier->name),
                         pfmx_modifier_value(event, id), false);
    }
    pfmx_text_add(text, "/");
    for (size_t i = 0; i < COUNT_OF(level_order); i++)
        if (base->levels & BIT(level_order[i]))
            pfmx_text_bytes(text, &pfmx_modifiers[level_order[i]].letter, 1);
    FOR_EACH_BIT(id, lettered) {
        for (uint64_t n = pfmx_modifier_value(event, id); n > 0; n--)
            pfmx_text_bytes(text, &pfmx_modifiers[id].letter, 1);
    }
}

void pfmx_format_event(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                       const struct pfmx_options *options, bool canonical)
{
    struct target target;
    struct resolved base;

    /* Masks that clash still have a spelling. */
    if (!pmu || !event || !pfmx_event_is_sound(pmu, event) ||
        pfmx_init_target(&target, pmu, options) ||
        pfmx_resolve_base(pmu, event, &base) == FAULT_UNKNOWN_BITS)
        return;
    base.levels = canonical || event->given & LEVEL_MODIFIERS
                      ? (uint8_t)pfmx_event_levels(&target, event, base.flags)
                      : 0;
    (event->given & EXTRA_MODIFIERS ? add_slash_form : add_colon_form)(
        text, pmu, event, &base,
        canonical || event->mask_count != 1
            ? ":"
            : pfmx_mask_separator(pmu, event->index, event->masks[0]));
}

size_t pfmx_event_format(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                         const struct pfmx_options *options, char *buffer, size_t size)
{
    struct text text = { buffer, buffer ? size : 0, 0 };

    pfmx_format_event(&text, pmu, event_of(event), options, true);
    return pfmx_text_finish(&text);
}

size_t pfmx_event_name(const struct pfmx_pmu *pmu, const struct pfmx_event *event, char *buffer,
                       size_t size)
{
    struct text text = { buffer, buffer ? size : 0, 0 };

    pfmx_format_event(&text, pmu, event_of(event), NULL, false);
    return pfmx_text_finish(&text);
}
