/* The encoding calls: levels, perf's modifiers, and the caller's structs. */
#include "pfm4/pfm4.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define EVERY_PLM   (PFM_PLM0 | PFM_PLM1 | PFM_PLM2 | PFM_PLM3 | PFM_PLMH)
#define MAX_CODES   3
#define MAX_PRECISE 3

#define PRECISE_PLACES (PLACE(PERF_PRECISE) | PLACE(PERF_HW_SMPL))

/* Where Linux wants its own number for a NetBurst event, in place of the ESCR's code. */
#define ESCR_CODE_SHIFT 25
#define ESCR_CODE_BITS  (UINT64_C(0x3f) << ESCR_CODE_SHIFT)

/* Naming any level replaces the caller's. Each place then has its level's value. */
static unsigned take_levels(struct request *request, unsigned plm, enum place kernel,
                            enum place user, enum place hypervisor)
{
    uint64_t places = BIT64(kernel) | BIT64(user) | BIT64(hypervisor);

    if (request->given & places)
        return (request->set & BIT64(kernel) ? PFM_PLM0 : 0) |
               (request->set & BIT64(user) ? PFM_PLM3 : 0) |
               (request->set & BIT64(hypervisor) ? PFM_PLMH : 0);
    request->values[kernel] = request->values[user] = request->values[hypervisor] = 1;
    request->set |= (plm & PFM_PLM0 ? BIT64(kernel) : 0) | (plm & PFM_PLM3 ? BIT64(user) : 0) |
                    (plm & PFM_PLMH ? BIT64(hypervisor) : 0);
    return plm;
}

/* The control register. A level's bits flip, because Arm's exclude a level. */
static uint64_t select_at(const struct request *request, uint64_t config, unsigned levels)
{
    const struct pfm4_modifier *modifiers = modifier_at(request->table, 0);

    return (config | request->table->select_base) ^
           (levels & PFM_PLM0 ? modifiers[PLACE_KERNEL].bits : 0) ^
           (levels & PFM_PLM3 ? modifiers[PLACE_USER].bits : 0) ^
           (levels & PFM_PLMH ? modifiers[PLACE_HYPERVISOR].bits : 0) ^
           (request->set & PLACE(GUEST_ONLY) ? modifiers[PLACE_GUEST_ONLY].bits : 0);
}

static int list_codes(const struct request *request, const struct value *value, unsigned levels,
                      uint64_t codes[MAX_CODES])
{
    int count = 1;

    codes[0] = select_at(request, value->config, levels);
    if (request->table->traits & TABLE_TWO_REGISTERS) {
        codes[count++] = codes[0] >> 32;
        codes[0] = (uint32_t)codes[0];
    } else if (request->table->traits & TABLE_UNIT) {
        for (unsigned shift = 0; shift < 64; shift += 32)
            if ((uint32_t)(value->claimed >> shift))
                codes[count++] = (uint32_t)(value->config1 >> shift);
    } else if (value->claimed) {
        codes[count++] = value->config1;
    }
    return count;
}

/* False for want of memory. */
static bool spell(struct request *request, const struct value *value, char **fstr)
{
    pfm4_take_presets(request, value->config);

    char *text = pfm4_spell(request);

    if (text)
        *fstr = text;
    return text;
}

static pfm_err_t give_codes(struct request *request, const struct value *value, unsigned plm,
                            pfm_pmu_encode_arg_t *arg)
{
    /* Before family 10h, AMD reserves the bit that would count in the host only. */
    if (!(request->allowed & PLACE(HYPERVISOR)))
        plm &= ~PFM_PLMH;

    unsigned levels = take_levels(request, plm, PLACE_KERNEL, PLACE_USER, PLACE_HYPERVISOR);
    uint64_t codes[MAX_CODES], *room = arg->codes;
    int count = list_codes(request, value, levels, codes);

    if (room && arg->count < count)
        return PFM_ERR_TOOSMALL;
    if (!room && !(room = malloc((size_t)count * sizeof *room)))
        return PFM_ERR_NOMEM;
    if (arg->fstr && !spell(request, value, arg->fstr)) {
        free(arg->codes ? NULL : room);
        return PFM_ERR_NOMEM;
    }
    for (int i = 0; i < MAX_CODES && i < count; i++)
        room[i] = codes[i];
    arg->codes = room;
    arg->count = count;
    arg->idx = index_of(request->pmu, request->row);
    return PFM_SUCCESS;
}

