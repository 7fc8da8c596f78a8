/* The first k items of each row's stable sort. A long row is cut into blocks. Its first k items lie
 * in the k blocks whose own first items come first, so only those blocks need sorting. The plan's
 * sorts run between these kernels.
 *
 *   Arrays      input; output, values_input, values_output and output_indices (optional)
 *               ranking      For each row, its sorted items' indices; or the candidates'.
 *               chosen       For each row, all its blocks' numbers: first the k chosen, in order.
 *               orders       For each row, its blocks' first keys; later the chosen blocks' keys,
 *                            which are the candidates.
 *   Arguments   those of core/rows.cl; flip, k, output_inner, output_items; without offsets:
 *               blocks (in a row; 0 if every item is a candidate), block_bits, lane_bits,
 *               row_candidates
 *   Build keys  those of sort/rows.cl; KEY_IS_FLOAT, MOVES_VALUES; BY_THRESHOLD, if threshold.cl
 *               finds the candidates instead */
#include "algorithms/sort/order.cl"
#include "algorithms/sort/rows.cl"
#include "algorithms/top_k/sizes.h"

/* Places past a row's end get this. Since the sorts are stable, they stay behind any real key. */
#define LAST_ORDER ((order_t)-1)

#define order_at(c, row, k) key_order(c, *(global bits_t *)input_address(c, row_place(c, row, k)))

#if BY_THRESHOLD
#include "algorithms/top_k/threshold.cl"
#elif !ROWS_BY_OFFSETS

/* Dividing in 32 bits is quicker, and every count here fits. */
#define ROW_OF(n, each) (WHOLE_ARRAY ? 0 : (uint)(n) / (uint)(each))

/* The first order among every `lanes`th key of the block, from the one at `lane`. */
INLINE order_t block_first(const call_t *c, ulong block, uint lane, uint lanes)
{
    enum { BATCH = 4 };
    uint number = ROW_OF(block, c->arg.blocks);
    extent_t row = sorted_extent(c, number);
    ulong begin = (block - number * c->arg.blocks) << c->arg.block_bits;
    uint items = (uint)min(sub_sat(row.length, begin), 1UL << c->arg.block_bits);
    order_t first = LAST_ORDER;
#if !CPU_ENGINE
#pragma unroll 4
    for (; lane + (BATCH - 1) * lanes < items; lane += BATCH * lanes)
        FOR_UNROLLED (uint b = 0; b < BATCH; b++)
            first = min(first, order_at(c, row, begin + lane + b * lanes));
#endif
    for (ulong k = begin + lane; k < begin + items; k += lanes) {
        order_t order = order_at(c, row, k);
        first = order < first ? order : first;
    }
    return first;
}

INLINE void find_block_firsts(const call_t *c, local order_t *firsts)
{
    ulong count = ROW_COUNT(c) * c->arg.blocks;
#if CPU_ENGINE
    (void)firsts;
    FOR_SHARE (block, count)
        orders_set(c, block, block_first(c, block, 0, 1));
#else
    uint me = (uint)LOCAL_ID, bits = (uint)c->arg.lane_bits, lanes = 1u << bits;
    uint each = GROUP >> bits;
    for (ulong base = (ulong)GROUP_ID * each; base < count; base += get_num_groups(0) * each) {
        if (base + (me >> bits) < count)
            firsts[me + (me >> bits)] = block_first(c, base + (me >> bits), me % lanes, lanes);
        group_barrier();
        if (me < each && base + me < count) {
            order_t first = LAST_ORDER;
            for (uint lane = 0; lane < lanes; lane++)
                first = min(first, firsts[me * (lanes + 1) + lane]);
            orders_set(c, base + me, first);
        }
        group_barrier();
    }
#endif
}

/* Where in its row a candidate is. */
INLINE ulong candidate_index(const call_t *c, ulong row, ulong candidate)
{
    if (!c->arg.blocks)
        return candidate;
    ulong block = chosen_get(c, row * c->arg.blocks + (candidate >> c->arg.block_bits));
    return block << c->arg.block_bits | (candidate & ((1UL << c->arg.block_bits) - 1));
}

INLINE void gather_candidates(const call_t *c)
{
    ulong each = c->arg.row_candidates, count = ROW_COUNT(c) * each;
    FOR_SHARE (n, count) {
        uint number = ROW_OF(n, each);
        extent_t row = sorted_extent(c, number);
        ulong index = candidate_index(c, number, n - number * each);
        orders_set(c, n, index < row.length ? order_at(c, row, index) : LAST_ORDER);
    }
}

KERNEL(block_firsts)
{
    local order_t firsts[2 * GROUP];
    WITH_CALL(c, find_block_firsts(c, firsts));
}

KERNEL(gather)
{
    WITH_CALL(c, gather_candidates(c));
}

#endif

/* The row's item `index` becomes the outputs' item n. */
INLINE void item_take(const call_t *c, ulong n, extent_t row, ulong index)
{
#ifdef output_TYPE
    COPY_ITEM(c, output, n, input, row_place(c, row, index));
#endif
#if MOVES_VALUES
    COPY_ITEM(c, values_output, n, values_input, row_place(c, row, index));
#endif
#ifdef output_indices_TYPE
    output_indices_set(c, n, (output_indices_component)index);
#endif
}

#if CPU_ENGINE && !WHOLE_ARRAY
#include "algorithms/top_k/cpu_rows.cl"
#endif

INLINE void take_firsts(const call_t *c)
{
    ulong k = c->arg.k, inner = c->arg.output_inner;
    FOR_SHARE (n, c->arg.output_items) {
        ulong number = WHOLE_ARRAY ? 0 : n / inner / k * inner + n % inner;
        ulong rank = WHOLE_ARRAY ? n : n / inner % k;
        if (number >= ROW_COUNT(c))
            continue;
        extent_t row = sorted_extent(c, number);
        if (rank >= row.length)
            continue;
#if BY_THRESHOLD
        ulong index = ranking_get(c, rank);
#elif !ROWS_BY_OFFSETS
        ulong candidate = ranking_get(c, number * c->arg.row_candidates + rank);
        ulong index = candidate_index(c, number, candidate);
#else
        /* Offsets that decrease can leave anything there. */
        ulong index = min((ulong)ranking_get(c, row_place(c, row, rank)), row.length - 1);
#endif
        item_take(c, n, row, index);
    }
}

KERNEL(take)
{
    WITH_CALL(c, take_firsts(c));
}
