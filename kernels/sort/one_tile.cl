/* A short sort on the portable class: one group makes every pass over the only tile. */

KERNEL(small)
{
    local shared_t shared;
    local uint varying;
    BEGIN_CALL(c);
    if (LOCAL_ID == 0)
        varying = 0;
    group_barrier();
    side_t input = side_of(c, SIDE_INPUT);
    order_t differences = 0;
    for (uint i = (uint)LOCAL_ID; i < c->count; i += GROUP)
        differences |= key_order(c, key_get(&input, i)) ^ key_order(c, key_get(&input, 0));
    uint places = 0;
    FOR_UNROLLED (uint place = 0; place < PLACES; place++)
        places |= (uint)(order_digit(differences, 8 * place) != 0) << place;
    if (places)
        atomic_or(&varying, places);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint sorting = popcount(varying);
    tile_t only = {0, 0, (uint)c->count};
    for (uint number = 0; number < sorting; number++) {
        pass_t pass = pass_of(c, number, varying);
        range_count(c, &pass, shared.bases, 0, only.items);
        digits_scan(&shared.group, shared.bases);
        tile_sort(c, &shared, &pass, only);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    pass_t last = pass_of(c, sorting, varying);
    if (last.copies)
        items_copy(&last.to, &last.from, (ulong)LOCAL_ID, c->count, GROUP);
    barrier(CLK_GLOBAL_MEM_FENCE);
    values_follow(c);
    END_CALL();
}
