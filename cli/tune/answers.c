/* The primitives need little-endian hosts and devices. */
#include "cli/tune/answers.h"

static cl_ulong get(const struct call *call, size_t array, size_t index)
{
    const void *data = call->host[array];
    switch (component_bytes(call)) {
    case 1:
        return ((const cl_uchar *)data)[index];
    case 2:
        return ((const cl_ushort *)data)[index];
    case 4:
        return ((const cl_uint *)data)[index];
    default:
        return ((const cl_ulong *)data)[index];
    }
}

static void put(const struct call *call, size_t index, cl_ulong value)
{
    size_t bytes = component_bytes(call);
    memcpy((char *)call->host[OUTPUT] + index * bytes, &value, bytes);
}

static void add(const struct call *call, size_t index, cl_ulong value)
{
    put(call, index, get(call, OUTPUT, index) + value);
}

static cl_uint *host_words(const struct call *call, size_t array)
{
    return call->host[array];
}

static void scan_columns(const struct call *call, size_t lines, size_t width)
{
    for (size_t i = 0; i < lines * width; i++)
        put(call, i, get(call, ITEMS, i) + (i < width ? 0 : get(call, OUTPUT, i - width)));
}

void answer_scan(const struct call *call)
{
    scan_columns(call, call->count, call->item_bytes / component_bytes(call));
}

void answer_scan_short_columns(const struct call *call)
{
    scan_columns(call, SHORT_SIDE, call->count / SHORT_SIDE);
}

void answer_scan_long_columns(const struct call *call)
{
    scan_columns(call, call->count / SHORT_SIDE, SHORT_SIDE);
}

void answer_reduce(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        add(call, 0, get(call, ITEMS, i));
}

void answer_compact(const struct call *call)
{
    cl_uint *kept = host_words(call, SECOND_OUTPUT);
    for (size_t i = 0; i < call->count; i++)
        if (get(call, ITEMS, i) & 1)
            put(call, (*kept)++, get(call, ITEMS, i));
}

void answer_compact_indices(const struct call *call)
{
    cl_uint *next = host_words(call, OUTPUT);
    for (size_t i = 0; i < call->count; i++)
        if (get(call, ITEMS, i) & 1)
            *next++ = (cl_uint)i;
}

void answer_mask(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        host_words(call, OUTPUT)[i / 32] |= (cl_uint)(get(call, ITEMS, i) & 1) << i % 32;
}

static void find_runs(const struct call *call, bool counts)
{
    for (size_t i = 0, runs = 0; i < call->count; i++) {
        if (i == 0 || get(call, RUNS, i) != get(call, RUNS, i - 1))
            put(call, runs++, get(call, RUNS, i));
        host_words(call, SECOND_OUTPUT)[runs - 1] += counts;
    }
}

void answer_unique(const struct call *call)
{
    find_runs(call, false);
}

void answer_run_length(const struct call *call)
{
    find_runs(call, true);
}

void answer_scan_by_key(const struct call *call)
{
    const cl_uint *keys = host_words(call, RUNS);
    for (size_t i = 0; i < call->count; i++)
        put(call, i,
            get(call, ITEMS, i) + (i && keys[i] == keys[i - 1] ? get(call, OUTPUT, i - 1) : 0));
}

void answer_reduce_by_key(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        cl_uint run = host_words(call, RUNS)[i];
        add(call, run, get(call, ITEMS, i));
        host_words(call, SECOND_OUTPUT)[run] = run;
    }
}

void answer_segments(const struct call *call)
{
    const cl_uint *offsets = host_words(call, OFFSETS);
    for (size_t s = 0; s < call->count / ITEMS_PER_SEGMENT; s++)
        for (size_t i = offsets[s]; i < size_min(offsets[s + 1], call->count); i++)
            add(call, s, get(call, ITEMS, i));
}

void answer_scan_rows(const struct call *call)
{
    const cl_uint *offsets = host_words(call, OFFSETS);
    for (size_t s = 0; s < call->count / ITEMS_PER_SEGMENT; s++)
        for (size_t i = offsets[s]; i < size_min(offsets[s + 1], call->count); i++)
            put(call, i, get(call, ITEMS, i) + (i > offsets[s] ? get(call, OUTPUT, i - 1) : 0));
}

void answer_reduce_columns(const struct call *call)
{
    for (size_t i = 0; i < call->count / SHORT_SIDE * SHORT_SIDE; i++)
        add(call, i % SHORT_SIDE, get(call, ITEMS, i));
}

/* A byte at a time, since qsort would take most of the time allowed. */
static void sort_items(const struct call *call, bool has_values, size_t kept)
{
    struct pair {
        cl_ulong key;
        cl_uint value;
    } *both = checked(calloc(2 * call->count, sizeof *both)), *from = both,
      *to = both + call->count;
    for (size_t i = 0; i < call->count; i++)
        from[i] = (struct pair){get(call, ITEMS, i), has_values ? host_words(call, OFFSETS)[i] : 0};
    for (size_t shift = 0; shift < 8 * call->item_bytes; shift += 8) {
        size_t starts[256 + 1] = {0};
        for (size_t i = 0; i < call->count; i++)
            starts[(from[i].key >> shift & 0xff) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < call->count; i++)
            to[starts[from[i].key >> shift & 0xff]++] = from[i];
        struct pair *sorted = to;
        to = from;
        from = sorted;
    }
    for (size_t i = 0; i < kept; i++) {
        put(call, i, from[i].key);
        host_words(call, SECOND_OUTPUT)[i] = from[i].value;
    }
    free(both);
}

void answer_sort(const struct call *call)
{
    sort_items(call, false, call->count);
}

void answer_sort_pairs(const struct call *call)
{
    sort_items(call, true, call->count);
}

void answer_top_k(const struct call *call)
{
    sort_items(call, false, TOP_K);
}

void answer_search(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        cl_ulong needle = get(call, PLACES, i);
        size_t last_below = 0;
        for (size_t left = call->count / ITEMS_PER_SEGMENT; left > 1; left -= left / 2)
            last_below += get(call, OFFSETS, last_below + left / 2) < needle ? left / 2 : 0;
        host_words(call, OUTPUT)[i] = (cl_uint)last_below + (get(call, OFFSETS, 0) < needle);
    }
}

void answer_merge(const struct call *call)
{
    for (size_t half = call->count / 2, a = 0, b = 0; a + b < 2 * half;) {
        size_t place = a + b;
        if (b == half || (a < half && get(call, OFFSETS, a) <= get(call, OTHER_OFFSETS, b)))
            put(call, place, get(call, OFFSETS, a++));
        else
            put(call, place, get(call, OTHER_OFFSETS, b++));
    }
}

void answer_find(const struct call *call)
{
    size_t i = 0;
    while (i < call->count && (cl_uint)get(call, RUNS, i) != late_run(call))
        i++;
    *host_words(call, OUTPUT) = i < call->count ? (cl_uint)i : CL_UINT_MAX;
}

void answer_gather(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        put(call, i, get(call, ITEMS, host_words(call, RUNS)[i]));
}

void answer_histogram(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        host_words(call, OUTPUT)[get(call, ITEMS, i) * BINS >> 8 * call->item_bytes]++;
}
