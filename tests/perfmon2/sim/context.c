/* Contexts and their state machine, apart from any version's layouts. */
#include <stdlib.h>
#include <unistd.h>

#include "state.h"

static bool is_early(void)
{
    return sim.version <= 220;
}

static bool is_attached(const struct context *context)
{
    return context->state == LOADED || context->state == MASKED;
}

struct context *find_context(int fd)
{
    for (size_t i = 0; fd >= 0 && i < MAX_CONTEXTS; i++) {
        if (sim.contexts[i].state != FREE && sim.contexts[i].fd == fd)
            return &sim.contexts[i];
    }
    return NULL;
}

struct set *find_set(struct context *context, uint64_t id)
{
    for (size_t i = 0; i < MAX_SETS; i++) {
        if (context->sets[i].exists && context->sets[i].id == id)
            return &context->sets[i];
    }
    return NULL;
}

unsigned sim_contexts(void)
{
    unsigned count = 0;

    for (size_t i = 0; i < MAX_CONTEXTS; i++)
        count += sim.contexts[i].state != FREE;
    return count;
}

/* kind is FL_SYSTEM or 0. A target of -1 matches any. */
static unsigned loaded_on(unsigned kind, int target)
{
    unsigned count = 0;

    for (const struct context *c = sim.contexts; c < sim.contexts + MAX_CONTEXTS; c++)
        count +=
            is_attached(c) && (c->flags & FL_SYSTEM) == kind && (target < 0 || c->target == target);
    return count;
}

unsigned loaded_contexts(unsigned kind)
{
    return loaded_on(kind, -1);
}

uint64_t sim_pmc(int fd, unsigned number)
{
    struct context *context = find_context(fd);

    if (number >= FIRST_DEBUG_PMC)
        return context->debug_registers[number - FIRST_DEBUG_PMC];
    return find_set(context, 0)->pmcs[number];
}

int create_context(unsigned flags, const char *format, const void *arg, size_t arg_size)
{
    struct context *context = sim.contexts;
    struct buffer buffer = { 0 };
    int result;
    int ends[2];

    if (sim.kernel.create_error)
        return -sim.kernel.create_error;
    if (sim.kernel.pmu == SIM_NO_PMU)
        return -ENOSYS;
    sim.pmu_module_loaded = true;
    if (flags & FL_SYSTEM && flags & FL_BLOCK)
        return -EINVAL;
    if (!available_pmcs())
        return -EBUSY;
    while (context < sim.contexts + MAX_CONTEXTS && context->state != FREE)
        context++;
    result = format ? create_buffer(&buffer, format, arg, arg_size) : 0;
    if (result)
        return result;
    if (context == sim.contexts + MAX_CONTEXTS || pipe(ends)) {
        free(buffer.bytes);
        return -ENFILE;
    }
    *context = (struct context){
        .state = UNLOADED, .fd = ends[0], .queue = ends[1], .flags = flags, .buffer = buffer
    };
    create_set(context, 0, 0, 0);
    context->active = find_set(context, 0);
    return context->fd;
}

/* A mapping of the buffer holds the context as its descriptor does. */
void release_if_unused(struct context *context)
{
    if (context->fd >= 0 || context->buffer.mapped)
        return;
    __real_close(context->queue);
    free(context->buffer.bytes);
    memset(context, 0, sizeof *context);
}

static int check_thread(pid_t thread)
{
    if (thread == sim_self())
        return 0;
    if (thread != sim.other_thread || sim.other_state == SIM_GONE)
        return is_early() && thread < 2 ? -EPERM : -ESRCH;
    if (is_early())
        return sim.other_state == SIM_RUNNING ? -EBUSY : 0;
    return sim.other_state == SIM_TRACED ? 0 : -ESRCH;
}

static int check_cpu(const struct context *context)
{
    bool bound = is_attached(context) && context->flags & FL_SYSTEM;

    return bound && context->target != current_cpu() ? -EBUSY : 0;
}

int check_access(const struct context *context)
{
    if (context->state == LOADED && !(context->flags & FL_SYSTEM))
        return check_thread(context->target);
    return check_cpu(context);
}

static const struct pmc_description *describe_pmc(uint64_t number)
{
    for (const struct pmc_description *pmc = booted_pmu()->pmcs; pmc->address; pmc++) {
        if (pmc->number == number && available_pmcs() & BIT(number))
            return pmc;
    }
    return NULL;
}

int write_pmc(struct context *context, const struct reg *reg)
{
    const struct pmc_description *pmc = describe_pmc(reg->number);
    struct set *set = find_set(context, reg->set);
    bool itanium = sim.kernel.pmu == SIM_ITANIUM2;
    uint64_t value;

    if (itanium && reg->number - FIRST_DEBUG_PMC < COUNT(context->debug_registers)) {
        context->debug_registers[reg->number - FIRST_DEBUG_PMC] = reg->value;
        return 0;
    }
    if (!pmc || !set || reg->flags & ~(uint64_t)(pmc->initial & BIT(20) ? REG_NO_EMUL64 : 0))
        return -EINVAL;
    if (pmc->address == MSR_PEBS_ENABLE && reg->value && context->buffer.format <= DEFAULT)
        return -EINVAL;
    /* A monitor is privileged exactly when its context is system-wide. */
    if (itanium && pmc->reserved && !(reg->value & BIT(6)) != !(context->flags & FL_SYSTEM))
        return -EINVAL;
    value = (reg->value & ~pmc->reserved) | (pmc->initial & pmc->reserved);
    set->pmcs[reg->number] = reg->flags & REG_NO_EMUL64 ? value & ~BIT(20) : value;
    return 0;
}

