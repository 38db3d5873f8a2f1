/*
 * Repairs an event's text. Each repair replaces the part that the parser blames, and the parser
 * then judges the outcome, so a suggestion is always valid and a second mistake is repaired too.
 * meaning.c decides which replacements still mean what was typed.
 */
#include "core/parse.h"
#include "core/resolve.h"
#include "find/distance.h"
#include "find/meaning.h"
#include "find/search.h"
#include "find/shortlist.h"
#include "find/suggest_pmu.h"
#include "find/units.h"
#include "find/words.h"

#include <string.h>

/* In one event: say its PMU, its name and a mask. */
#define MAX_REPAIRS 3
/* How many faulty drafts one pass may work on. This bounds the time on any input. */
#define MAX_DRAFTS   32
#define MAX_BY_WORDS 5
/* A search scores about this for each word, if all are in the name and it has few others. */
#define NAMING_SCORE 96

#define MAX_NAMESAKES 8

/* The distances of what is no slip of the hand. */
enum {
    SAME_WORDS = 2,
    FEW_SLIPS = 3,
    FARTHEST = 16
};

/* What the typed text is on the other PMUs that take it. */
struct namesakes {
    bool exist;
    unsigned count;
    struct code {
        uint64_t select, extra;
    } codes[MAX_NAMESAKES];
};

/* An event's text on its way to being valid. */
struct draft {
    const struct pfmx_pmu *pmu;
    struct shortlist *list;
    const struct namesakes *namesakes;
    struct glossary *glossary;
    unsigned *drafts_left;
    unsigned distance, repairs;
    /* A unit beside the PMU in use is one of the request's parts, or else needs its prefix. */
    enum {
        IN_USE,
        OTHER_PART,
        OUTSIDE
    } place;
    bool is_part; /* as in a suggestion */
    char text[MAX_SUGGESTED];
};

static void review(const struct draft *draft);

/* *code is set only for a valid event. */
static enum fault judge(const struct pfmx_pmu *pmu, struct parser *parser, const char *text,
                        struct code *code)
{
    struct target target;
    struct resolved resolved;

    parser->pmu = pmu;
    parser->cursor = text;

    enum fault fault = pfmx_parse_event(parser);

    if (fault)
        return fault;
    pfmx_init_target(&target, pmu, NULL);
    if (!(fault = pfmx_resolve(&target, parser->event, &resolved)) && code)
        *code = (struct code){ resolved.select & pmu->config_bits, resolved.extra };
    return fault;
}

static bool has_code(const struct namesakes *namesakes, struct code code)
{
    for (unsigned i = 0; i < namesakes->count; i++)
        if (namesakes->codes[i].select == code.select && namesakes->codes[i].extra == code.extra)
            return true;
    return false;
}

static void find_namesakes(const struct pfmx_pmu *pmu, const char *text, struct namesakes *found)
{
    struct event event;
    struct parser parser = { .event = &event };
    struct code code;

    for (const struct pfmx_pmu *other = pfmx_pmus; other < pfmx_pmus + PMU_COUNT; other++) {
        enum fault fault = other == pmu ? FAULT_OTHER_PMU : judge(other, &parser, text, &code);

        found->exist |= !fault || fault == FAULT_MISSING_MASK;
        if (!fault && other->family == pmu->family && other->config_bits && !event.alias &&
            found->count < MAX_NAMESAKES && !has_code(found, code))
            found->codes[found->count++] = code;
    }
}

/* A code means something else in each unit, so none is kept. */
static bool is_name_in_some_unit(const char *text)
{
    struct event event;
    struct parser parser = { .event = &event };

    FOR_EACH_UNIT(unit) {
        enum fault fault = judge(unit, &parser, text, NULL);

        if (!fault || fault == FAULT_MISSING_MASK)
            return true;
    }
    return false;
}

