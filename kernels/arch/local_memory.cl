/* The back end for plain OpenCL C 1.2. A subgroup is one work-item. Up to 32 neighbours still form
 * a window, but talk through local memory, so the whole group calls these functions together. */

#define SUBGROUP_ATTRIBUTE

#define subgroup_ballot(yes) ((lanes_t)(yes))
#define window_barrier group_barrier

/* The lanes of the window that have this lane's byte. They find each other in the window's `table`
 * of 256 words, which is all zeros before and after. */
INLINE lanes_t window_match(local uint *table, uint byte)
{
    local_xor(table + byte, 1u << LOCAL_ID % 32);
    group_barrier();
    return table[byte];
}

/* Follows a window_barrier. One lane `leads` its peers, since atomics on one word take turns. It
 * flips their bits back, so the next match need not wait. */
INLINE void window_unmatch(local uint *table, uint byte, lanes_t peers, bool leads)
{
    if (leads)
        local_xor(table + byte, peers);
}
