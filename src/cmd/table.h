/*
 * Aligned columns on standard output. To fit LINE_WIDTH the last column wraps at spaces, and a
 * very wide cell elsewhere sends the rest of its row to the next line.
 */
#ifndef CMD_TABLE_H
#define CMD_TABLE_H

#include "text.h"

#define TABLE_MAX_COLUMNS 8

struct table {
    struct text cells; /* each starts with a NUL */
    size_t columns;
};

/* `headings` holds the columns' titles with "|" between them; the last may go on in `cells`. */
void table_start(struct table *table, const char *headings);

/* Start the next cell, row by row, with `text`. More may be added to the stream it returns. */
FILE *table_cell(struct table *table, const char *text);

/* The same for both cells of a row, in a table of two columns. */
FILE *table_fact(struct table *table, const char *label, const char *text);

/* A cell with a decimal number, or "-" for PFMX_NONE. */
void table_number(struct table *table, uint32_t value);

/* Print the table and free it. */
void table_print(struct table *table);

#endif