/* Vendors rename events, and may drop a word as they do. The code then shows it to be the same. */
static bool is_renamed(const struct draft *draft)
{
    struct event event;
    struct parser parser = { .event = &event };
    struct code code;

    return draft->namesakes->count > 0 && !judge(draft->pmu, &parser, draft->text, &code) &&
           has_code(draft->namesakes, code);
}

static unsigned room_left(const struct draft *draft)
{
    unsigned limit = pfmx_shortlist_limit(draft->list);

    return limit > draft->distance ? limit - draft->distance : 0;
}

static bool is_near_enough(const struct draft *draft, unsigned distance)
{
    const struct shortlist *list = draft->list;

    distance += draft->distance;
    return distance <= pfmx_shortlist_limit(list) &&
           (list->count < list->capacity || distance < list->items[list->count - 1].distance);
}

/* The draft with two strings in place of a part of it. False if that is too far or too long. */
static bool rewrite(const struct draft *draft, struct span part, const char *first,
                    const char *second, unsigned distance, struct draft *next)
{
    struct text text = { next->text, sizeof next->text, 0 };

    if (!is_near_enough(draft, distance))
        return false;
    *next = *draft;
    next->distance += distance;
    next->repairs++;
    pfmx_text_bytes(&text, draft->text, (size_t)(part.start - draft->text));
    pfmx_text_add(&text, first);
    pfmx_text_add(&text, second);
    pfmx_text_add(&text, end_of(part));
    return pfmx_text_finish(&text) < sizeof next->text;
}

static void replace(const struct draft *draft, struct span part, const char *first,
                    const char *second, unsigned distance)
{
    struct draft next;

    if (rewrite(draft, part, first, second, distance, &next))
        review(&next);
}

static void replace_name(const struct draft *draft, struct span typed, const char *known,
                         unsigned distance, bool in_any_order)
{
    const struct comparison how = { draft->pmu, draft->glossary, draft->namesakes->exist,
                                    in_any_order };
    struct draft next;

    if (rewrite(draft, typed, known, "", distance, &next) &&
        (pfmx_keeps_meaning(&how, typed, known) ||
         (pfmx_keeps_numbers(typed, known) && is_renamed(&next))))
        review(&next);
}

static void replace_word(const struct draft *draft, struct speller *speller, const char *known)
{
    unsigned distance = pfmx_name_distance(speller, known);

    if (distance == TOO_FAR)
        return;
    replace_name(draft, speller->typed, known, distance, false);
    speller->limit = room_left(draft);
}

static void replace_by_entry(const struct draft *draft, struct span typed, unsigned event,
                             unsigned mask, unsigned distance, bool in_any_order)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    const struct event_row *row = event_row(pmu, event);
    char name[MAX_SUGGESTED];
    struct text text = { name, sizeof name, 0 };

    if (!is_near_enough(draft, distance))
        return;
    pfmx_text_add(&text, name_of(&row->own));
    if (mask != PFMX_NO_MASK) {
        pfmx_text_add(&text, memchr(typed.start, ':', typed.length)
                                 ? ":"
                                 : pfmx_mask_separator(pmu, event, mask));
        pfmx_text_add(&text, name_of(mask_row(row, mask)));
    }
    if (pfmx_text_finish(&text) < sizeof name)
        replace_name(draft, typed, name, distance, in_any_order);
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
                           (in_capitals || pfmx_find_modifier(pmu, word) != MOD_COUNT);

        if (is_modifier || *end_of(word) == '=' ||
            (word.length > 0 && pfmx_parse_letters(&letters) != FAULT_UNKNOWN_MASK))
            break;
        name.length += 1 + word.length;
    }
    return name;
}

static struct span spelling_of(const struct mask_row *row)
{
    return (struct span){ name_of(row), row->length };
}

