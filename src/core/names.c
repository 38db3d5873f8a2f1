/* The names of the API's own constants. A program that only encodes links none of them. */
#include "core/modifier.h"

const char *pfmx_version(void)
{
    return PFMX_VERSION;
}

const char *pfmx_status_name(enum pfmx_status status)
{
    static const char names[][20] = {
        [PFMX_OK] = "ok",
        [PFMX_E_ARGUMENT] = "bad_argument",
        [PFMX_E_LIMIT] = "limit",
        [PFMX_E_SYNTAX] = "syntax",
        [PFMX_E_PMU] = "unknown_pmu",
        [PFMX_E_EVENT] = "unknown_event",
        [PFMX_E_MASK] = "unknown_mask",
        [PFMX_E_MISSING_MASK] = "missing_mask",
        [PFMX_E_MASK_COMBINATION] = "mask_combination",
        [PFMX_E_MODIFIER] = "bad_modifier",
        [PFMX_E_RANGE] = "out_of_range",
        [PFMX_E_UNSUPPORTED] = "unsupported",
        [PFMX_E_OPTION] = "bad_option",
        [PFMX_E_NO_ASSIGNMENT] = "no_assignment",
        [PFMX_E_SYSTEM] = "system",
        [PFMX_E_COMPANION] = "missing_companion",
    };

    return (unsigned)status < COUNT_OF(names) ? names[status] : "unknown";
}

const char *pfmx_modifier_name(enum pfmx_modifier modifier)
{
    return (unsigned)modifier < PFMX_MOD_COUNT ? pfmx_modifiers[modifier].name : NULL;
}