int write_pmd(struct context *context, const struct reg *reg)
{
    struct set *set = find_set(context, reg->set);
    uint64_t named;

    if (!set || reg->number >= REGISTERS || reg->flags & ~(uint64_t)(REG_NOTIFY | REG_RANDOM))
        return -EINVAL;
    named = BIT(reg->number) | reg->sample_pmds | reg->reset_pmds;
    if (named & ~available_pmds())
        return -EINVAL;
    set->pmds[reg->number] = *reg;
    set->pmds[reg->number].last_reset = reg->value;
    if (!is_early())
        set->pmds[reg->number].random_seed = 0x2545f491;
    set->overflows_left[reg->number] = reg->switch_count;
    set->readable |= named;
    set->to_reset &= ~BIT(reg->number);
    return 0;
}

int read_pmd(struct context *context, struct reg *reg)
{
    const struct set *set = find_set(context, reg->set);

    if (!set || reg->number >= REGISTERS || !(set->readable & BIT(reg->number)))
        return -EINVAL;
    reg->value = set->pmds[reg->number].value;
    reg->last_reset = set->pmds[reg->number].last_reset;
    reg->switch_count = set->overflows_left[reg->number];
    return 0;
}

int load_context(struct context *context, int target, uint64_t set)
{
    unsigned kind = context->flags & FL_SYSTEM;
    int result = kind ? 0 : check_thread(target);

    if (result)
        return result;
    if (is_attached(context))
        return -EBUSY;
    if (kind && sim.version == 200 && target != sim_self())
        return -EINVAL;
    if (kind && is_early())
        target = current_cpu();
    if (kind && target != current_cpu())
        return -EINVAL;
    if (is_early() && context->flags & FL_BLOCK && target == sim_self())
        return -EINVAL;
    if (!kind && (loaded_on(0, target) || target == sim.wedged_thread))
        return sim.version == 200 ? -EBUSY : -EEXIST;
    if (!find_set(context, set)) {
        if (!kind && sim.version == 282)
            sim.wedged_thread = target; /* a defect */
        return -EINVAL;
    }
    if (loaded_contexts(kind ^ FL_SYSTEM) || (kind && loaded_on(kind, target)))
        return -EBUSY;
    context->state = LOADED;
    context->target = target;
    context->started = context->notified = context->restart_pending = false;
    activate(context, find_set(context, set));
    return 0;
}

int unload_context(struct context *context)
{
    int result = check_cpu(context);

    if (is_attached(context) && !(context->flags & FL_SYSTEM))
        result = check_thread(context->target);
    if (result == 0)
        context->state = UNLOADED;
    return result;
}

int start_context(struct context *context, const void *start)
{
    struct set *set = start ? find_set(context, get(start, 0, 2)) : context->active;
    int result = check_access(context);

    if (result)
        return result;
    if (!set || !is_attached(context) || (context->state == MASKED && sim.version == 220))
        return -EINVAL;
    if (set != context->active)
        activate(context, set);
    context->started = true;
    return 0;
}

int stop_context(struct context *context)
{
    int result = is_attached(context) ? check_access(context) : -EINVAL;

    if (result == 0)
        context->started = false;
    return result;
}

int restart_context(struct context *context)
{
    bool immediate = context->flags & FL_SYSTEM || context->target == sim_self();

    if (check_cpu(context) || !is_attached(context))
        return -EBUSY;
    if (!context->notified && !(immediate && sim.version == 220))
        return -EBUSY;
    context->notified = false;
    context->restart_pending = true;
    if (immediate)
        resume(context);
    return 0;
}

int create_set(struct context *context, unsigned id, unsigned flags, uint64_t timeout)
{
    struct set *set = find_set(context, id);

    if (is_attached(context))
        return -EBUSY;
    if (flags & SET_TIME_SWITCH &&
        (flags & SET_OVERFLOW_SWITCH || !timeout || timeout % SIM_TICK_NS))
        return -EINVAL;
    for (size_t i = 0; !set && i < MAX_SETS; i++) {
        if (!context->sets[i].exists)
            set = &context->sets[i];
    }
    if (!set)
        return -ENOMEM;
    *set = (struct set){
        .exists = true, .id = id, .flags = flags, .timeout = timeout, .time_left = timeout
    };
    for (const struct pmc_description *pmc = booted_pmu()->pmcs; pmc->address; pmc++)
        set->pmcs[pmc->number] = pmc->initial;
    return 0;
}

/* That set 0 can go after v2.2 is a defect. */
int delete_set(struct context *context, uint64_t id)
{
    struct set *set = find_set(context, id);

    if (is_attached(context))
        return -EBUSY;
    if (!set || (id == 0 && is_early()))
        return -EINVAL;
    set->exists = false;
    return 0;
}
