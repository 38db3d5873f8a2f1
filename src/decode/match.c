/* Proposes events for a select, and ranks those that pass the check. */
#include "decode/decode.h"

#include "core/resolve.h"

/* What makes one spelling of a value worse than another. Each outweighs all those below it. */
enum {
    COST_PERF_NAME = 1 << 19,
    COST_CONFIG1 = 1 << 18,
    COST_MASK = 1 << 12,
    COST_MODIFIER = 1 << 2,
    COST_GUESS = 1 << 1,
    COST_SCALED = 1 << 1, /* Linux's name for a unit's event, which stands for another quantity */
    COST_DEPRECATED = 1 << 0
};

struct search {
    const struct subject *subject;
    const struct pfmx_pmu *pmu;
    struct ranking *ranking;
    bool with_modifiers;
    unsigned precise; /* unless 0, the level that every proposal gets */
};

struct match {
    struct event event;
    struct coverage coverage;
    bool found;
};

static uint32_t cost_of(const struct pfmx_pmu *pmu, const struct match *match)
{
    const struct event *event = &match->event;

    if (event->alias)
        return COST_PERF_NAME + count_bits(event->given) * COST_MODIFIER;

    const struct mask_row *row =
        entry_row(event_row(pmu, event->index), event->mask_count ? event->masks[0] : BARE);

    return (has_modifier(event, MOD_CONFIG1) ? COST_CONFIG1 : 0) +
           (event->mask_count > 1 ? event->mask_count * COST_MASK : 0) +
           count_bits(event->given & ~(LEVEL_MODIFIERS | EXTRA_MODIFIERS)) * COST_MODIFIER +
           (pmu->unit && definition_of(row)->uncore.scale ? COST_SCALED : 0) +
           (match->coverage.guesses ? COST_GUESS : 0) +
           (definition_of(row)->flags & IS_DEPRECATED ? COST_DEPRECATED : 0);
}

static bool sets_same_bits(const struct coverage *a, const struct coverage *b)
{
    for (unsigned i = 0; i < a->count && i < b->count; i++)
        if (a->registers[i].bits != b->registers[i].bits)
            return false;
    return true;
}

bool pfmx_rank_event(struct ranking *ranking, const struct event *event, uint32_t cost)
{
    struct pfmx_decoded_counter *out = ranking->out;
    unsigned place = out->match_count;

    if (place == PFMX_MAX_SPELLINGS) {
        out->left_out++;
        if (cost >= ranking->costs[--place])
            return false;
    } else {
        out->match_count++;
    }
    for (; place > 0 && cost < ranking->costs[place - 1]; place--) {
        out->matches[place] = out->matches[place - 1];
        ranking->costs[place] = ranking->costs[place - 1];
    }
    pfmx_publish_event(event, &out->matches[place]);
    ranking->costs[place] = cost;
    return place == 0;
}

static void rank(const struct search *search, const struct match *match)
{
    struct ranking *ranking = search->ranking;
    struct pfmx_decoded_counter *out = ranking->out;

    if (match->coverage.bit_count > ranking->coverage.bit_count)
        out->match_count = out->left_out = 0;
    if (out->match_count > 0 && (match->coverage.bit_count < ranking->coverage.bit_count ||
                                 !sets_same_bits(&match->coverage, &ranking->coverage)))
        return;
    if (pfmx_rank_event(ranking, &match->event, cost_of(search->pmu, match)))
        ranking->coverage = match->coverage;
}

/* Arm's terms, which are fields of perf's config1. Those of a threshold are in the select too. */
static void add_terms(const struct subject *subject, struct event *event)
{
    static const struct {
        uint16_t modifier, field;
    } in_select[] = { { MOD_THRESHOLD_VALUE, FIELD_THRESHOLD },
                      { MOD_THRESHOLD_COMPARE, FIELD_THRESHOLD_COMPARE },
                      { MOD_THRESHOLD_COUNT, FIELD_THRESHOLD_COUNT } };
    const struct pfmx_pmu *pmu = subject->decoder->pmu;
    const struct pfmx_decoding *out = subject->decoder->out;
    bool is_perf = out->input == PFMX_INPUT_PERF;

    FOR_EACH_BIT(id, is_perf && out->register_count > GIVEN_CONFIG1 ? pmu->modifiers : 0) {
        uint64_t value =
            extract(out->registers[GIVEN_CONFIG1].given.value, setting_of(pmu, id)->config1_bits);

        if (value)
            pfmx_give_modifier(event, id, value);
    }
    if (is_perf || !takes_modifier(pmu, MOD_THRESHOLD_VALUE) ||
        !(subject->select & pfmx_field_bits(pmc_row(pmu, 0), FIELD_THRESHOLD)))
        return;
    for (size_t i = 0; i < COUNT_OF(in_select); i++) {
        uint64_t value =
            extract(subject->select, pfmx_field_bits(pmc_row(pmu, 0), in_select[i].field));

        if (value)
            pfmx_give_modifier(event, in_select[i].modifier, value);
    }
}

