#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"

#include <math.h>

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

void try_Histogram(struct trial *trial)
{
    cltick_type type = trial->variant.input.type;
    struct bins bins = choose_bins(type, &trial->random);
    struct array *input = trial_input(trial, "input", trial->variant.input, trial->count);
    struct array *output = trial_counter(trial, "output", trial->variant.output, bins.count);
    fill_samples(input, &bins, &trial->random);
    double lower = (double)bins.lower * bins.unit;
    double upper = lower + (double)bins.span * bins.unit;
    bool by_default = lower == 0 && upper == (double)bins.count;
    trial_run(trial, &(cltick_histogram_desc){.input = input->view,
                                              .output = output->view,
                                              .bin_count = bins.count,
                                              .lower = lower,
                                              .upper = by_default ? 0 : upper});

    for (size_t bin = 0; bin < bins.count; bin++)
        array_set_integer(output, bin, 0);
    for (size_t i = 0; i < trial->covered; i++) {
        double x = value_as_double(type, array_get(input, i, 0));
        if (!(x >= lower && x < upper))
            continue;
        size_t bin = (uint64_t)((x - lower) / bins.unit) * bins.count / bins.span;
        array_set_integer(output, bin, array_get_integer(output, bin) + 1);
    }
}
