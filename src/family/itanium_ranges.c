/* Itanium's code and data ranges: which channels they take, and their control registers. */
#include "family/itanium.h"

#define BUNDLE    16
#define FINE_STEP 32

#define MAX_LEVELS 0xf

#define CODE_PAIR_IGNORED(pair) BIT64(1 + 3 * (pair))

/* A channel's two bits of the data range control say what does not restrict it. */
enum {
    DATA_AND_CODE,
    CODE_ONLY,
    DATA_ONLY,
    UNRESTRICTED
};
#define CHANNEL_CONFIG_SHIFT(channel) (3 + 8 * (channel))
#define CHANNEL_ENABLED(channel)      BIT64(45 + (channel))

static enum fault check_ranges(const struct job *job, const struct pfmx_ranges *ranges, bool code)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned known_flags = 0;

    if (code && pmu->fine_page)
        known_flags = PFMX_RANGE_INVERT | PFMX_RANGE_NO_FINE_MODE;
    if (code && pmu->rules & RULE_FETCH_KINDS)
        known_flags |= PFMX_RANGE_DEMAND_FETCH | PFMX_RANGE_PREFETCH;
    if (ranges->flags & ~known_flags)
        return FAULT_BAD_SETTING;
    if (ranges->count == 0 || ranges->count > PFMX_MAX_RANGES)
        return code ? FAULT_CODE_RANGE : FAULT_DATA_RANGE;
    for (unsigned i = 0; i < ranges->count; i++) {
        const struct pfmx_range *range = &ranges->ranges[i];

        if (range->start >= range->end)
            return code ? FAULT_CODE_RANGE : FAULT_DATA_RANGE;
        if (code && (range->start | range->end) % BUNDLE)
            return FAULT_CODE_ALIGNMENT;
        if (range->levels > MAX_LEVELS)
            return FAULT_BAD_SETTING;
    }
    return FAULT_NONE;
}

/* Writes the debug registers of one kind of range. */
struct writer {
    const struct job *job;
    const struct pfmx_ranges *ranges;
    struct pfmx_cover *cover; /* NULL while only the pairs are wanted */
    bool code, fine;
    unsigned pairs; /* those in use */
};

static void add_pair(struct writer *w, unsigned pair, unsigned range, uint64_t address,
                     uint64_t size)
{
    static const char names[2][2 * CHANNELS][5] = {
        { "DBR0", "DBR1", "DBR2", "DBR3", "DBR4", "DBR5", "DBR6", "DBR7" },
        { "IBR0", "IBR1", "IBR2", "IBR3", "IBR4", "IBR5", "IBR6", "IBR7" },
    };
    uint64_t levels = unit_levels(w->job, w->ranges->ranges[range].levels);
    uint64_t values[2] = { address, (-size & RANGE_MASK_BITS) | levels << RANGE_MASK_WIDTH };

    w->pairs |= BIT(pair);
    if (!w->cover)
        return;
    w->cover->range_of_pair[w->cover->register_count / 2] = (uint8_t)range;
    for (unsigned number = 2 * pair; number < 2 * pair + 2; number++) {
        struct pfmx_register *out = &w->cover->registers[w->cover->register_count++];

        describe_unnumbered(w->job->target.pmu, names[w->code][number], values[number % 2], out);
        out->number = out->address = number;
        out->space = PFMX_SPACE_SYSTEM;
    }
}

/* Give the ranges the lowest of these pairs, as many as make the cover tighter. */
static enum fault spread(struct writer *w, unsigned pairs)
{
    struct blocks blocks;

    if (!pfmx_cover_ranges(w->ranges->ranges, w->ranges->count, count_bits(pairs), &blocks))
        return w->code ? FAULT_CODE_TOO_BIG : FAULT_DATA_TOO_BIG;
    for (unsigned i = 0; i < blocks.count; i++, pairs &= pairs - 1) {
        const struct block *block = &blocks.of[i];
        const struct pfmx_range *range = &w->ranges->ranges[block->range];

        if (w->cover && (i == 0 || block->range != block[-1].range))
            w->cover->early[block->range] = range->start - block->start;
        if (w->cover)
            w->cover->late[block->range] = block->start + BIT64(block->size_log) - range->end;
        add_pair(w, lowest_bit(pairs), block->range, block->start, BIT64(block->size_log));
    }
    return FAULT_NONE;
}

