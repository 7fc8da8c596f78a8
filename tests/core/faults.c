/* The fake driver plays each fault of real ones. Every time that comes out must be true within its
 * error bound, and the driver's good values must come out untouched. */
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "tests/core/faked.h"
#include "tests/core/suites.h"

#define BIT(kind) (1U << (kind))
#define ALL_KINDS (BIT(FAKE_KIND_COUNT) - 1)
#define NVIDIA FAKE_NVIDIA, .defers_enqueues = true, .waiting_markers_have_zeros = true

static const struct play {
    const char *name;
    struct fake_script script;
    /* The kinds whose START and END are not the driver's. */
    unsigned replaced;
    /* Those that have no times until calibration has proven a timing marker. */
    unsigned learnt;
} plays[] = {
    {"healthy", {.has_timers = true}, 0, 0},
    {"no COMPLETE", {.lacks_complete = true}, 0, 0},
    {"always answers", {.always_answers = true}, 0, 0},
    {"deferred enqueues", {.defers_enqueues = true}, 0, 0},
    {"no QUEUED", {.faults = FAKE_EVERY_KIND(FAKE_NO_QUEUED)}, 0, 0},
    {"START before SUBMIT", {.faults = FAKE_EVERY_KIND(FAKE_START_BEFORE_SUBMIT)}, 0, 0},
    {"host stamps ahead", {.host_stamp_offset_ns = 900000000}, 0, 0},
    {"host stamps behind", {.host_stamp_offset_ns = -900000000}, 0, 0},
    {"drift", {.drift = 5e-4}, 0, 0},
    {"fast drift", {.drift = -1e-2}, 0, 0},
    {"zeros",
     {.faults = {[FAKE_MIGRATION] = FAKE_ZEROS, [FAKE_BARRIER] = FAKE_ZEROS}},
     BIT(FAKE_MIGRATION) | BIT(FAKE_BARRIER),
     0},
    {"stale",
     {.faults = {[FAKE_MIGRATION] = FAKE_STALE, [FAKE_BARRIER] = FAKE_STALE}},
     BIT(FAKE_MIGRATION) | BIT(FAKE_BARRIER),
     0},
    {"NVIDIA's zeros",
     {NVIDIA, .faults = {[FAKE_MIGRATION] = FAKE_ZEROS, [FAKE_BARRIER] = FAKE_ZEROS}},
     BIT(FAKE_MIGRATION) | BIT(FAKE_BARRIER),
     0},
    {"NVIDIA's stale", {NVIDIA, .faults = {[FAKE_BARRIER] = FAKE_STALE}}, BIT(FAKE_BARRIER), 0},
    {"early markers",
     {.faults = {[FAKE_MARKER] = FAKE_EARLY, [FAKE_BARRIER] = FAKE_EARLY}},
     BIT(FAKE_MARKER) | BIT(FAKE_BARRIER),
     0},
    {"markers early behind kernels",
     {.faults = {[FAKE_MARKER] = FAKE_EARLY_BEHIND_KERNELS}},
     BIT(FAKE_MARKER),
     0},
    {"kernels of no length", {.faults = {[FAKE_KERNEL] = FAKE_NO_LENGTH}}, BIT(FAKE_KERNEL), 0},
    {"markers of zeros", {.faults = {[FAKE_MARKER] = FAKE_ZEROS}}, BIT(FAKE_MARKER), 0},
    {"sliver of a command buffer",
     {.faults = {[FAKE_COMMAND_BUFFER] = FAKE_SLIVER}},
     BIT(FAKE_COMMAND_BUFFER),
     0},
    {"transfers end first",
     {.faults = {[FAKE_TRANSFER] = FAKE_END_BEFORE_START}},
     BIT(FAKE_TRANSFER),
     BIT(FAKE_TRANSFER)},
    {"kernels end first", {.faults = {[FAKE_KERNEL] = FAKE_END_BEFORE_START}}, BIT(FAKE_KERNEL), 0},
    {"kernels of placeholders",
     {.faults = {[FAKE_KERNEL] = FAKE_PLACEHOLDERS}},
     BIT(FAKE_KERNEL),
     0},
    {"ticks for nanoseconds", {.ns_per_count = 125.0 / 3}, ALL_KINDS, 0},
    {"picoseconds", {.ns_per_count = 1e-3}, ALL_KINDS, 0},
    {"wrapping ticks",
     {.ns_per_count = 80, .wrap_bits = 32, .first_count = 0xffff0000},
     ALL_KINDS,
     0},
};

