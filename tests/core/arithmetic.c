/* Seeded property tests of the arithmetic on times, with no driver. */
#include "runtime/os/clock.h"
#include "runtime/time/correlation.h"
#include "runtime/time/coverage.h"
#include "runtime/time/repair.h"
#include "tests/support/harness.h"
#include "tests/support/random.h"

#define ORIGIN ((cl_ulong)1700000000 * SECOND)

static cl_ulong device_at(cl_ulong host, double drift)
{
    return ORIGIN + host + (cl_ulong)(cl_long)((double)host * drift);
}

static bool holds(struct estimate estimate, cl_ulong truth)
{
    return estimate.ns + estimate.error_ns >= truth && estimate.ns <= truth + estimate.error_ns;
}

START_TEST(conversions_keep_their_bounds_through_a_day)
{
    struct random random = {(uint64_t)_i};
    double drift = ((double)random_below(&random, 1800) - 900) * 1e-6;
    struct correlation correlation = {0};
    cl_ulong host = SECOND;
    int misses = 0;
    for (int step = 0; step < 500; step++) {
        host += MILLISECOND + random_below(&random, SECOND << (step / 50));
        cl_ulong error = 1000 + random_below(&random, 9000);
        cl_ulong seen_at = host - error + random_below(&random, 2 * error);
        correlation_add(&correlation,
                        (struct anchor){{seen_at, device_at(host, drift)}, error + 20});
        cl_ulong moment = SECOND + random_below(&random, host + SECOND);
        cl_ulong device = device_at(moment, drift);
        misses += !holds(correlation_convert(&correlation, SIDE_HOST, moment), device);
        misses += !holds(correlation_convert(&correlation, SIDE_DEVICE, device), moment);
    }
    ck_assert_int_eq(misses, 0);
    ck_assert_uint_eq(correlation.count, CORRELATION_MAX_ANCHORS);
    host += SECOND;
    correlation_add(&correlation, (struct anchor){{host, device_at(host, drift)}, 5000});
    ck_assert_uint_lt(correlation_convert(&correlation, SIDE_HOST, host + SECOND / 10).error_ns,
                      20 * MICROSECOND);
}
END_TEST

START_TEST(a_clock_that_jumps_starts_afresh)
{
    struct correlation correlation = {0};
    correlation_add(&correlation, (struct anchor){{SECOND, ORIGIN}, 1000});
    correlation_add(&correlation, (struct anchor){{2 * SECOND, ORIGIN + 3600 * SECOND}, 1000});
    ck_assert_uint_eq(correlation_convert(&correlation, SIDE_HOST, 3 * SECOND).ns,
                      ORIGIN + 3601 * SECOND);
    ck_assert_uint_eq(correlation_convert(&correlation, SIDE_DEVICE, 0).ns, 0);
}
END_TEST

START_TEST(coverage_is_the_union)
{
    enum { LENGTH = 4000, REACH = 60 };
    struct random random = {(uint64_t)_i};
    bool covered[LENGTH + 2 * REACH] = {false};
    struct coverage coverage = {0};
    for (cl_ulong horizon = 0; horizon < LENGTH; horizon += random_below(&random, 12)) {
        cl_ulong start = horizon + random_below(&random, REACH);
        cl_ulong end = start + random_below(&random, 1 + (size_t)_i);
        if (!coverage_reserve(&coverage, 1))
            ck_abort();
        coverage_add(&coverage, start, end, horizon);
        while (start < end)
            covered[start++] = true;
    }
    cl_ulong total = 0;
    for (size_t i = 0; i < sizeof covered; i++)
        total += covered[i];
    ck_assert_uint_eq(coverage.total, total);
    ck_assert_uint_lt(coverage.capacity, 2 * REACH);
    coverage_finish(&coverage);
}
END_TEST

static struct times ordered_times(struct random *random, cl_ulong from)
{
    struct times times = {0};
    for (int which = 0; which < TIME_COUNT; which++)
        times.at[which].ns = from += random_below(random, 1000);
    return times;
}

/* Whatever a driver says, what is given out is in order, and any value that changed says so. */
START_TEST(repair_gives_order_or_nothing)
{
    struct random random = {(uint64_t)_i};
    int wrongs = 0;
    int repairs = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct times lead = ordered_times(&random, ORIGIN);
        struct times given = ordered_times(&random, lead.at[TIME_COMPLETE].ns);
        struct times trail = ordered_times(&random, given.at[TIME_COMPLETE].ns);
        struct evidence evidence = {
            .kind = (enum command_class)random_below(&random, COMMAND_CLASS_COUNT),
            .lead = random_one_in(&random, 2) ? &lead : NULL,
            .trail = random_one_in(&random, 2) ? &trail : NULL,
            .disturbed = random_one_in(&random, 4),
            .window_ns = trail.at[TIME_COMPLETE].ns - ORIGIN,
            .enqueued = {ORIGIN, 100}};
        size_t spoilt = random_below(&random, 4);
        for (size_t i = 0; i < spoilt; i++) {
            const cl_ulong lies[] = {0, 3, CL_ULONG_MAX,
                                     ORIGIN - 5000 + random_below(&random, 20000)};
            given.at[random_below(&random, TIME_COUNT)].ns = lies[random_below(&random, 4)];
        }
        struct times times = given;
        if (repair_execution(&times, &evidence) == REPAIR_IMPOSSIBLE ||
            !repair_submission(&times, &evidence)) {
            wrongs += spoilt == 0 && evidence.kind != COMMAND_COMMAND_BUFFER;
            continue;
        }
        for (int which = 0; which < TIME_COUNT; which++) {
            const cltick_time *time = &times.at[which];
            bool changed = time->ns != given.at[which].ns;
            wrongs += which && time->ns < times.at[which - 1].ns;
            wrongs += evidence.lead && (time->ns < ORIGIN - SECOND || time->ns > ORIGIN + SECOND);
            wrongs += changed && time->source == CLTICK_SOURCE_DRIVER;
            wrongs += changed && spoilt == 0 && evidence.kind != COMMAND_COMMAND_BUFFER;
            repairs += changed;
        }
    }
    ck_assert_int_eq(wrongs, 0);
    ck_assert_int_gt(repairs, 1000);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("Arithmetic");
    TCase *tests = tcase_create("arithmetic");
    tcase_set_timeout(tests, 300);
    tcase_add_loop_test(tests, conversions_keep_their_bounds_through_a_day, 0, 20);
    tcase_add_test(tests, a_clock_that_jumps_starts_afresh);
    tcase_add_loop_test(tests, coverage_is_the_union, 0, 30);
    tcase_add_loop_test(tests, repair_gives_order_or_nothing, 0, 5);
    suite_add_tcase(suite, tests);
    return harness_run(suite);
}
