/* Writing one result for each item, LANES at a time. */

typedef union {
    output_item items[LANES];
#if VECTORISED && output_TYPE != TYPE_F16
    vector_t vector;
#endif
} results_t;

#define RESULTS_BYTES (LANES * output_BYTES)
#define PIECE_BYTES MIN_OF(RESULTS_BYTES & -RESULTS_BYTES, LINE_BYTES)

/* Whether results from item i on may be written around the cache. */
INLINE bool results_stream(const call_t *c, ulong i)
{
    return c->arg.streaming && (size_t)output_address(c, i) % PIECE_BYTES == 0;
}

INLINE void results_store(const call_t *c, ulong i, const results_t *results, bool streaming)
{
#if output_PACKED && output_TYPE != TYPE_F16
    typedef uint piece_t __attribute__((vector_size(PIECE_BYTES)));
    typedef piece_t loose_piece __attribute__((aligned(1), may_alias));
    FOR_UNROLLED (uint k = 0; k < RESULTS_BYTES / PIECE_BYTES; k++) {
        piece_t piece = ((const private loose_piece *)results)[k];
        if (streaming)
            STREAM((global piece_t *)output_address(c, i) + k, piece);
        else
            ((global loose_piece *)output_address(c, i))[k] = piece;
    }
#else
    (void)streaming;
    for (uint j = 0; j < LANES; j++)
        output_store(c, i + j, results->items[j]);
#endif
}

#if VECTORISED
INLINE void vector_store(const call_t *c, ulong i, vector_t vector, bool streaming)
{
#if output_TYPE != TYPE_F16
    results_t results;
    results.vector = vector;
    results_store(c, i, &results, streaming);
#elif output_PACKED
    (void)streaming;
    half16_store(output_address(c, i), vector);
#else
    (void)streaming;
    for (uint j = 0; j < LANES; j++)
        output_set(c, i + j, ((const private float *)&vector)[j]);
#endif
}
#endif
