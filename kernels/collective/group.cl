/* An ordered scan of one carry for each work-item of a group. */
#include "collective/subgroup.cl"

#if SUBGROUP_SIZE > 1

/* One subgroup scans the totals of all. */
STATIC_ASSERT(a_subgroup_can_scan_the_group, SUBGROUPS <= SUBGROUP_SIZE);

typedef struct {
    carry_t subgroups[SUBGROUPS];
} group_t;

/* Gives the fold of the earlier work-items' carries. A barrier must part two uses of `group`. */
INLINE carry_t group_scan(const call_t *c, local group_t *group, carry_t mine, carry_t *total)
{
    uint lane = SUBGROUP_LANE, subgroup = (uint)LOCAL_ID / SUBGROUP_SIZE;
    carry_t inclusive = subgroup_scan(c, mine, SUBGROUP_SIZE);
    carry_t before = subgroup_read_below(inclusive, 1);
    if (lane == 0)
        before = carry_identity(c);
    if (SUBGROUPS == 1) {
        *total = subgroup_read(inclusive, SUBGROUP_SIZE - 1);
        return before;
    }
    if (lane == SUBGROUP_SIZE - 1)
        group->subgroups[subgroup] = inclusive;
    group_barrier();
    carry_t subgroups = subgroup_scan(c, group->subgroups[lane % SUBGROUPS], SUBGROUPS);
    *total = subgroup_read(subgroups, SUBGROUPS - 1);
    carry_t earlier_subgroups = subgroup_read(subgroups, max(subgroup, 1u) - 1);
    if (subgroup > 0)
        before = carry_combine(c, earlier_subgroups, before);
    return before;
}

#else

/* A few work-items each scan a stretch of the others' carries. Padding keeps them in separate
 * banks. */
#define STRETCH MIN_OF(GROUP, 16)
#define STRETCHES (GROUP / STRETCH)

typedef struct {
    carry_t stretches[STRETCHES][STRETCH + 1];
} group_t;

/* Gives the fold of the earlier work-items' carries. A barrier must part two uses of `group`. */
INLINE carry_t group_scan(const call_t *c, local group_t *group, carry_t mine, carry_t *total)
{
#if GROUP == 1
    (void)group;
    *total = mine;
    return carry_identity(c);
#else
    int stretch = LOCAL_ID / STRETCH;
    group->stretches[stretch][LOCAL_ID % STRETCH] = mine;
    group_barrier();
    if (LOCAL_ID < STRETCHES) {
        carry_t running = carry_identity(c);
        for (int k = 0; k < STRETCH; k++) {
            carry_t next = group->stretches[LOCAL_ID][k];
            group->stretches[LOCAL_ID][k] = running;
            running = carry_combine(c, running, next);
        }
        group->stretches[LOCAL_ID][STRETCH] = running;
    }
    group_barrier();
    carry_t before = carry_identity(c), running = carry_identity(c);
    for (int k = 0; k < STRETCHES; k++) {
        if (k == stretch)
            before = running;
        running = carry_combine(c, running, group->stretches[k][STRETCH]);
    }
    *total = running;
    return carry_combine(c, before, group->stretches[stretch][LOCAL_ID % STRETCH]);
#endif
}

#endif

/* Gives every work-item the fold of all their carries, and leaves `group` free for use. */
INLINE carry_t group_fold(const call_t *c, local group_t *group, carry_t mine)
{
    carry_t total;
    group_scan(c, group, mine, &total);
    if (SUBGROUPS > 1)
        group_barrier();
    return total;
}
