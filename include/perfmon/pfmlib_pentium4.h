/* The classic API: registers of Intel NetBurst, which has no model parameters. */
#ifndef PERFMON_PFMLIB_PENTIUM4_H
#define PERFMON_PFMLIB_PENTIUM4_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define EVENT_MASK_BITS   16
#define EVENT_SELECT_BITS 6

/* An event selection control register (ESCR). */
typedef union {
    unsigned long val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        unsigned long t1_usr : 1;     /* thread 1, user level */
        unsigned long t1_os : 1;      /* thread 1, kernel level */
        unsigned long t0_usr : 1;     /* thread 0, user level */
        unsigned long t0_os : 1;      /* thread 0, kernel level */
        unsigned long tag_enable : 1; /* tag micro-ops for counting at retirement */
        unsigned long tag_value : 4;
        unsigned long event_mask : 16;
        unsigned long event_select : 6;
        unsigned long reserved : 1;
    } bits;
#endif
} pentium4_escr_value_t;

/* A counter configuration control register (CCCR). */
typedef union {
    unsigned long val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        unsigned long reserved1 : 12;
        unsigned long enable : 1;
        unsigned long escr_select : 3;   /* which ESCR feeds this counter */
        unsigned long active_thread : 2; /* how many threads must be active to count */
        unsigned long compare : 1;       /* apply the threshold */
        unsigned long complement : 1;    /* count at or below the threshold, not above it */
        unsigned long threshold : 4;
        unsigned long edge : 1;
        unsigned long force_ovf : 1;  /* overflow on every increment */
        unsigned long ovf_pmi_t0 : 1; /* interrupt thread 0 on overflow */
        unsigned long ovf_pmi_t1 : 1; /* interrupt thread 1 on overflow */
        unsigned long reserved2 : 2;
        unsigned long cascade : 1; /* start when the partner counter overflows */
        unsigned long overflow : 1;
    } bits;
#endif
} pentium4_cccr_value_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
