#include "runtime/primitives/device/device.h"

#include "kernels/core/sizes.h"
#include "runtime/error.h"
#include "runtime/primitives/device/families.h"
#include "runtime/primitives/device/tuning_file.h"
#include "runtime/primitives/hash.h"
#include "runtime/primitives/sizes.h"
#include "runtime/settings.h"

#include <stdatomic.h>
#include <string.h>

/* Volta brought the memory model and the independent scheduling that the PTX code relies on. */
enum { VOLTA = 7, HOPPER = 9, WARP = 32 };

/* Every kernel's limit there, whatever the device says. Knowing it saves a second build. */
enum { LLVMPIPE_GROUP = 32 };

/* Zink reports one compute unit for any GPU. Groups for more than there are cost next to nothing.
 */
enum { LEAST_GPU_UNITS = 128 };

struct target device_portable_target(const struct device *device)
{
    return (struct target){.emulates_groups = device->is_cpu, .subgroup_size = 1};
}

struct target device_plain_target(const struct device *device)
{
    struct target target = device_portable_target(device);
    target.rolls_loops = true;
    return target;
}

static bool takes_ptx(const struct device *device, const struct device_facts *facts)
{
    return device->traits & DRIVER_IS_NVIDIA && facts->nvidia_generation >= VOLTA;
}

static size_t choose_subgroup_size(const struct device_facts *facts, size_t wanted)
{
    for (size_t s = 0; s < FACTS_LIST_LENGTH; s++)
        if (wanted && facts->subgroup_sizes[s] == wanted)
            return wanted;
    return facts->subgroup_sizes[0];
}

/* AMD's own driver has no shuffles but those of LLVM, which its older HSAIL compiler lacks. They
 * came with gfx8, and from gfx10 on span 32 lanes. Gives 0 for any other device. */
static size_t amdgcn_subgroup_size(const struct device_facts *facts)
{
    const char *name = facts->names.device;
    if (!facts->amd_wavefront || strncmp(name, "gfx", 3) != 0 ||
        strstr(facts->names.driver, "HSAIL"))
        return 0;
    return name[3] == '1' ? 32 : name[3] >= '8' ? 64 : 0;
}

/* The portable target, if the device cannot shuffle. */
static struct target subgroup_target(const struct device *device, const struct device_facts *facts,
                                     size_t wanted_size)
{
    struct target target = device_portable_target(device);
    size_t amd_size = amdgcn_subgroup_size(facts);
    size_t size = takes_ptx(device, facts) ? WARP
                  : amd_size               ? amd_size
                                           : choose_subgroup_size(facts, wanted_size);
    /* The Khronos dialect is built as OpenCL C 3.0. */
    bool takes_khronos =
        facts->has_khronos_shuffle && strcmp(facts->names.version, "OpenCL 3") >= 0;
    unsigned char dialect = takes_ptx(device, facts)   ? DIALECT_PTX
                            : amd_size                 ? DIALECT_AMDGCN
                            : facts->has_intel_shuffle ? DIALECT_INTEL
                            : takes_khronos            ? DIALECT_KHRONOS
                                                       : DIALECT_NONE;
    if (dialect != DIALECT_NONE && is_subgroup_size(size)) {
        target.dialect = dialect;
        target.subgroup_size = (unsigned char)size;
    }
    return target;
}

static void apply_tuning_setting(struct device *device)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    const char *text = settings_get()->tuning;
    if (!text || strcmp(text, "none") == 0)
        return;
    (void)tuning_apply(&device->tile_tuning, text);
    const char *rest = tuning_apply(&device->cpu_tuning, text);
    if (rest && !atomic_flag_test_and_set(&reported))
        settings_reject("CLTICK_TUNING", rest,
                        "ALGORITHM.FIELD=N with a known algorithm and field, and N up to 4096");
}

static cl_int choose_targets(struct device *device, const struct device_facts *facts)
{
    enum settings_kernels forced = settings_get()->kernels;
    bool runs_threads = device->traits & DRIVER_RUNS_THREADS && facts->address_bits == 64;
    if (forced == SETTINGS_KERNELS_CPU && !runs_threads)
        return error_set(CL_INVALID_OPERATION,
                         "CLTICK_KERNELS: cpu needs a 64-bit CPU device of PoCL or of Intel's "
                         "runtime, which %s is not",
                         facts->names.device);

    bool is_fastest = forced == SETTINGS_KERNELS_AUTO || forced == SETTINGS_KERNELS_GPU;
    bool uses_ptx = is_fastest && takes_ptx(device, facts);
    bool borrows_shuffles = forced == SETTINGS_KERNELS_SUBGROUP && takes_ptx(device, facts);
    const struct family *family = uses_ptx           ? &family_nvidia_ptx
                                  : borrows_shuffles ? &family_nvidia_subgroup
                                  : device->is_cpu   ? &family_emulated
                                                     : family_of_gpu(facts);
    device->tile_tuning = family_tuning(family);
    device->cpu_tuning = family_tuning(&family_cpu);
    apply_tuning_setting(device);

    size_t wanted_size = device->tile_tuning.shapes[ALGORITHM_lookback].subgroup;
    /* A CPU's subgroups are quick on llvmpipe alone. */
    bool uses_subgroups = forced == SETTINGS_KERNELS_SUBGROUP || (is_fastest && !runs_threads);
    device->tile_target = uses_subgroups ? subgroup_target(device, facts, wanted_size)
                                         : device_portable_target(device);
    device->tile_target.rolls_loops = forced == SETTINGS_KERNELS_PLAIN;
    device->tile_target.uses_ptx = uses_ptx;
    device->tile_target.forward_progress =
        uses_ptx || (forced == SETTINGS_KERNELS_GPU && device->traits & DRIVER_MAKES_PROGRESS &&
                     !(device->traits & DRIVER_MISCOMPILES_GROUPS));
    bool uses_cpu_engine =
        runs_threads && (forced == SETTINGS_KERNELS_AUTO || forced == SETTINGS_KERNELS_CPU);
    device->target = uses_cpu_engine ? (struct target){.cpu_engine = true, .subgroup_size = 1}
                                     : device->tile_target;
    device->family = (uses_cpu_engine ? &family_cpu : family)->name;
    device->is_tuned = !settings_get()->tuning && tuning_file_read(device, &device->saved_tuning);
    return CL_SUCCESS;
}

