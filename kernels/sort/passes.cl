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
    uint varying = survey_of(c)->varying, passes = popcount(varying);
    bool copies = pass_count(c, varying) > passes;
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
            tile_sort(c, &shared, &pass, tile_of(c, tiling, ticket - first));
            if (LOCAL_ID == 0)
                unreported++;
            ticket = ticket_share(c, &shared, passes * tiling.tiles);
        } while (ticket - first < tiling.tiles);
        if (LOCAL_ID == 0 && (number + 1 < passes || copies)) {
            device_fence();
            atomic_add(&survey_of(c)->finished, unreported);
        }
        END_CALL();
    }
    tiles_await(c, copies ? passes * tiling.tiles : 0);
    pass_t last = pass_of(c, passes, varying);
    items_copy(&last.to, &last.from, get_global_id(0), copies ? c->count : 0, get_global_size(0));
    END_CALL();
}
