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

/* Runs `statement` for this work-item's j-th position of the stretch, which has the tile's `slot`,
 * and goes to `target` in the column. Where they can, those are spelled as constants away from the
 * first. The work-item's number is obscured, or compilers would keep them through the sort. */
#define FOR_POSITIONS(c, stretch, column, statement)                                               \
    {                                                                                              \
        int me = (int)obscured((uint)LOCAL_ID, EMULATES_GROUPS ? 0 : UNKNOWN_ZERO(c));             \
        int left = (int)(stretch)->items - me, first_slot = (int)SPREAD((uint)me);                 \
        global uchar *first_target = COLUMN_AT(column, target_place(c, stretch, me));              \
        FOR_HELD (int j = 0; j < EACH; j++) {                                                      \
            int position = turn_position(c, stretch, j * GROUP + me);                              \
            int slot = !sorts                                ? position                            \
                       : ROWS_CONSECUTIVE && GROUP % 32 == 0 ? j * SPREAD(GROUP) + first_slot      \
                                                             : SPREAD(position);                   \
            global uchar *target = ROWS_CONSECUTIVE                                                \
                                       ? first_target + (uint)j * GROUP * (column).step            \
                                       : COLUMN_AT(column, target_place(c, stretch, position));    \
            (void)slot, (void)target;                                                              \
            if (j < (int)room && j * GROUP < left)                                                 \
                statement;                                                                         \
        }                                                                                          \
    }

/* Keys that are to be sorted are spread out. Those to be merged are not, and get their origins. No
 * work-item has more than `room` items, a constant. */
INLINE void tile_load(const call_t *c, local tile_t *tile, const stretch_t *stretch, bool sorts,
                      uint room)
{
    column_t keys = keys_of(c, sorts ? SIDE_INPUT : stretch->from_side % 2);
    /* They become keys only once all loads are under way. */
    stored_t stored[EACH];
    HELD_CLEAR(stored, held_zero());
    global uchar *row = COLUMN_AT(keys, stretch->first);
    ulong step = ROW_ITEM_STEP(c) * keys.step;
    FOR_POSITIONS(c, stretch, keys,
                  stored[j] =
                      stored_load(sorts ? target : row + source_index(stretch, position) * step))
    FOR_POSITIONS(c, stretch, keys, {
        tile->keys[slot] = stored_to_held(c, stored[j]);
        if (TRACKS_ORIGINS && !sorts)
            tile->origins[slot] = (ushort)position;
    })
#if HAS_LESS
    if (LOCAL_ID == 0)
        tile->tangled = false;
#endif
    group_barrier();
}

#if PREFETCHES
INLINE void keys_prefetch(const call_t *c, uint side, ulong place, uint items)
{
    column_t keys = keys_of(c, side);
    if (keys.step == input_BYTES)
        range_prefetch(COLUMN_AT(keys, place), items * input_BYTES);
}

INLINE void stretch_prefetch(const call_t *c, stretch_t stretch)
{
    uint begin = 0;
    FOR_WAYS (w) {
        uint end = w < WAYS - 1 ? stretch.cuts[w % (WAYS - 1)] : stretch.items;
        if (stretch.items)
            keys_prefetch(c, stretch.from_side % 2, stretch.first + stretch.from[w], end - begin);
        begin = end;
    }
}
#endif

/* Each unit of all the items is read before it is written, so this works in place. */
#define COLUMN_MOVE(column_of, unit_t, bytes)                                                      \
    _Pragma("nounroll") for (uint u = 0; u < (bytes) / sizeof(unit_t); u++)                        \
    {                                                                                              \
        column_t from = column_of(c, from_side), to = column_of(c, TO_SIDE(stretch));              \
        unit_t units[EACH];                                                                        \
        HELD_CLEAR(units, 0);                                                                      \
        FOR_POSITIONS(c, stretch, to, {                                                            \
            ulong place = source_place(c, stretch, tile->origins[slot]);                           \
            units[j] = ((global unit_t *)COLUMN_AT(from, place))[u];                               \
        })                                                                                         \
        group_barrier_global();                                                                    \
        FOR_POSITIONS(c, stretch, to, ((global unit_t *)target)[u] = units[j])                     \
    }

/* The hand has `held` items, from item `own` of the row that begins at position `start`. */
INLINE void tile_store(const call_t *c, local tile_t *tile, const stretch_t *stretch, hand_t *hand,
                       uint start, uint own, uint held, bool sorts, uint room)
{
    uint from_side = sorts ? SIDE_INPUT : stretch->from_side % 2;
    (void)from_side;
    FOR_EACH (j) {
        if (TRACKS_ORIGINS)
            hand->origins[j] += start;
        /* Only in a tile of several rows could a whole hand reach another's slots. */
        if (j < room && (sorts && !WHOLE_ARRAY ? j < held : held))
            hand_put(tile, hand_slot(start + own, j, sorts), hand, j);
    }
    group_barrier_global();
    if (WRITES_KEYS(stretch)) {
#if HOLDS_BITS
        column_t keys = keys_of(c, TO_SIDE(stretch));
        FOR_POSITIONS(c, stretch, keys, held_store(c, target, tile->keys[slot]))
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
                tile->origins[hand_slot(start + own, j, true)] = (ushort)(hand->origins[j] - start);
        group_barrier();
        column_t indices = indices_of(c, TO_SIDE(stretch));
        FOR_POSITIONS(c, stretch, indices, {
            *(global output_indices_bits *)target = stretch->to + tile->origins[slot];
        })
    } else {
        COLUMN_MOVE(indices_of, output_indices_bits, output_indices_BYTES)
    }
#endif
    group_barrier();
}
