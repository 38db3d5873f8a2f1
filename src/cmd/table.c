#include "table.h"

#include "printable.h"

#include <stdlib.h>
#include <string.h>

#define GAP               2
#define LAST_COLUMN_LEAST 24

void table_start(struct table *table, const char *headings)
{
    table->columns = 0;
    text_open(&table->cells);
    do {
        size_t length = strcspn(headings, "|");

        fwrite(headings, 1, length, table_cell(table, ""));
        table->columns++;
        headings += length;
    } while (*headings++);
}

FILE *table_cell(struct table *table, const char *text)
{
    fputc('\0', table->cells.stream);
    fputs(text, table->cells.stream);
    return table->cells.stream;
}

FILE *table_fact(struct table *table, const char *label, const char *text)
{
    table_cell(table, label);
    return table_cell(table, text);
}

void table_number(struct table *table, uint32_t value)
{
    if (value == PFMX_NONE)
        table_cell(table, "-");
    else
        put_decimal(table_cell(table, ""), value);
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
static const char *add_row(FILE *out, const char *cell, size_t columns, const size_t *starts)
{
    size_t reached = 0;

    for (size_t column = 0; column < columns; column++, cell += strlen(cell) + 1) {
        if (!*cell)
            continue;
        if (reached > 0 && reached + GAP > starts[column]) {
            fputc('\n', out);
            reached = 0;
        }
        put_spaces(out, starts[column] - reached);
        reached = starts[column] + strlen(cell);
        if (reached <= LINE_WIDTH)
            put_printable(cell, out);
        else
            put_wrapped(out, cell, starts[column], starts[column]);
    }
    return cell;
}

void table_print(struct table *table)
{
    size_t starts[TABLE_MAX_COLUMNS] = { 0 }, widest = LINE_WIDTH;
    const char *cell = text_close(&table->cells) + 1;
    const char *end = cell + table->cells.length;

    do
        place_columns(table, widest--, starts);
    while (starts[table->columns - 1] > LINE_WIDTH - LAST_COLUMN_LEAST);
    fputs(colour(stdout, STYLE_HEADING), stdout);
    cell = add_row(stdout, cell, table->columns, starts);
    fputs(colour(stdout, STYLE_PLAIN), stdout);
    fputc('\n', stdout);
    while (cell < end) {
        cell = add_row(stdout, cell, table->columns, starts);
        fputc('\n', stdout);
    }
    free(table->cells.data);
}
