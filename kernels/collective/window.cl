/* A window is WINDOW neighbouring work-items that have each seen a carry in some state, and pool
 * what they saw. A group has two, so that a look-back can watch two things at once.
 *
 * Where IN_WINDOW holds, work-items call window_share together. Then, where WINDOW_LEADS holds too,
 * they call the other functions. */

#define WINDOW WINDOW_OF(GROUP, SUBGROUP_SIZE)

#if SUBGROUP_SIZE > 1

/* A window is a subgroup, and keeps everything in its lanes. */
typedef uchar window_t;

#define IN_WINDOW(number) (LOCAL_ID / WINDOW == (number) % SUBGROUPS)
#define WINDOW_LANE SUBGROUP_LANE
#define WINDOW_LEADS true

#define window_share(window, seen, state) (void)(window)
#define window_ballot(window, state, wanted) subgroup_ballot((state) == (wanted))
#define window_read(window, seen, lane) subgroup_read(seen, lane)

/* The fold of the first `lanes` lanes, which are at least one. */
#define window_fold(c, window, seen, lanes) subgroup_read(subgroup_scan(c, seen, WINDOW), (lanes)-1)

#else

/* Both windows are the group's first work-items, and the very first does their work. */
typedef struct {
    carry_t seen[WINDOW];
    uchar states[WINDOW];
} window_t;

#define IN_WINDOW(number) true
#define WINDOW_LANE ((uint)LOCAL_ID)
#define WINDOW_LEADS (LOCAL_ID == 0)

INLINE void window_share(local window_t *window, carry_t seen, uint state)
{
    if (LOCAL_ID < WINDOW) {
        window->seen[LOCAL_ID] = seen;
        window->states[LOCAL_ID] = (uchar)state;
    }
    group_barrier();
}

INLINE lanes_t window_ballot(local window_t *window, uint state, uint wanted)
{
    (void)state;
    /* Otherwise pocl-cuda's LLVM 19 reads sixteen at once, from an address that is not aligned. */
    volatile local uchar *states = window->states;
    lanes_t lanes = 0;
    FOR_HELD (uint lane = 0; lane < WINDOW; lane++)
        lanes |= (lanes_t)(states[lane] == wanted) << lane;
    return lanes;
}

#define window_read(window, mine, lane) (window)->seen[lane]

INLINE carry_t window_fold(const call_t *c, local window_t *window, carry_t mine, uint lanes)
{
    mine = window->seen[0];
    for (uint lane = 1; lane < lanes; lane++)
        mine = carry_combine(c, mine, window->seen[lane]);
    return mine;
}

#endif
