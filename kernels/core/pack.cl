/* A pack is PACK neighbouring items of one array, held by one work-item. This continues array.cl.
 *
 * Packs are named by a bounds and the place `k` of their first item in it. `aligned` promises that
 * the whole pack is real and that A(pack_aligned) holds. Otherwise, items outside the bounds repeat
 * others, and nothing outside it is read. */

#ifndef PACK_BYTES
#define PACK_BYTES (PACK * A(BYTES))
#define PACK_WORDS DIVIDE_UP(PACK_BYTES, 4)
#endif

/* Item first + k. Spelt so that loads at constant distances share one address. */
INLINE A(item) A(load_near)(const call_t *c, long first, int k)
{
#if A(TYPE) == TYPE_BIT
    return A(load)(c, (ulong)(first + k));
#else
    return A(load_at)(A(address)(c, (ulong)first) + (long)k * (long)A(step)(c));
#endif
}

#if A(TYPE) == TYPE_BIT

typedef struct {
    uint bits;
} A(pack);

INLINE bool A(pack_aligned)(const call_t *c, long first)
{
    return (c->arg.A(start) + (ulong)first) % MIN_OF(PACK, 8) == 0;
}

INLINE A(pack) A(pack_load)(const call_t *c, bounds_t bounds, int k, bool aligned)
{
    const global uchar *bytes = A(address)(c, (ulong)(bounds.first + bounds.begin));
    int skew = (int)((c->arg.A(start) + (ulong)(bounds.first + bounds.begin)) % 8) - bounds.begin;
    int last = (skew + bounds.end - 1) >> 3;
    uint bits = 0;
    FOR_UNROLLED (int b = 0; b < DIVIDE_UP(PACK + 7, 8); b++) {
        if (!aligned)
            bits |= (uint)bytes[clamp(((skew + k) >> 3) + b, 0, last)] << 8 * b;
        else if (b < DIVIDE_UP(PACK, 8))
            bits |= (uint)bytes[((skew + k) >> 3) + b] << 8 * b;
    }
    A(pack) pack = {bits >> ((skew + k) & 7)};
    return pack;
}

INLINE A(item) A(pack_item)(const A(pack) *pack, int j)
{
    A(item) item = {{pack->bits >> j & 1}};
    return item;
}

INLINE void A(pack_put)(A(pack) *pack, int j, A(item) item)
{
    pack->bits = (j ? pack->bits : 0) | (uint)item.s[0] << j;
}

/* Needs packs that begin on a byte. */
INLINE void A(pack_store)(const call_t *c, ulong i, const A(pack) *pack, uint valid, bool aligned)
{
    FOR_UNROLLED (uint b = 0; b < PACK; b += 8) {
        uint mine = aligned ? 0xff : valid >> b & 0xff;
        global uchar *byte = A(address)(c, i + b);
        if (mine == 0xff)
            *byte = (uchar)(pack->bits >> b);
        else if (mine)
            *byte = (uchar)((*byte & ~mine) | (pack->bits >> b & mine));
    }
}

INLINE void A(pack_clear)(A(pack) *pack)
{
    pack->bits = 0;
}

INLINE void A(pack_obscure)(A(pack) *pack, uint zero)
{
    pack->bits ^= zero;
}

#elif 16 % A(BYTES) == 0

/* Held as it lies in memory, a pack moves 16 bytes at a time, and narrow items do not take a
 * register each. */
typedef struct {
    uint w[PACK_WORDS];
} A(pack);

INLINE bool A(pack_aligned)(const call_t *c, long first)
{
    return (size_t)A(address)(c, (ulong)first) % (A(PACKED) ? MIN_OF(PACK_BYTES, 16) : 1) == 0;
}

