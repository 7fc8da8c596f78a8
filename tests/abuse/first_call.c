/* A new process's first call. Prints how many programs the driver got as text, or that the process
 * has gained privileges. The argument, if any, is a driver version to pretend to. */
#include "tests/support/spy.h"

#include <cltick.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* So that read-only folders stop root too. */
static void drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    if (getenv("TEST_READ_ONLY") && syscall(SYS_capset, &header, none) != 0)
        abort();
}

int main(int argc, char **argv)
{
    drop_capabilities();
    spy_install();
    spy.driver_version = argc > 1 ? argv[1] : NULL;
    cl_uint sum = 0;
    cltick_reduce_desc desc = {.count = 3,
                               .input = {.host = (cl_uint[]){1, 2, 3}, .type = CLTICK_U32},
                               .output = {.host = &sum},
                               .preamble = getenv("TEST_PREAMBLE"),
                               .map = getenv("TEST_MAP")};
    if (cltickReduce(NULL, &desc) != CL_SUCCESS || sum != 6) {
        printf("the sum is %u: %s\n", sum, cltickGetLastError());
        return EXIT_FAILURE;
    }
    if (getauxval(AT_SECURE))
        puts("privileged");
    else
        printf("%lu from source\n", spy.programs_from_source);
    return EXIT_SUCCESS;
}
