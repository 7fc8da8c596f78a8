/* The demo: finds where a file's lines end, gives every byte its line number, and finds the longest
 * line, with no read-back between the steps. It links only the OpenCL loader, and looks cltick's
 * functions up as it would any extension's.
 *
 * A line ends at LF, at CR LF, or at the end of the file; in a file with no LF at all, at CR.
 * Lengths are in bytes, and count neither that ending nor a UTF-8 byte order mark. */
#include "example.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

enum { FIND_ENDS, NUMBER_BYTES, FIND_LONGEST, STEP_COUNT };
enum { GENERATED_BYTES = 32 << 20, FIRST_READ = 1 << 16 };

struct text {
    cl_uchar *bytes;
    size_t size;
    cl_uchar newline;
    cl_uint start; /* of the first line */
};

/* Each is an array of cl_uint in a buffer of its own, but for the text. */
struct buffers {
    cl_mem text, ends, line_numbers, line_count, longest;
};

static cltickEnqueueCompact_fn enqueue_compact;
static cltickEnqueueScan_fn enqueue_scan;
static cltickEnqueueReduce_fn enqueue_reduce;
static cltickGetLastError_fn last_error;

static void *look_up(const struct example *cl, const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(cl->platform, name);
    if (!function)
        errx(1, "cltick is not loaded: run this with OPENCL_LAYERS=libcltick.so, or with "
                "LD_PRELOAD=libcltick.so if the loader ignores layers");
    return function;
}

static void enqueue_steps(cl_command_queue queue, const struct text *text,
                          const struct buffers *buffers, cl_event events[STEP_COUNT])
{
    const cltick_array bytes = {.buffer = buffers->text, .type = CLTICK_U8};
    const cltick_array ends = {.buffer = buffers->ends, .type = CLTICK_U32};
    const cltick_array line_count = {.buffer = buffers->line_count, .type = CLTICK_U32};
    const cl_uint last = (cl_uint)text->size - 1, first_line = 1;
    const cltick_operand operands[] = {
        {.name = "newline", .value = &text->newline, .type = CLTICK_U8},
        {.name = "last", .value = &last, .type = CLTICK_U32},
        {.name = "start", .value = &text->start, .type = CLTICK_U32},
        {.name = "text", .array = bytes},
        {.name = "ends", .array = ends}};

    const cltick_compact_desc find_ends = {.label = "line ends",
                                           .count = text->size,
                                           .input = bytes,
                                           .predicate = "x == newline || i == last",
                                           .operands = operands,
                                           .operand_count = 2,
                                           .output_indices = ends,
                                           .output_count = line_count};
    const cltick_scan_desc number_bytes = {
        .label = "line numbers",
        .count = text->size,
        .input = bytes,
        .map = "x == newline",
        .operands = operands,
        .operand_count = 1,
        .exclusive = CL_TRUE,
        .initial = &first_line,
        .output = {.buffer = buffers->line_numbers, .type = CLTICK_U32}};
    /* Only the device knows how many lines there are; `count` is just the most there could be. */
    const cltick_reduce_desc find_longest = {
        .label = "longest line",
        .count = text->size,
        .device_count = line_count,
        .input = ends,
        .map = "(text[x] != newline ? x + 1 : x > 0 && newline == '\\n' && text[x - 1] == '\\r' ? "
               "x - 1 : x)"
               " - (i > 0 ? ends[i - 1] + 1 : start)",
        .operands = operands,
        .operand_count = 5,
        .op = CLTICK_MAX,
        .output = {.buffer = buffers->longest, .type = CLTICK_U32},
        .output_index = {.buffer = buffers->longest, .type = CLTICK_U32, .offset = 1}};

    if (enqueue_compact(queue, &find_ends, 0, NULL, events ? &events[FIND_ENDS] : NULL) ||
        enqueue_scan(queue, &number_bytes, 0, NULL, events ? &events[NUMBER_BYTES] : NULL) ||
        enqueue_reduce(queue, &find_longest, 0, NULL, events ? &events[FIND_LONGEST] : NULL))
        errx(1, "%s", last_error());
    require(clFinish(queue));
}

static bool results_are_right(const struct text *text, const cl_uint *ends,
                              const cl_uint *line_numbers, cl_uint line_count,
                              const cl_uint longest[2])
{
    cl_uint line = 0, start = text->start, best_length = 0, best_line = CL_UINT_MAX;
    for (cl_uint i = 0; i < text->size; i++) {
        bool is_newline = text->bytes[i] == text->newline;
        if (line_numbers[i] != line + 1)
            return false;
        if (!is_newline && i + 1 < text->size)
            continue;
        if (line == line_count || ends[line] != i)
            return false;
        cl_uint length = i + 1 - start - is_newline;
        length -= is_newline && length > 0 && text->bytes[i - 1] == '\r';
        if (line == 0 || length > best_length) {
            best_length = length;
            best_line = line;
        }
        line++;
        start = i + 1;
    }
    return line == line_count && longest[0] == best_length && longest[1] == best_line;
}

static void print_times(cl_event events[STEP_COUNT], size_t size, size_t line_count)
{
    const char *names[] = {"line ends (compact)", "line numbers (scan)", "longest line (reduce)"};
    /* Bytes read and written. */
    const size_t moved[] = {size + 4 * line_count, size + 4 * size, (4 + 2) * line_count};
    printf("\n%-22s %27s %25s %9s %8s\n", "step", "CL_PROFILING_COMMAND_START",
           "CL_PROFILING_COMMAND_END", "ms", "GB/s");
    for (int step = 0; step < STEP_COUNT; step++) {
        double ms = example_milliseconds(events[step]);
        printf("%-22s %27" PRIu64 " %25" PRIu64 " %9.3f %8.2f\n", names[step],
               example_time(events[step], CL_PROFILING_COMMAND_START),
               example_time(events[step], CL_PROFILING_COMMAND_END), ms,
               ms > 0 ? (double)moved[step] / ms / 1e6 : 0);
        require(clReleaseEvent(events[step]));
    }
}

