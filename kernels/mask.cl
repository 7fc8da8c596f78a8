/* A mask from a predicate. */

#if CLASS_CPU
#include "cpu/mask.cl"
#else
#include "tile/mask.cl"
#endif
