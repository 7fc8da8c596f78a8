/* A pass's local memory, and a work-item's part of a tile. Tables are indexed by the digit before
 * its flip. */

#define STAGE_LENGTH STAGE_INDEX(SORT_TILE)

/* A tile of 8-byte keys can be twice as long if they pass the stage a word at a time. */
#if STAGES_HALVES
typedef uint staged_key_t;
#else
typedef bits_t staged_key_t;
#endif

typedef struct {
    union {
        uint counts[WINDOWS][DIGITS];
        staged_key_t keys[STAGE_LENGTH];
        payload_t payloads[PAYLOAD_BYTES ? STAGE_LENGTH : 1];
    } __attribute__((aligned(16))) stage;
    /* Each window's next place in the sorted tile. */
    ushort cursors[WINDOWS][DIGITS];
    /* Where in the output each digit begins, and how far from the sorted tile's places it is. */
    uint bases[DIGITS], offsets[DIGITS];
    /* See window_match. */
    uint match_tables[SUBGROUP_SIZE > 1 ? 1 : WINDOWS *DIGITS];
    group_t group;
    uint ticket, missing_tile, route_words[3];
} shared_t;

STATIC_ASSERT(the_host_knows_the_local_memory, sizeof(shared_t) - sizeof(((shared_t *)0)->stage) <=
                                                   SORT_TABLES_BYTES(GROUP, SUBGROUP_SIZE));

typedef struct {
    /* Constants: the tile is full; it has at most so many rows. */
    uint whole, most_rows;
    tile_t tile;
    uint rows;
    /* Its items are `first` and those a window apart. */
    uint id, first, real_items;
} part_t;

/* A short tile skips rows this many at a time, so that they still overlap each other's waits. */
#define ROWS_TOGETHER 4

#define FOR_SORT_ROWS(r, part)                                                                     \
    FOR_HELD (uint r = 0; r < (EMULATES_GROUPS ? (part)->rows : SORT_ROWS); r++)                   \
        if (EMULATES_GROUPS || r < (part)->most_rows)

INLINE bool row_is_skipped(const part_t *part, uint r)
{
    return EMULATES_GROUPS || part->whole ? false : r / ROWS_TOGETHER * ROWS_TOGETHER >= part->rows;
}

INLINE part_t part_of(const call_t *c, tile_t tile, bool whole)
{
    /* Otherwise addresses are worked out ahead of the loop over tiles, and held in registers. */
    uint id = obscured((uint)LOCAL_ID, UNKNOWN_ZERO(c) & tile.number),
         items = tile.items = whole ? SORT_TILE : tile.items;
    uint rows = DIVIDE_UP(items, GROUP), first = id / WINDOW * WINDOW * rows + id % WINDOW;
    uint real_items = whole ? rows : min(DIVIDE_UP(items - min(first, items), WINDOW), rows);
    part_t part = {whole,     whole ? SORT_ROWS : SHORT_ROWS, tile, rows, id, tile.first + first,
                   real_items};
    return part;
}

/* For each of this work-item's digits: how many of the tile's keys have it, the first one's place,
 * and what seams.cl knows of the next tile. */
typedef struct {
    uint count[DIGITS_EACH], start[DIGITS_EACH], next[DIGITS_EACH];
} my_digits_t;

INLINE uint part_digit(const part_t *part, uint n)
{
    return part->id * DIGITS_EACH + n;
}

#define FOR_PART_DIGITS(n, part)                                                                   \
    FOR_HELD (uint n = 0; n < DIGITS_EACH; n++)                                                    \
        if (GROUP <= DIGITS || part_digit(part, n) < DIGITS)

INLINE uint table_index(const call_t *c, const pass_t *pass, uint digit)
{
    return pass_digit(pass, (order_t)c->arg.flip) ^ digit;
}
