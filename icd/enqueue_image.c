/* Commands on images, and on objects shared with graphics. */
#include "icd/enqueue.h"

/* Only a recording has a use for it. */
static size_t image_bytes(cl_mem image, const size_t *region)
{
    size_t pixel_size = 0;
    if (recorder_enabled && image)
        (void)driver.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size,
                                    NULL);
    return pixel_size * region_volume(region);
}

BLOCKING_ENQUEUE(clEnqueueReadImage,
                 (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                  const size_t *region, size_t row_pitch, size_t slice_pitch, void *host, WAITS),
                 (queue, image, blocking, origin, region, row_pitch, slice_pitch, host, WAITS_ON),
                 CL_COMMAND_READ_IMAGE, .bytes = image_bytes(image, region))

BLOCKING_ENQUEUE(clEnqueueWriteImage,
                 (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                  const size_t *region, size_t row_pitch, size_t slice_pitch, const void *host,
                  WAITS),
                 (queue, image, blocking, origin, region, row_pitch, slice_pitch, host, WAITS_ON),
                 CL_COMMAND_WRITE_IMAGE, .bytes = image_bytes(image, region))

ENQUEUE(clEnqueueCopyImage,
        (cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
         const size_t *target_origin, const size_t *region, WAITS),
        (queue, source, target, source_origin, target_origin, region, WAITS_ON),
        CL_COMMAND_COPY_IMAGE, .bytes = image_bytes(source, region))

ENQUEUE(clEnqueueFillImage,
        (cl_command_queue queue, cl_mem image, const void *colour, const size_t *origin,
         const size_t *region, WAITS),
        (queue, image, colour, origin, region, WAITS_ON), CL_COMMAND_FILL_IMAGE,
        .bytes = image_bytes(image, region))

ENQUEUE(clEnqueueCopyImageToBuffer,
        (cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
         const size_t *region, size_t offset, WAITS),
        (queue, image, buffer, origin, region, offset, WAITS_ON), CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        .bytes = image_bytes(image, region))

ENQUEUE(clEnqueueCopyBufferToImage,
        (cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset, const size_t *origin,
         const size_t *region, WAITS),
        (queue, buffer, image, offset, origin, region, WAITS_ON), CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        .bytes = image_bytes(image, region))

#define IMAGE_MAP                                                                                  \
    cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,                    \
        const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch, WAITS
#define IMAGE_MAP_ON queue, image, blocking, flags, origin, region, row_pitch, slice_pitch, WAITS_ON

static cl_int map_image(IMAGE_MAP, void **mapped)
{
    cl_int status = CL_SUCCESS;
    return SUBMIT(queue_find(queue), "clEnqueueMapImage",
                  (*mapped = driver.clEnqueueMapImage(IMAGE_MAP_ON, &status), status),
                  CL_COMMAND_MAP_IMAGE, .bytes = image_bytes(image, region));
}

HOOK(void *, clEnqueueMapImage, (IMAGE_MAP, cl_int *errcode_ret), (IMAGE_MAP_ON, errcode_ret))
{
    void *mapped = NULL;
    cl_int status = map_image(IMAGE_MAP_ON, &mapped);
    return mapping_result(mapped, status, errcode_ret);
}

#define SHARING_ENQUEUE(name, type)                                                                \
    ENQUEUE(name, (cl_command_queue queue, cl_uint count, const cl_mem *objects, WAITS),           \
            (queue, count, objects, WAITS_ON), type, .bytes = 0)

SHARING_ENQUEUE(clEnqueueAcquireGLObjects, CL_COMMAND_ACQUIRE_GL_OBJECTS)
SHARING_ENQUEUE(clEnqueueReleaseGLObjects, CL_COMMAND_RELEASE_GL_OBJECTS)
SHARING_ENQUEUE(clEnqueueAcquireEGLObjectsKHR, CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR)
SHARING_ENQUEUE(clEnqueueReleaseEGLObjectsKHR, CL_COMMAND_RELEASE_EGL_OBJECTS_KHR)
