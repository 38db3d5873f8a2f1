/* Finds entries by words, and ranks the general ones above the special. */
#include "find/search.h"

#include "base/lookup.h"
#include "core/report.h"
#include "find/units.h"
#include "find/words.h"

#include <string.h>

/* What a word that fits fully is worth, by where it stands. */
enum {
    IN_NAME = 100,
    IN_DESCRIPTION = 45,
    IN_EVENT_DESCRIPTION = 25 /* seen from one of the event's masks */
};

enum {
    BONUS_NEIGHBOURS = 12, /* two words stand as they do in the search */
    BONUS_PORTABLE = 15,   /* the entry is what a name such as "cycles" stands for */
    PENALTY_SPECIAL = 25,  /* it needs a shared register or the uncore */
    PENALTY_DEPRECATED = 40
};

struct query {
    unsigned count;
    struct term terms[PFMX_MAX_WORDS];
    bool names_only;
    unsigned scarce; /* the term that was last missed, and so is likeliest to be missed again */
    /* Many entries share a description. Bit n: description n was read, and had no such word. */
    uint32_t fruitless[(UINT16_MAX + 1) / 32];
};

/* What the texts of an entry have scored so far. */
struct tally {
    uint8_t points[PFMX_MAX_WORDS];
    uint32_t neighbours; /* bit i: term i follows term i - 1 */
    uint32_t previous;   /* the terms that the last word fitted */
    int penalty;
};

/* The best hits so far, as a heap with the worst on top. */
struct results {
    struct pfmx_hit *hits;
    size_t capacity, count;
};

/* Returns whether any word fitted. */
static bool add_text(const struct query *query, const char *text, unsigned weight,
                     struct tally *tally)
{
    const char *run_end = text;
    bool found = false;

    for (struct span word; (word = pfmx_next_word(&text)).length > 0;) {
        bool in_run = word.start < run_end;
        uint32_t letters = letters_of(word), fitted = 0;

        for (unsigned i = 0; i < query->count; i++) {
            if (!may_fit(&query->terms[i], letters))
                continue;

            unsigned points = pfmx_fit_word(&query->terms[i], word, &run_end) * weight / FIT_SAME;

            fitted |= points ? BIT(i) : 0;
            if (points > tally->points[i])
                tally->points[i] = (uint8_t)points;
        }
        found |= fitted != 0;
        if (weight != IN_NAME || (in_run && !fitted))
            continue;

        unsigned penalty = fitted ? 0 : pfmx_narrowing(word);

        tally->penalty += (int)penalty;
        if (penalty == FILLER)
            continue;
        tally->neighbours |= fitted & tally->previous << 1;
        tally->previous = fitted;
    }
    return found;
}

static void add_description(struct query *query, const struct mask_row *row, unsigned weight,
                            struct tally *tally)
{
    uint32_t *fruitless = &query->fruitless[row->description / 32],
             bit = BIT(row->description % 32);
    char text[MAX_DESCRIPTION + 1];

    if (query->names_only || *fruitless & bit)
        return;
    pfmx_spell_description(row->description, text);
    if (!add_text(query, text, weight, tally))
        *fruitless |= bit;
}

/* Whether a portable name stands for this entry. Such a name then counts as one of its own. */
static const char *portable_name(const struct pfmx_pmu *pmu, const struct event_row *row, int mask,
                                 unsigned *next)
{
    while (*next < pmu->alias_count) {
        const struct alias_row *alias = &pfmx_aliases[pmu->aliases + (*next)++];
        struct span event = word_at(pfmx_names + alias->meaning);
        const char *rest = end_of(event);

        if (pfmx_spells(event, name_of(&row->own)) &&
            (*rest ? mask != BARE && pfmx_spells(word_at(rest + 1), name_of(entry_row(row, mask)))
                   : mask == pfmx_first_entry(row)))
            return pfmx_names + alias->name;
    }
    return NULL;
}

