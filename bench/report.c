#include "bench/report.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_names[] = {"own", "floor", "launch", "opencl", "host", "cuda"};

/* The fastest that has the kind, and the name if one is given. */
static const struct timing *best(const struct result *result, enum contender_kind kind,
                                 const char *name)
{
    const struct timing *found = NULL;
    for (const struct timing *t = result->timings; t < result->timings + result->timing_count; t++)
        if (t->contender->kind == kind && !*t->error &&
            (!name || strcmp(name, t->contender->name) == 0) &&
            (!found || t->median_ns < found->median_ns))
            found = t;
    return found;
}

void report_heading(const struct session *session)
{
    printf("%s, driver %s", session->device.name, session->device.driver);
    for (size_t i = 0; i < session->contender_count; i++)
        if (session->contenders[i]->version)
            printf("; %s %s", session->contenders[i]->name, session->contenders[i]->version);
    printf("\nMedians in microseconds, by device time (d) or from call to finish (w). Beside each: "
           "cltick's speed\nas a share or multiple of it. Launches: cltick's time in empty "
           "launches.\n\n");
    printf("%-34s %10s %12s %7s %17s %8s", "case", "items", "cltick", "GB/s", "floor", "launches");
    for (size_t i = 0; i < session->contender_count; i++)
        if (session->contenders[i]->kind >= OPENCL_PEER)
            printf(" %19s", session->contenders[i]->name);
    printf(" %11s %9s\n", "scratch B", "first ms");
}

/* A time and, if cltick has one too, their ratio. */
static void print_rival(const struct timing *rival, const struct timing *own, int width)
{
    char ratio[32] = "";
    if (rival && own && rival->contender->kind == FLOOR)
        (void)snprintf(ratio, sizeof ratio, "%.0f%%", 100 * rival->median_ns / own->median_ns);
    else if (rival && own)
        (void)snprintf(ratio, sizeof ratio, "%.2fx", rival->median_ns / own->median_ns);
    if (rival)
        printf(" %11.1f %*s", rival->median_ns / 1e3, width, ratio);
    else
        printf(" %11s %*s", "-", width, "");
}

void report_line(const struct session *session, const struct result *result)
{
    printf("%-34s %10zu", result->name, result->size);
    if (result->skipped) {
        printf("  skipped: %s\n", result->skipped);
        return;
    }
    const struct timing *own = best(result, OWN, NULL), *launch = best(result, EMPTY_LAUNCH, NULL);
    if (own)
        printf(" %10.1f %c %7.1f", own->median_ns / 1e3, result->device_clock ? 'd' : 'w',
               result->bytes / own->median_ns);
    else
        printf(" %12s %7s", "-", "-");
    print_rival(best(result, FLOOR, NULL), own, 5);
    if (own && launch)
        printf(" %8.2f", own->median_ns / launch->median_ns);
    else
        printf(" %8s", "-");
    for (size_t i = 0; i < session->contender_count; i++) {
        const struct contender *peer = session->contenders[i];
        if (peer->kind >= OPENCL_PEER)
            print_rival(best(result, peer->kind, peer->name), own, 7);
    }
    if (own)
        printf(" %11zu %9.1f", result->scratch_bytes, own->first_ns / 1e6);
    printf("\n");
    for (const struct timing *t = result->timings; t < result->timings + result->timing_count; t++)
        if (*t->error)
            printf("    %s failed: %s\n", t->contender->name, t->error);
    (void)fflush(stdout);
}

json_t *report_document(const struct session *session)
{
    json_t *versions = json_object();
    for (size_t i = 0; i < session->contender_count; i++)
        if (session->contenders[i]->version)
            json_object_set_new(versions, session->contenders[i]->name,
                                json_string(session->contenders[i]->version));
    return json_pack("{s:o?, s:o?, s:b, s:o, s:[]}", "device", json_string(session->device.name),
                     "driver", json_string(session->device.driver), "is_cpu",
                     session->device.is_cpu, "versions", versions, "results");
}

json_t *report_entry(const struct result *result)
{
    const struct timing *own = best(result, OWN, NULL);
    json_t *timings = json_object();
    for (const struct timing *t = result->timings; t < result->timings + result->timing_count;
         t++) {
        const char *kind = kind_names[t->contender->kind];
        json_object_set_new(
            timings, t->contender->name,
            *t->error ? json_pack("{s:s, s:o?}", "kind", kind, "error", json_string(t->error))
                      : json_pack("{s:s, s:f, s:f, s:f, s:I, s:o*}", "kind", kind, "median_ns",
                                  t->median_ns, "least_ns", t->least_ns, "first_ns", t->first_ns,
                                  "runs", (json_int_t)t->runs, "ratio",
                                  own ? json_real(t->median_ns / own->median_ns) : NULL));
    }
    return json_pack("{s:s, s:I, s:s*, s:s, s:I, s:I, s:o}", "case", result->name, "items",
                     (json_int_t)result->size, "skipped", result->skipped, "clock",
                     result->device_clock ? "device" : "wall", "bytes", (json_int_t)result->bytes,
                     "scratch_bytes", (json_int_t)result->scratch_bytes, "timings", timings);
}
