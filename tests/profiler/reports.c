/* A report's figures, on recordings whose every time is known. */
#include "tests/profiler/forge.h"
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"
#include "tests/support/random.h"

static struct forge forge;

START_TEST(rows_are_exact)
{
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    uint64_t read = forge_operation(&forge, TRACE_OTHER_COMMAND, CL_COMMAND_READ_BUFFER, "");
    COMMAND(kernel, .wait_ns = 300 * MS, .run_ns = 50 * MS);
    /* 1 to 200 us, shuffled. */
    for (uint64_t i = 0; i < 200; i++)
        COMMAND(kernel, .at = (400 + i) * MS, .wait_ns = 7 * US, .run_ns = (i * 77 % 200 + 1) * US);
    COMMAND(read, .at = 700 * MS, .run_ns = 2 * MS, .bytes = 5000000, .source = CLTICK_SOURCE_HOST);
    COMMAND(read, .at = 800 * MS, .bytes = 5000000, .error = CL_OUT_OF_RESOURCES);
    forge_finish(&forge);

    json_t *report = report_of("r");
    ck_assert_counts(report, 202, 1, 0);
    ck_assert_int_eq(integer(report, "rows.0.total_ns"), 50 * MS + 200 * 201 / 2 * US);
    ck_assert_int_eq(integer(report, "rows.0.median_ns"), 100 * US);
    ck_assert_int_eq(integer(report, "rows.0.p99_ns"), 198 * US);
    ck_assert_int_eq(integer(report, "rows.0.queue_wait_ns"), 7 * US);
    ck_assert_int_eq(integer(report, "rows.0.first_launches.queue_wait_ns"), 300 * MS);
    ck_assert_str_eq(
        shell_ok("cltick report r -f csv | tail -n 1").out,
        "read buffer,transfer,,device,0,2,1,1,0,0,1,2000000,2000000,2000000,0,0,5000000,"
        "0.027739,2.500000\n");
    const char *table = shell_ok("cltick report r | tr -s ' '").out;
    ck_assert_contains(table, "\nkernel 201 70.1 ms 97.2% 100 us 198 us 7.00 us\n");
    ck_assert_contains(table, "\nread buffer 2 2.00 ms 2.8% 2.00 ms 2.00 ms 0 ns *\n");
    ck_assert_contains(table, "\nread buffer 4.77 MiB 4.77 MiB 2.50 2.00 ms\n");
    ck_assert_contains(table, "\nkernel 0 ns 300 ms 50.0 ms 100 us\n");
    ck_assert_contains(table, "read buffer: 1 failed, the last with CL_OUT_OF_RESOURCES");
}
END_TEST

START_TEST(top_shortens_the_table_of_transfers)
{
    forge_init(&forge, "r");
    COMMAND(TRANSFER(CL_COMMAND_READ_BUFFER), .run_ns = 2 * MS, .bytes = 1000);
    COMMAND(TRANSFER(CL_COMMAND_WRITE_BUFFER), .at = 5 * MS, .run_ns = MS, .bytes = 1000);
    forge_finish(&forge);
    ck_assert_str_eq(shell_ok("cltick report r --top 1 | grep -A2 ^Transfer | cut -c 1-4").out,
                     "Tran\nread\n... \n");
}
END_TEST

START_TEST(top_shortens_the_tables_in_json_too)
{
    forge_init(&forge, "r");
    COMMAND(KERNEL("brief"), .run_ns = MS);
    COMMAND(KERNEL("long"), .out_of_order = true, .at = 10 * MS, .run_ns = 5 * MS);
    COMMAND(KERNEL("last"), .at = 100 * MS, .run_ns = MS);
    COMMAND(KERNEL("fails"), .at = 101 * MS, .error = CL_OUT_OF_RESOURCES);
    COMMAND(KERNEL("fails too"), .at = 102 * MS, .error = CL_OUT_OF_RESOURCES);
    forge_finish(&forge);
    json_t *whole = report_of("r");
    json_t *cut = parse_json(shell_ok("cltick report r -f json --top 1").out);
    const char *const tables[] = {"failures", "queues", "idle_gaps"};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        ck_assert_uint_ge(json_array_size(member(whole, tables[i])), 2);
        ck_assert_uint_eq(json_array_size(member(cut, tables[i])), 1);
    }
    ck_assert_int_eq(integer(cut, "queues.0.busy_ns"), 5 * MS);
    ck_assert_int_eq(integer(cut, "idle_gaps.0.duration_ns"), 85 * MS);
}
END_TEST