static bool analyse(const struct example *cl, const struct text *text)
{
    size_t word = sizeof(cl_uint);
    struct buffers buffers = {.text = example_buffer(cl, text->size, text->bytes),
                              .ends = example_buffer(cl, text->size * word, NULL),
                              .line_numbers = example_buffer(cl, text->size * word, NULL),
                              .line_count = example_buffer(cl, word, NULL),
                              .longest = example_buffer(cl, 2 * word, NULL)};
    /* The first run builds the kernels and touches the new memory; the second is timed. */
    cl_event events[STEP_COUNT];
    enqueue_steps(cl->queue, text, &buffers, NULL);
    /* The second must not pass on the first one's results. */
    cl_mem results[] = {buffers.ends, buffers.line_numbers, buffers.line_count, buffers.longest};
    const size_t words[] = {text->size, text->size, 1, 2};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (words[i])
            require(clEnqueueFillBuffer(cl->queue, results[i], &(cl_uint){0}, word, 0,
                                        words[i] * word, 0, NULL, NULL));
    enqueue_steps(cl->queue, text, &buffers, events);

    cl_uint *line_count = example_take(cl, buffers.line_count, word);
    cl_uint *ends = example_take(cl, buffers.ends, *line_count * word);
    cl_uint *line_numbers = example_take(cl, buffers.line_numbers, text->size * word);
    cl_uint *longest = example_take(cl, buffers.longest, 2 * word);
    require(clReleaseMemObject(buffers.text));

    printf("%zu bytes in %u line%s", text->size, *line_count, *line_count == 1 ? "" : "s");
    if (*line_count > 0)
        printf("; the longest is line %u, %u bytes long", longest[1] + 1, longest[0]);
    printf("\n");
    print_times(events, text->size, *line_count);
    bool right = results_are_right(text, ends, line_numbers, *line_count, longest);
    printf("\nChecked against a serial loop: %s\n", right ? "all correct" : "WRONG");
    free(line_count);
    free(ends);
    free(line_numbers);
    free(longest);
    return right;
}

/* Each byte takes nine on the device, and its position must fit a cl_uint. */
static size_t largest_text(cl_device_id device)
{
    cl_ulong buffer = 0, memory = 0;
    require(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof buffer, &buffer, NULL));
    require(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL));
    cl_ulong limit = buffer / 4 < memory / 10 ? buffer / 4 : memory / 10;
    return limit < CL_UINT_MAX ? limit : CL_UINT_MAX;
}

/* Reads to the end, since pipes and many system files do not tell their size. */
static struct text read_text(FILE *file, const char *name, size_t limit)
{
    struct text text = {0};
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit;
    for (size_t room = FIRST_READ; !too_large && !feof(file); room *= 2) {
        room = room > limit ? limit + 1 : room;
        text.bytes = realloc(text.bytes, room);
        if (!text.bytes)
            err(1, "%s", name);
        text.size += fread(text.bytes + text.size, 1, room - text.size, file);
        if (ferror(file))
            err(1, "%s", name);
        too_large = text.size > limit;
    }
    if (too_large)
        errx(1, "%s: this device has room for a file of %zu bytes at most", name, limit);
    return text;
}

static struct text generate_text(void)
{
    static const char letters[] = "etaoinshrdlucmfw";
    struct text text = {.bytes = example_allocate(GENERATED_BYTES), .size = GENERATED_BYTES};
    for (size_t i = 0; i < text.size; i++) {
        cl_uint dice = example_random() % 1024;
        text.bytes[i] = (cl_uchar)(dice < 16 ? '\n' : dice < 176 ? ' ' : letters[dice % 16]);
    }
    return text;
}

static bool starts_with(const struct text *text, const char *mark)
{
    return text->size >= strlen(mark) && memcmp(text->bytes, mark, strlen(mark)) == 0;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : NULL;
    bool wants_help = name && (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0);
    if (argc > 2 || wants_help) {
        fputs(
            "usage: cltick-demo [FILE]\nFinds the lines of FILE, of standard input for '-', or of "
            "generated text, and times each step.\n",
            wants_help ? stdout : stderr);
        return wants_help ? 0 : 2;
    }
    FILE *file = !name ? NULL : strcmp(name, "-") == 0 ? stdin : fopen(name, "rb");
    if (name && !file)
        err(1, "%s", name);

    struct example cl = example_open();
    enqueue_compact = (cltickEnqueueCompact_fn)look_up(&cl, "cltickEnqueueCompact");
    enqueue_scan = (cltickEnqueueScan_fn)look_up(&cl, "cltickEnqueueScan");
    enqueue_reduce = (cltickEnqueueReduce_fn)look_up(&cl, "cltickEnqueueReduce");
    last_error = (cltickGetLastError_fn)look_up(&cl, "cltickGetLastError");

    struct text text = file ? read_text(file, name, largest_text(cl.device)) : generate_text();
    if (file)
        fclose(file);
    if (starts_with(&text, "\xff\xfe") || starts_with(&text, "\xfe\xff"))
        errx(1,
             "%s is UTF-16, whose line ends are not single bytes; convert it with "
             "iconv -f UTF-16 -t UTF-8",
             name);
    text.start = starts_with(&text, "\xef\xbb\xbf") ? 3 : 0;
    text.newline = text.size && memchr(text.bytes, '\n', text.size) ? '\n' : '\r';

    bool right = analyse(&cl, &text);
    free(text.bytes);
    example_close(&cl);
    return right ? 0 : 1;
}
