/* libpfm4's event strings, [pmu::]EVENT{:attribute}, with its errors in its order. */
#include "pfm4/pfm4.h"

#include "core/parse.h"

#include <string.h>

#define MAX_RAW_DIGITS 16

const struct dialect_pools pfm4_pools = { pfm4_names, pfm4_slots, pfm4_terms, pfm4_words,
                                          pfm4_values };

static bool ends_word(char c)
{
    return c == '\0' || is_separator(c);
}

static void refuse_later(struct request *request, pfm_err_t refusal)
{
    request->refusal = request->refusal ? request->refusal : refusal;
}

/* Attributes */

static struct span rest_of_attribute(const char *text)
{
    struct span rest = { text, 0 };

    while (!ends_word(*end_of(rest)))
        rest.length++;
    return rest;
}

RARE static pfm_err_t read_number(struct request *request, const char **cursor)
{
    const struct pfm4_table *table = request->table;
    struct choice *choice = &request->choice;
    struct span word = word_at(*cursor);
    unsigned width =
        choice->term->own.traits & NAME_OFFCORE ? table->offcore_bits : table->number_bits;

    if (!table->number_bits || choice->count || request->event.mask_count || choice->has_number ||
        !pfmx_read_c_number(word, &choice->number))
        return PFM_ERR_ATTR;
    /* The vendor may give a unit's event a unit mask of its own, which the number would join. */
    if (table->traits & TABLE_UNIT && choice->term->own.select & owner_of(table)->umask_bits)
        return PFM_ERR_ATTR;
    *cursor = end_of(word);
    if (!ends_word(**cursor))
        return **cursor == '=' ? PFM_ERR_ATTR_VAL : PFM_ERR_ATTR;
    choice->has_number = true;
    if (choice->number >> width)
        refuse_later(request, PFM_ERR_ATTR);
    return PFM_SUCCESS;
}

static unsigned find_place(const struct request *request, struct span name)
{
    FOR_EACH_BIT(place, request->allowed) {
        const struct pfm4_modifier *modifier = modifier_at(request->table, place);

        if (modifier->length == name.length && modifier->spelling[1] == lower_case(*name.start) &&
            (name.length == 1 || pfmx_spells(name, pfm4_names + modifier->name)))
            return place;
    }
    return PLACE_COUNT;
}

static bool read_value(struct span text, bool is_flag, uint64_t *value)
{
    if (!is_flag)
        return pfmx_read_c_number(text, value);

    char letter = lower_case(*text.start);

    *value = letter == '1' || letter == 'y' || letter == 't';
    return text.length == 1 && (*value || letter == '0' || letter == 'n' || letter == 'f');
}

static pfm_err_t read_modifier(struct request *request, const char **cursor)
{
    struct span name = word_at(*cursor);
    unsigned place = find_place(request, name);
    uint64_t value = 1;

    *cursor = end_of(name);
    if (place == PLACE_COUNT || !(ends_word(**cursor) || **cursor == '='))
        return PFM_ERR_ATTR;

    uint64_t most = modifier_at(request->table, place)->most;

    if (**cursor == '=') {
        struct span text = rest_of_attribute(*cursor + 1);

        *cursor = end_of(text);
        /* Where an event has both, an fstr gives hw_smpl the value of precise. */
        if (place == PLACE_PERF_HW_SMPL && request->set & PLACE(PERF_PRECISE))
            most = UINT64_MAX;
        if (!read_value(text, most == 1, &value))
            return PFM_ERR_ATTR_VAL;
    } else if (most != 1) {
        return PFM_ERR_ATTR_VAL;
    }
    request->has_two_values |= request->given & BIT64(place) && value_at(request, place) != value;
    request->given |= BIT64(place);
    set_value(request, place, value);
    if (value > most)
        refuse_later(request, PFM_ERR_ATTR_VAL);
    return PFM_SUCCESS;
}

/* A mask of the engine's table, or a tracepoint. */
static unsigned match_other_mask(struct request *request, const char **cursor, const char *last)
{
    const struct pfm4_table *table = request->table;

    if (request->source == FROM_TRACEFS)
        return pfm4_match_trace(request->row - table->row_count, cursor);

    const char *end = *cursor;
    bool is_shared =
        request->row < table->dialect.term_count &&
        match_word(&pfm4_pools, &table->dialect, request->row, &end, last) != NOT_FOUND;
    unsigned mask = pfmx_match_mask(owner_of(table), request->event.index, cursor, last,
                                    !request->event.mask_count);

    request->has_vendor_mask |= mask != NOT_FOUND && !(is_shared && end == *cursor);
    return mask;
}

static pfm_err_t read_attributes(struct request *request, const char *cursor, const char *last);

