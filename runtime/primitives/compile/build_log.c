#include "runtime/primitives/compile/build_log.h"

#include <ctype.h>
#include <stdlib.h>

/* What the #line directive at the start of `line` names; empty for any other line. */
static struct token directive_file(const char *line)
{
    const char *quote =
        strncmp(line, "#line ", strlen("#line ")) == 0 ? line + strcspn(line, "\"\n") : "";
    return *quote == '"' ? (struct token){quote + 1, (int)strcspn(quote + 1, "\"\n")}
                         : (struct token){"", 0};
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

/* NVIDIA's compiler and Oclgrind ignore #line, and count the lines of the whole text. So the line
 * of a file that no directive names is looked up there, though it may be a header's. */
static struct error_place place_in(const char *source, struct token file, unsigned long number)
{
    struct error_place place = {{"", 0}, token_is(file, "<kernel>") || !file.length};
    unsigned long line_number = 1;
    for (const char *line = source; *line; line = next_line(line), line_number++) {
        struct token named = directive_file(line);
        if (named.length && tokens_equal(named, file))
            return (struct error_place){named, true};
        if (named.length && line_number < number)
            place.file = named;
    }
    if (number > line_number)
        place.file.length = 0;
    return place;
}

/* Clang writes "FILE:LINE:COLUMN: error: ...", and PoCL "error: FILE:LINE:COLUMN: ...". */
struct error_place build_log_first_error(const char *source, const char *log)
{
    for (const char *line = log; *line; line = next_line(line)) {
        size_t length = strcspn(line, "\n");
        if (!memmem(line, length, "error:", strlen("error:")))
            continue;
        for (const char *at = line, *word = line; at < line + length; at++) {
            if (*at == ':' && isdigit((unsigned char)at[1]))
                return place_in(source, (struct token){word, (int)(at - word)},
                                strtoul(at + 1, NULL, 10));
            if (*at == ' ')
                word = at + 1;
        }
    }
    return (struct error_place){{"", 0}, false};
}
