/* What every kernel receives. The host has defined, ahead of this file:
 *
 *   the caller's snippets   cltick_map, cltick_predicate, cltick_combine and cltick_identity
 *   the device              CLASS_GPU, CLASS_CPU, CLASS_PORTABLE, PTX and HAS_FP64, each 0 or 1
 *   the job's constants     GROUP and whatever else its plan defines
 *   ARRAYS(X), WORDS(X)     the names of its arrays and of its run-time values
 *
 * Behind this file it places array.cl once for each array, and then the algorithm. */
#include "common/types.cl"

#ifndef HAS_MAP
#define HAS_MAP 0
#define HAS_PREDICATE 0
#endif

#ifdef HAS_WORK
#define BUFFERS(X) X(status) X(work) ARRAYS(X)
#else
#define BUFFERS(X) X(status) ARRAYS(X)
#endif

#define DECLARE_WORD(name) ulong name;
#define DECLARE_BUFFER(name) global uchar *name;
#define BUFFER_PARAMETER(name) , global uchar *name##_buffer
#define BUFFER_ARGUMENT(name) , name##_buffer

typedef struct {
    WORDS(DECLARE_WORD)
} words_t;

typedef struct {
    /* The items that the call covers, with any device count applied. */
    ulong count;
    words_t word;
    BUFFERS(DECLARE_BUFFER)
} call_t;

/* NVIDIA ignores a register cap on a kernel that requires a group size. */
#ifdef CAPS_REGISTERS
#define GROUP_ATTRIBUTE(group)
#else
#define GROUP_ATTRIBUTE(group) __attribute__((reqd_work_group_size(group, 1, 1)))
#endif

#define KERNEL_OF_GROUP(name, group)                                                               \
    kernel GROUP_ATTRIBUTE(group) void cltick_##name(const words_t words BUFFERS(BUFFER_PARAMETER))
#define KERNEL(name) KERNEL_OF_GROUP(name, GROUP)

#ifdef device_count_TYPE
#define APPLY_DEVICE_COUNT(c)                                                                      \
    (c)->count = min((c)->count, (ulong)max(device_count_get(c, 0), (device_count_component)0))
#else
#define APPLY_DEVICE_COUNT(c) (void)0
#endif

/* Never true, but it makes the rest of the kernel depend on the work-item. Otherwise PoCL 7 adds
 * barriers to loops, and then runs parts of a group of one twice. */
#define IS_SURPLUS (CLASS_CPU ? get_local_id(0) != 0 : false)

/* Intel's CPU runtime works out a kernel's early exits before it runs it, with all their loads, up
 * to the first side effect. A rehearsal has no buffers to load from. */
#ifdef __SPIR__
#define STOP_HOISTING()                                                                            \
    volatile uint side_effect = 0;                                                                 \
    (void)side_effect
#else
#define STOP_HOISTING() (void)0
#endif

/* A kernel's first statement: declares `const call_t *c`. Epoch 0 is a rehearsal, which only makes
 * the driver finish compiling. */
#define BEGIN_CALL(c)                                                                              \
    if (words.epoch == 0 || IS_SURPLUS)                                                            \
        return;                                                                                    \
    STOP_HOISTING();                                                                               \
    call_t c##_storage = {words.count, words BUFFERS(BUFFER_ARGUMENT)};                            \
    APPLY_DEVICE_COUNT(&c##_storage);                                                              \
    const call_t *const c = &c##_storage

/* Zero, which no compiler can know. */
#define UNKNOWN_ZERO(c) ((uint)((c)->word.epoch >> 32))

#define LOCAL_ID ((int)get_local_id(0))
#define GROUP_ID ((uint)get_group_id(0))

INLINE void group_barrier(void)
{
#if !CLASS_CPU
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The last statement of a kernel that has barriers and ends in a branch on the work-item. Without
 * it PoCL can send every work-item the way that the first went. */
#if PTX
#define END_CALL() (void)0
#else
#define END_CALL() group_barrier()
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
#if CLASS_CPU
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
} span_t;
#endif
