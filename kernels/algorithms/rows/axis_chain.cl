/* A scan along an axis in one pass. A group holds a chunk of each row of its block in local
 * memory, and gets what precedes it from the groups of earlier chunks. A row's lanes take turns to
 * load and to store, so a narrow matrix moves in whole cache lines. In between, each scans a batch
 * of neighbours.
 *
 * Without FORWARD_PROGRESS, a group that misses a chunk's word does that chunk's work up to the
 * posting, as in collective/lookback.cl. In place it might meet results there, so a launch with
 * SCAN_ONLY_TOTALS posts them all first. */
#include "collective/carry.cl"

typedef struct {
    value_t stage[AT_ONCE * GROUP];
    carry_t slots[GROUP];
    uint missing, ticket;
} chain_t;

#include "algorithms/rows/chain_words.cl"

/* A work-item's items of a chunk when the lanes take turns: `count`, `step` places apart. */
typedef struct {
    ulong place, step, count;
} turns_t;

INLINE turns_t turns_of(const call_t *c, team_t team, ulong row, uint chunk)
{
    ulong k = chunk * c->arg.chunk_length + team.lane;
    ulong left = sub_sat(row < c->count ? c->arg.row_length : 0, k);
    uint items = (uint)min(left, c->arg.chunk_length);
    turns_t turns = {row_place(c, row_extent(c, row), k), team.lanes * ROW_ITEM_STEP(c),
                     small_quotient(items + team.lanes - 1, c->arg.lanes)};
    return turns;
}

/* Item n of a work-item's turns, and of its batch. The stage has the items in the order of a
 * matrix. An odd AT_ONCE spreads the batches over the banks. */
#define TURN_STAGED(n) shared->stage[(uint)LOCAL_ID + (n)*team.lanes * team.apart]
#define BATCH_STAGED(n) shared->stage[team.row + (team.lane * AT_ONCE + (n)) * team.apart]

/* Where the rows fill a matrix, each group asks the cache for an even piece of it. */
INLINE void matrix_prefetch(const call_t *c)
{
#if PREFETCHES
    ulong later = GROUP_ID * c->arg.piece + c->arg.ahead;
    if (LOCAL_ID == 0 && c->arg.piece && later + c->arg.piece <= c->arg.count * c->arg.row_length)
        range_prefetch(input_address(c, later), (uint)c->arg.piece * input_BYTES);
#else
    (void)c;
#endif
}

/* For the whole group. Gives the fold of the work-item's batch. */
INLINE sum_t chunk_load(const call_t *c, local chain_t *shared, team_t team, turns_t turns)
{
    bool has_row = team.row < team.apart;
    batch_t batch;
    matrix_prefetch(c);
    if (CONDITIONAL_LOADS_WAIT ? turns.count == AT_ONCE : false)
        batch_load(c, &batch, turns.place, turns.step, AT_ONCE);
    else
        batch_load(c, &batch, turns.place, turns.step, (uint)turns.count);
    if (has_row) {
        FOR_AT_ONCE (n) {
            value_t value = value_identity(c);
            if (n < (uint)turns.count)
                value = value_of(c, batch.items[n], turns.place + n * turns.step);
            TURN_STAGED(n) = value;
        }
    }
    group_barrier();
    sum_t sum = sum_identity(c);
    if (has_row) {
        FOR_AT_ONCE (n)
            sum = sum_combine(c, sum, BATCH_STAGED(n));
    }
    return sum;
}

/* For the whole group, which scans the stage as if nothing came before it. */
INLINE void stage_scan(const call_t *c, local chain_t *shared, team_t team, carry_t batch)
{
    carry_t total;
    value_t running = carry_to_sum(team_scan(c, shared->slots, team, batch, &total));
    if (team.row < team.apart) {
        /* A load behind a store would have to wait for it. */
        value_t next = BATCH_STAGED(0);
        FOR_AT_ONCE (n) {
            value_t before = running;
            running = value_combine(c, running, next);
            next = BATCH_STAGED(MIN_OF(n + 1, AT_ONCE - 1));
            BATCH_STAGED(n) = value_choose(c->arg.exclusive, before, running);
        }
    }
    group_barrier();
}

INLINE void chunk_store(const call_t *c, local const chain_t *shared, team_t team, turns_t turns,
                        value_t earlier)
{
    global uchar *to = output_address(c, turns.place);
    FOR_AT_ONCE (n) {
        if (n < (uint)turns.count)
            output_store_at(to, value_to_output(value_combine(c, earlier, TURN_STAGED(n))));
        to += turns.step * output_step(c);
    }
}

/* A group posts first, since others wait for that. Their words arrive while it scans the stage. */
INLINE void chain_scan(const call_t *c, local chain_t *shared)
{
    share_t share = share_of(c, group_in_order(c, &shared->ticket));
    team_t team = team_of(c->arg.lanes, c->arg.apart);
    ulong row = team_row(c, team, share);
    bool emits = FORWARD_PROGRESS ? true : c->arg.pass != SCAN_ONLY_TOTALS;
    uint mine = (uint)share.chunk;
    carry_t earlier = carry_identity(c);
    for (uint chunk = mine; chunk != NO_TILE;) {
        if (!FORWARD_PROGRESS && LOCAL_ID == 0)
            shared->missing = NO_TILE;
        bool needs_prefix = emits && chunk == mine;
        carry_t batch = carry_from(chunk_load(c, shared, team, turns_of(c, team, row, chunk)));
        uint gap =
            chunk_post(c, shared, team, row, chunk, batch, needs_prefix && IS_WITHHELD(mine));
        /* Only a chunk that will be stored needs this, but emulated groups skip no barrier. */
        if (EMULATES_GROUPS || needs_prefix)
            stage_scan(c, shared, team, batch);
        uint digits = needs_prefix && gap == NO_TILE ? DIVIDE_UP(32 - clz(mine), RADIX_BITS) : 0;
        earlier = words_fold(c, shared, team, row, chunk, digits, &gap);
        chunk = FORWARD_PROGRESS ? NO_TILE : chunk == mine || gap != NO_TILE ? gap : mine;
        /* The next turn must see what was posted. */
        if (!FORWARD_PROGRESS && (EMULATES_GROUPS || chunk != NO_TILE))
            group_barrier_global();
    }
    chunk_store(c, shared, team, turns_of(c, team, emits ? row : c->count, mine),
                carry_to_sum(earlier));
}

KERNEL(scan)
{
    local chain_t shared;
    WITH_CALL(c, chain_scan(c, &shared))
}
