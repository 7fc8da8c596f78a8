/* Small files that are read and written whole, and the folders that hold them. */
#ifndef CLTICK_RUNTIME_OS_FILE_H
#define CLTICK_RUNTIME_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { FILE_UNREADABLE = -1, FILE_ABSENT = -2 };

/* Reads at most `capacity` bytes, and gives their number or one of the above. It never blocks. */
ssize_t file_read(const char *path, void *bytes, size_t capacity);

/* A descriptor for the functions below, or -1. With `create`, missing folders are made. */
int folder_open(const char *path, bool create);
void folder_close(int folder);

/* Whether it is the user's own, and nobody else can write it. */
bool folder_is_private(int folder);
bool folder_is_writable(int folder);

/* Reads a private file's first `head_size` bytes into `head`, and gives the rest, which the caller
 * frees. NULL if that is empty or over `limit` bytes. The file then counts as recently used. */
void *folder_read_file(int folder, const char *name, void *head, size_t head_size, size_t limit,
                       size_t *body_size);

/* Readers see the whole of the old file or the whole of the new one. */
void folder_replace_file(int folder, const char *name, const void *head, size_t head_size,
                         const void *body, size_t body_size);

void folder_remove_unused(int folder, bool (*may_remove)(const char *name), long for_seconds);

/* Whether the process may make a file that large. Past `ulimit -f`, a write would kill it. */
bool file_may_grow_to(unsigned long long size);

#endif
