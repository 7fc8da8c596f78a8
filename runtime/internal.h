#ifndef CLTICK_RUNTIME_INTERNAL_H
#define CLTICK_RUNTIME_INTERNAL_H

/* For the declaration of a variable that a hot path reads. -fvisibility covers only definitions, so
 * other files would reach it through the global offset table. */
#define INTERNAL __attribute__((visibility("hidden")))

#endif
