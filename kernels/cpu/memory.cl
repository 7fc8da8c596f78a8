/* Keeping a core's memory traffic flowing. A tile is read twice, the second time from the cache;
 * while it is, the next tile is fetched, so that reading and writing overlap. */

#define LINE_BYTES 64

/* Asks for the cache lines of `count` items, a constant, from `address` on. Where the processor is
 * not named, as on Intel's runtime, prefetch() is a call, which costs more than it gains. */
INLINE void lines_fetch(const global uchar *address, ulong step, uint count)
{
#if defined(__x86_64__) || defined(__aarch64__)
#pragma unroll 4
    for (ulong line = 0; line < count * step; line += max(step, (ulong)LINE_BYTES))
        __builtin_prefetch((const private uchar *)(size_t)(address + line), 0, 3);
#else
    (void)address, (void)step, (void)count;
#endif
}

/* The same for every array that is read per item. An index past the end is harmless. */
INLINE void items_fetch(const call_t *c, ulong i, uint count)
{
#if defined(input_TYPE) && (!input_MOVED || STAGES_ITEMS)
    lines_fetch(input_address(c, i), input_step(c), count);
#endif
#ifdef mask_TYPE
    lines_fetch(mask_address(c, i), mask_step(c), count);
#endif
#ifdef keys_TYPE
    lines_fetch(keys_address(c, i), keys_step(c), count);
#endif
    (void)c, (void)i, (void)count;
}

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
