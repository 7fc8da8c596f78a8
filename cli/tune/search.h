/* Climbs from the table's shapes to faster ones, a step at a time, while there is time. */
#ifndef CLTICK_CLI_TUNE_SEARCH_H
#define CLTICK_CLI_TUNE_SEARCH_H

#include "cli/tune/trial.h"
#include "runtime/primitives/device/tuning_file.h"

enum { MOST_TRIED = 64 };

/* One algorithm's search. Start it with only `workload.tune_case`. */
struct climb {
    struct workload workload;
    struct trial table, best;
    struct shape tried[MOST_TRIED];
    /* Zero if the time ran out first. */
    size_t tried_count;
    size_t next_move;
    /* Trials that failed or were wrong, and the last of them. */
    size_t rejected_count;
    struct trial rejected;
};

/* Afterwards, each `best` is either the table's shape, or one that was twice found to be faster
 * and is right for two sizes of item. */
void search(const struct bench *bench, const struct tuning_description *device,
            struct climb *climbs, size_t count, unsigned seconds);

static inline bool climb_has_gained(const struct climb *climb)
{
    return memcmp(&climb->best.shape, &climb->table.shape, sizeof(struct shape)) != 0;
}

#endif
