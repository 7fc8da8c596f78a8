/* Finding functions by name: cltick's own, and stand-ins for the driver's. */
#include "icd/extensions.h"
#include "runtime/primitives/device/tuning_file.h"

#include <string.h>

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *cltickGetVersion(void)
{
    return VERSION_TEXT(CLTICK_VERSION_MAJOR, CLTICK_VERSION_MINOR, CLTICK_VERSION_PATCH);
}

cl_uint cltickGetVersionNumber(void)
{
    return CLTICK_VERSION;
}

struct entry {
    const char *name;
    any_function function;
};

#define OWN(name) {#name, (any_function)(name)},
#define PRIMITIVE(Name, desc_type)                                                                 \
    OWN(cltickEnqueue##Name) OWN(cltickReserve##Name) OWN(cltick##Name)

/* clang-format off */
static const struct entry own_functions[] = {
    OWN(cltickGetLastError) OWN(cltickGetVersion) OWN(cltickGetVersionNumber) OWN(cltickGetDoor)
    OWN(cltickGetEventTimes) OWN(cltickGetEventSpans) OWN(cltickDeviceToHostTime)
    OWN(cltickBeginRange) OWN(cltickEndRange)
    OWN(cltickCreateTimestamps) OWN(cltickReleaseTimestamps) OWN(cltickReserveTimestamps)
    OWN(cltickEnqueueTimestamp) OWN(cltickResolveTimestamps) OWN(cltickReadTimestamps)
    OWN(cltickReadTimestampsAsync) OWN(cltickGetTimestampsLength) OWN(cltickClearTimestamps)
    OWN(cltickAppendTimestamp) OWN(cltickGetComputeScore)
    OWN(cltickPauseRecording) OWN(cltickResumeRecording)
    {TUNING_DESCRIBE_NAME, (any_function)tuning_describe},
    OWN(cltickCheckPrimitive) OWN(cltickReleaseCaches) CLTICK_FOR_EACH_PRIMITIVE(PRIMITIVE)
    {NULL, NULL}};
/* clang-format on */

static any_function find_own(const char *name)
{
    const struct entry *entry = own_functions;
    while (entry->name && (!name || strcmp(entry->name, name) != 0))
        entry++;
    return entry->function;
}

/* Drivers also give these out by name, the graphics sharing functions above all. A hook can stand
 * in only if the loader has the function too. */
static any_function find_hook(const char *name)
{
    static const struct {
        const char *name;
        any_function hook;
        size_t offset;
    } hooks[] = {
#define HOOKED(function)                                                                           \
    {#function, (any_function)hook_##function, offsetof(cl_icd_dispatch, function)},
        FOR_EACH_HOOK(HOOKED)
#undef HOOKED
    };
    for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++) {
        if (dispatch_get(&driver, hooks[i].offset) && strcmp(hooks[i].name, name) == 0)
            return hooks[i].hook;
    }
    return NULL;
}

static void *address_of(any_function function)
{
    void *address = NULL;
    memcpy(&address, &function, sizeof address);
    return address;
}

static void *stand_in(const char *name, void *address)
{
    if (!address || !name)
        return address;
    any_function function = NULL;
    memcpy(&function, &address, sizeof function);
    any_function hook = strstr(name, "clEnqueue") == name ? find_hook(name) : NULL;
    return address_of(hook ? hook : meter_wrap(name, extensions_wrap(name, function)));
}

HOOK(void *, clGetExtensionFunctionAddress, (const char *name), (name))
{
    any_function own = find_own(name);
    return own ? address_of(own) : stand_in(name, driver.clGetExtensionFunctionAddress(name));
}

HOOK(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id platform, const char *name),
     (platform, name))
{
    any_function own = find_own(name);
    if (own)
        return address_of(own);
    return stand_in(name, driver.clGetExtensionFunctionAddressForPlatform(platform, name));
}
