/* Choosing the PMU, the environment, the options, and questions about the library and its PMU. */
#define _POSIX_C_SOURCE 200809L

#include "classic/caller.h"

#define BARCELONA "AMD64 (Family 10h RevB, Barcelona)"

static const char *selected_name(void)
{
    static char name[128];
    int status = pfm_get_pmu_name(name, sizeof name);

    return status ? status_name(status) : name;
}

static const struct model {
    int type;
    const char *name, *counters, *pmcs, *pmds;
    unsigned width, event_count;
    const char *cycles, *instructions;
} models[] = {
    { 1, "IA-64", "4-7", "0-7", "4-7", 47, 2, "CPU_CYCLES", "IA64_INST_RETIRED" },
    { 2, "itanium", "4-7", "0-13", "0-17", 32, 230, "CPU_CYCLES", "IA64_INST_RETIRED" },
    { 3, "itanium2", "4-7", "0-15", "0-17", 47, 497, "CPU_CYCLES", "IA64_INST_RETIRED" },
    { 4, "dual-core Itanium 2", "4-15", "0-15 32-42", "4-15 32-39 48-63", 47, 637,
      "CPU_OP_CYCLES_ALL", "IA64_INST_RETIRED" },
    { 16, BARCELONA, "0-3", "0-3 6-7", "0-3 6-15", 48, 128, "CPU_CLK_UNHALTED",
      "RETIRED_INSTRUCTIONS" },
    { 32, "Intel P6 Processor Family", "0-1", "0-1", "0-1", 32, 80, "CPU_CLK_UNHALTED",
      "INST_RETIRED" },
    { 33, "Pentium4/Xeon/EM64T", "0-17", "0-64", "0-17", 40, 46, "GLOBAL_POWER_EVENTS:RUNNING",
      "INSTR_RETIRED:NBOGUSNTAG:NBOGUSTAG" },
    { 34, "Intel Core Duo/Solo", "0-1", "0-1", "0-1", 32, 116, "UNHALTED_CORE_CYCLES",
      "INSTRUCTIONS_RETIRED" },
    { 35, "Intel Pentium M", "0-1", "0-1", "0-1", 32, 102, "CPU_CLK_UNHALTED", "INST_RETIRED" },
    { 36, "Intel Core", "0-1 16-18", "0-1 16-17", "0-1 16-27", 32, 130, "UNHALTED_CORE_CYCLES",
      "INSTRUCTIONS_RETIRED" },
    { 37, "Intel Pentium Pro", "0-1", "0-1", "0-1", 32, 68, "CPU_CLK_UNHALTED", "INST_RETIRED" },
    { 38, "Intel Pentium II", "0-1", "0-1", "0-1", 32, 78, "CPU_CLK_UNHALTED", "INST_RETIRED" },
    { 39, "Intel Atom", "0-1 16-18", "0-1 16-17", "0-1 16-35", 32, 78, "UNHALTED_CORE_CYCLES",
      "INSTRUCTIONS_RETIRED" },
    { 40, "Intel Nehalem", "0-3 16-18 20-28", "0-3 16-30", "0-3 16-18 20-28 31-63", 32, 135,
      "UNHALTED_CORE_CYCLES", "INSTRUCTION_RETIRED" },
    { 41, "Intel Westmere", "0-3 16-18 20-28", "0-3 16-31", "0-3 16-18 20-28 31-63", 32, 143,
      "UNHALTED_CORE_CYCLES", "INSTRUCTION_RETIRED" },
    { 63, "Intel architectural PMU", "0-1 16-18", "0-1 16", "0-1 16-18", 32, 7,
      "UNHALTED_CORE_CYCLES", "INSTRUCTIONS_RETIRED" },
};