/* Compare EVENT.MASK as a whole, for the mistake may be just where the two meet. */
static void repair_entry(const struct draft *draft, struct span typed, unsigned skipped_event)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct speller speller;

    pfmx_start_speller(&speller, typed, room_left(draft));
    for (unsigned index = 0; index < pmu->event_count; index++) {
        const struct event_row *row = event_row(pmu, index);

        if (row->mask_count == 0 || index == skipped_event ||
            !pfmx_feed_speller(&speller, 0, spelling_of(&row->own)) ||
            !pfmx_feed_speller(&speller, row->own.length, (struct span){ ".", 1 }))
            continue;
        for (unsigned i = 0; i < row->mask_count; i++) {
            unsigned distance = pfmx_speller_distance(&speller, row->own.length + 1u,
                                                      spelling_of(mask_row(row, i)));

            if (distance == TOO_FAR)
                continue;
            replace_by_entry(draft, typed, index, i, distance, false);
            speller.limit = room_left(draft);
        }
    }
}

/* For a name such as L2_MISSES, which has the words of L2_RQSTS.MISS. */
static void repair_by_words(const struct draft *draft, struct span typed)
{
    struct pfmx_hit hits[MAX_BY_WORDS];
    char words[MAX_SUGGESTED] = "";
    int least_score = 0;

    /* A search is slow, so it is made in one pass only, and not if spelling has done as well. */
    if (draft->list->ceiling != FEW_SLIPS || draft->distance > 0 ||
        (draft->pmu->unit && draft->namesakes->exist) ||
        (draft->list->count > 0 && draft->list->items[0].distance <= SAME_WORDS))
        return;
    memcpy(words, typed.start, typed.length);
    for (const char *cursor = words; pfmx_next_word(&cursor).length > 0;)
        least_score += NAMING_SCORE;

    size_t count = pfmx_search_names(draft->pmu, words, hits, MAX_BY_WORDS);

    for (size_t i = 0; i < count && hits[i].score >= least_score; i++)
        replace_by_entry(draft, typed, hits[i].event, hits[i].mask, SAME_WORDS, true);
}

/* perf takes many spellings of a cache's name, such as l1d-read-miss, of which it lists one. */
static void repair_cache_words(const struct draft *draft, struct span name)
{
    const char *cursor = name.start;

    for (struct span word; (word = pfmx_next_word(&cursor)).length > 0 && cursor <= end_of(name);) {
        struct speller speller;

        pfmx_start_speller(&speller, word, 1);
        for (unsigned i = 0; word.length < name.length && i < CACHE_WORDS; i++) {
            const char *known = pfmx_names + pfmx_cache_words[i].name;

            if (word.length > 2 && pfmx_name_distance(&speller, known) == 1)
                replace_name(draft, word, known, 1, false);
        }
    }
}

/* Another processor's event may be several here, such as one for each subchannel. */
static void offer_parts(const struct draft *draft, struct span name)
{
    struct draft next;

    for (unsigned i = 0; i < draft->pmu->event_count; i++) {
        const char *known = name_of(&event_row(draft->pmu, i)->own);

        if (pfmx_is_part(name, known) && rewrite(draft, name, known, "", 1, &next)) {
            next.is_part = true;
            review(&next);
        }
    }
}

static void repair_event(const struct draft *draft, struct span name)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct span whole = with_masks(pmu, name);
    struct speller of_name, of_whole;
    const char *known;

    if (pmu->unit && draft->namesakes->exist)
        offer_parts(draft, name);
    repair_entry(draft, whole, NOT_FOUND);
    pfmx_start_speller(&of_name, name, room_left(draft));
    for (unsigned i = 0; i < pmu->event_count; i++)
        replace_word(draft, &of_name, name_of(&event_row(pmu, i)->own));
    for (size_t i = 0; (known = pfmx_alias_at(pmu, i, NULL)); i++)
        replace_word(draft, &of_name, known);
    pfmx_start_speller(&of_whole, whole, room_left(draft));
    for (size_t i = 0; (known = pfmx_perf_name_at(pmu, i)); i++)
        replace_word(draft, memchr(known, '.', strlen(known)) ? &of_whole : &of_name, known);
    if (draft->list->count == 0 && memchr(name.start, '-', name.length))
        repair_cache_words(draft, name);
    repair_by_words(draft, whole);
}

