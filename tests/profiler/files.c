/* Recordings from earlier releases, and files that are not whole or not recordings. */
#include "tests/profiler/forge.h"
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"
#include "tests/support/random.h"

#include <unistd.h>

enum { LAUNCHES = 500 };

static off_t forge_launches(void)
{
    struct forge forge;
    forge_init(&forge, "whole");
    uint64_t kernel = forge_operation(&forge, TRACE_KERNEL, 1, "kernel");
    for (uint64_t i = 0; i < LAUNCHES; i++)
        forge_command(&forge, &(struct forged_command){kernel, .at = i * 1000, .run_ns = 10});
    off_t size = lseek(forge.file, 0, SEEK_END);
    forge_finish(&forge);
    return size;
}

/* Never remake this file or its figures: it stands for the recordings that users have kept. */
START_TEST(a_version_1_recording_opens)
{
    json_t *report = report_of(VERSION_1_RECORDING);
    ck_assert_counts(report, 315, 1, 4);
    ck_assert_int_eq(integer(report, "commands.estimated"), 235);
    ck_assert_int_eq(integer(report, "commands.repaired"), 3);
    ck_assert_int_eq(integer(report, "commands.rejected"), 1);
    ck_assert_int_eq(integer(report, "commands.unrecorded"), 20);
    ck_assert_int_eq(integer(report, "recordings.0.signal"), 11);
    ck_assert_int_eq(integer(report, "processes.1.rank"), 1);
    json_t *rows = member(report, "rows");
    ck_assert_int_eq(integer(named(rows, "total"), "total_ns"), 175997879);
    ck_assert_int_eq(integer(named(member(named(rows, "total"), "steps"), "conclude"), "total_ns"),
                     23544);
    ck_assert_int_eq(integer(named(rows, "write buffer"), "total_ns"), 416371);
    ck_assert_int_eq(integer(named(rows, "write buffer"), "bytes"), 1 << 20);
    ck_assert_int_eq(integer(named(rows, "quick"), "last_status"), -1);
    ck_assert_int_eq(integer(named(member(report, "ranges"), "inner"), "count"), 2);
    ck_assert_int_eq(integer(named(member(report, "host"), "clBuildProgram"), "count"), 8);
    json_t *events = trace_of(VERSION_1_RECORDING);
    ck_assert_int_eq(integer(named(events, "slow #1"), "args.queued"), 4331498850356);
    ck_assert_str_eq(text(named(events, "write buffer"), "args.sources.2"), "host");
}
END_TEST

/* The same holds for this one. The program that it recorded is long gone. */
START_TEST(a_version_2_recording_opens)
{
    json_t *report = report_of("source/tests/profiler/recordings/version-2");
    ck_assert_counts(report, 20, 0, 0);
    ck_assert_int_eq(integer(report, "wall_ns"), 258152671);
    ck_assert_int_eq(integer(report, "rows.0.total_ns"), 6227);
    ck_assert_int_eq(integer(report, "memory.peak_bytes"), 9 << 20);
    ck_assert_int_eq(integer(named(member(report, "host"), "clSetKernelArg"), "count"), 7);
    json_t *failure = named(member(report, "failures"), "clBuildProgram");
    ck_assert_str_eq(text(failure, "place.text"), "habits.c:27 (build)");
    ck_assert_contains(text(failure, "log"), "no_such_name");
}
END_TEST

START_TEST(records_and_fields_from_later_releases_are_stepped_over)
{
    struct forge forge;
    forge_init(&forge, "r");
    uint64_t kernel = KERNEL("kernel");
    uint8_t *at = trace_writer_begin(&forge.writer, 1, 100);
    ck_assert_ptr_nonnull(at);
    trace_writer_commit(&forge.writer, (enum trace_kind)200, trace_put_text(at, "a new kind"));
    at = trace_writer_begin(&forge.writer, 3, 100);
    ck_assert_ptr_nonnull(at);
    at = trace_put_text(trace_put(at, 7), "thread");
    trace_writer_commit(&forge.writer, TRACE_THREAD, trace_put_text(at, "a new field"));
    COMMAND(kernel, .run_ns = 10);
    forge_finish(&forge);
    ck_assert_counts(report_of("r"), 1, 0, 0);
}
END_TEST

