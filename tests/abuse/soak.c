/* Eight threads share a few contexts and queues, and replace them under each other's feet, while
 * they run random primitives, hold commands behind user events and release things in any order.
 *
 * TEST_COMMANDS sets how many commands to enqueue (a million by default), and TEST_SEED the dice.
 */
#include "tests/primitives/properties/properties.h"
#include "tests/support/harness.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 8, SITES = 3, QUEUES = 3, LONGEST_CHAIN = 64, PHASES = 5 };

/* A context and its queues: plain, profiling, and profiling out of order. */
static struct site {
    pthread_mutex_t lock;
    cl_context context;
    cl_command_queue queues[QUEUES];
} sites[SITES];

static cl_command_queue_properties properties[QUEUES] = {0, CL_QUEUE_PROFILING_ENABLE,
                                                         CL_QUEUE_PROFILING_ENABLE};
static atomic_size_t commands;
static size_t phase_end;

/* libcheck's assertions take a lock and write to a pipe even when they hold. */
#define expect(condition)                                                                          \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("%s; last error: %s", #condition, cltickGetLastError());                  \
    } while (0)

struct visit {
    struct random *random;
    cl_context context;
    cl_command_queue queue;
    cl_command_queue_properties properties;
};

/* PoCL 6 locks a queue after it has dropped its last command's reference to it, and aborts if the
 * program has released the queue meanwhile. There, replaced queues live until the phase ends. */
static bool keeps_old_queues;
static cl_command_queue old_queues[1 << 14];
static atomic_size_t old_queue_count;

static void release_old_queues(void)
{
    if (old_queue_count)
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    while (old_queue_count)
        expect(clReleaseCommandQueue(old_queues[--old_queue_count]) == CL_SUCCESS);
}

static void renew_queue(struct site *site, size_t index)
{
    cl_command_queue old = site->queues[index];
    if (old && keeps_old_queues) {
        size_t place = old_queue_count++;
        expect(place < sizeof old_queues / sizeof *old_queues);
        old_queues[place] = old;
        old = NULL;
    }
    site->queues[index] = harness_queue(site->context, properties[index]);
    expect(!old || clReleaseCommandQueue(old) == CL_SUCCESS);
}

/* The old context is released before its queues, and other threads may still be using both. */
static void renew_site(struct site *site)
{
    expect(!site->context || clReleaseContext(site->context) == CL_SUCCESS);
    site->context = harness_context();
    for (size_t i = 0; i < QUEUES; i++)
        renew_queue(site, i);
}

static void run_primitive(const struct visit *visit)
{
    struct random *random = visit->random;
    enum primitive_id primitive = (enum primitive_id)random_below(random, PRIMITIVE_COUNT);
    size_t length = random_below(random, random_one_in(random, 200) ? 200000 : 300);
    struct trial trial = plain_trial(primitive, visit->context, visit->queue, length);
    trial.random.state = random_bits(random);
    if (visit->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE || random_one_in(random, 3))
        trial.mode = TRIAL_HELD;
    else if (random_one_in(random, 4))
        trial.mode = TRIAL_HOST;
    if (!property_holds(&trial))
        ck_abort_msg("%s of %zu items: %s", primitives[primitive].name, length, trial.failure);
    commands += trial.commands;
}

static void shuffle(cl_event *events, size_t count, struct random *random)
{
    for (size_t i = count; i > 1; i--) {
        size_t other = random_below(random, i);
        cl_event moved = events[other];
        events[other] = events[i - 1];
        events[i - 1] = moved;
    }
}

static void expect_times(const struct visit *visit, cl_event event)
{
    cltick_event_times times;
    cl_int status = cltickGetEventTimes(event, &times);
    if (visit->properties & CL_QUEUE_PROFILING_ENABLE)
        expect(status == CL_SUCCESS && times.queued.ns <= times.start.ns &&
               times.start.ns <= times.end.ns);
    else
        expect(status == CL_PROFILING_INFO_NOT_AVAILABLE);
}

/* Each scan in place of {1, n} gives {1, n + 1}, so the result counts the scans that ran in turn.
 */
static void run_chain(const struct visit *visit)
{
    struct random *random = visit->random;
    cl_uint pair[2] = {1, 0};
    cl_mem buffer = clCreateBuffer(visit->context, CL_MEM_COPY_HOST_PTR, sizeof pair, pair, NULL);
    cltick_array array = {.buffer = buffer, .type = CLTICK_U32};
    cltick_scan_desc desc = {.count = 2, .input = array, .output = array};
    cl_event links[LONGEST_CHAIN];
    cl_event gates[LONGEST_CHAIN];
    size_t length = 1 + random_below(random, LONGEST_CHAIN);
    size_t gate_count = 0;
    cl_uint scans = 0;
    for (size_t i = 0; i < length; i++) {
        cl_event waits[2] = {i ? links[i - 1] : NULL};
        cl_uint wait_count = i > 0;
        if (i == 0 || random_one_in(random, 16))
            waits[wait_count++] = gates[gate_count++] = clCreateUserEvent(visit->context, NULL);
        bool is_scan = !random_one_in(random, 4);
        scans += is_scan;
        expect((is_scan ? cltickEnqueueScan(visit->queue, &desc, wait_count, waits, &links[i])
                        : clEnqueueMarkerWithWaitList(visit->queue, wait_count, waits,
                                                      &links[i])) == CL_SUCCESS);
    }
    cl_event read = NULL;
    expect(clEnqueueReadBuffer(visit->queue, buffer, CL_FALSE, 0, sizeof pair, pair, 1,
                               &links[length - 1], &read) == CL_SUCCESS);
    expect(clReleaseMemObject(buffer) == CL_SUCCESS);

    shuffle(links, length, random);
    shuffle(gates, gate_count, random);
    size_t kept = random_below(random, length + 1);
    for (size_t i = kept; i < length; i++)
        expect(clReleaseEvent(links[i]) == CL_SUCCESS);
    for (size_t i = 0; i < gate_count; i++)
        expect(clSetUserEventStatus(gates[i], CL_COMPLETE) == CL_SUCCESS &&
               clReleaseEvent(gates[i]) == CL_SUCCESS);
    expect(clWaitForEvents(1, &read) == CL_SUCCESS && clReleaseEvent(read) == CL_SUCCESS);
    expect(pair[1] == scans);
    for (size_t i = 0; i < kept; i++) {
        if (random_one_in(random, 2))
            expect_times(visit, links[i]);
        expect(clReleaseEvent(links[i]) == CL_SUCCESS);
    }
    commands += length + 1;
}

