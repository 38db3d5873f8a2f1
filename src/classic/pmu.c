/* Questions about the library and its PMU. */
#include "classic/classic.h"

#include <string.h>

pfm_err_t pfm_get_version(unsigned int *version)
{
    if (!version)
        return PFMLIB_ERR_INVAL;
    *version = PFMLIB_VERSION;
    return PFMLIB_SUCCESS;
}

char *pfm_strerror(int code)
{
    static const char messages[][48] = {
        [-PFMLIB_SUCCESS] = "success",
        [-PFMLIB_ERR_NOTSUPP] = "not supported",
        [-PFMLIB_ERR_INVAL] = "invalid parameter",
        [-PFMLIB_ERR_NOINIT] = "the library is not initialised",
        [-PFMLIB_ERR_NOTFOUND] = "no such event",
        [-PFMLIB_ERR_NOASSIGN] = "the events do not fit the counters",
        [-PFMLIB_ERR_FULL] = "the buffer is too small",
        [-PFMLIB_ERR_EVTMANY] = "an event is given more than once",
        [-PFMLIB_ERR_MAGIC] = "wrong magic number",
        [-PFMLIB_ERR_FEATCOMB] = "these features do not combine",
        [-PFMLIB_ERR_EVTSET] = "the events are in too many event sets",
        [-PFMLIB_ERR_EVTINCOMP] = "an event does not suit the others or this CPU",
        [-PFMLIB_ERR_TOOMANY] = "too many events or unit masks",
        [-PFMLIB_ERR_IRRTOOBIG] = "the code range is too large",
        [-PFMLIB_ERR_IRREMPTY] = "the code range is empty",
        [-PFMLIB_ERR_IRRINVAL] = "the code range is invalid",
        [-PFMLIB_ERR_IRRTOOMANY] = "too many code ranges",
        [-PFMLIB_ERR_DRRINVAL] = "the data range is invalid",
        [-PFMLIB_ERR_DRRTOOMANY] = "too many data ranges",
        [-PFMLIB_ERR_BADHOST] = "this CPU revision lacks it",
        [-PFMLIB_ERR_IRRALIGN] = "the code range is not aligned to bundles",
        [-PFMLIB_ERR_IRRFLAGS] = "the code range needs a flag",
        [-PFMLIB_ERR_UMASK] = "a unit mask is wrong or missing",
        [-PFMLIB_ERR_NOMEM] = "out of memory",
    };

    return (char *)(code <= 0 && code > -(int)COUNT_OF(messages) ? messages[-code]
                                                                 : "unknown error code");
}