static void each_type_describes_itself(void **state)
{
    (void)state;
    restart_library();
    FOR_EACH_ROW(row, models) {
        unsigned width, count;
        int type;

        assert_int_equal(pfm_force_pmu(row->type), PFMLIB_SUCCESS);
        expect_text("name", selected_name(), row->name);
        assert_int_equal(pfm_get_pmu_type(&type), PFMLIB_SUCCESS);
        assert_int_equal(pfm_get_hw_counter_width(&width), PFMLIB_SUCCESS);
        assert_int_equal(pfm_get_num_events(&count), PFMLIB_SUCCESS);
        if (type != row->type || width != row->width || count != row->event_count)
            fail_msg("%s: type %d, width %u, %u events", row->name, type, width, count);
        expect_registers(row->name, row->counters, row->pmcs, row->pmds);
        expect_text(row->name, name_from(pfm_get_cycle_event), row->cycles);
        expect_text(row->name, name_from(pfm_get_inst_retired_event), row->instructions);
    }
}

static void revisions_have_their_own_registers(void **state)
{
    static const struct {
        const char *pmu, *counters, *pmcs, *pmds, *instructions;
    } rows[] = {
        { "16,6,1,0", "0-3", "0-3", "0-3", "RETIRED_INSTRUCTIONS" },
        { "16,15,33,0", "0-3", "0-3", "0-3", "RETIRED_INSTRUCTIONS" },
        { "16,21,1,0", "0-5", "0-7", "0-15", "RETIRED_INSTRUCTIONS" },
        { "GenuineIntel-6-2E", "0-3 16-18", "0-3 16-19 30", "0-3 16-18 31-63",
          "INSTRUCTION_RETIRED" },
        { "GenuineIntel-15-2", "0-17", "0-64", "0-17", "INSTR_RETIRED:NBOGUSNTAG:NBOGUSTAG" },
        { "GenuineIntel-15-3", "0-17", "0-15 17-47 49-64", "0-17", "INSTR_COMPLETED:NBOGUS" },
        { "GenuineIntel-15-5", "0-17", "0-15 17-47 49-64", "0-17",
          "INSTR_RETIRED:NBOGUSNTAG:NBOGUSTAG" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        use_pmu(row->pmu);
        expect_registers(row->pmu, row->counters, row->pmcs, row->pmds);
        expect_text(row->pmu, name_from(pfm_get_inst_retired_event), row->instructions);
    }
}

static void the_environment_forces_a_pmu(void **state)
{
    static const struct {
        const char *value, *name; /* NULL for NOTSUPP */
    } rows[] = {
        { "36", "Intel Core" },
        { " 36\r\n", "Intel Core" },
        { "core", "Intel Core" },
        { "PeNrYn", "Intel Core" },
        { "GenuineIntel-6-17", "Intel Core" },
        { "16", BARCELONA },
        { "16,", BARCELONA },
        { "16,15", BARCELONA },
        { "16,15,4", BARCELONA },
        { "16,15,4,0,1", BARCELONA },
        { "16,0xf,4,0", BARCELONA },
        { "16,15,99999999999999999999,0", BARCELONA },
        { "16,6,8,1", "AMD64 (K7)" },
        { "16,15,4,0", "AMD64 (K8 RevB)" },
        { "16,15,4,8 ", "AMD64 (K8 RevC)" },
        { "16,15,16,0", "AMD64 (K8 RevD)" },
        { "16,15,32,0", "AMD64 (K8 RevE)" },
        { "16,15,64,0", "AMD64 (K8 RevF)" },
        { "16,15,96,0", "AMD64 (K8 RevG)" },
        { "16,16,4,2", "AMD64 (Family 10h RevC, Shanghai)" },
        { "16,16,8,0", "AMD64 (Family 10h RevD, Istanbul)" },
        { "16,16,10,0", "AMD64 (Family 10h RevE)" },
        { "16,21,1,2", "AMD64 (Family 15h RevB)" },
        { "16,19,3,1", NULL }, /* AMD made no family 13h */
        { "16,5,0,0", NULL },
        { "", NULL },
        { "0", NULL },
        { "-1", NULL },
        { "64", NULL },
        { "36x", NULL },
        { "36,1", NULL },
        { "0x24", NULL },
        { "4294967332", NULL }, /* 36 modulo 2^32 */
        { "no_such_pmu", NULL },
        { "%s%n", NULL },
        { "\xff\xfe", NULL },
        /* Each of these has several PMUs. */
        { "GenuineIntel-6-55", NULL },
        { "GenuineIntel-6-97", NULL },
        { "AuthenticAMD-15-4", NULL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        restart_library();
        setenv("LIBPFM_FORCE_PMU", row->value, 1);
        expect_text(row->value, status_name(pfm_initialize()), row->name ? "SUCCESS" : "NOTSUPP");
        expect_text(row->value, selected_name(), row->name ? row->name : "NOINIT");
    }
}

static void initialising_takes_the_hosts_only_pmu(void **state)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES], selected;
    bool alone = pfmx_host_detect(NULL, matches) == 1;

    (void)state;
    restart_library();
    assert_int_equal(pfm_initialize(), alone ? PFMLIB_SUCCESS : PFMLIB_ERR_NOTSUPP);
    assert_int_equal(pfmx_classic_selected(&selected), alone ? PFMLIB_SUCCESS : PFMLIB_ERR_NOINIT);
    if (alone)
        assert_ptr_equal(selected.pmu, matches[0].pmu);
}

