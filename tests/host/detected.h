/* Assertions on lists of matches. */
#ifndef TESTS_HOST_DETECTED_H
#define TESTS_HOST_DETECTED_H

#include "support/expect.h"

#include <perfmon/pfmx_host.h>

#define INTEL PFMX_VENDOR_INTEL
#define AMD   PFMX_VENDOR_AMD

/* `want` has the PMUs' names in alphabetical order, each with a "?" if it is a fallback. */
void expect_matches(const char *what, const struct pfmx_match *matches, size_t count,
                    const char *want);

/* The same for what pfmx_detect gives. Returns the first match. */
struct pfmx_match expect_detected(struct pfmx_cpu cpu, const char *want);

#endif
