#include "runtime/primitives/compile/unroll.h"

#include "runtime/primitives/compile/tokens.h"

#include <stdlib.h>

/* Each copy is guarded by the loop's condition, and a loop makes any turns beyond them. So the
 * number of copies affects only speed. */
enum { GUESSED_TURNS = 16, MOST_TURNS = 64 };

/* for (declaration = first; condition; counter += step) body */
struct loop {
    struct token declaration, counter, first, condition, step, body;
};

static struct token span(const char *start, const char *end)
{
    return (struct token){start, (int)(end - start)};
}

/* The text up to the next `mark` outside brackets, behind which `*text` is left. */
static struct token take_until(const char **text, const char *mark)
{
    const char *start = *text;
    struct token token;
    while ((token = token_next(text)).length && !token_is(token, mark))
        if (strchr("([{", *token.start))
            tokens_skip_brackets(text);
    return span(start, token.start);
}

static bool is_unrolled_loop(struct token token)
{
    return token_is(token, "FOR_UNROLLED") || token_is(token, "FOR_HELD");
}

static bool starts_loop_macro(struct token token)
{
    return strncmp(token.start, "FOR_", strlen("FOR_")) == 0;
}

static const char *statement_end(const char *text)
{
    const char *rest = text;
    struct token first = token_next(&rest);
    if (token_is(first, "{")) {
        tokens_skip_brackets(&rest);
        return rest;
    }
    if (!token_is(first, "if") && !token_is(first, "for") && !token_is(first, "while") &&
        !starts_loop_macro(first)) {
        take_until(&text, ";");
        return text;
    }
    token_next(&rest);
    tokens_skip_brackets(&rest);
    text = rest = statement_end(rest);
    return token_is(first, "if") && token_is(token_next(&rest), "else") ? statement_end(rest)
                                                                        : text;
}

static bool has_word(struct token body, const char *word)
{
    const char *text = body.start;
    for (struct token token; (token = token_next(&text)).start < body.start + body.length;)
        if (token_is(token, word))
            return true;
    return false;
}

/* `text` begins at the loop's bracket. */
static bool loop_parse(struct loop *loop, const char *text, const char *end)
{
    token_next(&text);
    loop->declaration = take_until(&text, "=");
    loop->first = take_until(&text, ";");
    loop->condition = take_until(&text, ";");
    loop->counter = token_next(&text);
    text += strspn(text, " ");
    bool adds_one = strncmp(text, "++", 2) == 0, adds = strncmp(text, "+=", 2) == 0;
    text += 2;
    loop->step = take_until(&text, ")");
    if (adds_one)
        loop->step = (struct token){"1", 1};
    loop->body = span(text, end);
    return (adds_one || adds) && !has_word(loop->body, "break") &&
           !token_is(token_next(&text), "#");
}

/* What follows the name in the program's first definition of that macro, or "". */
static const char *definition_of(const char *program, struct token name)
{
    static const char directive[] = "\n#define ";
    while ((program = strstr(program, directive))) {
        program += strlen(directive);
        if (tokens_equal(token_next(&program), name))
            return program;
    }
    return "";
}

/* The loop's bound, if that is a number or a macro for one. */
static long loop_turns(const struct loop *loop, const char *program)
{
    const char *text = loop->condition.start, *end = text + loop->condition.length;
    struct token bound = {"", 0}, before = bound;
    for (struct token token; (token = token_next(&text)).start < end;) {
        if (!token_is(token, ")")) {
            before = bound;
            bound = token;
        }
    }
    const char *definition = definition_of(program, bound);
    char *rest = NULL;
    long turns = strtol(*definition ? definition : bound.start, &rest, 10);
    bool is_bound = strchr("<:", *before.start) && (!*definition || *rest == '\n');
    return is_bound && turns > 0 && turns <= MOST_TURNS ? turns : GUESSED_TURNS;
}

static bool unroll(const char *program, FILE *out, struct token text);

#define TEXT(token) (token).length, (token).start

