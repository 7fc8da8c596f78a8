/* Kernel shapes, which families.c gives for each family of devices and CLTICK_TUNING may change. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_TUNING_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_TUNING_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* X(name, least value). Planning shrinks a shape to fit wide items and small devices. */
#define FOR_EACH_SHAPE_FIELD(X)                                                                    \
    /* Work-items in a group; a power of two. */                                                   \
    X(group, 1)                                                                                    \
    /* The 16-byte loads that a work-item holds; for a sort, its keys; for a gather, its accesses  \
     * in flight. Odd rows keep a scan's local memory free of bank conflicts. */                   \
    X(rows, 1)                                                                                     \
    /* Tile scans: the most items in a load, since each may take local memory; 0 for any. */       \
    X(pack, 0)                                                                                     \
    /* Groups for each compute unit, where groups loop over the input. */                          \
    X(per_unit, 1)                                                                                 \
    /* NVIDIA's cap for each work-item; 0 leaves it to the compiler. */                            \
    X(registers, 0)                                                                                \
    /* How far ahead groups prefetch, for each compute unit, where PTX can. */                     \
    X(prefetch_kib, 0)                                                                             \
    /* On the CPU engine: the size of a tile, or of a sort's bucket. */                            \
    X(tile_kib, 0)                                                                                 \
    /* Segments: the least items and ends that a group takes, in units of 256. */                  \
    X(share, 0)                                                                                    \
    /* Axes: consecutive rows of this length or more are reduced as segments. */                   \
    X(long_row, 0)                                                                                 \
    /* Axes: the most neighbouring rows that a group takes when it could take fewer. */            \
    X(abreast, 0)                                                                                  \
    /* Histograms: the most copies of each counter. */                                             \
    X(copies, 0)                                                                                   \
    /* Histograms: the local memory for bins that fit in it; 0 for as much as may be taken. */     \
    X(counters_kib, 0)                                                                             \
    /* Sorts on groups: up to so many keys are ranked directly. */                                 \
    X(ranked_kib, 0)                                                                               \
    /* Sorts on groups: writing part of a stretch of this size costs a read. Searches: the keys in \
     * a look. */                                                                                  \
    X(sector_bytes, 0)                                                                             \
    /* Sorts on groups, and look-backs: 1 for slower code that needs fewer registers. */           \
    X(lean, 0)                                                                                     \
    /* Sorts on groups: the fewest keys that are split into pieces, in 1,024s; 0 for never. */     \
    X(split_from, 0)                                                                               \
    /* Sorts on groups: the keys in a sample, which decides on that; 0 for the most. */            \
    X(samples, 0)                                                                                  \
    /* Sorts on groups: the keys that a work-item holds when it finishes pieces. */                \
    X(batch_rows, 0)                                                                               \
    /* Sorts on cores: the most bits in a digit. */                                                \
    X(digit_bits, 0)                                                                               \
    /* Look-backs: how often a group looks for another's word before it does that work itself. */  \
    X(patience, 0)                                                                                 \
    /* Look-backs: 1 if tiles go by ticket, as groups may not start in order. */                   \
    X(tickets, 0)                                                                                  \
    /* Look-backs: the subgroup size to ask for, where there is a choice. It holds for every       \
     * algorithm. */                                                                               \
    X(subgroup, 0)                                                                                 \
    /* Look-backs, for testing: one in so many tiles posts nothing. Top-k, for testing: the rank   \
     * of the threshold in its sample. */                                                          \
    X(withheld, 0)

struct shape {
#define FIELD(name, least) unsigned short name;
    FOR_EACH_SHAPE_FIELD(FIELD)
#undef FIELD
};

#define FOR_EACH_ALGORITHM(X)                                                                      \
    X(scan)                                                                                        \
    X(scan_wide)   /* results of more than 8 bytes */                                              \
    X(scan_narrow) /* results of 1 or 2 bytes */                                                   \
    X(reduce)                                                                                      \
    X(select)                                                                                      \
    X(select_index)  /* indices, or items that are not one access wide */                          \
    X(select_narrow) /* bytes */                                                                   \
    X(unique)                                                                                      \
    X(scan_by_key)                                                                                 \
    X(reduce_by_key)                                                                               \
    X(run_length)                                                                                  \
    X(mask) /* and transforms */                                                                   \
    X(segments)                                                                                    \
    X(scan_rows) /* consecutive rows */                                                            \
    X(axis)      /* reductions of rows that lie side by side, or are short */                      \
    X(axis_scan)                                                                                   \
    X(axis_chain) /* axis scans in one pass */                                                     \
    X(search)                                                                                      \
    X(merge)                                                                                       \
    X(find)                                                                                        \
    X(sort)             /* bare keys of up to 4 bytes; on the CPU engine, every sort */            \
    X(sort_pairs)       /* keys and values of up to 4 bytes each */                                \
    X(sort_wide_keys)   /* 8-byte keys with such values */                                         \
    X(sort_wide)        /* bare 8-byte keys, or wider values */                                    \
    X(sort_histogram)   /* the first reading, which has the sort's `group` */                      \
    X(merge_sort)       /* rows, or by a comparator: bare integer keys */                          \
    X(merge_sort_pairs) /* any others */                                                           \
    X(top_k)                                                                                       \
    X(gather)                                                                                      \
    X(histogram)                                                                                   \
    X(lookback)

enum algorithm {
#define ENUMERATE(name) ALGORITHM_##name,
    FOR_EACH_ALGORITHM(ENUMERATE)
#undef ENUMERATE
        ALGORITHM_COUNT
};

struct tuning {
    struct shape shapes[ALGORITHM_COUNT];
};

extern const char *const algorithm_names[ALGORITHM_COUNT];

/* The list ends with a NULL name. */
extern const struct shape_field {
    const char *name;
    size_t offset, least;
} shape_fields[];

static inline bool shape_is_absent(const struct shape *shape)
{
    static const struct shape absent;
    return memcmp(shape, &absent, sizeof absent) == 0;
}

static inline unsigned short *shape_value(struct shape *shape, size_t offset)
{
    return (unsigned short *)((char *)shape + offset);
}

/* Makes the changes in a list of ALGORITHM.FIELD=N. Gives NULL, or else where it stopped. */
const char *tuning_apply(struct tuning *tuning, const char *text);

#endif
