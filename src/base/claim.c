#include "base/claim.h"

static unsigned place_of(const struct ledger *ledger, unsigned pmc)
{
    unsigned place = 0;

    while (place < ledger->count && ledger->claims[place].pmc != pmc)
        place++;
    return place;
}

const struct claim *pfmx_ledger_find(const struct ledger *ledger, unsigned pmc)
{
    unsigned place = place_of(ledger, pmc);

    return place < ledger->count ? &ledger->claims[place] : NULL;
}

bool pfmx_ledger_add(struct ledger *ledger, struct claim claim)
{
    unsigned place = place_of(ledger, claim.pmc);
    struct claim *held = &ledger->claims[place];

    claim.value &= claim.mask;
    if (place == ledger->count) {
        ledger->claims[ledger->count++] = claim;
        return true;
    }
    if (!claims_agree(*held, claim))
        return false;
    held->mask |= claim.mask;
    held->value |= claim.value;
    held->exclusive |= claim.exclusive;
    return true;
}

bool pfmx_ledger_admits(const struct ledger *ledger, const struct placement *placement,
                        uint64_t own_value)
{
    for (unsigned i = 0; i < placement->claim_count; i++) {
        const struct claim *held = pfmx_ledger_find(ledger, placement->claims[i].pmc);

        if (held && !claims_agree(*held, claim_of(placement, i, own_value)))
            return false;
    }
    return true;
}