static cl_event enqueue_kind(enum fake_kind kind, cl_event awaited)
{
    static cl_command_buffer_khr commands;
    cl_uint count = awaited != NULL;
    const cl_event *list = awaited ? &awaited : NULL;
    cl_event event = NULL;
    switch (kind) {
    case FAKE_KERNEL:
        return rig_work(3000, awaited);
    case FAKE_TRANSFER:
        ck_assert_cl(
            clEnqueueFillBuffer(rig.queue, rig.buffer, "", 1, 0, RIG_BYTES, count, list, &event));
        break;
    case FAKE_MIGRATION:
        ck_assert_cl(clEnqueueMigrateMemObjects(rig.queue, 1, &rig.buffer, 0, count, list, &event));
        break;
    case FAKE_COMMAND_BUFFER:
        if (!commands)
            commands = CALL(clCreateCommandBufferKHR)(1, &rig.queue, NULL, NULL);
        ck_assert_cl(CALL(clEnqueueCommandBufferKHR)(0, NULL, commands, count, list, &event));
        break;
    case FAKE_MARKER:
        ck_assert_cl(clEnqueueMarkerWithWaitList(rig.queue, count, list, &event));
        break;
    default:
        ck_assert_cl(clEnqueueBarrierWithWaitList(rig.queue, count, list, &event));
    }
    return event;
}

/* Compares intervals, since a corrected clock's origin is cltick's to choose. */
static void check_interval(const char *what, cltick_time from, cltick_time to, cl_ulong true_from,
                           cl_ulong true_to)
{
    double truth = (double)(cl_long)(true_to - true_from) * (1 + fake.drift);
    double error = (double)(cl_long)(to.ns - from.ns) - truth;
    double bound = (double)(from.error_ns + to.error_ns);
    if (fake.ns_per_count)
        bound += (truth < 0 ? -truth : truth) * 0.02;
    ck_assert_msg(error <= bound && -error <= bound, "%s is off by %.0f ns, but claims %.0f", what,
                  error, bound);
}

/* Runs one command of the kind behind a kernel that a user event holds back. */
static void check_kind(const struct play *play, enum fake_kind kind, bool out_of_order)
{
    cl_event gate = rig_gate();
    if (play->script.defers_enqueues)
        wait_for_prober();
    cl_event before = rig_work(2000, gate);
    cl_event unrelated = out_of_order && kind < FAKE_MARKER ? rig_work(9000, gate) : NULL;
    cl_ulong called = host_now();
    cl_event event = enqueue_kind(kind, out_of_order && kind != FAKE_BARRIER ? before : NULL);
    ck_assert_cl(clFlush(rig.queue));
    ck_assert_int_eq(rig_query(event), NOT_AVAILABLE);
    if (play->script.defers_enqueues)
        host_sleep(20 * MILLISECOND);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &event));

    cltick_event_times times = rig_times(event);
    cltick_time origin = rig_times(before).end;
    struct fake_truth truth = fake_truth_of(event);
    cl_ulong true_origin = fake_truth_of(before).end;
    check_interval("the length", times.start, times.end, truth.start, truth.end);
    check_interval("END", origin, times.end, true_origin, truth.end);
    /* A wrong rate is measured better as time goes by, so two commands may have different scales.
     */
    cl_ulong blur = fake.ns_per_count ? times.start.error_ns + origin.error_ns : 0;
    ck_assert_uint_ge(times.start.ns + blur, origin.ns);
    ck_assert_uint_lt(times.start.ns, origin.ns + 100 * MICROSECOND + blur);
    /* A QUEUED that is off is let through for as long as it is plausible. */
    times.queued.error_ns += truth.queued - called; /* any moment of the call will do */
    bool is_plausible = play->script.host_stamp_offset_ns || play->script.defers_enqueues;
    if (!is_plausible || times.queued.source != CLTICK_SOURCE_DRIVER)
        check_interval("QUEUED", times.queued, origin, truth.queued, true_origin);
    if (play->script.defers_enqueues)
        ck_assert_uint_gt(times.start.ns - times.queued.ns, 10 * MILLISECOND);

    bool is_replaced = (play->replaced & BIT(kind)) || (kind == FAKE_MARKER && out_of_order &&
                                                        play->script.waiting_markers_have_zeros);
    /* There the lead, which is no kernel, comes between the two. */
    is_replaced &= play->script.faults[kind] != FAKE_EARLY_BEHIND_KERNELS;
    ck_assert_msg((times.end.source != CLTICK_SOURCE_DRIVER) == is_replaced, "%s, kind %d",
                  play->name, kind);
    ck_assert_uint_ne(times.end.source, CLTICK_SOURCE_HOST);
    if (!is_replaced) {
        ck_assert_uint_eq(times.start.ns, rig_bare_time(event, CL_PROFILING_COMMAND_START));
        ck_assert_uint_eq(times.end.ns, rig_bare_time(event, CL_PROFILING_COMMAND_END));
    }
    if (play == plays) {
        ck_assert_uint_eq(times.queued.ns, rig_bare_time(event, CL_PROFILING_COMMAND_QUEUED));
        ck_assert_uint_eq(times.submit.ns, rig_bare_time(event, CL_PROFILING_COMMAND_SUBMIT));
    }
    ck_assert_cl(clFinish(rig.queue));
    cl_event events[] = {gate, before, event, unrelated};
    for (int i = 0; i < COUNT(events) && events[i]; i++)
        ck_assert_cl(clReleaseEvent(events[i]));
}

