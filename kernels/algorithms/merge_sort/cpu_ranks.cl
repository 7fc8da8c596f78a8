/* Very short rows are sorted many at a time, by counting. An item moves forward by one for each
 * lesser one behind it in its row, and back by one for each greater one before it. Those at one
 * distance are compared for all the items at once. */

/* Each slot's place in its row, and how far its item moves. They lie where hand_sort has its words,
 * beyond the units of COLUMN_MOVE. */
#define ROW_PLACES(c) ((global int *)(CORE_MEMORY(c) + 8 * CORE_SLOTS(c)))
#define MOVES(c) (ROW_PLACES(c) + CORE_SLOTS(c))

#define origin_in_row(c, origin) (ranks_rows(c) ? (uint)ROW_PLACES(c)[origin] : (origin))

#define AS_VECTORS                                                                                 \
    _Pragma("clang loop vectorize(assume_safety) interleave(disable) unroll(disable)")
#define FOR_RANKED(slot, items) AS_VECTORS for (long slot = 0; slot < (items); slot++)

/* Sorts each row in the first hand, and gives the other, which has the result. */
INLINE hand_t hand_rank(const call_t *c, uint items)
{
    hand_t from = hand_of(c, 0), to = hand_of(c, 1);
    global int *places = ROW_PLACES(c), *moves = MOVES(c);
    int length = (int)c->arg.row_length;
    /* This is exact for so few slots. */
    int reciprocal = DIVIDE_UP(1 << 16, MAX_OF(length, 1));
    FOR_RANKED (slot, items) {
        places[slot] = (int)slot - ((int)slot * reciprocal >> 16) * length;
        moves[slot] = 0;
    }
#pragma nounroll
    for (int distance = 1; distance < length; distance++) {
        FOR_RANKED (slot, items) {
            held_t key = from.keys[slot];
            moves[slot] +=
                ((places[slot] + distance < length) & (from.keys[slot + distance] < key)) -
                ((places[slot] >= distance) & (key < from.keys[slot - distance]));
        }
    }
#pragma clang loop vectorize(disable) unroll(disable)
    for (long slot = 0; slot < items; slot++)
        hand_copy(to, (ulong)(slot + moves[slot]), from, (ulong)slot);
    return to;
}
