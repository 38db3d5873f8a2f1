#include "family/family.h"

/* A family with no PMU in this build is left out, so that a static link drops its code. */
const struct family_ops pfmx_families[FAMILY_COUNT] = {
#if WITH_ARM
    [FAMILY_ARM] = { NULL, NULL, pfmx_emit_selects },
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
