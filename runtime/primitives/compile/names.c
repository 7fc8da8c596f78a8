/* A declaration is renamed by a macro that stands before the whole text, so names that are pasted
 * together change too. tests/primitives/contract/names.sh checks that none is missed. */
#include "runtime/primitives/compile/names.h"

#include "runtime/primitives/compile/outline.h"
#include "runtime/primitives/compile/tokens.h"

#include <stdlib.h>

static const char prefix[] = "cltick_";

typedef void name_writer(FILE *source, struct token name);

static struct token next_but_attributes(const char **text)
{
    struct token token = token_next(text);
    for (; token_is(token, "__attribute__"); token = token_next(text)) {
        token_next(text);
        tokens_skip_brackets(text);
    }
    return token;
}

/* Names that start with an underscore are the compiler's. */
static bool needs_hiding(struct token name)
{
    return name_length(name.start) && *name.start != '_' && !token_is(name, "struct") &&
           !token_is(name, "union") && !token_is(name, "enum") &&
           strncmp(name.start, prefix, strlen(prefix)) != 0;
}

/* A declared name, be it a function's, a type's, a constant's or a tag, is the last word before a
 * bracket, "=", "," or ";". Of all brackets, only an enum's braces hold more of them. */
static void write_declared(FILE *source, const char *outline, name_writer *write)
{
    struct token last = {"", 0};
    bool is_value = false, is_enum = false;
    for (struct token token; (token = next_but_attributes(&outline)).length; last = token) {
        char c = *token.start;
        if (strchr("([{=,;}", c) && !is_value && needs_hiding(last))
            write(source, last);
        if (strchr("([{", c) && !(c == '{' && is_enum))
            tokens_skip_brackets(&outline);
        is_value = c == '=' || (is_value && !strchr(",;}", c));
        is_enum = token_is(token, "enum") || (is_enum && name_length(token.start));
    }
}

static void write_rename(FILE *source, struct token name)
{
    (void)fprintf(source, "#define %.*s %sown_%.*s\n", name.length, name.start, prefix, name.length,
                  name.start);
}

static void write_undefine(FILE *source, struct token name)
{
    (void)fprintf(source, "#undef %.*s\n", name.length, name.start);
}

/* Undefines each macro that the text defines. If `with_text`, just before its definition. */
static void write_undefines(FILE *source, const char *text, bool with_text)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        const char *rest = text + strspn(text, " ");
        if (*rest++ == '#' && token_is(token_next(&rest), "define"))
            write_undefine(source, token_next(&rest));
        if (with_text)
            (void)fprintf(source, "%.*s\n", (int)length, text);
    }
}

bool names_write_enclosed(FILE *source, const char *text, bool hides_declarations)
{
    char *outline = hides_declarations ? outline_make(text) : NULL;
    if (outline) {
        write_declared(source, outline, write_rename);
        /* A name may be a function in one branch of an #if, and a macro in another. */
        write_undefines(source, text, true);
        write_declared(source, outline, write_undefine);
    } else {
        (void)fputs(text, source);
    }
    write_undefines(source, text, false);
    bool good = outline || !hides_declarations;
    free(outline);
    return good;
}
