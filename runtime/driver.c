#include "runtime/driver.h"

#include "runtime/driver_functions.h"
#include "runtime/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define LOADER_NAME "libOpenCL.so.1"

cl_icd_dispatch driver;

static cl_icd_dispatch loader;
static atomic_bool ready;
static pthread_mutex_t adoption_lock = PTHREAD_MUTEX_INITIALIZER;

static void find_loader(void)
{
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {
#define ENTRY(function) {#function, offsetof(cl_icd_dispatch, function)},
        DRIVER_FOR_EACH_FUNCTION(ENTRY)
#undef ENTRY
    };

    /* Whatever follows this library in the search order comes first: it may be another tool. */
    void *library = RTLD_NEXT;
    if (!dlsym(RTLD_NEXT, "clGetPlatformIDs")) {
        library = dlopen(LOADER_NAME, RTLD_NOW | RTLD_LOCAL);
        if (!library)
            return;
    }
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *function = dlsym(library, entries[i].name);
        memcpy((char *)&loader + entries[i].offset, &function, sizeof function);
    }
    /* The program must not find a failed look-up of ours there. */
    (void)dlerror();
}

const cl_icd_dispatch *driver_loader(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_loader);
    return loader.clGetPlatformIDs ? &loader : NULL;
}

void driver_adopt(const cl_icd_dispatch *target, size_t count)
{
    size_t size = count * sizeof(void *);
    pthread_mutex_lock(&adoption_lock);
    if (!atomic_load(&ready))
        memcpy(&driver, target, size < sizeof driver ? size : sizeof driver);
    atomic_store(&ready, true);
    pthread_mutex_unlock(&adoption_lock);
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

char *driver_kernel_name(cl_kernel kernel)
{
    size_t size = 0;
    (void)driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = calloc(size + 1, 1);
    if (name && size)
        (void)driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    return name;
}