static pfm_err_t check_perf_modifiers(const struct request *request,
                                      const struct perf_event_attr *attr)
{
    uint64_t given = request->given, set = request->set;
    uint64_t sampling = PLACE(PERF_PERIOD) | PLACE(PERF_FREQ);

    if (request->choice.traits & NAME_NO_MODIFIERS && set & PERF_PLACES & ~PLACE(PERF_PINNED))
        return PFM_ERR_ATTR_VAL;
    if (given & sampling & ~set || (given & sampling) == sampling ||
        (given & PLACE(PERF_FREQ) && attr->sample_period) ||
        (given & PLACE(PERF_PERIOD) && attr->freq))
        return PFM_ERR_ATTR_VAL;
    if (value_at(request, PLACE_PERF_PRECISE) > MAX_PRECISE ||
        value_at(request, PLACE_PERF_CPU) >= INT_MAX)
        return PFM_ERR_ATTR_VAL;
    return set & PLACE(GUEST_ONLY) && given & ~set & PLACE(PERF_MG) ? PFM_ERR_ATTR_SET
                                                                    : PFM_SUCCESS;
}

/* By default the host alone. If one of the two is named, the other is its opposite. */
static void take_host_and_guest(struct request *request)
{
    bool guest = request->set & (PLACE(PERF_MG) | PLACE(GUEST_ONLY));
    bool host = request->given & PLACE(PERF_MH) ? request->set & PLACE(PERF_MH) : !guest;

    set_value(request, PLACE_PERF_MG, request->given & PLACE(PERF_MG) ? guest : guest || !host);
    set_value(request, PLACE_PERF_MH, host);
}

/* Both modifiers stand for precise_ip. */
static void take_precise(struct request *request)
{
    uint64_t level = value_at(request, PLACE_PERF_PRECISE);

    level = level ? level : value_at(request, PLACE_PERF_HW_SMPL);
    set_value(request, PLACE_PERF_PRECISE, level);
    set_value(request, PLACE_PERF_HW_SMPL, level);
}

static uint64_t perf_config(const struct request *request, uint64_t config, unsigned levels)
{
    if (!(request->table->traits & TABLE_TWO_REGISTERS))
        return config;

    uint64_t select = (select_at(request, config, levels) & ~ESCR_CODE_BITS) |
                      (uint64_t)request->choice.term->linux_event << ESCR_CODE_SHIFT;

    return select << 32 | select >> 32;
}

static void fill_attr(const struct request *request, const struct value *value, unsigned levels,
                      struct perf_event_attr *attr)
{
    const struct pfm4_table *table = request->table;
    uint64_t given = request->given, set = request->set;
    /* Linux refuses to exclude anything from a PMU that cannot. */
    unsigned excluded = table->levels & ~levels;
    bool confines = table->levels;

    if (table->traits & TABLE_TRACEPOINTS && pfm4_state.lacks_hypervisor)
        excluded &= ~PFM_PLMH;
    attr->type = value->type;
    attr->config = perf_config(request, value->config, levels);
    if (value->claimed || table->traits & TABLE_RAW)
        attr->config1 = value->config1;
    if (table->traits & TABLE_RAW)
        attr->config2 = 0;
    attr->exclude_user = (excluded & PFM_PLM3) != 0;
    attr->exclude_kernel = (excluded & PFM_PLM0) != 0;
    attr->exclude_hv = (excluded & PFM_PLMH) != 0;
    attr->exclude_guest = confines && !(set & PLACE(PERF_MG));
    attr->exclude_host = confines && !(set & PLACE(PERF_MH));
    attr->pinned = (set & PLACE(PERF_PINNED)) != 0;
    if (!(given & EXTENDED_PLACES))
        return;
    if (given & PLACE(PERF_EXCL))
        attr->exclusive = (set & PLACE(PERF_EXCL)) != 0;
    if (given & PRECISE_PLACES)
        attr->precise_ip = value_at(request, PLACE_PERF_PRECISE);
    if (given & (PLACE(PERF_PERIOD) | PLACE(PERF_FREQ))) {
        attr->sample_period =
            value_at(request, PLACE_PERF_PERIOD) | value_at(request, PLACE_PERF_FREQ);
        attr->freq = (given & PLACE(PERF_FREQ)) != 0;
    }
}

