/* Ranking a row of keys within a window. */

/* The selected byte of key_unflipped, in fewer instructions. */
INLINE uint key_digit(bits_t key, uint selector)
{
#if KEY_IS_FLOAT && input_BYTES == 4
    return isnan(as_float(key)) ? DIGITS - 1
                                : byte_select(abs(as_int(key)) | (~key & KEY_SIGN), selector, 4);
#elif KEY_IS_FLOAT && input_BYTES == 8 && HAS_FP64
    /* Negating is subtracting one and inverting. */
    ulong negative = as_ulong(as_long(key) >> 63);
    uint inverted = (uint)negative | (selector == byte_selector(7, 8) ? 0x80 : 0);
    uint digit = (byte_select(key + negative, selector, 8) ^ inverted) % DIGITS;
    return isnan(as_double(key)) ? DIGITS - 1 : digit;
#else
    return byte_select(key_unflipped(key), selector, input_BYTES);
#endif
}

/* Takes the digit's next places for all lanes that have it, in the lanes' order. */
INLINE uint window_rank(local ushort *cursors, local uint *match_table, uint digit)
{
    lanes_t peers = window_match(match_table, digit);
    uint lane = (uint)LOCAL_ID % WINDOW;
    uint place = cursors[digit] + (uint)popcount(peers & lanes_below(lane));
    window_barrier();
    if (!(peers & lanes_above(lane)))
        cursors[digit] = (ushort)(place + 1);
    window_unmatch(match_table, digit);
    return place;
}
