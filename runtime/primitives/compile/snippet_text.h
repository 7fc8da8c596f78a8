/* Wraps the caller's OpenCL C in functions. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_SNIPPET_TEXT_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_SNIPPET_TEXT_H

#include "runtime/primitives/job/snippets.h"

#include <stdio.h>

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
