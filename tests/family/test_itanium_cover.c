/* Seeded properties of the debug registers that cover code and data ranges. */
#include "support/expect.h"
#include "support/seeded.h"

#define ROUNDS      4000
#define PAIRS       4
#define MASK_BITS   ((UINT64_C(1) << 56) - 1)
#define SMALL_SPACE 64
#define IMPOSSIBLE  1000000

static void require(bool holds, const struct pfmx_ranges *ranges, const char *claim)
{
    for (unsigned i = 0; !holds && i < ranges->count; i++)
        print_error("range [%#" PRIx64 ", %#" PRIx64 ")\n", ranges->ranges[i].start,
                    ranges->ranges[i].end);
    if (!holds)
        fail_msg("it is false that %s", claim);
}

/* Reads the pairs as the hardware does. Returns the bytes covered that nobody asked for. */
static uint64_t check_blocks(const struct pfmx_ranges *ranges, const struct pfmx_cover *cover)
{
    unsigned pair = 0, pairs = cover->register_count / 2;
    uint64_t excess = 0;

    require(pairs <= PAIRS && !cover->fine, ranges, "it takes at most four blocks");
    for (unsigned i = 0; i < ranges->count; i++) {
        const struct pfmx_range *range = &ranges->ranges[i];

        require(pair < pairs && cover->range_of_pair[pair] == i, ranges, "each range has a pair");

        uint64_t first = cover->registers[2 * pair].value, last = first - 1;

        for (; pair < pairs && cover->range_of_pair[pair] == i; pair++) {
            const struct pfmx_register *address = &cover->registers[2 * pair], *mask = address + 1;
            uint64_t ignored = ~mask->value & MASK_BITS;

            require(address->number == 2 * pair && mask->number == 2 * pair + 1, ranges,
                    "the pairs are taken in order");
            require(!(ignored & (ignored + 1)) && !(address->value & ignored), ranges,
                    "each block is aligned to its size");
            require(address->value == last + 1, ranges, "the blocks are adjacent");
            require(mask->value >> 56 == (range->levels ? range->levels : PFMX_LEVEL_USER), ranges,
                    "each pair has its range's levels");
            last = address->value + ignored;
        }
        require(first <= range->start && last >= range->end - 1, ranges, "the cover contains it");
        require(cover->early[i] == range->start - first &&
                    cover->late[i] == last - (range->end - 1),
                ranges, "the offsets are true");
        excess += cover->early[i] + cover->late[i];
    }
    return excess;
}

static struct pfmx_range draw_range(uint64_t *seed, uint64_t step)
{
    uint64_t start = one_in(seed, 8) ? -(random_bits(seed) >> random_below(seed, 64))
                                     : random_bits(seed) >> random_below(seed, 64);
    uint64_t length = (random_bits(seed) >> (6 + random_below(seed, 58))) / step * step + step;

    start = start / step * step;
    start -= start + length < start ? length + step : 0;
    return (struct pfmx_range){ start, start + length, .levels = random_below(seed, 16) };
}

/* No block crosses a multiple of 2^56, so a range needs a pair for each such region it touches. */
static unsigned fewest_pairs(const struct pfmx_ranges *ranges)
{
    unsigned pairs = 0;

    for (unsigned i = 0; i < ranges->count; i++)
        pairs += 1 + ((ranges->ranges[i].end - 1) >> 56) - (ranges->ranges[i].start >> 56);
    return pairs;
}

static void every_cover_contains_its_ranges(void **state)
{
    static const struct {
        const char *pmu, *events;
        bool code;
    } rows[] = {
        { "itanium", "", true },
        { "itanium", "", false },
        { "itanium2", "", false },
        { "montecito",
          "IA64_TAGGED_INST_RETIRED_IBRP0_PMC32_33,IA64_TAGGED_INST_RETIRED_IBRP1_PMC34_35,"
          "IA64_TAGGED_INST_RETIRED_IBRP2_PMC32_33,IA64_TAGGED_INST_RETIRED_IBRP3_PMC34_35",
          true },
    };
    uint64_t seed = 1;

    (void)state;
    for (unsigned round = 0; round < ROW_COUNT(rows) * ROUNDS; round++) {
        unsigned n = round % ROW_COUNT(rows);
        struct pfmx_options options = { .use = rows[n].code ? PFMX_USE_CODE_RANGES
                                                            : PFMX_USE_DATA_RANGES };
        struct pfmx_ranges *ranges = rows[n].code ? &options.code : &options.data;
        struct pfmx_config config;

        ranges->count = 1 + random_below(&seed, PFMX_MAX_RANGES);
        ranges->flags = *rows[n].events ? PFMX_RANGE_NO_FINE_MODE : 0;
        for (unsigned i = 0; i < ranges->count; i++)
            ranges->ranges[i] = draw_range(&seed, rows[n].code ? 16 : 1);

        bool accepted =
            !pfmx_encode(expect_pmu(rows[n].pmu), rows[n].events, &options, &config, NULL);

        require(accepted == (fewest_pairs(ranges) <= PAIRS), ranges,
                "just the coverable are accepted");
        if (accepted)
            check_blocks(ranges, rows[n].code ? &config.code : &config.data);
    }
}

