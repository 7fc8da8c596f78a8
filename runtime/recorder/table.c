#include "runtime/recorder/table.h"

#include <errno.h>
#include <stdlib.h>

struct recorder_node *table_find_or_add(struct recorder_node **table, uint64_t key)
{
    struct recorder_node *node = table_find(*table, key);
    if (node)
        return node;
    node = calloc(1, sizeof *node);
    if (node) {
        node->key = key;
        HASH_ADD(hh, *table, key, sizeof key, node);
        if (node->hh.tbl)
            return node;
    }
    free(node);
    trace_writer_stop(&recorder.writer, ENOMEM);
    return NULL;
}

void table_remove(struct recorder_node **table, struct recorder_node *node)
{
    HASH_DELETE(hh, *table, node);
    free(node);
}
