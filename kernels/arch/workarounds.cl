/* What particular compilers need. The host defines:
 *
 *   LOSES_COPIED_WRITES  Mesa before 26.1.
 *   INLINES_BEST_ALONE   Mesa from 26.2 on, but for llvmpipe, which would crash.
 *   COPIES_KERNELS       PoCL 3.
 *   CONFUSES_NEIGHBOURS  NVIDIA's Vulkan compiler, under Zink, where a snippet uses the index.
 *   SPLITS_VECTORS       Zink.
 *   ROLLS_LOOPS          The compiler got a program wrong, and is now given its plainest form.
 *   CAPS_REGISTERS       The build options cap the registers.
 *   CHECKS_LOOPS         llvmpipe, where the program might use up its iterations. */

/* What LLVM inlines loses the types of its struct copies, and Mesa leaves those in scratch memory.
 * Mesa inlines every call itself. */
#if INLINES_BEST_ALONE && !ROLLS_LOOPS
#undef INLINE
#define INLINE static __attribute__((noinline))
#endif

#if ROLLS_LOOPS
/* No compiler can know that a launch has one dimension, so none unrolls these loops. OpenCL C has
 * no variadic macros, so in code for groups a loop's header must have no bare comma. */
/* clang-format off */
#define for(header) for (ulong cltick_turn = 2, cltick_once = 1; cltick_once; cltick_once = 0) for (header) if (get_num_groups(1) == cltick_turn++) break; else
/* clang-format on */
#undef FOR_UNROLLED
#define FOR_UNROLLED for
#elif LOSES_COPIED_WRITES
/* Before 26.1, Mesa does not count the copying of a struct as a read. Once it has unrolled a loop,
 * it drops what one turn writes to a struct and the next overwrites. This branch keeps the turns
 * apart until copies have become loads, and only then can Mesa tell that it is never taken. */
INLINE bool is_false_when_copied(void)
{
    struct {
        uint word;
    } original, copy;
    original.word = 0;
    copy = original;
    return copy.word;
}
/* clang-format off */
#define for(...) for (__VA_ARGS__) if (is_false_when_copied()) break; else
/* clang-format on */
#endif

/* With a 64-bit i, NVIDIA's Vulkan compiler can take table[(i + 1) % 7] for the table[i % 7] just
 * before it. A bounds check around each item keeps a snippet's evaluations apart. */
#define CHECKS_EVERY_ITEM (CONFUSES_NEIGHBOURS || ROLLS_LOOPS)

/* LLVM joins what the paths for whole and partial tiles have in common, and then loses the wide
 * loads on PTX. Where groups may fold each other's tiles, it also works out every item's place
 * before that loop, and holds each in a register. */
#define HIDES_TILE_ENDS (!FORWARD_PROGRESS && !EMULATES_GROUPS && !ROLLS_LOOPS)

/* Zink makes an access of each component, so the fewer the better. */
#if SPLITS_VECTORS
#define WIDEST_ACCESS ulong2
#else
#define WIDEST_ACCESS uint4
#endif

/* There, a load that has a condition also waits for the one before it. */
#define CONDITIONAL_LOADS_WAIT SPLITS_VECTORS

/* NVIDIA ignores a register cap on a kernel that requires a group size. */
#if CAPS_REGISTERS
#define GROUP_ATTRIBUTE(group)
#else
#define GROUP_ATTRIBUTE(group) __attribute__((reqd_work_group_size(group, 1, 1)))
#endif

/* PoCL 3 optimises and translates three copies of each kernel, but only one of a function that uses
 * neither local memory nor its place in the launch. So on cores a kernel's body is such a function,
 * which halves the time to compile. Its place comes with the call `c`, and since it is a whole
 * group, its local memory can be private. */
#define BODIES_STAND_APART (COPIES_KERNELS && CPU_ENGINE)
#if BODIES_STAND_APART
INLINE uint2 launch_place(void)
{
    return (uint2)((uint)get_group_id(0), (uint)get_num_groups(0));
}
#define get_group_id(dimension) ((size_t)c->place.x)
#define get_num_groups(dimension) ((size_t)c->place.y)
#define get_global_id get_group_id
#define get_global_size get_num_groups
#define get_local_id(dimension) ((size_t)0)
#define get_local_size(dimension) ((size_t)1)
#define local private
/* PoCL's own copies may use the widest vectors. */
#define BODY_APART static __attribute__((noinline, min_vector_width(512)))
#endif

/* Never true, but it makes the rest of the kernel depend on the work-item. Otherwise PoCL 7 adds
 * barriers to loops, and then runs parts of a group of one twice. */
#define IS_SURPLUS (CPU_ENGINE ? get_local_id(0) != 0 : false)

/* Intel's CPU runtime works out a kernel's early exits before it runs it, with all their loads, up
 * to the first side effect. A warm-up has no buffers to load from. */
INLINE void stop_hoisting(void)
{
#if defined(__SPIR__) && (CPU_ENGINE || EMULATES_GROUPS)
    volatile uint side_effect = 0;
    (void)side_effect;
#endif
}

/* Follows a branch on the work-item that ends a kernel or a loop with barriers. Without it PoCL can
 * send every work-item the way that the first went. */
INLINE void branches_rejoin(void)
{
#if EMULATES_GROUPS
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* llvmpipe gives a work-item 65,535 iterations for all its loops together. After that, it ends each
 * loop after one turn. `zero` is unknown to the compiler. */
INLINE void loops_check(volatile global uint *alarm, uint epoch, uint zero)
{
#if CHECKS_LOOPS
    uint turns = 0;
    while (turns * turns < 4 + zero)
        turns++;
    if (turns < 2)
        *alarm = epoch;
#else
    (void)alarm, (void)epoch, (void)zero;
#endif
}

/* LLVM 15 under llvmpipe crashes on comparisons that it knows to be of bytes. */
#define HIDES_BYTE_RANGES EMULATES_GROUPS

INLINE float half_decode(ushort bits)
{
#if CPU_ENGINE && defined(__SPIR__)
    /* The one in Intel's CPU runtime is long, and does not vectorise. */
    uint magnitude = bits & 0x7fffu, rebias = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;
    uint normal = (magnitude << 13) + (rebias << 23),
         tiny = as_uint((float)(int)magnitude * 0x1p-24f);
    return as_float((magnitude < 0x400 ? tiny : normal) | (bits & 0x8000u) << 16);
#else
    return vload_half(0, (const private half *)&bits);
#endif
}