static void asking_for_the_selection_may_fail(void **state)
{
    struct pfmx_match selected;

    (void)state;
    restart_library();
    mark_untouched(&selected, sizeof selected);
    assert_int_equal(pfmx_classic_selected(&selected), PFMLIB_ERR_NOINIT);
    assert_true(is_untouched(&selected, sizeof selected));
    assert_int_equal(pfm_force_pmu(PFMLIB_CORE_PMU), PFMLIB_SUCCESS);
    assert_int_equal(pfmx_classic_selected(NULL), PFMLIB_ERR_INVAL);
    assert_int_equal(pfmx_classic_selected(&selected), PFMLIB_SUCCESS);
    assert_ptr_equal(selected.pmu, pfmx_pmu_find("core"));
}

static void only_forcing_a_known_type_changes_the_pmu(void **state)
{
    static const int unknown[] = { PFMLIB_NO_PMU, PFMLIB_UNKNOWN_PMU, PFMLIB_POWER7_PMU, 65536 + 36,
                                   INT_MIN };
    char name[64];

    (void)state;
    use_pmu("core");
    assert_int_equal(pfm_initialize(), PFMLIB_SUCCESS);
    expect_text("again", selected_name(), "Intel Core");
    assert_int_equal(pfm_force_pmu(PFMLIB_INTEL_ATOM_PMU), PFMLIB_SUCCESS);
    assert_int_equal(pfm_initialize(), PFMLIB_SUCCESS);
    FOR_EACH_ROW(type, unknown) {
        assert_int_equal(pfm_force_pmu(*type), PFMLIB_ERR_NOTSUPP);
        assert_int_equal(pfm_is_pmu_supported(*type), PFMLIB_ERR_NOTSUPP);
        assert_int_equal(pfm_get_pmu_name_bytype(*type, name, sizeof name), PFMLIB_ERR_INVAL);
    }
    FOR_EACH_ROW(row, models)
        assert_int_equal(pfm_is_pmu_supported(row->type), PFMLIB_SUCCESS);
    assert_int_equal(pfmx_classic_select(NULL), PFMLIB_ERR_INVAL);
    assert_int_equal(pfmx_classic_select(&(struct pfmx_match){ 0 }), PFMLIB_ERR_INVAL);
    assert_int_equal(
        pfmx_classic_select(&(struct pfmx_match){ expect_pmu("core"), .target.counters = 3 }),
        PFMLIB_ERR_INVAL);
    expect_text("forced", selected_name(), "Intel Atom");
}

