/* Reductions and scans of rows of one length that lie side by side, as along an array's first axis.
 *
 * A group takes a block of neighbouring rows, so that its accesses are neighbours too. Where blocks
 * are too few to fill the device, rows are cut into chunks: `fold` gives each chunk's total, `join`
 * combines a row's totals, and `scan` starts each chunk from those before it.
 *
 *   Arrays      those of algorithms/rows/result.cl
 *   Arguments   blocks, block_rows, chunks, chunk_length, lane_length, exclusive; lanes, apart
 *               and join_lanes (divisors of team.cl); on cores, streaming; the region `partials`
 *   Build keys  those of core/rows.cl and core/value.cl, GROUP, CARRY_BYTES, and:
 *     SCANS    There is a result for each item, not for each row.
 *     CHAINS   A scan's chunks need no other launch: see axis_chain.cl. With PREFETCHES, a group
 *              asks the cache for arg.piece items, arg.ahead further on.
 *     JOINS_PRELUDE  A reduction folds and joins in one launch: see collective/prelude.cl.
 *     AT_ONCE  On groups: the items that a work-item loads together. On cores: the most rows in a
 *              block.
 *     FEW_ABREAST  On cores: arg.row_inner if that is small, or else 0. */
#include "algorithms/rows/result.cl"

#include "algorithms/rows/team.cl"

STATIC_ASSERT(the_host_knows_a_partial, sizeof(carry_t) <= CARRY_BYTES);

/* A group has the items from `begin` up to `end` of each row of a block. */
typedef struct {
    ulong first_row, chunk, begin, end;
} share_t;

INLINE share_t share_of(const call_t *c, uint group)
{
    uint chunk = c->arg.chunks > 1 ? group / (uint)c->arg.blocks : 0;
    ulong begin = chunk * c->arg.chunk_length;
    share_t share = {(group - chunk * (uint)c->arg.blocks) * c->arg.block_rows, chunk, begin,
                     min(begin + c->arg.chunk_length, c->arg.row_length)};
    return share;
}

INLINE global carry_t *partial_of(const call_t *c, ulong row, ulong chunk)
{
    return (global carry_t *)WORK(c, partials) + row * c->arg.chunks + chunk;
}

INLINE void chunk_conclude(const call_t *c, ulong row, ulong chunk, carry_t total)
{
    if (SCANS ? true : c->arg.chunks > 1)
        *partial_of(c, row, chunk) = total;
    else
        row_result_store(c, row, total, 0);
}

/* For a scan, it replaces each chunk's total by the fold of the earlier ones. */
INLINE void chunks_join(const call_t *c, local carry_t *slots, uint group)
{
    team_t team = team_of(c->arg.join_lanes, DIVISOR_OF_1);
    ulong row = (ulong)group * small_quotient(GROUP, c->arg.join_lanes) + team.row;
    /* For millions of chunks this may be one too many, which only leaves lanes idle. */
    uint chunks = (uint)c->arg.chunks, each = small_quotient(chunks - 1, c->arg.join_lanes) + 1;
    uint begin = team.lane * each;
    uint end = row < c->count ? min(begin + each, chunks) : 0;
    carry_t carry = carry_identity(c), total;
    for (uint chunk = begin; chunk < end; chunk++)
        carry = carry_combine(c, carry, *partial_of(c, row, chunk));
    carry = team_scan(c, slots, team, carry, &total);
#if SCANS
    for (uint chunk = begin; chunk < end; chunk++) {
        carry_t next = carry_combine(c, carry, *partial_of(c, row, chunk));
        *partial_of(c, row, chunk) = carry;
        carry = next;
    }
#else
    if (row < c->count && team.lane == 0)
        row_result_store(c, row, total, 0);
#endif
}

INLINE carry_t chunk_prefix(const call_t *c, ulong row, ulong chunk)
{
    carry_t prefix = carry_identity(c);
    if (chunk > 0 && row < c->count)
        prefix = *partial_of(c, row, chunk);
    return prefix;
}

#if CPU_ENGINE
#include "algorithms/rows/axis_cpu.cl"
#else
#include "algorithms/rows/axis_tile.cl"
#endif

#if JOINS_PRELUDE
#include "collective/prelude.cl"

INLINE void fold_and_join(const call_t *c, local carry_t *slots)
{
    if (c->arg.prelude_groups && !IS_PRELUDE(c)) {
        prelude_await(c);
        chunks_join(c, slots, MAIN_GROUP_ID(c));
        return;
    }
    share_fold(c, slots, share_of(c, GROUP_ID));
    if (c->arg.prelude_groups)
        prelude_end(c);
}

KERNEL(fold)
{
    local carry_t slots[GROUP];
    WITH_CALL(c, fold_and_join(c, slots))
}
#elif !CHAINS
KERNEL(fold)
{
    local carry_t slots[GROUP];
    WITH_CALL(c, share_fold(c, slots, share_of(c, GROUP_ID)))
}

KERNEL(join)
{
    local carry_t slots[GROUP];
    WITH_CALL(c, chunks_join(c, slots, GROUP_ID))
}
#endif

#if SCANS && !CHAINS
KERNEL(scan)
{
    local carry_t slots[GROUP];
    WITH_CALL(c, share_scan(c, slots, share_of(c, GROUP_ID)))
}
#endif
