/* Devices that lack something give a right result or a clear refusal. The spy plays them, on a
 * context of its own; small work-groups come from PoCL's POCL_MAX_WORK_GROUP_SIZE. */
#include "tests/primitives/buffers.h"
#include "tests/primitives/properties/properties.h"
#include "tests/support/spy.h"

#include <string.h>

START_TEST(the_sum_of_one_to_a_hundred_is_5050)
{
    cl_uint items[100];
    for (cl_uint i = 0; i < 100; i++)
        items[i] = i + 1;
    cl_mem sum = BUFFER_OF(cl_uint, 0);
    ENQUEUE(Reduce, cltick_reduce_desc, .count = 100,
            .input = ARRAY(buffer_copy_of(items, sizeof items), U32), .output = {sum});
    ck_assert_buffer(sum, cl_uint, 5050);
}
END_TEST

/* Returns whether the device refused. */
static bool try_on_lesser_device(enum primitive_id primitive, const char *variant)
{
    cl_command_queue queue = harness_queue(suite_other_context(), 0);
    struct trial trial = plain_trial(primitive, suite_other_context(), queue, 300001);
    trial.variant = variant_parse(variant);
    trial.may_be_refused = true;
    ck_assert_cltick(cltickReleaseCaches(NULL));
    bool holds = property_holds(&trial);
    spy.hide_fp64 = false;
    spy.local_memory = 0;
    clReleaseCommandQueue(queue);
    cltickReleaseCaches(NULL);
    ck_assert_msg(holds, "%s: %s", variant, trial.failure);
    return trial.refused;
}

START_TEST(without_fp64_only_doubles_are_refused)
{
    if (!suite_has_spy())
        return;
    spy.hide_fp64 = true;
    ck_assert(!try_on_lesser_device(PRIMITIVE_Scan, "input=f32,output=f32"));
    spy.hide_fp64 = true;
    ck_assert(try_on_lesser_device(PRIMITIVE_Scan, "input=f32,output=f64"));
    ck_assert_ptr_nonnull(strstr(cltickGetLastError(), "fp64"));
}
END_TEST

START_TEST(little_local_memory_is_enough_or_named)
{
    static const enum primitive_id tried[] = {PRIMITIVE_Scan, PRIMITIVE_Compact, PRIMITIVE_Sort,
                                              PRIMITIVE_Histogram};
    if (!suite_has_spy())
        return;
    spy.local_memory = 1024; /* the least that the embedded profile allows */
    if (try_on_lesser_device(tried[_i], variants[tried[_i]][0]))
        ck_assert_msg(strstr(cltickGetLastError(), "local memory"), "%s", cltickGetLastError());
}
END_TEST

Suite *lesser_devices_suite(void)
{
    Suite *suite = suite_create("LesserDevices");
    suite_add(suite, "plain basic", the_sum_of_one_to_a_hundred_is_5050);
    suite_add(suite, "once", without_fp64_only_doubles_are_refused);
    suite_add_loop(suite, "once", little_local_memory_is_enough_or_named, 4);
    return suite;
}
