/* Every primitive behaves as one OpenCL command, and costs nothing but its launches once warm. */
#include "tests/primitives/contract/sample.h"
#include "tests/support/spy.h"

#include <string.h>
#include <unistd.h>

/* Enough for several tiles, and so for several kernels in the portable class. */
enum { MANY = 300000, MAX_SPANS = 64 };

static void finish(cl_event event)
{
    ck_assert_cl(clWaitForEvents(1, &event));
    ck_assert_int_eq(rig_status(event), CL_COMPLETE);
    ck_assert_cl(clReleaseEvent(event));
}

START_TEST(an_empty_call_is_a_command_too)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, 1, false);
    sample.desc.common.count = 0;
    cl_command_queue queue = suite_new_queue(CL_QUEUE_PROFILING_ENABLE | shared.unordered);
    cl_event gate = suite_new_gate(shared.context);
    cl_event done = NULL;
    ck_assert_cltick(sample_enqueue(&sample, queue, 1, &gate, &done));
    cl_int held_status = rig_status(done);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_gt(held_status, CL_RUNNING);
    ck_assert_cl(clWaitForEvents(1, &done));
    cltick_event_times times;
    ck_assert_cltick(cltickGetEventTimes(done, &times));
    ck_assert_uint_le(times.start.ns, times.end.ns);
    finish(done);
}
END_TEST

START_TEST(a_call_waits_for_its_whole_wait_list)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, MANY, false);
    cl_event gates[2] = {suite_new_gate(shared.context), suite_new_gate(shared.context)};
    cl_event done = NULL;
    ck_assert_cltick(sample_enqueue(&sample, shared.unordered_queue, 2, gates, &done));
    ck_assert_cl(clSetUserEventStatus(gates[0], CL_COMPLETE));
    usleep(5000);
    cl_int held_status = rig_status(done);
    ck_assert_cl(clSetUserEventStatus(gates[1], CL_COMPLETE));
    ck_assert_int_gt(held_status, CL_RUNNING);
    finish(done);
    ck_assert(!sample_outputs_are_untouched(&sample));
}
END_TEST

START_TEST(a_cancelled_call_writes_nothing_and_harms_no_later_one)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, MANY, false);
    cl_command_queue queue = suite_new_queue(0);
    cl_event gate = suite_new_gate(shared.context);
    cl_event done = NULL;
    ck_assert_cltick(sample_enqueue(&sample, queue, 1, &gate, &done));
    ck_assert_cl(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    (void)clWaitForEvents(1, &done); /* drivers differ in what this and clFinish report */
    (void)clFinish(queue);
    ck_assert(sample_outputs_are_untouched(&sample));
    clReleaseEvent(done);
    if (clEnqueueMarkerWithWaitList(queue, 0, NULL, &done) || clWaitForEvents(1, &done))
        harness_note_skip(tcase_name(), "this driver fails every command after a cancelled one");
    else
        expect_property(sample.primitive, shared.context, queue, MANY);
    clReleaseEvent(done);
}
END_TEST

static cl_ulong profiled(cl_event event, cl_profiling_info name)
{
    cl_ulong time = 0;
    ck_assert_cl(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}

START_TEST(the_event_spans_every_kernel)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, MANY, false);
    cl_command_queue queue = suite_new_queue(CL_QUEUE_PROFILING_ENABLE);
    spy.watched_queue = queue;
    unsigned long launches = spy.launches;
    cl_event done = NULL;
    ck_assert_cltick(sample_enqueue(&sample, queue, 0, NULL, &done));
    ck_assert_cl(clWaitForEvents(1, &done));

    cltick_span spans[MAX_SPANS];
    size_t count = 0;
    ck_assert_cltick(cltickGetEventSpans(done, MAX_SPANS, spans, &count));
    ck_assert(count >= 1 && count <= MAX_SPANS);
    if (suite_has_spy())
        ck_assert_uint_eq(count, spy.launches - launches);
    ck_assert_uint_eq(profiled(done, CL_PROFILING_COMMAND_START), spans[0].start.ns);
    ck_assert_uint_eq(profiled(done, CL_PROFILING_COMMAND_END), spans[count - 1].end.ns);
    ck_assert_uint_le(profiled(done, CL_PROFILING_COMMAND_QUEUED),
                      profiled(done, CL_PROFILING_COMMAND_SUBMIT));
    ck_assert_uint_le(profiled(done, CL_PROFILING_COMMAND_SUBMIT), spans[0].start.ns);
    for (size_t i = 0; i < count; i++) {
        ck_assert(spans[i].label && spans[i].label[0]);
        ck_assert_uint_le(spans[i].start.ns, spans[i].end.ns);
        ck_assert(i == 0 || spans[i - 1].start.ns <= spans[i].start.ns);
    }
    finish(done);
}
END_TEST

