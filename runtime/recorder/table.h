/* The recorder's tables, whose keys are handles or hashes. All are guarded by recorder.lock. */
#ifndef CLTICK_RUNTIME_RECORDER_TABLE_H
#define CLTICK_RUNTIME_RECORDER_TABLE_H

#include "runtime/recorder/state.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HASH_FUNCTION(key, size, hash)                                                             \
    ((hash) = (unsigned)(*(const uint64_t *)(key)*0x9e3779b97f4a7c15U >> 32))
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct recorder_node {
    uint64_t key;
    union {
        /* Of a device, a module or a stack. */
        uint64_t number;
        struct recorder_operation operation;
        struct recorder_operation *kernel_operation;
        struct recorder_caller caller;
        struct recorder_object object;
        /* Stays until its address is reused, since kernels may outlive the program's handle. */
        struct {
            uint64_t code_hash;
            char *options;
        } program;
    };
    UT_hash_handle hh;
};

static inline struct recorder_node *table_find(struct recorder_node *table, uint64_t key)
{
    struct recorder_node *node = NULL;
    HASH_FIND(hh, table, &key, sizeof key, node);
    return node;
}

/* Gives a zeroed node if there was none. If memory ran out, stops the recorder and gives NULL. */
struct recorder_node *table_find_or_add(struct recorder_node **table, uint64_t key);
void table_remove(struct recorder_node **table, struct recorder_node *node);

static inline uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH64(text, strlen(text), seed);
}

#endif
