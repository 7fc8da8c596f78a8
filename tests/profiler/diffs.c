/* `cltick diff`, and when its gate fails. */
#include "tests/profiler/forge.h"
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"
#include "tests/support/random.h"

struct kernel {
    const char *name;
    uint64_t program;
    uint64_t least_us;
    /* Durations are spread evenly over this much more. */
    uint64_t spread_us;
    uint64_t size;
    /* 0 for LAUNCHES. */
    int launches;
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
        for (int i = 0; i < (kernel->launches ? kernel->launches : LAUNCHES); i++)
            forge_command(&forge, &(struct forged_command){
                                      operation, .at = time += 100 * MS, .error = kernel->error,
                                      .global_size = kernel->size,
                                      .run_ns = US * (kernel->least_us +
                                                      random_below(&random, kernel->spread_us))});
    }
    forge_finish(&forge);
}

#define RUN(path, ...) forge_run(path, (const struct kernel[]){__VA_ARGS__, {0}})

START_TEST(the_gate_fails_on_a_real_slowdown)
{
    RUN("old", {.name = "a", .least_us = 1000}, {.name = "b", .least_us = 1000}, {.name = "c"});
    RUN("new", {.name = "a", .least_us = 1200}, {.name = "b", .least_us = 500}, {.name = "d"});
    const char *table = shell_ok("cltick diff old new | tr -s ' '").out;
    ck_assert_contains(
        table,
        "\na 40.0 ms 48.0 ms +20.0% 0.0% slower\n median 1.00 ms 1.20 ms +20.0% 0.0% slower\n");
    ck_assert_contains(table, "-50.0% 0.0% faster\n");
    ck_assert_contains(table, "\nc 0 ns - - - gone\n");
    ck_assert_contains(table, "\nd - 0 ns - - new\n");
    shell_ok("cltick diff old new && cltick diff old new --fail-above 20.5%%");
    struct outcome gate = shell("cltick diff --fail-above=19 old new");
    ck_assert_int_eq(gate.status, 1);
    ck_assert_contains(gate.out, "slower: FAIL");
}
END_TEST

START_TEST(noise_does_not_fail_the_gate)
{
    RUN("old", {.name = "a", .least_us = 1000, .spread_us = 9000});
    RUN("new", {.name = "a", .least_us = 1800, .spread_us = 9000});
    RUN("bad", {.name = "a", .least_us = 9000, .spread_us = 9000});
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
    RUN("old", {.name = "a", .program = 1, .least_us = 100},
        {.name = "a", .program = 2, .least_us = 900}, {.name = "a", .program = 3, .least_us = 500});
    RUN("new", {.name = "a", .program = 4, .least_us = 500},
        {.name = "a", .program = 2, .least_us = 900}, {.name = "a", .program = 1, .least_us = 100});
    ck_assert_str_eq(
        shell_ok("cltick diff old new --fail-above 0 | grep -c '^a.*within noise'").out, "3\n");
}
END_TEST

START_TEST(the_gate_never_passes_blind)
{
    RUN("old", {.name = "a", .least_us = 1000});
    RUN("other", {.name = "b", .least_us = 1000});
    RUN("broken", {.name = "a", .error = CL_OUT_OF_RESOURCES});
    shell_ok("head -c 5000 old >cut");
    ck_assert_int_eq(shell("cltick diff old other --fail-above 5").status, 2);
    ck_assert_int_eq(shell("cltick diff old cut --fail-above 5").status, 2);
    ck_assert_int_eq(shell("cltick diff old broken --fail-above 5").status, 1);
}
END_TEST

/* A run that breaks does less work, and so looks faster. */
START_TEST(a_run_that_has_begun_to_break_fails_the_gate)
{
    static const struct {
        const char *then;
        const char *line;
    } breaks[] = {{"kill -SEGV $$", "^runs that ended badly  *0  *1 .*FAIL"},
                  {"exit 3", "^runs that ended badly  *0  *1 .*FAIL"},
                  {"subject fails", "^failed builds  *0  *1 .*FAIL"},
                  {"subject fails", "^refused enqueues  *0  *1 .*FAIL"}};
    shell_ok("cltick run -o old -- subject lockstep 1");
    (void)shell("cltick run -o new -- sh -c 'subject lockstep 1; %s'", breaks[_i].then);
    ck_assert_int_eq(shell("cltick diff old new --fail-above 1e9 >table").status, 1);
    shell_ok("grep '%s' table", breaks[_i].line);
    shell_ok("cltick diff new old --fail-above 1e9 && cltick diff new new --fail-above 0");
    shell_ok("cltick diff old new >table && ! grep FAIL table");
}
END_TEST

/* One kernel runs on a large plane and on two small ones. */
#define PLANES(path, large_us, times)                                                              \
    RUN(path,                                                                                      \
        {"a", .size = 4096, .least_us = (large_us), .spread_us = 20, .launches = 40 * (times)},    \
        {"a", .size = 1024, .least_us = 250, .spread_us = 20, .launches = 80 * (times)})

