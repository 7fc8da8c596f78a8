/* The hardware layer. Only this folder knows a processor or a compiler; all other code asks for
 * capabilities, which the host defines from its device table:
 *
 *   CPU_ENGINE        A group is one work-item with a core to itself, and has arch/cpu.cl.
 *   SUBGROUP_SIZE     How many work-items can shuffle and vote: 4 to 64, or 1 for none.
 *   FORWARD_PROGRESS  Groups start in the order of their numbers, keep running, and can hand plain
 *                     memory to each other. Without it no group may wait for another without bound.
 *   EMULATES_GROUPS   A CPU runs groups of many work-items. Short code then matters more than
 *                     hiding latency.
 *   HAS_FP64          The device has doubles.
 *
 * USES_PTX, SUBGROUP_DIALECT, RUNS_ON_ZEN and the flags of workarounds.cl are for this folder
 * alone. */
#include "arch/workarounds.cl"

#define LOCAL_ID ((int)get_local_id(0))
#define GROUP_ID ((uint)get_group_id(0))
#define SUBGROUP_LANE ((uint)LOCAL_ID % SUBGROUP_SIZE)

/* How many independent loads a work-item issues before it uses one. */
#define LOADS_IN_FLIGHT (EMULATES_GROUPS || CPU_ENGINE ? 1 : 8)

/* A long loop over an array that a GPU should keep in registers. */
#if EMULATES_GROUPS
#define FOR_HELD _Pragma("nounroll") for
#else
#define FOR_HELD FOR_UNROLLED
#endif

/* A bit for each lane of a subgroup or window. */
#if SUBGROUP_SIZE == 64
typedef ulong lanes_t;
#else
typedef uint lanes_t;
#endif

INLINE void group_barrier(void)
{
#if !CPU_ENGINE
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Also orders the group's accesses to global memory. */
INLINE void group_barrier_global(void)
{
#if !CPU_ENGINE
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/* A core's local memory may be private (workarounds.cl), which has no atomics and needs none. */
#if CPU_ENGINE
#define local_min(word, value) (*(word) = min(*(word), value))
#define local_xor(word, value) (*(word) ^= (value))
#else
#define local_min atomic_min
#define local_xor atomic_xor
#endif

#if CPU_ENGINE
#include "arch/cpu.cl"
#else
#define core_prepare() (void)0
#endif

#if SUBGROUP_SIZE > 1
#include "arch/subgroup.cl"
#else
#include "arch/local_memory.cl"
#endif

#if USES_PTX
#include "arch/ptx.cl"
#else
#include "arch/plain.cl"
#endif
