/* The sort on cores. Together they split the items, by their highest bits, into buckets that fit a
 * core's cache. Each bucket is then one core's job. */
#include "collective/status.cl"

#include "algorithms/sort/cpu/range.cl"
#include "algorithms/sort/cpu/extent.cl"

#define MAX_BUCKETS (1 << SPLIT_BITS)

/* One for each share of the input, and one more whose counts are the buckets' starts. */
typedef struct {
    extent_t extent;
    ulong padding[5];
    uint counts[MAX_BUCKETS + 16];
} share_t;

STATIC_ASSERT(the_host_knows_a_share, sizeof(share_t) == SORT_SHARE_BYTES(SPLIT_BITS));

INLINE global share_t *share_of(const call_t *c, uint share)
{
    return (global share_t *)(WORK(c, counts)) + share;
}

INLINE ulong share_first(const call_t *c, uint share)
{
    return c->count * share / c->arg.groups;
}

#if !COUNTS_SUFFICE
INLINE void share_measure(const call_t *c)
{
    share_of(c, GROUP_ID)->extent =
        extent_extend(c, EMPTY_EXTENT, share_first(c, GROUP_ID), share_first(c, GROUP_ID + 1));
}

KERNEL(extent){WITH_CALL(c, share_measure(c))}

INLINE extent_t extent_of_all(const call_t *c)
{
    extent_t all = EMPTY_EXTENT;
    for (uint share = 0; share < c->arg.groups; share++) {
        extent_t part = share_of(c, share)->extent;
        all = (extent_t){min(all.least, part.least), max(all.greatest, part.greatest),
                         all.descents + part.descents};
    }
    return all;
}
#endif

/* A key's bucket is (order >> shift) - first. Keys in order, either way round, have one bucket. */
typedef struct {
    order_t first;
    uint shift, buckets;
} split_t;

#if COUNTS_SUFFICE
#define split_of(c) ((split_t){0, 0, 256})
#else
#define split_of(c) split_from(c, extent_of_all(c))

INLINE split_t split_from(const call_t *c, extent_t extent)
{
    if (!extent.descents || extent_finds_reversed(c, extent))
        return (split_t){0, 0, 1};
    uint bits = bit_length(c->count * (input_BYTES + PAYLOAD_BYTES) / RANGE_BYTES), shift = 0;
    bits = clamp(bits, (uint)LEAST_SPLIT_BITS, (uint)SPLIT_BITS);
    while (((extent.greatest >> shift) - (extent.least >> shift)) >> bits)
        shift++;
    order_t first = (order_t)(extent.least >> shift);
    return (split_t){first, shift, (uint)((extent.greatest >> shift) - first) + 1};
}
#endif

INLINE uint key_bucket(const call_t *c, const split_t *split, bits_t key)
{
    return (uint)((key_order(c, key) >> split->shift) - split->first);
}

INLINE void share_count(const call_t *c)
{
    /* Copies take turns, so that equal neighbours do not wait for each other's increments. */
    enum { COPIES = 4, BATCH = 16 };
    side_t input = side_of(c, SIDE_INPUT);
    split_t split = split_of(c);
    uint counts[COPIES][MAX_BUCKETS + 24] = {{0}};
    ulong i = share_first(c, GROUP_ID), end = share_first(c, GROUP_ID + 1);
    if (split.buckets == 1) {
        counts[0][0] = (uint)(end - i);
        i = end;
    }
    for (; i + BATCH <= end; i += BATCH) {
        lines_fetch(input.keys + (i + 512) * input.key_step, input.key_step, BATCH);
        FOR_UNROLLED (uint b = 0; b < BATCH; b++)
            counts[b % COPIES][key_bucket(c, &split, key_get(&input, i + b))]++;
    }
    for (; i < end; i++)
        counts[0][key_bucket(c, &split, key_get(&input, i))]++;
    for (uint bucket = 0; bucket < split.buckets; bucket++) {
        for (uint copy = 1; copy < COPIES; copy++)
            counts[0][bucket] += counts[copy][bucket];
        share_of(c, GROUP_ID)->counts[bucket] = counts[0][bucket];
    }
}

/* Where the share's part of each bucket begins. */
INLINE void share_starts(const call_t *c, local uint *starts, uint buckets, uint share)
{
    for (uint bucket = 0, start = 0; bucket < buckets; bucket++) {
        for (uint other = 0; other < c->arg.groups; other++) {
            if (other == share)
                starts[bucket] = start;
            start += share_of(c, other)->counts[bucket];
        }
    }
}

KERNEL(count){WITH_CALL(c, share_count(c))}

#if COUNTS_SUFFICE

INLINE void bytes_fill(const call_t *c, local uint *starts)
{
    if (c->arg.groups == 1)
        share_count(c);
    share_starts(c, starts, 256, 0);
    share_fill(c, starts);
}

KERNEL(fill)
{
    local uint starts[256];
    WITH_CALL(c, bytes_fill(c, starts))
}

#else

