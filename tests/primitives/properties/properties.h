/* For each primitive: a function that makes one random call and works out its result serially, and
 * the variants that together cover the primitive's kernels. */
#ifndef CLTICK_TESTS_PRIMITIVES_PROPERTIES_PROPERTIES_H
#define CLTICK_TESTS_PRIMITIVES_PROPERTIES_PROPERTIES_H

#include "tests/primitives/fixture/trial.h"

#define DECLARE(Name, desc_type) void try_##Name(struct trial *trial);
CLTICK_FOR_EACH_PRIMITIVE(DECLARE)
#undef DECLARE

/* Ends in NULL. The first variant is the plainest, which the tests of the common contract use. */
extern const char *const *const variants[PRIMITIVE_COUNT];

/* A trial of the plainest variant. */
struct trial plain_trial(enum primitive_id primitive, cl_context context, cl_command_queue queue,
                         size_t length);

/* Begins the trial, makes its call and ends it. Returns whether it passed. */
bool property_holds(struct trial *trial);

#endif