/* Durations of every magnitude, so that each of their bytes decides some of their order. */
START_TEST(quantiles_split_the_launches)
{
    enum { LAUNCHES = 1000 };
    struct random random = {(uint64_t)_i};
    json_int_t durations[LAUNCHES];
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    COMMAND(kernel, .run_ns = US);
    for (size_t i = 0; i < LAUNCHES; i++) {
        durations[i] =
            (json_int_t)(random_bits(&random) >> (34 + random_below(&random, 8 * (size_t)_i)));
        COMMAND(kernel, .at = i * MS, .run_ns = (uint64_t)durations[i]);
    }
    forge_finish(&forge);
    json_t *row = member(report_of("r"), "rows.0");
    const json_int_t quantiles[] = {integer(row, "median_ns"), integer(row, "p99_ns")};
    const int ranks[] = {LAUNCHES / 2, LAUNCHES * 99 / 100};
    for (size_t q = 0; q < 2; q++) {
        int below = 0;
        int up_to = 0;
        for (size_t i = 0; i < LAUNCHES; i++) {
            below += durations[i] < quantiles[q];
            up_to += durations[i] <= quantiles[q];
        }
        ck_assert_msg(below < ranks[q] && ranks[q] <= up_to, "rank %d, not %d", up_to, ranks[q]);
    }
}
END_TEST

START_TEST(a_sample_stands_for_the_launches_it_skipped)
{
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    for (uint64_t i = 0; i < 132; i++)
        COMMAND(kernel, .at = i * MS, .run_ns = i < 32 ? 90 * US : 10 * US, .in_sample = i >= 32,
                .skipped = i >= 32 && i % 10 != 0);
    forge_finish(&forge);
    json_t *report = report_of("r");
    ck_assert_int_eq(integer(report, "rows.0.estimated"), 90);
    ck_assert_int_eq(integer(report, "rows.0.total_ns"), (32 * 90 + 100 * 10) * US);
    ck_assert_int_eq(integer(report, "rows.0.median_ns"), 10 * US);
}
END_TEST

START_TEST(hours_are_kept_to_a_ten_thousandth_of_a_second)
{
    const uint64_t hours = UINT64_C(5) * 3600 * 1000 * MS;
    forge_init(&forge, "r");
    COMMAND(KERNEL("kernel"), .wait_ns = hours, .run_ns = hours);
    forge_finish(&forge);
    ck_assert_uint_lt(hours - (uint64_t)integer(report_of("r"), "rows.0.total_ns"), 100 * US);
}
END_TEST

START_TEST(gaps_say_what_the_host_did)
{
    forge_init(&forge, "r");
    uint64_t first = forge_operation(&forge, TRACE_KERNEL, 1, "first");
    uint64_t second = forge_operation(&forge, TRACE_KERNEL, 1, "second");
    COMMAND(first, .run_ns = 10 * MS);
    forge_host_call(&forge, FUNCTION(BUILDING, "clBuildProgram"), 20 * MS, 180 * MS);
    COMMAND(second, .at = 210 * MS, .run_ns = 10 * MS);
    /* The other queue keeps the device busy through most of the first one's longest gap. */
    COMMAND(first, .out_of_order = true, .at = 215 * MS, .run_ns = 285 * MS);
    COMMAND(second, .at = 550 * MS, .run_ns = 50 * MS);
    forge_finish(&forge);

    json_t *gaps = member(report_of("r"), "idle_gaps");
    ck_assert_uint_eq(json_array_size(gaps), 2);
    ck_assert_int_eq(integer(gaps, "0.duration_ns"), 200 * MS);
    ck_assert_int_eq(integer(gaps, "1.start_ns"), 500 * MS);
    const char *table = shell_ok("cltick report r").out;
    ck_assert_contains(table, "in clBuildProgram (90%)  the first second");
    ck_assert_contains(table, "outside OpenCL (100%)");
    ck_assert_contains(table, "|+             +                     :###|");
}
END_TEST

enum { RANDOM_COMMANDS = 300, HORIZON_US = 4000 };

START_TEST(overlapping_commands_are_counted_once_and_drawn_apart)
{
    struct random random = {(uint64_t)_i};
    bool busy[HORIZON_US] = {false};
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    for (uint64_t i = 0; i < RANDOM_COMMANDS; i++) {
        size_t wait = random_below(&random, 500);
        size_t run = random_below(&random, 30);
        memset(busy + i * 10 + wait, true, run);
        COMMAND(kernel, .out_of_order = true, .at = i * 10 * US, .wait_ns = wait * US,
                .run_ns = run * US);
    }
    forge_finish(&forge);
    json_int_t busy_ns = 0;
    for (size_t i = 0; i < HORIZON_US; i++)
        busy_ns += busy[i] ? US : 0;
    ck_assert_int_eq(integer(report_of("r"), "queues.1.busy_ns"), busy_ns);
    (void)trace_of("r");
}
END_TEST

