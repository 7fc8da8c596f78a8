/* Reduction of segments given by offsets.
 *
 * Each item and each segment's end is one unit of work, and every group takes an equal stretch of
 * them, so neither a huge segment nor a million empty ones leave one group with the job. The group
 * that closes a segment takes all of it if it is short. If not, it joins the parts that earlier
 * ones have folded: at once where groups are known to start in order, and otherwise in a second
 * launch. */
#define EMITS 0
#include "common/fold_values.cl"

#include "common/fold_range.cl"
#include "common/partials.cl"

#define JOINS_AT_ONCE PTX

/* A work-item folds a segment of up to so many items by itself. */
#define SHORT_SEGMENT 32

/* A segment of up to so many least shares is quicker to fold whole than to join. */
#define UNSPLIT_SHARES 4

typedef struct {
    ulong first_item, units;
    /* Every share has `each` units, but for the last. */
    ulong each;
} work_t;

/* A group closes the segments from `first` up to `open`, and has the items from `begin` up to
 * `end`. Earlier groups have part of its first segment if it `joins`. */
typedef struct {
    ulong first, open, begin, end, joins;
} stretch_t;

INLINE ulong offset_of(const call_t *c, ulong segment)
{
    return min((ulong)offsets_get(c, segment), c->word.input_count);
}

INLINE work_t work_measure(const call_t *c)
{
    work_t work = {0, 0, 1};
    if (c->count) {
        work.first_item = offset_of(c, 0);
        work.units = max(offset_of(c, c->count), work.first_item) - work.first_item + c->count;
        work.each = max(DIVIDE_UP(work.units, c->word.groups), c->word.least_share);
    }
    return work;
}

/* The unit that ends the segment, counted from item 0. */
INLINE ulong segment_end(const call_t *c, ulong segment)
{
    return offset_of(c, min(segment + 1, c->count)) + segment;
}

/* A team's neighbouring segments at each end of the share, if all were equally long. */
typedef struct {
    ulong first[2], my_end[2];
} guess_t;

/* It needs no work_t, so its loads need not wait for that one's. */
INLINE guess_t guess_load(const call_t *c)
{
    guess_t guess;
    FOR_UNROLLED (uint side = 0; side < 2; side++) {
        ulong middle = (ulong)(native_divide((float)c->count, (float)(uint)c->word.groups) *
                               (float)(GROUP_ID + side));
        guess.first[side] = middle - min(middle, (ulong)TEAM / 2);
        guess.my_end[side] =
            c->count ? segment_end(c, guess.first[side] + (uint)LOCAL_ID % TEAM) : 0;
    }
    return guess;
}

/* Searches, a team's width at a time, for how many segments end before each end of the share. */
INLINE stretch_t stretch_find(const call_t *c, work_t work, guess_t guess)
{
    ulong units[2] = {GROUP_ID * work.each, min((GROUP_ID + 1) * work.each, work.units)};
    ulong low[2], high[2], item[2];
    FOR_UNROLLED (int side = 0; side < 2; side++) {
        uint passed = popcount(team_vote(guess.my_end[side] < work.first_item + units[side]));
        ulong found = guess.first[side] + passed;
        high[side] = min(min(units[side], c->count), passed < TEAM ? found : ULONG_MAX);
        low[side] = units[side] - min(units[side], work.units - c->count);
        low[side] = min(max(low[side], passed ? found : 0), high[side]);
    }
    while (low[0] < high[0] || low[1] < high[1]) {
        ulong step[2];
        bool ended[2];
        FOR_UNROLLED (int side = 0; side < 2; side++) {
            step[side] = (high[side] - low[side]) / (TEAM + 1) + 1;
            ulong probe = low[side] + (uint)(LOCAL_ID % TEAM + 1) * step[side] - 1;
            ended[side] =
                (probe < high[side]) & (segment_end(c, probe) < work.first_item + units[side]);
        }
        FOR_UNROLLED (int side = 0; side < 2; side++) {
            uint passed = popcount(team_vote(ended[side]));
            low[side] += passed * step[side];
            if (passed < TEAM)
                high[side] = min(high[side], low[side] + step[side] - 1);
        }
    }
    bool splits[2];
    FOR_UNROLLED (int side = 0; side < 2; side++) {
        ulong start = offset_of(c, low[side]), end = offset_of(c, min(low[side] + 1, c->count));
        splits[side] = end - start > UNSPLIT_SHARES * c->word.least_share;
        item[side] = splits[side]
                         ? min(work.first_item + units[side] - low[side], c->word.input_count)
                         : start;
    }
    stretch_t stretch = {low[0], low[1], item[0], max(item[0], item[1]),
                         splits[0] && GROUP_ID > 0 && low[0] < low[1]};
    return stretch;
}

