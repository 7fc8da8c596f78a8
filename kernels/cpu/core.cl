/* What the CPU class gives every algorithm. A group is one work-item on one core. */
#include "common/group.cl"
#include "common/tiles.cl"
#include "cpu/memory.cl"

typedef struct {
    group_t group;
    uint ticket;
} shared_t;
