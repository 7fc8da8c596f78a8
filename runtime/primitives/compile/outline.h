/* Just enough of a preprocessor to see what the kernels' text declares. It is for cltick's own
 * text, never the caller's. It evaluates no conditions, but reads every branch. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_OUTLINE_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_OUTLINE_H

/* The text without directives, and with the macros outside braces expanded, each by its latest
 * definition. The caller frees it. NULL when memory runs out. */
char *outline_make(const char *text);

#endif
