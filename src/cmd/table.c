#include "table.h"

#define GAP               2
#define LAST_COLUMN_LEAST 24

struct table table_start(const char *headings)
{
    struct table table = { 0 };

    do {
        size_t length = strcspn(headings, "|");

        buffer_add_bytes(table_cell(&table, ""), headings, length);
        table.columns++;
        headings += length;
    } while (*headings++);
    return table;
}

struct buffer *table_cell(struct table *table, const char *text)
{
    buffer_add_char(&table->cells, '\0');
    buffer_add(&table->cells, text);
    return &table->cells;
}

struct buffer *table_fact(struct table *table, const char *label, const char *text)
{
    table_cell(table, label);
    return table_cell(table, text);
}

/* Find where each column starts, leaving out cells wider than `widest`. */
static void place_columns(const struct table *table, size_t widest, size_t *starts)
{
    size_t widths[TABLE_MAX_COLUMNS] = { 0 };

    for (size_t at = 1, column = 0; at <= table->cells.length;) {
        size_t length = strlen(table->cells.data + at);

        if (length > widths[column] && length <= widest)
            widths[column] = length;
        at += length + 1;
        column = column + 1 < table->columns ? column + 1 : 0;
    }
    for (size_t column = 1; column < table->columns; column++)
        starts[column] = starts[column - 1] + widths[column - 1] + GAP;
}

/* Returns the next row's first cell. */
static const char *add_row(struct buffer *out, const char *cell, size_t columns,
                           const size_t *starts)
{
    size_t reached = 0;

    for (size_t column = 0; column < columns; column++, cell += strlen(cell) + 1) {
        if (!*cell)
            continue;
        if (reached > 0 && reached + GAP > starts[column]) {
            buffer_add_char(out, '\n');
            reached = 0;
        }
        buffer_add_spaces(out, starts[column] - reached);
        reached = starts[column] + strlen(cell);
        if (reached <= LINE_WIDTH)
            buffer_add(out, cell);
        else
            buffer_add_wrapped(out, cell, starts[column], starts[column]);
    }
    return cell;
}

void table_print(struct table *table)
{
    struct buffer out = { 0 };
    size_t starts[TABLE_MAX_COLUMNS] = { 0 }, widest = LINE_WIDTH;
    const char *cell = buffer_text(&table->cells) + 1, *end = cell + table->cells.length;

    do
        place_columns(table, widest--, starts);
    while (starts[table->columns - 1] > LINE_WIDTH - LAST_COLUMN_LEAST);
    buffer_add_style(&out, STYLE_HEADING);
    cell = add_row(&out, cell, table->columns, starts);
    buffer_add_style(&out, STYLE_PLAIN);
    buffer_add_char(&out, '\n');
    while (cell < end) {
        cell = add_row(&out, cell, table->columns, starts);
        buffer_add_char(&out, '\n');
    }
    buffer_flush(&out, stdout);
    buffer_free(&table->cells);
}
