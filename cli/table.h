/* A table for the terminal, with columns as wide as their cells. */
#ifndef CLTICK_CLI_TABLE_H
#define CLTICK_CLI_TABLE_H

#include <stdio.h>

enum { SCREEN_WIDTH = 80 };

/* Start one as {.alignment = "lrr"}: a letter for each column, left or right. To fit SCREEN_WIDTH,
 * a left column may instead be 'm' or 'e', whose cells are cut in the middle or at the end. */
struct table {
    const char *alignment;
    const char *indent; /* goes before each row; may be NULL */
    char **cells;
    size_t count;
    size_t capacity;
};

/* Adds the next cell, made safe for a terminal. Rows fill from the left. */
__attribute__((format(printf, 2, 3))) void table_cell(struct table *table, const char *format, ...);

/* Adds a cell for each of the titles, which are separated by '|'. */
void table_titles(struct table *table, const char *titles);

/* Prints the table and frees its cells. */
void table_print(struct table *table, FILE *stream);

/* Frees its cells. */
void table_clear(struct table *table);

/* Prints a paragraph, made safe for a terminal and broken at spaces to fit the screen. */
void print_wrapped(FILE *stream, const char *first_indent, const char *indent, const char *text);

#endif
