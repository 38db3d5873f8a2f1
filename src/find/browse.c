/* Lists PMUs, events and masks. */
#include "base/text.h"
#include "core/resolve.h"
#include "find/units.h"

const char *pfmx_version(void)
{
    return PFMX_VERSION;
}

const struct pfmx_pmu *pfmx_pmu_at(size_t index)
{
    return index < PMU_COUNT ? &pfmx_pmus[index] : NULL;
}

bool pfmx_is_unit_of(const struct pfmx_pmu *unit, const struct pfmx_pmu *core)
{
    for (size_t i = 0; i < COUNT_OF(unit_of(unit)->cores); i++)
        if (unit_of(unit)->cores[i] < PMU_COUNT && &pfmx_pmus[unit_of(unit)->cores[i]] == core)
            return true;
    return false;
}

const struct pfmx_pmu *pfmx_unit_at(const struct pfmx_pmu *core, size_t index)
{
    FOR_EACH_UNIT(unit) {
        if ((!core || pfmx_is_unit_of(unit, core)) && index-- == 0)
            return unit;
    }
    return NULL;
}

enum pfmx_status pfmx_pmu_info(const struct pfmx_pmu *pmu, const struct pfmx_options *options,
                               struct pfmx_pmu_info *info)
{
    struct target target;
    enum fault fault = pmu && info ? pfmx_init_target(&target, pmu, options) : FAULT_NULL_ARGUMENT;

    if (fault)
        return pfmx_fault_status(fault);
    *info = (struct pfmx_pmu_info){
        .name = pfmx_names + pmu->name,
        .title = pfmx_names + pmu->title,
        .family = pfmx_names + pmu->family_name,
        .aliases = pfmx_names + pmu->other_names,
        .linux_names = pfmx_names + pmu->linux_names,
        .source = pfmx_names + pmu->source,
        .event_count = pmu->event_count,
        .general = target.present & (pmu->general_max | pmu->uncore),
        .fixed = target.present & pmu->fixed_max,
        .first_fixed = pmu->first_fixed,
        .counter_width = target.options->target.counter_width ? target.options->target.counter_width
                                                              : pmu->counter_width,
        .units = pmu->units,
        .classic = pmu->classic.known,
        .discovery_type = PFMX_NONE,
        .has_watchdog = pmu->linux_row && pfmx_linux_rows[pmu->linux_row].cycles,
        .socket = target.present & pmu->uncore,
    };
    if (pmu->unit) {
        info->kind = unit_of(pmu)->kind;
        info->boxes = box_count(&target);
        if (unit_of(pmu)->discovery_type != UINT16_MAX)
            info->discovery_type = unit_of(pmu)->discovery_type;
    }
    return PFMX_OK;
}

static const struct mask_row *find_row(const struct pfmx_pmu *pmu, unsigned event, unsigned mask)
{
    if (!pmu || event >= pmu->event_count)
        return NULL;

    const struct event_row *row = event_row(pmu, event);

    if (mask == PFMX_NO_MASK)
        return &row->own;
    return mask < row->mask_count ? mask_row(row, mask) : NULL;
}

/* The counters of an event with one mask or none: with twins and the firmware's say, if it
 * resolves alone. */
static uint32_t legal_counters(const struct target *target, unsigned event, unsigned mask)
{
    struct event parsed = { .index = (uint16_t)event,
                            .mask_count = mask != PFMX_NO_MASK,
                            .masks = { (uint16_t)mask } };
    struct resolved resolved;

    if (pfmx_resolve(target, &parsed, &resolved))
        return definition_of(find_row(target->pmu, event, mask))->counters & target->present;
    return resolved.counters;
}

