/* A statement that adds all it sees to the operand `visits`, so that a second run shows too. It is
 * for integer items of width 1. */
#ifndef CLTICK_TESTS_PRIMITIVES_PROPERTIES_VISITS_H
#define CLTICK_TESTS_PRIMITIVES_PROPERTIES_VISITS_H

#include "tests/primitives/fixture/trial.h"

#define VISIT_ITEM "visits[i] += 7 * (ulong)x + 1"
#define VISIT_PREFIXES VISIT_ITEM " + 3 * (ulong)before + after;"

/* Appends the operand if the variant has a statement. Otherwise the array is absent. */
static inline struct array *visits_new(struct trial *trial, cltick_operand *operands, size_t *count)
{
    struct layout layout = {trial->variant.statement ? CLTICK_U64 : 0, 1, false};
    struct array *visits = trial_output(trial, "visits", layout, trial->count, (struct layout){0});
    if (layout.type)
        operands[(*count)++] = (cltick_operand){.name = "visits",
                                                .written = CL_TRUE,
                                                .array = visits->view,
                                                .array_limit = CLTICK_LIMIT(trial->count)};
    return visits;
}

/* Call it before a result takes the item's place in `input`. */
static inline void visits_note(struct array *visits, const struct array *input, size_t item,
                               uint64_t before, uint64_t after)
{
    if (visits->layout.type)
        array_set_integer(visits, item,
                          array_get_integer(visits, item) + 7 * array_get_integer(input, item) + 1 +
                              3 * before + after);
}

#endif