/* False unless each word was found. */
static bool total(const struct query *query, const struct tally *tally, int *score)
{
    *score = (int)count_bits(tally->neighbours) * BONUS_NEIGHBOURS - tally->penalty;
    for (unsigned i = 0; i < query->count; i++) {
        if (!tally->points[i])
            return false;
        *score += tally->points[i];
    }
    return true;
}

static bool has_term(const char *text, const struct term *term)
{
    const char *run_end;

    for (struct span word; (word = pfmx_next_word(&text)).length > 0;)
        if (may_fit(term, letters_of(word)) && pfmx_fit_word(term, word, &run_end))
            return true;
    return false;
}

/* Whether a name has the words that the tally lacks. Most do not, and need not be scored. */
static bool supplies_rest(struct query *query, const char *name, const struct tally *tally)
{
    for (unsigned left = query->count; left > 0; left--) {
        if (!tally->points[query->scarce] && !has_term(name, &query->terms[query->scarce]))
            return false;
        query->scarce = (query->scarce + 1) % query->count;
    }
    return true;
}

static bool score_entry(struct query *query, const struct pfmx_pmu *pmu,
                        const struct event_row *row, int mask, bool portable, struct tally tally,
                        int *score)
{
    const struct mask_row *own = entry_row(row, mask);
    const struct resolved *definition = definition_of(own);
    const char *name;

    add_description(query, own, IN_DESCRIPTION, &tally);
    if (mask != BARE && !portable && !supplies_rest(query, name_of(own), &tally))
        return false;
    if (mask != BARE)
        add_text(query, name_of(own), IN_NAME, &tally);
    tally.penalty +=
        pmu->unit || definition->flags & (IS_WITH_EXTRA | IS_UNCORE) ? PENALTY_SPECIAL : 0;
    tally.penalty += definition->flags & IS_DEPRECATED ? PENALTY_DEPRECATED : 0;

    bool found = total(query, &tally, score);
    int bonus = 0, other;

    for (unsigned next = 0; portable && (name = portable_name(pmu, row, mask, &next));) {
        struct tally alias = { .penalty = 0 };

        bonus = BONUS_PORTABLE;
        add_text(query, name, IN_NAME, &alias);
        if (total(query, &alias, &other) && (!found || other > *score)) {
            found = true;
            *score = other;
        }
    }
    *score += bonus;
    return found;
}

/* Equal scores keep the order of the tables. */
static bool is_worse(const struct pfmx_hit *a, const struct pfmx_hit *b)
{
    if (a->score != b->score)
        return a->score < b->score;
    if (a->pmu != b->pmu)
        return a->pmu->unit != b->pmu->unit ? a->pmu->unit > b->pmu->unit : a->pmu > b->pmu;
    return a->event != b->event ? a->event > b->event : a->mask > b->mask;
}

