/* One pass over one tile. Each window holds a stretch of the tile in registers and has a cursor for
 * each digit. Keys, and then payloads, are put in order in local memory, so that they leave in
 * runs.
 */
#include "algorithms/sort/tile/part.cl"
#include "algorithms/sort/tile/prefetch.cl"
#include "algorithms/sort/tile/rank.cl"
#include "algorithms/sort/tile/seams.cl"
#include "algorithms/sort/tile/write.cl"

INLINE void keys_count(local shared_t *shared, const pass_t *pass, const part_t *part, bits_t *keys)
{
    FOR_SORT_ROWS (r, part)
        keys[r] = r < part->real_items ? key_get(&pass->from, (ulong)part->first + r * WINDOW) : 0;
    local uint *counts = shared->stage.counts[part->id / WINDOW];
    FOR_HELD (uint k = 0; k < DIGITS / 4; k += WINDOW)
        ((local uint4 *)counts + part->id % WINDOW)[k] = (uint4)(0);
    window_barrier();
    uint selector = digit_selector(pass);
    FOR_SORT_ROWS (r, part) {
        if (r < part->real_items)
            atomic_inc(counts + key_digit(keys[r], selector));
    }
}

/* Turns the windows' counts into cursors. */
INLINE void cursors_scan(const call_t *c, local shared_t *shared, const pass_t *pass,
                         const part_t *part, my_digits_t *mine)
{
    uint counts[DIGITS_EACH][WINDOWS], sum = 0, total;
    FOR_PART_DIGITS (n, part) {
        uint d = part_digit(part, n);
        mine->count[n] = 0;
        FOR_UNROLLED (int w = 0; w < WINDOWS; w++)
            mine->count[n] += counts[n][w] = shared->stage.counts[w][table_index(c, pass, d)];
        if (!pass->is_alone && !IS_WITHHELD(part->tile.number))
            lookback_announce(c, pass, part->tile.number, d, mine->count[n]);
        sum += mine->count[n];
    }
    uint cursor = group_scan(c, &shared->group, sum, &total);
    FOR_PART_DIGITS (n, part) {
        uint d = part_digit(part, n);
        mine->start[n] = cursor;
        FOR_UNROLLED (int w = 0; w < WINDOWS; w++) {
            shared->cursors[w][table_index(c, pass, d)] = (ushort)cursor;
            cursor += counts[n][w];
        }
    }
}

INLINE void offsets_find(const call_t *c, local shared_t *shared, const pass_t *pass,
                         const part_t *part, const my_digits_t *mine)
{
    FOR_PART_DIGITS (n, part) {
        uint d = part_digit(part, n);
        uint before = 0, missing = NO_TILE;
        if (!pass->is_alone)
            missing = lookback_prefix(c, pass, part->tile.number, d, mine->count[n], &before);
        shared->offsets[table_index(c, pass, d)] = before + shared->bases[d] - mine->start[n];
        if (pass->is_alone)
            shared->bases[d] += mine->count[n];
        if (!FORWARD_PROGRESS && missing != NO_TILE)
            atomic_xchg(&shared->missing_tile, missing);
    }
}

/* Counts the digits of so many items from `first` on. */
INLINE void range_count(const call_t *c, const pass_t *pass, local uint *counts, uint first,
                        uint items)
{
    FOR_MY_DIGITS (d)
        counts[d] = 0;
    group_barrier();
    enum { AT_ONCE = SPLITS ? DIVIDE_UP(LOADS_IN_FLIGHT, 2) : 1 };
#pragma nounroll
    for (uint k = (uint)LOCAL_ID; k < items; k += (pass->is_alone ? AT_ONCE : 1) * GROUP) {
        bits_t keys[AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            keys[n] = key_get(&pass->from, (ulong)first + min(k + n * GROUP, items - 1));
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++) {
            if (!n || (pass->is_alone && k + n * GROUP < items))
                atomic_inc(counts + pass_digit(pass, key_order(c, keys[n])));
        }
    }
    group_barrier();
}

/* Counts and announces a tile whose owner is late. The offsets are to be found again anyway, so
 * their table does the counting. */
INLINE void missing_tile_announce(const call_t *c, local shared_t *shared, const pass_t *pass,
                                  tile_t tile)
{
    range_count(c, pass, shared->offsets, tile.first, tile.items);
    if (LOCAL_ID == 0)
        shared->missing_tile = NO_TILE;
    FOR_MY_DIGITS (d)
        lookback_announce(c, pass, tile.number, d, shared->offsets[d]);
    group_barrier_global();
}

/* Also notes the keys' places, two to a word. Lanes past the tile's end come after every real one,
 * so they take nobody's place. */
