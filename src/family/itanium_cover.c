/* Covers address ranges with aligned blocks. */
#include "family/itanium.h"

/* The top eight address bits are always compared. */
#define MAX_SIZE_LOG RANGE_MASK_WIDTH

static void keep_better(struct blocks *best, const struct blocks *front, const struct blocks *back)
{
    uint64_t excess = front->excess + back->excess;
    unsigned count = front->count + back->count;

    if (best->count && (excess > best->excess || (excess == best->excess && count >= best->count)))
        return;
    *best = *front;
    for (unsigned i = 0; i < back->count; i++)
        best->of[best->count++] = back->of[i];
    best->excess = excess;
}

/* With one pair, the smallest enclosing block. With more, cut at its middle and share them. */
static NEVER_INLINE bool cover_run(uint64_t first, uint64_t last, unsigned pairs,
                                   struct blocks *best)
{
    uint64_t low_bits = 0;
    unsigned size_log = 0;

    for (; (first ^ last) & ~low_bits; size_log++)
        low_bits = low_bits << 1 | 1;

    best->count = 0;
    if (size_log <= MAX_SIZE_LOG) {
        *best = (struct blocks){ .count = 1,
                                 .excess = low_bits - (last - first),
                                 .of = { { first & ~low_bits, (uint8_t)size_log, 0 } } };
        if (best->excess == 0)
            return true;
    }

    uint64_t middle = last & ~(low_bits >> 1);

    for (unsigned share = 1; share < pairs; share++) {
        struct blocks low, high;

        if (cover_run(first, middle - 1, share, &low) &&
            cover_run(middle, last, pairs - share, &high))
            keep_better(best, &low, &high);
    }
    return best->count > 0;
}

NEVER_INLINE bool pfmx_cover_ranges(const struct pfmx_range *ranges, unsigned count, unsigned pairs,
                                    struct blocks *best)
{
    if (count == 1)
        return cover_run(ranges->start, ranges->end - 1, pairs, best);

    best->count = 0;
    for (unsigned share = pairs - (count - 1); share > 0; share--) {
        struct blocks front, back;

        if (!pfmx_cover_ranges(ranges, 1, share, &front) ||
            !pfmx_cover_ranges(ranges + 1, count - 1, pairs - share, &back))
            continue;
        for (unsigned i = 0; i < back.count; i++)
            back.of[i].range++;
        keep_better(best, &front, &back);
    }
    return best->count > 0;
}
