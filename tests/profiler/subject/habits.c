/* Scenarios with a habit that a report should name. Tests find the lines by their comments. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/profiler/subject/subject.h"

#include <CL/cl_ext.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

void scenario_trickles(struct subject *subject)
{
    for (long i = 0; i < subject->count; i++)
        must(clEnqueueWriteBuffer(rig.queue, rig.buffer, CL_TRUE, 0, 4, &i, 0, 0, 0)); /* trickle */
}

void scenario_lockstep(struct subject *subject)
{
    for (long i = 0; i < subject->count; i++) {
        launch(rig.queue, subject->quick, NULL, NULL);
        must(clFinish(rig.queue)); /* lockstep */
    }
}

static cl_int build(const char *source)
{
    cl_program program = clCreateProgramWithSource(rig.context, 1, &source, NULL, NULL);
    cl_int status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL); /* build */
    must(clReleaseProgram(program));
    return status;
}

void scenario_rebuilds(struct subject *subject)
{
    for (long i = 0; i < subject->count; i++)
        must(build("kernel void again(global int *out) { *out = 1; }"));
}

void scenario_churns(struct subject *subject)
{
    static char bytes[8 * BUFFER_SIZE];
    const cl_mem_flags copy = CL_MEM_COPY_HOST_PTR;
    for (long i = 0; i < subject->count; i++) {
        cl_mem buffer = clCreateBuffer(rig.context, copy, sizeof bytes, bytes, NULL); /* churn */
        must(clRetainMemObject(buffer));
        must(clReleaseMemObject(buffer));
        must(clReleaseMemObject(buffer));
    }
}

/* Static, so that a leak checker has nothing to say. */
void scenario_leaks(struct subject *subject)
{
    static cl_mem buffers[200];
    static cl_event events[2000];
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        buffers[i] = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 1024, NULL, NULL); /* leak */
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        launch(rig.queue, subject->quick, NULL, &events[i]);
    must(clFinish(rig.queue));
    for (long i = 0; i < subject->count; i++) {
        must(clReleaseEvent(events[i]));
        if (i % 10 == 0)
            must(clReleaseMemObject(buffers[i / 10]));
    }
}

void scenario_fails(struct subject *subject)
{
    const size_t size = 1;
    REQUIRE(build("kernel void broken(void) { no_such_name = 1; }") == CL_BUILD_PROGRAM_FAILURE);
    REQUIRE(clEnqueueNDRangeKernel(rig.queue, subject->quick, 0, 0, &size, 0, 0, 0, 0)); /* bad */
    REQUIRE(clSetKernelArg(subject->quick, 7, sizeof size, &size)); /* argument */
}

/* The same kernel from one depth of the stack: in turns, then from a line that comes late, and
 * through a wrapper. */
void scenario_alternates(struct subject *subject)
{
    for (long i = 0; i < subject->count; i++) {
        must(clEnqueueTask(rig.queue, subject->quick, 0, NULL, NULL)); /* often */
        if (i % 3 == 0)
            must(clEnqueueTask(rig.queue, subject->quick, 0, NULL, NULL)); /* seldom */
    }
    for (int i = 0; i < 5; i++)
        must(clEnqueueTask(rig.queue, subject->quick, 0, NULL, NULL)); /* late */
    for (long i = 0; i < subject->count; i++)
        launch(rig.queue, subject->quick, NULL, NULL);
    launch(rig.queue, subject->quick, NULL, NULL); /* wrapped */
    must(clFinish(rig.queue));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static void descend(struct subject *subject, long levels)
{
    if (levels == 0) {
        must(clEnqueueTask(rig.queue, subject->quick, 0, NULL, NULL)); /* leaf */
        return;
    }
    descend(subject, levels - 1);
    descend(subject, levels - 1);
    must(clFlush(rig.queue));
}

/* Each launch has a stack of its own. */
void scenario_recurses(struct subject *subject)
{
    descend(subject, subject->count);
    must(clFinish(rig.queue));
}

/* Two allocations in turn of 2 MiB of SVM, then of 3 MiB of USM. Prints the larger that it could
 * make. */
void scenario_shares(struct subject *subject)
{
    (void)subject;
    void *found[] = {
        clGetExtensionFunctionAddressForPlatform(rig.platform, "clDeviceMemAllocINTEL"),
        clGetExtensionFunctionAddressForPlatform(rig.platform, "clMemFreeINTEL")};
    clDeviceMemAllocINTEL_fn allocate = NULL;
    clMemFreeINTEL_fn release = NULL;
    memcpy(&allocate, &found[0], sizeof allocate);
    memcpy(&release, &found[1], sizeof release);
    int largest = 0;
    for (int i = 0; i < 2; i++) {
        void *pointer = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 2 << 20, 0);
        largest = pointer ? 2 << 20 : 0;
        clSVMFree(rig.context, pointer);
        pointer = allocate ? allocate(rig.context, rig.device, NULL, 3 << 20, 0, NULL) : NULL;
        largest = pointer ? 3 << 20 : largest;
        must(pointer ? release(rig.context, pointer) : CL_SUCCESS);
    }
    printf("%d\n", largest);
}

/* Two allocations of 2 MiB of SVM with a refused free between them, and one of 3 MiB when both have
 * gone. Prints the most bytes that it held, if it has SVM. */
void scenario_misfrees(struct subject *subject)
{
    (void)subject;
    void *pointers[2] = {clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 2 << 20, 0)};
    if (!pointers[0])
        return;
    REQUIRE(clEnqueueSVMFree(rig.queue, 1, pointers, NULL, NULL, 1, NULL, NULL));
    pointers[1] = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 2 << 20, 0);
    must(clEnqueueSVMFree(rig.queue, 2, pointers, NULL, NULL, 0, NULL, NULL));
    must(clFinish(rig.queue));
    clSVMFree(rig.context, clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 3 << 20, 0));
    printf("%d\n", 4 << 20);
}

void scenario_killed(struct subject *subject)
{
    for (long i = 0; i < subject->count; i++) {
        must(clSetKernelArg(subject->quick, 0, sizeof(cl_mem), &rig.buffer));
        launch(rig.queue, subject->quick, NULL, NULL);
    }
    must(clFinish(rig.queue)); /* last */
    (void)raise(SIGKILL);
}
