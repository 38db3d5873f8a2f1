/* A plan as a grid of runs by counters. Where names would not fit, numbers and a key stand in. */
#include "plan_grid.h"

#include "../printable.h"
#include "../table.h"
#include "cautions.h"
#include "result.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define COUNTERS    32
#define GAP         2
#define EMPTY       SIZE_MAX
#define ADDED       (SIZE_MAX - 1)
#define RUN_HEADING "Run"

struct grid {
    struct runs *runs;
    size_t (*cells)[COUNTERS]; /* by run and counter: a member of the request, EMPTY or ADDED */
    uint32_t used;
    bool numbered;
    uint64_t helper, slots;   /* the codes of the events that pfmx adds to some runs, or 0 */
    struct table counterless; /* its `columns` is 0 while it has no rows */
    struct cautions cautions; /* of all runs */
    size_t run_width, widths[COUNTERS];
    char scratch[24];
};

static void list_counterless(struct grid *grid, size_t run, size_t member)
{
    if (grid->counterless.columns == 0)
        table_start(&grid->counterless, "Run|Without a counter");
    put_decimal(table_cell(&grid->counterless, ""), run + 1);
    table_cell(&grid->counterless, request_typed(grid->runs->request, member));
}

static void enter(struct grid *grid, size_t run, const struct pfmx_member *member, uint32_t fixed)
{
    const struct pfmx_encoding *event = &member->encoding;
    size_t cell = event->added ? ADDED : provenance_of(grid->runs, member).member;

    if (event->counter >= COUNTERS) {
        list_counterless(grid, run, cell);
        return;
    }
    grid->cells[run][event->counter] = cell;
    grid->used |= UINT32_C(1) << event->counter;
    if (event->added)
        *(event->counters & fixed ? &grid->slots : &grid->helper) = event->perf.config;
}

static void fill(struct grid *grid, size_t part)
{
    uint32_t fixed = grid->runs->request->pmus->choices[part].info.fixed;

    for (size_t run = 0; run < grid->runs->count; run++) {
        const struct pfmx_request *encoded = &encode_run(grid->runs, run)->parsed;

        for (unsigned counter = 0; counter < COUNTERS; counter++)
            grid->cells[run][counter] = EMPTY;
        for (size_t i = 0; i < encoded->count; i++)
            if (encoded->members[i].part == part)
                enter(grid, run, &encoded->members[i], fixed);
        cautions_gather(&grid->cautions, &encoded->configs[part]);
    }
}

static const char *decimal(struct grid *grid, size_t number)
{
    snprintf(grid->scratch, sizeof grid->scratch, "%zu", number);
    return grid->scratch;
}

/* Row 0 holds the headings, and row n run n. The text is valid until the next call. */
static const char *cell_text(struct grid *grid, size_t row, unsigned counter)
{
    if (row == 0)
        return decimal(grid, counter);

    size_t index = grid->cells[row - 1][counter];

    if (index == EMPTY)
        return "-";
    if (index == ADDED)
        return "added";
    return grid->numbered ? decimal(grid, index + 1) : request_typed(grid->runs->request, index);
}

/* Set the widths. Returns the counters, of those given, that fit the first line. */
static uint32_t measure(struct grid *grid, uint32_t counters)
{
    size_t total = grid->run_width;
    uint32_t fitting = 0;

    for (unsigned counter = 0; counter < COUNTERS; counter++) {
        if (!(counters >> counter & 1))
            continue;
        grid->widths[counter] = 0;
        for (size_t row = 0; row <= grid->runs->count; row++) {
            size_t width = strlen(cell_text(grid, row, counter));

            if (width > grid->widths[counter])
                grid->widths[counter] = width;
        }
        total += GAP + grid->widths[counter];
        if (total > LINE_WIDTH)
            break;
        fitting |= UINT32_C(1) << counter;
    }
    return fitting;
}

static void print_row(struct grid *grid, size_t row, uint32_t counters)
{
    const char *text = row ? decimal(grid, row) : RUN_HEADING;
    size_t width = grid->run_width;

    printf("%s%s", row ? "" : colour(stdout, STYLE_HEADING), text);
    for (unsigned counter = 0; counter < COUNTERS; counter++) {
        if (!(counters >> counter & 1))
            continue;
        printf("%*s", (int)(width - strlen(text) + GAP), "");
        text = cell_text(grid, row, counter);
        width = grid->widths[counter];
        put_printable(text, stdout);
    }
    printf("%s\n", row ? "" : colour(stdout, STYLE_PLAIN));
}

