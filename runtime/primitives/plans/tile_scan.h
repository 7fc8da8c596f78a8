/* The engine under scan, selection, reduction and the by-key operations. It folds the input, tile
 * by tile, with an associative operator, and may then emit results from each item's prefix.
 * kernels/engine/ is its other half. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_TILE_SCAN_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_TILE_SCAN_H

#include "runtime/primitives/job/job.h"

enum fold_mode {
    FOLD_TOTAL,     /* only the total is wanted */
    FOLD_SCAN,      /* a tile scan */
    FOLD_THEN_SCAN, /* emitting needs the total */
};

struct fold {
    enum algorithm algorithm;
    enum fold_mode mode;
    /* Names the launch that does the work. */
    const char *label;
    /* The arrays that are read for each item; NULL or absent ones are skipped. */
    const struct view *read[2];
    /* The array that is written for each item, if any. */
    const struct view *written;
    /* Upper bounds for the kernels' sum_t and carry_t. */
    size_t sum_bytes, carry_bytes;
    /* Local memory that each of a tile's items needs beyond the sums. */
    size_t stage_bytes;
    /* On cores: the outputs that go through write buffers, and the widest of their items. */
    size_t write_buffers, buffered_bytes;
    /* Items in a pack must be a multiple of this. */
    size_t least_pack;
    /* The kernels may lower the count, though the job has no device count: COUNT_IS_READ. */
    bool count_is_read;
    /* On groups: a tile keeps a bit for each item in local memory: ROWS_TAKE_NOTES. */
    bool takes_notes;
    /* On groups: the work-items for the kernels' SCAN_PRELUDE, if they have one. */
    size_t prelude_items;
};

struct tiling {
    struct shape shape;
    size_t pack;  /* neighbouring items that a work-item handles at once */
    size_t items; /* in a tile */
    size_t shift; /* tile t begins at item t * items - shift, which aligns its memory */
};

/* Chooses the tiles and tells the kernels. For plans that bring their own launches. */
struct tiling tiling_choose(struct job *job, const struct fold *fold);

/* Chooses the tiles, the launches and the scratch. */
void fold_plan(struct job *job, const struct fold *fold);

/* How many tiles of `tile_items` cover the job. An empty one has one. */
size_t tiling_count(const struct job *job, const struct tiling *tiling, size_t tile_items);

/* Describes the fold, and makes room for `count` partial results; see
 * kernels/collective/partials.cl. */
void fold_partials(struct job *job, const struct fold *fold, size_t count);

/* How many groups to launch over `tiles` tiles when each group loops over its share. */
size_t looping_groups(const struct job *job, const struct tiling *tiling, size_t tiles);

#endif
