/* Devices that lack something give a right result or a clear refusal. The spy plays them, on a
 * context of its own; small work-groups come from PoCL's POCL_MAX_WORK_GROUP_SIZE. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/primitives/buffers.h"
#include "tests/primitives/properties/properties.h"
#include "tests/support/spy.h"

#include <pthread.h>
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
    spy.max_buffer_bytes = spy.local_memory = spy.max_items = spy.max_argument_bytes = 0;
    spy.profile = NULL;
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

START_TEST(groups_keep_to_the_first_dimensions_limit)
{
    if (!suite_has_spy())
        return;
    spy.max_items = 8;
    ck_assert(!try_on_lesser_device(PRIMITIVE_Reduce, variants[PRIMITIVE_Reduce][0]));
}
END_TEST

START_TEST(what_the_embedded_profile_may_lack_is_named)
{
    if (!suite_has_spy())
        return;
    spy.profile = "EMBEDDED_PROFILE";
    ck_assert(try_on_lesser_device(PRIMITIVE_Reduce, variants[PRIMITIVE_Reduce][0]));
    ck_assert_ptr_nonnull(strstr(cltickGetLastError(), "64-bit integers"));
    spy.max_argument_bytes = 64;
    ck_assert(try_on_lesser_device(PRIMITIVE_Reduce, variants[PRIMITIVE_Reduce][0]));
    ck_assert_ptr_nonnull(strstr(cltickGetLastError(), "CL_DEVICE_MAX_PARAMETER_SIZE"));
}
END_TEST

START_TEST(a_sort_may_fill_the_largest_buffers)
{
    if (!suite_has_spy())
        return;
    spy.max_buffer_bytes = 300001 * sizeof(cl_uint);
    ck_assert(!try_on_lesser_device(PRIMITIVE_Sort, "input=u32,output=u32,values=u32,extra=u32"));
}
END_TEST

START_TEST(a_context_may_have_two_devices)
{
    const cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id devices[1024];
    cl_uint count = 0;
    if (clCreateSubDevices(shared.device, singly, 1024, devices, &count) || count < 2) {
        harness_note_skip(tcase_name(), "the device cannot be divided");
        return;
    }
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    for (size_t d = 2; d-- > 0;) {
        cl_command_queue queue = clCreateCommandQueue(context, devices[d], 0, NULL);
        expect_property(PRIMITIVE_Reduce, context, queue, 1000);
        clReleaseCommandQueue(queue);
    }
    clReleaseContext(context);
    while (count > 0)
        clReleaseDevice(devices[--count]);
}
END_TEST

static void *call_every_primitive(void *unused)
{
    for (enum primitive_id primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        expect_property(primitive, shared.context, shared.queue, 300001);
    return unused;
}

/* Intel's CPU runtime and PoCL's basic device run kernels on the thread that enqueues or waits. */
START_TEST(a_small_stack_is_enough)
{
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    ck_assert_int_eq(pthread_attr_setstacksize(&small, (size_t)256 << 10), 0);
    ck_assert_int_eq(pthread_create(&thread, &small, call_every_primitive, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small);
}
END_TEST

Suite *lesser_devices_suite(void)
{
    Suite *suite = suite_create("LesserDevices");
    suite_add(suite, "plain basic", the_sum_of_one_to_a_hundred_is_5050);
    suite_add(suite, "once", without_fp64_only_doubles_are_refused);
    suite_add_loop(suite, "once", little_local_memory_is_enough_or_named, 4);
    suite_add(suite, "contract", groups_keep_to_the_first_dimensions_limit);
    suite_add(suite, "contract", a_sort_may_fill_the_largest_buffers);
    suite_add(suite, "refusal", what_the_embedded_profile_may_lack_is_named);
    suite_add(suite, "once", a_context_may_have_two_devices);
    suite_add(suite, "stack", a_small_stack_is_enough);
    return suite;
}
