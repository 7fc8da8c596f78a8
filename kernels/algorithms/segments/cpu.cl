/* A stretch on one core, which takes its segments one by one. */

INLINE carry_t segment_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
#ifndef output_index_TYPE
    /* A map must not see the items behind the segment, which may belong to none. */
    if (end - begin <= (VECTORISED ? 127 : 32))
        return wide_from(few_fold(c, begin, end, HAS_MAP ? end : c->arg.row_span));
#endif
    return range_fold(c, shared, begin, end);
}

INLINE void segments_fold(const call_t *c, local shared_t *shared, stretch_t stretch, ulong stop)
{
    for (ulong segment = stretch.first; segment < stop; segment++) {
        ulong2 piece = segment_items(c, stretch, segment);
        segment_conclude(c, stretch, segment, segment_fold(c, shared, piece.x, piece.y));
    }
}