/* In fine mode one pair holds the first bundle counted, and the pair two further on the last. */
static void add_fine_limits(struct writer *w, unsigned channel, unsigned index)
{
    const struct pfmx_range *range = &w->ranges->ranges[index];
    uint32_t page = w->job->target.pmu->fine_page;
    uint64_t early = range->start % FINE_STEP, late = -range->end % FINE_STEP;

    add_pair(w, channel, index, range->start - early, page);
    add_pair(w, channel + 2, index, range->end + late - BUNDLE, page);
    if (w->cover) {
        w->cover->early[index] = early;
        w->cover->late[index] = late;
    }
}

static bool is_fine(const struct pfmx_pmu *pmu, const struct pfmx_ranges *ranges)
{
    for (unsigned i = 0; i < ranges->count; i++)
        if ((ranges->ranges[i].start ^ ranges->ranges[i].end) >= pmu->fine_page)
            return false;
    return !(ranges->flags & PFMX_RANGE_NO_FINE_MODE);
}

/* The channels that must hold a single range for every event to obey it. */
static enum fault asked_channels(struct job *job, unsigned *channels)
{
    unsigned flags = job->target.options->code.flags;
    unsigned by_kind =
        (flags & PFMX_RANGE_DEMAND_FETCH ? BIT(0) : 0) | (flags & PFMX_RANGE_PREFETCH ? BIT(1) : 0);

    *channels = 0;
    for (unsigned i = 0; i < job->count; i++) {
        const struct resolved *event = &job->events[i];

        if (event->flags & IS_FETCH_OR_PREFETCH && !by_kind)
            return blame_event(job, i, FAULT_FETCH_KIND);
        if (event->flags & IS_FETCH_OR_PREFETCH)
            *channels |= by_kind;
        else if (event->flags & IS_PREFETCH)
            *channels |= BIT(1);
        else if (event->flags & IS_FILTER_CODE_RANGE && definition_in(event)->itanium.channel == 0)
            *channels |= BIT(0);
    }
    if (!*channels)
        *channels = BIT(0);
    return FAULT_NONE;
}

static enum fault place_on_channels(struct job *job, struct writer *w)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned count = w->ranges->count, channels = BIT(0) | BIT(1), barred = 0, index = 0;
    bool retired = job->count > 0 && first_without(job, IS_RETIRED) == NO_EVENT;
    enum fault fault = FAULT_NONE;

    if (retired && pmu->rules & RULE_MATCHERS_BAR_CHANNELS)
        barred = (uses(job, PFMX_USE_MATCHER1) ? MATCHER_CHANNELS(1) : 0) |
                 (uses(job, PFMX_USE_MATCHER2) ? MATCHER_CHANNELS(0) : 0);
    w->fine = is_fine(pmu, w->ranges);
    if (retired && !w->fine) {
        channels = watched_channels(job, IS_RETIRED);
        if (count_bits(channels) < count)
            return FAULT_TOO_FEW_CHANNELS;
        return count_bits(channels & ~barred) < count ? FAULT_BARRED_CHANNEL
                                                      : spread(w, channels & ~barred);
    }
    if (count == 1)
        fault = asked_channels(job, &channels);
    else if (!w->fine || count > 2 || job->flags & (IS_PREFETCH | IS_FETCH_OR_PREFETCH))
        fault = FAULT_TOO_MANY_RANGES;
    if (!fault && channels & barred)
        fault = FAULT_BARRED_CHANNEL;
    FOR_EACH_BIT(channel, fault ? 0 : channels) {
        if (w->fine)
            add_fine_limits(w, channel, count == 1 ? 0 : index++);
        else
            fault = spread(w, BIT(channel));
    }
    return fault;
}

