/* Names and codes to descriptors. */
#include "classic/classic.h"
#include "core/parse.h"

#include <string.h>

static unsigned descriptor_of_row(const struct selection *selection, unsigned row)
{
    if (!selection->vanished || row == NOT_FOUND)
        return row;
    return selection->vanished & BIT(row) ? NOT_FOUND
                                          : row - count_bits(selection->vanished & (BIT(row) - 1));
}

/* A number in C notation. False if it is none, or needs more than 64 bits. */
static bool read_c_number(struct span word, uint64_t *value)
{
    if (word.length < 2 || word.start[0] != '0')
        return pfmx_read_digits(word, 10, value);
    if ((word.start[1] | 0x20) != 'x')
        return pfmx_read_digits(word, 8, value);
    return pfmx_read_digits((struct span){ word.start + 2, word.length - 2 }, 16, value);
}

static enum fault parse_numeric_mask(const struct pfmx_pmu *pmu, const char **cursor,
                                     struct pfmx_event *event)
{
    struct span word = word_at(*cursor);
    uint64_t code;

    *cursor = end_of(word);
    return read_c_number(word, &code) ? pfmx_add_masks_by_code(pmu, event, code)
                                      : FAULT_UNKNOWN_MASK;
}

static ALWAYS_INLINE int parse_masks(const struct pfmx_pmu *pmu, const char *cursor,
                                     const char *last, struct pfmx_event *event)
{
    while (*cursor) {
        if (!is_separator(*cursor++))
            return PFMLIB_ERR_UMASK;

        unsigned mask = match_mask(pmu, event->index, &cursor, last, !event->mask_count);
        const char *number = cursor;
        enum fault fault;

        if (mask != NOT_FOUND) {
            fault = add_mask(event, mask);
        } else {
            fault = parse_numeric_mask(pmu, &number, event);
            cursor = number;
        }
        if (fault)
            return fault == FAULT_TOO_MANY_MASKS ? PFMLIB_ERR_TOOMANY : PFMLIB_ERR_UMASK;
    }
    return PFMLIB_SUCCESS;
}

/* A portable name, with the masks that it stands for. Returns where it ends, or NULL. */
static const char *parse_portable(const struct pfmx_pmu *pmu, const char *text,
                                  struct pfmx_event *event)
{
    struct span name = pfmx_hyphenated_at(text);
    const char *meaning = pfmx_find_alias(pmu, name);

    if (!meaning || (event->index = (uint16_t)pfmx_match_event(pmu, &meaning)) == NOT_FOUND ||
        parse_masks(pmu, meaning, NULL, event))
        return NULL;
    return end_of(name);
}

/* The event that leads the text. Returns where its name ends, or NULL. */
static ALWAYS_INLINE const char *parse_name(const struct pfmx_pmu *pmu, const char *text,
                                            const char *last, struct pfmx_event *event)
{
    event->mask_count = 0;
    event->index = (uint16_t)match_event(pmu, &text, last);
    if (event->index == NOT_FOUND && !(text = parse_portable(pmu, text, event)))
        return NULL;
    return !*text || is_separator(*text) ? text : NULL;
}

/* In pieces that compilers zero with vector stores; all at once they take a slow string
 * instruction. */
static void zero_event(pfmlib_event_t *event)
{
    size_t done = 0;

#pragma GCC unroll 4
    for (; done + 64 <= sizeof *event; done += 64)
        memset((char *)event + done, 0, 64);
    memset((char *)event + done, 0, sizeof *event - done);
}