static void pmu_names_are_cut_to_fit(void **state)
{
    static const struct {
        int size;
        const char *want;
    } rows[] = { { 1, "" }, { 10, "Intel Cor" }, { 11, "Intel Core" }, { 12, "Intel Core" } };
    char name[64];

    (void)state;
    restart_library();
    FOR_EACH_ROW(row, models) {
        assert_int_equal(pfm_get_pmu_name_bytype(row->type, name, sizeof name), PFMLIB_SUCCESS);
        assert_string_equal(name, row->name);
    }
    use_pmu("core");
    FOR_EACH_ROW(row, rows) {
        mark_untouched(name, sizeof name);
        assert_int_equal(pfm_get_pmu_name(name, row->size), PFMLIB_SUCCESS);
        assert_string_equal(name, row->want);
        assert_int_equal(pfm_get_pmu_name_bytype(PFMLIB_CORE_PMU, name, row->size), PFMLIB_SUCCESS);
        assert_string_equal(name, row->want);
        assert_true(is_untouched(name + row->size, sizeof name - row->size));
    }
    assert_int_equal(pfm_get_pmu_name(name, 0), PFMLIB_ERR_INVAL);
    assert_int_equal(pfm_get_pmu_name(name, -1), PFMLIB_ERR_INVAL);
    assert_int_equal(pfm_get_pmu_name_bytype(PFMLIB_CORE_PMU, name, 0), PFMLIB_ERR_INVAL);
}

static const char *listing(void)
{
    start_capture(stdout);

    int status = pfm_list_supported_pmus(printf);
    const char *text = end_capture();

    assert_int_equal(status, PFMLIB_SUCCESS);
    return text;
}

static void some_pmus_are_not_offered(void **state)
{
    const struct pfmx_pmu *pmu;
    unsigned refused = 0;
    char name[64];

    (void)state;
    for (size_t i = 0; (pmu = pfmx_pmu_at(i)); i++) {
        struct pfmx_pmu_info info;

        if (is_in_classic_api(pmu))
            continue;
        pfmx_pmu_info(pmu, NULL, &info);
        restart_library();
        setenv("LIBPFM_FORCE_PMU", info.name, 1);
        if (pfm_initialize() != PFMLIB_ERR_NOTSUPP || strstr(listing(), info.title) ||
            pfmx_classic_select(&(struct pfmx_match){ .pmu = pmu }) != PFMLIB_ERR_NOTSUPP)
            fail_msg("%s is offered", info.name);
        refused++;
    }
    assert_int_not_equal(refused, 0);
    assert_int_equal(pfm_force_pmu(PFMLIB_UNKNOWN_PMU), PFMLIB_ERR_NOTSUPP);
    use_pmu("core");
    assert_int_equal(pfm_is_pmu_supported(PFMLIB_UNKNOWN_PMU), PFMLIB_ERR_NOTSUPP);
    assert_int_equal(pfm_get_pmu_name_bytype(PFMLIB_UNKNOWN_PMU, name, sizeof name),
                     PFMLIB_ERR_INVAL);
}

static void the_listing_names_each_model_once(void **state)
{
    (void)state;
    restart_library();

    const char *text = listing();

    assert_ptr_equal(strstr(text, "supported PMU models: ["), text);
    assert_string_equal(strchr(text, '\n') - 2, "] \ndetected host PMU: not detected yet\n");
    FOR_EACH_ROW(row, models) {
        char item[64];

        snprintf(item, sizeof item, "[%s] ", row->name);

        const char *first = strstr(text, item);

        if (!first || strstr(first + 1, item))
            fail_msg("%s is not listed once", item);
    }
    use_pmu("core");
    assert_string_equal(strchr(listing(), '\n'), "\ndetected host PMU: Intel Core\n");
}

