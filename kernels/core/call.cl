/* What every kernel receives. The host has defined, ahead of this file:
 *
 *   the device's capabilities   see arch/arch.cl
 *   the job's build keys        GROUP and whatever else the algorithm's entry file lists
 *   ARRAYS(X), ARGUMENTS(X)     the names of its arrays and of its run-time values
 *   WORK_BUFFERS                0, 1, or 4 if one buffer could not hold the call's scratch
 *   HAS_MAP, HAS_PREDICATE      whether the caller gave cltick_map and cltick_predicate
 *   HAS_STATEMENT               only if the caller gave cltick_statement
 *
 * Every kernel has the arguments `epoch`, `pass` and `count`. Behind this file the host places
 * array.cl once for each array, and then the entry file. */
#include "core/types.cl"

#ifndef HAS_MAP
#define HAS_MAP 0
#define HAS_PREDICATE 0
#endif

#if WORK_BUFFERS > 1
#define BUFFERS(X) X(status) X(work) X(work1) X(work2) X(work3) ARRAYS(X)
#elif WORK_BUFFERS
#define BUFFERS(X) X(status) X(work) ARRAYS(X)
#else
#define BUFFERS(X) X(status) ARRAYS(X)
#endif

#define DECLARE_ARGUMENT(name) ulong name;
#define DECLARE_BUFFER(name) global uchar *name;
#define BUFFER_PARAMETER(name) , global uchar *name##_buffer
#define BUFFER_ARGUMENT(name) , name##_buffer

typedef struct {
    ARGUMENTS(DECLARE_ARGUMENT)
} arguments_t;

typedef struct {
    /* The items that the call covers, with any device count applied. */
    ulong count;
    arguments_t arg;
    BUFFERS(DECLARE_BUFFER)
#if BODIES_STAND_APART
    uint2 place;
#endif
} call_t;

#define KERNEL_HEAD(name, group)                                                                   \
    kernel GROUP_ATTRIBUTE(group)                                                                  \
    SUBGROUP_ATTRIBUTE void cltick_##name(const arguments_t arguments BUFFERS(BUFFER_PARAMETER))
#if BODIES_STAND_APART
#define BODY_HEAD(name)                                                                            \
    BODY_APART void cltick_##name##_body(const arguments_t arguments BUFFERS(BUFFER_PARAMETER),    \
                                         uint2 my_place)
#define KERNEL_OF_GROUP(name, group)                                                               \
    BODY_HEAD(name);                                                                               \
    KERNEL_HEAD(name, group)                                                                       \
    {                                                                                              \
        cltick_##name##_body(arguments BUFFERS(BUFFER_ARGUMENT), launch_place());                  \
    }                                                                                              \
    BODY_HEAD(name)
#define PLACE_ARGUMENT , my_place
#else
#define KERNEL_OF_GROUP KERNEL_HEAD
#define PLACE_ARGUMENT
#endif
#define KERNEL(name) KERNEL_OF_GROUP(name, GROUP)
#define KERNEL_UNCAPPED(name) __attribute__((reqd_work_group_size(GROUP, 1, 1))) KERNEL(name)

#ifdef device_count_TYPE
#define DEVICE_COUNT(c) (ulong) max(device_count_get(c, 0), (device_count_component)0)
#else
#define DEVICE_COUNT(c) ULONG_MAX
#endif

/* Zero, which no compiler can know. */
#define UNKNOWN_ZERO(c) ((uint)((c)->arg.epoch >> 32))

/* A kernel's body, behind its local memory: runs `statement` with `c` pointing to the call. Epoch 0
 * is a warm-up, which only makes the driver finish compiling. */
#define WITH_CALL(c, statement)                                                                    \
    if (arguments.epoch != 0 && !IS_SURPLUS) {                                                     \
        core_prepare();                                                                            \
        stop_hoisting();                                                                           \
        call_t call = {arguments.count, arguments BUFFERS(BUFFER_ARGUMENT) PLACE_ARGUMENT};        \
        call.count = min(call.count, DEVICE_COUNT(&call));                                         \
        const call_t *const c = &call;                                                             \
        statement;                                                                                 \
        branches_rejoin();                                                                         \
        loops_check((global uint *)(c->status + STATUS_LOOP_ALARM), (uint)c->arg.epoch,            \
                    UNKNOWN_ZERO(c));                                                              \
    }

#if WORK_BUFFERS
/* The region of the work buffers that the plan gave this name. */
#define WORK(c, name) work_at(c, (c)->arg.name)

INLINE global uchar *work_at(const call_t *c, ulong place)
{
#if WORK_BUFFERS > 1
    uint number = (uint)(place >> WORK_BUFFER_SHIFT);
    global uchar *start =
        number < 2 ? (number ? c->work1 : c->work) : (number == 2 ? c->work2 : c->work3);
    return start + (place - ((ulong)number << WORK_BUFFER_SHIFT));
#else
    return c->work + place;
#endif
}
#endif

/* Copies item `from_index` of the array `from` over item `to_index` of `to`, bit for bit. */
#define COPY_ITEM(c, to, to_index, from, from_index)                                               \
    bytes_copy(PASTE(to, _address)(c, to_index), PASTE(from, _address)(c, from_index),             \
               PASTE(from, _BYTES), MIN_OF(PASTE(to, _ALIGNMENT), PASTE(from, _ALIGNMENT)))

#define COPY_UNITS(unit)                                                                           \
    for (uint u = 0; u < bytes / sizeof(unit); u++)                                                \
    ((global unit *)to)[u] = ((const global unit *)from)[u]

/* `bytes` and `alignment` are meant to be constants. */
INLINE void bytes_copy(global uchar *to, const global uchar *from, uint bytes, uint alignment)
{
    /* A core needs no alignment. */
#if CPU_ENGINE
    (void)alignment;
    __builtin_memcpy(to, from, bytes);
#else
    if (alignment == 16)
        COPY_UNITS(uint4);
    else if (alignment == 8)
        COPY_UNITS(ulong);
    else if (alignment == 4)
        COPY_UNITS(uint);
    else if (alignment == 2)
        COPY_UNITS(ushort);
    else
        COPY_UNITS(uchar);
#endif
}

#ifdef PACK
#define FOR_PACK(j) FOR_UNROLLED (int j = 0; j < PACK; j++)
#define WHOLE_PACK ((1u << PACK) - 1)

/* The part of a tile that holds real items: those from first + begin up to first + end. */
typedef struct {
    long first;
    int begin, end;
} bounds_t;
#endif
