/* The layer door: a table of hooks that the loader calls. */
#include "icd/hooks.h"
#include "runtime/os/lock.h"

#include <CL/cl_layer.h>

enum { TABLE_ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

/* Newer than Debian's headers. */
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties);
cl_int clDeinitLayer(void);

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
#define ENTRY(name) .name = hook_##name,
    static const cl_icd_dispatch hooks = {FOR_EACH_HOOK(ENTRY)};
#undef ENTRY
    for (size_t offset = 0; offset < sizeof hooks; offset += sizeof(any_function)) {
        any_function function = door_destination(offset, dispatch_get(&hooks, offset));
        if (function != dispatch_get(&driver, offset))
            dispatch_set(&layer_hooks, offset, function);
    }
}

EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    pfn_clInitLayer first_copy = (pfn_clInitLayer)door_find_in_first_copy("clInitLayer");
    if (first_copy)
        return first_copy(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);

    *num_entries_ret = num_entries < TABLE_ENTRIES ? num_entries : TABLE_ENTRIES;
    if (atomic_exchange(&door_is_layer, true) &&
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
