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
#if CPU_ENGINE
#define FOR_SHARE(n, count)                                                                        \
    for (ulong n = DIVIDE_UP(count, get_num_groups(0)) * GROUP_ID,                                 \
               n##_end = MIN_OF(n + DIVIDE_UP(count, get_num_groups(0)), count);                   \
         n < n##_end; n++)
#else
#define FOR_SHARE(n, count) for (ulong n = get_global_id(0); n < (count); n += get_global_size(0))
#endif
