/* Where the wall time went, and what is found, on recordings whose every time is known. */
#include "tests/profiler/forge.h"
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"
#include "tests/support/random.h"

static struct forge forge;

static json_int_t part(json_t *report, const char *name)
{
    return integer(named(member(report, "budget"), name), "total_ns");
}

/* A second, in which each kind of thing happens once. */
static void forge_second(void)
{
    forge_init(&forge, "r");
    forge.length_ns = 1000 * MS;
    uint64_t kernel = KERNEL("kernel");
    uint64_t finish = FUNCTION(WAITING, "clFinish");
    forge_host_call(&forge, FUNCTION(STARTUP, "clCreateContext"), 0, 10 * MS);
    forge_host_call(&forge, FUNCTION(BUILDING, "clBuildProgram"), 10 * MS, 100 * MS);
    forge_host_call(&forge, FUNCTION(PROGRAMS, "clGetProgramInfo"), 110 * MS, 20 * MS);
    forge_host_call(&forge, FUNCTION(MEMORY, "clCreateBuffer"), 130 * MS, 40 * MS);
    COMMAND(TRANSFER(CL_COMMAND_WRITE_BUFFER), .at = 170 * MS, .call_ns = 30 * MS,
            .run_ns = 20 * MS, .bytes = 1 << 20, .blocks = true);
    /* The driver compiles for 50 ms. The host waits 5 ms longer than the kernel runs. */
    COMMAND(kernel, .at = 200 * MS, .wait_ns = 50 * MS, .run_ns = 300 * MS);
    forge_host_call(&forge, finish, 200 * MS, 355 * MS);
    COMMAND(kernel, .at = 800 * MS, .run_ns = 100 * MS);
    forge_host_call(&forge, finish, 800 * MS, 100 * MS);
    forge_finish(&forge);
}

START_TEST(each_moment_goes_to_one_part)
{
    forge_second();
    json_t *report = report_of("r");
    ck_assert_int_eq(integer(report, "wall_ns"), 1000 * MS);
    ck_assert_int_eq(part(report, "start-up"), 10 * MS);
    ck_assert_int_eq(part(report, "builds"), 170 * MS);
    ck_assert_int_eq(part(report, "allocation"), 40 * MS);
    ck_assert_int_eq(part(report, "transfers"), 30 * MS);
    ck_assert_int_eq(part(report, "kernels"), 400 * MS);
    ck_assert_int_eq(part(report, "launch overhead"), 5 * MS);
    ck_assert_int_eq(part(report, "own code"), 345 * MS);
    ck_assert_contains(shell_ok("cltick report r | tr -s ' '").out, "\nqueue 1 42.0% |");
    ck_assert_str_eq(
        shell_ok("cltick report r -f folded | awk '{ sum += $NF } END { print sum / 1e6 }'").out,
        "1000\n");
}
END_TEST

START_TEST(a_window_and_a_name_narrow_the_report)
{
    forge_second();
    json_t *report = report_of("r --from 500ms --to 0.85");
    ck_assert_int_eq(integer(report, "wall_ns"), 350 * MS);
    ck_assert_int_eq(part(report, "kernels"), 100 * MS);
    ck_assert_int_eq(part(report, "builds"), 0);
    ck_assert_counts(report, 1, 0, 0);
    ck_assert_str_eq(shell_ok("cltick report r -f csv --name WRITE | cut -d , -f 1").out,
                     "name\nwrite buffer\n");
    ck_assert_str_eq(shell_ok("cltick report r -f csv --name 'k*l' | cut -d , -f 1").out,
                     "name\nkernel\n");
    ck_assert_str_eq(shell_ok("cltick report r -f csv --top 1 | cut -d , -f 1").out,
                     "name\nkernel\n");
    ck_assert_contains(shell("cltick report r --from 2").err, "beyond the run, which took 1.00 s");
}
END_TEST

START_TEST(totals_come_out_of_own_code_but_polling_does_not)
{
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    COMMAND(kernel, .run_ns = 100 * MS);
    forge_totals(&forge, FUNCTION(POLLING, "clGetEventInfo"), 0, 100 * MS);
    forge_totals(&forge, FUNCTION(MEMORY, "clReleaseMemObject"), 130 * MS, 60 * MS);
    COMMAND(kernel, .at = 200 * MS);
    forge_finish(&forge);
    json_t *report = report_of("r");
    ck_assert_int_eq(part(report, "allocation"), 60 * MS);
    ck_assert_int_eq(part(report, "own code"), 40 * MS);
    ck_assert_str_eq(text(report, "idle_gaps.0.host"), "clReleaseMemObject");
    ck_assert_contains(shell_ok("cltick report r").out, "\n30% is in clReleaseMemObject\n");
}
END_TEST