static pfm_err_t give_attr(struct request *request, struct value *value, unsigned plm,
                           pfm_perf_encode_arg_t *arg)
{
    /* The fields that are written end with config2. A caller's struct may end before. */
    struct perf_event_attr whole, *attr = arg->attr;
    size_t size = attr->size ? attr->size : PERF_ATTR_SIZE_VER0;
    size_t needed = request->table->traits & TABLE_RAW ? PERF_ATTR_SIZE_VER1 : PERF_ATTR_SIZE_VER0;
    pfm_err_t status;

    if (size < needed)
        attr = memcpy(memset(&whole, 0, sizeof whole), attr, size);
    if (request->given && (status = check_perf_modifiers(request, attr)))
        return status;
    if (request->table->traits & TABLE_TYPED_BY_SYSFS &&
        !pfm4_find_type(request->pmu, &value->type))
        return PFM_ERR_NOTSUPP;

    unsigned levels = take_levels(request, plm, PLACE_PERF_K, PLACE_PERF_U, PLACE_PERF_H);

    take_host_and_guest(request);
    if (request->given & PRECISE_PLACES)
        take_precise(request);
    if (arg->fstr && !spell(request, value, arg->fstr))
        return PFM_ERR_NOMEM;
    fill_attr(request, value, levels, attr);
    if (size < needed)
        memcpy(arg->attr, attr, size);
    arg->idx = index_of(request->pmu, request->row);
    arg->cpu = request->given & PLACE(PERF_CPU) ? (int)value_at(request, PLACE_PERF_CPU) : -1;
    return PFM_SUCCESS;
}

static bool is_sound(const void *arg, pfm_os_t os)
{
    const pfm_pmu_encode_arg_t *raw = arg;
    const pfm_perf_encode_arg_t *perf = arg;

    return os == PFM_OS_NONE ? is_sized(raw, raw->size, sizeof *raw)
                             : is_sized(perf, perf->size, sizeof *perf) && perf->attr;
}

RARE static void log_result(const char *text, pfm_err_t status, const struct value *value)
{
    char shown[256];
    struct text safe = { shown, sizeof shown, 0 };

    pfmx_text_typed(&safe, (struct span){ text, strlen(text) }, sizeof shown - 1);
    pfmx_text_finish(&safe);
    if (status)
        fprintf(pfm4_state.log, "libpfm (pfmx): %s: %s\n", shown, pfm_strerror(status));
    else
        fprintf(pfm4_state.log, "libpfm (pfmx): %s: config %#" PRIx64 ", config1 %#" PRIx64 "\n",
                shown, value->config, value->config1);
}

pfm_err_t pfm_get_os_event_encoding(const char *text, int plm, pfm_os_t os, void *arg)
{
    struct request request;
    struct value value;

    if (!pfm4_state.ready)
        return PFM_ERR_NOINIT;
    if (!text || !arg || plm & ~EVERY_PLM)
        return PFM_ERR_INVAL;
    if ((unsigned)os >= PFM_OS_MAX)
        return PFM_ERR_NOTSUPP;
    if (!is_sound(arg, os))
        return PFM_ERR_INVAL;

    pfm_err_t status = pfm4_parse(&request, text, os);

    if (!status && !(status = pfm4_evaluate(&request, &value)))
        status = os == PFM_OS_NONE ? give_codes(&request, &value, (unsigned)plm, arg)
                                   : give_attr(&request, &value, (unsigned)plm, arg);
    if (pfm4_state.log)
        log_result(text, status, &value);
    return status;
}

pfm_err_t pfm_get_event_encoding(const char *text, int plm, char **fstr, int *idx, uint64_t **codes,
                                 int *count)
{
    if (!text || !codes || !count || !*codes != !*count)
        return PFM_ERR_INVAL;

    pfm_pmu_encode_arg_t arg = { .codes = *codes, .fstr = fstr, .count = *count };
    pfm_err_t status = pfm_get_os_event_encoding(text, plm, PFM_OS_NONE, &arg);

    if (status)
        return status;
    *codes = arg.codes;
    *count = arg.count;
    if (idx)
        *idx = arg.idx;
    return PFM_SUCCESS;
}

pfm_err_t pfm_get_perf_event_encoding(const char *text, int plm, struct perf_event_attr *attr,
                                      char **fstr, int *idx)
{
    pfm_perf_encode_arg_t arg = { .attr = attr, .fstr = fstr };
    pfm_err_t status = pfm_get_os_event_encoding(text, plm, PFM_OS_PERF_EVENT_EXT, &arg);

    if (!status && idx)
        *idx = arg.idx;
    return status;
}
