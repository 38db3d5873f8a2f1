/*
 * POWER's assignments and MMCRs against brute force, on seeded random codes. The rules are stated
 * anew here, from the architecture's bit positions, and use nothing of the library's tables.
 */
#include "support/expect.h"
#include "support/seeded.h"

#include <stdio.h>
#include <string.h>

#define ROUNDS     4000
#define MAX_EVENTS 6
#define MAX_PAIRS  11
#define UNCLAIMED  UINT64_MAX

enum {
    MMCR0,
    MMCR1,
    MMCRA,
    MMCR2,
    MMCR3,
    MMCR_COUNT
};
enum shared {
    L1,
    RADIX,
    SAMPLE_MODE,
    THRESHOLD,
    FABRIC,
    GROUP,
    L2L3,
    EBB,
    IFM,
    SHARED_COUNT
};

static const struct model {
    const char *pmu;
    unsigned generation, pair_count;
    uint64_t pairs[MAX_PAIRS][2];
} models[] = {
    /* clang-format off */
    { "power8", 8, 11,
      { { 0x10134, 0x301e2 }, { 0x10138, 0x40138 }, { 0x18082, 0x3e05e }, { 0x1d14e, 0x401e8 },
        { 0x1e054, 0x4000a }, { 0x20036, 0x40036 }, { 0x200f2, 0x300f2 }, { 0x200f4, 0x600f4 },
        { 0x2013c, 0x3012e }, { 0x3e054, 0x400f0 }, { 0x400fa, 0x500fa } } },
    { "power9", 9, 5,
      { { 0x20036, 0x40036 }, { 0x200f2, 0x300f2 }, { 0x200f4, 0x600f4 }, { 0x3e054, 0x400f0 },
        { 0x400fa, 0x500fa } } },
    { "power10", 10, 2, { { 0x2, 0x500fa }, { 0x1e, 0x600f4 } } },
    /* clang-format on */
};

struct trial {
    const struct model *model;
    uint32_t reserved;
    unsigned count;
    uint64_t named[MAX_EVENTS];

    /* The answer. */
    uint64_t used[MAX_EVENTS];
    unsigned counters[MAX_EVENTS];
};

static uint64_t bits(uint64_t code, unsigned high, unsigned low)
{
    return code >> low & ((UINT64_C(2) << (high - low)) - 1);
}

static bool is_l2_or_l3(uint64_t code)
{
    return bits(code, 15, 12) >= 6 && bits(code, 15, 12) <= 9;
}

/* The value that a code needs in a shared field. */
static uint64_t claim(unsigned generation, uint64_t code, enum shared field)
{
    bool is_fabric =
        generation == 8 && ((code & 0xff0fe) == 0x30056 || (code & 0xff0fe) == 0x4f052);
    uint64_t threshold = bits(code, generation == 10 ? 39 : 49, 29), l1 = bits(code, 21, 20);
    const struct {
        bool claims;
        uint64_t value;
    } fields[] = {
        [L1] = { generation == 8 ? bits(code, 22, 22) : !is_l2_or_l3(code) || l1, l1 },
        [RADIX] = { generation == 10, bits(code, 9, 9) },
        [SAMPLE_MODE] = { bits(code, 8, 8), bits(code, 28, 24) },
        [THRESHOLD] = { generation == 8 ? !is_fabric : threshold != 0, threshold },
        [FABRIC] = { is_fabric, bits(code, 39, 32) },
        [GROUP] = { generation == 9 && is_l2_or_l3(code), bits(code, 7, 0) },
        [L2L3] = { generation == 10 && bits(code, 15, 12) == 6, bits(code, 44, 40) },
        [EBB] = { true, bits(code, 63, 63) },
        [IFM] = { bits(code, 62, 62), bits(code, 61, 60) },
    };

    return fields[field].claims && (bits(code, 19, 16) <= 4 || field >= EBB) ? fields[field].value
                                                                             : UNCLAIMED;
}

static bool agrees_with_earlier(const struct trial *trial, unsigned event)
{
    for (unsigned other = 0; other < event; other++) {
        for (unsigned field = 0; field < SHARED_COUNT; field++) {
            uint64_t mine = claim(trial->model->generation, trial->used[event], field);
            uint64_t theirs = claim(trial->model->generation, trial->used[other], field);

            if (mine != UNCLAIMED && theirs != UNCLAIMED && mine != theirs)
                return false;
        }
    }
    return true;
}