INLINE void keys_stage(const call_t *c, local shared_t *shared, const pass_t *pass,
                       const part_t *part, const bits_t *keys, uint *places)
{
    uint selector = obscured(digit_selector(pass), UNKNOWN_ZERO(c));
    order_t zero = KEY_IS_FLOAT ? selector >> 16 : 0;
    uint window = part->id / WINDOW;
    local uint *match_table = shared->match_tables + (SUBGROUP_SIZE > 1 ? 0 : window * DIGITS);
    FOR_SORT_ROWS (r, part) {
        uint place = 0;
        if (!row_is_skipped(part, r))
            place = window_rank(shared->cursors[window], match_table,
                                key_digit((bits_t)(keys[r] ^ zero), selector));
        place = STAGE_INDEX(place);
        if (r < part->real_items)
            shared->stage.keys[place] = (staged_key_t)keys[r];
        places[r / 2] = r % 2 ? shorts_join(places[r / 2], place) : place;
        if ((PAYLOAD_BYTES | STAGES_HALVES) && r % 2)
            places[r / 2] = settled(places[r / 2], UNKNOWN_ZERO(c));
        branches_rejoin();
    }
}

INLINE void part_sort(const call_t *c, local shared_t *shared, const pass_t *pass, part_t part)
{
    bits_t keys[SORT_ROWS];
    keys_count(shared, pass, &part, keys);
    group_barrier();
    my_digits_t mine;
    cursors_scan(c, shared, pass, &part, &mine);
    group_barrier();

    /* Most tiles look back only when the earlier ones have had time to announce their counts. */
    uint places[DIVIDE_UP(SORT_ROWS, 2)], digits[DIVIDE_UP(MOST_SLICES, ROWS_TOGETHER)];
    bool early = EMULATES_GROUPS ? false : lookback_closes_block(part.tile.number);
    if (early) {
        offsets_find(c, shared, pass, &part, &mine);
        if (SUBGROUP_SIZE > 1)
            window_barrier();
    }
    keys_stage(c, shared, pass, &part, keys, places);
    uint low_words[STAGES_HALVES ? MOST_SLICES : 1];
#if STAGES_HALVES
    low_words_take(c, shared, part, low_words);
    FOR_SORT_ROWS (r, &part) {
        if (r < part.real_items)
            shared->stage.keys[row_place(places, r)] = (uint)(keys[r] >> 32);
    }
#endif
    bool minds_seams = part_minds_seams(pass, &part);
    if (minds_seams) {
        payloads_prefetch(&pass->from, part.tile.first, part.tile.items);
        seams_peek(c, pass, &part, &mine);
        if (!early)
            offsets_find(c, shared, pass, &part, &mine);
        if (EMULATES_GROUPS || pass->has_seams)
            seams_blank(c, shared, pass, &part, &mine);
    }
    payload_t payloads[SORT_ROWS];
    FOR_SORT_ROWS (r, &part)
        payloads[r] =
            payload_get(&pass->from, r < part.real_items ? (ulong)part.first + r * WINDOW : 0);
    /* With a flag in place of the count, compilers give this loop two entries. Intel's CPU runtime
     * cannot vectorise that, and then aborts at a ballot. */
    for (uint looks = 0;; looks++) {
        if (minds_seams)
            seams_await(c, pass, &part);
        else if (looks >= early)
            offsets_find(c, shared, pass, &part, &mine);
        if (SEAM_BYTES)
            group_barrier_global();
        else
            group_barrier();
        if (FORWARD_PROGRESS || pass->is_alone || shared->missing_tile == NO_TILE)
            break;
        missing_tile_announce(c, shared, pass, tile_of(c, tiling_of(c), shared->missing_tile));
    }

    keys_write(c, shared, pass, &part, low_words, digits);
    if (PAYLOAD_BYTES)
        payloads_write(c, shared, pass, part, payloads, places, digits);
}

/* Readies the local memory, once for all tiles. A barrier must follow. */
INLINE void scatter_init(local shared_t *shared)
{
    for (uint k = (uint)LOCAL_ID; SUBGROUP_SIZE == 1 && k < WINDOWS * DIGITS; k += GROUP)
        shared->match_tables[k] = 0;
    if (!FORWARD_PROGRESS && LOCAL_ID == 0)
        shared->missing_tile = NO_TILE;
}

/* A barrier must part two calls. */
INLINE void tile_sort(const call_t *c, local shared_t *shared, const pass_t *pass, tile_t tile)
{
    if (WHOLE_TILES_APART ? tile.items < SORT_TILE : true)
        part_sort(c, shared, pass, part_of(c, tile, false));
    else
        part_sort(c, shared, pass, part_of(c, tile, true));
}
