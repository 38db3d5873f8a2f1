#include "suggestions.h"

#define MOST_NEAR   5
#define MOST_LISTED 12 /* PMUs, in text */

void find_suggestions(const struct refusal *refusal, const char *event, struct suggestions *found)
{
    enum pfmx_status status = refusal->error->status;

    found->count = found->elsewhere_count = 0;
    found->in_message = status == PFMX_E_MISSING_MASK;
    if (refusal->pmu_name) {
        found->count = pfmx_suggest_pmu(refusal->pmu_name, found->near, MOST_NEAR);
    } else if (status >= PFMX_E_PMU && status <= PFMX_E_MODIFIER) {
        found->count = pfmx_suggest(refusal->pmu, event, NULL, found->near,
                                    found->in_message ? MOST_SUGGESTED : MOST_NEAR);
        found->elsewhere_count =
            pfmx_suggest_elsewhere(refusal->pmu, event, NULL, found->elsewhere, MOST_ELSEWHERE);
    }
}

static const char *name_of_pmu(const struct pfmx_pmu *pmu)
{
    struct pfmx_pmu_info info;

    pfmx_pmu_info(pmu, NULL, &info);
    return info.name;
}

static void add_line(struct buffer *out, struct buffer *line)
{
    buffer_add(out, "  ");
    buffer_add_wrapped(out, buffer_text(line), 2, 4);
    buffer_add_char(out, '\n');
    buffer_free(line);
}

static void add_near(struct buffer *out, const struct suggestions *found)
{
    struct buffer line = { 0 };

    buffer_add(&line, "Did you mean ");
    for (size_t i = 0; i < found->count; i++) {
        buffer_add(&line, i == 0 ? "" : i + 1 == found->count ? " or " : ", ");
        buffer_add(&line, found->near[i].text);
    }
    buffer_add_char(&line, '?');
    add_line(out, &line);
}

static void add_elsewhere(struct buffer *out, const struct suggestions *found)
{
    size_t count = found->elsewhere_count;
    struct buffer line = { 0 };

    buffer_add(&line, "As typed, it is an event of ");
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        buffer_add(&line, i == 0 ? "" : i + 1 == count ? " and " : ", ");
        buffer_add(&line, name_of_pmu(found->elsewhere[i]));
    }
    if (count > MOST_LISTED) {
        buffer_add(&line, " and ");
        buffer_add_decimal(&line, count - MOST_LISTED);
        buffer_add(&line, " more");
    }
    buffer_add_char(&line, '.');
    add_line(out, &line);
}

void suggestions_text(struct buffer *out, const struct suggestions *found)
{
    if (found->count > 0 && !found->in_message)
        add_near(out, found);
    if (found->elsewhere_count > 0)
        add_elsewhere(out, found);
}

void suggestions_json(struct json *json, const struct suggestions *found)
{
    json_array(json, "suggestions");
    for (size_t i = 0; i < found->count; i++)
        json_string(json, NULL, found->near[i].text);
    json_end_array(json);
    if (found->elsewhere_count == 0)
        return;
    json_array(json, "other_pmus");
    for (size_t i = 0; i < found->elsewhere_count; i++)
        json_string(json, NULL, name_of_pmu(found->elsewhere[i]));
    json_end_array(json);
}
