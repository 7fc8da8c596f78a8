/* Every type of command has true times (OpenCL API specification, "Profiling Operations on Memory
 * Objects and Kernels"). The command sits between two kernels on an in-order queue, and a user
 * event holds all three back for a time that the host measures. */
#include "conformance/clock.h"
#include "conformance/rig.h"

enum { SIDE = 64, ROW = 4 * SIDE, SIZE = ROW * SIDE, HOLD = 10 * MS };
enum needs { NOTHING, BLOCKS, IMAGES, MAPPED, NATIVE, SVM, SVM_MAPPED, COMMAND_BUFFER, USM };

static const size_t zeros[3] = {0};
static const size_t pixels[3] = {SIDE, SIDE, 1};
static const size_t bytes[3] = {ROW, SIDE, 1};
static const cl_float4 colour = {{0}};

struct props {
    cl_command_queue queue;
    cl_mem buffers[2];
    cl_mem images[2];
    void *mapped;
    char *shared; /* SVM or USM, of twice SIZE */
    cl_command_buffer_khr command_buffer;
    cl_int status;
    char host[SIZE];
};

static void CL_CALLBACK do_nothing(void *arguments)
{
    (void)arguments;
}

/* Stands in for a function that frees, so that every SVM rule can free its memory itself. */
static void CL_CALLBACK keep_svm(cl_command_queue queue, cl_uint count, void *pointers[],
                                 void *data)
{
    (void)queue, (void)count, (void)pointers, (void)data;
}

#define WAITS 1, &gate, event
#define MAP(call) (p->mapped = (call), p->status)