/* Give an event the levels of the select, and the modifiers that are not its `presets`. */
static void add_settings(const struct subject *subject, uint64_t flags, uint64_t presets,
                         struct event *event)
{
    const struct decoder *decoder = subject->decoder;
    const struct pfmx_pmu *pmu = decoder->pmu;
    bool is_perf = decoder->out->input == PFMX_INPUT_PERF;
    uint64_t open = is_perf ? subject->select & pmu->config_bits : subject->select;
    unsigned levels = flags & IS_UNCORE ? PFMX_LEVEL_KERNEL | PFMX_LEVEL_USER
                                        : pfmx_levels_of_select(pmu, subject->select);

    if (flags & IS_IBS || pmu->unit)
        return;
    pfmx_give_levels(event, is_perf ? 0 : levels);
    /* With no level given the event would take the default one, which the check then refuses. */
    FOR_EACH_BIT(id, decoder->select_modifiers & ~LEVEL_MODIFIERS) {
        uint64_t field = modifier_bits(pmu, id);

        if (open & field && !(presets & field) &&
            (id != MOD_RESET_OCCUPANCY || flags & IS_UNCORE) &&
            is_in_range(setting_of(pmu, id), extract(open, field)))
            pfmx_give_modifier(event, id, extract(open, field));
    }
    FOR_EACH_BIT(id, decoder->typed.given & ~NOT_CARRIED_OVER) {
        if (!(modifier_bits(pmu, id) & pmu->config_bits))
            pfmx_give_modifier(event, id, pfmx_modifier_value(&decoder->typed, id));
    }
    if (presets != UINT64_MAX)
        add_terms(subject, event);
}

/* The placement by which a row has the subject's code, as *placement. False if it has another. */
static bool has_code(const struct search *search, const struct mask_row *row,
                     const struct placement **placement)
{
    const struct resolved *definition = definition_of(row);
    const struct pfmx_pmu *pmu = search->pmu;
    const struct subject *subject = search->subject;

    uint32_t counter = subject->counter == PFMX_NONE ? 0 : BIT(subject->counter);

    *placement = NULL;
    if (counter & pmu->unfiltered)
        return definition->counters & counter ||
               (select_of(row) & (pmu->code_bits | pmu->umask_bits)) ==
                   pmd_row(pmu, subject->counter)->pmd.twin;
    /* Only the encoder knows these events' codes. */
    if (definition->flags & (IS_IBS | IS_FIRMWARE | IS_FIXED_IF_PRESENT))
        return true;
    for (unsigned i = 0; i == 0 || i < definition->placement_count; i++) {
        *placement =
            definition->placement_count ? &pfmx_placements[definition->placements + i] : NULL;

        uint64_t select = placed_select(own_bits(row), *placement);
        /* An ESCR is only the low half of a select. */
        uint64_t held = pfmx_exclusive_claim(*placement) ? UINT32_MAX : UINT64_MAX;

        if (!((select ^ subject->select) & pmu->code_bits) && !(select & held & ~subject->select))
            return true;
    }
    return false;
}

static void propose(const struct search *search, unsigned index, int mask, struct match *match)
{
    const struct mask_row *row = entry_row(event_row(search->pmu, index), mask);

    match->event = (struct event){ .index = (uint16_t)index,
                                   .mask_count = mask != BARE,
                                   .masks = { mask == BARE ? 0 : (uint16_t)mask } };
    add_settings(search->subject, definition_of(row)->flags,
                 search->with_modifiers ? select_of(row) : UINT64_MAX, &match->event);
    if (search->precise)
        pfmx_give_modifier(&match->event, MOD_PRECISE, search->precise);
}

/* NetBurst's replay metric, as a definition's `extra` holds it. */
static uint64_t given_metric(const struct search *search)
{
    const struct pfmx_decoding *out = search->subject->decoder->out;
    uint64_t metric = 0;

    for (unsigned half = 0; half < 2; half++) {
        unsigned pmc = search->pmu->role_pmc[half ? ROLE_REPLAY_MATRIX : ROLE_REPLAY_ENABLE];
        unsigned index = pfmx_find_given(out, pmc);

        /* With only one of the two given, the other may hold anything. */
        metric |= (uint64_t)(index == NOT_GIVEN ? UINT32_MAX
                                                : (uint32_t)out->registers[index].given.value)
                  << 32 * half;
    }
    return metric == UINT64_MAX ? 0 : metric;
}

