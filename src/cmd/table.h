/*
 * Aligned columns on standard output. To fit LINE_WIDTH the last column wraps at spaces, and a
 * very wide cell elsewhere sends the rest of its row to the next line.
 */
#ifndef CMD_TABLE_H
#define CMD_TABLE_H

#include "text.h"

#define TABLE_MAX_COLUMNS 8

struct table {
    size_t columns;
    char *text; /* of all cells; each starts with a NUL */
    size_t length, capacity;
    size_t *starts; /* of each cell, the offset of that NUL */
    size_t count, most;
};

/* `headings` holds the columns' titles with "|" between them. table_add continues the last. */
void table_start(struct table *table, const char *headings);

/* More of those, before the first row. */
void table_columns(struct table *table, const char *headings);

/*
 * Start the next cell, row by row, with `text`. More may be written to the stream that it returns,
 * until any table starts another cell.
 */
FILE *table_cell(struct table *table, const char *text);

/* The same for both cells of a row, in a table of two columns. */
FILE *table_fact(struct table *table, const char *label, const char *text);

/* These continue the latest cell, as its stream does but several times faster. */
void table_add(struct table *table, const char *text);
void table_add_decimal(struct table *table, uint64_t value);
void table_add_hex(struct table *table, uint64_t value);

/* A cell with a decimal number, or "-" for PFMX_NONE. */
void table_number(struct table *table, uint32_t value);
/* A cell as write_hex or write_set gives it. */
void table_hex(struct table *table, uint64_t value);
void table_set(struct table *table, uint32_t set);

/* Print the table and free it. */
void table_print(struct table *table);

#endif
