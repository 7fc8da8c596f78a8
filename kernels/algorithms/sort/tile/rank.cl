/* Ranking a row of keys within a window. */

/* What names a pass's digit, in under 16 bits. Whole bytes take fewer instructions. */
INLINE uint digit_selector(const pass_t *pass)
{
    return SPLITS ? pass->mask << 8 | pass->shift : byte_selector(pass->place, input_BYTES);
}

INLINE uint digit_select(order_t word, uint selector)
{
    return SPLITS ? (uint)(word >> selector % 256) & selector >> 8
                  : byte_select(word, selector, input_BYTES);
}

/* The selected digit of key_unflipped, in fewer instructions. */
INLINE uint key_digit(bits_t key, uint selector)
{
#if KEY_IS_FLOAT && input_BYTES == 4
    return digit_select(isnan(as_float(key)) ? KEY_ONES : abs(as_int(key)) | (~key & KEY_SIGN),
                        selector);
#elif KEY_IS_FLOAT && input_BYTES == 8 && HAS_FP64
    /* Negating is subtracting one and inverting. */
    ulong negative = as_ulong(as_long(key) >> 63);
    uint ones = digit_select(KEY_ONES, selector);
    uint inverted = ((uint)negative & ones) | digit_select(KEY_SIGN, selector);
    return isnan(as_double(key)) ? ones : digit_select(key + negative, selector) ^ inverted;
#else
    return digit_select(key_unflipped(key), selector);
#endif
}

/* Takes the digit's next places for all lanes that have it, in the lanes' order. */
INLINE uint window_rank(local ushort *cursors, local uint *match_table, uint digit)
{
    lanes_t peers = window_match(match_table, digit);
    uint lane = (uint)LOCAL_ID % WINDOW;
    uint place = cursors[digit] + (uint)popcount(peers & lanes_below(lane));
    window_barrier();
    bool is_last = !(peers & lanes_above(lane));
    if (is_last)
        cursors[digit] = (ushort)(place + 1);
    window_unmatch(match_table, digit, peers, is_last);
    return place;
}