INLINE ulong2 segment_items(const call_t *c, stretch_t stretch, ulong segment)
{
    ulong end = clamp(offset_of(c, segment + 1), stretch.begin, stretch.end);
    return (ulong2)(clamp(offset_of(c, segment), stretch.begin, end), end);
}

/* Partial result g is group g's part of its open segment. Behind those come the parts of the first
 * segments. */
INLINE global ulong *head_slot(const call_t *c)
{
    return partial_slot(c, (uint)c->word.groups + GROUP_ID);
}

INLINE void segment_conclude(const call_t *c, stretch_t stretch, ulong segment, carry_t carry)
{
    if (segment == stretch.open)
        carry_post(partial_slot(c, GROUP_ID), status_tag(c, false), carry);
    else if (segment == stretch.first && stretch.joins)
        carry_post(head_slot(c), status_tag(c, false), carry);
    else
        output_store(c, segment, value_to_output(wide_to_value(carry)));
}

INLINE void first_segment_join(const call_t *c, local group_t *group, work_t work,
                               stretch_t stretch)
{
    ulong start =
        max(offset_of(c, stretch.first), work.first_item) - work.first_item + stretch.first;
    uint first_share = (uint)min(start / work.each, (ulong)GROUP_ID);
    carry_t earlier = partials_fold(c, group, first_share, GROUP_ID - first_share, !JOINS_AT_ONCE);
    if (LOCAL_ID == 0) {
        carry_t head;
        if (JOINS_AT_ONCE)
            carry_await(c, head_slot(c), &head);
        else
            carry_peek(head_slot(c), &head);
        output_store(c, stretch.first,
                     value_to_output(wide_to_value(carry_combine(earlier, head))));
    }
}

INLINE carry_t short_fold(const call_t *c, ulong begin, ulong end)
{
#if CLASS_CPU
    return wide_from(few_fold(c, begin, end, c->word.input_count));
#else
    value_t value = value_identity();
    for (ulong i = begin; i < end; i++)
        value = value_combine(value, value_load(c, i));
    return wide_from(value);
#endif
}

KERNEL(segments)
{
    local shared_t shared;
    local ulong2 pieces[GROUP];
    local uint long_end;
    BEGIN_CALL(c);
    guess_t guess = guess_load(c);
    work_t work = work_measure(c);
    if (GROUP_ID * work.each >= work.units)
        return;
    stretch_t stretch = stretch_find(c, work, guess);
    /* Offsets that decrease could leave a later group waiting for this part. */
    if (LOCAL_ID == 0 && c->word.groups > 1 &&
        (stretch.open >= c->count || stretch.open < stretch.first))
        segment_conclude(c, stretch, stretch.open, carry_identity());

    ulong stop = min(stretch.open + 1, c->count);
    for (ulong batch = stretch.first; batch < stop; batch += GROUP) {
        if (LOCAL_ID == 0)
            long_end = 0;
        group_barrier();
        ulong segment = batch + (ulong)LOCAL_ID;
        ulong2 piece = segment < stop ? segment_items(c, stretch, segment) : (ulong2)(0);
        pieces[LOCAL_ID] = piece;
        if (piece.y - piece.x > SHORT_SEGMENT)
            atomic_max(&long_end, (uint)LOCAL_ID + 1);
        else if (segment < stop)
            segment_conclude(c, stretch, segment, short_fold(c, piece.x, piece.y));
        group_barrier();
        for (uint k = 0, end = long_end; k < end; k++) {
            piece = pieces[k];
            if (piece.y - piece.x <= SHORT_SEGMENT)
                continue;
            carry_t carry = range_fold(c, &shared, piece.x, piece.y);
            if (LOCAL_ID == 0)
                segment_conclude(c, stretch, batch + k, carry);
        }
        group_barrier();
    }
#if JOINS_AT_ONCE
    if (stretch.joins)
        first_segment_join(c, &shared.group, work, stretch);
#endif
}

#if !JOINS_AT_ONCE
KERNEL(join)
{
    local group_t group;
    BEGIN_CALL(c);
    work_t work = work_measure(c);
    if (GROUP_ID == 0 || GROUP_ID * work.each >= work.units)
        return;
    stretch_t stretch = stretch_find(c, work, guess_load(c));
    if (stretch.joins)
        first_segment_join(c, &group, work, stretch);
    END_CALL();
}
#endif
