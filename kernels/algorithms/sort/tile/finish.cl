/* Sorting whole pieces in local memory, a batch at a time.
 *
 * Each piece has a bucket for each of its items, and the keys' next bits spread the items over
 * them, in any order. An item's rank in its bucket is then the number of others that go before it.
 * A piece that fits no batch, and a batch with a crowded bucket, are left to leftovers.cl.
 *
 * This mostly works in place, so a batch's ends may show items that another group is moving. Those
 * only move within their piece, and which piece they are in is all that counts here. */
#include "algorithms/sort/tile/leftovers.cl"
#include "algorithms/sort/tile/pieces.cl"

#define MOST_IN_BUCKET 128
/* So many of a bucket's items are compared without a branch. */
#define COMPARED_AT_ONCE 4

typedef struct {
    union {
        uint buckets[BATCH];
        order_t words[BATCH];
        bits_t keys[BATCH];
        payload_t payloads[PAYLOAD_BYTES ? BATCH : 1];
    } __attribute__((aligned(16))) stage;
    pieces_t pieces;
    group_t group;
    uint is_crowded;
} finish_t;

/* A batch has BATCH items from `origin` on. The places from `first` up to `last` are the whole
 * pieces that it sorts. */
typedef struct {
    side_t from, to;
    uint low_bits, id, origin, first, last, unused;
} held_batch_t;

#define FOR_BATCH_ROWS(r) FOR_HELD (uint r = 0; r < BATCH_ROWS; r++)

/* Rows are skipped a run at a time, so that they still overlap each other's waits. */
#define FOR_ROW_RUNS(run, batch)                                                                   \
    FOR_HELD (uint run = 0; run < BATCH_ROWS; run += ROWS_TOGETHER)                                \
        if (run * GROUP < (batch)->last)
#define FOR_RUN(r, run)                                                                            \
    FOR_HELD (uint r = run; r < run + ROWS_TOGETHER; r++)                                          \
        if (r < BATCH_ROWS)
