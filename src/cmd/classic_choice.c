/* The choice of PMU in showevtinfo and check_events. */
#include "choice.h"
#include "refusal.h"
#include "text.h"

#include <perfmon/pfmlib.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only the classic API knows its type numbers. A name or a CPU id is what --pmu takes. */
static bool find_type(const char *type, bool json, struct pfmx_match *match)
{
    struct pfmx_match detected[PFMX_MAX_MATCHES];
    struct pfmx_error error;

    if (pfm_initialize() || pfmx_classic_selected(match)) {
        set_error(&error, PFMX_E_PMU,
                  "LIBPFM_FORCE_PMU=%.80s names no PMU; \"pfmx pmus\" lists the names", type);
        print_refusal(&(struct refusal){ .error = &error, .json = json });
        return false;
    }
    match->fallback = pfmx_detect(&match->cpu, detected) == 1 && detected[0].fallback;
    return true;
}

/* As pfm_initialize reads it: without the blanks around it, such as a settings file's CR. */
static char *read_variable(void)
{
    const char *value = getenv("LIBPFM_FORCE_PMU");

    if (!value)
        return NULL;
    while (isspace((unsigned char)*value))
        value++;

    size_t length = strlen(value);

    while (length > 0 && isspace((unsigned char)value[length - 1]))
        length--;
    return copy_text(value, length);
}

static bool select_pmu(const struct pmu_request *request, const char *variable, bool json,
                       struct pmu_candidates *found)
{
    const struct pmu_choice *choice = &found->choices[0];
    struct pmu_request full = *request;
    struct pfmx_match match;

    if (variable) {
        full.name = variable;
        if (!*variable || isdigit((unsigned char)*variable))
            full.forced = &match;
    }
    if ((full.forced && !find_type(variable, json, &match)) ||
        !choose_with_units(&full, json, found))
        return false;
    if (choice->info.kind != PFMX_PMU_CORE)
        return true;
    /* Selecting it again would repeat the verbose lines. */
    if (full.forced && !full.has_target)
        return true;
    match = choice->match;
    match.target = choice->options.target;

    int status = pfmx_classic_select(&match);

    /* The commands list a PMU that the classic API does not offer, as they do a unit. */
    if (status == PFMLIB_ERR_NOTSUPP)
        return true;
    if (status)
        cli_note("cannot select %s: %s", choice->info.name, pfm_strerror(status));
    return !status;
}

bool choose_classic_pmu(const struct pmu_request *request, bool json, struct pmu_candidates *found)
{
    char *variable = request->name || request->cpuid_file ? NULL : read_variable();
    bool chosen = select_pmu(request, variable, json, found);

    free(variable);
    return chosen;
}

bool is_classic_pmu(const struct pmu_choice *choice)
{
    struct pfmx_match selected;

    return !pfmx_classic_selected(&selected) && selected.pmu == choice->pmu;
}

void print_classic_model(const struct pmu_choice *choice)
{
    char name[256];

    if (!is_classic_pmu(choice))
        printf("PMU model: %s (%s)\n", choice->info.name, choice->info.title);
    else if (!pfm_get_pmu_name(name, sizeof name))
        printf("PMU model: %s\n", name);
}
