/* The colon form, [pmu::]EVENT{:attribute}, and the raw form, rHEX{:attribute}. */
#include "core/parse.h"

#include "core/resolve.h"

/* Masks by number */

#define NO_CODE UINT64_MAX

/* A vendor mask's code is only its unit mask, which must not stand for presets or an MSR value. */
static uint64_t usable_code(const struct pfmx_pmu *pmu, const struct event_row *row, unsigned mask)
{
    const struct mask_row *own = mask_row(row, mask);

    if (definition_of(own)->flags & (IS_HIDDEN | IS_SUPPLIED))
        return NO_CODE;
    if (pmu->rules & RULE_VENDOR_MASKS &&
        (definition_of(own)->extra ||
         (select_of(own) & ~pmu->umask_bits) != (select_of(&row->own) & pmu->code_bits)))
        return NO_CODE;
    return code_of(own);
}

/* The first mask with just this code; failing that, *covered is the union of those within it. */
static unsigned find_code(const struct pfmx_pmu *pmu, const struct event_row *row, uint64_t code,
                          uint64_t *covered)
{
    *covered = 0;
    for (unsigned mask = 0; mask < row->mask_count && code <= UINT32_MAX; mask++) {
        uint64_t own = usable_code(pmu, row, mask);

        if (own == code)
            return mask;
        *covered |= own & ~code ? 0 : own;
    }
    return NOT_FOUND;
}

bool pfmx_read_c_number(struct span word, uint64_t *value)
{
    if (word.length < 2 || word.start[0] != '0')
        return pfmx_read_digits(word, 10, value);
    if (lower_case(word.start[1]) != 'x')
        return pfmx_read_digits(word, 8, value);
    return pfmx_read_digits((struct span){ word.start + 2, word.length - 2 }, 16, value);
}

unsigned pfmx_mask_with_code(const struct pfmx_pmu *pmu, unsigned event, struct span number)
{
    uint64_t code, covered;

    return pfmx_read_c_number(number, &code) ? find_code(pmu, event_row(pmu, event), code, &covered)
                                             : NOT_FOUND;
}

/* Add the mask with this classic code, or the masks whose codes make up exactly this number. */
static enum fault add_masks_by_code(const struct pfmx_pmu *pmu, struct event *event, uint64_t code)
{
    const struct event_row *row = event_row(pmu, event->index);
    uint64_t covered;
    unsigned exact = find_code(pmu, row, code, &covered);
    enum fault fault = FAULT_NONE;

    if (exact != NOT_FOUND)
        return pfmx_add_mask(event, exact);
    if (covered == 0 || covered != code)
        return FAULT_UNKNOWN_MASK;
    for (unsigned mask = 0; mask < row->mask_count && !fault; mask++) {
        uint64_t own = usable_code(pmu, row, mask);

        if (own && !(own & ~code))
            fault = pfmx_add_mask(event, mask);
    }
    return fault;
}

/* The older PMUs know a mask by its code. On x86 any other number is the unit mask itself. */
RARE static enum fault parse_numeric_mask(struct parser *parser)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    struct event *event = parser->event;
    struct span word = word_at(parser->cursor);
    uint64_t value;
    enum fault fault;

    if (parser->classic) {
        parser->cursor = end_of(word);
        return pfmx_read_c_number(word, &value) ? add_masks_by_code(pmu, event, value)
                                                : FAULT_UNKNOWN_MASK;
    }
    if ((fault = pfmx_parse_number(parser, &value)))
        return fault;
    if (event->index == PFMX_BY_NUMBER)
        return blame(parser, word, FAULT_NUMBER_WITH_MASK);

    const struct event_row *row = event_row(pmu, event->index);

    if (!(pmu->rules & RULE_VENDOR_MASKS)) {
        bool stands_alone = event->mask_count == 0 && row->traits & ROW_ONE_CODE;
        struct resolved joined;

        fault = add_masks_by_code(kept_table_of(pmu, event->index), event, value);
        /* A number forces its value, even if its masks would not join, or its mask has another. */
        if (!fault && stands_alone &&
            (pfmx_resolve_base(pmu, event, &joined) || joined.flags & IS_SUPPLIED))
            event->mask_count = 0;
        else if (fault != FAULT_UNKNOWN_MASK)
            return blame(parser, word, fault);
    }
    if (!(row->traits & ROW_ONE_CODE))
        return blame(parser, word, FAULT_UNKNOWN_MASK);
    if (event->mask_count > 0)
        return blame(parser, word, FAULT_NUMBER_WITH_MASK);
    if ((fault = pfmx_check_modifier(parser, MOD_UMASK, value, word)))
        return fault;
    event->index = PFMX_BY_NUMBER;
    event->config = select_of(&row->own) & pmu->code_bits;
    deposit(&event->config, pmu->umask_bits, value);
    return FAULT_NONE;
}

