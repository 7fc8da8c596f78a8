/* The passes. Groups draw tickets for tiles, so a group only ever waits for tiles that have been
 * begun. */

/* Finds where each digit's output begins. */
INLINE pass_t pass_begin(const call_t *c, local shared_t *shared, uint number, route_t route)
{
    pass_t pass = pass_of(c, number, route);
    FOR_MY_DIGITS (d)
        shared->offsets[d] = digit_histogram(c)->totals[pass.place][d];
    digits_scan(c, &shared->group, shared->offsets);
    /* A digit that is only the top of its place begins where the first of that kind does. */
    uint dropped = SPLITS && pass.place ? 8 - popcount(pass.mask) : 0;
    if (SPLITS | SEAM_BYTES)
        group_barrier();
    pass.has_seams = seams_are_many(c, &shared->group, &pass, dropped);
    FOR_MY_DIGITS (d)
        shared->bases[d] = shared->offsets[(d << dropped) % DIGITS];
    return pass;
}

INLINE uint ticket_share(const call_t *c, local shared_t *shared)
{
    if (LOCAL_ID == 0)
        shared->ticket = atomic_inc(digit_histogram(c)->tickets + c->arg.pass);
    group_barrier_global();
    return shared->ticket;
}

#if FORWARD_PROGRESS

/* Waits until what the first `tickets` tiles wrote can be read. */
INLINE void tiles_await(const call_t *c, uint tickets)
{
    while (LOCAL_ID == 0 && tickets && device_acquire(&digit_histogram(c)->finished) < tickets)
        status_pause();
    group_barrier_global();
}

/* Every pass in one launch: tickets run through the tiles of one pass and on into the next. A fence
 * for each tile would stall the group, so it counts the `unreported` ones, and reports on leaving
 * the pass. */
INLINE void passes_run(const call_t *c, local shared_t *shared, local uint *unreported)
{
    route_t route = route_choose(c, shared->route_words);
    uint passes = popcount(route.places);
    bool copies = pass_of(c, passes, route).copies;
    tiling_t tiling = tiling_of(c);
    scatter_init(shared);
    uint ticket = ticket_share(c, shared);
    for (uint number = 0; number < passes; number++) {
        uint first = number * tiling.tiles;
        if (ticket - first >= tiling.tiles)
            continue;
        pass_t pass = pass_begin(c, shared, number, route);
        if (LOCAL_ID == 0)
            *unreported = 0;
        tiles_await(c, first);
        do {
            tile_sort(c, shared, &pass, tile_of(c, tiling, ticket - first));
            if (LOCAL_ID == 0)
                ++*unreported;
            ticket = ticket_share(c, shared);
        } while (ticket - first < tiling.tiles);
        if (LOCAL_ID == 0 && (number + 1 < passes || copies)) {
            device_fence();
            atomic_add(&digit_histogram(c)->finished, *unreported);
        }
        branches_rejoin();
    }
    tiles_await(c, copies ? passes * tiling.tiles : 0);
    pass_t last = pass_of(c, passes, route);
    items_copy(&last.to, &last.from, get_global_id(0), copies ? c->count : 0, get_global_size(0));
}

KERNEL(passes)
{
    local shared_t shared;
    local uint unreported;
    WITH_CALL(c, passes_run(c, &shared, &unreported))
}

#else

/* Pass arg.pass, of which a group takes up to arg.turns tiles. Nothing is read back, so every pass
 * that there might be is launched, and spare ones end at once. */
INLINE void pass_run(const call_t *c, local shared_t *shared)
{
    scatter_init(shared);
    pass_t pass = pass_begin(c, shared, (uint)c->arg.pass, route_choose(c, shared->route_words));
    tiling_t tiling = tiling_of(c);
    for (uint turns = pass.sorts ? (uint)c->arg.turns : 0; turns > 0; turns--) {
        uint ticket = ticket_share(c, shared);
        if (ticket >= tiling.tiles)
            break;
        tile_sort(c, shared, &pass, tile_of(c, tiling, ticket));
        branches_rejoin();
    }
    items_copy(&pass.to, &pass.from, get_global_id(0), pass.copies ? c->count : 0,
               get_global_size(0));
}

KERNEL(pass)
{
    local shared_t shared;
    WITH_CALL(c, pass_run(c, &shared))
}

#endif
