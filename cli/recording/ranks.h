/* The files that MPI ranks record to: out.rank0.cltick and so on for out.cltick. */
#ifndef CLTICK_CLI_RECORDING_RANKS_H
#define CLTICK_CLI_RECORDING_RANKS_H

#include "cli/containers.h"

/* The caller frees it. */
char *rank_file_name(const char *path, long rank);

/* An array of long: the ranks that have such a file, in rising order. */
UT_array ranks_recorded(const char *path);

#endif
