/* Start-up: the choice of the one PMU, and the library's options. */
#define _GNU_SOURCE

#include "classic/classic.h"

#include <stdlib.h>
#include <string.h>

#define MAX_FORCED_LENGTH 127

_Atomic(const struct selection *) pfmx_classic_selection;
_Atomic(FILE *) pfmx_classic_log;

/* Every selection so far, newest first. Choosing one again reuses it. */
static _Atomic(const struct selection *) selections;

static FILE *log_stream(void)
{
    return secure_getenv("LIBPFM_DEBUG_STDOUT") ? stdout : stderr;
}

/* The variable's leading digit, or -1. */
static int option_variable(const char *name)
{
    const char *value = secure_getenv(name);

    return value && *value >= '0' && *value <= '9' ? *value - '0' : -1;
}

/*
 * Apply LIBPFM_VERBOSE and its kin. True if they set an option. pfmx has no debugging output, so
 * that option only stops pfm_set_options as it did in 3.10.
 */
static bool read_environment(void)
{
    int verbose = option_variable("LIBPFM_VERBOSE");

    if (verbose >= 0)
        pfmx_classic_log = verbose ? log_stream() : NULL;
    return verbose >= 0 || option_variable("LIBPFM_DEBUG") >= 0;
}

pfm_err_t pfm_set_options(pfmlib_options_t *options)
{
    if (!options)
        return PFMLIB_ERR_INVAL;
    if (!read_environment())
        pfmx_classic_log = options->pfm_verbose ? log_stream() : NULL;
    return PFMLIB_SUCCESS;
}

static bool fill_selection(struct selection *selection, const struct pfmx_match *match)
{
    const struct pfmx_pmu *pmu = kept_table(match->pmu);
    struct target target;

    memset(selection, 0, sizeof *selection);
    selection->pmu = pmu;
    selection->native = match->pmu;
    selection->options.target = match->target;
    selection->cpu = match->cpu;
    if (pfmx_init_target(&target, pmu, &selection->options))
        return false;
    selection->counters = target.present & (pmu->general_max | pmu->fixed_max | pmu->uncore);
    selection->counter_count = count_bits(selection->counters);
    if (pmu->rules & RULE_ABSENT_EVENTS_VANISH)
        for (unsigned row = 0; row < pmu->event_count && row < 32; row++)
            if (pfmx_definitions[event_row(pmu, row)->own.definition].cpuid_mask &
                match->target.absent_events)
                selection->vanished |= BIT(row);
    selection->event_count = pmu->event_count - count_bits(selection->vanished);
    return true;
}

static const struct selection *intern(const struct selection *wanted)
{
    const struct selection *newest = selections;

    /* Padding that differs costs only a duplicate. */
    for (const struct selection *known = newest; known; known = known->older)
        if (memcmp(known, wanted, offsetof(struct selection, older)) == 0)
            return known;

    struct selection *added = malloc(sizeof *added);

    if (!added)
        return NULL;
    memcpy(added, wanted, sizeof *added);
    do
        added->older = newest;
    while (!atomic_compare_exchange_weak(&selections, &newest, added));
    return added;
}

int pfmx_classic_select(const struct pfmx_match *match)
{
    struct selection wanted;

    if (match && match->pmu && !match->pmu->unit && !is_offered(match->pmu))
        return PFMLIB_ERR_NOTSUPP;
    if (!match || !match->pmu || match->pmu->unit || !fill_selection(&wanted, match))
        return PFMLIB_ERR_INVAL;

    const struct selection *selection = intern(&wanted);

    if (!selection)
        return PFMLIB_ERR_NOMEM;
    pfmx_classic_selection = selection;
    read_environment();

    FILE *log = pfmx_classic_log;

    if (log)
        pfmx_classic_log_selection(log, selection);
    return PFMLIB_SUCCESS;
}

