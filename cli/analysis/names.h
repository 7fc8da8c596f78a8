/* What reports call command types, errors and C++ functions. */
#ifndef CLTICK_CLI_ANALYSIS_NAMES_H
#define CLTICK_CLI_ANALYSIS_NAMES_H

#include "cli/output.h"
#include "runtime/trace/format.h"

enum row_kind {
    KIND_KERNEL,
    KIND_PRIMITIVE,
    KIND_TRANSFER,
    KIND_MAP,
    /* Markers, barriers and semaphores, which keep no device busy. */
    KIND_SYNCHRONIZATION,
    KIND_OTHER,
    KIND_STEP,
    KIND_RANGE
};

enum row_kind kind_of_operation(enum trace_class class, uint64_t identity);
const char *row_kind_name(enum row_kind kind);
struct short_text command_type_name(uint64_t type);

/* The function that enqueues it. */
const char *enqueue_function_name(enum trace_class class, uint64_t identity);

/* Version 1 says only that a host call failed. */
enum { UNKNOWN_STATUS = INT32_MIN };

/* "CL_INVALID_VALUE", or "error -9999". */
struct short_text error_name(int32_t status);
const char *time_source_name(uint8_t source);

/* A copy of a name that is not mangled. The caller frees these two. */
char *name_demangled(const char *name);

/* The same without parameters, nested template arguments and outer namespaces. */
char *name_shortened(const char *name);

#endif
