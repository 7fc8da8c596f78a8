#include "cli/table.h"

#include "cli/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* A longer cell pushes its own row out of line rather than widening every row. */
enum { MAX_COLUMN_WIDTH = 100, COLUMN_GAP = 2 };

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

void table_print(struct table *table, FILE *stream)
{
    size_t columns = strlen(table->alignment);
    int *widths = checked(calloc(columns, sizeof *widths));
    for (size_t i = 0; i < table->count; i++) {
        int width = width_on_screen(table->cells[i]);
        if (width > widths[i % columns] && width <= MAX_COLUMN_WIDTH)
            widths[i % columns] = width;
    }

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
        free(cell);
    }
    free(widths);
    free(table->cells);
    *table = (struct table){.alignment = table->alignment, .indent = table->indent};
}
