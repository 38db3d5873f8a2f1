/* A careless caller gets an error or the right result, on every family. */
#define _POSIX_C_SOURCE 200809L

#include "classic/caller.h"
#include "support/seeded.h"

#include <ctype.h>
#include <libgen.h>
#include <locale.h>
#include <pthread.h>

#define MEGABYTE (1 << 20)

static const struct family {
    const char *pmu, *event, *mask; /* the mask is NULL where no event has one */
    size_t model_input_size, model_output_size;
} families[] = {
    { "p6", "L2_LD", "I", sizeof(pfmlib_i386_p6_input_param_t), 0 },
    { "coreduo", "L2_LD", "I_STATE", sizeof(pfmlib_coreduo_input_param_t), 0 },
    { "core", "SIMD_INST_RETIRED", "PACKED_SINGLE", sizeof(pfmlib_core_input_param_t), 0 },
    { "atom", "L2_LD", "MESI", sizeof(pfmlib_intel_atom_input_param_t), 0 },
    { "wsm", "MEM_INST_RETIRED", "LATENCY_ABOVE_THRESHOLD", sizeof(pfmlib_nhm_input_param_t), 0 },
    { "skl", "L2_RQSTS", "MISS", sizeof(pfmlib_gen_ia32_input_param_t), 0 },
    { "netburst", "ITLB_REFERENCE", "HIT", 0, 0 },
    { "shanghai", "DISPATCHED_FPU", "OPS_MULTIPLY", sizeof(pfmlib_amd64_input_param_t),
      sizeof(pfmlib_amd64_output_param_t) },
    { "zen5", "FP_RET_SSE_AVX_OPS", "DIV_FLOPS", sizeof(pfmlib_amd64_input_param_t),
      sizeof(pfmlib_amd64_output_param_t) },
    { "ia64", "IA64_INST_RETIRED", NULL, 0, 0 },
    { "itanium", "LOADS_RETIRED", NULL, sizeof(pfmlib_ita_input_param_t),
      sizeof(pfmlib_ita_output_param_t) },
    { "itanium2", "IA64_INST_RETIRED", NULL, sizeof(pfmlib_ita2_input_param_t),
      sizeof(pfmlib_ita2_output_param_t) },
    { "montecito", "L3_READS_ALL_HIT", "I", sizeof(pfmlib_mont_input_param_t),
      sizeof(pfmlib_mont_output_param_t) },
    { "arm_n1", "INST_RETIRED", NULL, 0, 0 },
};

static pfmlib_output_param_t output;

/* The text is static. */
static char *text_of(const struct family *family)
{
    static char text[128];

    snprintf(text, sizeof text, "%s%s%s", family->event, family->mask ? ":" : "",
             family->mask ? family->mask : "");
    return text;
}

static pfmlib_input_param_t *valid_input(const struct family *family)
{
    return input_of(&(struct dispatch_row){ family->pmu, .events = text_of(family) });
}

struct outcome {
    const char *call;
    int status;
};

#define CALL(call)                                                                                 \
    {                                                                                              \
#call, call                                                                                \
    }

static void expect_all(const char *what, const struct outcome *outcomes, size_t count, int want)
{
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].status != want)
            fail_msg("%s: %s gives %s", what, outcomes[i].call, status_name(outcomes[i].status));
}

