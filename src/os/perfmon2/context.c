/* From event names to a loaded context. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include <perfmon/perfmon_dfl_smpl.h>
#include <perfmon/perfmon_pebs_smpl.h>
#include <perfmon/pfmx_host.h>

#include "base/table.h"
#include "os/perfmon2/assign.h"
#include "os/perfmon2/explain.h"
#include "os/perfmon2/formats.h"
#include "os/perfmon2/record.h"
#include "os/perfmon2/system.h"

#define SKID_ADVICE                                                                                \
    "Sampled addresses come a few instructions late. For less skid use PEBS with an event that "   \
    "supports it, such as instructions retired."

enum {
    PEBS_CORE_OVERHEAD = 400,                   /* the header, and the alignment of the entries */
    PMDS_PER_PAGE = 4096 / sizeof(pfarg_pmd_t), /* the kernel's limit for one call */
    LINUX_SOFTWARE_TYPE = 1,
};

static bool is_pebs(enum pfmx_perfmon2_format format)
{
    return format == PFMX_PERFMON2_PEBS_CORE || format == PFMX_PERFMON2_PEBS;
}

static int check_request(const struct pfmx_perfmon2_request *request,
                         struct pfmx_perfmon2_reason *reason)
{
    enum pfmx_perfmon2_format format = request->format;
    bool buffered = format != PFMX_PERFMON2_NO_BUFFER;

    if (USES_RESERVED(*request))
        return REFUSE(EINVAL, reason, "The request's reserved words are not zero.");
    if (request->target < 0 || request->flags & PFM_FL_SMPL_FMT)
        return REFUSE(EINVAL, reason, "The target is negative, or the flags have PFM_FL_SMPL_FMT.");
    if (buffered && format != PFMX_PERFMON2_DEFAULT && !is_pebs(format))
        return REFUSE(EINVAL, reason, "That sampling format cannot be requested.");
    if (buffered != (request->buf_size != 0) || (buffered && !request->period))
        return REFUSE(EINVAL, reason, "A sampling format goes with a buffer size and a period.");
    if (is_pebs(format) && request->period > INT32_MAX)
        return REFUSE(EINVAL, reason, "A PEBS period must fit the counter's 31 bits.");
    return 0;
}

static int describe_job(const struct pfmx_perfmon2_request *request, struct encoding_job *job,
                        struct pfmx_perfmon2_reason *reason)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_pmu_info info;

    *job = (struct encoding_job){ .pmu = request->pmu, .events = request->events };
    if (request->options)
        job->options = *request->options;
    if (!job->pmu) {
        const struct pfmx_target asked = job->options.target;

        if (pfmx_host_detect(NULL, matches) != 1)
            return REFUSE(ENODEV, reason, "This processor's PMU is not known; name one.");
        job->pmu = matches[0].pmu;
        job->options.target = matches[0].target;
        job->options.target.reserved |= asked.reserved;
        job->options.target.unavailable[0] |= asked.unavailable[0];
        job->options.target.unavailable[1] |= asked.unavailable[1];
    }
    if (request->flags & PFM_FL_SYSTEM_WIDE && pfmx_pmu_info(job->pmu, NULL, &info) == PFMX_OK)
        job->options.use |= info.units & PFMX_USE_SYSTEM_WIDE;
    return 0;
}

static bool only_first_is_precise(const struct pfmx_pmu *pmu, const struct pfmx_config *config)
{
    for (unsigned i = 0; i < config->pmc_count; i++) {
        if (config->pmcs[i].number == pmu->role_pmc[ROLE_PEBS_ENABLE])
            return (uint32_t)config->pmcs[i].value == UINT32_C(1) << config->events[0].counter;
    }
    return false;
}

/* NULL if the event is what its counter will read. */
static const char *why_uncountable(const struct pfmx_encoding *encoding)
{
    const struct pfmx_perf *perf = &encoding->perf;

    if (encoding->counter != PFMX_NONE)
        return perf->sample_period ? "has a period of its own: give the request one instead"
               : perf->scale > 1   ? "needs its count scaled, which only perf_event's backend does"
                                   : NULL;
    if (!perf->valid)
        return "is a time that the perf tool measures by itself";
    if (perf->type == LINUX_SOFTWARE_TYPE)
        return "is a software event, which only perf_event has";
    if (perf->precise_ip)
        return "is precise, which on AMD means that perf_event hands it to IBS: use the IBS op "
               "unit";
    return "is a top-down field, whose register no perfmon2 kernel reads";
}