static void version_and_messages_need_no_pmu(void **state)
{
    unsigned version;

    (void)state;
    restart_library();
    assert_int_equal(pfm_get_version(&version), PFMLIB_SUCCESS);
    assert_int_equal(PFMLIB_MAJ_VERSION(version), 3);
    assert_int_equal(PFMLIB_MIN_VERSION(version), 10);
    /* Code 1 stands for the unknown ones. */
    for (int code = PFMLIB_ERR_NOMEM; code <= 1; code++) {
        assert_string_not_equal(pfm_strerror(code), "");
        for (int other = PFMLIB_ERR_NOMEM; other < code; other++)
            assert_string_not_equal(pfm_strerror(code), pfm_strerror(other));
    }
    assert_string_equal(pfm_strerror(PFMLIB_ERR_NOMEM - 1), pfm_strerror(1));
    assert_string_equal(pfm_strerror(INT_MIN), pfm_strerror(1));
    assert_string_equal(pfm_strerror(INT_MAX), pfm_strerror(1));
}

static void the_environment_overrules_the_options(void **state)
{
    static const struct {
        const char *verbose, *debug, *to_stdout;
        int option; /* -1 for no call of pfm_set_options */
        bool prints;
    } rows[] = {
        { NULL, NULL, NULL, -1, false },  { NULL, NULL, NULL, 0, false },
        { NULL, NULL, NULL, 1, true },    { "1", NULL, NULL, -1, true },
        { "7up", NULL, NULL, 0, true },   { "0", NULL, NULL, 1, false },
        { "yes", NULL, NULL, -1, false }, { "yes", NULL, NULL, 1, true },
        { "", "-1", NULL, 1, true },      { NULL, "1", NULL, 1, false },
        { "1", "0", NULL, 0, true },      { "1", NULL, "", -1, true },
        { NULL, NULL, "0", 1, true },
    };
    static pfmlib_output_param_t output;

    (void)state;
    /* The options may be set before or after the PMU is chosen. */
    for (int early = 0; early < 2; early++) {
        FOR_EACH_ROW(row, rows) {
            pfmlib_input_param_t *input =
                input_of(&(struct dispatch_row){ "core", .events = "MUL" });
            pfmlib_options_t options = { .pfm_verbose = row->option > 0 };

            restart_library();
            if (row->verbose)
                setenv("LIBPFM_VERBOSE", row->verbose, 1);
            if (row->debug)
                setenv("LIBPFM_DEBUG", row->debug, 1);
            if (row->to_stdout)
                setenv("LIBPFM_DEBUG_STDOUT", row->to_stdout, 1);
            if (early && row->option >= 0)
                assert_int_equal(pfm_set_options(&options), PFMLIB_SUCCESS);
            assert_int_equal(pfm_force_pmu(PFMLIB_CORE_PMU), PFMLIB_SUCCESS);
            if (!early && row->option >= 0)
                assert_int_equal(pfm_set_options(&options), PFMLIB_SUCCESS);
            start_capture(row->to_stdout ? stdout : stderr);
            pfm_dispatch_events(input, NULL, &output, NULL);
            if ((strstr(end_capture(), "[PMC1(pmd1)]\n") != NULL) != row->prints)
                fail_msg("row %d, options %s", (int)(row - rows), early ? "first" : "last");
        }
    }
}

