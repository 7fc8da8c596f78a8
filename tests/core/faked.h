/* What the tests on the fake driver share. */
#ifndef CLTICK_TESTS_CORE_FAKED_H
#define CLTICK_TESTS_CORE_FAKED_H

#include "tests/core/rig.h"
#include "tests/fake_driver/fake.h"

/* The prober holds the context from its start to its end; the rig and its queue hold it too. */
static inline void wait_for_prober(void)
{
    while (fake_context_holders(rig.context) > 2)
        host_sleep(MILLISECOND);
}

/* Runs a command of each kind that can fail a check, and waits for the calibration that may start.
 */
static inline void let_cltick_learn(void)
{
    for (int round = 0; round < 2; round++) {
        cl_event events[2] = {rig_work(100, NULL)};
        ck_assert_cl(
            clEnqueueFillBuffer(rig.queue, rig.buffer, "", 1, 0, RIG_BYTES, 0, NULL, &events[1]));
        ck_assert_cl(clFinish(rig.queue));
        for (int i = 0; i < COUNT(events); i++) {
            (void)rig_query(events[i]);
            ck_assert_cl(clReleaseEvent(events[i]));
        }
        wait_for_prober();
    }
}

#endif
