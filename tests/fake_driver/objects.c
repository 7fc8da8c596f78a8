/* Reference counts, contexts, queues and buffers. */
#include "tests/fake_driver/objects.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *object_create(enum object_type type, size_t size, void *parent, cl_int *errcode_ret)
{
    if (fake.frees_contexts && object_is(parent, CONTEXT) && fake_context_holders(parent) == 0)
        abort();
    struct object *object = must_fail() ? NULL : calloc(1, size);
    if (errcode_ret)
        *errcode_ret = object ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    if (!object)
        return NULL;
    *object = (struct object){&dispatch, type, 1, parent, NULL};
    pthread_mutex_lock(&lock);
    if (parent)
        object->parent->references++;
    pthread_mutex_unlock(&lock);
    fake.live_objects++;
    fake.live_events += type == EVENT;
    return object;
}

bool object_is(const void *object, enum object_type type)
{
    return object && ((const struct object *)object)->type == type;
}

/* Follows the references that would keep a context alive if events held none. */
static void count_holders(void *object, int change)
{
    cl_command_queue queue = object;
    if (object_is(object, CONTEXT) &&
        atomic_fetch_add(&((cl_context)object)->holders, change) == 0 && fake.frees_contexts)
        abort();
    if (object_is(object, QUEUE) && atomic_fetch_add(&queue->program_references, change) == -change)
        ((cl_context)queue->object.parent)->holders--;
}

int fake_context_holders(cl_context context)
{
    return context->holders;
}

cl_int object_retain(void *object)
{
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    count_holders(object, 1);
    pthread_mutex_lock(&lock);
    ((struct object *)object)->references++;
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

void object_release_locked(struct object *object)
{
    while (object && --object->references == 0) {
        struct object *parent = object->parent;
        fake.live_objects--;
        fake.live_events -= object->type == EVENT;
        free(object->data);
        free(object);
        object = parent;
    }
}

cl_int object_release(void *object)
{
    pthread_mutex_lock(&lock);
    cl_command_queue queue = object_is(object, QUEUE) ? object : NULL;
    if (queue)
        device_flush_locked(queue);
    while (queue && fake.release_waits && queue->program_references == 1 && queue->pending)
        (void)device_wait_locked(queue->pending->prev);
    count_holders(object, -1);
    object_release_locked(object);
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

#define COUNTED(Name, type)                                                                        \
    static cl_int retain_##Name(type object)                                                       \
    {                                                                                              \
        return object_retain(object);                                                              \
    }                                                                                              \
    static cl_int release_##Name(type object)                                                      \
    {                                                                                              \
        return object_release(object);                                                             \
    }
#define FOR_EACH_COUNTED(X)                                                                        \
    X(Context, cl_context)                                                                         \
    X(CommandQueue, cl_command_queue)                                                              \
    X(MemObject, cl_mem) X(Program, cl_program) X(Kernel, cl_kernel) X(Event, cl_event)
FOR_EACH_COUNTED(COUNTED)

static cl_context
create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
               void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
               void *user_data, cl_int *errcode_ret)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)user_data;
    if (fake.context_call_ns)
        usleep((useconds_t)(fake.context_call_ns / 1000));
    cl_context context = object_create(CONTEXT, sizeof *context, NULL, errcode_ret);
    if (context)
        context->holders = 1;
    return context;
}

static cl_int get_context_info(cl_context context, cl_context_info name, QUESTION)
{
    (void)context;
    enum { MOST_DEVICES = 512 };
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 1 + fake.more_devices % MOST_DEVICES;
    for (cl_uint i = 0; i < count; i++)
        devices[i] = &the_device;
    if (name == CL_CONTEXT_DEVICES)
        return answer((struct question){capacity, value, size_ret}, devices,
                      count * sizeof(cl_device_id));
    return name == CL_CONTEXT_NUM_DEVICES ? ANSWER(cl_uint, count) : CL_INVALID_VALUE;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *errcode_ret)
{
    (void)device;
    if (properties &
        ~(cl_bitfield)(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        *errcode_ret = CL_INVALID_VALUE;
        return NULL;
    }
    cl_command_queue queue = object_create(QUEUE, sizeof *queue, context, errcode_ret);
    if (queue) {
        queue->properties = properties;
        queue->program_references = 1;
        context->holders++;
        fake.queues_created++;
    }
    return queue;
}

static cl_command_queue create_queue_with_list(cl_context context, cl_device_id device,
                                               const cl_queue_properties *list, cl_int *errcode_ret)
{
    bool has_flags = list && list[0] == CL_QUEUE_PROPERTIES;
    cl_command_queue queue = create_queue(context, device, has_flags ? list[1] : 0, errcode_ret);
    if (queue && list) {
        queue->list_length = has_flags ? 3 : 1;
        memcpy(queue->list, list, (queue->list_length - 1) * sizeof *list);
    }
    return queue;
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, QUESTION)
{
    if (!object_is(queue, QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    pthread_mutex_lock(&lock);
    cl_uint references = queue->object.references;
    pthread_mutex_unlock(&lock);
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(void *, queue->object.parent);
    case CL_QUEUE_DEVICE:
        return ANSWER(cl_device_id, &the_device);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer((struct question){capacity, value, size_ret}, queue->list,
                      queue->list_length * sizeof *queue->list);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(cl_uint, references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *errcode_ret)
{
    (void)host;
    cl_mem buffer = object_create(BUFFER, sizeof *buffer, context, errcode_ret);
    if (buffer) {
        buffer->size = size;
        buffer->flags = flags;
    }
    return buffer;
}

static cl_int get_buffer_info(cl_mem buffer, cl_mem_info name, QUESTION)
{
    if (!object_is(buffer, BUFFER))
        return CL_INVALID_MEM_OBJECT;
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return ANSWER(cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return ANSWER(size_t, buffer->size);
    case CL_MEM_OFFSET:
        return ANSWER(size_t, 0);
    case CL_MEM_CONTEXT:
        return ANSWER(void *, buffer->object.parent);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_MEM_HOST_PTR:
        return ANSWER(void *, NULL);
    default:
        return CL_INVALID_VALUE;
    }
}

void install_objects(void)
{
#define INSTALL(Name, type)                                                                        \
    dispatch.clRetain##Name = retain_##Name;                                                       \
    dispatch.clRelease##Name = release_##Name;
    FOR_EACH_COUNTED(INSTALL)
    dispatch.clCreateContext = create_context;
    dispatch.clGetContextInfo = get_context_info;
    dispatch.clCreateCommandQueue = create_queue;
    dispatch.clCreateCommandQueueWithProperties = create_queue_with_list;
    dispatch.clGetCommandQueueInfo = get_queue_info;
    dispatch.clCreateBuffer = create_buffer;
    dispatch.clGetMemObjectInfo = get_buffer_info;
}
