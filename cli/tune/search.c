#include "cli/tune/search.h"

#include "cli/progress.h"
#include "runtime/os/process.h"
#include "runtime/primitives/sizes.h"

#include <math.h>

enum { MOST_AT_ONCE = 8, OTHER_COUNT = 300001 };

/* A shape must take at most this share of its rival's time. */
#define GAIN 0.97

/* Multiplies a field, if the table uses it, and may multiply `rows` too. */
static const struct move {
    size_t field;
    double factor;
    unsigned short least, most;
    double rows_factor;
    bool needs_ptx;
} moves[] = {
#define FIELD(name) offsetof(struct shape, name)
    {FIELD(rows), 1.4, 1, 256, 1, false},
    {FIELD(rows), 0.7, 1, 256, 1, false},
    /* With NVIDIA's caps, a larger group could need more registers than there are. */
    {FIELD(group), 2, 32, 512, 1, false},
    {FIELD(group), 0.5, 32, 512, 1, false},
    {FIELD(group), 2, 32, 512, 0.5, false},
    {FIELD(group), 0.5, 32, 512, 2, false},
    {FIELD(tile_kib), 2, 16, 1024, 1, false},
    {FIELD(tile_kib), 0.5, 16, 1024, 1, false},
    {FIELD(per_unit), 2, 1, 1024, 1, false},
    {FIELD(per_unit), 0.5, 1, 1024, 1, false},
    {FIELD(share), 2, 1, 512, 1, false},
    {FIELD(share), 0.5, 1, 512, 1, false},
    {FIELD(abreast), 2, 2, 8192, 1, false},
    {FIELD(abreast), 0.5, 2, 8192, 1, false},
    {FIELD(copies), 2, 1, 32, 1, false},
    {FIELD(copies), 0.5, 1, 32, 1, false},
    {FIELD(digit_bits), 1.1, 8, 12, 1, false},
    {FIELD(digit_bits), 0.9, 8, 12, 1, false},
    {FIELD(prefetch_kib), 1.5, 4, 128, 1, true},
    {FIELD(prefetch_kib), 0.67, 4, 128, 1, true},
#undef FIELD
};
enum { MOVES = sizeof moves / sizeof *moves };

/* Changes by at least 1, and keeps an odd number of rows odd (see tuning.h). */
static long scale(long value, double factor, bool keeps_odd)
{
    long step = factor > 1 ? 1 : -1, scaled = lround((double)value * factor);
    if (factor == 1)
        return value;
    if (scaled == value)
        scaled += step;
    if (keeps_odd && value % 2 && value > 1 && scaled % 2 == 0)
        scaled += scaled - step == value ? step : -step;
    return scaled;
}

static bool make_move(const struct move *move, const struct tuning_description *device,
                      struct shape *shape)
{
    unsigned short *field = shape_value(shape, move->field);
    long value = scale(*field, move->factor, field == &shape->rows);
    long rows = scale(shape->rows, move->rows_factor, true);
    if (!*field || value < move->least || value > move->most || (shape->rows && rows < 1) ||
        (field == &shape->group && (size_t)value > device->max_group) ||
        (move->needs_ptx && !device->uses_ptx))
        return false;
    shape->rows = (unsigned short)rows;
    *field = (unsigned short)value;
    return true;
}

static bool is_new(const struct climb *climb, const struct shape *shape)
{
    for (size_t t = 0; t < climb->tried_count; t++)
        if (memcmp(&climb->tried[t], shape, sizeof *shape) == 0)
            return false;
    return true;
}

/* The table's shape, then the one saved earlier, then each neighbour of the best so far. */
static bool choose_shape(struct climb *climb, const struct tuning_description *device,
                         struct shape *shape)
{
    enum algorithm algorithm = climb->workload.tune_case->algorithm;
    if (climb->table.error[0] || climb->tried_count == MOST_TRIED)
        return false;
    *shape = (climb->tried_count ? device->saved : device->table).shapes[algorithm];
    for (size_t m = 0; !is_new(climb, shape); m++) {
        if (m == MOVES)
            return false;
        *shape = climb->best.shape;
        (void)make_move(&moves[climb->next_move++ % MOVES], device, shape);
    }
    return true;
}