static bool is_in_capitals(struct span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (word.start[i] >= 'a')
            return false;
    return true;
}

/* `event` is NULL between perf's slashes, where no mask can hide a modifier. */
static void repair_modifier(const struct draft *draft, const struct event *event, struct span typed)
{
    struct span key = { typed.start, 0 };
    unsigned distance;

    while (key.length < typed.length && typed.start[key.length] > '9')
        key.length++;
    /* "cmask1" lacks its =. A letter before a number is Intel's, and has a meaning of its own. */
    if (key.length > 1 && key.length < typed.length &&
        pfmx_find_modifier(draft->pmu, key) != MOD_COUNT && *end_of(key) != '-' &&
        *end_of(typed) != '=') {
        replace(draft, (struct span){ end_of(key), 0 }, "=", "", 1);
        return;
    }

    const char *known = pfmx_meant_modifier(draft->pmu, typed, &distance), *cursor = known;

    if (!known)
        return;
    if (event && event->index != PFMX_BY_NUMBER) {
        bool is_level = BIT64(pfmx_find_spelling(word_at(known), false)) & LEVEL_MODIFIERS;

        /* Capitals are a mask's, but for Intel's SUP and USER. */
        if ((is_in_capitals(typed) && *end_of(typed) != '=' && !is_level) ||
            (*end_of(typed) != '=' &&
             pfmx_match_mask(draft->pmu, event->index, &cursor, NULL, true) != NOT_FOUND))
            return;
    }
    replace(draft, typed, known, "", distance);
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

static void repair_mask(const struct draft *draft, const struct event_row *row, const char *start,
                        const char *end)
{
    struct span typed = { start, (size_t)(end - start) };
    /* A few small letters after a colon are perf's, unless the masks look like that too. */
    bool is_like_letters = start[-1] == ':' && typed.length <= 3 && !is_in_capitals(typed);
    struct speller speller;

    /* A letter and a digit may as well be a slip in one of Intel's suffixes, such as e1. */
    if (start[-1] == ':' && typed.length == 2 && start[1] >= '0' && start[1] <= '9')
        return;
    pfmx_start_speller(&speller, typed, room_left(draft));
    for (unsigned i = 0; i < row->mask_count; i++) {
        const char *known = name_of(mask_row(row, i));

        if (!is_like_letters || !is_in_capitals(word_at(known)))
            replace_word(draft, &speller, known);
    }
}

static void repair_attribute(const struct draft *draft, const struct event *event,
                             struct span typed)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct span name = find_name(draft, event), whole = with_masks(pmu, name);

    if (pfmx_starts_part(typed.start))
        typed = word_at(typed.start);
    if (typed.start[-1] == ':')
        repair_modifier(draft, event, typed);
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
}

static void add_each_mask(const struct draft *draft, const struct event *event)
{
    const struct event_row *row = event_row(draft->pmu, event->index);
    struct span name = find_name(draft, event);

    /* A guessed mask adds to a guessed name's distance, so that a whole entry comes first. */
    for (unsigned i = 0; name.length > 0 && i < row->mask_count; i++)
        replace(draft, (struct span){ end_of(name), 0 },
                pfmx_mask_separator(draft->pmu, event->index, i), name_of(mask_row(row, i)),
                draft->distance > 0);
}

/* One more part must do, or a request would be offered with every other request. */
static void add_each_part(struct draft draft, const struct event *event)
{
    draft.repairs = MAX_REPAIRS - 1;
    add_each_mask(&draft, event);
}

