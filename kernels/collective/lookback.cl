/* How a tile learns the fold of all earlier tiles within one launch: the decoupled look-back of
 * Merrill and Garland (2016), on two levels, with the fallback of Smith, Levien and Owens (2025).
 *
 * Tiles form blocks of WINDOW. Each tile posts its total, and folds those of the earlier tiles in
 * its block. The block's last tile posts the block's total, and later the prefix through the block.
 * A tile looks back over the blocks to the nearest prefix, and folds forward from there. Every
 * prefix is thus the same left-to-right fold of block totals, whichever was found first, and float
 * results do not depend on timing.
 *
 * Without FORWARD_PROGRESS, no wait is longer than PATIENCE looks. A group then does the missing
 * work itself and posts the same bits that its owner would: it makes the look-back of a block's
 * last tile, or has its caller fold a tile. So it finishes even if it never sees another group's
 * word.
 *
 * In a scan of short runs, a tile needs only the one before it. A fold that has such carries
 * defines carry_forgets. A LEAN_LOOKBACK does without that shortcut, which takes registers. */
#include "collective/window.cl"

#define IS_TOTAL 0u
#define IS_PREFIX 1u
#define IS_MISSING 2u
#define NO_BLOCK UINT_MAX

/* Where owners put their look-backs off, it is quicker to make one for them at once. */
#ifdef LOOKS_BACK_LATE
#define AWAITS_BLOCK(looks) false
#else
#define AWAITS_BLOCK IS_PATIENT
#endif

#if defined(carry_forgets) && !LEAN_LOOKBACK
#define ASKS_NEIGHBOUR 1
#else
#define ASKS_NEIGHBOUR 0
#endif

typedef struct {
    window_t tiles, blocks;
    carry_t within_block, block_total, before_block, neighbour;
    uint missing_tile, missing_block, neighbour_suffices;
} lookback_t;

/* Place WINDOW is the block's own slot. */
INLINE global ulong *lookback_slot(const call_t *c, uint block, uint place)
{
    return status_words(c) +
           ((ulong)block * (WINDOW + 1) + place) * (LOOKBACK_SLOT_BYTES(CARRY_BYTES) / 8);
}

INLINE bool lookback_closes_block(uint tile)
{
    return tile % WINDOW == WINDOW - 1;
}

/* For one work-item, as soon as the tile's total is known. Only helpers and neighbours need a last
 * tile's. */
INLINE void lookback_announce(const call_t *c, uint tile, carry_t total)
{
    if (FORWARD_PROGRESS && !ASKS_NEIGHBOUR ? !lookback_closes_block(tile) : true)
        carry_post(lookback_slot(c, tile / WINDOW, tile % WINDOW), lookback_tag(c, IS_TOTAL),
                   total);
}

INLINE bool lookback_is_announced(const call_t *c, uint tile)
{
    carry_t total;
    return carry_peek(lookback_slot(c, tile / WINDOW, tile % WINDOW), true, &total) ==
           lookback_tag(c, IS_TOTAL);
}

INLINE uint first_lane(lanes_t lanes)
{
    return (uint)popcount(~lanes & (lanes - 1));
}

/* For one window: folds the earlier tiles of the tile's block. A helper must find the tile's own
 * `total` too. */
INLINE void lookback_within_block(const call_t *c, local lookback_t *found, uint tile, bool helps,
                                  carry_t total)
{
    uint block = tile / WINDOW, earlier = tile % WINDOW;
    carry_t seen = carry_identity(c);
    uint state = WINDOW_LANE < earlier + helps ? IS_MISSING : IS_TOTAL;
    for (uint looks = 0;; looks++) {
        if (state == IS_MISSING && carry_peek(lookback_slot(c, block, WINDOW_LANE), INSISTS(looks),
                                              &seen) == lookback_tag(c, IS_TOTAL))
            state = IS_TOTAL;
        if (!subgroup_ballot(state == IS_MISSING) || !IS_PATIENT(looks))
            break;
        status_pause();
    }
    window_share(&found->tiles, seen, state);
    if (!WINDOW_LEADS)
        return;

    lanes_t missing = FORWARD_PROGRESS ? 0 : window_ballot(&found->tiles, state, IS_MISSING);
    if (!FORWARD_PROGRESS && WINDOW_LANE == 0)
        found->missing_tile = missing ? block * WINDOW + first_lane(missing) : NO_TILE;
    if (missing)
        return;
    carry_t within = carry_identity(c);
    if (earlier)
        within = window_fold(c, &found->tiles, seen, earlier);
    if (helps)
        total = window_read(&found->tiles, seen, earlier);
    if (WINDOW_LANE != 0)
        return;
    found->within_block = within;
    if (lookback_closes_block(tile)) {
        carry_t block_total = carry_combine(c, within, total);
        found->block_total = block_total;
        if (!helps && !IS_WITHHELD(tile))
            carry_post(lookback_slot(c, block, WINDOW), lookback_tag(c, IS_TOTAL), block_total);
    }
}

