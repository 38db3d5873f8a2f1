/*
 * Repairs an event's text. Each repair replaces the part that the parser blames, and the parser
 * then judges the outcome, so a suggestion is always valid and a second mistake is repaired too.
 */
#include "core/parse.h"
#include "core/resolve.h"
#include "find/distance.h"
#include "find/shortlist.h"
#include "find/words.h"

#include <string.h>

/* In one event: say its PMU, its name and a mask. */
#define MAX_REPAIRS 3
/* How many faulty drafts one pass may work on. This bounds the time on any input. */
#define MAX_DRAFTS   32
#define MAX_BY_WORDS 5
/* A search scores about this for each word, if all are in the name and it has few others. */
#define NAMING_SCORE 96

/* The distances of what is no slip of the hand. */
enum {
    SAME_WORDS = 2,
    LONG_FORM = 3,
    ANY_MASK = 16
};

/* An event's text on its way to being valid. */
struct draft {
    const struct pfmx_pmu *pmu;
    struct shortlist *list;
    unsigned *drafts_left;
    unsigned distance, repairs;
    char text[MAX_SUGGESTED];
};

static void review(const struct draft *draft);

static enum fault judge(const struct pfmx_pmu *pmu, struct parser *parser, const char *text)
{
    struct target target;
    struct resolved resolved;

    parser->pmu = pmu;
    parser->cursor = text;

    enum fault fault = pfmx_parse_event(parser);

    pfmx_init_target(&target, pmu, NULL);
    return fault ? fault : pfmx_resolve(&target, parser->event, &resolved);
}

static unsigned room_left(const struct draft *draft)
{
    unsigned limit = pfmx_shortlist_limit(draft->list);

    return limit > draft->distance ? limit - draft->distance : 0;
}

/* Review the draft with three strings in place of a part of it. */
static void replace(const struct draft *draft, struct span part, const char *first,
                    const char *second, const char *third, unsigned distance)
{
    const struct shortlist *list = draft->list;

    distance += draft->distance;
    if (distance > pfmx_shortlist_limit(list) ||
        (list->count == list->capacity && distance >= list->items[list->count - 1].distance))
        return;

    struct draft next = { draft->pmu, draft->list,        draft->drafts_left,
                          distance,   draft->repairs + 1, "" };
    struct text text = { next.text, sizeof next.text, 0 };

    pfmx_text_bytes(&text, draft->text, (size_t)(part.start - draft->text));
    pfmx_text_add(&text, first);
    pfmx_text_add(&text, second);
    pfmx_text_add(&text, third);
    pfmx_text_add(&text, end_of(part));
    if (pfmx_text_finish(&text) < sizeof next.text)
        review(&next);
}

static void replace_word(const struct draft *draft, struct span typed, const char *known)
{
    replace(draft, typed, known, "", "", pfmx_name_distance(typed, known, room_left(draft)));
}

static void replace_by_entry(const struct draft *draft, struct span typed, unsigned event,
                             unsigned mask, unsigned distance)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    const struct event_row *row = event_row(pmu, event);
    bool bare = mask == PFMX_NO_MASK, has_colon = memchr(typed.start, ':', typed.length);

    replace(draft, typed, name_of(&row->own),
            bare        ? ""
            : has_colon ? ":"
                        : pfmx_mask_separator(pmu, event, mask),
            bare ? "" : name_of(mask_row(pmu, row, mask)), distance);
}

/* A name with what follows it up to the first modifier. */
static struct span with_masks(const struct pfmx_pmu *pmu, struct span name)
{
    bool in_capitals = *name.start < 'a';

    while (is_separator(*end_of(name))) {
        struct span word = pfmx_hyphenated_at(end_of(name) + 1);
        struct event unused = { .given = 0 };
        struct parser letters = { .pmu = pmu, .cursor = word.start, .event = &unused };
        /* Masks such as ANY are spelt as modifiers are, but in capitals or after a dot. */
        bool is_modifier = *end_of(name) == ':' && *word.start >= 'a' &&
                           (in_capitals || pfmx_find_modifier(word) != MOD_COUNT);

        if (is_modifier || *end_of(word) == '=' ||
            (word.length > 0 && pfmx_parse_letters(&letters) != FAULT_UNKNOWN_MASK))
            break;
        name.length += 1 + word.length;
    }
    return name;
}