enum pfmx_status pfmx_entry_at(const struct pfmx_pmu *pmu, const struct pfmx_options *options,
                               unsigned event, unsigned mask, struct pfmx_entry *entry)
{
    const struct mask_row *own = find_row(pmu, event, mask);
    struct target target;
    enum fault fault = own && entry ? pfmx_init_target(&target, pmu, options) : FAULT_BAD_EVENT;

    if (fault)
        return pfmx_fault_status(fault);

    const struct event_row *row = event_row(pmu, event);
    const struct resolved *definition = definition_of(own);
    const struct pfmx_target *processor = &target.options->target;

    *entry = (struct pfmx_entry){
        .name = name_of(own),
        .code = code_of(own),
        .counters = legal_counters(&target, event, mask),
        .mask_count = row->mask_count,
        .needs_mask = row->traits & ROW_NEEDS_MASK,
        .precise = pmu->precise && definition->intel.precise,
        .wants_pebs = definition->flags & IS_WANTS_PEBS,
        .deprecated = definition->flags & IS_DEPRECATED,
        .hidden = definition->flags & IS_HIDDEN ||
                  (pmu->rules & RULE_ABSENT_EVENTS_VANISH &&
                   pfmx_definitions[own->definition].cpuid_mask & processor->absent_events),
        .cmask = (uint8_t)extract(select_of(own), modifier_bits(pmu, MOD_CMASK)),
        .invert = select_of(own) & modifier_bits(pmu, MOD_INVERT),
        .edge = select_of(own) & modifier_bits(pmu, MOD_EDGE),
        .any_thread = select_of(own) & modifier_bits(pmu, MOD_ANY_THREAD),
        .equal = select_of(own) & modifier_bits(pmu, MOD_EQUAL),
        .extra = pmu->unit || definition->flags & IS_WITH_EXTRA ? definition->extra : 0,
        .errata = pfmx_notes + pfmx_definitions[own->definition].errata,
        .refusal = pfmx_notes + (definition->flags & IS_UNSUPPORTED ? definition->refusal : 0),
        .needs_prefix = pmu->unit && is_local(pmu, event),
        .unfiltered = pfmx_counts_unfiltered(&target, definition->flags),
        .user_only = definition->flags & IS_USER_ONLY,
        .own_counter = definition->flags & IS_OWN_COUNTER,
        .by_firmware = definition->flags & IS_BY_FIRMWARE,
    };
    if (definition->flags & IS_FIRMWARE &&
        processor->firmware_events[definition->itanium.firmware].counters)
        entry->code = processor->firmware_events[definition->itanium.firmware].code;
    entry->wide_code =
        pmu->unit ? extract(select_of(own), mask == PFMX_NO_MASK ? pmu->code_bits : pmu->umask_bits)
        : pmu->wiring ? select_of(own)
                      : entry->code;
    for (unsigned i = 0; mask == PFMX_NO_MASK && entry->needs_mask && i < row->mask_count; i++)
        entry->counters |= legal_counters(&target, event, i);
    return PFMX_OK;
}

size_t pfmx_describe(const struct pfmx_pmu *pmu, unsigned event, unsigned mask, char *buffer,
                     size_t size)
{
    const struct mask_row *row = find_row(pmu, event, mask);
    struct text text = { buffer, buffer ? size : 0, 0 };

    if (row) {
        char words[MAX_DESCRIPTION + 1];

        pfmx_text_bytes(&text, words, pfmx_spell_description(row->description, words));
    }
    return pfmx_text_finish(&text);
}

const char *pfmx_alias_at(const struct pfmx_pmu *pmu, size_t index, const char **meaning)
{
    if (!pmu || index >= pmu->alias_count)
        return NULL;
    if (meaning)
        *meaning = pfmx_names + pfmx_aliases[pmu->aliases + index].meaning;
    return pfmx_names + pfmx_aliases[pmu->aliases + index].name;
}

const char *pfmx_perf_name_at(const struct pfmx_pmu *pmu, size_t index)
{
    size_t own = pmu ? (size_t)pmu->name_count - pmu->alias_count : 0;

    if (index < own)
        return pfmx_names + pfmx_aliases[pmu->aliases + pmu->alias_count + index].name;
    return pmu && pmu->config_bits && !pmu->unit && index - own < COMMON_ALIASES - 1
               ? pfmx_names + pfmx_aliases[index - own + 1].name
               : NULL;
}

uint32_t pfmx_rdpmc_index(const struct pfmx_pmu *pmu, unsigned counter)
{
    if (pmu && pmu->topdown.fields && counter == pmu->topdown.pmd)
        return pmu->topdown.rdpmc;
    return pmu && counter < pmu->pmd_count ? pmd_row(pmu, counter)->pmd.rdpmc : PFMX_NONE;
}
