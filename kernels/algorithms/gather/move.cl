/* Moving items by their indices. A group of MOVE_GROUP work-items, each with MOVE_ROWS accesses in
 * flight, takes tiles of MOVE_TILE items. SCATTERS says whether indices place the output. */

/* The includer gives this: where item i comes from or goes to. */
INLINE ulong move_index(const call_t *c, ulong i);

/* Items move in `units` accesses of `unit_bytes` each. Both are meant to be constants. */
typedef struct {
    global uchar *to;
    const global uchar *from;
    ulong to_step, from_step;
    uint unit_bytes, units;
    /* Indices from this up are out of range. */
    ulong limit;
    /* A plain copy, with no indices. */
    bool in_order;
} move_t;

#define UNIT_OF(a, b) MIN_OF(PASTE(a, _ALIGNMENT), PASTE(b, _ALIGNMENT))

INLINE ulong move_partner(const call_t *c, const move_t *move, ulong i)
{
    return move->in_order ? i : move_index(c, i);
}

#if CPU_ENGINE
#include "algorithms/gather/cpu.cl"
#else

INLINE uint4 unit_load(const global uchar *from, uint bytes)
{
    if (bytes == 16)
        return *(const global uint4 *)from;
    if (bytes == 8)
        return (uint4)(as_uint2(*(const global ulong *)from), 0, 0);
    uint word = bytes == 4   ? *(const global uint *)from
                : bytes == 2 ? *(const global ushort *)from
                             : *from;
    return (uint4)(word, 0, 0, 0);
}

INLINE void unit_store(global uchar *to, uint bytes, uint4 unit)
{
    if (bytes == 16)
        *(global uint4 *)to = unit;
    else if (bytes == 8)
        *(global ulong *)to = as_ulong(unit.xy);
    else if (bytes == 4)
        *(global uint *)to = unit.x;
    else if (bytes == 2)
        *(global ushort *)to = (ushort)unit.x;
    else
        *to = (uchar)unit.x;
}

INLINE uint4 move_read(const move_t *move, ulong i, ulong index, uint unit)
{
#if !SCATTERS
    if (index >= move->limit)
        return (uint4)(0);
#endif
    return unit_load(move->from + (SCATTERS ? i : index) * move->from_step +
                         unit * move->unit_bytes,
                     move->unit_bytes);
}

INLINE void move_write(const move_t *move, ulong i, ulong index, uint unit, uint4 bits)
{
    if (!SCATTERS || index < move->limit)
        unit_store(move->to + (SCATTERS ? index : i) * move->to_step + unit * move->unit_bytes,
                   move->unit_bytes, bits);
}

/* Neighbouring work-items take neighbouring units, so that wide items coalesce too. */
INLINE void tile_move(const call_t *c, const move_t *move, ulong first, uint items)
{
    uint end = items * move->units, stride = (uint)get_local_size(0);
    for (uint k = (uint)LOCAL_ID; k < end; k += stride * MOVE_ROWS) {
        ulong index[MOVE_ROWS];
        uint4 bits[MOVE_ROWS];
        FOR_UNROLLED (uint r = 0; r < MOVE_ROWS; r++)
            index[r] = move_partner(c, move, first + min(k + r * stride, end - 1) / move->units);
        FOR_UNROLLED (uint r = 0; r < MOVE_ROWS; r++) {
            uint place = min(k + r * stride, end - 1);
            bits[r] = move_read(move, first + place / move->units, index[r], place % move->units);
        }
        FOR_UNROLLED (uint r = 0; r < MOVE_ROWS; r++) {
            uint place = k + r * stride;
            if (place < end)
                move_write(move, first + place / move->units, index[r], place % move->units,
                           bits[r]);
        }
    }
}

#endif

/* Where this group's first tile begins, and how far apart its tiles are. */
INLINE ulong move_first(const call_t *c)
{
    return (ulong)GROUP_ID * MOVE_TILE;
}

INLINE ulong move_stride(const call_t *c)
{
    return (ulong)get_num_groups(0) * MOVE_TILE;
}

INLINE uint move_tile_items(const call_t *c, ulong first)
{
    return (uint)min(c->count - first, (ulong)MOVE_TILE);
}
