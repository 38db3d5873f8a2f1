#include "find/meaning.h"

#include "base/event.h"
#include "find/distance.h"
#include "find/units.h"
#include "find/words.h"

#include <string.h>

#define MAX_SLIPS 2 /* in one word */
/* Shorter words are a slip away from too many modifiers, and from any run of perf's letters. */
#define LEAST_REPAIRED 3

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool same_text(struct span a, struct span b)
{
    for (size_t i = 0; a.length == b.length && i < a.length; i++)
        if (lower_case(a.start[i]) != lower_case(b.start[i]))
            return false;
    return a.length == b.length;
}

static struct span whole(const char *text)
{
    return (struct span){ text, strlen(text) };
}

/* Takes the first number off *text. It is empty if there is none. */
static struct span take_number(struct span *text)
{
    const char *start = text->start, *limit = end_of(*text), *end;

    while (start < limit && !is_digit(*start))
        start++;
    for (end = start; end < limit && is_digit(*end);)
        end++;
    *text = (struct span){ end, (size_t)(limit - end) };
    return (struct span){ start, (size_t)(end - start) };
}

bool pfmx_keeps_numbers(struct span typed, const char *known)
{
    struct span rest = whole(known);

    for (struct span number; (number = take_number(&typed)).length > 0;)
        for (struct span other; !same_text(other = take_number(&rest), number);)
            if (other.length == 0)
                return false;
    return true;
}

static bool is_perf_letter(char c)
{
    return pfmx_letter_modifiers[c & 0x7f] != MOD_COUNT;
}

static bool is_level_or_precise(char c)
{
    return is_perf_letter(c) &&
           BIT64(pfmx_letter_modifiers[c & 0x7f]) & (LEVEL_MODIFIERS | BIT64(MOD_PRECISE));
}

/* Whether `typed` is `known` with levels or a `p` stuck to its end, as in "cyclesk". */
static bool adds_letters(struct span typed, const char *known)
{
    size_t length = strlen(known);

    if (typed.length <= length || !pfmx_spells((struct span){ typed.start, length }, known) ||
        (typed.length == length + 1 && typed.start[length] == typed.start[length - 1]))
        return false;
    while (length < typed.length && is_level_or_precise(typed.start[length]))
        length++;
    return length == typed.length;
}

/* Names */

/* Of thousands of names, only those with the word's first and last byte so far apart are split. */
static bool row_has_word(const struct mask_row *row, struct span word)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    const char *name = name_of(row);
    uint64_t first = ones * (uint8_t)word.start[0], last = ones * (uint8_t)end_of(word)[-1];

    for (size_t at = 0; at + word.length <= row->length; at += 8) {
        uint64_t starts, ends;

        memcpy(&starts, name + at, 8);
        memcpy(&ends, name + at + word.length - 1, 8);

        /* A byte is 0 where both agree, in any case. */
        uint64_t differences = ((starts ^ first) | (ends ^ last)) & ~(ones * 0x20);

        if ((differences - ones) & ~differences & ones * 0x80)
            return pfmx_has_word(name, word);
    }
    return false;
}

/* A word of an event's name, such as the M of UNC_M_CLOCKTICKS, may say which unit is meant. */
static bool is_word_of_units(struct span word)
{
    FOR_EACH_UNIT(unit) {
        for (unsigned i = 0; i < unit->event_count; i++)
            if (row_has_word(&event_row(unit, i)->own, word))
                return true;
    }
    return false;
}

static bool is_word_of_pmu(const struct pfmx_pmu *pmu, struct span word)
{
    for (unsigned i = 0; i < CACHE_WORDS; i++)
        if (pfmx_has_word(pfmx_names + pfmx_cache_words[i].name, word))
            return true;
    for (unsigned i = pmu->aliases; i < pmu->aliases + pmu->name_count; i++)
        if (pfmx_has_word(pfmx_names + pfmx_aliases[i].name, word))
            return true;
    for (unsigned i = 0; i < pmu->event_count; i++) {
        const struct event_row *row = event_row(pmu, i);

        for (int mask = BARE; mask < row->mask_count; mask++)
            if (row_has_word(entry_row(row, mask), word))
                return true;
    }
    return false;
}

/* With no PMU, it asks for the units' events. */
static bool look_up(struct glossary *glossary, const struct pfmx_pmu *pmu, struct span word)
{
    for (size_t i = 0; i < glossary->count && i < COUNT_OF(glossary->glosses); i++)
        if (glossary->glosses[i].pmu == pmu && pfmx_spells(word, glossary->glosses[i].word))
            return glossary->glosses[i].has_word;

    struct gloss *gloss = &glossary->glosses[glossary->count++ % COUNT_OF(glossary->glosses)];

    *gloss = (struct gloss){ pmu, pmu ? is_word_of_pmu(pmu, word) : is_word_of_units(word), "" };
    memcpy(gloss->word, word.start, word.length);
    return gloss->has_word;
}