/* Component `n`, counted across the pack's items. */
INLINE A(bits) A(pack_bits)(const A(pack) *pack, int n)
{
#if A(COMPONENT_BYTES) == 8
    return as_ulong((uint2)(pack->w[2 * n], pack->w[2 * n + 1]));
#else
    return (A(bits))(pack->w[n * A(COMPONENT_BYTES) / 4] >> n * A(COMPONENT_BYTES) % 4 * 8);
#endif
}

/* Components must be set in order. */
INLINE void A(pack_set_bits)(A(pack) *pack, int n, A(bits) bits)
{
#if A(COMPONENT_BYTES) == 8
    pack->w[2 * n] = as_uint2(bits).x;
    pack->w[2 * n + 1] = as_uint2(bits).y;
#else
    int word = n * A(COMPONENT_BYTES) / 4;
    int place = n * A(COMPONENT_BYTES) % 4 * 8;
    pack->w[word] = (place ? pack->w[word] : 0) | (uint)bits << place;
#endif
}

INLINE A(pack) A(pack_load_aligned)(const global uchar *from)
{
    A(pack) pack;
#if PACK_WORDS >= 4
    FOR_UNROLLED (int q = 0; q < PACK_WORDS; q += 4) {
        uint4 words = as_uint4(((const global WIDEST_ACCESS *)from)[q / 4]);
        pack.w[q] = words.x;
        pack.w[q + 1] = words.y;
        pack.w[q + 2] = words.z;
        pack.w[q + 3] = words.w;
    }
#elif PACK_WORDS == 2
    uint2 words = *(const global uint2 *)from;
    pack.w[0] = words.x;
    pack.w[1] = words.y;
#else
    pack.w[0] = PACK_BYTES == 4   ? *(const global uint *)from
                : PACK_BYTES == 2 ? *(const global ushort *)from
                                  : *from;
#endif
    return pack;
}

INLINE A(pack) A(pack_load)(const call_t *c, bounds_t bounds, int k, bool aligned)
{
    const global uchar *tile = A(address)(c, (ulong)bounds.first);
#if A(PACKED)
    if (aligned)
        return A(pack_load_aligned)(tile + k * A(BYTES));
#endif
    A(pack) pack;
#if READS_WHOLE_WORDS && A(PACKED) == 1 && A(COMPONENT_BYTES) < 4 && PACK_BYTES >= 4
    /* Whole words, shifted into place. */
    int skew = (int)((size_t)tile % 4);
    const global uint *words = (const global uint *)(tile - skew);
    int first = (skew + bounds.begin * A(BYTES)) / 4;
    int last = (skew + bounds.end * A(BYTES) - 1) / 4;
    uint low = words[clamp(k * A(BYTES) / 4, first, last)];
    FOR_UNROLLED (int q = 0; q < PACK_WORDS; q++) {
        uint high = words[clamp(k * A(BYTES) / 4 + q + 1, first, last)];
        pack.w[q] = words_funnel(low, high, (uint)skew * 8);
        low = high;
    }
#else
    FOR_PACK (j) {
        int item = aligned ? k + j : clamp(k + j, bounds.begin, bounds.end - 1);
        const global A(bits) *bits = (const global A(bits) *)(tile + (uint)item * A(step)(c));
        FOR_COMPONENTS (w)
            A(pack_set_bits)(&pack, j * A(WIDTH) + w, bits[w]);
    }
#endif
    return pack;
}

INLINE A(item) A(pack_item)(const A(pack) *pack, int j)
{
    A(item) item;
    FOR_COMPONENTS (w)
        item.s[w] = DECODE(A(TYPE), A(pack_bits)(pack, j * A(WIDTH) + w));
    return item;
}

/* Item j as it lies in memory. */
INLINE UNSIGNED(A(BYTES)) A(pack_raw)(const A(pack) *pack, int j)
{
#if A(BYTES) == 16
    return (uint4)(pack->w[4 * j], pack->w[4 * j + 1], pack->w[4 * j + 2], pack->w[4 * j + 3]);
#elif A(BYTES) == 8
    return as_ulong((uint2)(pack->w[2 * j], pack->w[2 * j + 1]));
#else
    return (UNSIGNED(A(BYTES)))(pack->w[j * A(BYTES) / 4] >> j * A(BYTES) % 4 * 8);
#endif
}

