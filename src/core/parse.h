/* Event text to struct event. docs/events.md has the grammar. */
#ifndef PFMX_CORE_PARSE_H
#define PFMX_CORE_PARSE_H

#include "base/dialect.h"
#include "base/event.h"

#define MAX_RECORD_SETTINGS 16

struct texts {
    struct span label;
    unsigned count;
    struct span settings[MAX_RECORD_SETTINGS]; /* perf record's, as typed */
};

struct parser {
    const struct pfmx_pmu *pmu;
    const char *cursor;
    const char *last; /* from last_eight */
    struct event *event;
    bool classic; /* libpfm 3.10's grammar: names and masks only, with numbers as in C */

    bool names_pmu; /* the event has a prefix that only this PMU takes */
    bool has_name;  /* it has a name, and not only a code */

    bool has_perf_name;   /* it is named or numbered as only perf does */
    struct span doubtful; /* a lone `e` or `I` after such a name, unless its start is NULL */
    uint64_t umask;       /* with MOD_UMASK among `given`: what replaces the name's unit mask */
    struct texts *texts;  /* unless NULL, gets the terms whose values are text */

    struct span blamed;   /* after a fault; its start is NULL if the whole event is at fault */
    uint64_t least, most; /* after FAULT_OUT_OF_RANGE */
    const struct term_row *term; /* after FAULT_MISSING_WORD: the dialect's event */
    unsigned groups;             /* and those of its groups that lack a mask */
};

static inline enum fault blame(struct parser *parser, struct span span, enum fault fault)
{
    parser->blamed = span;
    return fault;
}

static inline void skip_blanks(struct parser *parser)
{
    while (is_blank(*parser->cursor))
        parser->cursor++;
}

/* The first event of a list, without its blanks. */
static inline struct span first_event_of(const char *list)
{
    return pfmx_trimmed(list, list + pfmx_event_length(list));
}

/* Each function starts at the cursor, and moves it past what it takes. */

/* One event, with the blanks around it. On success the cursor is at a comma, "}" or the end. */
enum fault pfmx_parse_event(struct parser *parser);

/* Its two parts, if it has no prefix: a name or a raw code; then masks and modifiers. */
enum fault pfmx_parse_name(struct parser *parser);
enum fault pfmx_parse_attributes(struct parser *parser);

/* A number in C notation, as libpfm 3.10 takes it. False if it is none, or too large. */
RARE bool pfmx_read_c_number(struct span word, uint64_t *value);

/* The one mask whose classic code this text spells, or NOT_FOUND. */
RARE unsigned pfmx_mask_with_code(const struct pfmx_pmu *pmu, unsigned event, struct span number);

/*
 * People paste whole select values. Turn the levels in an event's config into modifiers, unless it
 * names others. Only for a PMU with RULE_PASTED_SELECTS.
 */
RARE void pfmx_unpack_select(const struct pfmx_pmu *pmu, struct event *event);

/* parse_names.c: any name but an event's own, or a raw code. */
enum fault pfmx_parse_other_name(struct parser *parser);

/* The software event with this config, as its row of pfmx_aliases; 0 if there is none. */
RARE unsigned pfmx_find_software(uint64_t config);

/* parse_dialect.c. These leave a listed event or a code, with the attributes that it took. */

/* An event that only the PMU's dialect names. */
RARE enum fault pfmx_parse_dialect_event(struct parser *parser);

/* For an event with ROW_MORE_MASKS: whether one of those comes next, and the rest from there. */
bool pfmx_is_dialect_mask(const struct parser *parser);
RARE enum fault pfmx_parse_dialect_masks(struct parser *parser);

/* For an event with ROW_DIALECT_DEFAULT and no mask, once all its text is read. */
RARE enum fault pfmx_take_dialect_default(struct parser *parser);

/* list.c */

/* A lone event, or a group. */
struct list_item {
    const char *first; /* its first event */
    const char *end;   /* past it, at a comma or the end of the list */
    bool is_group;
    struct span letters; /* the group's, if it has any */
};

/* The item that starts at `text`. Of the parser, only `blamed` is used. */
enum fault pfmx_read_item(struct parser *parser, const char *text, struct list_item *item);

/* A group's letters join those of the parser's event, and its `p`s add to the event's. */
enum fault pfmx_apply_letters(struct parser *parser, struct span letters, bool leads);

/* parse_settings.c */

/* A decimal or 0x number. */
RARE enum fault pfmx_parse_number(struct parser *parser, uint64_t *value);

/* Check that the PMU takes a modifier with this value. `name` is where the text names it. */
enum fault pfmx_check_modifier(struct parser *parser, enum modifier modifier, uint64_t value,
                               struct span name);

/* A modifier of the colon form: NAME, NAME=VALUE, or a word of perf's letters such as "upp". */
enum fault pfmx_parse_modifier(struct parser *parser);

/* A word of perf's letters alone. FAULT_UNKNOWN_MASK if it is none. */
enum fault pfmx_parse_letters(struct parser *parser);

/* What follows the first slash of perf's term,term/letters. `has_event` if a name led it. */
RARE enum fault pfmx_parse_terms(struct parser *parser, bool has_event);

#endif
