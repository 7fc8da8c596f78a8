/* Whether a command became slower between two runs, beyond what chance would do. */
#ifndef CLTICK_CLI_ANALYSIS_COMPARISON_H
#define CLTICK_CLI_ANALYSIS_COMPARISON_H

#include "cli/analysis/pairing.h"

enum verdict { SAME, FASTER, SLOWER, SLOWER_BY_A_TRIFLE };

/* Changes and noise are fractions of the old figure. */
struct change {
    double old_ns;
    double new_ns;
    double noise;
    /* The least change that the evidence supports: what a gate compares with its limit. */
    double least;
    enum verdict verdict;
    /* For launches: it compares their tenth percentiles, not their medians. */
    bool is_of_quickest;
};

/* The totals of several rows, with what their noise is worked out from. Start with zeros. */
struct totals {
    double old_ns, new_ns;
    /* What they would be if every launch took its size's median, or its minimum. */
    double old_typical_ns, new_typical_ns;
    double old_low_ns, new_low_ns;
    /* The new launches at the old medians, unless theirs are faster beyond the noise. */
    double new_work_ns;
    double noise_ns;
    double squared_scatter;
    uint64_t count;
};

double fraction_of_change(double old, double new);

/* Adds a row that has no sizes, or one size. One of the pair may be NULL. */
void totals_add(struct totals *totals, const struct pair *pair);

/* A slowdown is a trifle if it adds little beside `all_ns`, the device time of all commands. */
struct change compare_totals(const struct totals *totals, double all_ns);
struct change compare_launches(const struct pair *pair, double all_ns);

/* By what fraction the time would have grown from more launches alone; 0 for a trifle. */
double added_work(const struct totals *totals, double all_ns);

/* For transfers, whose cost is mostly on the host: compares their wall times. */
struct change compare_transfers(const struct pair *pair, double all_ns);

#endif
