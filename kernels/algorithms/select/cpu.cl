/* Selection on one core. */
#include "engine/cpu/core.cl"
#include "engine/cpu/picks.cl"

INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end)
{
    carry_t count = 0;
    for (ulong i = begin; i < end; i += 64) {
        items_fetch(c, i + ITEMS_AHEAD(4), 64);
        count += pick_count(word_pick(c, i, end));
    }
    return count;
}

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    (void)shared;
    return tile_total(c, begin, end);
}

#if EMITS
#include "engine/cpu/compress.cl"
#endif

#if EMITS && STAGES_ITEMS

/* Items that are one access wide are read once, and wait in a write buffer. */
#include "engine/cpu/write_buffer.cl"

typedef struct {
    /* The picks in the parts that wait, and in those to be sent. */
    uint waiting, sending;
    write_buffer_t picked;
#if PARTITIONS
    write_buffer_t rejected;
#endif
} notes_t;

INLINE void notes_init(const call_t *c, notes_t *notes)
{
    notes->waiting = 0;
    write_buffer_init(c, &notes->picked, 0);
#if PARTITIONS
    write_buffer_init(c, &notes->rejected, 1);
#endif
}

INLINE void notes_finish(const call_t *c, notes_t *notes)
{
    write_buffer_empty(c, &notes->picked);
#if PARTITIONS
    write_buffer_empty(c, &notes->rejected);
#endif
}

/* Adds the picked ones of up to 64 items at `to`. `is_whole` is meant to be a constant. */
INLINE void part_add(global unit_t *to, const global unit_t *from, ulong picks, bool is_whole)
{
    if (IS_COMPRESSIBLE(input) ? is_whole : false)
        WORD_COMPRESS(to, from, picks, false);
    else
        WORD_COMPRESS_SINGLY(to, from, picks);
}

/* Reads up to 64 items from i on, behind the tile's `picked` ones. Gives how many it picks. */
INLINE uint word_read(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong i,
                      size_t picked, bool is_whole)
{
    const global unit_t *from = (const global unit_t *)input_address(c, READ_AGAIN(c, i));
    ulong picks = is_whole ? whole_word_pick(c, i) : edge_word_pick(c, i, end);
    part_add((global unit_t *)notes->picked.filling + picked, from, picks, is_whole);
#if PARTITIONS
    part_add((global unit_t *)notes->rejected.filling + (i - begin - picked), from,
             is_whole ? ~picks : ~picks & low_bits(end - i), is_whole);
#else
    (void)begin;
#endif
    return pick_count(picks);
}

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, route_t *route, ulong begin, ulong end)
{
    size_t picked = 0;
    for (ulong i = begin; i < end;) {
        if (!word_is_whole(i, end)) {
            picked += word_read(c, notes, begin, end, i, picked, false);
            i += 64;
            continue;
        }
        ulong ahead = route_distance(c, route, i, end, ONCE_AHEAD(UNIT_BYTES));
#pragma clang loop unroll(disable)
        for (ulong stop = min(i + PACE_ITEMS, end - 63); i < stop; i += 64) {
            word_fetch_once(c, i + ahead);
            picked += word_read(c, notes, begin, end, i, picked, true);
        }
        write_buffer_keep_pace(c, &notes->picked, i - begin);
#if PARTITIONS
        write_buffer_keep_pace(c, &notes->rejected, i - begin);
#endif
    }
    notes->sending = notes->waiting;
    notes->waiting = (uint)picked;
    write_buffer_turn(c, &notes->picked);
#if PARTITIONS
    write_buffer_turn(c, &notes->rejected);
#endif
    return notes->waiting;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)begin, (void)end, (void)ahead, (void)all;
    uint picked = notes->sending;
    write_buffer_post(&notes->picked, picked_sink(c, before).start, 0,
                      room_for(c, before, picked) * UNIT_BYTES);
#if PARTITIONS
    write_buffer_post(&notes->rejected, rejected_sink(c, begin - before, all).start, 0,
                      (end - begin - picked) * UNIT_BYTES);
#endif
    return before + picked;
}

#elif EMITS

/* For other outputs the first reading notes a bit for each item, and the second writes. */
typedef picks_t notes_t;

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, route_t *route, ulong begin, ulong end)
{
    (void)route;
    tile_pick(c, notes, begin, end);
    return notes->count;
}

/* Writes the picked ones of up to 64 items from `first` on, from `place` up to at most `limit`. */
INLINE void word_write(const call_t *c, ulong first, ulong picks, ulong place, ulong limit)
{
#if !MOVES_ITEMS && !COLUMN_COUNT && output_indices_PACKED
    /* What this writes too many is overwritten by the tile's later picks. */
    if (compress_pays(picks, output_indices_BYTES) && place + pick_count(picks) + 16 <= limit) {
        NUMBERS_COMPRESS(output_indices,
                         (global output_indices_component *)output_indices_address(c, place), first,
                         picks);
        return;
    }
#endif
    FOR_BITS (j, picks) {
        if (place >= limit)
            break;
#if MOVES_ITEMS
        COPY_ITEM(c, output, place, input, first + j);
#endif
#ifdef output_indices_TYPE
        output_indices_set(c, place, (output_indices_component)(first + j));
#endif
        columns_copy(c, place++, first + j);
    }
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)all;
    ulong place = before, limit = before + room_for(c, before, notes->count);
#if PARTITIONS && MOVES_ITEMS
    sink_t rejected = rejected_sink(c, begin - before, all);
#endif
    for (ulong i = begin; i < end; i += 64) {
        ulong picks = notes->words[(i - begin) / 64];
        items_fetch(c, (begin + i) / 2 + ahead, 32);
        word_write(c, i, picks, place, limit);
        place += pick_count(picks);
#if PARTITIONS
        ulong behind = all + i - (place - pick_count(picks));
        FOR_BITS (j, ~picks & low_bits(end - i)) {
#if MOVES_ITEMS
            bytes_copy(rejected.start, input_address(c, i + j), input_BYTES, UNIT_BYTES);
            rejected.start += rejected.step;
#endif
            columns_copy(c, behind++, i + j);
        }
#endif
    }
    return before + notes->count;
}

#endif

#if EMITS
#include "engine/cpu/scan.cl"
#endif
