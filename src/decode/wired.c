/*
 * Decoding where the table has wires. Read backwards, they tell which bits are each counter's own
 * and which its event shares with the others. The encoder then judges every proposal.
 */
#include "decode/decode.h"

#include "core/fit.h"
#include "core/resolve.h"

#define SLOTS (OWN_CONTROL + 1)

/* What makes one spelling worse than another. Each outweighs all those below it. */
enum {
    COST_MODIFIER = 1 << 12,
    COST_ALTERNATIVE = 1 << 11,
    COST_PERF_NAME = 1 << 10 /* and below it, the bits that it sets in missing registers */
};

/* Proposals */

/* What the wires read of an event, apart from its levels. */
struct words {
    uint64_t code, config1;
};

struct proposal {
    struct event event; /* without the modifiers that its words need */
    struct words words;
    uint64_t open; /* the bits of the code that may change */
};

static uint64_t open_fields(const struct decoder *decoder, uint64_t code)
{
    uint64_t open = 0;

    FOR_EACH_BIT(id, decoder->select_modifiers) {
        open |= code & modifier_bits(decoder->pmu, id) ? 0 : modifier_bits(decoder->pmu, id);
    }
    return open;
}

/* The events in turn, then those portable names that stand for a code and are perf's too. */
static bool next_name(const struct decoder *decoder, unsigned *cursor, struct proposal *proposal)
{
    const struct pfmx_pmu *pmu = decoder->pmu;

    for (bool found = false; !found; ++*cursor) {
        unsigned alias = pmu->aliases + *cursor - pmu->event_count;

        if (*cursor == (unsigned)pmu->event_count + pmu->alias_count)
            return false;
        clear_event(&proposal->event);
        if (*cursor < pmu->event_count) {
            const struct mask_row *row = &event_row(pmu, *cursor)->own;

            proposal->event.index = (uint16_t)*cursor;
            proposal->words = (struct words){ select_of(row), 0 };
            /* A generic event has a register's value, but no raw code. */
            found =
                decoder->out->input != PFMX_INPUT_PERF || !(definition_of(row)->flags & IS_GENERIC);
        } else {
            proposal->event.alias = (uint16_t)alias;
            proposal->words = (struct words){ pfmx_aliases[alias].config[0], 0 };
            found = proposal->words.code && pfmx_aliases[alias].number != UINT32_MAX;
        }
    }
    proposal->open = open_fields(decoder, proposal->words.code);
    return true;
}

static struct proposal propose_number(struct words words)
{
    struct proposal proposal = { .words = words, .open = UINT64_MAX };

    clear_event(&proposal.event);
    return proposal;
}

static bool is_number(const struct event *event)
{
    return event->index == PFMX_BY_NUMBER && !event->alias;
}

/* The event that has the proposal's words, and the modifiers of `settings`. */
static struct event spell(const struct pfmx_pmu *pmu, const struct proposal *proposal,
                          const struct event *settings)
{
    struct event event = proposal->event;
    uint64_t added = is_number(&event) ? 0 : proposal->words.code & proposal->open;

    event.config = is_number(&event) ? proposal->words.code : 0;
    event.spellings = pmu->spellings;
    FOR_EACH_BIT(id, pmu->modifiers) {
        const struct setting_row *field = setting_of(pmu, id);
        uint64_t value =
            extract(added, field->bits) | extract(proposal->words.config1, field->config1_bits);

        if (field->bits | field->config1_bits) {
            if (value && !(pfmx_modifiers[id].traits & MODIFIER_PART_OF_CODE))
                pfmx_give_modifier(&event, id, value);
        } else if (has_modifier(settings, id) && !(BIT64(id) & NOT_CARRIED_OVER)) {
            pfmx_give_modifier(&event, id, pfmx_modifier_value(settings, id));
        }
    }
    return event;
}

