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

/* Gives `sum`, of the type `accumulator_t`, a vector every `step` items from each of the places i,
 * i + gap and so on. */
#define STREAMS_FOLD(sum, accumulator_t, identity, combine)                                        \
    {                                                                                              \
        ulong ahead = ITEMS_AHEAD(RESULT_BYTES) / (gap == LANES ? 1 : STREAMS);                    \
        accumulator_t sums[STREAMS];                                                               \
        FOR_UNROLLED (uint s = 0; s < STREAMS; s++)                                                \
            sums[s] = identity;                                                                    \
        _Pragma("clang loop unroll(disable)") for (; i < end; i += step)                           \
        {                                                                                          \
            FOR_UNROLLED (uint s = 0; s < STREAMS; s++) {                                          \
                if (FOLD_FETCHES)                                                                  \
                    items_fetch(c, i + s * gap + ahead, LANES);                                    \
                accumulator_t items =                                                              \
                    __builtin_convertvector(vector_load(c, i + s * gap), accumulator_t);           \
                sums[s] = combine(sums[s], items);                                                 \
            }                                                                                      \
        }                                                                                          \
        FOR_UNROLLED (uint s = 1; s < STREAMS; s++)                                                \
            sums[0] = combine(sums[0], sums[s]);                                                   \
        sum = __builtin_convertvector(sums[0], vector_t);                                          \
    }

STATIC_ASSERT(a_short_holds_a_lanes_bytes, CHUNK / LANES * STREAMS * 255 <= SHRT_MAX);

/* At most CHUNK items from each place, and at least one vector. */
INLINE wide_t chunks_fold(const call_t *c, ulong i, ulong end, ulong gap, ulong step)
{
    vector_t sum;
#if OP == OP_SUM && !RESULT_IS_FLOAT && RESULT_BYTES >= 4 && (HAS_MAP || input_BYTES == 1)
    /* If the compiler can tell that every value is a byte, as a truth is, short lanes will do. */
    vector_lane any = (vector_lane)value_load(c, i).s[0];
    if (SURELY(any == (uchar)any) || SURELY(any == (vector_lane)(char)any))
        STREAMS_FOLD(sum, short16, 0, COMBINE)
    else
#endif
        STREAMS_FOLD(sum, vector_t, VECTOR_IDENTITY, vector_combine)
    return wide_from(vector_fold(sum));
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
