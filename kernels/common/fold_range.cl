/* The class's shared_t and range_fold over the input's values. */

#if CLASS_CPU
#include "cpu/reduce.cl"
#else
#include "tile/values.cl"

#include "tile/engine.cl"
#endif
