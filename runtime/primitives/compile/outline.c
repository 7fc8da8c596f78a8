#include "runtime/primitives/compile/outline.h"

#include "runtime/primitives/compile/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

enum { MAX_PARAMETERS = 16 };

struct macro {
    /* Its parameters, if any, and its body follow the name, up to `end`. */
    struct token name;
    const char *end;
    bool is_expanding;
    /* It is from an earlier branch of a conditional that is still open. */
    bool is_hidden;
    struct macro *next;
};

/* An open #if. */
struct conditional {
    const struct macro *earlier_macros;
    int depth;
};

struct outline {
    struct macro *macros; /* the latest first */
    int depth;            /* of braces */
    bool failed;
};

struct arguments {
    int count;
    struct token parameters[MAX_PARAMETERS];
    const char *starts[MAX_PARAMETERS], *ends[MAX_PARAMETERS];
};

static struct macro *find_macro(const struct outline *outline, struct token name)
{
    struct macro *macro = outline->macros;
    while (macro && (macro->is_hidden || !tokens_equal(macro->name, name)))
        macro = macro->next;
    return macro && !macro->is_expanding ? macro : NULL;
}

/* Both texts begin behind a "(", and are left behind its ")". */
static void take_arguments(struct arguments *arguments, const char **definition, const char **call)
{
    for (bool more = true; more && arguments->count < MAX_PARAMETERS; arguments->count++) {
        struct token token = arguments->parameters[arguments->count] = token_next(definition);
        while (!token_is(token, ",") && !token_is(token, ")"))
            token = token_next(definition);
        more = token_is(token, ",");

        arguments->starts[arguments->count] = *call;
        for (int depth = 0; (token = token_next(call)).length;) {
            depth += token_is(token, "(") - token_is(token, ")");
            if (depth < 0 || (!depth && more && token_is(token, ",")))
                break;
        }
        arguments->ends[arguments->count] = token.start;
    }
}

static void expand(struct outline *outline, FILE *out, const char *text, const char *end);

static void substitute(struct outline *outline, FILE *out, const char *body, const char *end,
                       const struct arguments *arguments)
{
    bool follows_paste = false;
    for (struct token token; (token = token_next(&body)).start < end;) {
        const char *rest = body;
        bool precedes_paste = token_is(token_next(&rest), "##");
        int a = 0;
        while (a < arguments->count && !tokens_equal(arguments->parameters[a], token))
            a++;
        if (a == arguments->count) {
            (void)fprintf(out, "%.*s", token.length, token.start);
        } else if (follows_paste || precedes_paste) {
            const char *argument = arguments->starts[a];
            for (int n = 0; (token = token_next(&argument)).start < arguments->ends[a]; n++)
                (void)fprintf(out, "%s%.*s", n ? " " : "", token.length, token.start);
        } else {
            expand(outline, out, arguments->starts[a], arguments->ends[a]);
        }
        follows_paste = precedes_paste;
        if (precedes_paste)
            body = rest;
        else
            (void)fputc(' ', out);
    }
}

/* Closes a memory stream. Its text is NULL after that if any of it was lost. */
static void close_text(struct outline *outline, FILE *stream, char **text)
{
    bool failed = ferror(stream);
    outline->failed |= fclose(stream) != 0 || failed || !*text;
    if (outline->failed) {
        free(*text);
        *text = NULL;
    }
}

/* Writes the token, or the expansion of the macro that it names. Arguments are taken from `*text`.
 */
static void expand_token(struct outline *outline, FILE *out, struct token token, const char **text,
                         const char *end)
{
    struct macro *macro = outline->depth ? NULL : find_macro(outline, token);
    const char *body = macro ? macro->name.start + macro->name.length : "", *call = *text;
    struct arguments arguments = {0};
    if (*body == '(' && token_is(token_next(&call), "(") && call <= end) {
        body++;
        take_arguments(&arguments, &body, &call);
        *text = call;
    } else if (!macro || *body == '(') {
        outline->depth += token_is(token, "{") - token_is(token, "}");
        (void)fprintf(out, "%.*s ", token.length, token.start);
        return;
    }

    char *replacement = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&replacement, &size);
    if (!stream) {
        outline->failed = true;
        return;
    }
    substitute(outline, stream, body, macro->end, &arguments);
    close_text(outline, stream, &replacement);
    macro->is_expanding = true;
    if (replacement)
        expand(outline, out, replacement, replacement + size);
    macro->is_expanding = false;
    free(replacement);
}

static void expand(struct outline *outline, FILE *out, const char *text, const char *end)
{
    for (struct token token; (token = token_next(&text)).start < end;)
        expand_token(outline, out, token, &text, end);
}

static void define(struct outline *outline, struct token name, const char *end)
{
    struct macro *macro = malloc(sizeof *macro);
    outline->failed |= !macro;
    if (!macro)
        return;
    *macro = (struct macro){.name = name, .end = end};
    LL_PREPEND(outline->macros, macro);
}

/* Reads up to the #endif of the conditional, or else to the end, and gives the text behind it. */
static const char *read_branches(struct outline *outline, FILE *out, const char *text,
                                 const char *end, struct conditional open)
{
    for (struct token token; (token = token_next(&text)).length;) {
        if (!token_is(token, "#")) {
            expand_token(outline, out, token, &text, end);
            continue;
        }
        struct token word = token_next(&text);
        const char *rest = text;
        text = tokens_directive_end(text);
        bool ends = token_is(word, "endif");
        if (token_is(word, "define")) {
            define(outline, token_next(&rest), text);
        } else if (strncmp(word.start, "if", 2) == 0) {
            text = read_branches(outline, out, text, end,
                                 (struct conditional){outline->macros, outline->depth});
        } else if (ends || strncmp(word.start, "el", 2) == 0) {
            for (struct macro *macro = outline->macros; macro != open.earlier_macros;
                 macro = macro->next)
                macro->is_hidden = !ends;
            if (ends)
                break;
            outline->depth = open.depth;
        }
    }
    return text;
}

char *outline_make(const char *text)
{
    struct outline outline = {0};
    char *result = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&result, &size);
    if (!out)
        return NULL;
    read_branches(&outline, out, text, text + strlen(text), (struct conditional){0});
    close_text(&outline, out, &result);
    for (struct macro *macro = outline.macros, *next; macro; macro = next) {
        next = macro->next;
        free(macro);
    }
    return result;
}
