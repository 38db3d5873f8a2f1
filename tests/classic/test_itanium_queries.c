/* The Itanium models' questions about an event. test_itanium.c has the two about fine mode. */
#include "classic/caller.h"

struct predicate {
    const char *name;
    int (*holds)(unsigned);
};

#define PREDICATE(model, name)                                                                     \
    {                                                                                              \
#name, pfm_##model##_##name                                                                \
    }
#define PREDICATES_OF_ALL(model)                                                                   \
    PREDICATE(model, is_ear), PREDICATE(model, is_iear), PREDICATE(model, is_iear_cache),          \
        PREDICATE(model, is_iear_tlb), PREDICATE(model, is_dear), PREDICATE(model, is_dear_cache), \
        PREDICATE(model, is_dear_tlb), PREDICATE(model, support_opcm),                             \
        PREDICATE(model, support_iarr), PREDICATE(model, support_darr)

/* Adds " NAME=VALUE" to a text, unless the getter refuses. */
#define ADD_ANSWER(text, event, model, name, type)                                                 \
    do {                                                                                           \
        type answer = (type)0;                                                                     \
        int status = pfm_##model##_get_##name(event, &answer);                                     \
                                                                                                   \
        assert_int_equal(pfm_##model##_get_##name(event, NULL), PFMLIB_ERR_INVAL);                 \
        add_answer(text, #name, status, (long)answer);                                             \
    } while (0)

#define ADD_ANSWERS_OF_ALL(text, event, model)                                                     \
    do {                                                                                           \
        ADD_ANSWER(text, event, model, ear_mode, pfmlib_##model##_ear_mode_t);                     \
        ADD_ANSWER(text, event, model, event_maxincr, unsigned);                                   \
        ADD_ANSWER(text, event, model, event_umask, unsigned long);                                \
    } while (0)

static void add_answer(char *text, const char *name, int status, long answer)
{
    if (status)
        assert_int_equal(status, PFMLIB_ERR_INVAL);
    else
        sprintf(strchr(text, '\0'), " %s=%ld", strchr(name, '_') + 1, answer);
}

static void add_predicates(char *text, unsigned event, const struct predicate *predicate)
{
    for (; predicate->name; predicate++)
        if (predicate->holds(event))
            sprintf(strchr(text, '\0'), " %s", strchr(predicate->name, '_') + 1);
}

static void ask_itanium(unsigned event, char *text)
{
    static const struct predicate predicates[] = { PREDICATES_OF_ALL(ita),
                                                   PREDICATE(ita, is_btb),
                                                   { NULL, NULL } };

    add_predicates(text, event, predicates);
    ADD_ANSWERS_OF_ALL(text, event, ita);
}

static void ask_itanium2(unsigned event, char *text)
{
    static const struct predicate predicates[] = { PREDICATES_OF_ALL(ita2),
                                                   PREDICATE(ita2, is_btb),
                                                   PREDICATE(ita2, is_dear_alat),
                                                   { NULL, NULL } };

    add_predicates(text, event, predicates);
    ADD_ANSWERS_OF_ALL(text, event, ita2);
    ADD_ANSWER(text, event, ita2, event_group, int);
    ADD_ANSWER(text, event, ita2, event_set, int);
}

static void ask_montecito(unsigned event, char *text)
{
    static const struct predicate predicates[] = { PREDICATES_OF_ALL(mont),
                                                   PREDICATE(mont, is_etb),
                                                   PREDICATE(mont, is_dear_alat),
                                                   PREDICATE(mont, support_all),
                                                   { NULL, NULL } };

    add_predicates(text, event, predicates);
    ADD_ANSWERS_OF_ALL(text, event, mont);
    ADD_ANSWER(text, event, mont, event_group, int);
    ADD_ANSWER(text, event, mont, event_set, int);
    ADD_ANSWER(text, event, mont, event_type, int);
}

static const struct model {
    const char *pmu;
    void (*ask)(unsigned, char *);
    unsigned event_count;
} itanium = { "itanium", ask_itanium, 230 }, itanium2 = { "itanium2", ask_itanium2, 497 },
  montecito = { "montecito", ask_montecito, 637 };

static void expect_answers(const struct model *model, const char *what, unsigned event,
                           const char *want)
{
    char text[256] = "";

    model->ask(event, text);
    expect_text(what, text + (*text == ' '), want);
}

#define NO_GROUP " group=0 set=-1"

static void queries_answer_whichever_pmu_is_active(void **state)
{
    /* The predicates that hold, then the getters that answer. */
    static const struct {
        const struct model *model;
        const char *event, *want;
    } rows[] = {
        { &itanium, "CPU_CYCLES", "maxincr=1 umask=0" },
        { &itanium, "BRANCH_EVENT", "opcm iarr btb maxincr=1 umask=0" },
        { &itanium, "IA64_TAGGED_INST_RETIRED_PMC8", "opcm iarr maxincr=6 umask=3" },
        { &itanium, "DATA_EAR_EVENTS", "opcm iarr darr maxincr=1 umask=0" },
        { &itanium, "DATA_EAR_CACHE_LAT16",
          "ear dear dear_cache opcm iarr mode=0 maxincr=1 umask=2" },
        { &itanium, "DATA_EAR_TLB_L2", "ear dear dear_tlb opcm iarr mode=1 maxincr=1 umask=2" },
        { &itanium, "INSTRUCTION_EAR_CACHE_LAT8",
          "ear iear iear_cache iarr mode=0 maxincr=1 umask=1" },
        { &itanium, "INSTRUCTION_EAR_TLB_VHPT", "ear iear iear_tlb iarr mode=1 maxincr=1 umask=4" },
        { &itanium2, "BRANCH_EVENT", "opcm iarr btb maxincr=1 umask=0" NO_GROUP },
        { &itanium2, "LOADS_RETIRED", "opcm iarr darr maxincr=4 umask=0 group=1 set=3" },
        { &itanium2, "L2_OZQ_CANCELS0_ANY", "opcm iarr darr maxincr=4 umask=0 group=2 set=0" },
        { &itanium2, "DATA_EAR_CACHE_LAT8",
          "ear dear dear_cache opcm iarr darr mode=0 maxincr=1 umask=1" NO_GROUP },
        { &itanium2, "DATA_EAR_TLB_ALL",
          "ear dear dear_tlb opcm iarr darr mode=1 maxincr=1 umask=14" NO_GROUP },
        { &itanium2, "DATA_EAR_ALAT",
          "ear dear opcm iarr darr dear_alat mode=2 maxincr=1 umask=0" NO_GROUP },
        { &itanium2, "L1I_EAR_CACHE_LAT8",
          "ear iear iear_cache iarr mode=0 maxincr=1 umask=254" NO_GROUP },
        { &itanium2, "L1I_EAR_TLB_ALL",
          "ear iear iear_tlb iarr mode=1 maxincr=1 umask=7" NO_GROUP },
        { &montecito, "ETB_EVENT", "opcm iarr etb maxincr=1 umask=0" NO_GROUP " type=0" },
        { &montecito, "SI_CYCLES", "maxincr=1 umask=0" NO_GROUP " type=2" },
        { &montecito, "SI_RQ_INSERTS_SELF", "maxincr=2 umask=1" NO_GROUP " type=3" },
        { &montecito, "STORES_RETIRED", "opcm iarr darr maxincr=2 umask=0 group=1 set=4 type=0" },
        { &montecito, "L2D_VICTIMB_FULL_THIS", "maxincr=1 umask=0 group=2 set=8 type=1" },
        { &montecito, "L2D_OPS_ISSUED_STORE",
          "opcm iarr darr maxincr=4 umask=3 group=2 set=7 type=1" },
        { &montecito, "DATA_EAR_CACHE_LAT8",
          "ear dear dear_cache opcm iarr darr mode=0 maxincr=1 umask=1" NO_GROUP " type=1" },
        { &montecito, "DATA_EAR_TLB_ALL",
          "ear dear dear_tlb opcm iarr darr mode=1 maxincr=1 umask=14" NO_GROUP " type=1" },
        { &montecito, "DATA_EAR_ALAT",
          "ear dear opcm iarr darr dear_alat mode=2 maxincr=1 umask=0" NO_GROUP " type=1" },
        { &montecito, "L1I_EAR_CACHE_LAT8",
          "ear iear iear_cache iarr mode=0 maxincr=1 umask=254" NO_GROUP " type=1" },
        { &montecito, "L1I_EAR_TLB_VHPT",
          "ear iear iear_tlb iarr mode=1 maxincr=1 umask=2" NO_GROUP " type=1" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        use_pmu(row->model->pmu);

        unsigned event = descriptor_named(row->event);

        expect_answers(row->model, row->event, event, row->want);
        use_pmu("core");
        expect_answers(row->model, row->event, event, row->want);
        restart_library();
        expect_answers(row->model, row->event, event, row->want);
    }
}

static void a_bad_index_gets_no_answer(void **state)
{
    const struct model models[] = { itanium, itanium2, montecito };

    (void)state;
    FOR_EACH_ROW(model, models) {
        expect_answers(model, model->pmu, model->event_count, "");
        expect_answers(model, model->pmu, 0x10000, "");
        expect_answers(model, model->pmu, UINT_MAX, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_answer_whichever_pmu_is_active),
        cmocka_unit_test(a_bad_index_gets_no_answer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
