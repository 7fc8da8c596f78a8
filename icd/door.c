#include "icd/door.h"

#include "icd/metered.h"
#include "runtime/os/library.h"
#include "runtime/os/lock.h"
#include "runtime/recorder/recorder.h"
#include "runtime/settings.h"

enum link { LINK_UNDECIDED, LINK_TO_LOADER, LINK_TO_HOOKS };

atomic_bool door_is_layer;
static _Atomic enum link link_leads;

cltick_door door_in_use(void)
{
    return link_leads == LINK_TO_HOOKS ? CLTICK_DOOR_LINK : CLTICK_DOOR_LAYER;
}

static bool is_copy(void *library, void *unused)
{
    (void)unused;
    return library_function(library, "cltickGetDoor");
}

any_function door_find_in_first_copy(const char *name)
{
    void *first = library_find("", is_copy, NULL);
    bool is_other = first && LIBRARY_FUNCTION(first, cltickGetDoor) != cltickGetDoor;
    any_function function = is_other ? library_function(first, name) : NULL;
    library_close(first);
    return function;
}

static void start_recorder(void)
{
    recorder_init(settings_get()->recording);
}

any_function door_destination(size_t offset, any_function hook)
{
    static os_once once = ONCE_INITIALIZER;
    once_run(&once, start_recorder);
    any_function function = dispatch_get(&driver, offset);
    bool needs_no_driver = offset == offsetof(cl_icd_dispatch, clGetDeviceAndHostTimer) ||
                           offset == offsetof(cl_icd_dispatch, clGetHostTimer);
    if (hook && (function || needs_no_driver))
        function = hook;
    return function && recorder_enabled ? meter_around(offset, function) : function;
}

static bool hooks_are_below(const cl_icd_dispatch *loader)
{
    cl_platform_id platform = NULL;
    (void)loader->clGetPlatformIDs(1, &platform, NULL);
    return door_find_in_first_copy("cltickGetDoor") ||
           (door_is_layer &&
            loader->clGetExtensionFunctionAddressForPlatform(platform, "cltickGetDoor"));
}

any_function door_route_export(size_t offset, any_function hook, _Atomic any_function *route)
{
    /* A driver or a layer may call an export while the loader starts it. */
    static _Thread_local bool is_deciding;
    const cl_icd_dispatch *loader = driver_loader();
    if (link_leads == LINK_UNDECIDED && !is_deciding) {
        is_deciding = true;
        if (driver_init() == CL_SUCCESS)
            link_leads = loader && hooks_are_below(loader) ? LINK_TO_LOADER : LINK_TO_HOOKS;
        is_deciding = false;
    }
    enum link link = link_leads;
    any_function function = link == LINK_TO_HOOKS ? door_destination(offset, hook)
                            : loader              ? dispatch_get(loader, offset)
                                                  : NULL;
    if (function && link != LINK_UNDECIDED)
        *route = function;
    return function;
}

/* The exports of the functions that have no hook, and that only a recording times. */
#define EXPORT_HOOKED(...)
#define EXPORT_OWN(result, name, ...)                                                              \
    ROUTE(result, name, NULL, (PARAMETERS(__VA_ARGS__)), (ARGUMENTS(__VA_ARGS__)),                 \
          FAILURE_OF(result))
#define STATUS_OF_CALL
#define STATUS_OF_RETAINS
#define STATUS_OF_RELEASES
#define STATUS_OF_CREATES , cl_int *
#define DEFINE(shape, door, purpose, result, name, ...)                                            \
    EXPORT_##door(result, name, __VA_ARGS__ STATUS_OF_##shape)
FOR_EACH_METERED(DEFINE)
EXPORT_OWN(void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint)
ROUTE(void, clSVMFree, NULL, (cl_context context, void *pointer), (context, pointer), )
