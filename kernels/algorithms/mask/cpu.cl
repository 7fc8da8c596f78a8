/* A mask on one core. */
#include "engine/tiles.cl"
#include "engine/cpu/prefetch.cl"
#include "engine/cpu/picks.cl"

#if output_TYPE == TYPE_BIT

INLINE void range_mask(const call_t *c, ulong begin, ulong end)
{
    typedef ulong loose_word __attribute__((aligned(1)));
    while (begin < end) {
        uint skew = (c->arg.output_start + begin) % 8;
        uint count = (uint)min(end - begin, skew ? 8UL - skew : 64);
        ulong picks = word_pick(c, begin, begin + count);
        global uchar *bytes = output_address(c, begin);
        if (count == 64)
            *(global loose_word *)bytes = picks;
        for (uint done = 0; done < count % 64; done += 8) {
            uint mine = (uint)low_bits(min(count - done, 8u)) << skew;
            uint bits = (uint)(picks >> done) << skew;
            bytes[done / 8] = (uchar)((bytes[done / 8] & ~mine) | (bits & mine));
        }
        begin += count;
    }
}

#else

INLINE void range_mask(const call_t *c, ulong begin, ulong end)
{
    for (ulong i = begin; i < end; i++)
        output_set(c, i, item_is_picked(c, i));
}

#endif

INLINE void share_mask(const call_t *c)
{
    uint tiles = tile_count(c, TILE), shares = (uint)get_num_groups(0);
    range_mask(c, tile_begin(c, share_begin(GROUP_ID, shares, tiles), TILE),
               tile_begin(c, share_begin(GROUP_ID + 1, shares, tiles), TILE));
}

KERNEL(mask)
{
    WITH_CALL(c, share_mask(c))
}
