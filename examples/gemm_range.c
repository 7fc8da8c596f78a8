/* Times another library's call with a range. CLBlast's GEMM is several kernels, and the event that
 * it returns is only the last one's. */
#include "example.h"

#include <clblast_c.h>

/* Large enough for CLBlast to pad and transpose its operands in kernels of their own. */
enum { SIDE = 1000, ITEMS = SIDE * SIDE, MOST_SPANS = 16 };

static cl_mem constant_matrix(const struct example *cl, cl_float value)
{
    cl_mem matrix = example_buffer(cl, ITEMS * sizeof value, NULL);
    require(clEnqueueFillBuffer(cl->queue, matrix, &value, sizeof value, 0, ITEMS * sizeof value, 0,
                                NULL, NULL));
    return matrix;
}

static void check(cl_int status)
{
    if (status != CL_SUCCESS)
        errx(1, "%s", cltickGetLastError());
}

int main(void)
{
    struct example cl = example_open();
    cl_mem a = constant_matrix(&cl, 2), b = constant_matrix(&cl, 3), c = constant_matrix(&cl, 0);

    cl_event gemm = NULL, range = NULL;
    check(cltickBeginRange(cl.queue, "SGEMM"));
    require(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE,
                         SIDE, 1, a, 0, SIDE, b, 0, SIDE, 0, c, 0, SIDE, &cl.queue, &gemm));
    check(cltickEndRange(cl.queue, &range));
    require(clWaitForEvents(1, &range));

    cltick_event_times times;
    cltick_span spans[MOST_SPANS];
    size_t span_count = 0;
    check(cltickGetEventTimes(range, &times));
    check(cltickGetEventSpans(range, MOST_SPANS, spans, &span_count));
    printf("CLBlast's own event  %9.3f ms\n", example_milliseconds(gemm));
    printf("The range            %9.3f ms, busy for %.3f ms, in %zu commands:\n",
           example_milliseconds(range), (double)times.busy_ns / 1e6, span_count);
    for (size_t i = 0; i < span_count && i < MOST_SPANS; i++)
        printf("  %-18s %9.3f ms\n", spans[i].label,
               (double)(spans[i].end.ns - spans[i].start.ns) / 1e6);

    cl_float *product = example_take(&cl, c, ITEMS * sizeof *product);
    for (size_t i = 0; i < ITEMS; i++)
        if (product[i] != 2 * 3 * SIDE)
            errx(1, "the product is wrong");
    if (times.start.ns > example_time(gemm, CL_PROFILING_COMMAND_START) ||
        times.end.ns < example_time(gemm, CL_PROFILING_COMMAND_END))
        errx(1, "the range does not cover CLBlast's event");

    free(product);
    require(clReleaseEvent(gemm));
    require(clReleaseEvent(range));
    require(clReleaseMemObject(a));
    require(clReleaseMemObject(b));
    example_close(&cl);
    return 0;
}
