/* What the sort's plans and kernels must agree on, in the manner of core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_SORT_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_SORT_SIZES_H

#define DIGITS 256
/* One 32-bit counter for each digit. */
#define DIGIT_TABLE_BYTES (4 * DIGITS)
#define DIGIT_HISTOGRAM_BYTES(places) (768 + (places)*DIGIT_TABLE_BYTES)

/* A gap after every 32 places keeps evenly spread digits, as sorted input has, in separate banks.
 */
#define STAGE_INDEX(place) ((place) + (place) / 32)

/* The local memory of a scan across the group, and of a few words. */
#define SORT_GROUP_BYTES(group, subgroup)                                                          \
    (128 + ((subgroup) > 1 ? 4 * (group) / (subgroup) : 5 * (group)))

/* A pass's local memory: tables for each of its ranking windows, and the stage, which shares its
 * memory with one more table for each. */
#define SORT_TABLES_BYTES(group, subgroup)                                                         \
    (2 * DIGIT_TABLE_BYTES + SORT_GROUP_BYTES(group, subgroup) +                                   \
     (group) / WINDOW_OF(group, subgroup) * DIGIT_TABLE_BYTES * ((subgroup) > 1 ? 1 : 3) / 2)
#define SORT_COUNTS_BYTES(group, subgroup)                                                         \
    ((group) / WINDOW_OF(group, subgroup) * DIGIT_TABLE_BYTES)

/* The local memory in which the first reading looks for a few values. */
#define SORT_VALUES_BYTES(group) (24 * (group) + 32)

/* Finishing: the bits of a place in a batch, and the local memory that says where pieces begin. */
#define BATCH_BITS 13
#define SORT_PIECES_BYTES(batch) ((batch) / 4 + 64)

#endif