cl_int device_init(struct device *device, cl_device_id id)
{
    struct device_facts facts;
    cl_int status = device_facts_query(&facts, id);
    if (status)
        return status;
    if (!facts.little_endian)
        return error_set(CL_INVALID_DEVICE, "queue: the primitives need a little-endian device");
    if (strstr(facts.profile, "EMBEDDED") && !facts.has_embedded_int64)
        return error_set(CL_INVALID_DEVICE,
                         "queue: the primitives need 64-bit integers (cles_khr_int64), which %s "
                         "lacks",
                         facts.names.device);

    unsigned traits = driver_traits(&facts);
    enum settings_check check = settings_get()->check;
    bool is_cpu = facts.type & CL_DEVICE_TYPE_CPU;
    *device = (struct device){
        .id = id,
        .traits = traits,
        .needs_checks = check == SETTINGS_CHECK_AUTO ? !(traits & DRIVER_IS_TRUSTED)
                                                     : check == SETTINGS_CHECK_ALWAYS,
        .is_cpu = is_cpu,
        .has_fp64 = facts.doubles != 0,
        .has_bulk_prefetch = facts.nvidia_generation >= HOPPER,
        .units = size_max(facts.units, is_cpu || traits & DRIVER_IS_NVIDIA ? 1 : LEAST_GPU_UNITS),
        .max_group = size_min(power_of_two_at_most(size_min(facts.max_group, facts.max_items[0])),
                              traits & DRIVER_MISCOMPILES_GROUPS ? 1
                              : traits & DRIVER_LIMITS_LOOPS     ? LLVMPIPE_GROUP
                                                                 : SIZE_MAX),
        .local_bytes = (size_t)facts.local_bytes,
        .cache_bytes = (size_t)facts.cache_bytes,
        /* A driver may offer a 32-bit host more than a size can hold. */
        .max_buffer_bytes =
            facts.max_buffer_bytes < SIZE_MAX / 2 ? (size_t)facts.max_buffer_bytes : SIZE_MAX / 2,
        .max_argument_bytes = facts.max_argument_bytes,
        .pointer_bytes = facts.address_bits / 8,
        .identity = XXH3_64bits(&facts.names, sizeof facts.names),
    };
    (void)snprintf(device->description, sizeof device->description, "%.60s %.60s on %.120s",
                   facts.names.platform, facts.names.driver, facts.names.device);
    return choose_targets(device, &facts);
}

const struct tuning *device_tuning(const struct device *device, const struct target *target)
{
    if (device->is_tuned && memcmp(target, &device->target, sizeof *target) == 0)
        return &device->saved_tuning;
    return target->cpu_engine ? &device->cpu_tuning : &device->tile_tuning;
}

void target_write(const struct target *target, const struct device *device, FILE *source)
{
    const struct {
        const char *name;
        unsigned value;
    } macros[] = {{"CPU_ENGINE", target->cpu_engine},
                  {"SUBGROUP_SIZE", target->subgroup_size},
                  {"FORWARD_PROGRESS", target->forward_progress},
                  {"EMULATES_GROUPS", target->emulates_groups},
                  {"HAS_FP64", device->has_fp64},
                  {"USES_PTX", target->uses_ptx},
                  {"SUBGROUP_DIALECT", target->dialect},
                  {"COPIES_KERNELS", (device->traits & DRIVER_COPIES_KERNELS) != 0},
                  {"RUNS_ON_ZEN", (device->traits & DRIVER_RUNS_ON_ZEN) != 0},
                  {"SPLITS_VECTORS", (device->traits & DRIVER_SPLITS_VECTORS) != 0},
                  {"ROLLS_LOOPS", target->rolls_loops},
                  {"INLINES_BEST_ALONE", (device->traits & DRIVER_INLINES_BEST_ALONE) != 0},
                  {"LOSES_COPIED_WRITES", (device->traits & DRIVER_LOSES_COPIED_WRITES) != 0}};
    for (size_t m = 0; m < sizeof macros / sizeof *macros; m++)
        (void)fprintf(source, "#define %s %u\n", macros[m].name, macros[m].value);
}
