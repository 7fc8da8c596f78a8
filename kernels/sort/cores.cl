/* The sort on cores. Together they split the items, by their highest bits, into buckets that fit a
 * core's cache. Each bucket is then one core's job. */
#include "common/status.cl"

#include "sort/core_range.cl"
#include "sort/core_survey.cl"

#define MAX_BUCKETS (1 << SPLIT_BITS)

/* One for each share of the input, and one more whose counts are the buckets' starts. */
typedef struct {
    survey_t survey;
    ulong padding[5];
    uint counts[MAX_BUCKETS + 16];
} share_t;

INLINE global share_t *share_of(const call_t *c, uint share)
{
    return (global share_t *)(c->work + c->word.counts) + share;
}

INLINE ulong share_first(const call_t *c, uint share)
{
    return c->count * share / c->word.groups;
}

#if !COUNTS_SUFFICE
KERNEL(survey)
{
    BEGIN_CALL(c);
    share_of(c, GROUP_ID)->survey =
        survey_extend(c, EMPTY_SURVEY, share_first(c, GROUP_ID), share_first(c, GROUP_ID + 1));
}

INLINE survey_t survey_of_all(const call_t *c)
{
    survey_t all = EMPTY_SURVEY;
    for (uint share = 0; share < c->word.groups; share++) {
        survey_t part = share_of(c, share)->survey;
        all = (survey_t){min(all.least, part.least), max(all.greatest, part.greatest),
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
#define split_of(c) split_from(c, survey_of_all(c))

INLINE split_t split_from(const call_t *c, survey_t survey)
{
    if (!survey.descents || survey_finds_reversed(c, survey))
        return (split_t){0, 0, 1};
    uint bits = bit_length(c->count * (input_BYTES + LOAD_BYTES) / RANGE_BYTES), shift = 0;
    bits = min(max(bits, 8u), (uint)SPLIT_BITS);
    while (((survey.greatest >> shift) - (survey.least >> shift)) >> bits)
        shift++;
    order_t first = (order_t)(survey.least >> shift);
    return (split_t){first, shift, (uint)((survey.greatest >> shift) - first) + 1};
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
        for (uint other = 0; other < c->word.groups; other++) {
            if (other == share)
                starts[bucket] = start;
            start += share_of(c, other)->counts[bucket];
        }
    }
}

KERNEL(count)
{
    BEGIN_CALL(c);
    share_count(c);
}

#if COUNTS_SUFFICE

KERNEL(fill)
{
    local uint starts[256];
    BEGIN_CALL(c);
    if (c->word.groups == 1)
        share_count(c);
    share_starts(c, starts, 256, 0);
    share_fill(c, starts);
}

#else

/* Items wait here until they fill whole cache lines of their bucket. */
typedef struct {
    bits_t keys[LINE_ITEMS] __attribute__((aligned(LINE_BYTES)));
#if LOAD_BYTES
    load_t loads[LINE_ITEMS];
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
#if LOAD_BYTES
        LINES_STREAM(to->loads + begin * LOAD_BYTES, line->loads);
#endif
        return;
    }
#pragma nounroll
    for (ulong i = begin; i < end; i++) {
        key_put(to, i, line->keys[i % LINE_ITEMS]);
#if LOAD_BYTES
        load_put(to, i, line->loads[i % LINE_ITEMS]);
#endif
    }
}

KERNEL(split)
{
    local uint starts[MAX_BUCKETS];
    BEGIN_CALL(c);
    side_t from = side_of(c, SIDE_INPUT), to = side_of(c, SIDE_SCRATCH);
    split_t split = split_of(c);
    share_starts(c, starts, split.buckets, GROUP_ID);
    uint cursors[MAX_BUCKETS];
    for (uint bucket = 0; bucket < split.buckets; bucket++)
        cursors[bucket] = starts[bucket];
    for (uint bucket = 0; GROUP_ID == 0 && bucket <= split.buckets; bucket++)
        share_of(c, (uint)c->word.groups)->counts[bucket] =
            bucket < split.buckets ? starts[bucket] : (uint)c->count;
    if (split.buckets == 1)
        return;

    /* Some drivers run kernels on the stack of the calling thread, which may be small. */
    global line_t *lines = (global line_t *)(c->work + c->word.lines) + GROUP_ID * split.buckets;
    ulong end = share_first(c, GROUP_ID + 1);
#pragma unroll 4
    for (ulong i = share_first(c, GROUP_ID); i < end; i++) {
        bits_t key = key_get(&from, i);
        uint bucket = key_bucket(c, &split, key), target = cursors[bucket]++;
        global line_t *line = &lines[bucket];
        line->keys[target % LINE_ITEMS] = key;
#if LOAD_BYTES
        line->loads[target % LINE_ITEMS] = load_get(&from, i);
#endif
        if (__builtin_expect(target % LINE_ITEMS == LINE_ITEMS - 1, 0))
            line_write(&to, line, max(target + 1 - LINE_ITEMS, starts[bucket]), target + 1);
    }
    for (uint bucket = 0; bucket < split.buckets; bucket++)
        line_write(&to, &lines[bucket],
                   max(cursors[bucket] / LINE_ITEMS * LINE_ITEMS, starts[bucket]), cursors[bucket]);
    stream_fence();
}

/* Gives the next bucket for this core to sort, or an empty range. Tickets go round twice, so that
 * no long job is begun last. */
INLINE ulong2 bucket_draw(const call_t *c, uint buckets)
{
    const global uint *starts = share_of(c, (uint)c->word.groups)->counts;
    for (uint ticket; (ticket = ticket_draw(c, 2 * buckets)) < 2 * buckets;) {
        ulong begin = starts[ticket % buckets], end = starts[ticket % buckets + 1];
        if (begin < end && ((end - begin) * 8 * c->word.groups > c->count) == (ticket < buckets))
            return (ulong2)(begin, end);
    }
    return 0;
}

/* The last launch, or the only one. It is one kernel so that range_sort is compiled once. */
KERNEL(sort)
{
    BEGIN_CALL(c);
    bool only = c->word.pass;
    survey_t survey = only ? survey_extend(c, SURVEY_OF_ORDER, 0, c->count) : survey_of_all(c);
    ulong2 range = (ulong2)(share_first(c, GROUP_ID), share_first(c, GROUP_ID + 1));
    if (survey_finds_reversed(c, survey)) {
        items_reverse(c, range.x, range.y);
    } else {
        bool was_split = !only && survey.descents;
        split_t split = split_from(c, survey);
        order_t open = was_split ? ((order_t)1 << split.shift) - 1 : survey.descents ? KEY_ONES : 0;
        do {
            if (was_split)
                range = bucket_draw(c, split.buckets);
            range_sort(c, was_split ? SIDE_SCRATCH : SIDE_INPUT, range.x, range.y, open);
        } while (was_split && range.x < range.y);
    }
    if (only)
        values_follow(c);
}

#endif
