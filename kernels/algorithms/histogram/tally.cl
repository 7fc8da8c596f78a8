/* Groups that count the input in local memory and add their counts to shared totals, for the
 * histogram and the sort. */
#include "engine/tile/input_rows.cl"
#include "engine/tile/rows.cl"

/* The includer gives tally_t and this, which counts item j of a pack: item i of the call. */
INLINE void pack_tally(const call_t *c, tally_t *tally, const input_pack *pack, int j, ulong i);

INLINE void rows_tally(const call_t *c, tally_t *tally, const held_t *held, bounds_t bounds,
                       int rows, bool whole)
{
    FOR_ROWS (r) {
        uint valid = row_valid(bounds, r, whole);
        FOR_PACK (j) {
            if (valid >> j & 1)
                pack_tally(c, tally, &held->row[r].input, j, row_index(bounds, r) + (ulong)j);
        }
    }
}

/* Counts this group's share of the input. Groups read it backwards, since a cache is likely to hold
 * its end, and then holds its start for a sort's first pass. */
INLINE void input_tally(const call_t *c, tally_t *tally)
{
    uint tiles = tile_count(c, TILE);
    for (uint tile = GROUP_ID; tile < tiles; tile += (uint)get_num_groups(0)) {
        bounds_t bounds = bounds_of_tile(c, tiles - 1 - tile, ROWS);
        held_t held;
        held_load(c, &held, bounds, ROWS);
        if (!EMULATES_GROUPS && bounds_are_whole(bounds, ROWS))
            rows_tally(c, tally, &held, bounds, ROWS, true);
        else
            rows_tally(c, tally, &held, bounds, ROWS, false);
    }
}

/* The totals must be zero before any group adds to them. Where groups may wait, or there is just
 * one, the first clears them, which saves a launch. These functions are for the whole group. */

#define IS_ONLY_GROUP (get_num_groups(0) == 1)

#if FORWARD_PROGRESS

#define CLEARS (GROUP_ID == 0)
#define CLEARED_TAG(c) ((global uint *)((c)->status + STATUS_CLEARED))

INLINE void clearing_announce(const call_t *c)
{
    group_barrier_global();
    if (CLEARS && LOCAL_ID == 0 && !IS_ONLY_GROUP) {
        device_fence();
        atomic_xchg(CLEARED_TAG(c), status_tag(c, false));
    }
}

/* Also waits for the group's own counts. */
INLINE void clearing_await(const call_t *c)
{
    while (LOCAL_ID == 0 && !IS_ONLY_GROUP &&
           device_acquire(CLEARED_TAG(c)) != status_tag(c, false))
        status_pause();
    group_barrier_global();
}

#else

#define CLEARS IS_ONLY_GROUP
#define clearing_announce(c) group_barrier_global()
#define clearing_await(c) group_barrier()

#endif
