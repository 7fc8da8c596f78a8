/* Reduction of segments: rows that follow each other.
 *
 * Each item and each segment's end is one unit of work, and every group takes an equal stretch of
 * them, so neither a huge segment nor a million empty ones leave one group with the job. The group
 * that closes a segment takes all of it if it is short. If not, it joins the parts that earlier
 * ones have folded: at once where groups are known to start in order, and otherwise in a second
 * launch.
 *
 * Finding its stretch costs a group microseconds. So where there are few segments, an owner for
 * each is launched behind those groups, which then take only the long segments.
 *
 *   Arrays      those of algorithms/rows/result.cl
 *   Arguments   groups, least_share, longest_whole, owners
 *   Build keys  those of core/rows.cl, core/value.cl and engine/tiles.cl */
#include "algorithms/rows/result.cl"

#include "engine/range.cl"
#include "collective/partials.cl"
#include "algorithms/rows/team.cl"
#include "algorithms/segments/stretch.cl"

#define HAS_OWNERS(c) (CPU_ENGINE ? false : (c)->arg.owners != 0)

/* A lane group of `width` neighbouring work-items folds a segment of up to so many items for each
 * of them. */
#define SHORT_SEGMENT 32
/* Without subgroups, its members talk through local memory, and its first one gets the result. */
#define WIDEST_LANE_GROUP (SUBGROUP_SIZE > 1 ? SUBGROUP_SIZE : MIN_OF(GROUP, 32))
#define CONCLUDING_MEMBER(width) (SUBGROUP_SIZE > 1 ? (width)-1 : 0)

/* Partial result g is group g's part of its open segment. Behind those come the parts of the first
 * segments. */
INLINE global ulong *head_slot(const call_t *c)
{
    return partial_slot(c, (uint)c->arg.groups + GROUP_ID);
}

#define segment_store(c, segment, carry) row_result_store(c, segment, carry, row_first(c, segment))

INLINE void segment_conclude(const call_t *c, stretch_t stretch, ulong segment, carry_t carry)
{
    if (segment == stretch.open)
        carry_post(partial_slot(c, GROUP_ID), status_tag(c, false), carry);
    else if (segment == stretch.first && stretch.joins)
        carry_post(head_slot(c), status_tag(c, false), carry);
    else
        segment_store(c, segment, carry);
}

#if CPU_ENGINE
#include "algorithms/segments/cpu.cl"
#endif

INLINE void first_segment_join(const call_t *c, local group_t *group, work_t work,
                               stretch_t stretch)
{
    ulong start =
        max(row_first(c, stretch.first), work.first_item) - work.first_item + stretch.first;
    uint first_share = (uint)min(start / work.each, (ulong)GROUP_ID);
    carry_t earlier =
        partials_fold(c, group, first_share, GROUP_ID - first_share, !FORWARD_PROGRESS);
    if (LOCAL_ID == 0) {
        carry_t head;
        /* This group has posted it, but not always through this work-item. */
        while (carry_peek(head_slot(c), false, &head) != status_tag(c, false) && FORWARD_PROGRESS)
            status_pause();
        segment_store(c, stretch.first, carry_combine(c, earlier, head));
    }
}

/* A power of two that suits the stretch's mean segment; 1 if that is for the whole group. */
INLINE uint lane_group_size(stretch_t stretch)
{
    ulong room = (stretch.open - stretch.first + 1) * (SHORT_SEGMENT / 2);
    for (uint size = 1; size <= WIDEST_LANE_GROUP; size *= 2)
        if (size * room >= stretch.end - stretch.begin)
            return size;
    return 1;
}

/* For the whole group. A barrier must follow before `group` is used again. */
INLINE carry_t lane_group_fold(const call_t *c, local group_t *group, ulong begin, uint items,
                               uint width)
{
    enum { AT_ONCE = sizeof(input_item) <= 8 ? LOADS_IN_FLIGHT : 1 };
    uint member = (uint)LOCAL_ID & (width - 1), each = (items + width - 1) >> (31 - clz(width));
    /* Members take turns, which coalesces, unless the order matters. */
    uint step = COMMUTES ? width : 1, k = COMMUTES ? member : member * each;
    uint end = COMMUTES ? items : min(k + each, items);
    sum_t sum = sum_identity(c);
    for (; k < end; k += AT_ONCE * step) {
        input_item held[AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            held[n] = input_load(c, begin + min(k + n * step, end - 1));
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++) {
            ulong i = begin + k + n * step;
            if (k + n * step < end)
                sum = sum_combine(c, sum, sum_of(value_of(c, held[n], i), i));
        }
    }
#if SUBGROUP_SIZE > 1
    (void)group;
    return subgroup_scan(c, carry_from(sum), width);
#else
    team_t team = {0, member, width, 1};
    return team_fold(c, (local carry_t *)group, team, carry_from(sum), width);
#endif
}