static uint32_t cost_of(const struct event *event)
{
    return count_bits(event->given) * COST_MODIFIER + (event->alias ? COST_PERF_NAME : 0);
}

/* Wires */

static const struct wire_row *wire_at(const struct pfmx_pmu *pmu, unsigned index)
{
    return &pfmx_wires[wiring_of(pmu)->wires + index];
}

static unsigned pmc_of_slot(const struct pfmx_pmu *pmu, unsigned slot, unsigned counter)
{
    return slot == OWN_CONTROL             ? pmd_row(pmu, counter)->pmd.control
           : slot < pmu->claimed_pmc_count ? pmu->claimed_pmcs[slot]
                                           : NO_PMC;
}

/* Where a wire ends for the event on a counter; 0 if it does not serve that counter. */
static uint64_t end_of_wire(const struct wire_row *wire, unsigned counter)
{
    return wire->slot != NO_PMC && wire->counters & BIT(counter) ? wired_bits(wire, BIT(counter))
                                                                 : 0;
}

static bool ends_apart(const struct wire_row *wire)
{
    return wire->step || wire->slot == OWN_CONTROL;
}

static bool carries_code(const struct wire_row *wire)
{
    return ends_apart(wire) && wire->from && wire->word == WORD_CODE;
}

/* Bits that every event sets, or that any event may clear, tell nothing of what one counts. */
uint64_t pfmx_wired_bits_aside(const struct pfmx_pmu *pmu, unsigned pmc)
{
    uint64_t bits = pfmx_bits_aside(pmc_row(pmu, pmc));

    for (unsigned i = 0; i < wiring_of(pmu)->wire_count; i++) {
        const struct wire_row *wire = wire_at(pmu, i);

        if (wire->slot != OWN_CONTROL && pmc_of_slot(pmu, wire->slot, 0) == pmc &&
            (wire->clears || !(wire->from || wire->when.count)))
            bits |= wire->to;
    }
    return bits;
}

bool pfmx_selects_events(const struct pfmx_pmu *pmu)
{
    for (unsigned i = 0; i < wiring_of(pmu)->wire_count; i++)
        if (carries_code(wire_at(pmu, i)) && wire_at(pmu, i)->counters & all_counters(pmu))
            return true;
    return false;
}

bool pfmx_has_wired_filter(const struct pfmx_pmu *pmu, uint64_t value)
{
    for (unsigned i = 0; i < wiring_of(pmu)->wire_count; i++) {
        const struct wire_row *wire = wire_at(pmu, i);

        if (wire->slot == OWN_CONTROL && !wire->from && value & wire->to &&
            wire->counters & all_counters(pmu))
            return true;
    }
    return false;
}

/* Registers */

/* One counter's view of the input, by the slots of the registers. */
struct seat {
    const struct decoder *decoder;
    unsigned counter;
    uint8_t index[SLOTS];  /* among the given registers, or NOT_GIVEN */
    uint64_t given[SLOTS]; /* without the bits that are left aside */
    uint64_t own[SLOTS];   /* the bits that only its event sets */
    uint64_t reach[SLOTS]; /* all that its event may set */
    /* The given bits within its reach that no other counter's event explains. */
    uint64_t needed[SLOTS];
    uint64_t code, code_bits; /* what its own given bits hold of the code */
    unsigned source;          /* the first given register that shows it in use, or NOT_GIVEN */
    unsigned missing;         /* the PMC that it lacks most, or NO_PMC */
    bool lacks_event;         /* the register with the start of its code is missing */
    bool lacks_code;          /* some register with a part of it is */
    bool has_levels;          /* some register with its levels is given, or none has them */
};

