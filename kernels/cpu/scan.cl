/* A scan on one core. */
#include "cpu/values.cl"

#define FOLD_IS_OPTIONAL 1
typedef uchar notes_t;
#define tile_total items_fold
#define tile_fold(c, notes, begin, end) items_fold(c, begin, end)

INLINE wide_t items_scan(const call_t *c, ulong begin, ulong end, ulong ahead, wide_t running)
{
    for (ulong i = begin; i < end; i++) {
        if (!VECTORISED)
            items_fetch(c, i + ahead, 1);
        wide_t before = running;
        running = wide_combine(running, wide_from(value_load(c, i)));
        output_store(
            c, i, value_to_output(wide_to_value(wide_choose(c->word.exclusive, before, running))));
    }
    return running;
}

#if VECTORISED

INLINE void vector_store(const call_t *c, ulong i, vector_t results, bool streaming)
{
#if !output_PACKED
    (void)streaming;
    FOR_UNROLLED (uint j = 0; j < LANES; j++) {
        output_set(c, i + j, (output_component)((const private vector_lane *)&results)[j]);
    }
#elif output_TYPE == TYPE_F16
    (void)streaming;
    vstore_half16_rte(results, 0, (global half *)output_address(c, i));
#else
    typedef vector_t lined_vector __attribute__((aligned(MIN_OF(sizeof(vector_t), LINE_BYTES))));
    if (streaming)
        STREAM((global lined_vector *)output_address(c, i), results);
    else
        *(global loose_vector *)output_address(c, i) = results;
#endif
}

/* `exclusive` and `streaming` are meant to be constants. */
INLINE wide_t vectors_scan(const call_t *c, ulong begin, ulong end, ulong ahead, wide_t running,
                           bool exclusive, bool streaming)
{
    for (ulong i = begin; i < end; i += LANES) {
        items_fetch(c, i + ahead, LANES);
        vector_t scanned = vector_scan(vector_load(c, i));
        vector_t before = (vector_t)((vector_lane)wide_to_value(running).s[0]);
        vector_store(c, i, vector_combine(before, exclusive ? vector_shift_up(scanned) : scanned),
                     streaming);
        running = wide_combine(running, wide_from(vector_last(scanned)));
    }
    return running;
}

#endif

INLINE carry_t tile_write(const call_t *c, const notes_t *notes, ulong begin, ulong end,
                          ulong ahead, carry_t before, carry_t all)
{
    (void)notes;
    (void)all;
    wide_t running = after_initial(c, before);
#if VECTORISED
    ulong first = min(begin + (0 - (begin + c->word.shift)) % LANES, end);
    ulong last = end - (end - first) % LANES;
    bool streaming = c->word.streaming &&
                     (size_t)output_address(c, first) % MIN_OF(sizeof(vector_t), LINE_BYTES) == 0;
    running = items_scan(c, begin, first, ahead, running);
    if (c->word.exclusive)
        running = streaming ? vectors_scan(c, first, last, ahead, running, true, true)
                            : vectors_scan(c, first, last, ahead, running, true, false);
    else
        running = streaming ? vectors_scan(c, first, last, ahead, running, false, true)
                            : vectors_scan(c, first, last, ahead, running, false, false);
    begin = last;
#endif
    return items_scan(c, begin, end, ahead, running);
}

#include "cpu/engine.cl"
