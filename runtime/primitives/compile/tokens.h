/* Reads cltick's own OpenCL C, never the caller's, token by token. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_TOKENS_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_TOKENS_H

#include <stdbool.h>
#include <string.h>

/* The length of the identifier or number at `text`. strspn would build a table for every call. */
static inline size_t name_length(const char *text)
{
    size_t length = 0;
    for (char c; (c = text[length]) == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
                 (c >= 'A' && c <= 'Z');)
        length++;
    return length;
}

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

/* Leaves `*text` behind the bracket that closes the one before it. */
void tokens_skip_brackets(const char **text);

/* Where the directive that `text` lies in ends. */
const char *tokens_directive_end(const char *text);

#endif
