#include "plan/flow.h"

#include "plan/numbers.h"

#define NO_COLUMN 0xff

void pfmx_flow_clear(struct flow *flow)
{
    flow->count = 0;
    flow->incomplete = false;
}

unsigned pfmx_flow_add(struct flow *flow, uint64_t columns, bool per_run, uint32_t count)
{
    unsigned i = 0;

    while (i < flow->count &&
           (flow->demands[i].columns != columns || flow->demands[i].per_run != per_run))
        i++;
    if (i == MAX_DEMANDS) {
        flow->incomplete = true;
        return i;
    }
    if (i == flow->count)
        flow->demands[flow->count++] = (struct demand){ .columns = columns, .per_run = per_run };
    flow->demands[i].count += count;
    return i;
}

struct network {
    struct flow *flow;
    uint32_t runs;
    uint32_t loads[MAX_COLUMNS], served[MAX_DEMANDS];
    /* The last search: each column that it reached, by moving which demand from which column. */
    uint64_t reached;
    uint8_t movers[MAX_COLUMNS], origins[MAX_COLUMNS];
};

static uint32_t unserved(const struct network *net, unsigned index)
{
    const struct demand *demand = &net->flow->demands[index];

    return demand->count * (demand->per_run ? net->runs : 1) - net->served[index];
}

static unsigned enqueue_columns(struct network *net, unsigned mover, unsigned origin,
                                uint8_t *queue, unsigned length)
{
    FOR_EACH_BIT(column, net->flow->demands[mover].columns & ~net->reached) {
        net->reached |= BIT64(column);
        net->movers[column] = (uint8_t)mover;
        net->origins[column] = (uint8_t)origin;
        queue[length++] = (uint8_t)column;
    }
    return length;
}

/* Breadth first, so that the number of searches does not depend on the size of the demands. */
static unsigned find_room(struct network *net, unsigned index)
{
    uint8_t queue[MAX_COLUMNS];

    net->reached = 0;
    for (unsigned i = 0, length = enqueue_columns(net, index, NO_COLUMN, queue, 0); i < length;
         i++) {
        if (net->loads[queue[i]] < net->runs)
            return queue[i];
        for (unsigned mover = 0; mover < net->flow->count; mover++)
            if (net->flow->demands[mover].served[queue[i]])
                length = enqueue_columns(net, mover, queue[i], queue, length);
    }
    return NO_COLUMN;
}

static void augment(struct network *net, unsigned index, unsigned end)
{
    struct demand *demands = net->flow->demands;
    uint32_t amount = net->runs - net->loads[end];

    for (unsigned column = end; column != NO_COLUMN; column = net->origins[column]) {
        unsigned origin = net->origins[column];
        uint32_t movable = origin == NO_COLUMN ? unserved(net, index)
                                               : demands[net->movers[column]].served[origin];

        amount = movable < amount ? movable : amount;
    }
    for (unsigned column = end; column != NO_COLUMN; column = net->origins[column]) {
        demands[net->movers[column]].served[column] += amount;
        if (net->origins[column] != NO_COLUMN)
            demands[net->movers[column]].served[net->origins[column]] -= amount;
    }
    net->loads[end] += amount;
    net->served[index] += amount;
}

uint32_t pfmx_flow_room(const struct flow *flow, uint64_t columns)
{
    uint32_t room = count_bits(columns);

    for (const struct demand *d = flow->demands; d < flow->demands + flow->count; d++)
        if (d->per_run && !(d->columns & ~columns))
            room -= d->count < room ? d->count : room;
    return room;
}

uint32_t pfmx_flow_confined(const struct flow *flow, uint64_t columns)
{
    uint32_t confined = 0;

    for (const struct demand *d = flow->demands; d < flow->demands + flow->count; d++)
        if (!d->per_run && !(d->columns & ~columns))
            confined += d->count;
    return confined;
}

/* The columns of a failed search are all full. This is the number of runs that they need. */
static uint32_t runs_for_bottleneck(const struct network *net)
{
    uint32_t room = pfmx_flow_room(net->flow, net->reached);

    return room ? divide_up(pfmx_flow_confined(net->flow, net->reached), room) : 0;
}

uint32_t pfmx_flow_solve(struct flow *flow)
{
    struct network net = { .flow = flow };

    flow->bottleneck = 0;
    for (unsigned index = 0; index < flow->count;) {
        if (!unserved(&net, index)) {
            index++;
            continue;
        }

        unsigned column = find_room(&net, index);

        if (column != NO_COLUMN) {
            augment(&net, index, column);
            continue;
        }

        uint32_t runs = runs_for_bottleneck(&net);

        /* No number of runs would do; but every item was seen to fit a run of its own. */
        if (runs <= net.runs) {
            flow->incomplete = true;
            break;
        }
        net.runs = runs;
        flow->bottleneck = net.reached;
        index = 0;
    }
    return net.runs;
}
