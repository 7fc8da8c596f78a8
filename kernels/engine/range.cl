/* The engine's shared_t and range_fold over the input's values. */

#if CPU_ENGINE
#include "engine/cpu/range.cl"
#else
#include "engine/tile/values.cl"

#include "engine/tile/fold.cl"
#endif
