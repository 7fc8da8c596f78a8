#include "runtime/primitives/compile/program.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"
#include "runtime/os/process.h"
#include "runtime/primitives/compile/disk_cache.h"
#include "runtime/primitives/compile/snippet_text.h"
#include "runtime/primitives/compile/source.h"
#include "runtime/primitives/job/options.h"
#include "runtime/recorder/recorder.h"

enum { OPTIONS_SIZE = 256 };

XXH128_hash_t program_key(const struct job *job)
{
    XXH128_hash_t key = XXH3_128bits(job->keys, job->key_count * sizeof *job->keys);
    key.low64 ^= snippets_hash(&job->snippets);
    key.high64 ^=
        XXH3_64bits_withSeed(&job->target, sizeof job->target, (uintptr_t)job->device->id);
    return key;
}

/* Whether a variable may change what a driver's compiler makes. Drivers name theirs for themselves
 * or for OpenCL, and one that is not known by name still shows by the options in it. */
static bool is_compiler_setting(const char *entry)
{
    static const char *const prefixes[] = {
        "POCL_",    "CL_",  "CLC_", "CLVK_", "RUSTICL_", "MESA_",    "NIR_",  "IGC_",     "NEO",
        "VOLCANO_", "AMD_", "GPU_", "MALI_", "LP_",      "GALLIVM_", "CPATH", "OCLGRIND_"};
    /* These only say where files go. */
    if (memmem(entry, strcspn(entry, "="), "CACHE", strlen("CACHE")))
        return false;
    for (size_t p = 0; p < sizeof prefixes / sizeof *prefixes; p++)
        if (strncmp(entry, prefixes[p], strlen(prefixes[p])) == 0)
            return true;
    return strstr(entry, "-cl-") || strstr(entry, "BUILD_OPTIONS") || strstr(entry, "BUILD_FLAGS");
}

/* The same in whatever order the environment has them. */
static cl_ulong compiler_settings_hash(void)
{
    cl_ulong hash = 0;
    for (char **entry = environ; entry && *entry; entry++)
        if (is_compiler_setting(*entry))
            hash += XXH3_64bits(*entry, strlen(*entry));
    return hash;
}

/* Only the driver's compiler knows which files a snippet or a setting makes it read, so such a
 * program is never kept on disk. */
static bool depends_on_files(const struct job *job)
{
    for (size_t s = 0; s < SNIPPET_COUNT; s++) {
        const char *text = job->snippets.text[s];
        const char *directive = text ? strpbrk(text, "#%?") : NULL; /* %: and ??= spell # too */
        if (directive && (strstr(directive, "include") || strstr(directive, "import")))
            return true;
    }
    for (char **entry = environ; entry && *entry; entry++)
        if (is_compiler_setting(*entry) &&
            (strstr(*entry, "-include") || strstr(*entry, "-imacros")))
            return true;
    return false;
}

/* How far a driver's LLVM may go before the driver's own compiler takes over. */
static const char *optimiser_options(const struct job *job)
{
    const struct target *target = &job->target;
    unsigned traits = job->device->traits;
    if (traits & DRIVER_INLINES_TWICE && !target->rolls_loops)
        return " -disable-llvm-passes";
    if (traits & DRIVER_NEEDS_PLAIN_BRANCHES && !target->cpu_engine && job->max_group > 1)
        return " -cl-opt-disable";
    return "";
}

static void write_options(char options[OPTIONS_SIZE], const struct job *job)
{
    char registers[OPTIONS_SIZE / 4] = "", moment[OPTIONS_SIZE / 4] = "";
    if (job->registers)
        (void)snprintf(registers, sizeof registers, " -cl-nv-maxrregcount=%zu", job->registers);
    /* Drivers have caches too, and some look only at the text and the options. */
    if (depends_on_files(job))
        (void)snprintf(moment, sizeof moment, " -Dcltick_built_at=%llu",
                       (unsigned long long)host_read(CLOCK_REALTIME));
    /* Some compilers print their warnings, about a snippet too, on the program's stderr. */
    (void)snprintf(options, OPTIONS_SIZE, "-w%s%s%s%s", optimiser_options(job),
                   job->target.dialect == DIALECT_KHRONOS ? " -cl-std=CL3.0" : "", registers,
                   moment);
}

