/* The two ways in: as a layer of the loader, and through this library's own exports. */
#include "icd/hooks.h"
#include "runtime/recorder/recorder.h"
#include "runtime/settings.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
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
}

struct object_search {
    size_t to_skip;
    char path[PATH_MAX];
};

static int copy_object_path(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct object_search *search = data;
    if (search->to_skip-- > 0)
        return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

/* Of several copies of this library in a process, the first loaded does the work of all. Gives its
 * clInitLayer, or NULL if that is this copy. Objects are opened outside the walk, which holds a
 * lock that dlopen takes in the other order. */
static pfn_clInitLayer find_first_copy(void)
{
    pfn_clInitLayer init = NULL;
    for (size_t index = 0; !init; index++) {
        struct object_search search = {.to_skip = index};
        if (!dl_iterate_phdr(copy_object_path, &search))
            break;
        void *object = search.path[0] ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (object && dlsym(object, "cltickGetDoor")) {
            void *symbol = dlsym(object, "clInitLayer");
            memcpy(&init, &symbol, sizeof init);
        }
        if (object)
            dlclose(object);
    }
    (void)dlerror();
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

EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    pfn_clInitLayer first_copy = find_first_copy();
    if (first_copy)
        return first_copy(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);

    if (atomic_exchange(&is_layer, true)) {
        /* Named twice: the second time it is no layer at all. */
        *layer_dispatch_ret = target_dispatch;
        *num_entries_ret = num_entries;
        return CL_SUCCESS;
    }
    static cl_icd_dispatch table;
    *num_entries_ret = num_entries < TABLE_ENTRIES ? num_entries : TABLE_ENTRIES;
    memcpy(&table, target_dispatch, *num_entries_ret * sizeof(void *));
    driver_adopt(target_dispatch, num_entries);
    override(&table);
    *layer_dispatch_ret = &table;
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
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, hook_link);
        table = &link_hooks;
    }
    opening = false;
    door_link_table = table;
    return table;
}
