/* Selection on one core. */
#include "cpu/core.cl"
#include "cpu/picks.cl"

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

#if EMITS && STAGES_ITEMS

/* Items that are one access wide are read once, and wait in an outbox. */
#include "cpu/outbox.cl"

#define NOTES_LINGER

typedef struct {
    outbox_t picked;
#if PARTITIONS
    outbox_t rejected;
#endif
} notes_t;

INLINE void notes_init(notes_t *notes)
{
    outbox_init(&notes->picked);
#if PARTITIONS
    outbox_init(&notes->rejected);
#endif
}

INLINE void notes_finish(const call_t *c, notes_t *notes)
{
    outbox_empty(c, &notes->picked);
#if PARTITIONS
    outbox_empty(c, &notes->rejected);
#endif
}

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    uint items = (uint)(end - begin);
    for (uint done = 0; done < items;) {
        uint count = min(items - done, (uint)BLOCK);
        ulong picks[BLOCK / 64];
        block_pick(c, picks, begin + done, count);
        for (uint k = 0; k < count; k += 64) {
            const global unit_t *from = (const global unit_t *)input_address(c, begin + done + k);
            items_fetch(c, begin + done + k + 2 * BLOCK, 64);
            outbox_add(&notes->picked, from, picks[k / 64], k + 64 <= count);
#if PARTITIONS
            outbox_add(&notes->rejected, from, ~picks[k / 64] & low_bits(count - k),
                       k + 64 <= count);
#endif
        }
        done += count;
        outbox_keep_pace(c, &notes->picked, done);
#if PARTITIONS
        outbox_keep_pace(c, &notes->rejected, done);
#endif
    }
    return notes->picked.filled;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)end, (void)all;
    uint picked = notes->picked.filled;
    items_fetch(c, begin + ahead, BLOCK);
    outbox_post(c, &notes->picked, picked_sink(c, before), (uint)room_for(c, before, picked));
#if PARTITIONS
    outbox_post(c, &notes->rejected, rejected_sink(c, begin - before, all), notes->rejected.filled);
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

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)all;
    ulong place = before;
#if PARTITIONS
    sink_t rejected = rejected_sink(c, begin - before, all);
#endif
    for (ulong i = begin; i < end; i += 64) {
        ulong picks = notes->words[(i - begin) / 64];
        items_fetch(c, i + ahead, 64);
        FOR_BITS (j, picks) {
            if (place >= c->word.capacity)
                break;
#if MOVES_ITEMS
            COPY_ITEM(c, output, place, input, i + j);
#endif
#ifdef output_indices_TYPE
            output_indices_set(c, place, (output_indices_component)(i + j));
#endif
            place++;
        }
#if PARTITIONS
        FOR_BITS (j, ~picks & low_bits(end - i)) {
            bytes_copy(rejected.start, input_address(c, i + j), input_BYTES, UNIT_BYTES);
            rejected.start += rejected.step;
        }
#endif
    }
    return before + notes->count;
}

#endif

#if EMITS
#include "cpu/engine.cl"
#endif
