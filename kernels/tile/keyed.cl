/* Runs of keys on tiles. An item is marked if it begins a run. */
#define HOLDS_INPUT 1
#include "tile/picks.cl"

/* The value of the run that item j belongs to, through that item. */
INLINE value_t run_extend(const call_t *c, const row_t *row, ulong i, int j, uint marks,
                          value_t before)
{
    (void)row;
    value_t value = value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
    return marks >> j & 1 ? value : value_combine(before, value);
}

INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks)
{
    *marks = row_pick(c, row, i, valid);
    sum_t sum = {popcount(*marks), value_identity()};
    FOR_PACK (j) {
        if (valid >> j & 1)
            sum.value = run_extend(c, row, i, j, *marks, sum.value);
    }
    return sum;
}

INLINE value_t run_before(carry_t before_tile, sum_t before_pack)
{
    sum_t tile = {0, wide_to_value(before_tile.value)};
    return sum_combine(tile, before_pack).value;
}

#if REDUCES_RUNS

#define results_aligned(c, first) true

INLINE void run_store_key(const call_t *c, ulong run, const row_t *row, ulong i, int j)
{
#ifdef output_keys_TYPE
#if IS_WORDED(keys) && output_keys_ALIGNMENT == keys_BYTES
    *(global UNSIGNED(keys_BYTES) *)output_keys_address(c, run) = keys_pack_raw(&row->keys, j);
#else
    COPY_ITEM(c, output_keys, run, keys, i + (ulong)j);
#endif
#endif
    (void)c, (void)run, (void)row, (void)i, (void)j;
}

INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool whole, uint marks,
                     carry_t before_tile, sum_t before_pack)
{
    (void)whole;
    value_t running = run_before(before_tile, before_pack);
    /* Runs are counted from the tile's first, which keeps the comparisons in 32 bits. */
    int run = (int)before_pack.runs;
    int first_closed = before_tile.runs == 0;
    int room = (int)clamp((long)(c->word.capacity - before_tile.runs), -1L, (long)INT_MAX);
    FOR_PACK (j) {
        bool begins = marks >> j & 1;
        if (begins & (run >= first_closed) & (run <= room))
            run_store_value(c, before_tile.runs - 1 + (uint)run, running);
        if (begins & (run < room))
            run_store_key(c, before_tile.runs + (uint)run, row, i, j);
        run += begins;
        if (valid >> j & 1)
            running = run_extend(c, row, i, j, marks, running);
    }
}

#else

#define results_aligned output_pack_aligned

INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool aligned,
                     uint marks, carry_t before_tile, sum_t before_pack)
{
    value_t running = run_before(before_tile, before_pack);
    output_pack results;
    FOR_PACK (j) {
        value_t before = marks >> j & 1 ? value_identity() : running;
        if (valid >> j & 1)
            running = run_extend(c, row, i, j, marks, running);
        output_pack_put(&results, j, value_to_output(c->word.exclusive ? before : running));
    }
    output_pack_store(c, i, &results, valid, aligned);
}

#endif

#include "tile/engine.cl"
