#include "tests/profiler/shell.h"

#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_S = 400, COMMAND_SIZE = 4096, OPEN_FOLDERS = 16 };

static char folder[64];
/* Owns every result. */
static json_t *results;

static void enter_folder(void)
{
    (void)snprintf(folder, sizeof folder, "/tmp/cltick-test-XXXXXX");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    ck_assert_int_eq(setrlimit(RLIMIT_CORE, &(struct rlimit){0}), 0);
    results = json_array();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void leave_folder(void)
{
    json_decref(results);
    ck_assert_int_eq(chdir("/"), 0);
    ck_assert_int_eq(nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), 0);
}

TCase *shell_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_set_timeout(tests, TIMEOUT_S);
    suite_add_tcase(suite, tests);
    return tests;
}

static json_t *keep(json_t *value)
{
    json_array_append_new(results, value);
    return value;
}

static const char *capture_name(pid_t process, int stream)
{
    static char name[32];
    (void)snprintf(name, sizeof name, ".%ld.%d", (long)process, stream);
    return name;
}

pid_t shell_start(const char *command)
{
    pid_t process = fork();
    ck_assert_int_ge(process, 0);
    if (process > 0)
        return process;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        (void)dup2(open(capture_name(getpid(), stream), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                   stream);
    execl("/bin/sh", "sh", "-c", "PATH=$0:$PATH; eval \"$1\"", PROGRAM_PATH, command, NULL);
    _exit(EXIT_FAILURE);
}

static const char *captured(pid_t process, int stream)
{
    int file = open(capture_name(process, stream), O_RDONLY);
    struct stat status = {0};
    ck_assert_int_eq(fstat(file, &status), 0);
    char *bytes = malloc((size_t)status.st_size + 1);
    ck_assert_int_eq(read(file, bytes, (size_t)status.st_size), status.st_size);
    json_t *string = keep(json_stringn_nocheck(bytes, (size_t)status.st_size));
    free(bytes);
    (void)close(file);
    (void)unlink(capture_name(process, stream));
    return json_string_value(string);
}

struct outcome shell_wait(pid_t process)
{
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    return (struct outcome){WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
                            captured(process, STDOUT_FILENO), captured(process, STDERR_FILENO)};
}

__attribute__((format(printf, 2, 0))) static struct outcome run(bool must_succeed,
                                                                const char *format, va_list list)
{
    char command[COMMAND_SIZE];
    ck_assert_int_lt(vsnprintf(command, sizeof command, format, list), sizeof command);
    struct outcome outcome = shell_wait(shell_start(command));
    ck_assert_msg(!must_succeed || outcome.status == 0, "%s gave %d: %.3000s", command,
                  outcome.status, outcome.err);
    return outcome;
}

struct outcome shell(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    struct outcome outcome = run(false, format, list);
    va_end(list);
    return outcome;
}

struct outcome shell_ok(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    struct outcome outcome = run(true, format, list);
    va_end(list);
    return outcome;
}

json_t *parse_json(const char *source)
{
    json_error_t error;
    json_t *value = json_loads(source, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(value, "line %d: %s", error.line, error.text);
    return keep(value);
}

json_t *member(json_t *value, const char *path)
{
    for (const char *rest = path; *rest;) {
        size_t length = strcspn(rest, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(rest, NULL, 10))
                                     : json_object_getn(value, rest, length);
        ck_assert_msg(value, "no member %s", path);
        rest += length + (rest[length] != '\0');
    }
    return value;
}

json_int_t integer(json_t *value, const char *path)
{
    value = member(value, path);
    ck_assert_msg(json_is_integer(value), "%s is no integer", path);
    return json_integer_value(value);
}

const char *text(json_t *value, const char *path)
{
    value = member(value, path);
    ck_assert_msg(json_is_string(value), "%s is no string", path);
    return json_string_value(value);
}

json_t *named(json_t *array, const char *name)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(text(json_array_get(array, i), "name"), name) == 0)
            return json_array_get(array, i);
    ck_abort_msg("nothing is named '%s'", name);
    return NULL;
}

json_t *report_of(const char *files)
{
    json_t *report = parse_json(shell_ok("cltick report --format json %s", files).out);
    json_int_t enqueued = integer(report, "commands.enqueued");
    ck_assert_int_eq(enqueued, integer(report, "commands.timed") +
                                   integer(report, "commands.failed") +
                                   integer(report, "commands.unfinished"));
    json_t *rows = member(report, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++)
        enqueued -= integer(json_array_get(rows, i), "count");
    ck_assert_int_eq(enqueued, 0);
    return report;
}

static long long nanoseconds(json_t *event, const char *key)
{
    return llround(json_number_value(member(event, key)) * 1000);
}

static bool has_phase(json_t *event, const char *phase)
{
    return strcmp(text(event, "ph"), phase) == 0;
}

static void check_against_slices(json_t *events, json_t *event)
{
    long long start = nanoseconds(event, "ts");
    long long end = has_phase(event, "X") ? start + nanoseconds(event, "dur") : start;
    json_int_t track = integer(event, "tid");
    bool starts_a_slice = false;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *slice = json_array_get(events, i);
        if (json_integer_value(json_object_get(slice, "tid")) != track ||
            !json_object_get(slice, "dur"))
            continue;
        long long other = llround(json_number_value(json_object_get(slice, "ts")) * 1000);
        long long length = llround(json_number_value(json_object_get(slice, "dur")) * 1000);
        starts_a_slice |= other == start;
        if (other > start && other < end && other + length > end)
            ck_abort_msg("slices at %lld and %lld ns overlap", start, other);
    }
    ck_assert(starts_a_slice);
}

json_t *trace_of(const char *files)
{
    json_t *events =
        member(parse_json(shell_ok("cltick report --format chrome %s", files).out), "traceEvents");
    json_t *tails = keep(json_object());
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (strchr("Xsf", text(event, "ph")[0]))
            check_against_slices(events, event);
        if (!has_phase(event, "s") && !has_phase(event, "f"))
            continue;
        char id[32];
        (void)snprintf(id, sizeof id, "%lld", integer(event, "id"));
        if (has_phase(event, "s")) {
            json_object_set(tails, id, event);
        } else {
            ck_assert_int_le(nanoseconds(member(tails, id), "ts"), nanoseconds(event, "ts"));
            json_object_del(tails, id);
        }
    }
    ck_assert_uint_eq(json_object_size(tails), 0);
    return events;
}