static enum fault cover_ranges(struct job *job, struct writer *w)
{
    return w->code && job->target.pmu->fine_page ? place_on_channels(job, w)
                                                 : spread(w, ALL_CHANNELS);
}

/* The covers are large, so a job keeps none, and they are worked out again for the output. */
void pfmx_itanium_emit_ranges(struct job *job, struct pfmx_config *config)
{
    const struct pfmx_options *options = job->target.options;
    struct writer code = { job, &options->code, &config->code, .code = true };
    struct writer data = { job, &options->data, &config->data, .code = false };

    if (uses(job, PFMX_USE_CODE_RANGES)) {
        config->code = (struct pfmx_cover){ 0 };
        cover_ranges(job, &code);
        config->code.fine = code.fine;
    }
    if (uses(job, PFMX_USE_DATA_RANGES)) {
        config->data = (struct pfmx_cover){ 0 };
        cover_ranges(job, &data);
    }
}

static enum fault claim_code_control(struct job *job, unsigned pairs, bool fine)
{
    struct packer control = pfmx_start_packing(job, ROLE_CODE_CONTROL);

    for (unsigned i = 0; pairs & BIT(1) && i < job->count; i++)
        if (job->events[i].flags & IS_NEEDS_CHANNEL_1_IDLE)
            return blame_event(job, i, FAULT_CHANNEL_1_BUSY);
    control.value |= control.row->pmc.idle;
    FOR_EACH_BIT(pair, pairs) {
        control.value &= ~CODE_PAIR_IGNORED(pair);
    }
    pfmx_pack_flag(&control, FIELD_FINE, fine);
    return pfmx_claim_packed(job, ROLE_CODE_CONTROL, control);
}

static enum fault claim_data_control(struct job *job, unsigned code, unsigned data)
{
    uint64_t value = role_row(job->target.pmu, ROLE_DATA_CONTROL)->pmc.idle;

    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        bool has_code = code & BIT(channel), matches = uses(job, PFMX_USE_MATCHER1 << channel % 2);
        uint64_t config = has_code ? CODE_ONLY : UNRESTRICTED;

        if (data & BIT(channel))
            config = has_code || matches ? DATA_AND_CODE : DATA_ONLY;
        value &= ~((UNRESTRICTED ^ config) << CHANNEL_CONFIG_SHIFT(channel));
        value |= config == UNRESTRICTED ? 0 : CHANNEL_ENABLED(channel);
    }
    return pfmx_claim_role(job, ROLE_DATA_CONTROL, value);
}

/* The first Itanium's data range is a bit of the D-EAR's register, which may be in use already. */
static enum fault claim_data_bit(struct job *job)
{
    if (!uses(job, PFMX_USE_DATA_RANGES) || pfmx_role_claim(job, ROLE_DEAR))
        return FAULT_NONE;
    job->bare_roles |= BIT(ROLE_DATA_CONTROL);
    return pfmx_claim_role(job, ROLE_DATA_CONTROL, job->target.levels);
}

enum fault pfmx_itanium_claim_ranges(struct job *job)
{
    const struct pfmx_options *options = job->target.options;
    struct writer code = { job, &options->code, NULL, .code = true };
    struct writer data = { job, &options->data, NULL, .code = false };
    bool has_channels = job->target.pmu->fine_page;
    enum fault fault;

    if (!uses(job, USE_RANGES))
        return FAULT_NONE;
    if (uses(job, PFMX_USE_CODE_RANGES) &&
        ((fault = check_ranges(job, &options->code, true)) || (fault = cover_ranges(job, &code)) ||
         (fault = claim_code_control(job, code.pairs, code.fine))))
        return fault;
    if (uses(job, PFMX_USE_DATA_RANGES) &&
        ((fault = check_ranges(job, &options->data, false)) || (fault = cover_ranges(job, &data))))
        return fault;
    if (!has_channels)
        return claim_data_bit(job);
    /* The upper limits of fine mode are no channels of their own. */
    return claim_data_control(job, code.fine ? code.pairs & 0x3 : code.pairs, data.pairs);
}
