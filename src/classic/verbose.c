/* LIBPFM_VERBOSE. The lines' texts are templates in the tables. */
#define _POSIX_C_SOURCE 200809L

#include "classic/classic.h"
#include "family/itanium.h"

#include <stdlib.h>
#include <string.h>

#define FORCED_ARCHITECTURAL_VERSION 3
#define CODE_SIZE                    sizeof "rffffffffffffffff (added)"

struct line {
    const struct pfmx_register *reg;
    const char *event;
    bool any_thread;
};

/* Print {shift,width,style}, where the style is d, x, xDIGITS or |word|word... */
static void print_field(FILE *log, const char *spec, uint64_t reg)
{
    char *rest;
    unsigned long shift = strtoul(spec, &rest, 10), width = strtoul(rest + 1, &rest, 10);
    uint64_t value = reg >> shift & UINT64_MAX >> (64 - width);
    const char *style = rest + 1;

    if (*style == 'd') {
        fprintf(log, "%" PRIu64, value);
    } else if (*style == 'x') {
        fprintf(log, "0x%0*" PRIx64, (int)strtoul(style + 1, NULL, 10), value);
    } else {
        for (; value > 0 && *style == '|'; value--)
            style += 1 + strcspn(style + 1, "|}");
        if (*style == '|')
            fwrite(style + 1, 1, strcspn(style + 1, "|}"), log);
    }
}

/* Text between < and > is only for PMUs that can count both threads. */
static void print_line(FILE *log, unsigned template, struct line line)
{
    if (!template)
        return;
    for (const char *c = pfmx_templates + template; *c; c++) {
        if (*c == '<' && !line.any_thread) {
            c += strcspn(c, ">");
        } else if (*c == '{') {
            if (c[1] == 'n')
                fprintf(log, "%" PRIu32, line.reg->number);
            else if (c[1] == 'r' || c[1] == 'e')
                fputs(c[1] == 'r' ? line.reg->name : line.event, log);
            else
                print_field(log, c + 1, line.reg->value);
            c += strcspn(c, "}");
        } else if (*c != '<' && *c != '>') {
            fputc(*c, log);
        }
    }
    fputc('\n', log);
}

static void print_ranges(FILE *log, const struct pfmx_ranges *ranges,
                         const struct pfmx_cover *cover)
{
    for (unsigned i = 0; cover->register_count && i < ranges->count; i++) {
        unsigned pairs = 0;

        for (unsigned pair = 0; 2 * pair < cover->register_count; pair++)
            pairs |= cover->range_of_pair[pair] == i ? BIT(pair) : 0;
        fprintf(log, "[0x%" PRIx64 "-0x%" PRIx64 "): %u register pair(s)%s%s\n",
                ranges->ranges[i].start, ranges->ranges[i].end, count_bits(pairs),
                cover->fine ? ", fine_mode" : "",
                ranges->flags & PFMX_RANGE_INVERT ? ", inversed" : "");
        fprintf(log, "start offset: -0x%" PRIx64 " end_offset: +0x%" PRIx64 "\n", cover->early[i],
                cover->late[i]);
        FOR_EACH_BIT(pair, pairs) {
            const struct pfmx_register *address = &cover->registers[2 * pair];
            uint64_t mask = address[1].value & RANGE_MASK_BITS;

            fprintf(log,
                    "brp%" PRIu32 ":  db%" PRIu32 ": 0x%016" PRIx64 " db%" PRIu32 ": plm=0x%" PRIx64
                    " mask=0x%016" PRIx64,
                    address->number / 2, address->number, address->value, address[1].number,
                    address[1].value >> RANGE_MASK_WIDTH, mask);
            if (!cover->fine)
                fprintf(log, " end=0x%016" PRIx64, address->value + (mask ^ RANGE_MASK_BITS));
            fputc('\n', log);
        }
    }
}

