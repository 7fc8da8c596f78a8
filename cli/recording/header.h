/* The two ends of a recording's life, which belong to `cltick run`. Both give an errno value. */
#ifndef CLTICK_CLI_RECORDING_HEADER_H
#define CLTICK_CLI_RECORDING_HEADER_H

#include "runtime/trace/format.h"

/* Makes an empty file a recording that processes can join. A long command line is cut. */
int trace_begin(int file, const char *command_line, uint32_t sample, bool starts_paused);

/* Notes when and how the program ended. Unless a process is still recording, which `*still_open`
 * tells, it also gives each chunk a checksum. */
int trace_end(int file, uint64_t time, enum trace_ending ending, uint32_t code, bool *still_open);

#endif
