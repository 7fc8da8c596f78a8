/* One pass over one tile, on NVIDIA. Each warp holds a stretch of the tile in registers and has a
 * cursor for each digit. Keys, and then loads, are put in order in local memory, so that they leave
 * in runs. Work-item d looks after digit d; tables are indexed by the digit before its flip. */
#include "sort/warp.cl"

/* A gap after every 32 places keeps evenly spread digits, as sorted input has, in separate banks.
 */
#define STAGE_LENGTH (SORT_TILE + SORT_TILE / TEAM)

INLINE uint stage_index(uint place)
{
    return place + place / TEAM;
}

typedef struct {
    union {
        uint counts[TEAMS][DIGITS];
        uint4 count_quads[TEAMS][DIGITS / 4];
        bits_t keys[STAGE_LENGTH];
        load_t loads[LOAD_BYTES ? STAGE_LENGTH : 1];
    } stage;
    /* Each warp's next place in the sorted tile. */
    ushort cursors[TEAMS][DIGITS];
    /* Where in the output each digit begins, and how far from the sorted tile's places it is. */
    uint bases[DIGITS], offsets[DIGITS];
    group_t group;
    uint ticket;
} shared_t;

/* A work-item's part of a tile. */
typedef struct {
    /* Constants: the tile is full; it has at most so many rows. */
    uint whole, most_rows;
    tile_t tile;
    uint rows;
    /* Its items are `first` and those a warp apart. */
    uint id, first, real_items;
} part_t;

/* A short tile skips rows this many at a time, so that they still overlap each other's waits. */
#define ROWS_TOGETHER 4

#define FOR_SORT_ROWS(r, part)                                                                     \
    FOR_UNROLLED (uint r = 0; r < SORT_ROWS; r++)                                                  \
        if (r < (part)->most_rows)

INLINE part_t part_of(tile_t tile, bool whole)
{
    uint id = obscured((uint)LOCAL_ID), items = tile.items = whole ? SORT_TILE : tile.items;
    uint rows = DIVIDE_UP(items, GROUP), first = id / TEAM * TEAM * rows + id % TEAM;
    uint real_items = whole ? rows : min(DIVIDE_UP(items - min(first, items), TEAM), rows);
    part_t part = {whole,     whole ? SORT_ROWS : SHORT_ROWS, tile, rows, id, tile.first + first,
                   real_items};
    return part;
}

INLINE void keys_count(local shared_t *shared, const pass_t *pass, const part_t *part, bits_t *keys)
{
    FOR_SORT_ROWS (r, part)
        keys[r] = r < part->real_items ? key_get(&pass->from, (ulong)part->first + r * TEAM) : 0;
    FOR_UNROLLED (uint k = 0; k < DIGITS / 4; k += TEAM)
        (shared->stage.count_quads[part->id / TEAM] + part->id % TEAM)[k] = (uint4)(0);
    warp_sync();
    uint selector = byte_selector(pass->shift / 8);
    FOR_SORT_ROWS (r, part) {
        if (r < part->real_items)
            atomic_inc(shared->stage.counts[part->id / TEAM] + key_digit(keys[r], selector));
    }
}

typedef struct {
    /* Where the tables have it, how many of the tile's keys do, and the place of the first. */
    uint index, count, start;
} digit_t;

INLINE bool has_digit(const part_t *part)
{
    return GROUP == DIGITS ? true : part->id < DIGITS;
}

/* Turns the warps' counts into cursors, and gives this work-item's digit. */
INLINE digit_t cursors_scan(const call_t *c, local shared_t *shared, const pass_t *pass,
                            const part_t *part)
{
    digit_t digit = {order_digit((order_t)c->word.flip, pass->shift) ^ part->id % DIGITS, 0, 0};
    uint counts[TEAMS] = {0}, total;
    if (has_digit(part)) {
        FOR_UNROLLED (int team = 0; team < TEAMS; team++)
            digit.count += counts[team] = shared->stage.counts[team][digit.index];
        chain_announce(c, pass, part->tile.number, part->id, digit.count);
    }
    uint cursor = digit.start = group_scan(&shared->group, digit.count, &total);
    if (has_digit(part)) {
        FOR_UNROLLED (int team = 0; team < TEAMS; team++) {
            shared->cursors[team][digit.index] = (ushort)cursor;
            cursor += counts[team];
        }
    }
    return digit;
}

INLINE void offsets_find(const call_t *c, local shared_t *shared, const pass_t *pass,
                         const part_t *part, digit_t digit)
{
    if (has_digit(part))
        shared->offsets[digit.index] =
            chain_prefix(c, pass, part->tile.number, part->id, digit.count) +
            shared->bases[part->id] - digit.start;
    warp_sync();
}

/* Also notes the keys' places, two to a word. Lanes past the tile's end come after every real one,
 * so they take nobody's place. */
INLINE void keys_stage(local shared_t *shared, const pass_t *pass, const part_t *part,
                       const bits_t *keys, uint *places)
{
    uint selector = obscured(byte_selector(pass->shift / 8));
    order_t zero = KEY_IS_FLOAT ? selector >> 16 : 0;
    FOR_SORT_ROWS (r, part) {
        uint place = 0;
        if (r / ROWS_TOGETHER * ROWS_TOGETHER < part->rows)
            place = stage_index(warp_rank(shared->cursors[part->id / TEAM],
                                          key_digit((bits_t)(keys[r] ^ zero), selector)));
        if (r < part->real_items)
            shared->stage.keys[place] = keys[r];
        places[r / 2] = r % 2 ? places_join(places[r / 2], place) : place;
    }
}

