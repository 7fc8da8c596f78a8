/* Which segments and items are a group's. */

typedef struct {
    ulong first_item, units;
    /* Every share has `each` units, but for the last. */
    ulong each;
} work_t;

/* A group closes the segments from `first` up to `open`, and has the items from `begin` up to
 * `end`. Earlier groups have part of its first segment if it `joins`. It `splits` if a
 * segment that is longer than arg.longest_whole crosses either end. */
typedef struct {
    ulong first, open, begin, end;
    uint joins, splits;
} stretch_t;

INLINE work_t work_measure(const call_t *c)
{
    work_t work = {0, 0, 1};
    if (c->count) {
        work.first_item = row_first(c, 0);
        work.units = max(row_first(c, c->count), work.first_item) - work.first_item + c->count;
        work.each = max(DIVIDE_UP(work.units, c->arg.groups), c->arg.least_share);
    }
    return work;
}

/* The unit that ends the segment, counted from item 0. */
INLINE ulong segment_end(const call_t *c, ulong segment)
{
    return row_first(c, min(segment + 1, c->count)) + segment;
}

/* A subgroup's neighbouring segments at each end of the share, if all were equally long. */
typedef struct {
    ulong first[2], my_end[2];
} guess_t;

/* It needs no work_t, so its loads need not wait for that one's. */
INLINE guess_t guess_load(const call_t *c)
{
    guess_t guess;
    FOR_UNROLLED (uint side = 0; side < 2; side++) {
        ulong middle = (ulong)(native_divide((float)c->count, (float)(uint)c->arg.groups) *
                               (float)(GROUP_ID + side));
        guess.first[side] = middle - min(middle, (ulong)SUBGROUP_SIZE / 2);
        guess.my_end[side] =
            c->count ? segment_end(c, guess.first[side] + (uint)LOCAL_ID % SUBGROUP_SIZE) : 0;
    }
    return guess;
}

/* Searches, a subgroup's width at a time, for how many segments end before each end of the share.
 */
INLINE stretch_t stretch_find(const call_t *c, work_t work, guess_t guess)
{
    ulong units[2] = {GROUP_ID * work.each, min((GROUP_ID + 1) * work.each, work.units)};
    ulong low[2], high[2], item[2];
    FOR_UNROLLED (int side = 0; side < 2; side++) {
        uint passed =
            (uint)popcount(subgroup_ballot(guess.my_end[side] < work.first_item + units[side]));
        ulong found = guess.first[side] + passed;
        high[side] = min(min(units[side], c->count), passed < SUBGROUP_SIZE ? found : ULONG_MAX);
        low[side] = units[side] - min(units[side], work.units - c->count);
        low[side] = min(max(low[side], passed ? found : 0), high[side]);
    }
    while (low[0] < high[0] || low[1] < high[1]) {
        ulong step[2];
        bool ended[2];
        FOR_UNROLLED (int side = 0; side < 2; side++) {
            step[side] = (high[side] - low[side]) / (SUBGROUP_SIZE + 1) + 1;
            ulong probe = low[side] + (uint)(LOCAL_ID % SUBGROUP_SIZE + 1) * step[side] - 1;
            ended[side] =
                (probe < high[side]) & (segment_end(c, probe) < work.first_item + units[side]);
        }
        FOR_UNROLLED (int side = 0; side < 2; side++) {
            uint passed = (uint)popcount(subgroup_ballot(ended[side]));
            low[side] += passed * step[side];
            if (passed < SUBGROUP_SIZE)
                high[side] = min(high[side], low[side] + step[side] - 1);
        }
    }
    bool splits[2];
    FOR_UNROLLED (int side = 0; side < 2; side++) {
        ulong start = row_first(c, low[side]), end = row_first(c, min(low[side] + 1, c->count));
        splits[side] = end - start > c->arg.longest_whole;
        item[side] =
            splits[side] ? min(work.first_item + units[side] - low[side], c->arg.row_span) : start;
    }
    stretch_t stretch = {low[0],
                         low[1],
                         item[0],
                         max(item[0], item[1]),
                         splits[0] && GROUP_ID > 0 && low[0] < low[1],
                         splits[0] || splits[1]};
    return stretch;
}

INLINE ulong2 segment_items(const call_t *c, stretch_t stretch, ulong segment)
{
    ulong end = clamp(row_first(c, segment + 1), stretch.begin, stretch.end);
    return (ulong2)(clamp(row_first(c, segment), stretch.begin, end), end);
}
