/* A share of an axis on a group. */
#include "algorithms/rows/batch.cl"

/* c->count if the work-item has no row. */
INLINE ulong team_row(const call_t *c, team_t team, share_t share)
{
    return team.row < (uint)c->arg.block_rows ? min(share.first_row + team.row, c->count)
                                              : c->count;
}

/* How many items from k up to `end` make the next batch. */
INLINE uint batch_count(ulong k, ulong end)
{
    return (uint)min(end - min(k, end), (ulong)AT_ONCE);
}

INLINE void share_fold(const call_t *c, local carry_t *slots, share_t share)
{
    team_t team = team_of(c->arg.lanes, c->arg.apart);
    ulong row = team_row(c, team, share), end = row < c->count ? share.end : 0;
    /* Lanes take turns, which coalesces, unless the order matters. */
    ulong k = share.begin + team.lane * (COMMUTES ? 1 : c->arg.lane_length);
    if (!COMMUTES)
        end = min(end, k + c->arg.lane_length);
    uint k_step = COMMUTES ? team.lanes : 1;
    ulong step = k_step * ROW_ITEM_STEP(c), place = row_place(c, row_extent(c, row), k);

    carry_t carry = carry_identity(c);
    batch_t batch;
#pragma unroll 1
    for (; k + (AT_ONCE - 1) * k_step < end; k += AT_ONCE * k_step) {
        batch_load(c, &batch, place, step, AT_ONCE);
        carry = carry_combine(c, carry,
                              carry_from(batch_fold(c, &batch, place, step, AT_ONCE, k, k_step)));
        place += AT_ONCE * step;
    }
    if (k < end) {
        uint left = (uint)(end - k);
        left = COMMUTES ? small_quotient(left + team.lanes - 1, c->arg.lanes) : left;
        batch_load(c, &batch, place, step, left);
        carry = carry_combine(c, carry,
                              carry_from(batch_fold(c, &batch, place, step, left, k, k_step)));
    }
    carry = team_fold(c, slots, team, carry, team.lanes);
    if (row < c->count && team.lane == 0)
        chunk_conclude(c, row, share.chunk, carry);
}

#if CHAINS
#include "algorithms/rows/axis_chain.cl"
#elif SCANS
/* In each round, a row's lanes take neighbouring batches. The next round's loads are under way
 * while they wait for each other. */
INLINE void share_scan(const call_t *c, local carry_t *slots, share_t share)
{
    team_t team = team_of(c->arg.lanes, c->arg.apart);
    ulong row = team_row(c, team, share), end = row < c->count ? share.end : 0;
    ulong step = ROW_ITEM_STEP(c), round = team.lanes * AT_ONCE, mine = team.lane * AT_ONCE;
    ulong place = row_place(c, row_extent(c, row), share.begin + mine);
    carry_t earlier = chunk_prefix(c, row, share.chunk);
    batch_t next;
    batch_load(c, &next, place, step, batch_count(share.begin + mine, end));
    for (ulong k = share.begin; k < share.end; k += round) {
        batch_t batch = next;
        uint count = batch_count(k + mine, end);
        if (k + round < share.end)
            batch_load(c, &next, place + round * step, step, batch_count(k + round + mine, end));
        carry_t total, sum = carry_from(batch_fold(c, &batch, place, step, count, 0, 0));
        carry_t before = team_scan(c, slots, team, sum, &total);
        batch_emit(c, &batch, place, step, count, carry_combine(c, earlier, before));
        earlier = carry_combine(c, earlier, total);
        place += round * step;
    }
}
#endif
