/* A pass with no waiting. Each group takes an even share of the tiles: one launch counts their
 * digits, one turns the counts into prefixes, and one sorts. */

INLINE global uint *share_counts(const call_t *c, uint share)
{
    return (global uint *)(c->work + c->word.counts) + (ulong)share * DIGITS;
}

INLINE uint share_first_tile(const call_t *c, const pass_t *pass, uint share)
{
    return share_begin(share, (uint)c->word.groups, pass->sorts ? tiling_of(c).tiles : 0);
}

KERNEL(count)
{
    local uint counts[DIGITS];
    BEGIN_CALL(c);
    pass_t pass = pass_of(c, (uint)c->word.pass, survey_of(c)->varying);
    range_count(c, &pass, counts,
                tile_of(c, tiling_of(c), share_first_tile(c, &pass, GROUP_ID)).first,
                tile_of(c, tiling_of(c), share_first_tile(c, &pass, GROUP_ID + 1)).first);
    FOR_MY_DIGITS (d)
        share_counts(c, GROUP_ID)[d] = counts[d];
    END_CALL();
}

/* One group for each digit. */
KERNEL(prefixes)
{
    local group_t group;
    BEGIN_CALL(c);
    uint begin = share_begin((uint)LOCAL_ID, GROUP, (uint)c->word.groups);
    uint end = share_begin((uint)LOCAL_ID + 1, GROUP, (uint)c->word.groups);
    uint mine = 0, total;
    for (uint share = begin; share < end; share++)
        mine += share_counts(c, share)[GROUP_ID];
    uint before = group_scan(&group, mine, &total);
    for (uint share = begin; share < end; share++) {
        uint count = share_counts(c, share)[GROUP_ID];
        share_counts(c, share)[GROUP_ID] = before;
        before += count;
    }
    END_CALL();
}

KERNEL(pass)
{
    local shared_t shared;
    BEGIN_CALL(c);
    pass_t pass = pass_begin(c, &shared, (uint)c->word.pass, survey_of(c)->varying);
    if (pass.copies)
        items_copy(&pass.to, &pass.from, get_global_id(0), c->count, get_global_size(0));
    FOR_MY_DIGITS (d)
        shared.bases[d] += share_counts(c, GROUP_ID)[d];
    uint end = share_first_tile(c, &pass, GROUP_ID + 1);
    for (uint tile = share_first_tile(c, &pass, GROUP_ID); tile < end; tile++) {
        tile_sort(c, &shared, &pass, tile_of(c, tiling_of(c), tile));
        group_barrier();
    }
}
