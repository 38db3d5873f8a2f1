/* Lists of PMUs and of events, and search. */
#include "native.h"

#include <perfmon/pfmx_search.h>

struct pmu_record {
    struct pfmx_pmu_info info;
    PyObject *aliases, *folders;
    const char *kind;
    bool fallback, no_counters;
};

#define RECORD struct pmu_record
struct shape pmu_shape = {
    "pfmx.Pmu",
    sizeof(RECORD),
    .fields = { NAMED("name", info.name), NAMED("title", info.title), NAMED("family", info.family),
                FIELD(kind), FIELD(aliases), FIELD(folders), NAMED("source", info.source),
                NAMED("event_count", info.event_count), SET("general", info.general),
                SET("fixed", info.fixed), SET("socket", info.socket),
                NAMED("counter_width", info.counter_width), NAMED("boxes", info.boxes),
                FIELD(fallback), FIELD(no_counters) },
};
#undef RECORD

struct entry_record {
    struct pfmx_entry own;
    PyObject *name, *description;
    const char *pmu, *event, *mask;
};

#define RECORD struct entry_record
struct shape entry_shape = {
    "pfmx.Entry",
    sizeof(RECORD),
    .fields = { FIELD(name), FIELD(pmu), FIELD(event), FIELD(mask), FIELD(description),
                NAMED("code", own.wide_code), SET("counters", own.counters),
                NAMED("needs_mask", own.needs_mask), NAMED("precise", own.precise),
                NAMED("deprecated", own.deprecated), NAMED("errata", own.errata),
                NAMED("refusal", own.refusal) },
};
#undef RECORD

static PyObject *new_words(const char *text)
{
    PyObject *whole = new_string(text);
    PyObject *words = whole ? PyUnicode_Split(whole, NULL, -1) : NULL;

    Py_XDECREF(whole);
    return finish_tuple(words);
}

static PyObject *new_pmu(const struct pmu_choice *choice)
{
    const struct pfmx_pmu_info *info = &choice->info;
    const struct pmu_record pmu = { *info,
                                    new_words(info->aliases),
                                    new_words(info->linux_names),
                                    kind_name(info->kind),
                                    choice->match.fallback,
                                    choice->match.no_counters };

    return new_record(&pmu_shape, &pmu);
}

/* A PMU as its table has it. False for NULL. */
static bool choose_model(const struct pfmx_pmu *pmu, struct pmu_choice *choice)
{
    *choice = (struct pmu_choice){ .pmu = pmu };
    return !pfmx_pmu_info(pmu, NULL, &choice->info);
}

PyObject *all_pmus(PyObject *Py_UNUSED(module), PyObject *with_units)
{
    PyObject *pmus = PyList_New(0);
    struct pmu_choice choice;

    for (size_t i = 0; pmus && choose_model(pfmx_pmu_at(i), &choice); i++)
        append_item(&pmus, new_pmu(&choice));
    for (size_t i = 0;
         pmus && with_units == Py_True && choose_model(pfmx_unit_at(NULL, i), &choice); i++)
        append_item(&pmus, new_pmu(&choice));
    return finish_tuple(pmus);
}

static size_t count_pmus(PyObject *processor, PyObject *with_units)
{
    return pmus_of(processor)->count + (with_units == Py_True ? pmus_of(processor)->unit_count : 0);
}

PyObject *processor_pmus(PyObject *self, PyObject *with_units)
{
    PyObject *pmus = PyList_New(0);

    for (size_t i = 0; pmus && i < count_pmus(self, with_units); i++)
        append_item(&pmus, new_pmu(&pmus_of(self)->choices[i]));
    return finish_tuple(pmus);
}

/* None if this processor lacks the entry. `among` says that the PMU stands beside others. */
static PyObject *new_entry(const struct pmu_choice *choice, unsigned event, unsigned mask,
                           bool among)
{
    struct entry_record entry = { .pmu = choice->info.name };
    struct pfmx_entry of_event;
    struct pfmx_event parsed;
    char name[PFMX_MAX_TEXT], description[PFMX_MAX_DESCRIPTION];

    if (pfmx_entry_at(choice->pmu, &choice->options, event, PFMX_NO_MASK, &of_event) ||
        pfmx_entry_at(choice->pmu, &choice->options, event, mask, &entry.own) || of_event.hidden ||
        entry.own.hidden ||
        pfmx_event_make(choice->pmu, event, &mask, mask != PFMX_NO_MASK, &parsed))
        return Py_NewRef(Py_None);

    bool prefixed = among && (choice->info.kind == PFMX_PMU_CORE || of_event.needs_prefix);

    pfmx_event_name(choice->pmu, &parsed, name, sizeof name);
    entry.name = prefixed ? PyUnicode_FromFormat("%s::%s", entry.pmu, name) : new_string(name);
    entry.description = new_text(
        description, pfmx_describe(choice->pmu, event, mask, description, sizeof description));
    entry.event = of_event.name;
    entry.mask = mask == PFMX_NO_MASK ? NULL : entry.own.name;
    entry.own.needs_mask &= mask == PFMX_NO_MASK;
    return new_record(&entry_shape, &entry);
}

