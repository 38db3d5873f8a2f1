/* Errors whose messages are kept out of fault.h, so that a program that only encodes lacks them. */
#include "core/report.h"

enum pfmx_status pfmx_refuse(const struct request *request, enum pfmx_status status, unsigned index,
                             const char *message, struct pfmx_error *error)
{
    if (!error)
        return status;

    struct text text = { error->message, sizeof error->message, 0 };

    error->status = status;
    error->offset = error->length = 0;
    error->culprits = index == NO_EVENT ? 0 : BIT(index);
    if (index != NO_EVENT) {
        pfmx_text_event(&text, request, index, MAX_QUOTED);
        pfmx_text_add(&text, ": ");
    }
    pfmx_text_add(&text, message);
    pfmx_text_finish(&text);
    return status;
}
