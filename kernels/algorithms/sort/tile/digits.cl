/* What groups know about digits and passes. A place is one byte of the keys' order, once that has
 * been shifted up by a slack of under 8 bits. Only a sort that SPLITS has slack, and so one more
 * place. */

#define PLACES (input_BYTES + SPLITS)
#define BATCH (GROUP * BATCH_ROWS)

typedef uint carry_t;
#define carry_identity(c) 0u
#define carry_combine(c, a, b) ((a) + (b))
#define carry_split(carry, words) (words[0] = (carry))
#define carry_join(words) (words[0])
#include "collective/group.cl"

/* The work-items that rank one row of keys together. */
#define WINDOW WINDOW_OF(GROUP, SUBGROUP_SIZE)
#define WINDOWS (GROUP / WINDOW)

/* The places that take a pass. If that is not all that vary, `low_bits` is what lies below them. */
typedef struct {
    uint places, slack, low_bits;
} route_t;

/* What the first reading of the keys finds. */
typedef struct {
    /* A bit for each place that varies, and for each that may decide an order (see few.cl). */
    uint varying, deciding, slack;
    /* What the passes chose, and how many stretches finish.cl has left. */
    route_t route;
    uint leftovers;
    /* Whether `pairs` and `triples` were counted. */
    uint has_matches, padding[8];
    /* The next ticket of each launch of passes. */
    uint tickets[16];
    /* How many tiles the passes have finished, in all. */
    uint finished, more_padding[31];
    /* For each bit: the pairs and triples of samples that agree from there up. */
    uint pairs[64], triples[64];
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

/* A bit for each place that has some of these bits. */
INLINE uint places_of(order_t bits, uint slack)
{
    uint places = (uint)(clz(bits) < slack) << input_BYTES;
    FOR_UNROLLED (uint place = 0; place < input_BYTES; place++)
        places |= (uint)(order_digit(bits << slack, 8 * place) != 0) << place;
    return places;
}

/* Gives the group, in two words that were zero, the bits that any of its work-items has. */
INLINE void differences_share(local uint *words, order_t differences)
{
    atomic_or(words, (uint)differences);
    if (input_BYTES == 8)
        atomic_or(words + 1, (uint)((ulong)differences >> 32));
    group_barrier();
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

/* Pass k sorts by the kth place of the route. One more copies the items home if there is no such
 * place, or if an odd number of passes would have the first overwrite its own input. Finishing
 * pieces does that too. */
typedef struct {
    side_t from, to;
    uint number, place;
    /* The digit is the order shifted down, and masked. */
    uint shift, mask;
    uint sorts, copies;
    /* Keys that are not wanted need not outlive the last pass. */
    uint writes_keys;
    /* See seams.cl. */
    uint has_seams;
    /* A constant: one group takes all the tiles, in turn. */
    uint is_alone;
} pass_t;

/* The digit is what the place has from the route's low bits up. */
INLINE void pass_aim(pass_t *pass, uint place, route_t route)
{
    uint lowest = max(8 * place, route.slack + route.low_bits);
    pass->place = place;
    pass->shift = lowest - route.slack;
    pass->mask = (DIGITS - 1) >> (lowest - 8 * place);
}

INLINE uint pass_digit(const pass_t *pass, order_t order)
{
    return (uint)(order >> pass->shift) & pass->mask;
}

INLINE bool route_ends_away(const call_t *c, route_t route)
{
    return !route.places || (c->arg.in_place && popcount(route.places) % 2);
}

/* Where the passes leave the pieces. */
INLINE uint split_side(const call_t *c, route_t route)
{
    return route_ends_away(c, route) ? SIDE_SCRATCH : SIDE_HOME;
}

INLINE pass_t pass_of(const call_t *c, uint number, route_t route)
{
    uint sorting = popcount(route.places), passes = sorting + route_ends_away(c, route);
    uint places = route.places;
    for (uint k = 0; k < number; k++)
        places &= places - 1;
    bool goes_home = (passes - number) % 2;
    pass_t pass = {.from = side_of(c, !number     ? SIDE_INPUT
                                      : goes_home ? SIDE_SCRATCH
                                                  : SIDE_HOME),
                   .to = side_of(c, goes_home ? SIDE_HOME : SIDE_SCRATCH),
                   .number = number,
                   .sorts = number < sorting,
                   .copies = number >= sorting && number < passes && !route.low_bits,
                   .writes_keys = KEYS_IN_OUTPUT | KEYS_IN_VALUES | (number + 1 < sorting) |
                                  (route.low_bits != 0)};
    pass_aim(&pass, places ? popcount(~places & (places - 1)) : PLACES - 1, route);
    return pass;
}

#define SORT_TILE (GROUP * SORT_ROWS)

typedef struct {
    uint number, first, items, next_is_whole;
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
        min((uint)c->count - first, number < tiling.whole_tiles ? SORT_TILE : tiling.short_items),
        number + 1 < tiling.whole_tiles};
    return tile;
}