static void find_missing(struct seat *seat)
{
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    unsigned worst = 0;
    bool first = true, any_filter = false;

    seat->missing = NO_PMC;
    for (unsigned i = 0; i < wiring_of(pmu)->wire_count; i++) {
        const struct wire_row *wire = wire_at(pmu, i);

        if (!end_of_wire(wire, seat->counter))
            continue;

        unsigned pmc = pmc_of_slot(pmu, wire->slot, seat->counter);
        unsigned weight = 1u + ends_apart(wire) + carries_code(wire);
        bool is_given = seat->index[wire->slot] != NOT_GIVEN;
        bool filters = ends_apart(wire) && !wire->from;

        seat->lacks_event |= carries_code(wire) && first && !is_given;
        seat->lacks_code |= carries_code(wire) && !is_given;
        seat->has_levels |= filters && is_given;
        any_filter |= filters;
        first &= !carries_code(wire);
        if (!is_given && weight > worst &&
            end_of_wire(wire, seat->counter) & ~pfmx_wired_bits_aside(pmu, pmc)) {
            worst = weight;
            seat->missing = pmc;
        }
    }
    seat->has_levels |= !any_filter;
}

static struct seat take_seat(const struct decoder *decoder, unsigned counter)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    const struct pfmx_decoding *out = decoder->out;
    struct seat seat = { .decoder = decoder, .counter = counter, .source = NOT_GIVEN };

    for (unsigned slot = 0; slot < SLOTS; slot++) {
        unsigned index = out->input == PFMX_INPUT_SELECT
                             ? slot == OWN_CONTROL ? 0 : NOT_GIVEN
                             : pfmx_find_given(out, pmc_of_slot(pmu, slot, counter));

        seat.index[slot] = (uint8_t)index;
        if (index != NOT_GIVEN)
            seat.given[slot] = out->registers[index].given.value & ~out->registers[index].aside;
    }
    for (unsigned i = 0; i < wiring_of(pmu)->wire_count; i++) {
        const struct wire_row *wire = wire_at(pmu, i);
        uint64_t end = end_of_wire(wire, counter);

        if (!end || seat.index[wire->slot] == NOT_GIVEN)
            continue;

        uint64_t value = out->registers[seat.index[wire->slot]].given.value;
        /* A counter runs if its event would have cleared these bits, and they are clear. */
        bool runs =
            wire->clears ? !wire->when.count && !(value & end) : ends_apart(wire) && value & end;

        /* A register of its own has no bits that could be another's. */
        seat.reach[wire->slot] |= wire->slot == OWN_CONTROL ? UINT64_MAX : end;
        seat.own[wire->slot] |= ends_apart(wire) ? end : 0;
        if (runs && seat.source == NOT_GIVEN)
            seat.source = seat.index[wire->slot];
        if (carries_code(wire)) {
            seat.code_bits |= wire->from;
            deposit(&seat.code, wire->from, extract(value, end));
        }
    }
    find_missing(&seat);
    return seat;
}

/* What an event writes when it is alone on a counter. */
struct writing {
    uint64_t values[SLOTS];
    uint64_t agreed; /* the shared fields that it claims */
    uint32_t counters;
    bool is_alternative;
};

static bool write_alone(const struct decoder *decoder, const struct event *event, unsigned counter,
                        struct writing *writing)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    struct pfmx_config config;
    struct resolved resolved[1 + MAX_ADDED];
    struct job job;
    unsigned choice = 0;

    job.target = decoder->target;
    job.count = 1;
    job.events = resolved;
    if (pfmx_resolve(&job.target, event, &job.events[0]) || resolved->flags & COUNTERLESS_FLAGS ||
        !(resolved->counters & BIT(counter)) || !pfmx_fits_without_companions(&job))
        return false;

    const struct placement *placements = &pfmx_placements[resolved->placements];

    while (choice < resolved->placement_count && !(placements[choice].counters & BIT(counter)))
        choice++;
    *writing = (struct writing){ .counters = resolved->counters, .is_alternative = choice > 0 };
    writing->agreed = resolved->placement_count ? placements[choice].claims[0].mask : 0;
    for (unsigned i = 0; i < job.ledger.count; i++)
        writing->agreed |= job.ledger.claims[i].mask;
    job.solution.counters[0] = (uint8_t)counter;
    job.solution.placements[0] = (uint8_t)choice;
    pfmx_emit_registers(&job, &config);
    for (unsigned i = 0; i < config.pmc_count; i++)
        for (unsigned slot = 0; slot < SLOTS; slot++)
            if (pmc_of_slot(pmu, slot, counter) == config.pmcs[i].number)
                writing->values[slot] = config.pmcs[i].value;
    return true;
}