/* The masks of one event that may be part of a union. */
struct pieces {
    unsigned count;
    struct piece {
        uint64_t select, extra;
        uint16_t mask;
    } of[2 * PFMX_MAX_MASKS];
};

static void add_piece(const struct search *search, const struct mask_row *row,
                      const struct placement *placement, unsigned mask, struct pieces *pieces)
{
    const struct resolved *definition = definition_of(row);
    uint64_t extra = definition->extra;
    /* Where parts are all that an offcore event has, a value that is not given may be any. */
    uint64_t allowed = search->pmu->rules & RULE_VENDOR_MASKS ? 0 : UINT64_MAX;

    if (definition->flags & IS_PART)
        pfmx_shared_value(search->subject, placement, &allowed);
    else if (definition->flags & IS_REPLAY)
        allowed = given_metric(search);
    else if (pfmx_shared_claim(placement) && !(definition->flags & IS_OPEN_LATENCY))
        allowed = 0;
    else
        extra = 0;
    if (!(extra & ~allowed) && pieces->count < COUNT_OF(pieces->of))
        pieces->of[pieces->count++] = (struct piece){ own_bits(row), extra, (uint16_t)mask };
}

/* In a union, a mask to which a supplement gives another value has its kept one. */
static void add_kept_piece(const struct search *search, unsigned index, unsigned mask,
                           struct pieces *pieces)
{
    const struct pfmx_pmu *kept = kept_table(search->pmu);
    const struct placement *placement;

    if (index >= kept->event_count || mask >= event_row(kept, index)->mask_count)
        return;

    const struct mask_row *row = mask_row(event_row(kept, index), mask);

    if (has_code(search, row, &placement))
        add_piece(search, row, placement, mask, pieces);
}

/* Add to a first mask, again and again, the one that brings most new bits and still combines. */
static void grow_union(const struct search *search, const struct pieces *pieces, struct piece sum,
                       struct event *event)
{
    while (event->mask_count < PFMX_MAX_MASKS) {
        const struct piece *best = NULL;
        unsigned best_gain = 0;
        struct resolved unused;

        event->mask_count++;
        for (const struct piece *piece = pieces->of; piece < pieces->of + pieces->count; piece++) {
            unsigned gain =
                count_bits(piece->select & ~sum.select) + count_bits(piece->extra & ~sum.extra);

            event->masks[event->mask_count - 1] = piece->mask;
            if (gain > best_gain && !pfmx_resolve_base(search->pmu, event, &unused)) {
                best = piece;
                best_gain = gain;
            }
        }
        if (!best) {
            event->mask_count--;
            return;
        }
        event->masks[event->mask_count - 1] = best->mask;
        sum.select |= best->select;
        sum.extra |= best->extra;
    }
}

/* Of an event's unions only the best is kept, and only if it tells more than its single masks. */
static void match_union(const struct search *search, unsigned index, const struct pieces *pieces,
                        unsigned bits_to_beat)
{
    struct match best = { .found = false }, match;

    for (unsigned first = 0; pieces->count > 1 && first < pieces->count; first++) {
        propose(search, index, pieces->of[first].mask, &match);
        grow_union(search, pieces, pieces->of[first], &match.event);
        if (match.event.mask_count < 2 ||
            !pfmx_check_match(search->subject, &match.event, &match.coverage) ||
            match.coverage.bit_count <= bits_to_beat)
            continue;
        if (!best.found || match.coverage.bit_count > best.coverage.bit_count ||
            (match.coverage.bit_count == best.coverage.bit_count &&
             match.event.mask_count < best.event.mask_count)) {
            best = match;
            best.found = true;
        }
    }
    if (best.found)
        rank(search, &best);
}

/* Most of a large table is offcore values, which this rules out without the encoder. */
static bool has_other_value(const struct search *search, const struct resolved *definition,
                            const struct placement *placement)
{
    uint64_t value;

    return definition->extra && !(definition->flags & IS_OPEN_LATENCY) &&
           pfmx_shared_value(search->subject, placement, &value) && value != definition->extra;
}