static void expect_null_pointers_give(const char *what, int want)
{
    static pfmlib_input_param_t input = { .pfp_dfl_plm = PFM_PLM3 };
    static pfmlib_gen_ia32_input_param_t zeroes;
    pfmlib_event_t event = { 0 };
    unsigned number;
    char name[64];
    const struct outcome outcomes[] = {
        CALL(pfm_get_pmu_name(NULL, 64)),
        CALL(pfm_get_pmu_type(NULL)),
        CALL(pfm_get_impl_pmcs(NULL)),
        CALL(pfm_get_impl_pmds(NULL)),
        CALL(pfm_get_impl_counters(NULL)),
        CALL(pfm_get_num_pmcs(NULL)),
        CALL(pfm_get_num_pmds(NULL)),
        CALL(pfm_get_num_counters(NULL)),
        CALL(pfm_get_hw_counter_width(NULL)),
        CALL(pfm_find_event(NULL, &number)),
        CALL(pfm_find_event("cycles", NULL)),
        CALL(pfm_find_event("0", NULL)),
        CALL(pfm_find_event_byname(NULL, &number)),
        CALL(pfm_find_event_byname("cycles", NULL)),
        CALL(pfm_find_event_bycode(0, NULL)),
        CALL(pfm_find_event_bycode_next(0, 0, NULL)),
        CALL(pfm_find_event_mask(0, NULL, &number)),
        CALL(pfm_find_event_mask(0, "ANY", NULL)),
        CALL(pfm_find_full_event(NULL, &event)),
        CALL(pfm_find_full_event("cycles", NULL)),
        CALL(pfm_get_cycle_event(NULL)),
        CALL(pfm_get_inst_retired_event(NULL)),
        CALL(pfm_get_num_events(NULL)),
        CALL(pfm_get_num_event_masks(0, NULL)),
        CALL(pfm_get_max_event_name_len(NULL)),
        CALL(pfm_get_event_name(0, NULL, 64)),
        CALL(pfm_get_event_mask_name(0, 0, NULL, 64)),
        CALL(pfm_get_full_event_name(NULL, name, 64)),
        CALL(pfm_get_full_event_name(&event, NULL, 64)),
        CALL(pfm_get_event_code(0, NULL)),
        CALL(pfm_get_event_code_counter(0, 0, NULL)),
        CALL(pfm_get_event_mask_code(0, 0, NULL)),
        CALL(pfm_get_event_counters(0, NULL)),
        CALL(pfm_get_event_description(0, NULL)),
        CALL(pfm_get_event_mask_description(0, 0, NULL)),
        CALL(pfm_dispatch_events(NULL, NULL, &output, NULL)),
        CALL(pfm_dispatch_events(&input, NULL, NULL, NULL)),
        CALL(pfm_dispatch_events(NULL, &zeroes, &output, NULL)),
        CALL(pfm_dispatch_events(&input, &zeroes, NULL, &zeroes)),
        CALL(pfmx_classic_selected(NULL)),
    };
    const struct outcome always[] = {
        CALL(pfm_set_options(NULL)),
        CALL(pfm_get_version(NULL)),
        CALL(pfm_list_supported_pmus(NULL)),
        CALL(pfm_get_pmu_name_bytype(PFMLIB_CORE_PMU, NULL, 64)),
    };

    expect_all(what, outcomes, ROW_COUNT(outcomes), want);
    expect_all(what, always, ROW_COUNT(always), PFMLIB_ERR_INVAL);
}

static void expect_descriptor_gives(const char *what, unsigned descriptor, int want)
{
    static pfmlib_input_param_t input = { .pfp_event_count = 1, .pfp_dfl_plm = PFM_PLM3 };
    union {
        unsigned number;
        int code;
        char name[64], *text;
        pfmlib_regmask_t counters;
    } out;

    input.pfp_events[0].event = descriptor;
    mark_untouched(&out, sizeof out);

    const struct outcome outcomes[] = {
        CALL(pfm_find_event_bycode_next(0, descriptor, &out.number)),
        CALL(pfm_find_event_mask(descriptor, "ANY", &out.number)),
        CALL(pfm_get_num_event_masks(descriptor, &out.number)),
        CALL(pfm_get_event_name(descriptor, out.name, 64)),
        CALL(pfm_get_event_mask_name(descriptor, 0, out.name, 64)),
        CALL(pfm_get_full_event_name(input.pfp_events, out.name, 64)),
        CALL(pfm_get_event_code(descriptor, &out.code)),
        CALL(pfm_get_event_code_counter(descriptor, 4, &out.code)),
        CALL(pfm_get_event_mask_code(descriptor, 0, &out.number)),
        CALL(pfm_get_event_counters(descriptor, &out.counters)),
        CALL(pfm_get_event_description(descriptor, &out.text)),
        CALL(pfm_get_event_mask_description(descriptor, 0, &out.text)),
        CALL(pfm_dispatch_events(&input, NULL, &output, NULL)),
    };

    expect_all(what, outcomes, ROW_COUNT(outcomes), want);
    assert_true(is_untouched(&out, sizeof out));
}

static void calls_before_initialisation(void **state)
{
    (void)state;
    restart_library();
    expect_null_pointers_give("no PMU", PFMLIB_ERR_NOINIT);
    expect_descriptor_gives("no PMU", 0, PFMLIB_ERR_NOINIT);
    assert_int_equal(pfm_is_pmu_supported(PFMLIB_CORE_PMU), PFMLIB_ERR_NOINIT);
    assert_string_equal(name_from(pfm_get_cycle_event), "NOINIT");
}

static void null_pointers_and_bad_descriptors(void **state)
{
    (void)state;
    FOR_EACH_ROW(family, families) {
        unsigned count = 0;

        use_pmu(family->pmu);
        expect_null_pointers_give(family->pmu, PFMLIB_ERR_INVAL);
        pfm_get_num_events(&count);
        expect_descriptor_gives(family->pmu, count, PFMLIB_ERR_INVAL);
        expect_descriptor_gives(family->pmu, 0x10000, PFMLIB_ERR_INVAL);
        expect_descriptor_gives(family->pmu, UINT_MAX, PFMLIB_ERR_INVAL);
    }
}

