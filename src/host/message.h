/* printf's formats on base/text.h, for the hosted code. Every function keeps errno. */
#ifndef PFMX_HOST_MESSAGE_H
#define PFMX_HOST_MESSAGE_H

#include <perfmon/pfmx.h>

#include "base/text.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Add to a text and terminate it. If that does not fit, it ends in "...", so that the cut shows. */
PRINTF_LIKE(2, 0) void pfmx_text_vprintf(struct text *text, const char *format, va_list args);

/* These accept a NULL error. */

/* Fill in an error that blames nothing and has no remedy yet, and return its status. */
PRINTF_LIKE(3, 4)
enum pfmx_status pfmx_set_error(struct pfmx_error *error, enum pfmx_status status,
                                const char *format, ...);
PRINTF_LIKE(3, 0)
enum pfmx_status pfmx_vset_error(struct pfmx_error *error, enum pfmx_status status,
                                 const char *format, va_list args);

/* End the message's cause with ". ", and add the remedy. */
PRINTF_LIKE(2, 3) void pfmx_add_remedy(struct pfmx_error *error, const char *format, ...);

#endif
