/* A program that links neither cltick nor a loader, and opens and closes them as plug-ins. The
 * argument is the path of libcltick. */
#include "tests/support/harness.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static const char *library_path;

#define LOAD(handle, name) ((__typeof__(name) *)symbol(handle, #name))

static void *symbol(void *handle, const char *name)
{
    void *address = dlsym(handle, name);
    ck_assert_msg(address, "%s", dlerror());
    return address;
}

static void *open_library(const char *path)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(handle, "%s", dlerror());
    return handle;
}

static void expect_sum(cltickReduce_fn reduce)
{
    cl_uint sum = 0;
    cltick_reduce_desc desc = {.count = 3,
                               .input = {.host = (cl_uint[]){1, 2, 3}, .type = CLTICK_U32},
                               .output = {.host = &sum}};
    ck_assert_cl(reduce(NULL, &desc));
    ck_assert_uint_eq(sum, 6);
}

/* The thread outlives the library's handle, so its thread-local state ends after the close. */
static void *use_and_close(void *unused)
{
    void *library = open_library(library_path);
    expect_sum(LOAD(library, cltickReduce));
    ck_assert_int_eq(dlclose(library), 0);
    return unused;
}

START_TEST(the_library_can_be_closed_and_opened_again)
{
    ck_assert_int_eq(dlclose(open_library(library_path)), 0);
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, use_and_close, NULL), 0);
        pthread_join(thread, NULL);
    }
}
END_TEST

static cl_platform_id first_platform(void *door)
{
    cl_platform_id platform = NULL;
    ck_assert_cl(LOAD(door, clGetPlatformIDs)(1, &platform, NULL));
    return platform;
}

/* On some drivers the library has callbacks registered for commands that are pending. */
START_TEST(pending_commands_outlive_the_close)
{
    void *loader = open_library("libOpenCL.so.1");
    void *library = open_library(library_path);
    cl_device_id device = NULL;
    ck_assert_cl(
        LOAD(loader, clGetDeviceIDs)(first_platform(loader), CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = LOAD(library, clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue =
        LOAD(library, clCreateCommandQueueWithProperties)(context, device, profiling, NULL);
    cl_uint pair[] = {20, 22};
    cltick_array array = {.buffer = LOAD(loader, clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR,
                                                                 sizeof pair, pair, NULL),
                          .type = CLTICK_U32};
    cl_event gate = LOAD(loader, clCreateUserEvent)(context, NULL);
    cl_event done = NULL;
    cltick_scan_desc desc = {.count = 2, .input = array, .output = array};
    ck_assert_cl(LOAD(library, cltickEnqueueScan)(queue, &desc, 1, &gate, &done));

    ck_assert_int_eq(dlclose(library), 0);
    ck_assert_cl(LOAD(loader, clSetUserEventStatus)(gate, CL_COMPLETE));
    ck_assert_cl(LOAD(loader, clEnqueueReadBuffer)(queue, array.buffer, CL_TRUE, 0, sizeof pair,
                                                   pair, 1, &done, NULL));
    ck_assert_uint_eq(pair[1], 42);
}
END_TEST

START_TEST(a_loader_with_the_layer_can_be_closed_and_opened_again)
{
    for (int i = 0; i < 3; i++) {
        setenv("OPENCL_LAYERS", library_path, 1);
        void *loader = open_library("libOpenCL.so.1");
        void *reduce = LOAD(loader, clGetExtensionFunctionAddressForPlatform)(
            first_platform(loader), "cltickReduce");
        ck_assert_msg(reduce, "the layer is missing after %d closes", i);
        expect_sum((cltickReduce_fn)reduce);
        ck_assert_int_eq(dlclose(loader), 0);
    }
}
END_TEST

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    library_path = argv[1];
    Suite *suite = suite_create("Unloading");
    TCase *tcase = tcase_create("unloading");
    tcase_set_timeout(tcase, 300);
    tcase_add_test(tcase, the_library_can_be_closed_and_opened_again);
    tcase_add_test(tcase, pending_commands_outlive_the_close);
    tcase_add_test(tcase, a_loader_with_the_layer_can_be_closed_and_opened_again);
    suite_add_tcase(suite, tcase);
    return harness_run(suite);
}
