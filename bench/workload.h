/* A case, parsed from its name: a primitive, then a comma-separated list of settings. */
#ifndef CLTICK_BENCH_WORKLOAD_H
#define CLTICK_BENCH_WORKLOAD_H

#include "bench/reference.h"

#include <cltick.h>

enum interface { CALL_LINKED, CALL_LOOKUP, CALL_HOST };
enum start { START_RUNNING, START_COLD, START_CACHED };

struct workload {
    const char *name;
    enum primitive primitive;
    cltick_type type, output_type;
    cltick_type mask_type;  /* 0: a predicate */
    cltick_type value_type; /* 0: a sort of keys alone */
    size_t size;            /* 0: what the command line says */
    size_t width, stride, offset, value_width;
    size_t key_bits, run, bins;
    size_t row_length, top_k; /* 0: a sort of the whole array */
    bool by_offsets, by_less;
    double kept;
    size_t inner;  /* 0: rows between offsets */
    double filled; /* the device count's share of the size; 0: no device count */
    enum pattern pattern;
    enum operation op;
    enum interface interface;
    enum start start;
    bool exclusive, descending, in_place, to_indices, joined, uneven, power_law, out_of_order;
};

extern const char workload_syntax[];

/* Exits with a message if the name makes no sense. Keeps the pointer. */
struct workload workload_parse(const char *name);

/* Whether it combines items with an operator. */
bool workload_folds(const struct workload *workload);

/* Whether it is a sort of rows, a comparator sort or a top-k, which few peers have. */
static inline bool workload_is_special_sort(const struct workload *workload)
{
    return workload->row_length || workload->top_k || workload->by_less;
}

/* Reads 1000, 1e6 or 2^20. */
size_t workload_parse_size(const char *text);

#endif
