/* Every pass in one launch. Tickets run through the tiles of one pass and on into the next, so a
 * group only ever waits for tiles that running groups hold. */

INLINE uint ticket_share(const call_t *c, local shared_t *shared, uint tickets)
{
    if (LOCAL_ID == 0)
        shared->ticket = ticket_draw(c, tickets);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return shared->ticket;
}

/* Waits until what the first `tickets` tiles wrote can be read. */
INLINE void tiles_await(const call_t *c, uint tickets)
{
    while (LOCAL_ID == 0 && tickets && device_acquire(&survey_of(c)->finished) < tickets)
        status_pause();
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

KERNEL(passes)
{
    local shared_t shared;
    /* A fence for each tile would stall the group, so it reports once, on leaving the pass. */
    local uint unreported;
    BEGIN_CALL(c);
    uint varying = survey_of(c)->varying, passes = pass_count(c, varying);
    tiling_t tiling = tiling_of(c);
    uint ticket = ticket_share(c, &shared, passes * tiling.tiles);
    for (uint number = 0; number < passes; number++) {
        uint first = number * tiling.tiles;
        if (ticket - first >= tiling.tiles)
            continue;
        pass_t pass = pass_begin(c, &shared, number, varying);
        if (LOCAL_ID == 0)
            unreported = 0;
        tiles_await(c, first);
        do {
            tile_t tile = tile_of(c, tiling, ticket - first);
            if (pass.sorts) {
                tile_sort(c, &shared, &pass, tile);
            } else {
                items_copy(&pass.to, &pass.from, tile.first + (uint)LOCAL_ID,
                           tile.first + tile.items, GROUP);
                group_barrier();
            }
            if (LOCAL_ID == 0)
                unreported++;
            ticket = ticket_share(c, &shared, passes * tiling.tiles);
        } while (ticket - first < tiling.tiles);
        if (LOCAL_ID == 0 && number + 1 < passes) {
            device_fence();
            atomic_add(&survey_of(c)->finished, unreported);
        }
        END_CALL();
    }
}
