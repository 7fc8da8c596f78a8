/* A share of an axis on one core. It goes across rows whose first items are neighbours, with a
 * running result for each, which compilers turn into vector code. */
#include "engine/cpu/prefetch.cl"
#include "engine/cpu/vector.cl"
#ifndef output_index_TYPE
#include "engine/cpu/results.cl"
#endif

#if FEW_ABREAST
#define ROWS_ABREAST(c) ((ulong)FEW_ABREAST)
#else
#define ROWS_ABREAST(c) ((c)->arg.row_inner)
#endif

#if VECTORISED
#define FOR_LANES_AT_ONCE(n)                                                                       \
    _Pragma("clang loop vectorize_width(16) unroll(disable)") for (size_t n = 0; n < LANES; n++)
#else
#define FOR_LANES_AT_ONCE(n) _Pragma("nounroll") for (size_t n = 0; n < LANES; n++)
#endif

/* A core reads memory faster from several places at once. But writing to several that are a large
 * power of two apart is three times slower on Zen 3. */
#define STREAMS (VECTORISED && !SCANS ? 4u : 1u)
#define AHEAD ITEMS_AHEAD(RESULT_BYTES *RESULT_WIDTH)

/* Takes a row's item k into `running`, and gives what a scan makes of it. */
INLINE carry_t item_take(const call_t *c, carry_t *running, ulong place, ulong k)
{
    carry_t before = *running;
    *running = carry_combine(c, before, carry_from(sum_of(value_load(c, place), k)));
#if SCANS
    return wide_choose(c->arg.exclusive, before, *running);
#else
    return before;
#endif
}

/* The running results of many rows. */
#ifdef output_index_TYPE

/* Values and indices lie apart, so that both can be vectors. */
typedef struct {
    vector_lane values[AT_ONCE] __attribute__((aligned(LINE_BYTES)));
    ulong indices[AT_ONCE] __attribute__((aligned(LINE_BYTES)));
} running_t;

INLINE carry_t running_get(const running_t *running, size_t j)
{
    value_t value = {{running->values[j]}};
    return sum_of(value, running->indices[j]);
}

INLINE void running_set(running_t *running, size_t j, carry_t carry)
{
    running->values[j] = carry.value.s[0];
    running->indices[j] = INDEX(carry);
}

/* Items come in order, and the first counts as the extreme until one beats the identity. */
INLINE carry_t running_take(const call_t *c, running_t *running, size_t j, ulong place, ulong k)
{
    vector_lane item = value_load(c, place).s[0], best = running->values[j];
    ulong index = running->indices[j];
    running->values[j] = BEATS(item, best) ? item : best;
    running->indices[j] = BEATS(item, best) ? k : index;
    return carry_identity(c);
}

#define FOLD_START(c, share)                                                                       \
    sum_of(value_identity(c), (share).begin < (share).end ? (share).begin : NO_INDEX)
#define CARRY_MOVED(carry, items) sum_of((carry).value, INDEX(carry) + (items))

#else

#define FOLD_START(c, share) carry_identity(c)
#define CARRY_MOVED(carry, items) (carry)

#if VECTORISED && !SCANS && !RESULT_IS_FLOAT && RESULT_BYTES < 4

/* A carry has at least 4 bytes, and a vector holds more of these. */
typedef struct {
    vector_lane values[AT_ONCE] __attribute__((aligned(LINE_BYTES)));
} running_t;

#define running_get(running, j) wide_from((value_t){{(lane_t)(running)->values[j]}})
#define running_set(running, j, carry)                                                             \
    ((running)->values[j] = (vector_lane)wide_to_value(carry).s[0])

INLINE carry_t running_take(const call_t *c, running_t *running, size_t j, ulong place, ulong k)
{
    (void)k;
    vector_lane item = (vector_lane)value_load(c, place).s[0], before = running->values[j];
    running->values[j] = (vector_lane)COMBINE(before, item);
    return carry_identity(c);
}

#else

typedef struct {
    carry_t carries[AT_ONCE] __attribute__((aligned(LINE_BYTES)));
} running_t;

#define running_get(running, j) (running)->carries[j]
#define running_set(running, j, carry) ((running)->carries[j] = (carry))
#define running_take(c, running, j, place, k) item_take(c, (running)->carries + (j), place, k)

#endif
#endif

#if SCANS
#define result_store(c, place, result)                                                             \
    output_store(c, place, value_to_output(wide_to_value(result)))
#else
#define result_store(c, place, result) (void)(result)
#endif

