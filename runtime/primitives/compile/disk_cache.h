/* Compiled programs, kept between processes in a folder that only their user can write. The cache
 * is best effort: whatever goes wrong, the program is compiled instead. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_DISK_CACHE_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_DISK_CACHE_H

#include "runtime/primitives/hash.h"

#include <stdbool.h>
#include <stddef.h>

/* The binary stored under `key`, which the caller frees, or NULL if there is no intact one. */
unsigned char *disk_cache_load(XXH128_hash_t key, size_t *size);

/* Whether storing can work. Asking a driver for a binary can cost as much as the build did. */
bool disk_cache_is_writable(void);

void disk_cache_store(XXH128_hash_t key, const unsigned char *binary, size_t size);

/* Writes a program's text to the CLTICK_DUMP_KERNELS folder, if that is set. */
void disk_cache_dump_source(XXH128_hash_t key, const char *source);

#endif
