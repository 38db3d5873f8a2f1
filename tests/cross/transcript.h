/* A transcript of seeded requests and their answers, which must be the same on every target. */
#ifndef TESTS_CROSS_TRANSCRIPT_H
#define TESTS_CROSS_TRANSCRIPT_H

#include "requests/native.h"

unsigned request_count(const struct pfmx_pmu *pmu);

/* Each environment has its own. */
void write_output(const char *bytes, size_t length);

/* A line is built word by word, and then written. */
void put_word(const char *word);
void put_number(uint64_t number);
void put_register(unsigned number, uint64_t value, uint64_t address);
void end_line(void);

/* Fresh bytes for one request. They last until the next call. */
struct choices seeded_choices(uint64_t *seed);

void write_native_transcript(void);
void write_classic_transcript(void);

#endif