START_TEST(what_is_whole_in_a_truncated_file_is_reported)
{
    off_t size = forge_launches();
    json_int_t before = 0;
    for (off_t cut = TRACE_BLOCK_SIZE; cut < size; cut += 1021) {
        struct outcome outcome =
            shell_ok("head -c %ld whole >r && cltick report -f json r", (long)cut);
        ck_assert_contains(outcome.err, "r is truncated");
        json_t *report = parse_json(outcome.out);
        json_int_t timed = integer(report, "commands.timed");
        ck_assert(timed > before || timed == LAUNCHES || cut == TRACE_BLOCK_SIZE);
        if (timed)
            ck_assert_int_eq(integer(report, "rows.0.total_ns"), timed * 10);
        before = timed;
    }
    ck_assert_int_eq(before, LAUNCHES);
}
END_TEST

START_TEST(any_flipped_bit_is_noticed)
{
    off_t size = forge_launches();
    struct random random = {1};
    for (int i = 0; i < 60; i++) {
        /* The counters that recording processes update have no checksum. */
        off_t offset =
            i < CHUNK_RECORDS
                ? TRACE_BLOCK_SIZE + i
                : HEADER_RUN_ID + (off_t)random_below(&random, (size_t)size - HEADER_RUN_ID);
        shell_ok("cp whole r");
        sandbox_flip_bits("r", offset, (uint8_t)(1U << random_below(&random, 8)));
        struct outcome outcome = shell("cltick report r");
        ck_assert_msg(outcome.status == 2, "a flip at byte %ld went unnoticed", (long)offset);
        ck_assert_contains(outcome.err, "damaged");
    }
}
END_TEST

static const struct {
    const char *making;
    const char *message;
} bad_files[] = {
    {": >r", "r is empty"},
    {"echo '{\"traceEvents\": []}' >r", "r is not a cltick recording"},
    {"gzip <whole >r", "r is not a cltick recording"},
    {"head -c 100 whole >r", "r is truncated inside its header"},
    {"mkdir r", "r is a directory"},
    {"mkfifo r", "r is a pipe"},
    {"cat whole whole >r", "other data follows"},
    {"cp whole r && dd if=/dev/zero of=r bs=4096 seek=4 count=4 conv=notrunc",
     "2 of 3 sealed chunks"},
    {"cp whole r && printf '\\3' | dd of=r bs=1 seek=8 conv=notrunc", "version 3, but this cltick"},
};

START_TEST(a_bad_file_gets_a_clear_message)
{
    (void)forge_launches();
    shell_ok("%s", bad_files[_i].making);
    struct outcome outcome = shell("cltick report r");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_contains(outcome.err, bad_files[_i].message);
    ck_assert_int_eq(shell("cltick diff whole r").status, 2);
}
END_TEST

START_TEST(output_that_cannot_be_written_is_an_error)
{
    struct outcome outcome = shell("cltick report %s -f chrome >/dev/full", VERSION_1_RECORDING);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_contains(outcome.err, "cannot write the output");
}
END_TEST

START_TEST(a_long_report_shows_its_progress)
{
    (void)forge_launches();
    /* A slow reader makes it long. */
    struct outcome outcome =
        shell_ok("cltick report -f chrome whole | (read -r line; sleep 1.1; cat)");
    ck_assert_contains(outcome.err, "cltick: writing the trace: ");
}
END_TEST

void add_files(Suite *suite)
{
    TCase *tests = profiler_case(suite, "files");
    tcase_add_test(tests, a_version_1_recording_opens);
    tcase_add_test(tests, a_version_2_recording_opens);
    tcase_add_test(tests, records_and_fields_from_later_releases_are_stepped_over);
    tcase_add_test(tests, what_is_whole_in_a_truncated_file_is_reported);
    tcase_add_test(tests, any_flipped_bit_is_noticed);
    tcase_add_loop_test(tests, a_bad_file_gets_a_clear_message, 0,
                        sizeof bad_files / sizeof *bad_files);
    tcase_add_test(tests, a_long_report_shows_its_progress);
    tcase_add_test(tests, output_that_cannot_be_written_is_an_error);
}