START_TEST(a_first_launch_is_charged_only_its_own_wait)
{
    forge_init(&forge, "r");
    COMMAND(KERNEL("slow"), .run_ns = 900 * MS);
    COMMAND(KERNEL("behind"), .wait_ns = 907 * MS, .run_ns = MS);
    COMMAND(KERNEL("beside"), .out_of_order = true, .wait_ns = 911 * MS, .run_ns = MS);
    forge_finish(&forge);
    json_t *rows = member(report_of("r"), "rows");
    ck_assert_int_eq(integer(named(rows, "behind"), "first_launches.queue_wait_ns"), 7 * MS);
    ck_assert_int_eq(integer(named(rows, "beside"), "first_launches.queue_wait_ns"), 3 * MS);
}
END_TEST

START_TEST(kernels_get_the_time_that_they_cover)
{
    enum { HORIZON_US = 5000 };
    struct random random = {(uint64_t)_i};
    bool busy[HORIZON_US] = {false};
    forge_init(&forge, "r");
    const uint64_t operations[] = {KERNEL("kernel"), TRANSFER(CL_COMMAND_COPY_BUFFER)};
    uint64_t call = FUNCTION(MEMORY, "clCreateBuffer");
    for (uint64_t i = 0; i < 400; i++) {
        size_t which = random_below(&random, 3);
        size_t wait = random_below(&random, 500);
        size_t run = random_below(&random, 40);
        if (which == 0)
            memset(busy + i * 10 + wait, true, run);
        if (which == 2)
            forge_host_call(&forge, call, i * 10 * US, run * US);
        else
            COMMAND(operations[which], .out_of_order = true, .at = i * 10 * US,
                    .wait_ns = wait * US, .run_ns = run * US);
    }
    forge_finish(&forge);
    json_int_t busy_ns = 0;
    for (size_t i = 0; i < HORIZON_US; i++)
        busy_ns += busy[i] ? US : 0;
    ck_assert_int_eq(part(report_of("r"), "kernels"), busy_ns);
}
END_TEST

/* A hundred steps, of a launch, a wait and some work on the host. */
static const struct {
    uint64_t global_size;
    uint64_t local_size;
    uint64_t run_us;
    uint64_t host_us;
    const char *finding;
} loops[] = {{1 << 20, 64, 10000, 100, NULL},
             {1 << 20, 64, 20, 0, "wait-per-launch"},
             {1 << 20, 64, 10000, 9000, "idle-gap"},
             {128, 64, 10000, 100, "small-launch"},
             {1 << 20, 1, 10000, 100, "ill-shaped-launch"},
             {1000003, 0, 10000, 100, "ill-shaped-launch"},
             {1000000, 0, 10000, 100, NULL},
             {FORGED_COMPUTE_UNITS, 1, 10000, 100, NULL}};

START_TEST(a_loop_has_one_finding_or_none)
{
    enum { LATENCY = 100 * US };
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    uint64_t finish = FUNCTION(WAITING, "clFinish");
    uint64_t run_ns = loops[_i].run_us * US;
    for (uint64_t i = 0, at = 0; i < 100; i++, at += LATENCY + run_ns + loops[_i].host_us * US) {
        COMMAND(kernel, .at = at, .wait_ns = LATENCY, .run_ns = run_ns,
                .global_size = loops[_i].global_size, .local_size = loops[_i].local_size);
        forge_host_call(&forge, finish, at, LATENCY + run_ns);
    }
    forge_finish(&forge);
    json_t *findings = member(report_of("r"), "findings");
    ck_assert_uint_eq(json_array_size(findings), loops[_i].finding != NULL);
    if (loops[_i].finding)
        ck_assert_str_eq(text(findings, "0.name"), loops[_i].finding);
}
END_TEST

void add_budgets(Suite *suite)
{
    TCase *tests = profiler_case(suite, "budgets");
    tcase_add_test(tests, each_moment_goes_to_one_part);
    tcase_add_test(tests, a_window_and_a_name_narrow_the_report);
    tcase_add_test(tests, totals_come_out_of_own_code_but_polling_does_not);
    tcase_add_test(tests, a_first_launch_is_charged_only_its_own_wait);
    tcase_add_loop_test(tests, kernels_get_the_time_that_they_cover, 0, 4);
    tcase_add_loop_test(tests, a_loop_has_one_finding_or_none, 0, sizeof loops / sizeof *loops);
}
