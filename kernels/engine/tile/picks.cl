/* Rows whose items are picked. The algorithm says by HOLDS_INPUT whether it wants the input in
 * registers when picking does not. */
#include "core/pick.cl"

/* Wide keys would not fit in registers, and take some compilers minutes. */
#if PICKS_RUNS
#define HOLDS_RUNS (RUN(WIDTH) <= 16)
#else
#define HOLDS_RUNS 0
#endif
#define ROW_HAS_INPUT (HOLDS_INPUT || (PICKS_RUNS ? HOLDS_RUNS : !PICKS_BY_MASK))

typedef struct {
#if ROW_HAS_INPUT
    input_pack input;
#endif
#if PICKS_BY_MASK
    mask_pack mask;
#endif
#if defined(keys_TYPE) && HOLDS_RUNS
    keys_pack keys;
#endif
#if HOLDS_RUNS
    RUN(item) previous;
#elif PICKS_RUNS
    uint nothing;
#endif
} row_t;

INLINE bool rows_aligned(const call_t *c, long first)
{
    /* Runs also read the item before each pack. */
    bool aligned = PICKS_RUNS ? first > 0 : true;
#if ROW_HAS_INPUT
    aligned &= input_pack_aligned(c, first);
#endif
#if PICKS_BY_MASK
    aligned &= mask_pack_aligned(c, first);
#endif
#if defined(keys_TYPE) && HOLDS_RUNS
    aligned &= keys_pack_aligned(c, first);
#endif
    return aligned;
}

/* In place, since a row may have padding, and Mesa can lose what is copied with such a struct. */
INLINE void row_load(const call_t *c, row_t *row, bounds_t bounds, int k, bool aligned)
{
#if ROW_HAS_INPUT
    row->input = input_pack_load(c, bounds, k, aligned);
#endif
#if PICKS_BY_MASK
    row->mask = mask_pack_load(c, bounds, k, aligned);
#endif
#if defined(keys_TYPE) && HOLDS_RUNS
    row->keys = keys_pack_load(c, bounds, k, aligned);
#endif
#if HOLDS_RUNS
    int lowest = bounds.first > 0 ? -1 : bounds.begin;
    int previous = aligned ? k - 1 : clamp(k - 1, lowest, bounds.end - 1);
    row->previous = RUN(load_near)(c, bounds.first, previous);
#endif
}

INLINE void row_clear(row_t *row)
{
#if ROW_HAS_INPUT
    input_pack_clear(&row->input);
#endif
#if PICKS_BY_MASK
    mask_pack_clear(&row->mask);
#endif
#if defined(keys_TYPE) && HOLDS_RUNS
    keys_pack_clear(&row->keys);
#endif
#if HOLDS_RUNS
    row->previous = RUN(zero)();
#endif
    (void)row;
}

INLINE void row_obscure(row_t *row, uint zero)
{
#if ROW_HAS_INPUT
    input_pack_obscure(&row->input, zero);
#endif
#if defined(keys_TYPE) && HOLDS_RUNS
    keys_pack_obscure(&row->keys, zero);
#endif
    (void)row, (void)zero;
}

/* A bit for each real item that is picked. */
INLINE uint row_pick(const call_t *c, const row_t *row, ulong i, uint valid)
{
    uint picks = 0;
#if PICKS_BY_MASK && mask_TYPE == TYPE_BIT
    picks = row->mask.bits;
#elif PICKS_BY_MASK
    FOR_PACK (j)
        picks |= mask_pack_item(&row->mask, j).s[0] ? 1u << j : 0;
#elif HAS_PREDICATE
    FOR_PACK (j) {
        if (valid >> j & 1 && predicate_holds(c, input_pack_item(&row->input, j), i + (ulong)j))
            picks |= 1u << j;
    }
#elif !HOLDS_RUNS
    (void)row;
    FOR_PACK (j) {
        ulong item = i + (ulong)j;
        if (valid >> j & 1 && (item == 0 || !RUN(equal_in_memory)(c, item - 1, item)))
            picks |= 1u << j;
    }
#else
    RUN(item) previous = row->previous;
    FOR_PACK (j) {
#ifdef keys_TYPE
        RUN(item) item = keys_pack_item(&row->keys, j);
#else
        RUN(item) item = input_pack_item(&row->input, j);
#endif
        picks |= RUN(equal)(previous, item) ? 0 : 1u << j;
        previous = item;
    }
    /* Item 0 begins a run. */
    if (valid == WHOLE_PACK ? i == 0 : 0 - i < PACK)
        picks |= 1u << (uint)(0 - i);
#endif
    (void)c;
    (void)i;
    return picks & valid;
}
