/* Between a tile and global memory. Neighbouring work-items take neighbouring places. */

/* Along an axis, neighbouring places are in neighbouring rows. */
INLINE int turn_position(const call_t *c, const stretch_t *stretch, int turn)
{
#if !ROWS_CONSECUTIVE
    if (c->arg.row_inner > 1 && stretch->rows > 1)
        return (int)((uint)turn % stretch->rows * (uint)c->arg.row_length +
                     (uint)turn / stretch->rows);
#endif
    return turn;
}

/* Runs `statement` for this work-item's j-th position of the stretch, which has the tile's `slot`.
 * Where it can, that is spelled as a constant away from the first. */
#define FOR_POSITIONS(c, stretch, statement)                                                       \
    FOR_HELD (int j = 0; j < EACH; j++) {                                                          \
        if (j < (int)room && LOCAL_ID < (int)(stretch)->items - j * GROUP) {                       \
            int position = turn_position(c, stretch, j * GROUP + LOCAL_ID);                        \
            int slot = !sorts ? position                                                           \
                       : ROWS_CONSECUTIVE && GROUP % 32 == 0                                       \
                           ? j * SPREAD(GROUP) + (int)SPREAD((uint)LOCAL_ID)                       \
                           : SPREAD(position);                                                     \
            (void)slot;                                                                            \
            statement;                                                                             \
        }                                                                                          \
    }

/* Keys that are to be sorted are spread out. Those to be merged are not, and get their origins. No
 * work-item has more than `room` items, a constant. */
INLINE void tile_load(const call_t *c, local tile_t *tile, const stretch_t *stretch, bool sorts,
                      uint room)
{
    column_t keys = keys_of(c, sorts ? SIDE_INPUT : stretch->from_side % 2);
    hand_t hand;
    FOR_POSITIONS(c, stretch, {
        hand.keys[j] = held_load(c, COLUMN_AT(keys, sorts ? target_place(c, stretch, position)
                                                          : source_place(c, stretch, position)));
    })
    FOR_POSITIONS(c, stretch, {
        hand.origins[j] = position;
        if (sorts)
            tile->keys[slot] = hand.keys[j];
        else
            hand_put(tile, (uint)slot, &hand, j);
    })
    group_barrier();
}

/* Each unit of all the items is read before it is written, so this works in place. */
#define COLUMN_MOVE(column_of, unit_t, bytes)                                                      \
    _Pragma("nounroll") for (uint u = 0; u < (bytes) / sizeof(unit_t); u++)                        \
    {                                                                                              \
        column_t from = column_of(c, from_side), to = column_of(c, TO_SIDE(stretch));              \
        unit_t units[EACH];                                                                        \
        FOR_POSITIONS(c, stretch, {                                                                \
            ulong place = source_place(c, stretch, tile->origins[slot]);                           \
            units[j] = ((global unit_t *)COLUMN_AT(from, place))[u];                               \
        })                                                                                         \
        group_barrier_global();                                                                    \
        FOR_POSITIONS(c, stretch, {                                                                \
            ((global unit_t *)COLUMN_AT(to, target_place(c, stretch, position)))[u] = units[j];    \
        })                                                                                         \
    }

/* The hand has `held` items, from item `own` of the row that begins at position `start`. */
INLINE void tile_store(const call_t *c, local tile_t *tile, const stretch_t *stretch, hand_t *hand,
                       uint start, uint own, uint held, bool sorts, uint room)
{
#define SLOT(position) (sorts ? SPREAD(position) : (position))
    uint from_side = sorts ? SIDE_INPUT : stretch->from_side % 2;
    (void)from_side;
    FOR_EACH (j) {
        if (TRACKS_ORIGINS)
            hand->origins[j] += start;
        if (j < room && j < held)
            hand_put(tile, SLOT(start + own + j), hand, j);
    }
    group_barrier_global();
    if (WRITES_KEYS(stretch)) {
#if HOLDS_BITS
        column_t keys = keys_of(c, TO_SIDE(stretch));
        FOR_POSITIONS(c, stretch, {
            held_store(c, COLUMN_AT(keys, target_place(c, stretch, position)), tile->keys[slot]);
        })
#else
        COLUMN_MOVE(keys_of, input_bits, input_BYTES)
#endif
    }
#if VALUE_UNIT_BYTES
    COLUMN_MOVE(values_of, UNSIGNED(VALUE_UNIT_BYTES), values_input_BYTES)
#endif
#ifdef output_indices_TYPE
    if (sorts) {
        group_barrier();
        FOR_EACH (j)
            if (j < room && j < held)
                tile->origins[SLOT(start + own + j)] = (ushort)(hand->origins[j] - start);
        group_barrier();
        column_t indices = indices_of(c, TO_SIDE(stretch));
        FOR_POSITIONS(c, stretch, {
            *(global output_indices_bits *)COLUMN_AT(indices, target_place(c, stretch, position)) =
                stretch->to + tile->origins[slot];
        })
    } else {
        COLUMN_MOVE(indices_of, output_indices_bits, output_indices_BYTES)
    }
#endif
    group_barrier();
}
