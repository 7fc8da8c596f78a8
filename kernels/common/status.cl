/* Memory through which groups talk to each other.
 *
 * OpenCL orders nothing between groups, so every 64-bit word carries its own tag in its high half:
 * twice the launch's epoch, plus one bit of state. Words of older launches never match, so the
 * memory is never cleared. Counters are left at zero by whoever uses them last. */

INLINE volatile global uint *status_counter(const call_t *c, uint n)
{
    return (volatile global uint *)c->status + n;
}

INLINE global ulong *status_words(const call_t *c)
{
    return (global ulong *)(c->status + COUNTER_BYTES);
}

INLINE uint status_tag(const call_t *c, bool state)
{
    return (uint)c->word.epoch * 2 + state;
}

INLINE void status_word_store(global ulong *word, uint tag, uint payload)
{
    ulong bits = upsample(tag, payload);
#if PTX
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(bits) : "memory");
#else
    *(volatile global ulong *)word = bits;
#endif
}

/* Gives the payload in .x and the tag in .y. */
INLINE uint2 status_word_load(const global ulong *word)
{
#if PTX
    ulong bits;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(bits) : "l"(word) : "memory");
    return as_uint2(bits);
#else
    return as_uint2(*(const volatile global ulong *)word);
#endif
}

/* The same for two words at a 16-byte boundary, which are still separate accesses. */
INLINE uint4 status_pair_load(const global ulong *words)
{
#if PTX
    ulong first, second;
    __asm__ volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(first), "=l"(second)
                     : "l"(words)
                     : "memory");
    return (uint4)(as_uint2(first), as_uint2(second));
#else
    return (uint4)(status_word_load(words), status_word_load(words + 1));
#endif
}

/* Whether this launch has written the word. */
INLINE bool status_is_current(const call_t *c, const global ulong *word)
{
    return status_word_load(word).y / 2 == (uint)c->word.epoch;
}

/* Called between two looks at a word that has not changed. */
INLINE void status_pause(void)
{
#if PTX
    __asm__ volatile("nanosleep.u32 100;");
#elif defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

#if CLASS_GPU

/* Groups hand over plain memory through one work-item each: a barrier, this fence and a signal on
 * one side; on the other, a look at the signal, the fence and a barrier. */
INLINE void device_fence(void)
{
#if PTX
    __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* A load and the fence behind it, but quicker. */
INLINE uint device_acquire(const global uint *word)
{
    uint value;
#if PTX
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
#else
    value = *(const volatile global uint *)word;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
    return value;
}

#endif

/* Hands out 0, 1, 2 and so on. Each group draws until it gets a ticket from `count` up. */
INLINE uint ticket_draw(const call_t *c, uint count)
{
    uint ticket = atomic_inc(status_counter(c, 0));
    if (ticket == count + (uint)get_num_groups(0) - 1)
        atomic_xchg(status_counter(c, 0), 0);
    return ticket;
}
