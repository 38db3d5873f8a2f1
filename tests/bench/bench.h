/* The benchmark's shared parts. docs/performance.md describes its method. */
#ifndef PFMX_BENCH_H
#define PFMX_BENCH_H

#include <perfmon/pfmx.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* `run` returns how many operations it did. `prepare` is not timed, and may be NULL. */
struct work {
    size_t (*run)(const void *input);
    void (*prepare)(const void *input);
    const void *input;
    double nanoseconds; /* the result: the median of the rounds, for one operation */
};

/* Time each work in turn, round after round, so that all meet the same noise. */
void measure(struct work *works, size_t count, unsigned rounds);

double now_nanoseconds(void);
double median(double *values, size_t count);
_Noreturn void fail(const char *what, const char *detail);

/* Seeded, so every run has the same inputs. */
size_t random_below(size_t limit);

/* The texts themselves are never freed, so lists may share them. */
struct texts {
    char **of;
    size_t count;
};

void add_text(struct texts *texts, const char *text);
void share_text(struct texts *texts, char *text);
void free_texts(struct texts *texts);
const struct pfmx_pmu *need_pmu(const char *name);

/* Every EVENT and EVENT:MASK of a PMU that encodes alone. */
struct texts all_names(const char *pmu);

/* `count` names: all of them shuffled, again and again, so that no order can be learnt. */
struct texts shuffled(const struct texts *names, size_t count);

/* `count` lists of `least` to `most` random names that fit together. */
struct texts fitting_sets(const char *pmu, const struct texts *names, unsigned least, unsigned most,
                          size_t count);

/* The names again and again, each time with another counter mask, so that the events differ. */
struct texts variants(const char *pmu, const struct texts *names, size_t count);

/* Debian's libpfm4, as a black box. With no PMU, a prefix reaches any. */
void peer_select(const char *pmu);
bool peer_encode(const char *name);

void bench_native(void);
/* `baseline` is the folder of another build to time beside this one, or NULL. */
void bench_classic(const char *baseline);
void bench_startup(const char *build);
void bench_drop_in(const char *build);
void bench_drop_in_startup(const char *build);
void bench_plan(void);
void bench_worst(void);
void bench_requests(void);
void bench_tools(void);
void bench_commands(const char *build, const char *baseline);

#endif
