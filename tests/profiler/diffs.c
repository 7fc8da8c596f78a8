/* `cltick diff`, and when its gate fails. */
#include "tests/profiler/forge.h"
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"
#include "tests/support/random.h"

struct kernel {
    const char *name;
    uint64_t program;
    uint64_t least_ns;
    /* Durations are spread evenly over this much more. */
    uint64_t spread_ns;
    int32_t error;
};

enum { LAUNCHES = 40 };

/* The list ends at a kernel without a name. */
static void forge_run(const char *path, const struct kernel *kernels)
{
    static struct random random;
    struct forge forge;
    forge_init(&forge, path);
    uint64_t time = 0;
    for (const struct kernel *kernel = kernels; kernel->name; kernel++) {
        uint64_t operation = forge_operation(&forge, TRACE_KERNEL, kernel->program, kernel->name);
        for (int i = 0; i < LAUNCHES; i++)
            forge_command(
                &forge, &(struct forged_command){
                            operation, .at = time += 1000000, .error = kernel->error,
                            .run_ns = kernel->least_ns + random_below(&random, kernel->spread_ns)});
    }
    forge_finish(&forge);
}

#define RUN(path, ...) forge_run(path, (const struct kernel[]){__VA_ARGS__, {0}})

START_TEST(the_gate_fails_on_a_real_slowdown)
{
    RUN("old", {.name = "a", .least_ns = 1000}, {.name = "b", .least_ns = 1000}, {.name = "c"});
    RUN("new", {.name = "a", .least_ns = 1200}, {.name = "b", .least_ns = 500}, {.name = "d"});
    const char *table = shell_ok("cltick diff old new | tr -s ' '").out;
    ck_assert_contains(table, "\na 40 40 1.00 us 1.20 us +20.0% 0.0% +20.0% slower\n");
    ck_assert_contains(table, "-50.0% faster\n");
    ck_assert_contains(table, "\nc 40 - 0 ns - - - - gone\n");
    ck_assert_contains(table, "\nd - 40 - 0 ns - - - new\n");
    shell_ok("cltick diff old new && cltick diff old new --fail-above 20.5%%");
    struct outcome gate = shell("cltick diff --fail-above=19 old new");
    ck_assert_int_eq(gate.status, 1);
    ck_assert_contains(gate.out, "slower: FAIL");
}
END_TEST

START_TEST(noise_does_not_fail_the_gate)
{
    RUN("old", {.name = "a", .least_ns = 1000, .spread_ns = 9000});
    RUN("new", {.name = "a", .least_ns = 1800, .spread_ns = 9000});
    RUN("bad", {.name = "a", .least_ns = 9000, .spread_ns = 9000});
    ck_assert_contains(shell_ok("cltick diff old new --fail-above 0").out, "within noise");
    ck_assert_int_eq(shell("cltick diff old bad --fail-above 50").status, 1);
}
END_TEST

/* Launches take longer and longer, and by `percent` more during the first `affected` of 800. */
static void forge_trend(const char *path, uint64_t percent, uint64_t affected)
{
    struct forge forge;
    forge_init(&forge, path);
    uint64_t kernel = forge_operation(&forge, TRACE_KERNEL, 1, "a");
    for (uint64_t i = 0; i < 800; i++)
        forge_command(&forge, &(struct forged_command){
                                  kernel, .at = i * 1000000,
                                  .run_ns = (1000 + i) * (i < affected ? 100 + percent : 100)});
    forge_finish(&forge);
}

START_TEST(a_disturbed_phase_is_noise_but_a_shared_trend_is_not)
{
    forge_trend("old", 0, 0);
    forge_trend("disturbed", 100, 200);
    forge_trend("slower", 10, 800);
    ck_assert_contains(shell_ok("cltick diff old disturbed --fail-above 5").out, "+14.2%");
    ck_assert_int_eq(shell("cltick diff old slower --fail-above 5").status, 1);
}
END_TEST

START_TEST(namesakes_pair_by_program_and_then_by_order)
{
    RUN("old", {.name = "a", .program = 1, .least_ns = 100},
        {.name = "a", .program = 2, .least_ns = 900}, {.name = "a", .program = 3, .least_ns = 500});
    RUN("new", {.name = "a", .program = 4, .least_ns = 500},
        {.name = "a", .program = 2, .least_ns = 900}, {.name = "a", .program = 1, .least_ns = 100});
    ck_assert_str_eq(shell_ok("cltick diff old new --fail-above 0 | grep -c 'within noise'").out,
                     "3\n");
}
END_TEST

START_TEST(the_gate_never_passes_blind)
{
    RUN("old", {.name = "a", .least_ns = 1000});
    RUN("other", {.name = "b", .least_ns = 1000});
    RUN("broken", {.name = "a", .error = CL_OUT_OF_RESOURCES});
    shell_ok("head -c 5000 old >cut");
    ck_assert_int_eq(shell("cltick diff old other --fail-above 5").status, 2);
    ck_assert_int_eq(shell("cltick diff old cut --fail-above 5").status, 2);
    ck_assert_int_eq(shell("cltick diff old broken --fail-above 5").status, 1);
}
END_TEST

void add_diffs(Suite *suite)
{
    TCase *tests = profiler_case(suite, "diffs");
    tcase_add_test(tests, the_gate_fails_on_a_real_slowdown);
    tcase_add_test(tests, noise_does_not_fail_the_gate);
    tcase_add_test(tests, a_disturbed_phase_is_noise_but_a_shared_trend_is_not);
    tcase_add_test(tests, namesakes_pair_by_program_and_then_by_order);
    tcase_add_test(tests, the_gate_never_passes_blind);
}
