/* check_events: does a set fit? It goes through the classic API, and prints as libpfm 3.10 did. */
#include "../refusal.h"
#include "../request.h"
#include "../text.h"

#include <perfmon/pfmlib.h>
#include <perfmon/pfmx_search.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char cli_program[] = "check_events";

static const struct cli_usage usage = {
    "check_events",
    "[EVENT[:MASK]...]...",
    "Check through the libpfm 3.10 API that the events can be counted together, and print the "
    "registers. With no events, check cycles and instructions. LIBPFM_FORCE_PMU names the PMU if "
    "--pmu does not, and LIBPFM_VERBOSE=1 shows each register's fields. For modifiers, use "
    "\"pfmx encode\".",
    "  check_events --pmu core INSTRUCTIONS_RETIRED X87_OPS_RETIRED:ANY\n"
    "  LIBPFM_FORCE_PMU=36 LIBPFM_VERBOSE=1 check_events\n",
};

/* Too large for some stacks. */
static pfmlib_input_param_t input;
static pfmlib_output_param_t output;

/* `what` names the unit, or one of its events. */
static int refuse_unit(const char *what, const char *unit)
{
    struct pfmx_error error;

    set_error(&error, PFMX_E_UNSUPPORTED,
              "%.160s: the classic API has only core PMUs, and %s is a unit outside the cores; use "
              "\"pfmx encode\"",
              what, unit);
    return print_refusal(&(struct refusal){ .error = &error });
}

/* The name of the unit that takes an event which the core PMU lacks, or NULL. */
static const char *unit_with(const struct pfmx_pmu *core, const char *text)
{
    const struct pfmx_pmu *other, *unit;
    struct pfmx_pmu_info info;

    if (pfmx_suggest_elsewhere(core, text, NULL, &other, 1) == 1)
        for (size_t i = 0; (unit = pfmx_unit_at(core, i)); i++)
            if (unit == other && !pfmx_pmu_info(unit, NULL, &info))
                return info.name;
    return NULL;
}

/* The classic API gives only a code. The native one says why, if it refuses the same. */
static int refuse_event(struct request *request, struct pfmx_span typed, int status)
{
    struct pfmx_request_error error = { .pmu = request->pmus->choices[0].pmu,
                                        .culprit_count = 1,
                                        .culprits = { typed } };
    const char *text = event_list_piece(request->list, typed);
    const char *unit = unit_with(error.pmu, text);
    struct pfmx_event event;

    if (unit)
        return refuse_unit(text, unit);
    if (!pfmx_event_parse(error.pmu, text, &event, &error.error))
        set_error(
            &error.error, PFMX_E_SYNTAX,
            "%.160s: %s; the classic API takes only EVENT[:MASK]..., with no default masks and "
            "none of libpfm4's names, so try \"pfmx encode\"",
            text, pfm_strerror(status));
    else if (error.error.offset || error.error.length)
        error.error.offset += typed.offset;
    request_refuse(request, &error);
    return EXIT_REFUSED;
}

static int refuse_set(struct request *request, int status)
{
    struct pfmx_request_error error = { 0 };

    if (request_parse(request) && request_encode(request)) {
        set_error(&error.error, PFMX_E_NO_ASSIGNMENT, "%s", pfm_strerror(status));
        request_refuse(request, &error);
    }
    return EXIT_REFUSED;
}

/* The classic API knows no braces, so the native one finds the events between them. */
static int find_events(struct request *request)
{
    const struct event_list *list = request->list;
    bool has_groups = list->brace_count > 0;

    if (has_groups && !request_parse(request))
        return EXIT_REFUSED;
    for (size_t i = 0, offset = 0; i < list->count; i++) {
        struct pfmx_span typed =
            has_groups ? request->parsed.members[i].typed
                       : (struct pfmx_span){ offset, pfmx_event_length(list->text + offset) };

        offset = typed.offset + typed.length + 1;
        if (strncmp(list->text + offset - 1, "}:", 2) == 0) {
            cli_note("the classic API takes no modifiers after a group, so try \"pfmx encode\"");
            return EXIT_REFUSED;
        }

        int status = pfm_find_full_event(event_list_piece(list, typed), &input.pfp_events[i]);

        if (status)
            return refuse_event(request, typed, status);
    }
    return EXIT_SUCCESS;
}