static cl_int build_recorded(const struct job *job, cl_program program, const char *options,
                             bool links)
{
    struct recorder_entry *entry =
        recorder_enabled
            ? recorder_call_begin(links ? TRACE_BUILD_PROGRAM : TRACE_COMPILE_PROGRAM, NULL)
            : NULL;
    const cl_device_id *device = &job->device->id;
    cl_int status =
        links ? driver.clBuildProgram(program, 1, device, options, NULL, NULL)
              : driver.clCompileProgram(program, 1, device, options, 0, NULL, NULL, NULL, NULL);
    if (entry)
        recorder_call_end(entry, status);
    return status;
}

static cl_program program_from_binary(const struct job *job, const char *options,
                                      const unsigned char *binary, size_t size)
{
    cl_program program = driver.clCreateProgramWithBinary(job->context, 1, &job->device->id, &size,
                                                          &binary, NULL, NULL);
    if (program && build_recorded(job, program, options, true)) {
        driver.clReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* The binary for the job's device, which the caller frees, or NULL. */
static unsigned char *program_binary(const struct job *job, cl_program program, size_t *size)
{
    cl_uint count = 0;
    if (driver.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) ||
        !count)
        return NULL;
    cl_device_id *devices = calloc(count, sizeof *devices);
    size_t *sizes = calloc(count, sizeof *sizes);
    unsigned char **binaries = calloc(count, sizeof *binaries);
    bool good = devices && sizes && binaries &&
                !driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices,
                                         devices, NULL) &&
                !driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes,
                                         sizes, NULL);
    /* Some drivers write to every entry that has a size, even a NULL one. */
    for (cl_uint d = 0; good && d < count; d++)
        good = !sizes[d] || (binaries[d] = malloc(sizes[d]));
    good = good && !driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                            binaries, NULL);
    unsigned char *binary = NULL;
    for (cl_uint d = 0; binaries && d < count; d++) {
        if (good && !binary && devices[d] == job->device->id) {
            binary = binaries[d];
            *size = sizes[d];
        } else {
            free(binaries[d]);
        }
    }
    free(binaries);
    free(sizes);
    free(devices);
    return binary;
}

/* The LLVM bitcode in one of PoCL's binaries, where it follows its length; or NULL. */
static const unsigned char *bitcode_find(const unsigned char *binary, size_t size, cl_uint *length)
{
    static const unsigned char magic[] = {'B', 'C', 0xc0, 0xde};
    const unsigned char *bitcode = binary ? memmem(binary, size, magic, sizeof magic) : NULL;
    if (!bitcode || bitcode < binary + sizeof *length)
        return NULL;
    memcpy(length, bitcode - sizeof *length, sizeof *length);
    return *length <= size - (size_t)(bitcode - binary) ? bitcode : NULL;
}

/* Builds the program from its bitcode, and keeps that on disk. NULL if anything fails. */
static cl_program program_through_bitcode(const struct job *job, const char *source,
                                          const char *options, XXH128_hash_t key)
{
    cl_program unlinked = driver.clCreateProgramWithSource(job->context, 1, &source, NULL, NULL);
    if (!unlinked)
        return NULL;
    size_t size = 0;
    unsigned char *binary =
        build_recorded(job, unlinked, options, false) ? NULL : program_binary(job, unlinked, &size);
    driver.clReleaseProgram(unlinked);
    cl_uint length = 0;
    const unsigned char *bitcode = bitcode_find(binary, size, &length);
    cl_program program = bitcode ? program_from_binary(job, options, bitcode, length) : NULL;
    if (program)
        disk_cache_store(key, bitcode, length);
    free(binary);
    return program;
}

