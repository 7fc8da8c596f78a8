/* CLBlast's GEMM pads, multiplies and unpads, and its event is only the last of those kernels. A
 * range around the call gives the whole. */
#include "tests/core/rig.h"

#include <clblast_c.h>
#include <stdio.h>

/* Large enough for the path of several kernels, and odd so that it must pad. */
enum { N = 1001, MOST_SPANS = 16 };

START_TEST(a_range_covers_all_of_a_gemm)
{
    rig_open(PROFILING);
    const float one = 1;
    const size_t items = (size_t)N * N;
    cl_mem product = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, items * sizeof one, NULL, NULL);
    ck_assert_cl(
        clEnqueueFillBuffer(rig.queue, rig.buffer, &one, sizeof one, 0, RIG_BYTES, 0, NULL, NULL));
    ck_assert_cl(clEnqueueFillBuffer(rig.queue, product, &one, sizeof one, 0, items * sizeof one, 0,
                                     NULL, NULL));

    cl_event own = NULL;
    cl_event range = NULL;
    ck_assert_cl(cltickBeginRange(rig.queue, "GEMM"));
    ck_assert_cl(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N,
                              N, 1, rig.buffer, 0, N, rig.buffer, items, N, 0, product, 0, N,
                              &rig.queue, &own));
    ck_assert_cl(cltickEndRange(rig.queue, &range));
    float corner = 0;
    ck_assert_cl(
        clEnqueueReadBuffer(rig.queue, product, CL_TRUE, 0, sizeof corner, &corner, 0, NULL, NULL));
    ck_assert_float_eq(corner, N);

    cltick_span spans[MOST_SPANS];
    size_t count = 0;
    ck_assert_cl(cltickGetEventSpans(range, MOST_SPANS, spans, &count));
    for (size_t i = 0; i < count; i++)
        printf("%-22s %8.2f ms\n", spans[i].label,
               (double)(spans[i].end.ns - spans[i].start.ns) / 1e6);
    cltick_event_times whole = rig_times(range);
    cltick_event_times last = rig_times(own);
    printf("CLBlast's event %.2f ms; the range %.2f ms, busy for %.2f ms\n",
           (double)last.busy_ns / 1e6, (double)(whole.end.ns - whole.start.ns) / 1e6,
           (double)whole.busy_ns / 1e6);
    ck_assert_uint_gt(count, 2);
    ck_assert_str_eq(spans[count - 2].label, "Xgemm");
    ck_assert_uint_eq(last.start.ns, spans[count - 1].start.ns);
    ck_assert_uint_eq(whole.start.ns, spans[0].start.ns);
    ck_assert_uint_eq(whole.end.ns, last.end.ns);
    ck_assert_uint_gt(whole.busy_ns,
                      last.busy_ns + spans[count - 2].end.ns - spans[count - 2].start.ns);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("Gemm");
    tcase_add_test(rig_case(suite, "gemm"), a_range_covers_all_of_a_gemm);
    return harness_run(suite);
}
