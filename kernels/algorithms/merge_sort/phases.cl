/* With FORWARD_PROGRESS one launch makes all merge passes, so spare passes cost nothing. Each pass
 * has two phases, whose tasks go by ticket. A group that finds none left waits for those that other
 * groups have drawn. */

INLINE uint task_share(local uint *shared, uint task)
{
    if (LOCAL_ID == 0)
        *shared = task;
    group_barrier();
    task = *shared;
    group_barrier();
    return task;
}

INLINE void phase_run(const call_t *c, local tile_t *tile, local uint *shared, uint phase)
{
    global uint *drawn = TALLY(c)->drawn + phase, *done = TALLY(c)->done + phase;
    uint chunks = (uint)chunk_count(c), tasks = phase % 2 ? chunks : DIVIDE_UP(chunks, GROUP);
    uint mine = 0, task = task_share(shared, LOCAL_ID == 0 ? atomic_inc(drawn) : 0);
    for (; task < tasks; mine++) {
        /* Drawn early, so that the work hides the wait. A split is too long to queue behind. */
        uint next = LOCAL_ID == 0 && phase % 2 ? atomic_inc(drawn) : 0;
        if (phase % 2)
            chunk_merge(c, tile, task, phase / 2);
        else if (task * GROUP + (uint)LOCAL_ID < chunks)
            chunk_split(c, task * GROUP + (uint)LOCAL_ID, phase / 2);
        task = task_share(shared, LOCAL_ID == 0 && phase % 2 == 0 ? atomic_inc(drawn) : next);
    }
    group_barrier_global();
    if (LOCAL_ID == 0) {
        device_fence();
        atomic_add(done, mine);
        while (device_acquire(done) < tasks)
            status_pause();
    }
    group_barrier_global();
}

INLINE void phases_run(const call_t *c, local tile_t *tile, local uint *shared)
{
    for (uint phase = 0, phases = 2 * passes_for(c, LONGEST_ROW(c)); phase < phases; phase++)
        phase_run(c, tile, shared, phase);
}
