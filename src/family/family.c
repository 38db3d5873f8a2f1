#include "family/family.h"

/* A family with no PMU in this build is left out, so that a static link drops its code. */
const struct family_ops pfmx_families[FAMILY_COUNT] = {
#if WITH_ARM
    [FAMILY_ARM] = { pfmx_arm_refine, NULL, pfmx_arm_emit },
#endif
#if WITH_WIRED
    [FAMILY_WIRED] = { pfmx_wired_refine, pfmx_wired_prepare, pfmx_wired_emit },
#endif
#if WITH_UNCORE
    [FAMILY_UNCORE] = { pfmx_uncore_refine, pfmx_uncore_prepare, pfmx_uncore_emit },
#endif
#if WITH_INTEL
    [FAMILY_INTEL] = { pfmx_intel_refine, pfmx_intel_prepare, pfmx_intel_emit },
#endif
#if WITH_NETBURST
    [FAMILY_NETBURST] = { pfmx_netburst_refine, pfmx_netburst_prepare, pfmx_netburst_emit },
#endif
#if WITH_AMD
    [FAMILY_AMD] = { pfmx_amd_refine, pfmx_amd_prepare, pfmx_amd_emit },
#endif
#if WITH_ITANIUM
    [FAMILY_ITANIUM] = { pfmx_itanium_refine, pfmx_itanium_prepare, pfmx_itanium_emit },
#endif
};

enum fault pfmx_gather_config1(const struct target *target, const struct event *event,
                               uint64_t *config1)
{
    uint64_t whole = pfmx_modifier_value(event, MOD_CONFIG1), known = 0;

    *config1 = whole;
    FOR_EACH_BIT(modifier, target->pmu->modifiers) {
        uint64_t field = setting_of(target->pmu, modifier)->config1_bits, bits = 0;

        known |= field;
        if (!field || !has_modifier(event, modifier))
            continue;
        deposit(&bits, field, pfmx_modifier_value(event, modifier));
        if (whole & field && (whole & field) != bits)
            return FAULT_TWO_EXTRAS;
        *config1 |= bits;
    }
    return whole & ~known && !target->linux_rules ? FAULT_INAPPLICABLE : FAULT_NONE;
}

struct packer pfmx_start_packing(const struct job *job, enum role role)
{
    const struct register_row *row = role_row(job->target.pmu, role);

    return (struct packer){ row, row->pmc.constant, false };
}

void pfmx_pack(struct packer *packer, enum field field, uint64_t value)
{
    if (value && !deposit(&packer->value, pfmx_field_bits(packer->row, field), value))
        packer->overflow = true;
}

void pfmx_pack_flag(struct packer *packer, enum field field, bool on)
{
    uint64_t bit = pfmx_field_bits(packer->row, field);

    packer->value = on ? packer->value | bit : packer->value & ~bit;
}

enum fault pfmx_claim_packed(struct job *job, enum role role, struct packer packer)
{
    return packer.overflow ? FAULT_BAD_SETTING : pfmx_claim_role(job, role, packer.value);
}
