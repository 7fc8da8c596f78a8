/* A share of an axis on a group. */
#include "algorithms/rows/batch.cl"

INLINE void share_fold(const call_t *c, local carry_t *slots, share_t share)
{
    uint lane_bits = (uint)c->arg.lane_bits;
    team_t team = team_of(lane_bits, (uint)c->arg.near_bits);
    ulong row = share.first_row + team.row;
    ulong items = row < c->count ? share.end - share.begin : 0;
    /* Lanes take turns, which coalesces, unless the order matters. */
    ulong each = (items + team.lanes - 1) >> lane_bits;
    ulong skipped = min(COMMUTES ? team.lane : team.lane * each, items);
    ulong left =
        COMMUTES ? (items - skipped + team.lanes - 1) >> lane_bits : min(each, items - skipped);
    uint k_step = COMMUTES ? team.lanes : 1;
    ulong k = share.begin + skipped, step = k_step * ROW_ITEM_STEP(c);
    ulong place = row_place(c, row_extent(c, row), k);

    carry_t carry = carry_identity(c), total;
    batch_t batch;
#pragma unroll 1
    for (; left >= AT_ONCE; left -= AT_ONCE) {
        batch_load(c, &batch, place, step, AT_ONCE);
        carry = carry_combine(c, carry,
                              carry_from(batch_fold(c, &batch, place, step, AT_ONCE, k, k_step)));
        k += AT_ONCE * k_step;
        place += AT_ONCE * step;
    }
    batch_load(c, &batch, place, step, (uint)left);
    carry = carry_combine(c, carry,
                          carry_from(batch_fold(c, &batch, place, step, (uint)left, k, k_step)));
    team_scan(c, slots, team, carry, &total);
    if (row < c->count && team.lane == 0)
        chunk_conclude(c, row, share.chunk, total);
}

#if SCANS

INLINE uint batch_count(ulong k, ulong end)
{
    return (uint)min(end - min(k, end), (ulong)AT_ONCE);
}

#if CHAINS
#include "algorithms/rows/axis_chain.cl"
#else
/* In each round, a row's lanes take neighbouring batches. The next round's loads are under way
 * while they wait for each other. */
INLINE void share_scan(const call_t *c, local carry_t *slots, share_t share)
{
    team_t team = team_of((uint)c->arg.lane_bits, (uint)c->arg.near_bits);
    ulong row = share.first_row + team.row, end = row < c->count ? share.end : 0;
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

#endif
