/* A mask from a predicate.
 *
 *   Arrays      input (optional), output
 *   Build keys  the shape of engine/tiles.cl */

#if CPU_ENGINE
#include "algorithms/mask/cpu.cl"
#else
#include "algorithms/mask/tile.cl"
#endif