/* The name of the first event that a PMC serves, or NULL. An added one is spelt into `code`. */
static const char *owner_of(const struct dispatch *dispatch, const struct job *job, unsigned pmc,
                            char code[CODE_SIZE])
{
    for (unsigned i = 0; i < job->count; i++) {
        const struct placement *taken = placement_taken(job, i);
        /* An event of an Itanium set claims a select that belongs to another event. */
        bool claims = taken && taken->claim_count && !(job->events[i].flags & IS_IN_SET);

        if (control_of(job, i) == pmc || (claims && taken->claims[0].pmc == pmc))
            return name_of(&event_row(job->target.pmu, dispatch->events[i].index)->own);
    }
    for (unsigned i = job->count; i < job->total; i++) {
        if (control_of(job, i) == pmc) {
            snprintf(code, CODE_SIZE, "r%" PRIx64 " (added)",
                     job->events[i].select & job->target.pmu->config_bits);
            return code;
        }
    }
    return NULL;
}

static void print_pmds(FILE *log, const struct pfmx_pmu *pmu, uint64_t pmds,
                       const struct pfmx_config *config)
{
    FOR_EACH_BIT(number, pmds) {
        for (unsigned i = 0; i < config->pmd_count; i++)
            if (config->pmds[i].number == number)
                print_line(log, pmd_row(pmu, number)->verbose,
                           (struct line){ &config->pmds[i], "", false });
    }
}

void pfmx_classic_log_dispatch(FILE *log, const struct dispatch *dispatch, const struct job *job,
                               const struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    bool any_thread = takes_modifier(pmu, MOD_ANY_THREAD) &&
                      !(dispatch->options.target.lacks & PFMX_LACKS_ANY_THREAD);
    bool trace_is_off = job->bare_roles & BIT(ROLE_BRANCH_TRACE);

    /* The lines of one dispatch stay together, whatever other threads print. */
    flockfile(log);
    for (const struct pfmx_register *pmc = config->pmcs; pmc < config->pmcs + config->pmc_count;
         pmc++) {
        const struct register_row *row = pmc_row(pmu, pmc->number);
        char code[CODE_SIZE];
        const char *owner = owner_of(dispatch, job, pmc->number, code);
        unsigned template = owner ? row->verbose : row->verbose_alone;

        if (pmc->number == pmu->role_pmc[ROLE_CODE_CONTROL])
            print_ranges(log, &dispatch->options.code, &config->code);
        if (pmc->number == pmu->role_pmc[ROLE_DATA_CONTROL])
            print_ranges(log, &dispatch->options.data, &config->data);
        print_line(log, template, (struct line){ pmc, owner ? owner : "", any_thread });
        /* The IP-EAR may be using the buffer of a branch trace that is off. */
        if (template && !(trace_is_off && pmc->number == pmu->role_pmc[ROLE_BRANCH_TRACE]))
            print_pmds(log, pmu, row->pmc.pmds, config);
    }
    funlockfile(log);
}

/* The processor that was matched, or else the first that has the PMU. */
static struct pfmx_cpu shown_cpu(const struct selection *selection)
{
    for (size_t i = 0; !selection->cpu.vendor && i < CPU_ROW_COUNT; i++)
        if (&pfmx_pmus[pfmx_cpus[i].pmu] == selection->native)
            return (struct pfmx_cpu){ .family = pfmx_cpus[i].family[0],
                                      .model = pfmx_cpus[i].model[0],
                                      .stepping = pfmx_cpus[i].stepping[0] };
    return selection->cpu;
}

void pfmx_classic_log_selection(FILE *log, const struct selection *selection)
{
    const struct pfmx_pmu *pmu = selection->pmu;
    struct pfmx_cpu cpu = shown_cpu(selection);

    if (pmu->family == FAMILY_AMD) {
        fprintf(log, "AMD family=%u model=0x%x stepping=0x%x rev=%s, %s\n", cpu.family, cpu.model,
                cpu.stepping, pmu->classic.revision ? pfmx_names + pmu->classic.revision : "?",
                pfmx_names + pmu->classic.name);
    } else if (pmu->rules & RULE_ABSENT_EVENTS_VANISH) {
        unsigned general = count_bits(selection->counters & pmu->general_max);
        unsigned fixed = selection->counter_count - general;

        fprintf(log, "Intel architected PMU: version=%u num_gen=%u num_fixed=%u pmc=%u pmd=%u\n",
                cpu.has_leaves ? cpu.perfmon[0] & 0xff : FORCED_ARCHITECTURAL_VERSION, general,
                fixed, general + (fixed > 0), general + fixed);
    }
}
