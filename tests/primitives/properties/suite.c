/* Runs each variant at many lengths. */
#include "tests/primitives/suite.h"
#include "tests/primitives/properties/properties.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Tiles are multiples of GROUP up to LARGEST_GROUP_TILE, or powers of two up to CORE_TILE. */
    GROUP = 256,
    LARGEST_GROUP_TILE = 24576,
    CORE_TILE_BITS = 18,
    CORE_TILE = 1 << CORE_TILE_BITS,
    SHORT_TRIALS = 5,
    /* The short ones, the powers of two, the multiples of GROUP, and two of many tiles. */
    TRIALS_PER_ROUND = SHORT_TRIALS + CORE_TILE_BITS + 23 + 2,
    MAX_VARIANTS = 64,
};

/* A variant that no list has can be named in CK_RUN_CASE. */
static const char *variant_text(enum primitive_id primitive, int index)
{
    const char *named = getenv("CK_RUN_CASE");
    if (named && strchr(named, '='))
        return index == 0 ? named : NULL;
    return variants[primitive][index];
}

static size_t near(size_t length, struct random *random)
{
    return length + random_below(random, 3) - 1;
}

/* These take fewer and shorter trials: they are slow where groups are emulated, and their rows
 * already meet tiles at every point. */
static bool is_merge_sort_or_top_k(enum primitive_id primitive)
{
    return primitive == PRIMITIVE_SortRows || primitive == PRIMITIVE_SortBy ||
           primitive == PRIMITIVE_TopK || primitive == PRIMITIVE_TopKRows;
}

static size_t trial_length(size_t number, size_t width, struct random *random)
{
    static const size_t short_lengths[SHORT_TRIALS] = {1, 0, 100, 1000, 9001};
    size_t step = number % TRIALS_PER_ROUND;
    if (step < SHORT_TRIALS)
        return short_lengths[step];
    step -= SHORT_TRIALS;
    /* Wide items have shorter tiles, and would take the reference too long. */
    size_t shrink = width > 16 ? 16 : width > 2 ? 4 : 1;
    if (step < CORE_TILE_BITS)
        return near(((size_t)2 << step) / (step > 12 ? shrink : 1), random);
    if (number % TRIALS_PER_ROUND >= TRIALS_PER_ROUND - 2)
        return (CORE_TILE + random_below(random, (size_t)2 * CORE_TILE)) / shrink;
    size_t tile = GROUP * (1 + random_below(random, LARGEST_GROUP_TILE / GROUP / shrink));
    return near(tile * (1 + step % 2), random);
}

/* Returns false if the device refused the variant, as it may. */
static bool run_trial(enum primitive_id primitive, const char *text, size_t number, size_t length)
{
    size_t seed = harness_setting("TEST_SEED", 1);
    struct trial trial = {.context = shared.context,
                          .queue = shared.queue,
                          .primitive = primitive,
                          .variant = variant_parse(text),
                          .random = {seed << 32 | number}};
    for (const char *letter = text; *letter; letter++)
        trial.random.state = random_bits(&trial.random) + (unsigned char)*letter;
    trial.covered =
        length ? length : trial_length(number, variant_width(&trial.variant), &trial.random);
    if (!length && is_merge_sort_or_top_k(primitive) && trial.covered > LARGEST_GROUP_TILE / 4)
        trial.covered /= 4;
    trial.may_be_refused = !shared.has_fp64 && variant_uses_type(&trial.variant, CLTICK_F64);
    size_t way = random_below(&trial.random, 8);
    if (way < 2) {
        trial.mode = TRIAL_HELD;
        trial.queue = shared.unordered_queue;
    } else if (way == 2) {
        trial.mode = TRIAL_HOST;
    }

    char replay[TRIAL_TEXT_SIZE / 2];
    (void)snprintf(replay, sizeof replay,
                   "CK_RUN_SUITE=%s CK_RUN_CASE=%s TEST_SEED=%zu TEST_TRIAL=%zu (%zu items, %s)",
                   primitives[primitive].name, text, seed, number, trial.covered,
                   (const char *[]){"plain", "held", "host"}[trial.mode]);
    if (harness_setting("TEST_TRACE", 0))
        (void)fprintf(stderr, "%s\n", replay);
    if (!property_holds(&trial))
        ck_abort_msg("\n  %s (count %zu)\n  %s", trial.failure, trial.count, replay);
    if (trial.refused)
        harness_note_skip(text, cltickGetLastError());
    return !trial.refused;
}

/* Trials past the rounds try both sides of every possible tile length. */
static size_t boundary_length(size_t step)
{
    return GROUP * (step / 2 + 1) + step % 2;
}

START_TEST(matches_the_serial_reference)
{
    enum { FIRST_BOUNDARY_TRIAL = 1000000 };
    enum primitive_id primitive = (enum primitive_id)(_i / MAX_VARIANTS);
    const char *text = variant_text(primitive, _i % MAX_VARIANTS);
    size_t effort = harness_setting("TEST_EFFORT", 1);
    size_t only = harness_setting("TEST_TRIAL", SIZE_MAX);
    if (only != SIZE_MAX) {
        run_trial(primitive, text, only,
                  only < FIRST_BOUNDARY_TRIAL ? 0 : boundary_length(only - FIRST_BOUNDARY_TRIAL));
        return;
    }
    for (size_t number = 0; number < (effort ? effort * TRIALS_PER_ROUND : SHORT_TRIALS); number++)
        if (!run_trial(primitive, text, number, 0))
            return;
    if (effort + (_i % MAX_VARIANTS == 0 && !is_merge_sort_or_top_k(primitive)) > 1)
        for (size_t step = 0; boundary_length(step) <= LARGEST_GROUP_TILE + 1; step++)
            run_trial(primitive, text, FIRST_BOUNDARY_TRIAL + step, boundary_length(step));
}
END_TEST

void expect_property(enum primitive_id primitive, cl_context context, cl_command_queue queue,
                     size_t length)
{
    struct trial trial = plain_trial(primitive, context, queue, length);
    ck_assert_msg(property_holds(&trial), "%s: %s", primitives[primitive].name, trial.failure);
}

Suite *property_suite(enum primitive_id primitive)
{
    Suite *suite = suite_create(primitives[primitive].name);
    bool is_basic = primitive == PRIMITIVE_Scan || primitive == PRIMITIVE_Compact ||
                    primitive == PRIMITIVE_Sort;
    for (int index = 0; variant_text(primitive, index); index++) {
        int id = (int)primitive * MAX_VARIANTS + index;
        suite_add_case(suite, variant_text(primitive, index),
                       index      ? "variant"
                       : is_basic ? "plain basic"
                                  : "plain",
                       matches_the_serial_reference, id, id + 1);
    }
    return suite;
}
