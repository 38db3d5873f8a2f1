/* The fields that v2 and v3 share, for copying in either direction. */
#ifndef PFMX_PERFMON2_LAYOUTS_V3_H
#define PFMX_PERFMON2_LAYOUTS_V3_H

#include <string.h>

#include <perfmon/perfmon.h>

/* Between pfarg_pmd_t and pfarg_pmd_attr_t. The switch count differs in name and is left out. */
#define COPY_PMD_INPUTS(to, from)                                                                  \
    do {                                                                                           \
        memcpy(to, from, sizeof(pfarg_pmr_t));                                                     \
        (to)->reg_long_reset = (from)->reg_long_reset;                                             \
        (to)->reg_short_reset = (from)->reg_short_reset;                                           \
        (to)->reg_random_mask = (from)->reg_random_mask;                                           \
        (to)->reg_smpl_eventid = (from)->reg_smpl_eventid;                                         \
        memcpy((to)->reg_smpl_pmds, (from)->reg_smpl_pmds, sizeof((to)->reg_smpl_pmds));           \
        memcpy((to)->reg_reset_pmds, (from)->reg_reset_pmds, sizeof((to)->reg_reset_pmds));        \
    } while (0)

/* Between pfarg_setinfo_t and pfarg_set_info_t. The duration differs in name and is left out. */
#define COPY_SET_RESULTS(to, from)                                                                 \
    do {                                                                                           \
        memcpy((to)->set_ovfl_pmds, (from)->set_ovfl_pmds, sizeof((from)->set_ovfl_pmds));         \
        (to)->set_runs = (from)->set_runs;                                                         \
        (to)->set_timeout = (from)->set_timeout;                                                   \
    } while (0)

#endif
