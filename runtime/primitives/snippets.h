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

/* Writes the functions that kernels/common/call.cl describes. */
void snippets_write(const struct snippets *snippets, FILE *source);

/* The descriptor's field that a compiler's log most likely complains of, or NULL if there are no
 * snippets. */
const char *snippets_blame(const struct snippets *snippets, const char *source, const char *log);

#endif
