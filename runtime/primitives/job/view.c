#include "runtime/primitives/job/view.h"

#include "runtime/primitives/sizes.h"

const struct view view_absent;

bool view_equals(const struct view *a, const struct view *b)
{
    return a->item_bytes && a->root == b->root && a->origin + a->start == b->origin + b->start &&
           a->item_bytes == b->item_bytes && a->stride == b->stride;
}

size_t view_field_offset(const struct view *field, const struct view *record)
{
    size_t offset = field->origin + field->start - (record->origin + record->start);
    bool is_field = field->root == record->root && field->stride == record->stride &&
                    offset < record->item_bytes && field->item_bytes <= record->item_bytes - offset;
    return is_field ? offset : NOT_A_FIELD;
}

size_t view_first_byte(const struct view *view)
{
    return view->item_bytes ? view->start : view->start / 8;
}

size_t view_end_byte(const struct view *view)
{
    if (!view->items)
        return view_first_byte(view);
    return view->item_bytes ? view->start + (view->items - 1) * view->stride + view->item_bytes
                            : divide_up(view->start + view->items, 8);
}
