/* A stable radix sort. docs/sort-internals.md has the outline. */
#if CLASS_CPU
#include "cpu/memory.cl"
#endif

#include "sort/items.cl"
#include "sort/values.cl"

#if COUNTS_SUFFICE
#include "sort/fill.cl"
#endif

#if CLASS_CPU
#include "sort/cores.cl"
#else
#include "sort/groups.cl"
#endif
