/* What the sort's plans and kernels must agree on, in the manner of core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_SORT_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_SORT_SIZES_H

#define DIGITS 256
/* One 32-bit counter for each digit. */
#define DIGIT_TABLE_BYTES (4 * DIGITS)
#define DIGIT_HISTOGRAM_BYTES(places) (256 + (places)*DIGIT_TABLE_BYTES)

/* Tiles that share one status word for each digit. */
#define SORT_LOOKBACK_TILES 12

/* A gap after every 32 places keeps evenly spread digits, as sorted input has, in separate banks.
 */
#define STAGE_INDEX(place) ((place) + (place) / 32)

/* A pass's local memory: tables for each of its ranking windows, and the stage, which shares its
 * memory with one more table for each. */
#define SORT_TABLES_BYTES(group, subgroup)                                                         \
    (2 * DIGIT_TABLE_BYTES + 128 + ((subgroup) > 1 ? 4 * (group) / (subgroup) : 5 * (group)) +     \
     (group) / WINDOW_OF(group, subgroup) * DIGIT_TABLE_BYTES * ((subgroup) > 1 ? 1 : 3) / 2)
#define SORT_COUNTS_BYTES(group, subgroup)                                                         \
    ((group) / WINDOW_OF(group, subgroup) * DIGIT_TABLE_BYTES)

#endif
