/* The back end for CPU cores: their caches and their ordering of memory. */

#define LINE_BYTES 64

/* True only if the compiler can tell so, which then costs nothing to ask. */
#define SURELY(truth) (__builtin_constant_p(truth) ? (truth) : false)

static constant uint any_constant = 1;

/* Begins every kernel.
 *
 * Compilers turn a choice such as `x ? x : 1` into a masked load of the constant. A load whose mask
 * is empty does not bring an absent page in, and takes hundreds of cycles each time that it meets
 * one. Reading one constant maps its page, and those around it.
 *
 * The attribute passes to the kernel, whose vectors of 64 bytes would otherwise be split in two. */
#ifdef __AVX512F__
__attribute__((min_vector_width(512)))
#endif
INLINE void
core_prepare(void)
{
#ifndef __SPIR__
    (void)*(volatile constant uint *)&any_constant;
#endif
}

/* Asks for the cache lines of `count` items, a constant, from `address` on. Where the processor is
 * not named, as on Intel's runtime, prefetch() is a call, which costs more than it gains.
 *
 * Lines that are `passing` will not be wanted again. Zen is quicker for not keeping them in its
 * last cache. */
INLINE void lines_request(const global uchar *address, ulong step, uint count, bool passing)
{
#if defined(__x86_64__) || defined(__aarch64__)
#pragma unroll 4
    for (ulong line = 0; line < count * step; line += max(step, (ulong)LINE_BYTES)) {
        if (RUNS_ON_ZEN ? passing : false)
            __builtin_prefetch((const private uchar *)(size_t)(address + line), 0, 0);
        else
            __builtin_prefetch((const private uchar *)(size_t)(address + line), 0, 3);
    }
#else
    (void)address, (void)step, (void)count, (void)passing;
#endif
}

#define lines_fetch(address, step, count) lines_request(address, step, count, false)

/* Writes around the cache, which saves reading the line first. The compiler takes the address to be
 * as aligned as the value's type, and writes in small pieces if that is loose. */
#define STREAM(address, value) __builtin_nontemporal_store(value, address)

/* Streamed writes are not ordered with the write that announces the kernel's end. */
INLINE void stream_fence(void)
{
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

/* Other cores see this core's reads in order, and its writes too. */
INLINE void core_fence(void)
{
#if defined(__x86_64__) || defined(__aarch64__)
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* PoCL 3 takes a vector of halves to be aligned, so these go through one that is. */
typedef ushort16 loose_halves_t __attribute__((aligned(2)));

INLINE float16 half16_load(const global uchar *from)
{
    ushort16 bits = *(const global loose_halves_t *)from;
    return vload_half16(0, (const private half *)&bits);
}

INLINE void half16_store(global uchar *to, float16 values)
{
    ushort16 bits;
    vstore_half16_rte(values, 0, (private half *)&bits);
    *(global loose_halves_t *)to = bits;
}

/* One more than the number of the highest set bit. */
INLINE uint bit_length(ulong value)
{
    return value ? 64 - (uint)__builtin_clzl(value) : 0;
}

/* The high bits of 64 bytes. */
INLINE ulong flags_to_bits(const uchar *flags)
{
    ulong bits = 0;
#ifdef __AVX512BW__
    typedef char bytes64 __attribute__((vector_size(64)));
    bits = __builtin_ia32_cvtb2mask512(*(const private bytes64 *)flags);
#if COPIES_KERNELS
    /* Otherwise PoCL 3 may take parts of the mask through memory, with a load that has to wait.
     * PoCL 6 would abort on it. */
    __asm__("" : "+r"(bits));
#endif
#elif defined(__AVX2__)
    typedef char bytes32 __attribute__((vector_size(32)));
    FOR_UNROLLED (int k = 0; k < 2; k++) {
        bits |= (ulong)(uint)__builtin_ia32_pmovmskb256(((const private bytes32 *)flags)[k])
                << 32 * k;
    }
#else
    FOR_UNROLLED (int k = 0; k < 8; k++) {
        ulong eight = as_ulong(vload8((size_t)k, flags)) & 0x8080808080808080UL;
        bits |= (eight * 0x0002040810204081UL) >> 56 << 8 * k;
    }
#endif
    return bits;
}

/* Whether comparisons of items of so many bytes are best kept as words, since narrowing them to
 * bytes is slow. Only then is there the function. */
#if defined(__AVX2__) && !defined(__AVX512BW__)
#define PREFERS_WIDE_FLAGS(bytes) ((bytes) == 4)

INLINE ulong wide_flags_to_bits(const uint *flags)
{
    ulong bits = 0;
    FOR_UNROLLED (int k = 0; k < 8; k++) {
        bits |= (ulong)(uint)__builtin_ia32_movmskps256(((const private float8 *)flags)[k])
                << 8 * k;
    }
    return bits;
}
#else
#define PREFERS_WIDE_FLAGS(bytes) 0
#endif

#ifdef __AVX512F__
#define COMPRESSES_LINES(bytes) ((bytes) >= 4)

/* Moves the picked ones of a line's items, of 4 or 8 bytes, to its start. */
INLINE uint16 line_compress(uint16 line, uint picks, uint bytes)
{
    /* Zen waits for the old value of a register whose other lanes are to be zeroed. */
    if (bytes == 4)
        return as_uint16(
            __builtin_ia32_compresssi512_mask(as_int16(line), as_int16(line), (ushort)picks));
    return as_uint16(
        __builtin_ia32_compressdi512_mask(as_long8(line), as_long8(line), (uchar)picks));
}
#else
#define COMPRESSES_LINES(bytes) false
#define line_compress(line, picks, bytes) (line)
#endif
