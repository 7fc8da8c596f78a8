find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
target_include_directories(cltick SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${UTHASH_INCLUDE_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(cltick PRIVATE ${sources})