/* Writing part of a 32-byte sector makes the L2 cache read the rest from memory, which is much of a
 * pass's time. So that only a run's ends do it, warps take overlapping windows of a whole
 * tile, and each writes the sectors that begin in the window's first step. */
#define MOST_WINDOWS DIVIDE_UP(SORT_TILE, TEAMS *(TEAM + 1 - SECTOR_ITEMS))
#define FOR_WINDOWS(w, part)                                                                       \
    FOR_UNROLLED (uint w = 0; w < MOST_WINDOWS; w++)                                               \
        if (w * TEAMS * window_step(part) < (part)->most_rows * GROUP)

INLINE uint window_step(const part_t *part)
{
    return part->whole ? TEAM + 1 - SECTOR_ITEMS : TEAM;
}

INLINE uint window_place(const part_t *part, uint window)
{
    return part->id / TEAM * window_step(part) + part->id % TEAM +
           window * TEAMS * window_step(part);
}

INLINE bool window_is_real(const part_t *part, uint window)
{
    return (part->whole && (window + 1) * TEAMS * window_step(part) + TEAM <= SORT_TILE) ||
           window_place(part, window) < part->tile.items;
}

INLINE bool window_is_skipped(const part_t *part, uint window)
{
    return !part->whole && window / ROWS_TOGETHER * ROWS_TOGETHER >= part->rows;
}

INLINE uint window_index(const part_t *part, uint window)
{
    return stage_index(window_is_real(part, window) ? window_place(part, window) : 0);
}

INLINE uint window_target(const local shared_t *shared, const part_t *part, uint window, uint digit)
{
    return window_place(part, window) + shared->offsets[digit];
}

INLINE bool window_writes(const pass_t *pass, const part_t *part, uint window, uint target)
{
    uint into_sector =
        part->whole ? (target + (uint)(size_t)pass->to.keys / input_BYTES) % SECTOR_ITEMS : 0;
    bool owns =
        part->id % TEAM - into_sector < window_step(part) || (!window && part->id < into_sector);
    return owns & window_is_real(part, window);
}

/* Notes each key's digit, four to a word. */
INLINE void keys_write(const local shared_t *shared, const pass_t *pass, const part_t *part,
                       uint *digits)
{
    uint selector = byte_selector(pass->shift / 8);
    FOR_WINDOWS (w, part) {
        digits[w / 4] = w % 4 ? digits[w / 4] : 0;
        if (window_is_skipped(part, w))
            continue;
        bits_t key = shared->stage.keys[window_index(part, w)];
        uint digit = key_digit(key, selector);
        uint target = window_target(shared, part, w, digit);
        if (pass->writes_keys && window_writes(pass, part, w, target))
            key_put(&pass->to, target, key);
        digits[w / 4] |= digit << w % 4 * 8;
    }
}

INLINE void loads_write(local shared_t *shared, const pass_t *pass, part_t part,
                        const load_t *loads, const uint *places, uint *digits)
{
    part.id = obscured(part.id);
    FOR_WINDOWS (w, &part) {
        if (w % 4 == 0)
            digits[w / 4] = obscured(digits[w / 4]);
    }
    group_barrier();
    FOR_SORT_ROWS (r, &part) {
        if (r < part.real_items)
            shared->stage.loads[places[r / 2] >> r % 2 * 16 & 0xffff] = loads[r];
    }
    group_barrier();
    FOR_WINDOWS (w, &part) {
        if (window_is_skipped(&part, w))
            continue;
        load_t load = shared->stage.loads[window_index(&part, w)];
        uint target = window_target(shared, &part, w, order_digit(digits[w / 4], w % 4 * 8));
        if (window_writes(pass, &part, w, target))
            load_put(&pass->to, target, load);
    }
}

INLINE void part_sort(const call_t *c, local shared_t *shared, const pass_t *pass, part_t part)
{
    bits_t keys[SORT_ROWS];
    keys_count(shared, pass, &part, keys);
    group_barrier();
    digit_t digit = cursors_scan(c, shared, pass, &part);
    group_barrier();

    /* Most tiles look back only when the earlier ones have had time to announce their counts. */
    uint places[DIVIDE_UP(SORT_ROWS, 2)], digits[DIVIDE_UP(MOST_WINDOWS, 4)];
    bool early = chain_closes_block(part.tile.number);
    if (early)
        offsets_find(c, shared, pass, &part, digit);
    keys_stage(shared, pass, &part, keys, places);
    load_t loads[SORT_ROWS];
    FOR_SORT_ROWS (r, &part)
        loads[r] = load_get(&pass->from, r < part.real_items ? (ulong)part.first + r * TEAM : 0);
    if (!early)
        offsets_find(c, shared, pass, &part, digit);
    group_barrier();

    keys_write(shared, pass, &part, digits);
    if (LOAD_BYTES)
        loads_write(shared, pass, part, loads, places, digits);
}

/* As in tile_plain.cl. */
INLINE void tile_sort(const call_t *c, local shared_t *shared, const pass_t *pass, tile_t tile)
{
    if (tile.items < SORT_TILE)
        part_sort(c, shared, pass, part_of(tile, false));
    else
        part_sort(c, shared, pass, part_of(tile, true));
}
