/* Drivers that get programs wrong. The spy gives the device a version that the table does not list.
 */
#include "tests/primitives/buffers.h"
#include "tests/primitives/properties/properties.h"
#include "tests/support/spy.h"

#include <string.h>

static struct trial trial_with_version(const char *version, enum primitive_id primitive)
{
    spy.driver_version = version;
    ck_assert_cltick(cltickReleaseCaches(NULL));
    return plain_trial(primitive, shared.context, suite_new_queue(0), 9001);
}

static void stop_pretending(void)
{
    spy.driver_version = NULL;
    spy.miscompiles = SPY_NO_PROGRAM;
    cltickReleaseCaches(NULL);
}

START_TEST(a_wrong_program_gives_way_to_the_plain_one)
{
    if (!suite_has_spy())
        return;
    spy.miscompiles = SPY_ALL_BUT_PLAIN;
    struct trial trial = trial_with_version("0.1", PRIMITIVE_Reduce);
    cl_bool needs_plain = CL_FALSE;
    bool holds = property_holds(&trial);
    cl_int status = cltickCheckPrimitive(trial.queue, "Reduce", &needs_plain);
    stop_pretending();
    ck_assert_msg(holds, "%s", trial.failure);
    ck_assert_cltick(status);
    ck_assert(needs_plain);
}
END_TEST

START_TEST(a_driver_that_gets_all_wrong_is_named)
{
    if (!suite_has_spy())
        return;
    spy.miscompiles = SPY_EVERY_PROGRAM;
    struct trial trial = trial_with_version("0.2-odd", PRIMITIVE_Reduce);
    bool holds = property_holds(&trial);
    stop_pretending();
    ck_assert(!holds);
    ck_assert_msg(strstr(trial.failure, "known input") && strstr(trial.failure, "0.2-odd"), "%s",
                  trial.failure);
}
END_TEST

/* Under this version Mesa 22.3 and 25.0 lose their workarounds, and get scans wrong. */
START_TEST(older_mesa_is_caught_without_its_workarounds)
{
    if (!suite_has_spy())
        return;
    struct trial trial = trial_with_version("26.1.0", PRIMITIVE_Scan);
    cl_mem items = BUFFER_OF(cl_uint, 1, 2, 3, 4, 5);
    cl_int status = cltickScan(trial.queue, &(cltick_scan_desc){.count = 5,
                                                                .input = ARRAY(items, U32),
                                                                .output = {items},
                                                                .exclusive = CL_TRUE});
    cl_bool needs_plain = CL_FALSE;
    (void)cltickCheckPrimitive(trial.queue, "Scan", &needs_plain);
    stop_pretending();
    ck_assert_cltick(status);
    ck_assert_buffer(items, cl_uint, 0, 1, 3, 6, 10);
    if (!needs_plain)
        harness_note_skip(tcase_name(), "this driver's compiler needs no workaround");
}
END_TEST

/* Every core spins until the call has returned. */
START_TEST(a_check_does_not_wait_for_a_busy_device)
{
    if (!suite_has_spy())
        return;
    enum { IS_OVER, HAS_BEGUN };
    static volatile cl_uint flags[2];
    const char *source = "kernel void spin(volatile global uint *f) { f[1] = 1; while (!f[0]); }";
    cl_program program = clCreateProgramWithSource(shared.context, 1, &source, NULL, NULL);
    ck_assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel spin = clCreateKernel(program, "spin", NULL);
    cl_mem shared_flags = buffer_adopt(
        clCreateBuffer(shared.context, CL_MEM_USE_HOST_PTR, sizeof flags, (void *)flags, NULL));
    ck_assert_cl(clSetKernelArg(spin, 0, sizeof shared_flags, &shared_flags));
    cl_mem sum = BUFFER_OF(cl_uint, 0), items = BUFFER_OF(cl_uint, 1, 2, 3);
    cl_command_queue queue = trial_with_version("0.3", PRIMITIVE_Reduce).queue;
    ck_assert_cl(clEnqueueNDRangeKernel(queue, spin, 1, NULL, &(size_t){100000}, &(size_t){1}, 0,
                                        NULL, NULL));
    clFlush(queue);
    while (!flags[HAS_BEGUN])
        continue;
    spy.status_blocks = true;
    cl_int status = cltickEnqueueReduce(
        queue, &(cltick_reduce_desc){.count = 3, .input = ARRAY(items, U32), .output = {sum}}, 0,
        NULL, NULL);
    spy.status_blocks = false;
    flags[IS_OVER] = 1;
    clFinish(queue);
    stop_pretending();
    clReleaseKernel(spin);
    clReleaseProgram(program);
    ck_assert_cltick(status);
    ck_assert_buffer(sum, cl_uint, 6);
}
END_TEST

