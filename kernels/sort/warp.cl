/* Ranking within a warp, in PTX. */

INLINE void warp_sync(void)
{
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

/* Gives `value`, in a way that keeps the compiler from computing things from it early, or once for
 * two phases, and then holding them in scarce registers. */
INLINE uint obscured(uint value)
{
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, 0, 31, -1;" : "+r"(value));
    return value;
}

/* One instruction picks a byte of a word, given this selector. */
INLINE uint byte_selector(uint place)
{
    return input_BYTES == 8 ? place : 0x4440 + place;
}

INLINE uint byte_select(order_t word, uint selector)
{
    uint bytes;
    __asm__("prmt.b32 %0, %1, %2, %3;"
            : "=r"(bytes)
            : "r"((uint)word), "r"((uint)((ulong)word >> 32)), "r"(selector));
    return input_BYTES == 8 ? bytes % DIGITS : bytes;
}

/* The selected byte of key_unflipped, in fewer instructions. */
INLINE uint key_digit(bits_t key, uint selector)
{
#if KEY_IS_FLOAT && input_BYTES == 4
    return isnan(as_float(key)) ? DIGITS - 1
                                : byte_select(abs(as_int(key)) | (~key & KEY_SIGN), selector);
#elif KEY_IS_FLOAT && input_BYTES == 8
    /* Negating is subtracting one and inverting. */
    ulong negative = as_ulong(as_long(key) >> 63);
    uint inverted = (uint)negative | (selector == 7 ? 0x80 : 0);
    uint digit = (byte_select(key + negative, selector) ^ inverted) % DIGITS;
    return isnan(as_double(key)) ? DIGITS - 1 : digit;
#else
    return byte_select(key_unflipped(key), selector);
#endif
}

/* Unlike shifting, this is nothing that the compiler could undo. */
INLINE uint places_join(uint low, uint high)
{
    __asm__("prmt.b32 %0, %0, %1, 0x5410;" : "+r"(low) : "r"(high));
    return low;
}

/* The lanes that have this lane's digit. Eight votes are faster than match.any. */
INLINE uint warp_peers(uint digit)
{
    uint agreeing[8];
    FOR_UNROLLED (uint bit = 0; bit < 8; bit++)
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;"
                         "  @!p not.b32 %0, %0; }"
                         : "=r"(agreeing[bit])
                         : "r"(digit & 1 << bit));
    uint peers = agreeing[0] & agreeing[1];
    FOR_UNROLLED (uint bit = 2; bit < 8; bit += 2)
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;"
                : "+r"(peers)
                : "r"(agreeing[bit]), "r"(agreeing[bit + 1]));
    return peers;
}

/* Takes the digit's next places for all lanes that have it, in the lanes' order. */
INLINE uint warp_rank(local ushort *cursors, uint digit)
{
    uint peers = warp_peers(digit), below, above;
    __asm__("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    __asm__("mov.u32 %0, %%lanemask_gt;" : "=r"(above));
    uint before = popcount(peers & below);
    uint place = cursors[digit] + before;
    warp_sync();
    if (!(peers & above))
        cursors[digit] = (ushort)(place + 1);
    warp_sync();
    return place;
}
