/* What plain.cl has and describes, in the PTX of NVIDIA's Volta and later, and a little more. */

/* Other groups see an exchange sooner than a store. */
INLINE void status_word_store(global ulong *word, uint tag, uint payload)
{
    ulong bits = upsample(tag, payload);
    __asm__ volatile("atom.relaxed.gpu.global.exch.b64 %0, [%1], %0;"
                     : "+l"(bits)
                     : "l"(word)
                     : "memory");
}

INLINE uint2 status_word_load(global ulong *word, bool insists)
{
    (void)insists;
    ulong bits;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(bits) : "l"(word) : "memory");
    return as_uint2(bits);
}

INLINE uint4 status_pair_load(global ulong *words, bool insists)
{
    (void)insists;
    ulong first, second;
    __asm__ volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(first), "=l"(second)
                     : "l"(words)
                     : "memory");
    return (uint4)(as_uint2(first), as_uint2(second));
}

INLINE void status_short_store(global ushort *word, uint bits)
{
    __asm__ volatile("st.relaxed.gpu.global.u16 [%0], %1;" ::"l"(word), "r"(bits) : "memory");
}

INLINE uint status_short_load(global ushort *word, bool insists)
{
    (void)insists;
    uint bits;
    __asm__ volatile("ld.relaxed.gpu.global.u16 %0, [%1];" : "=r"(bits) : "l"(word) : "memory");
    return bits;
}

INLINE void status_pause(void)
{
    __asm__ volatile("nanosleep.u32 100;");
}

INLINE void device_fence(void)
{
    __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
}

INLINE uint device_acquire(global uint *signal)
{
    uint value;
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(signal) : "memory");
    return value;
}

INLINE uint obscured(uint value, uint zero)
{
    (void)zero;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, 0, 31, -1;" : "+r"(value));
    return value;
}

/* A store that never happens is the cheapest use that ptxas leaves in its place. */
INLINE uint settled(uint value, uint zero)
{
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p st.shared.u32 [%1], %0; }"
                     : "+r"(value)
                     : "r"(zero));
    return value;
}

INLINE uint as_written(uint value)
{
    __asm__("" : "+r"(value));
    return value;
}

INLINE uint byte_selector(uint place, uint word_bytes)
{
    return word_bytes == 8 ? place : 0x4440 + place;
}

/* A narrow word's selector fills the other three bytes from `high`, so that must be zero. */
INLINE uint byte_select(ulong word, uint selector, uint word_bytes)
{
    uint bytes, high = word_bytes == 8 ? (uint)(word >> 32) : 0;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"((uint)word), "r"(high), "r"(selector));
    return word_bytes == 8 ? bytes % 256 : bytes;
}

/* Unlike shifting, this is nothing that the compiler could undo. */
INLINE uint shorts_join(uint low, uint high)
{
    __asm__("prmt.b32 %0, %0, %1, 0x5410;" : "+r"(low) : "r"(high));
    return low;
}

INLINE lanes_t lanes_below(uint lane)
{
    __asm__("mov.u32 %0, %%lanemask_lt;" : "=r"(lane));
    return lane;
}

INLINE lanes_t lanes_above(uint lane)
{
    __asm__("mov.u32 %0, %%lanemask_gt;" : "=r"(lane));
    return lane;
}

/* One instruction adds the items of a word, of 1 or 2 bytes each, to `total`. */
#define SUMS_NARROW_WORDS 1
#define DOT(instruction)                                                                           \
    __asm__(instruction " %0, %1, %2, %0;" : "+r"(total) : "r"(word), "r"(ones))

INLINE int narrow_word_sum(uint word, uint item_bytes, bool is_signed, int total)
{
    uint ones = 0x01010101;
    if (item_bytes == 1 && is_signed)
        DOT("dp4a.s32.s32");
    else if (item_bytes == 1)
        DOT("dp4a.u32.u32");
    else if (is_signed)
        DOT("dp2a.lo.s32.s32");
    else
        DOT("dp2a.lo.u32.u32");
    return total;
}

/* An aligned word that holds one byte of a buffer is safe to read. */
#define READS_WHOLE_WORDS 1

/* The 32 bits from bit `shift` of `low` on. */
INLINE uint words_funnel(uint low, uint high, uint shift)
{
    __asm__("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(shift));
    return low;
}

/* From Hopper on: asks the L2 cache for about this range. */
INLINE void range_prefetch(const global uchar *address, uint bytes)
{
    __asm__ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"((ulong)address & ~15UL),
                     "r"(bytes & ~15));
}
