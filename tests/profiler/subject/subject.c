#include "tests/profiler/subject/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* llvmpipe ends any loop after 65,535 rounds. */
static const char *source = "kernel void quick(global uint *out) { out[0] = 1; }\n"
                            "kernel void slow(global uint *out) {\n"
                            "    uint x = out[1];\n"
                            "    for (uint i = 0; i < 60000; i++) x = x * x + i;\n"
                            "    out[2] = x;\n"
                            "}\n";

void require(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "subject: failed: %s\n", what);
    _exit(SUBJECT_FAILED);
}

cl_command_queue make_queue(const struct subject *subject, cl_command_queue_properties properties)
{
    cl_command_queue queue =
        clCreateCommandQueue(subject->context, subject->device, properties, NULL);
    REQUIRE(queue);
    return queue;
}

static cl_kernel kernel_of(const struct subject *subject, cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &subject->buffer));
    return kernel;
}

static cl_program make_program(const struct subject *subject, const char *options)
{
    cl_program program = clCreateProgramWithSource(subject->context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

cl_kernel make_kernel(const struct subject *subject, const char *name, const char *options)
{
    cl_program program = make_program(subject, options);
    cl_kernel kernel = kernel_of(subject, program, name);
    CHECK(clReleaseProgram(program));
    return kernel;
}

cl_event make_gate(const struct subject *subject)
{
    cl_event gate = clCreateUserEvent(subject->context, NULL);
    REQUIRE(gate);
    return gate;
}

void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event)
{
    const size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, after != NULL,
                                 after ? &after : NULL, event));
}

void launch_many(cl_command_queue queue, cl_kernel kernel, long count)
{
    for (long i = 0; i < count; i++)
        launch(queue, kernel, NULL, NULL);
}

void sleep_ms(long milliseconds)
{
    (void)nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(struct subject *subject);
    } scenarios[] = {
#define LIST_SCENARIO(name) {#name, scenario_##name},
        FOR_EACH_SCENARIO(LIST_SCENARIO)};
    REQUIRE(argc > 1);

    /* Static, so that what the scenarios leave to the end of the process is no leak. */
    static struct subject subject;
    subject.count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    CHECK(clGetPlatformIDs(1, &subject.platform, NULL));
    CHECK(clGetDeviceIDs(subject.platform, CL_DEVICE_TYPE_ALL, 1, &subject.device, NULL));
    subject.context = clCreateContext(NULL, 1, &subject.device, NULL, NULL, NULL);
    subject.queue = make_queue(&subject, 0);
    subject.buffer = clCreateBuffer(subject.context, CL_MEM_READ_WRITE, BUFFER_SIZE, NULL, NULL);
    cl_program program = make_program(&subject, NULL);
    subject.quick = kernel_of(&subject, program, "quick");
    subject.slow = kernel_of(&subject, program, "slow");
    CHECK(clReleaseProgram(program));

    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].play(&subject);
            return EXIT_SUCCESS;
        }
    }
    return SUBJECT_FAILED;
}