/* Compare EVENT.MASK as a whole, for the mistake may be just where the two meet. */
static void repair_entry(const struct draft *draft, struct span typed, unsigned skipped_event)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct speller start, event, mask;

    pfmx_start_speller(&start, typed, room_left(draft));
    for (unsigned index = 0; index < pmu->event_count; index++) {
        const struct event_row *row = event_row(pmu, index);

        if (row->mask_count == 0 || index == skipped_event)
            continue;
        event = start;
        pfmx_feed_speller(&event, name_of(&row->own));
        pfmx_feed_speller(&event, ".");
        for (unsigned i = 0; !event.hopeless && i < row->mask_count; i++) {
            const struct mask_row *own = mask_row(pmu, row, i);
            int excess = row->own.length + 1 + own->length - (int)typed.length;

            if (room_left(draft) < event.limit)
                event.limit = (uint8_t)room_left(draft);
            if (excess > event.limit || -excess > event.limit)
                continue;
            mask = event;
            pfmx_feed_speller(&mask, name_of(own));
            replace_by_entry(draft, typed, index, i, pfmx_speller_distance(&mask));
        }
    }
}

/* For a name such as L2_MISSES, which has the words of L2_RQSTS.MISS. */
static void repair_by_words(const struct draft *draft, struct span typed)
{
    struct pfmx_hit hits[MAX_BY_WORDS];
    char words[MAX_SUGGESTED] = "";
    int least_score = 0;
    size_t count;

    /* A search is slow, so it is made in one pass only, and not if spelling has done as well. */
    if (draft->list->ceiling != LONG_FORM || draft->distance > 0 ||
        (draft->list->count > 0 && draft->list->items[0].distance <= SAME_WORDS))
        return;
    memcpy(words, typed.start, typed.length);
    for (const char *cursor = words; pfmx_next_word(&cursor).length > 0;)
        least_score += NAMING_SCORE;
    if (pfmx_search(draft->pmu, words, hits, MAX_BY_WORDS, &count, NULL))
        return;
    for (size_t i = 0; i < count && i < MAX_BY_WORDS && hits[i].score >= least_score; i++)
        replace_by_entry(draft, typed, hits[i].event, hits[i].mask, SAME_WORDS);
}

static void repair_event(const struct draft *draft, struct span name)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct span whole = with_masks(pmu, name);

    repair_entry(draft, whole, NOT_FOUND);
    for (unsigned i = 0; i < pmu->event_count; i++)
        replace_word(draft, name, name_of(&event_row(pmu, i)->own));
    for (unsigned i = 0; i < pmu->alias_count; i++)
        replace_word(draft, name, pfmx_names + pfmx_aliases[pmu->aliases + i].name);
    repair_by_words(draft, whole);
}

static void repair_modifier(const struct draft *draft, struct span typed, const char *known,
                            bool is_flag)
{
    size_t length = strlen(known);

    if (length > 1)
        replace_word(draft, typed, known);
    if (typed.length <= length || !pfmx_spells((struct span){ typed.start, length }, known))
        return;

    /* "c1" lacks its =, and "user" is the long form of "u". */
    if (typed.start[length] >= '0' && typed.start[length] <= '9' && !is_flag)
        replace(draft, (struct span){ typed.start, length }, known, "=", "", 1);
    else if (*typed.start >= 'a' && is_flag == (*end_of(typed) != '='))
        replace(draft, typed, known, "", "", LONG_FORM);
}

/* Where the name of the parsed event stands; empty if a portable name or a number stood for it. */
static struct span find_name(const struct draft *draft, const struct event *event)
{
    const char *cursor = draft->text;

    while (event->index != PFMX_BY_NUMBER && *cursor) {
        struct span word = word_at(cursor);

        if (pfmx_spells(word, name_of(&event_row(draft->pmu, event->index)->own)))
            return word;
        cursor += word.length ? word.length : 1;
    }
    return (struct span){ cursor, 0 };
}

static bool is_term_only(const struct spelling_row *spelling)
{
    return pfmx_modifiers[spelling->modifier].traits & MODIFIER_TERM_ONLY;
}

/* The modifiers that both forms take. */
static void repair_modifiers(const struct draft *draft, struct span typed)
{
    for (const struct spelling_row *row = pfmx_spellings; row < pfmx_spellings + SPELLING_COUNT;
         row++)
        if (takes_modifier(draft->pmu, row->modifier) && !is_term_only(row))
            repair_modifier(draft, typed, pfmx_names + row->name,
                            setting_of(draft->pmu, row->modifier)->most == 1);
}

static void repair_mask(const struct draft *draft, const struct event_row *row, const char *start,
                        const char *end)
{
    for (unsigned i = 0; i < row->mask_count; i++)
        replace_word(draft, (struct span){ start, (size_t)(end - start) },
                     name_of(mask_row(draft->pmu, row, i)));
}

