/* A group's work-items, as rows of any number of lanes each. */

/* A divisor is an argument that has 2^31 / d + 1 above the 32 bits of d. */
#define DIVISOR_OF_1 0x8000000100000001UL

/* For a number whose product with the divisor is below 2^31. */
INLINE uint small_quotient(uint number, ulong divisor)
{
    return mul_hi(2 * number, (uint)(divisor >> 32));
}

/* Between one lane of a row and the next lie those of `apart` - 1 other rows. Work-items that are
 * left over get rows beyond the group's. */
typedef struct {
    uint row, lane, lanes, apart;
} team_t;

INLINE team_t team_of(ulong lanes, ulong apart)
{
    uint id = (uint)LOCAL_ID, step = small_quotient(id, apart), turn = small_quotient(step, lanes);
    team_t team = {id - (step - turn) * (uint)apart, step - turn * (uint)lanes, (uint)lanes,
                   (uint)apart};
    return team;
}

/* Where a lane of this work-item's row has its slot. */
INLINE uint team_slot(team_t team, uint lane)
{
    return min((uint)LOCAL_ID + (lane - team.lane) * team.apart, (uint)GROUP - 1);
}

/* For the whole group. Gives lane 0 the fold of what the row's first `count` lanes have, at least
 * one, and leaves it in that lane's slot. A barrier must follow before the slots are used again. */
INLINE carry_t team_fold(const call_t *c, local carry_t *slots, team_t team, carry_t mine,
                         uint count)
{
    enum { WAYS = 4 };
    slots[LOCAL_ID] = mine;
    for (uint distance = 1; distance < count; distance *= WAYS) {
        group_barrier();
        if (!(team.lane & (distance * WAYS - 1))) {
            FOR_UNROLLED (uint way = 1; way < WAYS; way++) {
                uint slot = (uint)LOCAL_ID + way * distance * team.apart;
                if (team.lane + way * distance < count && slot < GROUP)
                    mine = carry_combine(c, mine, slots[slot]);
            }
            slots[LOCAL_ID] = mine;
        }
        branches_rejoin();
    }
    return mine;
}

/* For the whole group. Gives the fold of the row's earlier lanes. */
INLINE carry_t team_scan(const call_t *c, local carry_t *slots, team_t team, carry_t mine,
                         carry_t *total)
{
    carry_t before = carry_identity(c);
    if (EMULATES_GROUPS && !CPU_ENGINE ? false : team.lanes == 1) {
        *total = mine;
        return before;
    }
    uint id = (uint)LOCAL_ID;
    slots[id] = mine;
    group_barrier();
    for (uint distance = 1; distance < team.lanes; distance *= 2) {
        if (team.lane >= distance)
            mine = carry_combine(c, slots[id - distance * team.apart], mine);
        group_barrier();
        slots[id] = mine;
        group_barrier();
    }
    if (team.lane > 0)
        before = slots[id - team.apart];
    *total = slots[team_slot(team, team.lanes - 1)];
    group_barrier();
    return before;
}
