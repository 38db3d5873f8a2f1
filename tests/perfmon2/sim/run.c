/* Running the simulated program: counting, overflows, notifications and switching sets. */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "state.h"

enum {
    MSG_OVERFLOW = 1,
    MSG_END = 2,
    QUEUE_LENGTH = 8
};

size_t message_size(void)
{
    return sim.version < 260 ? 56 : 64;
}

static void describe_overflow(const struct context *context, pid_t thread, uint64_t ip,
                              unsigned char *message)
{
    bool early = sim.version < 260;

    put(message, early ? 8 : 24, 8, context->active->overflowed);
    if (sim.version == 200) {
        put(message, 4, 4, (uint64_t)context->fd);
        put(message, 48, 8, context->clock);
        return;
    }
    put(message, 4, 4, (uint64_t)thread);
    put(message, early ? 40 : 8, 2, context->active->id);
    put(message, early ? 42 : 10, 2, (uint64_t)current_cpu());
    put(message, early ? 44 : 12, 4, (uint64_t)process_of(thread));
    put(message, early ? 48 : 16, 8, ip);
}

/* Writing to the pipe raises the signal. False if the queue is full. */
static bool notify(struct context *context, unsigned type, pid_t thread, uint64_t ip)
{
    ssize_t size = (ssize_t)message_size();
    unsigned char message[64] = { 0 };
    int queued;

    if (ioctl(context->queue, FIONREAD, &queued) || context->fd < 0 ||
        queued >= QUEUE_LENGTH * size)
        return false;
    put(message, 0, 4, type);
    if (type == MSG_OVERFLOW)
        describe_overflow(context, thread, ip, message);
    if (write(context->queue, message, (size_t)size) != size)
        abort();
    if (type == MSG_OVERFLOW && context->flags & FL_NO_MSG)
        return __real_read(context->fd, message, (size_t)size) == size;
    return true;
}

void activate(struct context *context, struct set *set)
{
    context->active = set;
    set->runs++;
    set->time_left = set->timeout;
    for (size_t i = 0; i < REGISTERS; i++)
        set->overflows_left[i] = set->pmds[i].switch_count;
}

static void switch_set(struct context *context)
{
    struct set *next = NULL;

    for (unsigned id = context->active->id + 1; !next; id++)
        next = find_set(context, id & UINT16_MAX);
    activate(context, next);
}

static void reset_pmds(struct set *set, bool long_reset)
{
    for (size_t i = 0; i < REGISTERS; i++) {
        struct reg *pmd = &set->pmds[i];

        if (!(set->to_reset & BIT(i)))
            continue;
        pmd->value = long_reset ? pmd->long_reset : pmd->short_reset;
        if (pmd->flags & REG_RANDOM) {
            pmd->value -= pmd->random_seed & pmd->random_mask;
            pmd->random_seed = pmd->random_seed * 16807 % INT32_MAX;
        }
        pmd->last_reset = pmd->value;
    }
    set->to_reset = 0;
}

void resume(struct context *context)
{
    context->restart_pending = false;
    empty_buffer(&context->buffer);
    reset_pmds(context->active, true);
    context->state = LOADED;
}

static void overflow(struct context *context, uint64_t pmds, pid_t thread, uint64_t ip)
{
    struct set *set = context->active;
    bool buffered = context->buffer.format != NO_FORMAT;
    bool wants_notice = false;
    bool switch_due = false;
    bool full = false;

    set->overflowed = pmds;
    for (size_t i = 0; i < REGISTERS; i++) {
        if (!(pmds & BIT(i)))
            continue;
        set->to_reset |= BIT(i) | set->pmds[i].reset_pmds;
        wants_notice |= set->pmds[i].flags & REG_NOTIFY;
        switch_due |=
            set->flags & SET_OVERFLOW_SWITCH && set->overflows_left[i] && !--set->overflows_left[i];
        full = full || (buffered && store_sample(context, &set->pmds[i], thread, ip));
    }
    if (buffered ? full : wants_notice || !(switch_due || sim.version == 200)) {
        context->state = MASKED;
        context->notified = wants_notice && notify(context, MSG_OVERFLOW, thread, ip);
        return;
    }
    reset_pmds(set, false);
    if (switch_due)
        switch_set(context);
}

/* With PEBS the processor stores the entry and reloads the counter; only the buffer interrupts. */
static bool pebs_takes(struct context *context, const struct pmd_description *pmd, pid_t thread,
                       uint64_t ip)
{
    struct set *set = context->active;

    if (pmd->address != 0xc1 || !(pmc_at(set, MSR_PEBS_ENABLE) & 1) ||
        set->pmcs[pmd->select] & BIT(20))
        return false;
    set->pmds[pmd->number].value = context->buffer.counter_reset;
    if (store_sample(context, &set->pmds[pmd->number], thread, ip)) {
        set->overflowed = set->to_reset = BIT(pmd->number);
        context->state = MASKED;
        context->notified =
            set->pmds[pmd->number].flags & REG_NOTIFY && notify(context, MSG_OVERFLOW, thread, ip);
    }
    return true;
}

static void run_instruction(struct context *context, pid_t thread)
{
    uint64_t ip = ++context->clock % 4 ? SIM_HOT_IP : SIM_COLD_IP;
    struct set *set = context->active;
    uint64_t wrapped = 0;

    for (const struct pmd_description *pmd = booted_pmu()->pmds; pmd->address; pmd++) {
        if (counts_instruction(set, pmd, context->clock) && ++set->pmds[pmd->number].value == 0 &&
            !pebs_takes(context, pmd, thread, ip))
            wrapped |= BIT(pmd->number);
    }
    set->duration++;
    if (wrapped)
        overflow(context, wrapped, thread, ip);
    if (set->flags & SET_TIME_SWITCH && --set->time_left == 0)
        switch_set(context);
}

static struct context *context_measuring(pid_t thread)
{
    for (struct context *c = sim.contexts; c < sim.contexts + MAX_CONTEXTS; c++) {
        if (c->state >= LOADED && c->target == (c->flags & FL_SYSTEM ? current_cpu() : thread))
            return c;
    }
    return NULL;
}

/* Return how many instructions are left when a notification gives user code its turn. */
static uint64_t run_until_notice(struct context *context, pid_t thread, uint64_t instructions)
{
    if (context->restart_pending)
        resume(context);
    if (context->state != LOADED || !context->started)
        return 0;
    for (; instructions && context->state == LOADED; instructions--)
        run_instruction(context, thread);
    return instructions;
}

void sim_run_thread(pid_t thread, uint64_t instructions)
{
    while (instructions) {
        struct context *context;

        enter_kernel();
        context = context_measuring(thread);
        instructions = context ? run_until_notice(context, thread, instructions) : 0;
        leave_kernel();
    }
}

void sim_run(uint64_t instructions)
{
    sim_run_thread(sim_self(), instructions);
}

void sim_set_other_thread(pid_t thread, enum sim_thread_state state)
{
    struct context *context;

    enter_kernel();
    sim.other_thread = thread;
    sim.other_state = state;
    context = context_measuring(thread);
    if (state == SIM_GONE && context && !(context->flags & FL_SYSTEM)) {
        context->state = UNLOADED;
        notify(context, MSG_END, 0, 0);
    }
    leave_kernel();
}