int pfmx_classic_selected(struct pfmx_match *match)
{
    const struct selection *selection = current_selection();

    if (!selection || !match)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    *match = (struct pfmx_match){ .pmu = selection->native,
                                  .target = selection->options.target,
                                  .cpu = selection->cpu };
    return PFMLIB_SUCCESS;
}

const struct pfmx_pmu *pfmx_classic_pmu(int type)
{
    const struct pfmx_pmu *found = NULL;

    for (const struct pfmx_pmu *pmu = pfmx_pmus; pmu < pfmx_pmus + PMU_COUNT; pmu++)
        if (is_offered(pmu) && pmu->classic.type == type &&
            (!found || pmu->classic.default_of_type))
            found = pmu;
    return found;
}

static int select_if_alone(const struct pfmx_match *matches, size_t count)
{
    return count == 1 ? pfmx_classic_select(matches) : PFMLIB_ERR_NOTSUPP;
}

static int select_cpu(struct pfmx_cpu cpu)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    return select_if_alone(matches, pfmx_detect(&cpu, matches));
}

static int select_pmu(const struct pfmx_pmu *pmu)
{
    return select_if_alone(&(struct pfmx_match){ .pmu = pmu }, pmu != NULL);
}

pfm_err_t pfm_force_pmu(int type)
{
    const struct pfmx_pmu *pmu = pfmx_classic_pmu(type);
    const struct pfmx_cpu barcelona = { PFMX_VENDOR_AMD, .family = 16, .model = 2, .stepping = 2 };

    return type == PFMLIB_AMD64_PMU && pmu && pmu->classic.default_of_type ? select_cpu(barcelona)
                                                                           : select_pmu(pmu);
}

/* Read up to `most` numbers that commas separate. Returns how many, and where they end. */
static size_t read_numbers(const char **cursor, uint64_t *numbers, size_t most)
{
    size_t count = 0;

    for (const char *next = *cursor; count < most; next = *cursor + 1) {
        struct span digits = word_at(next);

        if (!pfmx_read_digits(digits, 10, &numbers[count]) || numbers[count] > UINT16_MAX)
            break;
        count++;
        *cursor = end_of(digits);
        if (**cursor != ',')
            break;
    }
    return count;
}

static int select_forced(const char *value)
{
    uint64_t numbers[4];
    const char *rest = value;
    size_t count = read_numbers(&rest, numbers, COUNT_OF(numbers));
    struct pfmx_cpu cpu;

    if (count == 0)
        return pfmx_cpu_parse(value, &cpu) ? select_pmu(pfmx_pmu_find(value)) : select_cpu(cpu);
    if (numbers[0] != PFMLIB_AMD64_PMU)
        return count == 1 && !*rest ? pfm_force_pmu((int)numbers[0]) : PFMLIB_ERR_NOTSUPP;
    if (count < COUNT_OF(numbers) || *rest)
        return pfm_force_pmu(PFMLIB_AMD64_PMU);
    return select_cpu((struct pfmx_cpu){ PFMX_VENDOR_AMD, .family = (unsigned)numbers[1],
                                         .model = (unsigned)numbers[2],
                                         .stepping = (unsigned)numbers[3] });
}

/* Blanks around the value, such as the CR of a settings file, must not change its meaning. */
static int select_trimmed(const char *value)
{
    char trimmed[MAX_FORCED_LENGTH + 1] = "";
    size_t length;

    while (is_blank(*value))
        value++;
    for (length = strlen(value); length > 0 && is_blank(value[length - 1]);)
        length--;
    if (length > MAX_FORCED_LENGTH)
        return PFMLIB_ERR_NOTSUPP;
    memcpy(trimmed, value, length);
    return select_forced(trimmed);
}

pfm_err_t pfm_initialize(void)
{
    const char *forced = secure_getenv("LIBPFM_FORCE_PMU");
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    if (current_selection())
        return PFMLIB_SUCCESS;
    return forced ? select_trimmed(forced)
                  : select_if_alone(matches, pfmx_host_detect(NULL, matches));
}
