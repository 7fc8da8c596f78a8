#include "tests/profiler/reading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Owns every value. */
static json_t *results;

void reading_begin(void)
{
    results = json_array();
}

void reading_end(void)
{
    json_decref(results);
}

static json_t *keep(json_t *value)
{
    json_array_append_new(results, value);
    return value;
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
        char key[64];
        (void)snprintf(key, sizeof key, "%.*s", (int)length, rest);
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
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
    json_int_t wall_ns = integer(report, "wall_ns");
    json_t *budget = member(report, "budget");
    for (size_t i = 0; i < json_array_size(budget); i++)
        wall_ns -= integer(json_array_get(budget, i), "total_ns");
    ck_assert_int_eq(wall_ns, 0);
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
