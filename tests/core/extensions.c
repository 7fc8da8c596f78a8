/* Enqueues of extensions, which no driver here has, and those that go past the loader. */
#include "tests/core/faked.h"
#include "tests/core/suites.h"

#include <CL/cl_icd.h>
#include <CL/cl_layer.h>

START_TEST(extension_functions_take_the_submit_path)
{
    fake.faults[FAKE_TRANSFER] = FAKE_END_BEFORE_START;
    rig_open(0);
    ck_assert_cl(clReleaseCommandQueue(rig.queue));
    const cl_queue_properties_khr list[] = {CL_QUEUE_PROPERTIES, PROFILING, 0};
    rig.queue = CALL(clCreateCommandQueueWithPropertiesKHR)(rig.context, rig.device, list, NULL);
    ck_assert_uint_eq(cltickGetDoor(rig.queue), CLTICK_DOOR_LINK);
    let_cltick_learn();
    cl_event event = NULL;
    ck_assert_cl(
        CALL(clEnqueueMemcpyINTEL)(rig.queue, CL_TRUE, NULL, NULL, RIG_BYTES, 0, NULL, &event));
    cltick_event_times times = rig_times(event);
    ck_assert_uint_eq(times.start.source, CLTICK_SOURCE_NEIGHBOUR);
    ck_assert_uint_ge(times.end.ns - times.start.ns, RIG_BYTES / 4);
    ck_assert_ptr_null(CALL(clEnqueueMemFillINTEL));
    ck_assert_cl(clReleaseEvent(event));
    rig_close();
}
END_TEST

enum { OBJECTS = 3 };

static const struct {
    const char *name;
    cl_command_type type;
} sharings[] = {
    {"clEnqueueAcquireGLObjects", CL_COMMAND_ACQUIRE_GL_OBJECTS},
    {"clEnqueueReleaseGLObjects", CL_COMMAND_RELEASE_GL_OBJECTS},
    {"clEnqueueAcquireEGLObjectsKHR", CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR},
    {"clEnqueueReleaseEGLObjectsKHR", CL_COMMAND_RELEASE_EGL_OBJECTS_KHR},
    {"clEnqueueAcquireExternalMemObjectsKHR", CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR},
    {"clEnqueueReleaseExternalMemObjectsKHR", CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR},
    {"clEnqueueWaitSemaphoresKHR", CL_COMMAND_SEMAPHORE_WAIT_KHR},
    {"clEnqueueSignalSemaphoresKHR", CL_COMMAND_SEMAPHORE_SIGNAL_KHR},
};

static cl_event enqueue_sharing(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(rig.platform, name);
    ck_assert_ptr_nonnull(function);
    const cl_mem objects[OBJECTS] = {rig.buffer, rig.buffer, rig.buffer};
    const cl_semaphore_khr semaphores[OBJECTS] = {0};
    const cl_semaphore_payload_khr payloads[OBJECTS] = {0};
    cl_event event = NULL;
    ck_assert_cl(strstr(name, "Semaphores")
                     ? ((clEnqueueWaitSemaphoresKHR_fn)function)(rig.queue, OBJECTS, semaphores,
                                                                 payloads, 0, NULL, &event)
                     : ((clEnqueueAcquireExternalMemObjectsKHR_fn)function)(
                           rig.queue, OBJECTS, objects, 0, NULL, &event));
    return event;
}

/* Unlike a migration without times, one of these may have had much to wait for. */
START_TEST(sharing_has_its_true_length)
{
    if (_i % 2)
        fake = (struct fake_script){FAKE_NVIDIA};
    fake.faults[FAKE_MIGRATION] = FAKE_ZEROS;
    rig_open(PROFILING | (_i / 2 ? OUT_OF_ORDER : 0));
    for (int i = 0; i < COUNT(sharings); i++) {
        cl_event event = enqueue_sharing(sharings[i].name);
        cl_command_type type = 0;
        ck_assert_cl(clWaitForEvents(1, &event));
        ck_assert_cl(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
        ck_assert_uint_eq(type, sharings[i].type);
        cltick_event_times times = rig_times(event);
        cl_ulong length = times.end.ns - times.start.ns;
        ck_assert_uint_ge(length, OBJECTS * MILLISECOND);
        ck_assert_uint_le(length,
                          OBJECTS * MILLISECOND + times.start.error_ns + times.end.error_ns);
        ck_assert_cl(clReleaseEvent(event));
    }
    rig_close();
}
END_TEST

/* The test plays a loader whose table ends before the EGL functions. */
START_TEST(a_function_that_the_loader_lacks_stays_the_drivers)
{
    const char *name = "clEnqueueAcquireEGLObjectsKHR";
    cl_platform_id platform = fake_platform();
    const cl_icd_dispatch *bare = *(const cl_icd_dispatch **)platform;
    const cl_icd_dispatch *layer = NULL;
    cl_uint count = offsetof(cl_icd_dispatch, clEnqueueAcquireEGLObjectsKHR) / sizeof(void *);
    ck_assert_cl(clInitLayer(count, bare, &count, &layer));
    ck_assert_ptr_eq(layer->clGetExtensionFunctionAddressForPlatform(platform, name),
                     (void *)bare->clEnqueueAcquireEGLObjectsKHR);
}
END_TEST

Suite *extensions_suite(void)
{
    Suite *suite = suite_create("Extensions");
    TCase *tests = rig_case(suite, "extensions");
    tcase_add_test(tests, extension_functions_take_the_submit_path);
    tcase_add_loop_test(tests, sharing_has_its_true_length, 0, 4);
    tcase_add_test(tests, a_function_that_the_loader_lacks_stays_the_drivers);
    return suite;
}
