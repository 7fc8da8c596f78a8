/* For a small k, one core reads a whole row and keeps its first items so far in vectors. */

#if input_BYTES == 8
typedef ulong16 orders_t;
#else
typedef uint16 orders_t;
#endif

#define KEPT_VECTORS (TOP_K_MOST_KEPT / 16)
#define FOR_KEPT(v) FOR_UNROLLED (int v = 0; v < KEPT_VECTORS; v++)
/* A row is read in chunks, and a chunk is searched in stretches. */
#define CHUNK_ITEMS 1024
#define STRETCH_ITEMS 64

/* In order. Places that are still empty have LAST_ORDER. */
typedef struct {
    orders_t orders[KEPT_VECTORS], indices[KEPT_VECTORS];
} kept_t;

/* One of the numbers in an array of vectors. */
#define NUMBER_IN(vectors, n) ((const private order_t *)(vectors))[n]
#define MOVED_UP(vector, first) (orders_t)(first, (vector).s0123, (vector).s456789ab, (vector).scde)

/* The item goes behind those that are equal to it. */
INLINE void kept_insert(kept_t *kept, order_t order, order_t index)
{
    FOR_UNROLLED (int v = KEPT_VECTORS - 1; v >= 0; v--) {
        orders_t orders = MOVED_UP(kept->orders[v], v ? kept->orders[v - 1].sf : 0);
        orders_t indices = MOVED_UP(kept->indices[v], v ? kept->indices[v - 1].sf : 0);
        indices = orders > order ? indices : index;
        orders = orders > order ? orders : order;
        kept->indices[v] = kept->orders[v] > order ? indices : kept->indices[v];
        kept->orders[v] = kept->orders[v] > order ? orders : kept->orders[v];
    }
}

INLINE order_t orders_least(orders_t orders)
{
    orders.lo = MIN_OF(orders.lo, orders.hi);
    orders.s0123 = MIN_OF(orders.s0123, orders.s4567);
    orders.s01 = MIN_OF(orders.s01, orders.s23);
    return MIN_OF(orders.s0, orders.s1);
}

/* Lowers `bound` to just behind the k-th least of the lanes' least orders, since k items come
 * before that. Gives 0 if no item is below it. */
INLINE order_t chunk_bound(const orders_t *chunk, uint vectors, uint k, order_t bound)
{
    orders_t firsts[KEPT_VECTORS], ranks[KEPT_VECTORS], all = LAST_ORDER;
    FOR_KEPT (v) {
        firsts[v] = LAST_ORDER;
        ranks[v] = 0;
    }
#pragma nounroll
    for (const orders_t *some = chunk; some < chunk + vectors; some += KEPT_VECTORS)
        FOR_KEPT (v)
            firsts[v] = MIN_OF(firsts[v], some[v]);
    FOR_KEPT (v)
        all = MIN_OF(all, firsts[v]);
    if (orders_least(all) >= bound)
        return 0;
#pragma unroll 4
    for (uint n = 0; n < TOP_K_MOST_KEPT; n++)
        FOR_KEPT (v)
            ranks[v] += NUMBER_IN(firsts, n) <= firsts[v] ? (orders_t)1 : 0;
    all = LAST_ORDER;
    FOR_KEPT (v)
        all = ranks[v] >= k ? MIN_OF(all, firsts[v]) : all;
    order_t last = orders_least(all);
    return last < bound ? last + 1 : bound;
}

/* A bit for each of a stretch's orders that is below the bound. */
INLINE ulong stretch_search(const orders_t *stretch, order_t bound)
{
    typedef char flags_t __attribute__((ext_vector_type(16)));
    flags_t flags[STRETCH_ITEMS / 16] __attribute__((aligned(STRETCH_ITEMS)));
    FOR_UNROLLED (uint v = 0; v < STRETCH_ITEMS / 16; v++)
        flags[v] = __builtin_convertvector(stretch[v] < bound, flags_t);
    return flags_to_bits((const private uchar *)flags);
}

/* LAST_ORDER fills the last stretch up. */
INLINE void chunk_load(const call_t *c, orders_t *chunk, extent_t row, ulong first, uint items)
{
    FOR_UNROLLED (uint v = 1; v <= STRETCH_ITEMS / 16; v++)
        chunk[ROUND_UP(items, STRETCH_ITEMS) / 16 - v] = LAST_ORDER;
    for (ulong begin = 0; begin < items; begin += STRETCH_ITEMS) {
        if (ROWS_CONSECUTIVE)
            lines_fetch(input_address(c, row_place(c, row, first + begin + CHUNK_ITEMS)),
                        input_step(c), STRETCH_ITEMS);
#pragma clang loop vectorize_width(16) interleave(disable) vectorize_predicate(enable)
        for (ulong i = begin; i < MIN_OF(begin + STRETCH_ITEMS, items); i++)
            ((private order_t *)chunk)[i] = order_at(c, row, first + i);
    }
}

INLINE kept_t row_firsts(const call_t *c, extent_t row, uint k)
{
    kept_t kept;
    FOR_KEPT (v)
        kept.orders[v] = kept.indices[v] = LAST_ORDER;
    orders_t chunk[CHUNK_ITEMS / 16];
    order_t kth = LAST_ORDER;
    for (ulong first = 0; first < row.length; first += CHUNK_ITEMS) {
        uint items = (uint)MIN_OF(row.length - first, CHUNK_ITEMS);
        uint vectors = ROUND_UP(items, STRETCH_ITEMS) / 16;
        chunk_load(c, chunk, row, first, items);
        order_t bound = chunk_bound(chunk, vectors, k, kth);
        for (uint begin = 0; bound && begin < items; begin += STRETCH_ITEMS) {
            ulong found = stretch_search(chunk + begin / 16, bound);
            if (!found)
                continue;
            for (; found; found &= found - 1) {
                uint i = begin + (uint)__builtin_ctzl(found);
                kept_insert(&kept, NUMBER_IN(chunk, i), (order_t)(first + i));
            }
            kept_t copy = kept;
            kth = NUMBER_IN(copy.orders, k - 1);
            bound = MIN_OF(bound, kth);
        }
    }
    return kept;
}

INLINE void rows_take_firsts(const call_t *c)
{
    ulong k = c->arg.k, inner = c->arg.output_inner;
    FOR_SHARE (number, c->count) {
        extent_t row = row_extent(c, number);
        kept_t kept = row_firsts(c, row, (uint)k);
        ulong place = inner == 1 ? number * k : number / inner * k * inner + number % inner;
#pragma clang loop vectorize(disable) unroll(disable)
        for (ulong rank = 0, next_last = 0; rank < MIN_OF(k, row.length); rank++) {
            ulong index = NUMBER_IN(kept.indices, rank);
            /* Items that have the last order of all were never kept. */
            if (NUMBER_IN(kept.orders, rank) == LAST_ORDER) {
                while (next_last + 1 < row.length && order_at(c, row, next_last) != LAST_ORDER)
                    next_last++;
                index = next_last++;
            }
            item_take(c, place + rank * inner, row, index);
        }
    }
}

KERNEL(rows)
{
    WITH_CALL(c, rows_take_firsts(c));
}