static void check_learning(enum fake_kind kind)
{
    cl_event first = enqueue_kind(kind, NULL);
    ck_assert_cl(clWaitForEvents(1, &first));
    ck_assert_int_eq(rig_query(first), NOT_AVAILABLE);
    cltick_event_times times;
    ck_assert_refused(cltickGetEventTimes(first, &times), NOT_AVAILABLE, "no true times");
    ck_assert_cl(clReleaseEvent(first));
}

START_TEST(every_time_is_true)
{
    const struct play *play = &plays[_i / 2];
    bool out_of_order = _i % 2;
    fake = play->script;
    rig_open(PROFILING | (out_of_order ? OUT_OF_ORDER : 0));
    if (play->learnt) {
        check_learning((enum fake_kind)__builtin_ctz(play->learnt));
        let_cltick_learn();
    }
    for (enum fake_kind kind = 0; kind < FAKE_KIND_COUNT; kind++)
        check_kind(play, kind, out_of_order);
    /* Only a failed check is a reason for a private queue. */
    if (play == plays)
        ck_assert_int_eq(fake.queues_created, 1);
    rig_close();
}
END_TEST

START_TEST(calibration_measures_a_wrong_rate_closely)
{
    fake.ns_per_count = 125.0 / 3;
    rig_open(PROFILING);
    let_cltick_learn();
    cl_event event = rig_work(30000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_double_eq_tol((double)rig_take_duration(event), 30e6, 30e3);
    rig_close();
}
END_TEST

START_TEST(a_fast_drift_spoils_no_good_time)
{
    fake.drift = -1e-2;
    rig_open(PROFILING);
    host_sleep(250 * MILLISECOND);
    check_kind(plays, FAKE_KERNEL, false);
    rig_close();
}
END_TEST

START_TEST(without_a_clock_prompt_callbacks_give_the_times)
{
    fake =
        (struct fake_script){.faults = FAKE_EVERY_KIND(FAKE_PLACEHOLDERS), .always_answers = true};
    rig_open(PROFILING);
    let_cltick_learn();
    /* The host's clock is only as prompt as the scheduler, so one good run has to do. */
    bool close = false;
    for (int run = 0; run < 50 && !close; run++) {
        cl_event gate = rig_gate();
        cl_event event = rig_work(5000, gate);
        host_sleep(3 * MILLISECOND);
        ck_assert_int_eq(rig_query(event), NOT_AVAILABLE);
        ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
        ck_assert_cl(clWaitForEvents(1, &event));
        cltick_event_times times = rig_times(event);
        struct fake_truth truth = fake_truth_of(event);
        ck_assert_uint_eq(times.end.source, CLTICK_SOURCE_HOST);
        ck_assert_uint_le(times.queued.ns, truth.queued);
        ck_assert_uint_ge(times.end.ns, truth.end);
        close = times.end.ns - truth.end < times.end.error_ns &&
                times.start.ns + times.start.error_ns - truth.start < 2 * times.start.error_ns;
        ck_assert_cl(clReleaseEvent(event));
        ck_assert_cl(clReleaseEvent(gate));
    }
    ck_assert(close);
    rig_close();
}
END_TEST

START_TEST(without_a_clock_the_first_commands_have_times_too)
{
    enum fake_fault fault = _i ? FAKE_ZEROS : FAKE_PLACEHOLDERS;
    fake = (struct fake_script){.faults = FAKE_EVERY_KIND(fault)};
    rig_open(PROFILING);
    cl_event events[4];
    for (int i = 0; i < COUNT(events); i++)
        events[i] = rig_work(3000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    for (int i = 0; i < COUNT(events); i++) {
        cltick_event_times times = rig_times(events[i]);
        struct fake_truth truth = fake_truth_of(events[i]);
        ck_assert_uint_eq(times.end.source, CLTICK_SOURCE_HOST);
        check_interval("START", (cltick_time){0}, times.start, 0, truth.start);
        check_interval("END", (cltick_time){0}, times.end, 0, truth.end);
        ck_assert_cl(clReleaseEvent(events[i]));
    }
    rig_close();
}
END_TEST

START_TEST(without_a_clock_or_prompt_callbacks_there_are_no_times)
{
    fake = (struct fake_script){.faults = FAKE_EVERY_KIND(FAKE_PLACEHOLDERS),
                                .batches_callbacks = true};
    rig_open(PROFILING);
    let_cltick_learn();
    for (enum fake_kind kind = 0; kind < FAKE_KIND_COUNT; kind++)
        check_learning(kind);
    rig_close();
}
END_TEST

START_TEST(a_trusted_driver_is_not_second_guessed)
{
    fake = (struct fake_script){NVIDIA, .faults = {[FAKE_KERNEL] = FAKE_START_BEFORE_SUBMIT}};
    rig_open(PROFILING);
    long before = fake.commands;
    cl_event event = rig_work(100, NULL);
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_int_eq(fake.commands, before + 1);
    cltick_event_times times;
    ck_assert_cl(cltickGetEventTimes(event, &times));
    ck_assert_uint_eq(times.submit.ns, rig_bare_time(event, CL_PROFILING_COMMAND_SUBMIT));
    ck_assert_cl(clReleaseEvent(event));
    rig_close();
}
END_TEST

START_TEST(nvidia_times_what_waits_on_a_user_event)
{
    fake = (struct fake_script){
        NVIDIA, .faults = {[FAKE_MIGRATION] = FAKE_ZEROS, [FAKE_BARRIER] = FAKE_ZEROS}};
    rig_open(PROFILING);
    cl_event gate = rig_gate();
    wait_for_prober();
    cl_event event = enqueue_kind((enum fake_kind)_i, gate);
    host_sleep(20 * MILLISECOND);
    ck_assert_int_eq(rig_query(event), NOT_AVAILABLE);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &event));
    cltick_event_times times = rig_times(event);
    struct fake_truth truth = fake_truth_of(event);
    ck_assert_uint_gt(times.start.ns - times.queued.ns, 10 * MILLISECOND);
    ck_assert_uint_le(times.end.ns, fake_count_at(truth.end));
    ck_assert_uint_ge(times.end.ns + times.end.error_ns, fake_count_at(truth.end));
    ck_assert_cl(clReleaseEvent(event) | clReleaseEvent(gate));
    rig_close();
}
END_TEST

