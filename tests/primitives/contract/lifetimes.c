/* What the library keeps between calls, and when it lets go. */
#include "tests/primitives/buffers.h"
#include "tests/support/spy.h"

#include <unistd.h>

START_TEST(repeats_make_nothing)
{
    if (!suite_has_spy())
        return;
    cl_mem input = BUFFER_OF(cl_uint, 1, 2, 3);
    cl_mem sum = BUFFER_OF(cl_uint, 0);
    unsigned long objects = 0;
    for (int call = 0; call < 1000; call++) {
        ENQUEUE(Reduce, cltick_reduce_desc, .count = 3, .input = ARRAY(input, U32),
                .output = {sum});
        if (call == 0)
            objects = spy.objects_made;
    }
    ck_assert_uint_eq(spy.objects_made, objects);
    ck_assert_buffer(sum, cl_uint, 6);
}
END_TEST

START_TEST(only_the_variant_in_use_is_built)
{
    if (!suite_has_spy())
        return;
    ck_assert_cltick(cltickReleaseCaches(NULL));
    unsigned long sources = spy.programs_from_source, binaries = spy.programs_from_binary;
    expect_property(PRIMITIVE_Scan, shared.context, shared.queue, 1000);
    sources = spy.programs_from_source - sources;
    binaries = spy.programs_from_binary - binaries;
    /* On some drivers, one program is made in both ways in turn. */
    ck_assert_uint_eq(sources > binaries ? sources : binaries, 1);
}
END_TEST

static void CL_CALLBACK count_death(cl_context context, void *deaths)
{
    (void)context;
    ++*(atomic_int *)deaths;
}

static bool queues_keep_contexts_usable(void)
{
    cl_context context = harness_context();
    cl_command_queue queue = harness_queue(context, 0);
    ck_assert_cl(clReleaseContext(context));
    cl_mem buffer = clCreateBuffer(context, 0, 1, NULL, NULL);
    if (buffer)
        ck_assert_cl(clReleaseMemObject(buffer));
    else
        harness_note_skip("a context released before its queue", "the driver refuses it");
    ck_assert_cl(clReleaseCommandQueue(queue));
    return buffer != NULL;
}

static void sum_in_a_context_of_its_own(int round, bool releases_early, atomic_int *deaths)
{
    cl_context context = harness_context();
    ck_assert_cl(clSetContextDestructorCallback(context, count_death, deaths));
    cl_command_queue queue = harness_queue(context, round % 3 ? 0 : shared.unordered);
    cl_mem numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * sizeof(cl_uint),
                                    (cl_uint[]){1, 2, 3, 0}, NULL);
    if (releases_early)
        ck_assert_cl(clReleaseContext(context));
    cltick_reduce_desc desc = {
        .count = 3, .input = ARRAY(numbers, U32), .output = {numbers, .offset = 3}};
    ck_assert_cltick(cltickReduce(queue, &desc));
    cl_uint sum = 0;
    ck_assert_cl(clEnqueueReadBuffer(queue, numbers, CL_TRUE, 3 * sizeof sum, sizeof sum, &sum, 0,
                                     NULL, NULL));
    ck_assert_uint_eq(sum, 6);
    ck_assert_cl(clReleaseMemObject(numbers));
    ck_assert_cl(clReleaseCommandQueue(queue));
    if (!releases_early)
        ck_assert_cl(clReleaseContext(context));
}

