#define _POSIX_C_SOURCE 200809L

#include "classic/caller.h"

#include "classic/classic.h"
#include "host/host.h"

#include <unistd.h>

static struct {
    FILE *stream, *file;
    int saved;
} capture;

void start_capture(FILE *stream)
{
    fflush(stream);
    capture.stream = stream;
    capture.file = tmpfile();
    assert_non_null(capture.file);
    capture.saved = dup(fileno(stream));
    assert_true(dup2(fileno(capture.file), fileno(stream)) >= 0);
}

const char *end_capture(void)
{
    static char text[1 << 16];

    fflush(capture.stream);
    assert_true(dup2(capture.saved, fileno(capture.stream)) >= 0);
    close(capture.saved);
    rewind(capture.file);
    text[fread(text, 1, sizeof text - 1, capture.file)] = '\0';
    fclose(capture.file);
    return text;
}

const char *status_name(int status)
{
    static const char *const names[] = {
        "SUCCESS",    "NOTSUPP",   "INVAL",    "NOINIT",   "NOTFOUND",   "NOASSIGN",
        "FULL",       "EVTMANY",   "MAGIC",    "FEATCOMB", "EVTSET",     "EVTINCOMP",
        "TOOMANY",    "IRRTOOBIG", "IRREMPTY", "IRRINVAL", "IRRTOOMANY", "DRRINVAL",
        "DRRTOOMANY", "BADHOST",   "IRRALIGN", "IRRFLAGS", "UMASK",      "NOMEM",
    };

    return status <= 0 && status >= PFMLIB_ERR_NOMEM ? names[-status] : "no status";
}

void expect_text(const char *what, const char *got, const char *want)
{
    if (strcmp(got, want) != 0)
        fail_msg("%s:\n got %s\nwant %s", what, got, want);
}

static pfmlib_regmask_t set_of(const char *list)
{
    pfmlib_regmask_t set = { 0 };
    unsigned first, last;

    while (list && pfmx_next_range(&list, &first, &last))
        for (unsigned number = first; number <= last; number++)
            pfm_regmask_set(&set, number);
    return set;
}

void expect_set(const char *what, const pfmlib_regmask_t *got, const char *want)
{
    pfmlib_regmask_t wanted = set_of(want);

    for (unsigned number = 0; number < PFMLIB_REG_MAX; number++)
        if (pfm_regmask_isset(got, number) != pfm_regmask_isset(&wanted, number))
            fail_msg("%s: differs from %s at %u", what, want, number);
}

static void expect_bank(const char *what, pfm_err_t (*get_set)(pfmlib_regmask_t *),
                        pfm_err_t (*get_count)(unsigned *), const char *want)
{
    pfmlib_regmask_t set;
    unsigned count = 0, weight = 0;

    mark_untouched(&set, sizeof set);
    assert_int_equal(get_set(&set), PFMLIB_SUCCESS);
    expect_set(what, &set, want);
    pfm_regmask_weight(&set, &weight);
    if (get_count(&count) || count != weight)
        fail_msg("%s: a count of %u for %s", what, count, want);
}

void expect_registers(const char *what, const char *counters, const char *pmcs, const char *pmds)
{
    expect_bank(what, pfm_get_impl_counters, pfm_get_num_counters, counters);
    expect_bank(what, pfm_get_impl_pmcs, pfm_get_num_pmcs, pmcs);
    expect_bank(what, pfm_get_impl_pmds, pfm_get_num_pmds, pmds);
}

const char *full_name(pfmlib_event_t event)
{
    static char name[PFMX_MAX_TEXT];
    int status = pfm_get_full_event_name(&event, name, sizeof name);

    return status ? status_name(status) : name;
}

const char *name_from(pfm_err_t (*getter)(pfmlib_event_t *))
{
    pfmlib_event_t event;

    mark_untouched(&event, sizeof event);

    int status = getter(&event);

    if (status)
        return status_name(status);
    assert_int_equal(event.plm | event.flags | event.unit_masks[event.num_masks], 0);
    return full_name(event);
}

void restart_library(void)
{
    unsetenv("LIBPFM_FORCE_PMU");
    unsetenv("LIBPFM_VERBOSE");
    unsetenv("LIBPFM_DEBUG");
    unsetenv("LIBPFM_DEBUG_STDOUT");
    pfmx_classic_selection = NULL;
    pfmx_classic_log = NULL;
}

void use_pmu(const char *forced)
{
    restart_library();
    setenv("LIBPFM_FORCE_PMU", forced, 1);
    expect_text(forced, status_name(pfm_initialize()), "SUCCESS");
}

void use_cpu(struct pfmx_cpu cpu)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    restart_library();
    assert_int_equal(pfmx_detect(&cpu, matches), 1);
    assert_int_equal(pfmx_classic_select(matches), PFMLIB_SUCCESS);
}

