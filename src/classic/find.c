/* Names and codes to descriptors. */
#include "classic/classic.h"

#include <string.h>

static unsigned descriptor_of_row(const struct selection *selection, unsigned row)
{
    if (!selection->vanished || row == NOT_FOUND)
        return row;
    return selection->vanished & BIT(row) ? NOT_FOUND
                                          : row - count_bits(selection->vanished & (BIT(row) - 1));
}

/* Read the name that leads the text, with the masks that a portable name stands for. */
static bool parse_name(struct parser *parser, const struct pfmx_pmu *pmu, const char *text,
                       struct event *event)
{
    parser->pmu = pmu;
    parser->cursor = text;
    parser->last = last_eight(text, strlen(text));
    parser->event = event;
    parser->classic = true;
    event->mask_count = 0;
    return !pfmx_parse_name(parser) && (!*parser->cursor || is_separator(*parser->cursor));
}

/* Compilers zero such pieces with vector stores, and the whole with a slow string instruction. */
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
    struct event event;
    struct parser parser;
    unsigned descriptor = parse_name(&parser, selection->pmu, text, &event)
                              ? descriptor_of_row(selection, event.index)
                              : NOT_FOUND;

    zero_event(out);
    if (descriptor == NOT_FOUND)
        return PFMLIB_ERR_NOTFOUND;

    enum fault fault = pfmx_parse_attributes(&parser);

    if (fault || *parser.cursor)
        return fault == FAULT_TOO_MANY_MASKS ? PFMLIB_ERR_TOOMANY : PFMLIB_ERR_UMASK;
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
    struct event event;
    struct parser parser;

    if (!selection || !name || !descriptor)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    /* A descriptor alone cannot stand for a vendor's EVENT.MASK, or a portable name with masks. */
    if (!parse_name(&parser, selection->pmu, name, &event) || *parser.cursor == '.' ||
        event.mask_count || descriptor_of_row(selection, event.index) == NOT_FOUND)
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
    if (!pfmx_read_c_number((struct span){ text, strlen(text) }, &code))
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
    unsigned mask = pfmx_match_mask(selection->pmu, row, &end, NULL, true);

    if (mask == NOT_FOUND || *end)
        mask = pfmx_mask_with_code(selection->pmu, row, (struct span){ text, strlen(text) });
    if (mask == NOT_FOUND)
        return PFMLIB_ERR_UMASK;
    *index = mask;
    return PFMLIB_SUCCESS;
}
