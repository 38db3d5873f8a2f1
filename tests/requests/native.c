#include "requests/native.h"

const struct pfmx_pmu *choose_pmu(struct choices *from)
{
    unsigned count = 1;

    while (pfmx_pmu_at(count))
        count++;
    return pfmx_pmu_at(choose_below(from, count));
}

struct pfmx_pmu_info info_of(const struct pfmx_pmu *pmu)
{
    struct pfmx_pmu_info info = { 0 };

    pfmx_pmu_info(pmu, NULL, &info);
    return info;
}

static void choose_modifier(struct choices *from, const struct pfmx_pmu *pmu,
                            struct pfmx_modifier *modifier)
{
    unsigned count = 1;

    while (!pfmx_modifier_at(pmu, count, modifier))
        count++;
    pfmx_modifier_at(pmu, choose_below(from, count), modifier);
}

unsigned choose_levels(struct choices *from)
{
    if (chance(from, 32))
        return choose_field(from, 5);
    return choose_rare_field(from, 4) & (PFMX_LEVEL_KERNEL | PFMX_LEVEL_USER);
}

/* Of any magnitude, anywhere in the address space, and mostly on bundle boundaries. */
struct pfmx_range choose_range(struct choices *from)
{
    uint64_t alignment = chance(from, 16) ? UINT64_MAX : ~UINT64_C(15);
    struct pfmx_range range = { .levels = choose_levels(from) };

    range.start = choose_bits(from, 64) & alignment;
    range.end = range.start + (choose_bits(from, 5 + choose_below(from, 60)) & alignment);
    return range;
}

static void choose_ranges(struct choices *from, struct pfmx_ranges *ranges)
{
    ranges->count = 1 + choose_rare_field(from, 2);
    ranges->flags = choose_rare_field(from, 4);
    for (unsigned i = 0; i < ranges->count && i < PFMX_MAX_RANGES; i++)
        ranges->ranges[i] = choose_range(from);
}

static void choose_ear(struct choices *from, struct pfmx_ear *ear)
{
    ear->levels = choose_levels(from);
    ear->mode = choose_rare_field(from, 2);
    ear->ism = choose_rare_field(from, 2);
    ear->umask = choose_field(from, 4);
}

static void choose_matcher(struct choices *from, struct pfmx_matcher *matcher)
{
    unsigned width = chance(from, 2) ? 41 : 27;

    matcher->slots = choose_field(from, 4);
    matcher->match = choose_bits(from, width);
    matcher->mask = choose_bits(from, width);
    matcher->raw = chance(from, 8) ? choose_bits(from, 64) : 0;
}

static void choose_branch_trace(struct choices *from, struct pfmx_branch_trace *trace)
{
    trace->levels = choose_levels(from);
    trace->tm = choose_field(from, 2);
    trace->ptm = choose_field(from, 2);
    trace->ppm = choose_field(from, 2);
    trace->tar = choose_rare_field(from, 1);
    trace->tac = choose_rare_field(from, 1);
    trace->bac = choose_rare_field(from, 1);
    trace->ds = choose_rare_field(from, 1);
    trace->brt = choose_rare_field(from, 2);
}

static void choose_units(struct choices *from, unsigned present, struct pfmx_options *options)
{
    options->use = choose_field(from, 13);
    options->use &= chance(from, 32) ? ~0u : present;
    options->use &= choose_field(from, 13);
    options->lbr.levels = choose_levels(from);
    options->lbr.suppress = choose_field(from, 7) << 2;
    options->ibs.fetch_period = choose_field(from, 16) << 4;
    options->ibs.op_period = choose_field(from, 16) << 4;
    options->ibs.randomize_fetch = chance(from, 2);
    options->ibs.count_uops = chance(from, 2);
    options->ipear.levels = choose_levels(from);
    options->ipear.delay = choose_field(from, 8);
    choose_ear(from, &options->iear);
    choose_ear(from, &options->dear);
    choose_branch_trace(from, &options->branch_trace);
    choose_matcher(from, &options->matchers[0]);
    choose_matcher(from, &options->matchers[1]);
    choose_ranges(from, &options->code);
    choose_ranges(from, &options->data);
}