/* How an event compares with a seat's registers, in bits. */
struct verdict {
    unsigned wrong; /* it sets or claims them otherwise; UINT32_MAX if the counter refuses it */
    unsigned unmet; /* they are needed, and it leaves them clear */
    uint32_t cost;
    uint64_t sets[SLOTS];
};

static struct verdict judge(const struct seat *seat, const struct event *event)
{
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    struct verdict verdict = { .cost = cost_of(event) };
    struct writing writing;
    uint64_t claimed[SLOTS] = { 0 };

    if (!write_alone(seat->decoder, event, seat->counter, &writing))
        return (struct verdict){ .wrong = UINT32_MAX };
    for (unsigned i = 0; i < wiring_of(pmu)->wire_count; i++)
        if (wire_at(pmu, i)->agreed & writing.agreed && wire_at(pmu, i)->slot != NO_PMC)
            claimed[wire_at(pmu, i)->slot] |= wire_at(pmu, i)->to;
    verdict.cost += writing.is_alternative ? COST_ALTERNATIVE : 0;
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        if (seat->index[slot] == NOT_GIVEN) {
            verdict.cost += count_bits(writing.values[slot]);
            continue;
        }

        uint64_t given = seat->given[slot];
        uint64_t sets =
            writing.values[slot] & ~seat->decoder->out->registers[seat->index[slot]].aside;

        verdict.sets[slot] = sets;
        verdict.wrong += count_bits((sets ^ given) & (sets | seat->own[slot] | claimed[slot]));
        verdict.unmet += count_bits(seat->needed[slot] & ~sets);
    }
    return verdict;
}

static bool is_closer(const struct verdict *a, const struct verdict *b)
{
    return a->wrong != b->wrong ? a->wrong < b->wrong : a->unmet < b->unmet;
}

/* A proposal as it stands on a seat. */
struct trial {
    struct proposal proposal;
    struct event levels;
    struct verdict verdict;
};

/* Take a changed trial in place of the best, if it comes closer. */
static void keep_closer(const struct seat *seat, struct trial *changed, struct trial *best)
{
    const struct event event = spell(seat->decoder->pmu, &changed->proposal, &changed->levels);

    changed->verdict = judge(seat, &event);
    if (is_closer(&changed->verdict, &best->verdict))
        *best = *changed;
}

/* Of levels that write the same, the most win, since a register stops only those that it names. */
static void find_levels(const struct seat *seat, struct trial *best)
{
    static const uint64_t confinements[] = { 0, BIT64(MOD_HOST), BIT64(MOD_GUEST) };
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    struct trial trial = *best;

    for (size_t i = 0; i < COUNT_OF(confinements) && best->verdict.wrong; i++)
        for (unsigned levels = pmu->levels; levels && best->verdict.wrong;
             levels = (levels - 1) & pmu->levels) {
            trial.levels.given = trial.levels.set =
                seat->has_levels ? levels | (confinements[i] & pmu->modifiers) : 0;
            keep_closer(seat, &trial, best);
        }
}

/* Copy a shared field back into the words; with `meets`, the bits that its wire asks for too. */
static void read_back(const struct seat *seat, const struct wire_row *wire, bool meets,
                      struct proposal *proposal)
{
    uint64_t words[WORD_COUNT] = { 0 };
    uint64_t value = extract(seat->given[wire->slot], wire->to);