/* Tries every run of aligned blocks. A byte of excess costs more than all the pairs. */
static unsigned least_cost(const struct pfmx_ranges *ranges, unsigned index, unsigned pairs);

static unsigned extend_run(const struct pfmx_ranges *ranges, unsigned index, unsigned at,
                           unsigned pairs)
{
    unsigned end = ranges->ranges[index].end, best = IMPOSSIBLE;

    if (at >= end)
        return (at - end) * (PAIRS + 1) + least_cost(ranges, index + 1, pairs);
    for (unsigned size = 1; pairs > 0 && size <= SMALL_SPACE && at % size == 0; size *= 2) {
        unsigned cost = at + size > ranges->ranges[index].start
                            ? 1 + extend_run(ranges, index, at + size, pairs - 1)
                            : IMPOSSIBLE;

        best = cost < best ? cost : best;
    }
    return best;
}

static unsigned least_cost(const struct pfmx_ranges *ranges, unsigned index, unsigned pairs)
{
    unsigned best = IMPOSSIBLE;

    if (index == ranges->count)
        return 0;
    for (unsigned first = 0, start = ranges->ranges[index].start; pairs > 0 && first <= start;
         first++) {
        unsigned cost = (start - first) * (PAIRS + 1) + extend_run(ranges, index, first, pairs);

        best = cost < best ? cost : best;
    }
    return best;
}

static void small_covers_are_the_tightest_and_then_the_shortest(void **state)
{
    uint64_t seed = 2;

    (void)state;
    for (unsigned round = 0; round < ROUNDS / 4; round++) {
        struct pfmx_options options = { .use = PFMX_USE_DATA_RANGES, .data.count = 1 + round % 3 };

        for (unsigned i = 0; i < options.data.count; i++) {
            unsigned start = random_below(&seed, SMALL_SPACE);

            options.data.ranges[i] =
                (struct pfmx_range){ start, start + 1 + random_below(&seed, SMALL_SPACE - start),
                                     .levels = 0 };
        }

        struct pfmx_cover cover = expect_config("itanium2", "", &options).data;
        uint64_t cost =
            check_blocks(&options.data, &cover) * (PAIRS + 1) + cover.register_count / 2;

        require(cost == least_cost(&options.data, 0, PAIRS), &options.data, "no cover is better");
    }
}

static void fine_mode_rounds_its_limits_to_32_bytes(void **state)
{
    uint64_t seed = 3;

    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        uint64_t page = round % 2 ? 0x1000 : 0x10000;
        struct pfmx_options options = { .use = PFMX_USE_CODE_RANGES,
                                        .code.count = 1 + round / 2 % 2 };
        const struct pfmx_ranges *ranges = &options.code;

        for (unsigned i = 0; i < ranges->count; i++) {
            uint64_t base = random_bits(&seed) / page * page,
                     end = 1 + random_below(&seed, page / 16 - 1);

            options.code.ranges[i] = (struct pfmx_range){ base + 16 * random_below(&seed, end),
                                                          base + 16 * end, .levels = 0 };
        }

        struct pfmx_cover cover =
            expect_config(round % 2 ? "itanium2" : "montecito", "LOADS_RETIRED", &options).code;

        require(cover.fine && cover.register_count == 4 * ranges->count, ranges, "it is fine");
        for (unsigned i = 0; i < ranges->count; i++) {
            const struct pfmx_register *lower = &cover.registers[4 * i], *upper = lower + 2;
            uint64_t mask = (MASK_BITS & ~(page - 1)) | (uint64_t)PFMX_LEVEL_USER << 56;

            require(lower->number == 2 * i && upper->number == 2 * i + 4, ranges,
                    "it takes pairs c and c + 2");
            require(lower->value % 32 == 0 && upper->value % 32 == 16 && cover.early[i] < 32 &&
                        cover.late[i] < 32,
                    ranges, "the limits are the nearest steps");
            require(lower->value + cover.early[i] == ranges->ranges[i].start &&
                        upper->value + 16 - cover.late[i] == ranges->ranges[i].end,
                    ranges, "the offsets are true");
            require(lower[1].value == mask && upper[1].value == mask, ranges,
                    "the masks are a page's");
        }
    }
}

static void a_range_across_four_gigabytes_is_not_fine(void **state)
{
    const struct pfmx_options *options =
        OPTIONS(.use = PFMX_USE_CODE_RANGES, .code = RANGE_LIST(1, 0, RANGE(0x1000, 0x100001100)));
    struct pfmx_cover cover = expect_config("itanium2", "LOADS_RETIRED", options).code;

    (void)state;
    assert_int_equal(check_blocks(&options->code, &cover), 0x200000000 - 0x100000100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cover_contains_its_ranges),
        cmocka_unit_test(small_covers_are_the_tightest_and_then_the_shortest),
        cmocka_unit_test(fine_mode_rounds_its_limits_to_32_bytes),
        cmocka_unit_test(a_range_across_four_gigabytes_is_not_fine),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
