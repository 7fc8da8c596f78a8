#include "runtime/primitives/job/overlap.h"

#include "runtime/divisor.h"

/* The bits that an array touches: `length` of them every `period`, or just once if that is 0. */
struct footprint {
    cl_ulong first, end, length, period;
};

static struct footprint footprint_of(const struct view *view)
{
    cl_ulong origin = (cl_ulong)view->origin * 8;
    struct footprint print = {origin + view->start, origin + view->start + view->items, 0, 0};
    if (view->item_bytes) {
        print.first = origin + (cl_ulong)view->start * 8;
        print.end = origin + (cl_ulong)view_end_byte(view) * 8;
    }
    bool repeats = !view->packed && view->items > 1;
    print.length = repeats ? (cl_ulong)view->item_bytes * 8 : print.end - print.first;
    print.period = repeats ? (cl_ulong)view->stride * 8 : 0;
    return print;
}

/* Whether any of the `length` bits from `first` belong to `print`, which repeats. */
static bool stretch_meets(cl_ulong first, cl_ulong length, const struct footprint *print)
{
    if (first >= print->end || first + length <= print->first)
        return false;
    if (first <= print->first)
        return true;
    cl_ulong phase = (first - print->first) % print->period;
    return phase < print->length || phase + length > print->period;
}

static bool footprints_meet(struct footprint a, struct footprint b)
{
    if (a.first >= b.end || b.first >= a.end)
        return false;
    if (!a.period && !b.period)
        return true;
    if (!b.period)
        return footprints_meet(b, a);
    if (!a.period)
        return stretch_meets(a.first, a.length, &b);

    /* From the first of a's items that reaches b, the pattern repeats after so many of them. */
    cl_ulong cycle = b.period / common_divisor(a.period, b.period) + 1;
    cl_ulong first = a.first;
    if (first < b.first)
        first += (b.first - first) / a.period * a.period;
    for (cl_ulong k = 0; k <= cycle && first < a.end && first < b.end; k++, first += a.period)
        if (stretch_meets(first, a.length, &b))
            return true;
    return false;
}

static bool may_share(const struct view *a, const struct view *b)
{
    return (a->may_equal == b && view_equals(a, b)) ||
           (a->may_lie_within == b && view_field_offset(a, b) != NOT_A_FIELD);
}

void overlap_check(struct job *job)
{
    for (const struct view *b = job->views; b < job->views + job->view_count; b++)
        for (const struct view *a = job->views; a < b; a++)
            if (a->root == b->root && (a->written || b->written) && a->items && b->items &&
                !may_share(a, b) && !may_share(b, a) &&
                footprints_meet(footprint_of(a), footprint_of(b)))
                job_fail(job, CL_MEM_COPY_OVERLAP, "%s: overlaps %s",
                         b->written ? b->field : a->field, b->written ? a->field : b->field);
}
