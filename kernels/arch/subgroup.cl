/* The back end for subgroups, in any of four dialects. Subgroup n is taken to be the work-items
 * from n * SUBGROUP_SIZE on, and all of its lanes call each function together. */

#if SUBGROUP_DIALECT == DIALECT_KHRONOS && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

/* Other compilers choose the size, and the host builds again if it guessed wrong. */
#ifdef cl_intel_required_subgroup_size
#define SUBGROUP_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(SUBGROUP_SIZE)))
#else
#define SUBGROUP_ATTRIBUTE
#endif

#define ALL_LANES ((lanes_t)-1 >> (8 * sizeof(lanes_t) - SUBGROUP_SIZE))

#if SUBGROUP_DIALECT == DIALECT_AMDGCN
/* AMD's driver may build for waves of 64 on a GPU that says 32. Each half is then a subgroup. */
#if __has_builtin(__builtin_amdgcn_wavefrontsize)
#define WAVE_SIZE __builtin_amdgcn_wavefrontsize()
#elif defined(__AMDGCN_WAVEFRONT_SIZE)
#define WAVE_SIZE __AMDGCN_WAVEFRONT_SIZE
#else
#define WAVE_SIZE SUBGROUP_SIZE
#endif
#define FIRST_WAVE_LANE ((uint)LOCAL_ID & (WAVE_SIZE - SUBGROUP_SIZE))
#endif

/* The word of that lane. */
INLINE uint subgroup_shuffle(uint word, uint lane)
{
#if SUBGROUP_DIALECT == DIALECT_PTX
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
    return word;
#elif SUBGROUP_DIALECT == DIALECT_AMDGCN
    return (uint)__builtin_amdgcn_ds_bpermute((int)(4 * (FIRST_WAVE_LANE + lane)), (int)word);
#elif SUBGROUP_DIALECT == DIALECT_INTEL
    return intel_sub_group_shuffle(word, lane);
#else
    return sub_group_shuffle(word, lane);
#endif
}

/* The word of the lane so far below. A lane that has none gets any lane's. */
INLINE uint subgroup_shuffle_up(uint word, uint distance)
{
#if SUBGROUP_DIALECT == DIALECT_PTX
    __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
    return word;
#elif SUBGROUP_DIALECT == DIALECT_INTEL
    /* The lanes' numbers would each keep a register for the whole kernel. */
    return intel_sub_group_shuffle_up(word, word, distance);
#else
    return subgroup_shuffle(word, (SUBGROUP_LANE - distance) % SUBGROUP_SIZE);
#endif
}

/* The lanes that say yes. */
INLINE lanes_t subgroup_ballot(bool yes)
{
#if SUBGROUP_DIALECT == DIALECT_PTX
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(votes)
                     : "r"((uint)yes));
    return votes;
#elif SUBGROUP_DIALECT == DIALECT_AMDGCN
#if __has_builtin(__builtin_amdgcn_uicmp)
    enum { NOT_EQUAL = 33 };
    return (lanes_t)(__builtin_amdgcn_uicmp(yes, 0, NOT_EQUAL) >> FIRST_WAVE_LANE);
#else
    return (lanes_t)(__builtin_amdgcn_ballot_w64(yes) >> FIRST_WAVE_LANE);
#endif
#elif defined(cl_khr_subgroup_ballot)
    return (lanes_t)as_ulong(sub_group_ballot(yes).xy) & ALL_LANES;
#else
    return sub_group_reduce_add((lanes_t)yes << SUBGROUP_LANE);
#endif
}

/* Lanes then see what the others have written to local memory. */
INLINE void window_barrier(void)
{
#if SUBGROUP_DIALECT == DIALECT_PTX
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
#elif SUBGROUP_DIALECT == DIALECT_AMDGCN
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The lanes that have this lane's byte. See local_memory.cl for `table`, which is not used here. */
INLINE lanes_t window_match(local uint *table, uint byte)
{
    (void)table;
#if USES_PTX
    /* Eight votes are faster than match.any. */
    uint agreeing[8];
    FOR_UNROLLED (uint bit = 0; bit < 8; bit++)
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;"
                         "  @!p not.b32 %0, %0; }"
                         : "=r"(agreeing[bit])
                         : "r"(byte & 1 << bit));
    uint peers = agreeing[0] & agreeing[1];
    FOR_UNROLLED (uint bit = 2; bit < 8; bit += 2)
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;"
                : "+r"(peers)
                : "r"(agreeing[bit]), "r"(agreeing[bit + 1]));
#else
    lanes_t peers = ALL_LANES;
    FOR_UNROLLED (uint bit = 0; bit < 8; bit++) {
        /* All ones or all zeros, which takes fewer instructions than choosing does. */
        int spread = (int)(byte << (31 - bit)) >> 31;
        peers &= ~(subgroup_ballot(spread < 0) ^ (lanes_t)spread);
    }
#endif
    return peers;
}

INLINE void window_unmatch(local uint *table, uint byte, lanes_t peers, bool leads)
{
    (void)table, (void)byte, (void)peers, (void)leads;
    window_barrier();
}
