/* The two ways in: as a layer of the loader, and through this library's own exports. */
#include "icd/hooks.h"
#include "runtime/os/library.h"
#include "runtime/os/lock.h"
#include "runtime/recorder/recorder.h"
#include "runtime/settings.h"

#include <CL/cl_layer.h>
#include <string.h>

enum { TABLE_ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

/* Newer than Debian's headers. */
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties);
cl_int clDeinitLayer(void);

_Atomic(const cl_icd_dispatch *) door_link_table;
static atomic_bool is_layer;
static atomic_bool link_has_hooks;

cltick_door door_in_use(void)
{
    return link_has_hooks ? CLTICK_DOOR_LINK : CLTICK_DOOR_LAYER;
}

/* Puts a hook in place of each entry that the way down has. */
static void override(cl_icd_dispatch *table)
{
#define OVERRIDE(name)                                                                             \
    if (driver.name)                                                                               \
        table->name = hook_##name;
    FOR_EACH_HOOK(OVERRIDE)
#undef OVERRIDE
    /* These need nothing from below. */
    table->clGetDeviceAndHostTimer = hook_clGetDeviceAndHostTimer;
    table->clGetHostTimer = hook_clGetHostTimer;
    recorder_init(settings_get()->recording);
    if (recorder_enabled)
        meter_install(table);
}

static bool is_copy(void *library, void *unused)
{
    (void)unused;
    return library_function(library, "cltickGetDoor");
}

/* Of several copies of this library in a process, the first loaded does the work of all. Gives its
 * clInitLayer, or NULL if that is this copy. No copy is ever unloaded. */
static pfn_clInitLayer find_first_copy(void)
{
    void *first = library_find("", is_copy, NULL);
    pfn_clInitLayer init = first ? LIBRARY_FUNCTION(first, clInitLayer) : NULL;
    library_close(first);
    return init == clInitLayer ? NULL : init;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "cltick";
    if (param_name == CL_LAYER_API_VERSION)
        return answer(&version, sizeof version, param_value_size, param_value,
                      param_value_size_ret);
    if (param_name == CL_LAYER_NAME)
        return answer(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    return CL_INVALID_VALUE;
}

static cl_icd_dispatch layer_hooks;

static void hook_layer(void)
{
    override(&layer_hooks);
}

EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    pfn_clInitLayer first_copy = find_first_copy();
    if (first_copy)
        return first_copy(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);

    *num_entries_ret = num_entries < TABLE_ENTRIES ? num_entries : TABLE_ENTRIES;
    if (atomic_exchange(&is_layer, true) &&
        target_dispatch->clGetPlatformIDs == driver.clGetPlatformIDs) {
        /* Named twice to one loader: the second time it is no layer at all. */
        *layer_dispatch_ret = target_dispatch;
        return CL_SUCCESS;
    }
    driver_adopt(target_dispatch, num_entries);
    /* Each loader fills the null entries from its own target, so one table serves them all. */
    static os_once once = ONCE_INITIALIZER;
    once_run(&once, hook_layer);
    *layer_dispatch_ret = &layer_hooks;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret,
                                        const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* The library is never unloaded, and its drivers may be gone by now. */
EXPORT cl_int clDeinitLayer(void)
{
    return CL_SUCCESS;
}

static cl_icd_dispatch link_hooks;

static void hook_link(void)
{
    link_has_hooks = true;
    link_hooks = driver;
    override(&link_hooks);
}

const cl_icd_dispatch *door_open_link(void)
{
    /* A driver or a layer may call an export while the loader starts it. */
    static _Thread_local bool opening;
    if (door_link_table)
        return door_link_table;
    const cl_icd_dispatch *table = driver_loader();
    if (opening)
        return table;
    opening = true;
    bool has_driver = driver_init() == CL_SUCCESS;
    bool met_below = false;
    if (table) {
        cl_platform_id platform = NULL;
        (void)table->clGetPlatformIDs(1, &platform, NULL);
        met_below = find_first_copy() ||
                    (is_layer &&
                     table->clGetExtensionFunctionAddressForPlatform(platform, "cltickGetDoor"));
    }
    if (has_driver && !met_below) {
        static os_once once = ONCE_INITIALIZER;
        once_run(&once, hook_link);
        table = &link_hooks;
    }
    opening = false;
    door_link_table = table;
    return table;
}
