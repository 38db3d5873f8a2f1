/* A plan as a grid of runs by counters. Where names would not fit, numbers and a key stand in. */
#include "../colour.h"
#include "../printable.h"
#include "../table.h"
#include "plan.h"

#include <inttypes.h>
#include <stdlib.h>

#define COUNTERS    32
#define GAP         2
#define EMPTY       SIZE_MAX
#define ADDED       (SIZE_MAX - 1)
#define RUN_HEADING "Run"

struct grid {
    const struct planned *planned;
    size_t (*cells)[COUNTERS]; /* by run and counter: an index of the list, EMPTY or ADDED */
    uint32_t used;
    bool numbered;
    uint64_t added; /* the code of the event that pfmx adds to some runs, or 0 */
    size_t run_width, widths[COUNTERS];
    struct buffer scratch;
};

static void fill(struct grid *grid)
{
    struct encoded_run encoded;

    for (size_t run = 0; run < grid->planned->plan.run_count; run++) {
        encode_run(grid->planned, run, &encoded);
        for (unsigned counter = 0; counter < COUNTERS; counter++)
            grid->cells[run][counter] = EMPTY;
        for (size_t i = 0; i < encoded.config.event_count; i++) {
            const struct pfmx_encoding *event = &encoded.config.events[i];

            grid->cells[run][event->counter] = event->added ? ADDED : encoded.run.indexes[i];
            grid->used |= UINT32_C(1) << event->counter;
            if (event->added)
                grid->added = event->perf.config;
        }
    }
}

static const char *decimal(struct grid *grid, size_t number)
{
    grid->scratch.length = 0;
    buffer_add_decimal(&grid->scratch, number);
    return buffer_text(&grid->scratch);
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
    return grid->numbered ? decimal(grid, index + 1) : event_text(grid->planned->list, index);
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
        for (size_t row = 0; row <= grid->planned->plan.run_count; row++) {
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

/* An event's number is its place in the list. */
static void print_key(const struct grid *grid)
{
    const struct planned *planned = grid->planned;
    bool *listed = memset(resize_array(NULL, planned->list->count, sizeof *listed), 0,
                          planned->list->count * sizeof *listed);
    struct table table = table_start("Number|Event");

    for (size_t run = 0; run < planned->plan.run_count; run++)
        for (unsigned counter = 0; counter < COUNTERS; counter++)
            if (grid->cells[run][counter] < ADDED)
                listed[grid->cells[run][counter]] = true;
    for (size_t i = 0; i < planned->list->count; i++) {
        if (!listed[i])
            continue;
        buffer_add_decimal(table_cell(&table, ""), i + 1);
        table_cell(&table, event_text(planned->list, i));
    }
    putchar('\n');
    table_print(&table);
    free(listed);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const struct planned *planned)
{
    const struct pfmx_plan *plan = &planned->plan;
    size_t repeats = planned->list->count - plan->distinct_count;

    printf("PMU: %s (%s)\n", planned->choice->info.name, planned->choice->info.title);
    printf("%zu event%s", plan->distinct_count, plural(plan->distinct_count));
    if (repeats)
        printf(" (%zu repeat%s merged)", repeats, plural(repeats));
    printf(" in %zu run%s: ", plan->run_count, plural(plan->run_count));
    if (plan->minimal)
        printf("%sminimal%s (lower bound %zu).\n", colour(stdout, STYLE_GOOD),
               colour(stdout, STYLE_PLAIN), plan->lower_bound);
    else
        printf("%snot proven minimal%s (lower bound %zu).\n"
               "The search reached its work bound; a higher --effort may close the gap.\n",
               colour(stdout, STYLE_WARNING), colour(stdout, STYLE_PLAIN), plan->lower_bound);
}

void print_plan_grid(const struct planned *planned)
{
    size_t runs = planned->plan.run_count;
    struct grid grid = { planned, resize_array(NULL, runs, sizeof *grid.cells), .used = 0 };
    size_t digits = strlen(decimal(&grid, runs));

    grid.run_width = digits > strlen(RUN_HEADING) ? digits : strlen(RUN_HEADING);
    fill(&grid);
    grid.numbered = measure(&grid, grid.used) != grid.used;
    print_summary(planned);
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
    if (grid.added)
        printf("\nThe added event is r%" PRIx64 ": load latency works only while it counts.\n",
               grid.added);
    free(grid.cells);
    buffer_free(&grid.scratch);
}
