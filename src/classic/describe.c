/* Descriptors to names, codes, counters and descriptions. */
#include "classic/classic.h"

#include <stdlib.h>
#include <string.h>

/* An event, or one of its masks, that a caller has asked about. */
struct subject {
    const struct selection *selection;
    const struct event_row *event;
    const struct mask_row *row;
    unsigned index, mask;
};

static int find_subject(unsigned descriptor, const void *output, struct subject *subject)
{
    const struct selection *selection = current_selection();

    if (!selection || !output || descriptor >= selection->event_count)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    subject->selection = selection;
    subject->index = row_of_descriptor(selection, descriptor);
    subject->mask = PFMX_NO_MASK;
    subject->event = event_row(selection->pmu, subject->index);
    subject->row = &subject->event->own;
    return PFMLIB_SUCCESS;
}

static int choose_mask(struct subject *subject, unsigned mask)
{
    if (mask >= subject->event->mask_count)
        return PFMLIB_ERR_INVAL;
    subject->mask = mask;
    subject->row = mask_row(subject->event, mask);
    return PFMLIB_SUCCESS;
}

static struct pfmx_entry entry_of(const struct subject *subject)
{
    struct pfmx_entry entry = { 0 };

    pfmx_entry_at(subject->selection->pmu, &subject->selection->options, subject->index,
                  subject->mask, &entry);
    return entry;
}

static bool is_hidden(const struct mask_row *row)
{
    return definition_of(row)->flags & IS_HIDDEN;
}

/* Returns where the terminator is. */
static char *copy_upper(char *to, const struct mask_row *row)
{
    for (const char *c = name_of(row); *c; c++)
        *to++ = upper_case(*c);
    *to = '\0';
    return to;
}

static int copy_name(const struct mask_row *row, char *name, size_t size, int too_small)
{
    if (is_hidden(row))
        return PFMLIB_ERR_BADHOST;
    if (size <= row->length)
        return too_small;
    copy_upper(name, row);
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_event_name(unsigned int descriptor, char *name, size_t maxlen)
{
    struct subject subject;
    int status = find_subject(descriptor, name, &subject);

    return status ? status : copy_name(subject.row, name, maxlen, PFMLIB_ERR_INVAL);
}

pfm_err_t pfm_get_event_mask_name(unsigned int descriptor, unsigned int mask, char *name,
                                  size_t maxlen)
{
    struct subject subject;
    int status = find_subject(descriptor, name, &subject);

    if (!status)
        status = subject.event->mask_count ? choose_mask(&subject, mask) : PFMLIB_ERR_NOTSUPP;
    return status ? status : copy_name(subject.row, name, maxlen, PFMLIB_ERR_FULL);
}

pfm_err_t pfm_get_full_event_name(pfmlib_event_t *event, char *name, size_t maxlen)
{
    const struct selection *selection = current_selection();
    struct event checked;

    if (!selection || !event || !name)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;

    int status = import_event(selection, event, &checked);

    if (status)
        return status;

    const struct event_row *row = event_row(selection->pmu, checked.index);
    size_t length = row->own.length;
    bool hidden = is_hidden(&row->own);

    for (unsigned i = 0; i < checked.mask_count; i++) {
        length += 1 + mask_row(row, checked.masks[i])->length;
        hidden |= is_hidden(mask_row(row, checked.masks[i]));
    }
    if (hidden || maxlen <= length)
        return hidden ? PFMLIB_ERR_BADHOST : PFMLIB_ERR_FULL;
    /* A response has the lower index and goes first, or the two would name the vendor's pair. */
    if (checked.mask_count == 2 && checked.masks[0] > checked.masks[1] &&
        definition_of(mask_row(row, checked.masks[0]))->flags & IS_PART) {
        uint16_t request = checked.masks[0];

        checked.masks[0] = checked.masks[1];
        checked.masks[1] = request;
    }
    name = copy_upper(name, &row->own);
    for (unsigned i = 0; i < checked.mask_count; i++) {
        *name++ = ':';
        name = copy_upper(name, mask_row(row, checked.masks[i]));
    }
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_max_event_name_len(size_t *longest)
{
    const struct selection *selection = current_selection();

    if (!selection || !longest)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    *longest = 0;
    for (unsigned i = 0; i < selection->event_count; i++) {
        const struct event_row *row = event_row(selection->pmu, row_of_descriptor(selection, i));
        size_t length = row->own.length;

        for (unsigned mask = 0; mask < row->mask_count; mask++)
            length += 1 + mask_row(row, mask)->length;
        if (length > *longest)
            *longest = length;
    }
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_num_events(unsigned int *count)
{
    const struct selection *selection = current_selection();

    if (!selection || !count)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    *count = selection->event_count;
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_num_event_masks(unsigned int descriptor, unsigned int *count)
{
    struct subject subject;
    int status = find_subject(descriptor, count, &subject);

    if (!status)
        *count = subject.event->mask_count;
    return status;
}

pfm_err_t pfm_get_event_code(unsigned int descriptor, int *code)
{
    struct subject subject;
    int status = find_subject(descriptor, code, &subject);

    if (!status)
        *code = (int)entry_of(&subject).code;
    return status;
}

pfm_err_t pfm_get_event_code_counter(unsigned int descriptor, unsigned int counter, int *code)
{
    struct subject subject;
    int status = find_subject(descriptor, code, &subject);

    if (status)
        return status;

    struct pfmx_entry entry = entry_of(&subject);
    /* A NetBurst code has a meaning only on the counters that its ESCRs feed. */
    uint32_t counters = subject.selection->pmu->family == FAMILY_NETBURST
                            ? entry.counters
                            : subject.selection->counters;

    if (counter >= 32 || !(counters & BIT(counter)))
        return PFMLIB_ERR_INVAL;
    *code = (int)entry.code;
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_event_mask_code(unsigned int descriptor, unsigned int mask, unsigned int *code)
{
    struct subject subject;
    int status = find_subject(descriptor, code, &subject);

    if (status || (status = choose_mask(&subject, mask)))
        return status;
    *code = code_of(subject.row);
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_event_counters(unsigned int descriptor, pfmlib_regmask_t *counters)
{
    struct subject subject;
    int status = find_subject(descriptor, counters, &subject);

    if (!status)
        *counters = (pfmlib_regmask_t){ { entry_of(&subject).counters } };
    return status;
}

int pfmx_classic_description(unsigned description, char **text)
{
    char words[MAX_DESCRIPTION + 1];
    size_t size = pfmx_spell_description(description, words) + 1;
    char *copy = malloc(size);

    if (!copy)
        return PFMLIB_ERR_NOMEM;
    *text = memcpy(copy, words, size);
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_event_description(unsigned int descriptor, char **text)
{
    struct subject subject;
    int status = find_subject(descriptor, text, &subject);

    return status ? status : pfmx_classic_description(subject.row->description, text);
}

pfm_err_t pfm_get_event_mask_description(unsigned int descriptor, unsigned int mask, char **text)
{
    struct subject subject;
    int status = find_subject(descriptor, text, &subject);

    if (status || (status = choose_mask(&subject, mask)))
        return status;
    return pfmx_classic_description(subject.row->description, text);
}