/* The number of a box, as in uncore_imc_3, stays. */
static void repair_unit_folder(const struct draft *draft, struct span typed)
{
    const struct pfmx_pmu *pmu = draft->pmu;
    struct span stem = typed;
    struct speller of_whole, of_stem;
    unsigned box;

    FOR_EACH_UNIT(unit) {
        if (pfmx_names_unit(unit, typed, true, &box))
            return;
    }
    while (stem.length > 0 && end_of(stem)[-1] >= '0' && end_of(stem)[-1] <= '9')
        stem.length--;
    stem.length = stem.length > 1 && end_of(stem)[-1] == '_' ? stem.length - 1 : typed.length;
    pfmx_start_speller(&of_whole, typed, room_left(draft));
    pfmx_start_speller(&of_stem, stem, room_left(draft));
    for (unsigned i = 0; i < pmu->folder_count; i++) {
        replace_word(draft, &of_whole, pfmx_names + pfmx_folders[pmu->folders + i]);
        if (stem.length < typed.length)
            replace_word(draft, &of_stem, pfmx_names + pfmx_folders[pmu->folders + i]);
    }
}

/* Another PMU's folder is no slip, and the same code would be another event in this one's. */
static void repair_folder(const struct draft *draft, struct span typed)
{
    const char *folders = pfmx_names + draft->pmu->linux_names;
    char name[MAX_SUGGESTED];
    struct speller speller;

    for (size_t i = 0; i < PMU_COUNT; i++)
        if (pfmx_find_folder(&pfmx_pmus[i], typed) != NOT_FOUND)
            return;
    if (draft->pmu->unit) {
        repair_unit_folder(draft, typed);
        return;
    }
    pfmx_start_speller(&speller, typed, room_left(draft));
    for (struct span own; (own = word_at(folders)).length > 0;
         folders = end_of(own) + (*end_of(own) == ' ')) {
        memcpy(name, own.start, own.length);
        name[own.length] = '\0';
        replace_word(draft, &speller, name);
    }
    replace_word(draft, &speller, "software");
}

static const struct pfmx_pmu *pmu_of_prefix(struct span prefix)
{
    const struct pfmx_pmu *pmu = pfmx_find_pmu(prefix);
    unsigned box;

    return pmu ? pmu : pfmx_find_unit(prefix, &box);
}

/* Only a mistyped prefix is repaired: one that names a PMU says where the event is to count. */
static void repair_prefix(const struct draft *draft, struct span typed)
{
    struct pfmx_suggestion near[4];
    char name[MAX_SUGGESTED] = "";

    memcpy(name, typed.start, typed.length);

    size_t count =
        pmu_of_prefix(typed) ? 0 : pfmx_near_pmus(name, WITH_BOXES, near, COUNT_OF(near));

    /* The PMU in use goes first. */
    for (size_t i = 0; i < 2 * count; i++) {
        const struct pfmx_suggestion *meant = &near[i < count ? i : i - count];
        struct draft other = *draft;

        other.pmu = pmu_of_prefix(pfmx_hyphenated_at(meant->text));
        if ((other.pmu == draft->pmu) == (i < count))
            replace(&other, (struct span){ other.text + (typed.start - draft->text), typed.length },
                    meant->text, "", meant->distance);
    }
}

/* Before a slash stands a folder or an event. */
static void repair_start(const struct draft *draft, struct span typed)
{
    if (*end_of(typed) != '/') {
        if (draft->place == IN_USE)
            repair_prefix(draft, typed);
        return;
    }
    repair_folder(draft, typed);
    repair_event(draft, typed);
}

/* Add a valid draft, with its unit's prefix if it would not get there without. */
static void offer(const struct draft *draft, const struct parser *parser)
{
    char whole[MAX_SUGGESTED];
    struct text text = { whole, sizeof whole, 0 };
    unsigned index = parser->event->index;
    bool has_prefix = parser->names_pmu && *end_of(pfmx_hyphenated_at(draft->text)) == ':';
    bool needs_prefix = draft->place == OUTSIDE
                            ? !has_prefix
                            : draft->place == OTHER_PART && !parser->names_pmu &&
                                  index != PFMX_BY_NUMBER && is_local(draft->pmu, index);

    /* A code does not say which unit it is for. */
    if ((draft->place != IN_USE && !parser->has_name && !parser->names_pmu) ||
        (draft->repairs == 0 && !needs_prefix))
        return;
    if (needs_prefix) {
        pfmx_text_add(&text, pfmx_names + draft->pmu->name);
        pfmx_text_add(&text, "::");
    }
    pfmx_text_add(&text, draft->text);
    if (pfmx_text_finish(&text) < sizeof whole)
        pfmx_shortlist_add(draft->list, whole, draft->distance, draft->is_part);
}

