/* libFuzzer's way into the reader and every report. An input that starts like a recording is taken
 * as one, and any other as the records of one chunk. */
#include "cli/diff.h"
#include "cli/report/report.h"

#include <getopt.h>
#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Checksums would turn nearly every input away. */
static void unseal(uint8_t *bytes, size_t size)
{
    trace_store(bytes + HEADER_CHECKSUM, 4,
                trace_checksum(bytes + HEADER_RUN_ID, TRACE_BLOCK_SIZE - HEADER_RUN_ID));
    for (size_t at = TRACE_BLOCK_SIZE; at + CHUNK_RECORDS <= size; at += TRACE_BLOCK_SIZE)
        if (memcmp(bytes + at, TRACE_CHUNK_MAGIC, strlen(TRACE_CHUNK_MAGIC)) == 0)
            trace_store(bytes + at + CHUNK_CHECKSUM, 4, 0);
}

/* Gives the recording's size. */
static size_t wrap_records(uint8_t *bytes, const uint8_t *records, size_t size)
{
    size_t chunk_size =
        (size + CHUNK_RECORDS) / TRACE_BLOCK_SIZE * TRACE_BLOCK_SIZE + TRACE_BLOCK_SIZE;
    uint8_t *chunk = bytes + TRACE_BLOCK_SIZE;
    memcpy(bytes, TRACE_MAGIC, sizeof TRACE_MAGIC);
    trace_store(bytes + HEADER_VERSION, 4, TRACE_VERSION);
    trace_store(bytes + HEADER_LENGTH, 8, TRACE_BLOCK_SIZE + chunk_size);
    memcpy(chunk, TRACE_CHUNK_MAGIC, sizeof TRACE_CHUNK_MAGIC);
    trace_store(chunk + CHUNK_SIZE, 4, chunk_size);
    memcpy(chunk + CHUNK_RECORDS, records, size);
    return TRACE_BLOCK_SIZE + chunk_size;
}

static void report_in_every_format(const char *path)
{
    struct profile profile;
    profile_init(&profile);
    if (profile_open(&profile, path)) {
        struct report report = {0};
        report_init(&report, &profile, WHOLE_RUN);
        const struct counts *counts = &report.analysis.summary.counts;
        if (counts->enqueued != counts->timed + counts->failed + counts->unfinished)
            abort();
        report_brief(stdout, &report);
        report_table(&report);
        report_html(&report);
        report_json(&report);
        report_csv(&report);
        report_chrome(&report);
        report_folded(&report);
        report_finish(&report);
    }
    profile_finish(&profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    uint8_t *bytes = checked(calloc(size + 3 * TRACE_BLOCK_SIZE, 1));
    bool is_file = size > 0 && data[0] == (uint8_t)TRACE_MAGIC[0];
    if (is_file)
        memcpy(bytes, data, size);
    else
        size = wrap_records(bytes, data, size);
    if (size % 2 == 0)
        unseal(bytes, size);
    int file = memfd_create("recording", 0);
    if (write(file, bytes, size) != (ssize_t)size)
        abort();
    free(bytes);

    char *path = text_format("/proc/self/fd/%d", file);
    report_in_every_format(path);
    optind = 0;
    (void)diff_main(4, (char *[]){"diff", "--fail-above=1", is_file ? FIXTURE : path, path, NULL});
    free(path);
    (void)close(file);
    return 0;
}
