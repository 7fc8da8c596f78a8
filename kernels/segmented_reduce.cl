/* Reduction of segments given by offsets.
 *
 * Each item and each segment's end is one unit of work, and every group takes an equal stretch of
 * them, so neither a huge segment nor a million empty ones leave one group with the job. A second
 * launch joins the segments that were cut. */
#define EMITS 0
#include "common/fold_values.cl"

#include "common/fold_range.cl"

/* A work-item folds a segment of up to so many items by itself. */
#define SHORT_SEGMENT 32

/* What a group leaves for the second launch. */
typedef struct {
    ulong open_segment; /* the segment in which its stretch ends */
    carry_t head;       /* its part of the first segment that it closed */
    carry_t tail;       /* its part of the open segment */
} cut_t;

typedef struct {
    ulong first_item, units;
    uint shares;
} work_t;

INLINE ulong offset_of(const call_t *c, ulong segment)
{
    return min((ulong)offsets_get(c, segment), c->word.input_count);
}

INLINE work_t work_measure(const call_t *c)
{
    work_t work = {0, 0, 0};
    if (c->count) {
        work.first_item = offset_of(c, 0);
        work.units = max(offset_of(c, c->count), work.first_item) - work.first_item + c->count;
        work.shares = (uint)min(c->word.groups, DIVIDE_UP(work.units, c->word.least_share));
    }
    return work;
}

INLINE ulong units_before(work_t work, uint share)
{
    return share * (work.units / work.shares) + min((ulong)share, work.units % work.shares);
}

/* How many segments end within the first `units` units. */
INLINE ulong segments_closed(const call_t *c, work_t work, ulong units)
{
    ulong low = units - min(units, work.units - c->count), high = min(units, c->count);
    while (low < high) {
        ulong middle = (low + high) / 2;
        if (offset_of(c, middle + 1) + middle < work.first_item + units)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A group's stretch: it closes the segments from `first` up to `open`, and has the items from
 * `begin` up to `end`. */
typedef struct {
    ulong first, open, begin, end;
} stretch_t;

INLINE ulong2 segment_items(const call_t *c, stretch_t stretch, ulong segment)
{
    ulong end = clamp(offset_of(c, segment + 1), stretch.begin, stretch.end);
    return (ulong2)(clamp(offset_of(c, segment), stretch.begin, end), end);
}

INLINE void segment_conclude(const call_t *c, stretch_t stretch, ulong segment, carry_t carry)
{
    global cut_t *cuts = (global cut_t *)c->work;
    if (segment == stretch.open)
        cuts[GROUP_ID].tail = carry;
    else if (segment == stretch.first && GROUP_ID > 0)
        cuts[GROUP_ID].head = carry;
    else
        output_store(c, segment, value_to_output(wide_to_value(carry)));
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
    local ulong bounds[2];
    local ulong2 pieces[GROUP];
    local uint any_long;
    BEGIN_CALL(c);
    work_t work = work_measure(c);
    if (GROUP_ID >= work.shares)
        return;
    for (int side = LOCAL_ID; side < 2; side += GROUP)
        bounds[side] = segments_closed(c, work, units_before(work, GROUP_ID + (uint)side));
    group_barrier();
    stretch_t stretch = {bounds[0], bounds[1], 0, 0};
    stretch.begin = work.first_item + units_before(work, GROUP_ID) - stretch.first;
    stretch.end =
        max(work.first_item + units_before(work, GROUP_ID + 1) - stretch.open, stretch.begin);
    if (LOCAL_ID == 0 && work.shares > 1)
        ((global cut_t *)c->work)[GROUP_ID].open_segment = stretch.open;

    ulong stop = min(stretch.open + 1, c->count);
    for (ulong batch = stretch.first; batch < stop; batch += GROUP) {
        if (LOCAL_ID == 0)
            any_long = 0;
        group_barrier();
        ulong segment = batch + (ulong)LOCAL_ID;
        ulong2 piece = segment < stop ? segment_items(c, stretch, segment) : (ulong2)(0);
        pieces[LOCAL_ID] = piece;
        if (piece.y - piece.x > SHORT_SEGMENT)
            atomic_max(&any_long, (uint)LOCAL_ID + 1);
        else if (segment < stop)
            segment_conclude(c, stretch, segment, short_fold(c, piece.x, piece.y));
        group_barrier();
        for (uint k = 0, count = any_long; k < count; k++) {
            piece = pieces[k];
            if (piece.y - piece.x <= SHORT_SEGMENT)
                continue;
            carry_t carry = range_fold(c, &shared, piece.x, piece.y);
            if (LOCAL_ID == 0)
                segment_conclude(c, stretch, batch + k, carry);
        }
        group_barrier();
    }
}

/* The first of the shares before `share` whose stretches end in `segment`, as the last one does. */
INLINE uint first_share_in(const global cut_t *cuts, uint share, ulong segment)
{
    uint low = 0, high = share - 1;
    for (uint probe = high - 1; low < high; probe = (low + high) / 2) {
        if (cuts[probe].open_segment < segment)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

KERNEL(join)
{
    local group_t group;
    BEGIN_CALL(c);
    const global cut_t *cuts = (const global cut_t *)c->work;
    uint share = GROUP_ID + 1;
    if (share >= work_measure(c).shares)
        return;
    ulong segment = cuts[share - 1].open_segment;
    if (segment >= cuts[share].open_segment)
        return;
    uint first = first_share_in(cuts, share, segment);
    uint each = DIVIDE_UP(share - first, GROUP);
    first += (uint)LOCAL_ID * each;
    carry_t mine = carry_identity();
    for (uint earlier = first; earlier < min(first + each, share); earlier++)
        mine = carry_combine(mine, cuts[earlier].tail);
    carry_t whole = carry_combine(group_fold(&group, mine), cuts[share].head);
    if (LOCAL_ID == 0)
        output_store(c, segment, value_to_output(wide_to_value(whole)));
}