static void repair_attribute(const struct draft *draft, const struct event *event,
                             struct span typed)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct span name = find_name(draft, event), whole = with_masks(pmu, name);

    repair_modifiers(draft, typed);
    if (name.length == 0)
        return;

    const struct event_row *row = event_row(pmu, event->index);

    if (*end_of(typed) == '=') /* an offcore part is one mask with its key: request=NAME */
        repair_mask(draft, row, typed.start, end_of(with_masks(pmu, word_at(end_of(typed) + 1))));
    else if (row->traits & ROW_DOTTED && typed.start < end_of(whole)) /* any word may be wrong */
        repair_mask(draft, row, end_of(name) + 1, end_of(whole));
    else
        repair_mask(draft, row, typed.start, end_of(typed));
    if (typed.start >= end_of(whole) || draft->distance > 0)
        return;
    /* The mask may belong to an event of a like name. */
    repair_entry(draft, whole, event->index);
    repair_by_words(draft, whole);
    for (unsigned i = 0;
         row->traits & ROW_NEEDS_MASK && event->mask_count == 0 && i < row->mask_count; i++)
        replace_by_entry(draft, whole, event->index, i, ANY_MASK);
}

/* A term of perf's slash form. */
static void repair_term(const struct draft *draft, struct span typed)
{
    for (const struct spelling_row *row = pfmx_spellings; row < pfmx_spellings + SPELLING_COUNT;
         row++)
        if (takes_modifier(draft->pmu, row->modifier) && is_term_only(row))
            replace_word(draft, typed, pfmx_names + row->name);
    repair_modifiers(draft, typed);
}

static void add_each_mask(const struct draft *draft, const struct event *event)
{
    const struct event_row *row = event_row(draft->pmu, event->index);
    struct span name = find_name(draft, event);

    /* A guessed mask adds to a guessed name's distance, so that a whole entry comes first. */
    for (unsigned i = 0; name.length > 0 && i < row->mask_count; i++)
        replace(draft, (struct span){ end_of(name), 0 },
                pfmx_mask_separator(draft->pmu, event->index, i),
                name_of(mask_row(draft->pmu, row, i)), "", draft->distance > 0);
}

/* One more part must do, or a request would be offered with every other request. */
static void add_each_part(struct draft draft, const struct event *event)
{
    draft.repairs = MAX_REPAIRS - 1;
    add_each_mask(&draft, event);
}

static void repair_prefix(const struct draft *draft, struct span typed)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct pfmx_suggestion near[4];
    char name[MAX_SUGGESTED] = "";

    if (*end_of(typed) == '/') {
        struct span own = word_at(pfmx_names + pmu->linux_names);

        memcpy(name, own.start, own.length);
        replace(draft, typed, name, "", "", 1);
        return;
    }
    memcpy(name, typed.start, typed.length);

    size_t count = pfmx_find_pmu(typed) ? 0 : pfmx_suggest_pmu(name, near, COUNT_OF(near));

    replace(draft, typed, pfmx_names + pmu->name, "", "", count > 0 ? near[0].distance : 1);
    for (size_t i = 0; i < count; i++) {
        struct draft other = *draft;

        other.pmu = pfmx_pmu_find(near[i].text);
        if (other.pmu != pmu)
            replace(&other, (struct span){ other.text + (typed.start - draft->text), typed.length },
                    near[i].text, "", "", near[i].distance);
    }
}

static void review(const struct draft *draft)
{
    struct event event;
    struct parser parser = { .event = &event };
    enum fault fault = judge(draft->pmu, &parser, draft->text);

    if (!fault && draft->repairs > 0)
        pfmx_shortlist_add(draft->list, draft->text, draft->distance);
    if (!fault || draft->repairs == MAX_REPAIRS || *draft->drafts_left == 0 ||
        (draft->distance > 0 && room_left(draft) == 0))
        return;
    --*draft->drafts_left;
    if (fault == FAULT_OTHER_PMU && draft->repairs == 0)
        repair_prefix(draft, parser.blamed);
    else if (fault == FAULT_UNKNOWN_EVENT)
        repair_event(draft, parser.blamed);
    else if (fault == FAULT_UNKNOWN_MASK)
        repair_attribute(draft, &event, parser.blamed);
    else if (fault == FAULT_UNKNOWN_TERM)
        repair_term(draft, parser.blamed);
    else if (fault == FAULT_MISSING_MASK)
        add_each_mask(draft, &event);
    else if (fault == FAULT_MISSING_PART)
        add_each_part(*draft, &event);
}

