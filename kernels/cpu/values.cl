/* Folding a range of the input's values on one core. */
#include "cpu/core.cl"

#if OP != OP_CUSTOM && RESULT_WIDTH == 1
#define VECTORISED 1
#include "cpu/vector.cl"
#else
#define VECTORISED 0
#define LANES 1
#endif

/* Few enough additions in each lane that floats lose nothing that matters. */
#define CHUNK (32 * LANES)

/* Up to CHUNK items. */
INLINE value_t chunk_fold(const call_t *c, ulong begin, ulong end)
{
    value_t value = value_identity();
    ulong i = begin;
#if VECTORISED
    vector_t even = VECTOR_IDENTITY, odd = VECTOR_IDENTITY;
    for (; i + 2 * LANES <= end; i += 2 * LANES) {
        even = vector_combine(even, vector_load(c, i));
        odd = vector_combine(odd, vector_load(c, i + LANES));
    }
    value = vector_fold(vector_combine(even, odd));
#endif
#pragma clang loop vectorize(disable) unroll(disable)
    for (; i < end; i++)
        value = value_combine(value, value_load(c, i));
    return value;
}

#ifdef output_index_TYPE

/* Finds the first chunk that holds the extreme, and only then looks at single items. */
INLINE carry_t items_fold(const call_t *c, ulong begin, ulong end)
{
    sum_t best = sum_identity();
    for (ulong i = begin; i < end; i += CHUNK)
        best = sum_combine(best, sum_of(chunk_fold(c, i, min(i + CHUNK, end)), i));
    ulong first = INDEX(best);
    best = sum_identity();
    for (ulong i = first; i < end && i < first + CHUNK; i++)
        best = sum_combine(best, sum_of(value_load(c, i), i));
    return best;
}

#else

/* A core reads memory a quarter faster from several places at once. */
#define STREAMS 4

INLINE carry_t items_fold(const call_t *c, ulong begin, ulong end)
{
    wide_t carry = wide_identity();
#if VECTORISED
    ulong gap = (end - begin) / (STREAMS * CHUNK) * CHUNK;
    for (ulong i = begin; i < begin + gap; i += CHUNK) {
        vector_t sums[STREAMS];
        FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
            sums[s] = VECTOR_IDENTITY;
#pragma clang loop unroll(disable)
        for (ulong k = i; k < i + CHUNK; k += LANES) {
            FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
                sums[s] = vector_combine(sums[s], vector_load(c, k + s * gap));
        }
        FOR_UNROLLED (uint s = 1; s < STREAMS; s++)
            sums[0] = vector_combine(sums[0], sums[s]);
        carry = wide_combine(carry, wide_from(vector_fold(sums[0])));
    }
    begin += STREAMS * gap;
#endif
    for (ulong i = begin; i < end; i += CHUNK)
        carry = wide_combine(carry, wide_from(chunk_fold(c, i, min(i + CHUNK, end))));
    return carry;
}

#endif

#define range_fold(c, shared, begin, end) ((void)(shared), items_fold(c, begin, end))
