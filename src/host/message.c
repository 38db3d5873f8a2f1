#include "host/message.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS "..."

void pfmx_text_vprintf(struct text *text, const char *format, va_list args)
{
    size_t room = text->length < text->size ? text->size - text->length : 0;
    int cause = errno;
    int added = vsnprintf(room ? text->buffer + text->length : NULL, room, format, args);

    text->length += added > 0 ? (size_t)added : 0;
    if (text->length >= text->size && text->size >= sizeof ELLIPSIS)
        memcpy(text->buffer + text->size - sizeof ELLIPSIS, ELLIPSIS, sizeof ELLIPSIS);
    errno = cause;
}

enum pfmx_status pfmx_vset_error(struct pfmx_error *error, enum pfmx_status status,
                                 const char *format, va_list args)
{
    if (error) {
        *error = (struct pfmx_error){ .status = status };
        pfmx_text_vprintf(&(struct text){ error->message, sizeof error->message, 0 }, format, args);
    }
    return status;
}

enum pfmx_status pfmx_set_error(struct pfmx_error *error, enum pfmx_status status,
                                const char *format, ...)
{
    va_list args;

    va_start(args, format);
    pfmx_vset_error(error, status, format, args);
    va_end(args);
    return status;
}

void pfmx_add_remedy(struct pfmx_error *error, const char *format, ...)
{
    if (!error)
        return;

    struct text text = { error->message, sizeof error->message, strlen(error->message) };
    va_list args;

    if (text.length + sizeof ". " ELLIPSIS > text.size)
        return;
    pfmx_text_add(&text, ". ");
    error->remedy = (uint32_t)text.length;
    va_start(args, format);
    pfmx_text_vprintf(&text, format, args);
    va_end(args);
}
