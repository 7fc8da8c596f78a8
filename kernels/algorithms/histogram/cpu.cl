/* A histogram on cores, each of which counts in a table of its own. */
#include "engine/tiles.cl"
#include "engine/cpu/prefetch.cl"

#define BLOCK 64

/* An increment waits for the last one of the same counter, so few bins are counted in copies that
 * take turns. The padding keeps the copies' addresses from aliasing. */
#define COPIES 8
#define FEW_BINS 1024
#define COPY_LENGTH (FEW_BINS + 24)

/* What a core's table holds, and the sum of all of them. */
#ifndef weights_TYPE
typedef uint tally_t;
typedef ulong total_t;
#elif IS_FLOAT(output_TYPE)
typedef double tally_t, total_t;
#else
typedef ulong tally_t, total_t;
#endif

INLINE global tally_t *table_of(const call_t *c, uint share)
{
    return (global tally_t *)WORK(c, tables) + share * c->arg.table;
}

#if !HAS_MAP && !IS_FLOAT(SAMPLE_TYPE) && !defined(edges_TYPE)
#if !CLOSED && BIN_MATH_BYTES == 4 && input_PACKED && !COUNTS_VALUES
#define BINS_BY_VECTOR
#endif
#endif

#ifdef BINS_BY_VECTOR

/* bin_of for sixteen items. Even and odd ones are multiplied apart, so that no lane has to move
 * far; compilers widen them all, which takes three times as long. */
INLINE uint16 vector_bins(const call_t *c, ulong first, bool shifts)
{
    typedef PASTE(COMPONENT(input_TYPE), 16) items_t __attribute__((aligned(1)));
    uint16 x = __builtin_convertvector(*(const global items_t *)input_address(c, first), uint16);
    uint16 distance = x - (uint)c->arg.lower, bins = distance >> (uint)c->arg.width_bits;
    if (!shifts) {
        ulong8 pairs = as_ulong8(distance), high = (uint)c->arg.fraction_high,
               low = (uint)c->arg.fraction_low;
        uint16 even = as_uint16(TIMES_FRACTION(pairs & UINT_MAX, high, low));
        uint16 odd = as_uint16(TIMES_FRACTION(pairs >> 32, high, low));
        bins = distance * (uint)c->arg.whole + __builtin_shufflevector(even, odd, 1, 17, 3, 19, 5,
                                                                       21, 7, 23, 9, 25, 11, 27, 13,
                                                                       29, 15, 31);
    }
    return x - (uint)c->arg.first <= (uint)c->arg.extent ? bins : (uint16)(uint)c->arg.bins;
}
#endif

#if defined(edges_TYPE) && !COUNTS_VALUES

/* bin_of for a block. All its searches take each step together, so none waits for another. */
INLINE void block_search(const call_t *c, uint *bins, const sample_t *samples)
{
    for (uint k = 0; k < BLOCK; k++)
        bins[k] = 0;
    for (uint left = (uint)c->arg.bins; left > 1; left -= left / 2) {
        sample_t middles[BLOCK];
#pragma clang loop vectorize(disable) unroll_count(8)
        for (size_t k = 0; k < BLOCK; k++)
            middles[k] = edges_get(c, (size_t)bins[k] + left / 2);
        for (size_t k = 0; k < BLOCK; k++)
            bins[k] += middles[k] <= samples[k] ? left / 2 : 0;
    }
}

/* Items that are not counted get the bin past the last. */
INLINE void block_bins(const call_t *c, uint *bins, ulong first, uint items)
{
    items_fetch(c, first + ITEMS_AHEAD(TYPE_BYTES(SAMPLE_TYPE)), BLOCK);
    sample_t samples[BLOCK] = {0};
    for (size_t k = 0; k < items; k++)
        samples[k] = sample_of(c, input_load(c, first + k), first + k);
    block_search(c, bins, samples);
    for (uint k = 0; k < ROUND_UP(items, COPIES); k++)
        bins[k] = ((k < items) & is_binned(c, samples[k])) ? bins[k] : (uint)c->arg.bins;
}

#else

/* Finds the bins of a block in a loop that vectorises. Other items get the bin past the last. */
INLINE void block_bins(const call_t *c, uint *bins, ulong first, uint items)
{
    items_fetch(c, first + ITEMS_AHEAD(TYPE_BYTES(SAMPLE_TYPE)), BLOCK);
#ifdef BINS_BY_VECTOR
    if (items == BLOCK) {
        if (c->arg.width_bits < 32) {
            FOR_UNROLLED (uint k = 0; k < BLOCK; k += 16)
                *(private uint16 *)(bins + k) = vector_bins(c, first + k, true);
        } else {
            FOR_UNROLLED (uint k = 0; k < BLOCK; k += 16)
                *(private uint16 *)(bins + k) = vector_bins(c, first + k, false);
        }
        return;
    }
#pragma clang loop vectorize(disable) unroll(disable)
#elif input_PACKED
#pragma clang loop vectorize_width(16) interleave_count(1)
#endif
    for (size_t k = 0; k < items; k++) {
        sample_t x = sample_of(c, input_load(c, first + k), first + k);
        uint bin = bin_of(c, x);
        bins[k] = COUNTS_VALUES ? (uchar)x : is_binned(c, x) ? bin : (uint)c->arg.bins;
    }
    for (uint k = items; k % COPIES; k++)
        bins[k] = COUNTS_VALUES ? 256 : (uint)c->arg.bins;
}

