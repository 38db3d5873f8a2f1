/* pfm_dispatch_events with each model's parameters, and the classic API's names. */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_host.h>

#include "base/bits.h"
#include "base/table.h"
#include "requests/classic.h"

#include <stdlib.h>
#include <string.h>

/* A hash of the registers that the event needs when it is alone; 0 if it is refused. */
static uint64_t fingerprint(const pfmlib_event_t *event)
{
    static pfmlib_input_param_t input = { .pfp_event_count = 1,
                                          .pfp_dfl_plm = PFM_PLM0 | PFM_PLM3 };
    static pfmlib_output_param_t output;
    uint64_t sum = 0;

    input.pfp_events[0] = *event;
    input.pfp_events[0].plm = 0;
    if (pfm_dispatch_events(&input, NULL, &output, NULL))
        return 0;
    for (unsigned i = 0; i < output.pfp_pmc_count; i++)
        sum = (sum + output.pfp_pmcs[i].reg_num) * 1000003 + output.pfp_pmcs[i].reg_value;
    return sum;
}

static void check_full_name(const struct pfmx_pmu *pmu, pfmlib_event_t *event)
{
    char name[2 * PFMX_MAX_TEXT];
    pfmlib_event_t found;

    REQUIRE(pfm_get_full_event_name(event, name, sizeof name) == PFMLIB_SUCCESS);
    note(pmu, name);
    REQUIRE(pfm_find_full_event(name, &found) == PFMLIB_SUCCESS);
    REQUIRE(found.event == event->event);
    REQUIRE(fingerprint(&found) == fingerprint(event));
}

/* Each register may be used once, so it is taken out of the set. */
static void take_registers(pfmlib_regmask_t *free, const pfmlib_reg_t *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        REQUIRE(pfm_regmask_isset(free, registers[i].reg_num));
        pfm_regmask_clr(free, registers[i].reg_num);
    }
}

static void check_output(const struct pfmx_pmu *pmu, pfmlib_input_param_t *input,
                         const pfmlib_output_param_t *output)
{
    pfmlib_regmask_t pmcs, pmds, counters;

    for (unsigned i = 0; i < input->pfp_event_count; i++) {
        check_full_name(pmu, &input->pfp_events[i]);
        REQUIRE(pfm_get_event_counters(input->pfp_events[i].event, &counters) == PFMLIB_SUCCESS);
        REQUIRE(pfm_regmask_isset(&counters, output->pfp_pmds[i].reg_num));
    }
    pfm_get_impl_pmcs(&pmcs);
    pfm_get_impl_pmds(&pmds);
    pfm_regmask_andnot(&pmcs, &pmcs, &input->pfp_unavail_pmcs);
    take_registers(&pmcs, output->pfp_pmcs, output->pfp_pmc_count);
    take_registers(&pmds, output->pfp_pmds, output->pfp_pmd_count);
    REQUIRE(output->pfp_pmd_count >= input->pfp_event_count);
}

static void check_dispatch(struct choices *from, const struct pfmx_pmu *pmu)
{
    static pfmlib_input_param_t input;
    static uint8_t given[sizeof input];
    static pfmlib_output_param_t output;
    union model_input model;
    union model_output model_output;

    choose_input(from, &input);

    size_t size = chance(from, 4) ? 0 : choose_model_input(from, input.pfp_event_count, &model);

    /* Bytes that no sane caller would write reach the checks of every field. */
    while (size && chance(from, 8)) {
        unsigned offset = choose_below(from, size);

        ((uint8_t *)&model)[offset] = (uint8_t)choose_bits(from, 8);
    }

    void *own = exact_copy(&model, size);
    bool wants_model_output = !chance(from, 8);

    memcpy(given, &input, sizeof input);
    mark_untouched(&output, sizeof output);
    mark_untouched(&model_output, sizeof model_output);

    int status = pfm_dispatch_events(&input, size ? own : NULL, &output,
                                     wants_model_output ? &model_output : NULL);

    REQUIRE(memcmp(given, (void *)&input, sizeof input) == 0 && memcmp(own, &model, size) == 0);
    free(own);
    if (status) {
        REQUIRE(status < 0 && status > PFMLIB_ERR_NOMEM);
        REQUIRE(is_untouched(&output, sizeof output));
        REQUIRE(is_untouched(&model_output, sizeof model_output));
    } else {
        check_output(pmu, &input, &output);
    }
}

static void check_text(struct choices *from, const struct pfmx_pmu *pmu)
{
    char *text = choose_text(from, pmu);
    unsigned events, found;
    pfmlib_event_t event;

    note(pmu, text);
    pfm_get_num_events(&events);
    REQUIRE(pfm_find_event(text, &found) || found < events);
    if (pfm_find_full_event(text, &event) == PFMLIB_SUCCESS)
        check_full_name(pmu, &event);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    const struct pfmx_pmu *pmu = choose_pmu(&from);

    /* The classic API offers no PMU of the engine `wired`. */
    REQUIRE(pfmx_classic_select(&(struct pfmx_match){ .pmu = pmu }) ==
            (pmu->wiring ? PFMLIB_ERR_NOTSUPP : PFMLIB_SUCCESS));
    if (pmu->wiring)
        return 0;
    note(pmu, "");
    if (chance(&from, 4))
        check_text(&from, pmu);
    else
        check_dispatch(&from, pmu);
    return 0;
}
