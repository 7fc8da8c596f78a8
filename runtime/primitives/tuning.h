/* Kernel shapes: the table in tuning_table.h, and CLTICK_TUNING's changes to it. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_TUNING_H
#define CLTICK_RUNTIME_PRIMITIVES_TUNING_H

#include "runtime/primitives/device.h"

struct shape {
    size_t group;     /* work-items in a group; a power of two */
    size_t rows;      /* 16-byte loads that a work-item holds; on the CPU class, KiB in a tile */
    size_t registers; /* NVIDIA's cap per work-item; 0 leaves it to the compiler */
    size_t per_unit;  /* groups per compute unit, where groups loop over the input */
    size_t extra;     /* see the algorithm's row */
};

enum algorithm {
#define TUNING(name, ...) ALGORITHM_##name,
#include "runtime/primitives/tuning_table.h"
#undef TUNING
    ALGORITHM_COUNT
};

struct shape tuning_shape(enum algorithm algorithm, enum profile profile);

#endif
