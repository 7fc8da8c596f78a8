/* What groups know about digits and passes. A place is one byte of the keys' order. */

#define PLACES input_BYTES

typedef uint carry_t;
#define carry_identity(c) 0u
#define carry_combine(c, a, b) ((a) + (b))
#define carry_split(carry, words) (words[0] = (carry))
#define carry_join(words) (words[0])
#include "collective/group.cl"

/* The work-items that rank one row of keys together. */
#define WINDOW WINDOW_OF(GROUP, SUBGROUP_SIZE)
#define WINDOWS (GROUP / WINDOW)

/* What the first reading of the keys finds. */
typedef struct {
    /* Bit p is set if place p varies. */
    uint varying, padding[15];
    /* The next ticket of each launch of passes. */
    uint tickets[16];
    /* How many tiles the passes have finished, in all. */
    uint finished, more_padding[31];
    uint totals[PLACES][DIGITS];
} digit_histogram_t;

STATIC_ASSERT(the_host_knows_the_histogram,
              sizeof(digit_histogram_t) == DIGIT_HISTOGRAM_BYTES(PLACES));

INLINE global digit_histogram_t *digit_histogram(const call_t *c)
{
    return (global digit_histogram_t *)WORK(c, histogram);
}

INLINE uint order_digit(order_t order, uint shift)
{
    return (uint)(order >> shift) % DIGITS;
}

/* Each work-item looks after some neighbouring digits, or none. */
#define DIGITS_EACH DIVIDE_UP(DIGITS, GROUP)
#define FOR_MY_DIGITS(d)                                                                           \
    for (uint d = (uint)LOCAL_ID * DIGITS_EACH;                                                    \
         d < min((uint)(LOCAL_ID + 1) * DIGITS_EACH, (uint)DIGITS); d++)

/* Turns the counts of one's own digits into their starts. */
INLINE void digits_scan(const call_t *c, local group_t *group, local uint *counts)
{
    uint mine = 0, total;
    FOR_MY_DIGITS (d)
        mine += counts[d];
    uint start = group_scan(c, group, mine, &total);
    FOR_MY_DIGITS (d) {
        uint count = counts[d];
        counts[d] = start;
        start += count;
    }
}

/* Pass k sorts by the kth place that varies. One more copies the items home if there is no such
 * place, or if an odd number of passes would have the first overwrite its own input. */
typedef struct {
    side_t from, to;
    uint number, shift;
    uint sorts, copies;
    /* Keys that are not wanted need not outlive the last pass. */
    uint writes_keys;
} pass_t;

INLINE uint pass_count(const call_t *c, uint varying)
{
    uint sorting = popcount(varying);
    return sorting + (!sorting || (c->arg.in_place && sorting % 2));
}

INLINE pass_t pass_of(const call_t *c, uint number, uint varying)
{
    uint sorting = popcount(varying), passes = pass_count(c, varying);
    for (uint k = 0; k < number; k++)
        varying &= varying - 1;
    bool goes_home = (passes - number) % 2;
    pass_t pass = {side_of(c, !number     ? SIDE_INPUT
                              : goes_home ? SIDE_SCRATCH
                                          : SIDE_HOME),
                   side_of(c, goes_home ? SIDE_HOME : SIDE_SCRATCH),
                   number,
                   8 * (popcount(~varying & (varying - 1)) % PLACES),
                   number < sorting,
                   number >= sorting && number < passes,
                   KEYS_IN_OUTPUT | KEYS_IN_VALUES | (number + 1 < sorting)};
    return pass;
}

#define SORT_TILE (GROUP * SORT_ROWS)

typedef struct {
    uint number, first, items;
} tile_t;

/* Whole tiles, but for a last round in which short ones can keep more of the `resident` groups
 * busy. Those have under LEAST_ROWS only to give each compute unit a tile. */
typedef struct {
    uint tiles, whole_tiles, short_items;
} tiling_t;

INLINE tiling_t tiling_of(const call_t *c)
{
    uint count = (uint)c->count, resident = (uint)c->arg.resident;
    uint whole = count / SORT_TILE / resident * resident;
    if (count - whole * SORT_TILE > SHORT_ROWS * GROUP * resident)
        whole = count / SORT_TILE;
    uint rest = count - whole * SORT_TILE;
    uint least = clamp(count / GROUP / (uint)c->arg.units + 1, (uint)FEWEST_ROWS, (uint)LEAST_ROWS);
    uint short_items = max(DIVIDE_UP(rest, resident * GROUP), least) * GROUP;
    tiling_t tiling = {whole + DIVIDE_UP(rest, short_items), whole, short_items};
    return tiling;
}

/* The tile past the last begins at the count. */
INLINE tile_t tile_of(const call_t *c, tiling_t tiling, uint number)
{
    uint whole = min(number, tiling.whole_tiles);
    uint first = min(whole * SORT_TILE + (number - whole) * tiling.short_items, (uint)c->count);
    tile_t tile = {
        number, first,
        min((uint)c->count - first, number < tiling.whole_tiles ? SORT_TILE : tiling.short_items)};
    return tile;
}