/* Put a hit in place of the heap's top. */
static void sift_down(struct pfmx_hit *heap, size_t size, struct pfmx_hit hit)
{
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && is_worse(&heap[child + 1], &heap[child]);
        if (!is_worse(&heap[child], &hit))
            break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void add_hit(struct results *results, struct pfmx_hit hit)
{
    struct pfmx_hit *heap = results->hits;
    size_t at = results->count++;

    if (at >= results->capacity) {
        if (results->capacity > 0 && is_worse(&heap[0], &hit))
            sift_down(heap, results->capacity, hit);
        return;
    }
    for (; at > 0 && is_worse(&hit, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = hit;
}

static void sort_hits(const struct results *results)
{
    struct pfmx_hit *heap = results->hits;

    for (size_t size = results->count < results->capacity ? results->count : results->capacity;
         size > 1; size--) {
        struct pfmx_hit last = heap[size - 1];

        heap[size - 1] = heap[0];
        sift_down(heap, size - 1, last);
    }
}

static bool is_named_by_alias(const struct pfmx_pmu *pmu, const struct event_row *row)
{
    for (unsigned i = 0; i < pmu->alias_count; i++)
        if (pfmx_spells(word_at(pfmx_names + pfmx_aliases[pmu->aliases + i].meaning),
                        name_of(&row->own)))
            return true;
    return false;
}

static void search_pmu(struct query *query, const struct pfmx_pmu *pmu, struct results *results)
{
    struct tally title = { .penalty = 0 };

    /* A unit's names and descriptions take for granted that it is, say, the memory controller. */
    if (pmu->unit)
        add_text(query, pfmx_names + pmu->title, IN_DESCRIPTION, &title);
    for (unsigned event = 0; event < pmu->event_count; event++) {
        const struct event_row *row = event_row(pmu, event);
        bool portable = is_named_by_alias(pmu, row);
        struct tally shared = title;
        int score;

        add_text(query, name_of(&row->own), IN_NAME, &shared);
        if (row->mask_count > 0)
            add_description(query, &row->own, IN_EVENT_DESCRIPTION, &shared);
        for (int mask = pfmx_first_entry(row); mask < row->mask_count; mask++)
            if (!(definition_of(entry_row(row, mask))->flags & (IS_HIDDEN | IS_UNSUPPORTED)) &&
                score_entry(query, pmu, row, mask, portable, shared, &score))
                add_hit(results,
                        (struct pfmx_hit){ .pmu = pmu,
                                           .event = (uint16_t)event,
                                           .mask = mask == BARE ? PFMX_NO_MASK : (uint16_t)mask,
                                           .score = score });
    }
}

/* False if there are too many words. */
static bool read_query(const char *words, struct query *query)
{
    if (strlen(words) > PFMX_MAX_TEXT)
        return false;
    for (struct span word; (word = pfmx_next_word(&words)).length > 0;) {
        if (query->count == PFMX_MAX_WORDS)
            return false;
        pfmx_make_term(word, &query->terms[query->count++]);
    }
    return true;
}

static enum pfmx_status search(const struct pfmx_pmu *pmu, bool with_units, const char *words,
                               struct pfmx_hit *hits, size_t capacity, size_t *count,
                               struct pfmx_error *error)
{
    struct results results = { hits, capacity, 0 };
    struct query query = { .names_only = false };

    if (!words || !count || (!hits && capacity > 0))
        return pfmx_refuse(NULL, PFMX_E_ARGUMENT, NO_EVENT, pfmx_fault_message(FAULT_NULL_ARGUMENT),
                           error);
    if (!read_query(words, &query))
        return pfmx_refuse(NULL, PFMX_E_LIMIT, NO_EVENT,
                           "a search takes at most 16 words, in 4096 bytes", error);
    if (query.count == 0)
        return pfmx_refuse(NULL, PFMX_E_SYNTAX, NO_EVENT, "give a word to search for", error);
    for (size_t i = 0; i < PMU_COUNT; i++)
        if (!pmu || pmu == &pfmx_pmus[i])
            search_pmu(&query, &pfmx_pmus[i], &results);
    FOR_EACH_UNIT(unit) {
        if (unit == pmu || (with_units && (!pmu || pfmx_is_unit_of(unit, pmu))))
            search_pmu(&query, unit, &results);
    }
    sort_hits(&results);
    *count = results.count;
    return PFMX_OK;
}

size_t pfmx_search_names(const struct pfmx_pmu *pmu, const char *words, struct pfmx_hit *hits,
                         size_t capacity)
{
    struct results results = { hits, capacity, 0 };
    struct query query = { .names_only = true };

    if (read_query(words, &query) && query.count > 0)
        search_pmu(&query, pmu, &results);
    sort_hits(&results);
    return results.count < capacity ? results.count : capacity;
}

enum pfmx_status pfmx_search(const struct pfmx_pmu *pmu, const char *words, struct pfmx_hit *hits,
                             size_t capacity, size_t *count, struct pfmx_error *error)
{
    return search(pmu, false, words, hits, capacity, count, error);
}

enum pfmx_status pfmx_search_with_units(const struct pfmx_pmu *pmu, const char *words,
                                        struct pfmx_hit *hits, size_t capacity, size_t *count,
                                        struct pfmx_error *error)
{
    return search(pmu, true, words, hits, capacity, count, error);
}
