/* Tables of cases. This header needs no CMocka. */
#ifndef TESTS_SUPPORT_ROWS_H
#define TESTS_SUPPORT_ROWS_H

/* Runs the statement that follows with `row` pointing at each element of an array. */
#define FOR_EACH_ROW(row, rows)                                                                    \
    for (__typeof__ (&(rows)[0])(row) = (rows); (row) < (rows) + ROW_COUNT(rows); (row)++)
#define ROW_COUNT(rows) (sizeof(rows) / sizeof((rows)[0]))

#endif
