/* How keys are stored, held and compared, and where items come from and go. */

#if HAS_LESS
#include "core/input.cl"

#if input_WIDTH == 1
typedef input_bits held_t;
#define HELD_PART(key, w) (key)
#else
typedef struct {
    input_bits s[input_WIDTH];
} held_t;
#define HELD_PART(key, w) (key).s[w]
#endif

typedef held_t stored_t;
#define stored_load(address) held_read((const global input_bits *)(address))
#define stored_to_held(c, stored) (stored)
#define held_store(c, address, key) held_write((global input_bits *)(address), key)
#define HOLDS_BITS 1

/* Mesa 22.3 crashes when whole structs are copied to or from such an address. */
INLINE held_t held_read(const global input_bits *parts)
{
    held_t key;
    FOR_UNROLLED (int w = 0; w < input_WIDTH; w++)
        HELD_PART(key, w) = parts[w];
    return key;
}

INLINE held_t held_zero(void)
{
    held_t key;
    FOR_UNROLLED (int w = 0; w < input_WIDTH; w++)
        HELD_PART(key, w) = 0;
    return key;
}

INLINE void held_write(global input_bits *parts, held_t key)
{
    FOR_UNROLLED (int w = 0; w < input_WIDTH; w++)
        parts[w] = HELD_PART(key, w);
}

INLINE bool held_less(const call_t *c, held_t left, held_t right)
{
    input_item a, b;
    FOR_UNROLLED (int w = 0; w < input_WIDTH; w++) {
        a.s[w] = DECODE(input_TYPE, HELD_PART(left, w));
        b.s[w] = DECODE(input_TYPE, HELD_PART(right, w));
    }
    return cltick_less(snippet_item(a), snippet_item(b) OPERANDS(c));
}

#else
#include "algorithms/sort/order.cl"

typedef order_t held_t;
typedef bits_t stored_t;
#define stored_load(address) (*(const global bits_t *)(address))
#define stored_to_held key_order
#define held_zero() 0
#define held_store(c, address, key)                                                                \
    (*(global bits_t *)(address) = (bits_t)((key) ^ (order_t)(c)->arg.flip))
/* A float's order has lost the sign of a zero and the bits of a NaN, so it moves as a value does.
 */
#define HOLDS_BITS (!KEY_IS_FLOAT)
#define held_less(c, left, right) ((left) < (right))
#endif

#define held_load(c, address) stored_to_held(c, stored_load(address))

/* Items start in the input, and go back and forth between the scratch and the outputs. */
#define SIDE_OUTPUT 0u
#define SIDE_SCRATCH 1u
#define SIDE_INPUT 2u

typedef struct {
    global uchar *start;
    ulong step;
} column_t;

#define COLUMN_AT(column, place) ((column).start + (place) * (column).step)

/* All three are read first. A choice between the call's fields would keep the call in memory. */
#define DEFINE_COLUMN(name, input, input_step, output, output_step, bytes)                         \
    INLINE column_t name##_of(const call_t *c, uint side)                                          \
    {                                                                                              \
        global uchar *in = input, *out = output, *scratch = WORK(c, scratch_##name);               \
        ulong in_step = input_step, out_step = output_step;                                        \
        column_t column = {side == SIDE_INPUT    ? in                                              \
                           : side == SIDE_OUTPUT ? out                                             \
                                                 : scratch,                                        \
                           side == SIDE_INPUT    ? in_step                                         \
                           : side == SIDE_OUTPUT ? out_step                                        \
                                                 : bytes};                                         \
        return column;                                                                             \
    }

#if KEYS_IN_OUTPUT
DEFINE_COLUMN(keys, input_address(c, 0), input_step(c), output_address(c, 0), output_step(c),
              input_BYTES)
#else
DEFINE_COLUMN(keys, input_address(c, 0), input_step(c), WORK(c, spare_keys), input_BYTES,
              input_BYTES)
#endif

#if VALUE_UNIT_BYTES
DEFINE_COLUMN(values, values_input_address(c, 0), values_input_step(c), values_output_address(c, 0),
              values_output_step(c), values_input_BYTES)
#endif

#ifdef output_indices_TYPE
DEFINE_COLUMN(indices, c->work, output_indices_BYTES, output_indices_address(c, 0),
              output_indices_step(c), output_indices_BYTES)
#endif

#define WAYS (1 << WAY_BITS)
#define FOR_WAYS(w) FOR_UNROLLED (uint w = 0; w < WAYS; w++)

/* Runs `statement` for each `w` below WAYS - 1. A loop over a stretch's parts would keep it in
 * memory where a compiler unrolls late. */
#define AT_CUT(w, number, statement)                                                               \
    {                                                                                              \
        enum { w = (number) };                                                                     \
        statement;                                                                                 \
    }
#if WAYS == 4
#define AT_CUTS(w, statement)                                                                      \
    AT_CUT(w, 0, statement) AT_CUT(w, 1, statement) AT_CUT(w, 2, statement)
#else
#define AT_CUTS(w, statement) AT_CUT(w, 0, statement)
#endif

/* What one tile holds: a part of each run that is merged, or else just one part. The positions
 * before cuts[0] come from from[0] on, those up to cuts[1] from from[1] on, and so forth, and all
 * go to `to` on. These count from the row's first item, and on through any further rows. */
typedef struct {
    ulong row, first;
    uint rows, items, to, from_side;
    /* How many merge passes the row has yet to go through. */
    uint passes_left;
    uint from[WAYS], cuts[WAYS - 1];
} stretch_t;

STATIC_ASSERT(the_host_knows_a_stretch, sizeof(stretch_t) == MERGE_SORT_STRETCH_BYTES(WAYS));

/* Gives it one part, which lies where it goes. */
INLINE void stretch_make_whole(stretch_t *stretch)
{
    stretch->from[0] = stretch->to;
    AT_CUTS(w, {
        stretch->cuts[w] = stretch->items;
        stretch->from[w + 1] = stretch->to;
    })
}

#define TO_SIDE(stretch) ((stretch)->passes_left % 2)
#define WRITES_KEYS(stretch) (KEYS_IN_OUTPUT || (stretch)->passes_left)

/* Positions are signed, which lets compilers fold their constant parts into addresses. */
INLINE ulong stretch_place(const call_t *c, const stretch_t *stretch, uint start, int position)
{
#if !ROWS_CONSECUTIVE
    uint length = (uint)c->arg.row_length;
    if (stretch->rows > 1)
        return row_first(c, stretch->row + (uint)position / length) +
               (uint)position % length * ROW_ITEM_STEP(c);
#endif
    return stretch->first + (start + (long)position) * ROW_ITEM_STEP(c);
}

/* Where in its row a position comes from, if the stretch has one row. */
INLINE uint source_index(const stretch_t *stretch, int position)
{
    uint start = stretch->from[0];
    AT_CUTS(w, {
        uint later = stretch->from[w + 1] - stretch->cuts[w];
        start = position < (int)stretch->cuts[w] ? start : later;
    })
    return start + (uint)position;
}

INLINE ulong source_place(const call_t *c, const stretch_t *stretch, int position)
{
    return !ROWS_CONSECUTIVE && stretch->rows > 1
               ? stretch_place(c, stretch, 0, position)
               : stretch_place(c, stretch, source_index(stretch, position), 0);
}

#define target_place(c, stretch, position) stretch_place(c, stretch, (stretch)->to, position)
