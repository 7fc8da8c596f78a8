/* Moves the picked ones of 64 neighbouring items together, in private memory. */

/* It may write this far past them. */
#define COMPRESS_SLACK 8

#if defined(__AVX2__) && UNIT_BYTES <= 8

/* For each byte, the places of its set bits, one to a byte. */
#define BIT_OF(m, b) ((m) >> (b)&1UL)
#define BITS_BELOW(m, b) __builtin_popcount((m) & ((1 << (b)) - 1))
#define PLACE(m, b) (BIT_OF(m, b) * (b) << 8 * BITS_BELOW(m, b))
#define PLACES_1(m)                                                                                \
    (PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) |           \
     PLACE(m, 7))
#define PLACES_4(m) PLACES_1(m), PLACES_1(m + 1), PLACES_1(m + 2), PLACES_1(m + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4(m + 4), PLACES_4(m + 8), PLACES_4(m + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16(m + 16), PLACES_16(m + 32), PLACES_16(m + 48)
static constant ulong set_places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128),
                                         PLACES_64(192)};

typedef char bytes16 __attribute__((vector_size(16), aligned(1)));
typedef int ints8 __attribute__((vector_size(32), aligned(1)));
typedef ulong loose_ulong __attribute__((aligned(1)));

#define STEP (UNIT_BYTES == 8 ? 4 : 8)

INLINE void step_compress(unit_t *to, const global unit_t *from, uint picks)
{
    uchar8 places = as_uchar8(set_places[picks]);
#if UNIT_BYTES == 1
    bytes16 items = (bytes16)(ulong2)(*(const global loose_ulong *)from, 0);
    items = __builtin_ia32_pshufb128(items, (bytes16)(uchar16)(places, places));
    *(private loose_ulong *)to = ((ulong2)as_ulong2(items)).x;
#elif UNIT_BYTES == 2
    ushort8 pairs = __builtin_convertvector(places, ushort8) * (ushort)0x0202 + (ushort)0x0100;
    *(private bytes16 *)to =
        __builtin_ia32_pshufb128(*(const global bytes16 *)from, (bytes16)pairs);
#else
#if UNIT_BYTES == 4
    int8 lanes = __builtin_convertvector(places, int8);
#else
    int8 lanes =
        __builtin_convertvector(places.s00112233, int8) * 2 + (int8)(0, 1, 0, 1, 0, 1, 0, 1);
#endif
    *(private ints8 *)to = __builtin_ia32_permvarsi256(*(const global ints8 *)from, (ints8)lanes);
#endif
}

#endif

/* Gives how many there were. Reads all 64 only if `whole`. */
INLINE uint word_compress(unit_t *to, const global unit_t *from, ulong picks, bool whole)
{
    uint count = (uint)__builtin_popcountl(picks);
#ifdef STEP
    if (whole && count > 4) {
        FOR_UNROLLED (uint j = 0; j < 64; j += STEP) {
            uint step_picks = (uint)(picks >> j) % (1 << STEP);
            step_compress(to, from + j, step_picks);
            to += __builtin_popcount(step_picks);
        }
        return count;
    }
#endif
    (void)whole;
    FOR_BITS (j, picks)
        *to++ = from[j];
    return count;
}
