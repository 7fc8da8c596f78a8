/* A histogram over even bins. */
#include "histogram/bins.cl"

#if CLASS_CPU
#include "histogram/cores.cl"
#else
#include "histogram/groups.cl"
#endif
