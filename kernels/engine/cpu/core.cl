/* What the CPU engine gives every algorithm. A group is one work-item on one core. */
#include "collective/group.cl"
#include "engine/tiles.cl"
#include "engine/cpu/prefetch.cl"
#include "engine/cpu/route.cl"

typedef struct {
    group_t group;
} shared_t;
