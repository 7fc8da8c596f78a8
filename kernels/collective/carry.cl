/* Carries in the status buffer. */
#include "collective/status.cl"

#define CARRY_WORDS ((int)(sizeof(carry_t) / 4))
#define FOR_CARRY_WORDS(w) FOR_UNROLLED (int w = 0; w < CARRY_WORDS; w++)

STATIC_ASSERT(the_host_knows_the_carry, sizeof(carry_t) <= CARRY_BYTES);

INLINE void carry_post(global ulong *slot, uint tag, carry_t carry)
{
    uint words[CARRY_WORDS];
    carry_split(carry, words);
    FOR_CARRY_WORDS (w)
        status_word_store(slot + w, tag, words[w]);
}

/* Gives the slot's tag, or 0 if it was caught between two postings. */
INLINE uint carry_peek(global ulong *slot, bool insists, carry_t *carry)
{
    uint words[CARRY_WORDS], tag = 0;
    uint4 pair = 0;
    FOR_CARRY_WORDS (w) {
        if (CARRY_BYTES <= 4)
            pair.lo = status_word_load(slot, insists);
        else if (w % 2 == 0)
            pair = status_pair_load(slot + w, insists);
        uint2 word = w % 2 ? pair.hi : pair.lo;
        words[w] = word.x;
        tag = w == 0 || word.y == tag ? word.y : 0;
    }
    *carry = carry_join(words);
    return tag;
}

/* What an earlier launch has posted. */
INLINE carry_t carry_settled(global ulong *slot)
{
    carry_t carry;
    carry_peek(slot, false, &carry);
    return carry;
}