static bool loop_write(const char *program, FILE *out, const struct loop *loop)
{
    long turns = loop_turns(loop, program);
    bool good = true, continues = has_word(loop->body, "continue");
    (void)fputs("{", out);
    for (long turn = 0; turn <= turns; turn++) {
        (void)fprintf(out, "{const %.*s = (%.*s) + %ld * (%.*s); if (%.*s) ",
                      TEXT(loop->declaration), TEXT(loop->first), turn, TEXT(loop->step),
                      TEXT(loop->condition));
        if (turn == turns)
            (void)fprintf(out, "for (%.*s = (%.*s) + %ld * (%.*s); %.*s; %.*s += %.*s) ",
                          TEXT(loop->declaration), TEXT(loop->first), turn, TEXT(loop->step),
                          TEXT(loop->condition), TEXT(loop->counter), TEXT(loop->step));
        (void)fputs(continues ? "do " : "", out);
        good &= unroll(program, out, loop->body);
        (void)fputs(continues ? " while (0);}" : "}", out);
    }
    (void)fputs("}", out);
    return good;
}

/* Whether a definition begins an unrolled loop, and leaves its body to the caller. */
static bool is_loop_head(const char *definition)
{
    const char *end = tokens_directive_end(definition);
    token_next(&definition);
    tokens_skip_brackets(&definition);
    return statement_end(definition) > end && is_unrolled_loop(token_next(&definition));
}

/* The call's argument for the macro's parameter of that name, or else the name. Both lists begin at
 * their brackets. */
static struct token argument_for(struct token name, const char *parameters, const char *arguments)
{
    token_next(&parameters);
    token_next(&arguments);
    for (bool more = true; more;) {
        bool is_it = tokens_equal(token_next(&parameters), name);
        more = token_is(token_next(&parameters), ",");
        struct token argument = take_until(&arguments, more ? "," : ")");
        if (is_it)
            return argument;
    }
    return name;
}

/* `call` runs from the macro's arguments to the end of the loop. */
static bool macro_loop_write(const char *program, FILE *out, const char *definition,
                             struct token call)
{
    char *loop = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&loop, &size);
    if (!stream)
        return false;
    const char *head = strchr(definition, ')') + 1, *end = tokens_directive_end(head);
    const char *gap = head, *body = strchr(call.start, '(') + 1;
    for (struct token token; (token = token_next(&head)).start < end; gap = head)
        (void)fprintf(stream, "%s%.*s", token.start > gap ? " " : "",
                      TEXT(argument_for(token, definition, call.start)));
    tokens_skip_brackets(&body);
    (void)fprintf(stream, "%.*s", TEXT(span(body, call.start + call.length)));
    bool good = !ferror(stream);
    good = fclose(stream) == 0 && good && loop && unroll(program, out, span(loop, loop + size));
    free(loop);
    return good;
}

static bool unroll(const char *program, FILE *out, struct token text)
{
    const char *at = text.start, *end = at + text.length, *unwritten = at, *directive_end = at;
    bool good = true;
    for (struct token token; (token = token_next(&at)).start < end;) {
        if (token_is(token, "#") && at > directive_end) {
            directive_end = tokens_directive_end(at);
            /* The name that a directive defines or tests is no loop. */
            if (token_next(&at).start < directive_end && *at == ' ')
                token_next(&at);
        }
        const char *next = at;
        if (!starts_loop_macro(token) || !token_is(token_next(&next), "("))
            continue;
        const char *loop_end = statement_end(token.start),
                   *definition = definition_of(program, token);
        struct loop loop = {0};
        if (loop_end > (at < directive_end ? directive_end : end) ||
            !(is_unrolled_loop(token) ? loop_parse(&loop, at, loop_end) : is_loop_head(definition)))
            continue;
        (void)fprintf(out, "%.*s", TEXT(span(unwritten, token.start)));
        good &= is_unrolled_loop(token)
                    ? loop_write(program, out, &loop)
                    : macro_loop_write(program, out, definition, span(at, loop_end));
        unwritten = at = loop_end;
    }
    (void)fprintf(out, "%.*s", TEXT(span(unwritten, end)));
    return good;
}

bool unroll_write(FILE *out, const char *text)
{
    return unroll(text, out, span(text, text + strlen(text)));
}
