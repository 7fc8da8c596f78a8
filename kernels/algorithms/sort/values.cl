/* Values that the passes do not carry follow the sorted indices afterwards. In place they go by way
 * of the scratch, in VALUE_PARTS slices of each item: even steps fetch a slice, odd ones return it.
 */

#if VALUE_PARTS

INLINE ulong move_index(const call_t *c, ulong i)
{
    side_t home = side_of(c, SIDE_HOME);
    return payload_get(&home, i).unit[0];
}

#define SCATTERS 0
#include "algorithms/gather/move.cl"

#define VALUE_UNIT UNIT_OF(values_input, values_output)
#define VALUE_UNITS (values_input_BYTES / VALUE_UNIT)
#define PART_UNITS DIVIDE_UP(VALUE_UNITS, VALUE_PARTS)

INLINE void part_move(const call_t *c, uint part, bool returns, ulong first)
{
    uint skipped = part * PART_UNITS * VALUE_UNIT;
    global uchar *scratch = WORK(c, parked_values);
    bool parks = c->arg.values_in_place && !returns;
    move_t move = {.to = parks ? scratch : values_output_address(c, 0) + skipped,
                   .from = returns ? scratch : values_input_address(c, 0) + skipped,
                   .to_step = parks ? PART_UNITS * VALUE_UNIT : values_output_step(c),
                   .from_step = returns ? PART_UNITS * VALUE_UNIT : values_input_step(c),
                   .unit_bytes = VALUE_UNIT,
                   .units = part ? VALUE_UNITS - PART_UNITS : PART_UNITS,
                   .limit = ULONG_MAX,
                   .in_order = returns};
    tile_move(c, &move, first, move_tile_items(c, first));
}

INLINE void values_step(const call_t *c, uint step, ulong first, ulong stride)
{
    for (; first < c->count; first += stride) {
        if (VALUE_PARTS == 1 || step < 2)
            part_move(c, 0, step % 2, first);
        else
            part_move(c, 1, step % 2, first);
    }
}

KERNEL_OF_GROUP(values, MOVE_GROUP)
{
    WITH_CALL(c, values_step(c, (uint)c->arg.pass, move_first(c), move_stride(c)))
}

#endif

/* All the steps, for one group to which the sorted indices are visible. The others only keep it
 * company at the barriers, which PoCL gets wrong inside a branch. */
INLINE void values_follow(const call_t *c, bool moves)
{
#if VALUE_PARTS
    for (uint step = 0; step < 2 * VALUE_PARTS; step += c->arg.values_in_place ? 1 : 2) {
        values_step(c, step, moves ? 0 : c->count, MOVE_TILE);
        group_barrier_global();
    }
#else
    (void)c, (void)moves;
#endif
}