/* An alias is read as its text. The generator refuses those that form a circle. */
static pfm_err_t add_mask(struct request *request, unsigned mask)
{
    if (request->choice.has_number)
        return PFM_ERR_ATTR;
    if (request->source != FROM_DIALECT)
        return pfmx_add_mask(&request->event, mask) ? PFM_ERR_TOOMANY : PFM_SUCCESS;

    const struct word_row *word = word_of(&request->choice, mask);

    /* The pool has eight bytes after every name. */
    if (word->meaning)
        return read_attributes(request, pfm4_names + word->meaning, pfm4_names + pfm4_names_end);

    enum fault fault = pfmx_choose(&request->choice, mask);

    if (fault == FAULT_VALUE_MASKS)
        refuse_later(request, request->table->traits & TABLE_CLASH_IS_UMASK ? PFM_ERR_UMASK
                                                                            : PFM_ERR_FEATCOMB);
    return fault == FAULT_TOO_MANY_MASKS ? PFM_ERR_TOOMANY : PFM_SUCCESS;
}

/* One or more, from the first one's name on. */
static pfm_err_t read_attributes(struct request *request, const char *cursor, const char *last)
{
    for (;; cursor++) {
        const char *end = cursor;
        unsigned mask = NOT_FOUND;
        pfm_err_t status;

        if (request->source != FROM_DIALECT)
            mask = match_other_mask(request, &end, last);
        else if (request->choice.term->mask_count)
            mask = match_word(&pfm4_pools, &request->table->dialect, request->rules, &end, last);
        if (mask != NOT_FOUND && ends_word(*end)) {
            cursor = end;
            status = add_mask(request, mask);
        } else if (starts_with_0x(cursor)) {
            status = read_number(request, &cursor);
        } else {
            status = read_modifier(request, &cursor);
        }
        if (status || !*cursor)
            return status;
    }
}

/* Events */

static void start_event(struct request *request, unsigned row, enum source source)
{
    const struct pfm4_table *table = request->table;
    unsigned twin = term_at(table, row)->twin;

    request->row = row;
    request->rules = source == FROM_ENGINE ? table->dialect.term_count + twin : row;
    request->source = source;
    request->allowed = modifiers_of(table, term_at(table, request->rules), request->os);
    request->given = request->set = 0;
    request->has_two_values = request->has_vendor_mask = false;
    request->refusal = PFM_SUCCESS;
    request->event.index = (uint16_t)twin;
    request->event.mask_count = 0;
    start_choice(&request->choice, &pfm4_pools, term_at(table, request->rules));
}

/* `rest` follows the event's name. An alias starts as its target, with the target's attributes. */
static pfm_err_t read_from(struct request *request, unsigned row, enum source source,
                           const char *rest, const char *last)
{
    const char *meaning = pfm4_names + term_at(request->table, row)->own.meaning;
    pfm_err_t status = PFM_SUCCESS;

    if (source == FROM_DIALECT && meaning != pfm4_names) {
        const char *pool_end = pfm4_names + pfm4_names_end;

        row = match_term(&pfm4_pools, &request->table->dialect, &meaning, pool_end);
        status = read_from(request, row, source, meaning, pool_end);
    } else {
        start_event(request, row, source);
    }
    return status || !*rest ? status : read_attributes(request, rest + 1, last);
}

/* The vendor's masks work where a core's dialect has none of that name. */
RARE static pfm_err_t read_as_vendors(struct request *request, unsigned typed, const char *rest,
                                      const char *last)
{
    const struct term_row *term = term_at(request->table, typed);
    const unsigned rows[] = { typed, request->row };
    size_t count = strchr(pfm4_names + term->own.meaning, ':') ? 1 : 2;

    for (size_t i = 0; i < count; i++) {
        if (term_at(request->table, rows[i])->twin == NOT_FOUND)
            continue;

        pfm_err_t status = read_from(request, rows[i], FROM_ENGINE, rest, last);

        if (request->has_vendor_mask && status != PFM_ERR_ATTR)
            return status;
    }
    return PFM_ERR_ATTR;
}

/* Whether a unit's text has masks of several of the dialect's groups, which its table won't join.
 */
static bool joins_groups(struct request *request, unsigned row, const char *rest, const char *last)
{
    return !read_from(request, row, FROM_DIALECT, rest, last) &&
           count_bits(request->choice.groups) > 1;
}

/* Otherwise a unit's own table comes first, since its names bring boxes and filters. */
static bool read_as_units(struct request *request, unsigned row, const char *rest, const char *last,
                          pfm_err_t *status)
{
    const struct term_row *term = term_at(request->table, row);

    if (term->twin == NOT_FOUND || joins_groups(request, row, rest, last))
        return false;
    *status = read_from(request, row, FROM_ENGINE, rest, last);
    if (*status == PFM_ERR_ATTR || request->event.mask_count)
        return *status != PFM_ERR_ATTR;
    return !term->default_count &&
           !(event_row(owner_of(request->table), term->twin)->traits & ROW_NEEDS_MASK);
}

