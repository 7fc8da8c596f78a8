/* A core copies a row or chunk into work memory of its own, and sorts or merges it there. */

/* Items go back and forth between two hands. Before them lie 16 bytes for each slot, for the words
 * of hand_sort and the units of COLUMN_MOVE. */
INLINE hand_t hand_of(const call_t *c, uint number)
{
    global uchar *origins = CORE_MEMORY(c) + 16 * CORE_SLOTS(c),
                 *keys = origins + 2 * ORIGIN_BYTES * CORE_SLOTS(c);
    hand_t hand = {(global held_t *)keys + number * CORE_SLOTS(c),
                   (global origin_t *)origins + number * CORE_SLOTS(c)};
    return hand;
}

#if HAS_LESS

/* Sorts the first hand, and gives the one that has the result. */
INLINE hand_t hand_sort(const call_t *c, uint items)
{
    hand_t from = hand_of(c, 0), to = hand_of(c, 1);
    for (ulong run = 1; run < items; run *= 2) {
        for (ulong a = 0; a < items; a += 2 * run) {
            ulong b = MIN_OF(a + run, items);
            hand_merge(c, to, a, from, (merge_t){a, b, b, MIN_OF(b + run, items)});
        }
        hand_t emptied = from;
        from = to;
        to = emptied;
    }
    return from;
}

#else

/* A key's origin goes below its order, in one word. No two are then equal, so any sort is stable.
 */
#define ORIGIN_BITS (TRACKS_ORIGINS ? 8 * ORIGIN_BYTES : 0)
#if KEY_BITS + ORIGIN_BITS > 32
#define WORD_BYTES 8
#else
#define WORD_BYTES 4
#endif
#define SHORT_NETWORKS 1
#define words_finish(flip, words) (words)
#include "arch/lanes.cl"

#include "algorithms/sort/cpu/quick.cl"

#define KEY_FITS_WORD (KEY_BITS + ORIGIN_BITS <= 64)
#define FOR_ITEMS(slot, items)                                                                     \
    _Pragma("clang loop interleave(disable) unroll(disable)") for (ulong slot = 0; slot < (items); \
                                                                   slot++)

/* How many of the keys' low bits must wait for a second sort, to make room for the origins. */
INLINE uint bits_left_out(hand_t hand, uint items)
{
    held_t varying = 0;
    FOR_ITEMS (slot, KEY_FITS_WORD ? 0 : items)
        varying |= hand.keys[slot] ^ hand.keys[0];
    return MAX_OF(bit_length(varying), 64 - ORIGIN_BITS) - (64 - ORIGIN_BITS);
}

/* Sorts each run of words that differ only in their origins by the keys' low bits. */
INLINE void ties_sort(hand_t hand, global word_t *words, global word_t *spare, uint items)
{
    for (uint begin = 0, end; begin < items; begin = end) {
        for (end = begin + 1; end < items && !((words[begin] ^ words[end]) >> ORIGIN_BITS);)
            end++;
        if (end - begin == 1)
            continue;
#pragma clang loop vectorize(disable) unroll(disable)
        for (uint slot = begin; slot < end; slot++) {
            origin_t origin = (origin_t)words[slot];
            spare[slot - begin] = (word_t)hand.keys[origin] << ORIGIN_BITS | origin;
        }
        words_sort(0, words + begin, spare, end - begin);
    }
}

/* Sorts the first hand, and gives the one that has the result. */
INLINE hand_t hand_sort(const call_t *c, uint items)
{
    hand_t from = hand_of(c, 0), to = hand_of(c, 1);
    if (!TRACKS_ORIGINS) {
        words_sort(0, (global word_t *)to.keys, (global word_t *)from.keys, items);
        return to;
    }
    global word_t *words = (global word_t *)CORE_MEMORY(c), *spare = words + CORE_SLOTS(c);
    uint shift = bits_left_out(from, items);
    /* The slots are a whole number of vectors. */
    FOR_ITEMS (slot, ROUND_UP(items, 8))
        spare[slot] = (word_t)(from.keys[slot] >> shift) << ORIGIN_BITS | (word_t)slot;
    words_sort(0, words, spare, items);
    if (shift)
        ties_sort(from, words, spare, items);
    FOR_ITEMS (slot, KEY_FITS_WORD ? ROUND_UP(items, 8) : items) {
        origin_t origin = to.origins[slot] = (origin_t)words[slot];
        to.keys[slot] = KEY_FITS_WORD ? (held_t)(words[slot] >> ORIGIN_BITS) : from.keys[origin];
    }
    return to;
}

