/* Component types, by the numbers that the public header gives them. */
#include "core/sizes.h"

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define FOR_UNROLLED _Pragma("unroll") for
#define STATIC_ASSERT(name, condition) typedef char name[(condition) ? 1 : -1]

#include "arch/arch.cl"

#define TYPE_F16 9
#define TYPE_F32 10
#define TYPE_F64 11
#define TYPE_BIT 12
#define IS_FLOAT(type) ((type) >= TYPE_F16 && (type) <= TYPE_F64)
#define IS_SIGNED(type) ((type) < TYPE_F16 && (type) % 2 == 0)
#define IS_VECTOR(width)                                                                           \
    ((width) == 2 || (width) == 3 || (width) == 4 || (width) == 8 || (width) == 16)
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
