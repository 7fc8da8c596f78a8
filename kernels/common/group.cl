/* The one collective that the algorithms need: an ordered scan of one carry per work-item. */
#include "common/carry.cl"

#if PTX

/* A team is the work-items that can exchange values without a barrier. */
#define TEAM 32
#define TEAMS (GROUP / TEAM)

INLINE uint team_vote(bool yes)
{
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(votes)
                     : "r"((uint)yes));
    return votes;
}

INLINE carry_t team_read(carry_t mine, int lane)
{
    carry_words words = carry_split(mine);
    FOR_CARRY_WORDS (w)
        __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(words.w[w]) : "r"(lane));
    return words.carry;
}

/* Lanes that have no neighbour so far below get their own. */
INLINE carry_t team_read_below(carry_t mine, int distance)
{
    carry_words words = carry_split(mine);
    FOR_CARRY_WORDS (w)
        __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(words.w[w]) : "r"(distance));
    return words.carry;
}

/* Each lane gets the fold of the `lanes` lanes up to it, a power of two, or of as many as there
 * are. */
INLINE carry_t team_scan(carry_t mine, int lanes)
{
    FOR_UNROLLED (int distance = 1; distance < TEAM; distance *= 2) {
        if (distance < lanes) {
            carry_t below = team_read_below(mine, distance);
            if (LOCAL_ID % TEAM >= distance)
                mine = carry_combine(below, mine);
        }
    }
    return mine;
}

typedef struct {
    carry_t teams[TEAMS];
} group_t;

/* Gives the fold of the earlier work-items' carries. A barrier must part two uses of `group`. */
INLINE carry_t group_scan(local group_t *group, carry_t mine, carry_t *total)
{
    int lane = LOCAL_ID % TEAM, team = LOCAL_ID / TEAM;
    carry_t inclusive = team_scan(mine, TEAM);
    carry_t before = team_read_below(inclusive, 1);
    if (lane == 0)
        before = carry_identity();
    if (TEAMS == 1) {
        *total = team_read(inclusive, TEAM - 1);
        return before;
    }
    if (lane == TEAM - 1)
        group->teams[team] = inclusive;
    group_barrier();
    carry_t teams = team_scan(group->teams[lane % TEAMS], TEAMS);
    *total = team_read(teams, TEAMS - 1);
    carry_t earlier_teams = team_read(teams, max(team - 1, 0));
    if (team > 0)
        before = carry_combine(earlier_teams, before);
    return before;
}

#else

#define TEAM 1
#define TEAMS GROUP
#define team_vote(yes) ((uint)(yes))
#define team_scan(mine, lanes) (mine)

/* A few work-items each scan a stretch of the others' carries. Padding keeps them in separate
 * banks. */
#define STRETCH MIN_OF(GROUP, 16)
#define STRETCHES (GROUP / STRETCH)

typedef struct {
    carry_t stretches[STRETCHES][STRETCH + 1];
} group_t;

/* Gives the fold of the earlier work-items' carries. A barrier must part two uses of `group`. */
INLINE carry_t group_scan(local group_t *group, carry_t mine, carry_t *total)
{
#if GROUP == 1
    (void)group;
    *total = mine;
    return carry_identity();
#else
    int stretch = LOCAL_ID / STRETCH;
    group->stretches[stretch][LOCAL_ID % STRETCH] = mine;
    group_barrier();
    if (LOCAL_ID < STRETCHES) {
        carry_t running = carry_identity();
        for (int k = 0; k < STRETCH; k++) {
            carry_t next = group->stretches[LOCAL_ID][k];
            group->stretches[LOCAL_ID][k] = running;
            running = carry_combine(running, next);
        }
        group->stretches[LOCAL_ID][STRETCH] = running;
    }
    group_barrier();
    carry_t before = carry_identity(), running = carry_identity();
    for (int k = 0; k < STRETCHES; k++) {
        if (k == stretch)
            before = running;
        running = carry_combine(running, group->stretches[k][STRETCH]);
    }
    *total = running;
    return carry_combine(before, group->stretches[stretch][LOCAL_ID % STRETCH]);
#endif
}

#endif

/* Gives every work-item the fold of all their carries, and leaves `group` free for use. */
INLINE carry_t group_fold(local group_t *group, carry_t mine)
{
    carry_t total;
    group_scan(group, mine, &total);
    if (TEAMS > 1)
        group_barrier();
    return total;
}
