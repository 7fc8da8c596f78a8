/* Selection on one core. */
#include "engine/cpu/core.cl"
#include "engine/cpu/picks.cl"

INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end)
{
    picks_t picks;
    tile_pick(c, &picks, begin, end);
    return picks.count;
}

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    (void)shared;
    carry_t count = 0;
    for (ulong i = begin; i < end; i += TILE)
        count += tile_total(c, i, min(i + TILE, end));
    return count;
}

#if EMITS
#include "engine/cpu/compress.cl"
#endif

#if EMITS && STAGES_ITEMS

/* Items that are one access wide are read once, and wait in a write buffer. */
#include "algorithms/select/write_buffer.cl"

#define NOTES_LINGER

/* Items that are read between two sendings, and fetched ahead. */
#define BLOCK (4096 / UNIT_BYTES)

typedef struct {
    uint count;
    write_buffer_t picked;
#if PARTITIONS
    write_buffer_t rejected;
#endif
} notes_t;

INLINE void notes_init(const call_t *c, notes_t *notes)
{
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

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    global unit_t *picked = write_buffer_part(&notes->picked);
#if PARTITIONS
    global unit_t *rejected = write_buffer_part(&notes->rejected);
#endif
    for (ulong block = begin; block < end; block += BLOCK) {
        ulong block_end = min(block + BLOCK, end);
        for (ulong i = block; i < block_end; i += 64) {
            const global unit_t *from = (const global unit_t *)input_address(c, i);
            ulong picks = word_pick(c, i, end);
            items_fetch(c, i + BLOCK, 64);
            picked = part_add(picked, from, picks, i + 64 <= end);
#if PARTITIONS
            rejected = part_add(rejected, from, ~picks & low_bits(end - i), i + 64 <= end);
#endif
        }
        write_buffer_keep_pace(c, &notes->picked, (uint)(block_end - begin));
#if PARTITIONS
        write_buffer_keep_pace(c, &notes->rejected, (uint)(block_end - begin));
#endif
    }
    notes->count = (uint)(picked - write_buffer_part(&notes->picked));
    return notes->count;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)end, (void)all;
    uint picked = notes->count;
    items_fetch(c, begin + ahead, BLOCK);
    write_buffer_post(c, &notes->picked, picked_sink(c, before), (uint)room_for(c, before, picked));
#if PARTITIONS
    write_buffer_post(c, &notes->rejected, rejected_sink(c, begin - before, all),
                      (uint)(end - begin) - picked);
#endif
    return before + picked;
}

#elif EMITS

/* For other outputs the first reading notes a bit for each item, and the second writes. */
typedef picks_t notes_t;

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    tile_pick(c, notes, begin, end);
    return notes->count;
}

/* Writes the picked ones of up to 64 items from `first` on, from `place` up to at most `limit`. */
INLINE void word_write(const call_t *c, ulong first, ulong picks, ulong place, ulong limit)
{
#if !MOVES_ITEMS && !COLUMN_COUNT && output_indices_PACKED
    if (compress_pays_at(picks, output_indices_BYTES, place, limit)) {
        typedef PASTE(COMPONENT(output_indices_TYPE), 8) eight_t __attribute__((aligned(1)));
        FOR_UNROLLED (uint j = 0; j < 64; j += 8) {
            uchar eight = (uchar)(picks >> j);
            *(global eight_t *)output_indices_address(c, place) =
                __builtin_convertvector(as_uchar8(set_places[eight]), eight_t) +
                (output_indices_component)(first + j);
            place += pick_count(eight);
        }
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
