/* A driver copies ordinary memory through page-locked memory on one thread, which fills a seventh
 * of an H100's bus. For large arrays several threads do that here.
 *
 * Commands on the program's queue go through the library's own door, so that recordings show them.
 */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/memory/transfer.h"

#include "runtime/driver.h"
#include "runtime/event/call.h"
#include "runtime/os/process.h"
#include "runtime/os/thread.h"
#include "runtime/primitives/sizes.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Smaller chunks, or fewer of them, do not repay their commands and threads. */
enum { CHUNK_BYTES = 4 << 20, LEAST_CHUNKS = 4, MOST_THREADS = 8 };

struct copy_thread {
    const struct transfer *transfer;
    atomic_size_t *claimed_bytes;
    char *slot;
    os_thread thread;
    cl_int status;
};

cl_int transfer_settle(cl_event event)
{
    if (!event)
        return CL_SUCCESS;
    cl_int status = call_wait(event);
    clReleaseEvent(event);
    return status;
}

static cl_int range_copy(const struct transfer *transfer, size_t offset, size_t bytes, char *memory,
                         cl_bool blocking)
{
    /* PoCL reports success for a blocking copy that was cancelled. */
    cl_event event = NULL;
    cl_event *wanted = call_outlook(transfer->queue).risk == CALL_RISK_PRESENT ? &event : NULL;
    offset += transfer->offset;
    cl_int status = transfer->to_host
                        ? clEnqueueReadBuffer(transfer->queue, transfer->buffer, blocking, offset,
                                              bytes, memory, 0, NULL, wanted)
                        : clEnqueueWriteBuffer(transfer->queue, transfer->buffer, blocking, offset,
                                               bytes, memory, 0, NULL, wanted);
    return status ? status : transfer_settle(event);
}

/* Reading a buffer into the memory that it uses is allowed for this purpose. */
cl_int transfer_refresh(const struct transfer *transfer)
{
    return range_copy(transfer, 0, transfer->bytes, transfer->host, CL_FALSE);
}

/* Whether a unit has changed is often unpredictable, so its address is chosen, not a branch. */
#define WRITE_CHANGES(unit)                                                                        \
    for (size_t at = 0; at < bytes; at += sizeof(unit)) {                                          \
        char *place = memcmp(now + at, before + at, sizeof(unit)) != 0 ? host : before;            \
        memcpy(place + at, now + at, sizeof(unit));                                                \
    }

static void write_changes(char *host, const char *now, char *before, size_t bytes,
                          size_t unit_bytes)
{
    if (unit_bytes == sizeof(uint64_t))
        WRITE_CHANGES(uint64_t)
    else if (unit_bytes == sizeof(uint32_t))
        WRITE_CHANGES(uint32_t)
    else if (unit_bytes == sizeof(uint16_t))
        WRITE_CHANGES(uint16_t)
    else
        WRITE_CHANGES(uint8_t)
}

/* Moves one chunk by way of `slot`. */
static cl_int chunk_copy(const struct transfer *transfer, size_t offset, size_t bytes, char *slot)
{
    char *host = transfer->host + offset;
    char *snapshot = transfer->snapshot ? transfer->snapshot + offset : NULL;
    if (!transfer->to_host) {
        memcpy(slot, host, bytes);
        if (snapshot)
            memcpy(snapshot, slot, bytes);
    }
    cl_int status = range_copy(transfer, offset, bytes, slot, CL_TRUE);
    if (status || !transfer->to_host)
        return status;
    if (snapshot)
        write_changes(host, slot, snapshot, bytes, transfer->unit_bytes);
    else
        memcpy(host, slot, bytes);
    return CL_SUCCESS;
}

static void *copy_thread_run(void *data)
{
    struct copy_thread *copier = data;
    const struct transfer *transfer = copier->transfer;
    while (!copier->status) {
        size_t offset = atomic_fetch_add(copier->claimed_bytes, CHUNK_BYTES);
        if (offset >= transfer->bytes)
            break;
        size_t bytes = size_min(transfer->bytes - offset, CHUNK_BYTES);
        copier->status = chunk_copy(transfer, offset, bytes, copier->slot);
    }
    return NULL;
}

void staging_release(struct staging *staging)
{
    if (staging->memory) {
        driver.clEnqueueUnmapMemObject(staging->queue, staging->buffer, staging->memory, 0, NULL,
                                       NULL);
        driver.clFinish(staging->queue);
    }
    if (staging->buffer)
        driver.clReleaseMemObject(staging->buffer);
    if (staging->queue)
        driver.clReleaseCommandQueue(staging->queue);
    *staging = (struct staging){0};
}

/* Page-locked memory is scarce, so this may leave none. */
static void staging_create(struct staging *staging, const struct transfer *transfer)
{
    size_t cores = process_core_count();
    if (cores < 2)
        return;
    staging->slots = size_min(cores, MOST_THREADS);
    size_t bytes = staging->slots * CHUNK_BYTES;
    staging->queue = driver.clCreateCommandQueue(transfer->context, transfer->device->id, 0, NULL);
    staging->buffer =
        driver.clCreateBuffer(transfer->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
    if (staging->queue && staging->buffer)
        staging->memory =
            driver.clEnqueueMapBuffer(staging->queue, staging->buffer, CL_TRUE,
                                      CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, NULL);
    if (!staging->memory)
        staging_release(staging);
}

static cl_int copy_threads_run(const struct transfer *transfer, const struct staging *staging)
{
    /* An earlier command may still be writing the host's memory. */
    cl_int status = clFinish(transfer->queue);
    if (status)
        return status;
    atomic_size_t claimed_bytes = 0;
    struct copy_thread copiers[MOST_THREADS];
    for (size_t c = 0; c < MOST_THREADS; c++)
        copiers[c] =
            (struct copy_thread){.transfer = transfer,
                                 .claimed_bytes = &claimed_bytes,
                                 .slot = staging->memory + c % staging->slots * CHUNK_BYTES};

    /* This thread is the first. It takes the chunks of any that cannot be started. */
    size_t wanted = size_min(staging->slots, divide_up(transfer->bytes, CHUNK_BYTES)), running = 1;
    while (running < wanted &&
           thread_start_joinable(&copiers[running].thread, copy_thread_run, &copiers[running]) == 0)
        running++;
    copy_thread_run(&copiers[0]);
    for (size_t c = 0; c < running; c++) {
        if (c > 0)
            thread_join(copiers[c].thread);
        status = status ? status : copiers[c].status;
    }
    return status;
}

cl_int transfer_run(const struct transfer *transfer, struct staging *staging)
{
    bool staged = transfer->device->target.forward_progress &&
                  transfer->bytes >= (size_t)LEAST_CHUNKS * CHUNK_BYTES;
    if (staged && !staging->memory)
        staging_create(staging, transfer);
    if (staged && staging->memory)
        return copy_threads_run(transfer, staging);
    if (!transfer->snapshot)
        return range_copy(transfer, 0, transfer->bytes, transfer->host, CL_TRUE);
    struct staging plain = {.memory = malloc(size_min(transfer->bytes, CHUNK_BYTES)), .slots = 1};
    cl_int status = plain.memory ? copy_threads_run(transfer, &plain) : CL_OUT_OF_HOST_MEMORY;
    free(plain.memory);
    return status;
}
