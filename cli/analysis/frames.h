/* Where calls came from: stacks, the addresses in them, and the source lines of those. */
#ifndef CLTICK_CLI_ANALYSIS_FRAMES_H
#define CLTICK_CLI_ANALYSIS_FRAMES_H

#include "cli/containers.h"

#include <stdint.h>

/* Texts are interned, and empty where unknown. */
struct frame {
    const char *function;
    const char *file;
    uint64_t line;
    /* NULL for a Python frame. */
    const struct address *address;
};

struct address {
    /* As in the module's file. */
    uint64_t key;
    const struct module *module;
    /* Of struct frame, innermost first: several where calls were inlined, none until looked up. */
    UT_array frames;
    UT_hash_handle hh;
};

/* A program or shared library. */
struct module {
    struct {
        const char *path;
        /* In hexadecimal. */
        const char *build_id;
    } key;
    struct address *addresses;
    UT_hash_handle hh;
};

/* The line of the user's own that made a call, and the line that called its function. */
struct place {
    struct {
        /* As reports print them. The second may be empty. */
        const char *text;
        const char *caller_text;
        const char *file;
    } key;
    struct frame frame;
    UT_hash_handle hh;
};

struct stack {
    /* Of struct address * and of struct frame, innermost first. */
    UT_array native;
    UT_array python;
    /* NULL if it has no frames. */
    const struct place *place;
};

#endif
