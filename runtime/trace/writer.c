#include "runtime/trace/writer.h"

#include "runtime/trace/origin.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Chunks double from one block up to this, so that a short run leaves a small file. */
enum { FULL_CHUNK_SIZE = 256 << 10 };

static _Atomic uint64_t *shared_field(const struct trace_writer *writer, size_t offset)
{
    return (_Atomic uint64_t *)(void *)(writer->header + offset);
}

/* Adds to a header field that other processes update too, and gives its old value. No lock is
 * taken, since a process may be stopped or killed at any point. */
static uint64_t shared_add(const struct trace_writer *writer, size_t offset, uint64_t amount)
{
    _Atomic uint64_t *field = shared_field(writer, offset);
    uint64_t old = atomic_load(field);
    while (!atomic_compare_exchange_weak(field, &old, htole64(le64toh(old) + amount)))
        continue;
    return le64toh(old);
}

static const char *describe(int error)
{
    switch (error) {
    case EBADMSG:
        return "the file is not a recording that this version of cltick opened";
    case EREMOTE:
        return "the recording belongs to another machine; start cltick run on this one";
    case ESTALE:
        return "the file was replaced";
    default:
        return strerror(error);
    }
}

void trace_writer_stop(struct trace_writer *writer, int error)
{
    if (writer->error)
        return;
    writer->error = error;
    writer->room = 0;
    if (writer->header)
        atomic_store(shared_field(writer, HEADER_STOP_ERROR), htole64((uint64_t)error));
    (void)fprintf(stderr, "cltick: process %ld runs on, but is no longer recorded: %s\n",
                  (long)getpid(), describe(error));
}

void trace_writer_count_unrecorded(struct trace_writer *writer)
{
    if (writer->header)
        (void)shared_add(writer, HEADER_UNRECORDED, 1);
}

static int map_header(struct trace_writer *writer, int file)
{
    struct stat status;
    uint8_t header[TRACE_BLOCK_SIZE];
    if (fstat(file, &status) != 0)
        return errno;
    if (pread(file, header, sizeof header, 0) != sizeof header ||
        memcmp(header, TRACE_MAGIC, strlen(TRACE_MAGIC)) != 0 ||
        trace_load(header + HEADER_VERSION, 4) != TRACE_VERSION)
        return EBADMSG;
    /* Shared mappings are coherent only within one machine. */
    uint64_t ours = trace_boot_id();
    uint64_t theirs = trace_load(header + HEADER_BOOT_ID, 8);
    if (ours && theirs && ours != theirs)
        return EREMOTE;

    /* The mapping keeps this lock for as long as the process lives, which tells `cltick run` that
     * the chunks may still change. */
    (void)TEMP_FAILURE_RETRY(flock(file, LOCK_SH));
    void *mapping = mmap(NULL, TRACE_BLOCK_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapping == MAP_FAILED)
        return errno;
    (void)madvise(mapping, TRACE_BLOCK_SIZE, MADV_DONTFORK);
    writer->header = mapping;
    writer->device = status.st_dev;
    writer->inode = status.st_ino;
    writer->process = (uint32_t)shared_add(writer, HEADER_PROCESS_COUNT, 1);
    return 0;
}

/* The file is opened anew for each chunk: a descriptor kept open would show in the program, which
 * might also close it and reuse its number. */
static int open_recording(const struct trace_writer *writer)
{
    return open(writer->path, O_RDWR | O_CLOEXEC | O_NOCTTY);
}

void trace_writer_init(struct trace_writer *writer, const char *path)
{
    *writer = (struct trace_writer){
        .next_chunk_size = TRACE_BLOCK_SIZE, .last_time = trace_now(), .path = path};
    int file = open_recording(writer);
    int error = file < 0 ? errno : map_header(writer, file);
    if (file >= 0)
        (void)close(file);
    if (error)
        trace_writer_stop(writer, error);
}

/* A store to a page that the disk has no room for would be SIGBUS, and growing past the file size
 * limit SIGXFSZ, so both are ruled out first. */
static int allocate(int file, uint64_t offset, size_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur)
        return EFBIG;
    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(file, (off_t)offset, (off_t)size);
    return error;
}

static int map_chunk(struct trace_writer *writer, int file, size_t size, struct trace_chunk *chunk)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    if (status.st_dev != writer->device || status.st_ino != writer->inode)
        return ESTALE;

    uint64_t offset = shared_add(writer, HEADER_LENGTH, size);
    int error = allocate(file, offset, size);
    if (error) {
        /* Hands the range back, unless another process has claimed one behind it. */
        uint64_t length = htole64(offset + size);
        (void)atomic_compare_exchange_strong(shared_field(writer, HEADER_LENGTH), &length,
                                             htole64(offset));
        return error;
    }
    size_t lead = (size_t)(offset % (uint64_t)sysconf(_SC_PAGESIZE));
    uint8_t *mapping = mmap(NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                            file, (off_t)(offset - lead));
    if (mapping == MAP_FAILED)
        return errno;
    (void)madvise(mapping, lead + size, MADV_DONTFORK);
    *chunk = (struct trace_chunk){.mapping = mapping, .mapping_size = lead + size, .pins = 1};

    uint8_t *start = mapping + lead;
    trace_store(start + CHUNK_SIZE, 4, size);
    trace_store(start + CHUNK_PROCESS, 4, writer->process);
    trace_store(start + CHUNK_TIME, 8, writer->last_time);
    uint32_t magic = 0;
    memcpy(&magic, TRACE_CHUNK_MAGIC, sizeof magic);
    atomic_store_explicit((_Atomic uint32_t *)(void *)start, magic, memory_order_release);
    writer->next = start + CHUNK_RECORDS;
    writer->room = size - CHUNK_RECORDS;
    return 0;
}

static int start_chunk(struct trace_writer *writer, size_t size)
{
    struct trace_chunk *chunk = malloc(sizeof *chunk);
    if (!chunk)
        return ENOMEM;
    int file = open_recording(writer);
    int error = file < 0 ? errno : map_chunk(writer, file, size, chunk);
    if (file >= 0)
        (void)close(file);
    if (error) {
        free(chunk);
        return error;
    }
    if (writer->chunk)
        trace_chunk_unpin(writer->chunk);
    writer->chunk = chunk;
    return 0;
}

bool trace_writer_grow(struct trace_writer *writer, size_t size)
{
    if (writer->error)
        return false;
    size_t chunk_size = writer->next_chunk_size;
    if (chunk_size < FULL_CHUNK_SIZE)
        writer->next_chunk_size *= 2;
    while (chunk_size - CHUNK_RECORDS < size && chunk_size <= TRACE_MAX_CHUNK_SIZE)
        chunk_size *= 2;
    int error = chunk_size > TRACE_MAX_CHUNK_SIZE ? E2BIG : start_chunk(writer, chunk_size);
    if (error)
        trace_writer_stop(writer, error);
    return !error;
}

void trace_chunk_unmap(struct trace_chunk *chunk)
{
    (void)munmap(chunk->mapping, chunk->mapping_size);
    free(chunk);
}