static void *soak(void *random)
{
    while (commands < phase_end) {
        struct site *site = &sites[random_below(random, SITES)];
        size_t index = random_below(random, QUEUES);
        pthread_mutex_lock(&site->lock);
        /* The first site stays, so that memory that grows with a queue's age shows too. */
        if (site != sites && random_one_in(random, 8000))
            renew_site(site);
        else if (site != sites && random_one_in(random, 100))
            renew_queue(site, index);
        struct visit visit = {random, site->context, site->queues[index], properties[index]};
        expect(clRetainContext(visit.context) == CL_SUCCESS &&
               clRetainCommandQueue(visit.queue) == CL_SUCCESS);
        pthread_mutex_unlock(&site->lock);

        if (random_one_in(random, 8000))
            expect(cltickReleaseCaches(visit.context) == CL_SUCCESS);
        (random_one_in(random, 2) ? run_chain : run_primitive)(&visit);

        bool context_first = random_one_in(random, 2);
        expect(!context_first || clReleaseContext(visit.context) == CL_SUCCESS);
        expect(clReleaseCommandQueue(visit.queue) == CL_SUCCESS);
        expect(context_first || clReleaseContext(visit.context) == CL_SUCCESS);
    }
    return NULL;
}

/* With the caches filled afresh, so that one phase compares with another: their scratch follows the
 * longest recent calls, and differs by megabytes. */
static size_t heap_in_use(void)
{
    expect(cltickReleaseCaches(NULL) == CL_SUCCESS);
    for (struct site *site = sites; site < sites + SITES; site++)
        for (enum primitive_id primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
            struct trial trial = plain_trial(primitive, site->context, site->queues[0], 100);
            expect(property_holds(&trial));
        }
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(results_stay_right_and_memory_stays_flat)
{
    cl_command_queue_properties offered = 0;
    ck_assert_cl(clGetDeviceInfo(harness_device(), CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
                                 sizeof offered, &offered, NULL));
    properties[QUEUES - 1] |= offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    char version[256] = "";
    ck_assert_cl(
        clGetDeviceInfo(harness_device(), CL_DRIVER_VERSION, sizeof version, version, NULL));
    keeps_old_queues = strncmp(version, "6.", 2) == 0;
    if (keeps_old_queues)
        puts("skipped on PoCL 6, which can abort there: the last release of a busy queue");
    for (size_t i = 0; i < SITES; i++) {
        pthread_mutex_init(&sites[i].lock, NULL);
        renew_site(&sites[i]);
    }
    struct random dice[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        dice[i].state = harness_setting("TEST_SEED", 1) << 32 | i << 24;

    size_t total = harness_setting("TEST_COMMANDS", 1000000);
    size_t heap[PHASES];
    heap_in_use();
    for (size_t phase = 0; phase < PHASES; phase++) {
        phase_end = total / PHASES * (phase + 1);
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++)
            ck_assert_int_eq(pthread_create(&threads[i], NULL, soak, &dice[i]), 0);
        for (size_t i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        release_old_queues();
        heap[phase] = heap_in_use();
        printf("%zu commands: %zu KiB of heap\n", commands, heap[phase] >> 10);
        (void)fflush(stdout);
    }
    /* A leak grows in most phases. PoCL grows in single steps, 100 MB at its first compilation, and
     * by some 400 KiB a phase for the programs that it loads. The rest of the allowance is about
     * the smallest block that malloc gives, lost once in ten commands. */
    enum { ALLOWED_GROWTH = 1 << 20 };
    if (heap[0] == 0)
        harness_note_skip("flat memory", "a sanitizer has replaced malloc");
    size_t phases_that_grew = 0;
    for (size_t phase = 1; phase < PHASES; phase++)
        phases_that_grew += heap[phase] > heap[phase - 1] + ALLOWED_GROWTH;
    ck_assert_uint_le(phases_that_grew, (PHASES - 1) / 2);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("Soak");
    TCase *tcase = tcase_create("soak");
    tcase_set_timeout(tcase, 0);
    tcase_add_test(tcase, results_stay_right_and_memory_stays_flat);
    suite_add_tcase(suite, tcase);
    return harness_run(suite);
}
