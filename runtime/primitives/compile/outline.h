/* Just enough of a preprocessor to see what the kernels' text declares. It is for cltick's own
 * text, never the caller's. It evaluates no conditions, but reads every branch. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_OUTLINE_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_OUTLINE_H

#include <stdbool.h>
#include <string.h>

/* An identifier, a number, a string, or one character; empty at the end of the text. */
struct token {
    const char *start;
    int length;
};

/* Takes the next token from `*text`. */
struct token token_next(const char **text);

static inline bool token_is(struct token token, const char *word)
{
    return strncmp(token.start, word, (size_t)token.length) == 0 && !word[token.length];
}

static inline bool tokens_equal(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

/* The text without directives, and with the macros outside braces expanded, each by its latest
 * definition. The caller frees it. NULL when memory runs out. */
char *outline_make(const char *text);

#endif