static void review(const struct draft *draft)
{
    struct event event;
    struct parser parser = { .event = &event };
    enum fault fault = judge(draft->pmu, &parser, draft->text, NULL);

    if (!fault)
        offer(draft, &parser);
    if (!fault || draft->repairs == MAX_REPAIRS || *draft->drafts_left == 0 ||
        (draft->distance > 0 && room_left(draft) == 0))
        return;
    --*draft->drafts_left;
    if (fault == FAULT_OTHER_PMU && draft->repairs == 0)
        repair_start(draft, parser.blamed);
    else if (fault == FAULT_UNKNOWN_EVENT)
        repair_event(draft, parser.blamed);
    else if (fault == FAULT_UNKNOWN_MASK)
        repair_attribute(draft, &event, parser.blamed);
    else if (fault == FAULT_UNKNOWN_TERM || (fault == FAULT_FOREIGN_MODIFIER && draft->pmu->unit))
        repair_modifier(draft, NULL, parser.blamed);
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

    struct span event = first_event_of(list);

    if (event.length >= MAX_SUGGESTED)
        return false;
    memcpy(text, event.start, event.length);
    text[event.length] = '\0';
    return true;
}

/* One call's work: the typed event as a draft, and the PMUs on which to repair it. */
struct inquiry {
    const struct pfmx_part *parts;
    size_t part_count;
    struct draft draft;
    const struct pfmx_pmu *compared; /* the one that `of_cores` is for */
    struct namesakes of_cores, of_units;
    bool has_asked_units;
};

static const struct namesakes *namesakes_on(struct inquiry *inquiry, const struct pfmx_pmu *pmu)
{
    if (!inquiry->compared || (!pmu->unit && inquiry->compared != pmu)) {
        inquiry->compared = pmu;
        inquiry->of_cores = (struct namesakes){ .exist = false };
        find_namesakes(pmu, inquiry->draft.text, &inquiry->of_cores);
    }
    if (!pmu->unit)
        return &inquiry->of_cores;
    if (!inquiry->has_asked_units)
        inquiry->of_units.exist =
            inquiry->of_cores.exist || is_name_in_some_unit(inquiry->draft.text);
    inquiry->has_asked_units = true;
    return &inquiry->of_units;
}

static void review_on(struct inquiry *inquiry, const struct pfmx_pmu *pmu)
{
    inquiry->draft.pmu = pmu;
    inquiry->draft.namesakes = namesakes_on(inquiry, pmu);
    *inquiry->draft.drafts_left = MAX_DRAFTS;
    review(&inquiry->draft);
}

/* Returns whether one of them knows the event's name, and the fault lies after that. */
static bool review_in_use(struct inquiry *inquiry)
{
    struct event event;
    struct parser parser = { .event = &event };
    bool is_known = false;

    inquiry->draft.place = IN_USE;
    for (size_t i = 0; i < inquiry->part_count; i++) {
        const struct pfmx_pmu *pmu = inquiry->parts[i].pmu;

        if (pmu->unit && inquiry->part_count > 1)
            continue;

        enum fault fault = judge(pmu, &parser, inquiry->draft.text, NULL);

        is_known |= fault != FAULT_UNKNOWN_EVENT && fault != FAULT_OTHER_PMU;
        review_on(inquiry, pmu);
    }
    return is_known;
}