#endif

#if MAY_RANK_ROWS
#include "algorithms/merge_sort/cpu_ranks.cl"
#else
#define hand_rank(c, items) hand_of(c, 0)
#define origin_in_row(c, origin) (origin)
#endif

/* These two take one row, or consecutive ones, so that places are evenly spaced. */
INLINE void hand_load(const call_t *c, const stretch_t *stretch)
{
    hand_t hand = hand_of(c, 0);
    column_t keys = keys_of(c, stretch->from_side);
    for (uint part = 0; part < 2; part++) {
        ulong begin = part ? stretch->cuts[0] : 0, end = part ? stretch->items : stretch->cuts[0];
        ulong first = stretch_place(c, stretch, stretch->from[part], 0);
        for (ulong slot = begin; slot < end; slot++) {
            hand.keys[slot] =
                held_load(c, COLUMN_AT(keys, first + (slot - begin) * ROW_ITEM_STEP(c)));
            if (TRACKS_ORIGINS)
                hand.origins[slot] = (origin_t)slot;
        }
    }
}

INLINE void hand_store(const call_t *c, const stretch_t *stretch, hand_t hand)
{
    ulong first = target_place(c, stretch, 0);
#define FOR_SLOTS(slot) for (ulong slot = 0; slot < stretch->items; slot++)
#define TARGET(column_of, slot)                                                                    \
    COLUMN_AT(column_of(c, TO_SIDE(stretch)), first + (slot)*ROW_ITEM_STEP(c))
/* Each unit of all the items is read before it is written, so this works in place. */
#define COLUMN_MOVE(column_of, unit_t, bytes)                                                      \
    for (uint u = 0; u < (bytes) / sizeof(unit_t); u++) {                                          \
        column_t from = column_of(c, stretch->from_side);                                          \
        global unit_t *units = (global unit_t *)CORE_MEMORY(c);                                    \
        FOR_SLOTS (slot) {                                                                         \
            ulong place = source_place(c, stretch, hand.origins[slot]);                            \
            units[slot] = ((global unit_t *)COLUMN_AT(from, place))[u];                            \
        }                                                                                          \
        FOR_SLOTS (slot)                                                                           \
            ((global unit_t *)TARGET(column_of, slot))[u] = units[slot];                           \
    }

    if (WRITES_KEYS(stretch)) {
#if HOLDS_BITS
        FOR_SLOTS (slot)
            held_store(c, TARGET(keys_of, slot), hand.keys[slot]);
#else
        COLUMN_MOVE(keys_of, input_bits, input_BYTES)
#endif
    }
#if VALUE_UNIT_BYTES
    COLUMN_MOVE(values_of, UNSIGNED(VALUE_UNIT_BYTES), values_input_BYTES)
#endif
#ifdef output_indices_TYPE
    if (stretch->from_side == SIDE_INPUT) {
        FOR_SLOTS (slot)
            *(global output_indices_bits *)TARGET(indices_of, slot) =
                stretch->to + origin_in_row(c, hand.origins[slot]);
    } else {
        COLUMN_MOVE(indices_of, output_indices_bits, output_indices_BYTES)
    }
#endif
}

INLINE void stretch_sort(const call_t *c, const stretch_t *stretch)
{
    hand_load(c, stretch);
    hand_store(c, stretch,
               ranks_rows(c) ? hand_rank(c, stretch->items) : hand_sort(c, stretch->items));
}
