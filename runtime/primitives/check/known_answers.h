/* Each primitive on a small input whose result the host works out, to test a driver's compiler. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_CHECK_KNOWN_ANSWERS_H
#define CLTICK_RUNTIME_PRIMITIVES_CHECK_KNOWN_ANSWERS_H

#include "runtime/primitives/job/job.h"

#define ENUMERATE_PRIMITIVE(Name, desc_type) PRIMITIVE_##Name,
enum { CLTICK_FOR_EACH_PRIMITIVE(ENUMERATE_PRIMITIVE) PRIMITIVE_COUNT };
#undef ENUMERATE_PRIMITIVE

extern job_check_fn *const known_answers[PRIMITIVE_COUNT];

#endif