#endif

#ifdef weights_TYPE

/* The table has a place for the bin past the last. */
INLINE void range_count(const call_t *c, global tally_t *table, ulong begin, ulong end)
{
    uint bins[BLOCK] __attribute__((aligned(64)));
    table[c->arg.bins] = 0;
    for (ulong first = begin; first < end; first += BLOCK) {
        uint items = (uint)min(end - first, (ulong)BLOCK);
        block_bins(c, bins, first, items);
        lines_fetch(weights_address(c, first + ITEMS_AHEAD(8)), weights_step(c), BLOCK);
#pragma unroll 4
        for (size_t k = 0; k < items; k++)
            table[bins[k]] += (tally_t)(output_component)weights_get(c, first + k);
    }
}

#else

#include "algorithms/histogram/cpu_pairs.cl"

INLINE void count_few(const call_t *c, global uint *table, ulong begin, ulong end)
{
    uint used = COUNTS_VALUES ? 256 : (uint)c->arg.bins;
    uint copies[COPIES][COPY_LENGTH], bins[BLOCK] __attribute__((aligned(64)));
    for (uint copy = 0; copy < COPIES; copy++)
        for (uint bin = 0; bin <= used; bin++)
            copies[copy][bin] = 0;
    uint places[WAITING_PAIRS] __attribute__((aligned(64)));
    pairs_t pairs = pairs_open(c, (global uchar *)(table + c->arg.bins), places, end - begin);
    for (ulong first = begin, flushed = begin; first < end;) {
        ulong stop = min(first + SAMPLED_ITEMS, end);
        bool pairs_pay = false;
        for (; first < stop && !pairs_pay; first += BLOCK) {
            uint items = (uint)min(stop - first, (ulong)BLOCK);
            block_bins(c, bins, first, items);
            for (size_t k = 0; k < items; k += COPIES)
                FOR_UNROLLED (size_t copy = 0; copy < COPIES; copy++)
                    copies[copy][bins[k + copy]]++;
            pairs_pay = pairs.side && stop - first == SAMPLED_ITEMS && pairs_vary(bins);
        }
        for (; first < stop; first += BLOCK)
            block_pair(c, &pairs, copies[0], first);
        if (first >= min(flushed + UNFLUSHED_ITEMS(pairs), end)) {
            pairs_flush(&pairs, copies[0]);
            flushed = first;
        }
    }
    pairs_count_waiting(&pairs, copies[0]);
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
    uint bins[BLOCK] __attribute__((aligned(64)));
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

INLINE void range_count(const call_t *c, global uint *table, ulong begin, ulong end)
{
    if (COUNTS_VALUES || c->arg.bins <= FEW_BINS)
        count_few(c, table, begin, end);
    else
        count_many(c, table, begin, end);
}

#endif

INLINE void tables_merge(const call_t *c)
{
    uint bins = (uint)c->arg.bins, groups = (uint)get_num_groups(0);
    uint end = share_begin(GROUP_ID + 1, groups, bins);
    for (uint bin = share_begin(GROUP_ID, groups, bins); bin < end; bin++) {
        total_t total = 0;
        for (uint share = 0; share < c->arg.groups; share++)
            total += table_of(c, share)[bin];
        output_set(c, bin, (output_component)total);
    }
}

INLINE void share_count(const call_t *c)
{
    uint tiles = tile_count(c, TILE), shares = (uint)c->arg.groups;
    ulong begin = tile_begin(c, share_begin(GROUP_ID, shares, tiles), TILE);
    ulong end = tile_begin(c, share_begin(GROUP_ID + 1, shares, tiles), TILE);
    global tally_t *table = table_of(c, GROUP_ID);
    for (ulong bin = 0; bin < c->arg.bins; bin++)
        table[bin] = 0;
#ifdef BINS_BY_VECTOR
    end = c->arg.reachable ? end : begin;
#endif
    range_count(c, table, begin, end);
    if (shares == 1)
        tables_merge(c);
}

KERNEL(count)
{
    WITH_CALL(c, share_count(c));
}

KERNEL(merge)
{
    WITH_CALL(c, tables_merge(c))
}