static void expect_status(const struct family *family, pfmlib_input_param_t *input,
                          const char *want)
{
    expect_text(family->pmu, status_name(pfm_dispatch_events(input, NULL, &output, NULL)), want);
}

static void bad_masks(void **state)
{
    (void)state;
    FOR_EACH_ROW(family, families) {
        pfmlib_input_param_t *input = valid_input(family);
        pfmlib_event_t *event = input->pfp_events, valid = *event;
        unsigned count = 0, number;
        char name[64], *text;
        int code;

        pfm_get_num_event_masks(event->event, &count);

        const unsigned indexes[] = { count, 0xffff, 0x10000, UINT_MAX };
        const unsigned counts[] = { !family->mask, 49, 0x10001, UINT_MAX };

        FOR_EACH_ROW(mask, indexes) {
            const struct outcome outcomes[] = {
                CALL(pfm_get_event_mask_code(event->event, *mask, &number)),
                CALL(pfm_get_event_mask_description(event->event, *mask, &text)),
                CALL(pfm_get_event_code_counter(event->event, *mask | 32, &code)),
            };

            expect_all(family->pmu, outcomes, ROW_COUNT(outcomes), PFMLIB_ERR_INVAL);
            assert_int_equal(pfm_get_event_mask_name(event->event, *mask, name, sizeof name),
                             count ? PFMLIB_ERR_INVAL : PFMLIB_ERR_NOTSUPP);
            *event = valid;
            event->unit_masks[event->num_masks++] = *mask;
            expect_status(family, input, "UMASK");
            expect_text(family->pmu, full_name(*event), "UMASK");
        }
        FOR_EACH_ROW(num_masks, counts) {
            *event = valid;
            event->num_masks = *num_masks;
            expect_status(family, input, "UMASK");
            expect_text(family->pmu, full_name(*event), "UMASK");
        }
        /* One mask 48 times is that mask. */
        for (*event = valid; family->mask && event->num_masks < PFMLIB_MAX_MASKS_PER_EVENT;)
            event->unit_masks[event->num_masks++] = valid.unit_masks[0];
        expect_status(family, input, "SUCCESS");
        expect_text(family->pmu, full_name(*event), text_of(family));
    }
}

static void dispatch_checks_in_order(void **state)
{
    (void)state;
    FOR_EACH_ROW(family, families) {
        pfmlib_input_param_t *input = valid_input(family);
        unsigned counters = 0;

        pfm_get_num_counters(&counters);
        /* Each step adds a fault that is found before those of the steps above it. */
        input->pfp_events[0].plm = 0x100;
        expect_status(family, input, "INVAL");
        input->pfp_events[0].num_masks = 49;
        expect_status(family, input, "UMASK");
        input->pfp_events[0].event = UINT_MAX;
        expect_status(family, input, "INVAL");
        input->pfp_event_count = counters + 1;
        expect_status(family, input, "NOASSIGN");
        input->pfp_event_count = 511;
        expect_status(family, input, "NOASSIGN");
        input->pfp_dfl_plm = 0;
        expect_status(family, input, "INVAL");
        input->pfp_dfl_plm = PFM_PLM3;
        input->pfp_event_count = 512;
        expect_status(family, input, "INVAL");
        input->pfp_event_count = UINT_MAX;
        expect_status(family, input, "INVAL");

        input = valid_input(family);
        pfm_regmask_not(&input->pfp_unavail_pmcs);
        expect_status(family, input, "NOASSIGN");
    }
}

static int get_name(int which, pfmlib_event_t *event, char *buffer, size_t size)
{
    return which == 0   ? pfm_get_full_event_name(event, buffer, size)
           : which == 1 ? pfm_get_event_name(event->event, buffer, size)
                        : pfm_get_event_mask_name(event->event, event->unit_masks[0], buffer, size);
}

static void buffers_of_the_exact_size_and_one_short(void **state)
{
    (void)state;
    FOR_EACH_ROW(family, families) {
        pfmlib_event_t *event = valid_input(family)->pfp_events;
        const char *names[] = { text_of(family), family->event, family->mask };

        for (int which = 0; which < 3 && names[which]; which++) {
            int too_small = which == 1 ? PFMLIB_ERR_INVAL : PFMLIB_ERR_FULL;
            size_t size = strlen(names[which]) + 1;
            char buffer[128];

            mark_untouched(buffer, sizeof buffer);
            assert_int_equal(get_name(which, event, buffer, 0), too_small);
            assert_int_equal(get_name(which, event, buffer, size - 1), too_small);
            assert_true(is_untouched(buffer, sizeof buffer));
            assert_int_equal(get_name(which, event, buffer, size), PFMLIB_SUCCESS);
            assert_string_equal(buffer, names[which]);
            assert_true(is_untouched(buffer + size, sizeof buffer - size));
        }
    }
}

