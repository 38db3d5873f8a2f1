/* The environment, and which PMUs exist and are present under which ids. */
#define _POSIX_C_SOURCE 200809L

#include "pfm4/pfm4.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* perf and PCP scan only the ids that they were compiled with. libpfm4 never used these. */
#define FIRST_LENT_ID 19
#define TAKEN_ID      24

struct pfm4_state pfm4_state;

static struct pfm4_state *const state = &pfm4_state;

static bool is_disabled(const struct pfm4_pmu *pmu)
{
    const char *name = pfm4_names + pmu->name.offset;

    for (const char *item = state->disabled; item && *item; item += *item == ',') {
        size_t length = strcspn(item, ",");

        for (size_t i = 0; length && i + length <= pmu->name.length; i++)
            if (strncasecmp(name + i, item, length) == 0)
                return true;
        item += length;
    }
    return false;
}

/* Its place among the present PMUs that are no units of the host, or `count`. */
static unsigned place_of(const struct pfm4_pmu *pmu)
{
    unsigned place = 0;

    while (place < state->count && state->present[place] != pmu)
        place++;
    return place;
}

static bool is_host_unit(const struct pfm4_pmu *pmu)
{
    return (unsigned)(pmu->table - state->host.units) < state->host.unit_count;
}

bool pfm4_is_present(const struct pfm4_pmu *pmu)
{
    uint32_t type;

    return place_of(pmu) < state->count ||
           (!state->forced && is_host_unit(pmu) && !is_disabled(pmu) && pfm4_read_type(pmu, &type));
}

/* Of the PMUs with one id, the one of this machine, or else the first. */
static const struct pfm4_pmu *best_with_id(unsigned id)
{
    const struct pfm4_pmu *first = NULL, *own = NULL;

    for (unsigned i = pfm4_by_id[id]; i != NOT_FOUND; i = pfm4_pmus[i].next_with_id) {
        if (place_of(&pfm4_pmus[i]) < state->count)
            return &pfm4_pmus[i];
        first = first ? first : &pfm4_pmus[i];
        own = is_host_unit(&pfm4_pmus[i]) ? &pfm4_pmus[i] : own;
    }
    return own ? own : first;
}

bool pfm4_exists(const struct pfm4_pmu *pmu)
{
    if (place_of(pmu) < state->count)
        return true;
    return pmu->spare ? pfm4_is_present(pmu) : !is_disabled(pmu) && best_with_id(pmu->id) == pmu;
}

pfm_pmu_t pfm4_id_of(const struct pfm4_pmu *pmu)
{
    unsigned place = place_of(pmu);

    return (pfm_pmu_t)(place < state->count ? state->ids[place] : pmu->id);
}

const struct pfm4_pmu *pfm4_pmu_with_id(unsigned id)
{
    for (unsigned place = 0; place < state->count; place++)
        if (state->ids[place] == id)
            return state->present[place];

    const struct pfm4_pmu *pmu = id < state->host.end_id ? best_with_id(id) : NULL;

    return pmu && pfm4_exists(pmu) && pfm4_id_of(pmu) == id ? pmu : NULL;
}

static unsigned match_name(const char **cursor, const char *last)
{
    const struct named_rows rows = { pfm4_names,        pfm4_slots,     pfm4_pmus,
                                     sizeof *pfm4_pmus, PFM4_PMU_COUNT, 0 };

    return pfmx_match_row(&pfm4_pmu_index, &rows, cursor, last);
}

const struct pfm4_pmu *pfm4_match_pmu(const char **cursor, const char *last)
{
    for (unsigned i = match_name(cursor, last); i != NOT_FOUND; i = pfm4_pmus[i].next_with_name) {
        const struct pfm4_pmu *pmu = &pfm4_pmus[i];
        /* A core PMU's old name reaches it too. */
        const struct pfm4_pmu *meant =
            table_of(pmu)->traits & TABLE_UNIT ? pmu : &pfm4_pmus[table_of(pmu)->first_pmu];

        if (pfm4_is_present(pmu) ||
            ((state->encodes_inactive || pfm4_is_present(meant)) && pfm4_exists(pmu)))
            return pmu;
    }
    return NULL;
}

bool pfm4_find_type(const struct pfm4_pmu *pmu, uint32_t *type)
{
    if (pfm4_read_type(pmu, type))
        return true;
    /* With the raw type, a unit's or another core type's code would count something else. */
    *type = PERF_TYPE_RAW;
    return !(table_of(pmu)->traits & TABLE_UNIT) &&
           (state->forced || !state->is_hybrid || !pfm4_is_present(pmu));
}

/* Start-up */

static void add_present(const struct pfm4_pmu *pmu)
{
    unsigned id = pmu->id;

    if (is_disabled(pmu) || place_of(pmu) < state->count)
        return;
    if (id >= PFM4_FIRST_NEW_ID && !(table_of(pmu)->traits & TABLE_UNIT)) {
        id = FIRST_LENT_ID;
        for (unsigned place = 0; place < state->count; place++)
            id += (state->ids[place] == id) * (id + 1 == TAKEN_ID ? 2 : 1);
    }
    state->ids[state->count] = (uint16_t)id;
    state->present[state->count++] = pmu;
}

