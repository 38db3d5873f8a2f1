#include "support/oracle.h"

#define INTEL_FIRST_FIXED 16
#define PEBS_ENABLE       17

bool oracle_has_pmc(const struct trial *trial, unsigned pmc)
{
    return !(trial->options.target.unavailable[pmc / 64] >> pmc % 64 & 1);
}

static bool exists(const struct trial *trial, unsigned counter)
{
    const struct model *model = trial->model;
    const struct pfmx_target *target = &trial->options.target;
    uint32_t present = model->counters | (target->smt_off ? model->smt_counters : 0);

    if (target->has_fixed_counters)
        present &= ~model->fixed | target->fixed_counters;
    return present >> counter & 1;
}

static bool is_free(const struct trial *trial, unsigned counter)
{
    const struct model *model = trial->model;

    return exists(trial, counter) && !(trial->options.target.reserved >> counter & 1) &&
           oracle_has_pmc(trial, model->rules->control ? model->rules->control(counter) : counter);
}

/* The placed event that is on a counter, or else `placed`. */
static unsigned holder(const struct trial *trial, unsigned placed, unsigned counter)
{
    unsigned event = 0;

    while (event < placed && trial->counters[event] != counter)
        event++;
    return event;
}

static bool try_counters(struct trial *trial, unsigned placed, uint32_t open)
{
    const struct model *model = trial->model;

    if (placed == trial->total)
        return true;

    uint32_t own = trial->events[placed]->counters & open;
    uint32_t in_turn[] = { own & model->fixed, own & ~model->fixed };

    for (unsigned turn = 0; turn < 2; turn++) {
        for (unsigned counter = 0; counter < 32 && in_turn[turn] >> counter; counter++) {
            trial->counters[placed] = counter;
            if (in_turn[turn] >> counter & 1 &&
                (!model->rules->allow_places || model->rules->allow_places(trial, placed + 1)) &&
                try_counters(trial, placed + 1, open & ~(UINT32_C(1) << counter)))
                return true;
        }
    }
    return false;
}

bool oracle_has_companions(const struct trial *trial)
{
    unsigned marks = 0;

    for (unsigned i = 0; i < trial->count; i++)
        marks |= trial->events[i]->marks;
    for (unsigned i = 0; i < trial->count; i++) {
        const struct sample *own = trial->events[i];

        if (own->counts && !(own->counts & marks))
            return false;
        if (own->traits & CHAIN && (i == 0 || trial->events[i - 1]->traits & CHAIN))
            return false;
    }
    return true;
}

static void add_helper(struct trial *trial)
{
    static const struct sample helper = { .text = "r8203", .counters = 0xf, .traits = HELPER };
    unsigned traits = 0;

    for (unsigned i = 0; i < trial->count; i++)
        traits |= trial->events[i]->traits;
    trial->total = trial->count;
    if (traits & NEEDS_HELPER && (!(traits & HELPER) || traits & IN_KERNEL))
        trial->events[trial->total++] = &helper;
}

enum verdict oracle_assign(struct trial *trial)
{
    const struct rules *rules = trial->model->rules;
    uint32_t open = 0;

    if (!oracle_has_companions(trial))
        return LACKS_COMPANION;
    add_helper(trial);
    for (unsigned counter = 0; counter < 32; counter++)
        open |= (uint32_t)is_free(trial, counter) << counter;
    if (rules->allow_set && !rules->allow_set(trial))
        return CONFLICTS;
    return try_counters(trial, 0, open) ? FITS : CONFLICTS;
}

const struct rules oracle_plain = { NULL, NULL, NULL };

/* Intel. On Nehalem, counters 20 and up belong to the uncore. */

static unsigned intel_control(unsigned counter)
{
    return counter < INTEL_FIRST_FIXED ? counter : INTEL_FIRST_FIXED;
}

static unsigned nehalem_control(unsigned counter)
{
    return counter >= 20 ? counter : intel_control(counter);
}

