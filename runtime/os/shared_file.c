#include "runtime/os/shared_file.h"

#include "runtime/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file is opened anew each time: a descriptor kept open would show in the program, which might
 * also close it and reuse its number. */
static int open_file(const char *path, struct stat *status)
{
    int file = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (file >= 0)
        (void)fstat(file, status);
    return file;
}

static int map(int file, uint64_t offset, size_t size, uint8_t **bytes)
{
    size_t lead = (size_t)(offset % (uint64_t)sysconf(_SC_PAGESIZE));
    uint8_t *mapping = mmap(NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                            file, (off_t)(offset - lead));
    if (mapping == MAP_FAILED)
        return errno;
    (void)madvise(mapping, lead + size, MADV_DONTFORK);
    *bytes = mapping + lead;
    return 0;
}

int shared_file_join(struct shared_file *file, size_t size, uint8_t **bytes)
{
    struct stat status = {0};
    int opened = open_file(file->path, &status);
    if (opened < 0)
        return errno;
    *file = (struct shared_file){file->path, status.st_dev, status.st_ino};
    (void)TEMP_FAILURE_RETRY(flock(opened, LOCK_SH));
    int error = status.st_size < (off_t)size ? EBADMSG : map(opened, 0, size, bytes);
    (void)close(opened);
    return error;
}

/* A store to a page that the disk has no room for would be SIGBUS, and growing past the file size
 * limit SIGXFSZ, so both are ruled out first. */
int shared_file_map(const struct shared_file *file, uint64_t offset, size_t size, uint8_t **bytes)
{
    if (!file_may_grow_to(offset + size))
        return EFBIG;
    struct stat status = {0};
    int opened = open_file(file->path, &status);
    if (opened < 0)
        return errno;
    int error = status.st_dev == file->device && status.st_ino == file->inode ? EINTR : ESTALE;
    while (error == EINTR)
        error = posix_fallocate(opened, (off_t)offset, (off_t)size);
    if (!error)
        error = map(opened, offset, size, bytes);
    (void)close(opened);
    return error;
}

void shared_file_unmap(uint8_t *bytes, size_t size)
{
    size_t lead = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    (void)munmap(bytes - lead, lead + size);
}