START_TEST(an_old_driver_gets_no_call_that_it_lacks)
{
    fake = (struct fake_script){.platform_version = "OpenCL 1.1 fake", .lacks_complete = true};
    rig_open(PROFILING);
    cl_event work = rig_work(2000, NULL);
    cl_event marker = NULL;
    ck_assert_cl(clEnqueueMarker(rig.queue, &marker));
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_uint_ge(rig_times(marker).end.ns, rig_times(work).end.ns);
    ck_assert_cl(clReleaseEvent(work));
    ck_assert_cl(clReleaseEvent(marker));
    rig_close();
}
END_TEST

Suite *faults_suite(void)
{
    Suite *suite = suite_create("Faults");
    TCase *tests = rig_case(suite, "faults");
    tcase_add_loop_test(tests, every_time_is_true, 0, 2 * COUNT(plays));
    tcase_add_test(tests, calibration_measures_a_wrong_rate_closely);
    tcase_add_test(tests, a_fast_drift_spoils_no_good_time);
    tcase_add_test(tests, without_a_clock_prompt_callbacks_give_the_times);
    tcase_add_loop_test(tests, without_a_clock_the_first_commands_have_times_too, 0, 2);
    tcase_add_test(tests, without_a_clock_or_prompt_callbacks_there_are_no_times);
    tcase_add_test(tests, a_trusted_driver_is_not_second_guessed);
    tcase_add_loop_test(tests, nvidia_times_what_waits_on_a_user_event, 0, FAKE_KIND_COUNT);
    tcase_add_test(tests, an_old_driver_gets_no_call_that_it_lacks);
    return suite;
}