/* Two events may use one MSR exactly when they need the same value. */
static bool try_msrs(const struct trial *trial, unsigned event, unsigned *chosen)
{
    if (event == trial->total)
        return true;

    const struct sample *own = trial->events[event];

    chosen[event] = 0;
    if (own->pmc_count == 0)
        return try_msrs(trial, event + 1, chosen);
    for (unsigned i = 0; i < own->pmc_count; i++) {
        bool legal = oracle_has_pmc(trial, own->pmcs[i]);

        chosen[event] = own->pmcs[i];
        for (unsigned other = 0; other < event; other++)
            legal &= chosen[other] != chosen[event] || trial->events[other]->value == own->value;
        if (legal && try_msrs(trial, event + 1, chosen))
            return true;
    }
    return false;
}

static bool intel_allow_set(const struct trial *trial)
{
    unsigned chosen[ORACLE_MAX_EVENTS];

    for (unsigned i = 0; i < trial->total; i++)
        if (trial->events[i]->traits & USES_PEBS && !oracle_has_pmc(trial, PEBS_ENABLE))
            return false;
    return try_msrs(trial, 0, chosen);
}

static bool intel_allow_places(const struct trial *trial, unsigned placed)
{
    unsigned general = 0, traits = 0;

    for (unsigned i = 0; i < placed; i++) {
        general += trial->counters[i] < INTEL_FIRST_FIXED;
        traits |= trial->events[i]->traits;
    }
    /* Load latency and its helper count as one. */
    return !(traits & TAKEN_ALONE) || general == 1 ||
           (general == 2 && traits & NEEDS_HELPER && traits & HELPER);
}

static bool architectural_allow_places(const struct trial *trial, unsigned placed)
{
    return !(trial->events[placed - 1]->traits & REFERENCE) || trial->counters[placed - 1] == 18 ||
           !exists(trial, 18);
}

const struct rules oracle_intel = { intel_control, intel_allow_set, intel_allow_places };
const struct rules oracle_nehalem = { nehalem_control, intel_allow_set, NULL };
const struct rules oracle_architectural = { intel_control, NULL, architectural_allow_places };

/* NetBurst. Counters 0 to 8 are on side 0, the others on side 1. */

static unsigned netburst_control(unsigned counter)
{
    return counter < 9 ? 23 + counter : 54 + counter - 9;
}

static bool netburst_allow_set(const struct trial *trial)
{
    uint64_t metric = 0;

    for (unsigned i = 0; i < trial->total; i++) {
        uint64_t own = trial->events[i]->value;

        if (own && metric && own != metric)
            return false;
        metric = own ? own : metric;
    }
    return !metric || (oracle_has_pmc(trial, 63) && oracle_has_pmc(trial, 64));
}

static unsigned escr_of(const struct trial *trial, unsigned event)
{
    return trial->events[event]->pmcs[trial->counters[event] >= 9];
}

/* Split loads are marked only on side 1, and split stores only on side 0. */
static bool splits_are_marked(const struct trial *trial)
{
    unsigned counted = 0, marked = 0;

    for (unsigned i = 0; i < trial->total; i++) {
        counted |= trial->events[i]->counts & (SPLIT_LOAD | SPLIT_STORE);
        marked |= trial->events[i]->marks & (trial->counters[i] >= 9 ? SPLIT_LOAD : SPLIT_STORE);
    }
    return !(counted & ~marked);
}

static bool netburst_allow_places(const struct trial *trial, unsigned placed)
{
    if (trial->options.target.lacks & PFMX_LACKS_SECOND_IOQ &&
        trial->events[placed - 1]->traits & EARLY_SIDE_0 && trial->counters[placed - 1] >= 9)
        return false;
    if (placed == trial->total && !splits_are_marked(trial))
        return false;
    for (unsigned other = 0; other + 1 < placed; other++)
        if (escr_of(trial, other) == escr_of(trial, placed - 1))
            return false;
    return oracle_has_pmc(trial, escr_of(trial, placed - 1));
}

