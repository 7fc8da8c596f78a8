/* A stable merge of two sorted arrays. The result is cut into tiles, and a search finds how many of
 * the keys before each come from `input`.
 *
 *   Arrays      input, other_input; optional: other_count, values_input and other_values_input,
 *               output, values_output, output_indices, output_count
 *   Arguments   most_others, flip; on groups, the region `splits`
 *   Build keys  GROUP, KEY_IS_FLOAT, and TILE, the keys in a tile; on groups, JOINS_PRELUDE and:
 *     SPLITTERS   The work-items of a group that search. Having few spreads their loads over the
 *                 device.
 *     PREFETCHES  Groups ask the cache for the keys arg.ahead further on. */
#include "algorithms/sort/order.cl"
#include "core/hunt.cl"

#if defined(values_output_TYPE) || defined(output_indices_TYPE)
#define TRACKS_SOURCES 1
#else
#define TRACKS_SOURCES 0
#endif

#define KEY_OF(c, array, i) (*(global bits_t *)array##_address(c, i))

INLINE ulong others(const call_t *c)
{
#ifdef other_count_TYPE
    return min(c->arg.most_others, (ulong)max(other_count_get(c, 0), (other_count_component)0));
#else
    return c->arg.most_others;
#endif
}

/* Whether a key of `other_input` goes before one of `input`. */
INLINE bool overtakes(const call_t *c, bits_t other, bits_t key)
{
    return key_order(c, other) < key_order(c, key);
}

/* How many of the result's first `place` keys come from `input`. */
INLINE ulong split_find(const call_t *c, ulong place)
{
    hunt_t hunt = {place - min(place, others(c)), min(place, c->count), 0, 0};
    HUNT(hunt, i, key_order(c, KEY_OF(c, input, i)), <=,
         key_order(c, KEY_OF(c, other_input, place - 1 - i)))
    return hunt.low;
}

/* Writes all but the key of the result's item `place`, which is item i of either array. */
INLINE void source_follow(const call_t *c, ulong place, bool is_other, ulong i)
{
#ifdef values_output_TYPE
    bytes_copy(values_output_address(c, place),
               is_other ? other_values_input_address(c, i) : values_input_address(c, i),
               values_input_BYTES,
               MIN_OF(values_output_ALIGNMENT,
                      MIN_OF(values_input_ALIGNMENT, other_values_input_ALIGNMENT)));
#endif
#ifdef output_indices_TYPE
    output_indices_set(c, place, (output_indices_component)(is_other ? c->arg.count + i : i));
#endif
    (void)c, (void)place, (void)is_other, (void)i;
}

INLINE void key_write(const call_t *c, ulong place, bits_t key)
{
#ifdef output_TYPE
    KEY_OF(c, output, place) = key;
#endif
    (void)c, (void)place, (void)key;
}

INLINE void count_write(const call_t *c)
{
#ifdef output_count_TYPE
    if (GROUP_ID == 0 && LOCAL_ID == 0)
        output_count_set(c, 0, (output_count_component)(c->count + others(c)));
#endif
    (void)c;
}

#if CPU_ENGINE
#include "algorithms/merge/cpu.cl"
#else
#include "algorithms/merge/tile.cl"
#endif
