/* Moves the picked items of a vector to its start, on a core that has no instruction for that. */
#ifndef ARCH_PERMUTE_CL
#define ARCH_PERMUTE_CL

/* For each byte, the places of its set bits, one to a byte. PLACES puts those of each low half
 * before those of one high half. Working them out in macros would slow every build. */
#define PLACES(high)                                                                               \
    high, high << 8 | 0x00, high << 8 | 0x01, high << 16 | 0x0100, high << 8 | 0x02,               \
        high << 16 | 0x0200, high << 16 | 0x0201, high << 24 | 0x020100, high << 8 | 0x03,         \
        high << 16 | 0x0300, high << 16 | 0x0301, high << 24 | 0x030100, high << 16 | 0x0302,      \
        high << 24 | 0x030200, high << 24 | 0x030201, high << 32 | 0x03020100
static constant ulong set_places[256] = {
    PLACES(0x0UL),    PLACES(0x04UL),     PLACES(0x05UL),     PLACES(0x0504UL),
    PLACES(0x06UL),   PLACES(0x0604UL),   PLACES(0x0605UL),   PLACES(0x060504UL),
    PLACES(0x07UL),   PLACES(0x0704UL),   PLACES(0x0705UL),   PLACES(0x070504UL),
    PLACES(0x0706UL), PLACES(0x070604UL), PLACES(0x070605UL), PLACES(0x07060504UL)};

/* Compilers make one instruction of each of these, where the processor has it. */
#define EIGHT_OF(x, at)                                                                            \
    x[at.s0], x[at.s1], x[at.s2], x[at.s3], x[at.s4], x[at.s5], x[at.s6], x[at.s7]

INLINE uint8 words_permute(uint8 x, uint8 at)
{
    return (uint8)(EIGHT_OF(x, at));
}

INLINE uint8 bytes_permute(uint8 x, uchar16 at)
{
    uchar16 bytes = as_uchar16(x.lo);
    return as_uint4((uchar16)(EIGHT_OF(bytes, at.lo), EIGHT_OF(bytes, at.hi))).s01230123;
}

/* Bytes are moved together in two halves of eight. */
INLINE uint8 step_compress(uint8 items, uint picks, uint bytes)
{
    uchar8 places = as_uchar8(set_places[picks % 256]);
    if (bytes == 1)
        return bytes_permute(
            items, as_uchar16((ulong2)(set_places[picks % 256], set_places[picks / 256])) |
                       (uchar16)((uchar8)0, (uchar8)8));
    if (bytes == 2)
        return bytes_permute(
            items,
            as_uchar16(__builtin_convertvector(places, ushort8) * (ushort)0x0202 + (ushort)0x0100));
    if (bytes == 4)
        return words_permute(items, __builtin_convertvector(places, uint8));
    return words_permute(items, __builtin_convertvector(places.s00112233, uint8) * 2 +
                                    (uint8)(0, 1, 0, 1, 0, 1, 0, 1));
}

#endif
