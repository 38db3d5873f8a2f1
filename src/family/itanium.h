/* What the files on the Itanium family share. The models differ only in their tables. */
#ifndef PFMX_FAMILY_ITANIUM_H
#define PFMX_FAMILY_ITANIUM_H

#include "family/family.h"

#define USE_MATCHERS (PFMX_USE_MATCHER1 | PFMX_USE_MATCHER2)
#define USE_RANGES   (PFMX_USE_CODE_RANGES | PFMX_USE_DATA_RANGES)

/* Filter channels, and pairs of debug registers of each kind. */
#define CHANNELS     4
#define ALL_CHANNELS (BIT(CHANNELS) - 1)

/* A pair's second register: a mask of the low address bits, and above it the levels. */
#define RANGE_MASK_WIDTH 56
#define RANGE_MASK_BITS  (BIT64(RANGE_MASK_WIDTH) - 1)

/* The channels that opcode matcher 0 or 1 serves. */
#define MATCHER_CHANNELS(matcher) (0x5u << (matcher))

static inline bool uses(const struct job *job, unsigned units)
{
    return job->target.options->use & units;
}

/* The first event that has none of these flags, or NO_EVENT. */
static inline unsigned first_without(const struct job *job, uint64_t flags)
{
    for (unsigned i = 0; i < job->count; i++)
        if (!(job->events[i].flags & flags))
            return i;
    return NO_EVENT;
}

/* The channels that the events with one of these flags watch. */
static inline unsigned watched_channels(const struct job *job, uint64_t flags)
{
    unsigned channels = 0;

    for (unsigned i = 0; i < job->count; i++)
        if (job->events[i].flags & flags)
            channels |= BIT(definition_in(&job->events[i])->itanium.channel);
    return channels;
}

enum fault pfmx_itanium_claim_samplers(struct job *job);
enum fault pfmx_itanium_claim_matchers(struct job *job);
enum fault pfmx_itanium_claim_ranges(struct job *job);
RARE void pfmx_itanium_emit_ranges(struct job *job, struct pfmx_config *config);

/*
 * An aligned run of 2^size_log addresses, which one pair of debug registers matches. It is packed
 * for the sake of the stack, since the search for a cover holds eight at each level.
 */
struct __attribute__((packed)) block {
    uint64_t start;
    uint8_t size_log;
    uint8_t range;
};

struct blocks {
    unsigned count;
    uint64_t excess; /* bytes covered that no range asked for */
    struct block of[CHANNELS];
};

/*
 * Cover ranges with at most `pairs` blocks, at least one each: with the least excess, and then
 * the fewest blocks. Blocks come range by range, in rising order. False if they are too large.
 */
bool pfmx_cover_ranges(const struct pfmx_range *ranges, unsigned count, unsigned pairs,
                       struct blocks *best);

#endif
