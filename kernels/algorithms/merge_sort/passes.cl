/* Which group sorts or merges what. A row of more than a tile is long, and is cut into chunks of a
 * tile. Merge pass p joins its runs of WAYS^p chunks, WAYS at a time. Short rows are dealt out in
 * shares. */

#define PHASES (2 + 2 * 32)

typedef struct {
    /* With offsets: the chunks that have been listed, and the longest row. */
    uint chunks, longest;
    /* The passes in which a comparator contradicted itself. They only copy. */
    uint tangled_passes;
    /* The tasks of each phase in phases.cl. */
    uint drawn[PHASES], done[PHASES];
} tally_t;

STATIC_ASSERT(the_host_knows_the_tally, sizeof(tally_t) <= MERGE_SORT_TALLY_BYTES);

#define TALLY(c) ((global tally_t *)WORK(c, tally))
#define STRETCHES_OF(c) ((global stretch_t *)WORK(c, stretches))
#define CHUNKS_IN(length) DIVIDE_UP((uint)(length), TILE)

INLINE uint passes_for(const call_t *c, ulong length)
{
    (void)c;
    return length > TILE ? DIVIDE_UP(32 - clz(CHUNKS_IN(length) - 1), WAY_BITS) : 0;
}

#if ROWS_BY_OFFSETS
#include "core/hunt.cl"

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
        TALLY(c)->chunks = TALLY(c)->longest = TALLY(c)->tangled_passes = 0;
    if (JOINS_PRELUDE && GROUP_ID == 0) {
        for (uint phase = (uint)LOCAL_ID; phase < PHASES; phase += GROUP)
            TALLY(c)->drawn[phase] = TALLY(c)->done[phase] = 0;
    }
    ulong window = (ulong)GROUP_ID * GROUP + (uint)LOCAL_ID;
    if (window <= c->arg.windows) {
        hunt_t hunt = {0, c->count, 0, 0};
        HUNT(hunt, row, row_first(c, row) + row * MERGE_SORT_ROW_WEIGHT, <,
             window * c->arg.window_weight)
        WINDOW_ROWS(c)[window] = (uint)hunt.low;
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

INLINE stretch_t input_stretch(ulong row, ulong first, uint rows, uint items, uint to, uint passes)
{
    stretch_t stretch;
    stretch.row = row;
    stretch.first = first;
    stretch.rows = rows;
    stretch.items = items;
    stretch.to = to;
    stretch.from_side = SIDE_INPUT;
    stretch.passes_left = passes;
    stretch_make_whole(&stretch);
    return stretch;
}

/* Neighbouring short rows, on their way from the input to the outputs. */
INLINE stretch_t rows_stretch(const call_t *c, ulong row, uint rows, uint items)
{
    return input_stretch(row, row_first(c, row), rows, items, 0, 0);
}

INLINE stretch_t chunk_stretch(const call_t *c, ulong n)
{
    uint2 chunk = chunk_row_and_number(c, n);
    extent_t row = sorted_extent(c, chunk.x);
    uint begin = (uint)min((ulong)chunk.y * TILE, row.length);
    uint items = min((uint)row.length - begin, (uint)TILE);
    return input_stretch(chunk.x, row.first, 1, items, begin, passes_for(c, row.length));
}
