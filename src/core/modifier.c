#include "core/modifier.h"

#include "core/lookup.h"

const struct modifier pfmx_modifiers[PFMX_MOD_COUNT] = {
    [PFMX_MOD_KERNEL] = { "k", "", 'k', 1 },
    [PFMX_MOD_RING1] = { "plm1", "", 0, 1 },
    [PFMX_MOD_RING2] = { "plm2", "", 0, 1 },
    [PFMX_MOD_USER] = { "u", "", 'u', 1 },
    [PFMX_MOD_HYPERVISOR] = { "h", "hv", 'h', 1 },
    [PFMX_MOD_CMASK] = { "c", "cmask", 0, 255 },
    [PFMX_MOD_INVERT] = { "i", "inv", 0, 1 },
    [PFMX_MOD_EDGE] = { "e", "edge", 0, 1 },
    [PFMX_MOD_ANY_THREAD] = { "t", "any", 0, 1 },
    [PFMX_MOD_IN_TX] = { "intx", "in_tx", 0, 1 },
    [PFMX_MOD_IN_TX_CP] = { "intxcp", "in_tx_cp", 0, 1 },
    [PFMX_MOD_EQUAL] = { "eq", "eq", 0, 1 },
    [PFMX_MOD_RESET_OCCUPANCY] = { "occ", "", 0, 1 },
    [PFMX_MOD_THRESHOLD] = { "thres", "", 0, 7 },
    [PFMX_MOD_ISM] = { "ism", "", 0, 3 },
    [PFMX_MOD_GUEST] = { "mg", "g", 'G', 1 },
    [PFMX_MOD_HOST] = { "mh", "", 'H', 1 },
    [PFMX_MOD_LATENCY] = { "ldlat", "ldlat", 0, MAX_LATENCY },
    [PFMX_MOD_PRECISE] = { "precise", "", 'p', MAX_PRECISE },
    [PFMX_MOD_NO_QUALCHECK] = { "noqual", "", 0, 1 },
};

enum pfmx_modifier pfmx_find_modifier(struct span name)
{
    enum pfmx_modifier found = 0;
    uint64_t bytes = 0;

    if (name.length == 0 || name.length > 8)
        return PFMX_MOD_COUNT;
    for (size_t i = 0; i < name.length; i++)
        bytes |= (uint64_t)(unsigned char)lower_case(name.start[i]) << 8 * i;
    while (found < PFMX_MOD_COUNT && bytes != load64(pfmx_modifiers[found].name) &&
           bytes != load64(pfmx_modifiers[found].other_name))
        found++;
    return found;
}
