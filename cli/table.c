#include "cli/table.h"

#include "cli/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* A longer cell pushes its own row out of line rather than widening every row. */
enum { MAX_COLUMN_WIDTH = 100, MIN_CUT_WIDTH = 10, COLUMN_GAP = 2 };

void table_cell(struct table *table, const char *format, ...)
{
    if (table->count == table->capacity) {
        table->capacity = table->capacity * 2 + 64;
        table->cells = checked(reallocarray(table->cells, table->capacity, sizeof(char *)));
    }
    va_list list;
    va_start(list, format);
    char *text = text_format_list(format, list);
    va_end(list);
    table->cells[table->count++] = text_for_terminal(text);
    free(text);
}

void table_titles(struct table *table, const char *titles)
{
    do {
        size_t length = strcspn(titles, "|");
        table_cell(table, "%.*s", (int)length, titles);
        titles += length;
    } while (*titles++);
}

static int width_on_screen(const char *text)
{
    int width = 0;
    wchar_t code = 0;
    for (int size = 0; (size = mbtowc(&code, text, MB_CUR_MAX)) > 0; text += size)
        width += abs(wcwidth(code));
    return width;
}

/* Steps over characters of at most that width in all. */
static char *skip_width(char *text, int width)
{
    wchar_t code = 0;
    for (int size = 0;
         (size = mbtowc(&code, text, MB_CUR_MAX)) > 0 && (width -= abs(wcwidth(code))) >= 0;)
        text += size;
    return text;
}

static void cut_cell(char **cell, int width, bool in_middle)
{
    int whole = width_on_screen(*cell);
    if (whole <= width)
        return;
    int tail = in_middle ? (width - 2) / 2 : 0;
    char *cut = text_format("%.*s..%s", (int)(skip_width(*cell, width - 2 - tail) - *cell), *cell,
                            skip_width(*cell, whole - tail + (tail > 0)));
    free(*cell);
    *cell = cut;
}

/* Narrows the widest of the columns that may be cut, until the table fits. */
static void fit(struct table *table, int *widths, size_t columns)
{
    int total = (table->indent ? (int)strlen(table->indent) : 0) - COLUMN_GAP;
    for (size_t column = 0; column < columns; column++)
        total += widths[column] ? widths[column] + COLUMN_GAP : 0;
    for (; total > SCREEN_WIDTH; total--) {
        int *widest = NULL;
        for (size_t column = 0; column < columns; column++)
            if (strchr("me", table->alignment[column]) &&
                widths[column] > (widest ? *widest : MIN_CUT_WIDTH))
                widest = &widths[column];
        if (!widest)
            break;
        --*widest;
    }
    for (size_t i = 0; i < table->count; i++)
        if (strchr("me", table->alignment[i % columns]))
            cut_cell(&table->cells[i], widths[i % columns], table->alignment[i % columns] == 'm');
}

void table_print(struct table *table, FILE *stream)
{
    size_t columns = strlen(table->alignment);
    int *widths = checked(calloc(columns, sizeof *widths));
    for (size_t i = 0; i < table->count; i++) {
        int width = width_on_screen(table->cells[i]);
        if (strchr("me", table->alignment[i % columns]) && width > SCREEN_WIDTH)
            width = SCREEN_WIDTH;
        if (width > widths[i % columns] && width <= MAX_COLUMN_WIDTH)
            widths[i % columns] = width;
    }
    fit(table, widths, columns);

    /* Spaces are printed only when text follows them, so that no line ends in any. */
    int owed = 0;
    for (size_t i = 0; i < table->count; i++) {
        size_t column = i % columns;
        char *cell = table->cells[i];
        if (column == 0 && table->indent)
            (void)fputs(table->indent, stream);
        int slack = widths[column] - width_on_screen(cell);
        slack = slack < 0 ? 0 : slack;
        int before = table->alignment[column] == 'r' ? slack : 0;
        owed += before;
        if (*cell) {
            (void)fprintf(stream, "%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += slack - before + (widths[column] > 0 ? COLUMN_GAP : 0);
        if (column == columns - 1) {
            (void)fputc('\n', stream);
            owed = 0;
        }
    }
    free(widths);
    table_clear(table);
}

void table_clear(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
    *table = (struct table){.alignment = table->alignment, .indent = table->indent};
}

void print_wrapped(FILE *stream, const char *first_indent, const char *indent, const char *text)
{
    char *safe = text_for_terminal(text);
    const char *lead = first_indent;
    for (char *line = safe; *line; lead = indent) {
        char *end = skip_width(line, SCREEN_WIDTH - (int)strlen(lead));
        char *space = *end ? memrchr(line, ' ', (size_t)(end - line) + 1) : NULL;
        end = space && space > line ? space : end > line ? end : end + 1;
        (void)fprintf(stream, "%s%.*s\n", lead, (int)(end - line), line);
        line = end + strspn(end, " ");
    }
    free(safe);
}