/* The unit that has the event which the core lacks, or NULL. */
static const struct pfmx_pmu *unit_at_fault(const struct encoding_job *job,
                                            const struct pfmx_error *error)
{
    const char *next = job->events;
    const struct pfmx_pmu *unit;
    char text[PFMX_MAX_TEXT + 1];
    struct pfmx_event event;

    if (error->status != PFMX_E_EVENT && error->status != PFMX_E_PMU)
        return NULL;
    while (next + pfmx_event_length(next) < job->events + error->offset)
        next += pfmx_event_length(next) + 1;
    snprintf(text, sizeof text, "%.*s", (int)pfmx_event_length(next), next);
    for (size_t i = 0; (unit = pfmx_unit_at(job->pmu, i)); i++)
        if (pfmx_event_parse(unit, text, &event, NULL) == PFMX_OK)
            break;
    return unit;
}

static int refuse_unit(const struct pfmx_pmu *unit, struct pfmx_perfmon2_reason *reason)
{
    return REFUSE(
        EINVAL, reason,
        "No perfmon2 kernel has the registers of the unit %s. Use the perf_event backend.",
        pfmx_names + unit->name);
}

/* Faults in the events themselves are found before the kernel is involved. */
static int encode(const struct pfmx_perfmon2_request *request, const struct encoding_job *job,
                  struct pfmx_config *config, struct pfmx_perfmon2_reason *reason)
{
    bool pebs = is_pebs(request->format);
    struct pfmx_error error;

    if (job->options.rules != PFMX_RULES_HARDWARE)
        return REFUSE(EINVAL, reason,
                      "perfmon2 needs register values, and Linux's rules give none.");
    if (job->pmu->unit)
        return refuse_unit(job->pmu, reason);
    if (!job->pmu->classic.type)
        return REFUSE(EINVAL, reason,
                      "No perfmon2 kernel has the registers of %s. Use the perf_event backend.",
                      pfmx_names + job->pmu->name);
    if (pfmx_encode(job->pmu, job->events, &job->options, config, &error) != PFMX_OK) {
        const struct pfmx_pmu *unit = unit_at_fault(job, &error);

        return unit ? refuse_unit(unit, reason)
                    : REFUSE(EINVAL, reason, "%s%s", error.message,
                             pebs && error.status == PFMX_E_MODIFIER ? "\n" SKID_ADVICE : "");
    }
    for (unsigned i = 0; i < config->event_count; i++)
        if (why_uncountable(&config->events[i]))
            return REFUSE(EINVAL, reason, "Event %u %s.", i, why_uncountable(&config->events[i]));
    if (request->period && config->event_count == 0)
        return REFUSE(EINVAL, reason, "A period needs an event.");
    if (config->needs_pebs_buffer && job->pmu->role_pmc[ROLE_PEBS_ENABLE] == NO_PMC)
        return REFUSE(EINVAL, reason,
                      "No perfmon2 kernel has architectural PEBS. Use the perf_event backend.");
    if (pebs && !only_first_is_precise(job->pmu, config))
        return REFUSE(EINVAL, reason,
                      "PEBS needs the modifier p on the first event and no other. %s", SKID_ADVICE);
    if (!pebs && config->needs_pebs_buffer)
        return REFUSE(EINVAL, reason, "A precise event needs a PEBS sampling format.");
    return 0;
}

static const char *format_name(enum pfmx_perfmon2_format format)
{
    static const char *const names[] = {
        [PFMX_PERFMON2_DEFAULT] = PFM_DFL_SMPL_NAME,
        [PFMX_PERFMON2_PEBS_CORE] = PFM_PEBS_CORE_SMPL_NAME,
        [PFMX_PERFMON2_PEBS] = PFM_PEBS_SMPL_NAME,
    };

    return names[format];
}

static enum pfmx_perfmon2_format choose_format(enum pfmx_perfmon2_format asked)
{
    enum pfmx_perfmon2_format other =
        asked == PFMX_PERFMON2_PEBS ? PFMX_PERFMON2_PEBS_CORE : PFMX_PERFMON2_PEBS;

    if (is_pebs(asked) && !pfmx_pm2_format_is_loaded(format_name(asked)) &&
        pfmx_pm2_format_is_loaded(format_name(other)))
        return other;
    return asked;
}