#define FOR_USED_ROWS(r, batch)                                                                    \
    FOR_ROW_RUNS (r##_run, batch)                                                                  \
        FOR_RUN (r, r##_run)

INLINE uint batch_place(const held_batch_t *batch, uint r)
{
    return batch->id + r * GROUP;
}

/* The place's word in pieces_t. Rows share the division where they can. */
INLINE uint batch_word(const held_batch_t *batch, uint r)
{
    return GROUP % 32 ? batch_place(batch, r) / 32 : batch->id / 32 + r * GROUP / 32;
}

INLINE ulong batch_item(const held_batch_t *batch, uint r)
{
    return (ulong)batch->origin + batch->id + r * GROUP;
}

INLINE void batch_load(local finish_t *shared, const held_batch_t *batch, bits_t *keys)
{
    FOR_BATCH_ROWS (r)
        keys[r] = key_get(&batch->from, batch_item(batch, r));
    FOR_HELD (uint k = 0; k < DIVIDE_UP(BATCH_ROWS, 4); k++) {
        if (4 * k + 4 <= BATCH_ROWS || 4 * (k * GROUP + batch->id) < BATCH)
            ((local uint4 *)shared->stage.buckets)[k * GROUP + batch->id] = (uint4)(0);
    }
    uint heads = 0;
    FOR_BATCH_ROWS (r) {
        bool is_first = !r && !batch_item(batch, r);
        bits_t before = key_get(&batch->from, is_first ? 0 : batch_item(batch, r) - 1);
        heads |= (uint)(is_first | !keys_share_piece(keys[r], before, batch->low_bits)) << r;
    }
    heads_mark(&shared->pieces, batch->id, heads);
}

/* Otherwise what one step works out for each row is held for the next, in scarce registers. */
INLINE void batch_obscure(const call_t *c, held_batch_t *batch)
{
    batch->id = obscured(batch->id, UNKNOWN_ZERO(c));
    batch->low_bits = obscured(batch->low_bits, UNKNOWN_ZERO(c));
}

/* Notes each item's bucket, and in the top byte its seat there. */
INLINE void buckets_count(const call_t *c, local finish_t *shared, const held_batch_t *batch,
                          const bits_t *keys, uint *notes)
{
    FOR_ROW_RUNS (run, batch) {
        uint2 words[ROWS_TOGETHER];
        FOR_RUN (r, run)
            words[r - run] = shared->pieces.words[batch_word(batch, r)].both;
        FOR_RUN (r, run)
            notes[r] = piece_around(words[r - run], batch_place(batch, r));
    }
    FOR_USED_ROWS (r, batch) {
        uint first = notes[r] & 0xffff, end = notes[r] >> 16;
        order_t rest = key_order(c, keys[r]) << (KEY_BITS - batch->low_bits);
        uint bucket = first + mul_hi((uint)(rest >> (KEY_BITS - 32)), end - first);
        notes[r] = bucket + (atomic_inc(shared->stage.buckets + bucket) << 24);
    }
}

/* Puts each bucket's first place in its low 16 bits, under its count. */
INLINE void buckets_scan(const call_t *c, local finish_t *shared, const held_batch_t *batch)
{
    local uint *mine = shared->stage.buckets + batch->id * BATCH_ROWS;
    uint counts[BATCH_ROWS], sum = 0, all = 0, total;
    FOR_HELD (uint k = 0; k < BATCH_ROWS; k++) {
        sum += counts[k] = mine[k];
        all |= counts[k];
    }
    if (all >= MOST_IN_BUCKET)
        atomic_xchg(&shared->is_crowded, 1);
    uint start = group_scan(c, &shared->group, sum, &total);
    FOR_HELD (uint k = 0; k < BATCH_ROWS; k++) {
        mine[k] = start + (counts[k] << 16);
        start += counts[k];
    }
}

/* The key's low bits above its place, so that no two tie. The top bit is clear. */
INLINE order_t word_of(const call_t *c, const held_batch_t *batch, bits_t key, uint r)
{
    return (key_order(c, key) & ~(KEY_ONES << batch->low_bits)) * (1u << BATCH_BITS) +
           batch_place(batch, r);
}

INLINE uint goes_before(order_t other, order_t word)
{
    return (uint)((other - word) >> (KEY_BITS - 1));
}

/* An item's place is its bucket's, and one more for each other there that goes before it. */
INLINE void run_rank(const call_t *c, const local order_t *seats, const held_batch_t *batch,
                     uint run, const bits_t *keys, uint *notes)
{
    order_t words[ROWS_TOGETHER];
    uint before[ROWS_TOGETHER];
    FOR_RUN (r, run) {
        order_t word = words[r - run] = word_of(c, batch, keys[r], r);
        uint count = notes[r] >> 16 & 0xff;
        before[r - run] = 0;
        FOR_UNROLLED (uint k = 0; k < COMPARED_AT_ONCE; k++)
            before[r - run] +=
                goes_before(max(k, 1u) < count ? (seats + (notes[r] & 0xffff))[k] : word, word);
    }
    FOR_RUN (r, run) {
        uint first = notes[r] & 0xffff, count = notes[r] >> 16 & 0xff;
#pragma nounroll
        for (uint k = COMPARED_AT_ONCE; k < count; k += 4) {
            FOR_UNROLLED (uint n = 0; n < 4; n++)
                before[r - run] += goes_before(
                    !n || k + n < count ? seats[first + k + n] : words[r - run], words[r - run]);
        }
        notes[r] = first + before[r - run];
    }
}

/* Turns the notes into sorted places. */
INLINE void buckets_rank(const call_t *c, local finish_t *shared, held_batch_t *batch,
                         const bits_t *keys, uint *notes)
{
    FOR_USED_ROWS (r, batch)
        notes[r] = shared->stage.buckets[notes[r] & 0xffff] | (notes[r] & 0xff000000);
    group_barrier();
    batch_obscure(c, batch);
    FOR_USED_ROWS (r, batch)
        shared->stage.words[(notes[r] & 0xffff) + (notes[r] >> 24)] = word_of(c, batch, keys[r], r);
    group_barrier();
    batch_obscure(c, batch);
    FOR_ROW_RUNS (run, batch)
        run_rank(c, shared->stage.words, batch, run, keys, notes);
    batch_obscure(c, batch);
}

/* Moves the sorted places of `staged` home. A run's loads all come before its stores. */
#define BATCH_STORE(type, staged, put, batch)                                                      \
    FOR_ROW_RUNS (run, batch) {                                                                    \
        type items[ROWS_TOGETHER];                                                                 \
        FOR_RUN (r, run)                                                                           \
            items[r - run] = ((staged) + (batch)->id)[r * GROUP];                                  \
        FOR_RUN (r, run) {                                                                         \
            if (batch_place(batch, r) - (batch)->first < (batch)->last - (batch)->first)           \
                put(&(batch)->to, batch_item(batch, r), items[r - run]);                           \
        }                                                                                          \
    }

INLINE void batch_write(local finish_t *shared, const held_batch_t *batch, const bits_t *keys,
                        const uint *places)
{
    payload_t payloads[BATCH_ROWS];
    FOR_USED_ROWS (r, batch)
        payloads[r] = payload_get(&batch->from, batch_item(batch, r));
    group_barrier();
#if KEYS_IN_OUTPUT
    FOR_USED_ROWS (r, batch)
        shared->stage.keys[places[r]] = keys[r];
    group_barrier_global();
    BATCH_STORE(bits_t, shared->stage.keys, key_put, batch)
#else
    (void)keys;
#endif
    if (!PAYLOAD_BYTES)
        return;
    group_barrier();
    FOR_USED_ROWS (r, batch)
        shared->stage.payloads[places[r]] = payloads[r];
    group_barrier_global();
    BATCH_STORE(payload_t, shared->stage.payloads, payload_put, batch)
}

/* Sorts some of the pieces whose heads lie from `begin` up to `end`, and gives where to go on. */
INLINE uint batch_sort(const call_t *c, local finish_t *shared, held_batch_t batch, uint begin,
                       uint end)
{
    /* Batches begin at a cache line, but the last ends with the input. */
    uint last_origin = (uint)c->count - BATCH;
    batch.origin = min(begin / 32 * 32, last_origin);
    batch.id = obscured((uint)LOCAL_ID, UNKNOWN_ZERO(c) & begin);
    payloads_prefetch(&batch.from, batch.origin, BATCH);
    bits_t keys[BATCH_ROWS];
    batch_load(shared, &batch, keys);
    group_barrier();
    pieces_link(&shared->pieces);
    batch.first = head_from(&shared->pieces, begin - batch.origin);
    batch.last = head_from(&shared->pieces, end - batch.origin);
    if (batch.last == BATCH && batch.origin != last_origin)
        batch.last = max(head_within(&shared->pieces, HEAD_WORDS), batch.first);
    uint first = batch.origin + batch.first, next = batch.origin + batch.last;
    bool is_left = next == begin;
    if (is_left)
        next = piece_end(c, &batch.from, begin, batch.low_bits);
    if (batch.first == batch.last)
        batch.last = 0;
    if (LOCAL_ID == 0)
        shared->is_crowded = 0;
    group_barrier();

    uint notes[BATCH_ROWS];
    buckets_count(c, shared, &batch, keys, notes);
    group_barrier();
    if (next < end)
        keys_prefetch(&batch.from, min(next, last_origin), BATCH);
    pieces_clear(&shared->pieces);
    buckets_scan(c, shared, &batch);
    group_barrier();
    if (shared->is_crowded) {
        is_left = true;
        batch.last = 0;
    }
    buckets_rank(c, shared, &batch, keys, notes);
    batch_write(shared, &batch, keys, notes);
    if (is_left && LOCAL_ID == 0)
        leftovers(c)[atomic_inc(&digit_histogram(c)->leftovers)] = (uint2)(first, next);
    group_barrier();
    return next;
}

/* Each group takes the pieces whose heads lie in its share of the items. */
INLINE void pieces_finish(const call_t *c, local finish_t *shared)
{
    route_t route = digit_histogram(c)->route;
    held_batch_t batch = {.from = side_of(c, split_side(c, route)),
                          .to = side_of(c, SIDE_HOME),
                          .low_bits = route.low_bits};
    ulong share = route.low_bits ? DIVIDE_UP(c->count, get_num_groups(0)) : 0;
    uint begin = (uint)min(GROUP_ID * share, c->count), end = (uint)min(begin + share, c->count);
    pieces_clear(&shared->pieces);
    group_barrier();
    while (begin < end)
        begin = batch_sort(c, shared, batch, begin, end);
}

KERNEL(finish)
{
    local finish_t shared;
    WITH_CALL(c, pieces_finish(c, &shared))
}