START_TEST(sizes_and_totals_are_judged)
{
    PLANES("old", 1000, 1);
    PLANES("same", 1000, 1);
    PLANES("slower", 10000, 1);
    PLANES("oftener", 1000, 10);
    shell_ok("cltick diff old same --fail-above 5");
    struct outcome gate =
        shell("cltick diff old slower --fail-above 5 | grep 'median of 4096.*FAIL'");
    ck_assert_int_eq(gate.status, 0);
    ck_assert_int_eq(shell("cltick diff old slower --fail-above 5").status, 1);
    ck_assert_int_eq(shell("cltick diff old oftener --fail-above 5").status, 1);
}
END_TEST

START_TEST(more_launches_fail_however_noisy_unless_they_are_quicker)
{
    RUN("old", {"a", .least_us = 1000, .spread_us = 9000, .launches = 40});
    RUN("more", {"a", .least_us = 1000, .spread_us = 9000, .launches = 50});
    RUN("split", {"a", .least_us = 100, .spread_us = 900, .launches = 400});
    ck_assert_contains(shell("cltick diff old more --fail-above 5").out, "more work: FAIL");
    shell_ok("cltick diff old split --fail-above 5");
}
END_TEST

/* A busy machine holds up a share of the launches, in each run in another phase. */
static void forge_busy(const char *path, uint64_t least_us, uint64_t first_held_up)
{
    struct forge forge;
    forge_init(&forge, path);
    uint64_t kernel = KERNEL("a");
    for (uint64_t i = 0; i < 200; i++)
        COMMAND(kernel, .at = i * 10 * MS,
                .run_ns = (least_us + i % 7) * (i - first_held_up < 90 ? 3 : 1) * US);
    forge_finish(&forge);
}

START_TEST(the_quickest_launches_tell_on_a_busy_machine)
{
    forge_busy("old", 1000, 0);
    forge_busy("same", 1000, 100);
    forge_busy("slower", 1250, 100);
    shell_ok("cltick diff old same --fail-above 5");
    ck_assert_contains(shell("cltick diff old slower --fail-above 5 | grep FAIL").out, "quickest");
}
END_TEST

START_TEST(slow_launches_that_the_median_misses_are_judged)
{
    RUN("old", {"a", .least_us = 1000, .launches = 400});
    RUN("hiccup", {"a", .least_us = 1000, .launches = 399},
        {"a", .least_us = 900000, .launches = 1});
    RUN("tail", {"a", .least_us = 1000, .launches = 320}, {"a", .least_us = 20000, .launches = 80});
    RUN("renamed", {"a", .least_us = 1000, .launches = 400},
        {"b", .least_us = 1000, .launches = 400});
    shell_ok("cltick diff old hiccup --fail-above 5");
    ck_assert_int_eq(shell("cltick diff old tail --fail-above 5").status, 1);
    ck_assert_int_eq(shell("cltick diff old renamed --fail-above 5").status, 1);
}
END_TEST

START_TEST(a_trifle_or_a_lone_launch_does_not_fail_the_gate)
{
    RUN("old", {"set_up", .least_us = 3, .launches = 1}, {"once", .least_us = 90000, .launches = 1},
        {"a", .least_us = 1000});
    RUN("new", {"set_up", .least_us = 30, .launches = 1},
        {"once", .least_us = 115000, .launches = 1}, {"a", .least_us = 1000});
    RUN("bad", {"set_up", .least_us = 3, .launches = 1},
        {"once", .least_us = 200000, .launches = 1}, {"a", .least_us = 1000});
    ck_assert_contains(shell_ok("cltick diff old new --fail-above 5").out, "a trifle");
    ck_assert_int_eq(shell("cltick diff old bad --fail-above 5").status, 1);
}
END_TEST

static void forge_writes(const char *path, uint64_t count, uint64_t run_ns)
{
    struct forge forge;
    forge_init(&forge, path);
    uint64_t write = TRANSFER(CL_COMMAND_WRITE_BUFFER);
    uint64_t call_ns = 20 * US + run_ns;
    for (uint64_t i = 0; i < count; i++)
        COMMAND(write, .at = i * call_ns, .call_ns = call_ns, .run_ns = run_ns,
                .bytes = 40000 / count, .blocks = true);
    COMMAND(KERNEL("a"), .at = count * call_ns, .run_ns = 200 * MS);
    forge_finish(&forge);
}

START_TEST(one_write_is_faster_than_ten_thousand)
{
    forge_writes("many", 10000, 200);
    forge_writes("one", 1, 5 * US);
    const char *table = shell_ok("cltick diff many one --fail-above 5 | tr -s ' '").out;
    ck_assert_contains(table, "\nwall time 402 ms 200 ms -50.2% faster\n");
    ck_assert_contains(table, "\nhost in OpenCL calls 202 ms 25.0 us -100.0% faster\n");
    ck_assert_ptr_null(strstr(table, "slower"));
    ck_assert_int_eq(shell("cltick diff one many --fail-above 5").status, 1);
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
    tcase_add_loop_test(tests, a_run_that_has_begun_to_break_fails_the_gate, 0, 4);
    tcase_add_test(tests, sizes_and_totals_are_judged);
    tcase_add_test(tests, more_launches_fail_however_noisy_unless_they_are_quicker);
    tcase_add_test(tests, the_quickest_launches_tell_on_a_busy_machine);
    tcase_add_test(tests, slow_launches_that_the_median_misses_are_judged);
    tcase_add_test(tests, a_trifle_or_a_lone_launch_does_not_fail_the_gate);
    tcase_add_test(tests, one_write_is_faster_than_ten_thousand);
}
