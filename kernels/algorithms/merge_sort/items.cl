/* How keys are held and compared, and where items come from and go. */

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

#define held_load(c, address) held_read((const global input_bits *)(address))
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
#define held_load(c, address) key_order(c, *(const global bits_t *)(address))
#define held_store(c, address, key)                                                                \
    (*(global bits_t *)(address) = (bits_t)((key) ^ (order_t)(c)->arg.flip))
/* A float's order has lost the sign of a zero and the bits of a NaN, so it moves as a value does.
 */
#define HOLDS_BITS (!KEY_IS_FLOAT)
#define held_less(c, left, right) ((left) < (right))
#endif

/* Items start in the input, and go back and forth between the scratch and the outputs. */
#define SIDE_OUTPUT 0u
#define SIDE_SCRATCH 1u
#define SIDE_INPUT 2u

typedef struct {
    global uchar *start;
    ulong step;
} column_t;

#define COLUMN_AT(column, place) ((column).start + (place) * (column).step)

#define DEFINE_COLUMN(name, input, input_step, output, output_step, bytes)                         \
    INLINE column_t name##_of(const call_t *c, uint side)                                          \
    {                                                                                              \
        column_t column = {side == SIDE_INPUT    ? input                                           \
                           : side == SIDE_OUTPUT ? output                                          \
                                                 : WORK(c, scratch_##name),                        \
                           side == SIDE_INPUT    ? input_step                                      \
                           : side == SIDE_OUTPUT ? output_step                                     \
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

/* What one tile holds. Its first `a_items` positions come from `a` on, the others from `b` on, and
 * all go to `to` on. These count from the row's first item, and on through any further rows. */
typedef struct {
    ulong row, first;
    uint rows, items, a_items, a, b, to;
    uint from_side;
    /* How many merge passes the row has yet to go through. */
    uint passes_left;
} stretch_t;

STATIC_ASSERT(the_host_knows_a_stretch, sizeof(stretch_t) == MERGE_SORT_STRETCH_BYTES);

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

INLINE ulong source_place(const call_t *c, const stretch_t *stretch, int position)
{
    uint start = position < (int)stretch->a_items ? stretch->a : stretch->b - stretch->a_items;
    return !ROWS_CONSECUTIVE && stretch->rows > 1
               ? stretch_place(c, stretch, 0, position)
               : stretch_place(c, stretch, start + (uint)position, 0);
}

#define target_place(c, stretch, position) stretch_place(c, stretch, (stretch)->to, position)

/* A bisection for how many of the first .z merged items are run a's: from .x to .y. A tie goes to
 * a. Whatever the comparator says, it ends, and stays within the runs. */
typedef uint3 split_t;

#define SPLIT_LOW(split) (split).x
#define SPLIT_IS_OPEN(split) ((split).x < (split).y)
/* The items of the two runs that are compared next. */
#define SPLIT_A(split) ((split).x + ((split).y - (split).x) / 2)
#define SPLIT_B(split) ((split).z - 1 - SPLIT_A(split))

INLINE split_t split_begin(uint merged, uint a_items, uint b_items)
{
    return (split_t)(sub_sat(merged, b_items), min(merged, a_items), merged);
}

INLINE split_t split_narrow(const call_t *c, split_t split, held_t of_a, held_t of_b)
{
    bool b_first = held_less(c, of_b, of_a);
    uint middle = SPLIT_A(split);
    return (split_t)(b_first ? split.x : middle + 1, b_first ? middle : split.y, split.z);
}
