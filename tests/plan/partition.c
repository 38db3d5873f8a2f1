#include "plan/partition.h"

size_t fewest_runs(const struct pool *pool, set_judge *fits, unsigned always, const unsigned *items,
                   unsigned count)
{
    size_t fewest[1u << count];
    bool one_run[1u << count];

    fewest[0] = 0;
    for (unsigned chosen = 1; chosen < 1u << count; chosen++) {
        unsigned set = always;

        for (unsigned i = 0; i < count; i++)
            set |= chosen >> i & 1 ? items[i] : 0;
        one_run[chosen] = fits(pool, set);
        fewest[chosen] = count;
        for (unsigned part = chosen; part; part = (part - 1) & chosen)
            if (one_run[part] && fewest[chosen & ~part] + 1 < fewest[chosen])
                fewest[chosen] = fewest[chosen & ~part] + 1;
    }
    return fewest[(1u << count) - 1];
}