/* The processor goes on writing while the interrupt is under way, so leave a tenth free. */
static uint64_t pebs_threshold(size_t buf_size)
{
    size_t room = buf_size > PEBS_CORE_OVERHEAD ? buf_size - PEBS_CORE_OVERHEAD : 0;
    size_t entries = room / sizeof(pfm_pebs_core_smpl_entry_t);

    return entries - entries / 10;
}

static int create(const struct pfmx_perfmon2_request *request, enum pfmx_perfmon2_format format)
{
    pfm_dfl_smpl_arg_t plain = { .buf_size = request->buf_size };
    pfm_pebs_core_smpl_arg_t core = { .cnt_reset = -request->period,
                                      .buf_size = request->buf_size,
                                      .intr_thres = pebs_threshold(request->buf_size) };
    pfm_pebs_smpl_arg_t unified = { .buf_size = request->buf_size };
    pfarg_ctx_t context = { .ctx_flags = request->flags };
    char *name = (char *)format_name(format);

    switch (format) {
    case PFMX_PERFMON2_DEFAULT:
        return pfm_create_context(&context, name, &plain, sizeof plain);
    case PFMX_PERFMON2_PEBS_CORE:
        return pfm_create_context(&context, name, &core, sizeof core);
    case PFMX_PERFMON2_PEBS:
        /* Which counter the event gets is not known until the context exists. */
        for (size_t i = 0; i < PFM_PEBS_NUM_CNT_RESET; i++)
            unified.cnt_reset[i] = -request->period;
        return pfm_create_context(&context, name, &unified, sizeof unified);
    default:
        return pfm_create_context(&context, NULL, NULL, 0);
    }
}

static int write_pmc(int fd, int number, uint64_t value, uint32_t flags,
                     struct pfmx_perfmon2_reason *reason)
{
    pfarg_pmc_t pmc = { .reg_num = (uint16_t)number, .reg_flags = flags, .reg_value = value };

    if (pfm_write_pmcs(fd, &pmc, 1) == 0)
        return 0;
    pfmx_perfmon2_explain_pmcs(fd, &pmc, 1, errno, reason);
    return -1;
}

static int write_cover(int fd, const struct pfmx_cover *cover, int first_pmc,
                       struct pfmx_perfmon2_reason *reason)
{
    for (unsigned i = 0; i < cover->register_count; i++) {
        const struct pfmx_register *reg = &cover->registers[i];

        if (write_pmc(fd, first_pmc + (int)reg->number, reg->value, 0, reason))
            return -1;
    }
    return 0;
}

static int write_pmcs(int fd, const struct assignment *assignment, bool pebs,
                      struct pfmx_perfmon2_reason *reason)
{
    const struct pfmx_config *config = &assignment->config;

    for (unsigned i = 0; i < config->pmc_count; i++) {
        /* With PEBS the buffer interrupts, and the counter must not. Its select has its number. */
        bool sampled = pebs && config->pmcs[i].number == config->events[0].counter;

        if (write_pmc(fd, assignment->pmcs[i], config->pmcs[i].value,
                      sampled ? PFM_REGFL_NO_EMUL64 : 0, reason))
            return -1;
    }
    for (unsigned i = 0; i < config->enable_count; i++) {
        if (assignment->enables[i] >= 0 &&
            write_pmc(fd, assignment->enables[i], config->enables[i].value, 0, reason))
            return -1;
    }
    if (write_cover(fd, &config->code, FIRST_IBR_PMC, reason))
        return -1;
    return write_cover(fd, &config->data, FIRST_DBR_PMC, reason);
}

/* Every PMD is written, since only then can it be read. */
static int write_pmds(const struct pfmx_perfmon2_request *request,
                      const struct assignment *assignment, struct pfmx_perfmon2_context *context)
{
    unsigned count = assignment->config.pmd_count;

    for (unsigned i = 0; i < count; i++) {
        pfarg_pmd_t pmd = { .reg_num = (uint16_t)assignment->pmds[i] };

        if (i == 0 && request->period) {
            pmd.reg_flags = PFM_REGFL_OVFL_NOTIFY;
            pmd.reg_value = pmd.reg_long_reset = pmd.reg_short_reset = -request->period;
        }
        if (i == 0 && request->format == PFMX_PERFMON2_DEFAULT) {
            for (unsigned other = 1; other < count; other++)
                set_bit(pmd.reg_smpl_pmds, (unsigned)assignment->pmds[other]);
            context->buffer.value_counts[pmd.reg_num] = (uint16_t)(count - 1);
        }
        if (pfm_write_pmds(context->fd, &pmd, 1))
            return -1;
        if (i < context->event_count)
            context->pmds[i] = pmd.reg_num;
    }
    return 0;
}

