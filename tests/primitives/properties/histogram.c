#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"

#include <math.h>
#include <stdlib.h>

/* Bins as whole numbers of a unit: 1 for integers and 1/4 for floats, whose bins are a power of two
 * wide, so that no rounding can move an item across an edge. */
struct bins {
    size_t count;
    int64_t lower;
    uint64_t span;
    double unit;
};

static struct bins choose_bins(cltick_type type, struct random *random)
{
    static const size_t limits[] = {4, 4, 256, 256, 256, 3000, 3000, 70000};
    size_t limit = random_one_in(random, 40) ? 1U << 20 : limits[random_below(random, 8)];
    struct bins bins = {.count = 1 + random_below(random, limit), .unit = 1};
    bins.span = bins.count;
    if (types[type].is_float) {
        bins.unit = 0.25;
        bins.span <<= random_below(random, 4);
        bins.lower = (int64_t)random_below(random, 200) - 100;
    } else if (!random_one_in(random, 3)) {
        size_t bits = types[type].size == 8 ? 42 : 8 * types[type].size;
        bins.span = 1 + (random_bits(random) >> (64 - bits) >> random_below(random, bits));
        bins.lower = (int64_t)random_below(random, bins.span) - (int64_t)(bins.span / 2);
    }
    return bins;
}

/* All in one place, on the edges of bins, or anywhere in and around the range. */
static void fill_samples(struct array *input, const struct bins *bins, struct random *random)
{
    cltick_type type = input->layout.type;
    bool constant = random_one_in(random, 4);
    int64_t sample = bins->lower + (int64_t)random_below(random, bins->span);
    for (size_t i = 0; i < input->length; i++) {
        if (!constant) {
            uint64_t place = random_one_in(random, 2)
                                 ? random_below(random, bins->count + 1) * bins->span / bins->count
                                 : random_below(random, bins->span + bins->span / 8);
            sample = bins->lower + (int64_t)place + (int64_t)random_below(random, 3) - 1;
        }
        union value value = value_of(type, sample);
        if (types[type].is_float) {
            const double strays[] = {NAN, INFINITY, -INFINITY, -0.0};
            value.real = random_one_in(random, 50) ? strays[random_below(random, 4)]
                                                   : value.real * bins->unit;
        }
        array_set(input, i, 0, value);
    }
}

static int compare_items(const void *a, const void *b, void *type)
{
    cltick_type as = *(cltick_type *)type;
    return value_order(as, value_load(as, a), value_load(as, b));
}

/* Samples, sorted, so that some repeat. */
static void fill_edges(struct array *edges, const struct bins *bins, struct random *random)
{
    cltick_type type = edges->layout.type;
    fill_samples(edges, bins, random);
    for (size_t k = 0; k < edges->length; k++)
        if (isnan(value_as_double(type, array_get(edges, k, 0))))
            array_set(edges, k, 0, value_of(type, 0));
    qsort_r(array_item(edges, 0), edges->length, edges->stride, compare_items, &type);
}

/* These give the count of bins for a sample that is in none. */
static size_t even_bin(const struct bins *bins, double x, bool closed)
{
    double place = x / bins->unit - (double)bins->lower;
    if (closed && place == (double)bins->span)
        return bins->count - 1;
    return bins->span && place >= 0 && place < (double)bins->span
               ? (uint64_t)place * bins->count / bins->span
               : bins->count;
}

static size_t edged_bin(const struct array *edges, union value x, bool closed)
{
    cltick_type type = edges->layout.type;
    size_t bins = edges->length - 1, reached = 0;
    for (size_t end = edges->length; reached < end;) {
        size_t middle = (reached + end) / 2;
        if (value_order(type, array_get(edges, middle, 0), x) <= 0)
            reached = middle + 1;
        else
            end = middle;
    }
    if (closed && value_order(type, array_get(edges, bins, 0), x) == 0)
        return bins - 1;
    return reached ? reached - 1 : bins;
}

void try_Histogram(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    cltick_type type = variant->input.type, sum_type = variant->output.type;
    struct bins bins = choose_bins(type, &trial->random);
    struct array *input = trial_input(trial, "input", variant->input, trial->count);
    struct array *weights = trial_input(trial, "weights", variant->values, trial->count);
    struct array *edges = trial_input(
        trial, "edges", (struct layout){variant->edges ? type : 0, 1, false}, bins.count + 1);
    struct array *output =
        variant->values.type
            ? trial_output(trial, "output", variant->output, bins.count, variant->values)
            : trial_counter(trial, "output", variant->output, bins.count);
    output->computed = true;
    fill_samples(input, &bins, &trial->random);
    cltick_histogram_desc desc = {.input = input->view,
                                  .output = output->view,
                                  .bin_count = bins.count,
                                  .closed = variant->closed,
                                  .map = variant->map ? "i % 3 ? x : 1" : NULL,
                                  .edges = variant->edges ? &edges->view : NULL,
                                  .weights = variant->values.type ? &weights->view : NULL};
    if (desc.weights)
        pattern_operands(weights, CLTICK_SUM, sum_type, &trial->random);
    if (desc.edges) {
        fill_edges(edges, &bins, &trial->random);
    } else if (bins.lower || (double)bins.span * bins.unit != (double)bins.count) {
        desc.lower = (double)bins.lower * bins.unit;
        desc.upper = desc.lower + (double)bins.span * bins.unit;
    }
    trial_run(trial, &desc);

    for (size_t bin = 0; bin < bins.count; bin++)
        array_set(output, bin, 0, value_of(sum_type, 0));
    for (size_t i = 0; i < trial->covered; i++) {
        union value x = variant->map && i % 3 == 0 ? value_of(type, 1) : array_get(input, i, 0);
        size_t bin = desc.edges ? edged_bin(edges, x, variant->closed)
                                : even_bin(&bins, value_as_double(type, x), variant->closed);
        union value weight =
            desc.weights ? value_convert(variant->values.type, sum_type, array_get(weights, i, 0))
                         : value_of(sum_type, 1);
        if (bin < bins.count)
            array_set(output, bin, 0,
                      value_combine(sum_type, CLTICK_SUM, array_get(output, bin, 0), weight));
    }
}