START_TEST(a_drifting_clock_is_followed)
{
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    for (int64_t i = 0; i < 200; i++)
        COMMAND(kernel, .at = (uint64_t)i * 1000 * MS, .call_ns = 5 * US, .run_ns = US,
                .drift_ns = (_i ? 50 : -50) * i * US);
    forge_finish(&forge);
    json_t *events = trace_of("r");
    double enqueued_at = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (strcmp(text(event, "name"), "kernel") != 0)
            continue;
        ck_assert_double_le(json_number_value(member(event, "ts")), enqueued_at + 5);
        enqueued_at += 1e6;
    }
    ck_assert_double_eq(enqueued_at, 200e6);
}
END_TEST

START_TEST(a_trace_spells_its_numbers_exactly)
{
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    COMMAND(kernel, .at = 7, .wait_ns = 1013, .run_ns = 100900, .bytes = UINT64_MAX);
    COMMAND(kernel, .at = 10 * MS, .error = CL_OUT_OF_RESOURCES);
    forge_finish(&forge);
    const char *trace = shell_ok("cltick report -f chrome r").out;
    ck_assert_contains(trace, "\"enqueue kernel\",\"ts\":0.007,\"dur\":0.000,");
    ck_assert_contains(trace, "\"kernel\",\"ts\":1.020,\"dur\":100.900,");
    ck_assert_contains(trace, "\"bytes\":18446744073709551615,");
    ck_assert_contains(trace, "\"start\":1700000000000001020,");
    ck_assert_contains(trace, "\"state\":\"failed\",\"status\":-5}");
}
END_TEST

START_TEST(waiting_for_a_semaphore_is_not_work)
{
    enum { SEMAPHORE_WAIT = 0x2042 };
    forge_init(&forge, "r");
    COMMAND(forge_operation(&forge, TRACE_OTHER_COMMAND, SEMAPHORE_WAIT, ""), .run_ns = MS);
    forge_finish(&forge);
    json_t *report = report_of("r");
    ck_assert_str_eq(text(report, "rows.0.name"), "wait for semaphores");
    ck_assert_int_eq(integer(report, "queues.0.busy_ns"), 0);
}
END_TEST

START_TEST(names_stay_text)
{
    forge_init(&forge, "r");
    COMMAND(forge_operation(&forge, TRACE_PRIMITIVE, 0, "=1,\"2\"\n\033[2J%s\\ \xff\xc3\xa9"),
            .run_ns = US);
    forge_finish(&forge);
    static const char in_json[] = "=1,\"2\"\n\033[2J%s\\ \\xff\xc3\xa9";
    ck_assert_str_eq(text(report_of("r"), "rows.0.name"), in_json);
    (void)named(trace_of("r"), in_json);
    ck_assert_contains(shell_ok("cltick report r --format CSV").out,
                       "\n\"'=1,\"\"2\"\"\\x0a\\x1b[2J%s\\ \\xff\xc3\xa9\",primitive,");
    const char *screen = shell_ok("cltick report r; cltick diff r r; cltick report r -f folded; ! "
                                  "cltick report '\033x' 2>&1")
                             .out;
    ck_assert_contains(screen, "\\x0a\\x1b[2J%s\\ \\xff\xc3\xa9");
    ck_assert_ptr_null(strchr(screen, '\033'));
}
END_TEST

START_TEST(a_page_holds_names_as_text_and_loads_nothing)
{
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("</svg><script src='x'>&");
    for (uint64_t i = 0; i < 3; i++)
        COMMAND(kernel, .at = i * MS, .run_ns = (i + 1) * US);
    forge_finish(&forge);
    const char *page = shell_ok("cltick report r -f html").out;
    ck_assert_contains(page, "&#60;/svg&#62;&#60;script src=&#39;x&#39;&#62;&#38;: 2 timed");
    ck_assert(!strstr(page, "<script") && !strstr(page, "href") && !strstr(page, "url("));
}
END_TEST