/* Items wait here until they fill whole cache lines of their bucket. */
typedef struct {
    bits_t keys[LINE_ITEMS] __attribute__((aligned(LINE_BYTES)));
#if PAYLOAD_BYTES
    payload_t payloads[LINE_ITEMS];
#endif
} line_t;

#define LINES_STREAM(to, from)                                                                     \
    FOR_UNROLLED (uint k = 0; k < sizeof(from) / (sizeof(uint8)); k++)                             \
    STREAM((global uint8 *)(to) + k, ((const global uint8 *)(from))[k])

/* Writes the waiting items that belong from `begin` up to `end`. */
INLINE void line_write(const side_t *to, const global line_t *line, ulong begin, ulong end)
{
    if (end - begin == LINE_ITEMS) {
        LINES_STREAM(to->keys + begin * input_BYTES, line->keys);
#if PAYLOAD_BYTES
        LINES_STREAM(to->payloads + begin * PAYLOAD_BYTES, line->payloads);
#endif
        return;
    }
#pragma nounroll
    for (ulong i = begin; i < end; i++) {
        key_put(to, i, line->keys[i % LINE_ITEMS]);
#if PAYLOAD_BYTES
        payload_put(to, i, line->payloads[i % LINE_ITEMS]);
#endif
    }
}

INLINE void share_split(const call_t *c, local uint *starts)
{
    side_t from = side_of(c, SIDE_INPUT), to = side_of(c, SIDE_SCRATCH);
    split_t split = split_of(c);
    share_starts(c, starts, split.buckets, GROUP_ID);
    uint cursors[MAX_BUCKETS];
    for (uint bucket = 0; bucket < split.buckets; bucket++)
        cursors[bucket] = starts[bucket];
    for (uint bucket = 0; GROUP_ID == 0 && bucket <= split.buckets; bucket++)
        share_of(c, (uint)c->arg.groups)->counts[bucket] =
            bucket < split.buckets ? starts[bucket] : (uint)c->count;
    if (split.buckets == 1)
        return;

    /* Some drivers run kernels on the stack of the calling thread, which may be small. */
    global line_t *lines = (global line_t *)(WORK(c, lines)) + GROUP_ID * split.buckets;
    ulong end = share_first(c, GROUP_ID + 1);
#pragma unroll 4
    for (ulong i = share_first(c, GROUP_ID); i < end; i++) {
        bits_t key = key_get(&from, i);
        uint bucket = key_bucket(c, &split, key), target = cursors[bucket]++;
        global line_t *line = &lines[bucket];
        line->keys[target % LINE_ITEMS] = key;
#if PAYLOAD_BYTES
        line->payloads[target % LINE_ITEMS] = payload_get(&from, i);
#endif
        if (__builtin_expect(target % LINE_ITEMS == LINE_ITEMS - 1, 0))
            line_write(&to, line, max(target + 1 - LINE_ITEMS, starts[bucket]), target + 1);
    }
    for (uint bucket = 0; bucket < split.buckets; bucket++)
        line_write(&to, &lines[bucket],
                   max(cursors[bucket] / LINE_ITEMS * LINE_ITEMS, starts[bucket]), cursors[bucket]);
    stream_fence();
}

KERNEL(split)
{
    local uint starts[MAX_BUCKETS];
    WITH_CALL(c, share_split(c, starts))
}

/* Gives the next bucket for this core to sort, or an empty range. Tickets go round twice, so that
 * no long job is begun last. */
INLINE ulong2 bucket_draw(const call_t *c, uint buckets)
{
    const global uint *starts = share_of(c, (uint)c->arg.groups)->counts;
    for (uint ticket; (ticket = ticket_draw(c, 2 * buckets)) < 2 * buckets;) {
        ulong begin = starts[ticket % buckets], end = starts[ticket % buckets + 1];
        if (begin < end && ((end - begin) * 8 * c->arg.groups > c->count) == (ticket < buckets))
            return (ulong2)(begin, end);
    }
    return 0;
}

/* The last launch, or the only one. It is one kernel so that range_sort is compiled once. */
INLINE void buckets_sort(const call_t *c)
{
    bool only = c->arg.pass;
    extent_t extent = only ? extent_extend(c, WIDEST_EXTENT, 0, c->count) : extent_of_all(c);
    ulong2 range = (ulong2)(share_first(c, GROUP_ID), share_first(c, GROUP_ID + 1));
    if (extent_finds_reversed(c, extent)) {
        items_reverse(c, range.x, range.y);
    } else {
        bool was_split = !only && extent.descents;
        split_t split = split_from(c, extent);
        order_t open = was_split ? ((order_t)1 << split.shift) - 1 : extent.descents ? KEY_ONES : 0;
        do {
            if (was_split)
                range = bucket_draw(c, split.buckets);
            range_sort(c, was_split ? SIDE_SCRATCH : SIDE_INPUT, range.x, range.y, open);
        } while (was_split && range.x < range.y);
    }
    if (only)
        values_follow(c, true);
}

KERNEL(sort)
{
    WITH_CALL(c, buckets_sort(c))
}

#endif
