/* The merge sort on cores. A core takes one row or chunk at a time into work memory of its own. */

typedef uint tile_t;

typedef struct {
    global held_t *keys;
    global ushort *origins;
} hand_t;

#define CORE_SLOTS(c) MERGE_SORT_CORE_SLOTS((c)->arg.core_items)
#define CORE_MEMORY(c)                                                                             \
    (WORK(c, cores) + GROUP_ID * MERGE_SORT_CORE_BYTES((c)->arg.core_items, sizeof(held_t)))

/* Items go back and forth between two hands, which lie behind the units of COLUMN_MOVE. */
INLINE hand_t hand_of(const call_t *c, uint number)
{
    global uchar *origins = CORE_MEMORY(c) + 8 * CORE_SLOTS(c), *keys = origins + 4 * CORE_SLOTS(c);
    hand_t hand = {(global held_t *)keys + number * CORE_SLOTS(c),
                   (global ushort *)origins + number * CORE_SLOTS(c)};
    return hand;
}

INLINE void hand_copy(hand_t to, ulong slot, hand_t from, ulong from_slot)
{
    to.keys[slot] = from.keys[from_slot];
    if (TRACKS_ORIGINS)
        to.origins[slot] = from.origins[from_slot];
}

INLINE void hand_merge(const call_t *c, hand_t to, hand_t from, ulong a, ulong b, ulong end)
{
    ulong slot = a, a_end = b;
    while (a < a_end && b < end) {
        bool takes_b = held_less(c, from.keys[b], from.keys[a]);
        hand_copy(to, slot++, from, takes_b ? b : a);
        a += !takes_b;
        b += takes_b;
    }
    for (ulong rest = a < a_end ? a : b; slot < end; slot++)
        hand_copy(to, slot, from, rest++);
}

#if HAS_LESS

/* Sorts the first hand, and gives the one that has the result. */
INLINE hand_t hand_sort(const call_t *c, uint items)
{
    uint number = 0;
    for (uint run = 1; run < items; run *= 2, number ^= 1)
        for (uint a = 0; a < items; a += 2 * run)
            hand_merge(c, hand_of(c, number ^ 1), hand_of(c, number), a, min(a + run, items),
                       min(a + 2 * run, items));
    return hand_of(c, number);
}

#else

#if input_BYTES == 8
typedef ulong16 keys16_t;
#else
typedef uint16 keys16_t;
#endif

/* Each key's place is the number of keys that go before it, counted for 16 keys at once. */
INLINE void hand_rank(hand_t to, hand_t from, uint items)
{
    for (uint first = 0; first < items; first += 16) {
        keys16_t keys = *(global keys16_t *)(from.keys + first);
        int16 ranks = 0, lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        uint end = min(first + 16, items), other = 0;
        for (; other < first; other++)
            ranks -= convert_int16(from.keys[other] <= keys);
        for (; other < end; other++)
            ranks -= convert_int16(from.keys[other] < keys) |
                     (convert_int16(from.keys[other] == keys) & ((int)(other - first) < lanes));
        for (; other < items; other++)
            ranks -= convert_int16(from.keys[other] < keys);
        for (uint slot = first; slot < end; slot++)
            hand_copy(to, (uint)((private int *)&ranks)[slot - first], from, slot);
    }
}

/* Sorts the first hand, and gives the one that has the result. */
INLINE hand_t hand_sort(const call_t *c, uint items)
{
    enum { MOST_RANKED = 160 };
    hand_t from = hand_of(c, 0), to = hand_of(c, 1);
    if (items <= MOST_RANKED) {
        hand_rank(to, from, items);
        return to;
    }
    uint cursors[input_BYTES][256] = {{0}};
    for (uint slot = 0; slot < items; slot++) {
        held_t key = from.keys[slot];
        FOR_UNROLLED (uint place = 0; place < input_BYTES; place++)
            cursors[place][key >> 8 * place & 255]++;
    }
    for (uint place = 0; place < input_BYTES; place++) {
        if (cursors[place][from.keys[0] >> 8 * place & 255] == items)
            continue;
        for (uint digit = 0, start = 0; digit < 256; digit++) {
            uint count = cursors[place][digit];
            cursors[place][digit] = start;
            start += count;
        }
#pragma unroll 4
        for (uint slot = 0; slot < items; slot++)
            hand_copy(to, cursors[place][from.keys[slot] >> 8 * place & 255]++, from, slot);
        hand_t emptied = from;
        from = to;
        to = emptied;
    }
    return from;
}

#endif

/* These two take one row, in which places are evenly spaced. */
INLINE void hand_load(const call_t *c, const stretch_t *stretch)
{
    hand_t hand = hand_of(c, 0);
    column_t keys = keys_of(c, stretch->from_side);
    for (uint part = 0; part < 2; part++) {
        ulong begin = part ? stretch->a_items : 0, end = part ? stretch->items : stretch->a_items;
        ulong first = stretch_place(c, stretch, part ? stretch->b : stretch->a, 0);
        for (ulong slot = begin; slot < end; slot++) {
            hand.keys[slot] =
                held_load(c, COLUMN_AT(keys, first + (slot - begin) * ROW_ITEM_STEP(c)));
            if (TRACKS_ORIGINS)
                hand.origins[slot] = (ushort)slot;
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
                stretch->to + hand.origins[slot];
    } else {
        COLUMN_MOVE(indices_of, output_indices_bits, output_indices_BYTES)
    }
#endif
}

typedef struct {
    stretch_t stretch;
    uint rows;
} batch_t;

INLINE batch_t batch_of_chunk(stretch_t chunk)
{
    batch_t batch = {chunk, 1};
    return batch;
}

INLINE batch_t batch_of_rows(const call_t *c, local tile_t *tile, ulong row, ulong end)
{
    (void)tile, (void)end;
    ulong length = row_extent(c, row).length;
#if ROWS_BY_OFFSETS
    if (length > TILE)
        row_list_chunks(c, tile, row);
#endif
    return batch_of_chunk(rows_stretch(c, row, 1, length > TILE ? 0 : (uint)length));
}

INLINE void batch_sort(const call_t *c, local tile_t *tile, const batch_t *batch)
{
    (void)tile;
    hand_load(c, &batch->stretch);
    hand_store(c, &batch->stretch, hand_sort(c, batch->stretch.items));
}

INLINE void stretch_merge(const call_t *c, local tile_t *tile, const stretch_t *stretch)
{
    (void)tile;
    hand_load(c, stretch);
    hand_merge(c, hand_of(c, 1), hand_of(c, 0), 0, stretch->a_items, stretch->items);
    hand_store(c, stretch, hand_of(c, 1));
}
