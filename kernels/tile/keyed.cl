/* Runs of keys on tiles. An item is marked if it begins a run. */
#define HOLDS_INPUT 1
#include "tile/picks.cl"

/* The value of the run that item j belongs to, through that item. */
INLINE value_t run_extend(const call_t *c, const row_t *row, ulong i, int j, uint marks,
                          value_t before)
{
    (void)row;
    value_t value = value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
    return value_choose(marks >> j & 1, value, value_combine(before, value));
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

/* Whether every run that the tile closes or begins has a place in the outputs. */
INLINE bool results_are_plain(const call_t *c, long first, carry_t before, carry_t total)
{
    (void)first;
    return before.runs > 0 && before.runs + total.runs <= c->word.capacity;
}

#ifdef output_keys_TYPE
INLINE void run_store_key(const call_t *c, const call_t *outputs, uint run, const row_t *row, ulong i,
                          int j)
{
#if IS_WORDED(keys) && output_keys_ALIGNMENT == keys_BYTES
    (void)c, (void)i;
    *(global UNSIGNED(keys_BYTES) *)output_keys_address(outputs, run) = keys_pack_raw(&row->keys, j);
#else
    (void)row;
    bytes_copy(output_keys_address(outputs, run), keys_address(c, i + (ulong)j), keys_BYTES,
               MIN_OF(output_keys_ALIGNMENT, keys_ALIGNMENT));
#endif
}
#endif

INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool plain, uint marks,
                     carry_t before_tile, sum_t before_pack)
{
    /* Outputs that begin at the tile's first run keep the arithmetic per item in 32 bits. */
    call_t outputs = *c;
    outputs.output = output_address(c, before_tile.runs - 1);
    outputs.word.output_start = 0;
#ifdef output_keys_TYPE
    outputs.output_keys = output_keys_address(c, before_tile.runs);
    outputs.word.output_keys_start = 0;
#endif
    uint run = (uint)before_pack.runs;
    uint first_closed = before_tile.runs == 0;
    int room = (int)clamp((long)(c->word.capacity - before_tile.runs), -1L, (long)INT_MAX);

    value_t running = run_before(before_tile, before_pack);
    FOR_PACK (j) {
        bool begins = marks >> j & 1;
        if (begins & (plain | ((run >= first_closed) & ((int)run <= room))))
            run_store_value(&outputs, run, running);
#ifdef output_keys_TYPE
        if (begins & (plain | ((int)run < room)))
            run_store_key(c, &outputs, run, row, i, j);
#endif
        run += begins;
        if (valid >> j & 1)
            running = run_extend(c, row, i, j, marks, running);
    }
}

#else

#define results_are_plain(c, first, before, total) output_pack_aligned(c, first)

INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool aligned,
                     uint marks, carry_t before_tile, sum_t before_pack)
{
    value_t running = run_before(before_tile, before_pack);
    output_pack results;
    FOR_PACK (j) {
        value_t before = value_choose(marks >> j & 1, value_identity(), running);
        if (valid >> j & 1)
            running = run_extend(c, row, i, j, marks, running);
        output_pack_put(&results, j, value_to_output(value_choose(c->word.exclusive, before, running)));
    }
    output_pack_store(c, i, &results, valid, aligned);
}

#endif

#include "tile/engine.cl"
