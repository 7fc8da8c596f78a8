/* A stretch on one core, which takes its segments one by one. */

#ifdef output_index_TYPE

#define FEW_ITEMS 12

INLINE carry_t short_fold(const call_t *c, ulong begin, ulong end)
{
    sum_t sum = sum_identity(c);
    for (ulong i = begin; i < end; i++)
        sum = sum_combine(c, sum, sum_of(value_load(c, i), i));
    return sum;
}

#else

#define FEW_ITEMS (VECTORISED ? 127 : 32)

INLINE carry_t short_fold(const call_t *c, ulong begin, ulong end)
{
    /* A map must not see the items behind the segment, which may belong to none. */
    return wide_from(few_fold(c, begin, end, HAS_MAP ? end : c->arg.row_span));
}

#endif

INLINE void segments_fold(const call_t *c, local shared_t *shared, stretch_t stretch, ulong stop)
{
    for (ulong segment = stretch.first; segment < stop; segment++) {
        ulong2 piece = segment_items(c, stretch, segment);
        segment_conclude(c, stretch, segment,
                         piece.y - piece.x <= FEW_ITEMS ? short_fold(c, piece.x, piece.y)
                                                        : range_fold(c, shared, piece.x, piece.y));
    }
}