INLINE void owned_fold(const call_t *c, local shared_t *shared, ulong segment)
{
    if (segment >= c->count)
        return;
    ulong begin = row_first(c, segment), end = max(row_first(c, segment + 1), begin);
    if (end - begin > c->arg.longest_whole)
        return;
    carry_t carry = range_fold(c, shared, begin, end);
    if (LOCAL_ID == 0)
        segment_store(c, segment, carry);
}

INLINE void stretch_fold(const call_t *c, local shared_t *shared, local ulong2 *pieces,
                         local uint *long_end)
{
    if (HAS_OWNERS(c) && GROUP_ID >= c->arg.groups) {
        owned_fold(c, shared, GROUP_ID - c->arg.groups);
        return;
    }
    guess_t guess = guess_load(c);
    work_t work = work_measure(c);
    if (GROUP_ID * work.each >= work.units)
        return;
    stretch_t stretch = stretch_find(c, work, guess);
    /* Offsets that decrease could leave a later group waiting for this part. */
    bool idle = (HAS_OWNERS(c) && !stretch.splits) || stretch.open < stretch.first;
    if (LOCAL_ID == 0 && c->arg.groups > 1 && (idle || stretch.open >= c->count))
        segment_conclude(c, stretch, stretch.open, carry_identity(c));

    ulong stop = idle ? 0 : min(stretch.open + 1, c->count);
#if CPU_ENGINE
    (void)pieces, (void)long_end;
    segments_fold(c, shared, stretch, stop);
#else
    uint width = lane_group_size(stretch), width_bits = 31 - clz(width);
    uint longest = width * SHORT_SEGMENT, place = (uint)LOCAL_ID >> width_bits;
    bool concludes = ((uint)LOCAL_ID & (width - 1)) == CONCLUDING_MEMBER(width);
    for (ulong batch = stretch.first; batch < stop; batch += GROUP >> width_bits) {
        if (LOCAL_ID == 0)
            *long_end = 0;
        group_barrier();
        ulong segment = batch + place;
        bool is_split = segment == stretch.open || (segment == stretch.first && stretch.joins);
        bool taken = segment < stop && (is_split || !HAS_OWNERS(c));
        ulong2 piece = taken ? segment_items(c, stretch, segment) : (ulong2)(0);
        bool is_long = piece.y - piece.x > longest;
        carry_t folded = lane_group_fold(c, &shared->group, piece.x,
                                         is_long ? 0 : (uint)(piece.y - piece.x), width);
        if (concludes) {
            pieces[place] = piece;
            if (is_long)
                atomic_max(long_end, place + 1);
            else if (taken)
                segment_conclude(c, stretch, segment, folded);
        }
        group_barrier();
        uint listed = *long_end;
        for (uint k = 0; k < listed; k++) {
            piece = pieces[k];
            if (piece.y - piece.x <= longest)
                continue;
            carry_t carry = range_fold(c, shared, piece.x, piece.y);
            if (LOCAL_ID == 0)
                segment_conclude(c, stretch, batch + k, carry);
        }
        group_barrier();
    }
#endif
#if FORWARD_PROGRESS
    if (stretch.joins)
        first_segment_join(c, &shared->group, work, stretch);
#endif
}

KERNEL(segments)
{
    local shared_t shared;
    local ulong2 pieces[GROUP];
    local uint long_end;
    WITH_CALL(c, stretch_fold(c, &shared, pieces, &long_end))
}

#if !FORWARD_PROGRESS
INLINE void stretch_join(const call_t *c, local group_t *group)
{
    work_t work = work_measure(c);
    if (GROUP_ID == 0 || GROUP_ID * work.each >= work.units)
        return;
    stretch_t stretch = stretch_find(c, work, guess_load(c));
    if (stretch.joins)
        first_segment_join(c, group, work, stretch);
}

KERNEL(join)
{
    local group_t group;
    WITH_CALL(c, stretch_join(c, &group))
}
#endif