#ifndef output_index_TYPE
INLINE void lanes_store(const call_t *c, ulong i, const carry_t *lanes)
{
    results_t results;
    FOR_LANES_AT_ONCE (n)
        results.items[n] = value_to_output(wide_to_value(lanes[n]));
    if (results_stream(c, i))
        results_store(c, i, &results, true);
    else
        results_store(c, i, &results, false);
}
#else
#define lanes_store(c, i, lanes) (void)(lanes)
#endif

/* Takes items of `width` neighbouring rows, from `depth` places: item k, and those that follow
 * `apart` items from each other. Meanwhile it fetches those `ahead` further on. `scans` is meant to
 * be a constant. */
INLINE void neighbours_step(const call_t *c, running_t *running, ulong place, ulong k, size_t width,
                            size_t depth, ulong apart, ulong ahead, bool scans)
{
    ulong gap = apart * ROW_ITEM_STEP(c);
    size_t j = 0;
#if VECTORISED && !SCANS && RESULT_BYTES < 4 && !defined(output_index_TYPE)
    /* A vector of narrow items is too little work for a turn. */
    enum { LINE_ITEMS = LINE_BYTES / RESULT_BYTES };
    for (; depth == STREAMS && j + LINE_ITEMS <= width; j += LINE_ITEMS) {
        FOR_UNROLLED (size_t d = 0; d < STREAMS; d++) {
            items_fetch(c, place + j + d * gap + ahead, LINE_ITEMS);
#pragma clang loop vectorize_width(LINE_ITEMS) unroll(disable)
            for (size_t n = 0; n < LINE_ITEMS; n++)
                running_take(c, running, j + n, place + j + d * gap + n, 0);
        }
    }
#endif
    for (; j + LANES <= width; j += LANES) {
        /* Unrolled, since the processor's prefetcher follows each instruction's addresses. */
        FOR_UNROLLED (size_t d = 0, i = place + j; d < STREAMS; d++, i += gap) {
            if (d == depth)
                break;
            items_fetch(c, i + ahead, LANES);
            carry_t results[LANES];
            FOR_LANES_AT_ONCE (n)
                results[n] = running_take(c, running, j + n, i + n, k + d * apart);
            if (scans)
                lanes_store(c, i, results);
        }
    }
#pragma clang loop vectorize(disable) unroll(disable)
    for (; j < width; j++) {
#pragma clang loop vectorize(disable) unroll(disable)
        for (size_t d = 0, i = place + j; d < depth; d++, i += gap) {
            carry_t result = running_take(c, running, j, i, k + d * apart);
            if (scans)
                result_store(c, i, result);
        }
    }
}

INLINE void neighbours_conclude(const call_t *c, ulong row, ulong chunk, const running_t *totals,
                                size_t width)
{
    size_t j = 0;
#if !SCANS && !defined(output_index_TYPE)
    for (; c->arg.chunks == 1 && j + LANES <= width; j += LANES) {
        carry_t lanes[LANES];
        FOR_LANES_AT_ONCE (n)
            lanes[n] = running_get(totals, j + n);
        lanes_store(c, row + j, lanes);
    }
#endif
#pragma clang loop vectorize(disable) unroll(disable)
    for (; j < width; j++)
        chunk_conclude(c, row + j, chunk, running_get(totals, j));
}

/* Rows that leave no gaps are folded as if they were more, and shorter. Gives how many items of
 * each are taken at once. */
INLINE size_t items_together(const call_t *c, share_t share, size_t width, bool scans)
{
#if VECTORISED && !ROWS_CONSECUTIVE
    size_t most = MIN_OF(AT_ONCE, width > 64 ? 4096 : 1024), fitting = max(most / width, (size_t)1);
    if (!scans && width == ROW_ITEM_STEP(c) && (share.end - share.begin) * width >= 4 * most)
        return fitting < LANES ? fitting : fitting / LANES * LANES;
#endif
    return (void)c, (void)share, (void)width, (void)scans, 1;
}

INLINE void many_walk(const call_t *c, share_t share, ulong row, size_t width, size_t together,
                      bool scans)
{
    running_t running;
    for (size_t j = 0; j < together * width; j++)
        running_set(&running, j,
                    scans ? chunk_prefix(c, row + j, share.chunk) : FOLD_START(c, share));
    ulong start = row_place(c, row_extent(c, row), share.begin), step = ROW_ITEM_STEP(c);
    ulong length = share.end - share.begin;
    ulong turns_ahead = DIVIDE_UP(AHEAD, (uint)width * STREAMS) * STREAMS;
    for (ulong k = 0, depth; k < length; k += depth * together) {
        depth = k + STREAMS * together <= length ? STREAMS : 1;
        /* Past these rows' end come their neighbours. */
        ulong ahead = step == width              ? max((ulong)AHEAD, STREAMS * together * width)
                      : k + turns_ahead < length ? turns_ahead * step
                                                 : (turns_ahead - length) * step + width;
        neighbours_step(c, &running, start + k * step, share.begin + k,
                        (size_t)min(length - k, (ulong)together) * width, (size_t)depth, together,
                        ahead, scans);
    }
    /* Intel's CPU compiler wrongly vectorises a loop that reads what it stored `width` turns ago.
     */
    for (size_t j = 0; j < (together > 1 ? width : 0); j++) {
        carry_t total = carry_identity(c);
        for (size_t part = together; part-- > 0;)
            total =
                carry_combine(c, CARRY_MOVED(running_get(&running, part * width + j), part), total);
        running_set(&running, j, total);
    }
    if (!scans)
        neighbours_conclude(c, row, share.chunk, &running, width);
}

