/* Selection on one core: the first reading notes a bit for each item, and the second moves items.
 */
#include "cpu/core.cl"
#include "cpu/picks.cl"

typedef picks_t notes_t;

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    tile_pick(c, notes, begin, end);
    return notes->count;
}

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    (void)shared;
    notes_t notes;
    carry_t count = 0;
    for (ulong i = begin; i < end; i += TILE)
        count += tile_fold(c, &notes, i, min(i + TILE, end));
    return count;
}

#if EMITS

/* The picks, or with `inverted` the other items, from item `i` of a tile on. */
INLINE ulong word_at(const notes_t *notes, ulong begin, ulong end, ulong i, bool inverted)
{
    ulong word = notes->words[(i - begin) / 64];
    return inverted ? ~word & low_bits(end - i) : word;
}

#if STAGES_ITEMS
#include "cpu/compress.cl"

#define LINE_ITEMS (LINE_BYTES / UNIT_BYTES)
#define STAGE_ITEMS (1024 / UNIT_BYTES)

typedef uint16 line_t;
typedef line_t loose_line __attribute__((aligned(1)));

/* Writes as many staged items as end on a line boundary, or all if `last`. Gives how many. */
INLINE uint stage_flush(global unit_t *to, const unit_t *stage, uint count, bool streaming,
                        bool last)
{
    uint done = 0;
    for (; done < count && (size_t)(to + done) % LINE_BYTES >= UNIT_BYTES; done++)
        to[done] = stage[done];
    if (streaming && (size_t)to % UNIT_BYTES == 0) {
        for (; done + LINE_ITEMS <= count; done += LINE_ITEMS) {
            line_t line = *(const private loose_line *)(stage + done);
            STREAM((global line_t *)(to + done), line);
        }
    } else {
        for (; done + LINE_ITEMS <= count; done += LINE_ITEMS)
            *(global loose_line *)(to + done) = *(const private loose_line *)(stage + done);
    }
    for (; last && done < count; done++)
        to[done] = stage[done];
    return done;
}

/* Items gather in a small buffer and leave it in whole lines. */
INLINE void tile_move(const call_t *c, const notes_t *notes, ulong begin, ulong end, ulong ahead,
                      bool inverted, sink_t sink, ulong room)
{
    unit_t stage[STAGE_ITEMS + 64 + COMPRESS_SLACK + LINE_ITEMS];
    global unit_t *to = (global unit_t *)sink.start;
    uint staged = 0;
    for (ulong i = begin; i < end; i += 64) {
        if (!inverted)
            items_fetch(c, i + ahead, 64);
        staged += word_compress(stage + staged, (const global unit_t *)input_address(c, i),
                                word_at(notes, begin, end, i, inverted), i + 64 <= end);
        if (staged >= room)
            break;
        if (staged >= STAGE_ITEMS) {
            uint done = stage_flush(to, stage, staged, c->word.streaming, false);
            *(private loose_line *)stage = *(const private loose_line *)(stage + done);
            to += done;
            room -= done;
            staged -= done;
        }
    }
    stage_flush(to, stage, (uint)min((ulong)staged, room), c->word.streaming, true);
}

#elif MOVES_ITEMS

INLINE void tile_move(const call_t *c, const notes_t *notes, ulong begin, ulong end, ulong ahead,
                      bool inverted, sink_t sink, ulong room)
{
    for (ulong i = begin; i < end; i += 64) {
        if (!inverted)
            items_fetch(c, i + ahead, 64);
        FOR_BITS (j, word_at(notes, begin, end, i, inverted)) {
            if (room-- == 0)
                return;
            bytes_copy(sink.start, input_address(c, i + j), input_BYTES, UNIT_BYTES);
            sink.start += sink.step;
        }
    }
}

#endif

#ifdef output_indices_TYPE
INLINE void tile_write_indices(const call_t *c, const notes_t *notes, ulong begin, ulong end,
                               ulong ahead, ulong place, ulong room)
{
    for (ulong i = begin; i < end; i += 64) {
        if (!MOVES_ITEMS)
            items_fetch(c, i + ahead, 64);
        FOR_BITS (j, word_at(notes, begin, end, i, false)) {
            if (room-- == 0)
                return;
            output_indices_set(c, place++, (output_indices_component)(i + j));
        }
    }
}
#endif

INLINE carry_t tile_write(const call_t *c, const notes_t *notes, ulong begin, ulong end,
                          ulong ahead, carry_t before, carry_t all)
{
    ulong room = room_for(c, before, end - begin);
#if MOVES_ITEMS
    tile_move(c, notes, begin, end, ahead, false, picked_sink(c, before), room);
#endif
#if PARTITIONS
    tile_move(c, notes, begin, end, ahead, true, rejected_sink(c, begin - before, all),
              end - begin);
#endif
#ifdef output_indices_TYPE
    tile_write_indices(c, notes, begin, end, ahead, before, room);
#endif
    (void)all;
    return before + notes->count;
}

#include "cpu/engine.cl"
#endif
