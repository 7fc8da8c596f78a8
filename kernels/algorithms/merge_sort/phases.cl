/* With FORWARD_PROGRESS one launch does everything, so that what the rows turn out not to need
 * costs nothing. It has a phase for each launch that it stands for, whose tasks go by ticket. A
 * group that finds none left waits for those that other groups have drawn. */

INLINE uint task_draw(const call_t *c, uint phase, bool draws)
{
    return LOCAL_ID == 0 && draws ? atomic_inc(TALLY(c)->drawn + phase) : 0;
}

INLINE uint task_share(local uint *shared, uint task)
{
    if (LOCAL_ID == 0)
        *shared = task;
    group_barrier();
    task = *shared;
    group_barrier();
    return task;
}

INLINE void phase_end(const call_t *c, uint phase, uint mine, uint tasks)
{
    group_barrier_global();
    if (LOCAL_ID == 0) {
        device_fence();
        atomic_add(TALLY(c)->done + phase, mine);
        while (device_acquire(TALLY(c)->done + phase) < tasks)
            status_pause();
    }
    group_barrier_global();
}

/* Runs `statement` for each `task` that the group draws. If tasks are brief, it draws the next one
 * early, so that the work hides the wait. */
#define PHASE_RUN(c, shared, phase, count, are_brief, statement)                                   \
    {                                                                                              \
        uint tasks = (uint)(count), mine = 0;                                                      \
        for (uint task = task_share(shared, task_draw(c, phase, true)); task < tasks; mine++) {    \
            uint next = task_draw(c, phase, are_brief);                                            \
            statement;                                                                             \
            task = task_share(shared, next + task_draw(c, phase, !(are_brief)));                   \
        }                                                                                          \
        phase_end(c, phase, mine, tasks);                                                          \
    }

INLINE void phases_run(const call_t *c, local tile_t *tile, local splits_t *splits,
                       local uint *shared)
{
    prelude_await(c);
#pragma unroll 1
    for (uint phase = 0; phase < 2 && (phase == 0 || chunk_count(c)); phase++)
        PHASE_RUN(c, shared, phase, phase ? chunk_count(c) : share_count(c), false,
                  share_sort(c, tile, task, phase))
    for (uint pass = 0, passes = passes_for(c, LONGEST_ROW(c)); pass < passes; pass++) {
        PHASE_RUN(c, shared, 2 * pass + 2, DIVIDE_UP(chunk_count(c), SPLITS), false,
                  chunks_split(c, splits, (ulong)task * SPLITS, SPLITS, pass))
        PHASE_RUN(c, shared, 2 * pass + 3, chunk_count(c), true, chunk_merge(c, tile, task, pass))
    }
}