START_TEST(caches_keep_no_context_alive)
{
    static atomic_int deaths;
    cl_device_type type = 0;
    ck_assert_cl(clGetDeviceInfo(shared.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    /* A GPU's contexts take most of a second each. */
    int rounds = type & CL_DEVICE_TYPE_GPU ? 4 : 100;
    bool may_release_early = queues_keep_contexts_usable();
    for (int round = 0; round < rounds; round++)
        sum_in_a_context_of_its_own(round, may_release_early && round % 2, &deaths);
    /* A driver's own threads may let go a little later. */
    for (int wait = 0; wait < 1000 && deaths < rounds; wait++)
        usleep(10000);
    ck_assert_int_eq(deaths, rounds);
}
END_TEST

/* By releasing the caches of the context (0) or of all (1), or the queue and the buffers (2). */
START_TEST(letting_go_spares_calls_in_flight)
{
    enum { COUNT = 300000 };
    cl_command_queue queue = harness_queue(shared.context, 0);
    cl_mem ones = clCreateBuffer(shared.context, 0, COUNT * sizeof(cl_uint), NULL, NULL);
    cl_mem sums = BUFFER_FILLED(cl_uint, 0, COUNT);
    ck_assert_cl(clEnqueueFillBuffer(queue, ones, &(cl_uint){1}, sizeof(cl_uint), 0,
                                     COUNT * sizeof(cl_uint), 0, NULL, NULL));
    cl_event gate = suite_new_gate(shared.context);
    cl_event done = NULL;
    cltick_scan_desc desc = {.count = COUNT, .input = ARRAY(ones, U32), .output = {sums}};
    ck_assert_cltick(cltickEnqueueScan(queue, &desc, 1, &gate, &done));
    if (_i < 2)
        ck_assert_cltick(cltickReleaseCaches(_i ? NULL : shared.context));
    ck_assert_cl(clReleaseMemObject(ones));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    if (_i < 2)
        ck_assert_cl(clWaitForEvents(1, &done));
    ck_assert_cl(clReleaseCommandQueue(queue));
    ck_assert_cl(clWaitForEvents(1, &done));
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, sums, COUNT - 1), COUNT);
    clReleaseEvent(done);
    expect_property(PRIMITIVE_Scan, shared.context, shared.queue, COUNT);
}
END_TEST

START_TEST(scratch_is_a_small_part_of_a_large_call)
{
    enum { COUNT = 1 << 24 };
    const size_t bytes = COUNT * sizeof(cl_uint);
    cltick_array in =
        ARRAY(buffer_adopt(clCreateBuffer(shared.context, 0, bytes, NULL, NULL)), U32);
    cltick_array out =
        ARRAY(buffer_adopt(clCreateBuffer(shared.context, 0, bytes, NULL, NULL)), U32);
    cltick_array mask = ARRAY(in.buffer, U8);
    cl_command_queue queue = suite_new_queue(0);
    size_t scratch = SIZE_MAX;
    ck_assert_cltick(
        cltickReserveScan(queue, &(cltick_scan_desc){COUNT, .input = in, .output = out}, &scratch));
    ck_assert_uint_lt(scratch, bytes / 100);
    ck_assert_cltick(cltickReserveReduce(
        queue, &(cltick_reduce_desc){COUNT, .input = in, .output = out}, &scratch));
    ck_assert_uint_lt(scratch, bytes / 100);
    ck_assert_cltick(
        cltickReserveCompact(queue,
                             &(cltick_compact_desc){COUNT, .input = in, .output = out, .mask = mask,
                                                    .output_count = {BUFFER_OF(cl_uint, 0)}},
                             &scratch));
    ck_assert_uint_lt(scratch, bytes / 100);
    ck_assert_cltick(
        cltickReserveSort(queue, &(cltick_sort_desc){COUNT, .input = in, .output = out}, &scratch));
    ck_assert_uint_le(scratch, bytes + bytes / 20);
}
END_TEST

Suite *lifetimes_suite(void)
{
    Suite *suite = suite_create("Lifetimes");
    suite_add(suite, "contract", repeats_make_nothing);
    suite_add(suite, "contract", only_the_variant_in_use_is_built);
    suite_add(suite, "once", caches_keep_no_context_alive);
    suite_add_loop(suite, "contract", letting_go_spares_calls_in_flight, 3);
    suite_add(suite, "once", scratch_is_a_small_part_of_a_large_call);
    return suite;
}