const struct rules oracle_netburst = { netburst_control, netburst_allow_set,
                                       netburst_allow_places };

/* Zen */

static bool zen_allow_places(const struct trial *trial, unsigned placed)
{
    for (unsigned i = 0; i < placed; i++) {
        unsigned upper = trial->counters[i] + 1;

        if (trial->events[i]->traits & MERGED &&
            (!is_free(trial, upper) || holder(trial, placed, upper) < placed))
            return false;
    }
    return true;
}

const struct rules oracle_zen = { NULL, NULL, zen_allow_places };

/* Arm. A CHAIN has only odd counters, so its event gets an even one. */

static bool arm_allow_places(const struct trial *trial, unsigned placed)
{
    return !(trial->events[placed - 1]->traits & CHAIN) ||
           trial->counters[placed - 1] == trial->counters[placed - 2] + 1;
}

const struct rules oracle_arm = { NULL, NULL, arm_allow_places };

/* Itanium 2 and Montecito */

static bool allow_units(const struct trial *trial, unsigned dear_pmc, unsigned trace_pmc)
{
    const struct sample *dear = NULL;
    unsigned traits = 0, cancels = 0;

    for (unsigned i = 0; i < trial->total; i++) {
        const struct sample *own = trial->events[i];

        traits |= own->traits;
        cancels += (own->traits & CANCELS) != 0;
        if (!(own->traits & (DEAR_CACHE | DEAR_TLB)))
            continue;
        if (dear && (dear->traits != own->traits || dear->umask != own->umask))
            return false;
        dear = own;
    }
    if (cancels > 1 || (traits & DEAR_TLB && traits & TRACES))
        return false;
    return (!dear || oracle_has_pmc(trial, dear_pmc)) &&
           (!(traits & (DEAR_TLB | TRACES)) || oracle_has_pmc(trial, trace_pmc));
}

static bool itanium2_allow_set(const struct trial *trial)
{
    return allow_units(trial, 11, 12);
}

static bool montecito_allow_set(const struct trial *trial)
{
    return allow_units(trial, 40, 39);
}

/* `on_pmc6` are the counters whose L2 set PMC6 selects. PMC4 selects it for the others. */
static bool allow_sets(const struct trial *trial, unsigned placed, uint32_t on_pmc6)
{
    for (unsigned i = 0; i < placed; i++) {
        const struct sample *own = trial->events[i];
        unsigned group = own->traits & (L1_SET | L2_SET);
        unsigned selector = group == L1_SET ? 5 : on_pmc6 >> trial->counters[i] & 1 ? 6 : 4;
        unsigned held_by = holder(trial, placed, selector);

        if (!group || (held_by == placed && placed < trial->total))
            continue;
        if (held_by == placed)
            return false;

        const struct sample *selecting = trial->events[held_by];

        if (!(selecting->traits & group) || selecting->set != own->set ||
            (own->traits & VARIANT && selecting->umask != own->umask))
            return false;
    }
    return true;
}

static bool itanium2_allow_places(const struct trial *trial, unsigned placed)
{
    return allow_sets(trial, placed, 0);
}

static bool montecito_allow_places(const struct trial *trial, unsigned placed)
{
    return allow_sets(trial, placed, 1 << 6 | 1 << 7 | 1 << 9);
}

const struct rules oracle_itanium2 = { NULL, itanium2_allow_set, itanium2_allow_places };
const struct rules oracle_montecito = { NULL, montecito_allow_set, montecito_allow_places };

/* Apple: PMCR1 has every counter's levels, and PMESR0 and PMESR1 four general counters' events. */
#define PMCR1 1

static unsigned apple_control(unsigned counter)
{
    return counter < 2 ? PMCR1 : counter < 6 ? 5 : 6;
}

static bool apple_allows_set(const struct trial *trial)
{
    return !trial->count || oracle_has_pmc(trial, PMCR1);
}

const struct rules oracle_apple = { .control = apple_control, .allow_set = apple_allows_set };
