/* Carries across the lanes of a subgroup. */
#include "collective/carry.cl"

#define SUBGROUPS (GROUP / SUBGROUP_SIZE)

#if SUBGROUP_SIZE > 1

INLINE carry_t subgroup_read(carry_t mine, uint lane)
{
    uint words[CARRY_WORDS];
    carry_split(mine, words);
    FOR_CARRY_WORDS (w)
        words[w] = subgroup_shuffle(words[w], lane);
    return carry_join(words);
}

/* Lanes that have no neighbour so far below get any lane's. */
INLINE carry_t subgroup_read_below(carry_t mine, uint distance)
{
    uint words[CARRY_WORDS];
    carry_split(mine, words);
    FOR_CARRY_WORDS (w)
        words[w] = subgroup_shuffle_up(words[w], distance);
    return carry_join(words);
}

/* Each lane gets the fold of the `lanes` lanes up to it, a power of two, or of as many as there
 * are. */
INLINE carry_t subgroup_scan(const call_t *c, carry_t mine, uint lanes)
{
    FOR_UNROLLED (uint step = 0; step < 6; step++) {
        if (1u << step < SUBGROUP_SIZE && 1u << step < lanes) {
            carry_t below = subgroup_read_below(mine, 1u << step);
            if (SUBGROUP_LANE >= 1u << step)
                mine = carry_combine(c, below, mine);
        }
    }
    return mine;
}

#else
#define subgroup_read(mine, lane) (mine)
#define subgroup_scan(c, mine, lanes) (mine)
#endif
