/* Edges of bins that rounding or overflow would move, with their right results written out. */
#include "tests/primitives/buffers.h"

#include <float.h>
#include <math.h>

static cl_mem bins_of(cltick_array input, size_t count, double lower, double upper,
                      size_t bin_count)
{
    cl_mem bins = BUFFER_FILLED(cl_uint, 77, bin_count);
    ENQUEUE(Histogram, cltick_histogram_desc, .count = count, .input = input, .output = {bins},
            .bin_count = bin_count, .lower = lower, .upper = upper);
    return bins;
}

START_TEST(floats_next_to_an_edge_fall_on_their_own_side)
{
    /* No float is 1/49, so multiplying by the inverse of the width would not do. */
    cl_mem items = BUFFER_OF(cl_float, 0, nextafterf(49, 0), 49, 98, nextafterf(147, 0), 147);
    ck_assert_buffer(bins_of(ARRAY(items, F32), 6, 0, 147, 3), cl_uint, 2, 1, 2);
    items = BUFFER_OF(cl_float, -1e-20F, -0.0F, 0, 1e-20F);
    ck_assert_buffer(bins_of(ARRAY(items, F32), 4, -1, 1, 2), cl_uint, 1, 3);
    items = BUFFER_OF(cl_float, -FLT_MAX, -1, 1, 3e38F, FLT_MAX, INFINITY);
    ck_assert_buffer(bins_of(ARRAY(items, F32), 6, -FLT_MAX, FLT_MAX, 4), cl_uint, 1, 1, 1, 1);
}
END_TEST

START_TEST(integer_bins_are_exact_over_the_whole_type)
{
    const cl_ulong third = CL_ULONG_MAX / 3;
    cl_mem items = BUFFER_OF(cl_ulong, 0, third, third + 1, 2 * third + 1, CL_ULONG_MAX);
    ck_assert_buffer(bins_of(ARRAY(items, U64), 5, 0, 0x1p64, 3), cl_uint, 2, 1, 2);
    items = BUFFER_OF(cl_int, CL_INT_MIN, -1, 0, CL_INT_MAX);
    ck_assert_buffer(bins_of(ARRAY(items, I32), 4, -0x1p31, 0x1p31, 2), cl_uint, 2, 2);
    ck_assert_buffer(bins_of(ARRAY(items, I32), 4, -0x1p40, 0x1p40, 2), cl_uint, 2, 2);
    ck_assert_buffer(bins_of(ARRAY(items, I32), 4, 0x1p33, 0x1p33 + 4, 2), cl_uint, 0, 0);
}
END_TEST

Suite *histogram_hazards_suite(void)
{
    Suite *suite = suite_create("HistogramHazards");
    suite_add(suite, "once", floats_next_to_an_edge_fall_on_their_own_side);
    suite_add(suite, "once", integer_bins_are_exact_over_the_whole_type);
    return suite;
}