/* Names and attributes */

static bool has_trait(const struct parser *parser, unsigned trait)
{
    return parser->event->index != PFMX_BY_NUMBER &&
           event_row(parser->pmu, parser->event->index)->traits & trait;
}

static bool has_more_masks(const struct parser *parser)
{
    return has_trait(parser, ROW_MORE_MASKS) && !parser->classic;
}

static bool lacks_default_mask(const struct parser *parser)
{
    return !parser->event->mask_count && has_trait(parser, ROW_DIALECT_DEFAULT);
}

static ALWAYS_INLINE enum fault parse_attributes(struct parser *parser)
{
    struct event *event = parser->event;
    unsigned named = event->index; /* its masks beat modifiers even after a numeric mask */

    while (is_separator(*parser->cursor)) {
        const char *start = ++parser->cursor;
        unsigned mask = named == PFMX_BY_NUMBER
                            ? NOT_FOUND
                            : pfmx_match_mask(parser->pmu, named, &parser->cursor, parser->last,
                                              !event->mask_count);
        enum fault fault;

        if (mask != NOT_FOUND) {
            fault = event->index == named ? pfmx_add_mask(event, mask) : FAULT_NUMBER_WITH_MASK;
            if (fault)
                return blame(parser, (struct span){ start, (size_t)(parser->cursor - start) },
                             fault);
        } else if (has_more_masks(parser) && pfmx_is_dialect_mask(parser)) {
            return pfmx_parse_dialect_masks(parser);
        } else {
            bool is_number = parser->classic || starts_with_0x(start);

            if ((fault = is_number ? parse_numeric_mask(parser) : pfmx_parse_modifier(parser)))
                return fault;
        }
    }
    return FAULT_NONE;
}

enum fault pfmx_parse_attributes(struct parser *parser)
{
    return parse_attributes(parser);
}

enum fault pfmx_parse_name(struct parser *parser)
{
    unsigned index = pfmx_match_event(parser->pmu, &parser->cursor, parser->last);

    if (index == NOT_FOUND)
        return pfmx_parse_other_name(parser);
    parser->event->index = (uint16_t)index;
    parser->has_name = true;
    parser->has_perf_name = false;
    return FAULT_NONE;
}

/* Whole events */

static bool ends_event(char c)
{
    return c == '\0' || c == ',' || c == '}';
}

static ALWAYS_INLINE enum fault parse_unprefixed(struct parser *parser)
{
    clear_event(parser->event);

    enum fault fault = pfmx_parse_name(parser);

    return fault ? fault : parse_attributes(parser);
}

/* perf's software/config=N/ is a software event. */
static enum fault parse_software(struct parser *parser, struct span folder)
{
    enum fault fault = pfmx_parse_terms(parser, false);

    if (!fault && !parser->has_name) {
        parser->event->alias = (uint16_t)pfmx_find_software(parser->event->config);
        parser->event->config = 0;
    }
    parser->has_name = true;
    return fault || pfmx_aliases[parser->event->alias].traits & ALIAS_SOFTWARE
               ? fault
               : blame(parser,
                       (struct span){ folder.start, (size_t)(parser->cursor - folder.start) },
                       FAULT_UNKNOWN_EVENT);
}

