/* Repairs the name of a PMU, a processor, a unit or a box. */
#include "find/suggest_pmu.h"

#include "find/distance.h"
#include "find/meaning.h"
#include "find/shortlist.h"
#include "find/units.h"
#include "find/words.h"

#include <string.h>

/* The distance of a unit's name that has every typed word, as spr_unc_imc has those of spr_imc. */
#define WORDS_LEFT_OUT 2
#define MOST_SLIPS     2

static unsigned name_distance(struct span typed, const char *known, unsigned limit)
{
    struct speller speller;

    pfmx_start_speller(&speller, typed, limit);
    return pfmx_name_distance(&speller, known);
}

/* zen9 is no slip for zen4, but sk1 is one for skl. */
static unsigned pmu_distance(struct span typed, const char *known, unsigned limit)
{
    bool has_number = !pfmx_keeps_numbers((struct span){ known, strlen(known) }, "");

    /* Nor is a9 one for p9, since its one letter is all that tells the family. */
    if (typed.length == 2 && strlen(known) == 2 && lower_case(*typed.start) != *known)
        return TOO_FAR;
    return has_number && !pfmx_keeps_numbers(typed, known) ? TOO_FAR
                                                           : name_distance(typed, known, limit);
}

/* A PMU is offered once, by the nearest of its names. */
static void add_near_pmus(struct shortlist *list, struct span typed)
{
    for (unsigned pmu = 0; pmu < PMU_COUNT; pmu++) {
        const char *nearest = pfmx_names + pfmx_pmus[pmu].name;
        unsigned least = pmu_distance(typed, nearest, list->ceiling);

        for (size_t i = 0; i < PMU_NAME_COUNT; i++) {
            const char *known = pfmx_names + pfmx_pmu_names[i].name;
            unsigned distance =
                pfmx_pmu_names[i].pmu == pmu ? pmu_distance(typed, known, list->ceiling) : TOO_FAR;

            if (distance < least) {
                least = distance;
                nearest = known;
            }
        }
        pfmx_shortlist_add(list, nearest, least, false);
    }
}

static const char *unit_name(const struct pfmx_pmu *unit, unsigned index)
{
    return pfmx_names + pfmx_folders[unit_of(unit)->names + index];
}

/* The words of `typed` that a name has; bit n is word n. */
static uint64_t words_in(const char *known, const char *typed)
{
    uint64_t found = 0, bit = 1;

    for (struct span word; (word = pfmx_next_word(&typed)).length > 0; bit <<= 1)
        found |= pfmx_has_word(known, word) ? bit : 0;
    return found;
}

/*
 * `box` is the number that followed `stem`, or "". A word that is spelt right stays, so
 * skl_unc_cha becomes neither skx_unc_cha nor skl_unc_cbo.
 */
static void add_near_units(struct shortlist *list, const char *stem, const char *box)
{
    struct span typed = { stem, strlen(stem) };
    uint64_t right = 0, all = words_in(stem, stem);

    FOR_EACH_UNIT(unit) {
        for (unsigned i = 0; i < unit_of(unit)->name_count; i++)
            right |= words_in(unit_name(unit, i), stem);
    }

    /* The last word says which unit it is, and three slips would turn it into any other. */
    unsigned limit = right > all >> 1 || list->ceiling < MOST_SLIPS ? list->ceiling : MOST_SLIPS;

    FOR_EACH_UNIT(unit) {
        for (unsigned i = 0; i < unit_of(unit)->name_count; i++) {
            const char *known = unit_name(unit, i);
            char name[MAX_SUGGESTED];
            struct text text = { name, sizeof name, 0 };
            unsigned found_box, distance;

            if (words_in(known, stem) != right || !pfmx_keeps_numbers(typed, known))
                continue;
            distance = name_distance(typed, known, limit);
            if (right == all && all > 1 && distance > WORDS_LEFT_OUT)
                distance = WORDS_LEFT_OUT + (strlen(known) > typed.length + sizeof "unc");
            pfmx_text_add(&text, known);
            pfmx_text_add(&text, box);
            if (pfmx_text_finish(&text) < sizeof name &&
                pfmx_names_unit(unit, (struct span){ name, strlen(name) }, false, &found_box) &&
                found_box != NO_SUCH_BOX && distance != TOO_FAR) {
                pfmx_shortlist_add(list, name, distance, false);
                break;
            }
        }
    }
}

/* There are many units, so one is offered only if it is nearer than every core PMU. */
static void add_nearer_units(struct shortlist *list, const char *name, bool with_boxes)
{
    char stem[MAX_COMPARED];
    size_t whole = strlen(name), length = whole;

    if (whole >= sizeof stem || (list->count > 0 && list->items[0].distance <= 1))
        return;
    if (list->count > 0)
        list->ceiling = list->items[0].distance - 1;
    memcpy(stem, name, whole + 1);
    add_near_units(list, stem, "");
    while (length > 0 && name[length - 1] >= '0' && name[length - 1] <= '9')
        stem[--length] = '\0';
    if (with_boxes && length < whole)
        add_near_units(list, stem, name + length);
}

size_t pfmx_near_pmus(const char *name, unsigned kinds, struct pfmx_suggestion *suggestions,
                      size_t capacity)
{
    struct shortlist list = { suggestions, capacity, 0, TOO_FAR - 1 };

    if (!name || !suggestions)
        return 0;

    struct span typed = { name, strlen(name) };

    for (const struct processor_row *row = pfmx_processors; kinds & WITH_PROCESSORS && row->name;
         row++) {
        const char *known = pfmx_names + row->name;

        pfmx_shortlist_add(&list, known, pmu_distance(typed, known, list.ceiling), false);
    }
    add_near_pmus(&list, typed);
    add_nearer_units(&list, name, kinds & WITH_BOXES);
    return list.count;
}

size_t pfmx_suggest_pmu(const char *name, struct pfmx_suggestion *suggestions, size_t capacity)
{
    return pfmx_near_pmus(name, 0, suggestions, capacity);
}

size_t pfmx_suggest_named(const char *name, struct pfmx_suggestion *suggestions, size_t capacity)
{
    return pfmx_near_pmus(name, WITH_PROCESSORS | WITH_BOXES, suggestions, capacity);
}