static void append_unless_none(PyObject **list, PyObject *item)
{
    if (item == Py_None)
        Py_DECREF(item);
    else
        append_item(list, item);
}

static bool is_among_others(const struct pmu_candidates *pmus, size_t part)
{
    return part > 0 || pmus->count > 1;
}

PyObject *processor_list(PyObject *self, PyObject *with_units)
{
    PyObject *entries = PyList_New(0);
    struct pfmx_entry own;

    for (size_t part = 0; part < count_pmus(self, with_units); part++) {
        const struct pmu_choice *choice = &pmus_of(self)->choices[part];
        bool among = is_among_others(pmus_of(self), part);

        for (unsigned event = 0;
             entries && !pfmx_entry_at(choice->pmu, NULL, event, PFMX_NO_MASK, &own); event++) {
            append_unless_none(&entries, new_entry(choice, event, PFMX_NO_MASK, among));
            for (unsigned mask = 0; entries && mask < own.mask_count; mask++)
                append_unless_none(&entries, new_entry(choice, event, mask, among));
        }
    }
    return finish_tuple(entries);
}

struct hits {
    struct pfmx_hit *all;
    size_t count;
};

/* Most searches have fewer hits than this, and so run once. */
#define USUAL_HITS 1024

/* Append every hit on one PMU, or on all. False with an exception. */
static bool find_hits(const struct pfmx_pmu *pmu, const char *words, bool with_units,
                      struct hits *hits)
{
    struct pfmx_error error;
    size_t room = 0, count = USUAL_HITS;

    while (count > room) {
        struct pfmx_hit *grown = PyMem_Realloc(hits->all, (hits->count + count) * sizeof *grown);

        if (!grown)
            return PyErr_NoMemory();
        hits->all = grown;
        room = count;

        PyThreadState *thread = PyEval_SaveThread();
        enum pfmx_status status = (with_units ? pfmx_search_with_units : pfmx_search)(
            pmu, words, grown + hits->count, room, &count, &error);

        PyEval_RestoreThread(thread);
        if (status)
            return refuse(&error);
    }
    hits->count += count;
    return true;
}

/* (score, entry), or None. */
static PyObject *new_hit(const struct pmu_choice *choice, const struct pfmx_hit *hit, bool among)
{
    PyObject *entry = new_entry(choice, hit->event, hit->mask, among);

    return entry == Py_None ? entry : Py_BuildValue("iN", hit->score, entry);
}

/* search_all(words, with_units): a list of (score, entry). */
PyObject *search_all(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *text, *with_units, *found = NULL;
    struct hits hits = { 0 };
    struct pmu_choice choice;
    const char *words = NULL;

    if (PyArg_ParseTuple(arguments, "OO", &text, &with_units) && (words = text_of(text, "words")) &&
        find_hits(NULL, words, with_units == Py_True, &hits))
        found = PyList_New(0);
    for (size_t i = 0; found && i < hits.count && choose_model(hits.all[i].pmu, &choice); i++)
        append_unless_none(&found, new_hit(&choice, &hits.all[i], false));
    PyMem_Free(hits.all);
    return found;
}

/* The same for each PMU of a processor in turn. */
PyObject *processor_search(PyObject *self, PyObject *arguments)
{
    const struct pmu_candidates *pmus = pmus_of(self);
    PyObject *text, *with_units, *found = NULL;
    struct hits hits = { 0 };
    const char *words = NULL;

    if (PyArg_ParseTuple(arguments, "OO", &text, &with_units) && (words = text_of(text, "words")))
        found = PyList_New(0);
    for (size_t part = 0; found && part < count_pmus(self, with_units); part++) {
        hits.count = 0;
        if (!find_hits(pmus->choices[part].pmu, words, false, &hits))
            Py_CLEAR(found);
        for (size_t i = 0; found && i < hits.count; i++)
            append_unless_none(
                &found, new_hit(&pmus->choices[part], &hits.all[i], is_among_others(pmus, part)));
    }
    PyMem_Free(hits.all);
    return found;
}
