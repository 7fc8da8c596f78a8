/* Where rows begin in a group's tile, as engine/tile/picks.cl would say it. */

#if ROWS_BY_OFFSETS

/* Two launches go first, and leave a bit for each item. Like tiles, the bits begin arg.shift early,
 * so that no pack's are in two words. */
#define HEADS(c) ((global uint *)WORK(c, heads))
#define FOR_STRIDED(i, count)                                                                      \
    for (ulong i = (ulong)GROUP_ID * GROUP + (uint)LOCAL_ID, stop = (count); i < stop;             \
         i += (ulong)get_num_groups(0) * GROUP)

INLINE void heads_clear(const call_t *c)
{
    FOR_STRIDED (quad, DIVIDE_UP(c->count + c->arg.shift, 128))
        ((global uint4 *)HEADS(c))[quad] = 0;
}

INLINE void heads_mark(const call_t *c)
{
    FOR_STRIDED (row, row_count(c)) {
        ulong head = row_head(c, row), bit = head + c->arg.shift;
        if (head < c->count && row_head(c, row + 1) != head)
            atomic_or(HEADS(c) + bit / 32, 1u << bit % 32);
    }
}

KERNEL(clear){WITH_CALL(c, heads_clear(c))}

KERNEL(mark)
{
    WITH_CALL(c, heads_mark(c))
}

#endif

#define ROW_HAS_INPUT 1

typedef struct {
    input_pack input;
    /* The word that has the pack's bits. */
    uint heads;
} row_t;

INLINE bool rows_aligned(const call_t *c, long first)
{
    return (void)c, (void)first, input_pack_aligned(c, first);
}

INLINE void row_load(const call_t *c, row_t *row, bounds_t bounds, int k, bool aligned)
{
    row->input = input_pack_load(c, bounds, k, aligned);
#if ROWS_BY_OFFSETS
    long i = bounds.first + (aligned ? k : min(k, bounds.end - 1));
    row->heads = HEADS(c)[((ulong)i + c->arg.shift) / 32];
#else
    row->heads = 0;
    (void)c, (void)bounds, (void)k, (void)aligned;
#endif
}

INLINE void row_clear(row_t *row)
{
    input_pack_clear(&row->input);
    row->heads = 0;
}

INLINE void row_obscure(row_t *row, uint zero)
{
    input_pack_obscure(&row->input, zero);
}

INLINE uint row_pick(const call_t *c, const row_t *row, ulong i, uint valid)
{
#if ROWS_BY_OFFSETS
    return row->heads >> (uint)(i + c->arg.shift) % 32 & valid;
#else
    (void)row;
    /* The first pack may begin before item 0. */
    return (uint)heads_from(c, i + PACK * c->arg.row_length) & valid;
#endif
}
