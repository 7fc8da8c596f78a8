/* Every way to get an array wrong, on every array of every primitive. */
#include "tests/primitives/contract/sample.h"
#include "tests/primitives/fixture/value.h"

#include <stdio.h>
#include <string.h>

enum { COUNT = 64 };

static void refuse(struct sample *sample, const struct slot *slot, cltick_array wrong, cl_int code,
                   const char *how)
{
    char what[200];
    (void)snprintf(what, sizeof what, "%s with %s", slot->name, how);
    cltick_array right = *slot->array;
    *slot->array = wrong;
    expect_refusal(sample->primitive, &sample->desc, code, slot->name, what);
    *slot->array = right;
}

/* `changes` are statements on `wrong`, a copy of the slot's array. */
#define REFUSE(code, ...)                                                                          \
    do {                                                                                           \
        cltick_array wrong = *slot->array;                                                         \
        __VA_ARGS__;                                                                               \
        refuse(&sample, slot, wrong, code, #__VA_ARGS__);                                          \
    } while (0)

START_TEST(malformed_arrays_are_refused)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, true);
    FOR_EACH_SLOT(slot, sample)
    {
        REFUSE(CL_INVALID_VALUE, wrong.type = CLTICK_BIT + 1);
        REFUSE(CL_INVALID_VALUE, wrong.type = UINT32_MAX);
        REFUSE(CL_INVALID_VALUE, wrong.reserved[0] = 1);
        REFUSE(CL_INVALID_VALUE, wrong.pointer = &wrong);
        REFUSE(CL_INVALID_VALUE, wrong.host = &sample);
        REFUSE(CL_INVALID_VALUE, wrong.host = &sample, wrong.buffer = NULL);
        if (slot->required)
            REFUSE(strcmp(slot->name, "mask") ? CL_INVALID_MEM_OBJECT : CL_INVALID_VALUE,
                   wrong = (cltick_array){0});
        if (!slot->written && !slot->counter)
            REFUSE(CL_INVALID_VALUE, wrong.type = 0);
        if (slot->counter) {
            cl_mem roomy = BUFFER_FILLED(cl_ulong, 0, 2 * COUNT);
            REFUSE(CL_INVALID_VALUE, wrong.type = CLTICK_F32);
            REFUSE(CL_INVALID_VALUE, wrong.type = CLTICK_U16);
            REFUSE(CL_INVALID_VALUE, wrong.buffer = roomy, wrong.width = 2);
        }
    }
    ck_assert(sample_outputs_are_untouched(&sample));
}
END_TEST

START_TEST(impossible_strides_are_refused)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, true);
    cl_mem roomy = BUFFER_FILLED(cl_ulong, 0, 2 * COUNT);
    FOR_EACH_SLOT(slot, sample)
    {
        if (slot->array->type != CLTICK_U32)
            continue;
        REFUSE(CL_INVALID_VALUE, wrong.buffer = roomy, wrong.stride = 2);
        REFUSE(CL_INVALID_VALUE, wrong.buffer = roomy, wrong.stride = 6);
        REFUSE(CL_INVALID_VALUE, wrong.buffer = roomy, wrong.stride = 8, wrong.field_offset = 2);
    }
}
END_TEST

START_TEST(ranges_past_the_end_are_refused)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, true);
    FOR_EACH_SLOT(slot, sample)
    {
        size_t size = types[slot->array->type].size;
        REFUSE(CL_INVALID_VALUE, wrong.offset = 1);
        REFUSE(CL_INVALID_VALUE, wrong.offset = SIZE_MAX);
        if (slot->size > 1)
            REFUSE(CL_INVALID_VALUE, wrong.buffer = buffer_part(wrong.buffer, 0, slot->size - 1));
        /* These wrap round to somewhere inside the buffer. */
        if (size > 1)
            REFUSE(CL_INVALID_VALUE, wrong.offset = SIZE_MAX / size + 1);
        if (slot->length == COUNT && slot->array->type != CLTICK_BIT)
            REFUSE(CL_INVALID_VALUE, wrong.offset = 1, wrong.stride = SIZE_MAX / COUNT + 1);
    }
    const size_t counts[] = {COUNT + 1, SIZE_MAX / sizeof(cl_uint) + 2, SIZE_MAX};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        sample.desc.common.count = counts[i];
        expect_refusal(sample.primitive, &sample.desc, CL_INVALID_VALUE, "", "too large a count");
    }
}
END_TEST

static cl_mem small_image(void)
{
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = COUNT, .image_height = COUNT};
    cl_mem image = clCreateImage(shared.context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                                 &shape, NULL, NULL);
    if (!image)
        harness_note_skip("an image as an array", "the device has no images");
    return image ? buffer_adopt(image) : NULL;
}

START_TEST(unusable_memory_is_refused)
{
    enum { SIZE = 8 * COUNT };
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, true);
    cl_mem foreign = buffer_adopt(clCreateBuffer(suite_other_context(), 0, SIZE, NULL, NULL));
    cl_mem read_only =
        buffer_adopt(clCreateBuffer(shared.context, CL_MEM_READ_ONLY, SIZE, NULL, NULL));
    cl_mem write_only =
        buffer_adopt(clCreateBuffer(shared.context, CL_MEM_WRITE_ONLY, SIZE, NULL, NULL));
    cl_mem image = small_image();
    FOR_EACH_SLOT(slot, sample)
    {
        REFUSE(CL_INVALID_CONTEXT, wrong.buffer = foreign);
        if (image)
            REFUSE(CL_INVALID_MEM_OBJECT, wrong.buffer = image);
        if (slot->written)
            REFUSE(CL_INVALID_OPERATION, wrong.buffer = read_only);
        else
            REFUSE(CL_INVALID_OPERATION, wrong.buffer = write_only);
    }
}
END_TEST

Suite *bad_arrays_suite(void)
{
    Suite *suite = suite_create("BadArrays");
    suite_add_for_each_primitive(suite, "refusal", malformed_arrays_are_refused);
    suite_add_for_each_primitive(suite, "refusal", impossible_strides_are_refused);
    suite_add_for_each_primitive(suite, "refusal", ranges_past_the_end_are_refused);
    suite_add_for_each_primitive(suite, "refusal", unusable_memory_is_refused);
    return suite;
}