static int find_full_event(const struct selection *selection, const char *text, pfmlib_event_t *out)
{
    struct pfmx_event event;
    const char *last = last_eight(text, strlen(text));
    const char *masks = parse_name(selection->pmu, text, last, &event);
    unsigned descriptor = masks ? descriptor_of_row(selection, event.index) : NOT_FOUND;

    zero_event(out);
    if (descriptor == NOT_FOUND)
        return PFMLIB_ERR_NOTFOUND;

    int status = parse_masks(selection->pmu, masks, last, &event);

    if (status)
        return status;
    if (!event.mask_count && event_row(selection->pmu, event.index)->traits & ROW_NEEDS_MASK)
        return PFMLIB_ERR_UMASK;
    out->event = descriptor;
    out->num_masks = event.mask_count;
    for (unsigned i = 0; i < event.mask_count; i++)
        out->unit_masks[i] = event.masks[i];
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_find_full_event(const char *text, pfmlib_event_t *event)
{
    const struct selection *selection = current_selection();

    if (!selection || !text || !event)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    return find_full_event(selection, text, event);
}

static int find_portable(const char *name, pfmlib_event_t *event)
{
    int status = pfm_find_full_event(name, event);

    return status == PFMLIB_ERR_NOTFOUND ? PFMLIB_ERR_NOTSUPP : status;
}

pfm_err_t pfm_get_cycle_event(pfmlib_event_t *event)
{
    return find_portable("cycles", event);
}

pfm_err_t pfm_get_inst_retired_event(pfmlib_event_t *event)
{
    return find_portable("instructions", event);
}

pfm_err_t pfm_find_event_byname(const char *name, unsigned int *descriptor)
{
    const struct selection *selection = current_selection();
    struct pfmx_event event;

    if (!selection || !name || !descriptor)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;

    const char *rest = parse_name(selection->pmu, name, NULL, &event);

    /* A descriptor alone cannot stand for a vendor's EVENT.MASK, or a portable name with masks. */
    if (!rest || *rest == '.' || event.mask_count ||
        descriptor_of_row(selection, event.index) == NOT_FOUND)
        return PFMLIB_ERR_NOTFOUND;
    *descriptor = descriptor_of_row(selection, event.index);
    return PFMLIB_SUCCESS;
}

static int find_code_from(const struct selection *selection, uint64_t code, unsigned first,
                          unsigned *descriptor)
{
    for (unsigned i = first; i < selection->event_count; i++) {
        struct pfmx_entry entry;

        if (!pfmx_entry_at(selection->pmu, &selection->options, row_of_descriptor(selection, i),
                           PFMX_NO_MASK, &entry) &&
            entry.code == code && !entry.hidden) {
            *descriptor = i;
            return PFMLIB_SUCCESS;
        }
    }
    return PFMLIB_ERR_NOTFOUND;
}

pfm_err_t pfm_find_event_bycode(int code, unsigned int *descriptor)
{
    const struct selection *selection = current_selection();

    if (!selection || !descriptor)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    return find_code_from(selection, (unsigned)code, 0, descriptor);
}

pfm_err_t pfm_find_event_bycode_next(int code, unsigned int after, unsigned int *descriptor)
{
    const struct selection *selection = current_selection();

    if (!selection || !descriptor || after >= selection->event_count)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    return find_code_from(selection, (unsigned)code, after + 1, descriptor);
}

pfm_err_t pfm_find_event(const char *text, unsigned int *descriptor)
{
    const struct selection *selection = current_selection();
    uint64_t code;

    if (!selection || !text || !descriptor || *text < '0' || *text > '9')
        return pfm_find_event_byname(text, descriptor);
    if (!read_c_number((struct span){ text, strlen(text) }, &code))
        return PFMLIB_ERR_INVAL;
    return find_code_from(selection, code, 0, descriptor);
}

pfm_err_t pfm_find_event_mask(unsigned int descriptor, const char *text, unsigned int *index)
{
    const struct selection *selection = current_selection();

    if (!selection || !text || !index || descriptor >= selection->event_count)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;

    unsigned row = row_of_descriptor(selection, descriptor);
    const char *end = text;
    unsigned mask = pfmx_match_mask(selection->pmu, row, &end);
    uint64_t code;

    if (mask == NOT_FOUND || *end)
        mask = read_c_number((struct span){ text, strlen(text) }, &code)
                   ? pfmx_mask_with_code(selection->pmu, row, code)
                   : NOT_FOUND;
    if (mask == NOT_FOUND)
        return PFMLIB_ERR_UMASK;
    *index = mask;
    return PFMLIB_SUCCESS;
}
