/* A histogram on cores, each of which counts in a table of its own. */
#include "engine/tiles.cl"
#include "engine/cpu/prefetch.cl"

#define BLOCK 64

/* An increment waits for the last one of the same counter, so few bins are counted in copies that
 * take turns. The padding keeps the copies' addresses from aliasing. */
#define COPIES 8
#define FEW_BINS 1024
#define COPY_LENGTH (FEW_BINS + 24)

INLINE global uint *table_of(const call_t *c, uint share)
{
    return (global uint *)WORK(c, tables) + share * c->arg.table;
}

#if !HAS_MAP && !IS_FLOAT(SAMPLE_TYPE) && !defined(edges_TYPE)
#if !CLOSED && BIN_MATH_BYTES == 4 && input_PACKED && !COUNTS_VALUES
#define BINS_BY_EIGHT
#endif
#endif

#ifdef BINS_BY_EIGHT

/* bin_of for eight items. Even and odd ones are multiplied apart, so that no lane has to move far;
 * compilers widen all eight, which takes three times as long. */
INLINE uint8 eight_bins(const call_t *c, ulong first)
{
    typedef PASTE(COMPONENT(input_TYPE), 8) eight_t __attribute__((aligned(1)));
    uint8 x = __builtin_convertvector(*(const global eight_t *)input_address(c, first), uint8);
    uint8 distance = x - (uint)c->arg.lower;
    ulong4 pairs = as_ulong4(distance), high = (uint)c->arg.fraction_high,
           low = (uint)c->arg.fraction_low;
    uint8 even = as_uint8(TIMES_FRACTION(pairs & UINT_MAX, high, low) >> 32);
    uint8 odd = as_uint8(TIMES_FRACTION(pairs >> 32, high, low));
    uint8 bins = distance * (uint)c->arg.whole +
                 __builtin_shufflevector(even, odd, 0, 9, 2, 11, 4, 13, 6, 15);
    return x - (uint)c->arg.first <= (uint)c->arg.extent ? bins : (uint8)(uint)c->arg.bins;
}
#endif

/* Finds the bins of a block in a loop that vectorises. Other items get the bin past the last. */
INLINE void block_bins(const call_t *c, uint *bins, ulong first, uint items)
{
    items_fetch(c, first + 16 * BLOCK, BLOCK);
#ifdef BINS_BY_EIGHT
    if (items == BLOCK && c->arg.reachable) {
        for (uint k = 0; k < BLOCK; k += 8)
            *(private uint8 *)(bins + k) = eight_bins(c, first + k);
        return;
    }
#pragma clang loop vectorize(disable) unroll(disable)
#elif input_PACKED
#pragma clang loop vectorize(enable)
#endif
    for (size_t k = 0; k < items; k++) {
        sample_t x = sample_of(c, input_load(c, first + k), first + k);
        uint bin = bin_of(c, x);
        bins[k] = COUNTS_VALUES ? (uchar)x : is_binned(c, x) ? bin : (uint)c->arg.bins;
    }
    for (uint k = items; k % COPIES; k++)
        bins[k] = COUNTS_VALUES ? 256 : (uint)c->arg.bins;
}

INLINE void count_few(const call_t *c, global uint *table, ulong begin, ulong end)
{
    uint used = COUNTS_VALUES ? 256 : (uint)c->arg.bins;
    uint copies[COPIES][COPY_LENGTH], bins[BLOCK] __attribute__((aligned(32)));
    for (uint copy = 0; copy < COPIES; copy++)
        for (uint bin = 0; bin <= used; bin++)
            copies[copy][bin] = 0;
    ulong first = begin;
#if COUNTS_VALUES
    /* Bytes are their own bins. */
    for (; first + BLOCK <= end; first += BLOCK) {
        items_fetch(c, first + 16 * BLOCK, BLOCK);
        FOR_UNROLLED (uint k = 0; k < BLOCK; k++)
            copies[k % COPIES][(uchar)sample_of(c, input_load(c, first + k), first + k)]++;
    }
#endif
    for (; first < end; first += BLOCK) {
        uint items = (uint)min(end - first, (ulong)BLOCK);
        block_bins(c, bins, first, items);
        for (size_t k = 0; k < items; k += COPIES)
            FOR_UNROLLED (size_t copy = 0; copy < COPIES; copy++)
                copies[copy][bins[k + copy]]++;
    }
    for (uint bin = 0; bin < used; bin++) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; copy++)
            total += copies[copy][bin];
        if (!COUNTS_VALUES)
            table[bin] = total;
        else if (is_binned(c, (sample_t)bin))
            table[bin_of(c, (sample_t)bin)] += total;
    }
}

INLINE void count_many(const call_t *c, global uint *table, ulong begin, ulong end)
{
    uint bins[BLOCK] __attribute__((aligned(32)));
    for (ulong first = begin; first < end; first += BLOCK) {
        uint items = (uint)min(end - first, (ulong)BLOCK), differing = 0;
        block_bins(c, bins, first, items);
        for (uint k = 0; k < items; k++)
            differing |= bins[k] ^ bins[0];
        for (uint k = 0; k < (differing ? items : 1); k++)
            if (bins[k] < c->arg.bins)
                table[bins[k]] += differing ? 1 : items;
    }
}

INLINE void tables_merge(const call_t *c)
{
    uint bins = (uint)c->arg.bins, groups = (uint)get_num_groups(0);
    uint end = share_begin(GROUP_ID + 1, groups, bins);
    for (uint bin = share_begin(GROUP_ID, groups, bins); bin < end; bin++) {
        output_component total = 0;
        for (uint share = 0; share < c->arg.groups; share++)
            total += table_of(c, share)[bin];
        output_set(c, bin, total);
    }
}

INLINE void share_count(const call_t *c)
{
    uint tiles = tile_count(c, TILE), shares = (uint)c->arg.groups;
    ulong begin = tile_begin(c, share_begin(GROUP_ID, shares, tiles), TILE);
    ulong end = tile_begin(c, share_begin(GROUP_ID + 1, shares, tiles), TILE);
    global uint *table = table_of(c, GROUP_ID);
    for (ulong bin = 0; bin < c->arg.bins; bin++)
        table[bin] = 0;
    if (COUNTS_VALUES || c->arg.bins <= FEW_BINS)
        count_few(c, table, begin, end);
    else
        count_many(c, table, begin, end);
    if (shares == 1)
        tables_merge(c);
}

KERNEL(count){WITH_CALL(c, share_count(c))}

KERNEL(merge)
{
    WITH_CALL(c, tables_merge(c))
}
