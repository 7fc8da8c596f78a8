/* Bare bytes on cores: each counts its share of the input, and then fills its share of the output.
 */

#define SHARE_COUNTS(c, share) ((global uint *)WORK(c, counts) + (share)*DIGITS)

INLINE void share_count(const call_t *c)
{
    /* Copies take turns, so that equal neighbours do not wait for each other's increments. */
    enum { COPIES = 4, BATCH = 16 };
    side_t input = side_of(c, SIDE_INPUT);
    uint counts[COPIES][DIGITS + 24] = {{0}};
    ulong i = c->count * GROUP_ID / c->arg.groups, end = c->count * (GROUP_ID + 1) / c->arg.groups;
    for (; i + BATCH <= end; i += BATCH) {
        lines_fetch(input.keys + (i + 512) * input.key_step, input.key_step, BATCH);
        FOR_UNROLLED (uint b = 0; b < BATCH; b++)
            counts[b % COPIES][key_order(c, key_get(&input, i + b))]++;
    }
    for (; i < end; i++)
        counts[0][key_order(c, key_get(&input, i))]++;
    for (uint digit = 0; digit < DIGITS; digit++) {
        for (uint copy = 1; copy < COPIES; copy++)
            counts[0][digit] += counts[copy][digit];
        SHARE_COUNTS(c, GROUP_ID)[digit] = counts[0][digit];
    }
}

KERNEL(count)
{
    WITH_CALL(c, share_count(c));
}

INLINE void bytes_fill(const call_t *c, local uint *starts)
{
    if (c->arg.groups == 1)
        share_count(c);
    for (uint digit = 0, start = 0; digit < DIGITS; digit++) {
        starts[digit] = start;
        for (uint share = 0; share < c->arg.groups; share++)
            start += SHARE_COUNTS(c, share)[digit];
    }
    share_fill(c, starts);
}

KERNEL(fill)
{
    local uint starts[DIGITS];
    WITH_CALL(c, bytes_fill(c, starts))
}