/* An event's number is its place in the request. */
static void print_key(const struct grid *grid)
{
    const struct request *request = grid->runs->request;
    bool *listed = memset(resize_array(NULL, request->parsed.count, sizeof *listed), 0,
                          request->parsed.count * sizeof *listed);
    struct table table;

    table_start(&table, "Number|Event");
    for (size_t run = 0; run < grid->runs->count; run++)
        for (unsigned counter = 0; counter < COUNTERS; counter++)
            if (grid->cells[run][counter] < ADDED)
                listed[grid->cells[run][counter]] = true;
    for (size_t i = 0; i < request->parsed.count; i++) {
        if (!listed[i])
            continue;
        put_decimal(table_cell(&table, ""), i + 1);
        table_cell(&table, request_typed(request, i));
    }
    putchar('\n');
    table_print(&table);
    free(listed);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const struct runs *plan)
{
    size_t repeats = plan->request->parsed.count - plan->distinct_count;

    printf("%zu event%s", plan->distinct_count, plural(plan->distinct_count));
    if (repeats)
        printf(" (%zu repeat%s merged)", repeats, plural(repeats));
    printf(" in %zu run%s: ", plan->count, plural(plan->count));
    if (plan->count == plan->lower_bound)
        printf("%sminimal%s (lower bound %zu).\n", colour(stdout, STYLE_GOOD),
               colour(stdout, STYLE_PLAIN), plan->lower_bound);
    else
        printf("%snot proven minimal%s (lower bound %zu).\n"
               "The search reached its work bound; a higher --effort may close the gap.\n",
               colour(stdout, STYLE_WARNING), colour(stdout, STYLE_PLAIN), plan->lower_bound);
}

static void print_notes(struct grid *grid)
{
    if (grid->counterless.columns > 0) {
        putchar('\n');
        table_print(&grid->counterless);
    }
    if (grid->helper)
        printf("\nThe added event %sis r%" PRIx64 ": load latency works only while it counts.\n",
               grid->slots ? "on a general counter " : "", grid->helper);
    if (grid->slots)
        printf("\nThe added event %sis slots, of which the top-down fields are shares.\n",
               grid->helper ? "on a fixed counter " : "");
    cautions_print(&grid->cautions);
}

static void print_grid(struct runs *plan, size_t pmu)
{
    size_t runs = plan->count;
    struct grid grid = { plan, resize_array(NULL, runs, sizeof *grid.cells), .used = 0 };
    size_t digits = strlen(decimal(&grid, runs));

    grid.run_width = digits > strlen(RUN_HEADING) ? digits : strlen(RUN_HEADING);
    fill(&grid, pmu);
    grid.numbered = measure(&grid, grid.used) != grid.used;
    /* Even numbers can be too wide for very many counters, which then go on in a second grid. */
    for (uint32_t rest = grid.used, part; rest; rest &= ~part) {
        part = measure(&grid, rest);
        printf("\n%*s%sCounter%s\n", (int)(grid.run_width + GAP), "", colour(stdout, STYLE_HEADING),
               colour(stdout, STYLE_PLAIN));
        for (size_t row = 0; row <= runs; row++)
            print_row(&grid, row, part);
    }
    if (grid.numbered)
        print_key(&grid);
    print_notes(&grid);
    free(grid.cells);
}

void print_plan_grid(struct runs *runs)
{
    const struct pmu_choice *choices = runs->request->pmus->choices;
    uint32_t parts = request_parts(runs->request);
    bool is_hybrid = parts & (parts - 1);

    if (!is_hybrid)
        result_heading(&choices[__builtin_ctz(parts)]);
    print_summary(runs);
    for (; parts; parts &= parts - 1) {
        if (is_hybrid) {
            putchar('\n');
            result_heading(&choices[__builtin_ctz(parts)]);
        }
        print_grid(runs, (size_t)__builtin_ctz(parts));
    }
}
