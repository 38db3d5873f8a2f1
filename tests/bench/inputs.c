#define _POSIX_C_SOURCE 200809L

#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t random_below(size_t limit)
{
    static uint64_t state = 1;

    if (limit == 0)
        fail("inputs", "nothing to choose from");
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % limit;
}

void share_text(struct texts *texts, char *text)
{
    char **grown = realloc(texts->of, (texts->count + 1) * sizeof *grown);

    if (!grown || !text)
        fail("inputs", "out of memory");
    grown[texts->count++] = text;
    texts->of = grown;
}

void add_text(struct texts *texts, const char *text)
{
    share_text(texts, strdup(text));
}

void free_texts(struct texts *texts)
{
    free(texts->of);
    *texts = (struct texts){ NULL, 0 };
}

const struct pfmx_pmu *need_pmu(const char *name)
{
    const struct pfmx_pmu *pmu = pfmx_pmu_find(name);

    if (!pmu)
        fail(name, "this build has no such PMU");
    return pmu;
}

static bool fits(const struct pfmx_pmu *pmu, const char *list)
{
    struct pfmx_config config;

    return pfmx_encode(pmu, list, NULL, &config, NULL) == PFMX_OK;
}

struct texts all_names(const char *pmu_name)
{
    const struct pfmx_pmu *pmu = need_pmu(pmu_name);
    struct texts names = { NULL, 0 };
    struct pfmx_entry event, mask;
    char name[512];

    for (unsigned i = 0; !pfmx_entry_at(pmu, NULL, i, PFMX_NO_MASK, &event); i++) {
        if (event.mask_count == 0 && fits(pmu, event.name))
            add_text(&names, event.name);
        for (unsigned j = 0; !pfmx_entry_at(pmu, NULL, i, j, &mask); j++) {
            snprintf(name, sizeof name, "%s:%s", event.name, mask.name);
            if (fits(pmu, name))
                add_text(&names, name);
        }
    }
    return names;
}

struct texts shuffled(const struct texts *names, size_t count)
{
    struct texts list = { NULL, 0 };

    if (names->count == 0)
        fail("inputs", "nothing to shuffle");
    while (list.count < count) {
        size_t start = list.count;

        for (size_t i = 0; i < names->count; i++) {
            size_t other = start + random_below(i + 1);

            share_text(&list, names->of[i]);

            char *added = list.of[start + i];

            list.of[start + i] = list.of[other];
            list.of[other] = added;
        }
    }
    return list;
}

struct texts fitting_sets(const char *pmu, const struct texts *names, unsigned least, unsigned most,
                          size_t count)
{
    struct texts sets = { NULL, 0 };

    while (sets.count < count) {
        size_t size = least + sets.count % (most - least + 1), length = 0;
        char list[PFMX_MAX_TEXT];

        for (size_t i = 0; i < size; i++)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? "," : "",
                                       names->of[random_below(names->count)]);
        if (fits(need_pmu(pmu), list))
            add_text(&sets, list);
    }
    return sets;
}

struct texts variants(const char *pmu, const struct texts *names, size_t count)
{
    struct texts texts = { NULL, 0 };
    struct pfmx_event event;
    char text[512];

    for (size_t i = 0; texts.count < count; i++) {
        size_t pass = i / names->count;

        snprintf(text, sizeof text, "%s:c=%zu:%s", names->of[i % names->count], 1 + pass % 255,
                 pass < 255 ? "u" : "k");
        if (!pfmx_event_parse(need_pmu(pmu), text, &event, NULL))
            add_text(&texts, text);
    }
    return texts;
}