static cltick_reduce_desc looping_sum(size_t count, const cl_uint *steps, cltick_operand *operand)
{
    *operand = (cltick_operand){.name = "steps", .value = steps, .type = CLTICK_U32};
    return (cltick_reduce_desc){
        .count = count,
        .output = ARRAY(BUFFER_OF(cl_uint, 0), U32),
        .preamble =
            "uint walk(uint n) { uint s = 1; for (uint k = 0; k < n; k++) s += s >> 31 | 2; "
            "return s; }",
        .map = "walk(steps)",
        .operands = operand,
        .operand_count = 1};
}

/* llvmpipe ends a work-item's loops after 65,535 iterations in all. */
START_TEST(a_long_loop_in_a_map_is_right_or_an_error)
{
    cltick_operand operand;
    cl_uint steps = 1000;
    cltick_reduce_desc desc = looping_sum(200000, &steps, &operand);
    ck_assert_cltick(cltickReduce(shared.queue, &desc));
    ck_assert_buffer(desc.output.buffer, cl_uint, 200000 * 2001);

    steps = 70000;
    desc = looping_sum(3, &steps, &operand);
    if (cltickReduce(shared.queue, &desc) == CL_SUCCESS) {
        ck_assert_buffer(desc.output.buffer, cl_uint, 3 * 140001);
        return;
    }
    ck_assert_ptr_nonnull(strstr(cltickGetLastError(), "65,535"));
    ck_assert_cltick(cltickEnqueueReduce(shared.queue, &desc, 0, NULL, NULL));
    clFinish(shared.queue);
    /* The alarm comes by a callback, which may follow the wait. */
    steps = 1;
    while (cltickReduce(shared.queue, &desc) == CL_SUCCESS)
        continue;
    ck_assert_ptr_nonnull(strstr(cltickGetLastError(), "an earlier call"));
    ck_assert_cltick(cltickReduce(shared.queue, &desc));
}
END_TEST

START_TEST(wide_items_are_right_or_refused)
{
    static const struct {
        enum primitive_id primitive;
        const char *variant;
        size_t count;
    } cases[] = {{PRIMITIVE_Unique, "input=u8x256,output=u8x256,count=u32", 100000},
                 {PRIMITIVE_Compact, "input=u8x29001,output=u8x29001,mask=u8,count=u32", 70},
                 {PRIMITIVE_Compact, "input=u8x300001,output=u8x300001,mask=u8,count=u32", 5}};
    struct trial trial =
        plain_trial(cases[_i].primitive, shared.context, shared.queue, cases[_i].count);
    trial.variant = variant_parse(cases[_i].variant);
    trial.may_be_refused = _i == 2;
    ck_assert_msg(property_holds(&trial), "%s", trial.failure);
}
END_TEST

Suite *compilers_suite(void)
{
    Suite *suite = suite_create("Compilers");
    suite_add(suite, "once", a_wrong_program_gives_way_to_the_plain_one);
    suite_add(suite, "once", a_driver_that_gets_all_wrong_is_named);
    suite_add(suite, "once", a_check_does_not_wait_for_a_busy_device);
    suite_add(suite, "mesa", older_mesa_is_caught_without_its_workarounds);
    suite_add(suite, "mesa", a_long_loop_in_a_map_is_right_or_an_error);
    suite_add_loop(suite, "mesa", wide_items_are_right_or_refused, 3);
    return suite;
}