static void choose_target(struct choices *from, struct pfmx_target *target)
{
    target->smt_off = chance(from, 2);
    target->counters = choose_rare_field(from, 4);
    target->has_fixed_counters = chance(from, 8);
    target->fixed_counters = choose_rare_field(from, 7) << 16;
    target->lacks = choose_rare_field(from, 6);
    target->gains = chance(from, 8) ? PFMX_LACKS_SSCOFPMF : 0;
    target->revision = chance(from, 4) ? (uint16_t)(0x200 | choose_field(from, 2)) : 0;
    target->kernel_el = choose_rare_field(from, 2);
    target->counter_width = choose_rare_field(from, 6);
    target->absent_events = choose_rare_field(from, 13);
    target->addresses = choose_rare_field(from, 2);
    for (unsigned n = choose_below(from, 4); n > 0; n--)
        target->reserved |= 1u << choose_below(from, 32);
    for (unsigned n = choose_below(from, 8); n > 0; n--) {
        unsigned pmc = choose_below(from, chance(from, 2) ? 72 : 20);

        target->unavailable[pmc / 64] |= UINT64_C(1) << pmc % 64;
    }
    for (unsigned i = 0; i < 2; i++) {
        target->firmware_events[i].code = choose_rare_field(from, 8);
        target->firmware_events[i].counters = choose_rare_field(from, 8);
    }
}

void choose_options(struct choices *from, const struct pfmx_pmu *pmu, struct pfmx_options *options)
{
    *options = (struct pfmx_options){ .levels = choose_levels(from) };
    if (chance(from, 4))
        choose_target(from, &options->target);
    if (chance(from, 3))
        choose_units(from, info_of(pmu).units, options);
}

static void choose_name(struct choices *from, const struct pfmx_pmu *pmu, struct text *text)
{
    unsigned event = choose_below(from, info_of(pmu).event_count);
    struct pfmx_entry entry, mask;

    if (pfmx_entry_at(pmu, NULL, event, PFMX_NO_MASK, &entry))
        return;
    pfmx_text_add(text, entry.name);
    if (entry.mask_count == 0)
        return;
    for (bool more = entry.needs_mask || chance(from, 2); more; more = chance(from, 16)) {
        pfmx_entry_at(pmu, NULL, event, choose_below(from, entry.mask_count), &mask);
        pfmx_text_add(text, ":");
        pfmx_text_add(text, mask.name);
    }
}

void choose_event(struct choices *from, const struct pfmx_pmu *pmu, struct text *text)
{
    const char *meaning;
    const char *alias =
        chance(from, 8) ? pfmx_alias_at(pmu, choose_below(from, 8), &meaning) : NULL;

    if (alias) {
        pfmx_text_add(text, alias);
    } else if (chance(from, 32)) {
        pfmx_text_add(text, "r");
        pfmx_text_hex(text, choose_bits(from, chance(from, 4) ? 48 : 16));
    } else {
        choose_name(from, pmu, text);
    }
    while (chance(from, 3)) {
        struct pfmx_modifier modifier;

        choose_modifier(from, chance(from, 32) ? choose_pmu(from) : pmu, &modifier);
        if (modifier.term_only && !chance(from, 32))
            continue;
        pfmx_text_add(text, ":");
        pfmx_text_add(text, modifier.name);
        pfmx_text_add(text, "=");
        pfmx_text_decimal(text, chance(from, 8) ? choose_field(from, 3) : 1);
    }
}

const char *choose_marker(struct choices *from)
{
    static const char *const markers[] = {
        "uops_type:TAGLOADS",
        "x87_FP_uop:TAG0:TAG1:TAG2:TAG3",
        "MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR",
        "load_port_replay:SPLIT_LD",
        "store_port_replay:SPLIT_ST",
    };

    return markers[choose_below(from, sizeof markers / sizeof markers[0])];
}

/* Chance alone would seldom bring an event together with its marker, helper or CHAIN. */
static bool choose_companion(struct choices *from, const struct pfmx_pmu *pmu, struct text *text)
{
    const char *const candidates[] = { "CHAIN", "LD_BLOCKS:STORE_FORWARD", choose_marker(from) };
    struct pfmx_event event;

    for (unsigned i = 0; i < sizeof candidates / sizeof candidates[0]; i++) {
        if (pfmx_event_parse(pmu, candidates[i], &event, NULL) == PFMX_OK) {
            pfmx_text_add(text, candidates[i]);
            return true;
        }
    }
    return false;
}

void choose_list(struct choices *from, const struct pfmx_pmu *pmu, unsigned most, struct text *text)
{
    unsigned count = 1 + choose_below(from, most);

    for (unsigned i = 0; i < count; i++) {
        pfmx_text_add(text, i ? "," : "");
        if (i % 2 == 0 || !chance(from, 3) || !choose_companion(from, pmu, text))
            choose_event(from, pmu, text);
    }
}