static int load(const struct pfmx_perfmon2_request *request, int fd)
{
    bool on_caller = request->target == 0 && !(request->flags & PFM_FL_SYSTEM_WIDE);
    pfarg_load_t arg = { .load_pid =
                             (uint32_t)(on_caller ? pfmx_pm2_thread_id() : request->target) };

    return pfm_load_context(fd, &arg);
}

static int program(const struct pfmx_perfmon2_request *request, enum pfmx_perfmon2_format format,
                   const struct assignment *assignment, struct pfmx_perfmon2_context *context,
                   struct pfmx_perfmon2_reason *reason)
{
    const struct pfmx_config *config = &assignment->config;

    /* The caller has room only for the counts of its own events. */
    context->event_count = 0;
    for (unsigned i = 0; i < config->event_count; i++)
        context->event_count += !config->events[i].added;
    if (format != PFMX_PERFMON2_NO_BUFFER &&
        pfmx_perfmon2_map(context->fd, format, request->buf_size, &context->buffer))
        return REFUSE(errno, reason, "The sample buffer cannot be mapped: %s.", strerror(errno));
    if (write_pmcs(context->fd, assignment, is_pebs(format), reason))
        return -1;
    if (write_pmds(request, assignment, context))
        return REFUSE(errno, reason, "The kernel refuses a PMD%s: %s.",
                      request->period ? ", or cannot sample" : "", strerror(errno));
    if (load(request, context->fd) == 0)
        return 0;
    pfmx_perfmon2_explain(context->fd, errno, reason);
    return -1;
}

int pfmx_perfmon2_open(const struct pfmx_perfmon2_request *request,
                       struct pfmx_perfmon2_context *context, struct pfmx_perfmon2_reason *reason)
{
    struct pfmx_perfmon2_context opened = { 0 };
    struct pfmx_perfmon2_info info;
    enum pfmx_perfmon2_format format;
    struct assignment assignment;
    struct encoding_job job;

    if (pfmx_perfmon2_probe(&info))
        return REFUSE(errno, reason, "%s", info.reason.text);
    if (!request || !request->events || !context)
        return REFUSE(EFAULT, reason, "The request, its events or the context is NULL.");
    if (check_request(request, reason) || describe_job(request, &job, reason) ||
        encode(request, &job, &assignment.config, reason))
        return -1;
    format = choose_format(request->format);
    opened.fd = create(request, format);
    if (opened.fd < 0) {
        pfmx_perfmon2_explain_create(format_name(format), errno, reason);
        return -1;
    }
    if (pfmx_pm2_assign(opened.fd, &info, &job, &assignment, reason) ||
        program(request, format, &assignment, &opened, reason)) {
        pfmx_perfmon2_close(&opened);
        return -1;
    }
    *context = opened;
    return 0;
}

int pfmx_perfmon2_read_counts(const struct pfmx_perfmon2_context *context, uint64_t *counts,
                              size_t capacity)
{
    pfarg_pmd_t pmds[PFMX_MAX_EVENTS] = { 0 };

    if (!context || !counts)
        return fail(EFAULT);
    if (USES_RESERVED(*context))
        return fail(EINVAL);
    if (context->event_count > capacity || context->event_count > PFMX_MAX_EVENTS)
        return fail(ERANGE);
    for (size_t i = 0; i < context->event_count; i++)
        pmds[i].reg_num = context->pmds[i];
    for (size_t done = 0; done < context->event_count; done += PMDS_PER_PAGE) {
        size_t left = context->event_count - done;

        if (pfm_read_pmds(context->fd, &pmds[done],
                          left < PMDS_PER_PAGE ? (int)left : PMDS_PER_PAGE))
            return -1;
    }
    for (size_t i = 0; i < context->event_count; i++)
        counts[i] = pmds[i].reg_value;
    return 0;
}

void pfmx_perfmon2_close(struct pfmx_perfmon2_context *context)
{
    int error = errno;

    if (!context)
        return;
    if (context->buffer.base)
        munmap(context->buffer.base, context->buffer.size);
    /* A zeroed context that was never opened must not cost the program its standard input. */
    if (context->fd > 0 || pfmx_pm2_record(context->fd))
        pfmx_close_quietly(context->fd);
    *context = (struct pfmx_perfmon2_context){ .fd = -1 };
    errno = error;
}
