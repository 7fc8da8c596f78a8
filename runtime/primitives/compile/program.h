/* Building a job's program, from the disk cache or from source. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_PROGRAM_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_PROGRAM_H

#include "runtime/primitives/hash.h"
#include "runtime/primitives/job/job.h"

/* Equal for jobs of this process that have the same program on the same device. It is cheap, since
 * no text is generated for it. */
XXH128_hash_t program_key(const struct job *job);

struct program {
    cl_program handle;
    /* Where it is kept on disk; zero if it is not. */
    XXH128_hash_t disk_key;
    _Atomic enum verdict verdict;
};

cl_int program_build(const struct job *job, struct program *program);

/* A check that could not be made is not tried again in this process. */
void program_note_verdict(struct program *program, enum verdict verdict);

#endif