static void some_pmus_print_a_line_at_start_up(void **state)
{
    static const struct {
        const char *pmu, *line;
    } rows[] = {
        { "16", "AMD family=16 model=0x2 stepping=0x2 rev=B, " BARCELONA "\n" },
        { "16,15,107,10", "AMD family=15 model=0x6b stepping=0xa rev=G, AMD64 (K8 RevG)\n" },
        { "16,6,8,1", "AMD family=6 model=0x8 stepping=0x1 rev=?, AMD64 (K7)\n" },
        { "fam15h", "AMD family=21 model=0x0 stepping=0x0 rev=B, AMD64 (Family 15h RevB)\n" },
        { "63", "Intel architected PMU: version=3 num_gen=2 num_fixed=3 pmc=3 pmd=5\n" },
        { "36", "" },
        { "33", "" },
        { "3", "" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        restart_library();
        setenv("LIBPFM_FORCE_PMU", row->pmu, 1);
        setenv("LIBPFM_VERBOSE", "1", 1);
        start_capture(stderr);
        pfm_initialize();
        expect_text(row->pmu, end_capture(), row->line);
    }
}

static void register_sets_work_across_words(void **state)
{
    pfmlib_regmask_t a = { 0 }, b = { 0 }, result;
    unsigned weight = 0;

    (void)state;
    assert_int_equal(pfm_regmask_set(&a, 0) | pfm_regmask_set(&a, 64) | pfm_regmask_set(&a, 511) |
                         pfm_regmask_set(&b, 63) | pfm_regmask_set(&b, 511),
                     PFMLIB_SUCCESS);
    assert_int_equal(pfm_regmask_and(&result, &a, &b), PFMLIB_SUCCESS);
    expect_set("and", &result, "511");
    assert_int_equal(pfm_regmask_andnot(&result, &a, &b), PFMLIB_SUCCESS);
    expect_set("andnot", &result, "0 64");
    assert_int_equal(pfm_regmask_or(&result, &a, &b), PFMLIB_SUCCESS);
    expect_set("or", &result, "0 63 64 511");
    assert_int_equal(pfm_regmask_not(&result), PFMLIB_SUCCESS);
    assert_int_equal(pfm_regmask_weight(&result, &weight), PFMLIB_SUCCESS);
    assert_int_equal(weight, 508);
    assert_int_equal(pfm_regmask_copy(&result, &a), PFMLIB_SUCCESS);
    assert_true(pfm_regmask_eq(&result, &a));
    assert_int_equal(pfm_regmask_clr(&result, 511), PFMLIB_SUCCESS);
    assert_false(pfm_regmask_eq(&result, &a));
    assert_true(pfm_regmask_isset(&result, 64) && !pfm_regmask_isset(&result, 511));

    const int refusals[] = {
        pfm_regmask_set(&a, 512),          pfm_regmask_set(NULL, 0),
        pfm_regmask_clr(&a, 512),          pfm_regmask_clr(NULL, 0),
        pfm_regmask_weight(NULL, &weight), pfm_regmask_weight(&a, NULL),
        pfm_regmask_and(NULL, &a, &b),     pfm_regmask_and(&a, NULL, &b),
        pfm_regmask_and(&a, &a, NULL),     pfm_regmask_andnot(NULL, &a, &b),
        pfm_regmask_andnot(&a, NULL, &b),  pfm_regmask_andnot(&a, &a, NULL),
        pfm_regmask_or(NULL, &a, &b),      pfm_regmask_or(&a, NULL, &b),
        pfm_regmask_or(&a, &a, NULL),      pfm_regmask_copy(NULL, &a),
        pfm_regmask_copy(&a, NULL),        pfm_regmask_not(NULL),
    };

    FOR_EACH_ROW(status, refusals)
        assert_int_equal(*status, PFMLIB_ERR_INVAL);
    assert_false(pfm_regmask_isset(NULL, 0) || pfm_regmask_isset(&a, 512) ||
                 pfm_regmask_eq(NULL, &a) || pfm_regmask_eq(&a, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_describes_itself),
        cmocka_unit_test(revisions_have_their_own_registers),
        cmocka_unit_test(the_environment_forces_a_pmu),
        cmocka_unit_test(initialising_takes_the_hosts_only_pmu),
        cmocka_unit_test(asking_for_the_selection_may_fail),
        cmocka_unit_test(only_forcing_a_known_type_changes_the_pmu),
        cmocka_unit_test(pmu_names_are_cut_to_fit),
        cmocka_unit_test(some_pmus_are_not_offered),
        cmocka_unit_test(the_listing_names_each_model_once),
        cmocka_unit_test(version_and_messages_need_no_pmu),
        cmocka_unit_test(the_environment_overrules_the_options),
        cmocka_unit_test(some_pmus_print_a_line_at_start_up),
        cmocka_unit_test(register_sets_work_across_words),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
