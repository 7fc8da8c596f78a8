/* The caller's OpenCL C: checking it, passing its operands, and wrapping it in functions. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_SNIPPETS_H
#define CLTICK_RUNTIME_PRIMITIVES_SNIPPETS_H

#include <cltick.h>
#include <stdbool.h>
#include <stdio.h>

struct job;

enum snippet {
    SNIPPET_PREAMBLE,
    SNIPPET_MAP,
    SNIPPET_PREDICATE,
    SNIPPET_COMBINE,
    SNIPPET_IDENTITY,
    SNIPPET_COUNT
};

struct item_type {
    cltick_type type; /* 0 when there is no such item */
    size_t width;
};

/* Points into the caller's descriptor, so it is valid only during the call. */
struct snippets {
    const char *text[SNIPPET_COUNT];
    const cltick_operand *operands;
    size_t operand_count;
    struct item_type item;   /* of x */
    struct item_type result; /* result_t */
};

/* Checks the snippets and gives them, and their operands, to the job's kernels. */
void job_snippets(struct job *job, const struct snippets *snippets);

/* Folds the text of the snippets into a program's key. */
cl_ulong snippets_hash(const struct snippets *snippets);

bool snippets_any(const struct snippets *snippets);

/* A program has these three parts of the snippets, in this order. The kernels stand before the
 * last, so that nothing of the caller's can change them: types and prototypes; the macros that tell
 * the kernels of those; and the caller's text. */
void snippets_declare(const struct snippets *snippets, FILE *source);
void snippets_write_macros(const struct snippets *snippets, FILE *source);
void snippets_define(const struct snippets *snippets, FILE *source);

/* The descriptor's field that a compiler's log complains of, or NULL if that is cltick's own text.
 */
const char *snippets_blame(const struct snippets *snippets, const char *source, const char *log);

#endif
