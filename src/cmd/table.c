#define _GNU_SOURCE

#include "table.h"

#include "printable.h"

#include <stdlib.h>
#include <string.h>

#define GAP               2
#define LAST_COLUMN_LEAST 24

/* Enough for most tables. */
#define FIRST_BYTES 1024
#define FIRST_CELLS 64

/* What the cells' stream writes to. */
static struct table *latest;

static void grow(struct table *table, size_t length)
{
    table->capacity = 2 * (table->capacity + length);
    table->text = resize_array(table->text, table->capacity, 1);
}

/* Where the text goes on, with room for so many bytes. */
static inline char *room_for(struct table *table, size_t length)
{
    if (length > table->capacity - table->length)
        grow(table, length);
    return table->text + table->length;
}

static inline void end_at(struct table *table, const char *end)
{
    table->length = (size_t)(end - table->text);
}

static inline void add_bytes(struct table *table, const char *bytes, size_t length)
{
    char *end = room_for(table, length);

    table->length += length;
    memcpy(end, bytes, length);
}

static ssize_t write_to_latest(void *cookie, const char *bytes, size_t length)
{
    (void)cookie;
    add_bytes(latest, bytes, length);
    return (ssize_t)length;
}

/* It has no buffer, so that it and table_add can take turns. */
static FILE *stream_of(struct table *table)
{
    static FILE *stream;

    if (!stream) {
        stream = fopencookie(NULL, "w", (cookie_io_functions_t){ .write = write_to_latest });
        check_memory(stream);
        setvbuf(stream, NULL, _IONBF, 0);
    }
    latest = table;
    return stream;
}

static inline void start_cell(struct table *table)
{
    if (table->count == table->most) {
        table->most *= 2;
        table->starts = resize_array(table->starts, table->most, sizeof *table->starts);
    }
    table->starts[table->count++] = table->length;
    add_bytes(table, "", 1);
}

void table_start(struct table *table, const char *headings)
{
    *table = (struct table){ .capacity = FIRST_BYTES, .most = FIRST_CELLS };
    table->text = resize_array(NULL, table->capacity, 1);
    table->starts = resize_array(NULL, table->most, sizeof *table->starts);
    table_columns(table, headings);
}

void table_columns(struct table *table, const char *headings)
{
    do {
        size_t length = (size_t)(strchrnul(headings, '|') - headings);

        start_cell(table);
        add_bytes(table, headings, length);
        table->columns++;
        headings += length;
    } while (*headings++);
}

FILE *table_cell(struct table *table, const char *text)
{
    start_cell(table);
    table_add(table, text);
    return stream_of(table);
}

FILE *table_fact(struct table *table, const char *label, const char *text)
{
    table_cell(table, label);
    return table_cell(table, text);
}

void table_add(struct table *table, const char *text)
{
    add_bytes(table, text, strlen(text));
}

void table_add_decimal(struct table *table, uint64_t value)
{
    end_at(table, write_decimal(room_for(table, NUMBER_SIZE), value));
}

void table_add_hex(struct table *table, uint64_t value)
{
    end_at(table, write_hex(room_for(table, NUMBER_SIZE), value));
}

void table_number(struct table *table, uint32_t value)
{
    start_cell(table);
    if (value == PFMX_NONE)
        table_add(table, "-");
    else
        table_add_decimal(table, value);
}

void table_hex(struct table *table, uint64_t value)
{
    start_cell(table);
    table_add_hex(table, value);
}

void table_set(struct table *table, uint32_t set)
{
    start_cell(table);
    end_at(table, write_set(room_for(table, SET_SIZE), set));
}

static size_t cell_length(const struct table *table, size_t cell)
{
    return table->starts[cell + 1] - table->starts[cell] - 1;
}

/* Find where each column starts, leaving out cells wider than `widest`. */
static void place_columns(const struct table *table, size_t widest, size_t *places)
{
    for (size_t column = 0; column + 1 < table->columns; column++) {
        size_t width = 0;

        for (size_t cell = column; cell < table->count; cell += table->columns) {
            size_t length = cell_length(table, cell);

            width = length > width && length <= widest ? length : width;
        }
        places[column + 1] = places[column] + width + GAP;
    }
}

/* Lines on their way to standard output: a call of stdio for each cell would slow --batch. */
struct page {
    size_t length;
    char text[32 * LINE_WIDTH];
};

static void print_page(struct page *page)
{
    page->text[page->length] = '\0';
    write_printable(page->text, page->length, stdout);
    page->length = 0;
}

/* Spaces for cells to overwrite, past the page's end. */
static char *blank_line(struct page *page)
{
    if (page->length > sizeof page->text - 2 * LINE_WIDTH)
        print_page(page);
    return memset(page->text + page->length, ' ', LINE_WIDTH);
}

/* The row that starts with this cell, without the end of its last line. */
static void add_row(struct page *page, const struct table *table, size_t cell, const size_t *places)
{
    char *line = blank_line(page);
    size_t reached = 0;

    for (size_t column = 0; column < table->columns; column++, cell++) {
        const char *text = table->text + table->starts[cell] + 1;
        size_t length = cell_length(table, cell), place = places[column];

        if (length == 0)
            continue;
        if (reached > 0 && reached + GAP > place) {
            page->text[page->length++] = '\n';
            line = blank_line(page);
            reached = 0;
        }
        if (place + length <= LINE_WIDTH) {
            page->length += place + length - reached;
            memcpy(line + place, text, length);
        } else {
            page->length += place - reached;
            print_page(page);
            put_wrapped(stdout, text, place, place);
        }
        reached = place + length;
    }
}

static void set_style(struct page *page, enum style style)
{
    const char *sequence = colour(stdout, style);

    if (!*sequence)
        return;
    print_page(page);
    fputs(sequence, stdout);
}

void table_print(struct table *table)
{
    size_t places[TABLE_MAX_COLUMNS] = { 0 }, widest = LINE_WIDTH;
    struct page page;

    /* This ends the last cell, and is none itself. */
    start_cell(table);
    table->count--;
    do
        place_columns(table, widest--, places);
    while (places[table->columns - 1] > LINE_WIDTH - LAST_COLUMN_LEAST);
    page.length = 0;
    set_style(&page, STYLE_HEADING);
    for (size_t cell = 0; cell < table->count; cell += table->columns) {
        add_row(&page, table, cell, places);
        if (cell == 0)
            set_style(&page, STYLE_PLAIN);
        page.text[page.length++] = '\n';
    }
    print_page(&page);
    free(table->text);
    free(table->starts);
}