/* Copy out the event that the error points at, which may be in a group. */
static bool take_event(const char *list, const struct pfmx_error *error, char *text)
{
    size_t offset = error ? error->offset : 0, length;

    if (!list || offset > strlen(list))
        return false;
    while ((length = pfmx_event_length(list)) < offset) {
        list += length + 1;
        offset -= length + 1;
    }

    const char *brace = memchr(list, '{', offset);

    /* Between perf's slashes a brace is part of a label. */
    if (brace && !memchr(list, '/', (size_t)(brace - list)))
        list = brace + 1;
    while (is_blank(*list))
        list++;
    length = pfmx_event_length(list);
    while (length > 0 && is_blank(list[length - 1]))
        length--;
    if (length >= MAX_SUGGESTED)
        return false;
    memcpy(text, list, length);
    text[length] = '\0';
    return true;
}

size_t pfmx_suggest(const struct pfmx_pmu *pmu, const char *events, const struct pfmx_error *error,
                    struct pfmx_suggestion *suggestions, size_t capacity)
{
    /* Most mistakes are one slip, and a low ceiling rules out nearly every name at a glance. */
    static const uint8_t ceilings[] = { 1, LONG_FORM, ANY_MASK };
    struct shortlist list = { .items = suggestions, .capacity = capacity };
    unsigned drafts_left;
    struct draft draft = { .pmu = pmu, .list = &list, .drafts_left = &drafts_left };

    if (!pmu || !suggestions || capacity == 0 || !take_event(events, error, draft.text))
        return 0;
    for (size_t pass = 0; pass < COUNT_OF(ceilings) && list.count == 0; pass++) {
        list.ceiling = ceilings[pass];
        drafts_left = MAX_DRAFTS;
        review(&draft);
    }
    return list.count;
}

static bool is_unknown_name(enum fault fault)
{
    return fault == FAULT_UNKNOWN_EVENT || fault == FAULT_UNKNOWN_MASK ||
           fault == FAULT_OTHER_PMU || fault == FAULT_FOREIGN_MODIFIER;
}

size_t pfmx_suggest_elsewhere(const struct pfmx_pmu *pmu, const char *events,
                              const struct pfmx_error *error, const struct pfmx_pmu **pmus,
                              size_t capacity)
{
    char text[MAX_SUGGESTED];
    struct event event;
    struct parser parser = { .event = &event };
    size_t count = 0;

    if (!pmu || !pmus || !take_event(events, error, text) ||
        !is_unknown_name(judge(pmu, &parser, text)))
        return 0;

    struct span prefix = pfmx_hyphenated_at(text);
    bool has_own_prefix =
        pfmx_find_pmu(prefix) == pmu && end_of(prefix)[0] == ':' && end_of(prefix)[1] == ':';

    for (size_t i = 0; i < PMU_COUNT && count < capacity; i++) {
        enum fault fault =
            judge(&pfmx_pmus[i], &parser, has_own_prefix ? end_of(prefix) + 2 : text);

        if (!fault || fault == FAULT_MISSING_MASK)
            pmus[count++] = &pfmx_pmus[i];
    }
    return count;
}

/* A PMU is offered once, by the nearest of its names. */
static void add_near_pmus(struct shortlist *list, struct span typed)
{
    for (unsigned pmu = 0; pmu < PMU_COUNT; pmu++) {
        const char *nearest = pfmx_names + pfmx_pmus[pmu].name;
        unsigned least = pfmx_name_distance(typed, nearest, list->ceiling);

        for (size_t i = 0; i < PMU_NAME_COUNT; i++) {
            const char *known = pfmx_names + pfmx_pmu_names[i].name;
            unsigned distance = pfmx_pmu_names[i].pmu == pmu
                                    ? pfmx_name_distance(typed, known, list->ceiling)
                                    : TOO_FAR;

            if (distance < least) {
                least = distance;
                nearest = known;
            }
        }
        pfmx_shortlist_add(list, nearest, least);
    }
}

size_t pfmx_suggest_pmu(const char *name, struct pfmx_suggestion *suggestions, size_t capacity)
{
    struct shortlist list = { suggestions, capacity, 0, TOO_FAR - 1 };

    if (!name || !suggestions)
        return 0;
    add_near_pmus(&list, (struct span){ name, strlen(name) });
    return list.count;
}

size_t pfmx_suggest_named(const char *name, struct pfmx_suggestion *suggestions, size_t capacity)
{
    struct shortlist list = { suggestions, capacity, 0, TOO_FAR - 1 };

    if (!name || !suggestions)
        return 0;

    struct span typed = { name, strlen(name) };

    for (const struct processor_row *row = pfmx_processors; row->name; row++) {
        const char *known = pfmx_names + row->name;

        pfmx_shortlist_add(&list, known, pfmx_name_distance(typed, known, list.ceiling));
    }
    add_near_pmus(&list, typed);
    return list.count;
}