START_TEST(kernels_are_listed_by_size_and_variants_by_their_option)
{
    forge_init(&forge, "r");
    forge.options = "-w -D TILE=8 -DFAST";
    uint64_t first = KERNEL("blur");
    forge.options = "-w -D TILE=16 -DFAST";
    uint64_t second = forge_operation(&forge, TRACE_KERNEL, 2, "blur");
    for (uint64_t i = 0; i < 8; i++)
        COMMAND(first, .at = i * MS, .run_ns = (i < 4 ? 100 + i : i) * US,
                .global_size = i < 4 ? 4096 : 64, .local_size = 32);
    COMMAND(second, .at = 9 * MS);
    forge_finish(&forge);
    const char *table = shell_ok("cltick report r | tr -s ' '").out;
    ck_assert_contains(
        table,
        "\n 4096 / 32 4 406 us 101 us 102 us 103 us\n 64 / 32 4 22.0 us 4.00 us 5.00 us 7.00 us\n");
    ck_assert_contains(table, "blur #1: built with -D TILE=8\nblur #2: built with -D TILE=16\n");
}
END_TEST

static const struct {
    const char *mangled;
    const char *label;
    const char *whole;
} long_names[] = {
    {"_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E7vec_add", "main::vec_add",
     "main::{lambda(sycl::_V1::handler&)#1}::operator()(sycl::_V1::handler&) const::vec_add"},
    {"_ZTSN5dpctl6tensor7kernels3add6contigIfSt7complexIdELj4EEE", "add::contig<float,complex,4u>",
     "dpctl::tensor::kernels::add::contig<float, std::complex<double>, 4u>"},
    {"_Z4gemmPKfPfi", "gemm", "gemm(float const*, float*, int)"},
    {"_Znot_mangled", "_Znot_mangled", "_Znot_mangled"}};

START_TEST(names_are_demangled_and_shortened)
{
    forge_init(&forge, "r");
    COMMAND(KERNEL(long_names[_i].mangled), .run_ns = US);
    forge_finish(&forge);
    json_t *row = member(report_of("r"), "rows.0");
    ck_assert_str_eq(text(row, "name"), long_names[_i].mangled);
    ck_assert_str_eq(text(row, "label"), long_names[_i].label);
    ck_assert_str_eq(text(row, "demangled"), long_names[_i].whole);
}
END_TEST

START_TEST(tables_fit_80_columns)
{
    char name[300] = "";
    forge_init(&forge, "r");
    for (uint64_t i = 0; i < 40; i++) {
        memset(name, 'a' + (char)(i % 9), 7 * (i % 9) * 5 + 1);
        name[7 * (i % 9) * 5 + 1] = '\0';
        forge.options = name;
        uint64_t kernel = forge_operation(&forge, TRACE_KERNEL, i, name);
        for (uint64_t j = 0; j < 4; j++)
            COMMAND(kernel, .at = (i * 4 + j) * 900 * MS, .run_ns = 123 * MS,
                    .global_size = UINT64_MAX, .local_size = 3);
    }
    forge_finish(&forge);
    ck_assert_str_eq(
        shell_ok("(cltick report r; cltick diff r r; cltick report %s) | awk 'length > 80'",
                 VERSION_1_RECORDING)
            .out,
        "");
}
END_TEST

void add_reports(Suite *suite)
{
    TCase *tests = profiler_case(suite, "reports");
    tcase_add_test(tests, rows_are_exact);
    tcase_add_test(tests, top_shortens_the_table_of_transfers);
    tcase_add_test(tests, top_shortens_the_tables_in_json_too);
    tcase_add_loop_test(tests, quantiles_split_the_launches, 0, 4);
    tcase_add_test(tests, a_sample_stands_for_the_launches_it_skipped);
    tcase_add_test(tests, hours_are_kept_to_a_ten_thousandth_of_a_second);
    tcase_add_test(tests, gaps_say_what_the_host_did);
    tcase_add_loop_test(tests, overlapping_commands_are_counted_once_and_drawn_apart, 0, 4);
    tcase_add_loop_test(tests, a_drifting_clock_is_followed, 0, 2);
    tcase_add_test(tests, a_trace_spells_its_numbers_exactly);
    tcase_add_test(tests, waiting_for_a_semaphore_is_not_work);
    tcase_add_test(tests, names_stay_text);
    tcase_add_test(tests, a_page_holds_names_as_text_and_loads_nothing);
    tcase_add_test(tests, kernels_are_listed_by_size_and_variants_by_their_option);
    tcase_add_loop_test(tests, names_are_demangled_and_shortened, 0,
                        sizeof long_names / sizeof *long_names);
    tcase_add_test(tests, tables_fit_80_columns);
}