static void match_event(const struct search *search, unsigned index)
{
    const struct pfmx_pmu *pmu = search->pmu;
    const struct event_row *row = event_row(pmu, index);
    unsigned single_bits = 0;
    struct pieces pieces;
    struct match match;

    pieces.count = 0;
    for (int mask = pfmx_first_entry(row); mask < row->mask_count; mask++) {
        const struct mask_row *own = entry_row(row, mask);
        const struct resolved *definition = definition_of(own);
        const struct placement *placement;

        if (definition->flags & IS_SUPPLIED)
            add_kept_piece(search, index, (unsigned)mask, &pieces);
        if (definition->flags & (IS_HIDDEN | IS_UNSUPPORTED) || !has_code(search, own, &placement))
            continue;
        if (mask != BARE && !(definition->flags & IS_SUPPLIED))
            add_piece(search, own, placement, (unsigned)mask, &pieces);
        if (has_other_value(search, definition, placement))
            continue;
        propose(search, index, mask, &match);
        if (pfmx_check_match(search->subject, &match.event, &match.coverage)) {
            rank(search, &match);
            if (!has_modifier(&match.event, MOD_CONFIG1) && match.coverage.bit_count > single_bits)
                single_bits = match.coverage.bit_count;
        }
    }
    match_union(search, index, &pieces, single_bits);
}

static void match_events(const struct search *search)
{
    for (unsigned index = 0; index < search->pmu->event_count; index++)
        match_event(search, index);
}

/* Where PEBS cannot sample cycles, an event that fires in each cycle stands in for them. */
static void match_precise_cycles(struct search search)
{
    const struct linux_row *driver = &pfmx_linux_rows[search.pmu->linux_row];
    unsigned pebs = search.pmu->role_pmc[ROLE_PEBS_ENABLE];
    struct subject cycles = *search.subject;
    uint64_t code =
        cycles.select & search.pmu->config_bits & ~modifier_bits(search.pmu, MOD_ANY_THREAD);
    unsigned level = 0;

    while (level < COUNT_OF(driver->cycles_become) && driver->cycles_become[level] != code)
        level++;
    if (!code || level == COUNT_OF(driver->cycles_become) || pebs == NO_PMC ||
        pfmx_find_given(cycles.decoder->out, pebs) == NOT_GIVEN)
        return;
    cycles.select = (cycles.select & ~code) | driver->cycles;
    search.subject = &cycles;
    search.precise = level + 1;
    match_events(&search);
}

/*
 * perf's own names, where they tell more than the vendor's: for a code that the vendor does not
 * list, and for one that other events need as their helper. A scaled name is another quantity.
 */
static void match_perf_names(const struct search *search)
{
    const struct pfmx_pmu *pmu = search->pmu;
    const struct subject *subject = search->subject;
    bool smt_off = subject->decoder->options.target.smt_off;
    const struct ranking *ranking = search->ranking;
    /* A match that needs config1 by number names only half of the value. */
    unsigned bits_to_beat = ranking->costs[0] >= COST_CONFIG1 ? 0 : ranking->coverage.bit_count;

    for (unsigned i = pmu->aliases; i < pmu->aliases + pmu->name_count; i++) {
        const struct alias_row *row = &pfmx_aliases[i];
        struct match match;

        if (pfmx_names[row->meaning] || row->scale[smt_off] != 1 ||
            (row->config[smt_off] ^ subject->select) & (pmu->code_bits | pmu->umask_bits))
            continue;
        match.event = (struct event){ .index = PFMX_BY_NUMBER, .alias = (uint16_t)i };
        add_settings(subject, 0, row->config[smt_off], &match.event);
        if (pfmx_check_match(subject, &match.event, &match.coverage) && !match.coverage.missing &&
            (match.coverage.bit_count > bits_to_beat ||
             (pmu->latency_helper && row->config[smt_off] == pmu->latency_helper)))
            rank(search, &match);
    }
}

void pfmx_rank_matches(const struct subject *subject, struct ranking *ranking)
{
    struct search search = { subject, subject->decoder->pmu, ranking, .with_modifiers = true };

    match_events(&search);
    if (search.pmu->unit)
        return;
    match_precise_cycles(search);
    if (subject->decoder->out->input == PFMX_INPUT_PERF)
        match_perf_names(&search);
    if (ranking->out->match_count > 0)
        return;
    /* The select may have a modifier that its event cannot take. */
    search.with_modifiers = false;
    match_events(&search);
}

bool pfmx_match_raw(const struct subject *subject, struct event *event, struct coverage *coverage)
{
    const struct pfmx_pmu *pmu = subject->decoder->pmu;

    if (!pmu->config_bits ||
        (subject->counter != PFMX_NONE && !(BIT(subject->counter) & pmu->general_max)))
        return false;
    *event =
        (struct event){ .index = PFMX_BY_NUMBER, .config = subject->select & pmu->config_bits };
    add_settings(subject, 0, pmu->config_bits, event);
    return pfmx_check_match(subject, event, coverage);
}