static bool has_partner(const struct trial *trial)
{
    bool wanted = false, given = false;

    for (unsigned i = 0; i < trial->count; i++) {
        wanted |= trial->model->generation == 9 && is_l2_or_l3(trial->used[i]);
        given |= is_l2_or_l3(trial->used[i]) && bits(trial->used[i], 19, 16) == 4;
    }
    return given || !wanted;
}

static uint64_t alternative(const struct model *model, uint64_t code)
{
    for (unsigned i = 0; i < 2 * model->pair_count; i++)
        if (model->pairs[i / 2][i % 2] == code)
            return model->pairs[i / 2][!(i % 2)];
    return code;
}

/* The first legal assignment in event order, each event preferring a fixed counter. */
static bool assign(struct trial *trial, unsigned event, uint32_t taken)
{
    static const unsigned preferred[] = { 5, 6, 1, 2, 3, 4 };

    if (event == trial->count)
        return has_partner(trial);

    const uint64_t codes[] = { trial->named[event],
                               alternative(trial->model, trial->named[event]) };

    FOR_EACH_ROW(counter, preferred) {
        for (unsigned i = 0; i < (codes[0] == codes[1] ? 1u : 2u); i++) {
            uint64_t own = bits(codes[i], 19, 16);

            trial->used[event] = codes[i];
            trial->counters[event] = *counter;
            if ((own ? own == *counter : *counter <= 4) && !(taken >> *counter & 1) &&
                agrees_with_earlier(trial, event) &&
                assign(trial, event + 1, taken | 1u << *counter))
                return true;
        }
    }
    return false;
}

static uint64_t claimed(unsigned generation, uint64_t code, enum shared field)
{
    return claim(generation, code, field) == UNCLAIMED ? 0 : claim(generation, code, field);
}

static void add_general(unsigned generation, uint64_t code, unsigned place, uint64_t *mmcr)
{
    uint64_t mode = claimed(generation, code, SAMPLE_MODE);
    uint64_t threshold = claimed(generation, code, THRESHOLD);

    mmcr[MMCR1] |= bits(code, 7, 0) << (24 - 8 * place) | bits(code, 15, 12) << (60 - 4 * place) |
                   claimed(generation, code, L1) << 46 | claimed(generation, code, RADIX) << 45 |
                   claimed(generation, code, FABRIC) << 36;
    mmcr[MMCR1] |= generation == 8 ? bits(code, 11, 11) << (35 - place)
                                   : bits(code, 11, 10) << (38 - 2 * place);
    mmcr[MMCRA] |= bits(code, 8, 8) | bits(mode, 1, 0) << 1 | bits(mode, 4, 2) << 4 |
                   bits(threshold, 2, 0) << 16 | bits(threshold, 10, 3) << 8 |
                   bits(threshold, 20, 11) << (generation == 8 ? 32 : 45);
    mmcr[MMCR2] |= claimed(generation, code, L2L3) << 3;
    mmcr[MMCR3] |= generation == 10 ? bits(code, 59, 45) << (49 - 15 * place) : 0;
}

/* For events that count at user level. */
static void compute_mmcrs(const struct trial *trial, uint64_t *mmcr)
{
    unsigned generation = trial->model->generation;
    uint64_t sdar = 0, all = 0, counters = 0;

    for (unsigned i = 0; i < trial->count; i++) {
        uint64_t code = trial->used[i];
        uint64_t mode = generation == 9 ? bits(code, 51, 50) : bits(code, 23, 22);
        unsigned place = trial->counters[i] - 1;

        if (place < 4)
            add_general(generation, code, place, mmcr);
        mmcr[MMCRA] |= claimed(generation, code, IFM) << 30;
        mmcr[MMCR2] |= UINT64_C(0x41) << (57 - 9 * place);
        sdar |= mode ? mode : 2;
        all |= code;
        counters |= 1u << place;
    }
    mmcr[MMCR0] = (counters & 0x01 ? 0x8000 : 0) | (counters & 0x3e ? 0x4000 : 0) |
                  (counters & 0x30 ? 0 : 0x10) | (generation == 10 ? 0x300 : 0);
    mmcr[MMCRA] |= (generation == 8 ? 1 : bits(all, 8, 8) ? 0 : sdar) << 42;
    mmcr[MMCRA] |= (uint64_t)(generation == 10 && !bits(all, 62, 62)) << 37;
}

