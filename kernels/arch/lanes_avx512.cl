/* What lanes.cl asks of a processor, for AVX-512. */

INLINE uint lanes_mask(int count, truths_t chosen)
{
    enum { LESS = 1 };
    chosen &= FIRST_LANES(count);
    return X86(cmpd512_mask, cmpq512_mask)(NATIVE(chosen), NATIVE((words_t)0), LESS, -1);
}

INLINE words_t lanes_load(const global word_t *from, int count, words_t rest)
{
    return WORDS(X86(loaddqusi512_mask, loaddqudi512_mask)((const private void *)(size_t)from,
                                                           NATIVE(rest), lanes_mask(count, -1)));
}

INLINE void lanes_store(global word_t *to, int count, words_t words)
{
    X86(storedqusi512_mask, storedqudi512_mask)
    ((private void *)(size_t)to, NATIVE(words), lanes_mask(count, -1));
}

#define FOR_LOADS FOR_UNROLLED
#define FOR_STORES FOR_UNROLLED

/* Zen cores are slow to compress into memory. */
#define lanes_compress(words, mask)                                                                \
    WORDS(line_compress(__builtin_astype(words, uint16), mask, WORD_BYTES))

INLINE words_t lanes_look_up(const words_t *table, uint first, uint entries, words_t indices)
{
#define LOOK_UP_IN(pair)                                                                           \
    WORDS(X86(vpermi2vard512, vpermi2varq512)(NATIVE((pair)[0]), NATIVE(indices),                  \
                                              NATIVE((pair)[1])))
    if (entries <= 2 * LANES || first >= 2 * LANES)
        return LOOK_UP_IN(table + first / (2 * LANES) * 2);
    return indices < 2 * LANES ? LOOK_UP_IN(table) : LOOK_UP_IN(table + 2);
}
