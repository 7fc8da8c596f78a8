/* Finding functions by name: cltick's own, and stand-ins for the driver's. */
#include "icd/extensions.h"

#include <string.h>

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *cltickGetVersion(void)
{
    return VERSION_TEXT(CLTICK_VERSION_MAJOR, CLTICK_VERSION_MINOR, CLTICK_VERSION_PATCH);
}

struct entry {
    const char *name;
    any_function function;
};

#define OWN(name) {#name, (any_function)(name)},
#define PRIMITIVE(Name, desc_type)                                                                 \
    OWN(cltickEnqueue##Name) OWN(cltickReserve##Name) OWN(cltick##Name)
#define HOOKED(name) {#name, (any_function)hook_##name},

/* clang-format off */
static const struct entry own_functions[] = {
    OWN(cltickGetLastError) OWN(cltickGetVersion) OWN(cltickGetDoor)
    OWN(cltickGetEventTimes) OWN(cltickGetEventSpans) OWN(cltickDeviceToHostTime)
    OWN(cltickBeginRange) OWN(cltickEndRange)
    OWN(cltickCreateTimestamps) OWN(cltickReleaseTimestamps) OWN(cltickReserveTimestamps)
    OWN(cltickEnqueueTimestamp) OWN(cltickResolveTimestamps) OWN(cltickReadTimestamps)
    OWN(cltickReadTimestampsAsync) OWN(cltickGetTimestampsLength) OWN(cltickClearTimestamps)
    OWN(cltickPauseRecording) OWN(cltickResumeRecording)
    OWN(cltickReleaseCaches) CLTICK_FOR_EACH_PRIMITIVE(PRIMITIVE)
    {NULL, NULL}};

/* Drivers also give these out by name, the graphics sharing functions above all. */
static const struct entry hooked_functions[] = {FOR_EACH_HOOK(HOOKED) {NULL, NULL}};
/* clang-format on */

static any_function find(const struct entry *entry, const char *name)
{
    while (entry->name && strcmp(entry->name, name) != 0)
        entry++;
    return entry->function;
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
    any_function hook = strstr(name, "clEnqueue") == name ? find(hooked_functions, name) : NULL;
    return address_of(hook ? hook : extensions_wrap(name, function));
}

HOOK(void *, clGetExtensionFunctionAddress, (const char *name), (name))
{
    any_function own = name ? find(own_functions, name) : NULL;
    return own ? address_of(own) : stand_in(name, driver.clGetExtensionFunctionAddress(name));
}

HOOK(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id platform, const char *name),
     (platform, name))
{
    any_function own = name ? find(own_functions, name) : NULL;
    if (own)
        return address_of(own);
    return stand_in(name, driver.clGetExtensionFunctionAddressForPlatform(platform, name));
}
