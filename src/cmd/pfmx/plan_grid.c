/* A plan as a grid of runs by counters. Where names would not fit, numbers and a key stand in. */
#include "plan_grid.h"

#include "../printable.h"
#include "../table.h"
#include "cautions.h"
#include "result_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define COUNTERS    32
#define GAP         2
#define EMPTY       SIZE_MAX
#define ADDED       (SIZE_MAX - 1)
#define RUN_HEADING "Run"
#define BOX_HEADING "Box"

/* A run; or, where a unit's events name their boxes, one box in a run. */
struct row {
    size_t run;
    uint32_t box;           /* or PFMX_NONE */
    size_t cells[COUNTERS]; /* by counter: a member of the request, EMPTY or ADDED */
};

struct grid {
    struct runs *runs;
    const struct pfmx_pmu_info *info;
    struct row *rows;
    size_t row_count, capacity;
    uint32_t used;
    bool numbered;
    uint64_t helper, slots;   /* the codes of the events that pfmx adds to some runs, or 0 */
    struct table counterless; /* its `columns` is 0 while it has no rows */
    struct table partners;    /* likewise */
    struct table enables;     /* likewise; only where events are their counters */
    struct cautions cautions; /* of all runs */
    size_t run_width, box_width, widths[COUNTERS];
    char scratch[24];
};

/* Start a row of one of the tables below the grid, and with its first row the table. */
static void begin_row(struct table *table, const char *headings, size_t run)
{
    if (table->columns == 0)
        table_start(table, headings);
    table_number(table, run + 1);
}

static void list_counterless(struct grid *grid, size_t run, size_t member)
{
    begin_row(&grid->counterless,
              runs_freely(grid->info) ? "Run|Free-running" : "Run|Without a counter", run);
    table_cell(&grid->counterless, request_typed(grid->runs->request, member));
}

/* Where events are their counters there are too many for a grid. */
static void list_own_counter(struct grid *grid, size_t run, size_t member, unsigned counter)
{
    begin_row(&grid->counterless, "Run|Counter|Event", run);
    table_number(&grid->counterless, counter);
    table_cell(&grid->counterless, request_typed(grid->runs->request, member));
}

/* Such a run is a choice of counter sets, which this value starts. */
static void list_enables(struct grid *grid, size_t run, const struct pfmx_config *config)
{
    for (unsigned i = 0; i < config->enable_count; i++) {
        begin_row(&grid->enables, "Run|Enable|Value", run);
        table_cell(&grid->enables, config->enables[i].name);
        table_hex(&grid->enables, config->enables[i].value);
    }
}

static void list_partner(struct grid *grid, size_t run, uint64_t code)
{
    begin_row(&grid->partners, "Run|Added", run);
    fprintf(table_cell(&grid->partners, ""), "r%" PRIx64, code);
}

/* The row of a box in the latest run, which is added if need be. Boxes stay in rising order. */
static struct row *row_of(struct grid *grid, size_t run, uint32_t box)
{
    size_t place = grid->row_count;

    for (; place > 0 && grid->rows[place - 1].run == run && grid->rows[place - 1].box >= box;
         place--)
        if (grid->rows[place - 1].box == box)
            return &grid->rows[place - 1];
    if (grid->row_count == grid->capacity) {
        grid->capacity = 2 * grid->capacity + 1;
        grid->rows = resize_array(grid->rows, grid->capacity, sizeof *grid->rows);
    }

    struct row *row = &grid->rows[place];

    memmove(row + 1, row, (grid->row_count++ - place) * sizeof *row);
    row->run = run;
    row->box = box;
    for (unsigned counter = 0; counter < COUNTERS; counter++)
        row->cells[counter] = EMPTY;
    if (box != PFMX_NONE)
        grid->box_width = GAP + strlen(BOX_HEADING);
    return row;
}

static void enter(struct grid *grid, size_t run, const struct pfmx_member *member)
{
    const struct pfmx_encoding *event = &member->encoding;
    size_t cell = event->added ? ADDED : provenance_of(grid->runs, member).member;

    if (events_are_counters(grid->info)) {
        list_own_counter(grid, run, cell, event->counter);
        return;
    }
    /* Events may share a counter that runs freely, so a grid could not show them. */
    if (event->counter >= COUNTERS || runs_freely(grid->info)) {
        list_counterless(grid, run, cell);
        return;
    }
    row_of(grid, run, event->has_box ? event->box : PFMX_NONE)->cells[event->counter] = cell;
    grid->used |= UINT32_C(1) << event->counter;
    if (event->added && grid->runs->has_partner)
        list_partner(grid, run, event->perf.config);
    else if (event->added)
        *(event->counters & grid->info->fixed ? &grid->slots : &grid->helper) = event->perf.config;
}