static bool run_or_reject(struct climb *climb, struct trial *trial)
{
    if (trial_run(trial))
        return true;
    climb->rejected_count++;
    climb->rejected = *trial;
    return false;
}

static void take_step(struct climb *climb, struct trial trial)
{
    climb->tried[climb->tried_count++] = trial.shape;
    if (climb->tried_count == 1) {
        (void)trial_run(&trial);
        climb->table = climb->best = trial;
    } else if (run_or_reject(climb, &trial) && trial.nanoseconds < GAIN * climb->best.nanoseconds) {
        climb->best = trial;
        /* What has helped may help again. */
        climb->next_move += MOVES - 1;
    }
}

/* The fastest of many trials may only have been lucky, so both are timed afresh. */
static void confirm(struct climb *climb)
{
    const struct tune_case *tune_case = climb->workload.tune_case;
    struct workload other = {tune_case, tune_case->other_item_bytes, OTHER_COUNT, 0};
    other.count = size_min(other.count, climb->best.bench->bytes / other.item_bytes / 4 - 1);
    struct trial table = climb->table, other_trial = climb->best;
    other_trial.workload = &other;
    bool is_faster = trial_run(&table) && run_or_reject(climb, &climb->best);
    climb->table.nanoseconds =
        fmin(climb->table.nanoseconds, table.nanoseconds ? table.nanoseconds : INFINITY);
    if (!is_faster || climb->best.nanoseconds >= GAIN * climb->table.nanoseconds ||
        !run_or_reject(climb, &other_trial))
        climb->best = climb->table;
}

struct budget {
    struct progress progress;
    cl_ulong began;
    size_t trials;
};

/* Whether there is time for so many more trials, and then for confirming what has been gained. */
static bool has_time(struct budget *budget, const struct climb *climbs, size_t count, size_t trials)
{
    enum { TRIALS_TO_CONFIRM = 3 };
    cl_ulong spent = host_now() - budget->began;
    progress_show(&budget->progress,
                  spent < budget->progress.total ? spent : budget->progress.total);
    for (size_t c = 0; c < count; c++)
        trials += climb_has_gained(&climbs[c]) ? TRIALS_TO_CONFIRM : 0;
    if (trials_were_interrupted())
        return false;
    return !budget->trials || spent + trials * (spent / budget->trials) < budget->progress.total;
}

void search(const struct bench *bench, const struct tuning_description *device,
            struct climb *climbs, size_t count, unsigned seconds)
{
    struct budget budget = {{"tuning", seconds * SECOND, false}, host_now(), 0};
    size_t at_once = size_min(size_min(process_core_count(), MOST_AT_ONCE), count), turn = 0;
    for (size_t c = 0; c < count; c++)
        climbs[c].workload.item_bytes = climbs[c].workload.tune_case->item_bytes;
    trials_catch_interrupt();

    /* The algorithms take turns, so that each has had some when the time is up. */
    while (has_time(&budget, climbs, count, at_once)) {
        struct trial trials[MOST_AT_ONCE];
        struct climb *owners[MOST_AT_ONCE];
        size_t chosen = 0;
        for (size_t c = 0; c < count && chosen < at_once; c++) {
            struct climb *climb = owners[chosen] = &climbs[turn++ % count];
            trials[chosen] = (struct trial){.bench = bench, .workload = &climb->workload};
            chosen += choose_shape(climb, device, &trials[chosen].shape);
        }
        if (!chosen)
            break;
        trials_build(trials, chosen);
        for (size_t t = 0; t < chosen && has_time(&budget, climbs, count, 0); t++) {
            take_step(owners[t], trials[t]);
            budget.trials++;
        }
    }
    for (size_t c = 0; c < count; c++) {
        (void)has_time(&budget, climbs, count, 0);
        if (climb_has_gained(&climbs[c]))
            confirm(&climbs[c]);
    }
    progress_clear(&budget.progress);
}
