#include "runtime/driver.h"

#include "runtime/driver_functions.h"
#include "runtime/error.h"
#include "runtime/os/library.h"
#include "runtime/os/lock.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define LOADER_STEM "libOpenCL"
#define LOADER_NAME LOADER_STEM ".so.1"

enum { MAX_PLATFORMS = 64 };

cl_icd_dispatch driver;

/* The lock guards the one write to each table. A flag says that it has been made. */
static os_mutex adoption_lock = MUTEX_INITIALIZER;
static cl_icd_dispatch loader;
static atomic_bool has_loader;
static atomic_bool ready;

/* When the system's loader ignores layers, `cltick run` names one that runs them. Once it is
 * loaded, a dlopen of the usual name gets it. In LD_PRELOAD it would displace a bundled loader. */
__attribute__((constructor)) static void load_substitute(void)
{
    const char *path = secure_getenv("CLTICK_LOADER");
    if (path && *path)
        (void)library_open(path);
}

static bool is_loader(void *library, void *unused)
{
    (void)unused;
    return library_function(library, "clGetPlatformIDs");
}

/* The program's own loader may know drivers that the system's does not, so that one comes last. */
static void *open_loader(void)
{
    /* The program's calls would go here without cltick. It may be another tool. */
    if (is_loader(library_next(), NULL))
        return library_next();
    /* A plug-in's loader is outside the search order. A Python wheel adds a hash to its name. */
    void *library = library_find(LOADER_STEM "-", is_loader, NULL);
    if (!library)
        library = library_find(LOADER_STEM, is_loader, NULL);
    return library ? library : library_open(LOADER_NAME);
}

/* A failure is not remembered, since the program may yet bring a loader. */
const cl_icd_dispatch *driver_loader(void)
{
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {
#define ENTRY(function) {#function, offsetof(cl_icd_dispatch, function)},
        DRIVER_FOR_EACH_FUNCTION(ENTRY)
#undef ENTRY
    };
    if (has_loader)
        return &loader;
    /* No lock is held here: a library's constructor may call in while it holds the linker's. */
    void *library = open_loader();
    cl_icd_dispatch found = {0};
    for (size_t i = 0; library && i < sizeof entries / sizeof *entries; i++)
        dispatch_set(&found, entries[i].offset, library_function(library, entries[i].name));
    if (!found.clGetPlatformIDs)
        return NULL;
    mutex_lock(&adoption_lock);
    if (!has_loader)
        loader = found;
    has_loader = true;
    mutex_unlock(&adoption_lock);
    return &loader;
}

void driver_adopt(const cl_icd_dispatch *target, size_t count)
{
    size_t size = count * sizeof(void *);
    mutex_lock(&adoption_lock);
    if (!atomic_load(&ready))
        memcpy(&driver, target, size < sizeof driver ? size : sizeof driver);
    atomic_store(&ready, true);
    mutex_unlock(&adoption_lock);
}

cl_int driver_init(void)
{
    if (atomic_load_explicit(&ready, memory_order_acquire))
        return CL_SUCCESS;
    if (!driver_loader())
        return error_set(CL_INVALID_PLATFORM, "no OpenCL loader: %s is not installed", LOADER_NAME);

    /* A loader starts its layers at its first call. If this library is one, that adopts a table. */
    cl_uint platform_count = 0;
    (void)loader.clGetPlatformIDs(0, NULL, &platform_count);
    driver_adopt(&loader, sizeof loader / sizeof(void *));
    return CL_SUCCESS;
}

static bool lists(__typeof__(clGetPlatformIDs) *get_platforms, cl_platform_id platform)
{
    cl_platform_id platforms[MAX_PLATFORMS] = {0};
    if (get_platforms)
        (void)get_platforms(MAX_PLATFORMS, platforms, NULL);
    for (size_t i = 0; i < MAX_PLATFORMS && platforms[i]; i++)
        if (platforms[i] == platform)
            return true;
    return false;
}

static bool loader_lists(void *library, void *platform)
{
    return lists(LIBRARY_FUNCTION(library, clGetPlatformIDs), platform);
}

const cl_icd_dispatch *driver_for_context(const cl_context_properties *properties)
{
    while (properties && *properties && *properties != CL_CONTEXT_PLATFORM)
        properties += 2;
    cl_platform_id platform = properties && *properties ? (cl_platform_id)properties[1] : NULL;
    if (!platform || lists(driver.clGetPlatformIDs, platform))
        return &driver;
    void *other = library_find(LOADER_STEM, loader_lists, platform);
    library_close(other);
    /* That loader may lead back here, as a layer. A handle starts with its driver's own table. */
    return other ? *(const cl_icd_dispatch **)platform : &driver;
}

cl_context driver_create_context(cl_platform_id platform, cl_device_id device, cl_int *status)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    return driver_for_context(properties)
        ->clCreateContext(properties, 1, &device, NULL, NULL, status);
}

/* The query gives all of the devices or none, and a split CPU can have hundreds. */
cl_device_id driver_first_device(cl_context context)
{
    size_t size = 0;
    if (context)
        (void)driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size);
    cl_device_id *devices = size ? calloc(1, size) : NULL;
    if (!devices)
        return NULL;
    (void)driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices, NULL);
    cl_device_id first = devices[0];
    free(devices);
    return first;
}

any_function driver_extension(cl_platform_id platform, const char *name)
{
    return platform ? __extension__(any_function)
                          driver.clGetExtensionFunctionAddressForPlatform(platform, name)
                    : NULL;
}

char *driver_kernel_name(cl_kernel kernel)
{
    size_t size = 0;
    (void)driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = calloc(size + 1, 1);
    if (name && size)
        (void)driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    return name;
}