/* X(name, command type, needs, call) */
#define COMMANDS(X)                                                                                \
    X(kernel, NDRANGE_KERNEL, NOTHING,                                                             \
      clEnqueueNDRangeKernel(p->queue, rig_busy_kernel(), 1, NULL, &(size_t){SIDE},                \
                             &(size_t){rig_group_size()}, WAITS))                                  \
    X(task, TASK, NOTHING, clEnqueueTask(p->queue, rig_busy_kernel(), WAITS))                      \
    X(native_kernel, NATIVE_KERNEL, NATIVE,                                                        \
      clEnqueueNativeKernel(p->queue, do_nothing, p->host, 8, 0, NULL, NULL, WAITS))               \
    X(read_buffer, READ_BUFFER, NOTHING,                                                           \
      clEnqueueReadBuffer(p->queue, p->buffers[0], CL_FALSE, 0, SIZE, p->host, WAITS))             \
    X(write_buffer, WRITE_BUFFER, NOTHING,                                                         \
      clEnqueueWriteBuffer(p->queue, p->buffers[0], CL_FALSE, 0, SIZE, p->host, WAITS))            \
    X(blocking_read, READ_BUFFER, BLOCKS,                                                          \
      clEnqueueReadBuffer(p->queue, p->buffers[0], CL_TRUE, 0, SIZE, p->host, WAITS))              \
    X(blocking_write, WRITE_BUFFER, BLOCKS,                                                        \
      clEnqueueWriteBuffer(p->queue, p->buffers[0], CL_TRUE, 0, SIZE, p->host, WAITS))             \
    X(copy_buffer, COPY_BUFFER, NOTHING,                                                           \
      clEnqueueCopyBuffer(p->queue, p->buffers[0], p->buffers[1], 0, 0, SIZE, WAITS))              \
    X(fill_buffer, FILL_BUFFER, NOTHING,                                                           \
      clEnqueueFillBuffer(p->queue, p->buffers[0], &colour, 4, 0, SIZE, WAITS))                    \
    X(read_rect, READ_BUFFER_RECT, NOTHING,                                                        \
      clEnqueueReadBufferRect(p->queue, p->buffers[0], CL_FALSE, zeros, zeros, bytes, 0, 0, 0, 0,  \
                              p->host, WAITS))                                                     \
    X(write_rect, WRITE_BUFFER_RECT, NOTHING,                                                      \
      clEnqueueWriteBufferRect(p->queue, p->buffers[0], CL_FALSE, zeros, zeros, bytes, 0, 0, 0, 0, \
                               p->host, WAITS))                                                    \
    X(copy_rect, COPY_BUFFER_RECT, NOTHING,                                                        \
      clEnqueueCopyBufferRect(p->queue, p->buffers[0], p->buffers[1], zeros, zeros, bytes, 0, 0,   \
                              0, 0, WAITS))                                                        \
    X(map_buffer, MAP_BUFFER, NOTHING,                                                             \
      MAP(clEnqueueMapBuffer(p->queue, p->buffers[0], CL_FALSE, CL_MAP_READ, 0, SIZE, WAITS,       \
                             &p->status)))                                                         \
    X(blocking_map, MAP_BUFFER, BLOCKS,                                                            \
      MAP(clEnqueueMapBuffer(p->queue, p->buffers[0], CL_TRUE, CL_MAP_READ, 0, SIZE, WAITS,        \
                             &p->status)))                                                         \
    X(unmap, UNMAP_MEM_OBJECT, MAPPED,                                                             \
      clEnqueueUnmapMemObject(p->queue, p->buffers[0], p->mapped, WAITS))                          \
    X(migrate, MIGRATE_MEM_OBJECTS, NOTHING,                                                       \
      clEnqueueMigrateMemObjects(p->queue, 1, p->buffers, 0, WAITS))                               \
    X(marker, MARKER, NOTHING, clEnqueueMarkerWithWaitList(p->queue, WAITS))                       \
    X(plain_marker, MARKER, NOTHING, ((void)gate, clEnqueueMarker(p->queue, event)))               \
    X(barrier, BARRIER, NOTHING, clEnqueueBarrierWithWaitList(p->queue, WAITS))                    \
    X(plain_barrier, BARRIER, NOTHING,                                                             \
      ((void)gate, clEnqueueBarrierWithWaitList(p->queue, 0, NULL, event)))                        \
    X(read_image, READ_IMAGE, IMAGES,                                                              \
      clEnqueueReadImage(p->queue, p->images[0], CL_FALSE, zeros, pixels, 0, 0, p->host, WAITS))   \
    X(write_image, WRITE_IMAGE, IMAGES,                                                            \
      clEnqueueWriteImage(p->queue, p->images[0], CL_FALSE, zeros, pixels, 0, 0, p->host, WAITS))  \
    X(copy_image, COPY_IMAGE, IMAGES,                                                              \
      clEnqueueCopyImage(p->queue, p->images[0], p->images[1], zeros, zeros, pixels, WAITS))       \
    X(fill_image, FILL_IMAGE, IMAGES,                                                              \
      clEnqueueFillImage(p->queue, p->images[0], &colour, zeros, pixels, WAITS))                   \
    X(image_to_buffer, COPY_IMAGE_TO_BUFFER, IMAGES,                                               \
      clEnqueueCopyImageToBuffer(p->queue, p->images[0], p->buffers[0], zeros, pixels, 0, WAITS))  \
    X(buffer_to_image, COPY_BUFFER_TO_IMAGE, IMAGES,                                               \
      clEnqueueCopyBufferToImage(p->queue, p->buffers[0], p->images[0], 0, zeros, pixels, WAITS))  \
    X(map_image, MAP_IMAGE, IMAGES,                                                                \
      MAP(clEnqueueMapImage(p->queue, p->images[0], CL_FALSE, CL_MAP_READ, zeros, pixels,          \
                            &(size_t){0}, NULL, WAITS, &p->status)))                               \
    X(svm_copy, SVM_MEMCPY, SVM,                                                                   \
      clEnqueueSVMMemcpy(p->queue, CL_FALSE, p->shared + SIZE, p->shared, SIZE, WAITS))            \
    X(svm_fill, SVM_MEMFILL, SVM,                                                                  \
      clEnqueueSVMMemFill(p->queue, p->shared, &colour, 4, SIZE, WAITS))                           \
    X(svm_map, SVM_MAP, SVM,                                                                       \
      clEnqueueSVMMap(p->queue, CL_FALSE, CL_MAP_READ, p->shared, SIZE, WAITS))                    \
    X(svm_unmap, SVM_UNMAP, SVM_MAPPED, clEnqueueSVMUnmap(p->queue, p->shared, WAITS))             \
    X(svm_migrate, SVM_MIGRATE_MEM, SVM,                                                           \
      clEnqueueSVMMigrateMem(p->queue, 1, (const void *[]){p->shared}, NULL, 0, WAITS))            \
    X(svm_free, SVM_FREE, SVM,                                                                     \
      clEnqueueSVMFree(p->queue, 1, (void **)&p->shared, keep_svm, NULL, WAITS))                   \
    X(command_buffer, COMMAND_BUFFER_KHR, COMMAND_BUFFER,                                          \
      LOOK_UP(clEnqueueCommandBufferKHR)(0, NULL, p->command_buffer, WAITS))                       \
    X(usm_copy, MEMCPY_INTEL, USM,                                                                 \
      LOOK_UP(clEnqueueMemcpyINTEL)(p->queue, CL_FALSE, p->shared + SIZE, p->shared, SIZE, WAITS)) \
    X(usm_fill, MEMFILL_INTEL, USM,                                                                \
      LOOK_UP(clEnqueueMemFillINTEL)(p->queue, p->shared, &colour, 4, SIZE, WAITS))

struct command {
    cl_command_type type;
    enum needs needs;
    cl_int (*enqueue)(struct props *p, cl_event gate, cl_event *event);
};

