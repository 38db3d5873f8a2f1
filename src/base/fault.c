#include "base/fault.h"

#include "base/bits.h"

enum pfmx_status pfmx_fault_status(enum fault fault)
{
#define X(name, status, message) PFMX_E_##status,
    static const uint8_t statuses[] = { PFMX_OK, FAULTS(X) };
#undef X

    return statuses[fault];
}

const char *pfmx_fault_message(enum fault fault)
{
    /* One struct of strings, so that the table holds offsets and needs no relocation. */
    static const struct messages {
#define X(name, status, message) char name[sizeof(message)];
        FAULTS(X)
#undef X
    } messages = {
#define X(name, status, message) message,
        FAULTS(X)
#undef X
    };
#define X(name, status, message) offsetof(struct messages, name),
    static const uint16_t offsets[] = { offsetof(struct messages, NO_PLACEMENT), FAULTS(X) };
#undef X

    return (const char *)&messages + offsets[fault];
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
