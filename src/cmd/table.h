/*
 * Aligned columns on standard output. To fit LINE_WIDTH the last column wraps at spaces, and a
 * very wide cell elsewhere sends the rest of its row to the next line.
 */
#ifndef CMD_TABLE_H
#define CMD_TABLE_H

#include "buffer.h"

#define TABLE_MAX_COLUMNS 8

struct table {
    struct buffer cells; /* each starts with a NUL */
    size_t columns;
};

/* `headings` holds the columns' titles with "|" between them. */
struct table table_start(const char *headings);

/* Start the next cell, row by row, with `text`. More may be added to the buffer it returns. */
struct buffer *table_cell(struct table *table, const char *text);

/* The same for both cells of a row, in a table of two columns. */
struct buffer *table_fact(struct table *table, const char *label, const char *text);

/* Print the table and free it. */
void table_print(struct table *table);

#endif
