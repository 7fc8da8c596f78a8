/* Runs of keys on tiles. An item is marked if it begins a run. */
#define HOLDS_INPUT 1
#ifndef RUNS_ARE_ROWS
#include "engine/tile/picks.cl"
#endif

/* The value of the run that item j belongs to, through that item. */
INLINE value_t run_extend(const call_t *c, const row_t *row, ulong i, int j, uint marks,
                          value_t before)
{
    (void)row;
    value_t value = value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
    return value_choose(marks >> j & 1, value, value_combine(c, before, value));
}

INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks)
{
    *marks = row_pick(c, row, i, valid);
    sum_t sum = {popcount(*marks), value_identity(c)};
#if SUMS_ONES
    sum.value.s[0] = popcount(valid >> (31 - clz(*marks | 1)));
#else
    FOR_PACK (j) {
        if (valid >> j & 1)
            sum.value = run_extend(c, row, i, j, *marks, sum.value);
    }
#endif
    return sum;
}

#if REDUCES_RUNS
#define STAGED

/* Lengths follow from the places where runs begin, and so do keys that are not staged. */
#if SUMS_ONES || (defined(output_keys_TYPE) && !STAGES_KEYS)
#define STAGES_PLACES 1
#else
#define STAGES_PLACES 0
#endif

/* Entry k is for the k-th run that begins in the tile: its key or place, and the tile's part of the
 * value of the run before it. */
typedef struct {
#if STAGES_KEYS
    UNSIGNED(keys_BYTES) keys[ROWS * GROUP * PACK];
#endif
#if STAGES_PLACES
    ushort places[ROWS * GROUP * PACK];
#endif
#if !SUMS_ONES
    value_t values[ROWS * GROUP * PACK];
#endif
} stage_t;

INLINE value_t stage_value(local const stage_t *stage, bounds_t bounds, uint k)
{
#if SUMS_ONES
    value_t length = {{stage->places[k] - (k ? stage->places[k - 1] : bounds.begin)}};
    return length;
#else
    (void)bounds;
    return stage->values[k];
#endif
}

INLINE void row_stage(const call_t *c, local stage_t *stage, const row_t *row, bounds_t bounds,
                      int k, uint valid, uint marks, sum_t before_pack, carry_t total)
{
    (void)total;
    uint run = (uint)before_pack.runs;
    value_t running = before_pack.value;
    FOR_PACK (j) {
        if (marks >> j & 1) {
#if STAGES_KEYS
            stage->keys[run] = keys_pack_raw(&row->keys, j);
#endif
#if STAGES_PLACES
            stage->places[run] = (ushort)(k + j);
#endif
#if !SUMS_ONES
            stage->values[run] = running;
#endif
            run++;
        }
        if (valid >> j & 1)
            running = run_extend(c, row, (ulong)(bounds.first + k), j, marks, running);
    }
}

#if defined(output_keys_TYPE) && !STAGES_KEYS

INLINE void keys_copy(const call_t *c, local const stage_t *stage, bounds_t bounds, ulong first_run,
                      uint runs)
{
#if keys_ALIGNMENT == keys_BYTES && output_keys_ALIGNMENT == keys_BYTES
    enum { BATCH = MIN_OF(LOADS_IN_FLIGHT, 4) };
    typedef UNSIGNED(keys_BYTES) key_bits;
    for (uint first = (uint)LOCAL_ID; first < runs; first += BATCH * GROUP) {
        key_bits keys[BATCH];
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            long place = bounds.first + stage->places[min(first + b * GROUP, runs - 1)];
            keys[b] = *(const global key_bits *)keys_address(c, (ulong)place);
        }
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            if (first + b * GROUP < runs)
                *(global key_bits *)output_keys_address(c, first_run + first + b * GROUP) = keys[b];
        }
    }
#else
    for (uint k = (uint)LOCAL_ID; k < runs; k += GROUP)
        COPY_ITEM(c, output_keys, first_run + k, keys, (ulong)(bounds.first + stage->places[k]));
#endif
}

#endif

INLINE void stage_write(const call_t *c, local const stage_t *stage, bounds_t bounds,
                        carry_t before, carry_t total, carry_t all)
{
    (void)all;
    for (uint k = (uint)LOCAL_ID; k < total.runs.low; k += GROUP) {
        ulong run = RUNS(before) + k;
        value_t value = stage_value(stage, bounds, k);
        if (k == 0)
            value = wide_to_value(wide_combine(c, before.value, wide_from(value)));
        if (run - 1 < c->arg.capacity)
            run_store_value(c, run - 1, value);
#if STAGES_KEYS
        if (run < c->arg.capacity)
            *(global UNSIGNED(keys_BYTES) *)output_keys_address(c, run) = stage->keys[k];
#endif
    }
#if defined(output_keys_TYPE) && !STAGES_KEYS
    ulong room = c->arg.capacity - min(RUNS(before), c->arg.capacity);
    keys_copy(c, stage, bounds, RUNS(before), (uint)min((ulong)total.runs.low, room));
#endif
}

#else

INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool aligned,
                     uint marks, carry_t before_tile, sum_t before_pack)
{
    sum_t tile = {0, wide_to_value(before_tile.value)};
    value_t running = sum_combine(c, tile, before_pack).value;
    output_pack results;
    FOR_PACK (j) {
        value_t before = value_choose(marks >> j & 1, value_identity(c), running);
        if (valid >> j & 1)
            running = run_extend(c, row, i, j, marks, running);
        output_pack_put(&results, j,
                        value_to_output(value_choose(c->arg.exclusive, before, running)));
    }
    output_pack_store(c, i, &results, valid, aligned);
}

#endif

#include "engine/tile/fold.cl"
