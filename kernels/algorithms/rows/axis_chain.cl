/* A scan along an axis in one pass. A group holds a chunk of each row of its
 * block, a batch for each lane, and gets what precedes it from the groups of earlier chunks.
 *
 * They form a Fenwick tree whose radix is a row's lanes. Each chunk posts the total of the longest
 * aligned power of that many chunks that it ends. A prefix then takes one look for each digit of
 * the chunk's number, and is always folded in the same order.
 *
 * Without FORWARD_PROGRESS, a group that misses a chunk's word does that chunk's work up to the
 * posting, as in collective/lookback.cl. In place it might meet results there, so a launch with
 * SCAN_ONLY_TOTALS posts them all first. */
#include "collective/carry.cl"

typedef struct {
    carry_t slots[GROUP];
    uint missing, ticket;
} chain_t;

INLINE global ulong *chunk_slot(const call_t *c, ulong row, ulong chunk)
{
    return status_words(c) + (chunk * c->arg.count + row) * (CARRY_STATUS_BYTES(CARRY_BYTES) / 8);
}

/* For the whole group. Gives the fold of what the row's first `count` lanes have. */
INLINE carry_t lanes_fold(const call_t *c, local carry_t *slots, team_t team, carry_t mine,
                          uint count)
{
    slots[LOCAL_ID] = mine;
    group_barrier();
    local const carry_t *slot = slots + ((uint)LOCAL_ID - team.lane * team.apart);
    carry_t carry = carry_identity(c);
    for (uint lane = 0; lane < count; lane++)
        carry = carry_combine(c, carry, slot[lane * team.apart]);
    group_barrier();
    return carry;
}

/* For the whole group. The row's last lane knows the chunk's `total`. Gives a chunk whose word is
 * missing, or else NO_TILE and, unless it `only_posts`, the fold of the earlier chunks. */
INLINE uint chunk_look_back(const call_t *c, local chain_t *shared, team_t team, ulong row,
                            uint chunk, carry_t total, bool only_posts, carry_t *before)
{
    uint bits = (uint)c->arg.lane_bits, last = team.lanes - 1, missing = NO_TILE;
    bool owes = row < c->count && team.lane == last && (only_posts || !IS_WITHHELD(chunk));
    *before = carry_identity(c);
    for (uint shift = 0; missing == NO_TILE; shift += bits) {
        uint number = chunk >> shift, digit = number & last;
        if (owes && digit != last) {
            carry_post(chunk_slot(c, row, chunk), lookback_tag(c, false),
                       carry_combine(c, *before, total));
            owes = false;
        }
        branches_rejoin();
        if (!number || (only_posts && digit != last))
            break;
        carry_t seen = carry_identity(c);
        uint wanted = ((number - digit + team.lane + 1) << shift) - 1;
        bool is_seen = row >= c->count || team.lane >= digit;
        for (uint looks = 0; !is_seen; looks++) {
            is_seen = carry_peek(chunk_slot(c, row, wanted), INSISTS(looks), &seen) ==
                      lookback_tag(c, false);
            if (is_seen || !IS_PATIENT(looks))
                break;
            status_pause();
        }
        if (!FORWARD_PROGRESS && !is_seen)
            atomic_min(&shared->missing, wanted);
        *before = carry_combine(c, lanes_fold(c, shared->slots, team, seen, digit), *before);
        if (!FORWARD_PROGRESS) {
            missing = shared->missing;
            group_barrier();
        }
    }
    return missing;
}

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

INLINE void chain_scan(const call_t *c, local chain_t *shared)
{
    share_t share = share_of(c, group_in_order(c, &shared->ticket));
    team_t team = team_of((uint)c->arg.lane_bits, (uint)c->arg.near_bits);
    ulong row = share.first_row + team.row, step = ROW_ITEM_STEP(c), place = 0;
    bool emits = FORWARD_PROGRESS ? true : c->arg.pass != SCAN_ONLY_TOTALS;
    uint mine = (uint)share.chunk, count = 0;
    batch_t batch;
    carry_t before = carry_identity(c), earlier = before;
    for (uint chunk = mine; chunk != NO_TILE;) {
        ulong k = chunk * c->arg.chunk_length + team.lane * AT_ONCE;
        place = row_place(c, row_extent(c, row), k);
        count = batch_count(k, row < c->count ? c->arg.row_length : 0);
        batch_load(c, &batch, place, step, count);
        matrix_prefetch(c);
        if (!FORWARD_PROGRESS && LOCAL_ID == 0)
            shared->missing = NO_TILE;
        carry_t sum = carry_from(batch_fold(c, &batch, place, step, count, 0, 0));
        before = lanes_fold(c, shared->slots, team, sum, team.lane);
        uint missing = chunk_look_back(c, shared, team, row, chunk, carry_combine(c, before, sum),
                                       !FORWARD_PROGRESS && (chunk != mine || !emits), &earlier);
        chunk = FORWARD_PROGRESS ? NO_TILE : chunk == mine || missing != NO_TILE ? missing : mine;
        /* The next turn must see what was posted. */
        if (!FORWARD_PROGRESS && (EMULATES_GROUPS || chunk != NO_TILE))
            group_barrier_global();
    }
    batch_emit(c, &batch, place, step, emits ? count : 0, carry_combine(c, earlier, before));
}

KERNEL(scan)
{
    local chain_t shared;
    WITH_CALL(c, chain_scan(c, &shared))
}
