/* Encoding in a signal handler, within the stack that pfmx.h promises. */
#define _DEFAULT_SOURCE
#include "support/expect.h"
#include "support/oracle.h"
#include "support/seeded.h"

#include <perfmon/pfmx_request.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The kernel's signal frame takes up to 12 KiB of it. */
#define STACK_SIZE (64 * 1024)
#define ROUNDS     150

/* Sanitizers and -O0 pad every frame, and ASan keeps a shadow of the stack that the pattern would
 * trip. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define PADDED_FRAMES
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__ia64__) ||          \
    !defined(__OPTIMIZE__)
#define PADDED_FRAMES
#endif

static struct {
    const struct pfmx_pmu *pmu;
    const char *list;
    const struct pfmx_options *options;
    struct pfmx_event events[PFMX_MAX_EVENTS + 1];
    size_t count;
    struct pfmx_config config;
    struct pfmx_error error;
    struct pfmx_request request;
    struct pfmx_request_error request_error;
    enum pfmx_status of_text, of_events;
    bool explains;
    uintptr_t top;
} call;

static unsigned char *stack;
static size_t deepest[2]; /* with no error struct, and with one */

static void encode_every_way(int signal)
{
    struct pfmx_error *error = call.explains ? &call.error : NULL;

    (void)signal;
    call.top = (uintptr_t)__builtin_frame_address(0);
    call.of_text = pfmx_encode(call.pmu, call.list, call.options, &call.config, error);
    call.of_events =
        pfmx_encode_events(call.pmu, call.events, call.count, call.options, &call.config, error);
    if (call.explains && !pfmx_request_parse(&call.request, call.list, &call.request_error))
        pfmx_request_encode(&call.request, &call.request_error);
}

static int install_guarded_stack(void **state)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *mapping =
        mmap(NULL, page + STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sigaction action = { .sa_handler = encode_every_way, .sa_flags = SA_ONSTACK };

    (void)state;
    if (mapping == MAP_FAILED)
        return -1;
    stack = mapping + page;
    return mprotect(mapping, page, PROT_NONE) ||
           sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = STACK_SIZE }, NULL) ||
           sigaction(SIGUSR1, &action, NULL);
}

static void measure_call(const char *name)
{
    /* This also has the dynamic linker bind mem* and strlen, which takes stack of its own. */
    encode_every_way(0);

    enum pfmx_status of_text = call.of_text, of_events = call.of_events;

    call.of_text = call.of_events = PFMX_E_SYSTEM;
#ifndef PADDED_FRAMES
    mark_untouched(stack, STACK_SIZE);
#endif
    raise(SIGUSR1);
    if (call.of_text != of_text || call.of_events != of_events)
        fail_msg("%s %s: the handler got another result", name, call.list);
#ifndef PADDED_FRAMES
    const unsigned char *low = stack;

    while (is_untouched(low, 16))
        low += 16;
    if (call.top - (uintptr_t)low > deepest[call.explains])
        deepest[call.explains] = call.top - (uintptr_t)low;
    if (deepest[call.explains] > (call.explains ? PFMX_MAX_STACK : PFMX_MAX_ENCODE_STACK))
        fail_msg("%s %s: %zu bytes of stack", name, call.list, deepest[call.explains]);
#endif
}

static void measure(const char *pmu, const char *list, const struct pfmx_options *options)
{
    static char workspace[128 * 1024];
    const struct pfmx_part part = { .pmu = expect_pmu(pmu), .options = options };

    assert_int_equal(pfmx_request_init(&call.request, &part, 1, workspace, sizeof workspace),
                     PFMX_OK);
    call.pmu = part.pmu;
    call.list = list;
    call.options = options;
    call.count = 0;
    for (const char *rest = list; *rest; rest += *rest != '\0') {
        char text[128];
        size_t length = pfmx_event_length(rest);

        snprintf(text, sizeof text, "%.*s", (int)length, rest);
        call.count += pfmx_event_parse(call.pmu, text, &call.events[call.count], NULL) == PFMX_OK;
        rest += length;
    }

    for (unsigned explains = 0; explains < 2; explains++) {
        call.explains = explains;
        measure_call(pmu);
    }
}

