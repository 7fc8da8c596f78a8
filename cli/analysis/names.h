/* What reports call things. */
#ifndef CLTICK_CLI_ANALYSIS_NAMES_H
#define CLTICK_CLI_ANALYSIS_NAMES_H

#include "cli/analysis/profile.h"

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

struct short_text command_type_name(uint64_t type);
enum row_kind row_kind(const struct row *row);
const char *row_kind_name(const struct row *row);

/* The row's name, with its variant if it has one. The caller frees these two. */
char *row_label(const struct row *row);
char *process_label(const struct process *process);

const char *host_call_name(enum trace_call call);
const char *time_source_name(uint8_t source);

#endif
