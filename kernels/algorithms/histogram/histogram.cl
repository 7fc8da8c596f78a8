/* A histogram.
 *
 *   Arrays      input (optional under a map), output, edges and weights (optional); labels, if
 *               the weights are to be sorted
 *   Arguments   bins, and the bounds of bins.cl; on the CPU engine, groups, and the region tables,
 *               with `table` counters for each group; for pairs, side and least_paired
 *   Build keys  the shape of engine/tiles.cl, and:
 *     SAMPLE_TYPE     The type of what is counted.
 *     CLOSED          The last bin takes its upper edge.
 *     BIN_MATH_BYTES  For integers: 4 or 8, the width of the arithmetic.
 *     SLOTS           The counters in local memory.
 *     MAX_COPIES      The most counters that one bin gets. */
#include "algorithms/histogram/bins.cl"

#ifdef labels_TYPE
#include "algorithms/histogram/labels.cl"
#elif CPU_ENGINE
#include "algorithms/histogram/cpu.cl"
#else
#include "algorithms/histogram/tile.cl"
#endif
