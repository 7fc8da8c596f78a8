/* Rows for the sorts that also take a whole array, which is then one row of c->count items.
 *
 *   Build keys  WHOLE_ARRAY, and those of core/rows.cl */
#include "core/rows.cl"

#define ROW_COUNT(c) (WHOLE_ARRAY ? 1 : (c)->count)
/* Without offsets. */
#define ROW_LENGTH(c) (WHOLE_ARRAY ? (c)->count : (c)->arg.row_length)

INLINE extent_t sorted_extent(const call_t *c, ulong row)
{
    extent_t whole = {0, c->count};
    return WHOLE_ARRAY ? whole : row_extent(c, row);
}

/* Gives each work-item of the launch its share of the numbers below `count`. */
#define FOR_SHARE(n, count)                                                                        \
    for (ulong n = CPU_ENGINE ? DIVIDE_UP(count, get_num_groups(0)) * GROUP_ID : get_global_id(0), \
               n##_end = CPU_ENGINE ? MIN_OF(n + DIVIDE_UP(count, get_num_groups(0)), count)       \
                                    : (count);                                                     \
         n < n##_end; n += CPU_ENGINE ? 1 : get_global_size(0))
