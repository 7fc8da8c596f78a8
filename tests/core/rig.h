/* What the core's tests add to the rig: a kernel of a given length, and checks of times. */
#ifndef CLTICK_TESTS_CORE_RIG_H
#define CLTICK_TESTS_CORE_RIG_H

#include "runtime/os/clock.h"
#include "tests/support/harness.h"

#include <CL/cl_ext.h>
#include <string.h>

#define PROFILING ((cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE)
#define OUT_OF_ORDER ((cl_command_queue_properties)CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
#define NOT_AVAILABLE CL_PROFILING_INFO_NOT_AVAILABLE
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { RIG_BYTES = 8 << 20, RIG_TIMEOUT_S = 300 };

void rig_open(cl_command_queue_properties properties);
void rig_open_profiling(void);
void rig_close(void);

/* A function of cltick's or the driver's, by look-up, so that the tests run behind either door. */
#define CALL(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(rig.platform, #name))

/* A kernel of that many microseconds on the fake driver, and very roughly so on a CPU. The event
 * that it waits for may be NULL. */
cl_event rig_work(size_t microseconds, cl_event awaited);
cl_event rig_marker(void);

/* Checks that the five are in order, and that the standard query gives the same. */
cltick_event_times rig_times(cl_event event);

/* Checks the code, and that the message has this in it. */
#define ck_assert_refused(call, code, text)                                                        \
    do {                                                                                           \
        ck_assert_int_eq((call), (code));                                                          \
        ck_assert_msg(strstr(CALL(cltickGetLastError)(), text), "%s", CALL(cltickGetLastError)()); \
    } while (0)

TCase *rig_case(Suite *suite, const char *name);

#endif
