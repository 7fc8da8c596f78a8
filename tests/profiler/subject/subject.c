#include "tests/profiler/subject/subject.h"

#include <stdlib.h>
#include <string.h>

/* llvmpipe ends any loop after 65,535 rounds. */
static const char *source = "kernel void quick(global uint *out) { out[0] = 1; }\n"
                            "kernel void slow(global uint *out) {\n"
                            "    uint x = out[1];\n"
                            "    for (uint i = 0; i < 60000; i++) x = x * x + i;\n"
                            "    out[2] = x;\n"
                            "}\n";

cl_kernel make_kernel(const char *name, const char *options)
{
    cl_program program = rig_program(source, options);
    cl_kernel kernel = rig_kernel(program, name, rig.buffer);
    must(clReleaseProgram(program));
    return kernel;
}

void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event)
{
    const size_t one = 1;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, after != NULL,
                                after ? &after : NULL, event));
}

void launch_many(cl_command_queue queue, cl_kernel kernel, long count)
{
    for (long i = 0; i < count; i++)
        launch(queue, kernel, NULL, NULL);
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
    rig_connect(0);
    rig.buffer = rig_buffer(BUFFER_SIZE);
    cl_program program = rig_program(source, NULL);
    subject.quick = rig_kernel(program, "quick", rig.buffer);
    subject.slow = rig_kernel(program, "slow", rig.buffer);
    must(clReleaseProgram(program));

    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].play(&subject);
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
