/* A scan on one core. */
#include "engine/cpu/range.cl"
#include "engine/cpu/results.cl"

#define FOLD_IS_OPTIONAL 1
typedef uchar notes_t;
#define tile_total items_fold

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, route_t *route, ulong begin, ulong end)
{
    (void)notes, (void)route;
    return items_fold(c, begin, end);
}

/* Takes item i into `running`, and gives its result. */
INLINE output_item item_scan(const call_t *c, ulong i, wide_t *running, bool exclusive)
{
    wide_t before = *running;
    input_item item = input_load(c, i);
    *running = wide_combine(c, before, wide_from(value_of(c, item, i)));
    item_visit(c, item, i, wide_to_value(before), wide_to_value(*running));
    return value_to_output(wide_to_value(wide_choose(exclusive, before, *running)));
}

INLINE wide_t few_scan(const call_t *c, ulong begin, ulong end, wide_t running)
{
#pragma clang loop vectorize(disable) unroll(disable)
    for (ulong i = begin; i < end; i++) {
        output_item result = item_scan(c, i, &running, c->arg.exclusive);
        if (STORES)
            output_store(c, i, result);
    }
    return running;
}

/* Whole groups of LANES items. Without vectors, `exclusive` and `streaming` are meant to be
 * constants. */
INLINE wide_t lanes_scan(const call_t *c, ulong begin, ulong end, ulong ahead, wide_t running,
                         bool exclusive, bool streaming)
{
#if VECTORISED
    vector_t before = vector_of(running);
#endif
    for (ulong i = begin; i < end; i += LANES) {
        items_fetch(c, i + ahead, LANES);
#if VECTORISED
        vector_t scanned = vector_scan(vector_load(c, i));
        vector_t within = exclusive ? vector_shift_in(VECTOR_IDENTITY, scanned) : scanned;
        vector_store(c, i, vector_combine(before, within), streaming);
        if (sizeof(vector_t) == LANES) {
            /* For bytes it is quicker never to leave the vector registers. */
            before = vector_combine(before, scanned.sffffffffffffffff);
            running = wide_from(vector_last(before));
        } else {
            running = wide_combine(c, running, wide_from(vector_last(scanned)));
            before = vector_of(running);
        }
#else
        results_t results;
#if RESULT_WIDTH == 1
#pragma unroll
#else
#pragma clang loop unroll(disable)
#endif
        for (uint j = 0; j < LANES; j++)
            results.items[j] = item_scan(c, i + j, &running, exclusive);
        results_store(c, i, &results, streaming);
#endif
    }
    return running;
}

/* The same with no vectors, which repay their gathering only when streamed. */
INLINE wide_t scalars_scan(const call_t *c, ulong begin, ulong end, ulong ahead, wide_t running,
                           bool exclusive)
{
    enum { AT_ONCE = RESULT_WIDTH == 1 ? LANES : 1 };
    for (ulong i = begin; i < end; i += AT_ONCE) {
        items_fetch(c, i + ahead, AT_ONCE);
        FOR_UNROLLED (uint j = 0; j < AT_ONCE; j++)
            output_store(c, i + j, item_scan(c, i + j, &running, exclusive));
    }
    return running;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)notes, (void)all;
#ifdef HAS_STATEMENT
    (void)ahead;
    return few_scan(c, begin, end, after_initial(c, before));
#else
    ulong first = min(begin + (0 - (begin + c->arg.shift)) % LANES, end);
    ulong last = end - (end - first) % LANES;
    bool streaming = results_stream(c, first);
    wide_t running = few_scan(c, begin, first, after_initial(c, before));
    if (VECTORISED)
        running = lanes_scan(c, first, last, ahead, running, c->arg.exclusive, streaming);
    else if (c->arg.exclusive && streaming)
        running = lanes_scan(c, first, last, ahead, running, true, true);
    else if (streaming)
        running = lanes_scan(c, first, last, ahead, running, false, true);
    else if (c->arg.exclusive)
        running = scalars_scan(c, first, last, ahead, running, true);
    else
        running = scalars_scan(c, first, last, ahead, running, false);
    return few_scan(c, last, end, running);
#endif
}

#include "engine/cpu/scan.cl"