static void fill(struct grid *grid, size_t part)
{
    for (size_t run = 0; run < grid->runs->count; run++) {
        const struct pfmx_request *encoded = &encode_run(grid->runs, run)->parsed;

        /* A unit has rows only for the runs in which it counts. */
        if (grid->info->kind == PFMX_PMU_CORE)
            row_of(grid, run, PFMX_NONE);
        for (size_t i = 0; i < encoded->count; i++)
            if (encoded->members[i].part == part)
                enter(grid, run, &encoded->members[i]);
        if (events_are_counters(grid->info))
            list_enables(grid, run, &encoded->configs[part]);
        cautions_gather(&grid->cautions, &encoded->configs[part]);
    }
}

static const char *decimal(struct grid *grid, size_t number)
{
    snprintf(grid->scratch, sizeof grid->scratch, "%zu", number);
    return grid->scratch;
}

/* Row 0 holds the headings, and row n is rows[n - 1]. The text is valid until the next call. */
static const char *cell_text(struct grid *grid, size_t row, unsigned counter)
{
    if (row == 0)
        return decimal(grid, counter);

    size_t index = grid->rows[row - 1].cells[counter];

    if (index == EMPTY)
        return "-";
    if (index == ADDED)
        return "added";
    return grid->numbered ? decimal(grid, index + 1) : request_typed(grid->runs->request, index);
}

/* Set the widths. Returns the counters, of those given, that fit the first line. */
static uint32_t measure(struct grid *grid, uint32_t counters)
{
    size_t total = grid->run_width + grid->box_width;
    uint32_t fitting = 0;

    for (unsigned counter = 0; counter < COUNTERS; counter++) {
        if (!(counters >> counter & 1))
            continue;
        grid->widths[counter] = 0;
        for (size_t row = 0; row <= grid->row_count; row++) {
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

static const char *box_text(struct grid *grid, size_t row)
{
    if (row == 0)
        return BOX_HEADING;
    return grid->rows[row - 1].box == PFMX_NONE ? "all" : decimal(grid, grid->rows[row - 1].box);
}

static void print_row(struct grid *grid, size_t row, uint32_t counters)
{
    const char *text = row ? decimal(grid, grid->rows[row - 1].run + 1) : RUN_HEADING;
    size_t width = grid->run_width;

    printf("%s%s", row ? "" : colour(stdout, STYLE_HEADING), text);
    if (grid->box_width) {
        printf("%*s", (int)(width - strlen(text) + GAP), "");
        text = box_text(grid, row);
        width = grid->box_width - GAP;
        fputs(text, stdout);
    }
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
    for (size_t row = 0; row < grid->row_count; row++)
        for (unsigned counter = 0; counter < COUNTERS; counter++)
            if (grid->rows[row].cells[counter] < ADDED)
                listed[grid->rows[row].cells[counter]] = true;
    for (size_t i = 0; i < request->parsed.count; i++) {
        if (!listed[i])
            continue;
        table_number(&table, i + 1);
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
        printf("%snot proven minimal%s (lower bound %zu).\n%s\n", colour(stdout, STYLE_WARNING),
               colour(stdout, STYLE_PLAIN), plan->lower_bound,
               plan->lengthened
                   ? "Groups that span PMUs take more runs than any one PMU needs."
                   : "The search reached its work bound; a higher --effort may close the gap.");
}

/* Returns whether it has any row. */
static bool print_any(struct table *table)
{
    if (table->columns == 0)
        return false;
    putchar('\n');
    table_print(table);
    return true;
}

static void print_notes(struct grid *grid)
{
    print_any(&grid->counterless);
    print_any(&grid->enables);
    if (print_any(&grid->partners))
        puts(
            "\nAn added event selects the group of others in its run, which count only beside it.");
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
    struct grid grid = { plan, &plan->request->pmus->choices[pmu].info, .used = 0 };
    size_t digits = strlen(decimal(&grid, plan->count));

    grid.run_width = digits > strlen(RUN_HEADING) ? digits : strlen(RUN_HEADING);
    fill(&grid, pmu);
    grid.numbered = measure(&grid, grid.used) != grid.used;
    /* Even numbers can be too wide for very many counters, which then go on in a second grid. */
    for (uint32_t rest = grid.used, part; rest; rest &= ~part) {
        part = measure(&grid, rest);
        printf("\n%*s%sCounter%s\n", (int)(grid.run_width + grid.box_width + GAP), "",
               colour(stdout, STYLE_HEADING), colour(stdout, STYLE_PLAIN));
        for (size_t row = 0; row <= grid.row_count; row++)
            print_row(&grid, row, part);
    }
    if (grid.numbered)
        print_key(&grid);
    print_notes(&grid);
    free(grid.rows);
}

void print_plan_grid(struct runs *runs)
{
    const struct pmu_choice *choices = runs->request->pmus->choices;
    uint32_t parts = request_parts(runs->request);
    bool has_several = parts & (parts - 1);

    if (!has_several)
        result_heading(&choices[__builtin_ctz(parts)]);
    print_summary(runs);
    for (; parts; parts &= parts - 1) {
        if (has_several) {
            putchar('\n');
            result_heading(&choices[__builtin_ctz(parts)]);
        }
        print_grid(runs, (size_t)__builtin_ctz(parts));
    }
}
