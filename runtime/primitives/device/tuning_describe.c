/* The library's answer to `cltick tune`. */
#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/primitives/device/tuning_file.h"

cl_int tuning_describe(cl_device_id id, size_t size, struct tuning_description *description)
{
    if (size != sizeof *description)
        return error_set(CL_INVALID_VALUE, "the command and the library are of different versions");
    struct device device;
    cl_int status = driver_init();
    if (!status)
        status = device_init(&device, id);
    if (!status)
        tuning_file_describe(&device, description);
    return status;
}