/* Items must be put in order. */
INLINE void A(pack_put)(A(pack) *pack, int j, A(item) item)
{
    FOR_COMPONENTS (w)
        A(pack_set_bits)(pack, j * A(WIDTH) + w, (A(bits))ENCODE(A(TYPE), item.s[w]));
}

INLINE void A(pack_clear)(A(pack) *pack)
{
    FOR_UNROLLED (int w = 0; w < PACK_WORDS; w++)
        pack->w[w] = 0;
}

/* Makes the compiler forget the items that it has unpacked, each of which would keep a register. */
INLINE void A(pack_obscure)(A(pack) *pack, uint zero)
{
    FOR_UNROLLED (int w = 0; w < PACK_WORDS; w++)
        pack->w[w] ^= zero;
}

/* Writes the items whose bit is set in `valid`. */
INLINE void A(pack_store)(const call_t *c, ulong i, const A(pack) *pack, uint valid, bool aligned)
{
    global uchar *to = A(address)(c, i);
    bool at_once = aligned || (valid == WHOLE_PACK && A(pack_aligned)(c, (long)i));
    if (A(PACKED) ? !at_once : true) {
        FOR_UNROLLED (int n = 0; n < PACK * A(WIDTH); n++) {
            if (valid >> n / A(WIDTH) & 1)
                ((global A(bits) *)(to + A(step)(c) * (n / A(WIDTH))))[n % A(WIDTH)] =
                    A(pack_bits)(pack, n);
        }
        return;
    }
#if PACK_WORDS >= 4
    FOR_UNROLLED (int q = 0; q < PACK_WORDS; q += 4) {
        uint4 words = (uint4)(pack->w[q], pack->w[q + 1], pack->w[q + 2], pack->w[q + 3]);
        ((global WIDEST_ACCESS *)to)[q / 4] = PASTE(as_, WIDEST_ACCESS)(words);
    }
#elif PACK_WORDS == 2
    *(global uint2 *)to = (uint2)(pack->w[0], pack->w[1]);
#elif PACK_BYTES == 4
    *(global uint *)to = pack->w[0];
#elif PACK_BYTES == 2
    *(global ushort *)to = (ushort)pack->w[0];
#else
    *to = (uchar)pack->w[0];
#endif
}

#else

typedef struct {
    A(item) items[PACK];
} A(pack);

INLINE bool A(pack_aligned)(const call_t *c, long first)
{
    (void)c;
    (void)first;
    return true;
}

INLINE A(pack) A(pack_load)(const call_t *c, bounds_t bounds, int k, bool aligned)
{
    A(pack) pack;
    FOR_PACK (j) {
        int item = aligned ? k + j : clamp(k + j, bounds.begin, bounds.end - 1);
        pack.items[j] = A(load_near)(c, bounds.first, item);
    }
    return pack;
}

INLINE void A(pack_clear)(A(pack) *pack)
{
    FOR_PACK (j)
        pack->items[j] = A(zero)();
}

INLINE void A(pack_obscure)(A(pack) *pack, uint zero)
{
    (void)pack, (void)zero;
}

INLINE A(item) A(pack_item)(const A(pack) *pack, int j)
{
    return pack->items[j];
}

INLINE void A(pack_put)(A(pack) *pack, int j, A(item) item)
{
    pack->items[j] = item;
}

INLINE void A(pack_store)(const call_t *c, ulong i, const A(pack) *pack, uint valid, bool aligned)
{
    FOR_PACK (j) {
        if (aligned || valid >> j & 1)
            A(store)(c, i + (ulong)j, pack->items[j]);
    }
}

#endif
