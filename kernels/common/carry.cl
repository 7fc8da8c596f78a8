/* Carries as words, and in status memory. */
#include "common/status.cl"

#define CARRY_WORDS ((int)DIVIDE_UP(sizeof(carry_t), 4))
#define FOR_CARRY_WORDS(w) FOR_UNROLLED (int w = 0; w < CARRY_WORDS; w++)

typedef union {
    uint w[CARRY_WORDS];
    carry_t carry;
} carry_words;

#ifdef STATUS_WORDS
/* The host sized the memory from its own estimate. */
typedef char carry_fits_its_status[CARRY_WORDS <= STATUS_WORDS ? 1 : -1];
#endif

INLINE carry_words carry_split(carry_t carry)
{
    carry_words words = {{0}};
    words.carry = carry;
    return words;
}

INLINE void carry_post(global ulong *slot, uint tag, carry_t carry)
{
    carry_words words = carry_split(carry);
    FOR_CARRY_WORDS (w)
        status_word_store(slot + w, tag, words.w[w]);
}

/* Gives the slot's tag, or 0 if it was caught between two postings. */
INLINE uint carry_peek(const global ulong *slot, carry_t *carry)
{
    carry_words words;
    uint tag = 0;
    uint4 pair = 0;
    FOR_CARRY_WORDS (w) {
        if (w % 2 == 0)
            pair = status_pair_load(slot + w);
        uint2 word = w % 2 ? pair.hi : pair.lo;
        words.w[w] = word.x;
        tag = w == 0 || word.y == tag ? word.y : 0;
    }
    *carry = words.carry;
    return tag;
}

/* Waits until this launch has posted to the slot, and gives the state bit. */
INLINE bool carry_await(const call_t *c, const global ulong *slot, carry_t *carry)
{
    uint tag;
    while ((tag = carry_peek(slot, carry)) / 2 != (uint)c->word.epoch)
        status_pause();
    return tag % 2;
}
