/* A prelude is brief work that all groups of a kernel depend on. It is a launch of its own, unless
 * the build key JOINS_PRELUDE is set, which needs FORWARD_PROGRESS. The kernel's first
 * arg.prelude_groups groups then do it and nothing else, which saves the gap between launches. */

#ifndef COLLECTIVE_PRELUDE_CL
#define COLLECTIVE_PRELUDE_CL

#if JOINS_PRELUDE

#define IS_PRELUDE(c) (GROUP_ID < (uint)(c)->arg.prelude_groups)
#define MAIN_GROUP_ID(c) (GROUP_ID - (uint)(c)->arg.prelude_groups)
#define PRELUDE_WORD(c, name) ((global uint *)((c)->status + STATUS_PRELUDE_##name))

/* The last group to end posts the epoch, and leaves the counter at zero for the next launch. */
INLINE void prelude_end(const call_t *c)
{
    group_barrier_global();
    if (LOCAL_ID == 0) {
        device_fence();
        if (atomic_inc(PRELUDE_WORD(c, ENDED)) + 1 == c->arg.prelude_groups) {
            atomic_xchg(PRELUDE_WORD(c, ENDED), 0);
            device_fence();
            atomic_xchg(PRELUDE_WORD(c, EPOCH), (uint)c->arg.epoch);
        }
    }
}

/* For the whole group, for which it is a barrier. */
INLINE void prelude_await(const call_t *c)
{
    while (LOCAL_ID == 0 && c->arg.prelude_groups &&
           device_acquire(PRELUDE_WORD(c, EPOCH)) != (uint)c->arg.epoch)
        status_pause();
    group_barrier_global();
}

/* Stands for a kernel's `main` statement, which must call prelude_await. */
#define AFTER_PRELUDE(c, prelude, main)                                                            \
    if (IS_PRELUDE(c)) {                                                                           \
        prelude;                                                                                   \
        prelude_end(c);                                                                            \
    } else {                                                                                       \
        main;                                                                                      \
    }

#else

#define MAIN_GROUP_ID(c) GROUP_ID
#define prelude_await(c) group_barrier()
#define AFTER_PRELUDE(c, prelude, main) main

#endif

#endif