/* The API promises to cut a PMU's name short. */
static int copy_pmu_name(const struct pfmx_pmu *pmu, char *name, size_t size)
{
    if (!pmu || !name || size == 0)
        return PFMLIB_ERR_INVAL;

    const char *whole = pfmx_names + pmu->classic.name;
    size_t length = strlen(whole) < size ? strlen(whole) : size - 1;

    memcpy(name, whole, length);
    name[length] = '\0';
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_pmu_name(char *name, int maxlen)
{
    const struct selection *selection = current_selection();

    if (!selection)
        return PFMLIB_ERR_NOINIT;
    return copy_pmu_name(selection->pmu, name, maxlen > 0 ? (size_t)maxlen : 0);
}

pfm_err_t pfm_get_pmu_name_bytype(int type, char *name, size_t maxlen)
{
    const struct selection *selection = current_selection();
    bool is_current = selection && selection->pmu->classic.type == type;

    return copy_pmu_name(is_current ? selection->pmu : pfmx_classic_pmu(type), name, maxlen);
}

pfm_err_t pfm_is_pmu_supported(int type)
{
    if (!current_selection())
        return PFMLIB_ERR_NOINIT;
    return pfmx_classic_pmu(type) ? PFMLIB_SUCCESS : PFMLIB_ERR_NOTSUPP;
}

pfm_err_t pfm_list_supported_pmus(int (*print)(const char *format, ...))
{
    const struct selection *selection = current_selection();

    if (!print)
        return PFMLIB_ERR_INVAL;
    print("supported PMU models: ");
    for (size_t i = 0; i < PMU_COUNT; i++)
        if (is_offered(&pfmx_pmus[i]) &&
            (i == 0 || pfmx_pmus[i].classic.name != pfmx_pmus[i - 1].classic.name))
            print("[%s] ", pfmx_names + pfmx_pmus[i].classic.name);
    print("\ndetected host PMU: %s\n",
          selection ? pfmx_names + selection->pmu->classic.name : "not detected yet");
    return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_pmu_type(int *type)
{
    const struct selection *selection = current_selection();

    if (!selection || !type)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    *type = selection->pmu->classic.type;
    return PFMLIB_SUCCESS;
}

/* A caller may set the firmware's events in a target without knowing the rest of its answer. */
static bool follows_firmware(const struct selection *selection)
{
    return selection->options.target.firmware_events[0].counters &&
           selection->cpu.pal.counter_width;
}

pfm_err_t pfm_get_hw_counter_width(unsigned int *width)
{
    const struct selection *selection = current_selection();

    if (!selection || !width)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    *width = follows_firmware(selection) ? selection->cpu.pal.counter_width
                                         : selection->pmu->classic.counter_width;
    return PFMLIB_SUCCESS;
}

enum bank {
    PMCS,
    PMDS,
    COUNTERS
};

/* A table may list more counters than this processor has. */
static bool is_implemented(const struct selection *selection, enum bank bank, unsigned number)
{
    const struct pfmx_pmu *pmu = selection->pmu;
    uint64_t absent = (pmu->general_max | pmu->fixed_max) & ~selection->counters;

    if (bank == COUNTERS)
        return number < 32 && selection->counters & BIT(number);
    if (follows_firmware(selection))
        return number < 64 &&
               (bank == PMCS ? selection->cpu.pal.pmcs : selection->cpu.pal.pmds) & BIT64(number);
    if (bank == PMDS)
        return number < pmu->pmd_count && pmd_row(pmu, number)->name && !(absent & BIT64(number));
    if (number >= pmu->pmc_count || !pmc_row(pmu, number)->name ||
        pmc_row(pmu, number)->native_only)
        return false;

    uint64_t controlled = pmc_row(pmu, number)->pmc.pmds;

    return !(controlled & absent) || controlled & selection->counters;
}

static int get_implemented(enum bank bank, pfmlib_regmask_t *mask)
{
    const struct selection *selection = current_selection();

    if (!selection || !mask)
        return selection ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOINIT;
    memset(mask, 0, sizeof *mask);
    for (unsigned number = 0; number <= UINT8_MAX; number++)
        if (is_implemented(selection, bank, number))
            pfm_regmask_set(mask, number);
    return PFMLIB_SUCCESS;
}

static int count_implemented(enum bank bank, unsigned *count)
{
    pfmlib_regmask_t mask;
    int status = get_implemented(bank, &mask);

    return status ? status : pfm_regmask_weight(&mask, count);
}

pfm_err_t pfm_get_impl_pmcs(pfmlib_regmask_t *pmcs)
{
    return get_implemented(PMCS, pmcs);
}

pfm_err_t pfm_get_impl_pmds(pfmlib_regmask_t *pmds)
{
    return get_implemented(PMDS, pmds);
}

pfm_err_t pfm_get_impl_counters(pfmlib_regmask_t *counters)
{
    return get_implemented(COUNTERS, counters);
}

pfm_err_t pfm_get_num_pmcs(unsigned int *count)
{
    return count_implemented(PMCS, count);
}

pfm_err_t pfm_get_num_pmds(unsigned int *count)
{
    return count_implemented(PMDS, count);
}

pfm_err_t pfm_get_num_counters(unsigned int *count)
{
    return count_implemented(COUNTERS, count);
}