    if (wire->word == WORD_CONFIG1 && seat->decoder->pmu->rules & RULE_FLOATING_CONFIG1)
        value = (value & (BIT64(MANTISSA_BITS) - 1)) << 2 * (value >> MANTISSA_BITS);
    deposit(&words[wire->word], wire->from, value);
    for (unsigned i = 0; meets && value && i < wire->when.count; i++) {
        const struct test_row *test = &pfmx_tests[wire->when.first + i];

        words[test->word] |= test->negated ? 0 : test->first;
    }
    proposal->words.code |= words[WORD_CODE] & proposal->open;
    proposal->words.config1 |= words[WORD_CONFIG1];
}

static bool is_shared_copy(const struct seat *seat, const struct wire_row *wire)
{
    return wire->from && !ends_apart(wire) && end_of_wire(wire, seat->counter);
}

/* Fields that events agree on together are read together. Unless `freely`, only if they must be. */
static void take_shared_fields(const struct seat *seat, bool freely, struct trial *best)
{
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    unsigned count = wiring_of(pmu)->wire_count;

    for (unsigned step = 0; step < 2 * count; step++) {
        const struct wire_row *first = wire_at(pmu, step / 2);

        if (!best->verdict.wrong && !(freely && best->verdict.unmet))
            return;
        if (!is_shared_copy(seat, first) || !(seat->given[first->slot] & first->to))
            continue;

        struct trial trial = *best;

        for (const struct wire_row *wire = first; wire < wire_at(pmu, count); wire++)
            if (wire == first ||
                (first->name && wire->name == first->name && is_shared_copy(seat, wire)))
                read_back(seat, wire, step % 2, &trial.proposal);

        struct trial closer = *best;

        keep_closer(seat, &trial, &closer);
        if (freely || closer.verdict.wrong < best->verdict.wrong)
            *best = closer;
    }
}

static struct trial try_out(const struct seat *seat, const struct proposal *proposal, bool freely)
{
    struct trial best = { .proposal = *proposal, .verdict.wrong = UINT32_MAX };

    find_levels(seat, &best);
    if (best.verdict.wrong != UINT32_MAX)
        take_shared_fields(seat, freely, &best);
    return best;
}

/* Whether a code, or its alternative, has what the seat's own bits hold. */
static bool may_sit(const struct seat *seat, uint64_t code)
{
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    const struct numbered_route *pair = find_route(pmu->numbered, pmu->numbered_count, code);
    bool found = (code & seat->code_bits) == seat->code;

    for (unsigned n = 0; pair && n < pair->placement_count; n++)
        found |= (pfmx_placements[pair->placements + n].code & seat->code_bits) == seat->code;
    return found;
}

/* A code that no register holds all of: a rule that leaves just this counter tells the rest. */
static uint64_t code_on_counter(const struct seat *seat)
{
    const struct wiring_row *wiring = wiring_of(seat->decoder->pmu);
    uint64_t code = seat->code;

    for (unsigned i = 0; i < wiring->rule_count; i++) {
        const struct rule_row *rule = &pfmx_rules[wiring->rules + i];
        const struct test_row *test = &pfmx_tests[rule->when.first];

        if (rule->counters == BIT(seat->counter) && rule->when.count == 1 &&
            test->word == WORD_CODE && !test->negated && !(test->bits & seat->code_bits))
            code |= test->first;
    }
    return code;
}

/* The listed events of which a code is the OR. */
static void match_parts(const struct decoder *decoder, uint64_t code, const struct event *settings,
                        struct ranking *ranking)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    uint64_t flag_bits = wiring_of(pmu)->flag_bits;
    struct proposal part;

    for (unsigned cursor = 0; next_name(decoder, &cursor, &part);) {
        uint64_t own = part.words.code;

        /* Of several names for one code, the first stands for all. */
        if (part.event.alias || !(own & flag_bits) || (own ^ code) & (~flag_bits | own) ||
            pfmx_event_with_code(pmu, own) != &event_row(pmu, part.event.index)->own)
            continue;

        const struct event event = spell(pmu, &part, settings);

        pfmx_rank_event(ranking, &event, 0);
        ranking->out->kin = PFMX_KIN_PARTS;
    }
}

