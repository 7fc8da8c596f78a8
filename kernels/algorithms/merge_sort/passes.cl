/* Which group sorts or merges what. A row of more than a tile is long, and is cut into chunks of a
 * tile. Merge pass p joins its runs of 2^p chunks in pairs. Short rows are dealt out in shares. */

typedef struct {
    /* With offsets: the chunks that have been listed, and the longest row. */
    uint chunks, longest;
    /* The passes in which a comparator contradicted itself. They only copy. */
    uint tangled_passes;
    /* The tasks of each phase in phases.cl. */
    uint drawn[64], done[64];
} tally_t;

STATIC_ASSERT(the_host_knows_the_tally, sizeof(tally_t) <= MERGE_SORT_TALLY_BYTES);

#define TALLY(c) ((global tally_t *)WORK(c, tally))
#define STRETCHES_OF(c) ((global stretch_t *)WORK(c, stretches))
#define CHUNKS_IN(length) DIVIDE_UP((uint)(length), TILE)

INLINE uint passes_for(const call_t *c, ulong length)
{
    (void)c;
    return length > TILE ? 32 - clz(CHUNKS_IN(length) - 1) : 0;
}

#if ROWS_BY_OFFSETS

#define WINDOW_ROWS(c) ((global uint *)WORK(c, window_rows))
#define CHUNK_LIST(c) ((global uint2 *)WORK(c, chunks))

#define sorts_chunks(c) ((c)->arg.pass != 0)
#define share_count(c) (c)->arg.windows
#define share_first_row(c, share) WINDOW_ROWS(c)[share]
#define chunk_count(c) min((ulong)TALLY(c)->chunks, (c)->arg.most_chunks)
#define chunk_row_and_number(c, n) CHUNK_LIST(c)[n]
#define LONGEST_ROW(c) TALLY(c)->longest

/* A share has the rows that begin within one window of the weights. */
INLINE void share_rows(const call_t *c)
{
    if (get_global_id(0) == 0)
        TALLY(c)->chunks = TALLY(c)->longest = 0;
    FOR_SHARE (window, c->arg.windows + 1) {
        ulong low = 0, high = c->count;
        while (low < high) {
            ulong middle = (low + high) / 2;
            if (row_first(c, middle) + middle * MERGE_SORT_ROW_WEIGHT <
                window * c->arg.window_weight)
                low = middle + 1;
            else
                high = middle;
        }
        WINDOW_ROWS(c)[window] = (uint)low;
    }
}

/* The group lists the row's chunks, if it is long. Only offsets that decrease overfill the list. */
INLINE void row_list_chunks(const call_t *c, local uint *first_slot, ulong row)
{
    uint length = (uint)row_extent(c, row).length, chunks = length > TILE ? CHUNKS_IN(length) : 0;
    if (LOCAL_ID == 0) {
        *first_slot = atomic_add(&TALLY(c)->chunks, chunks);
        atomic_max(&TALLY(c)->longest, length);
    }
    group_barrier();
    for (uint n = (uint)LOCAL_ID; n < chunks; n += GROUP)
        if ((ulong)*first_slot + n < c->arg.most_chunks)
            CHUNK_LIST(c)[*first_slot + n] = (uint2)((uint)row, n);
    group_barrier();
}

#else

#define sorts_chunks(c) (WHOLE_ARRAY || ROW_LENGTH(c) > TILE)
#define share_count(c) DIVIDE_UP(ROW_COUNT(c), (c)->arg.share_rows)
#define share_first_row(c, share) min((share) * (c)->arg.share_rows, (ulong)ROW_COUNT(c))
#define chunk_count(c) (ROW_COUNT(c) * CHUNKS_IN(ROW_LENGTH(c)))
#define chunk_row_and_number(c, n)                                                                 \
    (uint2)((uint)(n) / CHUNKS_IN(ROW_LENGTH(c)), (uint)(n) % CHUNKS_IN(ROW_LENGTH(c)))
#define LONGEST_ROW(c) ROW_LENGTH(c)

#endif