/* libpfm4's whole name; then pfmx's, with a unit's box; then the first name that starts so. */
static const struct pfm4_pmu *find_forced(struct span name)
{
    const char *cursor = name.start;
    const struct pfm4_pmu *named = NULL;
    unsigned box = 0;

    for (unsigned i = match_name(&cursor, NULL); i != NOT_FOUND && cursor == end_of(name);
         i = pfm4_pmus[i].next_with_name)
        named = !named || is_host_unit(&pfm4_pmus[i]) ? &pfm4_pmus[i] : named;
    if (named)
        return named;

    const struct pfmx_pmu *own = pfmx_find_pmu(name);

    if (own || ((own = pfmx_find_unit(name, &box)) && box != NO_SUCH_BOX)) {
        size_t table = own->unit ? PMU_COUNT + own->unit - 1u : (size_t)(own - pfmx_pmus);

        return &pfm4_pmus[pfm4_tables[PFM4_FIRST_CORE + table].first_pmu + (box ? box - 1 : 0)];
    }
    for (unsigned id = 0; id < PFM4_FIRST_SPARE_ID; id++) {
        const struct pfm4_pmu *pmu = best_with_id(id);

        if (pmu && strncasecmp(pfm4_names + pmu->name.offset, name.start, name.length) == 0)
            return pmu;
    }
    return NULL;
}

static void force(const char *setting)
{
    const struct pfm4_pmu *pmu = find_forced((struct span){ setting, strcspn(setting, ",") });

    if (pmu)
        add_present(pmu);
    if (pmu && pmu->id >= state->host.end_id)
        state->host.end_id = pmu->id + 1;
    state->forced = true;
}

static void add_detected(const struct pfmx_match *matches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned pmu = pfm4_hosts[matches[i].pmu - pfmx_pmus].pmu;

        if (pmu != PFM4_ARCHITECTURAL)
            add_present(&pfm4_pmus[pmu]);
    }
    state->core_count = state->count;
    /* The low byte of CPUID leaf 0xA is the version of Intel's architectural PMU. */
    if (PFM4_ARCHITECTURAL != NOT_FOUND && state->cpu.perfmon[0] & 0xff)
        add_present(pfm4_pmus + PFM4_ARCHITECTURAL);
    state->lacks_hypervisor = state->count && !(table_of(state->present[0])->levels & PFM_PLMH);
    add_present(&pfm4_pmus[PFM4_PERF]);
    add_present(&pfm4_pmus[PFM4_PERF_RAW]);
}

static bool is_switched_on(const char *variable)
{
    const char *setting = getenv(variable);

    return setting && *setting >= '1' && *setting <= '9';
}

pfm_err_t pfm4_initialize(const struct pfmx_cpu *cpu, const char *root)
{
    if (state->ready)
        return PFM_SUCCESS;

    const char *forced = getenv("LIBPFM_FORCE_PMU"), *disabled = getenv("LIBPFM_DISABLED_PMUS");
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    if (disabled && !(state->disabled = strdup(disabled)))
        return PFM_ERR_NOMEM;
    state->root = root;
    state->encodes_inactive = is_switched_on("LIBPFM_ENCODE_INACTIVE");
    if (is_switched_on("LIBPFM_VERBOSE") || is_switched_on("LIBPFM_DEBUG"))
        state->log = getenv("LIBPFM_DEBUG_STDOUT") ? stdout : stderr;
    if (cpu)
        state->cpu = *cpu;
    else
        pfmx_cpu_read(&state->cpu);

    /* Even a forced name may stand for the tables of several processors. */
    size_t count = pfm4_detect(&state->cpu, root, matches);

    state->is_hybrid = count > 1;
    state->host = count ? pfm4_hosts[matches[0].pmu - pfmx_pmus]
                        : (struct pfm4_host){ .end_id = PFM4_FIRST_SPARE_ID };
    if (forced && *forced)
        force(forced);
    else
        add_detected(matches, count);
    for (unsigned place = 0; state->log && place < state->count; place++)
        fprintf(state->log, "libpfm (pfmx): %s is present, with the id %u\n",
                pfm4_names + state->present[place]->name.offset, state->ids[place]);
    state->ready = true;
    return PFM_SUCCESS;
}

pfm_err_t pfm_initialize(void)
{
    return pfm4_initialize(NULL, "");
}

void pfm_terminate(void)
{
    free(state->disabled);
    pfm4_forget_types();
    *state = (struct pfm4_state){ 0 };
}

int pfm_get_version(void)
{
    return LIBPFM_VERSION;
}

const char *pfm_strerror(int code)
{
    /* No pointers, which loading would have to relocate. */
    static const char messages[][64] = {
        [-PFM_SUCCESS] = "success",
        [-PFM_ERR_NOTSUPP] = "this machine or this PMU does not support that",
        [-PFM_ERR_INVAL] = "an argument is invalid",
        [-PFM_ERR_NOINIT] = "pfm_initialize has not been called",
        [-PFM_ERR_NOTFOUND] = "no present PMU has that event",
        [-PFM_ERR_FEATCOMB] = "these masks or modifiers cannot be combined",
        [-PFM_ERR_UMASK] = "the event lacks a mask that it needs, or has one too many",
        [-PFM_ERR_NOMEM] = "there is not enough memory",
        [-PFM_ERR_ATTR] = "the event has no such mask or modifier",
        [-PFM_ERR_ATTR_VAL] = "a modifier's value is malformed or out of range",
        [-PFM_ERR_ATTR_SET] = "a modifier contradicts another, or the event's own setting",
        [-PFM_ERR_TOOMANY] = "the event has too many masks",
        [-PFM_ERR_TOOSMALL] = "the array of codes is too short",
    };

    return code <= 0 && code > -(int)COUNT_OF(messages) ? messages[-code] : "unknown error code";
}