START_TEST(after_reserving_a_call_only_launches)
{
    if (!suite_has_spy())
        return;
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, MANY, false);
    cl_command_queue queue = suite_new_queue(0);
    ck_assert_cltick(cltickReleaseCaches(shared.context));
    unsigned long bytes = spy.buffer_bytes;
    size_t scratch = SIZE_MAX;
    ck_assert_cltick(primitives[_i].reserve(queue, &sample.desc, &scratch));
    ck_assert_uint_le(scratch, spy.buffer_bytes - bytes);
    ck_assert_cl(clFinish(queue));
    ck_assert(sample_outputs_are_untouched(&sample));

    unsigned long objects = spy.objects_made;
    unsigned long waits = spy.waits;
    for (size_t before = (size_t)5 * MANY; before > 0; before /= 5) {
        sample.desc.common.count = before / 5;
        ck_assert_cltick(sample_enqueue(&sample, queue, 0, NULL, NULL));
    }
    ck_assert_uint_eq(spy.objects_made, objects);
    ck_assert_uint_eq(spy.waits, waits);
    ck_assert_cl(clFinish(queue));
}
END_TEST

/* On groups, one whole matrix of a few columns has a program of its own. */
START_TEST(reserving_serves_any_fewer_columns)
{
    enum { LENGTH = 5000, COLUMNS = 2, ROWS = 2 * COLUMNS };
    if (!suite_has_spy())
        return;
    cltick_array items = ARRAY(BUFFER_FILLED(cl_uint, 1, (size_t)ROWS * LENGTH), U32);
    cltick_scan_rows_desc desc = {ROWS, .rows = {.length = LENGTH, .inner = COLUMNS},
                                  .input = items, .output = items};
    cl_command_queue queue = suite_new_queue(0);
    ck_assert_cltick(cltickReleaseCaches(shared.context));
    ck_assert_cltick(cltickReserveScanRows(queue, &desc, NULL));
    unsigned long objects = spy.objects_made;
    for (; desc.count > 0; desc.count--)
        ck_assert_cltick(cltickEnqueueScanRows(queue, &desc, 0, NULL, NULL));
    ck_assert_uint_eq(spy.objects_made, objects);
    ck_assert_cl(clFinish(queue));
}
END_TEST

/* Reserving launches the kernels with no buffers, so they must not even read a device count. */
START_TEST(reserving_reads_no_array)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, 1000, true);
    ck_assert_cltick(primitives[_i].reserve(shared.queue, &sample.desc, NULL));
    ck_assert(sample_outputs_are_untouched(&sample));
}
END_TEST

START_TEST(an_out_of_order_queue_reuses_its_scratch)
{
    if (!suite_has_spy())
        return;
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, MANY, false);
    cl_command_queue queue = suite_new_queue(shared.unordered);
    unsigned long objects = 0;
    for (int call = 0; call < 4; call++) {
        ck_assert_cltick(sample_enqueue(&sample, queue, 0, NULL, NULL));
        ck_assert_cl(clFinish(queue));
        ck_assert(call == 0 || spy.objects_made == objects);
        objects = spy.objects_made;
    }
}
END_TEST

START_TEST(every_call_is_found_by_extension_look_up)
{
    cl_platform_id platform = NULL;
    ck_assert_cl(
        clGetDeviceInfo(shared.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
#define LOOK_UP(name)                                                                              \
    ck_assert_msg((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name) == name,    \
                  #name);
#define LOOK_UP_ALL(Name, desc_type)                                                               \
    LOOK_UP(cltickEnqueue##Name) LOOK_UP(cltickReserve##Name) LOOK_UP(cltick##Name)
    CLTICK_FOR_EACH_PRIMITIVE(LOOK_UP_ALL)
    LOOK_UP(cltickReleaseCaches)
    LOOK_UP(cltickGetLastError)
}
END_TEST

Suite *commands_suite(void)
{
    Suite *suite = suite_create("Commands");
    suite_add_for_each_primitive(suite, "contract", an_empty_call_is_a_command_too);
    suite_add_for_each_primitive(suite, "contract", a_call_waits_for_its_whole_wait_list);
    suite_add_for_each_primitive(suite, "contract",
                                 a_cancelled_call_writes_nothing_and_harms_no_later_one);
    suite_add_for_each_primitive(suite, "contract", the_event_spans_every_kernel);
    suite_add_for_each_primitive(suite, "once", reserving_reads_no_array);
    suite_add_for_each_primitive(suite, "contract", an_out_of_order_queue_reuses_its_scratch);
    suite_add_for_each_primitive(suite, "contract", after_reserving_a_call_only_launches);
    suite_add(suite, "contract", reserving_serves_any_fewer_columns);
    suite_add(suite, "refusal", every_call_is_found_by_extension_look_up);
    return suite;
}