/* Find a seat's matches, and what the best of them, or else its code, sets of each register. */
static void match_seat(const struct seat *seat, bool freely, struct ranking *ranking,
                       uint64_t *sets)
{
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    struct pfmx_decoded_counter *result = ranking->out;
    struct verdict best = { .wrong = UINT32_MAX };
    struct proposal proposal;

    result->match_count = result->left_out = 0;
    result->kin = PFMX_KIN_NONE;
    for (unsigned cursor = 0; next_name(seat->decoder, &cursor, &proposal);) {
        if (seat->lacks_event || !may_sit(seat, proposal.words.code))
            continue;

        struct trial trial = try_out(seat, &proposal, freely);
        const struct event event = spell(pmu, &trial.proposal, &trial.levels);

        if (trial.verdict.wrong || is_closer(&best, &trial.verdict))
            continue;
        if (is_closer(&trial.verdict, &best))
            result->match_count = result->left_out = 0;
        if (pfmx_rank_event(ranking, &event, trial.verdict.cost))
            best = trial.verdict;
    }
    result->exact = result->match_count > 0 && !best.unmet;
    proposal = propose_number((struct words){ code_on_counter(seat), 0 });

    struct trial raw = try_out(seat, &proposal, freely);
    const struct event by_number = spell(pmu, &raw.proposal, &raw.levels);

    result->has_raw = seat->code_bits && !seat->lacks_code && !raw.verdict.wrong &&
                      !(freely && raw.verdict.unmet);
    if (result->has_raw)
        pfmx_publish_event(&by_number, &result->raw);
    if (result->match_count == 0 && !raw.verdict.wrong) {
        best = raw.verdict;
        if (result->has_raw)
            match_parts(seat->decoder, seat->code, &raw.levels, ranking);
    }
    for (unsigned slot = 0; slot < SLOTS; slot++)
        sets[slot] = best.sets[slot];
}

/* Of a code that no event has, point at the code. */
static void mark_explained(const struct seat *seat, const struct pfmx_decoded_counter *result,
                           const uint64_t *sets)
{
    const struct pfmx_pmu *pmu = seat->decoder->pmu;
    uint64_t code[SLOTS] = { 0 };

    for (unsigned i = 0; result->match_count == 0 && i < wiring_of(pmu)->wire_count; i++)
        if (carries_code(wire_at(pmu, i)))
            code[wire_at(pmu, i)->slot] |= end_of_wire(wire_at(pmu, i), seat->counter);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (seat->index[slot] != NOT_GIVEN)
            seat->decoder->out->registers[seat->index[slot]].unexplained &=
                ~sets[slot] | code[slot];
}

/*
 * A shared field does not say whose it is. In the first round each event takes those that its
 * name brings or that it must agree on. In the second, the first that can takes what is left.
 */
static void decode_seats(const struct decoder *decoder, uint32_t counters)
{
    struct pfmx_decoding *out = decoder->out;
    uint64_t sets[32][SLOTS] = { { 0 } };

    for (unsigned round = 0; round < 2; round++) {
        out->counter_count = 0;
        FOR_EACH_BIT(counter, counters) {
            struct seat seat = take_seat(decoder, counter);

            if (seat.source == NOT_GIVEN) {
                counters &= ~BIT(counter);
                continue;
            }

            struct ranking ranking = pfmx_start_counter(
                out, out->input == PFMX_INPUT_SELECT ? PFMX_NONE : (unsigned)counter, seat.source);

            for (unsigned slot = 0; slot < SLOTS; slot++) {
                seat.needed[slot] = seat.given[slot] & seat.reach[slot];
                FOR_EACH_BIT(other, slot == OWN_CONTROL ? 0 : counters & ~BIT(counter)) {
                    seat.needed[slot] &= ~sets[other][slot];
                }
            }
            match_seat(&seat, round > 0, &ranking, sets[counter]);
            if (seat.missing != NO_PMC)
                ranking.out->missing = pfmx_names + pmc_row(decoder->pmu, seat.missing)->name;
            if (round > 0)
                mark_explained(&seat, ranking.out, sets[counter]);
        }
    }
}

