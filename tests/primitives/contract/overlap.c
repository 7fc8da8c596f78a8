#include "tests/primitives/contract/sample.h"

#include <stdio.h>
#include <string.h>

enum { COUNT = 64 };

/* Where a sub-buffer may start. */
static size_t sub_buffer_alignment(void)
{
    cl_uint bits = 0;
    ck_assert_cl(
        clGetDeviceInfo(shared.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
    return bits / 8;
}

static size_t items_in(const struct slot *slot, size_t bytes)
{
    return slot->array->type == CLTICK_BIT ? 8 * bytes : bytes / (slot->size / slot->length);
}

/* Places `second` so that its first four bytes are the last four of `first`. */
static void refuse_pair(struct sample *sample, struct slot *first, struct slot *second,
                        const cl_mem views[2], const size_t origins[2])
{
    size_t start = origins[1];
    cltick_array right[2] = {*first->array, *second->array};
    first->array->offset = items_in(first, start - origins[0]);
    second->array->offset = items_in(second, start - origins[1] + first->size - sizeof(cl_uint));
    first->array->buffer = views[0];
    second->array->buffer = views[1];
    char what[200];
    (void)snprintf(what, sizeof what, "%s running into %s%s", first->name, second->name,
                   views[0] == views[1] ? "" : " through sub-buffers");
    expect_refusal(sample->primitive, &sample->desc, CL_MEM_COPY_OVERLAP, first->name, what);
    expect_refusal(sample->primitive, &sample->desc, CL_MEM_COPY_OVERLAP, second->name, what);
    *first->array = right[0];
    *second->array = right[1];
}

START_TEST(written_bytes_may_overlap_nothing)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, true);
    size_t step = sub_buffer_alignment();
    size_t room = 2 * sizeof(cl_uint) * (COUNT + 1);
    cl_mem parent = BUFFER_FILLED(cl_uchar, 0, 2 * step + room);
    cl_mem early = buffer_part(parent, step, step + room);
    cl_mem late = buffer_part(parent, 2 * step, room);
    FOR_EACH_SLOT(first, sample)
    FOR_EACH_SLOT(second, sample)
    {
        if (first == second || !(first->written || second->written))
            continue;
        refuse_pair(&sample, first, second, (cl_mem[]){parent, parent}, (size_t[]){0, 0});
        refuse_pair(&sample, first, second, (cl_mem[]){parent, late}, (size_t[]){0, 2 * step});
        refuse_pair(&sample, first, second, (cl_mem[]){early, late}, (size_t[]){step, 2 * step});
    }
}
END_TEST

START_TEST(only_some_work_in_place)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, false);
    cltick_array *input = NULL;
    FOR_EACH_SLOT(slot, sample)
    {
        if (strcmp(slot->name, "input") == 0)
            input = slot->array;
        if (input && slot->written) {
            slot->array->buffer = input->buffer;
            break;
        }
    }
    if (_i == PRIMITIVE_Merge)
        sample.desc.Merge.other_count = 0;
    if (_i == PRIMITIVE_Scan || _i == PRIMITIVE_ScanByKey || _i == PRIMITIVE_ScanRows ||
        _i == PRIMITIVE_Sort || _i == PRIMITIVE_SortRows || _i == PRIMITIVE_SortBy ||
        _i == PRIMITIVE_Transform || _i == PRIMITIVE_Compact || _i == PRIMITIVE_Partition ||
        _i == PRIMITIVE_Unique)
        ck_assert_cltick(sample_enqueue(&sample, shared.queue, 0, NULL, NULL));
    else
        expect_refusal(sample.primitive, &sample.desc, CL_MEM_COPY_OVERLAP, "output", "in place");
}
END_TEST