static enum fault take_box(struct parser *parser, unsigned box, struct span prefix)
{
    if (box == NO_SUCH_BOX || (box && parser->event->box && box != parser->event->box))
        return blame(parser, prefix, box == NO_SUCH_BOX ? FAULT_NO_BOX : FAULT_TWO_BOXES);
    parser->event->box = box ? (uint16_t)box : parser->event->box;
    return FAULT_NONE;
}

/* An event that may start with a folder, and may have terms between slashes. */
static enum fault parse_with_terms(struct parser *parser)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    struct span prefix = pfmx_hyphenated_at(parser->cursor);
    bool has_slash = *end_of(prefix) == '/' && pmu->config_bits;
    bool is_any = has_slash && pmu->any_folder && pfmx_spells(prefix, pfmx_names + pmu->any_folder);
    unsigned folder =
        has_slash && !is_any && !pmu->unit ? pfmx_find_folder(pmu, prefix) : NOT_FOUND;
    unsigned box;
    enum fault fault;

    clear_event(parser->event);
    parser->has_name = parser->has_perf_name = false;
    if (has_slash && pmu->unit && pfmx_names_unit(pmu, prefix, true, &box)) {
        parser->cursor = end_of(prefix) + 1;
        parser->names_pmu = true;
        fault = take_box(parser, box, prefix);
        return fault ? fault : pfmx_parse_terms(parser, false);
    }
    if (is_any || folder != NOT_FOUND ||
        (has_slash && !pmu->unit && pfmx_spells(prefix, "software"))) {
        parser->cursor = end_of(prefix) + 1;
        if (!is_any && folder == NOT_FOUND)
            return parse_software(parser, prefix);
        fault = pfmx_parse_terms(parser, false);
        parser->event->folder = is_any ? 0 : (uint16_t)(folder + 1);
        /* No hybrid processor has the folder that serves any PMU. */
        parser->has_name &= !is_any;
        parser->names_pmu |= !is_any;
        return fault;
    }
    if ((fault = pfmx_parse_name(parser)))
        return *end_of(prefix) == '/' ? blame(parser, prefix, FAULT_OTHER_PMU) : fault;
    if ((fault = pfmx_parse_attributes(parser)) || *parser->cursor != '/' || !pmu->config_bits)
        return fault;
    parser->cursor++;
    return pfmx_parse_terms(parser, true);
}

/* Read the event at `text` again, now with its blanks, its "pmu::" and its slashes. */
RARE static enum fault parse_in_full(struct parser *parser, const char *text)
{
    enum fault fault;
    unsigned box = 0;

    parser->cursor = text;
    skip_blanks(parser);

    struct span prefix = pfmx_hyphenated_at(parser->cursor);

    parser->doubtful.start = NULL;
    parser->names_pmu = end_of(prefix)[0] == ':' && end_of(prefix)[1] == ':';
    if (parser->names_pmu && !pfmx_is_own_prefix(parser->pmu, prefix, &box))
        return blame(parser, prefix, FAULT_OTHER_PMU);
    parser->cursor = parser->names_pmu ? end_of(prefix) + 2 : prefix.start;
    if ((fault = parse_with_terms(parser)) || (fault = take_box(parser, box, prefix)))
        return fault;
    skip_blanks(parser);
    if (!ends_event(*parser->cursor))
        return blame(parser, (struct span){ parser->cursor, pfmx_event_length(parser->cursor) },
                     FAULT_UNEXPECTED);
    return FAULT_NONE;
}

static void unpack_flags(const struct pfmx_pmu *pmu, struct event *event, uint64_t modifiers)
{
    bool named = event->given & modifiers;

    FOR_EACH_BIT(modifier, modifiers) {
        if (!named && event->config & modifier_bits(pmu, modifier))
            pfmx_give_modifier(event, modifier, 1);
        event->config &= ~modifier_bits(pmu, modifier);
    }
}