static bool is_known_word(const struct comparison *how, struct span word)
{
    return look_up(how->glossary, how->pmu, word) ||
           (how->pmu->unit && look_up(how->glossary, NULL, word));
}

static unsigned slips_between(struct span typed, struct span known, unsigned limit)
{
    struct speller speller;

    pfmx_start_speller(&speller, typed, limit);
    return pfmx_speller_distance(&speller, 0, known);
}

static bool is_form_of(struct span word, struct span known)
{
    const char *run_end;
    struct term term;

    pfmx_make_term(word, &term);
    return pfmx_fit_word(&term, known, &run_end) >= FIT_SYNONYM;
}

/* `known` is one word, or two whose separator may be what was mistyped. */
static bool stands_for(const struct comparison *how, struct span word, struct span known)
{
    bool is_shorter = word.length < known.length;

    if (same_text(word, known) || is_form_of(word, known))
        return true;
    if (how->is_spelt_right)
        return false;
    /* A word may be cut short, but M is no MDF. */
    if (is_shorter && same_text(word, (struct span){ known.start, word.length }))
        return !how->pmu->unit || word.length > 1 || !look_up(how->glossary, NULL, word);

    unsigned slips = slips_between(word, known, MAX_SLIPS);

    /* NTAKEN is no TAKEN that has lost a letter. */
    if (slips == 1 && is_shorter)
        return lower_case(*known.start) != 'n' || !is_known_word(how, word);
    return (slips != TOO_FAR || (word.length == 1 && known.length <= 2)) &&
           !is_known_word(how, word);
}

static bool differs_only_in_separators(const char *typed, const char *known)
{
    for (struct span a = { typed, 0 }, b = { known, 0 };;
         a.start++, a.length--, b.start++, b.length--) {
        a = a.length ? a : pfmx_next_word(&typed);
        b = b.length ? b : pfmx_next_word(&known);
        if (!a.length || !b.length)
            return a.length == b.length;
        if (lower_case(*a.start) != lower_case(*b.start))
            return false;
    }
}

/* Mark the first free word or two of `known` that a typed word stands for; bit n is word n. */
static bool claim_word(const struct comparison *how, struct span word, const char *known,
                       uint64_t *used)
{
    struct span own = pfmx_next_word(&known);

    for (uint64_t bit = 1; bit && own.length > 0; bit <<= 1) {
        struct span next = pfmx_next_word(&known);
        struct span both = { own.start, (size_t)(end_of(next) - own.start) };
        bool is_free = how->in_any_order ? !(*used & bit) : *used < bit;

        if (is_free && stands_for(how, word, own)) {
            *used |= bit;
            return true;
        }
        if (is_free && next.length && word.length > own.length && stands_for(how, word, both)) {
            *used |= bit | bit << 1;
            return true;
        }
        own = next;
    }
    return false;
}

static bool is_negation(struct span word)
{
    return pfmx_spells(word, "no") || pfmx_spells(word, "non") || pfmx_spells(word, "not");
}

/* L2_MISSES has the words of L2_RQSTS.MISS, but no count of accesses is one of misses. */
static bool may_gain(const struct comparison *how, struct span word)
{
    return !is_negation(word) &&
           (!how->is_spelt_right || (how->in_any_order && !is_form_of(whole("miss"), word)));
}

bool pfmx_keeps_meaning(const struct comparison *how, struct span typed, const char *known)
{
    char text[MAX_SUGGESTED];
    const char *cursor = text;
    uint64_t used = 0;

    if (!pfmx_keeps_numbers(typed, known) || adds_letters(typed, known))
        return false;
    memcpy(text, typed.start, typed.length);
    text[typed.length] = '\0';
    if (differs_only_in_separators(text, known))
        return true;
    for (struct span word; (word = pfmx_next_word(&cursor)).length > 0;)
        if (!claim_word(how, word, known, &used))
            return false;
    for (struct span word; (word = pfmx_next_word(&known)).length > 0; used >>= 1)
        if (!(used & 1) && !may_gain(how, word))
            return false;
    return true;
}

bool pfmx_is_part(struct span typed, const char *known)
{
    if (strlen(known) <= typed.length || known[typed.length] != '_' ||
        !same_text(typed, (struct span){ known, typed.length }))
        return false;
    known += typed.length;
    for (struct span word; (word = pfmx_next_word(&known)).length > 0;)
        if (!is_digit(end_of(word)[-1]))
            return false;
    return true;
}

/* Modifiers */

/* What people write for a modifier, which the parser does not take. */
static const struct {
    char typed[sizeof "hypervisor"];
    uint8_t modifier;
} long_forms[] = {
    { "usr", MOD_USER },    { "kernel", MOD_KERNEL },   { "hypervisor", MOD_HYPERVISOR },
    { "guest", MOD_GUEST }, { "host", MOD_HOST },       { "invert", MOD_INVERT },
    { "equal", MOD_EQUAL }, { "latency", MOD_LATENCY }, { "anythread", MOD_ANY_THREAD },
};

