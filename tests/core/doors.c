/* However many doors and copies of the library are in a process, each command is seen once. The
 * argument is the door that should be in use. */
#include "tests/core/rig.h"
#include "tests/fake_driver/fake.h"

static cltick_door expected_door;

START_TEST(each_command_is_seen_once)
{
    fake = (struct fake_script){FAKE_NVIDIA, .faults = {[FAKE_BARRIER] = FAKE_ZEROS}};
    rig_open(PROFILING);
    char extensions[sizeof "cl_khr_icd " CLTICK_EXTENSION_NAME];
    ck_assert_int_eq(clGetPlatformInfo(rig.platform, CL_PLATFORM_EXTENSIONS, sizeof extensions - 1,
                                       extensions, NULL),
                     CL_INVALID_VALUE);
    ck_assert_cl(clGetPlatformInfo(rig.platform, CL_PLATFORM_EXTENSIONS, sizeof extensions,
                                   extensions, NULL));
    ck_assert_str_eq(extensions, "cl_khr_icd " CLTICK_EXTENSION_NAME);
    ck_assert_uint_eq(CALL(cltickGetDoor)(rig.queue), expected_door);
    ck_assert_uint_eq(CALL(cltickGetDoor)(NULL), expected_door);
    ck_assert_str_eq(CALL(cltickGetVersion)(), EXPECTED_VERSION);
    ck_assert_uint_eq(CALL(cltickGetVersionNumber)(), CLTICK_VERSION);
#ifdef IS_LINKED
    ck_assert(CALL(cltickGetDoor) == cltickGetDoor);
#endif

    /* Each door that saw this barrier would give it a timing marker. */
    cl_event barrier = NULL;
    long before = fake.commands;
    ck_assert_cl(clEnqueueBarrierWithWaitList(rig.queue, 0, NULL, &barrier));
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_int_eq(fake.commands, before + 2);
    ck_assert_uint_eq(rig_times(barrier).end.source, CLTICK_SOURCE_NEIGHBOUR);
    ck_assert_cl(clReleaseEvent(barrier));
    rig_close();
    ck_assert_int_eq(fake_objects_left(0), 0);
}
END_TEST

int main(int argc, char **argv)
{
    expected_door = argc > 1 && strcmp(argv[1], "link") == 0 ? CLTICK_DOOR_LINK : CLTICK_DOOR_LAYER;
    Suite *suite = suite_create("Doors");
    tcase_add_test(rig_case(suite, "doors"), each_command_is_seen_once);
    return harness_run(suite);
}