#if FEW_ABREAST
/* `width` is a constant, so the running results stay in registers. */
INLINE void few_walk(const call_t *c, share_t share, ulong row, uint width, bool scans)
{
    carry_t running[FEW_ABREAST];
    FOR_UNROLLED (uint j = 0; j < width; j++)
        running[j] = scans ? chunk_prefix(c, row + j, share.chunk) : carry_identity(c);
    ulong place = row_place(c, row_extent(c, row), share.begin);
    for (ulong k = share.begin; k < share.end; k++, place += ROW_ITEM_STEP(c)) {
        if (width > 1)
            items_fetch(c, place + AHEAD, 1);
        carry_t results[FEW_ABREAST];
        FOR_UNROLLED (uint j = 0; j < width; j++)
            results[j] = item_take(c, running + j, place + j, k);
        FOR_UNROLLED (uint j = 0; j < (scans ? width : 0); j++)
            result_store(c, place + j, results[j]);
    }
    FOR_UNROLLED (uint j = 0; j < (scans ? 0 : width); j++)
        chunk_conclude(c, row + j, share.chunk, running[j]);
}
#endif

#ifdef output_index_TYPE
/* A core cannot guess where a short row's extreme is, so it takes a row in each lane and has no
 * branches. Gives the first row that is left. */
INLINE ulong short_extremes_find(const call_t *c, ulong row, ulong end)
{
    enum { LONGEST = 64 };
    bool pays = c->arg.row_length - 1 < LONGEST && c->arg.chunks == 1 && ROWS_ABREAST(c) < LANES;
    for (; pays && row + LANES <= end; row += LANES) {
        ulong firsts[LANES];
        FOR_UNROLLED (uint n = 0; n < LANES; n++)
            firsts[n] = row_first(c, row + n);
        vector_t best = VECTOR_IDENTITY;
        flags_t places = 0;
#pragma nounroll
        for (uint k = 0; k < c->arg.row_length; k++) {
            vector_t items;
            FOR_UNROLLED (uint n = 0; n < LANES; n++)
                items[n] = (vector_lane)value_load(c, firsts[n] + k * ROW_ITEM_STEP(c)).s[0];
            places = BEATS(items, best) ? (flags_t)(lane_flag)k : places;
            best = BEATS(items, best) ? items : best;
        }
#pragma clang loop vectorize(disable) unroll_count(4)
        for (uint n = 0; n < LANES; n++) {
            value_t value = {{((const private vector_lane *)&best)[n]}};
            row_result_store(c, row + n,
                             sum_of(value, (ulong)((const private lane_flag *)&places)[n]), 0);
        }
    }
    return row;
}
#else
#define short_extremes_find(c, row, end) (row)
#endif

INLINE void share_walk(const call_t *c, share_t share, bool scans)
{
    ulong end = min(share.first_row + c->arg.block_rows, c->count);
    ulong row = short_extremes_find(c, share.first_row, end);
    ulong width = ROWS_ABREAST(c) - row % ROWS_ABREAST(c);
    size_t together = items_together(c, share, (size_t)ROWS_ABREAST(c), scans);
    for (; row < end; row += width, width = ROWS_ABREAST(c)) {
        width = min(width, end - row);
        bool is_whole = width == ROWS_ABREAST(c);
#if FEW_ABREAST
        if (!is_whole || together == 1) {
            if (is_whole)
                few_walk(c, share, row, FEW_ABREAST, scans);
            for (uint j = 0; !is_whole && j < width; j++)
                few_walk(c, share, row + j, 1, scans);
            continue;
        }
#endif
        many_walk(c, share, row, (size_t)width, is_whole ? together : 1, scans);
    }
    stream_fence();
}

#define share_fold(c, slots, share) ((void)(slots), share_walk(c, share, false))
#define share_scan(c, slots, share) ((void)(slots), share_walk(c, share, true))