/* The prefix, then the unit as often as it fits in a megabyte. The text is static. */
static const char *megabyte_of(const char *prefix, const char *unit)
{
    static char text[MEGABYTE + 1];
    size_t start = strlen(prefix), step = strlen(unit), length = (MEGABYTE - start) / step * step;
    char *tail = stpcpy(text, prefix);

    memcpy(tail, unit, step);
    for (size_t done = step; done < length; done *= 2)
        memcpy(tail + done, tail, done < length - done ? done : length - done);
    tail[length] = '\0';
    return text;
}

static void megabyte_names(void **state)
{
    pfmlib_event_t event;
    unsigned number;

    (void)state;
    FOR_EACH_ROW(family, families) {
        char prefix[128];

        use_pmu(family->pmu);

        const char *text = megabyte_of(family->event, "A");

        assert_int_equal(pfm_find_event(text, &number), PFMLIB_ERR_NOTFOUND);
        assert_int_equal(pfm_find_full_event(text, &event), PFMLIB_ERR_NOTFOUND);
        assert_int_equal(pfm_find_event_mask(descriptor_named(family->event), text, &number),
                         PFMLIB_ERR_UMASK);
        assert_int_equal(pfm_find_event(megabyte_of("", "9"), &number), PFMLIB_ERR_INVAL);
        snprintf(prefix, sizeof prefix, "%s:", family->event);
        assert_int_equal(pfm_find_full_event(megabyte_of(prefix, "A."), &event), PFMLIB_ERR_UMASK);
        assert_int_equal(descriptor_named(megabyte_of(prefix, "\xff")),
                         descriptor_named(family->event));
    }
    use_pmu("core");
    assert_string_equal(full_name(event_named(megabyte_of("PAGE_WALKS", ":COUNT"))),
                        "PAGE_WALKS:COUNT");
    restart_library();
    setenv("LIBPFM_FORCE_PMU", megabyte_of("36", "0"), 1);
    assert_int_equal(pfm_initialize(), PFMLIB_ERR_NOTSUPP);
}

static bool is_implemented(const pfmlib_reg_t *registers, unsigned count,
                           pfm_err_t (*get)(pfmlib_regmask_t *))
{
    pfmlib_regmask_t unused;

    get(&unused);
    for (unsigned i = 0; i < count; i++) {
        if (!pfm_regmask_isset(&unused, registers[i].reg_num))
            return false;
        pfm_regmask_clr(&unused, registers[i].reg_num);
    }
    return true;
}

/* A few stray bytes get past the first check more often than many do. */
static void scribble(uint64_t *seed, unsigned char *bytes, size_t size)
{
    memset(bytes, 0, size);
    for (size_t n = size ? size >> random_below(seed, 8) : 0; n > 0; n--)
        bytes[random_below(seed, (unsigned)size)] =
            (unsigned char)(random_bits(seed) & 0xff) >> random_below(seed, 8);
}

static void garbage_model_parameters(void **state)
{
    uint64_t seed = 1;

    (void)state;
    FOR_EACH_ROW(family, families) {
        pfmlib_input_param_t *input = valid_input(family);
        /* Blocks of the exact size, so that a sanitizer sees any access past them. */
        unsigned char *in = malloc(family->model_input_size ? family->model_input_size : 1);
        unsigned char *out = malloc(family->model_output_size ? family->model_output_size : 1);
        unsigned accepted = 0;

        assert_true(in && out);
        for (unsigned round = 0; round < 400; round++) {
            scribble(&seed, in, family->model_input_size);
            mark_untouched(out, family->model_output_size);

            int status = pfm_dispatch_events(input, in, &output, out);

            accepted += !status;
            if (status
                    ? status < PFMLIB_ERR_NOMEM || status > 0 ||
                          !is_untouched(out, family->model_output_size)
                    : output.pfp_pmd_count == 0 ||
                          !is_implemented(output.pfp_pmcs, output.pfp_pmc_count,
                                          pfm_get_impl_pmcs) ||
                          !is_implemented(output.pfp_pmds, output.pfp_pmd_count, pfm_get_impl_pmds))
                fail_msg("%s, round %u: %s", family->pmu, round, status_name(status));
        }
        if (accepted == 0 || (accepted == 400) != (family->model_input_size == 0))
            fail_msg("%s: %u of the rounds were accepted", family->pmu, accepted);
        free(in);
        free(out);
    }
}

