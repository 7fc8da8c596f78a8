/* Groups that count the input in local memory and add their counts to shared totals, for the
 * histogram and the sort. The includer gives tally_t, and pack_tally, which counts item j of a
 * pack. */
#include "tile/input_rows.cl"
#include "tile/rows.cl"

INLINE void rows_tally(const call_t *c, tally_t *tally, const held_t *held, span_t span, int rows,
                       bool whole)
{
    FOR_ROWS (r) {
        uint valid = row_valid(span, r, whole);
        FOR_PACK (j) {
            if (valid >> j & 1)
                pack_tally(c, tally, &held->row[r].input, j);
        }
    }
}

/* Counts this group's share of the input. */
INLINE void input_tally(const call_t *c, tally_t *tally)
{
    for (uint tile = GROUP_ID; tile < tile_count(c, TILE); tile += (uint)get_num_groups(0)) {
        span_t span = span_of_tile(c, tile, ROWS);
        held_t held;
        held_load(c, &held, span, ROWS);
        if (PTX && span_is_whole(span, ROWS))
            rows_tally(c, tally, &held, span, ROWS, true);
        else
            rows_tally(c, tally, &held, span, ROWS, false);
    }
}

/* The totals must be zero before any group adds to them. Where groups may wait, the first to start
 * clears them, which saves a launch. Each of these functions is for the whole group. */

#if CLASS_GPU

#define IS_ONLY_GROUP (get_num_groups(0) == 1)

/* Whether this group must clear the totals. It includes a barrier. */
INLINE bool clearing_claim(const call_t *c, local uint *ticket)
{
    if (LOCAL_ID == 0)
        *ticket = (PTX ? true : IS_ONLY_GROUP) ? GROUP_ID : ticket_draw(c, 0);
    group_barrier();
    return *ticket == 0;
}

INLINE void clearing_announce(const call_t *c, bool cleared)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (cleared && LOCAL_ID == 0 && !IS_ONLY_GROUP) {
        device_fence();
        status_word_store(status_words(c), status_tag(c, false), 0);
    }
}

/* Also waits for the group's own counts. */
INLINE void clearing_await(const call_t *c)
{
    const global uint *tag = (const global uint *)status_words(c) + 1;
    while (LOCAL_ID == 0 && !IS_ONLY_GROUP && device_acquire(tag) != status_tag(c, false))
        status_pause();
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

#else

#define clearing_claim(c, ticket) ((void)(ticket), group_barrier(), false)
#define clearing_announce(c, cleared) ((void)(cleared))
#define clearing_await(c) group_barrier()

#endif
