/* The accessors of one array, whose name the host has put in ARRAY. For the array `input`, A(load)
 * is input_load, and the host has defined input_TYPE, input_WIDTH, input_COMPONENT_BYTES,
 * input_BYTES (of an item), input_PACKED, input_ALIGNMENT and input_MOVED. An absent array has none
 * of these. */

#ifndef A
#define A(name) PASTE(ARRAY, _##name)
#endif

typedef COMPONENT(A(TYPE)) A(component);
typedef UNSIGNED(A(COMPONENT_BYTES)) A(bits);

typedef struct {
    A(component) s[A(WIDTH)];
} A(item);

INLINE ulong A(step)(const call_t *c)
{
#if A(PACKED)
    (void)c;
    return A(BYTES);
#else
    return c->arg.A(stride);
#endif
}

INLINE global uchar *A(address)(const call_t *c, ulong i)
{
#if A(TYPE) == TYPE_BIT
    return c->ARRAY + (c->arg.A(start) + i) / 8;
#else
    return c->ARRAY + c->arg.A(start) + i * A(step)(c);
#endif
}

/* The first component of item i. */
INLINE A(component) A(get)(const call_t *c, ulong i)
{
#if A(TYPE) == TYPE_BIT
    return *A(address)(c, i) >> (c->arg.A(start) + i) % 8 & 1;
#else
    return DECODE(A(TYPE), *(global A(bits) *)A(address)(c, i));
#endif
}

INLINE void A(set)(const call_t *c, ulong i, A(component) value)
{
    *(global A(bits) *)A(address)(c, i) = (A(bits))ENCODE(A(TYPE), value);
}

#if !A(MOVED) || A(BYTES) <= 16

#undef FOR_COMPONENTS
#if A(WIDTH) <= 32
#define FOR_COMPONENTS(w) FOR_UNROLLED (int w = 0; w < A(WIDTH); w++)
#else
#define FOR_COMPONENTS(w) for (int w = 0; w < A(WIDTH); w++)
#endif

INLINE A(item) A(zero)(void)
{
    A(item) item;
    FOR_COMPONENTS (w)
        item.s[w] = 0;
    return item;
}

INLINE A(item) A(load_at)(const global uchar *address)
{
    A(item) item;
    FOR_COMPONENTS (w)
        item.s[w] = DECODE(A(TYPE), ((const global A(bits) *)address)[w]);
    return item;
}

INLINE A(item) A(load)(const call_t *c, ulong i)
{
#if A(TYPE) == TYPE_BIT
    A(item) item = {{A(get)(c, i)}};
    return item;
#else
    return A(load_at)(A(address)(c, i));
#endif
}

INLINE void A(store_at)(global uchar *address, A(item) item)
{
    FOR_COMPONENTS (w)
        ((global A(bits) *)address)[w] = (A(bits))ENCODE(A(TYPE), item.s[w]);
}

INLINE void A(store)(const call_t *c, ulong i, A(item) item)
{
    A(store_at)(A(address)(c, i), item);
}

/* In a run, -0 equals +0, and NaNs equal each other. Floats are compared by their bits, as the sort
 * does, since a device may take denormals for zero. */
INLINE bool A(components_equal)(A(component) a, A(component) b)
{
#if !IS_FLOAT(A(TYPE))
    return a == b;
#else
#if A(TYPE) == TYPE_F64
    ulong x = as_ulong(a), y = as_ulong(b);
#else
    uint x = as_uint(a), y = as_uint(b);
#endif
    return (x == y) | ((x | y) << 1 == 0) | ((a != a) & (b != b));
#endif
}

INLINE bool A(equal)(A(item) a, A(item) b)
{
    bool equal = true;
    FOR_COMPONENTS (w)
        equal &= A(components_equal)(a.s[w], b.s[w]);
    return equal;
}

/* For items too wide to hold. */
INLINE bool A(equal_in_memory)(const call_t *c, ulong i, ulong k)
{
    const global A(bits) *a = (const global A(bits) *)A(address)(c, i);
    const global A(bits) *b = (const global A(bits) *)A(address)(c, k);
    bool equal = true;
#pragma nounroll
    for (int w = 0; w < A(WIDTH) &&equal; w++)
        equal = A(components_equal)(DECODE(A(TYPE), a[w]), DECODE(A(TYPE), b[w]));
    return equal;
}

#ifdef PACK
#include "core/pack.cl"
#endif

#endif
