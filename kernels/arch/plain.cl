/* Memory that groups share, and small operations, in OpenCL C. ptx.cl has quicker ones.
 *
 * OpenCL orders nothing between groups, so a status word carries its own tag beside 32 bits of
 * payload. Loads give the payload in .x and the tag in .y. A load that `insists` must get past any
 * cache; others may see an old word for ever. */

#if CPU_ENGINE

INLINE void status_word_store(global ulong *word, uint tag, uint payload)
{
    *(volatile global ulong *)word = upsample(tag, payload);
}

INLINE uint2 status_word_load(global ulong *word, bool insists)
{
    (void)insists;
    return as_uint2(*(volatile global ulong *)word);
}

#else

/* Only 32-bit accesses are sure to be whole, so each half has half the payload and a copy of the
 * tag. The host keeps tags within 16 bits. */
INLINE void status_word_store(global ulong *word, uint tag, uint payload)
{
    atomic_xchg((volatile global uint *)word, tag << 16 | (payload & 0xffff));
    atomic_xchg((volatile global uint *)word + 1, tag << 16 | payload >> 16);
}

INLINE uint2 status_word_load(global ulong *word, bool insists)
{
    volatile global uint *halves = (volatile global uint *)word;
    uint2 seen = insists ? (uint2)(atomic_or(halves, 0), atomic_or(halves + 1, 0))
                         : *(volatile global uint2 *)word;
    return (uint2)(seen.y << 16 | (seen.x & 0xffff), (seen.x ^ seen.y) >> 16 ? 0 : seen.x >> 16);
}

#endif

/* Two words at a 16-byte boundary, which are still separate accesses. */
INLINE uint4 status_pair_load(global ulong *words, bool insists)
{
    return (uint4)(status_word_load(words, insists), status_word_load(words + 1, insists));
}

INLINE void status_short_store(global ushort *word, uint bits)
{
    *(volatile global ushort *)word = (ushort)bits;
}

INLINE uint status_short_load(global ushort *word, bool insists)
{
    uint odd = (size_t)word / 2 % 2;
    return insists ? atomic_or((volatile global uint *)(word - odd), 0) >> 16 * odd & 0xffff
                   : *(volatile global ushort *)word;
}

/* Called between two looks at a word that has not changed. */
INLINE void status_pause(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

#if FORWARD_PROGRESS

/* Groups hand over plain memory through one work-item each. One side has a barrier, this fence and
 * a signal; the other has device_acquire and a barrier. */
INLINE void device_fence(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

INLINE uint device_acquire(global uint *signal)
{
    uint value = *(volatile global uint *)signal;
    device_fence();
    return value;
}

#endif

/* Gives `value`, in a way that keeps the compiler from computing things from it early, or once for
 * two phases, and then holding them in scarce registers. No compiler can know `zero`. */
INLINE uint obscured(uint value, uint zero)
{
    return value + zero;
}

/* Gives `value`, in a way that has it worked out here, so that its parts need not be held. */
#define settled obscured

/* Gives `value`, and where it can keeps the compiler from rearranging the sums around it. */
#define as_written(value) (value)

INLINE uint byte_selector(uint place, uint word_bytes)
{
    (void)word_bytes;
    return 8 * place;
}

/* The byte that the selector names, of a word of up to 8 bytes. Bytes past those are ignored. */
INLINE uint byte_select(ulong word, uint selector, uint word_bytes)
{
    return (word_bytes == 8 ? (uint)(word >> selector) : (uint)word >> selector) % 256;
}

INLINE uint shorts_join(uint low, uint high)
{
    return high << 16 | low;
}

/* The lanes of a window before and after this one. */
#define lanes_below(lane) (((lanes_t)1 << (lane)) - 1)
#define lanes_above(lane) ((lanes_t)-2 << (lane))

#define SUMS_NARROW_WORDS 0
#define READS_WHOLE_WORDS 0
