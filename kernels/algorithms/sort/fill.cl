/* Bare bytes need no moving: their counts say everything. */

/* For a group: writes `key` to the outputs from `begin` up to `end`. */
INLINE void range_fill(const call_t *c, ulong begin, ulong end, uchar key)
{
    ulong head = end - begin, chunks = 0;
    if (output_PACKED && head >= 16) {
        head = -(size_t)output_address(c, begin) % 16;
        chunks = (end - begin - head) / 16;
    }
    for (ulong k = (ulong)LOCAL_ID; k < chunks; k += GROUP)
        ((global uint4 *)output_address(c, begin + head))[k] = (uint4)(key * 0x01010101u);
    for (ulong k = (ulong)LOCAL_ID; k < end - begin - 16 * chunks; k += GROUP)
        *output_address(c, begin + k + (k < head ? 0 : 16 * chunks)) = key;
}

/* For each group: fills its share of the outputs. starts[d] is where digit d begins. */
INLINE void share_fill(const call_t *c, const local uint *starts)
{
    ulong share = DIVIDE_UP(c->count, get_num_groups(0));
    ulong begin = min(GROUP_ID * share, c->count), end = min(begin + share, c->count);
    uint digit = 0;
    for (uint step = 128; step; step /= 2)
        digit += starts[digit + step] <= begin ? step : 0;
    for (; begin < end; digit++) {
        ulong next = digit < 255 ? min((ulong)starts[digit + 1], end) : end;
        range_fill(c, begin, next, (uchar)(digit ^ c->arg.flip));
        begin = next;
    }
}
