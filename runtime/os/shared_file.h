/* A file that several processes write through shared mappings, which a forked child does not
 * inherit. The functions give an errno value. */
#ifndef CLTICK_RUNTIME_OS_SHARED_FILE_H
#define CLTICK_RUNTIME_OS_SHARED_FILE_H

#include <stdint.h>
#include <sys/types.h>

struct shared_file {
    const char *path;
    dev_t device;
    ino_t inode;
};

/* Maps the first `size` bytes; EBADMSG if there are fewer. The mapping holds a shared flock. */
int shared_file_join(struct shared_file *file, size_t size, uint8_t **bytes);

/* Allocates a range on the disk and maps it. ESTALE if the path now names another file. */
int shared_file_map(const struct shared_file *file, uint64_t offset, size_t size, uint8_t **bytes);
void shared_file_unmap(uint8_t *bytes, size_t size);

#endif