/* Some cores cannot keep to user level. */
static unsigned default_levels(const struct pfmx_pmu *pmu)
{
    struct pfmx_config config;

    return pfmx_encode(pmu, "cycles:u", NULL, &config, NULL) &&
                   !pfmx_encode(pmu, "cycles:u:k", NULL, &config, NULL)
               ? PFM_PLM0 | PFM_PLM3
               : PFM_PLM3;
}

static void apply_options(const struct pmu_choice *choice)
{
    const struct pfmx_options *options = &choice->options;
    const uint64_t *unavailable = options->target.unavailable;

    /* enum pfmx_level has the bits of PFM_PLM0 to PFM_PLM3. */
    input.pfp_dfl_plm = options->levels ? options->levels : default_levels(choice->pmu);
    for (unsigned pmc = 0; pmc < 64 * COUNT_OF(options->target.unavailable); pmc++)
        if (unavailable[pmc / 64] >> pmc % 64 & 1)
            pfm_regmask_set(&input.pfp_unavail_pmcs, pmc);
}

static int check(struct request *request)
{
    const struct event_list *list = request->list;
    const struct pmu_choice *choice = &request->pmus->choices[0];
    unsigned counters = 0;
    int status;

    if (choice->info.kind != PFMX_PMU_CORE)
        return refuse_unit("cannot check events", choice->info.name);
    if (!is_classic_pmu(choice)) {
        cli_note("the classic API does not offer %s; use \"pfmx encode\"", choice->info.name);
        return EXIT_REFUSED;
    }
    print_classic_model(choice);
    pfm_get_num_counters(&counters);
    printf("%u counters available\n", counters);
    cli_flush();
    if (list->count > PFMX_MAX_EVENTS)
        return refuse_set(request, PFMLIB_ERR_TOOMANY);
    if (find_events(request))
        return EXIT_REFUSED;
    input.pfp_event_count = (unsigned)list->count;
    apply_options(choice);
    if ((status = pfm_dispatch_events(&input, NULL, &output, NULL)))
        return refuse_set(request, status);
    for (unsigned i = 0; i < output.pfp_pmc_count; i++)
        printf("PMC%u=0x%llx\n", output.pfp_pmcs[i].reg_num, output.pfp_pmcs[i].reg_value);
    for (unsigned i = 0; i < output.pfp_pmd_count; i++)
        printf("PMD%u\n", output.pfp_pmds[i].reg_num);
    return EXIT_SUCCESS;
}

static int run(const struct pmu_request *request, const char *file, int argc, char **argv)
{
    struct event_list list = { .most = PFMX_MAX_EVENTS };
    struct pmu_candidates pmus;
    struct request native = { &pmus, &list, .json = false };
    struct pfmx_error error;
    int status = EXIT_REFUSED;

    if (!event_list_read(&list, file, argc, argv, &error))
        print_refusal(&(struct refusal){ &error, .list = &list });
    else if (choose_classic_pmu(request, false, &pmus))
        status = check(&native);
    request_free(&native);
    event_list_free(&list);
    return status;
}

int main(int argc, char **argv)
{
    struct pmu_request request = { 0 };
    const char *file = NULL;
    const struct cli_group groups[] = { pmu_group(&request), event_file_group(&file),
                                        target_group(&request) };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);

    check_input_usage(&request, file);
    if (request.options.levels & PFMX_LEVEL_HYPERVISOR)
        cli_usage_error("--levels: the classic API has no hypervisor level");
    if (first == argc && !file)
        return cli_finish(run(&request, NULL, 1, (char *[]){ "cycles,instructions" }));
    return cli_finish(run(&request, file, argc - first, argv + first));
}
