/* Partial results, one for each group, in status memory. */

INLINE global ulong *partial_slot(const call_t *c, uint share)
{
    return status_words(c) + (ulong)share * (CARRY_STATUS_BYTES(CARRY_BYTES) / 8);
}

/* The fold of `count` of them. Unless an earlier launch has settled them, it waits for each, which
 * needs FORWARD_PROGRESS or groups that have all posted. */
INLINE carry_t partials_fold(const call_t *c, local group_t *group, uint from, uint count,
                             bool settled)
{
    uint each = DIVIDE_UP(count, GROUP);
    uint first = from + (uint)LOCAL_ID * each, end = min(first + each, from + count);
    carry_t mine;
    bool complete = false;
    for (bool insists = false; !complete; insists = true) {
        complete = true;
        mine = carry_identity(c);
        for (uint share = first; share < end; share += 4) {
            carry_t partials[4];
            bool seen[4];
            FOR_UNROLLED (uint k = 0; k < 4; k++) {
                uint tag =
                    carry_peek(partial_slot(c, min(share + k, end - 1)), insists, &partials[k]);
                seen[k] = settled || tag == status_tag(c, false);
            }
            FOR_UNROLLED (uint k = 0; k < 4; k++) {
                complete &= seen[k];
                if (seen[k] && share + k < end)
                    mine = carry_combine(c, mine, partials[k]);
            }
        }
    }
    return group_fold(c, group, mine);
}
