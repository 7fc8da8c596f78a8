/* The header-only libraries behind the caches, configured in one place. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_HASH_H
#define CLTICK_RUNTIME_PRIMITIVES_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

/* An entry that could not be added is left with hh.tbl == NULL. */
#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)XXH3_64bits(key, size))
#include <uthash.h>

#endif
