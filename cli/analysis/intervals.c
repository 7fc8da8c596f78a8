#include "cli/analysis/intervals.h"

enum { MOSTLY_SORTED_CAPACITY = 32, UNSORTED_CAPACITY = 1 << 18 };

struct interval_heap interval_heap_create(bool mostly_sorted)
{
    return (struct interval_heap){ARRAY_OF(struct interval),
                                  mostly_sorted ? MOSTLY_SORTED_CAPACITY : UNSORTED_CAPACITY};
}

static bool precedes(const struct interval *a, const struct interval *b)
{
    return a->start < b->start || (a->start == b->start && a->end < b->end);
}

void interval_heap_push(struct interval_heap *heap, struct interval interval)
{
    (void)array_extend(&heap->items);
    struct interval *items = ARRAY_ITEMS(struct interval, &heap->items);
    unsigned at = utarray_len(&heap->items) - 1;
    for (; at > 0 && precedes(&interval, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = interval;
}

bool interval_heap_pop(struct interval_heap *heap, int64_t now, struct interval *interval)
{
    struct interval *items = ARRAY_ITEMS(struct interval, &heap->items);
    unsigned count = utarray_len(&heap->items);
    if (count == 0 || (items[0].start > now && count <= heap->capacity))
        return false;
    *interval = items[0];
    struct interval moved = items[--count];
    utarray_pop_back(&heap->items);
    unsigned at = 0;
    for (unsigned child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && precedes(&items[child + 1], &items[child]);
        if (!precedes(&items[child], &moved))
            break;
        items[at] = items[child];
    }
    items[at] = moved;
    return true;
}

void coverage_advance(struct coverage *coverage, int64_t now)
{
    for (struct interval next; interval_heap_pop(&coverage->heap, now, &next);) {
        if (!coverage->started)
            coverage->start = coverage->end = next.start;
        coverage->started = true;
        coverage->busy += MAX_OF(next.end - MAX_OF(next.start, coverage->end), 0);
        coverage->end = MAX_OF(coverage->end, next.end);
    }
}