struct nearest {
    unsigned distance, modifier;
    const char *spelling; /* NULL if two modifiers are as near */
};

/* Whether a word is a modifier with one of perf's letters stuck to it, which must not be lost. */
static bool has_stray_letter(struct span typed, const char *known)
{
    return adds_letters(typed, known) ||
           (is_perf_letter(*typed.start) && typed.start[0] != typed.start[1] &&
            pfmx_spells((struct span){ typed.start + 1, typed.length - 1 }, known));
}

static void compare_modifier(struct span typed, const char *known, unsigned modifier,
                             const char *spelling, struct nearest *nearest)
{
    unsigned distance = slips_between(typed, whole(known), typed.length < 8 ? 1 : MAX_SLIPS);

    if (distance == TOO_FAR || distance > nearest->distance)
        return;
    if (strlen(known) < LEAST_REPAIRED || !pfmx_keeps_numbers(typed, known) ||
        has_stray_letter(typed, known))
        spelling = NULL;
    /* Each setting of perf record is a term of its own, though they share a row. */
    if (distance < nearest->distance)
        *nearest = (struct nearest){ distance, modifier, spelling };
    else if (modifier != nearest->modifier || modifier == MOD_RECORD_SETTING)
        nearest->spelling = NULL;
}

/* Such a word is more likely a run of perf's letters with a slip in it. */
static bool is_mostly_letters(struct span typed)
{
    size_t others = 0;

    for (size_t i = 0; i < typed.length; i++)
        others += !is_perf_letter(typed.start[i]);
    return others <= 1;
}

/* The fields of all units compete, so `filter_nid` is no slip where only `filter_tid` exists. */
static const char *meant_field(const struct pfmx_pmu *pmu, struct span typed, unsigned *distance)
{
    struct nearest nearest = { .distance = TOO_FAR };

    for (unsigned i = 0; i < OWN_SPELLING_COUNT; i++) {
        const char *known = pfmx_names + pfmx_own_spellings[i].name;

        if (*known)
            compare_modifier(typed, known, pfmx_find_modifier(pmu, whole(known)), known, &nearest);
    }
    *distance = nearest.distance;
    /* A core's modifier is no slip, unless it is a field's name cut short. */
    if (nearest.distance == 0 ||
        (nearest.spelling && pfmx_find_spelling(typed, false) != MOD_COUNT &&
         !same_text(typed, (struct span){ nearest.spelling, typed.length })))
        return NULL;
    return nearest.spelling;
}

/* The modifiers that a PMU names itself, and its terms for parts of a code. */
static void compare_own_terms(const struct pfmx_pmu *pmu, struct span typed,
                              struct nearest *nearest)
{
    const struct wiring_row *wiring = wiring_of(pmu);

    FOR_EACH_BIT(id, pmu->modifiers) {
        const char *known = pfmx_names + setting_of(pmu, id)->name;

        if (*known)
            compare_modifier(typed, known, id, known, nearest);
    }
    for (unsigned i = 0; i < wiring->term_count; i++) {
        const char *known = pfmx_names + pfmx_fields[wiring->terms + i].name;

        compare_modifier(typed, known, MOD_COUNT + 1 + i, known, nearest);
    }
}

/* All modifiers compete, even those that the PMU lacks: `umsk` is no `cmask` where it is all that
 * fits. */
const char *pfmx_meant_modifier(const struct pfmx_pmu *pmu, struct span typed, unsigned *distance)
{
    struct nearest nearest = { .distance = TOO_FAR };

    if (typed.length < LEAST_REPAIRED || is_mostly_letters(typed))
        return NULL;
    /* The shortest words must beat the cores' modifiers too. */
    if (pmu->unit && typed.length > LEAST_REPAIRED) {
        const char *field = meant_field(pmu, typed, distance);

        if (*distance != TOO_FAR)
            return field;
    }
    if (pfmx_find_spelling(typed, false) != MOD_COUNT)
        return NULL;
    if (pmu->wiring)
        compare_own_terms(pmu, typed, &nearest);
    for (const struct spelling_row *row = pfmx_spellings; row < pfmx_spellings + SPELLING_COUNT;
         row++)
        if (!row->glued)
            compare_modifier(typed, pfmx_names + row->name, row->modifier, pfmx_names + row->name,
                             &nearest);
    for (size_t i = 0; i < COUNT_OF(long_forms); i++)
        compare_modifier(typed, long_forms[i].typed, long_forms[i].modifier,
                         pfmx_names + pfmx_modifiers[long_forms[i].modifier].name, &nearest);
    *distance = nearest.distance ? nearest.distance : 1;
    return nearest.spelling;
}