static void a_descriptor_of_the_pmu_before(void **state)
{
    (void)state;
    pfmlib_input_param_t *input =
        input_of(&(struct dispatch_row){ "montecito", .events = "IA64_INST_RETIRED" });

    assert_int_equal(pfm_force_pmu(PFMLIB_CORE_PMU), PFMLIB_SUCCESS);
    assert_int_equal(pfm_dispatch_events(input, NULL, &output, NULL), PFMLIB_ERR_INVAL);
    assert_int_equal(pfm_force_pmu(PFMLIB_MONTECITO_PMU), PFMLIB_SUCCESS);
    assert_int_equal(pfm_dispatch_events(input, NULL, &output, NULL), PFMLIB_SUCCESS);
    assert_int_equal(output.pfp_pmcs[0].reg_value, 0x2000808);
}

/* Every family's text has an I, whose lower case is not i in Turkish. */
static void a_turkish_locale(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "tr_TR.ISO-8859-9"))
        fail_msg("the locale that tests/classic/rules.mk builds does not load");
    assert_int_not_equal(tolower('I'), 'i');
    assert_int_not_equal(toupper('i'), 'I');
    use_pmu("ITANIUM");
    use_pmu("genuineintel-6-f");
    FOR_EACH_ROW(family, families) {
        char lower[128];

        snprintf(lower, sizeof lower, "%s", text_of(family));
        for (char *c = lower; *c; c++)
            *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
        use_pmu(family->pmu);
        expect_text(family->pmu, full_name(event_named(lower)), text_of(family));
        expect_text(family->pmu, full_name(event_named(text_of(family))), text_of(family));
    }
    setlocale(LC_ALL, "C");
}

/* Descriptor 0 is the cycle event of each of these, and the value tells which PMU answered. */
static const struct rival {
    int type;
    unsigned long long first_pmc;
} rivals[] = { { PFMLIB_CORE_PMU, 0xa0 },
               { PFMLIB_I386_P6_PMU, 0x510079 },
               { PFMLIB_COREDUO_PMU, 0x51003c },
               { PFMLIB_GEN_IA64_PMU, 0x1228 } };

struct worker {
    pthread_t thread;
    int type;
    unsigned right;
    pfmlib_input_param_t input;
    pfmlib_output_param_t output;
};

#define ROUNDS 300

static void *work(void *argument)
{
    struct worker *worker = argument;

    worker->input = (pfmlib_input_param_t){ .pfp_event_count = 1, .pfp_dfl_plm = PFM_PLM3 };
    for (unsigned round = 0; round < ROUNDS; round++) {
        if (pfm_initialize() || pfm_set_options(&(pfmlib_options_t){ 0 }) ||
            pfm_force_pmu(worker->type) || pfm_get_cycle_event(worker->input.pfp_events) ||
            pfm_dispatch_events(&worker->input, NULL, &worker->output, NULL))
            continue;
        FOR_EACH_ROW(rival, rivals)
            worker->right += worker->output.pfp_pmcs[0].reg_value == rival->first_pmc;
    }
    return NULL;
}

static void threads_that_each_force_another_pmu(void **state)
{
    static struct worker workers[ROW_COUNT(rivals)];

    (void)state;
    restart_library();
    setenv("LIBPFM_FORCE_PMU", "36", 1);
    FOR_EACH_ROW(worker, workers) {
        worker->type = rivals[worker - workers].type;
        assert_int_equal(pthread_create(&worker->thread, NULL, work, worker), 0);
    }
    FOR_EACH_ROW(worker, workers)
        assert_int_equal(pthread_join(worker->thread, NULL), 0);
    FOR_EACH_ROW(worker, workers)
        assert_int_equal(worker->right, ROUNDS);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_before_initialisation),
        cmocka_unit_test(null_pointers_and_bad_descriptors),
        cmocka_unit_test(bad_masks),
        cmocka_unit_test(dispatch_checks_in_order),
        cmocka_unit_test(buffers_of_the_exact_size_and_one_short),
        cmocka_unit_test(megabyte_names),
        cmocka_unit_test(garbage_model_parameters),
        cmocka_unit_test(a_descriptor_of_the_pmu_before),
        cmocka_unit_test(a_turkish_locale),
        cmocka_unit_test(threads_that_each_force_another_pmu),
    };

    (void)argc;
    /* The locale is built into the folder of this program. */
    setenv("LOCPATH", dirname(argv[0]), 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