START_TEST(near_misses_of_in_place_are_refused)
{
    cl_mem buffer = BUFFER_FILLED(cl_ulong, 0, COUNT);
    cltick_scan_desc widening = {
        .count = COUNT, .input = ARRAY(buffer, U32), .output = ARRAY(buffer, U64)};
    expect_refusal(PRIMITIVE_Scan, &widening, CL_MEM_COPY_OVERLAP, "output", "widening in place");

    cltick_scan_desc spreading = widening;
    spreading.output = (cltick_array){.buffer = buffer, .stride = 8};
    expect_refusal(PRIMITIVE_Scan, &spreading, CL_MEM_COPY_OVERLAP, "output", "another stride");

    cltick_operand neighbours = {.name = "all", .array = ARRAY(buffer, U32)};
    cltick_scan_desc peeking = {.count = COUNT,
                                .input = ARRAY(buffer, U32),
                                .output = ARRAY(buffer, U32),
                                .map = "x + all[i + 1]",
                                .operands = &neighbours,
                                .operand_count = 1};
    expect_refusal(PRIMITIVE_Scan, &peeking, CL_MEM_COPY_OVERLAP, "operands[0]",
                   "a written operand");

    cltick_scan_desc fields = {.count = COUNT / 2,
                               .input = {buffer, CLTICK_U32, 2, .stride = 12},
                               .output = {buffer, CLTICK_U32, 2, .stride = 12, .field_offset = 4}};
    expect_refusal(PRIMITIVE_Scan, &fields, CL_MEM_COPY_OVERLAP, "output", "overlapping fields");
}
END_TEST

START_TEST(neighbouring_ranges_share_a_buffer)
{
    cl_mem buffer = BUFFER_OF(cl_uint, 1, 2, 3, 77, 77, 77, 77, 3, 77);
    ENQUEUE(Scan, cltick_scan_desc, .count = 3, .exclusive = CL_TRUE, .input = ARRAY(buffer, U32),
            .output = {buffer, .offset = 3}, .total = {buffer, CLTICK_U32, .offset = 6},
            .device_count = {buffer, CLTICK_U32, .offset = 7});
    ck_assert_buffer(buffer, cl_uint, 1, 2, 3, 0, 1, 3, 6, 3, 77);
}
END_TEST

START_TEST(fields_of_one_record_share_a_buffer)
{
    cl_mem records = BUFFER_OF(cl_uint, 1, 77, 77, 2, 77, 77, 3, 77, 77);
    ENQUEUE(Scan, cltick_scan_desc, .count = 3, .input = {records, CLTICK_U32, .stride = 12},
            .output = {records, .stride = 12, .field_offset = 4});
    ck_assert_buffer(records, cl_uint, 1, 1, 77, 2, 3, 77, 3, 6, 77);
}
END_TEST

START_TEST(sub_buffers_work_apart_and_in_place)
{
    size_t step = sub_buffer_alignment();
    size_t count = step / sizeof(cl_uint);
    cl_mem parent = BUFFER_FILLED(cl_uint, 1, 3 * count);
    cl_mem middle = buffer_part(parent, step, step);
    cl_mem last = buffer_part(parent, 2 * step, step);
    ENQUEUE(Scan, cltick_scan_desc, .count = count, .input = ARRAY(middle, U32), .output = {last});
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, last, count - 1), count);
    ENQUEUE(Scan, cltick_scan_desc, .count = count, .input = ARRAY(middle, U32),
            .output = {middle});
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, parent, count - 1), 1);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, middle, count - 1), count);
}
END_TEST

START_TEST(inputs_may_overlap_each_other)
{
    cl_mem items = BUFFER_OF(cl_uint, 5, 0, 256, 7);
    cl_mem kept = BUFFER_FILLED(cl_uint, 77, 4);
    ENQUEUE(Compact, cltick_compact_desc, .count = 4, .input = ARRAY(items, U32),
            .mask = ARRAY(items, U32), .output = {kept});
    ck_assert_buffer(kept, cl_uint, 5, 256, 7, 77);
}
END_TEST

Suite *overlap_suite(void)
{
    Suite *suite = suite_create("Overlap");
    suite_add_for_each_primitive(suite, "refusal", written_bytes_may_overlap_nothing);
    suite_add_for_each_primitive(suite, "contract", only_some_work_in_place);
    suite_add(suite, "refusal", near_misses_of_in_place_are_refused);
    suite_add(suite, "contract", neighbouring_ranges_share_a_buffer);
    suite_add(suite, "contract", fields_of_one_record_share_a_buffer);
    suite_add(suite, "contract", sub_buffers_work_apart_and_in_place);
    suite_add(suite, "contract", inputs_may_overlap_each_other);
    return suite;
}
