/* What the libFuzzer targets share: their entry point, text input, and the encoder's invariants. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "requests/native.h"
#include "support/untouched.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))
_Noreturn void broken(const char *condition, const char *file, int line);

/* Say what is being tried; a broken invariant prints the latest such notes. */
void note(const struct pfmx_pmu *pmu, const char *text);
void note_text(const char *text);

/* From malloc and no larger than asked, so that ASan sees any access past the end. */
void *exact_copy(const void *bytes, size_t size);

const struct pfmx_pmu *choose_pmu_or_unit(struct choices *from);

/* The remaining input as text, in which some bytes stand for names of the PMU. Free it. */
char *choose_text(struct choices *from, const struct pfmx_pmu *pmu);

/* text_length is 0 if no text was given. */
void check_error(enum pfmx_status status, const struct pfmx_error *error, size_t text_length);

/* No counter or register is used twice, and none that the options rule out. */
void check_config(const struct pfmx_config *config, const struct pfmx_options *options);

bool same_perf(const struct pfmx_perf *a, const struct pfmx_perf *b);
bool same_program(const struct pfmx_config *a, const struct pfmx_config *b);

/* The canonical name parses back to an event that has that name and encodes alike. */
void check_canonical_name(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                          const struct pfmx_options *options);

bool is_chain(const struct pfmx_pmu *pmu, const struct pfmx_event *event);

#endif