static void searches_and_their_explanations_stay_within_the_bound(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (size_t i = 0; i < oracle_model_count; i++) {
        const struct model *model = &oracle_models[i];

        for (unsigned round = 0; round < ROUNDS; round++) {
            unsigned count = 1 + random_below(&seed, round % 4 ? 12 : PFMX_MAX_EVENTS + 1);
            char list[PFMX_MAX_TEXT], *end = list;

            for (unsigned n = 0; n < count; n++)
                end += sprintf(end, "%s%s", n ? "," : "",
                               model->samples[random_below(&seed, model->sample_count)].text);
            measure(model->pmu, list,
                    OPTIONS(.target.smt_off = round % 2, .rules = round % 3 == 0));
        }
    }
}

static void covers_and_long_messages_stay_within_the_bound(void **state)
{
    const struct pfmx_options *ranges =
        OPTIONS(.use = PFMX_USE_CODE_RANGES | PFMX_USE_DATA_RANGES,
                .code = RANGE_LIST(1, 0, RANGE(0x1230, 0x987650)),
                .data = RANGE_LIST(2, 0, RANGE(0x1235, 0x987651), RANGE(0x7771, 0x7777777)));

    (void)state;
    measure("itanium", "LOADS_RETIRED", ranges);
    measure("montecito", "LOADS_RETIRED,L2D_BYPASS_L2_DATA1,DATA_REFERENCES_SET0", ranges);
    measure("itanium", "LOADS_RETIRED,LOADS_RETIRED,LOADS_RETIRED,LOADS_RETIRED,LOADS_RETIRED",
            ranges);
    measure("clx", "OCR", NULL);
    measure("skl", "{r1c2,r2c2,r4c2,r8c2,r10c2}", OPTIONS(.rules = PFMX_RULES_LINUX));
    measure("glm", "cpu/OFFCORE_RESPONSE:request=DEMAND_RFO/", NULL);
    measure("itanium2", "IA64_INST_RETIRED",
            OPTIONS(.use = PFMX_USE_DATA_RANGES,
                    .data = RANGE_LIST(4, 0, RANGE(0x11, 0x55), RANGE(0x1235, 0x987651),
                                       RANGE(0x7771, 0x7777777), RANGE(3, 7))));
    measure(
        "itanium2", "LOADS_RETIRED",
        OPTIONS(.use = PFMX_USE_DATA_RANGES, .data = RANGE_LIST(1, 0, RANGE(0x1235, 0x987651))));
    measure("skl",
            "skl::cpu/OFFCORE_RESPONSE:request=DEMAND_RFO:response=L3_HIT.SNOOP_MISS,period=99/p",
            NULL);
    /* libpfm4's names, with aliases and default masks. */
    measure("skl", "skl::cpu/OFFCORE_RESPONSE_0:ANY_RFO:L3_HIT,period=99/,L2_LINES_IN:ANY:c=1",
            NULL);
    measure("hsw", "cpu/L2_RQSTS:MISS:0x3/,cpu/LLC_MISSES,inv=1/,OFFCORE_RESPONSE_1:ANY_DATA:Q",
            NULL);
    measure("wsm", "cpu/OFFCORE_RESPONSE_0:ANY_DATA:LOCAL_CACHE:u0x1/,MEM_INST_RETIRED:LOADS",
            NULL);
    measure("wsm", "cpu/OFFCORE_REQUESTS_OUTSTANDING:READ_DATA_NOT_EMPTY/", NULL);
    measure("nhm", "cpu/OFFCORE_RESPONSE_0:ANY_RFO:L3_HIT/", NULL);
    measure("nhm", "cpu/cache-misses:0x4f,name=a/", NULL);
    measure("spr", "topdown-retiring,cpu/mem-loads,ldlat=30/P,cpu/r1c2,cmask=2/P", NULL);
    measure("power10", "cpu/cycles,thresh_sel=1,pmc=0/,cycles,cycles,PM_DATA_FROM_L2_ALL", NULL);
    print_message("deepest stack: %zu bytes, and %zu with errors and requests\n", deepest[0],
                  deepest[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_and_their_explanations_stay_within_the_bound),
        cmocka_unit_test(covers_and_long_messages_stay_within_the_bound),
    };

    return cmocka_run_group_tests(tests, install_guarded_stack, NULL);
}