/* Neighbouring short rows, on their way from the input to the outputs. */
INLINE stretch_t rows_stretch(const call_t *c, ulong row, uint rows, uint items)
{
    stretch_t stretch = {row, row_first(c, row), rows, items, items, 0, 0, 0, SIDE_INPUT, 0};
    return stretch;
}

INLINE stretch_t chunk_stretch(const call_t *c, ulong n)
{
    uint2 chunk = chunk_row_and_number(c, n);
    extent_t row = sorted_extent(c, chunk.x);
    uint begin = (uint)min((ulong)chunk.y * TILE, row.length);
    uint items = min((uint)row.length - begin, (uint)TILE);
    stretch_t stretch = {chunk.x, row.first, 1,     items,      items,
                         begin,   0,         begin, SIDE_INPUT, passes_for(c, row.length)};
    return stretch;
}

/* Finds what a chunk of the pass's result takes from its two runs. */
INLINE void chunk_split(const call_t *c, ulong n, uint pass)
{
    stretch_t stretch = chunk_stretch(c, n);
    if (stretch.passes_left <= pass || !stretch.items) {
        STRETCHES_OF(c)[n].items = 0;
        return;
    }
    stretch.from_side = (stretch.passes_left - pass) % 2;
    stretch.passes_left -= pass + 1;
    extent_t row = sorted_extent(c, stretch.row);
    column_t keys = keys_of(c, stretch.from_side);
    ulong run = (ulong)TILE << pass;
    uint a = (stretch.to / TILE >> pass & ~1u) * (uint)run, b = (uint)min(a + run, row.length);

    /* Both ends are sought at once, so that their loads overlap. */
    split_t ends[2];
    FOR_UNROLLED (uint e = 0; e < 2; e++)
        ends[e] =
            split_begin(stretch.to - a + e * stretch.items, b - a, (uint)min(run, row.length - b));
    while (SPLIT_IS_OPEN(ends[0]) || SPLIT_IS_OPEN(ends[1])) {
        held_t of_a[2], of_b[2];
        FOR_UNROLLED (uint e = 0; e < 2; e++) {
            split_t open = SPLIT_IS_OPEN(ends[e]) ? ends[e] : ends[1 - e];
            of_a[e] = held_load(c, COLUMN_AT(keys, row_place(c, row, a + SPLIT_A(open))));
            of_b[e] = held_load(c, COLUMN_AT(keys, row_place(c, row, b + SPLIT_B(open))));
        }
        FOR_UNROLLED (uint e = 0; e < 2; e++)
            if (SPLIT_IS_OPEN(ends[e]))
                ends[e] = split_narrow(c, ends[e], of_a[e], of_b[e]);
    }
    stretch.a = a + SPLIT_LOW(ends[0]);
    stretch.b = b + (stretch.to - stretch.a);
    stretch.a_items = SPLIT_LOW(ends[1]) - SPLIT_LOW(ends[0]);
    if (stretch.a_items > stretch.items) {
        /* Without a comparator, only offsets that decrease can cause this. */
        stretch.a_items = SPLIT_LOW(ends[1]) < SPLIT_LOW(ends[0]) ? 0 : stretch.items;
        atomic_or(&TALLY(c)->tangled_passes, 1u << pass);
    }
    STRETCHES_OF(c)[n] = stretch;
}

INLINE stretch_t merged_stretch(const call_t *c, ulong n, uint pass)
{
    stretch_t stretch = STRETCHES_OF(c)[n];
    stretch.rows = 1;
    /* Splits that cross each other would lose some items and repeat others. */
    if (HAS_LESS && TALLY(c)->tangled_passes >> pass & 1) {
        stretch.a = stretch.to;
        stretch.a_items = stretch.items;
    }
    return stretch;
}

INLINE void tally_clear_passes(const call_t *c)
{
    TALLY(c)->tangled_passes = 0;
    if (MERGES_AT_ONCE)
        for (uint phase = 0; phase < 64; phase++)
            TALLY(c)->drawn[phase] = TALLY(c)->done[phase] = 0;
}