static void prepare(struct props *p, const struct command *command)
{
    enum needs needs = command->needs;
    if (needs == NATIVE &&
        !(rig_device_number(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL))
        rule_skip("the device has no native kernels");
    if ((needs == SVM || needs == SVM_MAPPED) && !rig_device_number(CL_DEVICE_SVM_CAPABILITIES))
        rule_skip("the device has no shared virtual memory");
    if (needs == USM && !rig_has_extension("cl_intel_unified_shared_memory"))
        rule_skip("the device has no unified shared memory");
    if (command->type == CL_COMMAND_SVM_MIGRATE_MEM)
        rig_need_version(210);

    p->queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    for (size_t i = 0; i < 2; i++) {
        p->buffers[i] = rig_buffer(SIZE, p->host);
        p->images[i] = needs == IMAGES ? rig_image(SIDE) : NULL;
    }
    if (needs == MAPPED)
        REQUIRE_SUCCESS(MAP(clEnqueueMapBuffer(p->queue, p->buffers[0], CL_TRUE, CL_MAP_WRITE, 0,
                                               SIZE, 0, NULL, NULL, &p->status)));
    if (needs == SVM || needs == SVM_MAPPED)
        p->shared = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 2 * SIZE, 0);
    /* PoCL 6 skips a map that has no event, and then crashes in an unmap that has one. */
    if (needs == SVM_MAPPED)
        REQUIRE_SUCCESS(clEnqueueSVMMap(p->queue, CL_TRUE, CL_MAP_WRITE, p->shared, SIZE, 0, NULL,
                                        rig_event_slot()));
    if (needs == USM)
        p->shared =
            LOOK_UP(clDeviceMemAllocINTEL)(rig.context, rig.device, NULL, 2 * SIZE, 0, NULL);
    if (needs == COMMAND_BUFFER)
        p->command_buffer = rig_command_buffer(p->queue, SIDE);
}

static void clean_up(struct props *p, const struct command *command)
{
    if (command->type == CL_COMMAND_MAP_BUFFER || command->type == CL_COMMAND_MAP_IMAGE)
        clEnqueueUnmapMemObject(p->queue, p->images[0] ? p->images[0] : p->buffers[0], p->mapped, 0,
                                NULL, NULL);
    if (command->type == CL_COMMAND_SVM_MAP)
        clEnqueueSVMUnmap(p->queue, p->shared, 0, NULL, NULL);
    REQUIRE_SUCCESS(clFinish(p->queue));
    if (command->needs == USM)
        LOOK_UP(clMemFreeINTEL)(rig.context, p->shared);
    else if (p->shared)
        clSVMFree(rig.context, p->shared);
}

static void has_true_times(const struct command *command)
{
    struct props props = {0};
    prepare(&props, command);
    size_t work = rig_busy_size(2);
    cl_event gate = rig_user_event();
    cl_event *event = rig_event_slot();
    bool held = command->needs != BLOCKS;

    cl_event before = rig_launch(props.queue, work, gate);
    if (!held)
        REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_long called = host_now();
    rule_require_status(command->enqueue(&props, gate, event), CL_SUCCESS, "the enqueue");
    cl_long returned = host_now();
    cl_event after = rig_launch(props.queue, work, NULL);
    if (held)
        host_sleep(HOLD);
    cl_long released = host_now();
    if (held)
        REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_wait(*event);
    rig_wait(after);
    cl_long ended = host_now();

    struct times times = times_of(*event);
    struct times earlier = times_of(before);
    require_at_most(elapsed(times.queued, times.complete), ended - called, "COMPLETE - QUEUED");
    require_order(earlier.end, times.start, "it starts before the previous command ends");
    require_order(times.end, times_of(after).start, "it ends after the next command starts");
    if (held) {
        require_at_least(elapsed(times.queued, times.start), released - returned, "START - QUEUED");
        require_at_most(elapsed(times.start, times.complete), ended - released, "COMPLETE - START");
    } else {
        require_at_least(elapsed(earlier.queued, times.end), 0, "END - the previous QUEUED");
        REQUIRE(times.queued > earlier.queued, "its QUEUED is not after the previous command's");
    }
    clean_up(&props, command);
}

#define DEFINE_COMMAND(name, type, needs, call)                                                    \
    static cl_int enqueue_##name(struct props *p, cl_event gate, cl_event *event)                  \
    {                                                                                              \
        return call;                                                                               \
    }                                                                                              \
    static void check_##name(void)                                                                 \
    {                                                                                              \
        has_true_times(&(struct command){CL_COMMAND_##type, needs, enqueue_##name});               \
    }
COMMANDS(DEFINE_COMMAND)

#define COMMAND_RULE(name, type, needs, call)                                                      \
    {#name, "CL_COMMAND_" #type " has true times, between its neighbours'", check_##name},
static const struct rule rules[] = {COMMANDS(COMMAND_RULE)};
DEFINE_RULE_GROUP(command, rules);
