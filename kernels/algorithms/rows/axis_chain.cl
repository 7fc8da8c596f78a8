/* A scan along an axis in one pass, with FORWARD_PROGRESS. A group holds a chunk of each row of its
 * block, a batch for each lane, and gets what precedes it from the groups of earlier chunks.
 *
 * They form a Fenwick tree whose radix is a row's lanes. Each chunk posts the total of the longest
 * aligned power of that many chunks that it ends. A prefix then takes one look for each digit of
 * the chunk's number, and is always folded in the same order. */
#include "collective/carry.cl"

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

/* For the whole group. The row's last lane knows the chunk's `total`. */
INLINE carry_t chunk_look_back(const call_t *c, local carry_t *slots, team_t team, ulong row,
                               uint chunk, carry_t total)
{
    uint bits = (uint)c->arg.lane_bits, last = team.lanes - 1;
    bool owes = row < c->count && team.lane == last;
    carry_t before = carry_identity(c);
    for (uint shift = 0;; shift += bits) {
        uint number = chunk >> shift, digit = number & last;
        if (owes && digit != last) {
            carry_post(chunk_slot(c, row, chunk), status_tag(c, false),
                       carry_combine(c, before, total));
            owes = false;
        }
        if (!number)
            return before;
        carry_t seen = carry_identity(c);
        global ulong *slot = chunk_slot(c, row, ((number - digit + team.lane + 1) << shift) - 1);
        if (row < c->count && team.lane < digit)
            while (carry_peek(slot, false, &seen) != status_tag(c, false))
                status_pause();
        before = carry_combine(c, lanes_fold(c, slots, team, seen, digit), before);
    }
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

INLINE void share_scan(const call_t *c, local carry_t *slots, share_t share)
{
    team_t team = team_of((uint)c->arg.lane_bits, (uint)c->arg.near_bits);
    ulong row = share.first_row + team.row, k = share.begin + team.lane * AT_ONCE;
    ulong step = ROW_ITEM_STEP(c), place = row_place(c, row_extent(c, row), k);
    uint count = batch_count(k, row < c->count ? share.end : 0);
    batch_t batch;
    batch_load(c, &batch, place, step, count);
    matrix_prefetch(c);
    carry_t sum = carry_from(batch_fold(c, &batch, place, step, count, 0, 0));
    carry_t before = lanes_fold(c, slots, team, sum, team.lane);
    carry_t earlier =
        chunk_look_back(c, slots, team, row, (uint)share.chunk, carry_combine(c, before, sum));
    batch_emit(c, &batch, place, step, count, carry_combine(c, earlier, before));
}
