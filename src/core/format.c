#include "core/format.h"

#include "base/lookup.h"
#include "core/resolve.h"

#define PRECISE_MODIFIERS (BIT64(MOD_PRECISE) | BIT64(MOD_MOST_PRECISE) | BIT64(MOD_RETIRE_LATENCY))

/* The levels come first, in the order that people write them. */
static const uint8_t level_order[] = { MOD_USER, MOD_KERNEL, MOD_HYPERVISOR, MOD_RING1, MOD_RING2 };

static void add_name(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                     char separator)
{
    const struct event_row *row = event_row(pmu, event->index);

    pfmx_text_bytes(text, name_of(&row->own), row->own.length);
    /* In the table's order. A matrix's responses come before its requests, or they might be read
     * as the vendor's named pair, whose value can differ. */
    for (unsigned done = 0, least = 0; done < event->mask_count; done++) {
        unsigned next = row->mask_count;

        for (unsigned i = 0; i < event->mask_count; i++)
            if (event->masks[i] >= least && event->masks[i] < next)
                next = event->masks[i];
        if (next == row->mask_count)
            return;
        text_char(text, separator);
        pfmx_text_bytes(text, name_of(mask_row(row, next)), mask_row(row, next)->length);
        least = next + 1;
    }
}

/* A mask of the same name beats a bare flag, as perf's `e` may, but neither beats NAME=1. */
static bool is_shadowed(const struct pfmx_pmu *pmu, const struct event *event, const char *name)
{
    if (event->alias)
        return name == pfmx_names + pfmx_modifiers[MOD_EDGE].name;
    return event->index != PFMX_BY_NUMBER &&
           (name[1] || event_row(pmu, event->index)->traits & ROW_LETTER_MASK) &&
           pfmx_match_mask(pmu, event->index, &name, NULL, true) != NOT_FOUND;
}

static void add_modifier(struct text *text, char before, const char *name, uint64_t value,
                         bool bare)
{
    text_char(text, before);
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

    return (event->set | (event->given & (defaults | UNIT_FIELD_MODIFIERS))) &
           ~(LEVEL_MODIFIERS | EXTRA_MODIFIERS);
}

/* Its name or, if it has none, its raw code. */
static void add_identity(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                         const struct resolved *base, char separator)
{
    if (event->alias)
        pfmx_text_add(text, pfmx_names + pfmx_aliases[event->alias].name);
    else if (event->index == PFMX_BY_NUMBER)
        pfmx_text_raw_code(text, base->select);
    else
        add_name(text, pmu, event, separator);
}

static void add_colon_form(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                           const struct resolved *base, char separator)
{
    add_identity(text, pmu, event, base, separator);
    for (unsigned i = 0, rest = base->levels; rest; rest &= ~BIT(level_order[i++])) {
        const char *name = pfmx_names + pfmx_modifiers[level_order[i]].name;

        if (rest & BIT(level_order[i]))
            add_modifier(text, ':', name, 1, !is_shadowed(pmu, event, name));
    }
    FOR_EACH_BIT(id, telling_modifiers(event, base)) {
        const char *name = pfmx_modifier_spelling(pmu, id, false);

        add_modifier(text, ':', name, pfmx_modifier_value(event, id),
                     pfmx_modifiers[id].slot == NUMBER_SLOTS && !is_shadowed(pmu, event, name));
    }
}

/* Only perf's slash form can give its terms, or a folder where the PMU has no one of its own. */
static bool needs_slashes(const struct pfmx_pmu *pmu, const struct event *event)
{
    FOR_EACH_BIT(id, event->set) {
        if (pfmx_modifiers[id].traits & MODIFIER_TERM_ONLY && !setting_of(pmu, id)->name)
            return true;
    }
    return event->given & EXTRA_MODIFIERS || (event->folder && !pmu->folder);
}

static void add_slash_form(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                           const struct resolved *base, char separator)
{
    uint64_t lettered = 0, extras = event->given & EXTRA_MODIFIERS;
    uint32_t folder = event->folder && !pmu->folder ? pfmx_folders[pmu->folders + event->folder - 1]
                                                    : pmu->folder;
    char before = ',';

    /* Without a folder, the terms follow the name. */
    if (!folder || (pmu->unit && !pmu->folder_count) || base->flags & (IS_SOFTWARE | IS_TOOL)) {
        add_identity(text, pmu, event, base, separator);
        before = '/';
    } else {
        pfmx_text_add(text, pfmx_names + folder);
        pfmx_text_add(text, event->index == PFMX_BY_NUMBER && !event->alias ? "/config=0x" : "/");
        if (event->index == PFMX_BY_NUMBER && !event->alias)
            pfmx_text_hex(text, base->select);
        else
            add_identity(text, pmu, event, base, separator);
    }
    if (extras) {
        /* Only the offcore term replaces a name's own value. */
        text_char(text, before);
        pfmx_text_add(text, base->extra && extras & BIT64(MOD_OFFCORE_RSP) ? "offcore_rsp=0x"
                                                                           : "config1=0x");
        pfmx_text_hex(text, pfmx_modifier_value(event, lowest_bit(extras)));
        before = ',';
    }
    FOR_EACH_BIT(id, telling_modifiers(event, base)) {
        const struct modifier_row *modifier = &pfmx_modifiers[id];

        if (modifier->letter && event->set & BIT64(id)) {
            lettered |= BIT64(id);
            continue;
        }
        add_modifier(text, before, pfmx_modifier_spelling(pmu, id, modifier->term),
                     pfmx_modifier_value(event, id), false);
        before = ',';
    }
    pfmx_text_add(text, before == '/' ? "//" : "/");
    for (size_t i = 0; i < COUNT_OF(level_order); i++)
        if (base->levels & BIT(level_order[i]))
            text_char(text, pfmx_modifiers[level_order[i]].letter);
    FOR_EACH_BIT(id, lettered) {
        for (uint64_t n = pfmx_modifier_value(event, id); n > 0; n--)
            text_char(text, pfmx_modifiers[id].letter);
    }
}

void pfmx_format_event(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                       const struct pfmx_options *options, bool canonical)
{
    struct target target;
    struct resolved base;
    bool canonical_levels;

    /* Masks that clash still have a spelling. */
    if (!pmu || !event || !pfmx_event_is_sound(pmu, event) ||
        pfmx_init_target(&target, pmu, options) ||
        pfmx_resolve_base(pmu, event, &base) == FAULT_UNKNOWN_BITS)
        return;
    /* Where a precise event goes to IBS, naming its default levels would change them. */
    canonical_levels = canonical && !(pfmx_linux_rows[pmu->linux_row].ibs_codes[0] &&
                                      event->set & PRECISE_MODIFIERS);
    base.levels = (canonical_levels && !pmu->unit) || event->given & LEVEL_MODIFIERS
                      ? (uint8_t)pfmx_event_levels(&target, event, base.flags)
                      : 0;
    if (event->box) {
        pfmx_text_add(text, pfmx_names + pmu->name);
        pfmx_text_decimal(text, event->box - 1u);
        pfmx_text_add(text, "::");
    }
    (needs_slashes(pmu, event) ? add_slash_form : add_colon_form)(
        text, pmu, event, &base,
        canonical || event->mask_count != 1
            ? ':'
            : *pfmx_mask_separator(pmu, event->index, event->masks[0]));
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
