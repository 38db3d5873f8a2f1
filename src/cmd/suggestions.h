/* The part of a refusal that says what may have been meant. */
#ifndef CMD_SUGGESTIONS_H
#define CMD_SUGGESTIONS_H

#include "json.h"
#include "refusal.h"

#include <perfmon/pfmx_search.h>

#define MOST_SUGGESTED 64 /* masks; near names are far fewer */
#define MOST_ELSEWHERE 256

struct suggestions {
    size_t count, elsewhere_count;
    bool in_message; /* the message lists them already */
    struct pfmx_suggestion near[MOST_SUGGESTED];
    const struct pfmx_pmu *elsewhere[MOST_ELSEWHERE];
};

/* `event` is the text at fault, or NULL. */
void find_suggestions(const struct refusal *refusal, const char *event, struct suggestions *found);

/* Whole lines; none if there is nothing to suggest. */
void suggestions_text(struct buffer *out, const struct suggestions *found);

/* The key "suggestions", and "other_pmus" if there are any. */
void suggestions_json(struct json *json, const struct suggestions *found);

#endif