/* For one window: folds the blocks before this one. Lane k watches the block k + 1 back. */
INLINE void lookback_before_block(const call_t *c, local lookback_t *found, uint block)
{
    carry_t seen = carry_identity(c);
    uint state = WINDOW_LANE < min(block, (uint)WINDOW) ? IS_MISSING : IS_PREFIX;
    /* Where nobody helps, the last lane makes sure that there is a prefix to start from. */
    uint enough = FORWARD_PROGRESS && WINDOW_LANE == WINDOW - 1 ? IS_PREFIX : IS_TOTAL;
    for (uint looks = 0;; looks++) {
        if (state != IS_PREFIX)
            state = min(carry_peek(lookback_slot(c, block - 1 - WINDOW_LANE, WINDOW),
                                   INSISTS(looks), &seen) -
                            lookback_tag(c, IS_TOTAL),
                        IS_MISSING);
        if (!subgroup_ballot(state != IS_PREFIX && state != enough) || !AWAITS_BLOCK(looks))
            break;
        status_pause();
    }
    window_share(&found->blocks, seen, state);
    if (!WINDOW_LEADS)
        return;

    lanes_t prefixes = window_ballot(&found->blocks, state, IS_PREFIX);
    uint back = first_lane(prefixes), gap = NO_BLOCK;
    if (!FORWARD_PROGRESS) {
        lanes_t missing = window_ballot(&found->blocks, state, IS_MISSING);
        gap = !prefixes ? WINDOW - 1 : first_lane(missing) < back ? first_lane(missing) : NO_BLOCK;
        if (WINDOW_LANE == 0)
            found->missing_block = gap == NO_BLOCK ? NO_BLOCK : block - 1 - gap;
    }
    if (gap != NO_BLOCK)
        return;
    carry_t before = window_read(&found->blocks, seen, back);
    while (back-- > 0)
        before = carry_combine(c, before, window_read(&found->blocks, seen, back));
    if (WINDOW_LANE == 0)
        found->before_block = before;
}

#if ASKS_NEIGHBOUR
/* For the whole group. Gives whether the total of the tile before is all that this one needs, and
 * stores it in `before`. Waiting for it is likely to pay if this tile's own total forgets. */
INLINE bool lookback_ask_neighbour(const call_t *c, local lookback_t *found, uint tile,
                                   carry_t total, carry_t *before)
{
    bool asks = tile > 0 && carry_forgets(total);
    if (!EMULATES_GROUPS && !asks)
        return false;
    if (LOCAL_ID == 0) {
        carry_t seen = carry_identity(c);
        bool is_seen = false;
        for (uint looks = 0; asks; looks++) {
            is_seen = carry_peek(lookback_slot(c, (tile - 1) / WINDOW, (tile - 1) % WINDOW),
                                 INSISTS(looks), &seen) == lookback_tag(c, IS_TOTAL);
            if (is_seen || !IS_PATIENT(looks))
                break;
            status_pause();
        }
        bool suffices = is_seen && carry_forgets(seen);
        found->neighbour = seen;
        found->neighbour_suffices = suffices;
        if (suffices && lookback_closes_block(tile) && !IS_WITHHELD(tile))
            carry_post(lookback_slot(c, tile / WINDOW, WINDOW), lookback_tag(c, IS_PREFIX), total);
    }
    group_barrier();
    *before = found->neighbour;
    return found->neighbour_suffices;
}
#else
#define lookback_ask_neighbour(c, found, tile, total, before) false
#endif

/* For the whole group, whose tile `mine` has this total and has been announced. Stores the fold of
 * the earlier tiles in `before` and gives NO_TILE; or gives a tile that the caller must announce
 * before it asks again. It includes a barrier. */
INLINE uint lookback(const call_t *c, local lookback_t *found, uint mine, carry_t total,
                     carry_t *before)
{
    uint tile = mine, missing_tile = NO_TILE;
    for (bool is_over = lookback_ask_neighbour(c, found, mine, total, before); !is_over;) {
        bool helps = !FORWARD_PROGRESS && tile != mine;
        if (IN_WINDOW(0))
            lookback_within_block(c, found, tile, helps, total);
        if (IN_WINDOW(1))
            lookback_before_block(c, found, tile / WINDOW);
        group_barrier();

        missing_tile = FORWARD_PROGRESS ? NO_TILE : found->missing_tile;
        uint missing_block = FORWARD_PROGRESS ? NO_BLOCK : found->missing_block;
        bool is_found = missing_tile == NO_TILE && missing_block == NO_BLOCK;
        if (is_found && LOCAL_ID == 0 && lookback_closes_block(tile) &&
            (helps || !IS_WITHHELD(tile)))
            carry_post(lookback_slot(c, tile / WINDOW, WINDOW), lookback_tag(c, IS_PREFIX),
                       carry_combine(c, found->before_block, found->block_total));
        if (is_found && !helps)
            *before = carry_combine(c, found->before_block, found->within_block);
        is_over = FORWARD_PROGRESS || missing_tile != NO_TILE || (is_found && !helps);
        tile = is_found ? min(tile + WINDOW, mine) : (missing_block + 1) * WINDOW - 1;
        /* The next turn overwrites what was found, and must see what was posted. */
        if (!FORWARD_PROGRESS && (EMULATES_GROUPS || !is_found || helps))
            group_barrier_global();
    }
    return missing_tile;
}