static cl_int describe_build_failure(const struct job *job, cl_program program, const char *source,
                                     cl_int status)
{
    if (status != CL_BUILD_PROGRAM_FAILURE)
        return error_set(status, "%s: the driver could not build the kernels (%d)", job->label,
                         status);
    size_t size = 0;
    driver.clGetProgramBuildInfo(program, job->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size)
        driver.clGetProgramBuildInfo(program, job->device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                     NULL);
    const char *field = snippets_blame(&job->snippets, source, log ? log : "");
    error_describe("%s: does not compile:\n%s", field ? field : "cltick's own kernel",
                   log ? log : "");
    free(log);
    return status;
}

static cl_int program_compile(const struct job *job, const char *source, const char *options,
                              XXH128_hash_t key, cl_program *result)
{
    bool keeps = !depends_on_files(job) && disk_cache_is_writable();
    if (keeps && job->device->traits & DRIVER_TAKES_BITCODE &&
        (*result = program_through_bitcode(job, source, options, key)))
        return CL_SUCCESS;
    cl_int status = CL_SUCCESS;
    cl_program program = driver.clCreateProgramWithSource(job->context, 1, &source, NULL, &status);
    if (status == CL_INVALID_CONTEXT)
        return error_set(status, "queue: its context has been released, and this driver does not "
                                 "let a queue keep one usable");
    if (!program)
        return error_set(status, "%s: the driver could not create a program (%d)", job->label,
                         status);
    status = build_recorded(job, program, options, true);
    if (status) {
        describe_build_failure(job, program, source, status);
        driver.clReleaseProgram(program);
        return status;
    }
    size_t size = 0;
    unsigned char *binary = keeps ? program_binary(job, program, &size) : NULL;
    if (binary)
        disk_cache_store(key, binary, size);
    free(binary);
    *result = program;
    return CL_SUCCESS;
}

/* A verdict is an entry of one byte, beside the binary. */
static XXH128_hash_t verdict_key(const struct program *program)
{
    return (XXH128_hash_t){program->disk_key.low64, ~program->disk_key.high64};
}

void program_note_verdict(struct program *program, enum verdict verdict)
{
    program->verdict = verdict == VERDICT_NONE ? VERDICT_RIGHT : verdict;
    if (verdict != VERDICT_NONE && program->disk_key.low64)
        disk_cache_store(verdict_key(program), &(unsigned char){verdict == VERDICT_RIGHT}, 1);
}

static enum verdict stored_verdict(const struct program *program)
{
    size_t size = 0;
    unsigned char *is_right = disk_cache_load(verdict_key(program), &size);
    enum verdict verdict = !is_right ? VERDICT_NONE : *is_right ? VERDICT_RIGHT : VERDICT_WRONG;
    free(is_right);
    return verdict;
}

cl_int program_build(const struct job *job, struct program *program)
{
    char *source = source_assemble(job);
    if (!source)
        return error_set(CL_OUT_OF_HOST_MEMORY, "%s: no memory for the kernels' text", job->label);
    char options[OPTIONS_SIZE + OPTIONS_FOLDERS_SIZE];
    write_options(options, job);
    options_append_folders(job->snippets.text[SNIPPET_OPTIONS], options);
    XXH128_hash_t key = XXH3_128bits_withSeed(
        source, strlen(source),
        XXH3_64bits_withSeed(options, strlen(options),
                             job->device->identity ^ compiler_settings_hash()));
    disk_cache_dump_source(key, source);

    size_t size = 0;
    unsigned char *binary = depends_on_files(job) ? NULL : disk_cache_load(key, &size);
    program->handle = binary ? program_from_binary(job, options, binary, size) : NULL;
    free(binary);
    program->disk_key = depends_on_files(job) ? (XXH128_hash_t){0} : key;
    program->verdict = job->device->needs_checks ? stored_verdict(program) : VERDICT_NONE;
    cl_int status =
        program->handle ? CL_SUCCESS : program_compile(job, source, options, key, &program->handle);
    free(source);
    return status;
}