static pfm_err_t read_event(struct request *request, unsigned row, const char *rest,
                            const char *last)
{
    const struct pfm4_table *table = request->table;
    pfm_err_t status;

    if (row >= table->dialect.term_count)
        return read_from(request, row, row < table->row_count ? FROM_ENGINE : FROM_TRACEFS, rest,
                         last);
    if (table->traits & TABLE_UNIT && read_as_units(request, row, rest, last, &status))
        return status;
    status = read_from(request, row, FROM_DIALECT, rest, last);
    return status == PFM_ERR_ATTR ? read_as_vendors(request, row, rest, last) : status;
}

RARE static unsigned match_code(struct request *request, const char **cursor)
{
    struct span word = word_at(*cursor), digits = { word.start + 1, word.length - 1 };

    if (**cursor != 'r' || digits.length > MAX_RAW_DIGITS ||
        !pfmx_read_digits(digits, 16, &request->event.config))
        return NOT_FOUND;
    *cursor = end_of(word);
    return 0;
}

/* The event's row in a table, or NOT_FOUND. */
static unsigned match_event(struct request *request, const struct pfm4_table *table,
                            const char **cursor, const char *last)
{
    const struct dialect *dialect = &table->dialect;
    const char *end = *cursor;
    unsigned row = table->traits & TABLE_RAW ? match_code(request, &end)
                                             : match_term(&pfm4_pools, dialect, &end, last);

    if (row == NOT_FOUND && table->row_count > dialect->term_count) {
        row = pfmx_match_event(owner_of(table), &end, last);
        row += row == NOT_FOUND ? 0 : dialect->term_count;
    } else if (row == NOT_FOUND && table->traits & TABLE_TRACEPOINTS) {
        row = pfm4_match_trace(SUBSYSTEMS, &end);
        row += row == NOT_FOUND ? 0 : table->row_count;
    }
    if (row == NOT_FOUND || !ends_word(*end) ||
        (row < table->row_count && !is_listed(term_at(table, row))))
        return NOT_FOUND;
    *cursor = end;
    return row;
}

/* sysfs is asked only about a unit that has the event. */
RARE static unsigned match_in_units(struct request *request, const char **cursor, const char *last)
{
    const struct pfm4_table *table = &pfm4_tables[pfm4_state.host.units];

    for (unsigned i = 0; i < pfm4_state.host.unit_count; i++, table++) {
        const char *end = *cursor;
        unsigned row = match_event(request, table, &end, last);

        for (unsigned box = 0; row != NOT_FOUND && box < table->pmu_count; box++) {
            request->pmu = &pfm4_pmus[table->first_pmu + box];
            if (pfm4_is_present(request->pmu)) {
                *cursor = end;
                return row;
            }
        }
    }
    return NOT_FOUND;
}

static unsigned find_event(struct request *request, const char **cursor, const char *last)
{
    const char *colon = strchr(*cursor, ':');
    unsigned row = NOT_FOUND;

    if (colon && colon[1] == ':') {
        if (!(request->pmu = pfm4_match_pmu(cursor, last)) || *cursor != colon)
            return NOT_FOUND;
        *cursor += 2;
        return match_event(request, table_of(request->pmu), cursor, last);
    }
    for (unsigned place = 0; place < pfm4_state.count && row == NOT_FOUND; place++) {
        request->pmu = pfm4_state.present[place];
        row = match_event(request, table_of(request->pmu), cursor, last);
        if (row == NOT_FOUND && place + 1 == pfm4_state.core_count)
            row = match_in_units(request, cursor, last);
    }
    return row;
}

pfm_err_t pfm4_parse(struct request *request, const char *text, pfm_os_t os)
{
    const char *cursor = text, *last = last_eight(text, strlen(text));
    unsigned row = find_event(request, &cursor, last);
    pfm_err_t status = PFM_ERR_NOTFOUND;

    if (row != NOT_FOUND) {
        request->os = os;
        request->table = table_of(request->pmu);
        status = read_event(request, row, cursor, last);
    }
    /* No name or value has these bytes, so only a refused text can. */
    if (status)
        return strpbrk(text, ", \t\n") ? PFM_ERR_INVAL : status;
    return request->has_two_values ? PFM_ERR_ATTR_SET : PFM_SUCCESS;
}

int pfm_find_event(const char *text)
{
    struct request request;

    if (!pfm4_state.ready || !text)
        return pfm4_state.ready ? PFM_ERR_INVAL : PFM_ERR_NOINIT;

    pfm_err_t status = pfm4_parse(&request, text, PFM_OS_NONE);

    return status ? status : index_of(request.pmu, request.row);
}