bool is_in_classic_api(const struct pfmx_pmu *pmu)
{
    static const char *const others[] = { "apple", "power", "riscv", "s390" };
    struct pfmx_pmu_info info;

    assert_int_equal(pfmx_pmu_info(pmu, NULL, &info), PFMX_OK);
    FOR_EACH_ROW(family, others)
        if (strcmp(info.family, *family) == 0)
            return false;
    return true;
}

pfmlib_event_t event_named(const char *text)
{
    pfmlib_event_t event;

    expect_text(text, status_name(pfm_find_full_event(text, &event)), "SUCCESS");
    return event;
}

unsigned descriptor_named(const char *name)
{
    unsigned descriptor = 0;

    expect_text(name, status_name(pfm_find_event_byname(name, &descriptor)), "SUCCESS");
    return descriptor;
}

pfmlib_input_param_t *input_of(const struct dispatch_row *row)
{
    static pfmlib_input_param_t input;

    if (row->pmu)
        use_pmu(row->pmu);
    memset(&input, 0, sizeof input);
    input.pfp_dfl_plm = row->plm ? row->plm : PFM_PLM3;
    input.pfp_flags = row->flags;
    input.pfp_unavail_pmcs = set_of(row->unavailable);
    for (const char *next = row->events; *next; next += strspn(next, " ")) {
        pfmlib_event_t *event = &input.pfp_events[input.pfp_event_count++];
        int length = (int)strcspn(next, " @");
        char name[256];

        snprintf(name, sizeof name, "%.*s", length, next);
        *event = event_named(name);
        if (next[length] == '@')
            event->plm = (unsigned)strtoul(next + length + 1, NULL, 10);
        next += strcspn(next, " ");
    }
    return &input;
}

static void write_output(const pfmlib_output_param_t *output, char *text)
{
    struct pfmx_config config = { .pmc_count = output->pfp_pmc_count,
                                  .pmd_count = output->pfp_pmd_count };

    for (unsigned i = 0; i < config.pmc_count; i++) {
        config.pmcs[i].number = output->pfp_pmcs[i].reg_num;
        config.pmcs[i].value = output->pfp_pmcs[i].reg_value;
    }
    for (unsigned i = 0; i < config.pmd_count; i++) {
        config.pmds[i].number = output->pfp_pmds[i].reg_num;
        assert_int_equal(output->pfp_pmds[i].reg_value, 0);
    }
    write_program(&config, text);
}

static void write_addresses(const pfmlib_output_param_t *output, char *text)
{
    for (const pfmlib_reg_t *pmc = output->pfp_pmcs; pmc < output->pfp_pmcs + output->pfp_pmc_count;
         pmc++)
        text += sprintf(text, "%llx/%lx ", pmc->reg_addr, pmc->reg_alt_addr);
    text += sprintf(text, "|");
    for (const pfmlib_reg_t *pmd = output->pfp_pmds; pmd < output->pfp_pmds + output->pfp_pmd_count;
         pmd++)
        text += sprintf(text, " %llx/%lx", pmd->reg_addr, pmd->reg_alt_addr);
}

static bool is_zero_past_counts(const pfmlib_output_param_t *output)
{
    static const pfmlib_output_param_t zero;
    unsigned pmcs = output->pfp_pmc_count, pmds = output->pfp_pmd_count;

    return !memcmp(output->pfp_pmcs + pmcs, &zero,
                   (PFMLIB_MAX_PMCS - pmcs) * sizeof(pfmlib_reg_t)) &&
           !memcmp(output->pfp_pmds + pmds, &zero,
                   (PFMLIB_MAX_PMDS - pmds) * sizeof(pfmlib_reg_t)) &&
           !memcmp(output->reserved, &zero, sizeof output->reserved);
}

pfmlib_output_param_t *expect_dispatch(const struct dispatch_row *row)
{
    static pfmlib_output_param_t output;
    static unsigned char before[sizeof(pfmlib_input_param_t)];
    pfmlib_input_param_t *input = input_of(row);
    char what[1024], got[PROGRAM_SIZE];

    snprintf(what, sizeof what, "%s %s", row->pmu ? row->pmu : "", row->events);
    memcpy(before, input, sizeof before);
    mark_untouched(&output, sizeof output);
    if (row->log) {
        pfm_set_options(&(pfmlib_options_t){ .pfm_verbose = 1 });
        start_capture(stderr);
    }

    int status = pfm_dispatch_events(input, row->model_input, &output, row->model_output);

    if (row->log) {
        pfm_set_options(&(pfmlib_options_t){ 0 });
        expect_text(what, end_capture(), row->log);
    }
    if (memcmp(before, (const unsigned char *)input, sizeof before) != 0)
        fail_msg("%s: the input changed", what);
    if (status ? !is_untouched(&output, sizeof output) : !is_zero_past_counts(&output))
        fail_msg("%s: stray bytes in the output", what);
    if (status) {
        expect_text(what, status_name(status), row->want ? row->want : "SUCCESS");
        return &output;
    }
    write_output(&output, got);
    if (row->want)
        expect_text(what, got, row->want);
    write_addresses(&output, got);
    if (row->addresses)
        expect_text(what, got, row->addresses);
    return &output;
}
