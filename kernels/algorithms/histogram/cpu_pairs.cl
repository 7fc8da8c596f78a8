/* A core makes only one scattered write in a cycle, so it counts two items with each. Every pair of
 * bins has a byte, in a triangle that fits the first cache. Its last row is for uncounted items. */

#define PAIRS (BLOCK / 2)
#define ROW_BEGIN(row) ((row) * ((row) + 1) >> 1)

/* The places of pairs wait a while, so that counting need not wait for their arithmetic. */
#define WAITING_PAIRS (8 * PAIRS)

/* The first block of so many items decides whether they are counted in pairs. */
#define SAMPLED_ITEMS 8192

typedef struct {
    global uchar *counts;
    /* The triangle's rows, or 0 if it is not used. */
    uint side;
    uint *places, turn;
} pairs_t;

INLINE pairs_t pairs_open(const call_t *c, global uchar *counts, uint *places, ulong items)
{
    pairs_t pairs = {counts, items < c->arg.least_paired ? 0 : (uint)c->arg.side, places, 0};
    for (uint k = 0; k < ROW_BEGIN(pairs.side); k++)
        counts[k] = 0;
    for (uint k = 0; k < WAITING_PAIRS; k++)
        places[k] = ROW_BEGIN(pairs.side) - 1;
    return pairs;
}

/* Whether most neighbours differ. If not, their increments would wait for each other. */
INLINE bool pairs_vary(const uint *bins)
{
    uint repeats = 0;
    for (uint k = 1; k < BLOCK; k++)
        repeats += bins[k] == bins[k - 1];
    return repeats < BLOCK / 2;
}

static __attribute__((noinline)) void pair_add(uint *totals, uint place, uint count)
{
    uint row = ((uint)native_sqrt((float)(8 * place + 5)) - 1) / 2;
    totals[row] += count;
    totals[place - ROW_BEGIN(row)] += count;
}

/* Counts a whole block. What a byte cannot hold goes to `totals`. */
INLINE void block_pair(const call_t *c, pairs_t *pairs, uint *totals, ulong first)
{
    uint *places = pairs->places + pairs->turn;
    pairs->turn = (pairs->turn + PAIRS) % WAITING_PAIRS;
    FOR_UNROLLED (size_t k = 0; k < PAIRS; k++) {
        if (__builtin_expect(!++pairs->counts[places[k]], 0))
            pair_add(totals, places[k], 256);
    }
    uint16 bins[BLOCK / 16];
    block_bins(c, (uint *)bins, first, BLOCK);
    FOR_UNROLLED (uint k = 0; k < PAIRS / 16; k++) {
        uint16 a = bins[2 * k], b = bins[2 * k + 1];
        ((private uint16 *)places)[k] = ROW_BEGIN(a < b ? b : a) + MIN_OF(a, b);
    }
}

/* A byte that overflows costs a wrongly guessed branch. Of evenly spread items, so many leave each
 * about 192. */
#define UNFLUSHED_ITEMS(pairs) MAX_OF(384UL * ROW_BEGIN((pairs).side), 1UL << 18)

/* Empties the bytes into `totals`. */
INLINE void pairs_flush(const pairs_t *pairs, uint *totals)
{
    for (size_t row = 0; row < pairs->side; row++) {
        uint total = 0;
#pragma clang loop interleave_count(1) unroll(disable)
        for (size_t column = 0; column <= row; column++) {
            uint count = pairs->counts[ROW_BEGIN(row) + column];
            pairs->counts[ROW_BEGIN(row) + column] = 0;
            total += count;
            totals[column] += count;
        }
        totals[row] += total;
    }
}

INLINE void pairs_count_waiting(const pairs_t *pairs, uint *totals)
{
    for (uint k = 0; pairs->side && k < WAITING_PAIRS; k++)
        pair_add(totals, pairs->places[k], 1);
}
