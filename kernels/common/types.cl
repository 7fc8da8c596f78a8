/* Component types, by the numbers that the public header gives them. */

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define FOR_UNROLLED _Pragma("unroll") for
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

#if LOSES_COPIED_WRITES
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

#define TYPE_F16 9
#define TYPE_F32 10
#define TYPE_F64 11
#define TYPE_BIT 12
#define IS_FLOAT(type) ((type) >= TYPE_F16 && (type) <= TYPE_F64)
#define IS_SIGNED(type) ((type) < TYPE_F16 && (type) % 2 == 0)
#define TYPE_BYTES(type) ((type) < TYPE_F16 ? 1 << ((type)-1) / 2 : 2 << ((type)-TYPE_F16))

/* The type in which a component is held: halves as float, bits as uchar. */
#define COMPONENT(type) PASTE(COMPONENT_, type)
#define COMPONENT_1 uchar
#define COMPONENT_2 char
#define COMPONENT_3 ushort
#define COMPONENT_4 short
#define COMPONENT_5 uint
#define COMPONENT_6 int
#define COMPONENT_7 ulong
#define COMPONENT_8 long
#define COMPONENT_9 float
#define COMPONENT_10 float
#define COMPONENT_11 double
#define COMPONENT_12 uchar

/* The type that moves so many bytes in one access. */
#define UNSIGNED(bytes) PASTE(UNSIGNED_, bytes)
#define UNSIGNED_0 uchar
#define UNSIGNED_1 uchar
#define UNSIGNED_2 ushort
#define UNSIGNED_4 uint
#define UNSIGNED_8 ulong
#define UNSIGNED_16 uint4

/* A ulong that adds no padding to a struct. Padding sends NVIDIA's compiler through memory. */
typedef struct {
    uint low, high;
} halves_t;

INLINE halves_t halves_of(ulong number)
{
    halves_t halves = {(uint)number, (uint)(number >> 32)};
    return halves;
}

INLINE ulong halves_join(halves_t halves)
{
    return (ulong)halves.high << 32 | halves.low;
}

INLINE float half_decode(ushort bits)
{
#if CLASS_CPU && defined(__SPIR__)
    /* The one in Intel's CPU runtime is long, and does not vectorise. */
    uint magnitude = bits & 0x7fffu, rebias = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;
    uint normal = (magnitude << 13) + (rebias << 23),
         tiny = as_uint((float)(int)magnitude * 0x1p-24f);
    return as_float((magnitude < 0x400 ? tiny : normal) | (bits & 0x8000u) << 16);
#else
    return vload_half(0, (const private half *)&bits);
#endif
}

INLINE ushort half_encode(float value)
{
    ushort bits;
    vstore_half_rte(value, 0, (private half *)&bits);
    return bits;
}

#if HAS_FP64
#define DOUBLE_DECODE(bits) as_double((ulong)(bits))
#define DOUBLE_ENCODE(value) as_ulong((double)(value))
#else
#define DOUBLE_DECODE(bits) 0
#define DOUBLE_ENCODE(value) 0
#endif

/* Between a component and its bits in memory. Bits above the type's are ignored. */
#define DECODE(type, bits)                                                                         \
    ((type) == TYPE_F16   ? (COMPONENT(type))half_decode((ushort)(bits))                           \
     : (type) == TYPE_F32 ? (COMPONENT(type))as_float((uint)(bits))                                \
     : (type) == TYPE_F64 ? (COMPONENT(type))DOUBLE_DECODE(bits)                                   \
                          : (COMPONENT(type))(bits))
#define ENCODE(type, value)                                                                        \
    ((type) == TYPE_F16   ? (ulong)half_encode((float)(value))                                     \
     : (type) == TYPE_F32 ? (ulong)as_uint((float)(value))                                         \
     : (type) == TYPE_F64 ? (ulong)DOUBLE_ENCODE(value)                                            \
                          : (ulong)(value))
