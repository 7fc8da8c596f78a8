/* Folding a range of the input's values on one core. */
#include "engine/cpu/core.cl"
#include "engine/cpu/vector.cl"

/* Few enough additions in each lane that floats lose nothing that matters. */
#define CHUNK (32 * (VECTORISED ? LANES : 1))

/* A core reads memory a quarter faster from several places at once. */
#define STREAMS 4

/* A tile scan has fetched its tile already, and narrow items would ask for each line many times. */
#if (defined(EMITS) && EMITS) || !defined(input_TYPE)
#define FOLD_FETCHES 0
#else
#define FOLD_FETCHES (input_BYTES >= 4)
#endif

#if VECTORISED

/* Fewer than 128 items. Lanes past `end` may be read, up to `limit`. */
INLINE value_t few_fold(const call_t *c, ulong begin, ulong end, ulong limit)
{
    vector_t sum = VECTOR_IDENTITY;
    for (; begin < end && begin + LANES <= limit; begin += LANES) {
        items_fetch(c, begin + ITEMS_AHEAD(RESULT_BYTES), LANES);
        sum = vector_combine(sum, LANE_NUMBERS < (lane_flag)(end - begin) ? vector_load(c, begin)
                                                                          : VECTOR_IDENTITY);
    }
    value_t value = vector_fold(sum);
#pragma clang loop vectorize(disable) unroll(disable)
    for (; begin < end; begin++)
        value = value_combine(c, value, value_load(c, begin));
    return value;
}

/* A vector every `step` items, from each of the places i, i + gap and so on. */
INLINE wide_t chunks_fold(const call_t *c, ulong i, ulong end, ulong gap, ulong step)
{
    ulong ahead = ITEMS_AHEAD(RESULT_BYTES) / (gap == LANES ? 1 : STREAMS);
    vector_t sums[STREAMS];
    FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
        sums[s] = VECTOR_IDENTITY;
#pragma clang loop unroll(disable)
    for (; i < end; i += step) {
        FOR_UNROLLED (uint s = 0; s < STREAMS; s++) {
            if (FOLD_FETCHES)
                items_fetch(c, i + s * gap + ahead, LANES);
            sums[s] = vector_combine(sums[s], vector_load(c, i + s * gap));
        }
    }
    FOR_UNROLLED (uint s = 1; s < STREAMS; s++)
        sums[0] = vector_combine(sums[0], sums[s]);
    return wide_from(vector_fold(sums[0]));
}

INLINE wide_t values_fold(const call_t *c, ulong begin, ulong end)
{
    wide_t carry = wide_identity(c);
    ulong body = (end - begin) / (STREAMS * LANES) * (STREAMS * LANES);
    /* A stream's first items have not been fetched, so short streams are worse than one. */
    bool apart = body >= (FOLD_FETCHES ? 65536 : 4096);
    ulong gap = apart ? body / STREAMS : LANES, step = apart ? LANES : STREAMS * LANES;
    ulong stop = begin + (apart ? gap : body), chunk = CHUNK / LANES * step;
    for (ulong i = begin; i < stop; i += chunk)
        carry = wide_combine(c, carry, chunks_fold(c, i, min(i + chunk, stop), gap, step));
    return wide_combine(c, carry, wide_from(few_fold(c, begin + body, end, end)));
}

#else

INLINE value_t few_fold(const call_t *c, ulong begin, ulong end, ulong limit)
{
    (void)limit;
    value_t value = value_identity(c);
#pragma clang loop vectorize(disable) unroll(disable)
    for (ulong i = begin; i < end; i++)
        value = value_combine(c, value, value_load(c, i));
    return value;
}

/* Each stream is a stretch of the range, so the operands stay in order. */
INLINE wide_t values_fold(const call_t *c, ulong begin, ulong end)
{
    wide_t sums[STREAMS];
    FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
        sums[s] = wide_identity(c);
    ulong gap = (end - begin) / STREAMS;
    for (ulong i = begin; i < begin + gap; i++) {
        FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
            sums[s] = wide_combine(c, sums[s], wide_from(value_load(c, i + s * gap)));
    }
    FOR_UNROLLED (uint s = 1; s < STREAMS; s++)
        sums[0] = wide_combine(c, sums[0], sums[s]);
    return wide_combine(c, sums[0], wide_from(few_fold(c, begin + STREAMS * gap, end, end)));
}

#endif
