/* libFuzzer's way into the reader and every report. Checksums would turn nearly all inputs away, so
 * the first byte also picks how much of the input is made to look sound. */
#include "cli/diff.h"
#include "cli/report/formats.h"

#include <getopt.h>
#include <limits.h>
#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void unseal(uint8_t *bytes, size_t size)
{
    bytes[0] = (uint8_t)TRACE_MAGIC[0];
    trace_store(bytes + HEADER_SEALED_CHUNKS, 8, 0);
    trace_store(bytes + HEADER_CHECKSUM, 4,
                trace_checksum(bytes + HEADER_RUN_ID, TRACE_BLOCK_SIZE - HEADER_RUN_ID));
    for (size_t at = TRACE_BLOCK_SIZE; at + CHUNK_RECORDS <= size; at += TRACE_BLOCK_SIZE)
        if (memcmp(bytes + at, TRACE_CHUNK_MAGIC, strlen(TRACE_CHUNK_MAGIC)) == 0)
            trace_store(bytes + at + CHUNK_CHECKSUM, 4, 0);
}

static void report_in_every_format(const char *path)
{
    struct profile profile;
    profile_init(&profile);
    if (profile_open(&profile, path)) {
        struct summary summary;
        summary_init(&summary, &profile);
        const struct counts *counts = &summary.counts;
        if (counts->enqueued != counts->timed + counts->failed + counts->unfinished)
            abort();
        report_table(stdout, &profile, &summary, UINT_MAX);
        report_json(&profile, &summary);
        report_csv(&summary);
        report_chrome(&profile);
        summary_finish(&summary);
    }
    profile_finish(&profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    uint8_t *bytes = memcpy(checked(malloc(size + 1)), data, size);
    if (size >= TRACE_BLOCK_SIZE && bytes[0] % 2)
        unseal(bytes, size);
    else if (size > 0)
        bytes[0] |= 1;
    int file = memfd_create("recording", 0);
    if (write(file, bytes, size) != (ssize_t)size)
        abort();
    free(bytes);

    char *path = text_format("/proc/self/fd/%d", file);
    report_in_every_format(path);
    optind = 0;
    (void)diff_main(4, (char *[]){"diff", "--fail-above=1", FIXTURE, path, NULL});
    free(path);
    (void)close(file);
    return 0;
}
