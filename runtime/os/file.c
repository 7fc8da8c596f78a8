#include "runtime/os/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

ssize_t file_read(const char *path, void *bytes, size_t capacity)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return access(path, F_OK) == 0 ? FILE_UNREADABLE : FILE_ABSENT;
    ssize_t size = read(file, bytes, capacity);
    (void)close(file);
    return size;
}

bool file_may_grow_to(unsigned long long size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

int folder_open(const char *path, bool create)
{
    char parent[PATH_MAX];
    for (size_t end = 1; create && end < sizeof parent && path[end - 1]; end++) {
        parent[end - 1] = path[end - 1];
        parent[end] = '\0';
        if (path[end] == '/' || !path[end])
            (void)mkdir(parent, S_IRWXU);
    }
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void folder_close(int folder)
{
    (void)close(folder);
}

static bool is_private(int file, struct stat *status)
{
    return fstat(file, status) == 0 && status->st_uid == geteuid() &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

bool folder_is_private(int folder)
{
    return is_private(folder, &(struct stat){0});
}

bool folder_is_writable(int folder)
{
    return faccessat(folder, ".", W_OK, AT_EACCESS) == 0;
}

void *folder_read_file(int folder, const char *name, void *head, size_t head_size, size_t limit,
                       size_t *body_size)
{
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    void *body = NULL;
    if (is_private(file, &status) && S_ISREG(status.st_mode) && status.st_size > (off_t)head_size &&
        status.st_size <= (off_t)(head_size + limit)) {
        *body_size = (size_t)status.st_size - head_size;
        body = malloc(*body_size);
    }
    if (body && read(file, head, head_size) == (ssize_t)head_size &&
        read(file, body, *body_size) == (ssize_t)*body_size) {
        (void)futimens(file, NULL);
    } else {
        free(body);
        body = NULL;
    }
    (void)close(file);
    return body;
}

void folder_replace_file(int folder, const char *name, const void *head, size_t head_size,
                         const void *body, size_t body_size)
{
    if (!file_may_grow_to(head_size + body_size))
        return;
    char draft[NAME_MAX + 1];
    (void)snprintf(draft, sizeof draft, "%s.%ld", name, (long)gettid());
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                      S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    bool written = write(file, head, head_size) == (ssize_t)head_size &&
                   write(file, body, body_size) == (ssize_t)body_size;
    if (close(file) != 0 || !written || renameat(folder, draft, folder, name) != 0)
        (void)unlinkat(folder, draft, 0);
}

void folder_remove_unused(int folder, bool (*may_remove)(const char *name), long for_seconds)
{
    struct dirent **entries = NULL;
    time_t now = time(NULL);
    for (int i = scandirat(folder, ".", &entries, NULL, NULL); i-- > 0; free(entries[i])) {
        const char *name = entries[i]->d_name;
        struct stat status;
        if (may_remove(name) && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            now - status.st_mtime > for_seconds)
            (void)unlinkat(folder, name, 0);
    }
    free(entries);
}