void pfmx_unpack_select(const struct pfmx_pmu *pmu, struct event *event)
{
    event->config &= ~pmu->select_base;
    unpack_flags(pmu, event, LEVEL_MODIFIERS);
    unpack_flags(pmu, event, BIT64(MOD_GUEST) | BIT64(MOD_HOST));
}

/* With another unit mask, a named event is the code that results, with the rest of its settings. */
static enum fault replace_umask(struct parser *parser)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    struct event *event = parser->event;
    struct resolved named;
    enum fault fault = pfmx_resolve_base(pmu, event, &named);

    if (fault == FAULT_MISSING_MASK && event_row(pmu, event->index)->traits & ROW_ONE_CODE)
        fault = FAULT_NONE;
    if (fault || named.flags & (IS_UNCORE | IS_IBS | COUNTERLESS_FLAGS))
        return fault ? fault : FAULT_INAPPLICABLE;
    /* A code would lose the box, or the filter's default, that such a name brings. */
    if (pmu->unit && (named.counters & pmu->fixed_max || runs_freely(pmu) ||
                      definition_in(&named)->uncore.no_default))
        return FAULT_INAPPLICABLE;
    event->given &= ~BIT64(MOD_UMASK);
    event->index = PFMX_BY_NUMBER;
    event->mask_count = event->alias = 0;
    event->config = named.select & ~pmu->umask_bits;
    deposit(&event->config, pmu->umask_bits, parser->umask);
    if (named.extra && !(event->given & (EXTRA_MODIFIERS | BIT64(MOD_LATENCY))))
        pfmx_give_modifier(event, MOD_CONFIG1, named.extra);
    return FAULT_NONE;
}

/* What can be settled only once all of an event's text is read. */
static NEVER_INLINE enum fault complete_event(struct parser *parser)
{
    struct event *event = parser->event;

    /* Beside a threshold, `e` can only be the edge. */
    if (parser->doubtful.start &&
        !(*parser->doubtful.start == 'e' && has_modifier(event, MOD_CMASK)))
        return blame(parser, parser->doubtful, FAULT_AMBIGUOUS_LETTER);
    if (event->given & EXTRA_MODIFIERS && !event->mask_count)
        pfmx_number_offcore_event(parser->pmu, event);
    if (lacks_default_mask(parser) && !has_modifier(event, MOD_UMASK))
        return pfmx_take_dialect_default(parser);
    if (event->index == PFMX_BY_NUMBER && parser->pmu->rules & RULE_PASTED_SELECTS)
        pfmx_unpack_select(parser->pmu, event);
    return has_modifier(event, MOD_UMASK) ? replace_umask(parser) : FAULT_NONE;
}

enum fault pfmx_parse_event(struct parser *parser)
{
    const char *text = parser->cursor;

    /* Prefixes and blanks are rare, and either stops the plain reading, so that is tried first. */
    parser->names_pmu = false;
    parser->doubtful.start = NULL;
    if (parse_unprefixed(parser) || !ends_event(*parser->cursor)) {
        enum fault fault = parse_in_full(parser, text);

        if (fault)
            return fault;
    }
    parser->blamed = (struct span){ NULL, 0 };
    return parser->event->given || parser->event->index == PFMX_BY_NUMBER ||
                   lacks_default_mask(parser)
               ? complete_event(parser)
               : FAULT_NONE;
}

size_t pfmx_event_length(const char *list)
{
    bool in_terms = false, quoted = false;
    size_t length = 0;

    /* Most events are one name, which needs none of the tests below. */
    while (list && (is_word_byte(list[length]) || list[length] == '.'))
        length++;
    for (; list && list[length] && (in_terms || !ends_event(list[length])); length++) {
        quoted ^= in_terms && list[length] == '\'';
        in_terms ^= !quoted && list[length] == '/';
    }
    return length;
}
