/* The caller's OpenCL C: checking it, and passing its operands. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_SNIPPETS_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_SNIPPETS_H

#include "runtime/primitives/job/job.h"

/* The descriptor's names for things, and the kernels' name for each operand. */
extern const char *const snippet_fields[SNIPPET_COUNT];
extern const struct operand_names {
    const char *name, *hidden_name, *field, *array_field, *limit_field;
} operand_names[CLTICK_MAX_OPERANDS];

cltick_type operand_type(const cltick_operand *operand);

/* Checks the snippets and gives them, and their operands, to the job's kernels. */
void job_snippets(struct job *job, const struct snippets *snippets);

/* Folds the text of the snippets into a program's key. */
cl_ulong snippets_hash(const struct snippets *snippets);

#endif