static void review_units(struct inquiry *inquiry)
{
    FOR_EACH_UNIT(unit) {
        inquiry->draft.place = OUTSIDE;
        for (size_t i = 0; i < inquiry->part_count; i++)
            if (inquiry->parts[i].pmu == unit)
                inquiry->draft.place = inquiry->part_count > 1 ? OTHER_PART : IN_USE;
        if (inquiry->draft.place == OTHER_PART ||
            (inquiry->draft.place == OUTSIDE && is_beside(unit, inquiry->parts[0].pmu)))
            review_on(inquiry, unit);
    }
}

size_t pfmx_suggest_among(const struct pfmx_part *parts, size_t part_count, const char *events,
                          const struct pfmx_error *error, struct pfmx_suggestion *suggestions,
                          size_t capacity)
{
    /* Most mistakes are one slip, and a low ceiling rules out nearly every name at a glance. */
    static const uint8_t ceilings[] = { 1, FEW_SLIPS, FARTHEST };
    struct shortlist list = { .items = suggestions, .capacity = capacity };
    struct glossary glossary = { .count = 0 };
    unsigned drafts_left;
    struct inquiry inquiry = {
        parts, part_count,
        .draft = { .list = &list, .glossary = &glossary, .drafts_left = &drafts_left }
    };

    if (!parts || part_count == 0 || !suggestions || capacity == 0 ||
        !take_event(events, error, inquiry.draft.text))
        return 0;
    for (size_t i = 0; i < part_count; i++)
        if (!parts[i].pmu)
            return 0;
    for (size_t pass = 0; pass < COUNT_OF(ceilings) && list.count == 0; pass++) {
        list.ceiling = ceilings[pass];
        if (!review_in_use(&inquiry) && (list.count == 0 || inquiry.parts[0].pmu->unit))
            review_units(&inquiry);
    }
    return list.count;
}

size_t pfmx_suggest(const struct pfmx_pmu *pmu, const char *events, const struct pfmx_error *error,
                    struct pfmx_suggestion *suggestions, size_t capacity)
{
    return pfmx_suggest_among(&(struct pfmx_part){ .pmu = pmu }, 1, events, error, suggestions,
                              capacity);
}

static bool is_unknown_name(enum fault fault)
{
    return fault == FAULT_UNKNOWN_EVENT || fault == FAULT_UNKNOWN_MASK ||
           fault == FAULT_OTHER_PMU || fault == FAULT_FOREIGN_MODIFIER;
}

/* Where to look for an event's name, in this order. */
enum circle {
    SAME_PROCESSOR,
    CORE_PMUS,
    UNITS,
    CIRCLE_COUNT
};

static bool is_in_circle(const struct pfmx_pmu *other, const struct pfmx_pmu *pmu,
                         enum circle circle)
{
    if (circle != SAME_PROCESSOR)
        return !other->unit == (circle == CORE_PMUS);
    return other->unit ? is_beside(other, pmu) : pmu->unit && is_beside(pmu, other);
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
        !is_unknown_name(judge(pmu, &parser, text, NULL)))
        return 0;

    struct span prefix = pfmx_hyphenated_at(text);
    bool has_own_prefix =
        end_of(prefix)[0] == ':' && end_of(prefix)[1] == ':' && pmu_of_prefix(prefix) == pmu;

    for (enum circle circle = 0; circle < CIRCLE_COUNT && count == 0; circle++) {
        for (size_t i = 0; i < PMU_COUNT + UNIT_COUNT && count < capacity; i++) {
            const struct pfmx_pmu *other =
                i < PMU_COUNT ? &pfmx_pmus[i] : &pfmx_units[i - PMU_COUNT];

            if (!is_in_circle(other, pmu, circle))
                continue;

            enum fault fault =
                judge(other, &parser, has_own_prefix ? end_of(prefix) + 2 : text, NULL);

            /* Every unit takes some code. */
            if ((!fault || fault == FAULT_MISSING_MASK) &&
                (!other->unit || parser.has_name || parser.names_pmu))
                pmus[count++] = other;
        }
    }
    return count;
}
