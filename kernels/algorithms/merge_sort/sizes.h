/* What the merge sort's plan and kernels must agree on, in the manner of core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_MERGE_SORT_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_MERGE_SORT_SIZES_H

#define MERGE_SORT_TALLY_BYTES 640
#define MERGE_SORT_STRETCH_BYTES(ways) (32 + 8 * (ways))
/* A tile's positions have 16 bits. */
#define MERGE_SORT_MAX_TILE 0x8000
#define MERGE_SORT_MAX_EACH 32
/* The most work-items of a group that search for where chunks begin. */
#define MERGE_SORT_SPLITTERS 32

/* A tile, with a gap after every 32 keys and room for a merge to look past the end. */
#define MERGE_SORT_SLOTS(group, each) ((group) * (each)*33 / 32 + (each) + 2)
#define MERGE_SORT_LOCAL_BYTES(group, each, slot_bytes)                                            \
    (MERGE_SORT_SLOTS(group, each) * (slot_bytes) + 16 * (group) + 64 + 16 * MERGE_SORT_SPLITTERS)

/* On a core, rows along an axis may be one tile each, however long they are. */
#define MERGE_SORT_ORIGIN_BYTES(rows_are_consecutive) ((rows_are_consecutive) ? 2 : 4)
/* A core ranks consecutive rows of one length up to the first, in batches of up to the second. */
#define MERGE_SORT_LONGEST_RANKED 12
#define MERGE_SORT_RANKED_ITEMS 512

/* A core has two copies of its keys and their origins, and 16 more bytes for each item. The gap
 * keeps them from lying whole pages apart, where a core would confuse their addresses. */
#define MERGE_SORT_CORE_SLOTS(items) (ROUND_UP(items, 64) + 208)
#define MERGE_SORT_CORE_BYTES(items, key_bytes, origin_bytes)                                      \
    (MERGE_SORT_CORE_SLOTS(items) * (2 * ((key_bytes) + (origin_bytes)) + 16))

/* Rows that have offsets are shared out by their items, and so many more for each row. */
#define MERGE_SORT_ROW_WEIGHT 8

#endif