/* Mostly 0, so that events often agree. */
static uint64_t seldom(uint64_t *seed, uint64_t limit)
{
    return one_in(seed, 10) ? random_bits(seed) % limit : 0;
}

/* A valid code. */
static uint64_t draw_code(const struct model *model, uint64_t *seed, bool ebb)
{
    static const uint64_t bases[] = { 0x001e, 0x0002, 0xc840, 0xc1e0, 0x6080, 0x6880, 0x9082 };
    static const uint64_t fabric[] = { 0x30056, 0x4f053 }, sample_modes[] = { 0, 0, 0x01, 0x16 };
    uint64_t code = bases[random_below(seed, ROW_COUNT(bases))];

    if (one_in(seed, 3))
        return model->pairs[random_below(seed, model->pair_count)][random_below(seed, 2)];
    code |= (uint64_t)(ebb || one_in(seed, 2) ? 1 + random_below(seed, 4) : 0) << 16;
    if (model->generation == 8 && one_in(seed, 8))
        code = fabric[random_below(seed, 2)];
    if (bits(code, 8, 8))
        code |= sample_modes[random_below(seed, ROW_COUNT(sample_modes))] << 24;
    code |= seldom(seed, 8) << 29 | seldom(seed, 15) << 32 | seldom(seed, 15) << 36;
    if (model->generation == 8)
        code |= (is_l2_or_l3(code) ? 0 : random_bits(seed) & 0x7) << 20 | seldom(seed, 0x80) << 40;
    else if (model->generation == 9)
        code |= seldom(seed, 4) << 20 | seldom(seed, 0x80) << 40 | seldom(seed, 4) << 50;
    else
        code |= seldom(seed, 4) << 9 | seldom(seed, 16) << 20 | seldom(seed, 1 << 20) << 40;
    return code | (ebb ? UINT64_C(1) << 63 | (seldom(seed, 4) | (random_bits(seed) & 4)) << 60 : 0);
}

static bool check_trial(struct trial *trial)
{
    char list[MAX_EVENTS * 20], *end = list;
    uint64_t mmcr[MMCR_COUNT] = { 0 };
    struct pfmx_config config;
    struct pfmx_error error = { 0 };

    for (unsigned i = 0; i < trial->count; i++)
        end += sprintf(end, "%sr%016" PRIx64, i ? "," : "", trial->named[i]);

    const char *pmu = trial->model->pmu;
    bool fits = assign(trial, 0, trial->reserved);
    enum pfmx_status status =
        pfmx_encode(expect_pmu(pmu), list, TARGET(.reserved = trial->reserved), &config, &error);

    if (status != (fits ? PFMX_OK : PFMX_E_NO_ASSIGNMENT))
        fail_msg("%s %s: got %s %s", pmu, list, pfmx_status_name(status), error.message);
    if (!fits)
        return false;
    for (unsigned i = 0; i < trial->count; i++)
        if (config.events[i].counter != trial->counters[i] ||
            config.events[i].perf.config != trial->named[i])
            fail_msg("%s %s: event %u is not on counter %u", pmu, list, i, trial->counters[i]);
    compute_mmcrs(trial, mmcr);
    assert_int_equal(config.pmc_count, trial->model->generation == 10 ? 5 : 4);
    for (const struct pfmx_register *pmc = config.pmcs; pmc < config.pmcs + config.pmc_count; pmc++)
        if (pmc->value != mmcr[pmc->number])
            fail_msg("%s %s: %s is %#" PRIx64 ", want %#" PRIx64, pmu, list, pmc->name, pmc->value,
                     mmcr[pmc->number]);
    return true;
}

static void assignments_and_registers_agree_with_brute_force(void **state)
{
    (void)state;
    FOR_EACH_ROW(model, models) {
        uint64_t seed = model->generation;
        unsigned fitting = 0;

        for (unsigned round = 0; round < ROUNDS; round++) {
            struct trial trial = { .model = model, .count = 1 + random_below(&seed, MAX_EVENTS) };
            bool ebb = one_in(&seed, 10);

            trial.reserved = (uint32_t)seldom(&seed, 0x40) << 1;
            for (unsigned i = 0; i < trial.count; i++)
                trial.named[i] = draw_code(model, &seed, ebb);
            fitting += check_trial(&trial);
        }
        if (fitting < ROUNDS / 5 || fitting > ROUNDS - ROUNDS / 5)
            fail_msg("%s: %u of %u sets fit, which tests too little", model->pmu, fitting, ROUNDS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assignments_and_registers_agree_with_brute_force),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