/* perf's codes */

/* Whether an event writes what the code does, on every counter that the code may use. */
static bool counts_alike(const struct decoder *decoder, const struct event *event,
                         const struct writing *code)
{
    struct writing own;

    if (!write_alone(decoder, event, lowest_bit(code->counters), &own) ||
        code->counters & ~own.counters)
        return false;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (own.values[slot] != code->values[slot])
            return false;
    return true;
}

/* The names that have these words; or, with `alike`, those that write the same. */
static void match_code(const struct decoder *decoder, struct words words,
                       const struct writing *alike, struct ranking *ranking)
{
    struct proposal proposal;
    struct resolved resolved;

    for (unsigned cursor = 0; next_name(decoder, &cursor, &proposal);) {
        proposal.words =
            (struct words){ proposal.words.code | (words.code & proposal.open), words.config1 };
        if (!alike && proposal.words.code != words.code)
            continue;

        const struct event event = spell(decoder->pmu, &proposal, &decoder->typed);

        if (alike ? counts_alike(decoder, &event, alike)
                  : !pfmx_resolve(&decoder->target, &event, &resolved) &&
                        resolved.select == words.code && resolved.extra == words.config1)
            pfmx_rank_event(ranking, &event, cost_of(&event));
    }
}

static void decode_code(const struct decoder *decoder)
{
    struct pfmx_decoding *out = decoder->out;
    struct ranking ranking = pfmx_start_counter(out, PFMX_NONE, GIVEN_CONFIG);
    struct pfmx_decoded_counter *result = ranking.out;
    bool has_config1 = out->register_count > GIVEN_CONFIG1;
    struct words words = { out->registers[GIVEN_CONFIG].given.value,
                           has_config1 ? out->registers[GIVEN_CONFIG1].given.value : 0 };
    const struct proposal number = propose_number(words);
    const struct event raw = spell(decoder->pmu, &number, &decoder->typed);
    struct resolved resolved;
    struct writing writing;

    if (pfmx_resolve(&decoder->target, &raw, &resolved))
        return;
    /* Only Linux takes a config1 with bits that no field has. */
    words.config1 = resolved.extra;
    if (has_config1)
        out->registers[GIVEN_CONFIG1].unexplained &= ~words.config1;
    result->has_raw = !has_config1 || !out->registers[GIVEN_CONFIG1].unexplained;
    pfmx_publish_event(&raw, &result->raw);
    match_code(decoder, words, NULL, &ranking);
    result->exact = result->match_count > 0 && result->has_raw;
    if (result->match_count == 0 && resolved.counters &&
        write_alone(decoder, &raw, lowest_bit(resolved.counters), &writing)) {
        match_code(decoder, words, &writing, &ranking);
        result->kin = result->match_count > 0 ? PFMX_KIN_ALIKE : PFMX_KIN_NONE;
    }
    if (result->match_count == 0)
        match_parts(decoder, words.code, &decoder->typed, &ranking);
    if (result->match_count > 0)
        out->registers[GIVEN_CONFIG].unexplained = 0;
}

void pfmx_decode_wired(const struct decoder *decoder)
{
    const struct pfmx_pmu *pmu = decoder->pmu;

    if (decoder->out->input == PFMX_INPUT_PERF)
        decode_code(decoder);
    else if (decoder->out->input == PFMX_INPUT_SELECT)
        decode_seats(decoder, BIT(lowest_bit(pmu->general_max)));
    else
        decode_seats(decoder, all_counters(pmu));
}
